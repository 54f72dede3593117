// Where the processor has no conditional move, a choice between integers is made with a mask.  Each function here gives
// the right value, and none has a conditional branch, whose timing could give a secret away.
// RUN: %execute %s --on mips2,mips3,mips16,mips16-be:s,msa
// DEFINE: %{flags} =
// DEFINE: %{check} = clang %{flags} -O2 -ffreestanding -DCHOICES_ONLY -S -emit-llvm %s -o %t.ll && \
// DEFINE:     hilo llc -O2 %t.ll -o - | FileCheck %s --implicit-check-not='{{[[:space:]]b(t?eq|t?ne|[lg][et]z)}}' && \
// DEFINE:     hilo cc %{flags} -O2 -ffreestanding -DCHOICES_ONLY -S %s -o %t.s && sed '/^whole_vector:/q' %t.s | \
// DEFINE:         FileCheck %s --implicit-check-not='{{[[:space:]]b(t?eq|t?ne|[lg][et]z)}}' && \
// DEFINE:     hilo llc -O0 %t.ll -o - | FileCheck %s --implicit-check-not='{{[[:space:]]b(t?eq|t?ne|[lg][et]z)}}'
// REDEFINE: %{flags} = --target=mips-linux-gnu -march=mips2
// RUN: %{check}
// REDEFINE: %{flags} = --target=mips64-linux-gnuabi64 -march=mips3
// RUN: %{check}
// REDEFINE: %{flags} = --target=mipsel-linux-gnu -mips16
// RUN: %{check}
// REDEFINE: %{flags} = --target=mips64el-linux-gnuabi64 -march=mips64r5 -mmsa
// RUN: %{check}
// CHECK: below_32:
// CHECK: whole_vector:
#include <stdint.h>

#define MASKED(type, test, x, y) (((x) & -(type)(test)) | ((y) & ~-(type)(test)))

#define CHOICES(CHOICE, bits)                                                                                          \
    CHOICE(below, bits, a < b, a ^ 5, b * 3)                                                                           \
    CHOICE(equal, bits, a == b, a + 1, b >> 1)                                                                         \
    CHOICE(negative, bits, (int##bits##_t)a < 0, b, b >> 3)                                                            \
    CHOICE(reduce, bits, a >= b, a - b, a)                                                                             \
    CHOICE(bit, bits, (b & 4) != 0, a | 0x1b, a)                                                                       \
    CHOICE(or_zero, bits, a != 7, b, 0)                                                                                \
    CHOICE(or_ones, bits, a > b, -1, b)                                                                                \
    CHOICE(rising, bits, a < b, 100, 7)                                                                                \
    CHOICE(falling, bits, a < b, 7, 100000)                                                                            \
    CHOICE(shift, bits, (a & 1) != 0, a << (b & (bits - 1)), a >> (b & (bits - 1)))

#define DEFINE(name, bits, test, x, y)                                                                                 \
    __attribute__((noinline)) uint##bits##_t name##_##bits(uint##bits##_t a, uint##bits##_t b)                         \
    {                                                                                                                  \
        return MASKED(uint##bits##_t, test, x, y);                                                                     \
    }
CHOICES(DEFINE, 32)
CHOICES(DEFINE, 64)

typedef uint32_t four_words __attribute__((vector_size(16)));

/* This has a branch in the source, which only LLVM's optimiser is sure to turn into a select. */
__attribute__((noinline)) void whole_vector(four_words *x, const four_words *y, uint32_t secret)
{
    four_words first = *x, second = *y;
    *x = secret ? first : second;
}

#ifndef CHOICES_ONLY
#include "../Inputs/check.h"

#define TRY(name, bits, test, x, y)                                                                                    \
    {                                                                                                                  \
        uint##bits##_t a = first, b = second;                                                                          \
        volatile uint##bits##_t outcomes[] = {y, x};                                                                   \
        compare(#name #bits, a, b, name##_##bits(a, b), outcomes[test]);                                               \
    }

static void try_all(uint64_t first, uint64_t second)
{
    CHOICES(TRY, 32)
    CHOICES(TRY, 64)
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++)
        try_all(edges[i / COUNT_OF(edges)], edges[i % COUNT_OF(edges)]);
    four_words x = {1, 2, 3, 4}, y = {5, 6, 7, 8};
    whole_vector(&x, &y, 2);
    CHECK(x[0] == 1 && x[3] == 4);
    whole_vector(&x, &y, 0);
    CHECK(x[0] == 5 && x[3] == 8);
    return failures != 0;
}
#endif
