"""Measures how long libhilo takes to build and compile one small function, beside LLVM's C API."""

import tempfile
from pathlib import Path

from report import table
from toolchain import LLVM, ROOT, progress, run

HILO_CYCLES = {"-O2": 500_000, "-O1": 500_000, "-O0": 100_000}
LLVM_CYCLES = 1000


def section(build: Path) -> str:
    progress("timing the library")
    with tempfile.TemporaryDirectory() as name:
        ours, theirs, stripped = (Path(name) / file for file in ("hilo", "llvm", "libhilo.so"))
        llvm_flags = run([LLVM / "llvm-config", "--cflags", "--ldflags", "--libs"]).split()
        run(["cc", "-O2", f"-I{ROOT}/include", ROOT / "bench/library.c", build / "libhilo.a", "-pthread", "-o", ours])
        run(["cc", "-O2", ROOT / "bench/library_llvm.c", *llvm_flags, "-o", theirs])
        run(["strip", build / "libhilo.so", "-o", stripped])
        size = stripped.stat().st_size
        hilo = {level: run([ours, level, str(cycles)]).split() for level, cycles in HILO_CYCLES.items()}
        llvm = {level: run([theirs, level, str(LLVM_CYCLES)]).split() for level in HILO_CYCLES}
    rows = [
        [f"`{level}`", own[0], llvm[level][0], f"{float(llvm[level][0]) / float(own[0]):.0f}"]
        for level, own in hilo.items()
    ]
    _, early_peak, peak = hilo["-O2"]
    return (
        table(["Level", "libhilo, µs", "LLVM's C API, µs", "Ratio"], rows)
        + f"\nThe stripped shared library has {size / 1e6:.2f} MB. The process's peak memory is {early_peak} KiB"
        + f" after a tenth of {HILO_CYCLES['-O2']:,} cycles, and {peak} KiB after all.\n"
    )
