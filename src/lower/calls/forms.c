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

/* Under n32 and n64 clang counts one slot for a complex float, although it passes the halves in two.  Its padding is
 * then just what makes the next slot odd.  Under o64 no argument needs any. */
static bool drops_padding(const argument_state *state)
{
    return (state->cursor.options & CONVENTION_PADDED) &&
           (state->is_skewed || !abi_aligns_arguments(state->cursor.target));
}

/* Whether the argument is the first half of a complex number.  Two doubles may also be members of a structure. */
static bool starts_complex(const argument_state *state, typed_passing argument, typed_passing next)
{
    bool is_double = argument.type == TYPE_F64 && (argument.passing.flags & PASS_DEFINED);
    return (argument.type == TYPE_F32 || is_double) && is_piece(argument, argument.type) &&
           is_piece(next, argument.type) && state->cursor.slot >= state->complex_end;
}

static argument_form begin_complex(argument_state *state, type_id half)
{
    if (half == TYPE_F32 && abi_packs_complex(&state->cursor, state->is_named))
        return FORM_PAIR;
    state->complex_end = state->cursor.slot + 2;
    state->is_skewed ^= half == TYPE_F32;
    /* GCC passes a complex double that starts in the last register as if it had no name. */
    state->is_named &= !abi_packs_complex(&state->cursor, true);
    return FORM_VALUE;
}

argument_form passing_begin_argument(argument_state *state, typed_passing argument, typed_passing next)
{
    state->flags = argument.passing.flags;
    if (state->flags & PASS_BY_VALUE)
        return FORM_BYTES;
    if (!abi_has_wide_registers(state->cursor.target->abi))
        return FORM_VALUE;
    if (starts_complex(state, argument, next))
        return begin_complex(state, argument.type);
    bool is_dropped = (state->flags & PASS_PADDING) && drops_padding(state);
    /* Where clang and GCC both move to an even slot, they agree again. */
    if ((state->flags & PASS_PADDING) || argument.type == TYPE_F128 || argument.type == TYPE_I128)
        state->is_skewed = false;
    return is_dropped ? FORM_PADDING : FORM_VALUE;
}
