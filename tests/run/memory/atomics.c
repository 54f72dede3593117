// Each atomic operation, at each width and place in a word, changes its own bytes alone, also among threads.
// RUN: %execute %s --cflags=-w --ldflags=-pthread --on default,mips2,mips3,32r6,64r6
// RUN: %execute %s --cflags=-w --ldflags=-pthread --on mips16
#include <pthread.h>

#include "../Inputs/check.h"

#define OPERATION(T, call, expression)                                                                                 \
    prepare_##T(cells, place, a);                                                                                      \
    old = call(&cells[place], b, __ATOMIC_SEQ_CST);                                                                    \
    verify_##T(#T " " #call, cells, place, old, a, b, (T)(expression));

#define EXTREMES(T)                                                                                                    \
    OPERATION(T, __atomic_fetch_min, a < b ? a : b)                                                                    \
    OPERATION(T, __atomic_fetch_max, a > b ? a : b)

#define WIDTH(T, MORE)                                                                                                 \
    static NOINLINE void prepare_##T(T *cells, int place, T a)                                                         \
    {                                                                                                                  \
        memset(cells, 0x5a, 4 * sizeof(T));                                                                            \
        __atomic_store_n(&cells[place], a, __ATOMIC_RELEASE);                                                          \
    }                                                                                                                  \
    static NOINLINE void verify_##T(const char *name, T *cells, int place, int64_t old, T a, T b, T expected)          \
    {                                                                                                                  \
        compare(name, a, b, old, a);                                                                                   \
        for (int i = 0; i < 4; i++)                                                                                    \
            compare(name, a, b, __atomic_load_n(&cells[i], __ATOMIC_ACQUIRE),                                          \
                    i == place ? expected : (T)0x5a5a5a5a5a5a5a5a);                                                    \
    }                                                                                                                  \
    static NOINLINE void check_##T(int place, T a, T b)                                                                \
    {                                                                                                                  \
        _Alignas(8) T cells[4];                                                                                        \
        T old;                                                                                                         \
        OPERATION(T, __atomic_exchange_n, b)                                                                           \
        OPERATION(T, __atomic_fetch_add, (uint64_t)a + b)                                                              \
        OPERATION(T, __atomic_fetch_sub, (uint64_t)a - b)                                                              \
        OPERATION(T, __atomic_fetch_and, a & b)                                                                        \
        OPERATION(T, __atomic_fetch_or, a | b)                                                                         \
        OPERATION(T, __atomic_fetch_xor, a ^ b)                                                                        \
        OPERATION(T, __atomic_fetch_nand, ~(a & b))                                                                    \
        MORE(T)                                                                                                        \
        prepare_##T(cells, place, a);                                                                                  \
        old = b;                                                                                                       \
        CHECK(__atomic_compare_exchange_n(&cells[place], &old, ~b, 0, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED) ==           \
              (a == b));                                                                                               \
        verify_##T(#T " compare and swap", cells, place, old, a, b, a == b ? ~b : a);                                  \
    }

#define NOTHING(T)
WIDTH(int8_t, EXTREMES)
WIDTH(uint8_t, EXTREMES)
WIDTH(int16_t, EXTREMES)
WIDTH(uint16_t, EXTREMES)
WIDTH(int32_t, EXTREMES)
WIDTH(uint32_t, EXTREMES)
/* Before clang 18, a width that needs libatomic has no minimum or maximum. */
#if defined __mips64 || __clang_major__ >= 18
WIDTH(int64_t, EXTREMES)
#else
WIDTH(int64_t, NOTHING)
#endif

enum { THREADS = 4, ROUNDS = 5000 };
static _Alignas(4) uint16_t neighbours[2];
static int lock, guarded;

static void *contend(void *number)
{
    for (int i = 0; i < ROUNDS; i++) {
        __atomic_fetch_add(&neighbours[(intptr_t)number & 1], 1, __ATOMIC_RELAXED);
        while (!__sync_bool_compare_and_swap(&lock, 0, 1))
            sched_yield();
        guarded++;
        __atomic_thread_fence(__ATOMIC_RELEASE);
        __atomic_store_n(&lock, 0, __ATOMIC_RELAXED);
    }
    return NULL;
}

int main(void)
{
    for (size_t i = 0; i < COUNT_OF(edges) * COUNT_OF(edges); i++) {
        uint64_t a = edges[i / COUNT_OF(edges)], b = edges[i % COUNT_OF(edges)];
        int place = i / 3 % 4;
        check_int8_t(place, a, b), check_uint8_t(place, a, b), check_int16_t(place, a, b), check_uint16_t(place, a, b);
        check_int32_t(place, a, b), check_uint32_t(place, a, b), check_int64_t(place, a, b);
    }
    pthread_t threads[THREADS];
    for (intptr_t i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, contend, (void *)i) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK(neighbours[0] == 2 * ROUNDS && neighbours[1] == 2 * ROUNDS && guarded == THREADS * ROUNDS);
    return failures != 0;
}
