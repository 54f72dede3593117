// DSP accumulators in the shapes that their allocation must tell apart, against the same sums in plain C.
//
// RUN: %execute %s --cflags=-fwrapv --on dsp,dsp-be,dsp:s,dsp64
#include <stdio.h>

typedef long long wide;
enum { COUNT = 24 };

__attribute__((noinline, weak)) int disturb(int value)
{
    __asm__ volatile(".irp n,0,1,2,3\nmult $ac\\n,$0,$0\n.endr");
    return value + 1;
}

#define LOOP(i, n) _Pragma("clang loop unroll(disable)") for (int i = 0; i < (n); i++)

#define SHAPES(X)                                                                                                      \
    X(one_sum, LOOP(i, n) a = ADD(a, v[i], v[i + 1]);)                                                                 \
    X(                                                                                                                 \
        four_sums, LOOP(i, n) {                                                                                        \
            a = ADD(a, v[i], 3);                                                                                       \
            b = SUB(b, v[i], 5);                                                                                       \
            c = ADD(c, v[i], 7);                                                                                       \
            d = SUB(d, v[i], n);                                                                                       \
        })                                                                                                             \
    X(                                                                                                                 \
        beside_division, LOOP(i, n) {                                                                                  \
            a = ADD(a, v[i] / n, 3);                                                                                   \
            b = SUB(b, v[i] * n, 5);                                                                                   \
            c = ADD(c, v[i], 7);                                                                                       \
            d = SUB(d, v[i], n);                                                                                       \
        })                                                                                                             \
    X(                                                                                                                 \
        six_sums, wide e = 5, f = 6; LOOP(i, n) {                                                                      \
            a = ADD(a, v[i], 3);                                                                                       \
            b = SUB(b, v[i], 5);                                                                                       \
            c = ADD(c, v[i], 7);                                                                                       \
            d = SUB(d, v[i], n);                                                                                       \
            e = ADD(e, v[i], v[i]);                                                                                    \
            f = SUB(f, v[i], 9);                                                                                       \
        } a ^= e + 3 * f;)                                                                                             \
    X(                                                                                                                 \
        beside_products, int total = 0, i = 0; do {                                                                    \
            wide x = MUL(v[i], 3), y = MUL(v[i], 5), z = MUL(v[i], n);                                                 \
            a = ADD(a, v[i], n);                                                                                       \
            x = ADD(x, n, n);                                                                                          \
            y = ADD(y, n, 7);                                                                                          \
            z = SUB(z, n, 9);                                                                                          \
            x = ADD(ADD(x, i, i), i, n);                                                                               \
            y = ADD(ADD(y, i, i), i, n);                                                                               \
            z = ADD(ADD(z, i, i), i, n);                                                                               \
            total += (int)x ^ (int)y ^ (int)z;                                                                         \
        } while (++i < n);                                                                                             \
        return (int)a + total;)                                                                                        \
    X(over_calls, LOOP(i, n) a = ADD(a, disturb(v[i]), n);)                                                            \
    X(call_after, LOOP(i, n) a = ADD(a, v[i], n); if (n > 2) b = disturb(n) + a;)                                      \
    X(                                                                                                                 \
        conditional, LOOP(i, n) {                                                                                      \
            if (v[i] & 64)                                                                                             \
                a = ADD(a, v[i], n);                                                                                   \
            else if (v[i] & 32)                                                                                        \
                a = SUB(a, v[i], 3);                                                                                   \
        })                                                                                                             \
    X(                                                                                                                 \
        restarted, LOOP(i, n) {                                                                                        \
            if (v[i] & 64) {                                                                                           \
                b += a;                                                                                                \
                a = disturb(i);                                                                                        \
            }                                                                                                          \
            a = ADD(a, v[i], n);                                                                                       \
        })                                                                                                             \
    X(                                                                                                                 \
        exchanged, LOOP(i, n) {                                                                                        \
            wide old = a;                                                                                              \
            a = ADD(b, v[i], n);                                                                                       \
            b = old;                                                                                                   \
        })                                                                                                             \
    X(                                                                                                                 \
        old_value, LOOP(i, n) {                                                                                        \
            b = a;                                                                                                     \
            a = ADD(a, v[i], n);                                                                                       \
        })                                                                                                             \
    X(forked, a = ADD(a, v[0], n); b = ADD(a, v[1], n); c = SUB(a, v[2], n);)                                          \
    X(                                                                                                                 \
        read_inside, LOOP(i, n) {                                                                                      \
            a = ADD(a, v[i], n);                                                                                       \
            b += (int)(a >> 32);                                                                                       \
            if (a & 16)                                                                                                \
                break;                                                                                                 \
        })                                                                                                             \
    X(                                                                                                                 \
        halves_turned, LOOP(i, n) {                                                                                    \
            a = ADD(a, v[i], n);                                                                                       \
            a = (unsigned long long)a >> 32 | (unsigned long long)a << 32;                                             \
        })                                                                                                             \
    X(low_half_only, LOOP(i, n) a = (int)ADD(a, v[i], n);)                                                             \
    X(                                                                                                                 \
        nested, LOOP(i, n) {                                                                                           \
            wide row = 0;                                                                                              \
            LOOP(j, i)                                                                                                 \
            {                                                                                                          \
                row = ADD(row, v[i], v[j]);                                                                            \
                a = SUB(a, v[j], i);                                                                                   \
            }                                                                                                          \
            b ^= row;                                                                                                  \
        })                                                                                                             \
    X(                                                                                                                 \
        by_switch, LOOP(i, n) switch (v[i] >> 8 & 7) {                                                                 \
            case 0: a = ADD(a, v[i], 3); break;                                                                        \
            case 1: a = 7; break;                                                                                      \
            case 2: b = SUB(b, v[i], 5); break;                                                                        \
            case 3: a = SUB(a, v[i], n); /* fall through */                                                            \
            case 4: b = ADD(b, n, n); break;                                                                           \
            case 5: b = i;                                                                                             \
        })

#define DEFINE(name, ...)                                                                                              \
    __attribute__((noinline)) wide NAME(name)(const int *v, int n)                                                     \
    {                                                                                                                  \
        wide a = 1, b = n, c = 0, d = -4;                                                                              \
        __VA_ARGS__                                                                                                    \
        return a + 3 * b + 5 * c + 7 * d;                                                                              \
    }

#define NAME(name) name
#define ADD __builtin_mips_madd
#define SUB __builtin_mips_msub
#define MUL __builtin_mips_mult
SHAPES(DEFINE)
#undef NAME
#undef ADD
#undef SUB
#undef MUL

#define NAME(name) plain_##name
#define MUL(x, y) ((wide)(x) * (y))
#define ADD(sum, x, y) ((sum) + MUL(x, y))
#define SUB(sum, x, y) ((sum) - MUL(x, y))
SHAPES(DEFINE)

int main(void)
{
    int v[COUNT + 3], failures = 0;
    for (int i = 0; i < COUNT + 3; i++)
        v[i] = (int)((i + 1) * 0x9e3779b9u) >> 6;
    for (int n = 0; n < COUNT; n++) {
#define CHECK(name, ...) failures += name(v, n) != plain_##name(v, n) && printf(#name " differs for %d\n", n);
        SHAPES(CHECK)
    }
    return failures != 0;
}
