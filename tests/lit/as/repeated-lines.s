# The assembler remembers instructions by their text, so a change of meaning must make it forget.
#
# RUN: hilo as -mips32r2 %s -o %t.o 2>&1 | FileCheck %s --check-prefix=WARNING
# RUN: %same -mips32r2

        .set    noreorder
.irp value, 1, 2
        step = \value
        addiu   $2, $2, step
.endr
        mul     $2, $3, $4
        .set    mips2
        mul     $2, $3, $4
        .set    noat
        move    $1, $2
        .set    at
# WARNING: repeated-lines.s:[[@LINE+1]]:9: warning: $1 belongs to the assembler
        move    $1, $2
.macro move to, from
        .word   7
.endm
        move    $1, $2
# The last lines of a text are never remembered, so this one is long enough to stand for them.
