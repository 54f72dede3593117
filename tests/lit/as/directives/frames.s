# Call frames, in both tables.
#
# RUN: %same -32 -mips32r2
# RUN: %same -64 -EL -KPIC

        .cfi_sections .eh_frame,.debug_frame
        .cfi_startproc
        .cfi_personality 0x80,p
        .cfi_lsda 0,l
        nop
        .cfi_def_cfa $sp,8
        .cfi_adjust_cfa_offset 8
        .cfi_rel_offset $31,4
        .cfi_offset 52,-8
        .cfi_register 31,2
        .space 300
        .cfi_remember_state
        .cfi_restore 31,70
        .cfi_undefined 3
        .cfi_same_value 4
        .cfi_val_offset 5,8
        .cfi_escape 1,2
        .cfi_restore_state
        .cfi_endproc
l:
        .cfi_startproc simple
        .cfi_signal_frame
        .cfi_return_column 5
        .cfi_def_cfa 29,0
        nop
        .cfi_endproc
        .cfi_startproc
        .cfi_endproc
