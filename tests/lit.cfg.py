"""lit's configuration for all of tests/.  docs/internals/testing.md describes the substitutions and features."""

import os
import shlex
import sys
from pathlib import Path

import lit.formats

tests = Path(__file__).resolve().parent
build = Path(lit_config.params.get("build", tests.parent / "build")).resolve()
llvm = Path(lit_config.params.get("llvm", "/usr/lib/llvm-22"))

config.name = "hilo"
config.test_format = lit.formats.ShTest()
config.suffixes = [".c", ".cpp", ".ll", ".s", ".S", ".test"]
config.excludes = ["Inputs"] if "long" in lit_config.params else ["Inputs", "long"]
config.test_source_root = str(tests)
config.test_exec_root = str(build / "lit")
lit_config.maxIndividualTestTime = 3600 if "long" in lit_config.params else 900

# The system's own tools come before any that the user has put in their way.
config.environment["PATH"] = os.pathsep.join([str(build), str(llvm / "bin"), "/usr/bin", os.environ["PATH"]])
config.environment["HILO_CLANG"] = str(llvm / "bin/clang")
config.environment["PYTHONDONTWRITEBYTECODE"] = "1"
config.environment.update({name: os.environ[name] for name in ("HOME", "HILO_CACHE") if name in os.environ})

config.available_features.update(f"llvm-{version}" for version in range(14, int(llvm.name.split("-")[-1]) + 1))

execute = [sys.executable, str(tests / "execute.py")]
if "sanitize" in lit_config.params:
    config.available_features.add("sanitizer")
    execute.append("--quick")
    # A report must not look like the status 1 that `not hilo` expects.  The command leaves its memory to the system.
    config.environment["ASAN_OPTIONS"] = "abort_on_error=1:detect_leaks=0:allocator_may_return_null=1"
    config.environment["UBSAN_OPTIONS"] = "abort_on_error=1:print_stacktrace=1"

config.substitutions += [
    ("%execute", shlex.join(execute)),
    ("%cc", "hilo cc --target=mipsel-linux-gnu -Xllc -verify-machineinstrs"),
    ("%qemu", "qemu-mipsel -L /usr/mipsel-linux-gnu"),
    # Sanitizers need more address space than hilo may.
    ("%bounded", "env" if "sanitize" in lit_config.params else f"prlimit --as={2 << 30}"),
    ("%python", shlex.quote(sys.executable)),
    ("%build", shlex.quote(str(build))),
    ("%llvm", shlex.quote(str(llvm))),
    ("%root", shlex.quote(str(tests.parent))),
    ("%{o32}", "-mtriple=mipsel-linux-gnu -mcpu=mips32r2 -verify-machineinstrs"),
    ("%{o32-be}", "-mtriple=mips-linux-gnu -mcpu=mips32r2 -verify-machineinstrs"),
    ("%{n32}", "-mtriple=mips64el-linux-gnuabin32 -mcpu=mips64r2 -target-abi=n32 -verify-machineinstrs"),
    ("%{n32-be}", "-mtriple=mips64-linux-gnuabin32 -mcpu=mips64r2 -target-abi=n32 -verify-machineinstrs"),
    ("%{n64}", "-mtriple=mips64el-linux-gnuabi64 -mcpu=mips64r2 -verify-machineinstrs"),
    ("%{n64-be}", "-mtriple=mips64-linux-gnuabi64 -mcpu=mips64r2 -verify-machineinstrs"),
]
