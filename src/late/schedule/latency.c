/* The cycles from the start of an instruction until another can use its result, for each processor that -mtune names.
 *
 * The scheduler models one instruction a cycle, in order.  For processors that do more, the figures only rank the
 * operations.  All are approximate, and divisions are given a typical time. */
#include "late/state.h"

typedef struct tuning {
    const char *prefixes; /* of processors' names, each followed by a space */
    uint8_t latencies[TIMING_COUNT];
} tuning;

#define LATENCIES(load, multiply, multiply_64, divide, divide_64, transfer, fp_load, fp_add, fp_multiply,              \
                  fp_multiply_add, divide_single, divide_double)                                                       \
    {                                                                                                                  \
        [TIMING_ALU] = 1,                                                                                              \
        [TIMING_LOAD] = load,                                                                                          \
        [TIMING_STORE] = 1,                                                                                            \
        [TIMING_BRANCH] = 1,                                                                                           \
        [TIMING_MULTIPLY] = multiply,                                                                                  \
        [TIMING_MULTIPLY_64] = multiply_64,                                                                            \
        [TIMING_DIVIDE] = divide,                                                                                      \
        [TIMING_DIVIDE_64] = divide_64,                                                                                \
        [TIMING_HI_LO] = 1,                                                                                            \
        [TIMING_TRANSFER] = transfer,                                                                                  \
        [TIMING_FP_LOAD] = fp_load,                                                                                    \
        [TIMING_FP_MOVE] = 1,                                                                                          \
        [TIMING_FP_ADD] = fp_add,                                                                                      \
        [TIMING_FP_COMPARE] = 2,                                                                                       \
        [TIMING_FP_CONVERT] = fp_add,                                                                                  \
        [TIMING_FP_MULTIPLY] = fp_multiply,                                                                            \
        [TIMING_FP_MULTIPLY_ADD] = fp_multiply_add,                                                                    \
        [TIMING_FP_DIVIDE_SINGLE] = divide_single,                                                                     \
        [TIMING_FP_DIVIDE_DOUBLE] = divide_double,                                                                     \
        [TIMING_VECTOR] = 2,                                                                                           \
    }

/* clang-format off */
static const tuning tunings[] = {
    /*                                       load  multiply   divide  move   FP: load add mul madd  divide */
    {"mips1 r2000 r3000 r3900 ",     LATENCIES(2,  12, 12,   35, 35,   2,        2,   2,  5,  7,  12, 19)},
    {"mips2 r6000 mips3 r4000 r4400 ", LATENCIES(3, 10, 20,  69, 133,  3,        3,   4,  8, 12,  23, 36)},
    {"vr41 vr4300 r4600 r4650 ",     LATENCIES(2,   5,  8,   37, 69,   2,        2,   3,  8, 11,  29, 58)},
    {"r5900 ",                       LATENCIES(2,   4,  4,   37, 37,   2,        2,   4,  4,  4,   8,  8)},
    {"r10000 r12000 r14000 r16000 ", LATENCIES(2,   6, 10,   35, 67,   3,        3,   2,  2,  4,  12, 19)},
    {"4k m4k m14k ",                 LATENCIES(2,   2,  2,   34, 34,   2,        3,   4,  4,  8,  17, 32)},
    {"74k 1074k ",                   LATENCIES(3,   7,  7,   30, 30,   4,        4,   4,  4,  8,  17, 32)},
    {"p5600 p6600 ",                 LATENCIES(4,   5,  5,   15, 25,   4,        5,   4,  5,  9,  17, 27)},
    {"i6400 i6500 ",                 LATENCIES(3,   4,  4,   32, 64,   2,        3,   4,  5,  8,  22, 32)},
    {"octeon ",                      LATENCIES(3,   5,  6,   18, 72,   2,        3,   4,  4,  8,  17, 32)},
    {"loongson gs ",                 LATENCIES(4,   5,  5,   20, 40,   3,        5,   6,  6,  6,  11, 18)},
    /* The 24K, which also stands for all others. */
    {"",                             LATENCIES(2,   5,  5,   20, 40,   2,        3,   4,  4,  8,  17, 32)},
};
/* clang-format on */

static bool names(const tuning *entry, const char *name)
{
    for (const char *prefix = entry->prefixes; *prefix; prefix = strchr(prefix, ' ') + 1) {
        if (*prefix != *name)
            continue;
        size_t length = strcspn(prefix, " ");
        /* "mips3" is not a prefix of "mips32". */
        if (!strncmp(name, prefix, length) && (strncmp(name, "mips", 4) != 0 || !name[length]))
            return true;
    }
    return false;
}

const uint8_t *late_latencies(const cpu_info *cpu)
{
    const tuning *entry = tunings;
    while (*entry->prefixes && !names(entry, cpu->name))
        entry++;
    return entry->latencies;
}
