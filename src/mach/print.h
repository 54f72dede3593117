/* Prints a function in the machine form as text.  It works at any stage, from selection to finished code. */
#ifndef HILO_MACH_PRINT_H
#define HILO_MACH_PRINT_H

#include "base/buffer.h"
#include "mach/function.h"

/* Gives the names of the module's symbols. */
typedef struct mach_names {
    const char *(*symbol)(const void *module, uint32_t symbol);
    const void *module;
} mach_names;

void mach_print(buffer *out, const mach_function *function, mach_names names);
/* A block's phis and instructions, a line each. */
void mach_print_block(buffer *out, const mach_function *function, uint32_t block, mach_names names);

#endif
