/* Rewrites operations as loops in a copy of the function: a division too wide for libgcc becomes a shift-and-subtract
 * loop, and an atomic update with no ll/sc sequence of its own becomes a compare-and-swap loop. */
#include "lower/expand.h"

typedef struct expander {
    ir_function *function;
    uint32_t block; /* where nodes are appended */
    uint32_t location;
} expander;

static bool needs_expansion(const target *target, const ir_node *node)
{
    if (ir_has_trait(node, TRAIT_DIVISION))
        return type_width(node->type) > 16 * target_word_size(target) && node->block != NONE;
    return node->op == IR_ATOMIC_UPDATE &&
           (node->variant > UPDATE_XOR || type_bits(node->type) > 8 * target_word_size(target) ||
            !target_has(target, HAS_LINKED_LOAD));
}

static ir_value add(expander *self, ir_node node)
{
    node.location = self->location;
    ir_value value = ir_add_node(self->function, node);
    ir_append(self->function, self->block, value);
    return value;
}

static type_id type_of(const expander *self, ir_value value)
{
    return ir_node_at(self->function, value)->type;
}

static ir_value binary(expander *self, ir_op op, ir_value left, ir_value right)
{
    return add(self, (ir_node){.op = (uint8_t)op, .type = type_of(self, left), .a = left, .b = right});
}

static ir_value convert(expander *self, ir_op op, type_id type, ir_value value)
{
    return type_of(self, value) == type ? value : add(self, (ir_node){.op = (uint8_t)op, .type = type, .a = value});
}

static ir_value compare(expander *self, ir_condition condition, ir_value left, ir_value right)
{
    return add(self,
               (ir_node){.op = IR_COMPARE, .variant = (uint8_t)condition, .type = TYPE_I1, .a = left, .b = right});
}

static ir_value choose(expander *self, ir_value test, ir_value if_true, ir_value if_false)
{
    return add(self,
               (ir_node){.op = IR_SELECT, .type = type_of(self, if_true), .a = test, .b = if_true, .c = if_false});
}

static ir_value number(expander *self, type_id type, uint32_t value)
{
    return convert(self, IR_ZERO_EXTEND, type, ir_add_node(self->function, ir_constant_node(TYPE_I32, value)));
}

static uint32_t add_list(expander *self, const uint32_t *items, uint32_t count)
{
    uint32_t list = ir_add_list(self->function, count);
    memcpy(self->function->lists.items + list, items, count * sizeof *items);
    return list;
}

static void end_block(expander *self, ir_node terminator, const uint32_t *successors, uint32_t count)
{
    add(self, terminator);
    uint32_t list = add_list(self, successors, count);
    ir_block *block = &self->function->blocks.items[self->block];
    *block = (ir_block){block->first, block->last, list, count, NONE};
}

/* Returns the block from which the new loop is entered. */
static uint32_t open_loop(expander *self)
{
    uint32_t before = self->block;
    uint32_t loop = ir_add_block(self->function);
    end_block(self, (ir_node){.op = IR_JUMP}, &loop, 1);
    self->block = loop;
    return before;
}

static ir_value carry_in(expander *self, ir_value first, uint32_t before)
{
    uint32_t list = add_list(self, (const uint32_t[]){first, NONE, before, self->block}, 4);
    return add(self, (ir_node){.op = IR_PHI, .type = type_of(self, first), .b = list, .c = 2});
}

static void carry_on(expander *self, ir_value phi, ir_value next)
{
    ir_list_of(self->function, ir_node_at(self->function, phi))[1] = next;
}

static void close_loop(expander *self, ir_value is_done)
{
    uint32_t after = ir_add_block(self->function);
    end_block(self, (ir_node){.op = IR_BRANCH, .a = is_done}, (const uint32_t[]){after, self->block}, 2);
    self->block = after;
}

/* Restoring division, a bit at a time.  The quotient enters the dividend's place from below. */
static ir_value divide_unsigned(expander *self, ir_value dividend, ir_value divisor, bool wants_remainder)
{
    type_id type = type_of(self, dividend);
    ir_value zero = number(self, type, 0);
    ir_value one = number(self, type, 1);
    ir_value top = number(self, type, type_width(type) - 1);
    ir_value bits = number(self, TYPE_I32, type_width(type));
    uint32_t before = open_loop(self);
    ir_value quotient = carry_in(self, dividend, before);
    ir_value remainder = carry_in(self, zero, before);
    ir_value count = carry_in(self, bits, before);

    ir_value doubled = binary(self, IR_SHL, remainder, one);
    ir_value trial = binary(self, IR_OR, doubled, binary(self, IR_LSHR, quotient, top));
    ir_value overflows = compare(self, IR_LT, remainder, zero);
    ir_value fits = binary(self, IR_OR, overflows, compare(self, IR_UGE, trial, divisor));
    ir_value next_remainder = choose(self, fits, binary(self, IR_SUB, trial, divisor), trial);
    ir_value shifted = binary(self, IR_SHL, quotient, one);
    ir_value next_quotient = binary(self, IR_OR, shifted, convert(self, IR_ZERO_EXTEND, type, fits));
    ir_value next_count = binary(self, IR_SUB, count, number(self, TYPE_I32, 1));
    carry_on(self, quotient, next_quotient);
    carry_on(self, remainder, next_remainder);
    carry_on(self, count, next_count);
    close_loop(self, compare(self, IR_EQ, next_count, number(self, TYPE_I32, 0)));
    return wants_remainder ? next_remainder : next_quotient;
}

/* `sign` is 0 or all ones. */
static ir_value apply_sign(expander *self, ir_value value, ir_value sign)
{
    return binary(self, IR_SUB, binary(self, IR_XOR, value, sign), sign);
}

static ir_value divide(expander *self, ir_op op, ir_value dividend, ir_value divisor)
{
    if (op == IR_UDIV || op == IR_UREM)
        return divide_unsigned(self, dividend, divisor, op == IR_UREM);
    ir_value top = number(self, type_of(self, dividend), type_width(type_of(self, dividend)) - 1);
    ir_value sign = binary(self, IR_ASHR, dividend, top);
    ir_value divisor_sign = binary(self, IR_ASHR, divisor, top);
    dividend = apply_sign(self, dividend, sign);
    ir_value result = divide_unsigned(self, dividend, apply_sign(self, divisor, divisor_sign), op == IR_SREM);
    return apply_sign(self, result, op == IR_SREM ? sign : binary(self, IR_XOR, sign, divisor_sign));
}

static ir_value divide_lanes(expander *self, const ir_node *node)
{
    ir_value result = node->a;
    for (unsigned lane = 0; lane < type_lanes(node->type); lane++) {
        ir_node extract = {.op = IR_EXTRACT_LANE, .type = type_lane(node->type), .a = node->a};
        extract.b = number(self, TYPE_I32, lane);
        ir_value dividend = add(self, extract);
        extract.a = node->b;
        ir_value part = divide(self, node->op, dividend, add(self, extract));
        result = add(self, (ir_node){.op = IR_INSERT_LANE, .type = node->type, .a = result, .b = part, .c = extract.b});
    }
    return result;
}

static ir_value update_by_swapping(expander *self, ir_node update)
{
    type_id bits = type_integer(type_bits(update.type));
    ir_node access = {.op = IR_LOAD, .flags = IR_ATOMIC, .alignment = update.alignment, .type = bits, .a = update.a};
    ir_value first = add(self, access);
    ir_value old = carry_in(self, first, open_loop(self));
    ir_value old_value = convert(self, IR_BITCAST, update.type, old);
    access.op = IR_COMPARE_SWAP;
    access.flags = update.flags | IR_ATOMIC;
    access.b = old;
    update.flags = 0;
    update.a = old_value;
    access.c = convert(self, IR_BITCAST, bits, add(self, update));
    ir_value found = add(self, access);
    carry_on(self, old, found);
    close_loop(self, compare(self, IR_EQ, found, old));
    return old_value;
}

/* Moves the nodes of a block, one by one, to the end of what they have become so far.  Returns the last block. */
static uint32_t expand_block(expander *self, const target *target, uint32_t block)
{
    ir_function *function = self->function;
    ir_block old = function->blocks.items[block];
    function->blocks.items[block].first = function->blocks.items[block].last = NONE;
    self->block = block;
    for (ir_value value = old.first, next; value != NONE; value = next) {
        ir_node node = *ir_node_at(function, value);
        next = node.next;
        self->location = node.location;
        if (needs_expansion(target, &node)) {
            ir_value result = node.op == IR_ATOMIC_UPDATE ? update_by_swapping(self, node)
                              : type_lanes(node.type)     ? divide_lanes(self, &node)
                                                          : divide(self, node.op, node.a, node.b);
            *ir_node_at(function, value) =
                (ir_node){.op = IR_COPY, .type = node.type, .a = result, .location = node.location};
        }
        ir_append(function, self->block, value);
    }
    ir_block *last = &function->blocks.items[self->block];
    *last = (ir_block){last->first, last->last, old.successors, old.successor_count, old.weights};
    return self->block;
}

ir_function *expand_copy(arena *arena, const ir_function *function)
{
    ir_function *copy = arena_copy(arena, function, sizeof *function);
    copy->arena = arena;
    COPY_INTO(arena, copy->nodes);
    COPY_INTO(arena, copy->blocks);
    COPY_INTO(arena, copy->lists);
    return copy;
}

const ir_function *expand_function(arena *arena, const target *target, const ir_function *function)
{
    bool is_needed = false;
    FOR_EACH (const ir_node, node, function->nodes)
        is_needed |= needs_expansion(target, node);
    if (!is_needed)
        return function;
    ir_function *copy = expand_copy(arena, function);
    expander self = {.function = copy};
    uint32_t *last_blocks = NEW_UNSET(arena, uint32_t, function->blocks.count);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        last_blocks[block] = expand_block(&self, target, block);
    FOR_EACH (const ir_node, phi, function->nodes) {
        for (uint32_t i = 0; phi->op == IR_PHI && i < phi->c; i++)
            ir_list_of(copy, phi)[phi->c + i] = last_blocks[ir_list_of(function, phi)[phi->c + i]];
    }
    return copy;
}
