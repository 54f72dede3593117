"""Measures the kernel and BusyBox of examples/router beside GCC's: their sizes and their build times."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

import measure
from report import table
from toolchain import O32, ROOT, Command, progress, run, timed

MIPS16 = "-mips16 -minterlink-mips16"


@dataclass(frozen=True)
class Part:
    title: str
    name: str  # as examples/router/build knows it
    result: str
    flags: str = ""
    sections: tuple[str, ...] = measure.CODE_AND_CONSTANTS


PARTS = [
    Part("Linux, `.text`", "kernel", "kernel/vmlinux", sections=(".text",)),
    Part("BusyBox", "busybox", "busybox/busybox"),
    Part("BusyBox, MIPS16", "busybox", "busybox/busybox", MIPS16),
    Part("BusyBox, MIPS16, `-flto`", "busybox", "busybox/busybox", f"{MIPS16} -flto"),
]


def build(hilo: Path, folder: Path, part: str, *settings: str) -> float:
    """Returns the processor seconds."""
    path = f"PATH={hilo.parent}{os.pathsep}{os.environ['PATH']}"
    command: Command = ["env", path, *settings, ROOT / "examples/router/build", folder, part]
    return timed(run, command)[0]


def size_and_time(hilo: Path, libc: Path, part: Part, compiler: str) -> tuple[int, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "libc").symlink_to(libc)
        seconds = build(hilo, folder, part.name, f"CC={compiler}", f"BUSYBOX_FLAGS={part.flags}")
        return measure.size([folder / part.result], part.sections), seconds


def row(hilo: Path, libc: Path, part: Part) -> list[str]:
    progress(f"building {part.title}")
    compilers = f"hilo cc --target={O32.triple}", f"{O32.triple}-gcc"
    (size, time), (gcc_size, gcc_time) = (size_and_time(hilo, libc, part, each) for each in compilers)
    sizes = [f"{size:,}", f"{gcc_size:,}", f"{size / gcc_size:.3f}"]
    return [part.title, *sizes, f"{time:.0f}", f"{gcc_time:.0f}", f"{time / gcc_time:.2f}"]


def section(hilo: Path) -> str:
    with tempfile.TemporaryDirectory() as name:
        progress("building musl")
        build(hilo, Path(name), "libc")
        # Otherwise the first compiler's time would include unpacking them.
        build(hilo, Path(name), "sources")
        rows = [row(hilo, Path(name) / "libc", part) for part in PARTS]
    heads = ["hilo, bytes", "GCC, bytes", "hilo ÷ GCC", "hilo, seconds", "GCC, seconds", "hilo ÷ GCC"]
    return table(["Part", *heads], rows)
