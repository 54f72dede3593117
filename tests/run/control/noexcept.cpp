// An exception that reaches a noexcept function ends the program, though the function has no landing pad for that.  The
// calls around it that catch, clean up or let exceptions pass still do.
// RUN: %execute %s --on o32,o32-be:0,n64,n64-be:s,mips16
// RUN: %execute %s --on o32,n64-be:s,mips16 --asm
#include <exception>
#include <stdlib.h>

#include "../Inputs/check.h"

static int cleanups;

struct counted {
    ~counted()
    {
        cleanups++;
    }
};

static NOINLINE void throw_if(bool condition)
{
    if (condition)
        throw 7;
}

// NOLINTNEXTLINE(bugprone-exception-escape): that is what is tested
static inline __attribute__((always_inline)) void must_not_throw(bool condition) noexcept
{
    throw_if(condition);
}

// The calls have all four fates, and the one that terminates lies between two that share a landing pad.
static NOINLINE int mixed(int thrower)
{
    throw_if(thrower == 0);
    try {
        counted local;
        throw_if(thrower == 1);
        must_not_throw(thrower == 2);
        throw_if(thrower == 3);
    } catch (int value) {
        return value;
    }
    throw_if(thrower == 4);
    return 0;
}

static bool escapes(int thrower)
{
    try {
        mixed(OPAQUE(thrower));
    } catch (int) {
        return true;
    }
    return false;
}

static void finish()
{
    CHECK(std::current_exception() != nullptr && cleanups == 3);
    _Exit(failures != 0);
}

// NOLINTNEXTLINE(bugprone-exception-escape)
int main()
{
    CHECK(escapes(0) && mixed(OPAQUE(1)) == 7 && mixed(OPAQUE(3)) == 7 && escapes(4));
    std::set_terminate(finish);
    escapes(2);
    return 1;
}
