// Values pass between every two classes of register, in numbers that no class can hold, round a loop that rotates
// them, with and without a call.  That takes copies in cycles, spills and reloads of each class beside each other.
//
// RUN: %execute %s --on msa,msa32-be,dsp,dsp64,mips1,mips2
#include <stdint.h>
#include <stdio.h>

enum { COUNT = 34, ROUNDS = 3 };

#define INLINE static inline __attribute__((always_inline))
#define EACH(i) _Pragma("clang loop unroll(full)") for (int i = 0; i < COUNT; i++)

/* A class has a type, a number of bits, and conversions that leave a value in one of its registers. */
#define PLAIN_CLASS(name, type, bits_type, constraint)                                                                 \
    typedef type name;                                                                                                 \
    enum { name##_bits = 8 * sizeof(type) };                                                                           \
    INLINE name to_##name(uint64_t bits)                                                                               \
    {                                                                                                                  \
        name value = __builtin_bit_cast(name, (bits_type)bits);                                                        \
        __asm__ volatile("" : constraint(value));                                                                      \
        return value;                                                                                                  \
    }                                                                                                                  \
    INLINE uint64_t from_##name(name value)                                                                            \
    {                                                                                                                  \
        __asm__ volatile("" : constraint(value));                                                                      \
        return __builtin_bit_cast(bits_type, value);                                                                   \
    }

PLAIN_CLASS(word, uint32_t, uint32_t, "+r")
PLAIN_CLASS(doubleword, uint64_t, uint64_t, "+r")
PLAIN_CLASS(single, float, uint32_t, "+f")
PLAIN_CLASS(wide, double, uint64_t, "+f")

typedef _Bool condition;
enum { condition_bits = 1 };
INLINE condition to_condition(uint64_t bits)
{
    return to_single(bits & 1 ? 0x3f800000 : 0) > 0.5f;
}
INLINE uint64_t from_condition(condition value)
{
    return value;
}

#if defined __mips_msa
typedef uint64_t extra __attribute__((vector_size(16)));
INLINE extra to_extra(uint64_t bits)
{
    extra value = {bits, ~bits};
    __asm__ volatile("" : "+f"(value));
    return value;
}
INLINE uint64_t from_extra(extra value)
{
    __asm__ volatile("" : "+f"(value));
    return 2 * ~value[1] - value[0];
}
#elif defined __mips_dsp
typedef long long extra;
static volatile int one = 1;
INLINE extra to_extra(uint64_t bits)
{
    return __builtin_mips_madd(bits, one, 5);
}
INLINE uint64_t from_extra(extra value)
{
    return __builtin_mips_msub(value, one, 5);
}
#else
PLAIN_CLASS(extra, uint32_t, uint32_t, "+l")
#endif
enum { widest_extra = sizeof(extra) < 8 ? 32 : 64 };
#define extra_bits widest_extra

/* It overwrites all that a callee may, and the high halves of vector registers that it must otherwise keep. */
__attribute__((noinline, weak)) void disturb(void)
{
#if defined __mips_msa
    __asm__ volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                     "insert.w $w\\n[3],$0\n"
                     ".endr");
#elif defined __mips_dsp
    __asm__ volatile(".irp n,0,1,2,3\nmult $ac\\n,$0,$0\n.endr");
#endif
}

static int failures;
static volatile int rounds = ROUNDS;
static uint64_t values[COUNT];

static uint64_t seed(int index)
{
    return (index % COUNT + 1) * 0x9e3779b97f4a7c15;
}

#define PAIR(first, second)                                                                                            \
    __attribute__((noinline)) static void first##_##second(int calls)                                                  \
    {                                                                                                                  \
        first held[COUNT];                                                                                             \
        second moved[COUNT];                                                                                           \
        EACH(i)                                                                                                        \
        held[i] = to_##first(values[i]);                                                                               \
        for (int round = rounds; round; round--) {                                                                     \
            EACH(i)                                                                                                    \
            moved[i] = to_##second(from_##first(held[i]));                                                             \
            if (calls)                                                                                                 \
                disturb();                                                                                             \
            EACH(i)                                                                                                    \
            held[i] = to_##first(from_##second(moved[(i + 1) % COUNT]));                                               \
        }                                                                                                              \
        EACH(i)                                                                                                        \
        values[i] = from_##first(held[i]);                                                                             \
    }

/* Here the values only change places, on the loop's back edge. */
#define ROTATION(class)                                                                                                \
    __attribute__((noinline)) static void class##_rotation(int calls)                                                  \
    {                                                                                                                  \
        class held[COUNT];                                                                                             \
        EACH(i)                                                                                                        \
        held[i] = to_##class(values[i]);                                                                               \
        _Pragma("clang loop unroll(disable)") for (int round = rounds; round; round--)                                 \
        {                                                                                                              \
            class first = held[0];                                                                                     \
            EACH(i)                                                                                                    \
            held[i] = i + 1 < COUNT ? held[i + 1] : first;                                                             \
            if (calls)                                                                                                 \
                disturb();                                                                                             \
        }                                                                                                              \
        EACH(i)                                                                                                        \
        values[i] = from_##class(held[i]);                                                                             \
    }

static void check(const char *name, void (*test)(int), int first_bits, int second_bits)
{
    uint64_t mask = UINT64_MAX >> (64 - (first_bits < second_bits ? first_bits : second_bits));
    for (int calls = 0; calls < 2; calls++) {
        for (int i = 0; i < COUNT; i++)
            values[i] = seed(i);
        test(calls);
        for (int i = 0; i < COUNT; i++) {
            if (values[i] != (seed(i + ROUNDS) & mask)) {
                printf("%s loses value %d, with %d calls\n", name, i, calls);
                failures++;
            }
        }
    }
}

/* Each pair goes both ways. */
#define CLASSES(X)                                                                                                     \
    X(word)                                                                                                            \
    X(doubleword)                                                                                                      \
    X(single)                                                                                                          \
    X(wide)                                                                                                            \
    X(condition)                                                                                                       \
    X(extra)
#define PAIRS(X)                                                                                                       \
    X(word, doubleword)                                                                                                \
    X(word, single)                                                                                                    \
    X(word, wide)                                                                                                      \
    X(word, condition)                                                                                                 \
    X(word, extra)                                                                                                     \
    X(doubleword, single)                                                                                              \
    X(doubleword, wide)                                                                                                \
    X(doubleword, condition)                                                                                           \
    X(doubleword, extra)                                                                                               \
    X(single, wide)                                                                                                    \
    X(single, condition)                                                                                               \
    X(single, extra)                                                                                                   \
    X(wide, condition)                                                                                                 \
    X(wide, extra)                                                                                                     \
    X(condition, extra)

CLASSES(ROTATION)
PAIRS(PAIR)

int main(void)
{
#define CHECK_ROTATION(class) check(#class, class##_rotation, class##_bits, class##_bits);
#define CHECK_PAIR(first, second) check(#first " and " #second, first##_##second, first##_bits, second##_bits);
    CLASSES(CHECK_ROTATION)
    PAIRS(CHECK_PAIR)
    return failures != 0;
}
