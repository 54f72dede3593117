/* Lets local variables share a stack slot when their lifetime markers show that they are never live together.
 *
 * A variable may be live wherever one of its start markers reaches without passing an end marker.  Two variables
 * conflict if one may be live where the other starts.  From the largest down, each variable joins the first slot in
 * which it has no conflict.  Sets of variables have a fixed size, which keeps the time linear, and any further
 * variables get slots of their own. */
#include "base/sort.h"
#include "lower/legalise/legaliser.h"

enum { MOST_VARIABLES = 256, SET_WORDS = MOST_VARIABLES / 64, MOST_SWEEPS = 12, LARGEST_SHARED = 1 << 28 };

typedef struct variable_set {
    uint64_t words[SET_WORDS];
} variable_set;

typedef struct marker {
    uint32_t variable;
    bool starts;
} marker;

typedef struct lifetimes {
    legaliser *owner;
    VECTOR(uint64_t) variables; /* from the largest: keys that hold the ALLOCA nodes in their low halves */
    uint32_t *numbers;          /* by source value: its place among the variables, or NONE */
    VECTOR(marker) markers;
    uint32_t *first_marker; /* by block of the graph, and one more */
    variable_set started;
    variable_set *conflicts; /* by variable: what may be alive where it starts */
} lifetimes;

static bool add_all(variable_set *set, const variable_set *more)
{
    uint64_t added = 0;
    for (unsigned i = 0; i < SET_WORDS; i++) {
        added |= more->words[i] & ~set->words[i];
        set->words[i] |= more->words[i];
    }
    return added != 0;
}

static bool overlap(const variable_set *first, const variable_set *second)
{
    uint64_t common = 0;
    for (unsigned i = 0; i < SET_WORDS; i++)
        common |= first->words[i] & second->words[i];
    return common != 0;
}

/* 0 unless it is a constant and moderate. */
static uint64_t size_of(const ir_function *source, const ir_node *alloca)
{
    const ir_node *count = ir_node_at(source, alloca->a);
    if (count->op != IR_CONSTANT || (uint64_t)ir_constant_of(count) > LARGEST_SHARED)
        return 0;
    uint64_t size = (uint64_t)ir_constant_of(count) * alloca->c;
    return size <= LARGEST_SHARED ? size : 0;
}

static void find_variables(lifetimes *self)
{
    const ir_function *source = self->owner->source;
    FOR_EACH_NODE (value, source, 0) {
        const ir_node *node = ir_node_at(source, value);
        if (node->op == IR_ALLOCA && size_of(source, node))
            PUSH(self->owner->unit->brief, self->variables, (LARGEST_SHARED - size_of(source, node)) << 32 | value);
    }
    sort_keys(self->owner->unit->brief, self->variables.items, self->variables.count);
    self->variables.count = MIN(self->variables.count, MOST_VARIABLES);
}

/* Returns false for a call that makes sharing unsafe: one that returns twice, or a marker of no known variable. */
static bool note_call(lifetimes *self, const ir_node *call)
{
    const ir_function *source = self->owner->source;
    const ir_node *callee = ir_node_at(source, call->a);
    ir_intrinsic id = callee->op == IR_ADDRESS ? ir_symbol_at(self->owner->unit->module, callee->a)->intrinsic : 0;
    if (id != INTRINSIC_LIFETIME_START && id != INTRINSIC_LIFETIME_END)
        return !(ir_call_of(source, call)->attributes & IR_RETURNS_TWICE);
    ir_value address = ir_list_of(source, call)[call->c - 1];
    while (ir_node_at(source, address)->op == IR_OFFSET && !ir_node_at(source, address)->c)
        address = ir_node_at(source, address)->a;
    marker found = {self->numbers[address], id == INTRINSIC_LIFETIME_START};
    if (found.variable == NONE)
        return ir_node_at(source, address)->op == IR_ALLOCA || ir_node_at(source, address)->block == NONE;
    PUSH(self->owner->unit->brief, self->markers, found);
    if (found.starts)
        bitset_add(self->started.words, found.variable);
    return true;
}

static bool find_markers(lifetimes *self)
{
    const flow *flow = &self->owner->unit->flow;
    self->first_marker = NEW_ARRAY(self->owner->unit->brief, uint32_t, flow->graph.block_count + 1);
    for (uint32_t index = 0; index < flow->graph.block_count; index++) {
        const flow_block *block = flow_block_at(flow, index);
        if (block->content == HOLDS_BODY) {
            FOR_EACH_NODE (value, flow->source, block->source) {
                const ir_node *node = ir_node_at(flow->source, value);
                if (node->op == IR_CALL && !note_call(self, node))
                    return false;
            }
        }
        self->first_marker[index + 1] = self->markers.count;
    }
    return self->markers.count > 0;
}

/* Returns whether it has changed what is alive in a block that the sweep had passed. */
static bool pass_through(lifetimes *self, uint32_t block, variable_set *alive_on_entry)
{
    const cfg *graph = &self->owner->unit->flow.graph;
    variable_set alive = alive_on_entry[block];
    for (uint32_t i = self->first_marker[block]; i < self->first_marker[block + 1]; i++) {
        marker event = self->markers.items[i];
        alive.words[event.variable / 64] &= ~BIT(event.variable % 64);
        if (event.starts) {
            add_all(&self->conflicts[event.variable], &alive);
            bitset_add(alive.words, event.variable);
        }
    }
    bool is_unsettled = false;
    for (uint32_t i = 0; i < graph->blocks[block].exit_count; i++) {
        uint32_t to = cfg_exit_edge(graph, block, i)->to;
        is_unsettled |= add_all(&alive_on_entry[to], &alive) && to <= block;
    }
    return is_unsettled;
}

static bool find_conflicts(lifetimes *self)
{
    uint32_t count = self->owner->unit->flow.graph.block_count;
    variable_set *alive_on_entry = NEW_ARRAY(self->owner->unit->brief, variable_set, count);
    self->conflicts = NEW_ARRAY(self->owner->unit->brief, variable_set, self->variables.count);
    bool is_unsettled = true;
    for (unsigned sweep = 0; sweep < MOST_SWEEPS && is_unsettled; sweep++) {
        is_unsettled = false;
        for (uint32_t block = 0; block < count; block++)
            is_unsettled |= pass_through(self, block, alive_on_entry);
    }
    return !is_unsettled;
}

typedef struct shared_slot {
    variable_set members, conflicts;
    const ir_node *first;
    ir_value address;
} shared_slot;

static bool may_join(const lifetimes *self, const shared_slot *slot, uint32_t variable, const ir_node *alloca)
{
    return alloca->alignment <= MAX(slot->first->alignment, 2) && alloca->variant == slot->first->variant &&
           !bitset_has(slot->conflicts.words, variable) && !overlap(&slot->members, &self->conflicts[variable]);
}

static void assign_slots(lifetimes *self)
{
    legaliser *owner = self->owner;
    VECTOR(shared_slot) slots = {0};
    for (uint32_t variable = 0; variable < self->variables.count; variable++) {
        ir_value value = (ir_value)self->variables.items[variable];
        const ir_node *alloca = ir_node_at(owner->source, value);
        self->numbers[value] = NONE;
        if (!bitset_has(self->started.words, variable))
            continue;
        uint32_t index = 0;
        while (index < slots.count && !may_join(self, &slots.items[index], variable, alloca))
            index++;
        if (index == slots.count) {
            ir_node aligned = *alloca;
            aligned.alignment = MAX(alloca->alignment, 2);
            ir_value address = stack_variable(owner, &aligned, size_of(owner->source, alloca));
            PUSH(owner->unit->brief, slots, (shared_slot){.first = alloca, .address = address});
        }
        bitset_add(slots.items[index].members.words, variable);
        add_all(&slots.items[index].conflicts, &self->conflicts[variable]);
        self->numbers[value] = slots.items[index].address;
    }
    owner->shared_slots = self->numbers;
}

void stack_share_slots(legaliser *owner)
{
    lifetimes self = {.owner = owner};
    find_variables(&self);
    if (self.variables.count < 2)
        return;
    self.numbers = arena_indices(owner->unit->brief, owner->source->nodes.count);
    for (uint32_t i = 0; i < self.variables.count; i++)
        self.numbers[(ir_value)self.variables.items[i]] = i;
    if (find_markers(&self) && find_conflicts(&self))
        assign_slots(&self);
}
