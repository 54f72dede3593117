"""Shrinks a module that shows a fault.  llvm-reduce runs this file to learn whether a candidate still does."""

import pickle
import subprocess
import sys
import tempfile
from pathlib import Path

from kinds import Judge
from machine import Failure, Machine


def is_miscompiled(module: Path, judge: Judge, machine: Machine, folder: Path) -> bool:
    """Shrinking brings in undefined behaviour.  Most of it shows as a difference between llc's levels."""
    try:
        code = machine.compile(module, folder)
        try:
            found = machine.link_and_run(code, folder)
        except Failure:
            found = None
        expected = judge(module, "-O0", machine, folder)
        return found != expected and judge(module, "-O2", machine, folder) == expected
    except Failure:
        return False


def way_of_failing(module: Path, machine: Machine, folder: Path) -> tuple[int | None, bool] | None:
    try:
        machine.compile(module, folder)
    except Failure as failure:
        return failure.status, "internal error" in str(failure)
    return None


def shrink(module: Path, judge: Judge | None, machine: Machine, result: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        task = Path(name) / "task"
        task.write_bytes(pickle.dumps((judge, machine, way_of_failing(module, machine, Path(name)))))
        test = ["--test", sys.executable, "--test-arg=-B", f"--test-arg={__file__}", f"--test-arg={task}"]
        subprocess.run(["llvm-reduce", *test, "-S", module, "-o", result], check=True, stderr=subprocess.DEVNULL)


def shows_fault(task: Path, module: Path) -> bool:
    judge, machine, failure = pickle.loads(task.read_bytes())
    with tempfile.TemporaryDirectory() as name:
        if failure:
            return way_of_failing(module, machine, Path(name)) == failure
        return is_miscompiled(module, judge, machine, Path(name))


if __name__ == "__main__":
    sys.exit(not shows_fault(Path(sys.argv[1]), Path(sys.argv[2]).resolve()))
