"""Measures Lua's size as microMIPS and MIPS16.  Run alone, it prints its part of the page: `compressed.py BUILD`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from measure import text_size
from programs import LUA
from report import table
from toolchain import LLVM, O32, Command


def size(compiler: Command, flags: str) -> int:
    with tempfile.TemporaryDirectory() as name:
        # Debian's glibc lacks this one header for soft float.  It only lists the functions that always fail.
        header = Path(name) / "gnu/stubs-o32_soft.h"
        header.parent.mkdir()
        header.touch()
        program = replace(LUA, flags=f"{LUA.flags} -Os -msoft-float {flags}")
        return text_size(program.compile_each([*compiler, f"-I{name}"], Path(name)))


def row(title: str, compiler: Command, addressing: str) -> list[str]:
    standard, *small = (size(compiler, f"{addressing} {mode}") for mode in ("", "-mmicromips", "-mips16"))
    return [f"{title}, `{addressing}`", f"{standard:,}", *(f"{each:,} ({each / standard:.2f})" for each in small)]


def section(build: Path) -> str:
    compilers = {"hilo": O32.compiler(build / "hilo", "cc", f"--clang={LLVM / 'clang'}"), "GCC": O32.gcc}
    rows = [row(*compiler, addressing) for addressing in ("-fno-pic", "-fPIE") for compiler in compilers.items()]
    return table(["Compiler", "Standard", "microMIPS", "MIPS16"], rows)


if __name__ == "__main__":
    print(section(Path(sys.argv[1]).resolve()), end="")
