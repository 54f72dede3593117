; $gp is set up, saved and reloaded only where something needs it.
;
; RUN: hilo llc %{o32} -relocation-model=pic %s -o - | FileCheck %s --check-prefixes=CHECK,O32
; RUN: hilo llc %{n64} -relocation-model=pic %s -o - | FileCheck %s --check-prefixes=CHECK,N64

@variable = external global i32
declare void @outside()

define i32 @indirect(ptr %callee) nounwind {
; CHECK-LABEL: indirect:
; CHECK-NOT:   $gp
; CHECK:       .end
  call void %callee()
  ret i32 0
}

define i32 @leaf() nounwind {
; CHECK-LABEL: leaf:
; O32:         lui $gp, %hi(_gp_disp)
; N64-NOT:     $gp
; N64:         %got_disp(variable)($25)
; CHECK-NOT:   ($sp)
; CHECK:       .end
  %value = load i32, ptr @variable
  ret i32 %value
}

define i32 @twice() nounwind {
; CHECK-LABEL: twice:
; O32:         sw $gp, [[HOME:[0-9]+]]($sp)
; O32:         lw $gp, [[HOME]]($sp)
; O32-NOT:     lw $gp
; N64:         sd $gp, [[HOME:[0-9]+]]($sp)
; N64:         jalr
; N64-NOT:     ld $gp
; N64:         jalr
; N64:         ld $gp, [[HOME]]($sp)
; CHECK:       .end
  call void @outside()
  call void @outside()
  ret i32 0
}

define weak void @defined_here() nounwind {
  ret void
}

; Only a call that may reach a lazy-binding stub needs $gp itself, so a saved register can stand in for it elsewhere.
define i32 @many_calls() nounwind {
; CHECK-LABEL: many_calls:
; O32:         move [[BASE:\$[0-9]+]], $gp
; O32-COUNT-3: %call16(defined_here)([[BASE]])
; O32:         move $gp, [[BASE]]
; O32-NOT:     lw $gp
; CHECK:       .end
  call void @defined_here()
  call void @defined_here()
  call void @defined_here()
  call void @defined_here()
  call void @outside()
  ret i32 0
}
