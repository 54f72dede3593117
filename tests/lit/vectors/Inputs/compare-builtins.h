/* Runs hilo's and GCC's code for each test on the same memory and control register, and compares what they leave. */
#include <stdio.h>
#include <string.h>

#define VECTOR(name, lane, bytes) lane name __attribute__((vector_size(bytes)))

typedef union cell {
    VECTOR(v16i8, signed char, 16);
    VECTOR(v8i16, short, 16);
    VECTOR(v4i32, int, 16);
    VECTOR(v2i64, long long, 16);
    VECTOR(v4f32, float, 16);
    VECTOR(v2f64, double, 16);
#ifdef PEER
    VECTOR(v8f16, short, 16);
#else
    VECTOR(v8f16, __fp16, 16);
#endif
    VECTOR(v4i8, signed char, 4);
    VECTOR(v2i16, short, 4);
    int i32;
    long long i64;
} cell;

typedef struct test {
    const char *name;
    void (*run)(cell *all);
} test;

extern const test ours[], theirs[];

#define KEEP(call) (*(__typeof__(call) *)&all[3] = (call))

#ifndef PEER
#define TESTS ours
#define TURNED(a, b) a, b
#else
#define TESTS theirs
#define TURNED(a, b) b, a

enum { CELLS = 8, ROUNDS = 200 };

static unsigned next(void)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state >> 33;
}

/* Random bits, bytes at the limits, or small numbers of one type. */
static void fill(cell *own, unsigned round)
{
    static const unsigned char limits[] = {0, 0, 0, 0xff, 0xff, 0x80, 0x7f, 1};
    for (unsigned i = 0; i < 16; i++)
        ((unsigned char *)own)[i] = round % 5 ? limits[next() % (round % 2 ? 8 : 4)] : next();
    for (unsigned i = 0; i < 4 && round % 5 == 1; i++)
        ((float *)own)[i] = (int)(next() % 32 - 16) / 8.0f;
    for (unsigned i = 0; i < 2 && round % 5 == 2; i++)
        ((double *)own)[i] = (int)(next() % 32 - 16) / 8.0;
    if (round % 23 == 0)
        memset(own, 0, sizeof *own);
}

static unsigned run_under(unsigned control, const test *test, cell *all)
{
#ifdef __mips_msa
    __asm__ volatile("ctcmsa $1,%0" : : "r"(control & 3) : "memory");
    test->run(all);
    __asm__ volatile("cfcmsa %0,$1" : "=r"(control) : : "memory");
#else
    __asm__ volatile("wrdsp %0,63" : : "r"(control & 0x0f003fbf) : "memory");
    test->run(all);
    __asm__ volatile("rddsp %0,63" : "=r"(control) : : "memory");
    /* Each accumulator has an overflow flag of its own. */
    control |= control & 0xf0000 ? 0xf0000 : 0;
#endif
    return control;
}

int main(void)
{
    unsigned count = 0, failures = 0;
    for (; ours[count].name; count++) {
        for (unsigned round = 0; round < ROUNDS; round++) {
            cell first[CELLS], second[CELLS];
            for (unsigned i = 0; i < CELLS; i++)
                fill(&first[i], round);
            memcpy(second, first, sizeof first);
            unsigned control = next();
            if (run_under(control, &ours[count], first) != run_under(control, &theirs[count], second) ||
                memcmp(first, second, sizeof first) != 0) {
                printf("%s differs in round %u\n", ours[count].name, round);
                failures++;
                break;
            }
        }
    }
    printf("%u calls agree\n", count - failures);
    return failures != 0;
}
#endif
