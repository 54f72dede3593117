# usage: same-as-gnu.sh SOURCE SCRATCH FLAG...
# Fails unless hilo and GNU as give the same sections, contents, relocations and named symbols.
set -e
source=$1 scratch=$2
shift 2

mips-linux-gnu-as -W "$@" "$source" -o "$scratch.gnu.o"
hilo as -W "$@" "$source" -o "$scratch.o"
sh "$(dirname "$0")/same-object.sh" "$scratch.gnu.o" "$scratch.o"
