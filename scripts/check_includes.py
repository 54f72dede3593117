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
    "lto": ["driver"],
}


# The layers within a folder, likewise.  The headers that lie directly in that folder are shared by its layers, and so
# include none of them; the source files there run the layers, and may include any.
INNER_USES: dict[str, list[str]] = {
    "asm/text": [],
    "asm/values": ["asm/text"],
    "asm/instructions": ["asm/values"],
    "asm/expansions": ["asm/instructions"],
    "asm/directives": ["asm/expansions"],
    "asm/output": ["asm/directives"],
    "lower/legalise": [],
    "lower/assembly": ["lower/legalise"],
    "lower/calls": ["lower/legalise"],
    "lower/memory": ["lower/legalise"],
    "lower/numbers": ["lower/legalise"],
    "late/frame": [],
    "late/schedule": [],
    "late/branch": ["late/schedule"],
}

# Folders that call another folder and are called by it, and so form one layer with it.
PART_OF = {"lower/dsp": "lower/legalise", "lower/msa": "lower/legalise", "lower/mips16": "lower/calls"}


def reachable(layer: str, uses: dict[str, list[str]]) -> set[str]:
    return {layer}.union(*(reachable(used, uses) for used in uses[layer]))


def layer_of(path: Path) -> str | None:
    return path.relative_to(ROOT / "src").parts[0] if path.is_relative_to(ROOT / "src") else None


def inner_layer_of(path: Path) -> str | None:
    folder = "/".join(path.relative_to(ROOT / "src").parts[:2])
    folder = PART_OF.get(folder, folder)
    return folder if folder in INNER_USES else None


def forbidden_layer(path: Path, included: Path) -> str | None:
    """The layer of an included file, if the including file may not use it."""
    own, used = layer_of(path), layer_of(included)
    if not used:
        return None
    if own != used:
        return None if own and used in reachable(own, USES) else used
    own, used = inner_layer_of(path), inner_layer_of(included)
    if own:
        return None if used in reachable(own, INNER_USES) else used
    return None if path.suffix == ".c" else used


def faults(path: Path) -> Iterator[str]:
    name, own = path.relative_to(ROOT), layer_of(path)
    if own and own not in USES:
        yield f"{name}: error: the layer '{own}' is not in {Path(__file__).name}"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if include := INCLUDE.match(line):
            beside = path.parent / include[1]
            if used := forbidden_layer(path, (beside if beside.exists() else ROOT / "src" / include[1]).resolve()):
                yield f"{name}:{number}: error: {name.parent} may not include from {used}"


def main() -> int:
    folders = ["src", "include", "tools"]
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*") if path.suffix in (".c", ".h", ".def")]
    found = [fault for path in sorted(paths) for fault in faults(path)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
