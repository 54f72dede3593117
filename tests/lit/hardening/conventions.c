// -fcall-saved-REG and -fcall-used-REG change what a callee preserves, and -mflush-func what synchronises the caches.
// DEFINE: %{cc} = %cc -O2 -fno-pic -mno-abicalls -S %s -o -
// RUN: %{cc} -fcall-saved-t0 -fcall-used-s0 -fcall-saved-f4 -mflush-func=sync_caches | FileCheck %s
// RUN: %{cc} -fcall-used-t0 -fcall-saved-t0 -fcall-saved-f4 -fcall-used-16 -mflush-func=sync_caches | FileCheck %s
// RUN: %{cc} -mno-flush-func | FileCheck %s --check-prefix=NONE
// RUN: not %{cc} -fcall-saved-v0 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not %{cc} -fcall-used-sp 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: register {{\$2|\$29}} has a fixed role in calls

// CHECK-LABEL: clobber:
// CHECK-NOT:   $16
// CHECK-DAG:   sw $8,
// CHECK-DAG:   sdc1 $f4,
// CHECK-NOT:   $16
// CHECK-DAG:   lw $8,
// CHECK-DAG:   ldc1 $f4,
void clobber(void)
{
    __asm__ volatile("" ::: "$8", "$16", "$f4");
}

// CHECK-LABEL: keep:
// CHECK:       move $8, $4
int other(void);
int keep(int value)
{
    while (other() != value)
        continue;
    return value;
}

// CHECK-LABEL: flush:
// CHECK:       jal sync_caches
// NONE:        jal __clear_cache
void flush(char *start, char *end)
{
    __builtin___clear_cache(start, end);
}
