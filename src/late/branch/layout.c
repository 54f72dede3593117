/* The `layout` pass, which orders the blocks.
 *
 * Edges link blocks into chains, the heaviest edge first, as Pettis and Hansen describe in "Profile guided code
 * positioning".  A jump costs a cycle while a taken branch costs almost nothing, so edges that would need a jump weigh
 * most.  That also rotates each loop until its test is at the bottom.  A jump that remains may be replaced by a copy of
 * the short block that it leads to (tail duplication). */
#include "base/sort.h"
#include "late/schedule/motion.h"

enum { COPY_LIMIT = 16, LONGEST_HOISTED_ARM = 4, COPIED_EXIT_BUDGET = 1 << 16 };

static const float BRANCH_WEIGHT = 0.1F, BACK_BRANCH_WEIGHT = 0.001F, COLD_FREQUENCY = 0.02F;
/* An edge as unlikely as this comes from __builtin_expect or the like, and its code goes out of line. */
static const float UNEXPECTED = 0.002F;

/* Moves a successor that consists of one instruction into the branch's delay slot, if it is harmless on the other
 * path. */
static bool absorb_arm(mach_function *function, mach_block *block, unsigned exit)
{
    mach_block *arm = late_successor(function, block, exit);
    const mach_block *other = late_successor(function, block, !exit);
    if (arm->count != 1 || !late_is_private(arm) || !late_runs_on(arm) || late_successor(function, arm, 0) == other)
        return false;
    mach_insn insn = arm->insns[0];
    if (!late_may_speculate(function, &insn, mach_effects_of(function, &insn), other->live_in) ||
        (block->frequency - arm->frequency) / 2 > arm->frequency + 2 * function->late->word_price)
        return false;
    insn.flags |= MACH_IN_SLOT;
    late_insert(function, block, block->count, &insn, 1);
    block->exits[exit].to = arm->exits[0].to;
    arm->entry_count = 0;
    return true;
}

/* For size: moves a short successor before the branch, if it is harmless on the other path.  That saves its jump. */
static bool hoist_arm(mach_function *function, mach_block *block, unsigned exit)
{
    mach_block *arm = late_successor(function, block, exit);
    const mach_block *other = late_successor(function, block, !exit);
    if (arm->count > LONGEST_HOISTED_ARM || !late_is_private(arm) || !late_runs_on(arm) ||
        late_successor(function, arm, 0) == other)
        return false;
    register_set live = other->live_in | mach_effects_of(function, late_last(block)).reads;
    FOR_EACH_INSN (insn, arm)
        if (!late_may_speculate(function, insn, mach_effects_of(function, insn), live))
            return false;
    late_insert(function, block, block->count - 1, arm->insns, arm->count);
    block->exits[exit].to = arm->exits[0].to;
    arm->entry_count = 0;
    return true;
}

static void absorb_arms(mach_function *function)
{
    index_vector *order = &function->late->order;
    uint32_t kept = 0;
    FOR_EACH (uint32_t, number, *order) {
        mach_block *block = late_block(function, *number);
        if (!block->entry_count)
            continue;
        order->items[kept++] = *number;
        if (late_ends_in_branch(block) && target_has(function->target, HAS_COMPACT_BRANCHES))
            late_fuse_comparison(function, block);
        if (!late_ends_in_branch(block))
            continue;
        unsigned likelier = block->exits[1].probability > block->exits[0].probability;
        bool has_slot = isa_has(late_last(block)->op, ISA_DELAY_SLOT) && function->target->encoding != ENCODING_MIPS16;
        if (has_slot && (absorb_arm(function, block, likelier) || absorb_arm(function, block, !likelier)))
            continue;
        if (function->optimises_size && !hoist_arm(function, block, likelier))
            hoist_arm(function, block, !likelier);
    }
    order->count = kept;
}

typedef struct chains {
    mach_function *function;
    uint32_t *other_end; /* for the first and the last block of a chain */
    bool *is_follower;
    uint32_t exit_budget;
} chains;

static bool can_link(const chains *self, uint32_t from, uint32_t to)
{
    return late_block(self->function, from)->next == NONE && !self->is_follower[to] && self->other_end[from] != to;
}

static void link_blocks(chains *self, uint32_t from, uint32_t to)
{
    uint32_t first = self->other_end[from], last = self->other_end[to];
    late_block(self->function, from)->next = to;
    self->is_follower[to] = true;
    self->other_end[first] = last;
    self->other_end[last] = first;
}

/* Sorts the heaviest first, and equal ones in reverse postorder. */
static uint64_t edge_key(float weight, uint32_t position, unsigned exit)
{
    uint32_t bits;
    memcpy(&bits, &weight, sizeof bits);
    return (uint64_t)~bits << 32 | position << 1 | exit;
}

/* For size, a branch should fall into a block that nothing else enters, so that its own slot can take from there. */
static float worth_of_falling(const mach_function *function, const mach_block *block, unsigned exit)
{
    if (function->optimises_size)
        return late_successor(function, block, exit)->entry_count == 1 ? 2 : 1;
    return block->frequency * block->exits[exit].probability;
}

static void link_edges(chains *self)
{
    const mach_function *function = self->function;
    const index_vector *order = &function->late->order;
    uint64_t *keys = NEW_UNSET(function->arena, uint64_t, 2 * (size_t)order->count);
    bool *is_passed = NEW_ARRAY(function->arena, bool, function->blocks.count);
    bool *is_unexpected = NEW_ARRAY(function->arena, bool, function->blocks.count);
    float jump_size = function->late->word_price / 2;
    uint32_t count = 0;
    for (uint32_t position = 0; position < order->count; position++) {
        const mach_block *block = late_block(function, order->items[position]);
        is_passed[order->items[position]] = true;
        if (late_ends_in_branch(block)) {
            for (unsigned exit = 0; exit < 2; exit++) {
                is_unexpected[block->exits[exit].to] |= block->exits[exit].probability < UNEXPECTED;
                float weight = is_passed[block->exits[exit].to] ? BACK_BRANCH_WEIGHT : BRANCH_WEIGHT;
                keys[count++] = edge_key(weight * worth_of_falling(function, block, exit), position, exit);
            }
        } else if (block->exit_count && !late_ends_in(block, MACH_JUMP_REGISTER)) {
            float weight = block->frequency + (is_unexpected[order->items[position]] ? 0 : jump_size);
            keys[count++] = edge_key(function->optimises_size ? 1 : weight, position, 0);
        }
    }
    sort_keys(function->arena, keys, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = order->items[(uint32_t)keys[i] >> 1], to = late_block(function, from)->exits[keys[i] & 1].to;
        if (can_link(self, from, to))
            link_blocks(self, from, to);
    }
}

static bool may_copy(const chains *self, const mach_block *tail)
{
    if (!tail->count || tail->count > COPY_LIMIT || tail->entry_count < 2 || tail->exit_count > self->exit_budget ||
        !(mach_leaves(late_last(tail)) || late_ends_in_branch(tail)))
        return false;
    FOR_EACH_INSN (insn, tail)
        if (insn->op == MACH_ASSEMBLY || late_table_in_code(self->function, insn))
            return false;
    return true;
}

/* Tail duplication: if it pays, appends a copy of its successor to a block that would otherwise end in a jump. */
static void copy_tail(chains *self, uint32_t number)
{
    mach_function *function = self->function;
    mach_block *block = late_block(function, number), *tail = late_successor(function, block, 0);
    if (!may_copy(self, tail))
        return;
    float words = (float)tail->count - 1, cycles = block->frequency;
    uint32_t follower = NONE;
    /* An indirect jump waits for a load and has nothing for its slot, until it joins the work that comes before. */
    if (late_ends_in(tail, MACH_JUMP_REGISTER))
        cycles = 3 * block->frequency + (tail->entry_count == 2 ? 2 * tail->frequency : 0);
    if (late_ends_in_branch(tail)) {
        unsigned likelier = tail->exits[1].probability > tail->exits[0].probability;
        if (can_link(self, number, tail->exits[likelier].to)) {
            follower = tail->exits[likelier].to;
        } else if (can_link(self, number, tail->exits[!likelier].to)) {
            follower = tail->exits[!likelier].to;
        } else {
            words += 2;
            cycles *= 2 * tail->exits[likelier].probability - 1;
        }
    }
    if (cycles < words * function->late->word_price)
        return;

    late_insert(function, block, block->count, tail->insns, tail->count);
    block->exit_count = tail->exit_count;
    block->exits =
        tail->exit_count ? arena_copy(function->arena, tail->exits, tail->exit_count * sizeof(mach_exit)) : NULL;
    self->exit_budget -= tail->exit_count > 2 ? tail->exit_count : 0;
    tail->entry_count--;
    function->late->is_flow_untidy = true;
    tail->frequency = MAX(tail->frequency - block->frequency, tail->frequency / 16);
    if (follower != NONE)
        link_blocks(self, number, follower);
}

/* Puts the chains in the order of their first blocks, with the cold ones last.  For size they stay where they are,
 * which keeps the branches of compressed code short. */
static void join_chains(const chains *self)
{
    const mach_function *function = self->function;
    float threshold = function->optimises_size ? 0 : late_block(function, 0)->frequency * COLD_FREQUENCY;
    uint32_t last = self->other_end[0];
    for (unsigned is_cold = 0; is_cold < 2; is_cold++) {
        FOR_EACH (const uint32_t, first, function->late->order) {
            if (*first && !self->is_follower[*first] &&
                (late_block(function, *first)->frequency < threshold) == is_cold) {
                late_block(function, last)->next = *first;
                last = self->other_end[*first];
            }
        }
    }
}

static void order_by_frequency(mach_function *function)
{
    chains self = {function, NEW_UNSET(function->arena, uint32_t, function->blocks.count),
                   NEW_ARRAY(function->arena, bool, function->blocks.count), COPIED_EXIT_BUDGET};
    FOR_EACH (const uint32_t, block, function->late->order) {
        self.other_end[*block] = *block;
        late_block(function, *block)->next = NONE;
    }
    link_edges(&self);
    FOR_EACH (const uint32_t, block, function->late->order)
        if (late_block(function, *block)->next == NONE && late_runs_on(late_block(function, *block)))
            copy_tail(&self, *block);
    join_chains(&self);
}

void late_layout(mach_function *function)
{
    const index_vector *order = &function->late->order;
    if (!function->level) {
        for (uint32_t i = 0; i < order->count; i++)
            late_block(function, order->items[i])->next = i + 1 < order->count ? order->items[i + 1] : NONE;
        return;
    }
    if (order->count == 1)
        return;
    if (function->late->is_flow_untidy)
        late_simplify_flow(function);
    late_merge_tails(function);
    if (function->optimises_size || function->is_thorough)
        late_merge_heads(function);
    absorb_arms(function);
    order_by_frequency(function);
    if (function->late->is_flow_untidy)
        late_simplify_flow(function);
}
