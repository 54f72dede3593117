"""Writes a random program in LLVM IR, with what Csmith never makes: odd widths, vectors, floats, irreducible loops,
atomics and more live values than registers.

The program has no undefined behaviour and prints checksums that do not depend on the machine.  Its variables are stack
slots; `opt -passes=mem2reg` turns them into phis.
"""

import argparse
import random
from functools import reduce

from expressions import ARRAY_LENGTH, BYTE_COUNT, Expressions, Signature
from writer import DOUBLE, I1, I8, I16, I32, I64, POINTER, Type, Value, Writer

WORDS = [I8, I16, I32, I32, I64]
ODD = [Type(f"i{width}") for width in (1, 3, 7, 13, 17, 24, 31, 33, 48, 63, 65, 96, 127, 128, 128, 200)]
FLOATS = [Type(name) for name in ("half", "float", "float", "float", "double", "double", "double")]
MSA = [Type(scalar, 128 // Type(scalar).width) for scalar in ("i8", "i16", "i32", "i64", "float", "double")]
DSP = [Type("i8", 4), Type("i16", 2)]
ODD_VECTORS = [
    Type(scalar, lanes) for scalar in ("i8", "i16", "i32", "i64", "float", "double") for lanes in (2, 3, 4, 8)
]
# A program draws its types from one of these, so that its values meet without conversions.
THEMES = [
    WORDS,
    WORDS + ODD,
    WORDS + FLOATS * 2,
    MSA,
    DSP * 3 + WORDS,
    MSA + ODD_VECTORS,
    WORDS * 3 + ODD + FLOATS + MSA + [Type("fp128")] * 3,
]
UPDATES = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap"]
ATTRIBUTES = ["", "", "", "optsize", "minsize optsize", '"frame-pointer"="all"']

SUPPORT = """
@one = global i16 1
@total = global i32 0
declare i32 @putchar(i32)
define internal void @print(i32 %value) {
entry:
  br label %loop
loop:
  %shift = phi i32 [0, %entry], [%next, %loop]
  %rest = lshr i32 %value, %shift
  %digit = and i32 %rest, 15
  %letter = add i32 %digit, 97
  call i32 @putchar(i32 %letter)
  %next = add i32 %shift, 4
  %done = icmp eq i32 %next, 32
  br i1 %done, label %end, label %loop
end:
  call i32 @putchar(i32 10)
  ret void
}"""


class Function(Expressions):
    def assign(self, value: Value) -> None:
        slot = self.rng.choice(self.variables)
        self.do(f"store {self.convert(value, slot.type)}, ptr {slot.name}")

    def assignment(self) -> None:
        slot = self.rng.choice(self.variables)
        self.do(f"store {self.expression(slot.type, self.rng.randrange(4))}, ptr {slot.name}")

    def array_store(self) -> None:
        kind = self.rng.choice(self.types)
        self.do(f"store {self.expression(kind, 2)}, ptr {self.place(kind)}")

    def word_store(self) -> None:
        kind, place = self.word_place()
        self.do(f"store {self.as_little_endian(self.expression(kind, 1))}, ptr {place}")

    def fill_or_copy(self, name: str, target: str, source: Value, size: Value) -> None:
        name += ".p0.p0.i32" if source.type == POINTER else ".p0.i32"
        self.declarations.add(f"declare void @llvm.{name}(ptr, {source.type}, i32, i1)")
        self.do(f"call void @llvm.{name}(ptr {target}, {source}, {size}, i1 false)")

    def block_move(self) -> None:
        alignment = self.rng.choice([1, 2, 4, 8])
        size = Value(I32, str(self.rng.randrange(self.rng.choice([12, 48]))))
        size = self.binary("and", self.variable(I32), 31) if self.rng.random() < 0.15 else size
        name, target = self.rng.choice(["memset", "memmove", "memcpy"]), self.byte_place(alignment)
        source = self.expression(I8, 0) if name == "memset" else Value(POINTER, self.byte_place(1))
        if name == "memcpy":
            source = Value(POINTER, self.element(I8, "@bytes", f"i32 {BYTE_COUNT - 48}"))
        self.fill_or_copy(name, f"align {alignment} {target}", source, size)

    def atomic(self) -> None:
        kind = self.rng.choice([I8, I16, I32])
        place = self.element(kind, f"@atomic.{kind}", self.binary("and", self.expression(I32, 0), 3))
        order, value = self.rng.choice(["monotonic", "seq_cst"]), self.expression(kind, 1)
        if self.rng.random() < 0.7:
            self.assign(self.put(kind, f"atomicrmw {self.rng.choice(UPDATES)} ptr {place}, {value} {order}"))
            return
        guess = self.select(self.condition(0, 0), self.load(kind, place), self.variable(kind))
        pair = self.put(Type(f"{{{kind}, i1}}"), f"cmpxchg ptr {place}, {guess}, {value} {order} {order}")
        self.assign(self.put(kind, f"extractvalue {pair}, 0"))
        self.assign(self.put(I1, f"extractvalue {pair}, 1"))

    def variadic_call(self) -> None:
        kinds = self.rng.choices([I32, I64, DOUBLE], k=self.rng.randrange(1, 11))
        name = f"@sum.{'.'.join(map(str, kinds))}"
        if not any(f"{name}(" in each for each in self.declarations):
            self.declarations.add(variadic_function(Writer(self.rng, self.declarations), name, kinds))
        arguments = ", ".join(str(self.expression(kind, 0)) for kind in kinds)
        self.assign(self.put(I32, f"call i32 (i32, ...) {name}({self.variable(I32)}, {arguments})"))

    def statements(self, most: int) -> None:
        weights = {self.assignment: 28, self.array_store: 4, self.word_store: 4, self.block_move: 1, self.atomic: 1}
        weights |= {self.variadic_call: 0.3}
        for statement in self.rng.choices(list(weights), list(weights.values()), k=self.rng.randint(0, most)):
            statement()

    def counted_loop(self, name: str) -> None:
        """Two arrays walked by one counter, as strength reduction expects them."""
        counter, first, second = self.rng.choice(WORDS), self.rng.choice(self.types), self.rng.choice(self.types)
        step, flag = self.rng.choice([1, 1, -1, 2]), self.rng.choice(["", "nsw"])
        count = self.binary("add", self.binary("and", self.expression(counter, 0), 3), 1)
        start = self.binary("add", self.binary("and", self.expression(counter, 0), 1), 6)
        end = self.binary("add", start, self.binary("mul", count, step))
        self.lines.append(f"  br label %{name}.before\n{name}.before:\n  br label %{name}\n{name}:")
        index = self.put(counter, f"phi {counter} [{start.name}, %{name}.before], [%{name}.next, %{name}]")
        near = self.binary(f"add {flag}", index, self.rng.randrange(-2, 3))
        value = self.convert(self.load(first, self.element(first, self.array(first), near)), second)
        value = self.binary("fadd" if second.is_float else "add", value, self.variable(second))
        self.do(f"store {value}, ptr {self.element(second, self.array(second), index)}")
        if self.rng.random() < 0.3:
            self.assign(self.binary("mul", self.convert(near, self.rng.choice([I32, I64])), self.rng.randrange(-9, 99)))
        self.statements(self.rng.choice([0, 2]))
        self.do(f"%{name}.next = add {flag} {index}, {step}")
        test = self.rng.choice(["eq", "eq", "sge" if step > 0 else "sle"])
        done = self.binary(f"icmp {test}", Value(counter, f"%{name}.next"), end)
        self.lines.append(f"  br {done}, label %{name}.after, label %{name}\n{name}.after:")

    def terminator(self, index: int, count: int) -> None:
        """Jumps forwards or, while fuel lasts, anywhere; so loops have several entries."""
        lowest = self.rng.choice([0, index + 1])

        def label() -> str:
            return f"label %b{self.rng.choice([index + 1, self.rng.randint(lowest, count)])}"

        if not lowest:
            fuel = self.binary("sub", self.load(I32, "%fuel"), 1)
            self.do(f"store {fuel}, ptr %fuel")
            self.do(f"br {self.binary('icmp slt', fuel, 0)}, label %b{index + 1}, label %b{index}.on\nb{index}.on:")
        if self.rng.random() < 0.75:
            self.do(f"br {self.condition(0, 2)}, {label()}, {label()}")
            return
        kind, spread = Type(self.rng.choice(["i8", "i13", "i32", "i32", "i64", "i128"])), self.rng.choice([8, 32, 64])
        base, stride = self.rng.choice([-3, 0, 100, (1 << kind.width - 1) - 4]), self.rng.choice([1, 1, 3])
        value = self.binary(
            "add", self.binary("mul", self.binary("and", self.variable(kind), spread - 1), stride), base
        )
        numbers = self.rng.sample(range(spread), self.rng.randrange(1, min(spread, 14)))
        cases = " ".join(f"{kind} {(base + number * stride) % (1 << kind.width)}, {label()}" for number in numbers)
        self.do(f"switch {value}, {label()} [{cases}]")

    def enter(self, parameters: list[Value]) -> None:
        self.lines += [f"  {slot.name} = alloca {slot.type}" for slot in self.variables]
        self.do(f"%fuel = alloca i32\n  store i32 {self.rng.randrange(2, 10)}, ptr %fuel")
        if self.rng.random() < 0.15:
            self.do("%far = alloca [40000 x i8]\n  store volatile i8 0, ptr %far")
        size = self.rng.choice(
            [f"i32 {BYTE_COUNT}"] * 6 + [str(self.binary("add", self.load(I16, "@one"), BYTE_COUNT))]
        )
        self.do(f"%bytes = alloca i8, {size}, align {self.rng.choice([8, 8, 8, 16, 64])}")
        self.fill_or_copy("memcpy", "%bytes", Value(POINTER, "@bytes"), Value(I32, str(BYTE_COUNT)))
        for slot in self.variables:
            fitting = [each for each in parameters if each.type == slot.type]
            first = self.rng.choice([*parameters, *fitting * 4, self.constant(slot.type)])
            self.do(f"store {self.convert(first, slot.type)}, ptr {slot.name}")
        self.do(f"%either = select {self.variable(I1)}, ptr %bytes, ptr @bytes\n  br label %b0")

    def leave(self, signature: Signature) -> None:
        total = self.load(I32, "@total")
        for slot in self.rng.sample(self.variables, len(self.variables) * 3 // 4):
            total = self.digest(total, self.load(slot.type, slot.name))
        self.do(f"store {total}, ptr @total")
        if len(signature.results) == 1:
            self.do(f"ret {self.variable(signature.results[0])}")
            return
        whole = Value(Type(signature.result), "poison")
        for index, kind in enumerate(signature.results):
            whole = self.put(whole.type, f"insertvalue {whole}, {self.variable(kind)}, {index}")
        self.do(f"ret {whole}")

    def write(self, signature: Signature) -> str:
        parameters = [Value(kind, f"%p{index}") for index, kind in enumerate(signature.parameters)]
        self.enter(parameters)
        count = self.rng.randrange(1, 9)
        for index in range(count):
            self.lines.append(f"b{index}:")
            self.statements(5)
            if self.rng.random() < 0.3:
                self.counted_loop(f"loop{index}")
            self.terminator(index, count)
        self.lines.append(f"b{count}:")
        self.leave(signature)
        head = f"define {self.rng.choice(['', 'internal', 'dso_local'])} {signature.convention} {signature.result}"
        head += f" @{signature.name}({signature.list_of(parameters)}) {self.rng.choice(ATTRIBUTES)} {{"
        return "\n".join([head, *self.lines, "}"])


def variadic_function(writer: Writer, name: str, kinds: list[Type]) -> str:
    writer.declarations.add("declare void @llvm.va_start.p0(ptr)")
    writer.do("%list = alloca [4 x i64], align 8\n  call void @llvm.va_start.p0(ptr %list)")
    total = Value(I32, "%first")
    for kind in kinds:
        total = writer.digest(total, writer.put(kind, f"va_arg ptr %list, {kind}"))
    return "\n".join([f"define internal i32 {name}(i32 %first, ...) {{", *writer.lines, f"  ret {total}\n}}"])


def random_signature(rng: random.Random, name: str, types: list[Type]) -> Signature:
    parameters = rng.choices(types, k=rng.randrange(12))
    extensions = [rng.choice(["", "signext", "zeroext"]) if kind in WORDS else "" for kind in parameters]
    results = rng.choices(types, k=rng.choice([1, 1, 1, 2, 3]))
    return Signature(name, parameters, extensions, results, rng.choice(["", "fastcc"]))


def array(writer: Writer, name: str, kind: Type, length: int) -> str:
    elements = ", ".join(str(writer.constant(kind)) for _ in range(length))
    return f"{name} = {writer.rng.choice(['', 'internal'])} global [{length} x {kind}] [{elements}], align 64"


def program(seed: int, function_count: int = 6) -> str:
    rng = random.Random(seed)
    types = list(dict.fromkeys([I32, *rng.choices(rng.choice(THEMES), k=rng.choice([2, 4, 8]))]))
    main = Writer(rng, set())
    texts = [SUPPORT, array(main, "@bytes", I8, BYTE_COUNT)]
    texts += [array(main, f"@atomic.{kind}", kind, 4) for kind in (I8, I16, I32)]
    texts += [array(main, f"@memory{index}", kind, ARRAY_LENGTH + 2) for index, kind in enumerate(types)]
    signatures: list[Signature] = []
    for index in range(function_count):
        signature = random_signature(rng, f"f{index}", types)
        texts.append(Function(rng, main.declarations, types, signatures[:2]).write(signature))
        signatures.append(signature)
        for _ in range(3):
            results = signature.call(main, [main.constant(kind) for kind in signature.parameters])
            main.do(f"call void @print({reduce(main.digest, results, main.load(I32, '@total'))})")
    text = "\n".join([*sorted(main.declarations), *texts, "define i32 @main() {", *main.lines, "  ret i32 0\n}\n"])
    # A function whose address is never taken may get a convention of its own.
    called = [each.name for each in signatures if f"@{each.name}.address" in text]
    return text + "".join(f"@{name}.address = global ptr @{name}\n" for name in called)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seed", type=int)
    print(program(parser.parse_args().seed))
