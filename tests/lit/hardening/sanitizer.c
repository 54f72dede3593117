// -fsanitize=undefined traps, or calls handlers that the program supplies.
// RUN: %cc -O2 -fsanitize=undefined -fsanitize-undefined-trap-on-error %s -o %t && %qemu %t
// RUN: not --crash %qemu %t overflow
// RUN: %cc -O2 -fsanitize=undefined -fno-sanitize=signed-integer-overflow -fsanitize-trap=all %s -o %t && %qemu %t overflow
// RUN: %cc -O2 -fsanitize=signed-integer-overflow,shift,bounds %s -o %t && %qemu %t overflow | FileCheck %s
// RUN: %cc -Os -fsanitize=signed-integer-overflow,shift,bounds-strict %s -o %t && %qemu %t overflow | FileCheck %s
// RUN: not %cc -fsanitize=undefined,address -c %s -o %t 2>&1 | FileCheck %s --check-prefix=BAD
// BAD: error: {{.*}}'address'
#include <stdio.h>

struct place {
    const char *file;
    unsigned line, column;
};

void __ubsan_handle_add_overflow(const struct place *place, int left, int right)
{
    printf("line %u: %d + %d\n", place->line, left, right);
}

volatile int nearly_most = 0x7ffffffe, sum;

int main(int count, char **words)
{
    // CHECK: line [[@LINE+1]]: 2147483646 + 2
    sum = nearly_most + count;
    return 0;
}
