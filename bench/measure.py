"""What it costs to compile a program, and how fast and small its code is."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from programs import LUA, WORKLOADS, Program, source_tree
from toolchain import CACHE, HERE, LLVM, Command, Failed, Target, cached, run, timed

LLC = [LLVM / "llc"]


@dataclass(frozen=True)
class Code:
    output: str
    instructions: int
    cycles: int
    size: int


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    mebibytes: float


def back_end_job(level: str, module: Path, output: Path) -> list[str | Path]:
    """-Os is an attribute in the IR: the back end runs at -O2."""
    return ["-O2" if level == "-Os" else level, "-relocation-model=pic", "-filetype=obj", module, "-o", output]


def text_size(objects: Sequence[Path]) -> int:
    rows = [line.split() for line in run([LLVM / "llvm-size", "-A", *objects]).splitlines()]
    return sum(int(row[1]) for row in rows if row and row[0].startswith(".text"))


def execute(program: Program, target: Target, objects: Sequence[Path], folder: Path) -> Code:
    """Every program reads Lua's sources as its input.  The empty environment keeps the counts the same each time."""
    model = cached(
        CACHE / "cycles.so", lambda path: run(["cc", "-O2", "-shared", "-fPIC", HERE / "cycles.c", "-o", path])
    )
    text = b"".join(path.read_bytes() for path in sorted(source_tree(LUA.package).glob("src/*.c")))
    run([*target.gcc, "-static", "-s", *objects, "-lm", "-latomic", "-o", folder / "program"])
    script = [WORKLOADS / program.script] if program.script else []
    output = run(["env", "-i", target.qemu, "-plugin", f"{model},out=counts", "./program", *script], folder, text)
    instructions, cycles = map(int, (folder / "counts").read_text().split())
    return Code(output, instructions, cycles, text_size(objects))


def code_from_module(back_end: Command, level: str, module: Path, program: Program, target: Target) -> Code:
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "program.o"
        run([*back_end, *back_end_job(level, module, output)])
        return execute(program, target, [output], Path(folder))


def peer_code(program: Program, target: Target, level: str) -> dict[str, Code]:
    """llc's and GCC's code, which does not change between runs."""

    def make(path: Path) -> None:
        llc = code_from_module(LLC, level, program.module(target, level), program, target)
        gcc = execute(program, target, program.compile_each([*target.gcc, level], path.parent), path.parent)
        path.write_text(json.dumps({"llc": asdict(llc), "gcc": asdict(gcc)}))

    saved = json.loads(cached(CACHE / target.name / f"{program.name}{level}.json", make).read_text())
    return {name: Code(**fields) for name, fields in saved.items()}


def checked_code(back_end: Command, level: str, program: Program, target: Target, module_level: str) -> Code:
    code = code_from_module(back_end, level, program.module(target, module_level), program, target)
    if code.output != peer_code(program, target, module_level)["llc"].output:
        raise Failed(f"{program.title} on {target.name} prints a wrong result after {back_end[0]} {level}")
    return code


def back_end_cost(back_end: Command, level: str, module: Path, runs: int) -> Cost:
    """The median of each figure.  GNU time reads the peak memory, as Python's own would be counted with a child's."""
    with tempfile.TemporaryDirectory() as folder:
        peak = Path(folder) / "peak"
        job: Command = [
            "/usr/bin/time",
            "-f%M",
            "-o",
            peak,
            *back_end,
            *back_end_job(level, module, peak.with_name("o")),
        ]
        samples = [(*timed(lambda: run(job)), int(peak.read_text()) / 1024) for _ in range(runs)]
    return Cost(*(statistics.median(column) for column in zip(*samples, strict=True)))


def build_seconds(compiler: Command, program: Program) -> float:
    """The processor time of compiling every source file at -O2."""
    with tempfile.TemporaryDirectory() as folder:
        return timed(lambda: program.compile_each([*compiler, "-O2"], Path(folder)))[0]


def gcc_seconds(program: Program, target: Target) -> float:
    """Kept from the first run, since it takes minutes."""
    path = CACHE / target.name / f"{program.name}-O2.gcc-seconds"
    return float(cached(path, lambda new: new.write_text(str(build_seconds(target.gcc, program)))).read_text())


def pass_times(back_end: Command, module: Path, runs: int) -> str:
    """The table of the quickest run, since a disturbance falls on some passes only."""
    command = [*back_end, "-j1", "-time-passes", *back_end_job("-O2", module, Path("/dev/null"))]
    tables = [subprocess.check_output(command, text=True, stderr=subprocess.STDOUT) for _ in range(runs)]
    return min(tables, key=lambda table: float(table.splitlines()[-1].split()[0]))
