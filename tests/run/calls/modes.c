// Calls between standard and compressed functions of one module, by name and through pointers.
// RUN: %execute %s --cflags="-w -DMODE=mips16" --on o32,o32-be:0
// RUN: %execute %s --cflags="-w -DMODE=mips16" --no-pic --asm --on o32-be:s
// RUN: %execute %s --cflags="-w -DMODE=mips16" --no-pic --asm --llc="-mno-shared -mno-plt" --on o32
// RUN: %execute %s --cflags="-w -DMODE=mips16 -fPIC -g" --dynamic --on o32
//
// qemu's only microMIPS processor has no FPU, which the C library needs, and before version 10 it gets swm wrong.  So
// this run has no library, and reserves $s0, which keeps swm out.  tests/long/compressed.test runs the rest.
// RUN: %cc -Os -w -msoft-float -ffixed-s0 -DMODE=micromips -DBARE -fno-pic -nostdlib -static %s -o %t
// RUN: qemu-mipsel -cpu M14Kc %t

#ifdef MODE
#define SMALL __attribute__((noinline, MODE))
#else
#define SMALL __attribute__((noinline))
#endif
#define PLAIN __attribute__((noinline))

static volatile int seed = 3;
static volatile int table[8] = {1, 1, 2, 3, 5, 8, 13, 21};

static PLAIN int plain_many(int a, int b, int c, int d, int e, int f, int g)
{
    return a - b + c * d - e + (f ^ g);
}
static SMALL int small_many(int a, int b, int c, int d, int e, int f, int g)
{
    return plain_many(g, f, e, d, c, b, a);
}
SMALL int small_last(int n)
{
    return plain_many(n, 1, 2, 3, 4, 5, 6);
}
PLAIN int plain_last(int n)
{
    return small_last(n + 1);
}
SMALL int small_through(int (*function)(int), int n)
{
    return function(n) + 1;
}
PLAIN int plain_through(int (*function)(int), int n)
{
    return function(n) + 2;
}

SMALL int small_switch(int n)
{
    switch (n) {
    case 0: return table[seed];
    case 1: return small_last(n);
    case 2: return 100 / seed;
    case 3: return (signed char)(seed * 50);
    case 4: return 0x12345678 & -seed;
    case 5: return table[seed] << seed;
    default: return -70000;
    }
}

/* More values than MIPS16 has registers. */
#define MIX(name, attribute)                                                                                           \
    attribute unsigned name(unsigned n)                                                                                \
    {                                                                                                                  \
        unsigned a = n, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10;                                \
        while (n--) {                                                                                                  \
            a += j >> (b & 7), b ^= a | c, c -= ~(d | b), d += c < e, e *= f | 1, f += g & 0xf0f;                      \
            g = h < a ? g + 70000 : i, h ^= i << 9, i += j / (a | 1), j -= h;                                          \
        }                                                                                                              \
        return a ^ b ^ c ^ d ^ e ^ f ^ g ^ h ^ i ^ j;                                                                  \
    }
MIX(small_mix, SMALL)
MIX(plain_mix, PLAIN)

#if !defined BARE && !defined SELF_CONTAINED
static PLAIN double plain_scale(float a, double b)
{
    return a * b;
}
static SMALL double small_private(double a, float b)
{
    return plain_scale(b, a) + 1;
}
static SMALL float small_shared(float a, float b)
{
    return small_private(a, b) / 2;
}
SMALL _Complex double small_pair(double a, double b)
{
    return __builtin_complex(b, a + small_shared(1, seed));
}
PLAIN _Complex float plain_pair(float a)
{
    return __builtin_complex(a, -a);
}
SMALL float small_part(_Complex float (*function)(float), float a)
{
    return __imag__ function(a);
}

static int floats_are_right(void)
{
    float (*volatile shared)(float, float) = small_shared;
    return small_shared(seed, 5) == 8 && shared(3, seed) == 5 && small_pair(seed, 7) == __builtin_complex(7.0, 5.0) &&
           small_part(plain_pair, seed) == -3;
}
#else
static int floats_are_right(void)
{
    return 1;
}
#endif

int main(void)
{
    static volatile int expected[] = {3, 5, 33, -106, 0x12345678, 24, -70000};
    for (int i = 0; i < 7; i++)
        if (small_switch(i) != expected[i])
            return 10 + i;
    if (small_many(seed, 2, 3, 4, 5, 6, 7) != 19 || plain_last(seed) != 8)
        return 1;
    if (small_through(plain_last, seed) != 9 || plain_through(small_last, seed) != 9)
        return 2;
    return small_mix(seed * 9) != plain_mix(seed * 9) ? 3 : floats_are_right() ? 0 : 4;
}

#ifdef BARE
void __start(void)
{
    register int status __asm__("$4") = main();
    __asm__ volatile("li $2, 4001\n\tsyscall" : : "r"(status));
}
#endif
