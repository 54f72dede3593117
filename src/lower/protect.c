/* Implements -fstack-protector.  It decides by GCC's rules whether a function needs a guard word, stores the guard on
 * entry, and checks it before each return. */
#include "lower/protect.h"

#include "ir/edit/emit.h"
#include "plan/runtime.h"

typedef struct protector {
    ir_function *function;
    type_id address;
    ir_value secret, slot; /* the addresses of the two words that must stay equal */
    uint32_t failure;      /* the block that reports an overrun */
} protector;

static bool is_variable(const ir_function *function, ir_value value)
{
    return ir_node_at(function, value)->op == IR_ALLOCA;
}

/* Whether the node does more with a variable's address than load or store through it. */
static bool takes_address(const ir_function *function, const ir_node *node)
{
    for (unsigned i = node->op == IR_LOAD || node->op == IR_STORE; i < ir_ops[node->op].values; i++) {
        if (is_variable(function, node->operands[i]))
            return true;
    }
    for (uint32_t i = 0; ir_has_trait(node, TRAIT_LIST) && i < node->c; i++) {
        if (is_variable(function, ir_list_of(function, node)[i]))
            return true;
    }
    return false;
}

/* GCC's rules for -fstack-protector and its -strong form. */
static bool is_at_risk(const ir_function *function, bool is_strong)
{
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op == IR_ALLOCA && node->variant >= (is_strong ? HOLDS_ARRAY : HOLDS_BUFFER))
            return true;
        if (is_strong && node->block != NONE && takes_address(function, node))
            return true;
    }
    return false;
}

static ir_value append(protector *self, uint32_t block, ir_node node)
{
    return ir_emit(&(ir_cursor){self->function, block, 0}, node);
}

static ir_value add_access(protector *self, uint32_t block, ir_op op, ir_value address, ir_value stored)
{
    ir_node node = {.op = (uint8_t)op, .flags = IR_VOLATILE, .a = address, .b = stored};
    node.alignment = (uint8_t)trailing_zeros(type_width(self->address) / 8);
    node.type = op == IR_LOAD ? self->address : TYPE_VOID;
    return append(self, block, node);
}

static void add_guard(protector *self)
{
    uint32_t size = type_width(self->address) / 8;
    ir_value body = ir_cut_after(self->function, 0, self->function->parameter_count - 1);
    ir_node slot = {.op = IR_ALLOCA, .variant = HOLDS_GUARD, .type = self->address, .c = size};
    slot.alignment = (uint8_t)trailing_zeros(size);
    slot.a = ir_add_node(self->function, ir_constant_node(TYPE_I32, 1));
    self->slot = append(self, 0, slot);
    add_access(self, 0, IR_STORE, self->slot, add_access(self, 0, IR_LOAD, self->secret, 0));
    ir_append_chain(self->function, 0, body);
}

static void add_failure(protector *self, uint32_t routine)
{
    ir_function *function = self->function;
    ir_value callee = ir_add_node(function, (ir_node){.op = IR_ADDRESS, .type = self->address, .a = routine});
    ir_node call = ir_call_node(function, TYPE_VOID, callee, NULL, 0, IR_NO_RETURN | IR_NO_UNWIND | IR_COLD);
    self->failure = ir_add_block(function);
    append(self, self->failure, call);
    append(self, self->failure, (ir_node){.op = IR_UNREACHABLE});
}

/* The check comes just before the return, or before a call that must be the last thing done. */
static void add_check(protector *self, uint32_t block)
{
    ir_function *function = self->function;
    ir_value kept = NONE;
    FOR_EACH_NODE (value, function, block) {
        const ir_node *node = ir_node_at(function, value);
        if (node->next == NONE || (node->op == IR_CALL && (ir_call_of(function, node)->attributes & IR_MUST_TAIL_CALL)))
            break;
        kept = value;
    }
    uint32_t exit = ir_add_block(function);
    ir_append_chain(self->function, exit, ir_cut_after(self->function, block, kept));
    ir_node test = {.op = IR_COMPARE, .variant = IR_EQ, .type = TYPE_I1};
    test.a = add_access(self, block, IR_LOAD, self->slot, 0);
    test.b = add_access(self, block, IR_LOAD, self->secret, 0);
    append(self, block, (ir_node){.op = IR_BRANCH, .a = append(self, block, test)});
    ir_set_successors(function, block, (const uint32_t[]){exit, self->failure}, 2);
}

const ir_function *protect_function(arena *arena, const module_plan *plan, const ir_function *function)
{
    uint32_t attributes = ir_symbol_at(plan->module, function->symbol)->attributes;
    if (!(attributes & (IR_STACK_PROTECT | IR_STACK_PROTECT_STRONG | IR_STACK_PROTECT_ALL)) ||
        (attributes & IR_NAKED) ||
        !((attributes & IR_STACK_PROTECT_ALL) || is_at_risk(function, attributes & IR_STACK_PROTECT_STRONG)))
        return function;
    protector self = {.function = ir_copy_function(arena, function),
                      .address = type_integer(8 * plan->module->pointer_size)};
    self.secret = ir_add_node(
        self.function, (ir_node){.op = IR_ADDRESS, .type = self.address, .a = plan->runtime[RUNTIME_STACK_GUARD]});
    add_guard(&self);
    add_failure(&self, plan->runtime[RUNTIME_STACK_FAILURE]);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (ir_terminator(self.function, block)->op == IR_RETURN)
            add_check(&self, block);
    }
    return self.function;
}
