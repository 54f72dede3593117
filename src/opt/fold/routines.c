/* Rules for the routines of the C library.  The caller has checked that a call means the library's, and has its types.
 */
#include "opt/fold/folder.h"

enum { LONGEST_STRING = 4096 };

/* The constant string at an address, or NULL. */
static const char *string_at(const folder *self, ir_value address)
{
    size_t length;
    const uint8_t *bytes = fold_constant_bytes(self, address, LONGEST_STRING, &length);
    return bytes && memchr(bytes, 0, length) ? (const char *)bytes : NULL;
}

static ir_value size_constant(folder *self, size_t size)
{
    return fold_constant(self, opt_address_type(self->owner), (int64_t)size);
}

/* Gives the destination, as the library's routines do. */
static ir_value block_intrinsic(folder *self, library_routine intrinsic, ir_value to, ir_value from, ir_value size)
{
    from = intrinsic == LIBRARY_LLVM_MEMSET ? fold_cast(self, IR_TRUNCATE, TYPE_I8, from) : from;
    fold_library_call(self, intrinsic, TYPE_VOID, (const ir_value[]){to, from, size, fold_truth(self, false)}, 4);
    return to;
}

static ir_value first_byte(folder *self, ir_value address)
{
    return fold_cast(self, IR_ZERO_EXTEND, TYPE_I32,
                     fold_load(self, (ir_node){.op = IR_LOAD, .type = TYPE_I8, .a = address}));
}

static ir_value compare_bytes(folder *self, const ir_value *arguments, uint64_t limit, bool stops_at_zero)
{
    if (!limit || arguments[0] == arguments[1])
        return fold_constant(self, TYPE_I32, 0);
    size_t lengths[2] = {0};
    const uint8_t *left = fold_constant_bytes(self, arguments[0], (size_t)MIN(limit, LONGEST_STRING), &lengths[0]);
    const uint8_t *right = fold_constant_bytes(self, arguments[1], (size_t)MIN(limit, LONGEST_STRING), &lengths[1]);
    for (size_t i = 0; i < MIN(lengths[0], lengths[1]); i++) {
        if (left[i] != right[i] || i + 1 == limit || (stops_at_zero && !left[i]))
            return fold_constant(self, TYPE_I32, (left[i] > right[i]) - (left[i] < right[i]));
    }
    bool has_empty = stops_at_zero && ((lengths[0] && !*left) || (lengths[1] && !*right));
    if (limit > 1 && !has_empty)
        return NONE;
    ir_value first = first_byte(self, arguments[0]);
    return fold_binary(self, IR_SUB, first, first_byte(self, arguments[1]));
}

/* Whether the call that is being copied only serves a test for zero that follows it. */
static bool is_only_tested_for_zero(const folder *self)
{
    const ir_function *old = self->owner->ir;
    const ir_node *call = ir_node_at(old, self->original);
    const ir_node *test = ir_node_at(old, call->next);
    while (test->op == IR_BINDING)
        test = ir_node_at(old, test->next);
    return self->owner->uses[self->original] == 1U + has_effect(old, call) && test->op == IR_COMPARE &&
           (test->variant == IR_EQ || test->variant == IR_NE) && test->a == self->original &&
           ir_node_at(old, test->b)->op == IR_CONSTANT && !ir_constant_of(ir_node_at(old, test->b));
}

/* Gives a result that is zero exactly when the call's is, which a debugger must not show in its place. */
static ir_value approximate(folder *self, type_id type, ir_value value)
{
    if (!self->is_approximated)
        self->is_approximated = NEW_ARRAY(self->arena, bool, self->owner->ir->nodes.count);
    self->is_approximated[self->original] = true;
    return fold_cast(self, IR_ZERO_EXTEND, type, value);
}

/* A few bytes are compared as one number, if only their equality matters. */
static ir_value compare_as_numbers(folder *self, const ir_value *arguments, int64_t size)
{
    const target *target = self->owner->target;
    if ((size != 2 && size != 4 && (size != 8 || self->owner->optimises_size)) || !fold_has_unaligned_words(target) ||
        !is_only_tested_for_zero(self))
        return NONE;
    ir_value numbers[2];
    for (unsigned i = 0; i < 2; i++)
        numbers[i] =
            fold_load(self, (ir_node){.op = IR_LOAD, .type = type_integer(8 * (unsigned)size), .a = arguments[i]});
    return approximate(self, TYPE_I32, fold_compare(self, IR_NE, numbers[0], numbers[1]));
}

static ir_value compare_with_limit(folder *self, library_routine routine, const ir_value *arguments)
{
    int64_t limit;
    if (!fold_is_constant(self, arguments[2], &limit))
        return NONE;
    ir_value result = compare_bytes(self, arguments, (uint64_t)limit, routine == LIBRARY_STRNCMP);
    return result != NONE || routine == LIBRARY_STRNCMP ? result : compare_as_numbers(self, arguments, limit);
}

static ir_value measure_string(folder *self, ir_value address, const char *text)
{
    if (text)
        return size_constant(self, strlen(text));
    if (!is_only_tested_for_zero(self))
        return NONE;
    return approximate(self, opt_address_type(self->owner), first_byte(self, address));
}

static ir_value search_string(folder *self, library_routine routine, const ir_value *arguments, const char *text)
{
    int64_t wanted;
    if (!fold_is_constant(self, arguments[1], &wanted))
        return NONE;
    const char *found = routine == LIBRARY_STRCHR ? strchr(text, (uint8_t)wanted) : strrchr(text, (uint8_t)wanted);
    return found ? fold_offset(self, arguments[0], found - text) : size_constant(self, 0);
}

static ir_value copy_string(folder *self, library_routine routine, const ir_value *arguments)
{
    const char *text = string_at(self, arguments[1]);
    if (!text)
        return NONE;
    block_intrinsic(self, LIBRARY_LLVM_MEMCPY, arguments[0], arguments[1], size_constant(self, strlen(text) + 1));
    return routine == LIBRARY_STPCPY ? fold_offset(self, arguments[0], (int64_t)strlen(text)) : arguments[0];
}

static ir_value apply(folder *self, library_routine routine, const ir_value *arguments)
{
    bool takes_text = routine == LIBRARY_STRLEN || routine == LIBRARY_STRNLEN || routine == LIBRARY_STRCHR ||
                      routine == LIBRARY_STRRCHR;
    const char *text = takes_text ? string_at(self, arguments[0]) : NULL;
    int64_t count;
    switch (routine) {
    case LIBRARY_MEMCPY: return block_intrinsic(self, LIBRARY_LLVM_MEMCPY, arguments[0], arguments[1], arguments[2]);
    case LIBRARY_MEMMOVE: return block_intrinsic(self, LIBRARY_LLVM_MEMMOVE, arguments[0], arguments[1], arguments[2]);
    case LIBRARY_MEMSET: return block_intrinsic(self, LIBRARY_LLVM_MEMSET, arguments[0], arguments[1], arguments[2]);
    case LIBRARY_STRLEN: return measure_string(self, arguments[0], text);
    case LIBRARY_STRNLEN:
        return text && fold_is_constant(self, arguments[1], &count)
                   ? size_constant(self, (size_t)MIN(strlen(text), (uint64_t)count))
                   : NONE;
    case LIBRARY_STRCMP: return compare_bytes(self, arguments, UINT64_MAX, true);
    case LIBRARY_STRNCMP:
    case LIBRARY_MEMCMP:
    case LIBRARY_BCMP: return compare_with_limit(self, routine, arguments);
    case LIBRARY_STRCHR:
    case LIBRARY_STRRCHR: return text ? search_string(self, routine, arguments, text) : NONE;
    case LIBRARY_STRCPY:
    case LIBRARY_STPCPY: return copy_string(self, routine, arguments);
    case LIBRARY_POW:
    case LIBRARY_POWF: return fold_power(self, arguments[0], arguments[1]);
    case LIBRARY_FREE: return fold_equals(self, arguments[0], 0) ? fold_undefined(self, TYPE_VOID) : NONE;
    default: return NONE;
    }
}

/* Whether a checking routine cannot find its buffer too small. */
static bool is_safe(folder *self, library_routine plain, const ir_value *arguments, uint32_t count)
{
    ir_value room = arguments[count - 1];
    if (fold_equals(self, room, -1))
        return true;
    if (plain == LIBRARY_STRCAT || plain == LIBRARY_STRNCAT)
        return false;
    if (plain != LIBRARY_STRCPY && plain != LIBRARY_STPCPY)
        return fold_decide(self, IR_ULE, arguments[2], room) == VERDICT_TRUE;
    const char *text = string_at(self, arguments[1]);
    return text && fold_decide(self, IR_ULT, size_constant(self, strlen(text)), room) == VERDICT_TRUE;
}

ir_value fold_routine(folder *self, const ir_node *call, library_routine routine)
{
    enum { MOST_ARGUMENTS = 4 };
    ir_value arguments[MOST_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < call->c; i++)
        arguments[i] = fold_argument(self, call, i);
    library_routine plain = library_plain_form(routine);
    if (!plain)
        return apply(self, routine, arguments);
    if (!is_safe(self, plain, arguments, call->c))
        return NONE;
    ir_value result = apply(self, plain, arguments);
    uint32_t symbol = self->owner->optimiser->routines[plain];
    /* A body of that name is the fortified wrapper, which has called the checking routine. */
    if (result != NONE || symbol == NONE || ir_has_contents(ir_symbol_at(self->module, symbol)))
        return result;
    ir_node shorter = ir_call_node(self->function, call->type, 0, arguments, call->c - 1, IR_NO_UNWIND);
    shorter.a = fold_floating(self, (ir_node){.op = IR_ADDRESS, .type = call->type, .a = symbol});
    memcpy(ir_call_of(self->function, &shorter)->arguments, ir_call_of(self->function, call)->arguments,
           shorter.c * sizeof(ir_passing));
    return fold_call(self, shorter);
}
