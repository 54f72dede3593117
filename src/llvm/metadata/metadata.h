/* The table in which both readers store LLVM's metadata nodes, and the functions that interpret them. */
#ifndef HILO_LLVM_METADATA_METADATA_H
#define HILO_LLVM_METADATA_METADATA_H

#include "llvm/reader.h"

/* A function's table continues the numbering of the module's. */
typedef struct llvm_metadata_table {
    const struct llvm_metadata_table *outer;
    uint32_t first;
    ir_metadata_list nodes;
} llvm_metadata_table;

/* A node that does not exist is of METADATA_OTHER. */
const ir_metadata *llvm_metadata_at(const llvm_metadata_table *table, uint64_t id);
const ir_metadata *llvm_metadata_item(const llvm_metadata_table *table, const ir_metadata *tuple, uint32_t index);

/* Empty for all but strings. */
static inline llvm_string llvm_metadata_string(const ir_metadata *node)
{
    return node->kind == METADATA_STRING ? (llvm_string){node->text, node->count} : (llvm_string){"", 0};
}

/* Turns the metadata that llvm_attach_alias_tag has noted into the module's tags.  This is for one thread. */
void llvm_convert_alias_tags(llvm_reader *reader, const ir_function *function, const llvm_metadata_table *table);

/* Takes note of a named list, such as llvm.module.flags.  It may come again once more of its values are known. */
void llvm_named_metadata(llvm_reader *reader, const llvm_metadata_table *table, llvm_string name,
                         const ir_metadata *tuple);

#endif
