/* The fast register allocator for -O0.  It makes one walk backwards over the code, and needs no liveness analysis.
 *
 * A value takes a register at its last use in a block, and frees it at its definition.  If the value is evicted on the
 * way, or still has the register at the start of the block, it is reloaded at that point from its own spill slot.
 * Blocks are processed from last to first, so on reaching a definition the allocator knows whether the value must be
 * stored.
 *
 * Each phi has a second slot, which its predecessors write and only its own block reads.  As a result no edge needs
 * splitting, and no parallel moves need ordering. */
#include "regalloc/local.h"

#include "regalloc/stack.h"

typedef struct value {
    const mach_insn *definition; /* NULL for a phi */
    uint32_t slot;               /* a reference, or 0 */
    uint32_t incoming;           /* likewise, for a phi */
} value;

typedef struct walker {
    mach_function *function;
    arena *scratch;
    value *values;
    uint8_t *registers; /* by value: where it is, or 0 */
    mach_register holders[FIRST_VIRTUAL];
    register_set held;     /* by values */
    register_set reserved; /* live as physical registers, such as the arguments of a call */
    register_set cheap;    /* need no saving */
    uint32_t location;

    /* The new code grows downwards from the end of its block. */
    mach_insn *room, *next, *end;
    bool is_traced;
    VECTOR(const mach_insn *) origins; /* last first */
} walker;

/* $t0 to $t8 and $f4 to $f11, which calls seldom need. */
static const register_set plain = 0x0100ff00 | (register_set)0x00000ff0 << REG_F0;

NEVER_INLINE static void make_room(walker *self, size_t extra)
{
    size_t count = (size_t)(self->end - self->next);
    size_t size = 2 * count + extra;
    self->room = NEW_UNSET(self->function->arena, mach_insn, size);
    self->end = self->room + size;
    self->next = count ? memcpy(self->end - count, self->next, count * sizeof(mach_insn)) : self->end;
}

/* Returns room for an instruction before all those that have been written so far. */
static inline mach_insn *prepend(walker *self, const mach_insn *origin)
{
    enum { LEAST_ROOM = 256 };
    if (RARELY(self->next == self->room))
        make_room(self, LEAST_ROOM);
    if (RARELY(self->is_traced))
        PUSH(self->scratch, self->origins, origin);
    return --self->next;
}

NEVER_INLINE static void prepend_added(walker *self, mach_insn insn)
{
    insn.location = self->location;
    *prepend(self, NULL) = insn;
}

static mach_class class_of(const walker *self, mach_register reg)
{
    return self->function->classes.items[reg];
}

static uint32_t slot_for(walker *self, mach_register reg, uint32_t *slot)
{
    if (!*slot)
        *slot = stack_add_slot(self->function, mach_class_size(class_of(self, reg)));
    return *slot;
}

/* An FP constant is made by way of $at, which may hold a result where the reload goes. */
static bool is_recomputed(const mach_insn *definition)
{
    return definition && (definition->flags & MACH_RECOMPUTABLE) && definition->op != MACH_FLOAT_CONSTANT;
}

static void release(walker *self, unsigned reg)
{
    self->registers[self->holders[reg]] = 0;
    self->held &= ~BIT(reg);
}

/* Frees these registers before the present point, by reloading their values here. */
NEVER_INLINE static void evict(walker *self, register_set registers)
{
    FOR_EACH_BIT (reg, registers & self->held) {
        mach_register holder = self->holders[reg];
        value *own = &self->values[holder];
        mach_insn reload = is_recomputed(own->definition)
                               ? *own->definition
                               : stack_load(class_of(self, holder), 0, slot_for(self, holder, &own->slot));
        reload.def = (mach_register)reg;
        prepend_added(self, reload);
        release(self, (unsigned)reg);
    }
}

NEVER_INLINE static unsigned find_scarce_register(walker *self, register_set candidates)
{
    if (!candidates)
        guard_refuse(self->scratch->guard, "too few registers are left for an instruction's operands");
    if (candidates & ~self->held & self->cheap)
        return 63 - leading_zeros(candidates & ~self->held & self->cheap);
    unsigned reg = trailing_zeros(candidates & ~self->held ? candidates & ~self->held : candidates);
    evict(self, BIT(reg));
    return reg;
}

static inline void hold(walker *self, mach_register value, unsigned reg)
{
    self->held |= BIT(reg);
    self->holders[reg] = value;
    self->registers[value] = (uint8_t)reg;
}

/* Gives the value a register outside `locked`: `wanted` if that is free, or else the one that it is copied from. */
ALWAYS_INLINE unsigned take_register(walker *self, mach_register value, mach_register wanted, register_set locked)
{
    const mach_insn *definition = self->values[value].definition;
    if (!wanted && definition && definition->op == MACH_COPY && !mach_is_virtual(definition->uses[0]))
        wanted = definition->uses[0];
    register_set bank = mach_class_is_general(class_of(self, value)) ? GENERAL_REGISTERS : FLOAT_REGISTERS;
    register_set candidates = self->function->allocatable & bank & ~self->reserved & ~locked;
    register_set free = candidates & ~self->held;
    unsigned reg = free & BIT(wanted) ? wanted
                   : free & plain     ? trailing_zeros(free & plain)
                                      : find_scarce_register(self, candidates);
    self->function->written |= BIT(reg);
    hold(self, value, reg);
    return reg;
}

ALWAYS_INLINE unsigned use(walker *self, mach_register reg, mach_register wanted, register_set locked)
{
    if (!mach_is_virtual(reg))
        return reg;
    return self->registers[reg] ? self->registers[reg] : take_register(self, reg, wanted, locked);
}

NEVER_INLINE static unsigned take_any_register(walker *self, mach_register value)
{
    return take_register(self, value, REG_ZERO, 0);
}

/* Handles a definition: frees the value's register and returns it, and stores the value if anything reloads it. */
ALWAYS_INLINE unsigned define(walker *self, mach_register value)
{
    unsigned reg = RARELY(!self->registers[value]) ? take_any_register(self, value) : self->registers[value];
    if (RARELY(self->values[value].slot))
        prepend_added(self, stack_store(class_of(self, value), self->values[value].slot, reg));
    self->registers[value] = 0;
    self->held &= ~BIT(reg);
    return reg;
}

/* Steps back over what an instruction does to real registers. */
static void pass_real(walker *self, register_set reads, register_set writes)
{
    reads &= self->function->allocatable;
    if ((reads | writes) & self->held)
        evict(self, reads | writes);
    self->function->written |= writes;
    self->reserved = (self->reserved & ~writes) | reads;
}

static register_set real_reads(const mach_insn *insn)
{
    register_set reads = 0;
    for (unsigned i = 0; i < MACH_USES; i++)
        reads |= mach_is_virtual(insn->uses[i]) ? 0 : BIT(insn->uses[i]);
    return reads;
}

/* The result is copied from operand 0 first, so the other operands must lie elsewhere. */
NEVER_INLINE static void allocate_tied(walker *self, const mach_insn *origin, unsigned def)
{
    mach_insn insn = *origin;
    register_set locked = BIT(def);
    for (unsigned i = 1; i < MACH_USES; i++)
        locked |= BIT(insn.uses[i] = use(self, origin->uses[i], REG_ZERO, locked));
    unsigned first = use(self, origin->uses[0], def, locked & ~BIT(def));
    insn.def = insn.uses[0] = def;
    *prepend(self, origin) = insn;
    if (first != def)
        prepend_added(
            self, (mach_insn){.op = MACH_COPY, .def = def, .uses = {first}, .immediate = class_of(self, origin->def)});
}

ALWAYS_INLINE void allocate_insn(walker *self, const mach_insn *origin)
{
    mach_register def = origin->def;
    self->location = origin->location;
    if (mach_is_virtual(def)) {
        if (!self->registers[def] && is_recomputed(origin))
            return;
        def = define(self, def);
    } else if (def) {
        pass_real(self, 0, BIT(def));
    }
    if (mach_is_pseudo(origin)) {
        const mach_site *site = mach_site_of(self->function, origin);
        pass_real(self, real_reads(origin) | (site ? site->reads : 0), site ? site->writes : 0);
    }
    if (origin->flags & MACH_TIED) {
        allocate_tied(self, origin, def);
        return;
    }
    unsigned first = use(self, origin->uses[0], origin->op == MACH_COPY ? def : REG_ZERO, 0);
    if (origin->op == MACH_COPY && first == def && !self->is_traced)
        return;
    unsigned second = use(self, origin->uses[1], REG_ZERO, BIT(first));
    unsigned third =
        RARELY(origin->uses[2]) ? use(self, origin->uses[2], REG_ZERO, BIT(first) | BIT(second)) : REG_ZERO;
    mach_insn *insn = prepend(self, origin);
    *insn = *origin;
    insn->def = def;
    insn->uses[0] = first;
    insn->uses[1] = second;
    insn->uses[2] = third;
}

static void send_to_phis(walker *self, uint32_t block)
{
    const cfg *graph = self->function->graph;
    for (uint32_t exit = 0; exit < graph->blocks[block].exit_count; exit++) {
        const cfg_edge *edge = cfg_exit_edge(graph, block, exit);
        const mach_block *to = &self->function->blocks.items[edge->to];
        for (uint32_t i = 0; i < to->phi_count; i++) {
            mach_register phi = to->phis[i].def;
            unsigned source = use(self, to->phis[i].sources[edge->entry], REG_ZERO, 0);
            prepend_added(self,
                          stack_store(class_of(self, phi), slot_for(self, phi, &self->values[phi].incoming), source));
        }
    }
}

static void receive_phis(walker *self, const mach_block *block)
{
    for (uint32_t i = 0; i < block->phi_count; i++) {
        mach_register phi = block->phis[i].def;
        unsigned reg = define(self, phi);
        prepend_added(self, stack_load(class_of(self, phi), reg, slot_for(self, phi, &self->values[phi].incoming)));
    }
}

static bool has_ending(const mach_block *block)
{
    return block->count && (block->exit_count > 1 || block->insns[block->count - 1].op == MACH_JUMP_REGISTER);
}

NEVER_INLINE static void allocate_range(walker *self, const mach_block *block, uint32_t start, uint32_t end)
{
    while (end > start)
        allocate_insn(self, &block->insns[--end]);
}

static void allocate_block(walker *self, uint32_t number)
{
    mach_block *block = &self->function->blocks.items[number];
    uint32_t body = block->count - has_ending(block);
    self->end = self->next;
    self->reserved = 0;
    self->location = block->count ? block->insns[block->count - 1].location : 0;
    allocate_range(self, block, body, block->count);
    send_to_phis(self, number);
    allocate_range(self, block, 0, body);
    receive_phis(self, block);
    evict(self, self->held);
    block->insns = self->next;
    block->count = (uint32_t)(self->end - self->next);
}

static const mach_insn **take_origins(walker *self)
{
    const mach_insn **origins = NEW_UNSET(self->scratch, const mach_insn *, self->origins.count);
    for (uint32_t i = 0; self->origins.count; i++)
        origins[i] = POP(self->origins);
    return origins;
}

/* Returns the number of instructions. */
static size_t find_definitions(walker *self)
{
    size_t count = 0;
    FOR_EACH (const mach_block, block, self->function->blocks) {
        count += block->count + 3 * (size_t)block->phi_count;
        FOR_EACH_INSN (insn, block)
            self->values[insn->def].definition = insn;
    }
    return count;
}

void allocate_locally(mach_function *function, arena *scratch, regalloc_trace *trace)
{
    walker self = {.function = function,
                   .scratch = scratch,
                   .values = NEW_ARRAY(scratch, value, function->classes.count),
                   .registers = NEW_ARRAY(scratch, uint8_t, function->classes.count),
                   .cheap = ~function->callee_saved & ~BIT(REG_RA),
                   .is_traced = trace};
    size_t count = find_definitions(&self);
    make_room(&self, count + count / 8 + 4);
    if (trace) {
        RESERVE(scratch, trace->origins, function->blocks.count);
        trace->origins.count = function->blocks.count;
    }
    for (uint32_t block = function->blocks.count; block--;) {
        allocate_block(&self, block);
        if (trace)
            trace->origins.items[block] = take_origins(&self);
    }
    FOR_EACH (mach_block, block, function->blocks)
        block->phi_count = 0;
}
