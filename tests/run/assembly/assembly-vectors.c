// Vectors as operands of inline assembly: in MSA registers, and in general ones.
// RUN: %execute %s --cflags=-w --on msa,msa:0
#include "../Inputs/check.h"

typedef int words __attribute__((vector_size(16)));
typedef short halves __attribute__((vector_size(8)));

int main(void)
{
    words first = {1, 2, 3, OPAQUE(4)}, second = {10, 20, OPAQUE(30), 40}, sum;
    __asm__("addv.w %w0, %w1, %w2\n\tldi.w $w3, 0" : "=f"(sum) : "f"(first), "f"(second) : "$w3");
    CHECK(sum[0] == 11 && sum[2] == 33 && sum[3] == 44);
    halves lanes = {1, 2, 3, OPAQUE(4)};
    __asm__("daddu %0, %0, %0" : "+r"(lanes));
    CHECK(lanes[0] == 2 && lanes[3] == 8);
    return failures != 0;
}
