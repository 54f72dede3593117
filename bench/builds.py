"""Measures whole builds as users run them: each source file through the compiler's driver, and then a dynamic link.

hilo, clang and GCC get the same files and flags.  GCC's figures are the baseline for the others.
"""

import statistics
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import measure
from measure import Code
from programs import Program
from report import listing, table
from toolchain import N64, O32, Failed, Target, parallel, progress, run, timed

PEERS = ("clang", "GCC")
COMPILERS = ("hilo", *PEERS)
# No compiler that starts from clang's IR can be quicker than clang with its optimiser and back end switched off.
FRONT_END = "front end"
FRONT_END_FLAGS = ["-Xclang", "-disable-llvm-passes", "-emit-llvm"]


@dataclass(frozen=True)
class Configuration:
    target: Target
    flags: str


CONFIGURATIONS = {
    "O2": Configuration(O32, "-O2"),
    "Os": Configuration(O32, "-Os"),
    "lto": Configuration(O32, "-O2 -flto"),
    "n64": Configuration(N64, "-O2"),
}


@dataclass(frozen=True)
class Result:
    """One program in one configuration.  Both tables are by compiler, and `seconds` is empty if nothing was timed."""

    title: str
    seconds: dict[str, float]
    code: dict[str, Code]

    def figure(self, name: str, compiler: str) -> float:
        return self.seconds[compiler] if name == "seconds" else float(getattr(self.code[compiler], name))


@dataclass(frozen=True)
class Group:
    """The programs of one language in one configuration, over which the means are taken."""

    language: str
    configuration: Configuration
    results: list[Result]

    @property
    def title(self) -> str:
        return f"{self.language}, {self.configuration.target.name} {self.configuration.flags}"

    @property
    def is_timed(self) -> bool:
        return bool(self.results[0].seconds)

    def mean(self, figure: str, compiler: str, baseline: str = "GCC") -> float:
        ratios = (each.figure(figure, compiler) / each.figure(figure, baseline) for each in self.results)
        return statistics.geometric_mean(ratios)


class Builder:
    """Builds one program in one configuration, in a folder for each compiler."""

    def __init__(self, hilo: Path, program: Program, configuration: Configuration, folder: Path) -> None:
        self.program, self.target, self.folder = program, configuration.target, folder
        drivers = {
            "hilo": self.target.hilo(hilo, program.language),
            "clang": self.target.clang(program.language),
            "GCC": self.target.gcc(program.language),
            FRONT_END: [*self.target.clang(program.language), *FRONT_END_FLAGS],
        }
        self.commands = {name: [*driver, *configuration.flags.split()] for name, driver in drivers.items()}

    def executable(self, compiler: str) -> Path:
        return self.folder / compiler / "program"

    def build(self, compiler: str) -> None:
        command, output = self.commands[compiler], self.executable(compiler)
        output.parent.mkdir(exist_ok=True)
        objects = self.program.compile_each(command, output.parent)
        if compiler == FRONT_END:
            return
        # LLVM's link-time optimisation needs its own linker, and Debian's C library for MIPS an executable stack.
        linker = ["-fuse-ld=lld", "-Wl,-z,execstack"] if compiler == "clang" and "-flto" in command else []
        run([*command, *linker, "-fPIE", "-pie", *objects, "-lm", "-latomic", "-o", output])

    def times(self, runs: int) -> dict[str, float]:
        """The compilers take turns, so that a disturbance is likely to fall on all of them."""
        samples: dict[str, list[float]] = {}
        for compiler in [*self.commands] * runs:
            samples.setdefault(compiler, []).append(timed(self.build, compiler)[0])
        return {compiler: statistics.median(seconds) for compiler, seconds in samples.items()}

    def execute(self, compiler: str) -> Code:
        executable = self.executable(compiler)
        if not executable.exists():
            self.build(compiler)
        return measure.execute(self.program, self.target, executable, measured=[executable])

    def code(self, compiler: str) -> Code:
        if compiler not in PEERS:
            return self.execute(compiler)
        return measure.cached_code(self.program, self.commands[compiler], lambda: self.execute(compiler))


def measure_program(hilo: Path, program: Program, configuration: Configuration, runs: int) -> Result:
    description = f"{program.title} for {configuration.target.name} with {configuration.flags}"
    progress(f"building and running {description}")
    program.sources()  # Fetching them must not count as a compiler's time.
    with tempfile.TemporaryDirectory() as folder:
        builder = Builder(hilo, program, configuration, Path(folder))
        seconds = builder.times(runs)
        code = dict(zip(COMPILERS, parallel(builder.code, COMPILERS)))
    for compiler in COMPILERS:
        if code[compiler].output != code["GCC"].output:
            raise Failed(f"{description} prints one result from {compiler} and another from GCC")
    return Result(program.title, seconds, code)


def measure_all(
    hilo: Path, programs: Sequence[Program], configurations: Sequence[Configuration], runs: int
) -> list[Group]:
    def group(language: str, configuration: Configuration) -> Group:
        members = [program for program in programs if program.language == language]
        return Group(language, configuration, [measure_program(hilo, each, configuration, runs) for each in members])

    languages = sorted({program.language for program in programs})
    return [group(language, configuration) for language in languages for configuration in configurations]


def speedups(group: Group, peers: Sequence[str]) -> list[str]:
    return [f"{group.mean('seconds', peer, 'hilo'):.2f}×" for peer in peers]


def rows_and_mean(group: Group) -> list[tuple[str, Group]]:
    """A row of a table is computed like the mean, from a group of one program."""
    rows = [(each.title, Group(group.language, group.configuration, [each])) for each in group.results]
    return [*rows, ("**Geometric mean**", group)]


def time_table(group: Group) -> str:
    columns = (*COMPILERS, FRONT_END)
    heads = [group.title, *(f"{name}, s" for name in columns), *(f"{name} ÷ hilo" for name in columns[1:])]
    seconds = [[f"{each.seconds[name]:.2f}" for name in columns] for each in group.results] + [[""] * len(columns)]
    rows = [[title, *cells, *speedups(row, columns[1:])] for (title, row), cells in zip(rows_and_mean(group), seconds)]
    return table(heads, rows)


def losses(group: Group, figure: str, comparative: str) -> str:
    def behind(peer: str) -> list[str]:
        return [each.title for each in group.results if each.figure(figure, "hilo") > each.figure(figure, peer)]

    return "".join(
        f"- hilo's code is {comparative} than {peer}'s for {listing(behind(peer))}.\n" for peer in PEERS if behind(peer)
    )


def code_table(group: Group) -> str:
    figures = {"cycles": "Cycles", "size": "Size", "text": "Code alone"}
    columns = [(figure, compiler) for figure in figures for compiler in ("hilo", "clang")]
    heads = [group.title, *(f"{figures[figure]}, {compiler}" for figure, compiler in columns)]
    rows = [[title, *(f"{row.mean(*column):.3f}" for column in columns)] for title, row in rows_and_mean(group)]
    notes = losses(group, "cycles", "slower") + losses(group, "size", "larger")
    return table(heads, rows) + (f"\n{notes}" if notes else "")


def headline(groups: Sequence[Group]) -> str:
    def beside_gcc(group: Group, figure: str) -> str:
        return f"{group.mean(figure, 'hilo'):.2f} (clang: {group.mean(figure, 'clang'):.2f})"

    heads = ["Whole builds", "Faster than clang", "Faster than GCC", "Cycles ÷ GCC's", "Size ÷ GCC's"]
    rows = [
        [each.title, *speedups(each, PEERS), beside_gcc(each, "cycles"), beside_gcc(each, "size")] for each in groups
    ]
    members = {group.language: listing([each.title for each in group.results]) for group in groups}
    programs = "; ".join(f"for {language}, over {titles}" for language, titles in members.items())
    return f"{table(heads, rows)}\nEach figure is a geometric mean: {programs}.\n"


def sections(groups: Sequence[Group]) -> dict[str, str]:
    found = {"build-code": "\n".join(map(code_table, groups))}
    if groups[0].is_timed:
        found |= {"build-times": "\n".join(map(time_table, groups)), "headline": headline(groups)}
    return found
