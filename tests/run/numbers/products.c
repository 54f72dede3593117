// Sums of whole products, which madd and its kin make, give what GCC's code gives.
// RUN: %execute %s --gcc %s --cflags="-fwrapv -w" --on o32,o32-be:s,dsp,msa32-be,mips16,mips2
#include "../Inputs/check.h"

#define SIGNED(i, j) ((int64_t)v[i] * v[j])
#define UNSIGNED(i, j) ((int64_t)((uint64_t)(uint32_t)v[i] * (uint32_t)v[j]))

#define SHAPES(X)                                                                                                      \
    X(chain, sum += SIGNED(0, 1) + UNSIGNED(2, 3) - SIGNED(1, 2) - UNSIGNED(3, 0))                                     \
    X(from_product, sum = SIGNED(0, 1) - sum)                                                                          \
    X(high_word, sum = (sum + SIGNED(0, 1) + SIGNED(2, 3)) >> 32)                                                      \
    X(two_chains, sum = (sum + SIGNED(0, 1) + SIGNED(2, 3)) ^ (sum - SIGNED(0, 2) - SIGNED(1, 3)))                     \
    X(midway_read, int64_t half = sum + SIGNED(0, 1); sum = (half + UNSIGNED(2, 3)) ^ (half >> 7))                     \
    X(other_product, sum += SIGNED(0, 1); sum += (int64_t)((int32_t)sum * v[2]) * v[3])                                \
    X(division, sum += SIGNED(0, 1); sum -= (int64_t)((uint32_t)sum / (v[2] | 1)) * (uint32_t)v[3])                    \
    X(constant, sum += (int64_t)v[0] * 0x12345677 - (int64_t)v[1] * -77777)                                            \
    X(branch, sum += SIGNED(0, 1); if (v[2] & 1) sum -= (int64_t)OPAQUE(v[2]) * v[3])                                  \
    X(loop, for (int i = 0; i < (v[3] & 3); i++) sum += SIGNED(i, i + 1))

#define DEFINE(name, ...)                                                                                              \
    int64_t OTHER(name)(int64_t, const int32_t *);                                                                     \
    __attribute__((noinline)) int64_t OWN(name)(int64_t sum, const int32_t *v)                                         \
    {                                                                                                                  \
        __VA_ARGS__;                                                                                                   \
        return sum;                                                                                                    \
    }
SHAPES(DEFINE)

#ifndef PEER
int main(void)
{
    static const int32_t words[] = {0, 1, -1, INT32_MIN, INT32_MAX, 0x12345678, -0x789abcd, 0x10003};
    int64_t sum = 0;
    for (unsigned i = 0; i < 8 * 8 * 8 * 8; i++) {
        const int32_t v[] = {words[i % 8], words[i / 8 % 8], words[i / 64 % 8], words[i / 512]};
        sum = sum * 0x9e3779b97f4a7c15 + i;
#define COMPARE(name, ...) CHECK(hilo_##name(sum, v) == gcc_##name(sum, v));
        SHAPES(COMPARE)
    }
    return failures != 0;
}
#endif
