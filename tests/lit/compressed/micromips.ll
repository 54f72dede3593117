; RUN: hilo llc %{o32} -mmicromips -relocation-model=static -filetype=obj %s -o %t.o
; RUN: mipsel-linux-gnu-objdump -dr %t.o | FileCheck %s
; RUN: mipsel-linux-gnu-readelf -hs %t.o | FileCheck %s --check-prefix=ELF

; ELF: Flags: {{.*}}micromips
; ELF: FUNC GLOBAL DEFAULT [MICROMIPS] {{.*}} leaf

declare i32 @outside(i32, i32)

define dso_local i32 @leaf(ptr %p, i32 %n) noinline optsize {
; CHECK-LABEL: <leaf>:
; CHECK-NEXT:  : {{([0-9a-f]{4})}} lw
; CHECK:       : {{([0-9a-f]{4})}} jr ra
; CHECK-NEXT:  : {{([0-9a-f]{4})}} addu v0,
  %value = load volatile i32, ptr %p
  %sum = add i32 %value, %n
  ret i32 %sum
}

; Only a callee that is known to be microMIPS gets the call with a short slot, which a linker cannot make a jalx.
define dso_local i32 @calls(ptr %p, i32 %a, i32 %b) optsize {
; CHECK-LABEL: <calls>:
; CHECK:       : {{([0-9a-f]{4})}} swm s0-s1,ra,
; CHECK:       jals
; CHECK-NEXT:  R_MICROMIPS_26_S1 leaf
; CHECK:       jal {{.*}}
; CHECK-NEXT:  R_MICROMIPS_26_S1 outside
; CHECK-NEXT:  : {{([0-9a-f]{4} [0-9a-f]{4})}} li a1,7
; CHECK:       movep a0,a1,
; CHECK:       : {{([0-9a-f]{4})}} lwm s0-s1,ra,
; CHECK-NEXT:  jraddiusp
  %first = call i32 @leaf(ptr %p, i32 1)
  %second = call i32 @outside(i32 %first, i32 7)
  %third = call i32 @outside(i32 %a, i32 %b)
  ret i32 %third
}

; No jump to a symbol switches modes.
define dso_local i32 @last(i32 %a, i32 %b) {
; CHECK-LABEL: <last>:
; CHECK:       jr{{c?}} t9
  %result = tail call i32 @outside(i32 %a, i32 %b)
  ret i32 %result
}

define dso_local i32 @far_and_misaligned(ptr %p) {
; CHECK-LABEL: <far_and_misaligned>:
; CHECK:       addiu at,a0,5003
; CHECK:       lwl v0,0(at)
  %place = getelementptr i8, ptr %p, i32 5000
  %value = load i32, ptr %place, align 1
  ret i32 %value
}

; No emulator runs these.
define dso_local double @hard_float(double %a, double %b) {
; CHECK-LABEL: <hard_float>:
; CHECK-DAG:   c.olt.d
; CHECK-DAG:   mul.d
  %less = fcmp olt double %a, %b
  %product = fmul double %a, %b
  %result = select i1 %less, double %product, double %b
  ret double %result
}
