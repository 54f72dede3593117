# The parts of a listing, and the options that choose among them.
#
# RUN: mips-linux-gnu-as -mips32r2 %s -o %t.o
# RUN: hilo dis -dr %t.o | FileCheck %s
# RUN: hilo dis - < %t.o | FileCheck %s --check-prefix=PLAIN
# RUN: hilo dis -z -M no-aliases,reg-names=numeric %t.o | FileCheck %s --check-prefix=RAW
# RUN: hilo dis --disassemble=first --no-show-raw-insn %t.o | FileCheck %s --check-prefix=ONE
# RUN: hilo dis --start-address=4 --stop-address=0xc %t.o | FileCheck %s --check-prefix=RANGE
# RUN: hilo dis -j .data %t.o | FileCheck %s --check-prefix=DATA
# RUN: hilo dis --disassembler-color=on %t.o | tr "\033[" "E(" | FileCheck %s --check-prefix=COLOUR
#
# RUN: mips-linux-gnu-as -64 -EL -mips64r2 %s -o %t.64.o
# RUN: rm -f %t.a && mips-linux-gnu-ar rcS %t.a %t.o %t.64.o
# RUN: hilo dis -r %t.a | FileCheck %s --check-prefix=ARCHIVE

        .set    noreorder
        .type   first, @function
first:  move    $2, $8
inner:  mfc0    $3, $12, 1
        bnez    $2, inner
        nop
        .size   first, . - first
        .type   second, @function
second: lui     $4, %hi(elsewhere)
        .space  12
        .word   0xec000000
        .type   greeting, @object
greeting:
        .ascii  "hello, world"
        .data
        jr      $31

# CHECK:      file format elf32-tradbigmips
# CHECK:      Disassembly of section .text:
# CHECK:      00000000 <first>:
# CHECK-NEXT:    0: 01001025 move v0,t0
# CHECK:      00000004 <inner>:
# CHECK-NEXT:    4: 40036001 mfc0 v1,c0_intctl
# CHECK-NEXT:    8: 1440fffe bnez v0,4 <inner>
# CHECK-NEXT:    c: 00000000 nop
# CHECK:        10: 3c040000 lui a0,0x0
# CHECK-NEXT:   10: R_MIPS_HI16 elsewhere
# CHECK-NEXT:   ...
# CHECK-NEXT:   20: ec000000 .word 0xec000000
# CHECK:        24: 68656c6c 6f2c2077 6f726c64 hello, world
# CHECK-NOT:  .data

# PLAIN:      lui a0,0x0
# PLAIN-NEXT: ...

# RAW:      or $2,$8,$0
# RAW:      mfc0 $3,$12,1
# RAW:      14: 00000000 sll $0,$0,0x0

# ONE:      0: move v0,t0
# ONE:      c: nop
# ONE-NOT:  second

# RANGE-NOT:  move
# RANGE:      mfc0
# RANGE-NEXT: bnez
# RANGE-NOT:  nop

# DATA-NOT: .text
# DATA:     0: 03e00008 jr ra

# COLOUR: E(33mmoveE(0m E(36mv0E(0m,

# ARCHIVE:      In archive
# ARCHIVE:      file format elf32-tradbigmips
# ARCHIVE:      .64.o: file format elf64-tradlittlemips
# ARCHIVE:      0000000000000000 <first>:
# ARCHIVE-NEXT: move v0,a4
# ARCHIVE:      R_MIPS_HI16 elsewhere
# ARCHIVE-NEXT: R_MIPS_NONE *ABS*
