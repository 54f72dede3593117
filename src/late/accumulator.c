/* Keeps a sum of products in HI and LO from one round of a loop to the next.  The selector works a block at a time, so
 * it moves the sum there and back in every round. */
#include "late/state.h"

enum { TO_LOW, TO_HIGH, FROM_LOW, FROM_HIGH, MOVE_COUNT };

static const uint16_t move_ops[MOVE_COUNT] = {OP_MTLO, OP_MTHI, OP_MFLO, OP_MFHI};

static unsigned kind_of_move(const mach_insn *insn)
{
    unsigned kind = 0;
    while (kind < MOVE_COUNT && move_ops[kind] != insn->op)
        kind++;
    return kind;
}

static bool accumulates(const mach_insn *insn)
{
    return insn->op == OP_MADD || insn->op == OP_MADDU || insn->op == OP_MSUB || insn->op == OP_MSUBU;
}

/* Whether the block has the four moves, only multiply-adds between them, and no other use for the sum's registers. */
static bool find_moves(const mach_function *function, const mach_block *block, mach_insn moves[MOVE_COUNT])
{
    const unsigned entered = BIT(TO_LOW) | BIT(TO_HIGH);
    unsigned seen = 0;
    register_set touched = 0;
    FOR_EACH_INSN (insn, block) {
        mach_effects effects = mach_effects_of(function, insn);
        unsigned kind = kind_of_move(insn);
        if (kind < MOVE_COUNT) {
            if ((seen & BIT(kind)) || (kind >= FROM_LOW && (seen & entered) != entered) ||
                (insn->flags & MACH_VOLATILE))
                return false;
            seen |= BIT(kind);
            moves[kind] = *insn;
            continue;
        }
        if (((effects.reads | effects.writes) & BIT(REG_HI_LO)) && (!accumulates(insn) || seen != entered))
            return false;
        touched |= effects.reads | effects.writes;
    }
    return seen == low_mask(MOVE_COUNT) && moves[TO_LOW].uses[0] == moves[FROM_LOW].def &&
           moves[TO_HIGH].uses[0] == moves[FROM_HIGH].def &&
           !(touched & (BIT(moves[FROM_LOW].def) | BIT(moves[FROM_HIGH].def)));
}

static void move_out_of_loop(mach_function *function, uint32_t number, unsigned way_out,
                             const mach_insn moves[MOVE_COUNT])
{
    mach_exit exit = late_block(function, number)->exits[way_out];
    float entries = late_block(function, number)->frequency * exit.probability;
    uint32_t loop = late_split(function, number, 0);
    uint32_t after = late_add_block(function, entries, exit.to);
    mach_block *head = late_block(function, number), *body = late_block(function, loop);
    for (uint32_t i = body->count; i--;) {
        if (kind_of_move(&body->insns[i]) < MOVE_COUNT)
            late_remove(body, i);
    }
    body->exits[way_out].to = after;
    body->exits[!way_out].to = loop;
    body->live_in = head->live_in | BIT(REG_HI_LO);
    head->frequency = entries;
    head->next = NONE;
    late_insert(function, head, 0, &moves[TO_LOW], 2);
    late_insert(function, late_block(function, after), 0, &moves[FROM_LOW], 2);
    late_block(function, after)->live_in |= BIT(REG_HI_LO);
}

void late_keep_sums(mach_function *function)
{
    uint32_t count = function->blocks.count;
    FOR_EACH (const uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        if (block->exit_count != 2 || (block->exits[0].to == *number) == (block->exits[1].to == *number))
            continue;
        mach_insn moves[MOVE_COUNT];
        if (late_ends_in_branch(block) && find_moves(function, block, moves))
            move_out_of_loop(function, *number, block->exits[0].to == *number, moves);
    }
    if (function->blocks.count > count)
        late_survey(function);
}
