/* The last step of the priority allocator.  It copies the instructions with physical registers in place of virtual
 * ones, inserts the spill code and the moves, and splits the critical edges that have moves. */
#include "regalloc/allocator.h"

typedef struct rewriter {
    allocator *self;
    uint8_t *registers; /* by register number; NO_REGISTER unless it has one throughout */
    insn_vector out;
    VECTOR(const mach_insn *) origins; /* for the trace */
    index_vector starts;               /* by block */
} rewriter;

/* Records what the last instruction was made from. */
static void trace_origin(rewriter *work, const mach_insn *origin)
{
    if (!work->self->trace)
        return;
    while (work->origins.count < work->out.count)
        PUSH(work->self->arena, work->origins, NULL);
    if (origin)
        LAST(work->origins) = origin;
}

NEVER_INLINE static void put_moves_at(rewriter *work, uint32_t position, bool are_stores)
{
    allocator *self = work->self;
    for (uint32_t i = self->moves_at[position]; i != NONE; i = self->moves.items[i].next) {
        if (is_register(self->moves.items[i].to) != are_stores)
            put_move(self, &work->out, self->moves.items[i]);
    }
}

static place place_of(const rewriter *work, mach_register reg, uint32_t position)
{
    return work->registers[reg] != NO_REGISTER ? work->registers[reg] : place_at(work->self, reg, position);
}

NEVER_INLINE static void rewrite_split_insn(rewriter *work, uint32_t index)
{
    allocator *self = work->self;
    const mach_insn *origin = self->insns[index];
    place def = place_of(work, origin->def, 2 * index + 1);
    place first = place_of(work, origin->uses[0], 2 * index);
    if (def & REMATERIALISED)
        return;
    if ((origin->flags & MACH_TIED) && first != def) {
        put_move(self, &work->out, (move){def, first, range_at(self, origin->def)->class, NONE});
        first = def;
    }
    if (is_register(def | first)) {
        PUSH(self->function->arena, work->out, *origin);
        mach_insn *insn = &LAST(work->out);
        insn->def = def;
        insn->uses[0] = first;
        for (unsigned i = 1; i < MACH_USES; i++)
            insn->uses[i] = place_of(work, origin->uses[i], 2 * index);
    } else {
        put_move(self, &work->out, (move){def, first, (uint32_t)origin->immediate, NONE});
        LAST(work->out).location = origin->location;
    }
    trace_origin(work, origin);
}

static void rewrite_insn(rewriter *work, uint32_t index)
{
    const mach_insn *origin = work->self->insns[index];
    const uint8_t *registers = work->registers;
    place def = registers[origin->def];
    place uses[MACH_USES] = {registers[origin->uses[0]], registers[origin->uses[1]], registers[origin->uses[2]]};
    if (!is_register(def | uses[0] | uses[1] | uses[2]) || (origin->flags & MACH_TIED)) {
        rewrite_split_insn(work, index);
        return;
    }
    PUSH(work->self->function->arena, work->out, *origin);
    mach_insn *insn = &LAST(work->out);
    insn->def = def;
    for (unsigned i = 0; i < MACH_USES; i++)
        insn->uses[i] = uses[i];
    trace_origin(work, origin);
}

static void rewrite_between_moves(rewriter *work, uint32_t index)
{
    put_moves_at(work, 2 * index, false);
    put_moves_at(work, 2 * index, true);
    rewrite_split_insn(work, index);
    put_moves_at(work, 2 * index + 1, true);
}

static bool has_moves(const allocator *self, const cfg_edge *edge)
{
    return self->edge_moves[edge - self->graph->edges] != NONE;
}

/* An edge's moves go into the block that it enters or, failing that, the one that it leaves, if it is the only one. */
static bool owns_entry(const allocator *self, const cfg_edge *edge)
{
    return self->graph->blocks[edge->to].entry_count == 1;
}

static bool owns_exit(const allocator *self, const cfg_edge *edge)
{
    return !owns_entry(self, edge) && self->graph->blocks[edge->from].exit_count == 1;
}

static void rewrite_block(rewriter *work, uint32_t block)
{
    allocator *self = work->self;
    const cfg *graph = self->graph;
    PUSH(self->arena, work->starts, work->out.count);
    const cfg_edge *entry = block ? cfg_entry_edge(graph, block, 0) : NULL;
    if (entry && has_moves(self, entry) && owns_entry(self, entry))
        put_edge_moves(self, &work->out, (uint32_t)(entry - graph->edges));
    const uint32_t *moves_at = self->moves_at;
    for (size_t index = self->first_index[block] + 1, end = self->first_index[block + 1]; index < end; index++) {
        if (moves_at && (moves_at[2 * index] & moves_at[2 * index + 1]) != NONE)
            rewrite_between_moves(work, (uint32_t)index);
        else
            rewrite_insn(work, (uint32_t)index);
    }
    const cfg_edge *exit = graph->blocks[block].exit_count ? cfg_exit_edge(graph, block, 0) : NULL;
    if (exit && has_moves(self, exit) && owns_exit(self, exit))
        put_edge_moves(self, &work->out, (uint32_t)(exit - graph->edges));
}

static void split_edge(rewriter *work, const cfg_edge *edge)
{
    allocator *self = work->self;
    mach_function *function = self->function;
    mach_block block = {.exit_count = 1,
                        .exits = NEW_UNSET(function->arena, mach_exit, 1),
                        .frequency = cfg_edge_frequency(self->graph, edge),
                        .label = NONE,
                        .landing_pad = function->blocks.items[edge->to].landing_pad};
    block.exits[0] = (mach_exit){edge->to, 1};
    function->blocks.items[edge->from].exits[edge - cfg_exit_edge(self->graph, edge->from, 0)].to =
        function->blocks.count;
    PUSH(function->arena, function->blocks, block);
    PUSH(self->arena, work->starts, work->out.count);
    put_edge_moves(self, &work->out, (uint32_t)(edge - self->graph->edges));
}

static void install_code(rewriter *work)
{
    allocator *self = work->self;
    PUSH(self->arena, work->starts, work->out.count);
    trace_origin(work, NULL);
    for (uint32_t number = 0; number < self->function->blocks.count; number++) {
        mach_block *block = &self->function->blocks.items[number];
        block->insns = work->out.items + work->starts.items[number];
        block->count = work->starts.items[number + 1] - work->starts.items[number];
        block->phi_count = 0;
        if (self->trace)
            PUSH(self->arena, self->trace->origins,
                 block->count ? work->origins.items + work->starts.items[number] : NULL);
    }
}

void rewrite(allocator *self)
{
    const cfg *graph = self->graph;
    rewriter work = {.self = self, .registers = NEW_UNSET(self->arena, uint8_t, self->virtual_end)};
    for (mach_register reg = 0; reg < FIRST_VIRTUAL; reg++)
        work.registers[reg] = (uint8_t)reg;
    for (mach_register reg = FIRST_VIRTUAL, end = self->virtual_end; reg < end; reg++)
        work.registers[reg] = range_at(self, range_at(self, reg)->leader)->reg;
    RESERVE(self->function->arena, work.out, self->index_count + 2 * self->moves.count);
    RESERVE(self->arena, work.starts, 2 * graph->block_count);
    for (uint32_t block = 0; block < graph->block_count; block++)
        rewrite_block(&work, block);
    for (const cfg_edge *edge = graph->edges; edge < graph->edges + graph->edge_count; edge++) {
        if (has_moves(self, edge) && !owns_entry(self, edge) && !owns_exit(self, edge))
            split_edge(&work, edge);
    }
    install_code(&work);
}
