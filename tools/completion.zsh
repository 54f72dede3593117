#compdef hilo
# Completion of hilo for zsh.  The commands and flags are read from hilo's own help.

if ((CURRENT == 2)); then
    compadd -- --help --version $($words[1] --help | sed -n 's/^  \([a-z+]\+\) .*/\1/p')
elif [[ $PREFIX == -* ]]; then
    compadd -- $($words[1] $words[2] --help 2>/dev/null | grep -oE -- '(^| )--?[A-Za-z][A-Za-z0-9_-]*')
else
    _files
fi
