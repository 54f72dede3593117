// -mfix-24k keeps three stores to one cache line apart, and -mno-daddi does without daddiu.
// RUN: %cc -O2 -fno-pic -mno-abicalls -mfix-24k -DHANDLER -S %s -o - | FileCheck %s
// DEFINE: %{n64-cc} = hilo cc --target=mips64-linux-gnuabi64 -march=r4400 -mno-daddi -Xllc -verify-machineinstrs %s
// RUN: %{n64-cc} -O2 -S -o - | FileCheck %s --check-prefix=DADDI --implicit-check-not=daddi{{u?[[:space:]]}}
// RUN: %{n64-cc} -O0 -fno-pic -mno-abicalls -S -o - | FileCheck %s --check-prefix=DADDI --implicit-check-not=daddi{{u?[[:space:]]}}
// RUN: %{n64-cc} -O2 -static -o %t && qemu-mips64 %t
// DADDI: daddu $sp, $sp,

// CHECK-LABEL: spread:
// CHECK:       sw $5, 0($4)
// CHECK-NEXT:  sw $5, 8($4)
// CHECK-NEXT:  nop
// CHECK-NEXT:  sw $5, 16($4)
// CHECK-NEXT:  jr $ra
// CHECK-NEXT:  nop
__attribute__((noinline)) void spread(volatile int *words, int value)
{
    words[0] = value;
    words[2] = value;
    words[4] = value;
}

// CHECK-LABEL: close_together:
// CHECK:       sw $5, 0($4)
// CHECK-NEXT:  sw $5, 4($4)
// CHECK-NEXT:  sw $5, 8($4)
void close_together(volatile int *words, int value)
{
    words[0] = value;
    words[1] = value;
    words[2] = value;
}

#ifdef HANDLER
// CHECK-LABEL: handler:
// CHECK:       eret
// CHECK-NEXT:  nop
__attribute__((interrupt)) void handler(void)
{
}
#endif

volatile long long large = 0x7ffffffffffffff0;

int main(void)
{
    int words[5];
    spread(words, 3);
    return words[4] != 3 || large + 8 != 0x7ffffffffffffff8;
}
