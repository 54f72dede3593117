// Dynamic, over-aligned and large stack frames, alone and together, with arguments on the stack.
// RUN: %execute %s --on default,o64,mips1,mips2,64r6
// RUN: %execute %s --cflags="-fstack-protector-all -fno-omit-frame-pointer" --on o32,n64-be:0,n32
// RUN: %execute %s --on mips16
#include "../Inputs/check.h"

static NOINLINE long fill(void *memory, size_t size, size_t alignment, int a, int b, int c, int d, int e, int f, long g)
{
    CHECK((uintptr_t)OPAQUE(memory) % alignment == 0);
    memset(memory, a, size);
    return a + b + c + d + e + f + g;
}
static long (*volatile filler)(void *, size_t, size_t, int, int, int, int, int, int, long) = fill;
#define FILL(array, alignment, byte)                                                                                   \
    CHECK(filler(array, sizeof array, alignment, byte, 1, 2, 3, 4, 5, 6) == (byte) + 21)
#define HOLDS(array, byte) (array[0] == (byte) && array[sizeof array - 1] == (byte))

#define FRAME(name, fixed_size, alignment, dynamic_size)                                                               \
    static NOINLINE long name(int n, int b, int c, int d, int e, int f, int g, int h, int i, long last)                \
    {                                                                                                                  \
        char small[3], fixed[fixed_size] __attribute__((aligned(alignment)));                                          \
        FILL(small, 1, 1);                                                                                             \
        FILL(fixed, alignment, 2);                                                                                     \
        for (int round = 0; round < 40; round++) {                                                                     \
            char dynamic[dynamic_size] __attribute__((aligned(alignment)));                                            \
            FILL(dynamic, alignment, 3);                                                                               \
            CHECK(HOLDS(small, 1) && HOLDS(fixed, 2) && HOLDS(dynamic, 3));                                            \
        }                                                                                                              \
        return b + c + d + e + f + g + h + i + last;                                                                   \
    }                                                                                                                  \
    static long (*volatile name##_pointer)(int, int, int, int, int, int, int, int, int, long) = name;

#define FRAMES(X)                                                                                                      \
    X(plain, 10, 1, 5)                                                                                                 \
    X(aligned, 10, 64, 5)                                                                                              \
    X(page_aligned, 10, 4096, 5)                                                                                       \
    X(very_aligned, 10, 131072, 5)                                                                                     \
    X(just_small, 32700, 8, 5)                                                                                         \
    X(just_large, 32768, 8, 5)                                                                                         \
    X(large, 200000, 8, 5)                                                                                             \
    X(dynamic, 10, 1, n + round)                                                                                       \
    X(leaks_unless_restored, 10, 8, n * 100000)                                                                        \
    X(dynamic_aligned, 10, 256, n)                                                                                     \
    X(everything, 70000, 128, n + round)
FRAMES(FRAME)

/* Memory from alloca outlives its block, and the arguments of later calls go below it. */
static NOINLINE void check_alloca(int count)
{
    char *blocks[8];
    for (int i = 0; i < count; i++) {
        blocks[i] = i & 1 ? __builtin_alloca_with_align(i + 1, 32 * 8) : __builtin_alloca(i + 1);
        filler(blocks[i], i + 1, i & 1 ? 32 : 8, i, 1, 2, 3, 4, 5, 6);
    }
    for (int i = 0; i < count; i++)
        CHECK(blocks[i][0] == i && blocks[i][i] == i);
}

static NOINLINE void check_addresses(char *caller_local, char *caller)
{
    char *frame = __builtin_frame_address(0), *back = __builtin_return_address(0);
    CHECK(frame <= caller_local && caller_local - frame < 4096);
    CHECK(back > caller && back < caller + 8192);
}

#define CALL(name, ...) CHECK(name##_pointer(7, 1, 2, 3, 4, 5, 6, 7, 8, -100) == -64);

int main(void)
{
    char local;
    check_addresses(&local, (char *)main);
    FRAMES(CALL)
    check_alloca(OPAQUE(8));
    return failures != 0;
}
