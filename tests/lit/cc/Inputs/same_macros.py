"""usage: same_macros.py TRIPLE FLAGS...

For each list of flags, compares `hilo cc` with that triple's GCC: the predefined macros, the standard integer types and
the folders that are searched for headers.
"""

import os
import re
import subprocess
import sys
import tempfile

# What belongs to a compiler rather than to the target, and what describes types or features that clang lacks.
ONLY_GCC = re.compile(
    r"__(GNUC|GNUG|GXX_ABI|VERSION|cpp_|DEC|FLT\d|FP_FAST_FMAF\d)|__U?(S|L|LL)?(FRACT|ACCUM)_|_[IF]BIT__"
    r"|__FLT_EVAL_METHOD|__GCC_(CON|DE)STRUCTIVE"
)
# clang defines much that GCC does not.  These are the ones that source would misread.
MISLEADING = re.compile(
    r"_*(mips(?!_[on](32|64)$|64__)|MIPS|R[34]000|LANGUAGE|OCTEON|ABI[ON6]|(PI[CE]|pi[ce])__|GCC_HAVE_SYNC"
    r"|FP_FAST|STDC_I|gnu_linux|FAST_MATH|NO_MATH|SSP|OPTIMIZE|NO_INLINE|CHAR_UNSIGNED|STRICT_ANSI|REENTRANT)"
)
TYPES = [f"{u}int{kind}{bits}_t" for u in ("", "u") for kind in ("", "_least", "_fast") for bits in (8, 16, 32, 64)]
LIMITS = [
    f"{name}_FAST{bits}_{end}"
    for name, end in (("INT", "MIN"), ("INT", "MAX"), ("UINT", "MAX"))
    for bits in (8, 16, 32)
]
SIZES = [
    f"sizeof({name})" for name in (*TYPES, "intmax_t", "intptr_t", "size_t", "wchar_t", "max_align_t", "long double")
]
VALUES = [*SIZES, "__alignof__(max_align_t)", "__WCHAR_MIN__", *(f"(int)({limit} % 1000003)" for limit in LIMITS)]
PROBE = f"""#include <stddef.h>
#include <stdint.h>
__attribute__((section("probe"))) int values[64] = {{{", ".join(VALUES)}}};
"""


def meaning(name, text):
    """Two spellings of one number or type give the same result."""
    if name.endswith("_TYPE__"):
        return sorted(set(text.split()) - {"int", "signed"})
    if name == "__WCHAR_MIN__":  # an expression; the probe of the types checks its value
        return None
    if name == "__STDCPP_DEFAULT_NEW_ALIGNMENT__":
        return text.rstrip("UL")
    text = re.sub(r"^\(\(double\)(.*)L\)$|^double\((.*)L\)$", r"\1\2", text.replace(" ", ""))
    if number := re.fullmatch(r"(0x[0-9a-f]+|\d+)(U?L*)", text):
        return int(number[1], 0), number[2]
    if number := re.fullmatch(r"([\d.]+)(e[-+]\d+)([FL]?)", text):
        return f"{float(number[1]):.6f}", number[2], number[3]
    return text


def describe(command):
    run = subprocess.run([*command, "-dM", "-E", "-v", "-"], input="", capture_output=True, text=True, check=True)
    macros = {name: meaning(name, text) for name, text in re.findall(r"#define (\S+) ?(.*)", run.stdout)}
    listed = re.search(r"#include <...> search starts here:\n(.*)End of search", run.stderr, re.DOTALL)
    folders = [os.path.realpath(folder) for folder in (listed[1].split() if listed else [])]
    macros["the folders"] = ["own" if re.search(r"/(clang|gcc-cross)/", folder) else folder for folder in folders]
    return macros


def types_of(command):
    """The values of PROBE in freestanding code, where the headers are the compiler's own."""
    with tempfile.NamedTemporaryFile() as output:
        subprocess.run([*command, "-c", "-o", output.name, "-"], input=PROBE, text=True, check=True)
        return subprocess.check_output(["llvm-readelf", "-x", "probe", output.name], text=True)


triple, differs = sys.argv[1], False
for flags in sys.argv[2:]:
    commands = [
        [*name, "-x", "c", *flags.split()] for name in (["hilo", "cc", f"--target={triple}"], [f"{triple}-gcc"])
    ]
    ours, theirs = map(describe, commands)
    if "-ffreestanding" in flags:
        ours["the types"], theirs["the types"] = map(types_of, commands)
    if re.search("loongson|gs", flags):  # hilo leaves their fused instructions unused, so its fma is not fast
        theirs = {name: value for name, value in theirs.items() if "FP_FAST" not in name}
    for name in sorted(ours.keys() | theirs.keys()):
        matters = not ONLY_GCC.search(name) if name in theirs else MISLEADING.match(name)
        got, expected = ours.get(name, "undefined"), theirs.get(name, "undefined")
        if matters and got != expected:
            print(f"{triple} {flags}: {name} is {got}, but for GCC {expected}")
            differs = True
sys.exit(differs)
