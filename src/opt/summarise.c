/* The pass `summarise`, which finds what callers may know of a function: its effects, the range of its
 * result, the parameters that do not escape, and what the inliner needs. */
#include "analysis/alias.h"
#include "opt/debug.h"
#include "opt/passes.h"

enum { MEMORY_PROMISES = IR_NO_READS | IR_NO_WRITES | IR_ARGUMENT_MEMORY };

typedef struct summariser {
    opt_function *owner;
    const ir_function *ir;
    opt_summary *summary;
    uint32_t promises; /* that no node has broken so far */
    uint64_t *sources; /* by value: the set of parameters that it is computed from */
    bool has_question, has_pad;
} summariser;

static void note_span(summariser *self, const memory_span *span, uint32_t broken)
{
    ir_op object = span->object & PLACE_SYMBOL ? IR_ADDRESS : ir_node_at(self->ir, span->object)->op;
    if (object != IR_ALLOCA && (span->kind != OBJECT_CONSTANT || broken != IR_NO_READS))
        self->promises &= ~(broken | (object == IR_PARAMETER ? 0 : IR_ARGUMENT_MEMORY));
}

static void note_effect(summariser *self, memory_effect effect, uint32_t broken)
{
    if (effect.reach == REACHES_SPAN)
        note_span(self, &effect.span, broken);
    else if (effect.reach != REACHES_NOTHING)
        self->promises &= ~(broken | (effect.reach == REACHES_ALL ? IR_ARGUMENT_MEMORY : 0));
    const ir_node *call = ir_node_at(self->ir, effect.node);
    for (uint32_t i = 0; effect.reach == REACHES_ARGUMENTS && i < call->c; i++) {
        ir_value argument = ir_list_of(self->ir, call)[i];
        /* Even a constant may be an address, as that of a console's video memory is. */
        if (type_lane(ir_type_of(self->ir, argument)) == opt_address_type(self->owner)) {
            memory_span span = alias_span(self->owner->module, self->ir, argument, 0);
            note_span(self, &span, broken);
        }
    }
}

/* Only a catch of all exceptions does.  A cleanup that never resumes does not: it runs only once the unwinder has found
 * a handler in some caller, so the callers must keep theirs. */
static bool stops_all_exceptions(const ir_function *ir, uint32_t block)
{
    const ir_node *pad = ir_node_at(ir, opt_last_opener(ir, block));
    return pad->c && ir_node_at(ir, ir_list_of(ir, pad)[pad->c - 1])->op == IR_CONSTANT;
}

static bool needs_own_frame(const ir_function *ir, const ir_node *call)
{
    return call_has(ir, call, IR_RETURNS_TWICE) || call_has(ir, call, IR_MUST_TAIL_CALL) ||
           call->variant == INTRINSIC_VA_START || call->variant == INTRINSIC_EH_RETURN ||
           call->variant == INTRINSIC_EH_UNWIND_INIT || call->variant == INTRINSIC_EH_DWARF_CFA;
}

static void note_call(summariser *self, const ir_node *call)
{
    const ir_function *ir = self->ir;
    bool is_caught =
        ir_node_at(ir, call->next)->op == IR_INVOKED && stops_all_exceptions(ir, ir_successors(ir, call->block)[1]);
    self->promises &= ir_call_of(ir, call)->attributes | ~(uint32_t)(IR_WILL_RETURN | (is_caught ? 0 : IR_NO_UNWIND));
    if (call->variant == INTRINSIC_EH_RETURN)
        self->promises = 0;
    if (needs_own_frame(ir, call))
        self->summary->obstacle = OBSTACLE_FATAL;
    self->summary->is_leaf &= !is_real_call(ir, call);
    self->summary->is_recursive |= direct_callee(ir, call) == ir->symbol;
    self->has_question |= ir_intrinsic_family(call->variant) == FAMILY_CONSTANT;
}

static void note_variable(summariser *self, const ir_node *alloca)
{
    if (opt_is_fixed_variable(self->ir, alloca))
        self->summary->frame_size += MAX(alias_variable_size(self->ir, alloca), 1);
    else
        self->summary->obstacle = MAX(self->summary->obstacle, OBSTACLE_MOVES_STACK);
}

/* A parameter is decisive if a branch, a callee or a dear operation is computed from it. */
static void trace_parameters(summariser *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->ir, value);
    uint64_t sources = node->op == IR_PARAMETER && node->a < 64 ? BIT(node->a) : 0;
    FOR_EACH_OPERAND (operand, self->ir, value)
        sources |= self->sources[*operand];
    if (is_real_call(self->ir, node))
        self->summary->decisive |= self->sources[node->a];
    else if (ir_has_trait(node, TRAIT_TERMINATOR | TRAIT_DIVISION | TRAIT_SHIFT)
                 ? node->op != IR_RETURN
                 : node->op == IR_CALL || node->op == IR_SELECT || node->op == IR_MUL || node->op == IR_INDEX)
        self->summary->decisive |= node->op == IR_INDEX ? self->sources[node->b] : sources;
    if (!is_real_call(self->ir, node) && node->op != IR_LOAD)
        self->sources[value] = sources;
}

static void note_return(summariser *self, const ir_node *node)
{
    opt_summary *summary = self->summary;
    self->promises &= ~(uint32_t)IR_NO_RETURN;
    if (!node->c || !type_has_facts(self->ir->result_type))
        return;
    ir_value value = ir_list_of(self->ir, node)[0];
    const int_facts *passed_on = opt_result_of(self->owner, self->ir, ir_node_at(self->ir, value));
    int_facts facts = passed_on ? *passed_on : facts_look_up(self->owner->module, self->ir, value);
    summary->result =
        summary->knows_result ? facts_of_either(summary->result, facts, type_width(self->ir->result_type)) : facts;
    summary->knows_result = true;
}

static void note_node(summariser *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->ir, value);
    trace_parameters(self, value);
    switch (node->op) {
    case IR_PARAMETER:
        self->summary->uncaptured |= (node->flags & IR_CONFINED) && node->a < 64 ? BIT(node->a) : 0;
        return;
    case IR_ALLOCA: note_variable(self, node); return;
    case IR_RETURN: note_return(self, node); return;
    case IR_RESUME: self->promises &= ~(uint32_t)IR_NO_UNWIND; return;
    case IR_LANDING_PAD: self->has_pad = true; return;
    case IR_INDIRECT_JUMP: self->summary->obstacle = OBSTACLE_FATAL; return;
    case IR_CALL: note_call(self, node); break;
    default: break;
    }
    if (ir_has_trait(node, TRAIT_MEMORY) && (node->flags & (IR_VOLATILE | IR_ATOMIC)))
        self->promises &= ~(uint32_t)(MEMORY_PROMISES | IR_WILL_RETURN);
    if ((self->promises & MEMORY_PROMISES) && touches_memory(node)) {
        note_effect(self, alias_read_by(self->owner->module, self->ir, value), IR_NO_READS);
        note_effect(self, alias_written_by(self->owner->module, self->ir, value), IR_NO_WRITES);
    }
}

/* Where the function is inlined, the code that depends on a value being constant will mostly vanish. */
static uint32_t cost_with_answers(opt_function *owner)
{
    opt_function trial;
    opt_open_trial(&trial, owner, owner->ir);
    opt_simplify(&trial);
    return opt_cost(&trial);
}

static void keep_promises(const summariser *self)
{
    opt_summary *summary = self->summary;
    uint32_t promises = self->promises;
    if (summary->has_loop)
        promises &= ~(uint32_t)IR_WILL_RETURN;
    if ((summary->attributes & IR_MUST_PROGRESS) && (promises & IR_NO_WRITES) && !(promises & IR_NO_RETURN) &&
        summary->is_leaf)
        promises |= IR_WILL_RETURN;
    if (!opt_is_exact(self->owner->module, self->owner->symbol)) {
        promises &= IR_NO_UNWIND | IR_NO_RETURN;
        summary->uncaptured = 0;
    }
    if (!opt_may_change(self->owner) || ir_property_of(self->owner->symbol, "interrupt"))
        promises = summary->uncaptured = 0;
    /* As with GCC, `noinline` keeps the result a secret, so that a tracer or a debugger may replace it. */
    if (!opt_is_exact(self->owner->module, self->owner->symbol) || !opt_may_change(self->owner) ||
        (summary->attributes & IR_NO_INLINE) ||
        (summary->knows_result && range_is_full(summary->result.range, type_width(self->ir->result_type))))
        summary->knows_result = false;
    summary->attributes |= promises;
}

void opt_summarise(opt_function *owner)
{
    opt_find_escapes(owner);
    opt_summary *summary = &owner->summary;
    summariser self = {owner,
                       owner->ir,
                       summary,
                       MEMORY_PROMISES | IR_WILL_RETURN | IR_NO_UNWIND | IR_NO_RETURN,
                       NEW_ARRAY(owner->brief, uint64_t, owner->ir->nodes.count),
                       false,
                       false};
    summary->is_leaf = true;
    summary->knows_result = false;
    bool has_labels = owner->optimiser->symbols[owner->ir->symbol].first_label != NONE;
    summary->obstacle = has_labels || (summary->attributes & IR_NAKED) ? OBSTACLE_FATAL : OBSTACLE_NONE;
    for (uint32_t block = 0; block < owner->ir->blocks.count; block++) {
        summary->has_loop |= opt_heads_cycle(owner, block);
        FOR_EACH_NODE (value, owner->ir, block)
            note_node(&self, value);
    }
    if (!self.has_pad)
        summary->personality = NONE;
    summary->cost = self.has_question ? cost_with_answers(owner) : opt_cost(owner);
    keep_promises(&self);
}
