/* The `slots` pass, which adds the jumps that the block order needs and fills delay slots.
 *
 * A slot can be filled from before the branch, from its target or from the fall-through block, and a call's slot also
 * from after the call.  Each candidate, or `offer`, is valued by the cycles and size that it saves over a nop, and the
 * best one wins.
 *
 * If other edges also enter the target, the chosen instruction is split off into a block of its own, which this branch
 * then skips.  That block disappears once all of its predecessors skip it.
 *
 * A slot that cannot be filled is left empty here.  late_finish gives it a nop, or makes the branch compact. */
#include "late/memory.h"
#include "late/schedule/hazards.h"
#include "late/schedule/motion.h"
#include "late/schedule/pipeline.h"

enum { REACH_BACK = 8, LEAD_IN = 4, FOLLOW_ON = 2 };
/* For taking instructions across a branch from a block that others enter too.  The price is in words. */
enum { MOST_PULLS = 2, PULL_PRICE = 2, SHORT_FOLLOWER = 3 };

typedef enum source { FROM_NOWHERE, FROM_ABOVE, FROM_BELOW, FROM_TARGET, FROM_TARGET_ANNULLED, FROM_FOLLOWER } source;

typedef struct offer {
    source source;
    uint32_t index;     /* in the block that it comes from */
    int32_t adjustment; /* of its offset */
    float worth;
} offer;

static void consider(offer *best, offer other)
{
    if (other.worth > best->worth)
        *best = other;
}

/* The instructions before a transfer, as far back as they have been looked at. */
typedef struct approach {
    const mach_function *function;
    const mach_block *block;
    uint32_t transfer;
    mach_effects effects[REACH_BACK + LEAD_IN + 1]; /* by distance; the transfer's first */
    uint32_t known;
} approach;

static const mach_insn *insn_at(const approach *self, uint32_t distance)
{
    return &self->block->insns[self->transfer - distance];
}

/* Whether there is an instruction at this distance, which is at most one more than any asked for before. */
static bool look_back(approach *self, uint32_t distance)
{
    if (distance < self->known)
        return true;
    if (distance > self->transfer || (insn_at(self, distance)->flags & MACH_IN_SLOT))
        return false;
    self->effects[distance] = mach_effects_of(self->function, insn_at(self, distance));
    if (self->effects[distance].traits & TRAIT_FIXED)
        return false;
    self->known++;
    return true;
}

/* Whether an instruction can move down past the transfer.  It may pass increments of its base. */
static bool can_sink(const approach *self, uint32_t distance, int32_t *adjustment)
{
    const mach_insn *insn = insn_at(self, distance);
    mach_effects effects = self->effects[distance];
    late_access access = late_access_of(insn, effects);
    if (late_depends(effects, self->effects[0]) || !late_fits_slot(self->function, insn, effects))
        return false;
    for (uint32_t i = distance; --i;) {
        const mach_insn *later = insn_at(self, i);
        if (late_depends(effects, self->effects[i])) {
            if (!late_is_adjustable(insn) || !late_is_increment(self->function, later) || later->def != access.base ||
                insn->def == access.base)
                return false;
            access.offset -= later->immediate;
        } else if (access.traits) {
            late_access other = late_access_of(later, self->effects[i]);
            if (other.traits && late_accesses_conflict(&access, &other))
                return false;
        }
    }
    *adjustment = access.offset - insn->immediate;
    return true;
}

/* The cycles that the code around the transfer takes with the instruction at `moved` in the slot, or for 0 a nop. */
static uint32_t time_approach(const approach *self, uint32_t start, uint32_t moved)
{
    const mach_block *block = self->block;
    pipeline pipe;
    pipeline_start(&pipe, self->function);
    for (uint32_t i = start; i; i--)
        if (i != moved)
            pipeline_issue(&pipe, &self->effects[i]);
    pipeline_issue(&pipe, &self->effects[0]);
    pipeline_issue(&pipe, moved ? &self->effects[moved] : &(mach_effects){0});
    if (!mach_row_has(insn_at(self, 0), ISA_TRANSFERS))
        return pipe.now;
    bool falls = block->exit_count == 2 && block->exits[1].probability > block->exits[0].probability;
    const mach_block *next = late_successor(self->function, block, falls);
    for (uint32_t i = 0; i < MIN(next->count, FOLLOW_ON); i++) {
        mach_effects effects = mach_effects_of(self->function, &next->insns[i]);
        pipeline_issue(&pipe, &effects);
    }
    return pipe.now;
}

/* The cycles that moving an instruction into the slot saves: 1, less the stalls that it had been hiding. */
static int cycles_saved(approach *self, uint32_t distance)
{
    uint32_t start = distance;
    while (start < distance + LEAD_IN && look_back(self, start + 1))
        start++;
    for (uint32_t i = 1; i <= start; i++)
        if (self->function->late->latencies[self->effects[i].timing] > (i > distance ? i - distance : 1))
            return (int)time_approach(self, start, 0) - (int)time_approach(self, start, distance);
    return 1;
}

static offer offer_from_above(const mach_function *function, const mach_block *block, uint32_t transfer)
{
    approach self;
    self.function = function;
    self.block = block;
    self.transfer = transfer;
    self.effects[0] = late_transfer_effects(function, &block->insns[transfer]);
    self.known = 1;
    offer best = {0};
    for (uint32_t distance = 1; distance <= REACH_BACK && look_back(&self, distance); distance++) {
        int32_t adjustment;
        if (!can_sink(&self, distance, &adjustment))
            continue;
        int cycles = cycles_saved(&self, distance);
        consider(&best, (offer){FROM_ABOVE, transfer - distance, adjustment,
                                (float)cycles * block->frequency + function->late->word_price});
        if (cycles > 0)
            break;
    }
    return best;
}

/* Work on registers that a call preserves can be done before it as well as after. */
static offer offer_from_below(mach_function *function, const mach_block *block, uint32_t call)
{
    mach_effects effects = mach_effects_of(function, &block->insns[call]);
    /* A callee keeps only the low half of a vector. */
    register_set preserved = function->callee_saved & (function->has_vectors ? GENERAL_REGISTERS : UINT64_MAX);
    late_demand wanted = {
        true, effects.reads | effects.writes | ~preserved, {.writes = effects.writes | late_variable_gp(function)}};
    uint32_t index =
        function->frame.calls_returns_twice ? NONE : late_find_hoistable(function, block, call + 1, wanted);
    if (index == NONE || (mach_row_has(&block->insns[index], ISA_LOADS) && !(block->insns[index].flags & MACH_STACK)))
        return (offer){0};
    return (offer){FROM_BELOW, index, 0, block->frequency + function->late->word_price};
}

static offer offer_from_exit(mach_function *function, const mach_block *block, source source, float rival)
{
    unsigned exit = source == FROM_FOLLOWER;
    const mach_block *from = late_successor(function, block, exit);
    float price = function->late->word_price, cycles = block->frequency * block->exits[exit].probability;
    float worth = cycles + (late_is_private(from) ? price : 0);
    /* What is split from a follower moves out of line, where the others who enter it may need a jump back. */
    if (source == FROM_FOLLOWER && !late_is_private(from))
        worth = late_is_anchored(from) ? 0 : cycles - MAX(from->frequency - cycles, 0) / 2 - price;
    if (worth <= rival)
        return (offer){0};
    late_demand wanted = {.is_speculative = block->exit_count == 2 && source != FROM_TARGET_ANNULLED};
    if (wanted.is_speculative)
        wanted.live = late_successor(function, block, !exit)->live_in;
    uint32_t index = late_find_hoistable(function, from, 0, wanted);
    if (index == NONE || (source == FROM_TARGET_ANNULLED && (from->insns[index].flags & MACH_FRAME)))
        return (offer){0};
    return (offer){source, index, 0, worth};
}

static void redirect(mach_function *function, mach_exit *exit, uint32_t to)
{
    if (--late_block(function, exit->to)->entry_count)
        late_block(function, to)->entry_count++;
    exit->to = to;
}

/* Takes an instruction from the successor at an exit, and redirects the exit to the rest of that successor.  If the
 * block is its own successor, this splits it, and `number` is updated to its second half. */
static mach_insn take_from_exit(mach_function *function, uint32_t *number, unsigned exit_index, uint32_t index,
                                bool falls)
{
    mach_exit *exit = &late_block(function, *number)->exits[exit_index];
    mach_block *from = late_block(function, exit->to);
    mach_insn insn = from->insns[index];
    bool can_skip = !falls && from->count == 1 && late_runs_on(from);
    if (late_is_private(from) && !can_skip)
        return late_take_hoistable(function, from, index);

    uint32_t head = exit->to, rest = can_skip ? from->exits[0].to : NONE;
    if (rest == NONE) {
        register_set live = from->live_in | mach_effects_of(function, &insn).writes;
        memmove(from->insns + 1, from->insns, index * sizeof insn);
        from->insns[0] = insn;
        rest = late_split(function, head, 1);
        late_block(function, rest)->live_in = live;
        *number = *number == head ? rest : *number;
    }
    redirect(function, exit, rest);
    if (falls) {
        late_block(function, *number)->next = rest;
        late_block(function, head)->next = function->late->displaced;
        function->late->displaced = head;
    }
    return insn;
}

/* Moves an instruction of the block into the slot of the transfer.  Returns the index of the slot. */
static uint32_t move_within(mach_block *block, uint32_t transfer, offer chosen)
{
    mach_insn insn = block->insns[chosen.index];
    uint32_t slot = chosen.source == FROM_ABOVE ? transfer : transfer + 1;
    if (chosen.source == FROM_ABOVE)
        memmove(&block->insns[chosen.index], &block->insns[chosen.index + 1], (slot - chosen.index) * sizeof insn);
    else
        memmove(&block->insns[slot + 1], &block->insns[slot], (chosen.index - slot) * sizeof insn);
    insn.immediate += chosen.adjustment;
    insn.flags |= MACH_IN_SLOT;
    block->insns[slot] = insn;
    return slot;
}

static void fill_calls(mach_function *function, mach_block *block)
{
    for (uint32_t i = 0; i < block->count; i++) {
        if (block->insns[i].op != MACH_CALL)
            continue;
        offer best = offer_from_above(function, block, i);
        if (best.worth < block->frequency + function->late->word_price)
            consider(&best, offer_from_below(function, block, i));
        if (best.source)
            i = move_within(block, i, best);
    }
}

static bool has_fillable_ending(const mach_function *function, uint32_t number)
{
    const mach_block *block = late_block(function, number);
    const mach_insn *last = block->count ? &block->insns[block->count - 1] : NULL;
    if (!last || !(mach_leaves(last) || mach_row_has(last, ISA_DELAY_SLOT)))
        return false;
    if ((function->target->errata & FIX_R5900) && block->count <= SHORT_LOOP + 1 && block->exit_count &&
        block->exits[0].to == number)
        return false;
    return !(last->op == MACH_RETURN && function->frame.interrupt.is_handler);
}

/* Copies an instruction of a shared successor to the place `distance` before the end of a block, if the edge is hot
 * enough for that.  The branch then skips the original.  Returns whether it did. */
static bool pull_from_exit(mach_function *function, uint32_t *number, unsigned exit, uint32_t distance)
{
    mach_block *block = late_block(function, *number), *from = late_successor(function, block, exit);
    if (block->exits[exit].to == block->next || from == block ||
        block->frequency * block->exits[exit].probability < PULL_PRICE * function->late->word_price)
        return false;
    late_demand wanted = late_demand_before(function, block, block->count - distance);
    wanted.live = late_successor(function, block, !exit)->live_in;
    uint32_t index = late_find_hoistable(function, from, 0, wanted);
    if (index == NONE)
        return false;
    mach_insn insn = take_from_exit(function, number, exit, index, false);
    block = late_block(function, *number);
    late_insert(function, block, block->count - distance, &insn, 1);
    return true;
}

/* The scheduler has filled what stalls it could from the successors that nothing else enters. */
static uint32_t fill_stalls(mach_function *function, uint32_t number)
{
    for (unsigned i = 0; i < MOST_PULLS; i++) {
        const mach_block *block = late_block(function, number);
        uint32_t index = late_find_last_stall(function, block);
        if (index == NONE || !pull_from_exit(function, &number, 0, block->count - index))
            break;
    }
    return number;
}

/* Gives the block that a branch falls into something to offer, from beyond its own branch. */
static bool supply_follower(mach_function *function, uint32_t number)
{
    uint32_t next = late_block(function, number)->exits[1].to;
    const mach_block *follower = late_block(function, next);
    if (!late_is_private(follower) || !late_ends_in_branch(follower) ||
        late_last(follower) != &follower->insns[follower->count - 1] || follower->count > SHORT_FOLLOWER)
        return false;
    unsigned likelier = follower->exits[1].probability > follower->exits[0].probability;
    return follower->exits[likelier].to != number && pull_from_exit(function, &next, likelier, 1);
}

/* Returns the block that now holds the ending. */
static uint32_t fill_ending(mach_function *function, uint32_t number)
{
    bool may_pull = function->is_thorough && late_ends_in_branch(late_block(function, number)) &&
                    !(function->target->errata & FIX_R4000);
    if (may_pull)
        number = fill_stalls(function, number);
    mach_block *block = late_block(function, number);
    unsigned op = late_last(block)->op;
    offer best = offer_from_above(function, block, block->count - 1);
    bool may_be_compact = target_has(function->target, HAS_COMPACT_BRANCHES) && late_branch_forms(op).compact;
    if (op < OP_COUNT && !may_be_compact && best.worth < block->frequency + function->late->word_price) {
        consider(&best, offer_from_exit(function, block, FROM_TARGET, best.worth));
        if (block->exit_count == 2)
            consider(&best, offer_from_exit(function, block, FROM_FOLLOWER, best.worth));
        if (may_pull && best.worth <= function->late->word_price && supply_follower(function, number)) {
            block = late_block(function, number);
            consider(&best, offer_from_exit(function, block, FROM_FOLLOWER, best.worth));
        }
        if (target_has(function->target, HAS_BRANCH_LIKELY) && late_branch_forms(op).likely)
            consider(&best, offer_from_exit(function, block, FROM_TARGET_ANNULLED, best.worth));
    }
    if (best.source == FROM_ABOVE) {
        move_within(block, block->count - 1, best);
    } else if (best.source) {
        if (best.source == FROM_TARGET_ANNULLED)
            late_last(block)->op = late_branch_forms(op).likely;
        mach_insn insn =
            take_from_exit(function, &number, best.source == FROM_FOLLOWER, best.index, best.source == FROM_FOLLOWER);
        insn.flags |= MACH_IN_SLOT;
        block = late_block(function, number);
        late_insert(function, block, block->count, &insn, 1);
    }
    return number;
}

static void invert(mach_block *block)
{
    mach_exit taken = block->exits[0];
    block->exits[0] = block->exits[1];
    block->exits[1] = taken;
    late_last(block)->op = late_branch_forms(late_last(block)->op).inverse;
}

/* Makes the block fall into the next one, or jump. */
static void add_jump(mach_function *function, uint32_t number)
{
    mach_block *block = late_block(function, number);
    while (block->next != NONE && !late_block(function, block->next)->entry_count)
        block->next = late_block(function, block->next)->next;
    if (!block->exit_count || late_ends_in(block, MACH_JUMP_REGISTER))
        return;
    if (block->exit_count == 1) {
        mach_insn jump = {.op = OP_B, .location = block->count ? late_last(block)->location : 0};
        if (block->keeps_jump)
            jump.location = block->jump_location;
        if (block->exits[0].to != block->next || block->keeps_jump)
            late_insert(function, block, block->count, &jump, 1);
        return;
    }

    unsigned falling = late_ends_in_branch(block);
    if (falling && block->exits[1].to != block->next &&
        (block->exits[0].to == block->next || block->exits[1].probability > block->exits[0].probability))
        invert(block);
    mach_exit *exit = &block->exits[falling];
    if (exit->to == block->next)
        return;
    uint32_t after = block->next, added = late_add_block(function, block->frequency * exit->probability, exit->to);
    late_block(function, added)->entry_count = 1;
    late_block(function, added)->next = after;
    late_block(function, number)->next = exit->to = added;
}

void late_fill_slots(mach_function *function)
{
    late_state *state = function->late;
    /* In compressed code, the slots whose sizes matter are left until those are known. */
    encoding encoding = function->target->encoding;
    state->displaced = NONE;
    for (uint32_t number = 0; number != NONE; number = late_block(function, number)->next) {
        if (late_block(function, number)->entry_count) {
            add_jump(function, number);
            if (function->level && encoding == ENCODING_STANDARD)
                fill_calls(function, late_block(function, number));
            if (function->level && encoding != ENCODING_MIPS16 && has_fillable_ending(function, number))
                number = fill_ending(function, number);
        }
        if (late_block(function, number)->next == NONE) {
            late_block(function, number)->next = state->displaced;
            state->displaced = NONE;
        }
    }
}
