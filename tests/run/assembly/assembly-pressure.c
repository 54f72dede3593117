// Inline assembly with nearly every register as an operand, amid more live values; and outputs on every way out of
// an asm goto.
// RUN: %execute %s --cflags=-w --on o32,n64-be:0,n64
#include "../Inputs/check.h"

#define TEN(each) each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8) each(9)
#define DECLARE(n) int a##n = OPAQUE(n), b##n = OPAQUE(10 * n), kept##n = OPAQUE(100 * n), also##n = OPAQUE(-n);
#define ADD(n) "addu %[a" #n "], %[a" #n "], %[b" #n "]\n\t"
#define OUTPUT(n) [a##n] "+r"(a##n),
#define INPUT(n) [b##n] "r"(b##n),
#define VERIFY(n) CHECK(a##n == 31 * n && b##n == 10 * n && kept##n + also##n == 99 * n);

static NOINLINE void crowd(int rounds)
{
    int spare;
    TEN(DECLARE)
    while (rounds--)
        __asm__ volatile(TEN(ADD) : TEN(OUTPUT) "=m"(spare) : TEN(INPUT) "i"(0));
    TEN(VERIFY)
}

static NOINLINE int either_way(int value)
{
    int next;
    __asm__ goto("addiu %0, %1, 1\n\tbltz %0, %l[negative]" : "=r"(next) : "r"(value) : : negative);
    OPAQUE(0);
negative:
    return next;
}

int main(void)
{
    struct {
        char bytes[4];
    } word;
    int chosen;
    crowd(OPAQUE(3));
    CHECK(either_way(OPAQUE(4)) == 5 && either_way(OPAQUE(-4)) == -3);
    __asm__("li %0, 0x07070707" : "=r"(word));
    __asm__("li %0, 9" : "=rm"(chosen));
    __asm__("addu %0, %0, %1" : "+g"(chosen) : "rm"(OPAQUE(2)));
    CHECK(word.bytes[2] == 7 && chosen == 11);
    return failures != 0;
}
