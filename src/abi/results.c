/* The classifiers of results.  Integers are returned in up to 16 bytes of general registers from $2, and up to two
 * floats in FP registers from $f0. */
#include "abi/abi.h"

enum { FIRST_RESULT = 2, RESULT_BYTES = 16, FLOAT_RESULT = 32, FLOAT_RESULTS = 2 };

abi_cursor abi_results(const target *target, uint32_t options)
{
    return (abi_cursor){.target = target,
                        .classifier = target->abi->classifier,
                        .options = options,
                        .register_slots = RESULT_BYTES / target_word_size(target),
                        .first_register = FIRST_RESULT};
}

/* `spacing` is the distance between the two FP registers. */
static abi_place next_scalar(abi_cursor *cursor, type_id scalar, unsigned spacing)
{
    if (abi_is_hard_float(cursor->target, scalar))
        return (abi_place){.registers = {(uint8_t)(FLOAT_RESULT + spacing * cursor->floats++)}};
    return abi_next_bytes(cursor, (type_bits(scalar) + 7) / 8, 1);
}

/* A vector of floats is returned in memory.  So is a structure, but clang has already given it its hidden pointer. */
static abi_place classify_o32(abi_cursor *cursor, type_id scalar)
{
    cursor->needs_memory |= type_is_float(scalar) && type_lanes(scalar);
    return next_scalar(cursor, scalar, 2);
}

/* clang, which takes o64 for n32, returns a small structure as a value.  Only the private convention can leave it so.
 */
static abi_place classify_o64(abi_cursor *cursor, type_id scalar, abi_role role)
{
    cursor->needs_memory |= role.is_member && !(cursor->options & CONVENTION_PRIVATE);
    return next_scalar(cursor, scalar, 1);
}

/* A long double takes $f0 and $f2, but $f0 and $f1 as a structure's only member.  Soft float mirrors that from $2. */
static abi_place next_long_double(abi_cursor *cursor, abi_role role)
{
    bool is_hard = cursor->target->float_abi == FLOAT_HARD;
    bool is_dense = role.is_member && (is_hard || (cursor->options & CONVENTION_AS_GCC));
    unsigned first = is_hard ? FLOAT_RESULT : FIRST_RESULT;
    cursor->floats += FLOAT_RESULTS;
    cursor->slot += is_hard ? 0 : 2;
    return (abi_place){.registers = {(uint8_t)first, (uint8_t)(first + (is_dense ? 1 : 2))}, .count = 2};
}

static abi_place classify_new(abi_cursor *cursor, type_id scalar, abi_role role)
{
    if (scalar == TYPE_F128)
        return next_long_double(cursor, role);
    /* GCC puts a structure's soft floats two registers apart, as it does hard ones. */
    bool is_soft = type_is_float(scalar) && !type_lanes(scalar) && !abi_is_hard_float(cursor->target, scalar);
    if (is_soft && role.is_member && (cursor->options & CONVENTION_AS_GCC) && cursor->slot == 1)
        cursor->register_slots = ++cursor->slot + 1;
    return next_scalar(cursor, scalar, 2);
}

abi_place abi_next_result(abi_cursor *cursor, type_id scalar, abi_role role)
{
    switch (cursor->classifier) {
    case CLASSIFIER_O32: return classify_o32(cursor, scalar);
    case CLASSIFIER_O64: return classify_o64(cursor, scalar, role);
    default: return classify_new(cursor, scalar, role);
    }
}

bool abi_results_fit(const abi_cursor *cursor)
{
    return !cursor->needs_memory && cursor->slot <= cursor->register_slots && cursor->floats <= FLOAT_RESULTS;
}
