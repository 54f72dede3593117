# Completion of hilo for bash.  The commands and flags are read from hilo's own help.
# shellcheck shell=bash

_hilo() {
    local words
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$1" --help | sed -n 's/^  \([a-z+]\+\) .*/\1/p')"
    elif [[ $2 == -* ]]; then
        words=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | grep -oE -- '(^| )--?[A-Za-z][A-Za-z0-9_-]*')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${words-}" -- "$2")
}

complete -o default -F _hilo hilo
