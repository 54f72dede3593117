; The command line: llc's spellings and defaults, and one clear message for each kind of mistake.

; RUN: rm -rf %t && mkdir %t && cd %t && cp %s in.ll
; RUN: hilo llc in.ll && FileCheck %s < in.s
; RUN: hilo llc --filetype obj -O=1 -mcpu mips32r2 -j 2 in.ll && hilo llc -filetype=obj -O1 -mcpu=mips32r2 < %s | cmp - in.o
; RUN: llvm-as in.ll -o "sp ace é.bc" && hilo llc -- "sp ace é.bc" && FileCheck %s < "sp ace é.s"
; CHECK: .option pic0
; CHECK: answer:

; RUN: hilo llc --help | FileCheck %s --check-prefix=HELP
; HELP: usage: hilo llc
; RUN: hilo llc --version | FileCheck %s --check-prefix=VERSION
; VERSION: hilo {{[0-9]}}

; RUN: hilo llc -time-passes %s 2>&1 -o /dev/null | FileCheck %s --check-prefix=TIMES
; TIMES: % read
; TIMES: % join
; TIMES: 100.0% total

; RUN: echo old > out
; RUN: not hilo llc -frobnicate %s -o out 2> errors
; RUN: not hilo llc -O7 %s -o out 2>> errors
; RUN: not hilo llc %s -o out -mcpu 2>> errors
; RUN: not hilo llc -filetype=coff %s -o out 2>> errors
; RUN: not hilo llc -print-after=nothing %s -o out 2>> errors
; RUN: not hilo llc -ffixed-f32 %s -o out 2>> errors
; RUN: not hilo llc %s %s -o out 2>> errors
; RUN: not hilo llc absent.ll -o out 2>> errors
; RUN: not hilo llc %s -o absent/out 2>> errors
; RUN: not hilo llc %s -o /dev/full 2>> errors
; RUN: not sh -c 'ulimit -f 0; exec hilo llc %s -o out' 2>&1 | grep ^hilo: >> errors
; RUN: not hilo llc in.ll -o ./in.ll 2>> errors && cmp in.ll %s
; RUN: FileCheck %s --check-prefix=BAD < errors
; BAD:      hilo: error: unknown flag '-frobnicate'
; BAD-NEXT: hilo: error: the flag '-O7' needs a level from 0 to 3
; BAD-NEXT: hilo: error: the flag '-mcpu' needs a value
; BAD-NEXT: hilo: error: the flag '-filetype' needs asm or obj, not 'coff'
; BAD-NEXT: hilo: error: the flag '-print-after=nothing' needs one of the passes
; BAD-NEXT: hilo: error: the flag '-ffixed-f32' needs a general or floating-point register
; BAD-NEXT: hilo: error: more than one input
; BAD-NEXT: hilo: error: cannot read absent.ll: No such file
; BAD-NEXT: hilo: error: cannot write absent/out: No such file
; BAD-NEXT: hilo: error: cannot write /dev/full: No space left
; BAD-NEXT: hilo: error: cannot write out: File too large
; BAD-NEXT: hilo: error: in.ll is both an input and the output

; None of those left anything behind.
; RUN: grep -x old out && ls -A | not grep hilo

target triple = "mipsel-unknown-linux-gnu"

define i32 @answer() {
  ret i32 42
}
