"""Checks that includes point one way: from each layer of src/ to those below it, and from outside to the public API."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
INCLUDE = re.compile(r'\s*#\s*include\s+"([^"]+)"')

# What each layer may use, together with all that those may use.
USES: dict[str, list[str]] = {
    "base": [],
    "target": ["base"],
    "isa": ["target"],
    "obj": ["isa"],
    "mc": ["obj"],
    "asm": ["mc"],
    "disasm": ["mc"],
    "jit": ["mc"],
    "cfg": ["base"],
    "ir": ["cfg", "target"],
    "llvm": ["ir"],
    "analysis": ["ir"],
    "opt": ["analysis"],
    "legal": ["ir"],
    "abi": ["isa"],
    "mach": ["isa", "cfg"],
    "plan": ["analysis", "mach", "asm"],
    "lower": ["legal", "abi", "plan"],
    "select": ["lower"],
    "regalloc": ["mach"],
    "late": ["mach", "abi", "asm"],
    "compress": ["late"],
    "debug": ["mach", "ir"],
    "emit": ["debug", "plan", "abi"],
    "driver": ["disasm", "jit", "llvm", "opt", "select", "regalloc", "compress", "emit"],
    "builder": ["driver"],
}


def reachable(layer: str) -> set[str]:
    return {layer}.union(*map(reachable, USES[layer]))


def layer_of(path: Path) -> str | None:
    return path.relative_to(ROOT / "src").parts[0] if path.is_relative_to(ROOT / "src") else None


def faults(path: Path) -> Iterator[str]:
    name, own = path.relative_to(ROOT), layer_of(path)
    if own and own not in USES:
        yield f"{name}: error: the layer '{own}' is not in {Path(__file__).name}"
        return
    allowed = reachable(own) if own else set()
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if include := INCLUDE.match(line):
            beside = path.parent / include[1]
            used = layer_of((beside if beside.exists() else ROOT / "src" / include[1]).resolve())
            if used and used not in allowed:
                yield f"{name}:{number}: error: {own or name.parts[0]} may not include from {used}"


def main() -> int:
    folders = ["src", "include", "tools"]
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".def")]
    found = [fault for path in sorted(paths) for fault in faults(path)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
