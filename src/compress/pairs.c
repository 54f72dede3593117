/* Combines two adjacent microMIPS instructions into one: two moves into movep, and two loads or stores into lwp or
 * swp. */
#include "compress/state.h"

/* Neither move may read what the other writes, so that their order does not matter. */
static bool join_moves(mach_insn *joined, const mach_insn *first, const mach_insn *second)
{
    if (first->op != OP_MM_MOVE16 || second->op != OP_MM_MOVE16 || first->def == second->uses[0] ||
        second->def == first->uses[0])
        return false;
    *joined = (mach_insn){.def = first->def, .uses = {first->uses[0], second->uses[0], second->def}};
    return compress_try(joined, OP_MM_MOVEP);
}

static bool is_word_load(const mach_insn *insn)
{
    return insn->op == OP_MM_LW || insn->op == OP_MM_LW16 || insn->op == OP_MM_LWSP;
}

static bool is_word_store(const mach_insn *insn)
{
    return insn->op == OP_MM_SW || insn->op == OP_MM_SW16 || insn->op == OP_MM_SWSP;
}

/* `low` must have both the lower address and the lower register. */
static bool join_accesses(mach_insn *joined, const mach_insn *low, const mach_insn *high)
{
    bool loads = is_word_load(low) && is_word_load(high), stores = is_word_store(low) && is_word_store(high);
    if (!(loads || stores) || low->modifier || high->modifier || ((low->flags | high->flags) & MACH_VOLATILE) ||
        isa_size(low->op) + isa_size(high->op) <= 4 || high->immediate != low->immediate + 4)
        return false;
    mach_register base = low->uses[stores], reg = loads ? low->def : low->uses[0];
    if (high->uses[stores] != base || (loads ? high->def : high->uses[0]) != reg + 1 ||
        (loads && (base == reg || base == reg + 1)))
        return false;
    *joined = *low;
    return compress_try(joined, loads ? OP_MM_LWP : OP_MM_SWP);
}

static bool join(mach_insn *first, const mach_insn *second)
{
    mach_insn joined;
    if (!join_moves(&joined, first, second) && !join_moves(&joined, second, first) &&
        !join_accesses(&joined, first, second) && !join_accesses(&joined, second, first))
        return false;
    joined.location = first->location;
    *first = joined;
    return true;
}

void compress_join_pairs(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < code->count; i++) {
        bool is_in_slot = kept && mach_row_has(&code->items[kept - 1], ISA_DELAY_SLOT);
        code->items[kept] = code->items[i];
        if (!is_in_slot && i + 1 < code->count && join(&code->items[kept], &code->items[i + 1]))
            i++;
        kept++;
    }
    code->count = kept;
}
