"""Writes a program that tries each integer operation on edge values, and checks it against Python's arithmetic.

The right operand is tried as a variable and as a constant, since the two take different ways through the compiler.  The
program prints the operations that are wrong, and exits with 0 if there are none.
"""

import argparse
import operator
from collections.abc import Callable, Iterator

Operation = Callable[[int, int, int], int | None]
HASH_FACTOR = 1000003


def signed(value: int, width: int) -> int:
    return value - (value >> (width - 1) << width)


def signed_quotient(left: int, right: int, width: int) -> int | None:
    left, right = signed(left, width), signed(right, width)
    if right == 0 or (right == -1 and left == -(1 << (width - 1))):
        return None
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def signed_remainder(left: int, right: int, width: int) -> int | None:
    quotient = signed_quotient(left, right, width)
    return None if quotient is None else left - quotient * right


def on_signed(function: Callable[[int, int], int]) -> Operation:
    return lambda left, right, width: function(signed(left, width), signed(right, width))


def on_unsigned(function: Callable[[int, int], int]) -> Operation:
    return lambda left, right, _: function(left, right)


ORDERS = {"lt": operator.lt, "le": operator.le, "gt": operator.gt, "ge": operator.ge}
OPERATIONS: dict[str, Operation] = {
    "add": on_unsigned(operator.add),
    "sub": on_unsigned(operator.sub),
    "mul": on_unsigned(operator.mul),
    "and": on_unsigned(operator.and_),
    "or": on_unsigned(operator.or_),
    "xor": on_unsigned(operator.xor),
    "udiv": lambda left, right, _: left // right if right else None,
    "urem": lambda left, right, _: left % right if right else None,
    "sdiv": signed_quotient,
    "srem": signed_remainder,
    "shl": lambda left, right, width: left << right if right < width else None,
    "lshr": lambda left, right, width: left >> right if right < width else None,
    "ashr": lambda left, right, width: signed(left, width) >> right if right < width else None,
    "icmp eq": on_unsigned(operator.eq),
    "icmp ne": on_unsigned(operator.ne),
    **{f"icmp u{name}": on_unsigned(order) for name, order in ORDERS.items()},
    **{f"icmp s{name}": on_signed(order) for name, order in ORDERS.items()},
}


def edge_values(width: int) -> list[int]:
    top = 1 << (width - 1)
    near = [0, 1, 2, 3, 7, 10, 641, 0x7FFF, 0x8000, 1 << 32, width // 2, width - 1, top - 1, top, top + 1]
    return sorted({value % (2 * top) for value in [*near, -1, -2, -7, -0x8000, 2 * top // 3]})


def mix(digest: int, value: int) -> int:
    return (digest * HASH_FACTOR + value + (value >> 64)) % 2**64


class Checks:
    """The functions for one width.  Each walks a table of pairs, whose upper bits are noise that it truncates away."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.names: list[str] = []

    def function(self, operation: str, constant: int | None) -> Iterator[str]:
        width, kind = self.width, f"i{self.width}"
        values = edge_values(width)
        pairs = [(left, right) for left in values for right in (values if constant is None else [constant])]
        cases = [(*pair, result) for pair in pairs if (result := OPERATIONS[operation](*pair, width)) is not None]
        if not cases:
            return
        name = f"{operation} {kind} {'variable' if constant is None else constant}"
        self.names.append(name)
        result_width = 1 if operation.startswith("icmp") else width
        digest = 0
        for _, _, result in cases:
            result %= 1 << result_width
            digest = mix(mix(digest, result), signed(result, result_width) % 2**128)
        noise = 0xA5A5_5A5A_C3C3_3C3C_A5A5_5A5A_C3C3_3C3D << width
        table = ", ".join(f"i128 {signed((value | noise) % 2**128, 128)}" for case in cases for value in case[:2])
        right = "%right" if constant is None else signed(constant, width)
        yield f"""
@"name {name}" = private constant [{len(name) + 1} x i8] c"{name}\\00"
@"table {name}" = private constant [{2 * len(cases)} x i128] [{table}]
define internal i32 @"{name}"() {{
entry:
  br label %loop
loop:
  %index = phi i32 [0, %entry], [%next, %loop]
  %digest = phi i64 [0, %entry], [%both, %loop]
  %first = getelementptr [2 x i128], ptr @"table {name}", i32 %index
  %second = getelementptr i128, ptr %first, i32 1
  %wide_left = load i128, ptr %first
  %wide_right = load i128, ptr %second
  %left = {"trunc" if width < 128 else "bitcast"} i128 %wide_left to {kind}
  %right = {"trunc" if width < 128 else "bitcast"} i128 %wide_right to {kind}
  %result = {operation} {kind} %left, {right}
  %unsigned = {"zext" if result_width < 128 else "bitcast"} i{result_width} %result to i128
  %signed = {"sext" if result_width < 128 else "bitcast"} i{result_width} %result to i128
  %one = call i64 @mix(i64 %digest, i128 %unsigned)
  %both = call i64 @mix(i64 %one, i128 %signed)
  %next = add i32 %index, 1
  %done = icmp eq i32 %next, {len(cases)}
  br i1 %done, label %end, label %loop
end:
  %wrong = call i32 @report(i64 %both, i64 {signed(digest, 64)}, ptr @"name {name}")
  ret i32 %wrong
}}"""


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


def program(widths: list[int]) -> str:
    lines, names = [SUPPORT], []
    for width in widths:
        checks = Checks(width)
        for operation in OPERATIONS:
            for constant in [None, *edge_values(width)]:
                lines += checks.function(operation, constant)
        names += checks.names
    lines.append("define i32 @main() {\n  %wrong0 = add i32 0, 0")
    for index, name in enumerate(names):
        lines.append(f'  %one{index} = call i32 @"{name}"()\n  %wrong{index + 1} = or i32 %wrong{index}, %one{index}')
    return "\n".join([*lines, f"  ret i32 %wrong{len(names)}\n}}\n"])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("widths", type=int, nargs="+", choices=range(1, 129), metavar="WIDTH")
    print(program(parser.parse_args().widths))
