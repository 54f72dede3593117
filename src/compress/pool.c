/* The literal pool of a MIPS16 function.  The addresses and large constants that the function loads are placed after
 * its code, each only once.  So is the word from which position-independent code derives $gp.
 *
 * Before this step, such a load refers to the value itself.  Afterwards it refers to the label of the value's word in
 * the pool, and its immediate is that word's distance from the end of the code, counted in instructions. */
#include "base/name_map.h"
#include "compress/state.h"

typedef struct pool_key {
    uint32_t reference;
    int32_t immediate;
} pool_key;

void compress_add_pool(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    insn_vector pool = {0};
    name_map places = {0};
    late_writer writer = {function, &pool, 0};
    FOR_EACH (mach_insn, insn, *code) {
        if (insn->op == OP_M16_LA && insn->modifier == MOD_GP_REL) {
            late_put_label(&writer, late_new_label(function));
            late_modify(insn, MOD_NONE, LAST(pool).reference);
            late_modify(late_put(&writer, MACH_WORD, REG_ZERO, REG_ZERO, REG_ZERO, 0), MOD_GP_REL, insn->reference);
        }
        if (insn->op != OP_M16_LW_LABEL)
            continue;
        const char *key = arena_copy(function->arena, &(pool_key){insn->reference, insn->immediate}, sizeof(pool_key));
        name_entry *entry = name_map_entry(&places, function->arena, key, sizeof(pool_key));
        if (entry->value == NONE) {
            entry->value = pool.count;
            late_put_label(&writer, late_new_label(function));
            late_modify(late_put(&writer, MACH_WORD, REG_ZERO, REG_ZERO, REG_ZERO, insn->immediate),
                        insn->reference ? MOD_WORD : MOD_NONE, insn->reference);
        }
        insn->reference = pool.items[entry->value].reference;
        insn->immediate = (int32_t)entry->value + 1;
    }
    if (!pool.count)
        return;
    FOR_EACH (mach_insn, insn, *code)
        if (insn->op == OP_M16_LW_LABEL)
            insn->immediate = (int32_t)pool.count - insn->immediate;
    PUSH(function->arena, *code, (mach_insn){.op = MACH_ALIGN});
    FOR_EACH (const mach_insn, insn, pool)
        PUSH(function->arena, *code, *insn);
}

void compress_put_unpooled(late_writer *writer, mach_register def, const mach_insn *word)
{
    mach_insn high = {.op = OP_M16_LI_X, .def = def, .immediate = word->immediate, .location = writer->location};
    mach_insn low = high;
    low.op = OP_M16_ADDIU2_X;
    low.flags = MACH_TIED;
    low.uses[0] = def;
    if (word->reference) {
        late_modify(&high, MOD_HI, word->reference);
        late_modify(&low, MOD_LO, word->reference);
    } else {
        high.immediate = (int32_t)(((uint32_t)word->immediate + 0x8000) >> 16);
        low.immediate = (int32_t)sign_extend((uint32_t)word->immediate, 16);
    }
    compress_try(&high, OP_M16_LI);
    compress_try(&low, OP_M16_ADDIU2);
    late_put_insn(writer, &high);
    late_put(writer, OP_M16_SLL_X, def, def, REG_ZERO, 16);
    late_put_insn(writer, &low);
}
