// An overrun of a local array is caught before the function returns.
// RUN: %execute %s --cflags=-fstack-protector-strong --on o32,n64-be:0,n32 | FileCheck %s
// CHECK: fits
// CHECK-NEXT: caught
#include <stdlib.h>

#include "../Inputs/check.h"

void __stack_chk_fail(void)
{
    puts("caught");
    exit(0);
}

static NOINLINE void write_bytes(size_t count)
{
    char array[16];
    memset(OPAQUE(&array[0]), 'x', count);
}

int main(void)
{
    write_bytes(OPAQUE(16));
    puts("fits");
    write_bytes(OPAQUE(32));
    return 1;
}
