/* Follows the chains of scopes and types in metadata. */
#include "ir/metadata.h"

uint32_t ir_enclosing_scope(const ir_debug_info *info, uint32_t scope)
{
    for (unsigned depth = 0; depth < METADATA_DEPTH_LIMIT && ir_metadata_kind_of(info, scope) == METADATA_BLOCK_FILE;
         depth++)
        scope = ir_description_at(info, scope)->scope;
    return scope;
}

const ir_description *ir_underlying_type(const ir_debug_info *info, uint32_t type)
{
    for (unsigned depth = 0; depth < METADATA_DEPTH_LIMIT; depth++) {
        ir_metadata_kind kind = ir_metadata_kind_of(info, type);
        if (kind < METADATA_BASIC_TYPE || kind > METADATA_COMPOSITE_TYPE)
            break;
        const ir_description *description = ir_description_at(info, type);
        bool is_pointer = description->tag == DW_TAG_pointer_type || description->tag == DW_TAG_reference_type ||
                          description->tag == DW_TAG_rvalue_reference_type;
        if (kind != METADATA_DERIVED_TYPE || is_pointer || (description->size && description->tag != DW_TAG_member))
            return description;
        type = description->type;
    }
    return NULL;
}
