"""For each argument, a list of flags, compares the MIPS macros of `hilo cc` with GCC's."""

import re
import subprocess
import sys

MACHINE = re.compile(r"#define _*(mips|MIPS|R[34]000|LANGUAGE|OCTEON|ABI[ON6])")
# clang's own additions, and the one default of Debian's GCC that hilo does not share.
IGNORED = re.compile(r"__mips_[on](32|64) |__mips64__|_MIPS_SPFPSET|__mips_no_lxc1_sxc1")


def macros(*command):
    text = subprocess.check_output([*command, "-dM", "-E", "-"], input="", text=True)
    return {line for line in text.splitlines() if MACHINE.match(line) and not IGNORED.search(line)}


differs = False
for flags in sys.argv[1:]:
    ours = macros("hilo", "cc", "--target=mips-linux-gnu", *flags.split())
    theirs = macros("mips-linux-gnu-gcc", *flags.split())
    if ours != theirs:
        print(f"{flags}: only hilo has {sorted(ours - theirs)}, only GCC has {sorted(theirs - ours)}")
        differs = True
sys.exit(differs)
