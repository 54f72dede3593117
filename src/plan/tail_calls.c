/* Finds the calls in tail position, and the functions through which a chain of them may pass without end. */
#include "plan/tail_calls.h"

typedef struct lister {
    arena *arena;
    const ir_module *module;
    const ir_function *function;
    index_vector *calls;
} lister;

uint32_t plan_callee_of(const ir_function *function, ir_value call)
{
    const ir_node *callee = ir_node_at(function, ir_node_at(function, call)->a);
    return callee->op == IR_ADDRESS && !callee->c ? callee->a : NONE;
}

/* Lists the value if it is a real call that is marked, and that the block's jump or return directly follows. */
static void consider(const lister *self, ir_value value, uint32_t block)
{
    const ir_function *function = self->function;
    const ir_node *call = ir_node_at(function, value);
    ir_op ending = ir_terminator(function, block)->op;
    if (call->op != IR_CALL || call->next != function->blocks.items[block].last ||
        (ending != IR_JUMP && ending != IR_RETURN) || !(ir_call_of(function, call)->attributes & IR_MAY_TAIL_CALL) ||
        ir_node_at(function, call->a)->op == IR_ASSEMBLY)
        return;
    uint32_t callee = plan_callee_of(function, value);
    if (callee == NONE || !ir_symbol_at(self->module, callee)->intrinsic)
        PUSH(self->arena, *self->calls, value);
}

static void consider_last_node(const lister *self, uint32_t block)
{
    FOR_EACH_NODE (value, self->function, block)
        consider(self, value, block);
}

/* A result may come from the returning block itself, or through a phi that is all there is before the return. */
static void consider_result(const lister *self, ir_value result, uint32_t block)
{
    const ir_block *home = &self->function->blocks.items[block];
    const ir_node *phi = ir_node_at(self->function, result);
    if (phi->op != IR_PHI || home->first != result || phi->next != home->last) {
        consider(self, result, block);
        return;
    }
    const uint32_t *sources = ir_list_of(self->function, phi);
    for (uint32_t i = 0; i < phi->c; i++)
        consider(self, sources[i], sources[phi->c + i]);
}

static bool only_returns(const ir_function *function, uint32_t block)
{
    const ir_node *first = ir_node_at(function, function->blocks.items[block].first);
    return first->op == IR_RETURN && !first->c;
}

void plan_list_tail_calls(arena *arena, const ir_module *module, const ir_function *function, index_vector *calls)
{
    lister self = {arena, module, function, calls};
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        const ir_node *exit = ir_terminator(function, block);
        if (exit->op == IR_RETURN && exit->c)
            consider_result(&self, ir_list_of(function, exit)[0], block);
        else if (exit->op == IR_RETURN ||
                 (exit->op == IR_JUMP && only_returns(function, *ir_successors(function, block))))
            consider_last_node(&self, block);
    }
}

/* A tail call from one function of the module to another, which is on a list at each of its ends. */
typedef struct link {
    uint32_t caller, callee;
    uint32_t next_in, next_out;
} link;

typedef struct chains {
    arena *arena;
    module_plan *plan;
    VECTOR(link) links;
    uint32_t *first_in, *first_out; /* by symbol */
    uint32_t *open_counts;          /* by symbol: its tail calls that are not yet known to come to an end */
    index_vector pending;
} chains;

static void add_links(chains *self, uint32_t caller, index_vector *calls)
{
    const ir_function *function = ir_symbol_at(self->plan->module, caller)->function;
    calls->count = 0;
    plan_list_tail_calls(self->arena, self->plan->module, function, calls);
    self->open_counts[caller] = calls->count;
    FOR_EACH (const ir_value, call, *calls) {
        uint32_t callee = plan_callee_of(function, *call);
        if (callee == NONE || !self->plan->symbols[callee].is_bound)
            continue;
        PUSH(self->arena, self->links, (link){caller, callee, self->first_in[callee], self->first_out[caller]});
        self->first_in[callee] = self->first_out[caller] = self->links.count - 1;
    }
}

/* Works back from the functions that make no tail call.  It never gets to one that leads to a cycle or to unknown
 * code. */
static void find_ends(chains *self)
{
    FOR_EACH (const uint32_t, function, self->plan->functions) {
        if (!self->open_counts[*function])
            PUSH(self->arena, self->pending, *function);
    }
    while (self->pending.count) {
        uint32_t function = POP(self->pending);
        self->plan->symbols[function].ends_chains = true;
        for (uint32_t i = self->first_in[function]; i != NONE; i = self->links.items[i].next_in) {
            if (!--self->open_counts[self->links.items[i].caller])
                PUSH(self->arena, self->pending, self->links.items[i].caller);
        }
    }
}

/* Works forward from the functions that unknown code may jump to. */
static void find_relays(chains *self)
{
    FOR_EACH (const uint32_t, function, self->plan->functions) {
        if (!self->plan->symbols[*function].is_private)
            PUSH(self->arena, self->pending, *function);
    }
    while (self->pending.count) {
        uint32_t function = POP(self->pending);
        symbol_plan *own = &self->plan->symbols[function];
        if (own->ends_chains || own->is_relay)
            continue;
        own->is_relay = true;
        for (uint32_t i = self->first_out[function]; i != NONE; i = self->links.items[i].next_out)
            PUSH(self->arena, self->pending, self->links.items[i].callee);
    }
}

void plan_follow_tail_calls(arena *arena, module_plan *plan)
{
    uint32_t count = plan->module->symbols.count;
    chains self = {.arena = arena,
                   .plan = plan,
                   .first_in = arena_indices(arena, count),
                   .first_out = arena_indices(arena, count),
                   .open_counts = NEW_UNSET(arena, uint32_t, count)};
    index_vector calls = {0};
    FOR_EACH (const uint32_t, function, plan->functions)
        add_links(&self, *function, &calls);
    find_ends(&self);
    find_relays(&self);
}
