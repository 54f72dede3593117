"""The measured programs.  Their sources come from the distribution, and workloads/ has the code that exercises them."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from toolchain import CACHE, HERE, LLVM, ROOT, Command, Target, cached, parallel, run

WORKLOADS = HERE / "workloads"


@cache
def source_tree(package: str) -> Path:
    return Path(run([ROOT / "scripts/fetch-source", package]).strip())


@dataclass(frozen=True)
class Program:
    name: str  # on the command line and in the cache
    title: str
    package: str  # the Debian source package
    files: str  # patterns of the files to compile
    flags: str
    language: str = "C"
    skip: str = ""  # the names of files that match but are left out
    driver: str = ""  # the file in workloads/ that has `main`, for a library
    script: str = ""  # the file in workloads/ that the program is given, for an interpreter
    generated: bool = False  # its own configure and make write `files`

    def sources(self) -> list[Path]:
        tree = source_tree(self.package)
        if self.generated and not (tree / self.files).exists():
            run(["./configure"], cwd=tree)
            run(["make", self.files], cwd=tree)
        found = [path for pattern in self.files.split() for path in sorted(tree.glob(pattern))]
        driver = [WORKLOADS / self.driver] if self.driver else []
        return [path for path in found if path.name not in self.skip.split()] + driver

    def compile_each(self, compiler: Command, folder: Path) -> list[Path]:
        tree = source_tree(self.package)
        outputs = {source: folder / f"{index}.o" for index, source in enumerate(self.sources())}
        flags = ["-fPIE", "-ffp-contract=off", f"-I{WORKLOADS}", *self.flags.split(), "-c"]
        parallel(lambda source: run([*compiler, *flags, source, "-o", outputs[source]], cwd=tree), outputs)
        return list(outputs.values())

    def module(self, target: Target, level: str) -> Path:
        """Every file compiled by clang at `level`, then joined with no further optimisation."""

        def make(path: Path) -> None:
            parts = self.compile_each([*target.clang(), level, "-emit-llvm"], path.parent)
            run([LLVM / "llvm-link", *parts, "-o", path])

        return cached(CACHE / target.name / f"{self.name}{level}.bc", make)


LUA = Program(
    "lua",
    "Lua",
    package="lua5.4",
    files="src/*.c",
    skip="luac.c",
    flags="-DLUA_USE_POSIX -Dluai_makeseed(L)=1 -Dl_randomizePivot()=1",
    script="bench.lua",
)
SQLITE = Program(
    "sqlite",
    "SQLite",
    package="sqlite3",
    files="sqlite3.c",
    generated=True,
    flags="-I. -DSQLITE_THREADSAFE=0 -DSQLITE_OMIT_LOAD_EXTENSION",
    driver="sqlite.c",
)
ALL = [
    LUA,
    SQLITE,
    Program("zlib", "zlib", package="zlib", files="*.c", flags="-I. -DHAVE_UNISTD_H", driver="zlib.c"),
    Program(
        "bzip2",
        "bzip2",
        package="bzip2",
        files="*.c",
        skip="bzip2.c bzip2recover.c dlltest.c mk251.c spewG.c unzcrash.c",
        flags="-I.",
        driver="bzip2.c",
    ),
    Program(
        "opus",
        "Opus",
        package="opus",
        files="src/*.c celt/*.c silk/*.c silk/float/*.c",
        skip="opus_demo.c opus_compare.c repacketizer_demo.c opus_custom_demo.c debug.c",
        flags="-Iinclude -Icelt -Isilk -Isilk/float -DOPUS_BUILD -DVAR_ARRAYS",
        driver="opus.c",
    ),
    Program(
        "mbedtls",
        "Mbed TLS",
        package="mbedtls",
        files="library/*.c",
        flags="-Iinclude -Ilibrary -DMBEDTLS_CONFIG_FILE=<mbedtls_config.h>",
        driver="mbedtls.c",
    ),
    Program(
        "jsoncpp",
        "JsonCpp",
        package="libjsoncpp",
        files="src/lib_json/*.cpp",
        flags="-std=gnu++17 -Iinclude",
        language="C++",
        driver="jsoncpp.cpp",
    ),
    Program(
        "fmt",
        "{fmt}",
        package="fmtlib",
        files="src/format.cc",
        flags="-std=gnu++17 -Iinclude",
        language="C++",
        driver="fmt.cpp",
    ),
]
PROGRAMS = {program.name: program for program in ALL}
