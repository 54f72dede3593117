/* Shrink-wrapping: paths that need no frame run without one.
 *
 * The blocks near the entry that need no frame, and lie on a short way to a return, are copied.  In the copies each
 * callee-saved register is replaced by a free caller-saved one, its holder: usually the argument that it was copied
 * from.  Where a path leaves the copies for the original blocks, the frame opens and the holders are moved to their
 * places.  The originals that nothing reaches any more disappear.
 *
 * The search is confined to one machine word's worth of blocks, so sets of them are masks. */
#include "late/state.h"

enum { NODE_LIMIT = 48, INSN_LIMIT = 160, GATE_LIMIT = 4, FAR = 255, TRIES = 4 };

typedef struct node {
    uint32_t block;
    uint8_t successors[2]; /* nodes, or FAR for blocks that need the frame */
    uint8_t depth;         /* the blocks before it on the shortest way from the entry */
    uint8_t escape;        /* those after it on the shortest way to a return, or FAR */
    float flow;            /* how often it would run without a frame */
} node;

/* A place where the frame opens. */
typedef struct gate {
    uint32_t to, block;
    float flow;
} gate;

typedef struct region {
    uint64_t members;
    gate gates[GATE_LIMIT];
    unsigned gate_count;
    register_set renamed;
    uint8_t holders[FIRST_VIRTUAL];
    bool defers_gp; /* $gp's holder has the function's address, and the gates derive $gp */
    float profit;
} region;

typedef struct wrapper {
    mach_function *function;
    register_set preserved; /* the registers that may be held */
    register_set reserved;  /* those that only code with a frame may touch */
    node nodes[NODE_LIMIT];
    unsigned count, insn_count;
} wrapper;

static bool is_stack_argument_load(const mach_function *function, const mach_insn *insn, mach_effects effects)
{
    const mach_slot *slot = &function->slots.items[mach_reference_index(insn->reference)];
    return slot->kind == SLOT_INCOMING && slot->offset >= 0 && effects.traits == TRAIT_LOADS;
}

static bool needs_frame(const wrapper *self, const mach_block *block)
{
    const mach_function *function = self->function;
    if (late_is_anchored(block) || block->exit_count > 2 || self->insn_count + block->count > INSN_LIMIT)
        return true;
    FOR_EACH_INSN (insn, block) {
        mach_effects effects = mach_effects_of(function, insn);
        register_set touched = mach_operand_reads(insn) | mach_operand_writes(insn);
        if (mach_reference_kind(insn->reference) == REFERS_TO_SLOT) {
            if (!is_stack_argument_load(function, insn, effects))
                return true;
            touched &= ~BIT(REG_SP);
        }
        if (insn->op == MACH_CALL || insn->op == MACH_ASSEMBLY || insn->op == MACH_ATOMIC ||
            insn->op == MACH_JUMP_REGISTER || (touched & self->reserved))
            return true;
    }
    return false;
}

static uint8_t find_node(wrapper *self, uint32_t block, unsigned depth)
{
    for (unsigned i = 0; i < self->count; i++)
        if (self->nodes[i].block == block)
            return (uint8_t)i;
    const mach_block *candidate = late_block(self->function, block);
    if (self->count == NODE_LIMIT || needs_frame(self, candidate))
        return FAR;
    bool returns = late_ends_in(candidate, MACH_RETURN) || late_ends_in(candidate, MACH_TAIL_CALL);
    self->insn_count += candidate->count;
    self->nodes[self->count] = (node){block, {FAR, FAR}, (uint8_t)depth, returns ? 0 : FAR, 0};
    return (uint8_t)self->count++;
}

static void explore(wrapper *self)
{
    find_node(self, 0, 0);
    for (unsigned i = 0; i < self->count; i++) {
        const mach_block *block = late_block(self->function, self->nodes[i].block);
        for (uint32_t exit = 0; exit < block->exit_count; exit++)
            self->nodes[i].successors[exit] = find_node(self, block->exits[exit].to, self->nodes[i].depth + 1U);
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = self->count; i--;) {
            node *from = &self->nodes[i];
            for (unsigned exit = 0; exit < 2; exit++) {
                uint8_t to = from->successors[exit];
                if (to != FAR && self->nodes[to].escape + 1 < from->escape) {
                    from->escape = self->nodes[to].escape + 1;
                    changed = true;
                }
            }
        }
    }
}

static bool has_member(const region *area, uint8_t node)
{
    return node != FAR && (area->members & BIT(node));
}

static gate *find_gate(region *area, uint32_t to)
{
    for (unsigned i = 0; i < area->gate_count; i++)
        if (area->gates[i].to == to)
            return &area->gates[i];
    if (area->gate_count == GATE_LIMIT)
        return NULL;
    area->gates[area->gate_count] = (gate){.to = to};
    return &area->gates[area->gate_count++];
}

/* Sets the flow of the members and of the gates.  Returns false if there are too many gates. */
static bool trace_flow(wrapper *self, region *area)
{
    enum { SWEEPS = 4 };
    float arriving[NODE_LIMIT] = {late_block(self->function, 0)->frequency};
    area->gate_count = 0;
    FOR_EACH_BIT (i, area->members)
        self->nodes[i].flow = 0;
    for (unsigned sweep = 0; sweep < SWEEPS; sweep++) {
        FOR_EACH_BIT (i, area->members) {
            node *from = &self->nodes[i];
            const mach_block *block = late_block(self->function, from->block);
            float flow = arriving[i];
            arriving[i] = 0;
            from->flow += flow;
            for (uint32_t exit = 0; exit < block->exit_count; exit++) {
                float share = flow * block->exits[exit].probability;
                gate *way_in;
                if (has_member(area, from->successors[exit]))
                    arriving[from->successors[exit]] += share;
                else if ((way_in = find_gate(area, block->exits[exit].to)))
                    way_in->flow += share;
                else
                    return false;
            }
        }
    }
    return true;
}

/* The members whose originals will still be reached. */
static uint64_t find_shared(const wrapper *self, const region *area)
{
    uint32_t inner_entries[NODE_LIMIT] = {1};
    FOR_EACH_BIT (i, area->members)
        for (unsigned exit = 0; exit < 2; exit++)
            if (has_member(area, self->nodes[i].successors[exit]))
                inner_entries[self->nodes[i].successors[exit]]++;
    uint64_t shared = 0;
    FOR_EACH_BIT (i, area->members)
        if (late_block(self->function, self->nodes[i].block)->entry_count > inner_entries[i])
            shared |= BIT(i);
    for (uint64_t fresh = shared; fresh;) {
        uint64_t reached = 0;
        FOR_EACH_BIT (i, fresh)
            for (unsigned exit = 0; exit < 2; exit++)
                if (has_member(area, self->nodes[i].successors[exit]))
                    reached |= BIT(self->nodes[i].successors[exit]);
        fresh = reached & ~shared;
        shared |= reached;
    }
    return shared;
}

/* For each register that needs a holder, those that cannot be it and those that it is copied to or from. */
typedef struct interference {
    register_set conflicts[FIRST_VIRTUAL], partners[FIRST_VIRTUAL];
} interference;

static void add_interference(const wrapper *self, region *area, const mach_block *block, interference *found)
{
    register_set live = late_live_out(self->function, block);
    for (uint32_t i = block->count; i--;) {
        const mach_insn *insn = &block->insns[i];
        mach_effects effects = mach_effects_of(self->function, insn);
        bool is_copy = insn->op == MACH_COPY || (insn->op == MACH_DERIVE_GP && area->defers_gp);
        register_set rivals = live;
        if (is_copy) {
            rivals &= ~effects.reads;
            found->partners[insn->def] |= effects.reads;
            found->partners[insn->uses[0]] |= effects.writes;
        }
        FOR_EACH_BIT (reg, rivals & self->preserved)
            found->conflicts[reg] |= effects.writes;
        found->conflicts[insn->def] |= rivals;
        area->renamed |= (effects.writes | mach_operand_reads(insn)) & self->preserved;
        live = late_live_before(live, effects);
    }
}

static bool reads_gp(const wrapper *self, const region *area)
{
    FOR_EACH_BIT (i, area->members)
        FOR_EACH_INSN (insn, late_block(self->function, self->nodes[i].block))
            if (mach_operand_reads(insn) & BIT(REG_GP))
                return true;
    return false;
}

/* Returns the number of holders that cost a further copy, or NONE if there are too few. */
static uint32_t choose_holders(const wrapper *self, region *area)
{
    const mach_function *function = self->function;
    interference found = {0};
    area->defers_gp = (self->preserved & BIT(REG_GP)) && !reads_gp(self, area);
    FOR_EACH_BIT (i, area->members)
        add_interference(self, area, late_block(function, self->nodes[i].block), &found);

    register_set free = function->allocatable & ~self->preserved, unplaced = area->renamed;
    FOR_EACH_BIT (reg, area->renamed) {
        register_set choices = free & found.partners[reg] & ~found.conflicts[reg];
        if (choices) {
            area->holders[reg] = (uint8_t)trailing_zeros(choices);
            free &= ~BIT(area->holders[reg]);
            unplaced &= ~BIT(reg);
        }
    }
    FOR_EACH_BIT (reg, unplaced) {
        register_set choices = free & ~found.conflicts[reg] & late_bank((mach_register)reg);
        if (!choices)
            return NONE;
        area->holders[reg] = (uint8_t)trailing_zeros(choices);
        free &= ~BIT(area->holders[reg]);
    }
    return count_ones(unplaced);
}

/* The region of the blocks on ways from the entry to a return that are no longer than `length`. */
static region weigh_region(wrapper *self, unsigned length)
{
    const mach_function *function = self->function;
    region area = {0};
    for (unsigned i = 0; i < self->count; i++)
        if (self->nodes[i].escape != FAR && (unsigned)self->nodes[i].depth + self->nodes[i].escape <= length)
            area.members |= BIT(i);
    if (!trace_flow(self, &area))
        return area;
    uint32_t copies = choose_holders(self, &area);
    if (copies == NONE)
        return area;

    float saves = (float)count_ones(function->late->written & (self->preserved | BIT(REG_RA)));
    float prologue = saves + 1 + (function->late->gp_slot ? 1 : 0) + (area.defers_gp ? 3 : 0);
    float entries = late_block(function, 0)->frequency, framed = 0, words = (float)copies;
    for (unsigned i = 0; i < area.gate_count; i++)
        framed += area.gates[i].flow;
    words += (prologue + (float)count_ones(area.renamed)) * ((float)area.gate_count - 1);
    FOR_EACH_BIT (i, find_shared(self, &area))
        words += (float)late_block(function, self->nodes[i].block)->count + 1;
    float cycles = (entries - framed) * (prologue + saves + 1) - framed * (float)copies;
    area.profit = cycles - words * function->late->word_price;
    return area;
}

static mach_register holder_of(const region *area, mach_register reg)
{
    return area->renamed & BIT(reg) ? area->holders[reg] : reg;
}

static register_set holders_of(const region *area, register_set set)
{
    register_set held = set & ~area->renamed;
    FOR_EACH_BIT (reg, set & area->renamed)
        held |= BIT(area->holders[reg]);
    return held;
}

static void open_gate(mach_function *function, const region *area, gate *way_in)
{
    way_in->block = late_add_block(function, way_in->flow, way_in->to);
    mach_block *block = late_block(function, way_in->block);
    late_writer writer = late_begin(function);
    FOR_EACH_BIT (reg, area->renamed & block->live_in) {
        mach_insn *copy = late_put_copy(&writer, (mach_register)reg, area->holders[reg]);
        if (reg == REG_GP && area->defers_gp)
            copy->op = MACH_DERIVE_GP;
    }
    late_commit(&writer, block);
    block->live_in = holders_of(area, block->live_in);
    block->framing = FRAME_OPENS_HERE;
}

static void rename_block(mach_function *function, const region *area, mach_block *block)
{
    late_writer writer = late_begin(function);
    FOR_EACH_INSN (insn, block) {
        mach_insn *copy = late_put_insn(&writer, insn);
        copy->def = holder_of(area, copy->def);
        for (unsigned i = 0; i < MACH_USES; i++)
            copy->uses[i] = holder_of(area, copy->uses[i]);
        if (copy->op == MACH_DERIVE_GP && area->defers_gp)
            copy->op = MACH_COPY;
    }
    block->count = 0;
    late_commit(&writer, block);
    block->live_in = holders_of(area, block->live_in);
    block->framing = FRAME_IS_ABSENT;
}

static void apply(wrapper *self, region *area)
{
    mach_function *function = self->function;
    uint64_t shared = find_shared(self, area);
    trace_flow(self, area);
    for (unsigned i = 0; i < area->gate_count; i++) {
        area->gates[i].flow = MIN(area->gates[i].flow, late_block(function, area->gates[i].to)->frequency);
        open_gate(function, area, &area->gates[i]);
    }

    uint32_t copies[NODE_LIMIT];
    FOR_EACH_BIT (i, area->members) {
        copies[i] = self->nodes[i].block;
        if (!(shared & BIT(i)))
            continue;
        copies[i] = late_add_block(function, 0, NONE);
        mach_block *original = late_block(function, self->nodes[i].block), *copy = late_block(function, copies[i]);
        *copy = *original;
        copy->exits = original->exit_count
                          ? arena_copy(function->arena, original->exits, original->exit_count * sizeof(mach_exit))
                          : NULL;
        copy->frequency = MIN(self->nodes[i].flow, original->frequency);
        original->frequency = MAX(original->frequency - copy->frequency, original->frequency / 16);
    }
    FOR_EACH_BIT (i, area->members) {
        mach_block *block = late_block(function, copies[i]);
        rename_block(function, area, block);
        for (uint32_t exit = 0; exit < block->exit_count; exit++) {
            uint8_t to = self->nodes[i].successors[exit];
            block->exits[exit].to = has_member(area, to) ? copies[to] : find_gate(area, block->exits[exit].to)->block;
        }
    }
    for (unsigned i = self->count; i--;)
        if (area->members & BIT(i))
            late_tidy_block(function, late_block(function, copies[i]));
    late_survey(function);
    function->late->is_flow_untidy = true;
}

static bool may_wrap(const mach_function *function)
{
    const mach_frame *frame = &function->frame;
    return function->level && !function->optimises_size && !frame->is_naked && !frame->interrupt.is_handler &&
           !frame->saves_all && !frame->calls_returns_twice && frame->return_address_slot == NONE &&
           !function->instruments.profiler;
}

void late_shrink_wrap(mach_function *function)
{
    late_block(function, 0)->framing = FRAME_OPENS_HERE;
    if (!may_wrap(function))
        return;
    wrapper self = {.function = function};
    self.preserved = (function->callee_saved | BIT(REG_RA)) & function->allocatable;
    /* Whether an FP register holds a whole vector is no longer known. */
    if (function->has_vectors)
        self.preserved &= GENERAL_REGISTERS;
    self.reserved = (function->callee_saved | BIT(REG_RA) | BIT(REG_SP)) & ~self.preserved;
    if (function->target->abi->preserves_gp)
        self.preserved |= function->late->written & BIT(REG_GP);
    if (!(function->late->written & (self.preserved | BIT(REG_RA))))
        return;
    explore(&self);
    if (!self.count || self.nodes[0].escape == FAR)
        return;

    region best = {0};
    for (unsigned extra = 0; extra < TRIES; extra++) {
        region area = weigh_region(&self, extra + 1 < TRIES ? self.nodes[0].escape + extra * extra : FAR);
        if (area.profit > best.profit)
            best = area;
    }
    if (best.members)
        apply(&self, &best);
}
