"""Prints a C program that calls every builtin of MSA or of DSP, as LLVM's headers list them.

hilo and GCC (with -DPEER) both compile it, and compare-builtins.h compares the two on the same inputs.
"""

import re
import subprocess
import sys
from pathlib import Path

ALIASES = {"mips_v2q15": "v2i16", "mips_v4q7": "v4i8", "mips_q31": "i32"}
NOT_IN_GCC = re.compile(r"ldr_|str_|d?lsa$")
# GCC 12 exchanges the last two operands of these: wrongly for fexdo.w, and for the others it decides which NaN wins.
TURNED_BY_GCC = {"fexdo_w", "fmadd_w", "fmadd_d", "fmsub_w", "fmsub_d"}
LANE_BITS = {"b": 8, "h": 16, "w": 32, "d": 64}


def signatures(extension):
    headers = subprocess.check_output(["llvm-config", "--includedir"], text=True).strip()
    text = Path(headers, "llvm/IR/IntrinsicsMips.td").read_text()
    pattern = rf'ClangBuiltin<"__builtin_{extension}_(\w+)">,\s*\w*Intrinsic<\s*\[(.*?)\],\s*\[(.*?)\]'
    for name, *lists in re.findall(pattern, text, re.DOTALL):
        results, arguments = (re.findall(r"(?:llvm_)?(\w+)_ty", each) for each in lists)
        if not NOT_IN_GCC.match(name):
            yield name, bool(results), [ALIASES.get(each, each) for each in arguments]


def msa_numbers(name, index):
    """The values to try for an integer argument; None stands for a variable."""
    if name.endswith("cmsa"):
        return [1] if index == 0 else [2, 3]
    bits = LANE_BITS[name[-1]]
    for pattern, values in (
        (r"(ld|st)_", [0, bits // 8, -32]),
        (r"(copy|insve|sldi|splati)", [0, 128 // bits - 1]),
        (r"insert", [0, 128 // bits - 1] if index == 1 else [None]),
        (r"(fill|sld|splat)_", [None]),
        (r"ldi", [-128, 127] if bits == 8 else [-512, 511]),
        (r"(andi|n?ori|xori|bmn?zi|bseli|shf)_", [0x1B, 0xC5]),
        (r"(ceqi|\w+i_s)_", [-16, 0, 15]),
        (r"(addvi|subvi|\w+i_u)_", [0, 31]),
    ):
        if re.match(pattern, name):
            return values
    return [0, 3, bits - 1]


def dsp_numbers(name, index, count):
    for pattern, values in (
        (r"(lbux|lhx|lwx)", [-4, 8]),
        (r"(rddsp|wrdsp)", [1, 2, 4, 8, 16, 63]),
        (r"balign", [1, 2, 3]),
        (r"(append|prepend|precr_sra)", [0, 1, 31]),
        (r"shilo", [-32, 5, 31, None]),
        (r"repl", [0, 255, None]),
        (r"(sh|ext)", [0, 7, None]),
    ):
        if index == count - 1 and re.match(pattern, name):
            return values
    return [None]


def calls(extension, name, arguments):
    choices = []
    for index, kind in enumerate(arguments):
        numbers = [None]
        if kind == "i32":
            numbers = msa_numbers(name, index) if extension == "msa" else dsp_numbers(name, index, len(arguments))
        variable = "&all[4]" if kind == "ptr" else f"all[{index}].{kind}"
        choices.append([variable if number is None else str(number) for number in numbers])
    for turn in range(max(map(len, choices), default=1)):
        listed = [each[turn % len(each)] for each in choices]
        if name in TURNED_BY_GCC:
            listed[-2:] = [f"TURNED({listed[-2]}, {listed[-1]})"]
        yield f"__builtin_{extension}_{name}({', '.join(listed)})"


def main():
    extension = sys.argv[1]
    cases = [
        (call, has_result)
        for name, has_result, arguments in signatures(extension)
        for call in calls(extension, name, arguments)
    ]
    print('#include "compare-builtins.h"')
    for number, (call, has_result) in enumerate(cases):
        # GCC drops a compare that nothing reads.
        body = f"KEEP({call})" if has_result else f"{call}; KEEP(__builtin_mips_rddsp(16))" if "cmp" in call else call
        print(f"static void case{number}(cell *all) {{ {body}; }}")
    print("const test TESTS[] = {")
    for number, (call, _) in enumerate(cases):
        print(f'    {{"{call}", case{number}}},')
    print("    {0}};")


main()
