"""Writes Markdown, and puts it between the markers of the documents."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from toolchain import O32, run


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [heads, ["---", *["---:"] * (len(heads) - 1)], *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def listing(names: Sequence[str]) -> str:
    """Joins names as in "Lua, zlib and Opus"."""
    return " and ".join([", ".join(names[:-1]), names[-1]] if len(names) > 1 else names)


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    llvm, gcc = (run([compiler[0], "-dumpversion"]).strip() for compiler in (O32.clang(), O32.gcc()))
    processor = model[1] if model else os.uname().machine
    return f"Measured on {os.cpu_count()} cores of {processor}, with LLVM {llvm} and GCC {gcc}.\n"


def fill_in(page: Path, sections: dict[str, str]) -> None:
    """Replaces what stands between <!-- bench: NAME --> and <!-- end -->, for the sections that were measured."""

    def filled(match: re.Match[str]) -> str:
        return f"{match[1]}\n{sections[match[2]]}\n{match[3]}" if match[2] in sections else match[0]

    pattern = re.compile(r"(<!-- bench: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)
    page.write_text(pattern.sub(filled, page.read_text(encoding="utf-8")), encoding="utf-8")
