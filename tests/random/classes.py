"""C++ programs of constructors, destructors, virtual calls, lambdas and exceptions.

Every object reports its birth and death, so a clean-up that inlining loses, repeats or reorders changes the output.
"""

import random
from collections.abc import Callable

PRELUDE = """
extern "C" int printf(const char *, ...);
typedef unsigned u32;
static u32 checksum, alive, fuel;
static inline void note(u32 value) { checksum = (checksum ^ checksum >> 13) * 1000003 + value; }
struct fault { u32 code; };
struct worse : fault { u32 more; };
static inline u32 checked(u32 value) { if (value % 11 == 3) throw fault{value}; return value; }
template <u32 TAG> struct tracked {
    u32 value;
    tracked(u32 start) : value(TAG == 2 ? checked(start) : start) { alive++; note(TAG + value); }
    tracked(const tracked &other) : value(other.value + 1) { alive++; }
    tracked(tracked &&other) noexcept : value(other.value) { other.value = 0; alive++; }
    tracked &operator=(const tracked &other) { value ^= other.value + TAG; return *this; }
    ~tracked() { alive--; note(value * 3 + TAG); }
};
struct couple { tracked<1> first; tracked<2> second; u32 value; couple(u32 a) : first(a), second(a + 1), value(a) {} };
struct plain { u32 value; unsigned char small; long long wide; plain(u32 a) : value(a), small(a), wide(-1) {} };
struct shape { u32 value; shape(u32 a) : value(a) {} virtual u32 area(u32 a) { return value += a; }
    virtual ~shape() {} };
struct mark { u32 seen = 0; virtual u32 touch() { return ++seen; } };
struct square : mark, shape { using shape::shape; u32 area(u32 a) override { return checked(value * a + touch()); }
    ~square() { note(seen); } };
struct ring final : shape { tracked<0> hole; ring(u32 a) : shape(a), hole(a) {}
    u32 area(u32) override { return value--; } };
template <class T> struct owner {
    T *item;
    explicit owner(T *made) : item(made) {}
    owner(const owner &) = delete;
    ~owner() { delete item; }
    T *operator->() const { return item; }
};
template <class F> struct on_exit { F action; ~on_exit() { action(); } };
template <class F> on_exit(F) -> on_exit<F>;
template <class T> static inline const T &larger(const T &a, const T &b) { return a.value < b.value ? b : a; }
template <class T> static T passed(T given) { given.value += 2; return given; }
template <class F> static u32 twice(F action, u32 start) { return action(action(start)); }
"""
CLASSES = ["tracked<0>", "tracked<1>", "tracked<2>", "couple", "plain", "square", "ring"]
HANDLERS = ["fault &e", "const fault &e", "fault e", "worse &e", "u32 e", "..."]


class Program:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.count = 0
        self.functions: list[str] = []
        self.words: list[str] = []  # lvalues of type u32
        self.shapes: list[str] = []  # what may come before "area"
        self.jumps: list[str] = []

    def fresh(self, prefix: str) -> str:
        self.count += 1
        return f"{prefix}{self.count}"

    def either(self, *makers: Callable[[], str]) -> str:
        return self.rng.choice(makers)()

    def value(self, depth: int = 2) -> str:
        if depth and self.rng.random() < 0.5:
            return f"({self.value(depth - 1)} {self.rng.choice('+-*^&')} {self.value(depth - 1)})"
        return self.rng.choice(self.words) if self.rng.random() < 0.7 else f"{self.rng.randrange(30)}u"

    def condition(self) -> str:
        return f"{self.value(1)} % {self.rng.choice([2, 3, 7])} == 0"

    def effect(self) -> str:
        """An expression with one chain of side effects, whose order is therefore fixed."""
        kind = self.rng.choice(["tracked<1>", "tracked<2>", "plain", "couple"])
        ways: list[Callable[[], str]] = [
            self.value,
            lambda: f"checked({self.value()})",
            lambda: f"{kind}({self.value()}).value",
            lambda: f"passed({kind}({self.value()})).value",
            lambda: f"larger(plain({self.value(0)}), plain({self.value(0)})).value",
            lambda: f"({self.condition()} ? {self.effect()} : {self.value(1)})",
            lambda: f"twice([&](u32 x) {{ return checked(x + {self.value(1)}); }}, {self.value(0)})",
        ]
        ways += [lambda: f"{self.rng.choice(self.shapes)}area({self.value(1)})"] * 2 if self.shapes else []
        ways += [self.call] * 4 if self.functions else []
        return self.either(*ways)

    def call(self) -> str:
        return f"{self.rng.choice(self.functions)}({self.value(1)}, {self.rng.choice(self.words)})"

    def declaration(self) -> str:
        name, kind, start = self.fresh("v"), self.rng.choice(CLASSES), self.effect()
        chance = self.rng.random()
        if chance < 0.15:
            self.words.append(name)
            return f"{self.rng.choice(['', '', 'static '])}u32 {name} = {start};"
        if chance < 0.25:
            return f"on_exit {name}{{[&] {{ note({self.rng.choice(self.words)} += {self.rng.randrange(9)}); }}}};"
        if chance < 0.35:
            self.words.append(f"{name}[1].value")
            return f"tracked<2> {name}[3] = {{{start}, {self.rng.randrange(20)}u, 1u}};"
        if chance < 0.5:
            self.words.append(f"{name}->value")
            self.shapes.append(f"{name}->")
            return f"owner<shape> {name}(new {self.rng.choice(['shape', 'square', 'ring'])}({start}));"
        self.words.append(f"{name}.value")
        self.shapes += [f"{name}."] if kind in ("square", "ring") else []
        return f"{kind} {name}({start});"

    def throw(self) -> str:
        thrown = self.rng.choice(["fault{{{}}}", "worse{{{{{}}}, 5}}", "u32({})"]).format(self.value(1))
        return f"if ({self.condition()} && {self.condition()}) throw {thrown};"

    def handler(self, parameter: str, depth: int) -> str:
        read = {"...": "", "u32 e": "note(e);"}.get(parameter, "note(e.code);")
        again = f"if ({self.condition()}) throw;" if self.rng.random() < 0.3 else ""
        return f"catch ({parameter}) {{ {read} {self.block(depth, 2)} {again} }}"

    def attempt(self, depth: int) -> str:
        parameters = sorted(self.rng.sample(HANDLERS, self.rng.randint(1, 3)), key="...".__eq__)
        return " ".join([f"try {self.block(depth)}", *(self.handler(each, depth) for each in parameters)])

    def loop(self, depth: int) -> str:
        self.jumps += ["break", "continue"]
        counter, body = self.fresh("i"), self.block(depth)
        del self.jumps[-2:]
        return f"for (u32 {counter} = {self.value(0)} % 4; {counter}; {counter}--) {body}"

    def statement(self, depth: int) -> str:
        simple: list[Callable[[], str]] = [
            *[self.declaration] * 3,
            self.throw,
            lambda: f"note({self.effect()});",
            lambda: f"{self.rng.choice(self.words)} += {self.effect()};",
            lambda: f"if ({self.condition()}) {self.rng.choice([*self.jumps, f'return {self.effect()}'])};",
        ]
        nested: list[Callable[[], str]] = [
            lambda: f"if ({self.condition()}) {self.block(depth - 1)} else {self.block(depth - 1, 1)}",
            lambda: self.attempt(depth - 1),
            lambda: self.attempt(depth - 1),
            lambda: self.loop(depth - 1),
        ]
        return self.either(*simple, *(nested if depth else []))

    def block(self, depth: int, most: int = 4) -> str:
        words, shapes = self.words.copy(), self.shapes.copy()
        lines = [self.statement(depth) for _ in range(self.rng.randint(1, most))]
        self.words, self.shapes = words, shapes
        return "\n".join(["{", *lines, "}"])

    def function(self) -> str:
        name, self.words = self.fresh("f"), ["a", "b"]
        start = self.rng.choice(["", "static ", "inline ", "static inline __attribute__((always_inline)) "])
        body = self.block(0, 2) if "always" in start else self.block(self.rng.randint(0, 2))
        self.functions.append(name)
        return f"{start}u32 {name}(u32 a, u32 &b) {{ if (++fuel > 300) return b;\n{body}\nreturn {self.value()}; }}"

    def text(self) -> str:
        lines = [PRELUDE, *(self.function() for _ in range(10)), "int main() { u32 b = 1;"]
        for name in self.functions:
            lines.append(
                f"for (u32 a = 0; a < 6; a++) try {{ fuel = 0; note({name}(a, b)); }} catch (...) {{ note(b); }}"
            )
            lines.append('printf("%x %u\\n", checksum, alive);')
        return "\n".join([*lines, "}", ""])


def program(seed: int) -> str:
    return Program(seed).text()
