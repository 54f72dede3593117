"""Puts the measurements into Markdown."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

from measure import Code, Cost
from toolchain import LLVM, O32, run


@dataclass(frozen=True)
class CodeRow:
    title: str
    hilo: Code
    llc: Code
    gcc: Code

    def ratio(self, compiler: str, figure: str) -> float:
        return float(getattr(getattr(self, compiler), figure) / getattr(self.llc, figure))


@dataclass(frozen=True)
class CostRow:
    title: str
    hilo: Cost
    llc: Cost

    def gain(self, figure: str) -> float:
        return float(getattr(self.llc, figure) / getattr(self.hilo, figure))


def mean_ratio(rows: Sequence[CodeRow], compiler: str, figure: str) -> float:
    return geometric_mean(row.ratio(compiler, figure) for row in rows)


def mean_gain(rows: Sequence[CostRow], figure: str) -> float:
    return geometric_mean(row.gain(figure) for row in rows)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---", *["---:"] * (len(heads) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def losses(rows: Sequence[CodeRow], figure: str, comparative: str) -> str:
    def behind(peer: str) -> str:
        return ", ".join(row.title for row in rows if row.ratio("hilo", figure) > row.ratio(peer, figure)) or "none"

    return f"Where hilo's code is {comparative} than llc's: {behind('llc')}. Than GCC's: {behind('gcc')}.\n"


def code_table(name: str, rows: Sequence[CodeRow]) -> str:
    columns = [(compiler, figure) for figure in ("cycles", "instructions", "size") for compiler in ("hilo", "gcc")]

    def line(title: str, ratio: Callable[[str, str], float]) -> list[str]:
        return [title, *(f"{ratio(*column):.3f}" for column in columns)]

    heads = [name, *(f"{figure.capitalize()}, {compiler.replace('gcc', 'GCC')}" for compiler, figure in columns)]
    lines = [line(row.title, row.ratio) for row in rows]
    lines.append(line("**Geometric mean**", lambda compiler, figure: mean_ratio(rows, compiler, figure)))
    return "\n".join([table(heads, lines), losses(rows, "cycles", "slower") + losses(rows, "size", "larger")])


def cost_table(name: str, rows: Sequence[CostRow]) -> str:
    figures = ("cpu", "wall", "mebibytes")
    heads = [name, "llc, s", "hilo, s", "llc, MiB", "hilo, MiB", "Processor time", "Wall time", "Memory"]
    lines = [
        [
            row.title,
            f"{row.llc.cpu:.2f}",
            f"{row.hilo.cpu:.3f}",
            f"{row.llc.mebibytes:.0f}",
            f"{row.hilo.mebibytes:.1f}",
        ]
        + [f"{row.gain(figure):.1f}×" for figure in figures]
        for row in rows
    ]
    lines.append(["**Geometric mean**", "", "", "", "", *(f"{mean_gain(rows, figure):.1f}×" for figure in figures)])
    return table(heads, lines)


def headline(code: dict[str, list[CodeRow]], costs: dict[str, list[CostRow]]) -> str:
    def against_llc(name: str, figure: str) -> str:
        return f"{mean_ratio(code[name], 'hilo', figure):.2f} (GCC: {mean_ratio(code[name], 'gcc', figure):.2f})"

    heads = ["Beside llc", "Compiles faster by", "Needs less memory by", "Modelled cycles", "Code size"]
    lines = [
        [name, *(f"{mean_gain(costs[name], figure):.0f}×" for figure in ("cpu", "mebibytes"))]
        + [against_llc(name, "cycles"), against_llc(name, "size")]
        for name in code
        if name in costs
    ]
    return table(heads, lines)


def build_table(title: str, seconds: dict[str, float]) -> str:
    lines = [[f"`{name}`", f"{value:.1f}", f"{value / seconds['clang']:.2f}"] for name, value in seconds.items()]
    return table([f"{title}, o32 -O2", "Processor seconds", "Relative to clang"], lines)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    llvm, gcc = (run([compiler, "-dumpversion"]).strip() for compiler in (LLVM / "clang", O32.gcc[0]))
    processor = model[1] if model else os.uname().machine
    return f"Measured on {os.cpu_count()} cores of {processor}, with LLVM {llvm} and GCC {gcc}.\n"


def fill_in(page: Path, sections: dict[str, str]) -> None:
    """Replaces what stands between <!-- bench: NAME --> and <!-- end -->."""
    pattern = re.compile(r"(<!-- bench: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
    text = pattern.sub(lambda match: f"{match[1]}\n{sections[match[2]]}\n{match[3]}", page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
