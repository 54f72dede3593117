/* Chooses the instructions for a select: a conditional move, or release 6's selects.
 *
 * Where the processor has neither, the builder has already turned each choice between integers into a mask.  What is
 * left then involves floating point or vectors, and becomes a short branch. */
#include "select/selector.h"

/* How cheaply a conditional move can overwrite this operand. */
static int expendability(const selector *self, ir_value value, ir_value other)
{
    const ir_node *node = node_at(self, value);
    if (node->op == IR_CONSTANT && !ir_constant_of(node))
        return 0;
    /* A counter that may or may not be stepped stays in its register. */
    if (node->op == IR_PHI && node_at(self, other)->op == IR_ADD && node_at(self, other)->a == value)
        return 5;
    if (node->op == IR_PHI)
        return 3 + (self->unit->uses[value] <= 2);
    return node->block == NONE ? 2 : self->unit->uses[value] == 1 ? 4 : 1;
}

static mach_register conditional_move(selector *self, const ir_node *node, mach_class class)
{
    /* By class; to move if the test holds, and if it fails. */
    static const uint16_t on_register[][2] = {
        {OP_MOVN, OP_MOVZ}, {OP_MOVN, OP_MOVZ}, {OP_MOVN_S, OP_MOVZ_S}, {OP_MOVN_D, OP_MOVZ_D}};
    static const uint16_t on_condition[][2] = {
        {OP_MOVT, OP_MOVF}, {OP_MOVT, OP_MOVF}, {OP_MOVT_S, OP_MOVF_S}, {OP_MOVT_D, OP_MOVF_D}};
    bool overwrites_true = expendability(self, node->b, node->c) > expendability(self, node->c, node->b);
    mach_insn insn = {.flags = MACH_TIED};
    insn.uses[overwrites_true ? 0 : 1] = operand(self, node->b);
    insn.uses[overwrites_true ? 1 : 0] = operand(self, node->c);
    if (node_at(self, node->a)->op == IR_FCOMPARE) {
        insn.op = on_condition[class][overwrites_true != select_float_compare(self, node_at(self, node->a), NULL)];
    } else {
        insn.op = on_register[class][overwrites_true];
        insn.uses[2] = operand(self, node->a);
    }
    return define(self, class, insn);
}

static mach_register release6_integer(selector *self, const ir_node *node, mach_class class)
{
    mach_register test = operand(self, node->a);
    mach_register if_true = operand(self, node->b);
    mach_register if_false = operand(self, node->c);
    if (if_true)
        if_true = put_registers(self, class, OP_SELNEZ, if_true, test);
    if (if_false)
        if_false = put_registers(self, class, OP_SELEQZ, if_false, test);
    return if_true && if_false ? put_registers(self, class, OP_OR, if_true, if_false) : if_true | if_false;
}

/* sel.fmt tests bit 0 of its destination. */
static mach_register release6_float(selector *self, const ir_node *node, mach_class class)
{
    mach_insn insn = {.op = class == CLASS_SINGLE ? OP_SEL_S : OP_SEL_D, .flags = MACH_TIED};
    bool is_inverted = false;
    if (node_at(self, node->a)->op == IR_FCOMPARE) {
        is_inverted = select_float_compare(self, node_at(self, node->a), &insn.uses[0]);
    } else {
        mach_register test = operand(self, node->a);
        if (!legal_fits_unsigned(&self->unit->builder, node->a, 1))
            test = put_registers(self, CLASS_WORD, OP_SLTU, REG_ZERO, test);
        insn.uses[0] = put_registers(self, CLASS_SINGLE, OP_MTC1, test, REG_ZERO);
    }
    insn.uses[is_inverted ? 1 : 2] = operand(self, node->b);
    insn.uses[is_inverted ? 2 : 1] = operand(self, node->c);
    return define(self, class, insn);
}

mach_register select_choice(selector *self, const ir_node *node)
{
    mach_class class = class_of(node->type);
    if (is_release6(self) && class != CLASS_VECTOR)
        return (mach_class_is_general(class) ? release6_integer : release6_float)(self, node, class);
    bool is_integer = mach_class_is_general(class) && node_at(self, node->a)->op != IR_FCOMPARE;
    if (target_has(self->target, is_integer ? HAS_INTEGER_MOVE : HAS_CONDITIONAL_MOVE) && class != CLASS_VECTOR)
        return conditional_move(self, node, class);
    mach_insn insn = {.op = MACH_MOVE_IF, .flags = MACH_TIED, .immediate = (int32_t)class};
    insn.uses[0] = operand(self, node->c);
    insn.uses[1] = operand(self, node->a);
    insn.uses[2] = operand(self, node->b);
    return define(self, class, insn);
}
