// After the optimiser, a debugger sees each inlined call, the pieces of a split variable, and a dropped parameter.
//
// RUN: %cc -O2 -g -static %s -o %t && %python %S/Inputs/debug.py qemu-mipsel %t %S/Inputs/optimised.gdb | FileCheck %s

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    int first, second;
} numbers;

static volatile int sink;

__attribute__((noinline)) void stop(int value)
{
    sink = value;
}

INLINE int inner(int base, numbers pair)
{
    int doubled = 2 * base;
    stop(doubled);
    return doubled * pair.first + pair.second * sink;
}

// CHECK: #1 {{.*}}inner {{.*}}optimised.c:[[#@LINE-4]]
// CHECK: #2 {{.*}}middle {{.*}}optimised.c:[[#@LINE+9]]
// CHECK: #3 {{.*}}main
// CHECK: $1 = 26
// CHECK: $2 = {first = 10, second = 11}
// CHECK: #2 {{.*}}middle {{.*}}optimised.c:[[#@LINE+6]]
// CHECK: $3 = 28
INLINE int middle(int start)
{
    numbers pair = {start, start + 1};
    int sum = inner(start + 3, pair);
    return sum + inner(start + 4, pair);
}

// CHECK: $4 = 11
// CHECK: $5 = {{7|<optimized out>}}
static __attribute__((noinline)) void with_constant(int fixed, int varying)
{
    int flag = 0;
    if (varying > 3)
        flag = 7;
    stop(fixed + flag);
    sink = flag;
}

int main(int count, char **arguments)
{
    (void)arguments;
    with_constant(11, middle(count + 9));
    return 0;
}
