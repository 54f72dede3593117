// Exceptions unwind through hilo's frames and GCC's in turn, and inline definitions are shared between the two.
// RUN: %execute %s --gcc %s --cflags="-std=c++14 -w" --on o32,n64-be:0,o32-be,n64,o32:0
// RUN: %execute %s --gcc %s --cflags="-std=c++14 -w" --dynamic --asm --on o32-be,n64
// RUN: %execute %s --gcc %s --cflags="-std=c++14 -w" --no-pic --on o32
// RUN: %execute %s --gcc %s --cflags="-std=c++14 -w" --on mips16
#include "../Inputs/check.h"

struct Base {
    virtual ~Base()
    {
    }
    virtual int code() const
    {
        return 1;
    }
};
struct Padding {
    virtual ~Padding()
    {
    }
    long filler = 0;
};
struct Derived : Padding, Base {
    int value;
    Derived(int value) : value(value)
    {
    }
    int code() const override
    {
        return value;
    }
};

inline int &destroyed()
{
    static int count = OPAQUE(0);
    return count;
}

struct Counted {
    ~Counted()
    {
        destroyed()++;
    }
};

void OTHER(descend)(int depth);
void OWN(descend)(int depth)
{
    Counted counted;
    char dynamic[depth + 1];
    alignas(64) char large[40000];
    *OPAQUE(&dynamic[0]) = *OPAQUE(&large[0]) = 0;
    /* These take the registers that the catcher expects back. */
    long a = OPAQUE(1), b = OPAQUE(2), c = OPAQUE(3);
    double x = OPAQUE(0.1), y = OPAQUE(0.2);
    if (depth == 0)
        throw Derived(42);
    try {
        OTHER(descend)(depth - 1);
    } catch (int) {
        CHECK(false);
    }
    CHECK(a + b + c == x + y);
}

int OTHER(catches)();
int OWN(catches)()
{
    long a = OPAQUE(11), b = OPAQUE(12), c = OPAQUE(13);
    double x = OPAQUE(1.1), y = OPAQUE(2.2);
    destroyed() = 0;
    try {
        OTHER(descend)(5);
    } catch (const char *) {
        CHECK(false);
    } catch (const Base &caught) {
        CHECK(caught.code() == 42 && dynamic_cast<const Derived *>(&caught) && destroyed() == 6);
        CHECK(a == 11 && b == 12 && c == 13 && x == 1.1 && y == 2.2);
        return failures;
    }
    return 1;
}

#ifndef PEER
static NOINLINE void throw_on_odd(int value) throw(int)
{
    if (value & 1)
        throw value;
}

/* Each call site hands its landing pad other values. */
static int sum_with_retries()
{
    int sum = 0, stage = 0;
    for (int i = 0; i < OPAQUE(6); i++) {
        try {
            try {
                stage = 100;
                throw_on_odd(i);
                stage = 1000;
                throw_on_odd(i / 2);
            } catch (...) {
                sum += stage;
                throw;
            }
        } catch (int value) {
            sum += value;
        }
    }
    return sum;
}

int main()
{
    CHECK(hilo_catches() == 0 && gcc_catches() == 0);
    CHECK(sum_with_retries() == 300 + 9 + 1000 + 1);
    return failures != 0;
}
#endif
