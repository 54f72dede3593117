// A variable in memory is not shown while it lacks a store that the optimiser has removed.
//
// RUN: %cc -O2 -g -static %s -o %t
// RUN: %python %S/Inputs/debug.py qemu-mipsel %t %S/Inputs/dead-stores.gdb | FileCheck %s
//
// CHECK: = 1
// CHECK: = {x = 1, y = 1}
// CHECK: = <optimized out>
// CHECK: = <optimized out>
// CHECK: = 3
// CHECK: = <optimized out>
// CHECK: = 3
// CHECK: = {x = 3, y = 3}

struct point {
    int x, y;
};

int looks;

/* It cannot see the caller's variables. */
__attribute__((noinline, used)) static void look(void)
{
    __asm__ volatile("nop");
}

__attribute__((noinline)) static int sum(const int *count, const struct point *at)
{
    int total = 0;
    for (int i = 0; i <= looks; i++)
        total += count[i] + at[i].x + at[i].y;
    return total;
}

int main(void)
{
    int count = 1;
    struct point at = {1, 1};
    look();
    int first = sum(&count, &at);
    count = 2;
    at.x = at.y = 2;
    look();
    count = 3;
    at.x = 3;
    look();
    at.y = 3;
    look();
    return first + sum(&count, &at) != 12;
}
