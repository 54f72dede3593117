"""Measures the back end alone: `hilo llc` and llc, each given the same module of IR that clang has optimised."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean

import measure
from measure import Code, Cost
from programs import Program
from report import table
from toolchain import LLVM, N64, O32, Command, Failed, Target, parallel, progress, run

LLC = [LLVM / "llc"]
CODE_SETTINGS = [(O32, "-O2"), (N64, "-O2"), (O32, "-Os")]
COST_SETTINGS = [(O32, "-O2"), (N64, "-O2"), (O32, "-O0")]
# hilo's runs are short enough to be noisy, and cheap enough to repeat.
HILO_RUNS_FOR_EACH = 5

Costs = dict[str, tuple[Cost, Cost]]  # hilo's and llc's, by the program's title


def job(level: str, module: Path, output: Path) -> list[str | Path]:
    """-Os is an attribute in the IR, and the back end then runs at -O2."""
    return ["-O2" if level == "-Os" else level, "-relocation-model=pic", "-filetype=obj", module, "-o", output]


def compile_and_run(back_end: Command, program: Program, target: Target, level: str) -> Code:
    with tempfile.TemporaryDirectory() as folder:
        output, executable = Path(folder) / "program.o", Path(folder) / "program"
        run([*back_end, *job(level, program.module(target, level), output)])
        run([*target.gcc(), "-static", "-s", output, "-lm", "-latomic", "-o", executable])
        return measure.execute(program, target, executable, measured=[output])


def code_table(hilo: Command, programs: Sequence[Program], target: Target, level: str) -> str:
    def ratios(program: Program) -> list[float]:
        progress(f"running the back ends' code for {program.title}, {target.name} {level}")
        ours = compile_and_run(hilo, program, target, level)
        llc = measure.cached_code(
            program, [*LLC, target.triple, level], lambda: compile_and_run(LLC, program, target, level)
        )
        if ours.output != llc.output:
            raise Failed(f"{program.title}, {target.name} {level}, prints one result from hilo and another from llc")
        return [ours.cycles / llc.cycles, ours.instructions / llc.instructions, ours.size / llc.size]

    rows = dict(zip((program.title for program in programs), parallel(ratios, programs)))
    rows["**Geometric mean**"] = [geometric_mean(column) for column in zip(*rows.values())]
    heads = [f"{target.name} {level}", "Cycles", "Instructions", "Size"]
    return table(heads, ([title, *(f"{ratio:.3f}" for ratio in row)] for title, row in rows.items()))


def measure_costs(hilo: Command, programs: Sequence[Program], target: Target, level: str, runs: int) -> Costs:
    def both(program: Program) -> tuple[Cost, Cost]:
        progress(f"timing the back ends on {program.title}, {target.name} {level}")
        with tempfile.TemporaryDirectory() as folder:
            arguments = job(level, program.module(target, level), Path(folder) / "program.o")
            return measure.cost([*hilo, *arguments], runs * HILO_RUNS_FOR_EACH), measure.cost([*LLC, *arguments], runs)

    return {program.title: both(program) for program in programs}


def mean_gains(costs: Costs) -> list[float]:
    """llc's processor time, wall time and memory, each divided by hilo's."""
    gains = [[theirs / own for own, theirs in zip(*pair)] for pair in costs.values()]
    return [geometric_mean(column) for column in zip(*gains)]


def cost_table(name: str, costs: Costs) -> str:
    heads = [name, "llc, s", "hilo, s", "llc, MiB", "hilo, MiB", "Processor time", "Wall time", "Memory"]
    rows = [
        [title, f"{llc.cpu:.2f}", f"{ours.cpu:.3f}", f"{llc.mebibytes:.0f}", f"{ours.mebibytes:.1f}"]
        + [f"{theirs / own:.1f}×" for own, theirs in zip(ours, llc)]
        for title, (ours, llc) in costs.items()
    ]
    return table(heads, [*rows, ["**Geometric mean**", *[""] * 4, *(f"{gain:.1f}×" for gain in mean_gains(costs))]])


def summary(costs: Costs) -> str:
    time, _, memory = mean_gains(costs)
    return (
        f"hilo's back end alone, given the same optimised IR as llc, is {time:.0f} times as fast as llc at `-O2`,\n"
        f"and llc needs {memory:.0f} times as much memory.\n"
    )


def pass_times(hilo: Command, programs: Sequence[Program]) -> str:
    """The table of the quickest run on the largest program, since a disturbance falls on some passes only."""
    program = max(programs, key=lambda each: each.module(O32, "-O2").stat().st_size)
    command = [*hilo, "-j1", "-time-passes", *job("-O2", program.module(O32, "-O2"), Path("/dev/null"))]
    tables = [subprocess.check_output(command, text=True, stderr=subprocess.STDOUT) for _ in range(HILO_RUNS_FOR_EACH)]
    quickest = min(tables, key=lambda text: float(text.splitlines()[-1].split()[0]))
    return f"`hilo llc -O2 -j1 -time-passes` on {program.title} for o32:\n\n```\n{quickest}```\n"


def sections(hilo: Path, programs: Sequence[Program], runs: int) -> dict[str, str]:
    if not programs:
        return {}
    command: Command = [hilo, "llc"]
    found = {"back-end-code": "\n".join(code_table(command, programs, *setting) for setting in CODE_SETTINGS)}
    if runs:
        costs = {
            f"{target.name} {level}": measure_costs(command, programs, target, level, runs)
            for target, level in COST_SETTINGS
        }
        found["back-end-times"] = "\n".join(cost_table(*each) for each in costs.items())
        found["back-end"] = summary(costs["o32 -O2"])
        found["passes"] = pass_times(command, programs)
    return found
