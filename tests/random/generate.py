"""Writes a random program in LLVM IR, with what Csmith never makes: odd widths, vectors, floats, irreducible loops and
more live values than registers.

The program has no undefined behaviour and prints checksums that do not depend on the machine.  Its variables are stack
slots; `opt -passes=mem2reg` turns them into phis.
"""

import argparse
import random
from dataclasses import dataclass

WIDTHS = [1, 3, 8, 8, 13, 16, 16, 24, 31, 32, 32, 32, 32, 33, 48, 64, 64, 64, 65, 96, 128, 200]
FLOATS = {"half": 16, "float": 32, "double": 64}
ARITHMETIC = ["add", "sub", "mul", "and", "or", "xor"]
PAIRWISE = ["smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]
CHECKED = ["sadd", "uadd", "ssub", "usub", "smul", "umul"]
CONDITIONS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
OUTCOMES = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"]
ARRAY_LENGTH = 16


@dataclass(frozen=True)
class Type:
    scalar: str
    lanes: int = 0

    def __str__(self) -> str:
        return f"<{self.lanes} x {self.scalar}>" if self.lanes else self.scalar

    @property
    def is_float(self) -> bool:
        return self.scalar in FLOATS

    @property
    def width(self) -> int:
        return FLOATS.get(self.scalar) or int(self.scalar[1:])

    @property
    def suffix(self) -> str:
        return f"{f'v{self.lanes}' if self.lanes else ''}{'f' if self.is_float else 'i'}{self.width}"

    def of(self, scalar: str) -> "Type":
        return Type(scalar, self.lanes)

    def splat(self, text: object) -> str:
        return f"<{', '.join([f'{self.scalar} {text}'] * self.lanes)}>" if self.lanes else str(text)


I1, I32, I64 = Type("i1"), Type("i32"), Type("i64")


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: list[Type]
    result: Type


class Writer:
    """Instructions, and conversions between any two types that never give poison or show a NaN's bits."""

    def __init__(self, rng: random.Random, declarations: set[str]) -> None:
        self.rng = rng
        self.declarations = declarations
        self.lines: list[str] = []

    def put(self, kind: Type, text: str) -> Value:
        self.lines.append(f"  %t{len(self.lines)} = {text}")
        return Value(kind, f"%t{len(self.lines) - 1}")

    def intrinsic(self, name: str, result: Type, *arguments: Value, shape: str = "") -> Value:
        self.declarations.add(f"declare {shape or result} @llvm.{name}({', '.join(str(a.type) for a in arguments)})")
        return self.put(result, f"call {shape or result} @llvm.{name}({', '.join(map(str, arguments))})")

    def binary(self, operation: str, left: Value, right: object) -> Value:
        text = right.name if isinstance(right, Value) else left.type.splat(right)
        return self.put(left.type.of("i1") if "cmp" in operation else left.type, f"{operation} {left}, {text}")

    def select(self, test: Value, first: Value, second: Value) -> Value:
        return self.put(first.type, f"select {test}, {first}, {second}")

    def constant(self, kind: Type) -> Value:
        def number() -> str:
            if kind.is_float:
                return self.rng.choice(["0.0", "-0.0", "1.0", "-2.5", "0.125", "1000.0", "-3.0", "49152.0"])
            bit = 1 << self.rng.randrange(kind.width)
            choices = [0, 1, -1, bit, bit - 1, -bit, self.rng.randrange(300), self.rng.getrandbits(kind.width)]
            value = self.rng.choice([*choices, (bit - 1) << self.rng.randrange(kind.width)]) % (1 << kind.width)
            return str(value - (value >> (kind.width - 1) << kind.width))

        lanes = ", ".join(f"{kind.scalar} {number()}" for _ in range(kind.lanes))
        return Value(kind, f"<{lanes}>" if lanes else number())

    def reshape(self, value: Value, lanes: int) -> Value:
        scalar, kind = Type(value.type.scalar), Type(value.type.scalar, lanes)
        if value.type.lanes == lanes:
            return value
        if not lanes:
            return self.put(scalar, f"extractelement {value}, i32 {self.rng.randrange(value.type.lanes)}")
        if not value.type.lanes:
            return self.put(kind, f"insertelement {self.constant(kind)}, {value}, i32 {self.rng.randrange(lanes)}")
        mask = ", ".join(f"i32 {self.rng.randrange(2 * value.type.lanes)}" for _ in range(lanes))
        return self.put(kind, f"shufflevector {value}, {self.constant(value.type)}, <{lanes} x i32> <{mask}>")

    def convert(self, value: Value, kind: Type) -> Value:
        value = self.reshape(value, kind.lanes)
        sign = self.rng.choice("su")
        grows = kind.width > value.type.width
        if value.type == kind:
            return value
        if value.type.is_float and not kind.is_float:
            whole = kind.of(f"i{min(max(kind.width, 8), 64)}")
            value = self.intrinsic(f"fpto{sign}i.sat.{whole.suffix}.{value.type.suffix}", whole, value)
            return self.convert(value, kind)
        if value.type.is_float:
            operation = "fpext" if grows else "fptrunc"
        elif kind.is_float:
            value = self.convert(value, value.type.of(f"i{min(value.type.width, 128 if kind.width > 32 else 64)}"))
            operation = f"{sign}itofp"
        else:
            operation = ("sext" if sign == "s" else "zext") if grows else "trunc"
        return self.put(kind, f"{operation} {value} to {kind}")

    def digest(self, total: Value, value: Value) -> Value:
        if value.type.is_float:
            value = self.select(self.binary("fcmp uno", value, value), self.constant(value.type), value)
            bits = value.type.of(f"i{value.type.width}")
            value = self.put(bits, f"bitcast {value} to {bits}")
        for lane in range(max(value.type.lanes, 1)):
            part = (
                self.put(Type(value.type.scalar), f"extractelement {value}, i32 {lane}") if value.type.lanes else value
            )
            for shift in range(0, part.type.width, 64):
                word = self.convert(self.binary("lshr", part, shift), I64)
                total = self.binary("add", self.binary("mul", total, 1000003), word)
        return total


class Function(Writer):
    def __init__(self, rng: random.Random, declarations: set[str], types: list[Type], callees: list[Signature]) -> None:
        super().__init__(rng, declarations)
        self.types = types
        self.callees = callees
        self.variables = [Value(rng.choice(types), f"%v{index}") for index in range(rng.choice([3, 8, 20, 45]))]

    def variable(self, kind: Type | None = None) -> Value:
        fitting = [each for each in self.variables if each.type == kind]
        slot = self.rng.choice(fitting if fitting and self.rng.random() < 0.8 else self.variables)
        value = self.put(slot.type, f"load {slot.type}, ptr {slot.name}")
        return self.convert(value, kind or slot.type)

    def element(self, kind: Type) -> str:
        index = self.binary("and", self.variable(I32), ARRAY_LENGTH - 1)
        array = f"@memory{self.types.index(kind)}"
        element = self.put(I32, f"getelementptr {kind}, ptr {array}, {index}")
        return f"ptr {element.name}{self.rng.choice(['', ', align 1'])}"

    def condition(self, lanes: int, depth: int) -> Value:
        kind = Type(self.rng.choice(self.types).scalar, lanes)
        if depth and self.rng.random() < 0.3:
            return self.binary(
                self.rng.choice(["and", "or"]), self.condition(lanes, 0), self.condition(lanes, depth - 1)
            )
        test = f"fcmp {self.rng.choice(OUTCOMES)}" if kind.is_float else f"icmp {self.rng.choice(CONDITIONS)}"
        return self.binary(test, self.variable(kind), self.expression(kind, depth))

    def division(self, left: Value, right: Value) -> Value:
        harmless = Value(left.type, left.type.splat(1))
        if right.name.startswith("%") or right.type.lanes or right.name in ("0", "-1"):
            right = self.select(self.binary("icmp ult", self.binary("add", right, 1), 2), harmless, right)
        return self.binary(self.rng.choice(["sdiv", "udiv", "srem", "urem"]), left, right)

    def shift(self, left: Value, right: Value) -> Value:
        width = left.type.width
        count = self.binary("urem", right, width) if self.rng.random() < 0.3 else self.rng.randrange(width)
        return self.binary(self.rng.choice(["shl", "lshr", "ashr"]), left, count)

    def integer_intrinsic(self, left: Value, right: Value) -> Value:
        kind, choose = left.type, self.rng.choice
        match self.rng.randrange(5):
            case 0:
                return self.intrinsic(f"{choose(PAIRWISE)}.{kind.suffix}", kind, left, right)
            case 1:
                return self.intrinsic(
                    f"{choose(['abs', 'ctlz', 'cttz'])}.{kind.suffix}", kind, left, Value(I1, "false")
                )
            case 2:
                name = choose(["ctpop", "bitreverse", "bswap" if kind.width % 16 == 0 else "ctpop"])
                return self.intrinsic(f"{name}.{kind.suffix}", kind, left)
            case 3:
                low = choose([left, self.variable(kind)])
                return self.intrinsic(f"{choose(['fshl', 'fshr'])}.{kind.suffix}", kind, left, low, right)
        shape = f"{{{kind}, {kind.of('i1')}}}"
        pair = self.intrinsic(f"{choose(CHECKED)}.with.overflow.{kind.suffix}", kind, left, right, shape=shape)
        overflows = self.put(kind.of("i1"), f"extractvalue {shape} {pair.name}, 1")
        return self.select(overflows, right, self.put(kind, f"extractvalue {shape} {pair.name}, 0"))

    def float_operation(self, left: Value, right: Value) -> Value:
        name = self.rng.choice(["fadd", "fsub", "fmul", "fdiv", "fadd", "fmul", "fneg", "fabs", "minimum", "maximum"])
        if name == "fneg":
            return self.put(left.type, f"fneg {left}")
        if name in ("fabs", "minimum", "maximum"):
            return self.intrinsic(f"{name}.{left.type.suffix}", left.type, *[left, right][: 1 + (name != "fabs")])
        return self.binary(name, left, right)

    def call(self) -> Value:
        callee = self.rng.choice(self.callees)
        arguments = ", ".join(str(self.expression(kind, 0)) for kind in callee.parameters)
        return self.put(callee.result, f"call {callee.result} @{callee.name}({arguments})")

    def expression(self, kind: Type, depth: int) -> Value:
        roll = self.rng.random()
        if not depth:
            return self.constant(kind) if roll < 0.35 else self.variable(kind)
        if roll < 0.06 and self.callees:
            return self.convert(self.call(), kind)
        if roll < 0.2:
            return self.convert(self.expression(self.rng.choice(self.types), depth - 1), kind)
        if roll < 0.28 and kind in self.types:
            return self.put(kind, f"load {kind}, {self.element(kind)}")
        left, right = self.expression(kind, depth - 1), self.expression(kind, self.rng.randrange(depth))
        if roll < 0.38:
            return self.select(self.condition(self.rng.choice([0, kind.lanes]), depth - 1), left, right)
        if kind.is_float:
            return self.float_operation(left, right)
        if roll < 0.7 or kind.width < 3:
            return self.binary(self.rng.choice(ARITHMETIC), left, right)
        return (self.shift if roll < 0.84 else self.division if roll < 0.9 else self.integer_intrinsic)(left, right)

    def statement(self) -> None:
        slot = self.rng.choice(self.variables)
        value = self.expression(slot.type, self.rng.randrange(4))
        self.lines.append(
            f"  store {value}, {self.element(slot.type) if self.rng.random() < 0.15 else f'ptr {slot.name}'}"
        )

    def counted_loop(self, name: str) -> None:
        """Two arrays walked by one counter, as strength reduction expects them."""
        counter, first, second = self.rng.choice([I32, I64]), self.rng.choice(self.types), self.rng.choice(self.types)
        step = self.rng.choice([1, 1, -1, 2])
        count = self.binary("add", self.binary("and", self.variable(counter), 3), 1)
        start = self.binary("add", self.binary("and", self.variable(counter), 1), 6)
        end = self.binary("add", start, self.binary("mul", count, step))
        self.lines.append(f"  br label %{name}.before\n{name}.before:\n  br label %{name}\n{name}:")
        index = self.put(counter, f"phi {counter} [{start.name}, %{name}.before], [%{name}.next, %{name}]")
        near = self.binary("add nsw", index, self.rng.randrange(-2, 3))
        source = self.put(I32, f"getelementptr {first}, ptr @memory{self.types.index(first)}, {near}")
        value = self.convert(self.put(first, f"load {first}, ptr {source.name}"), second)
        value = self.binary("fadd" if second.is_float else "add", value, self.variable(second))
        place = self.put(I32, f"getelementptr {second}, ptr @memory{self.types.index(second)}, {index}")
        self.lines.append(f"  store {value}, ptr {place.name}\n  %{name}.next = add nsw {index}, {step}")
        done = self.binary("icmp eq", Value(counter, f"%{name}.next"), end)
        self.lines.append(f"  br {done}, label %{name}.after, label %{name}\n{name}.after:")

    def terminator(self, index: int, count: int) -> None:
        """Jumps go anywhere, so loops have several entries.  Fuel ends them."""

        def label() -> str:
            return f"label %b{self.rng.choice([index + 1, self.rng.randrange(count + 1)])}"

        fuel = self.binary("sub", self.put(I32, "load i32, ptr %fuel"), 1)
        empty = self.binary("icmp slt", fuel, 0)
        self.lines.append(f"  store {fuel}, ptr %fuel\n  br {empty}, label %b{count}, label %b{index}.on\nb{index}.on:")
        if self.rng.random() < 0.75:
            self.lines.append(f"  br {self.condition(0, 2)}, {label()}, {label()}")
            return
        kind, spread = Type(self.rng.choice(["i8", "i32", "i64", "i128"])), self.rng.choice([8, 32, 64])
        value = self.binary("sub", self.binary("and", self.variable(kind), spread - 1), 3)
        cases = self.rng.sample(range(-3, spread - 3), self.rng.randrange(1, min(spread, 12)))
        self.lines.append(f"  switch {value}, {label()} [{' '.join(f'{kind} {case}, {label()}' for case in cases)}]")

    def write(self, signature: Signature) -> str:
        parameters = [Value(kind, f"%p{index}") for index, kind in enumerate(signature.parameters)]
        self.lines += [f"  {slot.name} = alloca {slot.type}" for slot in self.variables]
        self.lines.append(f"  %fuel = alloca i32\n  store i32 {self.rng.randrange(4, 14)}, ptr %fuel")
        for slot in self.variables:
            first = self.rng.choice([*parameters, self.constant(slot.type)])
            self.lines.append(f"  store {self.convert(first, slot.type)}, ptr {slot.name}")
        self.lines.append("  br label %b0")
        count = self.rng.randrange(1, 12)
        for index in range(count):
            self.lines.append(f"b{index}:")
            for _ in range(self.rng.randrange(6)):
                self.statement()
            if self.rng.random() < 0.3:
                self.counted_loop(f"loop{index}")
            self.terminator(index, count)
        self.lines.append(f"b{count}:")
        total = self.put(I64, "load i64, ptr @total")
        for slot in self.rng.sample(self.variables, len(self.variables) * 3 // 4):
            total = self.digest(total, self.put(slot.type, f"load {slot.type}, ptr {slot.name}"))
        self.lines.append(f"  store {total}, ptr @total\n  ret {self.variable(signature.result)}")
        head = f"define {self.rng.choice(['', 'internal', 'dso_local'])} {signature.result} @{signature.name}"
        size = self.rng.choice(["", "", "optsize"])
        return "\n".join([f"{head}({', '.join(map(str, parameters))}) {size} {{", *self.lines, "}"])


def random_type(rng: random.Random) -> Type:
    if rng.random() < 0.15:
        return Type(rng.choice(["i8", "i16", "i32", "i64", "float", "double"]), rng.choice([2, 2, 3, 4, 8]))
    return Type(rng.choice([*FLOATS, "float", "double"]) if rng.random() < 0.2 else f"i{rng.choice(WIDTHS)}")


def program(seed: int, function_count: int = 12) -> str:
    rng = random.Random(seed)
    types = list(dict.fromkeys([I32, *(random_type(rng) for _ in range(rng.choice([2, 5, 9])))]))
    declarations = {"declare i32 @printf(ptr, ...)", '@format = private constant [6 x i8] c"%llx\\0A\\00"'}
    main = Writer(rng, declarations)
    texts = ["@total = global i64 0"]
    for index, kind in enumerate(types):
        elements = ", ".join(str(main.constant(kind)) for _ in range(ARRAY_LENGTH + 2))
        texts.append(
            f"@memory{index} = {rng.choice(['', 'internal'])} global [{ARRAY_LENGTH + 2} x {kind}] [{elements}]"
        )
    signatures: list[Signature] = []
    for index in range(function_count):
        signature = Signature(f"f{index}", rng.choices(types, k=rng.randrange(12)), rng.choice(types))
        texts.append(Function(rng, declarations, types, signatures[: min(index, 3)]).write(signature))
        signatures.append(signature)
        for _ in range(3):
            arguments = ", ".join(str(main.constant(kind)) for kind in signature.parameters)
            result = main.put(signature.result, f"call {signature.result} @{signature.name}({arguments})")
            total = main.digest(main.put(I64, "load i64, ptr @total"), result)
            main.put(I32, f"call i32 (ptr, ...) @printf(ptr @format, {total})")
    return "\n".join([*sorted(declarations), *texts, "define i32 @main() {", *main.lines, "  ret i32 0\n}\n"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    print(program(parser.parse_args().seed))
