/* Reads registers, decimal numbers, labels and values under a %operator straight into the operands of a row. */
#include "asm/instructions/plain.h"

static bool read_register(assembler *as, const char **at, const isa_operand *operand, int64_t *value)
{
    isa_register reg;
    if (!asm_scan_numbered_register(as, at, &reg)) {
        const char *start = *at;
        *at = asm_skip(start, CHARACTER_IN_NAME);
        reg = isa_find_register(start, (size_t)(*at - start), as->options.abi);
    }
    *value = reg.number;
    return reg.classes >> operand->class & 1 && operand->class != ISA_MDMX;
}

static bool starts_symbolic(const char *at, const isa_operand *operand)
{
    if (operand->type == ISA_INTEGER)
        return *at == '%' && operand->flags & ISA_RELOCATABLE && operand->width >= 16;
    bool may_be_register = *at == '$' && at[1] != 'B' && at[1] != 'L'; /* compilers name their labels so */
    return operand->type == ISA_BRANCH && asm_is(*at, CHARACTER_IN_NAME) && !may_be_register;
}

bool asm_match_plainly(assembler *as, asm_instance *instance, asm_operand *symbolic)
{
    const isa_row *row = &isa_rows[instance->op];
    const char *at = as->at;
    instance->symbolic = NULL;
    instance->was_short = false;
    for (unsigned i = 0; row->operands[i]; i++) {
        const isa_operand *operand = isa_operand_of(row->operands[i]);
        bool is_base = operand->syntax == SYNTAX_BASE;
        if ((!is_base && operand->syntax != SYNTAX_COMMA) || (i && *at++ != (is_base ? '(' : ',')))
            return false;
        at = asm_skip(at, CHARACTER_SPACE);
        if (operand->type == ISA_REGISTER) {
            if (!read_register(as, &at, operand, &instance->values[i]) || (is_base && *at++ != ')'))
                return false;
        } else if (starts_symbolic(at, operand)) {
            as->at = at;
            *symbolic = *at == '%' ? asm_read_operand(as) : (asm_operand){.value = asm_read_value(as)};
            at = as->at;
            instance->values[i] = 0;
            instance->symbolic = symbolic;
            instance->symbolic_index = i;
            continue;
        } else if (operand->type != ISA_INTEGER || !asm_scan_plain_number(&at, &instance->values[i])) {
            return false;
        }
        if (!asm_operand_accepts(operand, instance->values, i))
            return false;
    }
    as->at = at;
    return asm_at_end(as) && !(row->effects & ISA_CALLS && asm_check_call(instance));
}
