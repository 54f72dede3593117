# Directives and flags that compilers do not write.
#
# RUN: %same -32 -mips32r2 --sectname-subst
# RUN: %same -64 --emulation=mipslelf --sectname-subst --strip-local-absolute --elf-stt-common=yes
# RUN: %same -32 -mips32r2 --sectname-subst -R --no-pad-sections
# RUN: hilo as -mips32r2 %s -o %t.o | FileCheck %s --match-full-lines
# CHECK: shown

        .struct 4
first:  .word 0
second: .byte 0
        .align 3
third:  .space 3
        .org 64
fourth: .hword 0
end = .
        .offset 9
fifth:  .word 0
        .globl fifth

        .data
        .word first, second, third, fourth, end, fifth, .gasversion.
        .ds.x 1
        .ds.d 1, 5
        .dcb.s 2, 1.5
        .dcb.d 1, 2
        .repeat 2
        .byte 7
        .endr
        .common shared, 4, 4
        .tls_common of_thread, 8, 8
        .print "shown"

        .text
        .pushsection .debug_info
        .byte 0
        .popsection
        .file 1 "source.c"
        .loc_mark_labels 1
        .cfi_startproc
        .loc 1 3
        sync
label:  .nop
        .cfi_window_save
        .nop 9
        sync
        .cfi_endproc
        .section %S.cold, "ax"
        sync
        .sect numbered, "0x3"
        .attach_to_group group
        .byte 1
