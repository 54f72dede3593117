"""Draws the means of the whole builds as bars: build time, cycles and size, each relative to GCC's."""

from collections.abc import Sequence
from pathlib import Path

from builds import Group
from matplotlib import rcParams  # type: ignore[import]
from matplotlib.figure import Figure  # type: ignore[import]

COLOURS = {"hilo": "#d1491f", "clang": "#31688e", "GCC": "#a9b1b7"}
PANELS = {"seconds": "Time to build", "cycles": "Modelled cycles", "size": "Code and read-only data"}
BAR_HEIGHT = 0.27


def draw(groups: Sequence[Group], path: Path) -> None:
    rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "hilo", "font.size": 10})
    panels = {name: title for name, title in PANELS.items() if name != "seconds" or groups[0].is_timed}
    figure = Figure(figsize=(9, 1.3 + 0.62 * len(groups)), layout="constrained")
    all_axes = figure.subplots(ncols=len(panels), sharey=True)
    for axes, (name, title) in zip(all_axes, panels.items()):
        for index, (compiler, colour) in enumerate(COLOURS.items()):
            places = [row + (index - 1) * BAR_HEIGHT for row in range(len(groups))]
            bars = axes.barh(places, [group.mean(name, compiler) for group in groups], BAR_HEIGHT, color=colour)
            axes.bar_label(bars, fmt="%.2f", padding=2, fontsize=8)
        axes.set_title(title, loc="left", fontsize=11)
        axes.set_xticks([])
        axes.margins(x=0.15)
        axes.tick_params(length=0)
        axes.spines[["top", "right", "bottom"]].set_visible(False)
    all_axes[0].set_yticks(range(len(groups)), [group.title for group in groups])
    all_axes[0].invert_yaxis()
    figure.suptitle("Whole builds, relative to GCC: shorter is better", x=0.01, ha="left")
    figure.legend(all_axes[0].containers, COLOURS, loc="upper right", ncols=len(COLOURS), frameon=False)
    figure.savefig(path, metadata={"Date": None, "Creator": None})
