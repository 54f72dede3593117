/* The `place` pass, which decides the final position of each node.  It removes dead nodes, fuses pairs that one
 * instruction can do (such as a multiplication and an addition), and sinks nodes into less frequently executed blocks.
 *
 * Sinking is the "schedule late" half of Click's global code motion.  The builder has already done the hoisting. */
#include "legal/passes.h"

/* A node is sunk only if that cuts its frequency to this fraction, since sinking lengthens the live ranges of its
 * operands. */
static const float sinking_gain = 0.9F;
enum { LONGEST_CLIMB = 16 };

typedef struct placer {
    const legal_builder *builder;
    ir_function *function;
    uint32_t *uses;
    uint32_t *wanted_in; /* by value: the nearest block that dominates the uses seen so far */
    ir_value *opening;   /* by block: the last of the phis and register reads that must come first, or NONE */
} placer;

static bool is_only_for(const placer *self, ir_value value, ir_op op, const ir_node *user)
{
    const ir_node *node = ir_node_at(self->function, value);
    return node->op == op && self->uses[value] == 1 && node->block == user->block;
}

static void fuse_multiply_add(placer *self, ir_node *sum)
{
    bool product_is_first = is_only_for(self, sum->a, IR_FMUL, sum);
    /* c - a * b is -(a * b - c), but for the sign of a zero. */
    if (!product_is_first &&
        !(is_only_for(self, sum->b, IR_FMUL, sum) && (sum->op == IR_FADD || (sum->flags & IR_NO_SIGNED_ZEROS))))
        return;
    ir_value product = product_is_first ? sum->a : sum->b;
    self->uses[product] = 0;
    sum->variant = sum->op == IR_FADD ? 0 : NEGATES_ADDEND | (product_is_first ? 0 : NEGATES_RESULT);
    sum->op = IR_FMULADD;
    sum->c = product_is_first ? sum->b : sum->a;
    sum->a = ir_node_at(self->function, product)->a;
    sum->b = ir_node_at(self->function, product)->b;
}

static void contract_multiply_add(placer *self, ir_node *sum)
{
    bool product_is_first = sum->op == IR_FADD && is_only_for(self, sum->a, IR_FMUL, sum);
    ir_value value = product_is_first ? sum->a : sum->b;
    const ir_node *product = ir_node_at(self->function, value);
    if (!is_only_for(self, value, IR_FMUL, sum) || !(sum->flags & product->flags & IR_CONTRACT))
        return;
    self->uses[value] = 0;
    sum->variant = sum->op == IR_FSUB;
    sum->op = IR_FMA;
    sum->c = product_is_first ? sum->b : sum->a;
    sum->a = product->a;
    sum->b = product->b;
}

static void fuse_shift_add(placer *self, ir_node *sum)
{
    enum { LONGEST_SHIFT = 4 };
    for (unsigned i = 0; i < 2 && ir_node_at(self->function, sum->b)->op != IR_CONSTANT; i++) {
        ir_value shifted;
        int64_t count;
        if (is_only_for(self, sum->operands[i], IR_SHL, sum) &&
            legal_matches(self->builder, sum->operands[i], IR_SHL, &shifted, &count) && count > 0 &&
            count <= LONGEST_SHIFT) {
            self->uses[sum->operands[i]] = 0;
            sum->op = IR_SHIFT_ADD;
            sum->b = sum->operands[!i];
            sum->a = shifted;
            sum->c = (uint32_t)count;
            return;
        }
    }
}

/* The FPU has indexed loads and stores.  The DSP extension has lbux, lhx and lwx. */
static bool has_indexed_form(const placer *self, const ir_node *access)
{
    const target *target = self->builder->target;
    type_id type = access->op == IR_LOAD ? access->type : legal_type(self->builder, access->b);
    if (type_is_float(type))
        return !type_lanes(type) && target_has(target, HAS_INDEXED_FLOAT);
    unsigned size = ir_access_size(access);
    return (target->extensions & ASE_DSP) && access->op == IR_LOAD && size <= 4 && BIT(access->alignment) >= size &&
           (size > 1) == ((access->variant & ACCESS_SIGNED) != 0);
}

static void fuse_indexed_access(placer *self, ir_node *access)
{
    const ir_node *sum = ir_node_at(self->function, access->a);
    if (access->c || !has_indexed_form(self, access) || !is_only_for(self, access->a, IR_ADD, access))
        return;
    self->uses[access->a] = 0;
    access->a = sum->a;
    *(access->op == IR_LOAD ? &access->b : &access->c) = sum->b;
    access->op = access->op == IR_LOAD ? IR_LOAD_INDEXED : IR_STORE_INDEXED;
}

static void fuse(placer *self, ir_node *node)
{
    const target *target = self->builder->target;
    if ((node->op == IR_FADD || node->op == IR_FSUB) && target_has(target, HAS_FLOAT_MADD))
        fuse_multiply_add(self, node);
    else if ((node->op == IR_FADD || node->op == IR_FSUB) && target_has(target, HAS_RELEASE6) &&
             !type_lanes(node->type))
        contract_multiply_add(self, node);
    else if (target_has(target, HAS_SHIFT_ADD) && node->op == IR_ADD && !type_lanes(node->type))
        fuse_shift_add(self, node);
    else if (node->op == IR_LOAD || node->op == IR_STORE)
        fuse_indexed_access(self, node);
}

static inline void want(placer *self, ir_value value, uint32_t block)
{
    uint32_t *wanted = &self->wanted_in[value];
    uint32_t home = ir_node_at(self->function, value)->block;
    if ((block == home) | (home == NONE) | (*wanted == home))
        *wanted = home;
    else
        *wanted = *wanted == NONE ? block : cfg_common_dominator(self->builder->graph, *wanted, block);
}

/* A phi reads its sources at the ends of other blocks, which may be placed before it. */
static void want_phi_sources(placer *self, uint32_t block)
{
    FOR_EACH_NODE (value, self->function, block) {
        const ir_node *phi = ir_node_at(self->function, value);
        if (phi->op != IR_PHI)
            break;
        const ir_value *sources = ir_list_of(self->function, phi);
        for (uint32_t i = 0; i < phi->c && self->uses[value]; i++)
            want(self, sources[i], sources[phi->c + i]);
    }
}

/* A counter's step belongs at the end of its loop, where the old value is dead and the two can share a register. */
static bool is_step(const placer *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->function, value);
    if (node->op != IR_ADD)
        return false;
    const ir_node *phi = ir_node_at(self->function, node->a);
    return phi->op == IR_PHI && ir_list_of(self->function, phi)[phi->c - 1] == value;
}

static uint32_t sunk_block(const placer *self, ir_value value)
{
    const cfg_block *blocks = self->builder->graph->blocks;
    uint32_t home = ir_node_at(self->function, value)->block;
    uint32_t block = self->wanted_in[value];
    for (unsigned climbed = 0; block != home && climbed < LONGEST_CLIMB; climbed++) {
        bool is_colder = blocks[block].frequency < sinking_gain * blocks[home].frequency;
        if (blocks[block].loop == blocks[home].loop && (is_colder || is_step(self, value)))
            return block;
        block = blocks[block].dominator;
    }
    return home;
}

static void prepend(placer *self, uint32_t block, ir_value value)
{
    ir_node *node = ir_node_at(self->function, value);
    ir_value *link = self->opening[block] == NONE ? &self->function->blocks.items[block].first
                                                  : &ir_node_at(self->function, self->opening[block])->next;
    node->block = block;
    node->next = *link;
    *link = value;
}

static void place_node(placer *self, ir_value value, uint32_t block)
{
    ir_node *node = ir_node_at(self->function, value);
    if (node->op != IR_PHI) {
        fuse(self, node);
        if (ir_has_trait(node, TRAIT_MOVABLE))
            block = sunk_block(self, value);
        operand_list operands = legal_operands_of(self->function, node);
        for (uint32_t i = 0; i < operands.count; i++)
            want(self, operands.values[i], block);
    }
    prepend(self, block, value);
}

static void find_opening(placer *self, uint32_t block)
{
    FOR_EACH_NODE (value, self->function, block) {
        ir_op op = ir_node_at(self->function, value)->op;
        if (op != IR_PHI && op != IR_GET_REGISTER)
            break;
        self->opening[block] = value;
    }
}

/* If the node reads only the old value of a phi, the position of what replaces that value earlier in the block. */
static uint32_t position_of_replacement(const placer *self, const ir_value *stack, uint32_t position)
{
    enum { FARTHEST = 32 };
    const ir_node *node = ir_node_at(self->function, stack[position]);
    if (!ir_has_trait(node, TRAIT_MOVABLE) || ir_ops[node->op].values > 2 || node->op == IR_ADD)
        return position;
    const ir_node *phi = ir_node_at(self->function, node->a);
    if (phi->op != IR_PHI ||
        (ir_ops[node->op].values == 2 && ir_node_at(self->function, node->b)->block == node->block))
        return position;
    ir_value next = ir_list_of(self->function, phi)[phi->c - 1];
    /* Nothing may come between a site and the reading of its results, which may be in $at, HI or LO. */
    if (ir_node_at(self->function, next)->block != node->block ||
        !ir_has_trait(ir_node_at(self->function, next), TRAIT_REMOVABLE) ||
        ir_node_at(self->function, next)->op == IR_GET_REGISTER)
        return position;
    for (uint32_t earlier = position; earlier-- && position - earlier < FARTHEST;) {
        if (stack[earlier] == next)
            return earlier;
    }
    return position;
}

/* Reading the old value first lets the new one take its register. */
static void read_before_replacing(const placer *self, ir_value *stack, uint32_t position)
{
    uint32_t earlier = position_of_replacement(self, stack, position);
    ir_value value = stack[position];
    for (; position > earlier; position--)
        stack[position] = stack[position - 1];
    stack[position] = value;
}

/* Rebuilds the block from its end. */
static void place_block(placer *self, uint32_t block, ir_value *stack)
{
    uint32_t depth = 0;
    FOR_EACH_NODE (value, self->function, block) {
        stack[depth] = value;
        depth += self->uses[value] != 0;
        if (self->builder->graph->blocks[block].loop && self->uses[value])
            read_before_replacing(self, stack, depth - 1);
    }
    ir_value terminator = self->builder->terminators[block];
    self->function->blocks.items[block].first = NONE;
    self->function->blocks.items[block].last = terminator;
    place_node(self, terminator, block);
    while (depth--) {
        if (self->uses[stack[depth]])
            place_node(self, stack[depth], block);
    }
    find_opening(self, block);
}

/* Without optimisation, each live node stays where it is. */
static void close_block(const legal_builder *builder, uint32_t index)
{
    ir_node *nodes = builder->function->nodes.items;
    ir_block *block = &builder->function->blocks.items[index];
    const uint32_t *uses = builder->uses.items;
    ir_value *link = &block->first;
    for (ir_value value = *link; value != NONE; value = nodes[value].next) {
        *link = value;
        link = uses[value] ? &nodes[value].next : link;
    }
    *link = block->last = builder->terminators[index];
    nodes[block->last].block = index;
}

uint32_t *legal_place(legal_builder *builder)
{
    ir_function *function = builder->function;
    if (!builder->uses.count)
        legal_count_uses(builder);
    if (!builder->optimises) {
        for (uint32_t block = 0; block < function->blocks.count; block++)
            close_block(builder, block);
        return builder->uses.items;
    }
    placer self = {builder, function, builder->uses.items, arena_indices(function->arena, function->nodes.count),
                   arena_indices(function->arena, function->blocks.count)};
    for (uint32_t block = 0; block < function->blocks.count; block++)
        want_phi_sources(&self, block);
    ir_value *stack = NEW_UNSET(function->arena, ir_value, function->nodes.count);
    for (uint32_t block = function->blocks.count; block--;)
        place_block(&self, block, stack);
    return self.uses;
}
