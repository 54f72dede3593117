// -fstack-clash-protection probes a frame before it opens.  tests/run/memory/stack-probes.c runs such code.
// RUN: %cc -O2 -fno-pic -fstack-clash-protection -S %s -o - | FileCheck %s
// RUN: %cc -O2 -fstack-clash-protection -fno-stack-clash-protection -S %s -o - | FileCheck %s --check-prefix=OFF
// OFF-NOT: sw $zero

void use(char *);

// CHECK-LABEL: small_leaf:
// CHECK-NOT:   sw $zero
int small_leaf(int i)
{
    volatile char bytes[3000];
    return bytes[i];
}

// A callee may take a page unchecked, so its caller touches the bottom of even a small frame.
// CHECK-LABEL: small_caller:
// CHECK:       sw $zero, -[[SIZE:[0-9]+]]($sp)
// CHECK-NEXT:  addiu $sp, $sp, -[[SIZE]]
void small_caller(void)
{
    char bytes[8];
    use(bytes);
}

// CHECK-LABEL: three_pages:
// CHECK:       sw $zero, -4096($sp)
// CHECK-NEXT:  sw $zero, -8192($sp)
// CHECK-NEXT:  sw $zero, -[[SIZE:[0-9]+]]($sp)
// CHECK-NEXT:  addiu $sp, $sp, -[[SIZE]]
void three_pages(void)
{
    char bytes[10000];
    use(bytes);
}
