/* Makes the DWARF entries that describe code: functions, their blocks and inlined calls, and their variables. */
#include "abi/abi.h"
#include "emit/dwarf/writer.h"

/* How version 5 marks the items of the two kinds of list. */
typedef struct list_codes {
    uint8_t base, offsets, addresses;
} list_codes;

static const list_codes range_codes = {5, 4, 6};
static const list_codes location_codes = {6, 4, 7};

static list_codes codes_of(const dwarf_writer *writer, const dwarf_section *section)
{
    return section == &writer->ranges ? range_codes : location_codes;
}

static void put_addresses(dwarf_writer *writer, dwarf_section *section, const placed_function *function,
                          debug_range range)
{
    if (writer->version >= 5)
        buffer_byte(&section->bytes, codes_of(writer, section).addresses);
    dwarf_put_hole(writer, section, dwarf_address(writer, function, range.start), writer->address_size);
    dwarf_put_hole(writer, section, dwarf_address(writer, function, range.end), writer->address_size);
}

/* A list counts from the start of its function, unless inline assembly makes distances unknown. */
static void start_list(dwarf_writer *writer, dwarf_section *section, const placed_function *function)
{
    if (function->code->debug->anchors.count)
        return;
    if (writer->version >= 5)
        buffer_byte(&section->bytes, codes_of(writer, section).base);
    else
        buffer_fill(&section->bytes, 0xff, writer->address_size);
    dwarf_put_hole(writer, section, dwarf_address(writer, function, 0), writer->address_size);
}

static void put_range(dwarf_writer *writer, dwarf_section *section, const placed_function *function, debug_range range)
{
    if (function->code->debug->anchors.count) {
        put_addresses(writer, section, function, range);
    } else if (writer->version >= 5) {
        buffer_byte(&section->bytes, codes_of(writer, section).offsets);
        buffer_uleb128(&section->bytes, range.start);
        buffer_uleb128(&section->bytes, range.end);
    } else {
        dwarf_put_integer(writer, section, range.start, writer->address_size);
        dwarf_put_integer(writer, section, range.end, writer->address_size);
    }
}

static void end_list(const dwarf_writer *writer, dwarf_section *section)
{
    buffer_fill(&section->bytes, 0, writer->version >= 5 ? 1 : 2 * writer->address_size);
}

void dwarf_add_unit_ranges(dwarf_writer *writer)
{
    dwarf_add(writer, DW_AT_low_pc, DW_FORM_addr);
    dwarf_put_integer(writer, &writer->values, 0, writer->address_size);
    dwarf_add_section_end(writer, DW_AT_ranges, &writer->ranges);
    FOR_EACH (const placed_function, function, writer->functions)
        put_addresses(writer, &writer->ranges, function, (debug_range){0, function->code->debug->size});
    end_list(writer, &writer->ranges);
}

static void add_ranges(dwarf_writer *writer, const placed_function *function, const debug_scope *scope)
{
    if (scope->ranges.count != 1) {
        dwarf_add_section_end(writer, DW_AT_ranges, &writer->ranges);
        start_list(writer, &writer->ranges, function);
        FOR_EACH (const debug_range, range, scope->ranges)
            put_range(writer, &writer->ranges, function, *range);
        end_list(writer, &writer->ranges);
        return;
    }
    debug_range range = scope->ranges.items[0];
    dwarf_add(writer, DW_AT_low_pc, DW_FORM_addr);
    dwarf_put_hole(writer, &writer->values, dwarf_address(writer, function, range.start), writer->address_size);
    if (function->code->debug->anchors.count) {
        dwarf_add(writer, DW_AT_high_pc, DW_FORM_addr);
        dwarf_put_hole(writer, &writer->values, dwarf_address(writer, function, range.end), writer->address_size);
    } else {
        dwarf_add_number(writer, DW_AT_high_pc, range.end - range.start);
    }
}

static void add_location(dwarf_writer *writer, const placed_function *function, const debug_variable *variable)
{
    const debug_function *debug = function->code->debug;
    const debug_span *spans = debug->spans.items + variable->first_span;
    dwarf_section *list = &writer->locations;
    if (variable->is_fixed) {
        dwarf_add_expression(writer, DW_AT_location, debug->expressions + spans->start, spans->length);
        return;
    }
    dwarf_add_section_end(writer, DW_AT_location, list);
    start_list(writer, list, function);
    for (const debug_span *span = spans; span < spans + variable->span_count; span++) {
        put_range(writer, list, function, span->range);
        if (writer->version >= 5)
            buffer_uleb128(&list->bytes, span->length);
        else
            dwarf_put_integer(writer, list, span->length, 2);
        buffer_append(&list->bytes, debug->expressions + span->start, span->length);
    }
    end_list(writer, list);
}

static void describe_variable(dwarf_writer *writer, const placed_function *function, const debug_variable *variable,
                              uint32_t parent, bool has_origin)
{
    const ir_description *local = ir_description_at(writer->info, variable->description);
    uint32_t entry = dwarf_open_child(writer, parent, local->argument ? DW_TAG_formal_parameter : DW_TAG_variable);
    if (has_origin) {
        dwarf_add_reference(writer, DW_AT_abstract_origin, dwarf_entry_of(writer, variable->description));
    } else {
        dwarf_add_local(writer, local);
        /* The length of an array may refer to it. */
        dwarf_node_at(writer, variable->description)->entry = entry;
    }
    if (variable->span_count)
        add_location(writer, function, variable);
}

/* Whether the convention for calls within the module moves an argument or the result from its standard place. */
static bool has_private_places(const symbol_plan *plan, const ir_function *function)
{
    if (!plan->is_private || !plan->target->abi->has_argument_homes)
        return false;
    /* MIPS16 code takes floats in general registers, and a private function has no stub that moves them there. */
    bool lacks_fpu = plan->target->encoding == ENCODING_MIPS16;
    if (type_is_aggregate(function->result_type) ||
        (lacks_fpu && abi_is_hard_float(plan->target, function->result_type)))
        return true;
    abi_cursor standard = abi_arguments(plan->target, 0);
    abi_cursor own = abi_arguments(plan->target, plan->has_private_arguments ? CONVENTION_PRIVATE : 0);
    FOR_EACH_NODE (value, function, 0) {
        const ir_node *node = ir_node_at(function, value);
        if (node->op != IR_PARAMETER)
            continue;
        if (type_is_aggregate(node->type) || (lacks_fpu && abi_is_hard_float(plan->target, node->type)))
            return true;
        abi_place expected = abi_next_argument(&standard, node->type, (abi_role){.is_named = true});
        abi_place actual = abi_next_argument(&own, node->type, (abi_role){.is_named = true});
        if (expected.registers[0] != actual.registers[0] || (!actual.registers[0] && expected.slot != actual.slot))
            return true;
    }
    return plan->has_private_arguments && standard.slot > standard.register_slots;
}

/* A debugger must refuse to call a function that would misread the arguments that its source declares. */
static bool is_callable(const dwarf_writer *writer, uint32_t symbol, const ir_description *subprogram)
{
    const ir_description *type = ir_metadata_as(writer->info, subprogram->type, METADATA_SUBROUTINE_TYPE).description;
    return !(subprogram->style & STYLE_CHANGED_SIGNATURE) && !(type && type->encoding == DW_CC_nocall) &&
           !has_private_places(&writer->join->plan->symbols[symbol],
                               ir_symbol_at(writer->join->module, symbol)->function);
}

static uint32_t open_function(dwarf_writer *writer, uint32_t symbol, uint32_t subprogram)
{
    uint32_t entry = dwarf_place(writer, subprogram);
    if (dwarf_node_at(writer, subprogram)->is_abstract) {
        uint32_t origin = entry;
        entry = dwarf_open_child(writer, 0, DW_TAG_subprogram);
        dwarf_add_reference(writer, DW_AT_abstract_origin, origin);
    } else {
        dwarf_open(writer, entry, DW_TAG_subprogram);
        dwarf_add_subprogram(writer, ir_description_at(writer->info, subprogram));
    }
    dwarf_add_expression(writer, DW_AT_frame_base, (uint8_t[]){DW_OP_call_frame_cfa}, 1);
    if (!is_callable(writer, symbol, ir_description_at(writer->info, subprogram)))
        dwarf_add_number(writer, DW_AT_calling_convention, DW_CC_nocall);
    return entry;
}

static uint32_t open_inlined_call(dwarf_writer *writer, uint32_t parent, const debug_scope *scope)
{
    const ir_description *call = ir_description_at(writer->info, scope->inlined_at);
    const ir_description *caller = ir_description_at(writer->info, call->scope);
    uint32_t entry = dwarf_open_child(writer, parent, DW_TAG_inlined_subroutine);
    dwarf_add_reference(writer, DW_AT_abstract_origin, dwarf_entry_of(writer, scope->description));
    dwarf_add_number(writer, DW_AT_call_file, dwarf_file(writer, caller ? caller->file : NONE));
    dwarf_add_number(writer, DW_AT_call_line, call->line);
    dwarf_add_number(writer, DW_AT_call_column, call->column);
    return entry;
}

/* What a subprogram with only one copy of its code has besides its variables. */
static void finish_function(dwarf_writer *writer, uint32_t entry, const ir_description *subprogram)
{
    if (dwarf_is_variadic(writer, subprogram->type))
        dwarf_open_child(writer, entry, DW_TAG_unspecified_parameters);
    dwarf_adopt(writer, entry, subprogram->templates);
    ir_metadata retained = ir_metadata_as(writer->info, subprogram->elements, METADATA_TUPLE);
    for (uint32_t i = 0; i < retained.count; i++) {
        if (ir_metadata_kind_of(writer->info, retained.items[i]) != METADATA_LOCAL)
            dwarf_place(writer, retained.items[i]);
    }
}

static void describe_function(dwarf_writer *writer, const placed_function *function, index_vector *entries)
{
    const debug_function *debug = function->code->debug;
    uint32_t subprogram = debug->scopes.items[0].description;
    uint32_t next_variable = 0;
    entries->count = 0;
    FOR_EACH (const debug_scope, scope, debug->scopes) {
        uint32_t number = entries->count;
        uint32_t parent = number ? entries->items[scope->parent] : NONE;
        uint32_t end = next_variable;
        while (end < debug->variables.count && debug->variables.items[end].scope == number)
            end++;
        bool has_origin = scope->inlined_at != NONE || dwarf_node_at(writer, subprogram)->is_abstract;
        uint32_t entry = parent;
        if (!number) {
            entry = open_function(writer, function->code->symbol, subprogram);
        } else if (ir_metadata_kind_of(writer->info, scope->description) == METADATA_SUBPROGRAM) {
            entry = open_inlined_call(writer, parent, scope);
        } else if (end > next_variable) {
            entry = dwarf_open_child(writer, parent, DW_TAG_lexical_block);
            dwarf_add_reference(writer, DW_AT_abstract_origin,
                                has_origin ? dwarf_entry_of(writer, scope->description) : NONE);
        }
        if (entry != parent)
            add_ranges(writer, function, scope);
        for (; next_variable < end; next_variable++)
            describe_variable(writer, function, &debug->variables.items[next_variable], entry, has_origin);
        PUSH(writer->arena, *entries, entry);
    }
    if (!dwarf_node_at(writer, subprogram)->is_abstract)
        finish_function(writer, entries->items[0], ir_description_at(writer->info, subprogram));
}

void dwarf_describe_functions(dwarf_writer *writer)
{
    FOR_EACH (const placed_function, function, writer->functions) {
        for (uint32_t i = 0; i < function->code->debug->scopes.count; i++) {
            dwarf_node *node = dwarf_node_at(writer, function->code->debug->scopes.items[i].description);
            node->is_abstract |= i || node->has_code;
            node->has_code = true;
        }
    }
    index_vector entries = {0};
    FOR_EACH (const placed_function, function, writer->functions)
        describe_function(writer, function, &entries);
}
