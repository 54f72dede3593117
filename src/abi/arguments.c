/* The classifiers of arguments.  All ABIs fill the same row of slots, and differ in which scalars travel in FP
 * registers in place of their slot. */
#include "abi/abi.h"

enum {
    FIRST_ARGUMENT = 4,
    FLOAT_ARGUMENT = 32 + 12,
    LEADING_FLOATS = 2, /* what o32 and o64 pass in FP registers */
    PRIVATE_REGISTER_SLOTS = 8,
    PRIVATE_O32_FLOATS = 4,
};

static bool reserves_homes(const abi_cursor *cursor)
{
    return cursor->target->abi->has_argument_homes && !(cursor->options & CONVENTION_PRIVATE);
}

abi_cursor abi_arguments(const target *target, uint32_t options)
{
    bool is_private = options & CONVENTION_PRIVATE;
    /* Where no other compiler can tell, o64 passes arguments as n32 does. */
    bool is_upgraded = is_private && abi_has_wide_registers(target->abi);
    return (abi_cursor){.target = target,
                        .classifier = is_upgraded ? CLASSIFIER_NEW : target->abi->classifier,
                        .options = options,
                        .register_slots = is_private ? PRIVATE_REGISTER_SLOTS : target->abi->argument_registers,
                        .first_register = FIRST_ARGUMENT};
}

static abi_place next_slots(abi_cursor *cursor, uint32_t size, uint32_t alignment)
{
    unsigned word = target_word_size(cursor->target);
    if (alignment > word && abi_aligns_arguments(cursor->target))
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

/* Under o32 and o64, f(double, float, double) has two such arguments, and f(int, double) has none. */
static bool is_leading_float(const abi_cursor *cursor, type_id scalar)
{
    return abi_is_hard_float(cursor->target, scalar) && !(cursor->options & CONVENTION_VARIADIC) &&
           cursor->floats < LEADING_FLOATS && !cursor->has_integers;
}

/* Leading floats go in $f12 and $f14, and use up their slots all the same.  The private convention puts any four floats
 * in $f12 to $f18, and leaves their slots to other arguments. */
static abi_place classify_o32(abi_cursor *cursor, type_id scalar)
{
    if ((cursor->options & CONVENTION_PRIVATE) && abi_is_hard_float(cursor->target, scalar) &&
        cursor->floats < PRIVATE_O32_FLOATS)
        return (abi_place){.registers = {(uint8_t)(FLOAT_ARGUMENT + 2 * cursor->floats++)}};
    if (!is_leading_float(cursor, scalar))
        return abi_next_bytes(cursor, size_of(scalar), size_of(scalar));
    /* With no doubles to make room for, GCC takes $f13 for the second. */
    bool is_dense = cursor->target->float_abi == FLOAT_SINGLE && (cursor->options & CONVENTION_AS_GCC);
    abi_place place = next_slots(cursor, size_of(scalar), size_of(scalar));
    place.registers[0] = (uint8_t)(FLOAT_ARGUMENT + (is_dense ? 1 : 2) * cursor->floats++);
    return place;
}

/* Leading floats go in $f12 and $f13.  The members of a structure never do. */
static abi_place classify_o64(abi_cursor *cursor, type_id scalar, abi_role role)
{
    if (role.is_member || !is_leading_float(cursor, scalar))
        return abi_next_bytes(cursor, size_of(scalar), 1);
    abi_place place = next_slots(cursor, size_of(scalar), 1);
    place.registers[0] = (uint8_t)(FLOAT_ARGUMENT + cursor->floats++);
    return place;
}

/* Under n32 and n64 each of the first eight slots has an FP register too, which a named float takes. */
static abi_place classify_new(abi_cursor *cursor, type_id scalar, abi_role role)
{
    /* LLVM leaves the padding of a two-slot scalar to the front end, and clang forgets it for __int128. */
    bool is_aligned = (cursor->options & CONVENTION_AS_GCC) || type_lanes(scalar);
    abi_place place = abi_next_bytes(cursor, size_of(scalar), is_aligned ? size_of(scalar) : 1);
    bool is_hard = abi_is_hard_float(cursor->target, scalar == TYPE_F128 ? TYPE_F64 : scalar);
    if (role.is_named && is_hard && place.slot + place.count <= cursor->register_slots) {
        for (uint32_t i = 0; i < place.count; i++)
            place.registers[i] = (uint8_t)(FLOAT_ARGUMENT + place.slot + i);
    }
    return place;
}

abi_place abi_next_argument(abi_cursor *cursor, type_id scalar, abi_role role)
{
    switch (cursor->classifier) {
    case CLASSIFIER_O32: return classify_o32(cursor, scalar);
    case CLASSIFIER_O64: return classify_o64(cursor, scalar, role);
    default: return classify_new(cursor, scalar, role);
    }
}

bool abi_packs_complex(const abi_cursor *cursor, bool is_named)
{
    if (cursor->classifier != CLASSIFIER_NEW)
        return cursor->classifier == CLASSIFIER_O64;
    return (cursor->options & CONVENTION_AS_GCC) &&
           (!is_named || cursor->slot + 2 > cursor->register_slots || cursor->target->float_abi == FLOAT_SOFT);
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

uint32_t abi_offset_in_slot(const target *target, type_id scalar)
{
    bool is_at_start = !target->big_endian || (scalar == TYPE_F32 && target->abi->classifier != CLASSIFIER_O64);
    return is_at_start ? 0 : target_word_size(target) - MIN(size_of(scalar), target_word_size(target));
}
