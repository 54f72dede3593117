/* Splits a multiply-add whose addend is ready later than its factors.
 *
 * madd.fmt rounds twice, so a separate multiplication and addition give the same result.  The pair has the same latency
 * from the factors, but only half the latency from the addend.  In a sum of products the addend is on the critical
 * path, so the pair is faster. */
#include "late/schedule/schedule.h"

typedef struct halves {
    uint16_t whole, multiply, add;
} halves;

static const halves *halves_of(const mach_insn *insn)
{
    static const halves table[] = {{OP_MADD_S, OP_MUL_S, OP_ADD_S},
                                   {OP_MADD_D, OP_MUL_D, OP_ADD_D},
                                   {OP_MSUB_S, OP_MUL_S, OP_SUB_S},
                                   {OP_MSUB_D, OP_MUL_D, OP_SUB_D}};
    for (unsigned i = 0; i < COUNT_OF(table); i++)
        if (table[i].whole == insn->op)
            return &table[i];
    return NULL;
}

/* A register for the product: the result's, unless that still holds the addend.  REG_ZERO if there is none. */
static mach_register product_register(mach_function *function, const mach_insn *insn, register_set busy)
{
    if (insn->def != insn->uses[0])
        return insn->def;
    register_set free = late_spare_registers(function) & FLOAT_REGISTERS & ~busy & ~BIT(insn->def);
    function->written |= free & -free;
    return free ? trailing_zeros(free) : REG_ZERO;
}

void late_split_multiply_adds(mach_function *function, mach_block *block, const register_set *live)
{
    const uint8_t *latencies = function->late->latencies;
    /* When each result could be ready if only its operands mattered. */
    uint32_t ready[FIRST_VIRTUAL] = {0};
    late_writer writer = late_begin(function);
    for (uint32_t i = 0; i < block->count; i++) {
        const mach_insn *insn = &block->insns[i];
        const halves *parts = halves_of(insn);
        uint32_t addend = ready[insn->uses[0]], factors = MAX(ready[insn->uses[1]], ready[insn->uses[2]]);
        uint32_t start = MAX(addend, factors), latency = latencies[mach_effects_of(function, insn).timing];
        mach_register product = REG_ZERO;
        if (parts && addend > factors + 1 && !(insn->flags & MACH_IN_SLOT))
            product = product_register(function, insn, live[i + 1]);
        if (product == REG_ZERO) {
            late_put_insn(&writer, insn);
        } else {
            writer.location = insn->location;
            late_put(&writer, parts->multiply, product, insn->uses[1], insn->uses[2], 0)->flags = insn->flags;
            late_put(&writer, parts->add, insn->def, product, insn->uses[0], 0)->flags = insn->flags;
            start = MAX(addend, factors + latencies[TIMING_FP_MULTIPLY]);
            latency = latencies[TIMING_FP_ADD];
        }
        ready[insn->def] = start + latency;
        ready[REG_ZERO] = 0;
    }
    late_commit(&writer, block);
}
