/* Turns phis into moves on edges, and sequences the parallel moves of each edge.
 *
 * Stores go first, then copies between registers, then reloads and rematerialisations.  A cycle of copies is broken
 * through $at or, for FP registers, through a free register or a stack slot. */
#include "regalloc/allocator.h"
#include "regalloc/stack.h"

/* A slot has the size of its own range's class, which may differ from that of the range at the move's other end. */
static mach_class class_in_slot(const allocator *self, place slot, mach_class class)
{
    uint32_t size = self->function->slots.items[mach_reference_index(slot)].size;
    return (mach_class_is_general(class) ? CLASS_WORD : CLASS_SINGLE) + trailing_zeros(size / 4);
}

void put_move(allocator *self, insn_vector *out, move move)
{
    RESERVE(self->function->arena, *out, 1);
    mach_insn *insn = &out->items[out->count];
    if (!is_register(move.to)) {
        *insn = stack_store(class_in_slot(self, move.to, move.class), move.to, move.from);
    } else if (move.from & REMATERIALISED) {
        *insn = *self->insns[move.from & ~REMATERIALISED];
        insn->def = move.to;
    } else if (!is_register(move.from)) {
        *insn = stack_load(class_in_slot(self, move.from, move.class), move.to, move.from);
    } else {
        *insn = (mach_insn){.op = MACH_COPY, .def = move.to, .uses = {move.from}, .immediate = (int32_t)move.class};
    }
    insn->location = out->count++ ? insn[-1].location : 0;
}

static void add_phi_move(allocator *self, const mach_phi *phi, const cfg_edge *edge)
{
    mach_register source = phi->sources[edge->entry];
    const range *leader = range_at(self, range_at(self, phi->def)->leader);
    uint32_t *list = &self->edge_moves[edge - self->graph->edges];
    bool is_joined = mach_is_virtual(source) && range_at(self, source)->leader == leader->leader;
    if (is_joined && leader->spill == NONE)
        return;
    move step = {place_at(self, phi->def, block_start(self, edge->to)),
                 place_at(self, source, block_end(self, edge->from) - 1), leader->class, NONE};
    spill *record = leader->spill == NONE ? NULL : &self->spills.items[leader->spill];
    bool stores_early = record && record->stores_early;
    if (step.to != step.from && (is_register(step.to) || !(is_joined && stores_early)))
        add_move(self, list, step);
    if (stores_early && !is_joined && is_register(step.to))
        add_move(self, list, (move){home_of(self, record), step.from, step.class, NONE});
}

void find_phi_moves(allocator *self)
{
    for (uint32_t number = 0; number < self->graph->block_count; number++) {
        const mach_block *block = &self->function->blocks.items[number];
        for (uint32_t i = 0; i < block->phi_count; i++) {
            for (uint32_t entry = 0; entry < self->graph->blocks[number].entry_count; entry++)
                add_phi_move(self, &block->phis[i], cfg_entry_edge(self->graph, number, entry));
        }
    }
}

typedef struct shuffle {
    allocator *self;
    insn_vector *out;
    uint32_t first;    /* of the moves */
    register_set free; /* on both sides of the edge */
} shuffle;

#define FOR_EACH_MOVE(item, shuffle)                                                                                   \
    for (move *item = &(shuffle)->self->moves.items[(shuffle)->first]; (item);                                         \
         (item) = (item)->next == NONE ? NULL : &(shuffle)->self->moves.items[(item)->next])

static register_set bank_for(const allocator *self, uint32_t class)
{
    return self->function->allocatable & (mach_class_is_general(class) ? GENERAL_REGISTERS : FLOAT_REGISTERS);
}

/* Stores a value that is not in a register.  If no register is free to carry it, one is spilled around the store. */
static void store_through_register(shuffle *work, move step)
{
    allocator *self = work->self;
    register_set free = work->free & bank_for(self, step.class);
    place carrier = trailing_zeros(free ? free : bank_for(self, step.class) & ~self->unsaved);
    uint32_t widest = mach_class_is_general(step.class) ? target_word_size(self->function->target) : self->widest_float;
    place parked = free ? 0 : stack_add_slot(self->function, widest);
    self->function->written |= BIT(carrier);
    if (parked)
        put_move(self, work->out, (move){parked, carrier, step.class, NONE});
    put_move(self, work->out, (move){carrier, step.from, step.class, NONE});
    put_move(self, work->out, (move){step.to, carrier, step.class, NONE});
    if (parked)
        put_move(self, work->out, (move){carrier, parked, step.class, NONE});
}

/* A slot that the edge both reads and writes is read from a copy, so that stores can all go first. */
static void copy_overwritten_slots(shuffle *work)
{
    allocator *self = work->self;
    mach_slot *slots = self->function->slots.items;
    /* Spill slots get their offsets much later, so until then the field can mark them. */
    FOR_EACH_MOVE (step, work) {
        if (!is_register(step->to))
            slots[mach_reference_index(step->to)].offset = 1;
    }
    FOR_EACH_MOVE (step, work) {
        if (is_register(step->from) || (step->from & REMATERIALISED) || !slots[mach_reference_index(step->from)].offset)
            continue;
        place copy = stack_add_slot(self->function, slots[mach_reference_index(step->from)].size);
        store_through_register(work, (move){copy, step->from, step->class, NONE});
        slots = self->function->slots.items;
        step->from = copy;
    }
    FOR_EACH_MOVE (step, work) {
        if (!is_register(step->to))
            slots[mach_reference_index(step->to)].offset = 0;
    }
}

static place cycle_breaker(shuffle *work, uint32_t class)
{
    register_set free = work->free & bank_for(work->self, class);
    if (mach_class_is_general(class))
        return REG_AT;
    if (!free)
        return stack_add_slot(work->self->function, work->self->widest_float);
    work->self->function->written |= BIT(trailing_zeros(free));
    return trailing_zeros(free);
}

static void shuffle_registers(shuffle *work)
{
    move into[FIRST_VIRTUAL];
    register_set pending = 0;
    FOR_EACH_MOVE (step, work) {
        if (is_register(step->to) && is_register(step->from)) {
            into[step->to] = *step;
            pending |= BIT(step->to);
        }
    }
    while (pending) {
        register_set wanted = 0;
        FOR_EACH_BIT (reg, pending)
            wanted |= is_register(into[reg].from) ? BIT(into[reg].from) : 0;
        FOR_EACH_BIT (reg, pending & ~wanted)
            put_move(work->self, work->out, into[reg]);
        if (!(pending & ~wanted)) {
            move *broken = &into[trailing_zeros(pending)];
            place spare = cycle_breaker(work, broken->class);
            put_move(work->self, work->out, (move){spare, broken->from, broken->class, NONE});
            broken->from = spare;
        }
        pending &= wanted;
    }
}

static bool is_undefined(const allocator *self, place place)
{
    return (place & REMATERIALISED) && self->insns[place & ~REMATERIALISED]->op == MACH_UNDEFINED;
}

void put_edge_moves(allocator *self, insn_vector *out, uint32_t edge)
{
    const cfg_edge *own = &self->graph->edges[edge];
    register_set busy = self->busy[0][block_end(self, own->from) - 1] | self->busy[0][block_start(self, own->to)];
    shuffle work = {self, out, self->edge_moves[edge], ~(busy | self->unsaved)};
    if (self->spills.count)
        copy_overwritten_slots(&work);
    FOR_EACH_MOVE (step, &work) {
        if (!is_register(step->to) && is_register(step->from))
            put_move(self, out, *step);
        else if (!is_register(step->to) && !is_undefined(self, step->from))
            store_through_register(&work, *step);
    }
    shuffle_registers(&work);
    FOR_EACH_MOVE (step, &work) {
        if (is_register(step->to) && !is_register(step->from))
            put_move(self, out, *step);
    }
}
