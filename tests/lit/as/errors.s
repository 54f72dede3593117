# Every error is reported, with its line, a caret and the macro that it came through, and no object is left.
#
# RUN: touch %t.o && not hilo as -mips32r2 %s -o %t.o 2>&1 | FileCheck %s && not test -e %t.o

# CHECK:      errors.s:[[@LINE+3]]:22: error: expected a general register
# CHECK-NEXT: addu $2, $3, $f4
# CHECK-NEXT: {{^ +\^$}}
        addu $2, $3, $f4
# CHECK: errors.s:[[@LINE+1]]:9: error: {{.*}}'addv.b' needs -mmsa
        addv.b  $w0, $w1, $w2
# CHECK: errors.s:[[@LINE+1]]:9: error: unknown instruction 'frob'
        frob
.macro shift amount
        sll     $2, $2, \amount
.endm
# CHECK: errors.s:[[@LINE-2]]:{{[0-9]+}}: error: expected
# CHECK: errors.s:[[@LINE+1]]: note: in macro 'shift', invoked from here
        shift   40
        .set    noat
# CHECK: errors.s:[[@LINE+1]]:9: error: this macro instruction needs $at
        sw      $2, 0x12345678($3)
# CHECK: errors.s:[[@LINE+1]]:9: error: .stabs is not supported
        .stabs  "x", 0, 0, 0, 0
# 70 "driver.c"
        .frob
# CHECK: driver.c:70:9: error: unknown directive .frob
