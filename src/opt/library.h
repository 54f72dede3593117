/* The routines of the C library whose meaning the optimiser knows. */
#ifndef HILO_OPT_LIBRARY_H
#define HILO_OPT_LIBRARY_H

#include "ir/module.h"

typedef enum library_routine {
    LIBRARY_NONE,
#define LIBRARY(id, name, shape, attributes, plain, presence) LIBRARY_##id,
#include "opt/library.def"
#undef LIBRARY
    LIBRARY_COUNT
} library_routine;

/* Finds or declares the symbol of each routine.  One that is absent, or is the module's own, gets NONE. */
void library_declare(ir_module *module, uint32_t symbols[LIBRARY_COUNT]);

/* The symbol that has the routine's name, or NONE. */
uint32_t library_find(const ir_module *module, library_routine routine);

/* Checks that a call has the routine's types, and if so gives it the routine's attributes. */
bool library_describe_call(const ir_module *module, const ir_function *function, const ir_node *call,
                           library_routine routine);

/* What a checking routine such as __memcpy_chk does without the check, or LIBRARY_NONE. */
library_routine library_plain_form(library_routine routine);

/* Whether a function's attributes let the optimiser treat the routine of this name as the library's. */
bool library_is_allowed(const ir_symbol *caller, const char *name);

#endif
