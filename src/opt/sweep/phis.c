/* The phis of a sweep.  One at the head of a cycle stays open until the end, and gets its facts by induction. */
#include "opt/sweep/sweep.h"

#include "opt/loop/counter.h"

/* What the inputs of a phi have in common. */
typedef struct agreement {
    ir_value value; /* the only defined input from earlier blocks, or NONE */
    bool differs, has_undefined;
    bool is_open; /* a later block gives it something new */
} agreement;

static agreement compare_inputs(sweep *self, ir_value old, uint32_t block)
{
    agreement found = {.value = NONE};
    for (uint32_t i = 0; i < self->graph->blocks[block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(self->graph, block, i);
        ir_value input = opt_input(self->folder.owner, old, edge);
        if (edge->from >= block) {
            /* A loop that gives a phi its first value again does not change it. */
            bool is_known = self->values[input] != NONE || ir_node_at(self->old, input)->block == NONE;
            found.is_open |=
                input != old && !(is_known && found.value != NONE && sweep_map(self, input) == found.value &&
                                  ir_node_at(self->old, input)->block != block);
        } else if (self->is_live[edge - self->graph->edges]) {
            input = sweep_map(self, input);
            if (fold_op(&self->folder, input) == IR_UNDEFINED) {
                found.has_undefined = true;
                continue;
            }
            found.differs |= found.value != NONE && found.value != input;
            found.value = input;
        }
    }
    return found;
}

/* Whether a value can be used wherever a block is reached.  That of an invoke is absent if the call unwinds. */
static bool is_ready_before(const sweep *self, ir_value value, uint32_t block)
{
    const ir_node *node = ir_node_at(self->folder.function, value);
    uint32_t scope = self->folder.values.items[value].scope;
    if (node->block == NONE)
        return true;
    if (scope == block || !cfg_dominates(self->graph, scope, block))
        return false;
    return node->op != IR_CALL || node->next != NONE ||
           !follows_call(ir_node_at(self->folder.function, self->terminators.items[node->block]));
}

/* Gives a phi an input for each live edge. */
static void fill(sweep *self, ir_node *phi, ir_value old, uint32_t block)
{
    folder *folder = &self->folder;
    self->items.count = 0;
    for (unsigned is_block = 0; is_block < 2; is_block++) {
        for (uint32_t i = 0; i < self->graph->blocks[block].entry_count; i++) {
            const cfg_edge *edge = cfg_entry_edge(self->graph, block, i);
            if (!self->is_live[edge - self->graph->edges])
                continue;
            uint32_t item =
                is_block ? self->ends[edge->from].block : sweep_map(self, opt_input(folder->owner, old, edge));
            PUSH(folder->arena, self->items, item);
        }
    }
    phi->b = ir_add_items(folder->function, self->items.items, self->items.count);
    phi->c = self->items.count / 2;
}

static ir_value copy_phi(sweep *self, ir_value old, uint32_t block)
{
    folder *folder = &self->folder;
    ir_node phi = {.op = IR_PHI, .type = ir_type_of(self->old, old)};
    agreement inputs = compare_inputs(self, old, block);
    if (!inputs.is_open && !inputs.differs && inputs.value == NONE)
        return fold_undefined(folder, phi.type);
    if (!inputs.is_open && !inputs.differs && (!inputs.has_undefined || is_ready_before(self, inputs.value, block)))
        return inputs.value;
    if (opt_heads_cycle(folder->owner, block)) {
        PUSH(folder->arena, self->open_phis, old);
        return fold_append(folder, phi);
    }
    fill(self, &phi, old, block);
    ir_value value = fold_plain(folder, phi);
    fold_deduce_phi(folder, value);
    return value;
}

/* A counter that steps by one towards a limit, and stops at it, stays between its start and the limit. */
static ir_condition order_kept_until_equal(folder *self, const loop_counter *counter, ir_value start, ir_value limit)
{
    static const uint8_t orders[][2] = {{IR_LT, IR_GT}, {IR_ULT, IR_UGT}};
    for (size_t i = 0; (counter->step == 1 || counter->step == -1) && i < COUNT_OF(orders); i++) {
        ir_condition order = orders[i][counter->step < 0];
        if (fold_decide(self, order, start, limit) == VERDICT_TRUE)
            return order;
    }
    return IR_NE;
}

/* What holds of the start, and is tested of each next value, holds of the counter. */
static void assume_limit(sweep *self, const loop_counter *counter, ir_value phi, ir_value start)
{
    folder *folder = &self->folder;
    ir_value limit = sweep_map(self, counter->limit);
    ir_condition order =
        counter->goes_on == IR_NE ? order_kept_until_equal(folder, counter, start, limit) : counter->goes_on;
    if (fold_decide(folder, order, start, limit) != VERDICT_TRUE)
        return;
    fold_assume_compare(folder, order, phi, limit);
    bool is_signed = ir_is_signed(order);
    bool is_next_to_limit = counter->step == 1 ? order == IR_LT || order == IR_ULT
                                               : counter->step == -1 && (order == IR_GT || order == IR_UGT);
    /* A counter that cannot wrap moves away from its start. */
    if (is_next_to_limit || range_can_add(fold_range(folder, phi), counter->step, is_signed, fold_width(folder, phi))) {
        ir_condition rising = is_signed ? IR_GE : IR_UGE;
        fold_assume_compare(folder, counter->step > 0 ? rising : ir_mirror(rising), phi, start);
    }
}

static void deduce_by_induction(sweep *self, ir_value old, uint32_t block)
{
    folder *folder = &self->folder;
    ir_value phi = self->values[old];
    unsigned width = fold_width(folder, phi);
    loop_counter counter;
    if (!loop_find_counter(folder->owner, old, &counter)) {
        folder->values.items[phi].facts = facts_look_up(folder->module, self->old, old);
        return;
    }
    ir_value start = sweep_map(self, counter.start);
    if (!self->is_live[cfg_entry_edge(self->graph, block, 0) - self->graph->edges] ||
        fold_op(folder, start) == IR_UNDEFINED)
        return;
    uint64_t possible =
        low_mask(width) & ~low_mask(trailing_zeros(fold_possible_bits(folder, start) | (uint64_t)counter.step));
    folder->values.items[phi].facts = (int_facts){{0, possible}, possible};
    if (counter.never_wraps)
        fold_assume_compare(folder, counter.step > 0 ? IR_GE : IR_LE, phi, start);
    if (counter.limit != NONE)
        assume_limit(self, &counter, phi, start);
}

void sweep_phis(sweep *self, uint32_t block)
{
    uint32_t first_open = self->open_phis.count;
    FOR_EACH_PHI (old, self->old, block) {
        self->folder.location = ir_node_at(self->old, old)->location;
        self->values[old] = copy_phi(self, old, block);
    }
    for (uint32_t i = first_open; i < self->open_phis.count; i++) {
        if (type_has_facts(ir_type_of(self->old, self->open_phis.items[i])))
            deduce_by_induction(self, self->open_phis.items[i], block);
    }
}

static bool has_one_input(const ir_function *function, ir_value phi)
{
    ir_value only = phi;
    FOR_EACH_OPERAND (input, function, phi) {
        if (*input != phi && only != phi && *input != only)
            return false;
        only = *input == phi ? only : *input;
    }
    return true;
}

void sweep_close_phis(sweep *self)
{
    ir_function *function = self->folder.function;
    FOR_EACH (const ir_value, old, self->open_phis) {
        ir_node filled;
        fill(self, &filled, *old, ir_node_at(self->old, *old)->block);
        ir_value phi = self->values[*old];
        ir_node_at(function, phi)->b = filled.b;
        ir_node_at(function, phi)->c = filled.c;
        self->folder.invites_repeat |= has_one_input(function, phi);
    }
}
