; OpenBSD's stack protector has a hidden secret, and a handler that takes the name of the function.
;
; RUN: hilo llc -relocation-model=pic %s -o - | FileCheck %s --implicit-check-not=__stack_chk

target triple = "mips64el-unknown-openbsd"

; CHECK-LABEL: guarded:
; CHECK:       (__guard_local)
; CHECK-DAG:   daddiu $4, {{.*}}name of symbol
; CHECK-DAG:   %call16(__stack_smash_handler)
; CHECK-DAG:   .asci{{[iz]}} "guarded"
; CHECK-DAG:   .hidden __guard_local
define void @guarded() sspreq {
  ret void
}
