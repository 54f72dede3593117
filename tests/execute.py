"""Compiles a program with hilo, links it with the cross GCC and runs it under qemu, for several targets.

Every run must exit with 0 and print the same text, which is then printed once.  C and C++ go through hilo's optimiser.
The first run that does so is repeated with LLVM's, since other front ends give the back end what that one leaves.
"""

import argparse
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

TIMEOUT_SECONDS = 120
INPUTS = Path(__file__).resolve().parent / "Inputs"

# Debian has no C library for o64, so its programs get newlib's headers and Inputs/bare.c.
BARE_FLAGS = ["-isystem", "/usr/include/newlib", "-mno-abicalls", "-fno-pic"]


@dataclass(frozen=True)
class Target:
    triple: str
    cpu: str
    abi: str
    qemu: str
    qemu_cpu: str = ""
    extensions: str = ""
    mode: str = ""  # of hilo's code alone, so that a peer calls it from standard code
    hazards: int = 0  # the architecture, from MIPS I to IV, whose missing interlocks Inputs/hazards.c watches for

    @property
    def is_bare(self) -> bool:
        return self.abi == "o64"

    @property
    def gcc_flags(self) -> list[str]:
        extension = [f"-m{name}" for name in self.extensions.split()]
        abi = {"o32": "32", "n64": "64"}.get(self.abi, self.abi)
        return [f"-march={self.cpu}", f"-mabi={abi}", *extension, *(BARE_FLAGS if self.is_bare else [])]

    @property
    def front_end(self) -> list[str]:
        """clang lacks o64 and MIPS I, and `hilo cc` knows what to tell it instead."""
        command = ["hilo", "cc"] if self.abi == "o64" or self.cpu == "mips1" else ["clang"]
        return [*command, f"--target={self.triple}"]

    @property
    def llc_flags(self) -> list[str]:
        triple = self.triple.replace("abi64", "abin32") if self.abi == "n32" else self.triple
        extension = [f"-mattr=+{name}" for name in self.extensions.split()]
        extension += ["-mno-abicalls"] if self.is_bare else []
        return [f"-mtriple={triple}", f"-mcpu={self.cpu}", f"-target-abi={self.abi}", *extension]

    @property
    def library_path(self) -> str:
        return f"/usr/{self.triple}/{'lib32' if self.abi == 'n32' else 'lib'}"


# qemu's default, the 5KEf, ignores changes of the rounding mode.
GENERIC_64 = "MIPS64R2-generic"

TARGETS = {
    "o32": Target("mipsel-linux-gnu", "mips32r2", "o32", "qemu-mipsel"),
    "o32-be": Target("mips-linux-gnu", "mips32r2", "o32", "qemu-mips"),
    "n32": Target("mips64el-linux-gnuabi64", "mips64r2", "n32", "qemu-mipsn32el", GENERIC_64),
    "n32-be": Target("mips64-linux-gnuabi64", "mips64r2", "n32", "qemu-mipsn32", GENERIC_64),
    "n64": Target("mips64el-linux-gnuabi64", "mips64r2", "n64", "qemu-mips64el", GENERIC_64),
    "n64-be": Target("mips64-linux-gnuabi64", "mips64r2", "n64", "qemu-mips64", GENERIC_64),
    "o64": Target("mips-linux-gnu", "mips3", "o64", "qemu-mipsn32", "R4000", "fp64", hazards=3),
    "o64-le": Target("mipsel-linux-gnu", "mips3", "o64", "qemu-mipsn32el", "R4000", "fp64", hazards=3),
    "mips1": Target("mipsel-linux-gnu", "mips1", "o32", "qemu-mipsel", "", "fp32", hazards=1),
    "mips1-be": Target("mips-linux-gnu", "mips1", "o32", "qemu-mips", "", "fp32", hazards=1),
    "mips2": Target("mips-linux-gnu", "mips2", "o32", "qemu-mips", hazards=2),
    "mips3": Target("mips64-linux-gnuabi64", "mips3", "n64", "qemu-mips64", hazards=3),
    "32r6": Target("mipsisa32r6el-linux-gnu", "mips32r6", "o32", "qemu-mipsel"),
    "64r6": Target("mipsisa64r6el-linux-gnuabi64", "mips64r6", "n64", "qemu-mips64el"),
    "msa": Target("mipsisa64r6el-linux-gnuabi64", "mips64r6", "n64", "qemu-mips64el", "I6400", "msa"),
    "msa-be": Target("mips64-linux-gnuabi64", "mips64r2", "n64", "qemu-mips64", "Loongson-3A4000", "msa"),
    "msa32": Target("mipsel-linux-gnu", "mips32r2", "o32", "qemu-mipsel", "P5600", "msa fp64"),
    "msa32-be": Target("mips-linux-gnu", "mips32r2", "o32", "qemu-mips", "P5600", "msa fp64"),
    "dsp": Target("mipsel-linux-gnu", "mips32r2", "o32", "qemu-mipsel", "74Kf", "dspr2"),
    "dsp-be": Target("mips-linux-gnu", "mips32r2", "o32", "qemu-mips", "74Kf", "dspr2"),
    "dsp64": Target("mips64el-linux-gnuabi64", "mips64r2", "n64", "qemu-mips64el", "mips64dspr2", "dspr2"),
    "mips16": Target("mipsel-linux-gnu", "mips32r2", "o32", "qemu-mipsel", mode="mips16"),
    "mips16-be": Target("mips-linux-gnu", "mips32r2", "o32", "qemu-mips", mode="mips16"),
    "micromips": Target("mipsel-linux-gnu", "mips32r2", "o32", "qemu-mipsel", "M14Kc", mode="micromips"),
}

# Each ABI and byte order at -O2, and each word size and byte order at -O0.
DEFAULT_RUNS = "o32,n64-be:0,o32-be,n32,n32-be,n64,n64-be,o32:0,o32-be:s"
QUICK_RUNS = 2
RAW_IR = ["-Xclang", "-disable-llvm-passes"]


def run(*command: str | Path) -> bytes:
    try:
        return subprocess.run(command, stdout=subprocess.PIPE, check=True, timeout=TIMEOUT_SECONDS).stdout
    except (OSError, subprocess.SubprocessError) as error:
        output = (getattr(error, "stdout", None) or b"").decode(errors="replace")
        cause = f"status {error.returncode}" if isinstance(error, subprocess.CalledProcessError) else error
        sys.exit(f"{output}{shlex.join(map(str, command))}\nfailed: {cause}")


def back_end_level(level: str) -> str:
    return f"-O{level}" if level in ("0", "3") else "-O2"


def claim_n32(program: Path) -> None:
    """qemu refuses an o64 program, but runs it under n32's header, as the registers and addresses are the same."""
    image = bytearray(program.read_bytes())
    order: Literal["little", "big"] = "little" if image[5] == 1 else "big"
    image[36:40] = (int.from_bytes(image[36:40], order) & ~0xF000 | 0x20).to_bytes(4, order)  # e_flags
    program.write_bytes(image)


def claim_2008_nans(program: Path) -> None:
    """qemu's only 32-bit processor with MSA refuses legacy NaNs, which all of Debian's libraries for it have."""
    image = bytearray(program.read_bytes())
    is_little_endian = image[5] == 1
    image[37 if is_little_endian else 38] |= 4  # EF_MIPS_NAN2008
    program.write_bytes(image)


@dataclass(frozen=True)
class Build:
    options: argparse.Namespace
    target: Target
    level: str
    folder: Path
    is_raw: bool  # clang leaves the optimising to hilo

    def front_end(self, source: Path) -> Path:
        module = self.folder / f"{source.name}.{'ll' if self.options.text else 'bc'}"
        flags = ["-fno-pic" if self.options.no_pic else "-fPIE", *self.target.gcc_flags, f"-O{self.level}"]
        flags += [*self.options.cflags, "-S" if self.options.text else "-c", "-emit-llvm"]
        flags += RAW_IR if self.is_raw else []
        run(*self.target.front_end, *flags, source, "-o", module)
        return module

    def with_hilo(self, source: Path) -> Path:
        flags = [back_end_level(self.level), "-verify-machineinstrs", *(["-optimise"] if self.is_raw else [])]
        flags += [f"-relocation-model={'static' if self.options.no_pic or self.target.is_bare else 'pic'}"]
        flags += [f"-mattr=+{self.target.mode}"] if self.target.mode else []
        module = source if source.suffix in (".ll", ".bc") else self.front_end(source)
        if module == source:
            flags += self.target.llc_flags
        output = self.folder / f"{source.name}.{'s' if self.options.asm else 'o'}"
        flags += [f"-filetype={'asm' if self.options.asm else 'obj'}", *self.options.llc]
        run(*self.options.compiler, *flags, module, "-o", output)
        return output

    def with_gcc(self, source: Path) -> Path:
        output = self.folder / f"{source.name}.gcc.o"
        flags = [*self.target.gcc_flags, "-O1", "-Wno-psabi", "-DPEER", *self.options.cflags]
        flags += ["-minterlink-compressed"] if self.target.mode else []
        run(f"{self.target.triple}-gcc", *flags, "-c", source, "-o", output)
        return output

    def link(self, own: list[Path]) -> Path:
        sources = self.options.sources + self.options.gcc
        driver = "g++" if any(source.suffix == ".cpp" for source in sources) else "gcc"
        inputs = [*own, *map(self.with_gcc, self.options.gcc)]
        if self.options.runtime:
            # The system's libatomic is marked as hard float, but works on integers alone.
            flags = [*self.options.ldflags, "-latomic", "-Wl,--no-warn-mismatch"]
            run(self.options.runtime / "cc", *inputs, *flags, "-o", self.folder / "program")
            return self.folder / "program"
        if self.target.is_bare:
            flags = [
                *self.target.gcc_flags,
                *self.options.cflags,
                "-ffreestanding",
                "-nostdlib",
                "-static",
                INPUTS / "bare.c",
            ]
            run(f"{self.target.triple}-gcc", *inputs, *flags, "-Wl,--fatal-warnings", "-o", self.folder / "program")
            claim_n32(self.folder / "program")
            return self.folder / "program"
        flags = [*self.target.gcc_flags, *(["-no-pie"] if self.options.no_pic else [])]
        flags += [*([] if self.options.dynamic else ["-static"]), *self.options.ldflags, "-lm", "-latomic"]
        run(f"{self.target.triple}-{driver}", *inputs, *flags, "-o", self.folder / "program")
        if self.target.qemu_cpu == "P5600":
            claim_2008_nans(self.folder / "program")
        return self.folder / "program"

    def hazard_plugin(self, own: list[Path]) -> str:
        """The plugin is to blame only hilo's functions, since the C library is built for a later processor."""
        plugin, functions = self.folder / "hazards.so", self.folder / "functions"
        run("cc", "-O1", "-shared", "-fPIC", INPUTS / "hazards.c", "-o", plugin)
        functions.write_bytes(run("llvm-nm", "--defined-only", "--just-symbol-name", *own))
        return f"{plugin},isa={self.target.hazards},functions={functions}"

    def output(self) -> bytes:
        own = [source if source.suffix == ".o" else self.with_hilo(source) for source in self.options.sources]
        cpu = self.options.cpu or self.target.qemu_cpu
        flags = ["-L", f"/usr/{self.target.triple}", "-E", f"LD_LIBRARY_PATH={self.target.library_path}"]
        flags += ["-cpu", cpu] if cpu else []
        flags += ["-plugin", self.hazard_plugin(own)] if self.target.hazards and not self.options.asm else []
        return run(self.options.qemu or self.target.qemu, *flags, self.link(own))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("sources", type=Path, nargs="+", help="C, C++ or IR for hilo to compile, or objects that it has made")
    add("--on", default="default", help=f"a list of TARGET[:LEVEL]; 'default' stands for {DEFAULT_RUNS}")
    add("--gcc", type=Path, action="append", default=[], help="a file for GCC to compile, with -DPEER")
    add("--cflags", type=shlex.split, default=[], help="more flags for clang and GCC")
    add("--llc", type=shlex.split, default=[], help="more flags for hilo llc")
    add("--ldflags", type=shlex.split, default=[], help="more flags for the link")
    add("--cpu", help="qemu's model of the processor")
    add("--qemu", help="another qemu to run")
    add("--runtime", type=Path, help="use soft float, and this folder from scripts/build-soft-runtime")
    add("--text", action="store_true", help="pass IR as text, not bitcode")
    add("--asm", action="store_true", help="have hilo write assembly, for GNU as")
    add("--no-pic", action="store_true", help="make code for a fixed address")
    add("--dynamic", action="store_true", help="link with shared libraries")
    add("--optimiser", choices=["hilo", "llvm"], help="use only this one; IR goes through none unless it is hilo's")
    add("--quick", action="store_true", help=f"make only the first {QUICK_RUNS} runs")
    add("--keep", type=Path, help="leave the files of each run in this folder")
    add("--compiler", type=shlex.split, default=["hilo", "llc"], help="another back end to try, such as llc")
    options = parser.parse_args()
    if options.runtime:
        options.cflags += ["-msoft-float", "-isystem", str(options.runtime / "include")]
        options.llc += ["-msoft-float"]
    return options


def plan_builds(options: argparse.Namespace, scratch: Path) -> dict[str, Build]:
    runs = options.on.replace("default", DEFAULT_RUNS).split(",")
    has_source = any(source.suffix not in (".ll", ".bc") for source in options.sources)
    may_be_raw = options.optimiser == "hilo" or (has_source and not options.optimiser and options.compiler[0] != "llc")
    builds: dict[str, Build] = {}
    for each in runs[:QUICK_RUNS] if options.quick else runs:
        name, _, level = each.partition(":")
        # As in `hilo cc`, MSA has LLVM's optimiser, which vectorises.
        is_raw = may_be_raw and level != "0" and (options.optimiser or "msa" not in TARGETS[name].extensions)
        build = Build(options, TARGETS[name], level or "2", scratch / each.replace(":", "-O"), bool(is_raw))
        if is_raw and not options.optimiser and not any(other.is_raw for other in builds.values()):
            builds[f"{each} with LLVM's optimiser"] = replace(build, folder=Path(f"{build.folder}-llvm"), is_raw=False)
        builds[each] = build
    return builds


def main() -> None:
    options = parse_options()
    first = expected = None
    with tempfile.TemporaryDirectory() as scratch:
        for name, build in plan_builds(options, options.keep or Path(scratch)).items():
            print(f"on {name}", file=sys.stderr, flush=True)
            build.folder.mkdir(parents=True, exist_ok=True)
            output = build.output()
            if expected is not None and output != expected:
                sys.exit(f"{name} printed\n{output!r}\nbut {first} printed\n{expected!r}")
            first, expected = first or name, output
    sys.stdout.buffer.write(expected or b"")


if __name__ == "__main__":
    main()
