# usage: same-as-gnu.sh SOURCE SCRATCH FLAG...
# Fails unless hilo and GNU as give the same sections, contents, relocations and named symbols.
set -e
source=$1 scratch=$2
shift 2

# The order of sections and symbols is free, so each line gets the name of its part and is sorted by that.
describe() {
    mips-linux-gnu-objdump -phtsrw "$1" | awk '
        /file format|^no symbols|^$/ { next }
        /^Contents of|^RELOCATION|^SYMBOL|^Sections/ { part = $0; next }
        part ~ /^Sections/ { $1 = $6 = "" }
        part ~ /^SYMBOL/ && $3 == "d" || part ~ /section .group/ { next }
        { print part, (part ~ /^S/ ? "" : "|"), $0 }' | sort -s -t '|' -k 1,1
}

mips-linux-gnu-as -W "$@" "$source" -o "$scratch.gnu.o"
hilo as -W "$@" "$source" -o "$scratch.o"
describe "$scratch.gnu.o" > "$scratch.gnu.txt"
describe "$scratch.o" > "$scratch.txt"
diff -u "$scratch.gnu.txt" "$scratch.txt"
