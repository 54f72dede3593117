/* The size of each kind of node on MIPS, delay slots and likely moves included. */
#include "analysis/cost.h"

#include "analysis/effects.h"

enum { HALF_WORD = COST_WORD / 2, LIBRARY_CALL = 6 * COST_WORD };

typedef struct estimator {
    const ir_module *module;
    const target *target;
    const ir_function *function;
} estimator;

static uint32_t registers_for(const estimator *self, type_id type)
{
    enum { MOST = 64 };
    unsigned word = target_word_size(self->target);
    if (type_is_aggregate(type))
        return (uint32_t)MIN(type_size(&self->module->types, type) / word, MOST);
    if (type_is_float(type) && self->target->float_abi == FLOAT_HARD)
        return MAX(type_lanes(type), 1);
    return MIN((type_width(type) + 8 * word - 1) / (8 * word) * MAX(type_lanes(type), 1), MOST);
}

/* What it takes to have a constant at hand.  Uses often share it, so this is less than its full price. */
static uint32_t cost_of_operand(const estimator *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->function, value);
    if (node->op == IR_ADDRESS)
        return COST_WORD;
    return node->op == IR_CONSTANT && !fits_signed(ir_constant_of(node), 17) ? COST_WORD : 0;
}

static uint32_t cost_of_real_call(const estimator *self, const ir_node *call)
{
    uint32_t callee = direct_callee(self->function, call);
    const ir_symbol *symbol = callee == NONE ? NULL : ir_symbol_at(self->module, callee);
    bool is_near = symbol && (ir_is_local(symbol) || (symbol->is_defined && symbol->is_dso_local && !symbol->is_odr));
    /* Any other call in PIC loads $t9 from the GOT, and may have to restore $gp. */
    uint32_t cost = is_near || !self->target->pic ? 3 * HALF_WORD : 3 * COST_WORD;
    for (uint32_t i = 0; i < call->c; i++) {
        ir_value argument = ir_list_of(self->function, call)[i];
        cost += 3 * registers_for(self, ir_type_of(self->function, argument));
        cost += cost_of_operand(self, argument);
    }
    return cost + (call->type == TYPE_VOID ? 0 : HALF_WORD);
}

static uint32_t cost_of_block_operation(const estimator *self, const ir_node *call)
{
    const ir_node *size = ir_node_at(self->function, ir_list_of(self->function, call)[BLOCK_SIZE]);
    uint64_t words = size->op == IR_CONSTANT ? (uint64_t)ir_constant_of(size) / target_word_size(self->target) : NONE;
    return words > 12 ? LIBRARY_CALL : (uint32_t)(words + 1) * COST_WORD * (is_fill(call) ? 1 : 2);
}

/* Counts a word for each statement that is not a directive, and one more for moving operands or filling a delay slot.
 */
static uint32_t cost_of_assembly(const char *text)
{
    uint32_t words = 0;
    while (*(text += strspn(text, " \t\n;"))) {
        size_t word = strcspn(text, " \t\n;:");
        bool is_label = text[word] == ':';
        words += !is_label && *text != '.' && *text != '#';
        text += is_label ? word + 1 : strcspn(text, *text == '#' ? "\n" : "\n;");
    }
    return words ? (words + 1) * COST_WORD : 0;
}

static uint32_t cost_of_call(const estimator *self, const ir_node *call)
{
    const ir_node *callee = ir_node_at(self->function, call->a);
    if (callee->op == IR_ASSEMBLY)
        return cost_of_assembly(self->function->assemblies.items[callee->a].text);
    if (!call->variant)
        return cost_of_real_call(self, call);
    if (is_block_operation(self->function, call))
        return cost_of_block_operation(self, call);
    switch (ir_intrinsic_family(call->variant)) {
    case FAMILY_NO_CODE:
    case FAMILY_IDENTITY:
    case FAMILY_CONSTANT: return 0;
    case FAMILY_MATH: return call->variant == INTRINSIC_FABS ? 2 * COST_WORD : LIBRARY_CALL;
    default: return 2 * COST_WORD * MAX(registers_for(self, call->type), 1);
    }
}

static uint32_t cost_of_operation(const estimator *self, const ir_node *node)
{
    type_id type =
        ir_ops[node->op].values ? ir_type_of(self->function, node->operands[node->op == IR_STORE]) : TYPE_I32;
    uint32_t registers =
        MAX(registers_for(self, node->op == IR_LOAD ? TYPE_I8 : type), registers_for(self, node->type));
    bool is_float = !ir_has_trait(node, TRAIT_MEMORY) && (type_is_float(type) || type_is_float(node->type));
    if (is_float && self->target->float_abi == FLOAT_SOFT)
        return LIBRARY_CALL;
    uint32_t cost = COST_WORD * MAX(registers, 1);
    if (ir_has_trait(node, TRAIT_DIVISION))
        cost *= 3;
    else if (registers > 1 && !ir_has_trait(node, TRAIT_MEMORY | TRAIT_BITWISE | TRAIT_CONVERSION))
        cost *= 2;
    for (unsigned i = 0; i < ir_ops[node->op].values; i++)
        cost += cost_of_operand(self, node->operands[i]);
    return cost;
}

static uint32_t cost_of_compare(const estimator *self, const ir_node *node)
{
    const ir_node *right = ir_node_at(self->function, node->b);
    /* A branch tests these by itself. */
    bool is_free = right->op == IR_CONSTANT ? !ir_constant_of(right) : node->variant == IR_EQ || node->variant == IR_NE;
    return is_free && registers_for(self, right->type) == 1 ? 0 : cost_of_operation(self, node);
}

uint32_t cost_of_node(const ir_module *module, const target *target, const ir_function *function, const ir_node *node)
{
    const estimator self = {module, target, function};
    switch (node->op) {
    case IR_PARAMETER:
    case IR_BINDING:
    case IR_COPY:
    case IR_FREEZE:
    case IR_ALLOCA:
    case IR_OFFSET:
    case IR_TRUNCATE:
    case IR_BUILD:
    case IR_EXTRACT_MEMBER:
    case IR_INSERT_MEMBER:
    case IR_INVOKED:
    case IR_RETURN:
    case IR_UNREACHABLE: return 0;
    case IR_ZERO_EXTEND:
    case IR_SIGN_EXTEND: return ir_node_at(function, node->a)->op == IR_LOAD ? 0 : HALF_WORD;
    case IR_PHI: return HALF_WORD * node->c / 2;
    case IR_JUMP: return HALF_WORD;
    case IR_BRANCH: return 3 * HALF_WORD;
    case IR_SWITCH: return COST_WORD * MIN(2 * node->c + 1, 10);
    case IR_COMPARE: return cost_of_compare(&self, node);
    case IR_INDEX: return COST_WORD * (node->c == 1 ? 1 : 2) + cost_of_operand(&self, node->a);
    case IR_SELECT: return 2 * COST_WORD * registers_for(&self, node->type);
    case IR_CALL: return cost_of_call(&self, node);
    case IR_LANDING_PAD:
    case IR_RESUME: return 3 * COST_WORD;
    case IR_ATOMIC_UPDATE:
    case IR_COMPARE_SWAP: return 8 * COST_WORD;
    default: return cost_of_operation(&self, node);
    }
}

uint32_t cost_of_block(const ir_module *module, const target *target, const ir_function *function, uint32_t block)
{
    uint32_t cost = 0;
    FOR_EACH_NODE (value, function, block)
        cost += cost_of_node(module, target, function, ir_node_at(function, value));
    return cost;
}
