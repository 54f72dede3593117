"""Measures the size of Lua as microMIPS and MIPS16 code, beside GCC's."""

import tempfile
from dataclasses import replace
from pathlib import Path

import measure
from programs import LUA
from report import table
from toolchain import O32, Command, progress

MODES = {"Standard": "", "microMIPS": "-mmicromips", "MIPS16": "-mips16"}


def size(compiler: Command, flags: str) -> int:
    with tempfile.TemporaryDirectory() as name:
        # Debian's glibc lacks this one header for soft float.  It only lists the functions that always fail.
        header = Path(name) / "gnu/stubs-o32_soft.h"
        header.parent.mkdir()
        header.touch()
        program = replace(LUA, flags=f"{LUA.flags} -Os -msoft-float {flags}")
        return measure.size(program.compile_each([*compiler, f"-I{name}"], Path(name)))


def row(hilo: Path, mode: str, addressing: str) -> list[str]:
    progress(f"measuring {LUA.title} as {mode} code with {addressing}")
    ours, gcc = (size(compiler, f"{addressing} {MODES[mode]}") for compiler in (O32.hilo(hilo), O32.gcc()))
    return [f"{mode}, `{addressing}`", f"{ours:,}", f"{gcc:,}", f"{ours / gcc:.3f}"]


def section(hilo: Path) -> str:
    rows = [row(hilo, mode, addressing) for addressing in ("-fno-pic", "-fPIE") for mode in MODES]
    return table(["Mode", "hilo, bytes", "GCC, bytes", "hilo ÷ GCC"], rows)
