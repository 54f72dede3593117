/* Calls: each learns what is known of its callee, and is then folded or numbered if that allows it. */
#include "opt/fold/folder.h"

/* What a call may take from its callee's declaration or summary. */
static const uint32_t promises = IR_PURE | IR_ARGUMENT_MEMORY | IR_NO_RETURN | IR_COLD | IR_RETURNS_TWICE | IR_NO_MERGE;

/* An alias that cannot be replaced is another name for its target, as C++ constructors often are. */
static ir_value through_alias(folder *self, ir_value callee)
{
    ir_node address = fold_at(self, callee);
    const ir_symbol *alias = address.op == IR_ADDRESS ? ir_symbol_at(self->module, address.a) : NULL;
    if (!alias || alias->kind != IR_ALIAS || alias->target_offset || !opt_is_final(self->module, alias) ||
        !opt_is_final(self->module, ir_symbol_at(self->module, alias->target)))
        return callee;
    address.a = alias->target;
    return fold_floating(self, address);
}

static void learn_of_callee(const folder *self, const ir_node *node, uint32_t callee)
{
    ir_call *call = ir_call_of(self->function, node);
    const opt_summary *summary = opt_summary_of(self->owner, callee);
    call->attributes |= (summary ? summary->attributes : ir_symbol_at(self->module, callee)->attributes) & promises;
    FOR_EACH_BIT (i, summary ? summary->uncaptured & low_mask(node->c) : 0)
        call->arguments[i].flags |= PASS_NO_CAPTURE;
}

static bool means_routine(const folder *self, const ir_node *call, const ir_symbol *callee)
{
    return call_has(self->function, call, IR_BUILTIN) ||
           (!call_has(self->function, call, IR_NO_BUILTIN) && library_is_allowed(self->owner->symbol, callee->name));
}

static ir_value fold_named_call(folder *self, const ir_node *call, uint32_t callee)
{
    learn_of_callee(self, call, callee);
    library_routine routine = self->owner->optimiser->symbols[callee].routine;
    const ir_symbol *symbol = ir_symbol_at(self->module, callee);
    /* A body that must be inlined, such as a fortified wrapper, is not the library's. */
    if (!routine || call_has(self->function, call, IR_MUST_TAIL_CALL) || !means_routine(self, call, symbol) ||
        symbol->is_defined || (symbol->is_available && (symbol->attributes & IR_ALWAYS_INLINE)) ||
        !library_describe_call(self->module, self->function, call, routine))
        return NONE;
    return fold_routine(self, call, routine);
}

/* No store changes a global register variable, so a pointer that is kept in one stays the same value across stores
 * through it.  Each read names the register by a text of its own, and the first of the equal texts serves them all. */
static ir_value fold_register_read(folder *self, ir_node call)
{
    ir_node name = fold_at(self, fold_argument(self, &call, 0));
    const ir_assembly *texts = self->function->assemblies.items;
    const char *text = texts[name.a].text;
    for (name.a = 0; strcmp(texts[name.a].text, text) != 0;)
        name.a++;
    ir_value canonical = fold_floating(self, name);
    ir_list_of(self->function, &call)[0] = canonical;
    return fold_numbered(self, call, fold_register_state(self));
}

ir_value fold_call(folder *self, ir_node call)
{
    call.a = through_alias(self, call.a);
    uint32_t callee = direct_callee(self->function, &call);
    ir_value result = call.variant     ? fold_intrinsic(self, &call)
                      : callee != NONE ? fold_named_call(self, &call, callee)
                                       : NONE;
    if (result != NONE)
        return result;
    if (!call_has(self->function, &call, IR_HARMLESS) || call_has(self->function, &call, IR_MUST_TAIL_CALL))
        return fold_effect(self, call);
    if (call.variant == INTRINSIC_READ_REGISTER)
        return fold_register_read(self, call);
    bool reads = !call_has(self->function, &call, IR_NO_READS);
    for (uint32_t i = 0; i < call.c; i++)
        reads |= ir_call_of(self->function, &call)->arguments[i].flags & PASS_BY_VALUE;
    return fold_numbered(self, call, reads ? self->memory : 0);
}

ir_value fold_library_call(folder *self, library_routine routine, type_id type, const ir_value *arguments,
                           uint32_t count)
{
    ir_node callee = {
        .op = IR_ADDRESS, .type = opt_address_type(self->owner), .a = self->owner->optimiser->routines[routine]};
    ir_node call = ir_call_node(self->function, type, fold_floating(self, callee), arguments, count, 0);
    effects_describe_call(self->module, self->function, &call);
    return fold_call(self, call);
}
