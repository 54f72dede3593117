/* The first half of liveness analysis.  One scan over the instructions records each virtual register's operands, spill
 * weight and hint, and marks the physical registers as busy.
 *
 * That is enough for a value that is live in only one block.  extend.c finds the segments of the others. */
#include "regalloc/extend.h"

/* The cost of spilling at a copy, relative to any other operand.  The copy becomes a load or store, which is no larger
 * but slower. */
static const float folded_share = 0.25F;
/* A constant that feeds a phi is rematerialised on its edge, unless the edge is at least this likely, in which case the
 * constant can usefully fill the branch's delay slot. */
static const float likely_enough = 0.2F;

typedef struct scanner {
    allocator *self;
    uint32_t start;                /* of the block */
    float cost;                    /* of an instruction there */
    uint32_t since[FIRST_VIRTUAL]; /* where each real register was last written */
    phi_reads reads;
} scanner;

ALWAYS_INLINE void define(scanner *scan, mach_register reg, uint32_t index)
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
    /* Such a value needs no register until something reads it. */
    own->first.end -= own->is_recomputable;
    own->weight = own->is_recomputable ? -scan->cost : scan->cost;
}

static void hint(scanner *scan, mach_register virtual, mach_register real)
{
    range *own = range_at(scan->self, virtual);
    own->weight -= scan->self->function->optimises_size ? scan->cost : (1 - folded_share) * scan->cost;
    if (scan->cost > own->hint_weight && (scan->self->function->allocatable & BIT(real))) {
        own->hint = (uint8_t)real;
        own->hint_weight = scan->cost;
    }
}

ALWAYS_INLINE void use(scanner *scan, mach_register reg, uint32_t operand, bool outlasts_writing)
{
    allocator *self = scan->self;
    range *own = range_at(self, reg);
    self->next_operand[operand] = own->operands;
    own->operands = operand;
    own->weight += scan->cost;
    own->first.end = operand / OPERANDS * 2 + 1 + outlasts_writing;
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
    scan->self->busy[0][2 * index + 1] |= registers;
    FOR_EACH_BIT (reg, results)
        scan->since[reg] = 2 * index + 1;
}

ALWAYS_INLINE void scan_use(scanner *scan, const mach_insn *insn, uint32_t index, unsigned which)
{
    mach_register reg = insn->uses[which];
    if (mach_is_virtual(reg))
        use(scan, reg, OPERANDS * index + which, which && (insn->flags & MACH_TIED));
    else if (scan->self->function->allocatable & BIT(reg))
        read_real(scan, BIT(reg), index);
}

static void scan_insn(scanner *scan, const mach_insn *insn, uint32_t index)
{
    scan_use(scan, insn, index, 0);
    scan_use(scan, insn, index, 1);
    scan_use(scan, insn, index, 2);
    if (mach_is_virtual(insn->def))
        define(scan, insn->def, index);
    else if (insn->def)
        write_real(scan, BIT(insn->def), BIT(insn->def), index);
    scan->self->has_ties |= (insn->flags & MACH_TIED) != 0;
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
    uint32_t index = self->first_index[number];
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
                      self->function->target->encoding != ENCODING_MIPS16 &&
                      self->function->blocks.items[edge->to].landing_pad == NONE;
    if (own->is_recomputable && is_unread(self, own) &&
        (!fills_slot || self->insns[own->definition]->op == MACH_UNDEFINED) &&
        self->block_of[own->definition] == edge->from)
        return;
    own->is_global = true;
    PUSH(self->arena, scan->reads.list, (phi_read){edge->from, scan->reads.firsts[reg]});
    scan->reads.firsts[reg] = scan->reads.list.count - 1;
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

void find_liveness(allocator *self)
{
    uint32_t blocks = self->graph->block_count;
    self->virtual_end = self->function->classes.count;
    RESERVE(self->arena, self->ranges, self->virtual_end + 16);
    self->ranges.count = self->virtual_end;
    scanner scan = {.self = self, .reads.firsts = arena_indices(self->arena, self->virtual_end)};
    for (uint32_t block = 0; block < blocks; block++)
        scan_block(&scan, block);
    for (uint32_t block = 0; block < blocks; block++)
        scan_phis(&scan, block);
    extend_global_ranges(self, &scan.reads);
}
