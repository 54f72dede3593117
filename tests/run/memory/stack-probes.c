// With probes, no frame steps over a guard page, whatever its size and alignment, and every frame still works.
// RUN: %execute %s --cflags="-Xclang -fstack-clash-protection" --on o32,o32-be:s,o32:0,n32,n64-be,64r6,mips16
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

#include "../Inputs/check.h"

enum { PAGE = 4096 };

static sigjmp_buf back;
static char *volatile fault;

static void on_fault(int signal, siginfo_t *info, void *context)
{
    fault = info->si_addr;
    siglongjmp(back, 1);
}

/* Only the lowest byte of each frame is used, which is what lets an attacker reach other memory. */
static NOINLINE int touch(volatile char *bottom, int value)
{
    *bottom = (char)value;
    return *bottom;
}

#define FRAME(name, size, alignment)                                                                                   \
    static NOINLINE int name(int a, int b)                                                                             \
    {                                                                                                                  \
        _Alignas(alignment) char bytes[size];                                                                          \
        return a < 0 ? b : touch(bytes, a) + b;                                                                        \
    }

FRAME(unrolled, 6 * PAGE + 100, 1)
FRAME(looped, 50 * PAGE + 100, 1)
FRAME(aligned, 5 * PAGE, 4 * PAGE)

static NOINLINE int leaf(int a, int b)
{
    volatile char bytes[9 * PAGE];
    bytes[a] = (char)a;
    return bytes[a] + b;
}

static NOINLINE int dynamic(int a, int b)
{
    char empty[OPAQUE(0)], bytes[OPAQUE(20 * PAGE + 8)];
    __asm__("" : : "r"(empty));
    return touch(bytes, a) + b;
}

static NOINLINE int dynamic_aligned(int a, int b)
{
    return touch(__builtin_alloca_with_align(OPAQUE(5 * PAGE), 8 * 4 * PAGE), a) + b;
}

/* Steps that are each less than a page must not add up. */
static NOINLINE int gradual(int a, int b)
{
    char *bottom = 0;
    for (int i = 0; i < OPAQUE(12); i++)
        __asm__ volatile("" : "=r"(bottom) : "0"(__builtin_alloca(OPAQUE(3000))));
    return touch(bottom, a) + b;
}

static NOINLINE int hits_guard(int (*function)(int, int))
{
    char *guard = (char *)(((uintptr_t)__builtin_frame_address(0) - 2 * PAGE) & -PAGE);
    fault = 0;
    mprotect(guard, PAGE, PROT_NONE);
    if (!sigsetjmp(back, 1))
        function(1, 2);
    mprotect(guard, PAGE, PROT_READ | PROT_WRITE);
    return fault >= guard && fault < guard + PAGE;
}

int main(void)
{
    static char spare[16 * PAGE];
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, 0);
    static int (*volatile const functions[])(int, int) = {unrolled, looped,          aligned, leaf,
                                                          dynamic,  dynamic_aligned, gradual};
    for (unsigned i = 0; i < COUNT_OF(functions); i++) {
        compare("result", i, 0, functions[i](40, 2), 42);
        compare("guard", i, 0, hits_guard(functions[i]), 1);
    }
    return failures != 0;
}
