"""Draws compile time against the speed of the code."""

from dataclasses import dataclass
from pathlib import Path

from matplotlib import rcParams  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

COLOURS = {"hilo": "#d1491f", "llc": "#31688e", "GCC": "#5f6b73"}


@dataclass(frozen=True)
class Point:
    label: str  # starts with a key of COLOURS
    seconds: float
    cycles: float  # relative to llc -O2


def draw(points: list[Point], path: Path) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hilo", "font.size": 11})
    figure = Figure(figsize=(8, 4.2), layout="constrained")
    axes = figure.subplots()
    for point in points:
        colour, place = COLOURS[point.label.split()[0]], (point.seconds, 1 / point.cycles)
        axes.plot(*place, "o", color=colour, markersize=10)
        text = f"{point.label}\n{point.seconds:.3g} s, {1 / point.cycles:.2f}×"
        axes.annotate(
            text, place, (0, -34 if "-O0" in point.label else 10), textcoords="offset points", ha="center", color=colour
        )
    axes.set_xscale("log")
    axes.set_xlim(min(point.seconds for point in points) / 2.5, max(point.seconds for point in points) * 3)
    axes.set_ylim(0, max(1 / point.cycles for point in points) * 1.25)
    axes.xaxis.set_major_formatter("{x:g} s")
    axes.set_title("Six C programs for MIPS32r2: up and to the left is better", loc="left")
    axes.set_xlabel("Processor time to compile them all")
    axes.set_ylabel("Speed of the code in modelled cycles\n(llc -O2 is 1)")
    axes.grid(color="#e4e4e4")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
