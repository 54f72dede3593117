/* Copies definitions from one module into another of the same data layout.
 *
 * A copy gets the other module's numbers for symbols, types, alias tags and metadata.  The source is only read, so one
 * module can supply many others.  It must outlive them, because names, texts and the bytes of data are shared. */
#ifndef HILO_IR_EDIT_IMPORT_H
#define HILO_IR_EDIT_IMPORT_H

#include "ir/module.h"

typedef struct ir_importer {
    ir_module *to;
    const ir_module *from;
    /* By symbol of the source: what stands for it in `to`.  An entry that the caller leaves NONE becomes the symbol of
     * the same name when it is first needed, so the caller sets those of local symbols whose names may clash. */
    uint32_t *symbols;
    uint32_t *types, *alias_tags; /* by number in the source: NONE until it is first needed */
    uint32_t first_metadata;      /* the number in `to` of the source's first node, or NONE if those are left out */
} ir_importer;

/* The tables of the result lie in `scratch`. */
ir_importer ir_start_import(arena *scratch, ir_module *to, const ir_module *from);

/* Copies the source's debug information, apart from the homes of its variables.  Without an earlier call of this,
 * functions are copied without their locations. */
void ir_import_debug_info(ir_importer *self);

/* Returns the symbol that stands for one of the source.  A new one is a declaration with the same attributes. */
uint32_t ir_import_symbol(ir_importer *self, uint32_t symbol);

/* Gives that symbol the source's definition, linkage and attributes.  It keeps its own name, and is in no comdat. */
uint32_t ir_import_definition(ir_importer *self, uint32_t symbol);

/* What remains of a symbol in a module that does not define it. */
ir_symbol ir_declaration_of(const ir_symbol *symbol);

#endif
