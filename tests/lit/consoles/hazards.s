# The plugin that watches for missing interlocks stops each sequence that is one instruction too short, on just the
# architectures that lack the interlock, and passes it once it is padded.
#
# RUN: cc -O1 -shared -fPIC %root/tests/Inputs/hazards.c -o %t.so
# DEFINE: %{try} = sh %S/Inputs/try-hazard %s %t
# RUN: %{try} LOAD 1 1
# RUN: %{try} LOAD_IN_SLOT 1 1
# RUN: %{try} LOAD_OF_HALF_A_DOUBLE 1 1
# RUN: %{try} FROM_FPU 1 3
# RUN: %{try} TO_FPU 1 3
# RUN: %{try} COMPARE 1 3
# RUN: %{try} CONTROL 2 3
# RUN: %{try} HI_LO 2 4

        .macro  pair first, second
        \first
        .rept   GAP
        nop
        .endr
        \second
        .endm

        .set    noreorder
        .globl  __start
__start:
        lwl     $8, 3($sp)      # The two halves of an unaligned load need no gap.
        lwr     $8, 0($sp)
        nop
        .ifdef  LOAD
        pair    "lw $8, 0($sp)", "sw $8, 0($sp)"
        .endif
        .ifdef  LOAD_IN_SLOT
        b       1f
        pair    "lw $8, 0($sp); nop; 1:", "addu $9, $0, $8"
        .endif
        .ifdef  LOAD_OF_HALF_A_DOUBLE
        pair    "lwc1 $f3, 0($sp)", "mov.d $f0, $f2"
        .endif
        .ifdef  FROM_FPU
        pair    "mfc1 $8, $f0", "sll $9, $8, 1"
        .endif
        .ifdef  TO_FPU
        pair    "mtc1 $0, $f2", "add.s $f0, $f0, $f2"
        .endif
        .ifdef  COMPARE
        pair    "c.eq.s $f0, $f0", "bc1t 1f; nop; 1:"
        .endif
        .ifdef  CONTROL
        pair    "ctc1 $0, $31", "bc1t 1f; nop; 1:"
        .endif
        .ifdef  HI_LO
        pair    "mflo $8", "mult $9, $9"
        .endif
        li      $4, 0
        li      $2, 4001
        syscall
