"""C programs that reach the same memory in many ways, all of them defined.

The ways are pointers that may or may not be equal, members, unions, bytes, block copies, addresses that escape for a
while, and loops over arrays that overlap.  Expressions have no side effects, so the order of evaluation is no matter.
"""

import random
from collections.abc import Callable

PRELUDE = """
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long long u64;
typedef struct { u16 h[2]; u32 w; u8 b[3]; } inner;
typedef struct { u32 w; inner in; u64 d; u32 *p; u32 row[6]; unsigned f : 5, g : 9; } outer;
typedef union { u32 w[2]; u64 d; u16 h[4]; u8 b[8]; } both;
void add_to_checksum(u64), print_checksum(void);
static u32 *pick(u32 which, u32 *one, u32 *other) { return which & 1 ? one : other; }
static inner turned(inner given) { given.w += given.h[1]; given.b[2] ^= given.b[0]; return given; }
static void add_rows(u32 *restrict to, const u32 *restrict from, u32 n) { while (n--) *to++ += *from++; }
static void hash_inner(const inner *it) {
    add_to_checksum(it->w + it->h[0] * 3u + it->h[1] * 5u + it->b[0] + it->b[2]); }
static void hash_row(const u32 *row, int n) { while (n--) add_to_checksum(row[n]); }
static void hash_outer(const outer *it) { add_to_checksum(it->w + it->d + it->f + it->g + *it->p); hash_inner(&it->in);
    hash_row(it->row, 6); }
u32 anchor, *shared = &anchor;
"""
SCALARS = ["u8", "u16", "u32", "u32", "u32", "u64"]
# A "row" is four words in an array, and a pointer to one is a plain pointer to its first.
POINTEES = ["u8", "u16", "u32", "u32", "u64", "row", "inner", "outer"]
OBJECTS = ["u32", "u32", "u64", "u16", "array", "inner", "outer", "both"]
Variable = tuple[str, str]  # its kind and its name


def declare_pointer(kind: str, name: str) -> str:
    return f"{'u32' if kind == 'row' else kind} *{name}"


class Program:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.count = 0
        self.globals = [(kind, self.fresh("g")) for kind in OBJECTS]
        self.objects = self.globals
        self.pointers: list[Variable] = []
        self.counters: list[str] = []
        self.functions: list[tuple[str, list[str]]] = []
        self.calls_left = 0

    def fresh(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def either(self, *makers: Callable[[], str]) -> str:
        return self.rng.choice(makers)()

    def index(self, limit: int) -> str:
        if self.counters and self.rng.random() < 0.5:
            return self.rng.choice(self.counters) + ("" if limit >= 4 else f" % {limit}")
        return f"{self.place('u32')} % {limit}" if self.rng.random() < 0.1 else str(self.rng.randrange(limit))

    def place(self, kind: str, is_addressed: bool = False) -> str:
        """An lvalue.  The members of a union and bit-fields are left out if its address is to be taken."""
        ways: list[Callable[[], str]] = []
        for own, name in self.objects:
            ways += [name.__str__] * 2 if own == kind else []
        for own, name in self.pointers:
            ways += [f"(*{name})".__str__] * 3 if own == kind else []
        ways += self.parts(kind) + ([] if is_addressed else self.unaddressable_parts(kind))
        return self.either(*ways)

    def parts(self, kind: str) -> list[Callable[[], str]]:
        place, index = self.place, self.index
        parts: dict[str, list[Callable[[], str]]] = {
            "u8": [
                lambda: f"{place('inner')}.b[{index(3)}]",
                lambda: f"((u8 *)&{place('u32', True)})[{index(4)}]",
                lambda: f"((u8 *)&{place('both')})[{index(8)}]",
            ],
            "u16": [lambda: f"{place('inner')}.h[{index(2)}]"],
            "u32": [
                lambda: f"{place(self.rng.choice(['inner', 'outer']))}.w",
                lambda: f"{self.address('row')}[{index(4)}]",
                lambda: f"{self.address('row')}[{index(4)}]",
                lambda: self.rng.choice(["(*shared)", f"(*{place('outer')}.p)"]),
            ],
            "u64": [lambda: f"{place('outer')}.d"],
            "inner": [lambda: f"{place('outer')}.in"],
        }
        return parts.get(kind, [])

    def unaddressable_parts(self, kind: str) -> list[Callable[[], str]]:
        members = {"u8": f"b[{self.rng.randrange(8)}]", "u16": "h[2]", "u32": f"w[{self.rng.randrange(2)}]", "u64": "d"}
        ways: list[Callable[[], str]] = [lambda: f"{self.place('both')}.{members[kind]}"] if kind in members else []
        return ways + ([lambda: f"{self.place('outer')}.{self.rng.choice('fg')}"] if kind == "u16" else [])

    def address(self, kind: str) -> str:
        if kind == "row":
            rows = [name for own, name in self.pointers if own == "row"] * 2
            rows += [f"({self.place('array')} + {self.rng.randrange(5)})", f"({self.place('outer')}.row + 1)"]
            return self.rng.choice(rows)
        if kind == "u32" and self.rng.random() < 0.15:
            return f"pick({self.value(0)}, {self.address(kind)}, {self.address(kind)})"
        return f"&{self.place(kind, True)}"

    def value(self, depth: int = 2) -> str:
        chance = self.rng.random()
        if depth and chance < 0.55:
            return f"({self.value(depth - 1)} {self.rng.choice('+-*^|&+')} {self.value(depth - 1)})"
        if chance < 0.7:
            return self.rng.choice([*self.counters, f"{self.rng.choice([0, 1, 7, 255, 0x12345678])}u"])
        return f"({self.place(self.rng.choice(SCALARS))} + 0u)"

    def condition(self) -> str:
        kind = self.rng.choice(POINTEES)
        return self.either(
            lambda: f"{self.value(1)} & {self.rng.choice([1, 2, 6])}",
            lambda: f"{self.value(1)} < {self.value(0)}",
            lambda: f"{self.address(kind)} != {self.address(kind)}",
        )

    def assignment(self) -> str:
        return f"{self.place(self.rng.choice(SCALARS))} {self.rng.choice(['=', '=', '+=', '^='])} {self.value()};"

    def block_operation(self) -> str:
        kind, size = self.rng.choice(["inner", "outer", "both"]), self.rng.choice([1, 4, 6, 8, 12, 16])
        return self.either(
            lambda: f"{self.place(kind)} = {self.place(kind)};",
            lambda: f"{self.place('inner')} = turned({self.place('inner')});",
            lambda: f"__builtin_memmove({self.address('row')}, {self.address('row')}, {size});",
            lambda: f"__builtin_memmove({self.address('u64')}, {self.address('row')}, 8);",
            lambda: f"__builtin_memset({self.address('row')}, {self.value(0)}, {size});",
            lambda: f"{{ u32 own[4] = {{1, 2, 3}}; add_rows(own, {self.address('row')}, 4); hash_row(own, 4); }}",
        )

    def redirection(self) -> str:
        if self.pointers and self.rng.random() < 0.8:
            kind, name = self.rng.choice(self.pointers)
            return f"{name} = {self.address(kind)};"
        return f"{self.place('outer')}.p = &{self.rng.choice([name for kind, name in self.globals if kind == 'u32'])};"

    def call(self) -> str:
        if not self.functions or not self.calls_left or len(self.counters) > 1:
            return f"add_to_checksum({self.value()});"
        self.calls_left -= 1
        name, kinds = self.rng.choice(self.functions)
        call = f"{name}({', '.join([self.value(0), *map(self.address, kinds)])})"
        return f"{{ u32 result = {call}; {self.place('u32')} += result; }}"

    def loop(self, depth: int) -> str:
        counter, limit = self.fresh("i"), self.rng.choice(["4", "3", f"{self.value(0)} % 5", "n % 5"])
        self.counters.append(counter)
        body = self.either(
            lambda: self.statements(depth - 1),
            lambda: self.statements(depth - 1),
            lambda: f"if ({self.condition()}) {self.rng.choice(['break', 'continue'])}; {self.statements(depth - 1)}",
            lambda: f"{self.address('row')}[{counter}] = {self.address('row')}[{counter}];",
            lambda: f"{self.address('row')}[{counter}] = 0;",
        )
        self.counters.pop()
        return f"for (u32 {counter} = 0; {counter} < {limit}; {counter}++) {{ {body} }}"

    def statement(self, depth: int) -> str:
        simple = [self.assignment] * 6 + [self.block_operation, self.redirection, self.call, self.call]
        nested: list[Callable[[], str]] = [
            lambda: f"if ({self.condition()}) {{ {self.statements(depth - 1)} }}",
            lambda: f"if ({self.condition()}) {{ {self.statements(depth - 1)} }} else {{ {self.assignment()} }}",
            lambda: self.loop(depth),
            lambda: self.loop(depth),
            lambda: (
                f"{{ u32 *old = shared; shared = {self.address('u32')}; {self.statements(depth - 1)} shared = old; }}"
            ),
        ]
        return self.either(*simple, *(nested if depth else []))

    def statements(self, depth: int, most: int = 3) -> str:
        return "\n".join(self.statement(depth) for _ in range(self.rng.randint(1, most)))

    def declare(self, kind: str, name: str) -> str:
        number = self.rng.randrange(200)
        starts = {
            "array": f"{{{number}, 2, 3, 4, 5}}",
            "inner": f"{{{{1, 2}}, {number}}}",
            "outer": f"{{.w = {number}, .p = &anchor, .row = {{9, 8}}}}",
            "both": f"{{{{{number}, 77}}}}",
        }
        return f"{f'u32 {name}[8]' if kind == 'array' else f'{kind} {name}'} = {starts.get(kind, number)};"

    def hash(self, variables: list[Variable]) -> list[str]:
        ways = {"array": "hash_row({}, 8);", "inner": "hash_inner(&{});", "outer": "hash_outer(&{});"}
        ways["both"] = "add_to_checksum({}.d);"
        return [ways.get(kind, "add_to_checksum({});").format(name) for kind, name in variables]

    def function(self) -> str:
        name, kinds = self.fresh("f"), self.rng.choices(POINTEES, k=self.rng.randint(0, 4))
        self.pointers = [(kind, self.fresh("p")) for kind in kinds]
        parameters = ", ".join(["u32 n", *(declare_pointer(*pointer) for pointer in self.pointers)])
        own = [(kind, self.fresh("v")) for kind in self.rng.choices(OBJECTS, k=self.rng.randint(0, 5))]
        self.objects, self.calls_left = self.globals + own * 3, 3
        lines = [self.declare(*variable) for variable in own]
        for kind in self.rng.choices(POINTEES, k=self.rng.randint(0, 2)):
            lines.append(f"{declare_pointer(kind, pointer := self.fresh('q'))} = {self.address(kind)};")
            self.pointers.append((kind, pointer))
        lines += [self.statements(2, self.rng.choice([2, 8])), *self.hash(own[: self.rng.randint(0, 3)])]
        lines.append(f"return {self.value()};")
        self.functions.append((name, kinds))
        start = self.rng.choice(["", "static ", "static inline ", "static __attribute__((noinline)) "])
        return "\n".join([f"{start}u32 {name}({parameters}) {{", *lines, "}"])

    def text(self) -> str:
        lines = [PRELUDE, *(self.rng.choice(["", "static "]) + self.declare(*variable) for variable in self.globals)]
        lines += [self.function() for _ in range(10)]
        self.objects, self.pointers = self.globals, []
        lines.append("int main(void) {")
        for name, kinds in self.functions * 2:
            lines.append(f"add_to_checksum({name}({', '.join([self.value(0), *map(self.address, kinds)])}));")
            lines.append("print_checksum();")
        return "\n".join([*lines, *self.hash(self.globals), "print_checksum(); return 0; }", ""])


def program(seed: int) -> str:
    return Program(seed).text()
