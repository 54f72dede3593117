// A function that zeroes registers leaves no argument behind, and still returns each kind of result.
// RUN: %execute %s --on o32,o32-be:0,n32,n64-be,mips2,32r6,msa,dsp,mips16
#include "../Inputs/check.h"

#define ZEROING(choice) NOINLINE __attribute__((zero_call_used_regs(choice)))

ZEROING("used-gpr") int mix(int a, int b, int c, int d)
{
    return a * b + c / d;
}

ZEROING("all") static long long wide(long long a, int b)
{
    return a * b;
}

ZEROING("all") double scaled(double a, float b)
{
    return a * b;
}

ZEROING("used") _Complex double pair(double a, double b)
{
    return __builtin_complex(a + 1, b + 2);
}

int main(void)
{
    int result = mix(OPAQUE(3), OPAQUE(4), OPAQUE(10), OPAQUE(5));
    register long third __asm__("$6"), fourth __asm__("$7");
    __asm__ volatile("" : "=r"(third), "=r"(fourth));
    long left = OPAQUE(third | fourth);
    CHECK(result == 14 && left == 0);
    /* The caller knows which registers a static callee changes, and must count the zeroed ones among them. */
    int kept = OPAQUE(7);
    CHECK(wide(OPAQUE(0x100000001), OPAQUE(3)) + kept == 0x30000000a);
    CHECK(scaled(OPAQUE(1.5), OPAQUE(4.0F)) == 6);
    CHECK(pair(OPAQUE(1.0), OPAQUE(2.0)) == __builtin_complex(2.0, 4.0));
    return failures != 0;
}
