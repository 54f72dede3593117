// In the legacy encoding the NaNs that clang folds are quiet, as GCC's are.  One that the program makes from bits keeps
// them, and one that it asks to be signalling is.
// RUN: %cc -O0 %s -lm -o %t && %qemu %t
// RUN: %cc -O2 %s -lm -o %t && %qemu %t
// RUN: hilo cc --target=mips64-linux-gnuabi64 -O2 -static %s -lm -o %t && qemu-mips64 %t
#define _GNU_SOURCE
#include <math.h>

#include "../../run/Inputs/check.h"

volatile double converted = NAN, table[] = {1, -NAN}, signalling = __builtin_nans(""), one = 1;
volatile float narrowed = (float)__builtin_nan("");
volatile long double widened = NAN;
volatile union {
    uint64_t bits;
    double value;
} boxed = {0x7ffc000000000000};

static NOINLINE double from_bits(void)
{
    uint64_t bits = 0x7ff8000000000000;
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

int main(void)
{
    volatile double local = NAN;
    CHECK(isnan(converted) && pow(one, converted) == 1 && pow(one, local) == 1);
    CHECK(signbit(table[1]) && isnan(table[1]) && !issignaling(table[1]));
    CHECK(isnan(narrowed) && !issignaling(narrowed) && isnan(widened) && !issignaling(widened));
    CHECK(issignaling(signalling) && boxed.bits == 0x7ffc000000000000);
    boxed.value = from_bits();
    CHECK(boxed.bits == 0x7ff8000000000000);
#ifndef __OPTIMIZE__
    local = 0.0 / 0.0;
    CHECK(isnan(local) && !issignaling(local));
#endif
    return failures != 0;
}
