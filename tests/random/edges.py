"""Writes a program that tries each integer operation at one width on edge values, against Python's arithmetic.

Each operand is tried as a variable and as a constant, since these take different ways through the compiler.  The
program prints the operations that are wrong, and exits with 0 if there are none.
"""

import argparse
import itertools
import operator
import random
import struct
from collections.abc import Callable
from dataclasses import dataclass

# Takes two unsigned operands and the width.  None stands for poison or undefined behaviour.
Rule = Callable[[int, int, int], int | None]
HASH_FACTOR = 1000003
WIDEST = 128
NOISE = 0xA5A5_5A5A_C3C3_3C3C_A5A5_5A5A_C3C3_3C3D


@dataclass(frozen=True)
class Operation:
    name: str
    text: str  # makes %result from {left} and {right}, of type i{width}
    rule: Rule
    result_width: int = 0  # if it is not that of the operands


def signed(value: int, width: int) -> int:
    return value - (value >> (width - 1) << width)


def unsigned(value: int, _: int) -> int:
    return value


def signed_quotient(left: int, right: int, width: int) -> int | None:
    left, right = signed(left, width), signed(right, width)
    if right == 0 or (right == -1 and left == -(1 << (width - 1))):
        return None
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def signed_remainder(left: int, right: int, width: int) -> int | None:
    quotient = signed_quotient(left, right, width)
    return None if quotient is None else left - quotient * right


def on(sign: str, function: Callable[[int, int], int]) -> Rule:
    read = signed if sign == "s" else unsigned
    return lambda left, right, width: function(read(left, width), read(right, width))


def saturated(sign: str, rule: Rule) -> Rule:
    def clamp(left: int, right: int, width: int) -> int:
        lowest = -(1 << (width - 1)) if sign == "s" else 0
        return max(lowest, min(rule(left, right, width), lowest + (1 << width) - 1))

    return clamp


def overflows(sign: str, rule: Rule) -> Rule:
    return lambda *operands: rule(*operands) != saturated(sign, rule)(*operands)


def rounded(value: int, digits: int) -> int:
    """To nearest even, in one step."""
    unit = 1 << max(abs(value).bit_length() - digits, 0)
    quotient, rest = divmod(value, unit)
    return (quotient + (2 * rest + quotient % 2 > unit)) * unit


def instruction(name: str, rule: Rule) -> Operation:
    return Operation(name, f"%result = {name} i{{width}} {{left}}, {{right}}", rule, int(name.startswith("icmp")))


def intrinsic(name: str, rule: Rule, arguments: str = "i{width} {left}, i{width} {right}") -> Operation:
    return Operation(name, f"%result = call i{{width}} @llvm.{name}.i{{width}}({arguments})", rule)


def unary(name: str, function: Callable[[int, int], int], flag: str = "") -> Operation:
    return intrinsic(name, lambda left, _, width: function(left, width), "i{width} {left}" + flag)


def checked(name: str, rule: Rule) -> Operation:
    pair = "{{i{width}, i1}}"
    text = f"%pair = call {pair} @llvm.{name}.with.overflow.i{{width}}(i{{width}} {{left}}, i{{width}} {{right}})"
    return Operation(f"{name}.with.overflow", f"{text}\n  %result = extractvalue {pair} %pair, 1", rule, 1)


def to_float(sign: str, kind: str, digits: int, code: str) -> Operation:
    def bits(left: int, _: int) -> int | None:
        value = rounded(left, digits)
        return int.from_bytes(struct.pack(f">{code}", value), "big") if abs(value) < 1 << WIDEST else None

    width = 8 * struct.calcsize(code)
    text = f"%float = {sign}itofp i{{width}} {{left}} to {kind}\n  %result = bitcast {kind} %float to i{width}"
    return Operation(f"{sign}itofp {kind}", text, on(sign, bits), width)


def through_float(sign: str, kind: str, digits: int) -> Operation:
    exact = on(sign, lambda left, _: rounded(left, digits))
    text = f"%float = {sign}itofp i{{width}} {{left}} to {kind}\n  %result = fpto{sign}i {kind} %float to i{{width}}"
    return Operation(f"fpto{sign}i {kind}", text, lambda *each: None if overflows(sign, exact)(*each) else exact(*each))


def resize(name: str, width: int) -> Operation:
    rule = on(name[0], lambda left, _: left)
    return Operation(f"{name} to i{width}", f"%result = {name} i{{width}} {{left}} to i{width}", rule, width)


def reversed_in(value: int, width: int, size: int) -> int:
    return sum((value >> shift) % (1 << size) << (width - size - shift) for shift in range(0, width, size))


def rotated(value: int, count: int, width: int) -> int:
    return (value << width | value) >> (count % width)


def operations(width: int) -> list[Operation]:
    sums = {"add": operator.add, "sub": operator.sub, "mul": operator.mul}
    logic = {
        "and": operator.and_,
        "or": operator.or_,
        "xor": operator.xor,
        "icmp eq": operator.eq,
        "icmp ne": operator.ne,
    }
    orders = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
    rotation, flag = "i{width} {left}, i{width} {left}, i{width} {right}", ", i1 false"
    found = [instruction(name, on("u", function)) for name, function in (sums | logic).items()]
    found += [
        instruction("udiv", lambda left, right, _: left // right if right else None),
        instruction("urem", lambda left, right, _: left % right if right else None),
        instruction("sdiv", signed_quotient),
        instruction("srem", signed_remainder),
        instruction("shl", lambda left, right, width: left << right if right < width else None),
        instruction("lshr", lambda left, right, width: left >> right if right < width else None),
        instruction("ashr", lambda left, right, width: signed(left, width) >> right if right < width else None),
        intrinsic("fshr", rotated, rotation),
        intrinsic("fshl", lambda left, right, width: rotated(left, -right, width), rotation),
        unary("abs", lambda value, width: abs(signed(value, width)), flag),
        unary("ctlz", lambda value, width: width - value.bit_length(), flag),
        unary("cttz", lambda value, width: (value & -value).bit_length() - 1 if value else width, flag),
        unary("ctpop", lambda value, _: value.bit_count()),
        unary("bitreverse", lambda value, width: reversed_in(value, width, 1)),
    ]
    found += [] if width % 16 else [unary("bswap", lambda value, width: reversed_in(value, width, 8))]
    for sign in "su":
        found += [instruction(f"icmp {sign}{name}", on(sign, order)) for name, order in orders.items()]
        found += [intrinsic(f"{sign}{choose.__name__}", on(sign, choose)) for choose in (min, max)]
        found += [intrinsic(f"{sign}{name}.sat", saturated(sign, on(sign, sums[name]))) for name in ("add", "sub")]
        found += [checked(f"{sign}{name}", overflows(sign, on(sign, function))) for name, function in sums.items()]
        found += [to_float(sign, "float", 24, "f"), to_float(sign, "double", 53, "d")]
        found += [through_float(sign, "float", 24), through_float(sign, "double", 53)]
    for other in range(1, WIDEST + 1):
        found += [resize(name, other) for name in (["trunc"] * (other < width) + ["sext", "zext"] * (other > width))]
    return found


def edge_values(width: int, rng: random.Random) -> list[int]:
    top = 1 << (width - 1)
    near = [0, 1, 2, 3, 7, 10, 641, 0x7FFF, 0x8000, 1 << 32, width // 2, width - 1, top - 1, top, top + 1]
    drawn = [rng.getrandbits(rng.randint(1, width)) * rng.choice([1, -1]) for _ in range(4)]
    return sorted({value % (2 * top) for value in [*near, *drawn, -1, -2, -7, -0x8000, 2 * top // 3]})


def hardest_dividends(divisor: int, width: int) -> list[int]:
    """A reciprocal that is too coarse fails first next to the largest multiples."""
    sizes = [size for size in (divisor, abs(signed(divisor, width))) if size]
    multiples = [(limit - 1) // size * size for size in sizes for limit in (1 << width, 1 << (width - 1))]
    return sorted(
        {sign * (multiple - less) % (1 << width) for multiple in multiples for less in (0, 1) for sign in (1, -1)}
    )


def mix(digest: int, value: int) -> int:
    return (digest * HASH_FACTOR + value + (value >> 64)) % 2**64


def widened(name: str, width: int) -> str:
    return f"{name if width < WIDEST else 'bitcast'} i{width} %result to i128"


class Checks:
    """The functions for one width.  Each walks a table of pairs, whose upper bits are noise that it truncates away."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.names: list[str] = []
        self.texts: list[str] = []
        self.tables: dict[tuple[int, ...], str] = {}

    def table(self, numbers: tuple[int, ...]) -> str:
        if numbers not in self.tables:
            self.tables[numbers] = f"@table{len(self.tables)}"
            items = ", ".join(f"i128 {(number | NOISE << self.width) % 2**WIDEST}" for number in numbers)
            self.texts.append(f"{self.tables[numbers]} = private constant [{len(numbers)} x i128] [{items}]")
        return self.tables[numbers]

    def add(self, operation: Operation, lefts: list[int] | int, rights: list[int] | int) -> None:
        """An operand is a list of values for a variable, or a constant."""
        width, result_width = self.width, operation.result_width or self.width
        left, firsts = ("%left", lefts) if isinstance(lefts, list) else (lefts, [lefts])
        right, seconds = ("%right", rights) if isinstance(rights, list) else (rights, [rights])
        numbers, digest = [], 0
        for first, second in itertools.product(firsts, seconds):
            if (result := operation.rule(first, second, width)) is not None:
                result %= 1 << result_width
                digest = mix(mix(digest, result), signed(result, result_width) % 2**WIDEST)
                numbers += [first if left == "%left" else 0, second if right == "%right" else 0]
        if not numbers:
            return
        name = f"{operation.name} i{width} {left}, {right}"
        self.names.append(name)
        table = self.table(tuple(numbers))
        self.texts.append(f"""
@"name {name}" = private constant [{len(name) + 1} x i8] c"{name}\\00"
define internal i32 @"{name}"() {{
entry:
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %digest = phi i64 [0, %entry], [%both, %loop]
  %first = getelementptr [2 x i128], ptr {table}, i32 %index
  %second = getelementptr i128, ptr %first, i32 1
  %wide_left = load i128, ptr %first
  %wide_right = load i128, ptr %second
  %left = {"trunc" if width < WIDEST else "bitcast"} i128 %wide_left to i{width}
  %right = {"trunc" if width < WIDEST else "bitcast"} i128 %wide_right to i{width}
  {operation.text.format(width=width, left=left, right=right)}
  %unsigned = {widened("zext", result_width)}
  %signed = {widened("sext", result_width)}
  %one = call i64 @mix(i64 %digest, i128 %unsigned)
  %both = call i64 @mix(i64 %one, i128 %signed)
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, {len(numbers) // 2}
  br i1 %done, label %end, label %loop
end:
  %wrong = call i32 @report(i64 %both, i64 {digest}, ptr @"name {name}")
  ret i32 %wrong
}}""")


SUPPORT = f"""
declare i32 @puts(ptr)
define internal i64 @mix(i64 %digest, i128 %value) {{
  %low = trunc i128 %value to i64
  %top = lshr i128 %value, 64
  %high = trunc i128 %top to i64
  %scaled = mul i64 %digest, {HASH_FACTOR}
  %part = add i64 %scaled, %low
  %sum = add i64 %part, %high
  ret i64 %sum
}}
define internal i32 @report(i64 %found, i64 %expected, ptr %name) {{
  %right = icmp eq i64 %found, %expected
  br i1 %right, label %good, label %bad
good:
  ret i32 0
bad:
  call i32 @puts(ptr %name)
  ret i32 1
}}"""


def program(seed: int) -> str:
    """Seeds 1 to 128 are the widths.  Later ones repeat them with some other values."""
    width, rng = (seed - 1) % WIDEST + 1, random.Random(seed)
    values, checks = edge_values(width, rng), Checks(width)
    for operation in operations(width):
        if "{right}" not in operation.text:
            checks.add(operation, values, 0)
            checks.add(operation, rng.choice(values), 0)
            continue
        checks.add(operation, values, values)
        divides = operation.name.endswith(("div", "rem"))
        for constant in values:
            checks.add(operation, values + (hardest_dividends(constant, width) if divides else []), constant)
        for constant in rng.sample(values, min(len(values), 3)):
            checks.add(operation, constant, values)
            checks.add(operation, constant, rng.choice(values))
    lines = [SUPPORT, *checks.texts, "define i32 @main() {\n  %wrong0 = add i32 0, 0"]
    for index, name in enumerate(checks.names):
        lines.append(f'  %one{index} = call i32 @"{name}"()\n  %wrong{index + 1} = or i32 %wrong{index}, %one{index}')
    return "\n".join([*lines, f"  ret i32 %wrong{len(checks.names)}\n}}\n"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    print(program(parser.parse_args().seed))
