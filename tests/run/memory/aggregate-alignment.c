// Arrays and structures start on a word, as with GCC, but for structures that have a section of their own.
//
// RUN: %execute %s
#include "../Inputs/check.h"

struct __attribute__((packed)) record {
    int number;
    char tag;
};

char first[1] = {1};
char buffer[5] = {2};
struct record record = {3, 4};
static char zeros[3];
static struct record blank;
__attribute__((section("table"))) struct record entry = {5};
__attribute__((section("table"))) struct record next_entry = {6};

int main(void)
{
    void *objects[] = {first, buffer, &record, zeros, &blank};
    for (unsigned i = 0; i < COUNT_OF(objects); i++)
        CHECK(OPAQUE((uintptr_t)objects[i]) % (_MIPS_SIM == _ABIO32 ? 4 : 8) == 0);
    CHECK(OPAQUE((uintptr_t)&next_entry) - OPAQUE((uintptr_t)&entry) == sizeof entry);
    return failures != 0;
}
