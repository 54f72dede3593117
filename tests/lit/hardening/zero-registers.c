// -fzero-call-used-regs clears the chosen registers before a return, but never a result.
// DEFINE: %{cc} = %cc -O2 -fno-pic -S %s -o -
// RUN: %{cc} -fzero-call-used-regs=used-gpr | FileCheck %s --check-prefixes=CHECK,USED --implicit-check-not=zero{{$}}
// RUN: %{cc} -fzero-call-used-regs=all-gpr-arg | FileCheck %s --check-prefixes=CHECK,ARGUMENTS
// RUN: %{cc} -fzero-call-used-regs=all | FileCheck %s --check-prefixes=CHECK,ALL
// RUN: not %{cc} -fzero-call-used-regs=some 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: {{.*}}some

// CHECK-LABEL:    sum:
// CHECK:          addu $2, ${{[45]}}, ${{[45]}}
// USED-NEXT:      move $4, $zero
// USED-NEXT:      jr $ra
// USED-NEXT:      move $5, $zero
// ARGUMENTS-NEXT: move $4, $zero
// ARGUMENTS-NEXT: move $5, $zero
// ARGUMENTS-NEXT: move $6, $zero
// ARGUMENTS-NEXT: jr $ra
// ARGUMENTS-NEXT: move $7, $zero
// ALL-NEXT:       mtc1 $zero, $f0
// ALL:            mov.d $f18, $f0
// ALL-NEXT:       mthi $zero
// ALL-NEXT:       mtlo $zero
// ALL-NEXT:       move $1, $zero
// ALL-NEXT:       move $3, $zero
// ALL:            move $15, $zero
// ALL-NEXT:       move $24, $zero
// ALL-NEXT:       jr $ra
// ALL-NEXT:       move $25, $zero
int sum(int a, int b)
{
    return a + b;
}

// CHECK-LABEL: skipped:
// CHECK-NOT:   $zero
__attribute__((zero_call_used_regs("skip"))) int skipped(int a, int b)
{
    return a - b;
}
