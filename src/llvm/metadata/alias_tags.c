/* From LLVM's type-based alias information to the module's tree of alias tags.
 *
 * An access tag of LLVM names a type and an offset within it.  A type lists its members with their offsets, and a
 * scalar type lists its parent in the same way.  Following the member at the offset, again and again, leads to the
 * root.  Two accesses may alias just when the path of one continues that of the other, so each step of a path becomes
 * a tag whose parent is the next step. */
#include "llvm/metadata/metadata.h"

/* The member that holds the offset, or NULL at the root.  The offset becomes one within that member. */
static const ir_metadata *enter_member(const llvm_metadata_table *table, const ir_metadata *type, uint64_t *offset)
{
    const ir_metadata *member = type->count > 1 ? llvm_metadata_item(table, type, 1) : NULL;
    uint64_t start = 0;
    for (uint32_t i = 1; i + 1 < type->count; i += 2) {
        const ir_metadata *position = llvm_metadata_item(table, type, i + 1);
        if (position->kind != METADATA_INTEGER || (uint64_t)position->number > *offset)
            break;
        member = llvm_metadata_item(table, type, i);
        start = (uint64_t)position->number;
    }
    *offset -= start;
    return member;
}

/* Gives NONE for metadata of any other form, such as clang's experimental one. */
static uint32_t tag_of_path(ir_module *module, const llvm_metadata_table *table, const ir_metadata *type,
                            uint64_t offset, unsigned depth)
{
    const ir_metadata *name = llvm_metadata_item(table, type, 0);
    if (name->kind != METADATA_STRING || depth > LLVM_NESTING_LIMIT)
        return NONE;
    uint64_t inner_offset = offset;
    const ir_metadata *member = enter_member(table, type, &inner_offset);
    uint32_t parent = member ? tag_of_path(module, table, member, inner_offset, depth + 1) : 0;
    return parent == NONE ? NONE : ir_alias_tag_of(module, parent, name->text, name->count, offset);
}

static uint32_t convert_tag(ir_module *module, const llvm_metadata_table *table, uint32_t id)
{
    const ir_metadata *access = llvm_metadata_at(table, id);
    const ir_metadata *offset = llvm_metadata_item(table, access, 2);
    uint32_t tag = offset->kind == METADATA_INTEGER
                       ? tag_of_path(module, table, llvm_metadata_item(table, access, 0), (uint64_t)offset->number, 0)
                       : NONE;
    return tag == NONE ? 0 : tag;
}

void llvm_convert_alias_tags(llvm_reader *reader, const ir_function *function, const llvm_metadata_table *table)
{
    /* The numbers of a function's own metadata serve again in the next function. */
    index_vector *known = &reader->known_alias_tags;
    if (table->outer)
        known->count = MIN(known->count, table->first);
    FOR_EACH (ir_node, node, function->nodes) {
        if ((node->op != IR_LOAD && node->op != IR_STORE) || !node->c)
            continue;
        uint32_t id = MIN(node->c - 1, table->first + table->nodes.count);
        while (known->count <= id)
            PUSH(reader->arena, *known, NONE);
        if (known->items[id] == NONE)
            known->items[id] = convert_tag(reader->module, table, id);
        node->c = known->items[id];
    }
}
