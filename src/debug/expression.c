/* Builds the DWARF location expression for a variable, from its binding and the places that hold the bound values. */
#include "debug/survey.h"

enum { SHORT_REGISTERS = 32, FRAGMENT_LENGTH = 3 };

/* How many operands an operation of LLVM's takes, or NONE if DWARF 4 has no equal of it. */
static uint32_t operand_count(uint64_t operation)
{
    switch (operation) {
    case DW_OP_LLVM_convert:
    case DW_OP_LLVM_fragment: return 2;
    case DW_OP_constu:
    case DW_OP_consts:
    case DW_OP_plus_uconst:
    case DW_OP_deref_size: return 1;
    case DW_OP_deref:
    case DW_OP_dup:
    case DW_OP_over:
    case DW_OP_swap:
    case DW_OP_lit0:
    case DW_OP_stack_value: return 0;
    default:
        return (operation >= DW_OP_and && operation <= DW_OP_xor) || (operation >= DW_OP_eq && operation <= DW_OP_ne)
                   ? 0
                   : NONE;
    }
}

static bool ends_in_fragment(ir_metadata expression)
{
    uint32_t i = 0;
    while (i + FRAGMENT_LENGTH < expression.count) {
        uint64_t operation = expression.operations[i];
        i += 1 + (operand_count(operation) == NONE ? operation == DW_OP_LLVM_arg : operand_count(operation));
    }
    return i + FRAGMENT_LENGTH == expression.count && expression.operations[i] == DW_OP_LLVM_fragment;
}

debug_fragment debug_fragment_of(const debug_survey *survey, const ir_binding *binding, uint64_t size)
{
    ir_metadata expression = ir_metadata_as(survey->info, binding->expression, METADATA_EXPRESSION);
    if (!ends_in_fragment(expression))
        return (debug_fragment){0, size};
    return (debug_fragment){expression.operations[expression.count - 2], expression.operations[expression.count - 1]};
}

void debug_put_piece(buffer *out, uint64_t bytes)
{
    buffer_byte(out, DW_OP_piece);
    buffer_uleb128(out, bytes);
}

static void put_register(buffer *out, uint8_t short_form, uint8_t long_form, unsigned reg)
{
    buffer_byte(out, reg < SHORT_REGISTERS ? (uint8_t)(short_form + reg) : long_form);
    if (reg >= SHORT_REGISTERS)
        buffer_uleb128(out, reg);
}

static void put_sum(buffer *out, unsigned reg, int64_t offset)
{
    put_register(out, DW_OP_breg0, DW_OP_bregx, reg);
    buffer_sleb128(out, offset);
}

static const debug_place *place_at(const debug_survey *survey, uint32_t value, uint32_t step, uint32_t *until)
{
    uint32_t low = survey->first_stays[value];
    uint32_t end = survey->first_stays[value + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (survey->stays[middle].range.end <= step)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == end)
        return NULL;
    const debug_stay *stay = &survey->stays[low];
    *until = MIN(*until, stay->range.start <= step ? stay->range.end : stay->range.start);
    return stay->range.start <= step ? &stay->place : NULL;
}

/* The debugger computes with the width of an address.  This extends the low bits of its top value over that. */
static bool put_extension(debug_survey *survey, uint64_t bits, bool is_signed)
{
    unsigned width = 8 * target_pointer_size(survey->machine->target);
    if (bits && bits < width) {
        uint8_t shift = (uint8_t)(width - bits);
        const uint8_t operations[] = {DW_OP_constu, shift, DW_OP_shl,
                                      DW_OP_constu, shift, is_signed ? DW_OP_shra : DW_OP_shr};
        buffer_append(&survey->expressions, operations, sizeof operations);
    }
    return bits && bits <= width;
}

static bool put_slot(debug_survey *survey, const mach_part *part, int64_t offset)
{
    const mach_slot *slot = &survey->machine->slots.items[part->index];
    buffer_byte(&survey->expressions, slot->home_base ? DW_OP_breg0 + slot->home_base : DW_OP_fbreg);
    buffer_sleb128(&survey->expressions, slot->home + part->number + offset);
    return slot->is_placed;
}

/* Pushes a part on the debugger's stack. */
static bool put_value(debug_survey *survey, const mach_part *part, const debug_place *place)
{
    buffer *out = &survey->expressions;
    if (part->kind == PART_CONSTANT) {
        buffer_byte(out, DW_OP_consts);
        buffer_sleb128(out, part->number);
    } else if (part->kind == PART_SLOT) {
        return put_slot(survey, part, 0);
    } else if (part->kind == PART_ARGUMENT) {
        put_slot(survey, part, 0);
        buffer_append(out, (uint8_t[]){DW_OP_deref_size, part->size}, 2);
    } else {
        put_sum(out, place->reg, place->offset);
        if (place->size)
            buffer_append(out, (uint8_t[]){DW_OP_deref_size, place->size}, 2);
        /* A doubleword that is a word's extension may have been spilled as that word. */
        if (place->size && place->size < part->size)
            put_extension(survey, 8 * (uint64_t)place->size, true);
    }
    return part->size <= target_pointer_size(survey->machine->target);
}

/* Names the low `bytes` of a part. */
static bool put_part(debug_survey *survey, const mach_part *part, const debug_place *place, uint64_t bytes)
{
    buffer *out = &survey->expressions;
    bool big_endian = survey->machine->target->big_endian;
    if (bytes > part->size)
        return false;
    if (part->kind == PART_SLOT || (place && place->size && place->size < bytes)) {
        bool is_known = put_value(survey, part, place);
        buffer_byte(out, DW_OP_stack_value);
        return is_known;
    }
    if (part->kind == PART_CONSTANT) {
        buffer_append(out, (uint8_t[]){DW_OP_implicit_value, (uint8_t)bytes}, 2);
        buffer_integer(out, (uint64_t)part->number, (unsigned)bytes, big_endian);
    } else if (part->kind == PART_ARGUMENT) {
        put_slot(survey, part, big_endian ? part->size - (int64_t)bytes : 0);
    } else if (place->size) {
        put_sum(out, place->reg, place->offset + (big_endian ? place->size - (int64_t)bytes : 0));
    } else {
        put_register(out, DW_OP_reg0, DW_OP_regx, place->reg);
    }
    return true;
}

static bool put_operations(debug_survey *survey, const uint64_t *operations, uint32_t count, bool is_address,
                           uint64_t bytes)
{
    buffer *out = &survey->expressions;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t operation = operations[i];
        uint32_t operands = operand_count(operation);
        if (operands >= count - i || operation == DW_OP_LLVM_fragment ||
            (operation == DW_OP_stack_value && bytes > target_pointer_size(survey->machine->target)))
            return false;
        if (operation == DW_OP_LLVM_convert) {
            if (!put_extension(survey, operations[i + 1], operations[i + 2] == DW_ATE_signed))
                return false;
            i += operands;
            continue;
        }
        /* What is computed is an address already, unless it is marked as a value. */
        if (operation == DW_OP_deref && i + 1 == count && !is_address)
            break;
        buffer_byte(out, (uint8_t)operation);
        i += operands;
        if (operation == DW_OP_consts)
            buffer_sleb128(out, (int64_t)operations[i]);
        else if (operation == DW_OP_deref_size)
            buffer_byte(out, (uint8_t)operations[i]);
        else if (operands)
            buffer_uleb128(out, operations[i]);
    }
    return true;
}

bool debug_put_location(debug_survey *survey, uint32_t binding, uint64_t bytes, bool is_piece, uint32_t step,
                        uint32_t *until)
{
    buffer *out = &survey->expressions;
    size_t start = out->size;
    const ir_binding *bound = &survey->source->bindings.items[binding];
    ir_metadata expression = ir_metadata_as(survey->info, bound->expression, METADATA_EXPRESSION);
    uint32_t length = expression.count - (ends_in_fragment(expression) ? FRAGMENT_LENGTH : 0);
    bool is_computed = length || bound->kind == BINDING_ADDRESS;
    uint32_t first = survey->trail->first_parts[binding];
    uint32_t count = survey->trail->first_parts[binding + 1] - first;

    bool is_known =
        count == 1 || (count && !is_computed && bytes == (uint64_t)count * survey->trail->parts.items[first].size);
    for (uint32_t i = 0; is_known && i < count; i++) {
        const mach_part *part = &survey->trail->parts.items[first + i];
        const debug_place *place = part->kind == PART_VALUE ? place_at(survey, part->index, step, until) : NULL;
        if (part->kind == PART_VALUE && !place)
            is_known = false;
        else if (is_computed)
            is_known = put_value(survey, part, place) &&
                       put_operations(survey, expression.operations, length, bound->kind == BINDING_ADDRESS, bytes);
        else
            is_known = put_part(survey, part, place, bytes / count);
        if (is_piece || count > 1)
            debug_put_piece(out, bytes / count);
    }
    if (!is_known)
        out->size = start;
    return is_known;
}
