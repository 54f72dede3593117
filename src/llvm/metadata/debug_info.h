/* The interface through which both readers add debug information to the module.  A "description" is one of LLVM's
 * specialised metadata nodes, such as DISubprogram, and a "binding" says which value a source variable has at some
 * point. */
#ifndef HILO_LLVM_METADATA_DEBUG_INFO_H
#define HILO_LLVM_METADATA_DEBUG_INFO_H

#include "llvm/builder.h"

typedef enum llvm_field_form {
    FIELD_NUMBER,
    FIELD_WIDE,
    FIELD_REFERENCE,
    FIELD_PRESENT, /* a reference that cannot be null */
    FIELD_IS_LOCAL,
    FIELD_IS_DEFINITION,
} llvm_field_form;

typedef struct llvm_field {
    char name[16]; /* empty after the last */
    uint8_t position, form, offset;
} llvm_field;

typedef struct llvm_description_kind {
    char name[28];
    llvm_field fields[17];
} llvm_description_kind;

/* Empty for the kinds that have no description. */
extern const llvm_description_kind llvm_description_kinds[METADATA_KIND_COUNT];

ir_description *llvm_new_description(arena *arena);
/* A reference is given as an index or NONE. */
void llvm_set_field(ir_description *description, const llvm_field *field, uint64_t value);

static inline bool llvm_has_debug_info(const llvm_builder *builder)
{
    return builder->site.module->debug.units.count;
}

/* Notes where the nodes and bindings of the next instruction begin. */
static inline void llvm_begin_instruction(llvm_builder *builder)
{
    const ir_function *function = &builder->function;
    builder->instruction = (llvm_position){function->nodes.count, function->bindings.count, function->blocks.count - 1,
                                           LAST(function->blocks).last};
}

/* Gives the last instruction its place in the source. */
void llvm_locate(llvm_builder *builder, ir_location location);
/* The same, from a METADATA_LOCATION. */
void llvm_locate_at(llvm_builder *builder, uint32_t location);

/* Adds a binding just before the last instruction begun.  Without a location, it takes that of the instruction. */
void llvm_bind(llvm_builder *builder, ir_binding binding, uint32_t location);

/* #dbg_assign gives both the value that a variable gets and, unless optimisation has removed it, the variable's `home`
 * in memory.  Only the home shows what is stored later through a pointer, so this turns the binding of the value into
 * that of the address.  Returns false if the record has nothing to add to the others of its variable. */
bool llvm_prefer_home(const llvm_builder *builder, ir_binding *binding, ir_binding home);

void llvm_describe_global(llvm_reader *reader, const llvm_global *global, uint32_t description);

/* What a call that llvm_is_ignored binds, or BINDING_UNKNOWN if it is no binding. */
ir_binding_kind llvm_binding_of(const llvm_builder *builder, const llvm_global *callee);

/* Moves the metadata of one function to the end of the module's. */
void llvm_merge_metadata(ir_module *module, ir_function *function, const llvm_metadata_table *table);

#endif
