/* Prints a hash of what each function from operations.py stores. */
#include <stdio.h>
#include <string.h>

extern void (*const cases[])(void *out, unsigned round);

#define ALIGNED __attribute__((aligned(256)))
unsigned char integer_inputs[256] ALIGNED;
unsigned short half_inputs[128] ALIGNED;
float float_inputs[64] ALIGNED;
double double_inputs[32] ALIGNED;

static unsigned next(void)
{
    static unsigned long long state = 1;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state >> 33;
}

/* The floats are never zero, fit any integer type, and have exact products. */
static void fill(unsigned round)
{
    static const unsigned char limits[] = {0, 0xff, 0, 0x80, 0x7f, 1};
    for (unsigned i = 0; i < 256; i++) {
        integer_inputs[i] = round % 3 ? limits[next() % (round % 3 * 3)] : next();
        half_inputs[i / 2] = (next() & 0x8e00) | 0x4000;
        double_inputs[i / 8] = float_inputs[i / 4] = (int)(next() % 16 * 2 - 15) / 2.0f;
    }
    if (round < 2)
        memset(integer_inputs, -round, sizeof integer_inputs);
}

int main(void)
{
    static unsigned hashes[8192];
    unsigned count = 0;
    for (unsigned round = 0; round < 24; round++) {
        fill(round);
        for (count = 0; cases[count]; count++) {
            unsigned out[128] ALIGNED = {0};
            cases[count](out, round);
            for (unsigned i = 0; i < 128; i++)
                hashes[count] = (hashes[count] ^ hashes[count] >> 15 ^ out[i]) * 0x01000193;
        }
    }
    for (unsigned i = 0; i < count; i++)
        printf("case%u %08x\n", i + 1, hashes[i]);
    return 0;
}
