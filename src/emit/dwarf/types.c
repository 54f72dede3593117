/* Makes the DWARF entries of types and their members. */
#include "emit/dwarf/writer.h"

/* The result, then the parameters.  A null stands for void, or at the end for more arguments. */
static ir_metadata types_of(const dwarf_writer *writer, uint32_t type)
{
    const ir_description *subroutine = ir_metadata_as(writer->info, type, METADATA_SUBROUTINE_TYPE).description;
    return ir_metadata_as(writer->info, subroutine ? subroutine->elements : NONE, METADATA_TUPLE);
}

uint32_t dwarf_result_type(const dwarf_writer *writer, uint32_t type)
{
    ir_metadata types = types_of(writer, type);
    return types.count ? types.items[0] : NONE;
}

bool dwarf_is_variadic(const dwarf_writer *writer, uint32_t type)
{
    ir_metadata types = types_of(writer, type);
    return types.count > 1 && types.items[types.count - 1] == NONE;
}

void dwarf_add_parameters(dwarf_writer *writer, uint32_t entry, uint32_t type)
{
    ir_metadata types = types_of(writer, type);
    for (uint32_t i = 1; i < types.count; i++) {
        const ir_description *parameter = ir_description_at(writer->info, types.items[i]);
        dwarf_open_child(writer, entry, parameter ? DW_TAG_formal_parameter : DW_TAG_unspecified_parameters);
        dwarf_add_type(writer, types.items[i]);
        dwarf_add_flag(writer, DW_AT_artificial, parameter && parameter->flags & DEBUG_ARTIFICIAL);
    }
}

/* The offset of a virtual base stands in the virtual table, so many bytes before where the object points. */
static void add_virtual_base(dwarf_writer *writer, uint64_t bytes)
{
    enum { VIRTUAL = 1 };
    buffer path = {.arena = writer->arena};
    buffer_append(&path, (uint8_t[]){DW_OP_dup, DW_OP_deref, DW_OP_constu}, 3);
    buffer_uleb128(&path, bytes);
    buffer_append(&path, (uint8_t[]){DW_OP_minus, DW_OP_deref, DW_OP_plus}, 3);
    dwarf_add_expression(writer, DW_AT_data_member_location, path.data, path.size);
    dwarf_add_number(writer, DW_AT_virtuality, VIRTUAL);
}

static void add_member(dwarf_writer *writer, const ir_description *member)
{
    dwarf_add_member_flags(writer, member);
    if (member->flags & DEBUG_STATIC_MEMBER) {
        dwarf_add_flag(writer, DW_AT_external, true);
        dwarf_add_flag(writer, DW_AT_declaration, true);
        dwarf_add_typed_constant(writer, DW_AT_const_value, member->value, member->type);
    } else if (member->flags & DEBUG_BIT_FIELD) {
        dwarf_add_number(writer, DW_AT_bit_size, member->size);
        dwarf_add_number(writer, DW_AT_data_bit_offset, member->offset);
    } else if (member->tag == DW_TAG_inheritance && member->flags & DEBUG_VIRTUAL) {
        add_virtual_base(writer, member->offset);
    } else {
        dwarf_add_number(writer, DW_AT_data_member_location, member->offset / 8);
    }
}

static void add_derived(dwarf_writer *writer, const ir_description *type)
{
    if (type->tag == DW_TAG_member || type->tag == DW_TAG_inheritance || type->tag == DW_TAG_variable)
        add_member(writer, type);
    else if (type->tag == DW_TAG_ptr_to_member_type)
        dwarf_add_reference(writer, DW_AT_containing_type, dwarf_entry_of(writer, type->value));
}

/* Each member of Rust's enumerations stands in a variant, with its value of the discriminant. */
static void add_variants(dwarf_writer *writer, uint32_t entry, const ir_description *part)
{
    uint32_t discriminant = dwarf_entry_of(writer, part->discriminator);
    dwarf_add_reference(writer, DW_AT_discr, discriminant);
    dwarf_attach(writer, entry, discriminant);
    ir_metadata members = ir_metadata_as(writer->info, part->elements, METADATA_TUPLE);
    for (uint32_t i = 0; i < members.count; i++) {
        const ir_description *member =
            ir_metadata_as(writer->info, members.items[i], METADATA_DERIVED_TYPE).description;
        if (!member)
            continue;
        uint32_t variant = dwarf_open_child(writer, entry, DW_TAG_variant);
        dwarf_add_typed_constant(writer, DW_AT_discr_value, member->value, part->discriminator);
        dwarf_attach(writer, variant, dwarf_entry_of(writer, members.items[i]));
    }
}

static void add_composite(dwarf_writer *writer, uint32_t entry, const ir_description *type)
{
    enum { BY_REFERENCE = 4, BY_VALUE = 5 };
    if (type->tag == DW_TAG_variant_part) {
        add_variants(writer, entry, type);
        return;
    }
    if (type->flags & DEBUG_DECLARATION)
        dwarf_add_flag(writer, DW_AT_declaration, true);
    else if (type->tag != DW_TAG_array_type)
        dwarf_add_number(writer, DW_AT_byte_size, type->size / 8);
    if (type->alignment)
        dwarf_add_number(writer, DW_AT_alignment, type->alignment / 8);
    if (type->flags & (DEBUG_PASS_BY_VALUE | DEBUG_PASS_BY_REFERENCE))
        dwarf_add_number(writer, DW_AT_calling_convention, type->flags & DEBUG_PASS_BY_VALUE ? BY_VALUE : BY_REFERENCE);
    dwarf_add_flag(writer, DW_AT_enum_class, type->flags & DEBUG_ENUM_CLASS);
    dwarf_add_flag(writer, DW_AT_GNU_vector, type->flags & DEBUG_VECTOR);
    dwarf_add_reference(writer, DW_AT_containing_type, dwarf_entry_of(writer, type->vtable_holder));
    dwarf_adopt(writer, entry, type->elements);
    dwarf_adopt(writer, entry, type->templates);
}

void dwarf_describe_type(dwarf_writer *writer, uint32_t entry, const ir_metadata *node)
{
    const ir_description *type = node->description;
    uint32_t id = (uint32_t)(node - writer->info->nodes.items);
    if (node->kind == METADATA_SUBROUTINE_TYPE) {
        dwarf_open(writer, entry, DW_TAG_subroutine_type);
        dwarf_add_flag(writer, DW_AT_prototyped, !dwarf_is_variadic(writer, id) || types_of(writer, id).count > 2);
        dwarf_add_type(writer, dwarf_result_type(writer, id));
        dwarf_add_parameters(writer, entry, id);
        return;
    }
    dwarf_open(writer, entry, type->tag || node->kind != METADATA_BASIC_TYPE ? type->tag : DW_TAG_base_type);
    dwarf_add_identity(writer, type);
    dwarf_add_type(writer, type->type);
    if (node->kind == METADATA_COMPOSITE_TYPE) {
        add_composite(writer, entry, type);
    } else if (node->kind == METADATA_DERIVED_TYPE) {
        add_derived(writer, type);
    } else if (type->tag != DW_TAG_unspecified_type) {
        dwarf_add_number(writer, DW_AT_encoding, type->encoding);
        dwarf_add_number(writer, DW_AT_byte_size, (type->size + 7) / 8);
    }
}
