"""The basic measurements: how fast and how large a compiled program is, and what a command costs to run."""

import hashlib
import json
import statistics
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from programs import LUA, WORKLOADS, Program, source_tree
from toolchain import CACHE, HERE, LLVM, Command, Target, cached, run, timed

# Compilers differ in where they put jump tables and constants, so a fair size includes all that is read-only.
# .data.rel.ro has the constants that contain addresses, and the last two are the tables for exceptions.
CODE_AND_CONSTANTS = (".text", ".rodata", ".data.rel.ro", ".eh_frame", ".gcc_except_table")


class Code(NamedTuple):
    output: str
    instructions: int
    cycles: int
    size: int  # of code and read-only data
    text: int  # of code alone


class Cost(NamedTuple):
    cpu: float
    wall: float
    mebibytes: float


def size(files: Sequence[Path], prefixes: tuple[str, ...] = CODE_AND_CONSTANTS) -> int:
    """The total bytes of the sections whose names have one of these prefixes."""
    rows = [line.split() for line in run([LLVM / "llvm-size", "-A", *files]).splitlines()]
    return sum(int(row[1]) for row in rows if row and row[0].startswith(prefixes))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def cycle_model() -> Path:
    """The plugin for qemu that counts instructions and cycles."""
    source = HERE / "cycles.c"
    return cached(
        CACHE / f"cycles-{digest(source.read_bytes())}.so",
        lambda path: run(["cc", "-O2", "-shared", "-fPIC", source, "-o", path]),
    )


def execute(program: Program, target: Target, executable: Path, measured: Sequence[Path]) -> Code:
    """Runs a program under the cycle model, with Lua's sources as its input, and takes the size of `measured`."""
    model = cycle_model()
    text = b"".join(path.read_bytes() for path in sorted(source_tree(LUA.package).glob("src/*.c")))
    script = [WORKLOADS / program.script] if program.script else []
    # An empty environment keeps the counts the same in every run.
    qemu = ["env", "-i", target.qemu, "-L", f"/usr/{target.triple}", "-plugin", f"{model},out=counts"]
    output = run([*qemu, f"./{executable.name}", *script], executable.parent, text)
    instructions, cycles = map(int, (executable.parent / "counts").read_text().split())
    return Code(output, instructions, cycles, size(measured), size(measured, (".text",)))


def cached_code(program: Program, command: Command, make: Callable[[], Code]) -> Code:
    """Keeps another compiler's figures until its command or version, the program, the model or a workload changes."""
    version = run([command[0], "--version"])
    inputs = [path.read_bytes() for path in [HERE / "cycles.c", *sorted(WORKLOADS.iterdir())]]
    name = f"{program.name}-{digest(program, command, version, inputs, CODE_AND_CONSTANTS)}.json"
    saved = cached(CACHE / "code" / name, lambda path: path.write_text(json.dumps(make()._asdict())))
    return Code(**json.loads(saved.read_text()))


def cost(command: Command, runs: int) -> Cost:
    """The median of each figure.  GNU time reads the peak memory, as Python's own would be counted with a child's."""
    with tempfile.TemporaryDirectory() as folder:
        peak = Path(folder) / "peak"
        measuring: Command = ["/usr/bin/time", "-f%M", "-o", peak, *command]
        samples = [(*timed(run, measuring), int(peak.read_text()) / 1024) for _ in range(runs)]
    return Cost(*(statistics.median(column) for column in zip(*samples, strict=True)))
