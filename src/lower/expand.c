/* Rewrites operations as loops in a copy of the function: a division too wide for libgcc becomes a shift-and-subtract
 * loop, and an atomic update with no ll/sc sequence of its own becomes a compare-and-swap loop. */
#include "lower/expand.h"

#include "ir/edit/emit.h"

static bool needs_expansion(const target *target, const ir_node *node)
{
    if (ir_has_trait(node, TRAIT_DIVISION))
        return type_width(node->type) > 16 * target_word_size(target) && node->block != NONE;
    return node->op == IR_ATOMIC_UPDATE &&
           (node->variant > UPDATE_XOR || type_bits(node->type) > 8 * target_word_size(target) ||
            !target_has(target, HAS_LINKED_LOAD));
}

/* Returns the block from which the new loop is entered. */
static uint32_t open_loop(ir_cursor *self)
{
    uint32_t before = self->block;
    uint32_t loop = ir_add_block(self->function);
    ir_emit_jump(self, loop);
    self->block = loop;
    return before;
}

static ir_value carry_in(ir_cursor *self, ir_value first, uint32_t before)
{
    uint32_t list = ir_add_items(self->function, (const uint32_t[]){first, NONE, before, self->block}, 4);
    return ir_emit(self, (ir_node){.op = IR_PHI, .type = ir_type_of(self->function, first), .b = list, .c = 2});
}

static void carry_on(ir_cursor *self, ir_value phi, ir_value next)
{
    ir_list_of(self->function, ir_node_at(self->function, phi))[1] = next;
}

static void close_loop(ir_cursor *self, ir_value is_done)
{
    uint32_t after = ir_add_block(self->function);
    ir_emit_end(self, (ir_node){.op = IR_BRANCH, .a = is_done}, (const uint32_t[]){after, self->block}, 2);
    self->block = after;
}

/* Restoring division, a bit at a time.  The quotient enters the dividend's place from below. */
static ir_value divide_unsigned(ir_cursor *self, ir_value dividend, ir_value divisor, bool wants_remainder)
{
    type_id type = ir_type_of(self->function, dividend);
    ir_value zero = ir_integer(self->function, type, 0);
    ir_value one = ir_integer(self->function, type, 1);
    ir_value top = ir_integer(self->function, type, type_width(type) - 1);
    ir_value bits = ir_integer(self->function, TYPE_I32, type_width(type));
    uint32_t before = open_loop(self);
    ir_value quotient = carry_in(self, dividend, before);
    ir_value remainder = carry_in(self, zero, before);
    ir_value count = carry_in(self, bits, before);

    ir_value doubled = ir_emit_binary(self, IR_SHL, remainder, one);
    ir_value trial = ir_emit_binary(self, IR_OR, doubled, ir_emit_binary(self, IR_LSHR, quotient, top));
    ir_value overflows = ir_emit_compare(self, IR_LT, remainder, zero);
    ir_value fits = ir_emit_binary(self, IR_OR, overflows, ir_emit_compare(self, IR_UGE, trial, divisor));
    ir_value next_remainder = ir_emit_select(self, fits, ir_emit_binary(self, IR_SUB, trial, divisor), trial);
    ir_value shifted = ir_emit_binary(self, IR_SHL, quotient, one);
    ir_value next_quotient = ir_emit_binary(self, IR_OR, shifted, ir_emit_cast(self, IR_ZERO_EXTEND, type, fits));
    ir_value next_count = ir_emit_binary(self, IR_SUB, count, ir_integer(self->function, TYPE_I32, 1));
    carry_on(self, quotient, next_quotient);
    carry_on(self, remainder, next_remainder);
    carry_on(self, count, next_count);
    close_loop(self, ir_emit_compare(self, IR_EQ, next_count, ir_integer(self->function, TYPE_I32, 0)));
    return wants_remainder ? next_remainder : next_quotient;
}

/* `sign` is 0 or all ones. */
static ir_value apply_sign(ir_cursor *self, ir_value value, ir_value sign)
{
    return ir_emit_binary(self, IR_SUB, ir_emit_binary(self, IR_XOR, value, sign), sign);
}

static ir_value divide(ir_cursor *self, ir_op op, ir_value dividend, ir_value divisor)
{
    if (op == IR_UDIV || op == IR_UREM)
        return divide_unsigned(self, dividend, divisor, op == IR_UREM);
    ir_value top = ir_integer(self->function, ir_type_of(self->function, dividend),
                              type_width(ir_type_of(self->function, dividend)) - 1);
    ir_value sign = ir_emit_binary(self, IR_ASHR, dividend, top);
    ir_value divisor_sign = ir_emit_binary(self, IR_ASHR, divisor, top);
    dividend = apply_sign(self, dividend, sign);
    ir_value result = divide_unsigned(self, dividend, apply_sign(self, divisor, divisor_sign), op == IR_SREM);
    return apply_sign(self, result, op == IR_SREM ? sign : ir_emit_binary(self, IR_XOR, sign, divisor_sign));
}

static ir_value divide_lanes(ir_cursor *self, const ir_node *node)
{
    ir_value result = node->a;
    for (unsigned lane = 0; lane < type_lanes(node->type); lane++) {
        ir_node extract = {.op = IR_EXTRACT_LANE, .type = type_lane(node->type), .a = node->a};
        extract.b = ir_integer(self->function, TYPE_I32, lane);
        ir_value dividend = ir_emit(self, extract);
        extract.a = node->b;
        ir_value part = divide(self, node->op, dividend, ir_emit(self, extract));
        result =
            ir_emit(self, (ir_node){.op = IR_INSERT_LANE, .type = node->type, .a = result, .b = part, .c = extract.b});
    }
    return result;
}

static ir_value update_by_swapping(ir_cursor *self, ir_node update)
{
    type_id bits = type_integer(type_bits(update.type));
    ir_node access = {.op = IR_LOAD, .flags = IR_ATOMIC, .alignment = update.alignment, .type = bits, .a = update.a};
    ir_value first = ir_emit(self, access);
    ir_value old = carry_in(self, first, open_loop(self));
    ir_value old_value = ir_emit_cast(self, IR_BITCAST, update.type, old);
    access.op = IR_COMPARE_SWAP;
    access.flags = update.flags | IR_ATOMIC;
    access.b = old;
    update.flags = 0;
    update.a = old_value;
    access.c = ir_emit_cast(self, IR_BITCAST, bits, ir_emit(self, update));
    ir_value found = ir_emit(self, access);
    carry_on(self, old, found);
    close_loop(self, ir_emit_compare(self, IR_EQ, found, old));
    return old_value;
}

/* Moves the nodes of a block, one by one, to the end of what they have become so far.  Returns the last block. */
static uint32_t expand_block(ir_cursor *self, const target *target, uint32_t block)
{
    ir_function *function = self->function;
    ir_block old = function->blocks.items[block];
    self->block = block;
    FOR_EACH_IN_CHAIN (value, function, ir_cut_after(function, block, NONE)) {
        ir_node node = *ir_node_at(function, value);
        self->location = node.location;
        if (needs_expansion(target, &node)) {
            ir_value result = node.op == IR_ATOMIC_UPDATE ? update_by_swapping(self, node)
                              : type_lanes(node.type)     ? divide_lanes(self, &node)
                                                          : divide(self, node.op, node.a, node.b);
            ir_replace(function, value, result);
        }
        ir_append(function, self->block, value);
    }
    ir_block *last = &function->blocks.items[self->block];
    *last = (ir_block){last->first, last->last, old.successors, old.successor_count, old.weights, 0};
    return self->block;
}

const ir_function *expand_function(arena *arena, const target *target, const ir_function *function)
{
    bool is_needed = false;
    FOR_EACH (const ir_node, node, function->nodes)
        is_needed |= needs_expansion(target, node);
    if (!is_needed)
        return function;
    ir_function *copy = ir_copy_function(arena, function);
    ir_cursor self = {.function = copy};
    uint32_t *last_blocks = NEW_UNSET(arena, uint32_t, function->blocks.count);
    for (uint32_t block = 0; block < function->blocks.count; block++)
        last_blocks[block] = expand_block(&self, target, block);
    FOR_EACH (const ir_node, phi, function->nodes) {
        for (uint32_t i = 0; phi->op == IR_PHI && i < phi->c; i++)
            ir_list_of(copy, phi)[phi->c + i] = last_blocks[ir_list_of(function, phi)[phi->c + i]];
    }
    return copy;
}
