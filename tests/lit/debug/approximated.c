// Where a result is only tested for zero, the code computes something cheaper, which the debugger must not show.
//
// RUN: %cc -O2 -g -c %s -o %t.o
// RUN: llvm-dwarfdump --name=length %t.o | FileCheck %s
//
// CHECK: DW_AT_name ("length")
// CHECK-NOT: DW_AT_location
#include <string.h>

void use(unsigned number);

void use_initial(const unsigned char *text)
{
    size_t length = strlen((const char *)text);
    if (length == 0)
        return;
    use(text[0]);
    use(1);
}
