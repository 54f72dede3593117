"""Compiles a module with hilo, links it with a tiny run time and runs it under qemu."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
INPUTS = HERE / "Inputs"
sys.path.insert(0, str(HERE.parent))
import execute  # noqa: E402

Word = str | Path


class Failure(Exception):
    """A command ended with a status other than 0, or did not end."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


def output(*command: Word, folder: Path, timeout: float = 300) -> str:
    name = Path(command[0]).name
    try:
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", timeout=timeout)
    except subprocess.TimeoutExpired as error:
        raise Failure(f"{name} did not end") from error
    if done.returncode:
        text = done.stderr or done.stdout
        raise Failure(f"{name} ended with status {done.returncode}: {text[:400].strip()}", done.returncode)
    return done.stdout


@dataclass(frozen=True)
class Machine:
    """A target and level, with the back end to try on it."""

    run: str  # TARGET[:LEVEL]
    is_pic: bool
    compiler: tuple[str, ...]
    flags: tuple[str, ...]
    cache: Path
    optimises: bool = False  # with hilo's optimiser
    is_cxx: bool = False  # programs need the libraries of C and C++ instead of the tiny run time

    @property
    def name(self) -> str:
        return self.run.partition(":")[0]

    @property
    def level(self) -> str:
        return self.run.partition(":")[2] or "2"

    @property
    def target(self) -> execute.Target:
        return execute.TARGETS[self.name]

    @property
    def relocation_model(self) -> str:
        return "pic" if self.is_pic else "static"

    @property
    def gcc(self) -> list[str]:
        return [f"{self.target.triple}-gcc", *self.target.gcc_flags]

    @property
    def run_time(self) -> Path:
        return self.cache / f"start-{self.name}.o"

    def build_run_time(self) -> None:
        if not self.run_time.exists():
            flags = ["-O1", "-ffreestanding", *(["-minterlink-compressed"] if self.target.mode else [])]
            output(*self.gcc, *flags, "-c", INPUTS / "start.c", "-o", self.run_time, folder=self.cache)

    def compile(self, module: Path, folder: Path) -> Path:
        flags = [*self.target.llc_flags, execute.back_end_level(self.level), "-verify-machineinstrs"]
        flags += ["-optimise"] if self.optimises else []
        flags += [f"-relocation-model={self.relocation_model}", "-filetype=obj"]
        flags += [f"-mattr=+{self.target.mode}"] if self.target.mode else []
        output(*self.compiler, *flags, *self.flags, module, "-o", "test.o", folder=folder)
        return folder / "test.o"

    def link_and_run(self, code: Path, folder: Path) -> str:
        if self.is_cxx:
            linker = [f"{self.target.triple}-g++", *self.target.gcc_flags, "-pie" if self.is_pic else "-no-pie"]
            output(*linker, code, "-o", "program", folder=folder)
            libraries = ["-L", f"/usr/{self.target.triple}", "-E", f"LD_LIBRARY_PATH={self.target.library_path}"]
            return output(self.target.qemu, *libraries, "program", folder=folder, timeout=30)
        flags = ["-static", "-nostdlib", "-fno-use-linker-plugin", "-Wl,--build-id=none"]
        output(
            *self.gcc, *flags, self.run_time, code, "-lm", "-latomic", "-lgcc", "-lc", "-o", "program", folder=folder
        )
        if self.target.qemu_cpu == "P5600":
            execute.claim_2008_nans(folder / "program")
        cpu = ["-cpu", self.target.qemu_cpu] if self.target.qemu_cpu else []
        return output(self.target.qemu, *cpu, "program", folder=folder)

    def result(self, module: Path, folder: Path) -> str:
        return self.link_and_run(self.compile(module, folder), folder)
