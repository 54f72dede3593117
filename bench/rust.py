"""Measures a whole cargo build through hilo, with the standard library, beside rustc's own."""

import os
import shutil
import tempfile
from pathlib import Path
from typing import NamedTuple

import measure
from report import table
from toolchain import N64, ROOT, Failed, progress, run, timed

CRATES = ROOT / "tests/long/Inputs/rust"
TARGET = "mips64el-unknown-linux-gnuabi64"
HILO_CC = f"{N64.triple}-hilo-cc"

# The linker and the flags of rustc for each kind of build.  The first is the one that the others are compared with.
BUILDS = {
    "rustc": (f"{N64.triple}-gcc", ""),
    "rustc with hilo": (HILO_CC, "-Clinker-plugin-lto"),
}


class Build(NamedTuple):
    seconds: float
    size: int
    output: str


def build(hilo: Path, linker: str, flags: str) -> Build:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        crate = shutil.copytree(CRATES / "wide", folder / "wide")
        (folder / HILO_CC).symlink_to(hilo)
        settings = [f"PATH={folder}{os.pathsep}/usr/bin", "RUSTC_BOOTSTRAP=1", f"RUSTFLAGS=-Clinker={linker} {flags}"]
        cargo = ["cargo", f"--config={CRATES}/debian.toml", "build", "-r", "-Zbuild-std=std", f"--target={TARGET}"]
        seconds, _ = timed(lambda command: run(command, crate), ["env", *settings, *cargo])
        program = crate / "target" / TARGET / "release/wide"
        return Build(seconds, measure.size([program]), run([N64.qemu, "-L", f"/usr/{N64.triple}", program]))


def section(hilo: Path) -> str:
    results = {}
    for title, (linker, flags) in BUILDS.items():
        progress(f"building a Rust program by {title}")
        results[title] = build(hilo, linker, flags)
    first = next(iter(results.values()))
    if any(each.output != first.output for each in results.values()):
        raise Failed("the builds of the Rust program print different results")
    rows = [
        [title, f"{seconds:.1f}", f"{seconds / first.seconds:.2f}", f"{size:,}", f"{size / first.size:.2f}"]
        for title, (seconds, size, _) in results.items()
    ]
    return table(["Build", "Processor time, s", "÷ rustc", "Size, bytes", "÷ rustc"], rows)
