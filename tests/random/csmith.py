"""Csmith's programs: their making, their IR, and what LLVM and GCC make of them.

Starting the tools takes longer than compiling a program, so several programs share a module.
"""

import random
import re
from pathlib import Path

from machine import INPUTS, Failure, Machine, execute, output

# Most programs are small, since these show more faults in a given time.  The last size is Csmith's default.
SIZES = {
    "--max-funcs 3 --max-block-depth 3 --max-block-size 3 --max-expr-complexity 6 --max-array-len-per-dim 4": 100,
    "--max-funcs 1 --max-block-depth 4 --max-expr-complexity 8 --max-array-len-per-dim 4": 60,
    "--max-funcs 5 --max-block-depth 2 --max-expr-complexity 6 --max-array-dim 2": 39,
    "--max-funcs 10": 1,
}
# Each of these is used for one program in four.
FEATURES = ["--no-pointers", "--no-volatiles"]
LEAST_BYTES = 3000
# These two are as in Inputs/start.c.
PROGRAM_COUNT = 8
ENDLESS = "endless"
C_FLAGS = ["-w", "-ffreestanding", "-fbuiltin", f"-I{INPUTS}"]


def clang_for(machine: Machine) -> list[str]:
    model = "-fPIE" if machine.is_pic else "-fno-pic"
    return ["clang", f"--target={machine.target.triple}", *machine.target.gcc_flags, model]


def result_of(compiler: list[str], source: str, machine: Machine, folder: Path) -> str:
    output(*compiler, *C_FLAGS, "-fsanitize-coverage=trace-pc", "-c", source, "-o", "peer.o", folder=folder)
    return machine.link_and_run(folder / "peer.o", folder)


def draw_source(rng: random.Random, number: int, folder: Path) -> str:
    text = ""
    while len(text) < LEAST_BYTES:
        options = rng.choices(list(SIZES), list(SIZES.values()))[0].split()
        options += [feature for feature in FEATURES if rng.random() < 0.25]
        text = output("csmith", *options, "--seed", str(rng.getrandbits(31)), "--concise", "--no-argc", folder=folder)
    text = re.sub(r"\b(g_\d+|func_\d+|[SU]\d+|main|__undefined)\b", rf"\1_{number}", text)
    # clang folds most of a program whose variables are all static.
    return text.replace("\nstatic ", "\n") if rng.random() < 0.6 else text


def result_of_gcc(machine: Machine, folder: Path) -> str:
    return result_of(machine.gcc, "test.c", machine, folder)


def write_source(seed: int, folder: Path) -> None:
    rng = random.Random(seed)
    (folder / "test.c").write_text("".join(draw_source(rng, number, folder) for number in range(PROGRAM_COUNT)))


def make(seed: int, machine: Machine, folder: Path) -> str:
    write_source(seed, folder)
    flags = [f"-O{machine.level}", *C_FLAGS, "-Wno-incompatible-pointer-types", "-Wno-int-conversion"]
    # With inlining, little but main is left.
    flags += ["-fno-finite-loops", *(["-fno-inline-functions"] if seed % 3 > machine.optimises else [])]
    flags += execute.RAW_IR if machine.optimises else []
    output(*clang_for(machine), *flags, "-c", "-emit-llvm", "test.c", "-o", "test.bc", folder=folder)
    try:
        # LLVM's back end takes a third of GCC's time.
        expected = result_of([*clang_for(machine), "-fsanitize-coverage=bb,no-prune"], "test.bc", machine, folder)
    except Failure:
        expected = result_of_gcc(machine, folder)
    if endless := [f"--func=main_{number}" for number, line in enumerate(expected.split()) if line == ENDLESS]:
        output("llvm-extract", "--delete", *endless, "test.bc", "-o", "test.bc", folder=folder)
    return expected


def second_opinion(seed: int, machine: Machine, folder: Path) -> str:
    write_source(seed, folder)
    return result_of_gcc(machine, folder)


def count_programs(expected: str) -> int:
    return PROGRAM_COUNT - expected.count(ENDLESS)
