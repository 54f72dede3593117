"""Holds hilo's table of attributes and metadata against LLVM.

vocabulary.py TABLE headers FOLDER   every word that LLVM's headers define is in the table, under its number
vocabulary.py TABLE modules FILE...  every word that these modules use is in the table
vocabulary.py TABLE refusals         hilo refuses what the table says that it does
"""

import re
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

table = Path(sys.argv[1]).read_text()
attributes = {
    name: int(code) for code, name in re.findall(r'^\w*ATTRIBUTE\((?:\w+,\s*)??(\d+),\s*"(\w+)"', table, re.M)
}
words = re.findall(r'^(OBEYED|IGNORED|REFUSED)\((\w+), "([^"]+)"', table, re.M)


def unknown(kind, names):
    assert names, f"no {kind} was found"
    return [f"{kind} {name}" for name in names if not any(k == kind and fnmatchcase(name, p) for _, k, p in words)]


def check_headers(folder):
    defined = re.findall(r'^def \w+\s*:\s*(\w+)<"([^"]+)"', (folder / "IR/Attributes.td").read_text(), re.M)
    names = [name for form, name in defined if "Str" not in form]
    codes = {
        int(code) for code in re.findall(r"ATTR_KIND_\w+ = (\d+)", (folder / "Bitcode/LLVMBitCodes.h").read_text())
    }
    kinds = re.findall(r'\(MD_\w+,\s*"([^"]+)"', (folder / "IR/FixedMetadataKinds.def").read_text())
    assert len(names) > 90
    faults = [f"attribute {name}" for name in names if name not in attributes]
    faults += [f"attribute number {code}" for code in codes ^ set(attributes.values())]
    faults += unknown("PROPERTY", [name for form, name in defined if "Str" in form])
    return faults + unknown("METADATA", kinds) + check_numbers(folder, defined)


def check_numbers(folder, defined):
    """The two headers spell a name alike, but for underscores and a few abbreviations."""
    numbers = re.findall(r"ATTR_KIND_(\w+) = (\d+)", (folder / "Bitcode/LLVMBitCodes.h").read_text())
    by_spelling = {name.replace("_", "").lower(): int(code) for name, code in numbers}
    identifiers = re.findall(r'^def (\w+)\s*:\s*\w+<"([^"]+)"', (folder / "IR/Attributes.td").read_text(), re.M)
    names = {name for form, name in defined if "Str" not in form}
    return [
        f"number of {name}"
        for identifier, name in identifiers
        if name in names
        and by_spelling.get(identifier.lower(), by_spelling.get(name.replace("_", ""))) != attributes[name]
    ]


def check_modules(paths):
    text = "\n".join(Path(path).read_text() for path in paths)
    groups = " ".join(re.findall(r"^attributes #\d+ = \{(.*)\}", text, re.M))
    groups = re.sub(r"allockind\(.*?\)", "", groups)
    faults = unknown("PROPERTY", {key for key, _ in re.findall(r'"([^"]*)"(="[^"]*")?', groups)})
    faults += unknown("MODULE_FLAG", set(re.findall(r'^!\d+ = !\{i32 \d, !"([^"]+)", ', text, re.M)))
    faults += unknown("METADATA", set(re.findall(r" !([A-Za-z][\w.]*) !\d", text)))
    return faults + unknown("NAMED_METADATA", set(re.findall(r"^!([a-z][\w.-]*) = ", text, re.M)))


FORMS = {
    "PROPERTY": 'define void @f() "{0}"="x" {{ ret void }}',
    "MODULE_FLAG": '!llvm.module.flags = !{{!0}}\n!0 = !{{i32 1, !"{0}", i32 1}}',
    "METADATA": "define void @f() !{0} !0 {{ ret void }}\n!0 = !{{i32 1}}",
    "NAMED_METADATA": "!{0} = !{{!0}}\n!0 = !{{}}",
}


def is_refused(module, name):
    result = subprocess.run(["hilo", "llc", "-mtriple=mips", "-o", "-"], input=module, capture_output=True, check=False)
    return result.returncode == 1 and f"'{name}' is not supported" in result.stderr.decode()


def check_refusals():
    cases = [(FORMS[kind], name.replace("*", "x")) for treatment, kind, name in words if treatment == "REFUSED"]
    cases += [
        ("declare void @f(ptr {0})", name) for name in re.findall(r'^REFUSED_ATTRIBUTE\(\d+, "(\w+)"', table, re.M)
    ]
    faults = [f"text with {name}" for form, name in cases if not is_refused(form.format(name).encode(), name)]
    for form in FORMS.values():
        name = next(name for each, name in cases if each == form)
        bitcode = subprocess.check_output(["llvm-as", "--disable-verify"], input=form.format(name).encode())
        faults += [] if is_refused(bitcode, name) else [f"bitcode with {name}"]
    return faults


checks = {
    "headers": lambda: check_headers(Path(sys.argv[3])),
    "modules": lambda: check_modules(sys.argv[3:]),
    "refusals": check_refusals,
}
sys.exit("\n".join(f"not as the table has it: {fault}" for fault in checks[sys.argv[2]]()) or None)
