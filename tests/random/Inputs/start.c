// All the run time that a random program needs.  It links and starts five times as fast as the C library's.
#include <asm/unistd.h>
#include <stdint.h>

enum { BLOCK_LIMIT = 200000, CPU_SECONDS = 3, VIRTUAL_TIMER = 1, THREAD_POINTER_BIAS = 0x7000 };

static void call_system(long number, long first, long second, long third)
{
    register long result __asm__("$2") = number;
    register long a0 __asm__("$4") = first;
    register long a1 __asm__("$5") = second;
    register long a2 __asm__("$6") = third;
    __asm__ volatile("syscall"
                     : "+r"(result)
                     : "r"(a0), "r"(a1), "r"(a2)
                     : "$1", "$3", "$7", "$8", "$9", "$10", "$11", "$12", "$13", "$14", "$15", "$24", "$25",
#if __mips_isa_rev < 6
                       "hi", "lo",
#endif
                       "memory");
}

int putchar(int character)
{
    char byte = (char)character;
    call_system(__NR_write, 1, (long)&byte, 1);
    return character;
}

int puts(const char *text)
{
    while (*text)
        putchar(*text++);
    return putchar('\n');
}

static uint64_t checksum;

void add_to_checksum(uint64_t value)
{
    checksum = (checksum ^ checksum >> 29) * 1000003 + value;
}

void print_checksum(void)
{
    for (int shift = 60; shift >= 0; shift -= 4)
        putchar("0123456789abcdef"[checksum >> shift & 15]);
    putchar('\n');
}

typedef int program(void);
__attribute__((weak)) program main_0, main_1, main_2, main_3, main_4, main_5, main_6, main_7;
static int block_count;

// This also goes on from within a program that does not end.
static _Noreturn void run_remaining_programs(void)
{
    static program *const programs[] = {main_0, main_1, main_2, main_3, main_4, main_5, main_6, main_7};
    static unsigned next;
    while (next < sizeof programs / sizeof *programs) {
        program *each = programs[next++];
        checksum = block_count = 0;
        if (each)
            each();
        else
            puts("endless");
    }
    call_system(__NR_exit, 0, 0, 0);
    __builtin_unreachable();
}

// For a module of Csmith's programs.  Those that the reference finds endless are then deleted from it.
__attribute__((weak)) int main(void)
{
    run_remaining_programs();
}

// The C library's own would bring in all of its start-up code.
// NOLINTBEGIN(bugprone-reserved-identifier)
uintptr_t __stack_chk_guard;

void __stack_chk_fail(void)
{
    __builtin_trap();
}

// -fsanitize-coverage calls this in each block.  Unlike a clock, it stops the same programs on every machine.
void __sanitizer_cov_trace_pc(void)
{
    if (++block_count < BLOCK_LIMIT)
        return;
    puts("endless");
    run_remaining_programs();
}
// NOLINTEND(bugprone-reserved-identifier)

void run_main(void)
{
    // The mathematical functions set errno.
    static uint64_t thread_variables[32];
    call_system(__NR_set_thread_area, (long)thread_variables + THREAD_POINTER_BIAS, 0, 0);
    // A miscompiled loop may never end.
    static const long interval_and_limit[2][2] = {{0, 0}, {CPU_SECONDS, 0}};
    call_system(__NR_setitimer, VIRTUAL_TIMER, (long)interval_and_limit, 0);
    call_system(__NR_exit, main(), 0, 0);
}

#if _MIPS_SZPTR == 64
#define ON_POINTERS "d"
#else
#define ON_POINTERS ""
#endif

// Position-independent code wants its address in $25, and o32 wants room for the arguments.
__asm__(".text; .globl __start; .option pic0\n"
        "__start: " ON_POINTERS "la $25, run_main; " ON_POINTERS "addiu $sp, -16; jr $25\n"
        ".option pic2");
