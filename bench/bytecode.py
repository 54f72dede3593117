"""Compares the loops that the JIT of examples/machine makes with GCC's for the same code, in modelled cycles."""

import tempfile
from pathlib import Path

from measure import cycle_model
from report import table
from toolchain import HERE, N64, O32, ROOT, Failed, Target, progress, run

EXAMPLE = ROOT / "examples/machine"
# Each program runs at this size and at twice that.  The difference leaves out start-up and compilation.
SIZES = {"squares": 50_000, "sieve": 15_000, "collatz": 500, "crc": 2500, "sort": 150}


def cross_library(target: Target, build: Path) -> Path:
    folder = build / f"library-{target.name}"
    settings = ["-DHILO_TOOLS=OFF", "-DCMAKE_SYSTEM_NAME=Linux", f"-DCMAKE_C_COMPILER={target.triple}-gcc"]
    run(["cmake", "-S", ROOT, "-B", folder, *settings])
    run(["cmake", "--build", folder, "--target", "hilo_static"])
    return folder / "libhilo.a"


def loop_cycles(target: Target, program: Path, name: str) -> tuple[str, int]:
    """Returns the program's output, and the cycles that doubling the size adds."""
    counts, output, cycles = program.with_suffix(".counts"), "", []
    for size in (SIZES[name], 2 * SIZES[name]):
        output += run([target.qemu, "-plugin", f"{cycle_model()},out={counts}", program, name, str(size)])
        cycles.append(int(counts.read_text().split()[1]))
    return output, cycles[1] - cycles[0]


def ratios(target: Target, library: Path, folder: Path) -> list[float]:
    run(["cc", HERE / "bytecode_source.c", EXAMPLE / "programs.c", "-o", folder / "printer"])
    (folder / "reference.c").write_text(run([folder / "printer"]))
    gcc = [*target.gcc(), "-O2", "-static", f"-I{EXAMPLE}", f"-I{ROOT}/include"]
    gcc += [EXAMPLE / name for name in ("interpreter.c", "main.c", "programs.c")]
    run([*gcc, folder / "reference.c", "-o", folder / "gcc"])
    run([*gcc, EXAMPLE / "translator.c", library, "-pthread", "-lm", "-latomic", "-o", folder / "hilo"])
    results = []
    for name in SIZES:
        (output, cycles), (expected, gcc_cycles) = (
            loop_cycles(target, folder / each, name) for each in ("hilo", "gcc")
        )
        if output != expected:
            raise Failed(f"the machine's {name} on {target.name} prints {output!r}, but with GCC {expected!r}")
        results.append(cycles / gcc_cycles)
    return results


def section(build: Path) -> str:
    progress("running the example machine")
    with tempfile.TemporaryDirectory() as folder:
        rows = [
            [target.name, *(f"{ratio:.2f}" for ratio in ratios(target, cross_library(target, build), Path(folder)))]
            for target in (O32, N64)
        ]
    return table(["Cycles over GCC's", *SIZES], rows)
