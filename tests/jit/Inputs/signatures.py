"""Prints a table of random signatures for signatures.c: `signatures.py SEED COUNT`."""

import random
import sys
from dataclasses import dataclass

SCALARS = {
    "b": "int8_t", "B": "uint8_t", "h": "int16_t", "H": "uint16_t", "i": "int32_t", "I": "uint32_t",
    "l": "int64_t", "L": "uint64_t", "f": "float", "d": "double", "p": "void *",
}  # fmt: skip


@dataclass
class Type:
    name: str
    description: str
    leaves: list[str]  # the paths of the members that must arrive, which padding need not


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.count = 0

    def define(self, before: str, after: str = "") -> str:
        self.count += 1
        print(f"typedef {before} t{self.count}{after};")
        return f"t{self.count}"

    def record(self, keyword: str, members: list[Type]) -> Type:
        fields = " ".join(f"{member.name} m{i};" for i, member in enumerate(members))
        description = ("{" if keyword == "struct" else "<") + "".join(member.description for member in members) + "."
        leaves = [f".m{i}{leaf}" for i, member in enumerate(members) for leaf in member.leaves]
        return Type(self.define(f"{keyword} {{ {fields} }}"), description, leaves)

    def type(self, depth: int) -> Type:
        kind = self.random.random() * (1, 0.75, 0.5)[depth]
        letter = self.random.choice("bBhHiIlLpfffdddd")
        if kind < 0.03 and letter != "p":
            return Type(self.define(SCALARS[letter], " __attribute__((vector_size(16)))"), f"v{letter}", [""])
        if kind < 0.5:
            return Type(SCALARS[letter], letter, [""])
        if kind < 0.62 and depth:
            length = self.random.randint(1, 7)
            return Type(self.define(SCALARS[letter], f"[{length}]"), f"[{length}{letter}", [""])
        members = [self.type(depth + 1) for _ in range(self.random.choice([1, 1, 2, 2, 3, 5]))]
        return self.record("struct" if self.random.random() < 0.85 else "union", members)

    def signature(self, n: int) -> str:
        result, *parameters = members = [self.type(0) for _ in range(self.random.randint(2, 10))]
        record = self.record("struct", members)
        numbers = range(1, len(members))
        formals = ", ".join(f"{parameter.name} a{i}" for i, parameter in zip(numbers, parameters, strict=True))
        stores = " ".join(f"r->m{i} = a{i};" for i in numbers)
        actuals = ", ".join(f"r->m{i}" for i in numbers)
        equal = " && ".join(f"!memcmp(&(*a){leaf}, &(*b){leaf}, sizeof (*a){leaf})" for leaf in record.leaves)
        print(f"""
static {result.name} callee{n}({formals}) {{ {record.name} *r = (void *)received; {stores} return r->m0; }}
static void call{n}(hilo_entry *f, void *p) {{ {record.name} *r = p; r->m0 = ((__typeof__(callee{n}) *)f)({actuals}); }}
static bool equal{n}(const void *p, const void *q) {{ const {record.name} *a = p, *b = q; return {equal}; }}""")
        return f'{{"{record.description}", sizeof({record.name}), call{n}, (hilo_entry *)callee{n}, equal{n}}}'


generator = Generator(int(sys.argv[1]))
rows = [generator.signature(n) for n in range(int(sys.argv[2]))]
print("static const signature signatures[] = {", ",\n".join(rows), "};")
