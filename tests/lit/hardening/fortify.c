// Linux checks buffers while it is compiled.  It is freestanding, but counts on __builtin_strlen and __builtin_constant_p
// being evaluated after inlining, also under the sanitizer.  Its self-tests look for GCC's words in the error.
// DEFINE: %{cc} = %cc -O2 -ffreestanding -fsanitize=alignment -S %s -o -
// RUN: %{cc} | FileCheck %s
// RUN: not %{cc} -DTEXT='"does not fit"' 2>&1 | FileCheck %s --check-prefix=ERROR
// ERROR: error: call to 'overflow' declared with attribute error
#ifndef TEXT
#define TEXT "fits"
#endif
#define INLINE static inline __attribute__((always_inline))

__attribute__((error("overflow"))) void overflow(void);
__SIZE_TYPE__ strlen(const char *text);

_Static_assert(__builtin_strlen("four") == 4, "the builtin still gives a constant expression");

INLINE void check(const char *text, unsigned room)
{
    unsigned length = __builtin_strlen(text);
    if (!__builtin_constant_p(length) || length >= room)
        overflow();
}

// CHECK-LABEL: {{^}}builtin:
// CHECK-NOT:   strlen
void builtin(void)
{
    check(TEXT, 8);
}

INLINE void set_bit(unsigned *word)
{
    *word |= 4;
}

// The sanitizer's test of a variable's address is decided, and so does not keep the variable in memory.
// CHECK-LABEL: {{^}}sanitized:
// CHECK-NOT:   ubsan
void sanitized(void)
{
    unsigned word = 1;
    set_bit(&word);
    if (!__builtin_constant_p(word))
        overflow();
}

// A call by the plain name may mean the program's own function.
// CHECK-LABEL: {{^}}own:
// CHECK:       strlen
unsigned own(void)
{
    return strlen(TEXT);
}
