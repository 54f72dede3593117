"""Prints a module that applies each generic operation to each kind of vector named on the command line.

print-operations.c runs its functions and prints a hash of what each stores.
"""

import random
import re
import sys
from dataclasses import dataclass
from functools import cache

CHAIN_COUNT = 20
CHAIN_LENGTH = 6
FLOAT_BITS = {"half": 16, "float": 32, "double": 64}
CONDITIONS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
OUTCOMES = ["false", "true", "ord", "uno", *(a + b for a in "ou" for b in ("eq", "ne", "lt", "le", "gt", "ge"))]


@dataclass(frozen=True)
class Vector:
    lanes: int
    lane: str

    def __str__(self):
        return f"<{self.lanes} x {self.lane}>"

    @property
    def is_float(self):
        return self.lane in FLOAT_BITS

    @property
    def width(self):
        return FLOAT_BITS.get(self.lane) or int(self.lane[1:])

    @property
    def mask(self):
        return Vector(self.lanes, "i1")

    @property
    def suffix(self):
        return f"v{self.lanes}{'f' if self.is_float else 'i'}{self.width}"

    def constant(self, values):
        return f"<{', '.join(f'{self.lane} {value}' for value in values)}>"

    def splat(self, value):
        return self.constant([value] * self.lanes)


def intrinsic(name, t, *arguments, result=None):
    listed = ", ".join(f"{t} {each}" if each.startswith(("%", "<")) else each for each in arguments)
    return result or t, f"%r = call {result or t} @llvm.{name}.{t.suffix}({listed})"


def integer_cases(t):
    top = t.width - 1
    for op in ("add", "sub", "mul", "and", "or", "xor"):
        for right in ("%b", *map(t.splat, {-1, 1} if top == 0 else {-1, -3, 4, 31, 100, -(2**top)})):
            yield t, f"%r = {op} {t} %a, {right}"
    for condition in CONDITIONS:
        for right in ("%b", t.splat(-1), t.splat(1)):
            yield t, f"%m = icmp {condition} {t} %a, {right}\n%r = select {t.mask} %m, {t} %c, {t} %b"
    for name in ("add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"):
        yield intrinsic(f"vector.reduce.{name}", t, "%a", result=t.lane)
    if top == 0:
        for test in ("eq", "ne"):
            for limit in (0, -1):
                yield "i1", f"%v = bitcast {t} %a to i{t.lanes}\n%r = icmp {test} i{t.lanes} %v, {limit}"
        return
    for op in ("add", "sub"):
        yield t, f"%p = mul {t} %a, %b\n%r = {op} {t} %c, %p"
    for op in ("sdiv", "udiv", "srem", "urem"):
        yield t, f"%e = and {t} %b, {t.splat(-2)}\n%d = or {t} %e, {t.splat(4)}\n%r = {op} {t} %a, %d"
    for op in ("shl", "lshr", "ashr"):
        yield t, f"%n = and {t} %b, {t.splat(top)}\n%r = {op} {t} %a, %n"
        yield t, f"%r = {op} {t} %a, {t.splat(top - 2)}"
        yield t, f"%n = and {t.lane} %x, {top}\n{splat(t, '%n', '%s')}\n%r = {op} {t} %a, %s"
    for name in ("smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"):
        yield intrinsic(name, t, "%a", "%b")
        yield intrinsic(name, t, "%a", t.splat(9))
    for name in ("abs", "ctlz", "cttz"):
        yield intrinsic(name, t, "%a", "i1 false")
    for name in ("ctpop", "bitreverse", "bswap")[: 2 + (t.width > 8)]:
        yield intrinsic(name, t, "%a")
    for name in ("fshl", "fshr"):
        for count in ("%c", t.splat(0), t.splat(3)):
            yield intrinsic(name, t, "%a", "%b", count)
    pair = f"{{{t}, {t.mask}}}"
    call = f"%p = call {pair} @llvm.sadd.with.overflow.{t.suffix}({t} %a, {t} %b)"
    yield t.mask, f"{call}\n%r = extractvalue {pair} %p, 1"


def float_cases(t):
    for op in ("fadd", "fsub", "fmul"):
        yield t, f"%r = {op} {t} %a, %b"
    yield t, f"%r = fdiv {t} %a, {t.splat(3.0)}"
    yield t, f"%r = fneg {t} %a"
    holes = t.constant(["0x7FF8000000000000" if lane % 2 else 1.0 for lane in range(t.lanes)])
    for outcome in OUTCOMES:
        for right in ("%b", holes):
            yield t.mask, f"%r = fcmp {outcome} {t} %a, {right}"
    for name, count in (("fabs", 1), ("rint", 1), ("floor", 1), ("copysign", 2), ("fma", 3), ("fmuladd", 3)):
        yield intrinsic(name, t, *("%a", "%b", "%c")[:count])
    for name in ("minnum", "maxnum"):
        yield intrinsic(name, t, "%a", "%b")
    for name in ("fmin", "fmax"):
        yield intrinsic(f"vector.reduce.{name}", t, "%a", result=t.lane)
    yield t, f"%p = fmul {t} %a, %a\n{intrinsic('sqrt', t, '%p')[1]}"


def conversions(t):
    for lane in ("i1", "i8", "i16", "i32", "i64", *FLOAT_BITS):
        to = Vector(t.lanes, lane)
        if to == t or (t.is_float and lane == "i1"):
            continue
        if t.is_float and not to.is_float:
            yield to, f"%r = fptosi {t} %a to {to}"
            yield to, f"%p = call {t} @llvm.fabs.{t.suffix}({t} %a)\n%r = fptoui {t} %p to {to}"
            continue
        grows = to.width > t.width
        ops = ["sitofp", "uitofp"] if to.is_float else ["sext", "zext"] if grows else ["trunc"]
        for op in ["fpext" if grows else "fptrunc"] if t.is_float else ops:
            yield to, f"%r = {op} {t} %a to {to}"
    bits = t.lanes * t.width
    for to in (f"i{bits}", *(Vector(bits // width, f"i{width}") for width in (8, 16, 32, 64) if bits % width == 0)):
        # Storing the result as it is could hide a missing change of order.
        yield to, f"%v = bitcast {t} %a to {to}\n%r = add {to} %v, %v"
        yield t, f"%v = load {to}, ptr %in\n%r = bitcast {to} %v to {t}"


def splat(t, scalar, name):
    first = f"{name}.0 = insertelement {t} poison, {t.lane} {scalar}, i32 0"
    return f"{first}\n{name} = shufflevector {t} {name}.0, {t} poison, <{t.lanes} x i32> zeroinitializer"


def shuffle_masks(n):
    lanes = range(n)
    yield from ([i // 2 + i % 2 * n + start for i in lanes] for start in (0, n // 2))
    yield from ([i // 2 * 2 + (1 - i % 2) * n + odd for i in lanes] for odd in (0, 1))
    yield from ([2 * i + odd for i in lanes] for odd in (0, 1))
    yield from ([(i ^ flip) % n for i in lanes] for flip in (1, 2, 3, 4, n - 1))
    yield from ([i + distance for i in lanes] for distance in (1, n - 1, n))
    yield [2 * n - 1] * n
    yield from ([random.randrange(2 * n) for _ in range(count)] for count in (n, n, n // 2, 2 * n))
    yield from (range(n // 2), range(n // 2, n), range(2 * n))


def lane_cases(t):
    for index in (0, t.lanes - 1, "%i"):
        yield t.lane, f"%r = extractelement {t} %a, i32 {index}"
        yield t, f"%r = insertelement {t} %a, {t.lane} %x, i32 {index}"
    yield t, splat(t, "%x", "%r")
    yield t, f"%t = icmp eq i32 %i, 1\n%r = select i1 %t, {t} %a, {t} %b"
    yield t, f"%r = call {t} @pass.{t.suffix}(i32 %i, {t} %a, {t} %b)"
    for mask in shuffle_masks(t.lanes):
        indices = Vector(len(mask), "i32")
        yield Vector(len(mask), t.lane), f"%r = shufflevector {t} %a, {t} %b, {indices} {indices.constant(mask)}"
    for values in ([-512] * t.lanes, [0x12345] * t.lanes, random.choices(range(-999, 999), k=t.lanes)):
        yield t, f"%r = freeze {t} {t.constant(f'{v % 999}.0' if t.is_float else v % 2**t.width for v in values)}"


def inputs(t, names):
    source = f"@{t.lane}_inputs" if t.is_float else "@integer_inputs"
    for name in names:
        yield f"%{name}.p = getelementptr i8, ptr {source}, i32 {64 * 'abcx'.index(name)}"
        yield f"%{name} = load {t.lane if name == 'x' else t}, ptr %{name}.p, align 8"
    yield f"%i = urem i32 %round, {t.lanes}"


@cache
def links(t):
    """The cases that give integers of a handy size, in groups."""
    groups = (
        [
            (result, body)
            for result, body in cases(t)
            if isinstance(result, Vector) and not result.is_float and 2 <= result.lanes <= 16 and "@pass" not in body
        ]
        for cases in (integer_cases, conversions, lane_cases)
    )
    return list(groups)


def chain(t):
    """Cases that each take the result of the one before, so that simplifications meet."""
    steps = []
    previous = "%a"
    for number in range(CHAIN_LENGTH):
        result, body = random.choice(random.choice(links(t)))
        step = "\n".join([*inputs(t, "bcx"), body])
        steps.append(re.sub(r"%(?!round|in\b)", f"%s{number}.", step).replace(f"%s{number}.a", previous))
        t, previous = result, f"%s{number}.r"
    return t, "\n".join([*steps, f"%r = freeze {t} {previous}"])


def cases_for(t):
    yield from (float_cases if t.is_float else integer_cases)(t)
    yield from conversions(t)
    yield from lane_cases(t)
    yield from (chain(t) for _ in range(CHAIN_COUNT) if not t.is_float and t.lanes <= 16)


def function(name, t, result, body):
    body = body.replace("%in", f"@{t.lane}_inputs" if t.is_float else "@integer_inputs")
    lines = [*inputs(t, "abcx"), body, f"store {result} %r, ptr %out", "ret void", "}"]
    return "\n".join([f"define internal void @{name}(ptr %out, i32 %round) {{", *lines])


def declarations(body):
    for head, arguments in re.findall(r"call (.*@llvm\S*)\((.*)\)", body):
        types = re.findall(r"(<\d+ x \w+>|i1(?= false))", arguments)
        yield f"declare {head}({', '.join(types)})"


def main():
    random.seed(1)
    count = 0
    entries = []
    declared = set()
    for kind in ("integer", *FLOAT_BITS):
        print(f"@{kind}_inputs = external global [256 x i8]")
    for argument in sys.argv[1:]:
        lanes, lane = argument.split("x")
        t = Vector(int(lanes), lane)
        print(f"define {t} @pass.{t.suffix}(i32 %i, {t} %a, {t} %b) {{\nret {t} %b\n}}")
        for result, body in cases_for(t):
            count += 1
            print(function(f"case{count}", t, result, body))
            entries.append(f"ptr @case{count}")
            declared.update(declarations(body))
    print(*sorted(declared), sep="\n")
    print(f"@cases = constant [{count + 1} x ptr] [{', '.join(entries)}, ptr null]")


main()
