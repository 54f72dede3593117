/* The tables that exceptions unwind by: each function's LSDA, in the format of GCC's personalities, and .eh_frame.
 *
 * Every pointer in them is relative to its own place, so they need no dynamic relocation. */
#include "emit/join.h"
#include "ir/landing.h"

enum {
    POINTER_ULEB128 = 0x01,
    POINTER_OMITTED = 0xff,
    RELATIVE = POINTER_PC_RELATIVE | POINTER_SDATA4,
    FIELD_SIZE = 4,
};

typedef struct lsda {
    emit_join *join;
    const ir_function *source;
    ir_type_numbers numbers;
    buffer actions, filters;
    uint32_t *first_actions; /* by landing pad's node: 1 plus an offset in the actions, 0 for a cleanup, or NONE */
} lsda;

static uint32_t type_number(lsda *self, ir_value clause)
{
    return ir_type_number(&self->numbers, self->join->arena, ir_node_at(self->source, clause));
}

static int64_t selector_of(lsda *self, ir_value clause)
{
    const ir_node *node = ir_node_at(self->source, clause);
    if (!ir_is_filter(node))
        return type_number(self, clause);
    int64_t selector = -1 - (int64_t)self->filters.size;
    for (uint32_t i = 0; node->op == IR_BUILD && i < node->c; i++)
        buffer_uleb128(&self->filters, type_number(self, ir_list_of(self->source, node)[i]));
    buffer_byte(&self->filters, 0);
    return selector;
}

/* Each action is a selector and the distance to the next, which follows at once. */
static uint32_t first_action(lsda *self, uint32_t landing_pad)
{
    if (landing_pad == NONE || !ir_node_at(self->source, landing_pad)->c)
        return 0;
    if (self->first_actions[landing_pad] == NONE) {
        self->first_actions[landing_pad] = (uint32_t)self->actions.size + 1;
        const ir_node *pad = ir_node_at(self->source, landing_pad);
        uint32_t count = pad->c + (pad->variant != 0);
        for (uint32_t i = 0; i < count; i++) {
            buffer_sleb128(&self->actions, i < pad->c ? selector_of(self, ir_list_of(self->source, pad)[i]) : 0);
            buffer_byte(&self->actions, i + 1 < count);
        }
    }
    return self->first_actions[landing_pad];
}

static unsigned uleb128_size(uint64_t value)
{
    return (64 - leading_zeros(value | 1) + 6) / 7;
}

static void put_uleb128(emit_join *join, uint64_t value)
{
    buffer_uleb128(&join->name, value);
    stream_bytes(&join->stream, join->name.data, join->name.size);
    join->name.size = 0;
}

/* An entry of the table of call sites has three distances, and an action. */
typedef struct distance {
    emit_mark from, to;
    uint32_t addend;
} distance;

enum { DISTANCE_COUNT = 3 };

/* They are the start of the region, its length, and the place of its landing pad, which is 0 if there is none. */
static distance distance_of(const lsda *self, const emit_region *region, unsigned field)
{
    const emit_mark start = {MARK_START, 0};
    if (field == 0)
        return (distance){start, region->start, 0};
    if (field == 1)
        return (distance){region->start, region->last, region->last_size};
    if (region->landing_pad == NONE)
        return (distance){start, start, 0};
    bool has_mode_bit = self->join->plan->symbols[self->source->symbol].target->encoding != ENCODING_STANDARD;
    return (distance){start, region->pad, has_mode_bit};
}

static uint32_t length_of(distance span)
{
    return span.to.offset - span.from.offset + span.addend;
}

/* Where an assembler has yet to lay out the code, the distances wait for labels, and so need fields of a fixed size. */
static uint64_t measure_call_sites(lsda *self, const emit_code *code)
{
    uint64_t size = 0;
    FOR_EACH (const emit_region, region, code->regions) {
        for (unsigned field = 0; field < DISTANCE_COUNT; field++)
            size += emit_is_rigid(code) ? uleb128_size(length_of(distance_of(self, region, field))) : FIELD_SIZE;
        size += uleb128_size(first_action(self, region->landing_pad));
    }
    return size;
}

static void put_distance(emit_join *join, const placed_function *function, distance span)
{
    if (emit_is_rigid(function->code)) {
        put_uleb128(join, length_of(span));
        return;
    }
    uint32_t from = emit_mark_label(join, function, span.from);
    stream_put(&join->stream, (stream_value){emit_mark_label(join, function, span.to), from, span.addend, RELOC_NONE},
               FIELD_SIZE);
}

static void put_call_sites(lsda *self, const placed_function *function)
{
    FOR_EACH (const emit_region, region, function->code->regions) {
        for (unsigned field = 0; field < DISTANCE_COUNT; field++)
            put_distance(self->join, function, distance_of(self, region, field));
        put_uleb128(self->join, first_action(self, region->landing_pad));
    }
}

static void put_types(lsda *self)
{
    stream *stream = &self->join->stream;
    for (uint32_t i = self->numbers.types.count; i-- > 0;) {
        uint32_t symbol = self->numbers.types.items[i];
        if (symbol == NONE)
            stream_integer(stream, 0, FIELD_SIZE);
        else
            stream_put(stream, (stream_value){emit_pointer_label(self->join, symbol), NONE, 0, RELOC_PC32}, FIELD_SIZE);
    }
}

void emit_exception_table(emit_join *join, placed_function *function)
{
    const emit_code *code = function->code;
    const ir_symbol *symbol = ir_symbol_at(join->module, code->symbol);
    if (symbol->personality == NONE)
        ir_refuse(join->arena->guard, join->module, code->symbol, "it has a landing pad but no personality");
    emit_pointer_label(join, symbol->personality);
    lsda self = {.join = join,
                 .source = symbol->function,
                 .actions = {.arena = join->arena},
                 .filters = {.arena = join->arena},
                 .first_actions = arena_indices(join->arena, symbol->function->nodes.count)};
    ir_number_caught_types(&self.numbers, join->arena, self.source);
    uint64_t sites_size = measure_call_sites(&self, code);

    stream *stream = &join->stream;
    stream_enter(stream, emit_companion_section(join, ".gcc_except_table", code->symbol));
    function->lsda = emit_owned_label(join, OWNED_LSDA, code->symbol, 0);
    stream_define(stream, function->lsda);
    stream_integer(stream, POINTER_OMITTED, 1);
    stream_integer(stream, self.actions.size ? POINTER_INDIRECT | RELATIVE : POINTER_OMITTED, 1);
    if (self.actions.size)
        put_uleb128(join, 1 + uleb128_size(sites_size) + sites_size + self.actions.size +
                              (uint64_t)self.numbers.types.count * FIELD_SIZE);
    stream_integer(stream, emit_is_rigid(code) ? POINTER_ULEB128 : POINTER_UDATA4, 1);
    put_uleb128(join, sites_size);
    put_call_sites(&self, function);
    stream_bytes(stream, self.actions.data, self.actions.size);
    if (self.actions.size)
        put_types(&self);
    stream_bytes(stream, self.filters.data, self.filters.size);
}

bool emit_has_debug_frames(const ir_module *module)
{
    if (!module->debug.units.count || strstr(module->assembly, ".cfi_"))
        return false;
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        if (symbol->kind == IR_FUNCTION && symbol->is_defined && ir_needs_unwinding(symbol))
            return false;
    }
    return true;
}

void emit_frames(emit_join *join)
{
    VECTOR(mc_frame) frames = {0};
    FOR_EACH (const placed_function, function, join->functions) {
        const emit_code *code = function->code;
        if (!code->is_described)
            continue;
        mc_frame frame = {.section = function->section,
                          .start = function->offset,
                          .size = code->size,
                          .operations = code->unwinding.items,
                          .operation_count = code->unwinding.count};
        if (function->lsda != NONE) {
            uint32_t personality = emit_pointer_label(join, ir_symbol_at(join->module, code->symbol)->personality);
            frame.personality = (mc_pointer){true, POINTER_INDIRECT | RELATIVE, personality, 0};
            frame.lsda = (mc_pointer){true, RELATIVE, function->lsda, 0};
        }
        PUSH(join->arena, frames, frame);
        if (function->veneers != NONE)
            PUSH(join->arena, frames, emit_veneer_frame(join, function));
    }
    frame_table table = emit_has_debug_frames(join->module) ? FRAMES_DEBUG : FRAMES_EH_PC_RELATIVE;
    mc_write_frames(join->stream.object, table, frames.items, frames.count);
}
