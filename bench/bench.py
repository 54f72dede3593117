"""Measures hilo beside GCC, clang and llc on real programs.  docs/benchmarks.md describes the method."""

import argparse
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

import back_end
import builds
import bytecode
import chart
import compressed
import library
import report
import rust
import scaling
import system
from programs import PROGRAMS
from toolchain import ROOT, Failed

PARTS = ["builds", "back-end", "scaling", "compressed", "library", "bytecode", "rust", "system"]


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=lambda name: Path(name).resolve(), help="the folder that holds hilo, and gets the results")
    add("--parts", nargs="+", choices=PARTS, default=PARTS[:-1], help="what to measure; system only on request")
    add("--programs", nargs="+", choices=PROGRAMS, default=PROGRAMS, help="the programs for builds and back-end")
    add("--configurations", nargs="+", choices=builds.CONFIGURATIONS, default=builds.CONFIGURATIONS, help="of builds")
    add("--no-times", action="store_true", help="measure only the code, taking the other compilers' from the cache")
    add("--runs", type=int, default=1, help="how often each build, and llc on each module, is timed")
    add("--update-docs", action="store_true", help="also put the results into the README and docs/")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if options.update_docs and options.no_times:
        parser.error("the documents show times, so --update-docs cannot go with --no-times")
    return options


def measure_parts(options: argparse.Namespace, picture: Path) -> dict[str, str]:
    """Returns Markdown for each section of the documents, by the name of its marker."""
    hilo = options.build / "hilo"
    programs = [PROGRAMS[name] for name in options.programs]
    runs = 0 if options.no_times else options.runs

    def whole_builds() -> dict[str, str]:
        configurations = [builds.CONFIGURATIONS[name] for name in options.configurations]
        groups = builds.measure_all(hilo, programs, configurations, runs)
        chart.draw(groups, picture)
        return builds.sections(groups)

    parts: dict[str, Callable[[], dict[str, str]]] = {
        "builds": whole_builds,
        "back-end": lambda: back_end.sections(hilo, [each for each in programs if each.language == "C"], runs),
        "scaling": lambda: {"scaling": scaling.section(hilo)},
        "compressed": lambda: {"compressed": compressed.section(hilo)},
        "system": lambda: {"system": system.section(hilo)},
        "library": lambda: {"library": library.section(options.build)},
        "bytecode": lambda: {"bytecode": bytecode.section(options.build)},
        "rust": lambda: {"rust": rust.section(hilo)},
    }
    sections = {"machine": report.machine()}
    for name in options.parts:
        sections |= parts[name]()
    return sections


def main() -> None:
    options = parse_options()
    picture, page = options.build / "benchmarks.svg", options.build / "benchmarks.md"
    sections = measure_parts(options, picture)
    page.write_text("\n".join(sections.values()), encoding="utf-8")
    print(*sections.values(), f"These figures are in {page}.", sep="\n")
    if options.update_docs:
        report.fill_in(ROOT / "docs/benchmarks.md", sections)
        report.fill_in(ROOT / "README.md", sections)
        if "builds" in options.parts:
            shutil.copy(picture, ROOT / "docs")


if __name__ == "__main__":
    try:
        main()
    except Failed as error:
        sys.exit(f"bench: {error}")
