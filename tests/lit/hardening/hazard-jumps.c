// -mindirect-jump=hazard gives indirect calls and jumps a hazard barrier, and leaves returns alone.
// RUN: %cc -O2 -mindirect-jump=hazard -S %s -o - | FileCheck %s
// RUN: hilo cc --target=mipsisa64r6el-linux-gnuabi64 -O2 -mindirect-jump=hazard -S %s -o - | FileCheck %s
// RUN: %cc -O2 -mindirect-jump=hazard %s -o %t && %qemu %t
// RUN: not %cc -mindirect-jump=hazard -mips16 -S %s -o - 2>&1 | FileCheck %s --check-prefix=BAD
// RUN: not %cc -mindirect-jump=hazard -march=mips32 -S %s -o - 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: {{.*}}-mindirect-jump=hazard

// CHECK-LABEL: call:
// CHECK:       jalr.hb
// CHECK:       {{jr|jrc}} $ra
__attribute__((noinline)) int call(int (*function)(void))
{
    return function() + 1;
}

// CHECK-LABEL: jump:
// CHECK:       jr.hb
__attribute__((noinline)) int jump(int i)
{
    static void *const labels[] = {&&first, &&second};
    goto *labels[i];
first:
    return 5;
second:
    return 9;
}

static int eight(void)
{
    return 8;
}

int main(int count, char **words)
{
    return call(eight) != jump(count);
}
