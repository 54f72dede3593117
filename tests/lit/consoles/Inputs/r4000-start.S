/* Turns on the FPU with 64-bit registers, calls run(), and resets the Malta board, which ends qemu. */
#if _MIPS_SIM != _ABIO64
#error "not o64"
#endif
        .globl  start
start:  mfc0    $8, $12
        li      $9, 0x24000000          /* CU1 and FR */
        or      $8, $9
        mtc0    $8, $12
        la      $gp, _gp
        la      $sp, stack_top - 32
        jal     run
        li      $8, 0x42
        sw      $8, 0xbf000500
1:      b       1b
