// A debugger shows variables that live in memory: those changed through a pointer, and arrays of variable length.
//
// DEFINE: %{show} = mipsel-linux-gnu-gcc -static %t.o -o %t && \
// DEFINE:     %python %S/Inputs/debug.py qemu-mipsel %t %S/Inputs/memory.gdb
// RUN: clang --target=mipsel-linux-gnu -O2 -g -c -emit-llvm %s -o %t.bc
// RUN: hilo llc -relocation-model=pic -filetype=obj %t.bc -o %t.o && %{show} | FileCheck %s
// RUN: llvm-dis %t.bc -o - | hilo llc -relocation-model=pic -filetype=obj -o %t.o && %{show} | FileCheck %s
// RUN: %cc -O2 -g -c %s -o %t.o && %{show} | FileCheck %s
// RUN: %cc -O0 -g -c %s -o %t.o && %{show} | FileCheck %s --check-prefixes=CHECK,UNOPTIMISED
//
// CHECK-DAG: count = 43
// CHECK-DAG: at = {x = 7, y = 42}
// UNOPTIMISED-DAG: squares = {0, 1, 4, 9}
// UNOPTIMISED: result = {x = 8, y = 9}

struct point {
    int x, y;
};

__attribute__((noinline)) void look(void)
{
    __asm__ volatile("" ::: "memory");
}

__attribute__((noinline)) void change(struct point *at, int *count)
{
    __asm__ volatile("" ::"r"(at), "r"(count));
    at->y = 42;
    *count = 43;
}

__attribute__((noinline)) int run(int length)
{
    int count = 5;
    struct point at = {1, 2};
    int squares[length];
    for (int i = 0; i < length; i++)
        squares[i] = i * i;
    change(&at, &count);
    at.x = 7;
    look();
    return at.x + at.y + count + squares[length - 1];
}

/* The variable lives in the caller's memory, whose address arrives in a register. */
__attribute__((noinline)) struct point make(void)
{
    struct point result = {8, 9};
    look();
    return result;
}

int main(void)
{
    return run(4) != 101 || make().x != 8;
}
