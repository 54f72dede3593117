/* The stubs that the linker adds to the code.  Each kind has a fixed size whatever addresses it holds, so that the
 * image can be laid out before those are known. */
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

/* Jumps through $t9 to the address in a cell, which forms the end of the stub.  The stub is aligned as a pointer. */
unsigned jit_indirect_jump_size(const target *target);
void jit_put_indirect_jump(jit_pen *pen, uint64_t destination);

/* Returns a number.  An exit's stub is such a return, followed by an indirect jump. */
unsigned jit_return_size(const target *target);
void jit_put_return(jit_pen *pen, int64_t result);

/* The entry of a function that counts down to the next event. */
unsigned jit_check_size(const target *target);
void jit_put_check(jit_pen *pen, const jit_check *check, uint64_t function);

#endif
