// What one statement of inline assembly leaves for the next, and what it must not do to the code between them.
// RUN: %execute %s --on default,32r6
// RUN: %execute %s --asm --on o32-be,n64
#include "../Inputs/check.h"

__asm__(".set STEP, 5\n"
        ".macro step register, times\n.rept \\times\naddiu \\register, \\register, STEP\n.endr\n.endm");

static NOINLINE int twice(int value)
{
    return 2 * value;
}

static NOINLINE int fills_its_own_slot(void)
{
    int result;
    __asm__ volatile(".set noreorder");
    __asm__ volatile("li %0, 1\n\tb 1f\n\t addiu %0, %0, 4\n1:" : "=r"(result));
    __asm__ volatile(".set reorder");
    return result;
}

// GCC's own code ends a forgotten noreorder at its next branch.
static NOINLINE int forgets_to_reorder(int value)
{
    __asm__ volatile(".set noreorder");
    value = twice(value);
    __asm__ volatile("b 1f\n\taddiu %0, %0, 100\n1:" : "+r"(value));
    return value;
}

static NOINLINE int leaves_a_push_open(int count)
{
    int total = 0;
    __asm__ volatile(".set push\n\t.set noat\n\tsync");
    for (int i = 0; i < count; i++)
        total += twice(i + total);
    __asm__ volatile(".set at");
    return total;
}

static NOINLINE int repeats_across_statements(void)
{
    register int value __asm__("$2");
    __asm__ volatile("li %0, 0" : "=r"(value));
    __asm__ volatile(".rept 3" : "+r"(value));
    __asm__ volatile("addiu %0, %0, 7" : "+r"(value));
    __asm__ volatile(".endr" : "+r"(value));
    return value;
}

// The branches of the loop and the jump table cross statements whose sizes only the assembler knows.
static NOINLINE int jumps_across_macros(int kind, int count)
{
    int value = 0;
    while (count--) {
        switch (kind) {
        case 0: __asm__ volatile("step %0, 1" : "+r"(value)); break;
        case 1: __asm__ volatile(".p2align 5\n\tstep %0, 2" : "+r"(value)); break;
        case 2: __asm__ volatile("step %0, 40000" : "+r"(value)); break;
        case 3: value += twice(count); break;
        case 4:
            __asm__ volatile(".pushsection .rodata\n\t.word 1f - .\n\t.popsection\n1: step %0, 4" : "+r"(value));
            break;
        case 5: __asm__ volatile("step %0, 0" : "+r"(value)); break;
        default: value--;
        }
    }
    return value;
}

NOINLINE int product(short left, signed char right, unsigned short third)
{
    int result;
    __asm__("mul %0, %1, %2\n\taddu %0, %0, %3" : "=&r"(result) : "r"(left), "r"(right), "r"(third));
    return result;
}

int main(void)
{
    CHECK(fills_its_own_slot() == 5);
    CHECK(forgets_to_reorder(OPAQUE(4)) == 8);
    CHECK(leaves_a_push_open(OPAQUE(5)) == 116);
    CHECK(repeats_across_statements() == 21);
    static const int sums[] = {15, 30, 600000, 6, 60, 0, -3};
    for (unsigned kind = 0; kind < COUNT_OF(sums); kind++)
        CHECK(jumps_across_macros(OPAQUE(kind), OPAQUE(3)) == sums[kind]);
#ifdef __OPTIMIZE__ // otherwise the parameters are loaded from memory
    CHECK(product(OPAQUE(-3), OPAQUE(-7), OPAQUE(0xfff0)) == 21 + 0xfff0);
#endif
    return failures != 0;
}
