"""Measures hilo beside llc and GCC on six real programs.  docs/benchmarks.md describes the method."""

import argparse
import shutil
import sys
import time
from pathlib import Path
from statistics import geometric_mean

import chart
import compressed
import library
import measure
import report
from measure import LLC
from programs import LUA, PROGRAMS, SQLITE, Program
from report import CodeRow, CostRow
from toolchain import LLVM, N64, O32, ROOT, Command, Failed, Target, parallel

CODE_SETTINGS = [(O32, "-O2"), (N64, "-O2"), (O32, "-Os")]
COST_SETTINGS = [(O32, "-O2"), (N64, "-O2"), (O32, "-O0")]
# hilo's runs are short enough to be noisy, and cheap enough to repeat.
HILO_RUNS_FOR_EACH = 5
START = time.monotonic()


def progress(step: str) -> None:
    print(f"[{time.monotonic() - START:4.0f} s] {step}", file=sys.stderr, flush=True)


def code_rows(hilo: Command, target: Target, level: str) -> list[CodeRow]:
    def row(program: Program) -> CodeRow:
        progress(f"running {program.title}, {target.name} {level}")
        peers = measure.peer_code(program, target, level)
        return CodeRow(program.title, measure.checked_code(hilo, level, program, target, level), **peers)

    return parallel(row, PROGRAMS)


def cost_rows(hilo: Command, target: Target, level: str, module_level: str, runs: int) -> list[CostRow]:
    def row(program: Program) -> CostRow:
        progress(f"timing {program.title}, {target.name} {level}")
        module = program.module(target, module_level)
        ours = measure.back_end_cost(hilo, level, module, runs * HILO_RUNS_FOR_EACH)
        return CostRow(program.title, ours, measure.back_end_cost(LLC, level, module, runs))

    return [row(program) for program in PROGRAMS]


def chart_points(hilo: Command, code: list[CodeRow], costs: list[CostRow], runs: int) -> list[chart.Point]:
    """All four back ends get the same optimised IR."""

    def quick_cycles(back_end: Command) -> float:
        progress(f"running the code of {Path(back_end[0]).name} -O0")
        quick = parallel(lambda program: measure.checked_code(back_end, "-O0", program, O32, "-O2"), PROGRAMS)
        return geometric_mean(each.cycles / row.llc.cycles for each, row in zip(quick, code, strict=True))

    quick_costs = cost_rows(hilo, O32, "-O0", "-O2", runs)
    progress("timing GCC")
    gcc_seconds = sum(measure.gcc_seconds(program, O32) for program in PROGRAMS)
    return [
        chart.Point("hilo -O2", sum(row.hilo.cpu for row in costs), report.mean_ratio(code, "hilo", "cycles")),
        chart.Point("hilo -O0", sum(row.hilo.cpu for row in quick_costs), quick_cycles(hilo)),
        chart.Point("llc -O2", sum(row.llc.cpu for row in costs), 1),
        chart.Point("llc -O0", sum(row.llc.cpu for row in quick_costs), quick_cycles(LLC)),
        chart.Point("GCC -O2, from C", gcc_seconds, report.mean_ratio(code, "gcc", "cycles")),
    ]


def whole_builds(program: Path) -> str:
    progress(f"timing whole builds of {LUA.title}")
    compilers = {
        "hilo cc": O32.compiler(program, "cc", f"--clang={LLVM / 'clang'}"),
        "clang": O32.compiler(LLVM / "clang"),
        "gcc": O32.gcc,
    }
    return report.build_table(LUA.title, {name: measure.build_seconds(each, LUA) for name, each in compilers.items()})


def measure_all(program: Path, runs: int, picture: Path) -> dict[str, str]:
    hilo: Command = [program, "llc"]
    code = {f"{target.name} {level}": code_rows(hilo, target, level) for target, level in CODE_SETTINGS}
    costs = {f"{target.name} {level}": cost_rows(hilo, target, level, level, runs) for target, level in COST_SETTINGS}
    chart.draw(chart_points(hilo, code["o32 -O2"], costs["o32 -O2"], runs), picture)
    return {
        "machine": report.machine(),
        "costs": "\n".join(report.cost_table(name, rows) for name, rows in costs.items()),
        "code": "\n".join(report.code_table(name, rows) for name, rows in code.items()),
        "compressed": compressed.section(program.parent),
        "builds": whole_builds(program),
        "library": library.section(program.parent),
        "passes": f"```\n{measure.pass_times(hilo, SQLITE.module(O32, '-O2'), HILO_RUNS_FOR_EACH)}```\n",
        "headline": report.headline(code, costs),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder that holds hilo, and gets the results")
    parser.add_argument("--runs", type=int, default=1, help="how often llc is timed on each module")
    parser.add_argument("--update-docs", action="store_true", help="also put the results into the README and docs/")
    options = parser.parse_args()
    picture, page = options.build / "benchmarks.svg", options.build / "benchmarks.md"

    sections = measure_all(options.build.resolve() / "hilo", options.runs, picture)
    page.write_text("\n".join(sections.values()), encoding="utf-8")
    print(*sections.values(), f"These figures are in {page}, and the chart is {picture}.", sep="\n")
    if options.update_docs:
        shutil.copy(picture, ROOT / "docs")
        report.fill_in(ROOT / "docs/benchmarks.md", sections)
        report.fill_in(ROOT / "README.md", sections)


if __name__ == "__main__":
    try:
        main()
    except Failed as error:
        sys.exit(f"bench: {error}")
