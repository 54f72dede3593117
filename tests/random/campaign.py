"""Hunts for wrong code with seeded programs, and shrinks the first IR program that shows a fault.

  ir      generate.py's programs must print what they print on this machine
  csmith  Csmith's programs must print what they print when GCC compiles them
  edges   edges.py's program must pass for each width; the seeds are the widths
  stress  llvm-stress's modules must compile or be refused

Each seed runs on the next of the targets in turn, with all verifiers on.
"""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import edges
import generate

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))
import execute  # noqa: E402

RUNS = "o32,n64-be,o32-be,n64,n32,o32:0,n64-be:0,32r6,64r6,mips2,mips3"
CSMITH_FLAGS = ["-w", "-I/usr/include/csmith"]


class NoVerdict(Exception):
    """The program says nothing of hilo, as when its reference does not end."""


def output(*command: str | Path, folder: Path, timeout: float = 300) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=timeout, check=False)
    return done.stdout + (f"{done.stderr}status {done.returncode}" if done.returncode else "")


def reference(*command: str | Path, folder: Path, timeout: float = 120) -> str:
    try:
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=timeout, check=True).stdout
    except subprocess.SubprocessError as error:
        raise NoVerdict from error


def on_mips(source: Path, run: str, folder: Path, *options: str) -> str:
    return output(sys.executable, HERE.parent / "execute.py", source, "--on", run, *options, folder=folder)


def difference(found: str, expected: str) -> str:
    pairs = zip([*found.splitlines(), ""], [*expected.splitlines(), ""], strict=False)
    line = next((index for index, pair in enumerate(pairs, 1) if pair[0] != pair[1]), 0)
    return f"line {line} differs; the output ends with {found[-300:]!r}" if line else ""


def compare_with_host(module: Path, run: str, folder: Path) -> str:
    reference("llc", "-O0", "-relocation-model=pic", "-filetype=obj", module, "-o", "host.o", folder=folder)
    reference("cc", "host.o", "-lm", "-o", "host", folder=folder)
    expected = reference("./host", folder=folder, timeout=10)
    return difference(on_mips(module, run, folder), expected)


def try_ir(seed: int, run: str, folder: Path) -> str:
    (folder / "slots.ll").write_text(generate.program(seed))
    subprocess.run(["opt", "-passes=mem2reg", "-S", "slots.ll", "-o", "test.ll"], cwd=folder, check=True)
    return compare_with_host(folder / "test.ll", run, folder)


def try_csmith(seed: int, run: str, folder: Path) -> str:
    target = execute.TARGETS[run.partition(":")[0]]
    subprocess.run(["csmith", "--seed", str(seed), "--output", "test.c"], cwd=folder, check=True)
    reference(
        f"{target.triple}-gcc", *target.gcc_flags, *CSMITH_FLAGS, "-static", "test.c", "-o", "peer", folder=folder
    )
    expected = reference(target.qemu, "./peer", folder=folder, timeout=5)
    flags = shlex.join([*CSMITH_FLAGS, "-Wno-incompatible-pointer-types", "-Wno-int-conversion"])
    return difference(on_mips(folder / "test.c", run, folder, f"--cflags={flags}"), expected)


def try_edges(seed: int, run: str, folder: Path) -> str:
    (folder / "edges.ll").write_text(edges.program([(seed - 1) % 128 + 1]))
    return on_mips(folder / "edges.ll", run, folder)[:600]


def try_stress(seed: int, run: str, folder: Path) -> str:
    name, _, level = run.partition(":")
    subprocess.run(["llvm-stress", f"-seed={seed}", "-size=300", "-o", "stress.ll"], cwd=folder, check=True)
    flags = [*execute.TARGETS[name].llc_flags, "-O0" if level == "0" else "-O2", "-verify-machineinstrs"]
    text = output("hilo", "llc", *flags, "-filetype=obj", "stress.ll", "-o", "stress.o", folder=folder)
    return "" if text.endswith("status 1") and "internal error" not in text else text


KINDS: dict[str, Callable[[int, str, Path], str]] = {
    "ir": try_ir,
    "csmith": try_csmith,
    "edges": try_edges,
    "stress": try_stress,
}


def shrink(seed: int, run: str, result: Path) -> None:
    """llvm-reduce can bring in undefined behaviour, so its result is a lead to read, not a proof."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        try_ir(seed, run, folder)
        test = [
            "--test",
            sys.executable,
            *(f"--test-arg={word}" for word in [__file__, "--on", run, "ir", "--differs"]),
        ]
        subprocess.run(["llvm-reduce", *test, folder / "test.ll", "-o", result], check=True)


def attempt(check: Callable[[Path], str]) -> str | None:
    """Gives the fault, "" for none, or None for no verdict."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            return check(Path(folder))
        except NoVerdict:
            return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("--seeds", type=int, nargs=2, default=[1, 129], metavar=("FROM", "TO"), help="without TO")
    parser.add_argument("--on", default=RUNS, help="a list of TARGET[:LEVEL]")
    parser.add_argument(
        "--shrink", type=Path, metavar="FILE", help="where to write the first faulty IR program, shrunk"
    )
    parser.add_argument("--differs", type=Path, metavar="FILE", help="only tell whether this IR shows a fault")
    options = parser.parse_args()
    runs = options.on.split(",")
    if options.differs:
        return int(not attempt(lambda folder: compare_with_host(options.differs.resolve(), runs[0], folder)))

    def try_seed(seed: int) -> str | None:
        fault = attempt(lambda folder: KINDS[options.kind](seed, runs[seed % len(runs)], folder))
        if fault:
            print(f"seed {seed} on {runs[seed % len(runs)]}: {fault}", flush=True)
        return fault

    seeds = range(*options.seeds)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(try_seed, seeds))
    faulty = [seed for seed, fault in zip(seeds, results, strict=True) if fault]
    if faulty and options.shrink and options.kind == "ir":
        shrink(faulty[0], runs[faulty[0] % len(runs)], options.shrink)
    print(f"{results.count('')} passed, {len(faulty)} failed, {results.count(None)} skipped")
    return int(bool(faulty) or "" not in results)


if __name__ == "__main__":
    sys.exit(main())
