// RUN: %execute %s --on o32,n64-be
// What the summaries of functions may conclude about exceptions.
#include "../Inputs/check.h"

#include <stdlib.h>

struct last_words {
    ~last_words()
    {
        exit(failures != 0);
    }
};

static NOINLINE void fail_if(bool fails)
{
    if (fails)
        throw 1;
}

// No exception ever leaves this, but its cleanup runs only if the unwinder finds a handler further up.
static NOINLINE void end_in_cleanup(bool fails)
{
    last_words words;
    fail_if(fails);
    failures++;
}

int main()
{
    try {
        end_in_cleanup(OPAQUE(true));
    } catch (int thrown) {
        return thrown;
    }
    return 1;
}
