/* The `induction` pass: strength reduction of induction variables.
 *
 * MIPS addresses memory only by a base and an offset, so `a[i]` costs a shift and an addition in every iteration.  A
 * value that is linear in a loop's counters gets a counter of its own where that is cheaper.  If the old counter is
 * then used only by the exit test, it is removed, and the test compares the new pointer with its final value. */
#include "legal/passes.h"

enum {
    /* Each new counter needs a register throughout the loop. */
    MOST_NEW_COUNTERS = 10,
    /* Deeper expressions are left alone, which bounds the recursion. */
    HIGHEST_COST = 12,
    MULTIPLY_COST = 3,
};

typedef struct linear {
    uint8_t is_linear;
    uint8_t cost;       /* of computing it from the counters */
    uint8_t is_needed;  /* by something that is not linear */
    uint8_t is_address; /* of an access in every round */
} linear;

typedef struct loop_shape {
    uint32_t latch; /* NONE unless the loop is innermost, and has one way in and one way back */
    uint32_t exit_count;
    uint32_t new_counters;
    bool has_calls;
} loop_shape;

/* A linear value is `start + round * step`. */
typedef struct progression {
    ir_value start, step;
} progression;

typedef struct reducer {
    legal_builder *builder;
    const cfg *graph;
    loop_shape *shapes;
    VECTOR(linear) values;
} reducer;

static uint32_t loop_of(const reducer *self, ir_value value)
{
    uint32_t block = legal_node(self->builder, value)->block;
    return block == NONE ? 0 : self->graph->blocks[block].loop;
}

static bool find_shapes(reducer *self)
{
    const cfg *graph = self->graph;
    bool found = false;
    self->shapes = NEW_ARRAY(self->builder->function->arena, loop_shape, graph->loop_count);
    self->shapes[0].latch = NONE;
    for (uint32_t loop = 1; loop < graph->loop_count; loop++) {
        uint32_t header = graph->loops[loop].header;
        bool is_simple = graph->loops[loop].tree_size == 1 && graph->blocks[header].entry_count == 2 &&
                         self->builder->preheaders[loop] == cfg_entry_edge(graph, header, 0)->from;
        self->shapes[loop].latch = is_simple ? cfg_entry_edge(graph, header, 1)->from : NONE;
        if (is_simple &&
            legal_node(self->builder, self->builder->terminators[self->shapes[loop].latch])->op == IR_INVOKED)
            self->shapes[loop].latch = NONE;
        found |= is_simple;
    }
    for (const cfg_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++)
        self->shapes[graph->blocks[edge->from].loop].exit_count +=
            graph->blocks[edge->from].loop != graph->blocks[edge->to].loop;
    return found;
}

static ir_value next_of(const reducer *self, ir_value counter)
{
    return ir_list_of(self->builder->function, legal_node(self->builder, counter))[1];
}

/* The step of a phi that is a counter of this loop, or NONE. */
static ir_value counter_step(const reducer *self, ir_value value, uint32_t loop)
{
    const ir_node *phi = legal_node(self->builder, value);
    if (phi->op != IR_PHI || phi->block != self->graph->loops[loop].header)
        return NONE;
    const ir_node *next = legal_node(self->builder, next_of(self, value));
    if (next->op != IR_ADD || (next->a != value && next->b != value))
        return NONE;
    ir_value step = next->a == value ? next->b : next->a;
    return legal_is_invariant(self->builder, step, loop) ? step : NONE;
}

static bool is_linear_in(const reducer *self, ir_value value, uint32_t loop)
{
    return self->values.items[value].is_linear && loop_of(self, value) == loop;
}

/* Whether a linear i32 never wraps, so that its extension is linear too. */
static bool never_wraps(const reducer *self, ir_value value, uint32_t loop)
{
    const ir_node *node = legal_node(self->builder, value);
    if (legal_is_invariant(self->builder, value, loop))
        return true;
    if (node->op == IR_PHI)
        return legal_node(self->builder, next_of(self, value))->flags & IR_NO_SIGNED_WRAP;
    return (node->op == IR_ADD || node->op == IR_SUB) && (node->flags & IR_NO_SIGNED_WRAP) &&
           never_wraps(self, node->a, loop) && never_wraps(self, node->b, loop);
}

static linear classify(const reducer *self, ir_value value, uint32_t loop)
{
    const ir_node *node = legal_node(self->builder, value);
    const linear *values = self->values.items;
    if (node->op == IR_PHI)
        return (linear){.is_linear = counter_step(self, value, loop) != NONE};
    if (node->op == IR_SIGN_EXTEND && is_linear_in(self, node->a, loop) && never_wraps(self, node->a, loop))
        return (linear){.is_linear = true, .cost = values[node->a].cost};
    if (node->op != IR_ADD && node->op != IR_SUB && node->op != IR_MUL && node->op != IR_SHL)
        return (linear){0};
    bool left = is_linear_in(self, node->a, loop);
    bool right = is_linear_in(self, node->b, loop);
    if ((!left && !legal_is_invariant(self->builder, node->a, loop)) ||
        (!right && !legal_is_invariant(self->builder, node->b, loop)) || (!left && !right) ||
        (node->op == IR_SHL && right) || (node->op == IR_MUL && left && right))
        return (linear){0};
    unsigned cost = (node->op == IR_MUL ? MULTIPLY_COST : 1) + (left ? values[node->a].cost : 0) +
                    (right ? values[node->b].cost : 0);
    return (linear){.is_linear = cost <= HIGHEST_COST, .cost = (uint8_t)cost};
}

static void need(reducer *self, ir_value value)
{
    ir_value inner;
    int64_t constant;
    /* Values that differ by a constant share a counter. */
    if (legal_matches(self->builder, value, IR_ADD, &inner, &constant))
        value = inner;
    self->values.items[value].is_needed = true;
}

static void need_operands(reducer *self, const ir_node *node)
{
    for (unsigned i = 0; i < ir_ops[node->op].values; i++)
        need(self, node->operands[i]);
}

static void classify_block(reducer *self, uint32_t block, uint32_t loop)
{
    bool runs_every_round = cfg_dominates(self->graph, block, self->shapes[loop].latch);
    FOR_EACH_NODE (value, self->builder->function, block) {
        const ir_node *node = legal_node(self->builder, value);
        if (!self->builder->uses.items[value])
            continue;
        self->values.items[value] = classify(self, value, loop);
        if (!self->values.items[value].is_linear)
            need_operands(self, node);
        if ((node->op == IR_LOAD || node->op == IR_STORE) && runs_every_round && loop_of(self, node->a) == loop)
            self->values.items[node->a].is_address = true;
        self->shapes[loop].has_calls |= node->op == IR_CALL_SITE || node->op == IR_SITE;
    }
}

/* Builds a linear or invariant value's progression, in the type of the counter that it serves. */
static progression progression_of(reducer *self, ir_value value, uint32_t loop, type_id type)
{
    legal_builder *builder = self->builder;
    ir_node node = *legal_node(builder, value);
    if (legal_is_invariant(builder, value, loop))
        return (progression){legal_resize(builder, value, type, true), legal_constant(builder, type, 0)};
    if (node.op == IR_PHI) {
        ir_value start = legal_resize(builder, ir_list_of(builder->function, &node)[0], type, true);
        return (progression){start, legal_resize(builder, counter_step(self, value, loop), type, true)};
    }
    progression left = progression_of(self, node.a, loop, type);
    if (node.op == IR_COPY || node.op == IR_SIGN_EXTEND)
        return left;
    progression right = progression_of(self, node.b, loop, type);
    ir_value start = legal_binary(builder, node.op, left.start, right.start);
    if (node.op == IR_ADD || node.op == IR_SUB)
        return (progression){start, legal_binary(builder, node.op, left.step, right.step)};
    if (legal_is_invariant(builder, node.b, loop))
        return (progression){start, legal_binary(builder, node.op, left.step, right.start)};
    return (progression){start, legal_binary(builder, node.op, left.start, right.step)};
}

static ir_value add_counter(reducer *self, uint32_t loop, progression progression)
{
    legal_builder *builder = self->builder;
    ir_function *function = builder->function;
    uint32_t latch = self->shapes[loop].latch;
    type_id type = legal_type(builder, progression.start);
    const uint32_t entries[] = {progression.start, NONE, builder->preheaders[loop], latch};
    uint32_t list = ir_add_list(function, COUNT_OF(entries));
    memcpy(function->lists.items + list, entries, sizeof entries);

    ir_value counter = legal_detached(builder, (ir_node){.op = IR_PHI, .type = type, .b = list, .c = 2});
    legal_insert_after(builder, function->blocks.items[self->graph->loops[loop].header].first, counter);
    builder->block = latch;
    function->lists.items[list + 1] =
        legal_append(builder, (ir_node){.op = IR_ADD, .type = type, .a = counter, .b = progression.step});
    return counter;
}

/* Whether the value must be kept, because other progressions are built on it.  That is so if it advances a counter, or
 * if its extension relies on it not wrapping: a counter of its own could wrap in the iterations that do not compute
 * it. */
static bool must_stay(const reducer *self, ir_value value, uint32_t loop)
{
    const ir_node *node = legal_node(self->builder, value);
    for (unsigned i = 0; i < 2 && node->op == IR_ADD; i++) {
        if (counter_step(self, node->operands[i], loop) != NONE && next_of(self, node->operands[i]) == value)
            return true;
    }
    return node->type == TYPE_I32 && never_wraps(self, value, loop);
}

static bool is_worth_a_counter(const reducer *self, ir_value value, uint32_t loop)
{
    linear facts = self->values.items[value];
    const loop_shape *shape = &self->shapes[loop];
    if (!facts.is_linear || !facts.is_needed || !facts.cost || shape->new_counters == MOST_NEW_COUNTERS ||
        must_stay(self, value, loop))
        return false;
    /* A counter must also be set up, so it is smaller only than a multiplication. */
    if (self->builder->optimises_size && facts.cost < MULTIPLY_COST)
        return false;
    /* One addition for another pays only if the old counter can then go. */
    if (facts.cost == 1)
        return facts.is_address && !shape->has_calls;
    const cfg_block *blocks = self->graph->blocks;
    float saved = (float)facts.cost * blocks[legal_node(self->builder, value)->block].frequency;
    return saved > blocks[shape->latch].frequency * (shape->has_calls ? 1.5F : 1.1F);
}

static void reduce(reducer *self, ir_value value, uint32_t loop)
{
    legal_builder *builder = self->builder;
    builder->block = builder->preheaders[loop];
    builder->location = 0;
    ir_value counter = add_counter(self, loop, progression_of(self, value, loop, legal_type(builder, value)));
    self->shapes[loop].new_counters++;
    while (self->values.count < builder->function->nodes.count)
        PUSH(builder->function->arena, self->values, (linear){0});
    self->values.items[counter] = (linear){.is_linear = true, .is_address = self->values.items[value].is_address};
    ir_node old = *legal_node(builder, value);
    ir_node_at(builder->function, value)->op = IR_COPY;
    ir_node_at(builder->function, value)->a = counter;
    legal_add_use(builder, counter);
    for (unsigned i = 0; i < ir_ops[old.op].values; i++)
        legal_remove_use(builder, old.operands[i]);
}

/* Finds another counter that can replace `counter` in the exit test, because it reaches its final value in the same
 * iteration and no sooner.  A counter that advances at the same rate cannot repeat a value early.  Nor can an address
 * that is accessed in every iteration of a loop with no other exit. */
static ir_value find_stand_in(const reducer *self, ir_value counter, uint32_t loop, int64_t *ratio)
{
    const loop_shape *shape = &self->shapes[loop];
    int64_t step;
    int64_t other_step;
    if (!legal_is_constant(self->builder, counter_step(self, counter, loop), &step) || !step || !fits_signed(step, 16))
        return NONE;
    FOR_EACH_NODE (other, self->builder->function, self->graph->loops[loop].header) {
        if (legal_node(self->builder, other)->op != IR_PHI)
            break;
        if (other == counter || !self->builder->uses.items[other] || counter_step(self, other, loop) == NONE ||
            !legal_is_constant(self->builder, counter_step(self, other, loop), &other_step) ||
            !fits_signed(other_step, 16) || !other_step || other_step % step)
            continue;
        *ratio = other_step / step;
        bool is_as_wide = legal_type(self->builder, other) == legal_type(self->builder, counter);
        if (!is_as_wide && (legal_type(self->builder, other) != TYPE_I64 || (step != 1 && step != -1)))
            continue;
        if (*ratio == 1 || *ratio == -1 || !is_as_wide ||
            (self->values.items[other].is_address && shape->exit_count == 1 && !shape->has_calls))
            return other;
    }
    return NONE;
}

/* How far `counter` rises or falls from its start to the limit, in the type of the counter that stands in for it. */
static ir_value distance_to(reducer *self, ir_value limit, ir_value counter, uint32_t loop, type_id type, bool rises)
{
    legal_builder *builder = self->builder;
    ir_value start = progression_of(self, counter, loop, legal_type(builder, counter)).start;
    ir_value distance = legal_binary(builder, IR_SUB, rises ? limit : start, rises ? start : limit);
    if (legal_type(builder, counter) == type)
        return distance;
    /* A narrower counter steps by 1 or -1, and makes between 1 and 2^32 rounds. */
    distance = legal_resize(builder, legal_with_constant(builder, IR_SUB, distance, 1), type, false);
    return legal_with_constant(builder, IR_ADD, distance, 1);
}

static void replace_exit_test(reducer *self, uint32_t loop)
{
    legal_builder *builder = self->builder;
    uint32_t latch = self->shapes[loop].latch;
    ir_value branch = builder->terminators[latch];
    ir_node test = *legal_node(builder, branch);
    if (test.op != IR_BRANCH_COMPARE || test.variant > IR_NE ||
        cfg_loop_contains(self->graph, loop, cfg_exit_edge(self->graph, latch, test.variant == IR_NE)->to))
        return;
    bool limit_is_first = legal_is_invariant(builder, test.a, loop);
    ir_value limit = limit_is_first ? test.a : test.b;
    ir_value next = limit_is_first ? test.b : test.a;
    ir_value counter = legal_node(builder, next)->a;
    if (!legal_is_invariant(builder, limit, loop) || legal_node(builder, next)->op != IR_ADD ||
        counter_step(self, counter, loop) == NONE || next_of(self, counter) != next ||
        self->builder->uses.items[counter] != 1 || self->builder->uses.items[next] != 2)
        return;
    int64_t ratio;
    ir_value other = find_stand_in(self, counter, loop, &ratio);
    if (other == NONE)
        return;
    builder->block = builder->preheaders[loop];
    builder->location = 0;
    bool rises = ir_constant_of(legal_node(builder, counter_step(self, counter, loop))) > 0;
    ir_value distance = distance_to(self, limit, counter, loop, legal_type(builder, other), rises);
    ir_value end = legal_binary(builder, IR_ADD, ir_list_of(builder->function, legal_node(builder, other))[0],
                                legal_with_constant(builder, IR_MUL, distance, rises ? ratio : -ratio));
    ir_node_at(builder->function, branch)->a = next_of(self, other);
    ir_node_at(builder->function, branch)->b = end;
    legal_add_use(builder, next_of(self, other));
    legal_add_use(builder, end);
    legal_remove_use(builder, test.a);
    legal_remove_use(builder, test.b);
}

/* A counter and its step keep each other alive, even when nothing else needs them. */
static void drop_idle_counters(reducer *self, uint32_t loop)
{
    legal_builder *builder = self->builder;
    FOR_EACH_NODE (counter, builder->function, self->graph->loops[loop].header) {
        if (legal_node(builder, counter)->op != IR_PHI)
            break;
        if (builder->uses.items[counter] != 1 || counter_step(self, counter, loop) == NONE ||
            builder->uses.items[next_of(self, counter)] != 1)
            continue;
        ir_value *sources = ir_list_of(builder->function, legal_node(builder, counter));
        ir_value next = sources[1];
        sources[1] = sources[0];
        legal_add_use(builder, sources[1]);
        legal_remove_use(builder, next);
    }
}

void legal_reduce_induction(legal_builder *builder)
{
    reducer self = {.builder = builder, .graph = builder->graph};
    if (!builder->optimises || self.graph->loop_count == 1 || !find_shapes(&self))
        return;
    ir_value count = builder->function->nodes.count;
    legal_count_uses(builder);
    self.values.items = NEW_ARRAY(builder->function->arena, linear, count);
    self.values.count = self.values.capacity = count;
    for (uint32_t block = 0; block < self.graph->block_count; block++) {
        uint32_t loop = self.graph->blocks[block].loop;
        if (self.shapes[loop].latch != NONE)
            classify_block(&self, block, loop);
    }
    for (ir_value value = 0; value < count; value++) {
        if (self.values.items[value].is_linear && builder->uses.items[value] &&
            is_worth_a_counter(&self, value, loop_of(&self, value)))
            reduce(&self, value, loop_of(&self, value));
    }

    for (uint32_t loop = 1; loop < self.graph->loop_count; loop++) {
        if (self.shapes[loop].latch != NONE) {
            drop_idle_counters(&self, loop);
            replace_exit_test(&self, loop);
            drop_idle_counters(&self, loop);
        }
    }
}
