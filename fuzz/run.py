"""Runs fuzzers side by side, and prints how much each did.  Their corpora and findings stay in the build folder."""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path

import seeds

CHOICES = Path(__file__).resolve().parent / "choices"
FLAGS = {"bitcode": "llc", "text": "llc", "builder": "llc", "assembler": "as", "disassembler": "dis"}


def plant(build: Path) -> None:
    for fuzzer, inputs in seeds.make_seeds(build).items():
        corpus = build / "corpus" / fuzzer
        corpus.mkdir(parents=True)
        for number, (flags, file) in enumerate(inputs):
            if 0 < len(file) <= seeds.LARGEST:
                (corpus / f"seed-{number}").write_bytes(f"{flags}\n".encode() + file)


def start(build: Path, fuzzer: str, seconds: int) -> subprocess.Popen[bytes]:
    command = [f"{build}/fuzz/fuzz-{fuzzer}", f"--flags={CHOICES}/{FLAGS[fuzzer]}.flags"]
    if (CHOICES / f"{fuzzer}.words").exists():
        groups = (CHOICES / f"{fuzzer}.words").read_text().splitlines() + seeds.make_words(fuzzer)
        (build / f"{fuzzer}.words").write_text("\n".join(groups))
        command.append(f"--words={build}/{fuzzer}.words")
    command += [f"-max_total_time={seconds}", f"-max_len={seeds.LARGEST}", "-len_control=0", "-timeout=120"]
    command += ["-entropic_scale_per_exec_time=1", "-print_final_stats=1", f"-artifact_prefix={build}/{fuzzer}-"]
    with (build / f"{fuzzer}.log").open("w") as log:
        return subprocess.Popen([*command, build / "corpus" / fuzzer], stderr=log)


def finish(build: Path, fuzzer: str, process: subprocess.Popen[bytes]) -> bool:
    _, status, usage = os.wait4(process.pid, 0)
    log = build / f"{fuzzer}.log"
    runs = re.findall(r"number_of_executed_units: (\d+)", log.read_text(errors="replace"))
    outcome = f"a finding, see {log}" if status else "no finding"
    print(f"{fuzzer}: {runs[-1] if runs else 0} runs in {usage.ru_utime + usage.ru_stime:.0f} s of CPU; {outcome}")
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path)
    parser.add_argument("fuzzers", nargs="+", choices=FLAGS)
    parser.add_argument("--seconds", type=int, required=True)
    arguments = parser.parse_args()
    if not (arguments.build / "corpus").exists():
        plant(arguments.build)
    # Every allocation of the library comes from an arena, so its stack would say nothing.
    os.environ.setdefault("ASAN_OPTIONS", "malloc_context_size=2:quarantine_size_mb=32:allocator_may_return_null=1")
    os.environ.setdefault("UBSAN_OPTIONS", "print_stacktrace=1")
    processes = {fuzzer: start(arguments.build, fuzzer, arguments.seconds) for fuzzer in arguments.fuzzers}
    results = [finish(arguments.build, fuzzer, process) for fuzzer, process in processes.items()]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
