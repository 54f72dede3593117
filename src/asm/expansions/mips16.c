/* Expands the macro instructions of MIPS16.  Its comparisons go through $24, so none needs $at. */
#include "asm/expansions/expand.h"

enum { BREAK_DIVISION = 7, ONE_INSTRUCTION = 2 };

/* Emits a MIPS16 row, extended if its last value needs that. */
static void build(assembler *as, isa_op op, int64_t first, int64_t second, int64_t third)
{
    asm_instance instance = {.op = op, .values = {first, second, third}};
    if (isa_rows[op].form & ISA_EXTENDABLE && isa_check(op, instance.values) != NONE)
        instance.op++;
    if (isa_check(instance.op, instance.values) != NONE)
        asm_fail(as, as->statement, "these operands do not suit MIPS16's '%s'", isa_rows[op].mnemonic);
    asm_build_instance(as, instance, 0, (asm_operand){.value = asm_number(first)});
}

void asm_expand_mips16_absolute(assembler *as, const asm_pseudo *pseudo)
{
    build(as, OP_M16_SLTI, pseudo->regs[1], 0, 0);
    if (pseudo->regs[0] != pseudo->regs[1])
        build(as, OP_M16_MOVE_FROM, pseudo->regs[0], pseudo->regs[1], 0);
    build(as, OP_M16_BTEQZ, ONE_INSTRUCTION, 0, 0);
    build(as, OP_M16_NEG, pseudo->regs[0], pseudo->regs[0], 0);
}

void asm_expand_mips16_subtract(assembler *as, const asm_pseudo *pseudo)
{
    int64_t negated = (int64_t)-(uint64_t)pseudo->number;
    build(as, pseudo->op, pseudo->regs[0], pseudo->register_count == 2 ? pseudo->regs[1] : negated, negated);
}

void asm_expand_mips16_multiply(assembler *as, const asm_pseudo *pseudo)
{
    build(as, pseudo->op, pseudo->regs[1], pseudo->regs[2], 0);
    build(as, OP_M16_MFLO, pseudo->regs[0], 0, 0);
}

void asm_expand_mips16_divide(assembler *as, const asm_pseudo *pseudo)
{
    asm_begin_noreorder(as);
    build(as, pseudo->op, pseudo->regs[1], pseudo->regs[2], 0);
    build(as, OP_M16_BNEZ, pseudo->regs[2], ONE_INSTRUCTION, 0);
    build(as, OP_M16_BREAK, BREAK_DIVISION, 0, 0);
    asm_end_noreorder(as);
    build(as, pseudo->variant & REMAINDER ? OP_M16_MFHI : OP_M16_MFLO, pseudo->regs[0], 0, 0);
}

void asm_expand_mips16_branch(assembler *as, const asm_pseudo *pseudo)
{
    bool swapped = pseudo->variant & SWAPPED;
    bool negated = pseudo->variant & NEGATED;
    if (pseudo->has_number) { /* n < x is not x < n + 1 */
        isa_op op = pseudo->op == OP_M16_CMP ? OP_M16_CMPI : pseudo->op == OP_M16_SLT ? OP_M16_SLTI : OP_M16_SLTIU;
        build(as, op, pseudo->regs[0], (int64_t)((uint64_t)pseudo->number + swapped), 0);
        negated ^= swapped;
    } else {
        build(as, pseudo->op, pseudo->regs[swapped], pseudo->regs[!swapped], 0);
    }
    asm_build_instance(as, (asm_instance){.op = negated ? OP_M16_BTEQZ : OP_M16_BTNEZ}, 0, pseudo->address);
}
