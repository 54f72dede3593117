/* Supports constrained floating-point operations, which must raise their exceptions in program order even if their
 * results are unused. */
#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

run strict_keep(legaliser *self, run value)
{
    for (uint32_t i = 0, count = count_parts(self, value.type); i < count; i++) {
        ir_value each = part(self, value, i);
        machine_insn(self, TYPE_VOID, (ir_machine){.op = MACH_BARRIER}, &each, 1);
    }
    return value;
}

run strict_compare(legaliser *self, bool signals, run left, run right)
{
    static const uint16_t forms[2][2][2] = {{{OP_C_EQ_S, OP_C_EQ_D}, {OP_C_LT_S, OP_C_LT_D}},
                                            {{OP_CMP_EQ_S, OP_CMP_EQ_D}, {OP_CMP_SLT_S, OP_CMP_SLT_D}}};
    if (type_width(left.type) == 16) {
        left = half_widen(self, left);
        right = half_widen(self, right);
    }
    if (!is_hard_float(self, left.type)) {
        float_compare(self, signals ? IR_LESS : IR_EQUAL, left, right);
    } else if (self->target->cpu->family != FAMILY_R5900) {
        bool makes_mask = target_has(self->target, HAS_RELEASE6);
        ir_machine insn = {.op = forms[makes_mask][signals][left.type == TYPE_F64], .flags = MACH_VOLATILE};
        ir_value operands[] = {part(self, left, 0), part(self, right, 0)};
        machine_insn(self, makes_mask ? left.type : TYPE_VOID, insn, operands, 2);
    }
    return run_filled(self, TYPE_I1, IR_UNDEFINED);
}
