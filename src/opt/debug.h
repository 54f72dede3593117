/* Debug information within the optimiser.
 *
 * Bindings are nodes here, so that they move with their blocks.  No pass may let one change what it decides.  Each
 * location names the inlined call that it lies in by another location of the same function, so that threads can inline
 * without adding to the module's metadata. */
#ifndef HILO_OPT_DEBUG_H
#define HILO_OPT_DEBUG_H

#include "opt/function.h"

/* The field c of a BINDING that speaks of a part of its variable.  It is 0 for the whole. */
static inline uint32_t opt_fragment(uint32_t offset, uint32_t size)
{
    return offset << 16 | size;
}

void opt_import_debug_info(opt_function *self);
/* Gives the function the form that the back end takes.  This is for one thread. */
ir_function *opt_export_debug_info(ir_module *module, const ir_function *function);

/* The last of the nodes that must open a block, or NONE. */
ir_value opt_last_opener(const ir_function *function, uint32_t block);

/* For a block that will also run where it did not: its variables no longer have known values. */
void opt_forget_bindings(const opt_function *self, uint32_t block);
/* For a path that now skips a block on its way to another: the variables that it bound become unknown there. */
void opt_pass_bindings_on(const opt_function *self, uint32_t skipped, uint32_t block);

/* A write to a variable in memory that has been removed, or else one after which all of the variable is up to date. */
typedef struct opt_write {
    ir_value node, variable;
    bool is_removed;
} opt_write;

/* Keeps a debugger from showing a variable between a removed write and the writes that made it needless. */
void opt_note_writes(const opt_function *self, const opt_write *writes, uint32_t count);

#endif
