// A scalar that a loop keeps in a register still changes from round to round, and so does an address made from it.
//
// RUN: %execute %s
#include "../Inputs/check.h"

int position;
char marks[64];

NOINLINE void mark_multiples(int step)
{
    do {
        marks[position & 63] = 1;
        position += step;
    } while (position < 64);
}

int main(void)
{
    mark_multiples(5);
    for (int i = 0; i < 64; i++)
        CHECK(marks[i] == (i % 5 == 0));
    CHECK(position == 65);
    return failures != 0;
}
