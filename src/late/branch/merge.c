/* Tail merging: blocks that have the same successors and end in the same instructions share one copy of those
 * instructions.
 *
 * The tails may differ in the registers of values that are defined and die within them, since the allocator rotates
 * among registers for such values.  Candidates are found by hashing each block's successors and last instruction.  A
 * block that loses or shares its tail is hashed again, so longer common tails are merged step by step.
 *
 * For size, independent instructions are also reordered so that the tails match, and the equal heads of a branch's two
 * successors are merged. */
#include "late/schedule/motion.h"

enum { CANDIDATE_LIMIT = 12, REORDERING_REACH = 6, ROUND_LIMIT = 3 };

/* The live registers at one point of two endings, each paired with the one that holds the same value. */
typedef struct pairing {
    register_set live[2];
    register_set renamed[2];         /* those not paired with themselves */
    uint8_t partners[FIRST_VIRTUAL]; /* of the first ending's renamed ones */
} pairing;

static bool same_site(const mach_insn *insn, const mach_site *a, const mach_site *b)
{
    if (insn->op == MACH_ASSEMBLY || insn->op == MACH_ATOMIC || a->reads != b->reads)
        return false;
    return insn->op == MACH_RETURN ||
           (a->symbol == b->symbol && a->route == b->route && a->writes == b->writes && a->needs_gp == b->needs_gp &&
            a->keeps_gp == b->keeps_gp && a->may_unwind == b->may_unwind && a->terminates == b->terminates &&
            !a->is_unique && !b->is_unique);
}

static bool same_operation(const mach_function *function, const mach_insn *a, const mach_insn *b)
{
    if (a->op != b->op || a->modifier != b->modifier || ((a->flags ^ b->flags) & ~MACH_RECOMPUTABLE))
        return false;
    if (a->immediate != b->immediate && !(a->op == MACH_COPY && a->def < REG_F0))
        return false;
    const mach_site *site = mach_site_of(function, a);
    return site ? same_site(a, site, mach_site_of(function, b)) : a->reference == b->reference;
}

static bool pair_up(const mach_function *function, pairing *pairs, mach_register a, mach_register b)
{
    if (pairs->live[0] & BIT(a))
        return b == (pairs->renamed[0] & BIT(a) ? pairs->partners[a] : a);
    if (pairs->live[1] & BIT(b))
        return false;
    if (a != b) {
        if ((BIT(a) | BIT(b)) & ~function->allocatable)
            return false;
        pairs->renamed[0] |= BIT(a);
        pairs->renamed[1] |= BIT(b);
        pairs->partners[a] = (uint8_t)b;
    }
    pairs->live[0] |= BIT(a);
    pairs->live[1] |= BIT(b);
    return true;
}

/* Moves the pairing back over an instruction of each ending, if they do the same. */
static bool step_back(const mach_function *function, pairing *pairs, const mach_insn *insns[2])
{
    if (!same_operation(function, insns[0], insns[1]) || !pair_up(function, pairs, insns[0]->def, insns[1]->def))
        return false;
    for (unsigned side = 0; side < 2; side++) {
        mach_effects effects = mach_effects_of(function, insns[side]);
        register_set named = mach_operand_reads(insns[side]) | mach_operand_writes(insns[side]);
        if ((effects.reads | effects.writes) & ~named & pairs->renamed[side])
            return false;
        pairs->renamed[side] &= ~effects.writes;
        pairs->live[side] = (pairs->live[side] & ~effects.writes) | (effects.reads & ~mach_operand_reads(insns[side]));
    }
    for (unsigned i = 0; i < MACH_USES; i++)
        if (!pair_up(function, pairs, insns[0]->uses[i], insns[1]->uses[i]))
            return false;
    return true;
}

/* The set of the distances from `end` at which an instruction could move down to there. */
static unsigned find_sinkable(const mach_function *function, const mach_block *block, uint32_t end)
{
    unsigned distances = 0;
    for (uint32_t distance = 0; distance <= MIN(end, REORDERING_REACH); distance++) {
        uint32_t index = end - distance, passed = index + 1;
        while (passed <= end && late_commute(function, &block->insns[index], &block->insns[passed]))
            passed++;
        distances |= (unsigned)(passed > end) << distance;
    }
    return distances;
}

static void sink(const mach_block *block, uint32_t end, uint32_t distance)
{
    mach_insn moved = block->insns[end - distance];
    memmove(&block->insns[end - distance], &block->insns[end - distance + 1], distance * sizeof moved);
    block->insns[end] = moved;
}

/* Brings a matching pair of instructions to the place `length` from the end of both blocks, if there is one. */
static void line_up(const mach_function *function, const mach_block *blocks[2], uint32_t length, const pairing *pairs)
{
    uint32_t ends[] = {blocks[0]->count - length, blocks[1]->count - length};
    unsigned others = find_sinkable(function, blocks[1], ends[1]);
    FOR_EACH_BIT (first, find_sinkable(function, blocks[0], ends[0])) {
        FOR_EACH_BIT (second, others) {
            const mach_insn *insns[2] = {&blocks[0]->insns[ends[0] - first], &blocks[1]->insns[ends[1] - second]};
            pairing trial = *pairs;
            if (step_back(function, &trial, insns)) {
                sink(blocks[0], ends[0], (uint32_t)first);
                sink(blocks[1], ends[1], (uint32_t)second);
                return;
            }
        }
    }
}

typedef struct ending {
    uint32_t partner, length;
    register_set live_in;
} ending;

static ending common_ending(const mach_function *function, const mach_block *block, uint32_t partner)
{
    const mach_block *other = late_block(function, partner);
    ending common = {partner, 0, 0};
    if (block == other || block->exit_count != other->exit_count)
        return common;
    for (uint32_t i = 0; i < block->exit_count; i++)
        if (block->exits[i].to != other->exits[i].to)
            return common;

    pairing pairs = {0};
    pairs.live[0] = pairs.live[1] = late_live_out(function, block);
    for (uint32_t length = 1; length <= MIN(block->count, other->count); length++) {
        if (function->optimises_size)
            line_up(function, (const mach_block *[]){block, other}, length, &pairs);
        const mach_insn *insns[2] = {&block->insns[block->count - length], &other->insns[other->count - length]};
        if (!step_back(function, &pairs, insns))
            break;
        if (!pairs.renamed[0] && !(pairs.live[0] & BIT(REG_AT)))
            common = (ending){partner, length, pairs.live[0] & ~BIT(REG_ZERO)};
    }
    return common;
}

/* The instructions that merging saves, minus the cost, converted to instructions, of the jump that the colder block
 * then executes. */
static float profit(const mach_function *function, const mach_block *block, ending common)
{
    const mach_block *other = late_block(function, common.partner);
    if (!common.length)
        return 0;
    bool has_jump = late_runs_on(block), vanishes = common.length == block->count || common.length == other->count;
    float words = (float)common.length + (float)vanishes - (float)!has_jump;
    /* MIPS16's call is twice as long as its jump. */
    words += (float)(function->target->encoding == ENCODING_MIPS16 && late_ends_in(block, MACH_CALL));
    float cycles = MIN(block->frequency, other->frequency);
    if ((has_jump && late_successor(function, block, 0)->entry_count == 2) || vanishes)
        cycles *= 0.25F;
    /* A transfer on its own has nothing for its slot. */
    if (!has_jump && common.length == 1)
        cycles += (block->count > 1 ? block->frequency : 0) + (other->count > 1 ? other->frequency : 0);
    return words - cycles / function->late->word_price;
}

typedef struct listing {
    uint32_t block, next;
} listing;

typedef struct merger {
    mach_function *function;
    uint32_t *buckets;
    uint32_t mask;
    VECTOR(listing) listings;
    index_vector pending;
    bool has_merged, has_emptied;
} merger;

static uint32_t *bucket_of(const merger *self, const mach_block *block)
{
    const uint32_t spread = 0x9e3779b1;
    const mach_insn *last = late_last(block);
    uint32_t hash = last->op;
    if (last->op == MACH_CALL || last->op == MACH_TAIL_CALL)
        hash = hash * spread + mach_site_of(self->function, last)->symbol;
    else if (!mach_is_pseudo(last))
        hash = (hash * spread + (uint32_t)last->immediate) * spread + last->reference;
    if (self->function->optimises_size && late_runs_on(block) && last->op != MACH_CALL)
        hash = 0;
    for (uint32_t i = 0; i < block->exit_count; i++)
        hash = hash * spread + block->exits[i].to;
    return &self->buckets[(hash * spread >> 8) & self->mask];
}

static void list(merger *self, uint32_t block)
{
    uint32_t *bucket = bucket_of(self, late_block(self->function, block));
    PUSH(self->function->arena, self->listings, (listing){block, *bucket});
    *bucket = self->listings.count - 1;
}

static void merge(merger *self, uint32_t number, ending common)
{
    mach_function *function = self->function;
    const mach_block *other = late_block(function, common.partner);
    uint32_t shared = common.partner;
    if (common.length < other->count || late_is_anchored(other) || shared == 0) {
        shared = late_split(function, common.partner, other->count - common.length);
        late_block(function, shared)->live_in = common.live_in;
        list(self, shared);
        PUSH(function->arena, self->pending, common.partner);
    }
    mach_block *block = late_block(function, number), *tail = late_block(function, shared);
    for (uint32_t i = 0; i < block->exit_count; i++)
        late_successor(function, block, i)->entry_count--;
    tail->frequency += block->frequency;
    tail->entry_count++;
    block->count -= common.length;
    late_lead_to(function, block, shared);
    self->has_merged = true;
    self->has_emptied |= !block->count;
    PUSH(function->arena, self->pending, number);
}

static void consider(merger *self, uint32_t number)
{
    const mach_function *function = self->function;
    const mach_block *block = late_block(function, number);
    if (!block->count || block->exit_count > 2 || late_ends_in(block, MACH_JUMP_REGISTER) ||
        (block->exit_count && late_successor(function, block, 0)->entry_count < 2))
        return;
    ending best = {0};
    float best_profit = 0;
    uint32_t entry = *bucket_of(self, block);
    for (unsigned i = 0; i < CANDIDATE_LIMIT && entry != NONE; i++, entry = self->listings.items[entry].next) {
        ending common = common_ending(function, block, self->listings.items[entry].block);
        float gain = profit(function, block, common);
        if (gain > best_profit) {
            best = common;
            best_profit = gain;
        }
    }
    /* The later comparisons may have reordered the block. */
    if (best.length && function->optimises_size)
        best = common_ending(function, block, best.partner);
    if (profit(function, block, best) > 0)
        merge(self, number, best);
    else
        list(self, number);
}

/* The first instruction of a block that equals `wanted`, or any if that is NULL, and could move to the block's start.
 */
static uint32_t find_head(const mach_function *function, const mach_block *block, uint32_t start,
                          const mach_insn *wanted)
{
    for (uint32_t index = start; index < MIN(block->count, REORDERING_REACH); index++) {
        const mach_insn *insn = &block->insns[index];
        uint32_t passed = 0;
        if (wanted && (!same_operation(function, insn, wanted) || insn->def != wanted->def ||
                       memcmp(insn->uses, wanted->uses, sizeof insn->uses) != 0))
            continue;
        while (passed < index && late_commute(function, &block->insns[passed], insn))
            passed++;
        if (passed == index)
            return index;
    }
    return NONE;
}

static void merge_heads(mach_function *function, mach_block *block)
{
    mach_block *first = late_successor(function, block, 0), *second = late_successor(function, block, 1);
    if (!late_is_private(first) || !late_is_private(second) || (block->insns[block->count - 1].flags & MACH_IN_SLOT))
        return;
    for (uint32_t index = 0; (index = find_head(function, first, index, NULL)) != NONE;) {
        mach_insn insn = first->insns[index];
        mach_effects effects = mach_effects_of(function, &insn);
        uint32_t twin = find_head(function, second, 0, &insn);
        if (twin == NONE || (effects.traits & TRAIT_FIXED) || (insn.flags & MACH_FRAME) ||
            (effects.writes & (mach_effects_of(function, late_last(block)).reads | ~function->allocatable))) {
            index++;
            continue;
        }
        late_take_hoistable(function, first, index);
        late_take_hoistable(function, second, twin);
        late_insert(function, block, block->count - 1, &insn, 1);
        function->late->is_flow_untidy |= !first->count || !second->count;
    }
}

void late_merge_heads(mach_function *function)
{
    for (uint32_t i = function->late->order.count; i-- && !function->has_positions;) {
        mach_block *block = late_block(function, function->late->order.items[i]);
        if (late_ends_in_branch(block))
            merge_heads(function, block);
    }
    if (function->late->is_flow_untidy)
        late_simplify_flow(function);
}

void late_merge_tails(mach_function *function)
{
    if (function->has_positions)
        return;
    merger self = {.function = function, .has_emptied = true};
    /* When a block vanishes, those before it have new exits in common. */
    for (unsigned round = 0; round < ROUND_LIMIT && self.has_emptied; round++) {
        uint32_t bucket_count = 2U << ceiling_log2(function->late->order.count);
        self.buckets = arena_indices(function->arena, bucket_count);
        self.mask = bucket_count - 1;
        self.listings.count = 0;
        self.has_merged = self.has_emptied = false;
        FOR_EACH (const uint32_t, block, function->late->order) {
            consider(&self, *block);
            while (self.pending.count)
                consider(&self, POP(self.pending));
        }
        if (self.has_merged)
            late_simplify_flow(function);
    }
}
