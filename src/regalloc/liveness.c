/* Where each register lives.
 *
 * One scan finds the operands, and with them all of a value that stays in its block.  For any other, SSA form allows a
 * walk back from the uses to the definition, which costs no more than the range is long (Brandner and others,
 * "Computing liveness sets for SSA-form programs"). */
#include "regalloc/allocator.h"

/* A folded copy is no longer than the copy, but a load takes more time. */
static const float folded_share = 0.25F;
/* A constant for a phi waits on its edge, unless it can fill the delay slot of a branch that often goes there. */
static const float likely_enough = 0.2F;

typedef struct edge_use {
    uint32_t from, next;
} edge_use;

typedef struct scanner {
    allocator *self;
    uint32_t start;                /* of the block */
    float cost;                    /* of an instruction there */
    uint32_t since[FIRST_VIRTUAL]; /* where each real register was last written */
    uint32_t *edge_uses;           /* by virtual register */
    VECTOR(edge_use) edges;

    uint64_t *live_in; /* blocks, for the value at hand */
    uint32_t *live_out_for, *last_use;
    uint32_t *stack;
} scanner;

static void define(scanner *scan, mach_register reg, uint32_t index)
{
    allocator *self = scan->self;
    const mach_insn *insn = self->insns[index];
    uint32_t operand = insn ? OPERANDS * index + DEF : NONE;
    range *own = range_at(self, reg);
    *own = (range){.first = {2 * index + 1, 2 * index + 2, NONE},
                   .operands = operand,
                   .leader = reg,
                   .definition = index,
                   .spill = NONE,
                   .reg = NO_REGISTER,
                   .class = self->function->classes.items[reg],
                   .is_global = !insn};
    if (!insn)
        return;
    self->next_operand[operand] = NONE;
    own->is_recomputable = insn->flags & MACH_RECOMPUTABLE;
    own->weight = own->is_recomputable ? -scan->cost : scan->cost;
}

static void hint(scanner *scan, mach_register virtual, mach_register real)
{
    range *own = range_at(scan->self, virtual);
    own->weight -= (1 - folded_share) * scan->cost;
    if (scan->cost > own->hint_weight && (scan->self->function->allocatable & BIT(real))) {
        own->hint = (uint8_t)real;
        own->hint_weight = scan->cost;
    }
}

static void use(scanner *scan, mach_register reg, uint32_t operand)
{
    allocator *self = scan->self;
    range *own = range_at(self, reg);
    self->next_operand[operand] = own->operands;
    own->operands = operand;
    own->weight += scan->cost;
    own->first.end = MAX(own->first.end, operand_end(self, operand));
    own->is_global |= own->first.start < scan->start;
}

static void read_real(scanner *scan, register_set registers, uint32_t index)
{
    FOR_EACH_BIT (reg, registers & scan->self->function->allocatable)
        mark_busy(scan->self, MAX(scan->since[reg], scan->start), 2 * index + 1, BIT(reg));
}

static void write_real(scanner *scan, register_set registers, register_set results, uint32_t index)
{
    scan->self->function->written |= registers;
    mark_busy(scan->self, 2 * index + 1, 2 * index + 2, registers);
    FOR_EACH_BIT (reg, results)
        scan->since[reg] = 2 * index + 1;
}

static void scan_insn(scanner *scan, const mach_insn *insn, uint32_t index)
{
    for (unsigned which = 0; which < MACH_USES; which++) {
        mach_register reg = insn->uses[which];
        if (mach_is_virtual(reg))
            use(scan, reg, OPERANDS * index + which);
        else if (reg)
            read_real(scan, BIT(reg), index);
    }
    if (mach_is_virtual(insn->def))
        define(scan, insn->def, index);
    else if (insn->def)
        write_real(scan, BIT(insn->def), BIT(insn->def), index);
    if (insn->op == MACH_COPY && mach_is_virtual(insn->def) != mach_is_virtual(insn->uses[0]))
        hint(scan, MAX(insn->def, insn->uses[0]), MIN(insn->def, insn->uses[0]));
    const mach_site *site = mach_site_of(scan->self->function, insn);
    if (site) {
        read_real(scan, site->reads, index);
        write_real(scan, site->writes, site->results, index);
        scan->self->has_calls |= insn->op == MACH_CALL;
    }
}

static void scan_block(scanner *scan, uint32_t number)
{
    allocator *self = scan->self;
    const mach_block *block = &self->function->blocks.items[number];
    uint32_t index = self->spare_index[number];
    scan->start = block_start(self, number);
    scan->cost = block->frequency + self->size_weight;
    self->block_of[index] = number;
    for (uint32_t i = 0; i < block->phi_count; i++)
        define(scan, block->phis[i].def, index);
    FOR_EACH_INSN (insn, block) {
        self->insns[++index] = insn;
        self->block_of[index] = number;
        scan_insn(scan, insn, index);
    }
}

static bool is_unread(const allocator *self, const range *own)
{
    return own->operands % OPERANDS == DEF && self->next_operand[own->operands] == NONE;
}

static void scan_phi_source(scanner *scan, mach_register reg, const cfg_edge *edge)
{
    allocator *self = scan->self;
    range *own = range_at(self, reg);
    bool fills_slot = self->graph->blocks[edge->from].exit_count == 2 && edge->probability > likely_enough &&
                      self->function->blocks.items[edge->to].landing_pad == NONE;
    if (own->is_recomputable && is_unread(self, own) &&
        (!fills_slot || self->insns[own->definition]->op == MACH_UNDEFINED) &&
        self->block_of[own->definition] == edge->from)
        return;
    own->is_global = true;
    PUSH(self->arena, scan->edges, (edge_use){edge->from, scan->edge_uses[reg]});
    scan->edge_uses[reg] = scan->edges.count - 1;
}

static void scan_phis(scanner *scan, uint32_t number)
{
    const mach_block *block = &scan->self->function->blocks.items[number];
    for (uint32_t i = 0; i < block->phi_count; i++) {
        for (uint32_t entry = 0; entry < scan->self->graph->blocks[number].entry_count; entry++) {
            if (mach_is_virtual(block->phis[i].sources[entry]))
                scan_phi_source(scan, block->phis[i].sources[entry], cfg_entry_edge(scan->self->graph, number, entry));
        }
    }
}

/* Makes the value live into `block` and all the way back to `home`.  Returns the last block that it reached. */
static uint32_t walk_back(scanner *scan, mach_register reg, uint32_t block, uint32_t home)
{
    const cfg *graph = scan->self->graph;
    uint32_t last = block;
    uint32_t depth = 0;
    if (block == home || bitset_has(scan->live_in, block))
        return last;
    bitset_add(scan->live_in, block);
    scan->stack[depth++] = block;
    while (depth) {
        const cfg_block *current = &graph->blocks[scan->stack[--depth]];
        for (uint32_t i = 0; i < current->entry_count; i++) {
            uint32_t from = graph->edges[graph->entries[current->first_entry + i]].from;
            scan->live_out_for[from] = reg;
            if (from != home && !bitset_has(scan->live_in, from)) {
                bitset_add(scan->live_in, from);
                scan->stack[depth++] = from;
                last = MAX(last, from);
            }
        }
    }
    return last;
}

static uint32_t end_in_block(scanner *scan, mach_register reg, uint32_t block)
{
    uint32_t end = scan->live_out_for[block] == reg ? block_end(scan->self, block) : scan->last_use[block];
    scan->last_use[block] = 0;
    return end;
}

static void make_segments(scanner *scan, mach_register reg, uint32_t home, uint32_t last)
{
    allocator *self = scan->self;
    range *own = range_at(self, reg);
    uint32_t end = end_in_block(scan, reg, home);
    own->first.end = MAX(end, own->first.start + 1);
    segment *tail = &own->first;
    for (uint32_t word = home / 64; word <= last / 64; word++) {
        FOR_EACH_BIT (bit, scan->live_in[word]) {
            uint32_t block = 64 * word + (uint32_t)bit;
            if (tail->end != block_start(self, block)) {
                tail->next = self->segments.count;
                PUSH(self->arena, self->segments, (segment){block_start(self, block), 0, NONE});
                tail = &LAST(self->segments);
            }
            tail->end = end_in_block(scan, reg, block);
        }
        scan->live_in[word] = 0;
    }
}

static void trace_global(scanner *scan, mach_register reg)
{
    allocator *self = scan->self;
    uint32_t home = self->block_of[range_at(self, reg)->definition];
    uint32_t last = home;
    for (uint32_t operand = range_at(self, reg)->operands; operand != NONE; operand = self->next_operand[operand]) {
        uint32_t block = self->block_of[operand / OPERANDS];
        uint32_t reached = walk_back(scan, reg, block, home);
        scan->last_use[block] = MAX(scan->last_use[block], operand_end(self, operand));
        last = MAX(last, reached);
    }
    for (uint32_t i = scan->edge_uses[reg]; i != NONE; i = scan->edges.items[i].next) {
        uint32_t reached = walk_back(scan, reg, scan->edges.items[i].from, home);
        scan->live_out_for[scan->edges.items[i].from] = reg;
        last = MAX(last, reached);
    }
    make_segments(scan, reg, home, last);
}

void find_liveness(allocator *self)
{
    uint32_t blocks = self->graph->block_count;
    self->virtual_end = self->function->classes.count;
    RESERVE(self->arena, self->ranges, self->virtual_end + 16);
    self->ranges.count = self->virtual_end;
    scanner scan = {.self = self,
                    .edge_uses = arena_indices(self->arena, self->virtual_end),
                    .live_in = NEW_ARRAY(self->arena, uint64_t, bitset_words(blocks)),
                    .live_out_for = NEW_ARRAY(self->arena, uint32_t, blocks),
                    .last_use = NEW_ARRAY(self->arena, uint32_t, blocks),
                    .stack = NEW_UNSET(self->arena, uint32_t, blocks)};
    for (uint32_t block = 0; block < blocks; block++)
        scan_block(&scan, block);
    for (uint32_t block = 0; block < blocks; block++)
        scan_phis(&scan, block);
    for (mach_register reg = FIRST_VIRTUAL; reg < self->virtual_end; reg++) {
        range *own = range_at(self, reg);
        if (own->is_global)
            trace_global(&scan, reg);
        else if (own->is_recomputable && is_unread(self, own))
            own->first.end = own->first.start;
    }
}
