"""The compilers and targets that are measured, and the ways of running and caching them."""

import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
CACHE = Path(os.environ.get("HILO_CACHE", Path.home() / ".cache/hilo"))
START = time.monotonic()

Command = Sequence[str | Path]
Item = TypeVar("Item")
Result = TypeVar("Result")


class Failed(Exception):
    """A command failed, or a program printed a wrong result."""


def progress(step: str) -> None:
    print(f"[{time.monotonic() - START:4.0f} s] {step}", file=sys.stderr, flush=True)


def run(command: Command, cwd: Path | None = None, stdin: bytes = b"") -> str:
    """Returns the command's standard output."""
    done = subprocess.run(command, cwd=cwd, input=stdin, capture_output=True)
    if done.returncode:
        words = " ".join(map(str, command))
        raise Failed(f"{words}: status {done.returncode}\n{done.stderr.decode(errors='replace')}")
    return done.stdout.decode(errors="replace")


LLVM_VERSION = run([ROOT / "scripts/llvm-version"]).strip()
LLVM = Path(f"/usr/lib/llvm-{LLVM_VERSION}/bin")


@dataclass(frozen=True)
class Target:
    name: str
    triple: str
    cpu: str
    qemu: str

    @property
    def flags(self) -> list[str | Path]:
        return [f"-march={self.cpu}", "-w"]

    def gcc(self, language: str = "C") -> list[str | Path]:
        return [f"{self.triple}-{'gcc' if language == 'C' else 'g++'}", *self.flags]

    def clang(self, language: str = "C") -> list[str | Path]:
        return [LLVM / ("clang" if language == "C" else "clang++"), f"--target={self.triple}", *self.flags]

    def hilo(self, program: Path, language: str = "C") -> list[str | Path]:
        driver = "cc" if language == "C" else "c++"
        return [program, driver, f"--clang={LLVM / 'clang'}", f"--target={self.triple}", *self.flags]


O32 = Target("o32", "mipsel-linux-gnu", "mips32r2", "qemu-mipsel")
N64 = Target("n64", "mips64el-linux-gnuabi64", "mips64r2", "qemu-mips64el")


def parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def cached(path: Path, make: Callable[[Path], object]) -> Path:
    """Returns `path`, first having `make` write it under a temporary name where it is missing."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            make(Path(scratch) / path.name)
            (Path(scratch) / path.name).rename(path)
    return path


def timed(work: Callable[[Item], object], argument: Item) -> tuple[float, float]:
    """The processor and wall seconds of the commands that `work` runs.  No others may end meanwhile."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    work(argument)
    wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall
