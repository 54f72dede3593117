/* The `schedule` pass: list scheduling for an in-order pipeline.
 *
 * Blocks are cut into regions at instructions that nothing may cross, and after 64 instructions, so that a set of
 * dependences fits one word.  A region that does not stall in its present order is left alone.  Otherwise each cycle
 * goes to the instruction that can start soonest, with ties going to the longest critical path.
 *
 * A load or store does not depend on increments of its base register.  Its offset is adjusted instead: `lw $2, 0($4)`
 * may move below `addiu $4, $4, 4` as `lw $2, -4($4)`.  The state of the pipeline carries over into the next block, and
 * around a loop of one block.  A stall that remains shortly before a branch is filled with an instruction from one of
 * the branch's successors. */
#include "late/schedule/schedule.h"

#include "late/memory.h"
#include "late/schedule/motion.h"
#include "late/schedule/pipeline.h"

/* Renaming pays in regions that are long or run often. */
enum { LONG_REGION = 16, LOOP_FREQUENCY = 2 };

typedef struct node {
    uint64_t before, after; /* the nodes that must come before it, and after */
    uint64_t sources;       /* those of the former whose results it waits for */
    register_set inputs;    /* the registers that it waits for from before the region */
    uint32_t height, earliest;
    int32_t bias; /* of an adjustable access: the sum of the increments of its base that came before it */
    bool is_increment, is_adjustable;
} node;

/* What has been done to a register so far, as sets of nodes. */
typedef struct history {
    uint64_t writer;  /* the last one, if any */
    uint64_t origin;  /* the last writer that was no increment */
    uint64_t readers; /* since the last writer */
    uint64_t based;   /* the adjustable accesses through it, since its origin */
    int32_t bias;
} history;

typedef struct region {
    mach_function *function;
    const mach_block *block;
    VECTOR(register_set) live; /* before each instruction of the block and after the last, once that is needed */
    mach_insn *insns;
    unsigned count;
    mach_effects ending; /* of the transfer that follows, if any */
    mach_effects effects[REGION_LIMIT];
    node nodes[REGION_LIMIT];
    late_access accesses[REGION_LIMIT];
    uint64_t loads, others; /* the nodes that have an access */
    uint64_t clobberers;    /* of HI and LO, since their last real writer */
    register_set touched;   /* those with a history */
    bool has_increment;
    history histories[FIRST_VIRTUAL];
} region;

static void wait_for(node *reader, mach_register reg, uint64_t writer)
{
    reader->inputs |= (register_set)!writer << reg;
    reader->sources |= writer;
}

static void add_access(region *self, unsigned index, uint32_t traits)
{
    const mach_insn *insn = &self->insns[index];
    mach_register base = insn->uses[late_base_index(insn)];
    const history *past = &self->histories[base];
    late_access *access = &self->accesses[index];
    *access = (late_access){insn, traits, base << 8 | trailing_zeros(past->origin), insn->immediate + past->bias};
    uint64_t rivals = self->others | (traits == TRAIT_LOADS ? 0 : self->loads);
    FOR_EACH_BIT (other, rivals)
        if (late_accesses_conflict(&self->accesses[other], access))
            self->nodes[index].before |= BIT(other);
    *(traits == TRAIT_LOADS ? &self->loads : &self->others) |= BIT(index);
}

static void add_reads(region *self, unsigned index)
{
    const mach_insn *insn = &self->insns[index];
    node *current = &self->nodes[index];
    register_set reads = self->effects[index].reads;
    if (current->is_adjustable) {
        mach_register base = insn->uses[late_base_index(insn)];
        history *past = &self->histories[base];
        wait_for(current, base, past->origin);
        past->based |= BIT(index);
        current->bias = past->bias;
        reads &= ~BIT(base);
    }
    FOR_EACH_BIT (reg, reads) {
        history *past = &self->histories[reg];
        wait_for(current, (mach_register)reg, past->writer);
        past->readers |= BIT(index);
    }
    current->before |= current->sources;
}

static void add_writes(region *self, unsigned index)
{
    const mach_insn *insn = &self->insns[index];
    node *current = &self->nodes[index];
    FOR_EACH_BIT (reg, self->effects[index].writes) {
        history *past = &self->histories[reg];
        current->before |= past->readers | past->writer;
        if (reg == REG_HI_LO && insn->op == OP_MUL) {
            /* mul only clobbers HI and LO, so two of them may be reordered. */
            self->clobberers |= BIT(index);
        } else if (current->is_increment) {
            *past = (history){BIT(index), past->origin, 0, past->based, past->bias + insn->immediate};
        } else {
            current->before |= past->based | (reg == REG_HI_LO ? self->clobberers : 0);
            *past = (history){.writer = BIT(index), .origin = BIT(index)};
        }
    }
    current->before &= ~BIT(index);
}

static void find_dependences(region *self)
{
    self->loads = self->others = self->clobberers = 0;
    self->has_increment = false;
    self->touched = BIT(REG_ZERO);
    for (unsigned i = 0; i < self->count; i++)
        self->touched |= self->effects[i].reads | self->effects[i].writes;
    FOR_EACH_BIT (reg, self->touched)
        self->histories[reg] = (history){0};
    for (unsigned i = 0; i < self->count; i++) {
        const mach_insn *insn = &self->insns[i];
        self->nodes[i] =
            (node){.is_increment = late_is_increment(self->function, insn), .is_adjustable = late_is_adjustable(insn)};
        self->has_increment |= self->nodes[i].is_increment;
        uint32_t traits = late_access_traits(insn, self->effects[i]);
        if (traits)
            add_access(self, i, traits);
        add_reads(self, i);
        add_writes(self, i);
    }
}

/* A result that nothing here reads is taken to be wanted as soon as the region ends. */
static void find_heights(region *self, const uint8_t *latencies)
{
    enum { TRANSFER_HEIGHT = 2 };
    for (unsigned i = 0; i < self->count; i++)
        self->nodes[i].height = latencies[self->effects[i].timing] * (self->effects[i].writes != 0);
    FOR_EACH_BIT (reg, self->ending.reads & self->touched)
        if (self->histories[reg].writer)
            self->nodes[trailing_zeros(self->histories[reg].writer)].height += TRANSFER_HEIGHT;
    for (unsigned i = self->count; i--;) {
        const node *later = &self->nodes[i];
        FOR_EACH_BIT (j, later->before) {
            node *earlier = &self->nodes[j];
            uint32_t distance = 1 + (later->sources >> j & 1) * (latencies[self->effects[j].timing] - 1U);
            earlier->after |= BIT(i);
            earlier->height = MAX(earlier->height, later->height + distance);
        }
    }
}

static unsigned choose(const region *self, uint64_t ready, uint32_t now)
{
    uint64_t best = UINT64_MAX;
    FOR_EACH_BIT (i, ready) {
        uint64_t start = MAX(self->nodes[i].earliest, now);
        best = MIN(best, start << 32 | (~self->nodes[i].height * REGION_LIMIT + i));
    }
    return best % REGION_LIMIT;
}

/* Moves the offsets of the accesses that an increment overtakes, or that overtake it, to where they now stand. */
static void adjust_offset(region *self, unsigned index, mach_insn *insn)
{
    const node *current = &self->nodes[index];
    if (current->is_adjustable)
        insn->immediate += current->bias - self->histories[insn->uses[late_base_index(insn)]].bias;
    history *past = &self->histories[insn->def];
    past->bias = current->is_increment ? past->bias + insn->immediate : 0;
}

static void reorder(region *self, pipeline *pipe)
{
    find_dependences(self);
    find_heights(self, pipe->latencies);
    FOR_EACH_BIT (reg, self->has_increment ? self->touched : 0)
        self->histories[reg].bias = 0;
    uint64_t ready = 0, done = 0;
    for (unsigned i = 0; i < self->count; i++) {
        self->nodes[i].earliest = pipeline_ready(pipe, self->nodes[i].inputs);
        ready |= (uint64_t)!self->nodes[i].before << i;
    }

    mach_insn original[REGION_LIMIT];
    memcpy(original, self->insns, self->count * sizeof *original);
    for (unsigned position = 0; position < self->count; position++) {
        unsigned chosen = choose(self, ready, pipe->now);
        const node *current = &self->nodes[chosen];
        self->insns[position] = original[chosen];
        if (self->has_increment)
            adjust_offset(self, chosen, &self->insns[position]);
        pipeline_issue(pipe, &self->effects[chosen]);
        uint32_t result_time = pipe->now - 1 + pipe->latencies[self->effects[chosen].timing];
        done |= BIT(chosen);
        ready &= ~BIT(chosen);
        FOR_EACH_BIT (i, current->after) {
            uint32_t wait = result_time & -(uint32_t)(self->nodes[i].sources >> chosen & 1);
            self->nodes[i].earliest = MAX(self->nodes[i].earliest, wait);
            ready |= (uint64_t)!(self->nodes[i].before & ~done) << i;
        }
    }
}

/* Simulates the region in its present order.  Returns whether it stalls, or leaves a pending result that could stall
 * the code after it. */
static bool stalls(const region *self, pipeline *pipe, bool transfers)
{
    uint32_t start = pipe->now;
    for (unsigned i = 0; i < self->count; i++)
        pipeline_issue(pipe, &self->effects[i]);
    return pipeline_ready(pipe, self->ending.reads) - start > self->count ||
           pipeline_ready(pipe, pipe->pending & ~BIT(REG_HI_LO)) > pipe->now + (transfers ? 2 : 0);
}

/* Scheduling and renaming leave this true at the ends of regions. */
static const register_set *find_live(region *self)
{
    const mach_block *block = self->block;
    if (!self->live.count) {
        RESERVE(self->function->arena, self->live, block->count + 1);
        self->live.count = block->count + 1;
        register_set *live = self->live.items;
        live[block->count] = late_live_out(self->function, block);
        for (uint32_t i = block->count; i--;)
            live[i] = late_live_before(live[i + 1], mach_effects_of(self->function, &block->insns[i]));
    }
    return self->live.items;
}

/* Whether each instruction needs the one before it, so that there is no other order. */
static bool is_chain(const region *self)
{
    for (unsigned i = 1; i < self->count; i++)
        if (!(self->effects[i].reads & self->effects[i - 1].writes))
            return false;
    return true;
}

static void schedule_region(region *self, pipeline *pipe, bool transfers)
{
    if (self->count < 2) {
        stalls(self, pipe, transfers);
        return;
    }
    pipeline before = *pipe;
    if (stalls(self, pipe, transfers) && !is_chain(self)) {
        *pipe = before;
        if (self->count >= LONG_REGION || self->block->frequency > LOOP_FREQUENCY)
            late_rename(self->function, self->insns, self->effects, self->count,
                        find_live(self)[self->insns - self->block->insns + self->count]);
        reorder(self, pipe);
    }
}

static void schedule_block(region *self, const mach_block *block, pipeline *pipe)
{
    const mach_function *function = self->function;
    self->block = block;
    self->live.count = 0;
    for (uint32_t index = 0; index < block->count;) {
        self->insns = &block->insns[index];
        self->count = 0;
        self->ending = (mach_effects){0};
        mach_effects stop = {0};
        for (; index < block->count && self->count < REGION_LIMIT; index++) {
            mach_effects effects = mach_effects_of(function, &block->insns[index]);
            /* On the R4000, the reader of HI or LO stays straight behind the multiplication. */
            if ((effects.traits & TRAIT_FIXED) ||
                (((effects.reads | effects.writes) & BIT(REG_HI_LO)) && (function->target->errata & FIX_R4000))) {
                stop = effects;
                stop.traits |= TRAIT_FIXED;
                break;
            }
            self->effects[self->count++] = effects;
        }
        if (stop.traits)
            self->ending = stop.traits & TRAIT_TRANSFERS ? late_transfer_effects(function, &block->insns[index]) : stop;
        schedule_region(self, pipe, stop.traits & TRAIT_TRANSFERS);
        if (!stop.traits)
            continue;
        pipeline_issue(pipe, &self->ending);
        pipe->now += (stop.traits & TRAIT_TRANSFERS) != 0;
        if (block->insns[index++].op == MACH_CALL)
            pipe->pending = 0;
    }
}

/* Hoists an instruction from a successor to before the one at `index`.  Returns whether it found one. */
static bool borrow(mach_function *function, mach_block *block, uint32_t index)
{
    late_demand wanted = late_demand_before(function, block, index);
    unsigned likelier = block->exits[1].probability > block->exits[0].probability;
    for (unsigned turn = 0; turn < 2; turn++) {
        mach_block *from = late_successor(function, block, likelier ^ turn);
        wanted.live = late_successor(function, block, likelier ^ !turn)->live_in;
        uint32_t hoistable = late_is_private(from) ? late_find_hoistable(function, from, 0, wanted) : NONE;
        if (hoistable != NONE) {
            mach_insn insn = late_take_hoistable(function, from, hoistable);
            late_insert(function, block, index, &insn, 1);
            return true;
        }
    }
    return false;
}

static void fill_stalls(mach_function *function, mach_block *block)
{
    enum { BORROWING_LIMIT = 4 };
    if (!late_ends_in_branch(block) || (function->target->errata & FIX_R4000))
        return;
    for (unsigned i = 0; i < BORROWING_LIMIT; i++) {
        uint32_t index = late_find_last_stall(function, block);
        if (index == NONE || !borrow(function, block, index))
            return;
    }
}

static void split_multiply_adds(region *self, mach_block *block)
{
    if (!(self->function->late->written & FLOAT_REGISTERS) || block->frequency < 2 * self->function->late->word_price)
        return;
    FOR_EACH_INSN (insn, block) {
        if (insn->uses[2] >= REG_F0) {
            self->block = block;
            self->live.count = 0;
            late_split_multiply_adds(self->function, block, find_live(self));
            return;
        }
    }
}

static bool leads_to(const mach_block *block, uint32_t to)
{
    return block->exit_count && block->exit_count <= 2 &&
           (block->exits[0].to == to || block->exits[block->exit_count - 1].to == to);
}

void late_schedule(mach_function *function)
{
    /* Compressed code is smaller where an instruction stays next to those that it works with. */
    encoding encoding = function->target->encoding;
    if (!function->level || encoding == ENCODING_MIPS16 || (encoding == ENCODING_MICROMIPS && function->optimises_size))
        return;
    region *self = NEW_UNSET(function->arena, region, 1);
    self->function = function;
    self->live.items = NULL;
    self->live.count = self->live.capacity = 0;
    pipeline pipe;
    pipeline_start(&pipe, function);
    const mach_block *previous = NULL;
    for (uint32_t number = 0; number != NONE; number = late_block(function, number)->next) {
        mach_block *block = late_block(function, number);
        if (!block->entry_count)
            continue;
        if (!previous || !leads_to(previous, number))
            pipe.pending = 0;
        split_multiply_adds(self, block);
        uint32_t start = pipe.now;
        schedule_block(self, block, &pipe);
        bool has_stalls = pipe.now - start > block->count + 1;
        if (leads_to(block, number) && pipeline_ready(&pipe, block->live_in) > pipe.now)
            schedule_block(self, block, &pipe);
        if (has_stalls)
            fill_stalls(function, block);
        previous = block;
    }
}
