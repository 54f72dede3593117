// GCC's constraints and operand modifiers, register variables, asm goto, module assembly and naked functions.
// RUN: %execute %s --cflags=-w --on default,32r6,64r6
// RUN: %execute %s --cflags=-w --asm --on o32-be,n64
#include "../Inputs/check.h"

#if _MIPS_SZPTR == 64
#define ADD_TO_POINTER "daddiu"
#else
#define ADD_TO_POINTER "addiu"
#endif

__asm__(".macro twice register\n\taddu \\register, \\register, \\register\n.endm\n"
        ".pushsection .data\n.balign 4\n.globl from_module\nfrom_module: .word 77\n.popsection");
extern int from_module;

static NOINLINE __attribute__((naked)) int naked_sum(int a, int b)
{
    __asm__("addu $2, $4, $5\n\tjr $31");
}

static void check_registers(int a, int b)
{
    int result, other;
    __asm__("subu %0, %1, %2" : "=r"(result) : "d"(a), "y"(b));
    CHECK(result == a - b);
    __asm__("move %0, %2\n\taddu %0, %0, %3\n\txor %1, %2, %3" : "=&r"(result), "=r"(other) : "r"(a), "r"(b));
    CHECK(result == a + b && other == (a ^ b));
    __asm__("addu %0, %0, %[step]" : "=r"(result) : "0"(a), [step] "r"(a));
    CHECK(result == 2 * a);
    __asm__("twice %0" : "+r"(result));
    CHECK(result == 4 * a);
    __asm__("move %0, $25" : "=r"(result) : "c"(b));
    CHECK(result == b);

    register int first __asm__("$8") = a, second __asm__("$17") = b, sum __asm__("$3");
    __asm__("addu $3, $8, $17" : "=r"(sum) : "r"(first), "r"(second));
    result = sum;
    CHECK(result == a + b);
    __asm__ volatile("li $2, 0\n\tli $4, 0\n\tli $5, 0\n\tli $16, 0\n\tli $23, 0\n\tli $31, 0\n\tmtc1 $0, $f24"
                     :
                     :
                     : "$2", "$4", "$5", "$16", "$23", "$31", "$f24");
    CHECK(a == 40 && b == -2);
#if __mips_isa_rev < 6
    __asm__("mult %1, %2" : "=l"(result) : "r"(a), "r"(b) : "hi");
    CHECK(result == -80);
#endif
}

static void check_constants(void)
{
    int values[8];
    __asm__("addiu %0, $0, %1" : "=r"(values[0]) : "I"(-32768));
    __asm__("addu %0, %z1, %z2" : "=r"(values[1]) : "J"(0), "rJ"(OPAQUE(5)));
    __asm__("ori %0, $0, %1" : "=r"(values[2]) : "K"(65535));
    __asm__("li %0, %1" : "=r"(values[3]) : "L"(0x12340000));
    __asm__("li %0, %1 + %2 + %3" : "=r"(values[4]) : "N"(-65535), "O"(-16384), "P"(65535));
    __asm__("li %0, %x1" : "=r"(values[5]) : "i"(0x1abcd));
    __asm__("li %0, %X1 + %d2 + %m3 + %y4" : "=r"(values[6]) : "n"(0x10000), "i"(20), "i"(4), "i"(256));
    __asm__("li %0, %c1 + %n2\n\tb 1f\nunique%=: li %0, 0\n1:" : "=r"(values[7]) : "i"(9), "i"(4));
    CHECK(memcmp(values, (int[]){-32768, 5, 65535, 0x12340000, -16384, 0xabcd, 0x1001f, 5}, sizeof values) == 0);
}

static void check_other_types(float single, double twice, long long wide)
{
    uint32_t bits;
    __asm__("add.s %0, %1, %1" : "=f"(single) : "f"(single));
    __asm__("mul.d %0, %0, %0" : "+f"(twice));
    __asm__("move %0, %1" : "=r"(bits) : "r"(single));
    CHECK(bits == 0x40400000);
    __asm__("lui %0, 0x3f80" : "=r"(single));
    __asm__("" : "+r"(twice));
    CHECK(single == 1 && twice == 6.25);
    signed char narrow = -1;
    __asm__("addiu %0, %0, 0x81" : "+r"(narrow));
    CHECK(narrow == -128);
#ifndef __mips64
    uint32_t high, low;
    __asm__("move %0, %M2\n\tmove %1, %L2" : "=&r"(high), "=&r"(low) : "r"(wide));
    CHECK(high == 0x11223344 && low == 0x55667788);
    __asm__("move %0, %1\n\tmove %D0, %D1" : "=&r"(wide) : "r"(wide + 1));
#else
    __asm__("daddiu %0, %0, 1" : "+r"(wide));
#endif
    CHECK(wide == 0x1122334455667789);
}

static int cells[0x6000];

/* An offset that the instruction cannot hold must move into the base. */
#define INCREMENT(cell)                                                                                                \
    __asm__ volatile("1: ll %0, %1\n\taddiu %0, 1\n\tsc %0, %1\n\tbeqz %0, 1b" : "=&r"(scratch), "+ZC"(cell))

static void check_memory(int *base)
{
    int scratch, local = 3, *pointer;
    __asm__("lw %0, %1" : "=r"(scratch) : "m"(local));
    __asm__(".set push\n\t.set noreorder\n\t.set nomacro\n\tsw %1, %0\n\t.set pop" : "=R"(base[0x5000]) : "r"(scratch));
    __asm__("sw %1, %0" : "=o"(cells[1]) : "r"(9));
    INCREMENT(base[63]);
    INCREMENT(base[64]);
    INCREMENT(base[0x5000]);
    INCREMENT(local);
    __asm__ volatile(ADD_TO_POINTER " %0, %1, 8\n\tsw %2, 0(%0)" : "=&r"(pointer) : "r"(base), "r"(6) : "memory");
    CHECK(cells[1] == 9 && cells[2] == 6 && cells[63] == 1 && cells[64] == 1 && cells[0x5000] == 4 && local == 4);
}

static NOINLINE int sign_by_goto(int value)
{
    int doubled;
    __asm__ goto("bltz %0, %l[negative]\n\tbeqz %0, %l[zero]" : : "r"(value) : : negative, zero);
    __asm__ goto("addu %0, %1, %1\n\tbeqz %0, %l[zero]" : "=r"(doubled) : "r"(value) : : zero);
    return doubled;
negative:
    return -1;
zero:
    return 0;
}

register char *stack_pointer __asm__("sp");

int main(void)
{
    char local;
    check_registers(OPAQUE(40), OPAQUE(-2));
    check_constants();
    check_other_types(OPAQUE(1.5f), OPAQUE(2.5), OPAQUE(0x1122334455667788));
    check_memory(OPAQUE(&cells[0]));
    CHECK(sign_by_goto(OPAQUE(-5)) == -1 && sign_by_goto(OPAQUE(0)) == 0 && sign_by_goto(OPAQUE(21)) == 42);
    CHECK(from_module == 77 && naked_sum(OPAQUE(3), 4) == 7);
    CHECK((uintptr_t)(OPAQUE(&local) - stack_pointer) < 4096);
    return failures != 0;
}
