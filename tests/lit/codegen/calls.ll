; Calls within a module skip the GOT and the set-up of $gp, and know what the callee writes.  Others keep the ABI.
;
; RUN: hilo llc %{o32} -relocation-model=pic %s -o - | FileCheck %s

@counter = external global i32

define internal i32 @private(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e) {
; CHECK-LABEL: private:
; CHECK-NOT:   {{_gp_disp|\(\$sp\)}}
; CHECK:       %got(counter)($gp)
; CHECK:       addu $2, {{.*}}$8
  %count = load i32, ptr @counter
  %sum = add i32 %count, %e
  ret i32 %sum
}

define i32 @replaceable(i32 %a) {
  ret i32 %a
}

define i32 @calls_private(i32 %kept) {
; CHECK-LABEL: calls_private:
; CHECK:       _gp_disp
; CHECK-NOT:   {{\$16|lw.\$25}}
; CHECK:       bal
; CHECK-NOT:   lw $gp
; CHECK:       %got(counter)($gp)
  %result = call i32 @private(i32 1, i32 2, i32 3, i32 4, i32 5)
  %sum = add i32 %result, %kept
  store i32 %sum, ptr @counter
  ret i32 %sum
}

define void @calls_replaceable() {
; CHECK-LABEL: calls_replaceable:
; CHECK:       %call16(replaceable)($gp)
; CHECK:       jalr
; CHECK:       lw $gp
  %result = call i32 @replaceable(i32 1)
  store i32 %result, ptr @counter
  ret void
}
