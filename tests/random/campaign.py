"""Hunts for wrong code with seeded programs.

  edges     edges.py's program for each width must pass; seeds 1 to 128 are the widths, and then they repeat
  stress    llvm-stress's modules must compile or be refused
  ir        generate.py's programs must print what they print on this machine
  aliasing  aliasing.py's C programs must print what they print when GCC compiles them
  classes   so must classes.py's C++ programs
  csmith    Csmith's programs must print what they print when LLVM compiles them, or else GCC

Each seed runs on the next of the targets in turn, with all verifiers on.
"""

import argparse
import os
import re
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from kinds import KINDS, Kind
from machine import Failure, Machine
from shrink import shrink

# Their number is a prime, so that all choices that go by the seed meet each of them.
RUNS = """
    o32 n64-be:0 o32-be n64 n32:s o32:0 32r6 64r6 mips2 n32-be:0 mips3 msa mips16 dsp o32-be:s 32r6:0
    n32-be msa32-be n64-be:3 mips2:0 o32:3 msa-be n32:1 64r6:0 mips16-be:s dsp64 msa32:0 o32-be:1 mips16-be:0
""".split()
CXX_RUNS = "o32 n64-be o32:s o32-be:3 n64:1 n64-be:s o32-be:0".split()
NO_REFERENCE = "had no reference"


def machine_for(seed: int, options: argparse.Namespace) -> Machine:
    run = options.on[seed % len(options.on)]
    is_chosen = options.optimiser == "hilo" if options.optimiser else seed % 11 < 8
    optimises = is_chosen and not run.endswith(":0")
    compiler, is_cxx = (options.hilo, "llc"), KINDS[options.kind].is_cxx
    return Machine(run, seed % 5 < 3, compiler, tuple(options.llc), options.cache, optimises, is_cxx)


def prepare(seed: int, options: argparse.Namespace, folder: Path) -> tuple[Path, str]:
    """Gives the module and what it must print, from the cache if they are there."""
    kind, machine = KINDS[options.kind], machine_for(seed, options)
    name = f"{seed}" if kind.is_portable else f"{seed}-{machine.name}-O{machine.level}{'-raw' * machine.optimises}"
    module, expected = (options.cache / options.kind / f"{name}.{suffix}" for suffix in ("bc", "txt"))
    if not module.exists():
        expected.write_text(kind.make(seed, machine, folder))
        shutil.move(folder / "test.bc", module.with_suffix(".part")).rename(module)
    return module, expected.read_text()


def is_undefined(seed: int, module: Path, kind: Kind, machine: Machine, folder: Path) -> bool:
    """Whether a peer's code crashes or hangs too, as when Csmith reads a packed field through a plain pointer.

    LLVM may survive that by the luck of where it puts the variable; GCC aligns it as hilo does.
    """
    peers = [partial(kind.judge, module, level) for level in ("-O0", "-O2") if kind.judge]
    peers += [partial(kind.second_opinion, seed)] if kind.second_opinion else []
    for peer in peers:
        try:
            peer(machine, folder)
        except Failure as failure:
            if str(failure).startswith("qemu"):
                return True
    return False


def check(seed: int, module: Path, expected: str, kind: Kind, machine: Machine, folder: Path) -> str:
    """Gives a verdict, or raises Failure."""
    if not kind.judge:
        try:
            machine.compile(module, folder)
        except Failure as failure:
            if failure.status == 1 and "internal error" not in str(failure):
                return "refused"
            raise
        return "passed"
    try:
        found = machine.result(module, folder)
    except Failure as failure:
        if machine.target.abi == "o32" and re.search(r"undefined reference to `__[a-z]+tf", str(failure)):
            return "compiled, but o32's libgcc lacks fp128"
        if "MIPS16 code with hard float cannot pass a result" in str(failure):
            return "refused"
        if str(failure).startswith("qemu") and is_undefined(seed, module, kind, machine, folder):
            return NO_REFERENCE
        raise
    if found == expected:
        return "passed"
    if kind.second_opinion and found == kind.second_opinion(seed, machine, folder):
        return "agreed with GCC but not LLVM"
    pairs = zip([*found.splitlines(), ""], [*expected.splitlines(), ""], strict=False)
    line, (wrong, right) = next((line, pair) for line, pair in enumerate(pairs, 1) if pair[0] != pair[1])
    raise Failure(f"line {line} is {wrong!r}, not {right!r}")


def try_seed(options: argparse.Namespace, seed: int) -> tuple[str, int]:
    """Gives a verdict, and the number of programs that it is for."""
    kind, machine = KINDS[options.kind], machine_for(seed, options)
    with tempfile.TemporaryDirectory() as name:
        folder = options.keep / str(seed) if options.keep else Path(name)
        folder.mkdir(parents=True, exist_ok=True)
        try:
            module, expected = prepare(seed, options, folder)
        except Failure:
            return NO_REFERENCE, 1
        try:
            return check(seed, module, expected, kind, machine, folder), kind.count_programs(expected)
        except Failure as failure:
            print(f"seed {seed} failed on {machine.run}, {machine.relocation_model}: {failure}", flush=True)
            return "failed", 1


def parse_options(scratch: Path) -> argparse.Namespace:
    def absolute(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("kind", choices=KINDS)
    add("--seeds", type=int, nargs=2, metavar=("FIRST", "LAST"), help="the default is the whole campaign")
    add("--on", type=lambda text: text.split(","), help="a list of TARGET[:LEVEL]")
    add("--hilo", type=lambda text: str(absolute(text)), default=shutil.which("hilo"), help="the program to try")
    add("--llc", type=shlex.split, default=[], help="more flags for hilo llc")
    add("--optimiser", choices=["hilo", "llvm"], help="whether hilo optimises; by default it does for most seeds")
    add("--cache", type=absolute, default=scratch, help="a folder that keeps the modules and their results")
    add("--keep", type=absolute, help="leave the files of each seed in this folder")
    add("--shrink", type=absolute, metavar="FILE", help="where to write the first faulty module, shrunk")
    add("--jobs", type=int, default=os.cpu_count())
    options = parser.parse_args()
    options.on = options.on or (CXX_RUNS if KINDS[options.kind].is_cxx else RUNS)
    if not options.hilo:
        parser.error("hilo is not on the path")
    return options


def hunt(options: argparse.Namespace, scratch: Path) -> bool:
    kind = KINDS[options.kind]
    first, last = options.seeds or (1, kind.seed_count)
    seeds = range(first, last + 1)
    (options.cache / options.kind).mkdir(parents=True, exist_ok=True)
    for seed in seeds[: len(options.on)] if kind.judge else []:
        machine_for(seed, options).build_run_time()
    with ProcessPoolExecutor(options.jobs) as pool:
        verdicts, numbers = zip(*pool.map(partial(try_seed, options), seeds), strict=True)
    counts = Counter({"passed": 0, "failed": 0})
    for verdict, number in zip(verdicts, numbers, strict=True):
        counts[verdict] += number
    print(f"{options.kind}: {', '.join(f'{count} {verdict}' for verdict, count in counts.items())}", flush=True)
    if counts["failed"] and options.shrink:
        seed = seeds[verdicts.index("failed")]
        shrink(prepare(seed, options, scratch)[0], kind.judge, machine_for(seed, options), options.shrink)
        print(f"seed {seed} is shrunk into {options.shrink}")
    return counts["passed"] > counts[NO_REFERENCE] and not counts["failed"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not hunt(parse_options(Path(scratch)), Path(scratch)))
