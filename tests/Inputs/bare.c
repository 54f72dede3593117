// The little of a C library that the executed tests need under o64, for which Debian has none.  The headers are
// newlib's, and the system calls are those of n32.
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SYSTEM_WRITE = 6001, SYSTEM_EXIT = 6058, ABORT_STATUS = 134 };

// newlib's headers find stdout among the first members of this.
static void *streams[4];
struct _reent *_impure_ptr = (struct _reent *)streams;

static void call_system(long number, long first, long second, long third)
{
    register long result __asm__("$2") = number;
    register long a0 __asm__("$4") = first;
    register long a1 __asm__("$5") = second;
    register long a2 __asm__("$6") = third;
    __asm__ volatile("syscall" : "+r"(result) : "r"(a0), "r"(a1), "r"(a2) : "$3", "$7", "memory");
}

void exit(int status)
{
    call_system(SYSTEM_EXIT, status, 0, 0);
    __builtin_unreachable();
}

void abort(void)
{
    exit(ABORT_STATUS);
}

// The calls go through $25, from which position-independent code finds its GOT.
__asm__(".option pic0\n"
        ".globl __start\n"
        "__start:\n"
        "    la $28, _gp\n"
        "    addiu $29, -32\n"
        "    la $25, main\n"
        "    jalr $25\n"
        "    move $4, $2\n"
        "    la $25, exit\n"
        "    jr $25\n"
#ifdef __PIC__
        ".option pic2\n"
#endif
);

void *memmove(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        size_t at = to < from ? i : size - 1 - i;
        ((char *)to)[at] = ((const char *)from)[at];
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size) __attribute__((alias("memmove")));

void *memset(void *to, int byte, size_t size)
{
    while (size--)
        ((char *)to)[size] = (char)byte;
    return to;
}

int memcmp(const void *one, const void *other, size_t size)
{
    for (const unsigned char *a = one, *b = other; size; size--, a++, b++) {
        if (*a != *b)
            return *a - *b;
    }
    return 0;
}

int bcmp(const void *one, const void *other, size_t size) __attribute__((alias("memcmp")));

static void put(char character)
{
    call_system(SYSTEM_WRITE, 1, (long)&character, 1);
}

static void put_number(uint64_t number, unsigned base)
{
    if (number >= base)
        put_number(number / base, base);
    put("0123456789abcdef"[number % base]);
}

// It knows %s, %d for what is not negative, and %#llx, which is what the reports of failures use.
int printf(const char *format, ...)
{
    va_list list;
    va_start(list, format);
    for (; *format; format++) {
        if (*format != '%') {
            put(*format);
        } else if (*++format == 's') {
            for (const char *text = va_arg(list, const char *); *text; text++)
                put(*text);
        } else if (*format == 'd') {
            put_number(va_arg(list, unsigned), 10);
        } else {
            put_number(va_arg(list, uint64_t), 16);
            format += sizeof "llx" - 1;
        }
    }
    va_end(list);
    return 0;
}

int fflush(FILE *stream)
{
    (void)stream;
    return 0;
}
