/* Recognises C's arguments among the pieces that clang has split them into.
 *
 * clang marks the pieces of a structure or a complex number `inreg`, and adds an unused i64 where it thinks that the
 * next argument must start on an even slot.  It does so by the rules of n32 and n64 as LLVM understands them.  Where
 * GCC's rules differ, or the ABI is o64, this file tells from the pieces what the source was. */
#include "lower/calls/passing.h"

static bool is_piece(typed_passing argument, type_id type)
{
    return argument.type == type && (argument.passing.flags & PASS_IN_REGISTER);
}

/* Every integer and pointer of the source has some attribute. */
static bool is_padding(const argument_state *state, typed_passing argument, typed_passing next)
{
    return (state->cursor.options & CONVENTION_PADDED) && argument.type == TYPE_I64 && !argument.passing.flags &&
           (next.type == TYPE_F128 || (next.passing.flags & PASS_IN_REGISTER));
}

/* GCC passes a complex double that starts in the last register as if it had no name. */
static void watch_complex_double(argument_state *state)
{
    if (state->cursor.slot < state->complex_end)
        return;
    state->complex_end = state->cursor.slot + 2;
    state->is_named &= !abi_packs_complex(&state->cursor, true);
}

argument_form passing_begin_argument(argument_state *state, typed_passing argument, typed_passing next)
{
    state->flags = argument.passing.flags;
    if (state->flags & PASS_BY_VALUE)
        return FORM_BYTES;
    if (!abi_has_wide_registers(state->cursor.target->abi))
        return FORM_VALUE;
    if (is_padding(state, argument, next) && !abi_aligns_arguments(state->cursor.target))
        return FORM_PADDING;
    if (is_piece(argument, TYPE_F32) && is_piece(next, TYPE_F32) && abi_packs_complex(&state->cursor, state->is_named))
        return FORM_PAIR;
    if ((state->flags & PASS_DEFINED) && is_piece(argument, TYPE_F64) && is_piece(next, TYPE_F64))
        watch_complex_double(state);
    return FORM_VALUE;
}
