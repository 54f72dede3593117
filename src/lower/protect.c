/* Implements -fstack-protector.  A function that needs a guard word stores it on entry, and checks it before each
 * return. */
#include "lower/protect.h"

#include "ir/edit/emit.h"

typedef struct protector {
    ir_function *function;
    type_id address;
    ir_value secret, slot; /* the addresses of the two words that must stay equal */
    uint32_t failure;      /* the block that reports an overrun */
} protector;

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

static ir_value address_of(protector *self, uint32_t symbol)
{
    return ir_add_node(self->function, (ir_node){.op = IR_ADDRESS, .type = self->address, .a = symbol});
}

static void add_failure(protector *self, const stack_protector *symbols)
{
    ir_function *function = self->function;
    ir_value name = symbols->names ? address_of(self, symbols->names[function->symbol]) : NONE;
    ir_node call = ir_call_node(function, TYPE_VOID, address_of(self, symbols->handler), &name, name != NONE,
                                IR_NO_RETURN | IR_NO_UNWIND | IR_COLD);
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
    if (!protector_guards(ir_symbol_at(plan->module, function->symbol)))
        return function;
    protector self = {.function = ir_copy_function(arena, function),
                      .address = type_integer(8 * plan->module->pointer_size)};
    self.secret = address_of(&self, plan->protector.secret);
    add_guard(&self);
    add_failure(&self, &plan->protector);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (ir_terminator(self.function, block)->op == IR_RETURN)
            add_check(&self, block);
    }
    return self.function;
}
