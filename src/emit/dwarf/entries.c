/* Makes the DWARF entry for a node of the debug metadata.  Only the entries that something refers to are made. */
#include "emit/dwarf/writer.h"

uint32_t dwarf_entry_of(dwarf_writer *writer, uint32_t node)
{
    ir_metadata_kind kind = ir_metadata_kind_of(writer->info, node);
    if (kind < METADATA_NAMESPACE || kind == METADATA_BLOCK_FILE || kind == METADATA_PLACED_GLOBAL)
        return NONE;
    if (dwarf_node_at(writer, node)->entry == NONE) {
        dwarf_node_at(writer, node)->entry = dwarf_new_entry(writer);
        PUSH(writer->arena, writer->undescribed, node);
    }
    return dwarf_node_at(writer, node)->entry;
}

/* Blocks have entries of this kind only within abstract subprograms, for their variables.  Whatever else is declared in
 * a block moves out to its subprogram. */
static uint32_t parent_of(dwarf_writer *writer, uint32_t node)
{
    const ir_debug_info *info = writer->info;
    const ir_description *description = ir_description_at(info, node);
    ir_metadata_kind kind = ir_metadata_kind_of(info, node);
    if ((kind == METADATA_SUBPROGRAM || kind == METADATA_GLOBAL) && description->declaration != NONE)
        return 0;
    uint32_t scope = ir_enclosing_scope(info, description->scope);
    for (unsigned depth = 0; kind != METADATA_LOCAL && kind != METADATA_BLOCK && depth < METADATA_DEPTH_LIMIT &&
                             ir_metadata_kind_of(info, scope) == METADATA_BLOCK;
         depth++)
        scope = ir_enclosing_scope(info, ir_description_at(info, scope)->scope);
    uint32_t parent = dwarf_entry_of(writer, scope);
    return parent == NONE ? 0 : parent;
}

uint32_t dwarf_place(dwarf_writer *writer, uint32_t node)
{
    uint32_t entry = dwarf_entry_of(writer, node);
    if (entry != NONE && writer->entries.items[entry].parent == NONE)
        dwarf_attach(writer, parent_of(writer, node), entry);
    return entry;
}

void dwarf_place_all(dwarf_writer *writer, uint32_t tuple)
{
    ir_metadata nodes = ir_metadata_as(writer->info, tuple, METADATA_TUPLE);
    for (uint32_t i = 0; i < nodes.count; i++)
        dwarf_place(writer, nodes.items[i]);
}

void dwarf_add_identity(dwarf_writer *writer, const ir_description *node)
{
    dwarf_add_string(writer, DW_AT_name, node->name);
    if (node->line && node->file != NONE) {
        dwarf_add_number(writer, DW_AT_decl_file, dwarf_file(writer, node->file));
        dwarf_add_number(writer, DW_AT_decl_line, node->line);
    }
}

void dwarf_add_type(dwarf_writer *writer, uint32_t type)
{
    dwarf_add_reference(writer, DW_AT_type, dwarf_entry_of(writer, type));
}

void dwarf_add_member_flags(dwarf_writer *writer, const ir_description *node)
{
    /* DWARF counts from public to private, and LLVM the other way. */
    if (node->flags & DEBUG_ACCESS)
        dwarf_add_number(writer, DW_AT_accessibility, DEBUG_ACCESS + 1 - (node->flags & DEBUG_ACCESS));
    dwarf_add_flag(writer, DW_AT_artificial, node->flags & DEBUG_ARTIFICIAL);
}

static void add_integer(dwarf_writer *writer, unsigned name, int64_t value, uint32_t type)
{
    const ir_description *base = ir_underlying_type(writer->info, type);
    if (base && base->tag == DW_TAG_enumeration_type)
        base = ir_underlying_type(writer->info, base->type);
    if (base && base->encoding == DW_ATE_float)
        return;
    bool is_signed = !base || base->encoding == DW_ATE_signed || base->encoding == DW_ATE_signed_char;
    if (!is_signed && base->size)
        value &= (int64_t)low_mask(base->encoding == DW_ATE_boolean ? 1 : (unsigned)MIN(base->size, 64));
    dwarf_add_constant(writer, name, value, is_signed);
}

void dwarf_add_typed_constant(dwarf_writer *writer, unsigned name, uint32_t value, uint32_t type)
{
    if (ir_metadata_kind_of(writer->info, value) == METADATA_INTEGER)
        add_integer(writer, name, writer->info->nodes.items[value].number, type);
}

void dwarf_add_subprogram(dwarf_writer *writer, const ir_description *subprogram)
{
    const ir_description *declared =
        ir_metadata_as(writer->info, subprogram->declaration, METADATA_SUBPROGRAM).description;
    if (!declared || declared->linkage_name == NONE)
        dwarf_add_string(writer, DW_AT_linkage_name, subprogram->linkage_name);
    if (declared) {
        dwarf_add_reference(writer, DW_AT_specification, dwarf_entry_of(writer, subprogram->declaration));
        return;
    }
    dwarf_add_identity(writer, subprogram);
    dwarf_add_type(writer, dwarf_result_type(writer, subprogram->type));
    dwarf_add_member_flags(writer, subprogram);
    dwarf_add_flag(writer, DW_AT_prototyped, subprogram->flags & DEBUG_PROTOTYPED);
    dwarf_add_flag(writer, DW_AT_noreturn, subprogram->flags & DEBUG_NO_RETURN);
    dwarf_add_flag(writer, DW_AT_external, !(subprogram->style & STYLE_LOCAL));
    dwarf_add_flag(writer, DW_AT_main_subprogram, subprogram->style & STYLE_MAIN);
    if (subprogram->style & STYLE_VIRTUALITY) {
        buffer slot = {.arena = writer->arena};
        buffer_byte(&slot, DW_OP_constu);
        buffer_uleb128(&slot, subprogram->virtual_index);
        dwarf_add_number(writer, DW_AT_virtuality, subprogram->style & STYLE_VIRTUALITY);
        dwarf_add_expression(writer, DW_AT_vtable_elem_location, slot.data, slot.size);
    }
}

static void describe_subprogram(dwarf_writer *writer, uint32_t entry, const ir_description *subprogram)
{
    enum { INLINED = 1 };
    dwarf_open(writer, entry, DW_TAG_subprogram);
    dwarf_add_subprogram(writer, subprogram);
    if (subprogram->style & STYLE_DEFINITION) {
        dwarf_add_number(writer, DW_AT_inline, INLINED);
        dwarf_place_all(writer, subprogram->elements);
    } else {
        dwarf_add_flag(writer, DW_AT_declaration, true);
        dwarf_add_parameters(writer, entry, subprogram->type);
    }
    dwarf_adopt(writer, entry, subprogram->templates);
}

void dwarf_add_local(dwarf_writer *writer, const ir_description *local)
{
    dwarf_add_identity(writer, local);
    dwarf_add_type(writer, local->type);
    dwarf_add_flag(writer, DW_AT_artificial, local->flags & DEBUG_ARTIFICIAL);
}

static void add_address(dwarf_writer *writer, uint32_t symbol)
{
    /* Offsets in the dynamic thread vector are biased by this much. */
    enum { THREAD_BIAS = 0x8000 };
    bool is_thread_local = ir_symbol_at(writer->join->module, symbol)->tls_model;
    bool is_wide = writer->address_size == 8;
    stream_value address = stream_label(symbol, is_thread_local ? THREAD_BIAS : 0);
    buffer *out = &writer->values.bytes;
    dwarf_add(writer, DW_AT_location, DW_FORM_exprloc);
    buffer_uleb128(out, 1 + writer->address_size + is_thread_local);
    buffer_byte(out, !is_thread_local ? DW_OP_addr : is_wide ? DW_OP_const8u : DW_OP_const4u);
    if (is_thread_local)
        address.type = is_wide ? RELOC_TLS_DTPREL64 : RELOC_TLS_DTPREL32;
    dwarf_put_hole(writer, &writer->values, address, writer->address_size);
    if (is_thread_local)
        buffer_byte(out, DW_OP_GNU_push_tls_address);
}

static void describe_global(dwarf_writer *writer, uint32_t entry, uint32_t node)
{
    const ir_description *global = ir_description_at(writer->info, node);
    uint32_t declaration = dwarf_entry_of(writer, global->declaration);
    dwarf_open(writer, entry, DW_TAG_variable);
    dwarf_add_reference(writer, DW_AT_specification, declaration);
    dwarf_add_string(writer, DW_AT_linkage_name, global->linkage_name);
    if (declaration == NONE) {
        dwarf_add_identity(writer, global);
        dwarf_add_type(writer, global->type);
        dwarf_add_flag(writer, DW_AT_external, !(global->style & STYLE_LOCAL));
    }
    dwarf_add_flag(writer, DW_AT_declaration, !(global->style & STYLE_DEFINITION));
    if (dwarf_node_at(writer, node)->variable == NONE)
        return;
    const ir_described_symbol *home = &writer->variables.items[dwarf_node_at(writer, node)->variable];
    uint32_t placement = ir_description_at(writer->info, home->description)->expression;
    ir_metadata expression = ir_metadata_as(writer->info, placement, METADATA_EXPRESSION);
    const uint64_t *operations = expression.operations;
    if (expression.count == 3 && (operations[0] == DW_OP_constu || operations[0] == DW_OP_consts))
        add_integer(writer, DW_AT_const_value, (int64_t)operations[1], global->type);
    else if (!expression.count && home->symbol != NONE)
        add_address(writer, home->symbol);
}

/* Nodes that several parents share, so that each needs a copy. */
static bool describe_shared(dwarf_writer *writer, uint32_t entry, const ir_metadata *node)
{
    const ir_description *description = node->description;
    switch (node->kind) {
    case METADATA_ENUMERATOR:
        dwarf_open(writer, entry, DW_TAG_enumerator);
        dwarf_add_string(writer, DW_AT_name, description->name);
        dwarf_add_constant(writer, DW_AT_const_value, (int64_t)description->constant, !description->style);
        return true;
    case METADATA_SUBRANGE: {
        ir_metadata count = ir_metadata_as(writer->info, description->count, METADATA_INTEGER);
        dwarf_open(writer, entry, DW_TAG_subrange_type);
        dwarf_add_typed_constant(writer, DW_AT_lower_bound, description->lower_bound, NONE);
        dwarf_add_typed_constant(writer, DW_AT_upper_bound, description->upper_bound, NONE);
        if (count.kind == METADATA_INTEGER && count.number >= 0)
            dwarf_add_number(writer, DW_AT_count, (uint64_t)count.number);
        else if (ir_metadata_kind_of(writer->info, description->count) == METADATA_LOCAL)
            dwarf_add_reference(writer, DW_AT_count, dwarf_node_at(writer, description->count)->entry);
        return true;
    }
    case METADATA_TEMPLATE_TYPE:
    case METADATA_TEMPLATE_VALUE:
        dwarf_open(writer, entry,
                   node->kind == METADATA_TEMPLATE_TYPE ? DW_TAG_template_type_parameter
                   : description->tag                   ? description->tag
                                                        : DW_TAG_template_value_parameter);
        dwarf_add_string(writer, DW_AT_name, description->name);
        dwarf_add_type(writer, description->type);
        dwarf_add_typed_constant(writer, DW_AT_const_value, description->value, description->type);
        return true;
    default: return false;
    }
}

void dwarf_adopt(dwarf_writer *writer, uint32_t parent, uint32_t tuple)
{
    ir_metadata nodes = ir_metadata_as(writer->info, tuple, METADATA_TUPLE);
    for (uint32_t i = 0; i < nodes.count; i++) {
        ir_metadata_kind kind = ir_metadata_kind_of(writer->info, nodes.items[i]);
        bool is_shared = kind >= METADATA_SUBRANGE && kind <= METADATA_TEMPLATE_VALUE;
        uint32_t child = is_shared ? dwarf_new_entry(writer) : dwarf_entry_of(writer, nodes.items[i]);
        dwarf_attach(writer, parent, child);
        if (is_shared)
            describe_shared(writer, child, &writer->info->nodes.items[nodes.items[i]]);
    }
}

static void describe(dwarf_writer *writer, uint32_t id)
{
    const ir_metadata *node = &writer->info->nodes.items[id];
    const ir_description *description = node->description;
    uint32_t entry = dwarf_place(writer, id);
    if (writer->entries.items[entry].tag || describe_shared(writer, entry, node))
        return;
    switch (node->kind) {
    case METADATA_NAMESPACE:
        dwarf_open(writer, entry, DW_TAG_namespace);
        dwarf_add_string(writer, DW_AT_name, description->name);
        dwarf_add_flag(writer, DW_AT_export_symbols, description->style);
        break;
    case METADATA_SUBPROGRAM: describe_subprogram(writer, entry, description); break;
    case METADATA_BLOCK: dwarf_open(writer, entry, DW_TAG_lexical_block); break;
    case METADATA_GLOBAL: describe_global(writer, entry, id); break;
    case METADATA_LOCAL:
        dwarf_open(writer, entry, description->argument ? DW_TAG_formal_parameter : DW_TAG_variable);
        dwarf_add_local(writer, description);
        break;
    case METADATA_IMPORT:
        dwarf_open(writer, entry, description->tag);
        dwarf_add_string(writer, DW_AT_name, description->name);
        dwarf_add_reference(writer, DW_AT_import, dwarf_entry_of(writer, description->entity));
        break;
    default: dwarf_describe_type(writer, entry, node);
    }
}

void dwarf_describe_nodes(dwarf_writer *writer)
{
    for (uint32_t i = 0; i < writer->undescribed.count; i++)
        describe(writer, writer->undescribed.items[i]);
}
