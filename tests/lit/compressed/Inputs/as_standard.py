"""Stands in for `hilo llc -filetype=asm`, so that microMIPS code can be tested on a processor that lacks the mode.

It compiles as microMIPS, checks that hilo and GNU as encode the text alike, and then respells it as standard code.
"""

import re
import subprocess
import sys
from pathlib import Path

SAME_BUT_FOR_SLOT = {"bals": "bal", "jals": "jal", "jalrs": "jalr"}
WITHOUT_SLOT = {"bc": "b", "beqzc": "beqz", "bnezc": "bnez", "jrc": "jr"}


def run(*command: str | Path) -> bytes:
    return subprocess.check_output(command)


def linked_code(tools: str, module: Path) -> bytes:
    """GNU as leaves microMIPS's branches to the linker.  Each pads the section's end in its own way."""
    library, code = module.with_suffix(".so"), module.with_suffix(".bin")
    run(f"{tools}-ld", "-shared", "-T", Path(__file__).with_name("layout.ld"), module, "-o", library)
    run(f"{tools}-objcopy", "-Obinary", "-j.text", library, code)
    return code.read_bytes().rstrip(b"\x00\x0c")


def compare_encodings(compile_as: list[str], text: Path) -> None:
    ours, theirs = text.with_suffix(".hilo.o"), text.with_suffix(".gas.o")
    run(*compile_as, "-filetype=obj", "-o", ours)
    tools = "mipsel-linux-gnu" if ours.read_bytes()[5] == 1 else "mips-linux-gnu"
    run(f"{tools}-as", "--fatal-warnings", "-mno-fix-loongson3-llsc", text, "-o", theirs)
    if linked_code(tools, ours) != linked_code(tools, theirs):
        sys.exit(f"{ours} and {theirs} have different code")


def listed_registers(ranges: list[str]) -> list[int]:
    numbers = [re.findall(r"\d+", each.replace("ra", "31").replace("fp", "30").replace("zero", "0")) for each in ranges]
    return [number for ends in numbers for number in range(int(ends[0]), int(ends[-1]) + 1)]


def accesses(mnemonic: str, registers: list[int], place: str) -> list[str]:
    offset, base = place.split("(")
    return [f"{mnemonic} ${register}, {int(offset) + 4 * i}({base}" for i, register in enumerate(registers)]


def respell(line: str) -> list[str]:
    mnemonic, _, rest = line.strip().partition("\t")
    operands = rest.split(", ")
    if mnemonic in SAME_BUT_FOR_SLOT:
        return [f"{SAME_BUT_FOR_SLOT[mnemonic]} {rest}"]
    if mnemonic in WITHOUT_SLOT:
        return [f"{WITHOUT_SLOT[mnemonic]} {rest}", "nop"]
    if mnemonic == "jraddiusp":
        return ["jr $ra", f"addiu $sp, $sp, {rest}"]
    if mnemonic == "movep":
        return [f"move {operands[i]}, {operands[i + 2]}" for i in range(2)]
    if mnemonic in ("lwm", "swm"):
        return accesses(mnemonic[:2], listed_registers(operands[:-1]), operands[-1])
    if mnemonic in ("lwp", "swp"):
        first = listed_registers(operands[:1])[0]
        return accesses(mnemonic[:2], [first, first + 1], operands[1])
    return [] if (mnemonic, rest) == (".set", "micromips") else [line]


def main() -> None:
    *arguments, _, output = sys.argv[1:]
    text = Path(output)
    compile_as = ["hilo", "llc", "-mmicromips", *arguments]
    run(*compile_as, "-o", text)
    compare_encodings(compile_as, text)
    text.write_text("".join(f"{new}\n" for line in text.read_text().splitlines() for new in respell(line)))


if __name__ == "__main__":
    main()
