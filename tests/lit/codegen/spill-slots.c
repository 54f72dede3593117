// Values that are never live together share their spill slots, so a long function's frame does not grow with its length.
// RUN: %cc -O2 -Xllc -verify-machineinstrs -Werror -Wframe-larger-than=128 %s -o %t && %qemu %t
//
// After setjmp has returned again, any slot may be read, so a function that calls it shares none.
// RUN: not %cc -O2 -DJUMPS -Werror -Wframe-larger-than=256 -c %s -o %t 2>&1 | FileCheck %s
// CHECK: error: the frame size of
#include <setjmp.h>

#define FOUR(what, n) what(n##0) what(n##1) what(n##2) what(n##3)
#define TWENTY(what) FOUR(what, 1) FOUR(what, 2) FOUR(what, 3) FOUR(what, 4) FOUR(what, 5)
#define TAKE(n) unsigned value##n = counter++;
#define PHASE                                                                                                          \
    {                                                                                                                  \
        TWENTY(TAKE)                                                                                                   \
        pause_hook();                                                                                                  \
        TWENTY(CHECK_VALUE)                                                                                            \
    }
#define CHECK_VALUE(n) faults += value##n != expected++;

static volatile unsigned counter, expected, faults;
jmp_buf start;

static void nothing(void)
{
}

static void (*volatile pause_hook)(void) = nothing;

int main(void)
{
#ifdef JUMPS
    if (setjmp(start))
        return 1;
#endif
    PHASE PHASE PHASE PHASE PHASE PHASE PHASE PHASE;
    return faults != 0;
}
