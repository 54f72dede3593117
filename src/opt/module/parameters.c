/* The pass `parameters` works on the functions whose calls are all known.  A parameter that is not used goes, as does
 * one for which every call passes the same constant, and so does a result that no call uses. */
#include "opt/passes.h"

enum { MOST_PARAMETERS = 64 };

typedef struct signature_change {
    uint64_t unused, varying; /* sets of parameters */
    ir_node *constants;       /* by parameter: what all calls so far have passed, or UNDEFINED */
    bool uses_result;
} signature_change;

typedef struct dropper {
    optimiser *owner;
    ir_module *module;
    signature_change **changes; /* by symbol; NULL for a function that must stay as it is */
} dropper;

static uint32_t *count_uses(arena *arena, const ir_function *function)
{
    uint32_t *uses = NEW_ARRAY(arena, uint32_t, function->nodes.count);
    for (ir_value value = 0; value < function->nodes.count; value++) {
        FOR_EACH_OPERAND (operand, function, value)
            uses[*operand]++;
    }
    return uses;
}

static bool can_change(const dropper *self, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(self->module, index);
    const opt_symbol *info = &self->owner->symbols[index];
    return info->is_only_called && ir_is_local(symbol) && symbol->function->parameter_count <= MOST_PARAMETERS &&
           !(symbol->attributes & (IR_VARIADIC | IR_NAKED | IR_OPTIMISE_NONE | IR_RETURNS_TWICE));
}

static signature_change *change_for(const dropper *self, const ir_function *function, const ir_node *node)
{
    uint32_t callee = node->op == IR_CALL ? direct_callee(function, node) : NONE;
    return callee == NONE ? NULL : self->changes[callee];
}

static void note_argument(signature_change *change, uint32_t index, const ir_node *argument)
{
    ir_node *known = &change->constants[index];
    if (argument->op == IR_UNDEFINED)
        return;
    if (known->op == IR_UNDEFINED)
        *known = *argument;
    if ((argument->op != IR_CONSTANT && argument->op != IR_ADDRESS) || argument->op != known->op ||
        argument->a != known->a || argument->b != known->b || argument->c != known->c)
        change->varying |= BIT(index);
}

static void note_call(dropper *self, const ir_function *function, ir_value value, uint32_t *uses)
{
    const ir_node *call = ir_node_at(function, value);
    uint32_t callee = direct_callee(function, call);
    signature_change *change = self->changes[callee];
    if (call->c != ir_symbol_at(self->module, callee)->function->parameter_count ||
        !opt_call_fits(function, call, ir_symbol_at(self->module, callee)->function)) {
        self->changes[callee] = NULL;
        return;
    }
    change->uses_result |= uses[value] > 0;
    for (uint32_t i = 0; i < call->c; i++) {
        ir_value argument = ir_list_of(function, call)[i];
        const ir_node *node = ir_node_at(function, argument);
        /* A recursive call that hands a parameter on brings nothing new. */
        if (callee == function->symbol && node->op == IR_PARAMETER && node->a == i)
            uses[argument]--;
        else
            note_argument(change, i, node);
    }
}

static void scan_function(dropper *self, const ir_function *function)
{
    uint32_t *uses = NULL;
    for (ir_value value = 0; value < function->nodes.count; value++) {
        if (!uses && (self->changes[function->symbol] || change_for(self, function, ir_node_at(function, value))))
            uses = count_uses(self->owner->arena, function);
        if (change_for(self, function, ir_node_at(function, value)))
            note_call(self, function, value, uses);
    }
    signature_change *own = self->changes[function->symbol];
    for (ir_value value = 0; own && value < function->nodes.count; value++) {
        const ir_node *node = ir_node_at(function, value);
        if (node->op != IR_PARAMETER)
            continue;
        own->unused |= uses[value] ? 0 : BIT(node->a);
        own->varying |= function->parameters[node->a].flags & PASS_BY_VALUE ? BIT(node->a) : 0;
    }
}

static bool is_dropped(const signature_change *change, uint32_t index)
{
    return (change->unused | ~change->varying) & BIT(index);
}

static void shorten_call(const ir_function *function, ir_node *call, const signature_change *change)
{
    uint32_t *list = ir_list_of(function, call);
    ir_call details = *ir_call_of(function, call);
    ir_passing passings[MOST_PARAMETERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->c; i++) {
        if (!is_dropped(change, i)) {
            passings[count] = ir_call_of(function, call)->arguments[i];
            list[count++] = list[i];
        }
    }
    /* What was known of the callee's memory was said in terms of all its arguments. */
    details.attributes &= count < call->c ? ~(uint32_t)(IR_ARGUMENT_MEMORY | IR_NO_READS) : UINT32_MAX;
    call->c = details.fixed_count = count;
    call->type = change->uses_result ? call->type : TYPE_VOID;
    details.result = change->uses_result ? details.result : (ir_passing){0};
    *ir_call_of(function, call) = details;
    memcpy(ir_call_of(function, call)->arguments, passings, count * sizeof *passings);
}

/* The dropped parameters become copies, behind those that stay. */
static void shorten_signature(ir_function *function, const signature_change *change)
{
    ir_passing *passings = NEW_UNSET(function->arena, ir_passing, function->parameter_count);
    index_vector dropped = {0};
    uint32_t count = 0;
    FOR_EACH_IN_CHAIN (value, function, ir_cut_after(function, 0, NONE)) {
        ir_node *node = ir_node_at(function, value);
        if (node->op == IR_PARAMETER && is_dropped(change, node->a)) {
            PUSH(function->arena, dropped, value);
            continue;
        }
        if (node->op == IR_PARAMETER) {
            passings[count] = function->parameters[node->a];
            node->a = count++;
        }
        ir_append(function, 0, value);
    }
    FOR_EACH (const ir_value, value, dropped) {
        const ir_node *node = ir_node_at(function, *value);
        bool is_constant = !(change->varying & BIT(node->a)) && change->constants[node->a].op != IR_UNDEFINED;
        ir_value stand_in =
            is_constant ? ir_add_node(function, change->constants[node->a]) : ir_undefined(function, node->type);
        ir_replace(function, *value, stand_in);
        ir_node_at(function, *value)->block = NONE;
    }
    function->parameters = passings;
    function->parameter_count = count;
}

static void drop_result(ir_function *function)
{
    function->result_type = TYPE_VOID;
    function->result = (ir_passing){0};
    FOR_EACH (ir_node, node, function->nodes)
        node->c = node->op == IR_RETURN ? 0 : node->c;
}

static void change_function(const dropper *self, uint32_t index, const signature_change *change)
{
    ir_symbol *symbol = ir_symbol_at(self->module, index);
    opt_summary *summary = &self->owner->symbols[index].earlier;
    ir_function *function = ir_copy_function(self->owner->arena, symbol->function);
    shorten_signature(function, change);
    if (!change->uses_result)
        drop_result(function);
    if (function->parameter_count < symbol->function->parameter_count) {
        summary->attributes &= ~(uint32_t)(IR_ARGUMENT_MEMORY | IR_NO_READS);
        symbol->attributes &= ~(uint32_t)(IR_ARGUMENT_MEMORY | IR_NO_READS);
        summary->uncaptured = summary->decisive = 0;
    }
    symbol->function = summary->body = function;
    /* A debugger must no longer call it as its source declares it. */
    if (ir_metadata_kind_of(&self->module->debug, function->subprogram) == METADATA_SUBPROGRAM)
        self->module->debug.nodes.items[function->subprogram].description->style |= STYLE_CHANGED_SIGNATURE;
}

static bool changes_anything(const signature_change *change, const ir_function *function)
{
    return ((change->unused | ~change->varying) & low_mask(function->parameter_count)) ||
           (!change->uses_result && function->result_type != TYPE_VOID);
}

void opt_drop_parameters(optimiser *owner)
{
    ir_module *module = owner->module;
    dropper self = {owner, module, NEW_ARRAY(owner->arena, signature_change *, module->symbols.count)};
    FOR_EACH (const uint32_t, index, owner->order) {
        if (!can_change(&self, *index))
            continue;
        uint32_t count = ir_symbol_at(module, *index)->function->parameter_count;
        signature_change *change = self.changes[*index] = NEW(owner->arena, signature_change);
        change->constants = NEW_UNSET(owner->arena, ir_node, count);
        for (uint32_t i = 0; i < count; i++)
            change->constants[i] = (ir_node){.op = IR_UNDEFINED};
    }
    FOR_EACH (const uint32_t, index, owner->order)
        scan_function(&self, ir_symbol_at(module, *index)->function);
    FOR_EACH (const uint32_t, index, owner->order) {
        if (self.changes[*index] && !changes_anything(self.changes[*index], ir_symbol_at(module, *index)->function))
            self.changes[*index] = NULL;
    }
    FOR_EACH (const uint32_t, index, owner->order) {
        const ir_function *function = ir_symbol_at(module, *index)->function;
        FOR_EACH (ir_node, node, function->nodes) {
            if (change_for(&self, function, node))
                shorten_call(function, node, change_for(&self, function, node));
        }
        if (self.changes[*index])
            change_function(&self, *index, self.changes[*index]);
    }
}
