// RUN: %execute %s --on o32,n64-be
// Calls of the C library that the optimiser moves or replaces.
#include <ctype.h>
#include <errno.h>
#include <math.h>

#include "../Inputs/check.h"

static NOINLINE double hypotenuse(double a, double b)
{
    return sqrt(pow(a, 2) + pow(b, 2));
}

static NOINLINE float sum_of_roots(const float *numbers, int count)
{
    float sum = 0;
    for (int i = 0; i < count; i++)
        sum += sqrtf(sqrtf(numbers[i]));
    return sum;
}

static NOINLINE int count_letters(const char *text)
{
    int count = 0;
    for (size_t i = 0; i < strlen(text); i++)
        count += isalpha((unsigned char)text[i]) != 0;
    return count;
}

// The loop changes the length, so the call must stay in it.
static NOINLINE int cut_at_comma(char *text)
{
    int rounds = 0;
    for (size_t i = 0; i < strlen(text); i++, rounds++) {
        if (text[i] == ',')
            text[i] = 0;
    }
    return rounds;
}

// The call is not always made, and would fault.
static NOINLINE size_t sum_of_lengths(const char *text, const int *wanted, int count)
{
    size_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += wanted[i] ? strlen(text) : 1;
    return sum;
}

static NOINLINE __attribute__((alloc_size(2, 3))) void *take_array(void *from, int count, size_t size)
{
    return count && size ? from : NULL;
}

static NOINLINE void check_object_sizes(int count, int index)
{
    static char pool[100];
    char *fixed = take_array(OPAQUE(&pool[0]), 3, 8);
    char *varying = take_array(OPAQUE(&pool[0]), count, 8);
    short local[count];
    CHECK(__builtin_object_size(fixed + 4, 0) == 20 && __builtin_object_size(varying, 0) == SIZE_MAX);
    CHECK(__builtin_dynamic_object_size(varying + index, 0) == 37);
    CHECK(__builtin_dynamic_object_size(local + index, 0) == 4 && __builtin_dynamic_object_size(pool + index, 0) == 97);
    CHECK(__builtin_dynamic_object_size(fixed + 10 * index, 0) == 0);
}

int main(void)
{
    check_object_sizes(OPAQUE(5), OPAQUE(3));
    CHECK(hypotenuse(OPAQUE(3.0), OPAQUE(4.0)) == 5);
    float numbers[] = {OPAQUE(16.0F), 81, -1};
    errno = 0;
    CHECK(sum_of_roots(numbers, OPAQUE(2)) == 5 && errno == 0);
    CHECK(isnan(sum_of_roots(numbers, OPAQUE(3))) && errno == EDOM);
    char text[] = "ab,cd e";
    CHECK(count_letters(text) == 5 && cut_at_comma(text) == 3);
    int wanted[] = {OPAQUE(0), 0, 0};
    CHECK(sum_of_lengths(OPAQUE((const char *)NULL), wanted, OPAQUE(3)) == 3);
    return failures != 0;
}
