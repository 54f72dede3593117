#include "abi/abi.h"

enum {
    FIRST_RESULT = 2,
    FIRST_ARGUMENT = 4,
    FLOAT_RESULT = 32,
    FLOAT_ARGUMENT = 32 + 12,
    PRIVATE_REGISTER_SLOTS = 8,
    RESULT_BYTES = 16,
    O32_FLOAT_ARGUMENTS = 2,
    PRIVATE_FLOAT_ARGUMENTS = 4,
    FLOAT_RESULTS = 2,
};

static bool is_o32(const abi_cursor *cursor)
{
    return cursor->target->abi->classifier == CLASSIFIER_O32;
}

static bool reserves_homes(const abi_cursor *cursor)
{
    return cursor->target->abi->has_argument_homes && !(cursor->options & CONVENTION_PRIVATE);
}

abi_cursor abi_arguments(const target *target, uint32_t options)
{
    abi_cursor cursor = {.target = target, .options = options, .first_register = FIRST_ARGUMENT};
    cursor.register_slots = options & CONVENTION_PRIVATE ? PRIVATE_REGISTER_SLOTS : target->abi->argument_registers;
    return cursor;
}

static abi_place next_slots(abi_cursor *cursor, uint32_t size, uint32_t alignment)
{
    unsigned word = target_word_size(cursor->target);
    if (alignment > word)
        cursor->slot += cursor->slot % 2;
    abi_place place = {.slot = cursor->slot, .count = (size + word - 1) / word};
    cursor->slot += place.count;
    return place;
}

abi_place abi_next_bytes(abi_cursor *cursor, uint32_t size, uint32_t alignment)
{
    cursor->has_integers = true;
    return next_slots(cursor, size, alignment);
}

static uint32_t size_of(type_id scalar)
{
    return (type_bits(scalar) + 7) / 8;
}

static abi_place next_o32_argument(abi_cursor *cursor, type_id scalar)
{
    bool is_private = cursor->options & CONVENTION_PRIVATE;
    bool takes_float = abi_is_hard_float(cursor->target, scalar) && !(cursor->options & CONVENTION_VARIADIC) &&
                       (is_private ? cursor->floats < PRIVATE_FLOAT_ARGUMENTS
                                   : cursor->floats < O32_FLOAT_ARGUMENTS && !cursor->has_integers);
    abi_place place = {0};
    if (!takes_float || !is_private)
        place = next_slots(cursor, size_of(scalar), size_of(scalar));
    /* With no doubles to make room for, GCC takes $f13 for the second. */
    bool is_dense = cursor->target->float_abi == FLOAT_SINGLE && (cursor->options & CONVENTION_AS_GCC) && !is_private;
    if (takes_float)
        place.registers[0] = (uint8_t)(FLOAT_ARGUMENT + (is_dense ? 1 : 2) * cursor->floats++);
    return place;
}

static bool is_hard_quad(const abi_cursor *cursor, type_id scalar)
{
    return scalar == TYPE_F128 && !is_o32(cursor) && cursor->target->float_abi == FLOAT_HARD;
}

abi_place abi_next_argument(abi_cursor *cursor, type_id scalar, bool is_named)
{
    if (is_o32(cursor)) {
        abi_place place = next_o32_argument(cursor, scalar);
        cursor->has_integers |= !place.registers[0];
        return place;
    }
    /* LLVM leaves the padding of a two-slot scalar to the front end, and clang forgets it for __int128. */
    bool is_aligned = (cursor->options & CONVENTION_AS_GCC) || type_lanes(scalar);
    abi_place place = abi_next_bytes(cursor, size_of(scalar), is_aligned ? size_of(scalar) : 1);
    if (is_named && place.slot + place.count <= cursor->register_slots &&
        (abi_is_hard_float(cursor->target, scalar) || is_hard_quad(cursor, scalar))) {
        for (uint32_t i = 0; i < place.count; i++)
            place.registers[i] = (uint8_t)(FLOAT_ARGUMENT + place.slot + i);
    }
    return place;
}

bool abi_packs_complex(const abi_cursor *cursor, bool is_named)
{
    return !is_o32(cursor) && (cursor->options & CONVENTION_AS_GCC) &&
           (!is_named || cursor->slot + 2 > cursor->register_slots || cursor->target->float_abi == FLOAT_SOFT);
}

abi_cursor abi_results(const target *target, uint32_t options)
{
    return (abi_cursor){.target = target,
                        .options = options,
                        .first_register = FIRST_RESULT,
                        .register_slots = RESULT_BYTES / target_word_size(target)};
}

abi_place abi_next_result(abi_cursor *cursor, type_id scalar, bool is_member)
{
    abi_place place = {0};
    bool is_gcc_member = is_member && (cursor->options & CONVENTION_AS_GCC) && !is_o32(cursor);
    if (abi_is_hard_float(cursor->target, scalar)) {
        place.registers[0] = (uint8_t)(FLOAT_RESULT + 2 * cursor->floats++);
    } else if (scalar == TYPE_F128 && !is_o32(cursor)) {
        unsigned first = is_hard_quad(cursor, scalar) ? FLOAT_RESULT : FIRST_RESULT;
        place.registers[0] = (uint8_t)first;
        place.registers[1] = (uint8_t)(first + (is_gcc_member || (is_member && first == FLOAT_RESULT) ? 1 : 2));
        place.count = 2;
        cursor->floats += FLOAT_RESULTS;
        cursor->slot += first == FIRST_RESULT ? 2 : 0;
    } else {
        /* Soft FP members are two registers apart, as hard ones are. */
        if (is_gcc_member && type_is_float(scalar) && !type_lanes(scalar) && cursor->slot == 1)
            cursor->register_slots = ++cursor->slot + 1;
        place = abi_next_bytes(cursor, size_of(scalar), 1);
    }
    return place;
}

bool abi_results_fit(const abi_cursor *cursor)
{
    return cursor->slot <= cursor->register_slots && cursor->floats <= FLOAT_RESULTS;
}

int32_t abi_slot_offset(const abi_cursor *cursor, uint32_t slot)
{
    int32_t homeless = reserves_homes(cursor) ? 0 : (int32_t)cursor->register_slots;
    return ((int32_t)slot - homeless) * (int32_t)target_word_size(cursor->target);
}

uint32_t abi_stack_size(const abi_cursor *cursor)
{
    return (uint32_t)abi_slot_offset(cursor, MAX(cursor->slot, cursor->register_slots));
}

static uint64_t float_registers(const target *target)
{
    const uint64_t all = ~low_mask(32);
    const uint64_t even = all & 0x5555555555555555;
    if (target->float_abi == FLOAT_SOFT)
        return 0;
    return !target->abi->has_fpr_modes || (target->fpr_mode == FPR_64 && target->odd_singles) ? all : even;
}

uint64_t abi_allocatable(const target *target)
{
    /* $2 to $25, $fp and $ra. */
    const uint64_t general = 0xc3fffffc;
    uint64_t floats = float_registers(target), unused = ~floats & ~low_mask(32);
    /* An odd FP register that is never allocated may still be half of a double. */
    return (general | floats) & ~(target->fixed_registers | (target->fixed_registers & unused) >> 1);
}

uint64_t abi_callee_saved(const target *target)
{
    /* $16 to $23, and $fp. */
    const uint64_t general = 0x40ff0000;
    uint64_t floats = target->abi->saved_floats;
    uint64_t saved = (general | floats << 32 | target->call_saved_registers) & ~target->call_used_registers;
    return saved & (low_mask(32) | float_registers(target));
}
