"""Csmith's programs: their making, their IR, and what LLVM and GCC make of them."""

import random
from pathlib import Path

from machine import INPUTS, Failure, Machine, output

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
STATUS_ENDLESS = 3  # as in Inputs/start.c
C_FLAGS = ["-w", "-ffreestanding", "-fbuiltin", f"-I{INPUTS}"]


def clang_for(machine: Machine) -> list[str]:
    model = "-fPIE" if machine.is_pic else "-fno-pic"
    return ["clang", f"--target={machine.target.triple}", *machine.target.gcc_flags, model]


def result_of(compiler: list[str], source: str, machine: Machine, folder: Path) -> str:
    output(*compiler, *C_FLAGS, "-fsanitize-coverage=trace-pc", "-c", source, "-o", "peer.o", folder=folder)
    return machine.link_and_run(folder / "peer.o", folder)


def draw_source(rng: random.Random, folder: Path) -> str:
    text = ""
    while len(text) < LEAST_BYTES:
        options = rng.choices(list(SIZES), list(SIZES.values()))[0].split()
        options += [feature for feature in FEATURES if rng.random() < 0.25]
        text = output("csmith", *options, "--seed", str(rng.getrandbits(31)), "--concise", "--no-argc", folder=folder)
    # clang folds most of a program whose variables are all static.
    return text.replace("\nstatic ", "\n") if rng.random() < 0.6 else text


def reference(machine: Machine, folder: Path) -> str:
    """LLVM's back end takes a third of GCC's time, and shares hilo's IR."""
    try:
        return result_of(clang_for(machine), "test.bc", machine, folder)
    except Failure as failure:
        if failure.status == STATUS_ENDLESS:
            raise
        return result_of(machine.gcc, "test.c", machine, folder)


def make(seed: int, machine: Machine, folder: Path) -> str:
    """Draws until test.bc is a program that ends, and gives its result."""
    rng = random.Random(seed)
    flags = [f"-O{machine.level}", *C_FLAGS, "-Wno-incompatible-pointer-types", "-Wno-int-conversion"]
    # With inlining, little but main is left.
    flags += ["-fno-finite-loops", *(["-fno-inline-functions"] if seed % 3 else [])]
    while True:
        (folder / "test.c").write_text(draw_source(rng, folder))
        output(*clang_for(machine), *flags, "-c", "-emit-llvm", "test.c", "-o", "test.bc", folder=folder)
        try:
            return reference(machine, folder)
        except Failure as failure:
            if failure.status != STATUS_ENDLESS:
                raise


def second_opinion(seed: int, machine: Machine, folder: Path) -> str:
    make(seed, machine, folder)
    return result_of(machine.gcc, "test.c", machine, folder)
