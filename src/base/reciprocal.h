/* The multiplier and shift that stand in for a division by a constant. */
#ifndef HILO_BASE_RECIPROCAL_H
#define HILO_BASE_RECIPROCAL_H

#include "base/bits.h"

typedef struct reciprocal {
    uint64_t multiplier; /* without its bit `width`, which `overflows` stands for */
    unsigned shift;
    bool overflows;
} reciprocal;

/* Finds the least shift for which x * ceil(2^(width + shift) / divisor) >> (width + shift) is x / divisor for every x
 * of `bits` bits.  The divisor is no power of two. */
static inline reciprocal find_reciprocal(uint64_t divisor, unsigned width, unsigned bits)
{
    uint64_t quotient = low_mask(width) / divisor;
    uint64_t remainder = low_mask(width) % divisor + 1;
    bool overflows = false;
    unsigned shift = 0;
    while (shift + width - bits < 64 && divisor - remainder > BIT(shift + width - bits)) {
        bool carries = remainder >= divisor - remainder;
        overflows = quotient >> (width - 1) & 1;
        quotient = 2 * quotient + carries;
        remainder = 2 * remainder - (carries ? divisor : 0);
        shift++;
    }
    return (reciprocal){quotient + 1, shift, overflows};
}

/* The number whose product with an odd one is 1, modulo 2^64.  Each step of Newton's method doubles the right bits. */
static inline uint64_t odd_inverse(uint64_t odd)
{
    uint64_t inverse = odd;
    while (odd * inverse != 1)
        inverse *= 2 - odd * inverse;
    return inverse;
}

#endif
