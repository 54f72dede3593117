"""Random expressions over a function's variables.  None is poison, and none depends on the machine."""

import random
from dataclasses import dataclass

from writer import I1, I32, I64, Type, Value, Writer

ARITHMETIC = ["add", "sub", "mul", "and", "or", "xor"]
PAIRWISE = ["smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"]
CHECKED = ["sadd", "uadd", "ssub", "usub", "smul", "umul"]
REDUCTIONS = ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"]
ROUNDINGS = ["floor", "ceil", "trunc", "rint", "round", "roundeven"]
CONDITIONS = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]
OUTCOMES = ["oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une"]
ARRAY_LENGTH = 16
BYTE_COUNT = 160


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: list[Type]
    extensions: list[str]  # for each parameter: signext, zeroext or nothing
    results: list[Type]  # the members of a structure, if there are several
    convention: str

    @property
    def result(self) -> str:
        return f"{{{', '.join(map(str, self.results))}}}" if len(self.results) > 1 else str(self.results[0])

    def list_of(self, values: list[Value]) -> str:
        return ", ".join(f"{value.type} {way} {value.name}" for value, way in zip(values, self.extensions))

    def call(self, writer: Writer, arguments: list[Value]) -> list[Value]:
        callee = f"@{self.name}"
        if writer.rng.random() < 0.1:
            callee = writer.put(Type("ptr"), f"load volatile ptr, ptr @{self.name}.address").name
        result = writer.put(
            Type(self.result), f"call {self.convention} {self.result} {callee}({self.list_of(arguments)})"
        )
        if len(self.results) == 1:
            return [Value(self.results[0], result.name)]
        return [writer.put(kind, f"extractvalue {result}, {index}") for index, kind in enumerate(self.results)]


class Expressions(Writer):
    def __init__(self, rng: random.Random, declarations: set[str], types: list[Type], callees: list[Signature]) -> None:
        super().__init__(rng, declarations)
        self.types = types
        self.callees = callees
        self.variables = [Value(rng.choice(types), f"%v{index}") for index in range(rng.choice([2, 4, 8, 16, 40]))]

    def variable(self, kind: Type | None = None) -> Value:
        fitting = [each for each in self.variables if each.type == kind]
        slot = self.rng.choice(fitting if fitting and self.rng.random() < 0.8 else self.variables)
        return self.convert(self.load(slot.type, slot.name), kind or slot.type)

    def array(self, kind: Type) -> str:
        return f"@memory{self.types.index(kind)}"

    def place(self, kind: Type) -> str:
        index = self.binary("and", self.expression(self.rng.choice([I32, I64]), 0), ARRAY_LENGTH - 1)
        return self.element(kind, self.array(kind), index) + self.rng.choice(["", ", align 1"])

    def byte_place(self, alignment: int) -> str:
        """In the first 64 of some bytes that accesses of all sizes share."""
        offset = self.binary("and", self.expression(I32, 0), 64 - alignment)
        array = self.rng.choice(["@bytes", "%bytes", "%either"])
        if self.rng.random() < 0.5:
            return self.element(Type("i8"), array, f"i32 {self.rng.randrange(0, 24, alignment)}")
        return self.element(Type("i8"), array, offset)

    def word_place(self) -> tuple[Type, str]:
        size = self.rng.choice([1, 2, 4, 8])
        alignment = self.rng.choice([size, size, 1, min(size, 2)])
        return Type(f"i{8 * size}"), f"{self.byte_place(alignment)}, align {alignment}"

    def condition(self, lanes: int, depth: int) -> Value:
        kind = self.rng.choice([each for each in self.types if each.lanes == lanes] or self.types)
        kind = Type(kind.scalar, lanes)
        if depth and self.rng.random() < 0.3:
            first, second = self.condition(lanes, 0), self.condition(lanes, depth - 1)
            if self.rng.random() < 0.5:
                return self.binary(self.rng.choice(["and", "or", "xor"]), first, second)
            return self.select(first, *self.rng.sample([second, self.constant(second.type)], 2))
        test = f"fcmp {self.rng.choice(OUTCOMES)}" if kind.is_float else f"icmp {self.rng.choice(CONDITIONS)}"
        return self.binary(test, self.expression(kind, depth), self.expression(kind, 0))

    def arithmetic(self, left: Value, right: Value) -> Value:
        return self.binary(self.rng.choice(ARITHMETIC), left, right)

    def division(self, left: Value, right: Value) -> Value:
        if right.name.startswith("%") or right.type.lanes or right.name in ("0", "-1"):
            is_harmful = self.binary("icmp ult", self.binary("add", right, 1), 2)
            right = self.select(is_harmful, Value(left.type, left.type.splat(1)), right)
            if self.rng.random() < 0.3:
                right = Value(left.type, left.type.splat(self.rng.choice([2, 3])))
        return self.binary(self.rng.choice(["sdiv", "udiv", "srem", "urem"]), left, right)

    def count(self, value: Value) -> Value:
        width = value.type.width
        if self.rng.random() < 0.3:
            return self.binary("urem", value, width)
        return Value(value.type, value.type.splat(self.rng.randrange(width)))

    def shift(self, left: Value, right: Value) -> Value:
        return self.binary(self.rng.choice(["shl", "lshr", "ashr"]), left, self.count(right))

    def bit_field(self, left: Value, right: Value) -> Value:
        width = left.type.width
        position = self.rng.randrange(width)
        size = self.rng.randint(1, width - position)
        ones = (1 << size) - 1
        match self.rng.randrange(3):
            case 0:
                return self.binary("and", self.binary(self.rng.choice(["lshr", "ashr"]), left, position), ones)
            case 1:
                return self.binary(self.rng.choice(["lshr", "ashr"]), self.binary("shl", left, position), width - size)
        field = self.binary("shl", self.binary("and", right, ones), position)
        return self.binary("or", self.binary("and", left, ~(ones << position) % (1 << width)), field)

    def wide_product(self, left: Value, right: Value) -> Value:
        """A sum of products, or a product's upper half."""
        half = left.type.of(f"i{left.type.width // 2}")
        extension = self.rng.choice(["sext", "zext"])
        factors = [self.cast(extension, self.convert(each, half), left.type) for each in (right, self.variable(half))]
        product = self.binary("mul", *factors)
        if self.rng.random() < 0.3:
            return self.binary("lshr", product, half.width)
        return self.binary(self.rng.choice(["add", "sub"]), left, product)

    def integer_intrinsic(self, left: Value, right: Value) -> Value:
        kind, choose = left.type, self.rng.choice
        match self.rng.randrange(7):
            case 0 | 1:
                return self.overloaded(choose(PAIRWISE), left, right)
            case 2:
                return self.overloaded(choose(["abs", "ctlz", "cttz"]), left, Value(I1, "false"))
            case 3:
                return self.overloaded(choose(["ctpop", "bitreverse", "ctpop" if kind.width % 16 else "bswap"]), left)
            case 4:
                return self.overloaded(choose(["fshl", "fshr"]), left, choose([left, self.variable(kind)]), right)
            case 5:
                return self.intrinsic(f"{choose('su')}cmp.{kind.suffix}.{kind.suffix}", kind, left, right)
        return self.overloaded(f"{choose('su')}shl.sat", left, self.count(right))

    def checked(self, left: Value, right: Value) -> Value:
        """The operation with nsw or nuw is poison just where it is not chosen."""
        name, kind = self.rng.choice(CHECKED), left.type
        if name == "smul" and kind.width > 128:
            name = "umul"  # llc aborts on the other
        shape = f"{{{kind}, {kind.of('i1')}}}"
        pair = self.intrinsic(f"{name}.with.overflow.{kind.suffix}", kind, left, right, shape=shape)
        overflows = self.put(kind.of("i1"), f"extractvalue {shape} {pair.name}, 1")
        wrapped = self.put(kind, f"extractvalue {shape} {pair.name}, 0")
        if self.rng.random() < 0.5:
            return self.select(overflows, right, wrapped)
        return self.select(
            overflows, self.binary("xor", wrapped, 1), self.binary(f"{name[1:]} n{name[0]}w", left, right)
        )

    def float_arithmetic(self, left: Value, right: Value) -> Value:
        return self.binary(self.rng.choice(["fadd", "fsub", "fmul", "fdiv", "fadd", "fmul"]), left, right)

    def float_intrinsic(self, left: Value, right: Value) -> Value:
        match self.rng.randrange(3 if left.type.scalar == "fp128" else 8):
            case 0:
                return self.put(left.type, f"fneg {left}")
            case 1:
                return self.overloaded("fabs", left)
            case 2:
                return self.overloaded("copysign", left, self.without_nan(right))
            case 3:
                return self.overloaded(self.rng.choice(["minimum", "maximum"]), left, right)
            case 4:
                # Either zero may come out.
                return self.binary("fadd", self.overloaded(self.rng.choice(["minnum", "maxnum"]), left, right), "0.0")
            case 5:
                return self.overloaded(self.rng.choice([*ROUNDINGS, "sqrt"]), left)
            case 6 if left.type.width > 16:
                return self.overloaded("fma", left, right, self.variable(left.type))
        classes = Value(I32, str(self.rng.getrandbits(8) << 2 | self.rng.choice([0, 3])))
        return self.select(
            self.intrinsic(f"is.fpclass.{left.type.suffix}", left.type.of("i1"), left, classes), left, right
        )

    def permutation(self, left: Value, right: Value) -> Value:
        count = left.type.lanes
        lanes, start = range(count), self.rng.randrange(count)
        group = self.rng.choices(range(4), k=4)
        masks = [
            [start] * count,
            [lane + start for lane in lanes],
            [2 * lane + start % 2 for lane in lanes],
            [lane // 2 + lane % 2 * count + start % 2 * (count // 2) for lane in lanes],
            [(lane // 2 * 2 + lane % 2 * count + start % 2) % (2 * count) for lane in lanes],
            [(lane // 4 * 4 + group[lane % 4]) % count for lane in lanes],
            [lane + self.rng.choice([0, count]) for lane in lanes],
            self.rng.choices(range(2 * count), k=count),
        ]
        return self.shuffle(left, right, self.rng.choice(masks))

    def across_lanes(self, left: Value, right: Value) -> Value:
        scalar = Type(left.type.scalar)
        source, target = (self.binary("urem", self.variable(I32), left.type.lanes) for _ in range(2))
        if left.type.is_float or self.rng.random() < 0.5:
            lane = self.put(scalar, f"extractelement {right}, {source}")
        else:
            lane = self.intrinsic(f"vector.reduce.{self.rng.choice(REDUCTIONS)}.{right.type.suffix}", scalar, right)
        return self.put(left.type, f"insertelement {left}, {lane}, {target}")

    def regrouped(self, left: Value, right: Value) -> Value:
        """Adds in lanes of another width."""
        bits = left.type.width * left.type.lanes
        width = self.rng.choice([each for each in (1, 8, 16, 32, 64, bits) if bits % each == 0 and bits // each <= 16])
        other = Type(f"i{width}", bits // width if width < bits else 0)
        terms = [self.cast("bitcast", self.as_little_endian(each), other) for each in (left, right)]
        return self.as_little_endian(self.cast("bitcast", self.binary("add", *terms), left.type))

    def choice(self, left: Value, right: Value) -> Value:
        return self.select(self.condition(self.rng.choice([0, left.type.lanes]), self.rng.randrange(2)), left, right)

    def operations(self, kind: Type) -> dict:
        weights = {self.choice: 2}
        if kind.lanes:
            weights |= {self.permutation: 3, self.across_lanes: 1}
        if kind.is_float:
            return weights | {self.float_arithmetic: 8, self.float_intrinsic: 4}
        if kind.lanes and kind.width % 8 == 0:
            weights |= {self.regrouped: 1}
        if kind.width >= 3:
            weights |= {self.shift: 3, self.division: 1, self.bit_field: 2, self.wide_product: 1}
            weights |= {self.integer_intrinsic: 2, self.checked: 1}
        return weights | {self.arithmetic: 7}

    def call(self) -> Value:
        callee = self.rng.choice(self.callees)
        return self.rng.choice(callee.call(self, [self.expression(kind, 0) for kind in callee.parameters]))

    def expression(self, kind: Type, depth: int) -> Value:
        roll = self.rng.random()
        if not depth:
            return self.constant(kind) if roll < 0.35 else self.variable(kind)
        if roll < 0.06 and self.callees:
            return self.convert(self.call(), kind)
        if roll < 0.18:
            return self.convert(self.expression(self.rng.choice(self.types), depth - 1), kind)
        if roll < 0.21:
            return self.convert(self.condition(kind.lanes, depth - 1), kind)
        if roll < 0.25:
            return self.convert(self.as_little_endian(self.load(*self.word_place())), kind)
        if roll < 0.31 and kind in self.types:
            return self.load(kind, self.place(kind))
        weights = self.operations(kind)
        operation = self.rng.choices(list(weights), list(weights.values()))[0]
        return operation(self.expression(kind, depth - 1), self.expression(kind, self.rng.randrange(depth)))
