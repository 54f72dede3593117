/* The passes `inline` and `always-inline`, which choose the calls to inline.
 *
 * A call's growth is the code that the copy would add, under the call's constant arguments, less the code of the call.
 * A call is inlined if it does not grow, or if the callee's body can go once all its calls are inlined and that makes
 * up for them.  Any other must repay its growth with the cycles that it saves, and those are taken best first, within a
 * budget for the caller.  No cold call is inlined for speed. */
#include "analysis/alias.h"
#include "analysis/cost.h"
#include "base/sort.h"
#include "opt/inline/splice.h"
#include "opt/passes.h"

enum {
    /* A callee's entry and exit, which go with its body.  In PIC, one that calls must also set and restore $gp. */
    LEAF_OVERHEAD = 2 * COST_WORD,
    FRAME_OVERHEAD = 6 * COST_WORD,
    PIC_FRAME_OVERHEAD = 9 * COST_WORD,
    /* A callee is not tried under its arguments if it is larger than this, or would have to shrink by this factor. */
    LARGEST_TRIED = 300 * COST_WORD,
    BEST_SHRINKING = 3,
    /* What a caller may grow by for speed: a share of its size, or else a fixed amount. */
    BUDGET_DIVISOR = 6,
    LEAST_BUDGET = 200 * COST_WORD,
    /* An only call is inlined up to these sizes.  The depth keeps a long chain of them from being copied again and
       again. */
    LARGEST_ONLY_CALLEE = 2000 * COST_WORD,
    DEEPEST_ONLY_CALL = 6,
    LARGEST_CALLER = 12000 * COST_WORD,
    /* Variables that a caller may have to keep on its stack through a recursion. */
    LARGEST_ADDED_FRAME = 512,
    MOST_ROUNDS = 2,
    MOST_FORCED_ROUNDS = 8,
    MOST_NODES = 1 << 22,
};

typedef struct candidate {
    ir_value call;
    const opt_summary *callee;
    float frequency;
    int32_t growth;
} candidate;

typedef struct chooser {
    opt_function *owner;
    const ir_function *ir;
    const opt_summary **chosen; /* by value */
    uint32_t chosen_count;
    VECTOR(candidate) candidates;
    int64_t size;
    uint32_t call_count;
} chooser;

/* The callee, if putting its body here would be right at all. */
static const opt_summary *inlinable_callee(const chooser *self, const ir_node *call)
{
    uint32_t symbol = call->variant ? NONE : direct_callee(self->ir, call);
    const opt_summary *callee =
        symbol == NONE || symbol == self->ir->symbol ? NULL : opt_summary_of(self->owner, symbol);
    uint32_t personality = self->owner->summary.personality;
    if (!callee || callee->obstacle == OBSTACLE_FATAL || call_has(self->ir, call, IR_MUST_TAIL_CALL) ||
        (callee->personality != NONE && personality != NONE && callee->personality != personality))
        return NULL;
    return opt_call_fits(self->ir, call, callee->body) ? callee : NULL;
}

static bool is_forced(const chooser *self, const ir_node *call, const opt_summary *callee)
{
    return ((ir_call_of(self->ir, call)->attributes | callee->attributes) & IR_ALWAYS_INLINE) &&
           !(call_has(self->ir, call, IR_NO_INLINE) && !(callee->attributes & IR_NO_INLINE));
}

static bool is_same_machine(const target *one, const target *other)
{
    return one->cpu == other->cpu && one->encoding == other->encoding && one->extensions == other->extensions &&
           one->capabilities == other->capabilities && one->errata == other->errata &&
           one->float_abi == other->float_abi && one->fixed_registers == other->fixed_registers &&
           one->division_check == other->division_check;
}

static bool has_same_property(const ir_symbol *one, const ir_symbol *other, const char *key)
{
    const char *first = ir_property_of(one, key);
    const char *second = ir_property_of(other, key);
    return first && second ? strcmp(first, second) == 0 : first == second;
}

/* Whether the callee's code would be compiled here as its author asked. */
static bool suits_caller(const chooser *self, const opt_summary *callee)
{
    const opt_function *owner = self->owner;
    const ir_symbol *symbol = ir_symbol_at(owner->module, callee->body->symbol);
    const target *own = owner->optimiser->targets[callee->body->symbol];
    const uint32_t protectors = IR_STACK_PROTECT | IR_STACK_PROTECT_STRONG | IR_STACK_PROTECT_ALL;
    if (callee->frame_size && (callee->attributes & protectors) && !(owner->summary.attributes & protectors))
        return false;
    if (callee->attributes & ~owner->summary.attributes & IR_STRICT_FLOAT)
        return false;
    return is_same_machine(own, owner->target) && !ir_property_of(symbol, "interrupt") &&
           (symbol->properties == owner->symbol->properties ||
            (has_same_property(symbol, owner->symbol, "no-jump-tables") &&
             has_same_property(symbol, owner->symbol, "no-builtins") &&
             has_same_property(symbol, owner->symbol, "no-loop-idioms")));
}

static bool may_choose(const chooser *self, const ir_node *call, const opt_summary *callee)
{
    return !((ir_call_of(self->ir, call)->attributes | callee->attributes) & (IR_NO_INLINE | IR_OPTIMISE_NONE)) &&
           callee->obstacle == OBSTACLE_NONE && suits_caller(self, callee);
}

static void choose(chooser *self, const candidate *site)
{
    opt_summary *summary = &self->owner->summary;
    uint32_t personality = site->callee->personality;
    if ((personality != NONE && summary->personality != NONE && personality != summary->personality))
        return;
    summary->personality = personality != NONE ? personality : summary->personality;
    self->chosen[site->call] = site->callee;
    self->chosen_count++;
    self->size += site->growth;
}

static void find_candidates(chooser *self, bool only_forced)
{
    const opt_function *owner = self->owner;
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, self->ir, block) {
            const ir_node *node = ir_node_at(self->ir, value);
            if (node->op != IR_CALL)
                continue;
            self->call_count += is_real_call(self->ir, node);
            const opt_summary *callee = inlinable_callee(self, node);
            if (callee && is_forced(self, node, callee))
                choose(self, &(candidate){value, callee, 0, (int32_t)callee->cost});
            else if (callee && !only_forced && may_choose(self, node, callee))
                PUSH(owner->arena, self->candidates, (candidate){value, callee, 0, 0});
        }
    }
}

static bool is_constant(const ir_node *node)
{
    return node->op == IR_CONSTANT || node->op == IR_ADDRESS;
}

/* Simplifies a copy of the callee in which the constant arguments stand for their parameters. */
static uint32_t cost_under_arguments(const chooser *self, const ir_node *call, const opt_summary *callee,
                                     float affordable)
{
    const ir_value *arguments = ir_list_of(self->ir, call);
    bool has_decisive = false;
    FOR_EACH_BIT (i, callee->decisive)
        has_decisive |= is_constant(ir_node_at(self->ir, arguments[i]));
    if (!has_decisive || callee->cost > LARGEST_TRIED || (float)callee->cost > BEST_SHRINKING * affordable)
        return callee->cost;
    arena_reset(self->owner->brief);
    opt_function trial;
    opt_open_trial(&trial, self->owner, callee->body);
    FOR_EACH_NODE (value, trial.ir, 0) {
        const ir_node *parameter = ir_node_at(trial.ir, value);
        if (parameter->op == IR_PARAMETER && is_constant(ir_node_at(self->ir, arguments[parameter->a])) &&
            !(trial.ir->parameters[parameter->a].flags & PASS_BY_VALUE))
            ir_replace(trial.ir, value, ir_add_node(trial.ir, *ir_node_at(self->ir, arguments[parameter->a])));
    }
    opt_sweep(&trial);
    return opt_cost(&trial);
}

/* How many variables of the caller the call is given, which might leave memory if it were inlined. */
static uint32_t count_variables(const chooser *self, const ir_node *call)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->c; i++) {
        uint32_t base = alias_span(self->owner->module, self->ir, ir_list_of(self->ir, call)[i], 0).base;
        count += !(base & PLACE_SYMBOL) && ir_node_at(self->ir, base)->op == IR_ALLOCA;
    }
    return count;
}

static uint32_t frame_overhead(const chooser *self)
{
    return self->owner->target->pic ? PIC_FRAME_OVERHEAD : FRAME_OVERHEAD;
}

/* Whether inlining every call of the callee, and dropping its body, makes the module smaller. */
static bool frees_body(const chooser *self, const candidate *site)
{
    uint32_t symbol = site->callee->body->symbol;
    const opt_symbol *callee = &self->owner->optimiser->symbols[symbol];
    if (!callee->is_only_called || site->callee != &callee->latest ||
        (ir_node_at(self->ir, site->call)->flags & IR_WAS_INLINED) || site->callee->is_recursive)
        return false;
    int64_t saved = site->callee->cost + (site->callee->is_leaf ? LEAF_OVERHEAD : frame_overhead(self));
    return (int64_t)callee->call_count * site->growth <= saved && site->callee->cost <= LARGEST_ONLY_CALLEE &&
           site->callee->depth < DEEPEST_ONLY_CALL;
}

/* A small function that seldom makes its one large call is worth more as it is, to be inlined itself. */
static bool would_spoil_caller(const chooser *self, const candidate *site)
{
    enum { SMALL = 30 * COST_WORD };
    const float seldom = 0.6F;
    const opt_symbol *own = &self->owner->optimiser->symbols[self->ir->symbol];
    return !self->owner->optimises_size && site->frequency < seldom && self->size < SMALL && own->call_count > 1 &&
           site->growth > SMALL;
}

/* clang gives no hint for a template, or for a member that is defined in its class. */
static bool is_meant_for_inlining(const chooser *self, const opt_summary *callee)
{
    return (callee->attributes & IR_INLINE_HINT) || ir_symbol_at(self->owner->module, callee->body->symbol)->is_odr;
}

/* Estimates fall with each branch, far below the truth.  Only a call that is all but never made keeps a low one. */
static float likely_frequency(const chooser *self, const candidate *site)
{
    const float rare = 1.0F / 256;
    const float least = 0.2F;
    const float highest = 40;
    bool is_raised = site->frequency > rare && ir_symbol_at(self->owner->module, site->callee->body->symbol)->is_odr;
    return MIN(is_raised ? MAX(site->frequency, least) : site->frequency, highest);
}

/* The growth that is worth one run of a call for each run of its caller. */
static float worth_of_call(const chooser *self, const opt_summary *callee, uint32_t variable_count)
{
    enum { CALL = 7 * COST_WORD, EACH_VARIABLE = 6 * COST_WORD, HINT_FACTOR = 3, O3_FACTOR = 3 };
    float worth = CALL + EACH_VARIABLE * (float)variable_count;
    worth *= is_meant_for_inlining(self, callee) ? HINT_FACTOR : 1;
    worth *= self->owner->optimiser->level > 2 ? O3_FACTOR : 1;
    /* Beside a loop, the call itself counts for less. */
    return callee->has_loop ? worth / 2 : worth;
}

/* The growth that inlining is likely to make up for in other places, or to repay in cycles. */
static float allowance(const chooser *self, const candidate *site)
{
    uint32_t variable_count = count_variables(self, ir_node_at(self->ir, site->call));
    uint32_t made_up = variable_count * COST_WORD;
    /* A caller that makes no other call needs no frame. */
    if (self->call_count == 1 && site->callee->is_leaf)
        made_up += (frame_overhead(self) - LEAF_OVERHEAD) / 2;
    /* A copy of a recursive function saves only the first of its calls. */
    if (self->owner->optimises_size || site->callee->is_recursive ||
        (site->callee->attributes & (IR_COLD | IR_NO_RETURN)))
        return (float)made_up;
    return (float)made_up + worth_of_call(self, site->callee, variable_count) * likely_frequency(self, site);
}

static bool suits_frame(const chooser *self, const candidate *site)
{
    return site->callee->frame_size <= LARGEST_ADDED_FRAME ||
           (site->frequency >= 1 && !self->owner->optimiser->symbols[self->ir->symbol].earlier.is_recursive);
}

static bool take_step(const chooser *self, const candidate *site)
{
    const opt_function *owner = self->owner;
    const char *callee = ir_symbol_at(owner->module, site->callee->body->symbol)->name;
    return !owner->optimiser->limit ||
           opt_take_step(owner->optimiser, arena_printf(owner->arena, "a call of %s", callee), owner->symbol->name);
}

static void choose_among_candidates(chooser *self)
{
    opt_function *owner = self->owner;
    opt_find_frequencies(owner);
    self->size += opt_cost(owner);
    FOR_EACH (candidate, site, self->candidates)
        site->frequency = owner->graph.blocks[ir_node_at(self->ir, site->call)->block].frequency;
    int64_t budget =
        self->size + MAX(self->size / BUDGET_DIVISOR, LEAST_BUDGET) * (owner->optimiser->level > 2 ? 2 : 1);
    /* The trials empty `brief`. */
    opt_reshaped(owner);
    uint64_t *order = NEW_UNSET(owner->arena, uint64_t, self->candidates.count);
    for (uint32_t i = 0; i < self->candidates.count; i++) {
        candidate *site = &self->candidates.items[i];
        const ir_node *call = ir_node_at(self->ir, site->call);
        uint32_t saved = cost_of_node(owner->module, owner->target, self->ir, call);
        uint32_t cost = cost_under_arguments(self, call, site->callee, (float)saved + allowance(self, site));
        site->growth = (int32_t)cost - (int32_t)saved;
        order[i] = descending_key(site->frequency / (float)MAX(site->growth, 1), i);
    }
    sort_keys(owner->arena, order, self->candidates.count);
    for (uint32_t i = 0; i < self->candidates.count; i++) {
        const candidate *site = &self->candidates.items[(uint32_t)order[i]];
        bool repays = site->growth <= 0 || ((float)site->growth <= allowance(self, site) && self->size <= budget);
        bool is_freed =
            !repays && frees_body(self, site) && !would_spoil_caller(self, site) && self->size <= LARGEST_CALLER;
        if (!(repays || is_freed) || !suits_frame(self, site) || !take_step(self, site))
            continue;
        choose(self, site);
        budget += is_freed ? site->growth : 0;
        owner->summary.depth = MAX(owner->summary.depth, site->callee->depth + is_freed);
    }
}

static bool inline_once(opt_function *owner, bool only_forced)
{
    opt_analyse(owner);
    chooser self = {.owner = owner,
                    .ir = owner->ir,
                    .chosen = NEW_ARRAY(owner->arena, const opt_summary *, owner->ir->nodes.count)};
    find_candidates(&self, only_forced);
    if (self.candidates.count)
        choose_among_candidates(&self);
    opt_analyse(owner);
    if (self.size > (int64_t)MOST_NODES * COST_WORD)
        ir_refuse(owner->arena->guard, owner->module, owner->ir->symbol,
                  "inlining what it must makes it larger than %d operations", MOST_NODES);
    if (!self.chosen_count)
        return false;
    opt_splice_callees(owner, self.chosen);
    opt_changed(owner);
    if (opt_may_change(owner))
        opt_promote(owner);
    return true;
}

void opt_inline(opt_function *self)
{
    for (unsigned round = 0; round < MOST_ROUNDS && inline_once(self, false); round++)
        continue;
}

void opt_inline_forced(opt_function *self)
{
    for (unsigned round = 0; round < MOST_FORCED_ROUNDS && inline_once(self, true); round++)
        continue;
}
