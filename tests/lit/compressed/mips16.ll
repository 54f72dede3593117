; RUN: hilo llc %{o32} -mips16 -relocation-model=static %s -o - | FileCheck %s
; RUN: hilo llc %{o32} -mips16 -relocation-model=static -msoft-float %s -o - | FileCheck %s --check-prefix=SOFT
; RUN: hilo llc %{o32} -mips16 -relocation-model=pic %s -o - | FileCheck %s --check-prefix=PIC

; SOFT-NOT: __mips16_
; SOFT-NOT: .mips16.fn

@counter = dso_local global i32 0
declare void @outside()
declare double @measure(float, double)

define dso_local void @frame(i32 %n) optsize {
; CHECK-LABEL: frame:
; CHECK:       save {{[0-9]+}}, {{.*}}$ra
; CHECK-NEXT:  .cfi_def_cfa_offset
; CHECK:       cmpi $4, 1000
; CHECK-NEXT:  bt{{eq|ne}}z
; CHECK:       jal outside
; CHECK:       lw {{\$[0-9]+}}, [[ADDRESS:.L.*]]
; CHECK:       restore
; CHECK:       .align 2
; CHECK:       [[ADDRESS]]:
; CHECK-NEXT:  .word counter

; PIC-LABEL:   frame:
; PIC:         la $3, [[OFFSET:.L.*]]
; PIC-NEXT:    lw $2, 0($3)
; PIC-NEXT:    subu $2, $3, $2
; PIC:         lw [[CALLEE:\$[0-9]+]], %got(outside)(
; PIC:         jalr [[CALLEE]]
; PIC-NEXT:    move $25, [[CALLEE]]
; PIC:         [[OFFSET]]:
; PIC-NEXT:    .gpword [[OFFSET]]{{$}}
  %is_due = icmp eq i32 %n, 1000
  br i1 %is_due, label %due, label %done
due:
  call void @outside()
  br label %done
done:
  store i32 5, ptr @counter
  call void @outside()
  ret void
}

define dso_local i32 @extend(i32 %n) {
; CHECK-LABEL: extend:
; CHECK:       seb $2
  %byte = trunc i32 %n to i8
  %wide = sext i8 %byte to i32
  ret i32 %wide
}

; A call whose result comes in an FP register keeps its link in $18.
define dso_local double @floats(float %a, double %b) {
; CHECK-LABEL: floats:
; CHECK:       save {{.*}}$18
; CHECK:       jal __mips16_call_stub_df_9
; CHECK:       jal __mips16_adddf3
; CHECK:       jal __mips16_ret_df
  %measured = call double @measure(float %a, double %b)
  %sum = fadd double %measured, %b
  ret double %sum
}

define dso_local i32 @standard(i32 %n) "nomips16" {
; CHECK-NOT:   .set mips16
; CHECK-LABEL: standard:
; CHECK:       jr $25
  %result = tail call i32 @extend(i32 %n)
  ret i32 %result
}

; CHECK:       .section .mips16.fn.floats,"ax"
; CHECK:       .reloc {{.*}}, R_MIPS_NONE, floats
; CHECK:       mfc1 $4, $f12
; CHECK-NEXT:  sdc1 $f14, 8($sp)
; CHECK-NEXT:  lw $6, 8($sp)
; CHECK-NEXT:  lw $7, 12($sp)
