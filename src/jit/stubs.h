/* The short runs of code that the linker adds.  Each has a fixed size, whatever its values. */
#ifndef HILO_JIT_STUBS_H
#define HILO_JIT_STUBS_H

#include "jit/link.h"

enum { STUB_WORD = 4 };

/* Where the next instruction goes. */
typedef struct jit_pen {
    const target *target;
    uint8_t *at;
    uint64_t address;
} jit_pen;

/* Jumps anywhere, through $t9. */
unsigned jit_far_jump_size(const target *target);
void jit_put_far_jump(jit_pen *pen, uint64_t destination);

/* An exit's stub is a return of its result, followed by a far jump for when it is chained out of its region. */
unsigned jit_return_size(const target *target);
void jit_put_return(jit_pen *pen, int64_t result);

unsigned jit_check_size(const target *target);
void jit_put_check(jit_pen *pen, const jit_check *check, uint64_t function);

#endif
