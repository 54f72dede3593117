# usage: same-object.sh FIRST SECOND [PATTERN]
# Fails unless two objects have the same header, sections, contents, relocations and named symbols.  Lines about the
# sections that match the pattern are left out.
set -e

# The order of sections and symbols is free, so each line gets the name of its part and is sorted by that.
describe() {
    mips-linux-gnu-objdump -phtsrw "$1" | awk '
        /file format|^no symbols|^$/ { next }
        /^Contents of|^RELOCATION|^SYMBOL|^Sections/ { part = $0; next }
        part ~ /^Sections/ { $1 = $6 = "" }
        part ~ /^SYMBOL/ && $3 == "d" || part ~ /section .group/ { next }
        { print part, (part ~ /^S/ ? "" : "|"), $0 }' | grep -Ev "${2:-^$}" | sort -s -t '|' -k 1,1 >"$1.txt"
}

describe "$1" "$3"
describe "$2" "$3"
diff -u "$1.txt" "$2.txt"
