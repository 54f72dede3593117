/* The pass `pack-strings`, for code that is optimised for size.
 *
 * GCC starts every literal on a word, and some programs count on that.  A literal that is only given to the C library,
 * or only serves as the format of a variadic function, is read as characters.  It needs no padding, and the linker can
 * then find it in the tail of a longer one. */
#include "ir/edit/references.h"
#include "opt/passes.h"

static void note_reference(uint32_t *symbol, bool is_label, void *data)
{
    (void)is_label;
    ((bool *)data)[*symbol] = true;
}

static bool is_read_as_text(const optimiser *self, const ir_function *function, const ir_node *user, uint32_t operand)
{
    if (user->op != IR_CALL || !is_real_call(function, user))
        return false;
    const ir_call *call = ir_call_of(function, user);
    uint32_t callee = direct_callee(function, user);
    bool is_library =
        callee != NONE && self->symbols[callee].routine && !ir_symbol_at(self->module, callee)->is_defined;
    return is_library || ((call->attributes & IR_VARIADIC) && operand == call->fixed_count);
}

static bool is_choice(const ir_node *node)
{
    return node->op == IR_PHI || node->op == IR_SELECT;
}

/* Follows a literal through one phi or select, but no further. */
static void scan_function(const optimiser *self, const ir_symbol *symbol, bool *needs_alignment)
{
    const ir_function *function = symbol->function;
    bool *is_exposed = NEW_ARRAY(self->arena, bool, function->nodes.count);
    for (ir_value value = 0; value < function->nodes.count; value++) {
        const ir_node *user = ir_node_at(function, value);
        FOR_EACH_OPERAND (operand, function, value) {
            bool is_chosen = is_choice(user) && ir_node_at(function, *operand)->op == IR_ADDRESS;
            is_exposed[*operand] |= !is_chosen && !is_read_as_text(self, function, user, operand_index);
        }
    }
    for (ir_value value = 0; value < function->nodes.count; value++) {
        if (is_exposed[value] && is_choice(ir_node_at(function, value))) {
            FOR_EACH_OPERAND (operand, function, value)
                is_exposed[*operand] = true;
        }
    }
    for (ir_value value = 0; value < function->nodes.count; value++) {
        if (is_exposed[value] && ir_node_at(function, value)->op == IR_ADDRESS)
            needs_alignment[ir_node_at(function, value)->a] = true;
    }
}

/* clang gives a literal the alignment of a character, and the reader raises it. */
static bool is_padded_literal(const ir_module *module, const ir_symbol *symbol)
{
    return symbol->kind == IR_VARIABLE && symbol->is_defined && symbol->linkage == LINKAGE_PRIVATE &&
           symbol->is_constant && symbol->is_unnamed_address && !symbol->section && !symbol->is_retained &&
           symbol->data->string_unit == 1 && symbol->starts_on_word && symbol->alignment == module->word_size;
}

static bool optimises_all_for_size(const optimiser *self)
{
    FOR_EACH (const uint32_t, index, self->order) {
        if (!(ir_symbol_at(self->module, *index)->attributes & (IR_OPTIMISE_SIZE | IR_MINIMISE_SIZE)))
            return false;
    }
    return true;
}

void opt_pack_strings(optimiser *self)
{
    ir_module *module = self->module;
    if (!optimises_all_for_size(self))
        return;
    bool *needs_alignment = NEW_ARRAY(self->arena, bool, module->symbols.count);
    FOR_EACH (ir_symbol, symbol, module->symbols) {
        if (symbol->kind != IR_FUNCTION)
            ir_visit_references(symbol, note_reference, needs_alignment);
        else if (ir_has_contents(symbol))
            scan_function(self, symbol, needs_alignment);
    }
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        ir_symbol *symbol = ir_symbol_at(module, i);
        if (!needs_alignment[i] && is_padded_literal(module, symbol)) {
            symbol->alignment = 1;
            symbol->starts_on_word = false;
        }
    }
}
