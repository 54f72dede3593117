// A debugger can call a static function, or else refuses to.  It never passes arguments where the function does not look.
//
// DEFINE: %{call} = mipsel-linux-gnu-gcc -static %t.o -o %t && \
// DEFINE:     not %python %S/Inputs/debug.py qemu-mipsel %t %S/Inputs/calls.gdb 2>&1
// DEFINE: %{marked} = llvm-dwarfdump %t.o | grep -P 'DW_AT_name|DW_CC_nocall' | grep -B1 DW_CC_nocall
// RUN: %cc -O2 -g -c %s -o %t.o && %{call} | FileCheck %s && %{marked} | FileCheck %s --check-prefix=MARKED
// RUN: clang --target=mipsel-linux-gnu -O2 -g -S -emit-llvm %s -o %t.ll
// RUN: hilo llc -filetype=obj %t.ll -o %t.o && %{marked} | FileCheck %s --check-prefix=MARKED
// RUN: %cc -O0 -g -c %s -o %t.o && llvm-dwarfdump %t.o | not grep DW_CC_nocall
//
// CHECK: $1 = 103
// CHECK: $2 = 121
// CHECK: Cannot call the function 'six'
//
// MARKED-NOT: "{{two|kept}}"
// MARKED: "six"
// MARKED: "late_float"
// MARKED: "ignoring"

int base = 100;

static __attribute__((noinline)) int two(int a, int b)
{
    return base + a + 2 * b;
}

static __attribute__((noinline, used)) int kept(int a, int b, int c, int d, int e, int f)
{
    return base + a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f;
}

static __attribute__((noinline)) int six(int a, int b, int c, int d, int e, int f)
{
    return base - a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f;
}

static __attribute__((noinline)) int late_float(int a, double b)
{
    return a + (int)b;
}

static __attribute__((noinline)) int ignoring(int a, int b)
{
    (void)a;
    return base + b;
}

int main(void)
{
    volatile int n = 1;
    n = two(n, n);
    n = six(n, n, n, n, n, n);
    n = late_float(n, n);
    return !ignoring(n, n);
}
