# Attributes are sorted by tag, and the last value of each counts.
#
# RUN: %same -mips32r2 -mfp64 -mmsa
# RUN: hilo as -mips32r2 -mfp64 -mmsa %s -o %t.o && mipsel-linux-gnu-readelf -A %t.o | FileCheck %s
# CHECK:      Tag_GNU_MIPS_ABI_FP: Hard float (32-bit CPU, 64-bit FPU)
# CHECK-NEXT: Tag_GNU_MIPS_ABI_MSA: 128-bit MSA
# CHECK-NEXT: 2 (0x2)
# CHECK-NEXT: "text"
#
# readelf does not print the numbers of unknown tags.
# RUN: llvm-objcopy --dump-section .gnu.attributes=%t.bin %t.o %t.copy.o && od -An -v -tx1 -w64 %t.bin | FileCheck %s --check-prefix=BYTES
# BYTES: 04 06 08 01 64 02 65 74 65 78 74 00

        .gnu_attribute 101, "text"
        .gnu_attribute Tag_GNU_MIPS_ABI_MSA, 0
        .gnu_attribute Tag_GNU_MIPS_ABI_MSA, 1
        .gnu_attribute Tag_GNU_MIPS_ABI_FP, 6
        .gnu_attribute 100, 2
        nop
