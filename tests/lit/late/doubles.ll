; The ways between a double and two words in each FP mode of o32.
;
; DEFINE: %{llc} = hilo llc -mtriple=mips-linux-gnu -verify-machineinstrs %s -o -
; RUN: %{llc} -mcpu=mips1 | FileCheck %s --check-prefixes=CHECK,PAIR,WORDS
; RUN: %{llc} -mcpu=mips2 -mattr=+fpxx | FileCheck %s --check-prefixes=CHECK,MEMORY
; RUN: %{llc} -mcpu=mips32r2 -mattr=+fp64 | FileCheck %s --check-prefixes=CHECK,HIGH

define double @join(i64 %bits) nounwind {
; CHECK-LABEL: join:
; PAIR:        mtc1 $5, $f0
; PAIR:        mtc1 $4, $f1
; MEMORY-DAG:  sw $4, 0($sp)
; MEMORY-DAG:  sw $5, 4($sp)
; MEMORY:      ldc1 $f0, 0($sp)
; HIGH:        mtc1 $5, $f0
; HIGH:        mthc1 $4, $f0
  %value = bitcast i64 %bits to double
  ret double %value
}

define i64 @split(double %value) nounwind {
; CHECK-LABEL: split:
; PAIR:        mfc1 $2, $f13
; MEMORY:      sdc1 $f12, 0($sp)
; MEMORY:      lw $2, 0($sp)
; HIGH:        mfhc1 $2, $f12
  %bits = bitcast double %value to i64
  ret i64 %bits
}

define double @load(ptr %p) nounwind {
; CHECK-LABEL: load:
; WORDS:       lwc1 $f0, 4($4)
; WORDS:       lwc1 $f1, 0($4)
  %value = load double, ptr %p
  ret double %value
}
