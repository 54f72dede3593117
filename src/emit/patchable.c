/* Patchable function entries, for -fpatchable-function-entry: the nops that stand before a function's symbol, and the
 * table through which a program finds the first nop of each function.  The nops after the symbol are ordinary code. */
#include "emit/join.h"

static unsigned nop_size(const emit_join *join, const emit_code *code)
{
    return join->plan->symbols[code->symbol].target->encoding == ENCODING_STANDARD ? 4 : 2;
}

/* One more nop may be needed to start a compressed function on a word, which is all that jalx can reach. */
uint32_t emit_prefix_size(const emit_join *join, const emit_code *code)
{
    return (uint32_t)align_up((uint64_t)code->prefix_nops * nop_size(join, code), 4);
}

void emit_prefix(emit_join *join, const emit_code *code)
{
    static const uint16_t nops[] = {
        [ENCODING_STANDARD] = OP_NOP, [ENCODING_MICROMIPS] = OP_MM_NOP16, [ENCODING_MIPS16] = OP_M16_NOP};
    uint32_t bits = isa_rows[nops[join->plan->symbols[code->symbol].target->encoding]].bits;
    for (uint32_t done = 0; done < emit_prefix_size(join, code); done += nop_size(join, code))
        stream_integer(&join->stream, bits, nop_size(join, code));
}

/* Each section of code has its own part of the table, which the linker keeps or discards with it. */
static uint32_t add_table_section(emit_join *join, uint32_t code_section)
{
    obj_file *object = join->stream.object;
    uint32_t index = obj_add_section(object, "__patchable_function_entries");
    obj_section *section = obj_section_at(object, index);
    section->flags = SECTION_ALLOC | SECTION_WRITE;
    section->linked_to = code_section;
    section->group = obj_section_at(object, code_section)->group;
    return index;
}

void emit_patchable_entries(emit_join *join)
{
    stream *stream = &join->stream;
    unsigned size = target_pointer_size(join->target);
    uint32_t *tables = arena_indices(join->arena, stream->object->sections.count);
    FOR_EACH (const placed_function, function, join->functions) {
        if (!function->code->is_patchable)
            continue;
        if (tables[function->section] == NONE)
            tables[function->section] = add_table_section(join, function->section);
        stream_enter(stream, tables[function->section]);
        stream_align(stream, size);
        int64_t before = (int64_t)function->code->prefix_nops * nop_size(join, function->code);
        stream_put(stream, stream_label(function->start, -before), size);
    }
}
