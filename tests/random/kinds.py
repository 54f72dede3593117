"""The kinds of random program: how each is made, and who says what it must print."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import aliasing
import classes
import csmith
import edges
import generate
from machine import Machine, execute, output

# A maker leaves test.bc in the folder, and gives what it must print.
Maker = Callable[[int, Machine, Path], str]
# A judge runs any module, with llc at the given level.
Judge = Callable[[Path, str, Machine, Path], str]


def on_host(module: Path, level: str, machine: Machine, folder: Path) -> str:
    output("llc", level, "-relocation-model=pic", "-filetype=obj", module, "-o", "host.o", folder=folder)
    output("cc", "host.o", "-lm", "-o", "host", folder=folder)
    return output("./host", folder=folder, timeout=10)


def on_target(module: Path, level: str, machine: Machine, folder: Path) -> str:
    name = "o32" + machine.name.removeprefix(machine.target.mode) if machine.target.mode else machine.name
    peer = replace(machine, run=name + (":0" if level == "-O0" else ""), compiler=("llc",), flags=(), optimises=False)
    peer.build_run_time()
    return peer.result(module, folder)


def make_ir(seed: int, machine: Machine, folder: Path) -> str:
    (folder / "test.ll").write_text(generate.program(seed))
    # Some keep their variables in memory, as unoptimised code does.
    output("opt", "-passes=mem2reg" if seed % 6 else "-passes=verify", "test.ll", "-o", "test.bc", folder=folder)
    return on_host(folder / "test.bc", "-O0", machine, folder)


def make_edges(seed: int, machine: Machine, folder: Path) -> str:
    (folder / "test.ll").write_text(edges.program(seed))
    output("llvm-as", "test.ll", folder=folder)
    return ""


def make_stress(seed: int, machine: Machine, folder: Path) -> str:
    output("llvm-stress", f"-seed={seed}", "-size=300", "-o", "test.ll", folder=folder)
    output("llvm-as", "test.ll", folder=folder)
    return ""


def make_from_source(name: str, program: Callable[[int], str], seed: int, machine: Machine, folder: Path) -> str:
    """The reference is GCC without optimisation."""
    (folder / name).write_text(program(seed))
    flags = ["-w", f"-O{machine.level}", "-c", "-emit-llvm", *(execute.RAW_IR if machine.optimises else [])]
    output(*csmith.clang_for(machine), *flags, name, "-o", "test.bc", folder=folder)
    output(*machine.gcc, "-w", "-c", name, "-o", "peer.o", folder=folder)
    return machine.link_and_run(folder / "peer.o", folder)


@dataclass(frozen=True)
class Kind:
    make: Maker
    judge: Judge | None  # None for modules that cannot run
    seed_count: int  # in the whole campaign
    is_portable: bool = True  # one module serves all targets
    second_opinion: Maker | None = None  # for when the reference itself may be wrong
    count_programs: Callable[[str], int] = lambda expected: 1
    is_cxx: bool = False


KINDS = {
    "edges": Kind(make_edges, on_host, 512),
    "stress": Kind(make_stress, None, 2000),
    "ir": Kind(make_ir, on_host, 2000),
    "aliasing": Kind(partial(make_from_source, "test.c", aliasing.program), on_target, 1000, is_portable=False),
    "classes": Kind(
        partial(make_from_source, "test.cpp", classes.program), on_target, 500, is_portable=False, is_cxx=True
    ),
    "csmith": Kind(
        csmith.make,
        on_target,
        1600,
        is_portable=False,
        second_opinion=csmith.second_opinion,
        count_programs=csmith.count_programs,
    ),
}
