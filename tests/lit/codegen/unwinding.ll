; RUN: split-file %s %t
; RUN: hilo llc %{o32} -relocation-model=pic %t/near.ll -o - | FileCheck %s
; RUN: not hilo llc %{o32} %t/assembly.ll -o /dev/null 2>&1 | FileCheck %s --check-prefix=REFUSED

;--- near.ll
; A near callee returns with $gp intact, but an exception that passes through it comes with the unwinder's.
@status = external global i32
declare void @raise()
declare i32 @personality(...)

define internal void @near() {
  call void @raise()
  ret void
}

define i32 @catches() personality ptr @personality {
; CHECK-LABEL: catches:
; CHECK:       sw $gp, [[HOME:[0-9]+]]($sp)
; CHECK:       lw $gp, [[HOME]]($sp)
; CHECK:       %got(status)($gp)
  invoke void @near() to label %returned unwind label %caught
returned:
  ret i32 0
caught:
  landingpad { ptr, i32 } catch ptr null
  %status = load i32, ptr @status
  ret i32 %status
}

;--- assembly.ll
declare i32 @personality(...)

; REFUSED: in function 'catches': inline assembly that unwinds to a landing pad is not supported
define i32 @catches() personality ptr @personality {
  invoke void asm sideeffect unwind "jal raise", "~{$31}"() to label %returned unwind label %caught
returned:
  ret i32 0
caught:
  landingpad { ptr, i32 } catch ptr null
  ret i32 1
}
