"""Makes the fuzzers' first inputs from the project's tests, cut into small pieces so that each run is short."""

import itertools
import random
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LARGEST = 12 << 10
O32 = "-mtriple=mipsel-linux-gnu -mcpu=mips32r2"
N64 = "-mtriple=mips64-linux-gnuabi64 -mcpu=mips64r2 -relocation-model=pic"
LLC_FLAGS = [O32, N64, f"{O32} -mdspr2", "-mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r5 -mmsa"]
AS_FLAGS = ["-EL -march=mips32r2", "-march=mips64r5 -mabi=64 -mmsa -KPIC"]
# What would tie a module to one target.
TARGET = re.compile(rb'^target .*|"target-(cpu|features)"="[^"]*"|^; .*', re.MULTILINE)

Seed = tuple[str, bytes]


def output(command: str, *paths: Path, given: bytes = b"") -> bytes:
    """What a command prints, or nothing if it fails, as many tests are meant to."""
    result = subprocess.run([*command.split(), *paths], input=given, capture_output=True)
    return b"" if result.returncode else result.stdout


def parts(*patterns: str) -> Iterator[bytes]:
    """The files, cut as split-file cuts them."""
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        yield from re.split(rb"(?m)^(?:;|#|//)--- .*\n", path.read_bytes())


def whole_modules() -> Iterator[bytes]:
    yield from parts("tests/**/*.ll", "tests/lit/**/*.test")
    clang = "clang --target=mipsel-linux-gnu -S -emit-llvm -w -o -"
    for path in sorted(ROOT.glob("tests/run/*/*.c*")):
        yield output(f"{clang} -O2", path) or output(f"{clang} -O2 -mmsa -mfp64 -mdspr2", path)
    for path in sorted(ROOT.glob("tests/lit/debug/Inputs/*.c")):
        yield output(f"{clang} -O1 -g", path)


def modules() -> Iterator[bytes]:
    """The small modules, and each function alone."""
    for module in whole_modules():
        module = TARGET.sub(b"", module)
        names = re.findall(r"(?m)^define [^@]*@([\w.]+)\(", module.decode(errors="replace"))
        alone = [output(f"llvm-extract -S --func={name} -o -", given=module) for name in names[:24]]
        for text in [module, *alone]:
            if len(text) <= LARGEST and re.search(rb"(?m)^(define|@)", text):
                yield TARGET.sub(b"", text)


def accepted(command: str, choices: list[str], file: bytes) -> Seed:
    """The file with flags under which hilo takes it, if there are any."""
    choices = random.sample(choices, len(choices))
    return next((flags for flags in choices if output(f"{command} {flags}", given=file)), choices[0]), file


def assembly(texts: list[Seed]) -> Iterator[Seed]:
    """The assembler's tests, whole and by paragraphs, and the compiler's output."""
    for file in parts("tests/**/*.s"):
        file = re.sub(rb"(?m)^# .*\n", b"", file)
        for text in [file, *file.split(b"\n\n")]:
            yield accepted("hilo as -o -", AS_FLAGS, text + b"\n")
    for flags, module in texts[::4]:
        yield accepted("hilo as -o -", AS_FLAGS, output(f"hilo llc {flags}", given=module))


def binaries(texts: list[Seed], folder: Path) -> Iterator[Seed]:
    """Objects, and a program and a library for their tables."""
    for (flags, module), more in zip(texts[::4], itertools.cycle(["", "-mips16", "", "-mmicromips"])):
        file = output(f"hilo llc -filetype=obj {flags} {more}", given=module)
        yield "-r", file
        yield "-mmips32r2 -EL", file[64:256]
    for flags in ["-fno-pic -no-pie -mplt", "-fno-pic -no-pie -mplt -mmicromips", "-shared -fpic -s"]:
        output(f"mipsel-linux-gnu-gcc -O2 {flags} -o", folder / "linked", ROOT / "tests/lit/dis/executable.c")
        yield "-r", (folder / "linked").read_bytes()


def make_seeds(folder: Path) -> dict[str, list[Seed]]:
    random.seed(0)
    texts = [accepted("hilo llc", LLC_FLAGS, module) for module in modules()]
    return {
        "text": texts,
        "bitcode": [(flags, output("llvm-as -o -", given=module)) for flags, module in texts],
        "assembler": list(assembly(texts)),
        "disassembler": list(binaries(texts, folder)),
        # Any bytes make a program for the builder.
        "builder": [(random.choice(LLC_FLAGS), file[-300:]) for file in parts("examples/*.c", "tests/jit/Inputs/*.c")],
    }


def table_words(*patterns: str) -> list[str]:
    """A group for each of the library's tables, with the name in each of its rows."""
    tables = [re.findall(r'(?m)^\w+\([^"\n]*"([^"\\|]+)"', table.decode()) for table in parts(*patterns)]
    return ["|".join(sorted(set(names))) for names in tables if names]


def make_words(fuzzer: str) -> list[str]:
    if fuzzer == "assembler":
        return table_words("src/asm/directives/directives.def", "src/asm/expansions/pseudos.def", "src/isa/rows/*.def")
    intrinsics = "|".join(table_words("src/ir/intrinsics.def")).split("|")
    return ["|".join(f"@llvm.{name}" for name in intrinsics), *table_words("src/llvm/text/keywords.def")]
