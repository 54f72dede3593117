"""Measures how the time and memory of the optimiser and the back end grow with the size of their input.

Each shape is generated C that tends to make a compiler quadratic.  It is compiled at one size and at ten times that
size, so linear growth shows as a ratio of 10.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import measure
from builds import FRONT_END_FLAGS
from report import table
from toolchain import CACHE, O32, cached, progress, run

Shape = Callable[[int], Iterator[str]]
GROWTH = 10
RUNS = 3


def huge_function(statement: str) -> Shape:
    """One function that repeats a statement.  There {i} is its number, and {j} and {k} are small scattered indices.
    {twice} takes each of its values once in either half of the function."""

    def shape(count: int) -> Iterator[str]:
        yield "unsigned outside(unsigned);"
        yield "static unsigned mix(unsigned a, unsigned b) { return a > b ? a - b : a * 3 + b; }"
        yield "unsigned huge(unsigned *p, unsigned *q, unsigned n) { unsigned x = n, local[16] = {0};"
        yield from (statement.format(i=i, j=i * 7 % 101, k=i * 5 % 16, twice=i % (count // 2)) for i in range(count))
        yield "return x + local[3]; }"

    return shape


def small_functions(count: int) -> Iterator[str]:
    for i in range(count):
        yield f"unsigned f{i}(unsigned *p, unsigned x) {{ return x > {i} ? p[{i % 64}] + x : x * {i}; }}"


def call_chain(count: int) -> Iterator[str]:
    yield "static unsigned f0(unsigned x) { return x; }"
    for i in range(1, count):
        yield f"static unsigned f{i}(unsigned x) {{ return f{i - 1}(x * 3) ^ {i}; }}"
    yield f"unsigned first(unsigned x) {{ return f{count - 1}(x); }}"


# The title of each shape, the shape, and the smaller of its two sizes.
SHAPES: list[tuple[str, Shape, int]] = [
    ("One function: loads and stores", huge_function("x += p[{j}] ^ local[{k}]; q[{i}] = local[{i} % 16] = x;"), 3000),
    ("One function: branches", huge_function("if (x & {i}) x = outside(x); else local[{k}] += p[{j}];"), 3000),
    ("One function: loops", huge_function("for (unsigned i = {k}; i < n; i++) p[i] += q[{j}] + x++;"), 1000),
    ("One function: calls to inline", huge_function("x = mix(x, p[{j}]);"), 3000),
    ("One function: long-lived values", huge_function("x = mix(x, p[{twice}]);"), 3000),
    ("Small functions", small_functions, 10_000),
    ("A chain of static functions", call_chain, 10_000),
]


def module(shape: Shape, count: int) -> Path:
    """The shape as IR straight from clang's front end, whose own time is not measured."""
    source = "\n".join(shape(count)).encode()
    command = [*O32.clang(), "-O2", "-fPIE", *FRONT_END_FLAGS, "-c", "-xc", "-"]
    path = CACHE / "shapes" / f"{measure.digest(command, source)}.bc"
    return cached(path, lambda new: run([*command, "-o", new], stdin=source))


def row(hilo: Path, title: str, shape: Shape, count: int) -> list[str]:
    progress(f"timing the shape '{title}'")
    flags = ["-O2", "-optimise", "-relocation-model=pic", "-filetype=obj", "-o", "/dev/null"]
    small, large = (measure.cost([hilo, "llc", *flags, module(shape, size)], RUNS) for size in (count, GROWTH * count))
    figures = [f"{large.cpu:.2f}", f"{large.mebibytes:.0f}"]
    growth = [f"{large.cpu / small.cpu:.1f}×", f"{large.mebibytes / small.mebibytes:.1f}×"]
    return [title, f"{GROWTH * count:,}", *figures, *growth]


def section(hilo: Path) -> str:
    heads = ["Shape", "Statements or functions", "Seconds", "MiB", "Growth of time", "Growth of memory"]
    return table(heads, [row(hilo, *each) for each in SHAPES])
