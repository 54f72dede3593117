"""Types, values and single instructions of the IR that generate.py writes."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

FLOATS = {"half": 16, "float": 32, "double": 64, "fp128": 128}
FLOAT_CONSTANTS = ["0.0", "-0.0", "1.0", "-2.5", "0.5", "0.125", "2.0", "1000.0", "-3.0", "49152.0"]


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


I1, I8, I16, I32, I64, DOUBLE, POINTER = map(Type, ["i1", "i8", "i16", "i32", "i64", "double", "ptr"])


@dataclass(frozen=True)
class Value:
    type: Type
    name: str

    def __str__(self) -> str:
        return f"{self.type} {self.name}"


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

    def overloaded(self, name: str, *arguments: Value) -> Value:
        return self.intrinsic(f"{name}.{arguments[0].type.suffix}", arguments[0].type, *arguments)

    def do(self, text: str) -> None:
        self.lines.append(f"  {text}")

    def load(self, kind: Type, place: str) -> Value:
        return self.put(kind, f"load {kind}, ptr {place}")

    def element(self, kind: Type, array: str, index: object) -> str:
        return self.put(POINTER, f"getelementptr {kind}, ptr {array}, {index}").name

    def binary(self, operation: str, left: Value, right: object) -> Value:
        text = right.name if isinstance(right, Value) else left.type.splat(right)
        return self.put(left.type.of("i1") if "cmp" in operation else left.type, f"{operation} {left}, {text}")

    def cast(self, operation: str, value: Value, kind: Type) -> Value:
        return self.put(kind, f"{operation} {value} to {kind}")

    def select(self, test: Value, first: Value, second: Value) -> Value:
        return self.put(first.type, f"select {test}, {first}, {second}")

    def constant(self, kind: Type) -> Value:
        def number() -> str:
            if kind.scalar == "fp128":
                return f"0xL{self.rng.getrandbits(64):016X}{self.rng.choice(['4000', 'C005'])}800000000000"
            if kind.is_float:
                return self.rng.choice(FLOAT_CONSTANTS)
            bit = 1 << self.rng.randrange(kind.width)
            choices = [0, 1, -1, bit, bit - 1, -bit, self.rng.randrange(300), self.rng.getrandbits(kind.width)]
            value = self.rng.choice([*choices, (bit - 1) << self.rng.randrange(kind.width)]) % (1 << kind.width)
            return str(value - (value >> (kind.width - 1) << kind.width))

        if self.rng.random() < 0.4:
            return Value(kind, kind.splat(number()))
        lanes = ", ".join(f"{kind.scalar} {number()}" for _ in range(kind.lanes))
        return Value(kind, f"<{lanes}>" if lanes else number())

    def shuffle(self, first: Value, second: Value, mask: Sequence[int]) -> Value:
        text = f"<{len(mask)} x i32> <{', '.join(f'i32 {lane}' for lane in mask)}>"
        return self.put(Type(first.type.scalar, len(mask)), f"shufflevector {first}, {second}, {text}")

    def as_little_endian(self, value: Value) -> Value:
        """Reverses the lanes, or a scalar's bytes, on a big-endian machine."""
        if value.type.lanes:
            mirrored = self.shuffle(value, value, range(value.type.lanes)[::-1])
        else:
            mirrored = self.overloaded("bswap", value) if value.type.width > 8 else value
        return self.select(self.binary("icmp eq", self.load(I8, "@one"), 0), mirrored, value)

    def without_nan(self, value: Value) -> Value:
        return self.select(self.binary("fcmp uno", value, value), self.constant(value.type), value)

    def reshape(self, value: Value, lanes: int) -> Value:
        scalar, kind = Type(value.type.scalar), Type(value.type.scalar, lanes)
        if value.type.lanes == lanes:
            return value
        if not lanes:
            return self.put(scalar, f"extractelement {value}, i32 {self.rng.randrange(value.type.lanes)}")
        if not value.type.lanes:
            return self.put(kind, f"insertelement {self.constant(kind)}, {value}, i32 {self.rng.randrange(lanes)}")
        mask = self.rng.choices(range(2 * value.type.lanes), k=lanes)
        return self.shuffle(value, self.constant(value.type), mask)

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
        return self.cast(operation, value, kind)

    def digest(self, total: Value, value: Value) -> Value:
        if value.type.is_float:
            value = self.without_nan(value)
            bits = value.type.of(f"i{value.type.width}")
            value = self.cast("bitcast", value, bits)
        if value.type.lanes:
            for lane in range(value.type.lanes):
                total = self.digest(total, self.put(Type(value.type.scalar), f"extractelement {value}, i32 {lane}"))
            return total
        for shift in range(0, value.type.width, 32):
            word = self.convert(self.binary("lshr", value, shift) if shift else value, I32)
            total = self.binary("add", self.binary("mul", total, 1000003), word)
        return total
