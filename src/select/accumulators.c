/* Allocates the DSP extension's four accumulators, before the other registers are allocated.
 *
 * The selector's code is already correct without this pass.  Each operation moves its operand into $ac0, works on it,
 * and moves the result out to two general registers, as if the value were spilled.  A web is a set of such operations
 * and phis that pass values to each other.  A web can have an accumulator to itself if no two of its values need the
 * same half at once, and none is live across a call.  The moves within the web are then deleted, and only values that
 * enter or leave it are moved.  The webs that run most often choose first.
 *
 * Live ranges are sets of positions.  Each block has one position for its phis, one for each instruction, and one for
 * the copies on its outgoing edges.  A value occupies a position if it is live after it. */
#include "select/accumulators.h"

#include "base/sort.h"
#include "mach/effects.h"

enum { LOW, HIGH, HALVES, ACCUMULATORS = 4, ALL_BUSY = (1 << ACCUMULATORS) - 1, SPILLED = ACCUMULATORS };
/* The places that may be visited, for each that there is; later webs stay spilled. */
enum { VISITS_PER_PLACE = 64 };

/* A virtual register that could live in half of an accumulator. */
typedef struct value {
    uint32_t web;   /* NONE for any other register */
    uint32_t birth; /* a place */
    uint8_t half;
    bool is_read;      /* by other instructions than moves back into its half */
    float read_weight; /* how often */
} value;

/* Something that a web needs at a place: to write a half, or to find a value there. */
typedef struct need {
    uint32_t place, next;
    mach_register value; /* 0 for a write */
    uint8_t half;
    bool is_optional; /* unless the value is fetched only where it is read */
} need;

/* Webs start as single steps and phis, and are joined. */
typedef struct web {
    uint32_t leader;
    uint32_t needs; /* a list */
    float weight;
    uint8_t accumulator;
} web;

typedef struct holder {
    uint32_t web;   /* plus one */
    uint32_t birth; /* of what it holds */
} holder;

typedef struct place {
    uint32_t block;
    uint32_t web; /* that its instruction belongs to, or NONE */
    uint8_t busy; /* a bit for each accumulator */
    holder holders[HALVES];
} place;

typedef struct allocator {
    mach_function *function;
    arena *arena;
    uint32_t *starts; /* by block, and one more */
    place *places;
    value *values;
    VECTOR(web) webs;
    VECTOR(need) needs;
    index_vector held, open; /* places: those of the web at hand, and those still to visit */
    uint64_t budget;
} allocator;

static bool is_move_in(const mach_insn *insn)
{
    return insn->op == OP_DSP_MTLO || insn->op == OP_DSP_MTHI;
}

static bool is_move_out(const mach_insn *insn)
{
    return insn->op == OP_DSP_MFLO || insn->op == OP_DSP_MFHI;
}

static uint8_t half_of(const mach_insn *move)
{
    return move->op == OP_DSP_MTHI || move->op == OP_DSP_MFHI ? HIGH : LOW;
}

static bool names_accumulator(const mach_insn *insn)
{
    for (unsigned i = 0; !mach_is_pseudo(insn) && i < isa_operand_count(insn->op); i++) {
        if (isa_operand_at(insn->op, i)->class == ISA_ACCUMULATOR)
            return true;
    }
    return false;
}

static mach_block *block_at(const allocator *self, uint32_t number)
{
    return &self->function->blocks.items[number];
}

static uint32_t exit_place(const allocator *self, uint32_t block)
{
    return self->starts[block + 1] - 1;
}

static uint32_t new_web(allocator *self)
{
    PUSH(self->arena, self->webs, (web){self->webs.count, NONE, 0, SPILLED});
    return self->webs.count - 1;
}

static web *web_at(const allocator *self, uint32_t index)
{
    web *webs = self->webs.items;
    while (webs[index].leader != index)
        index = webs[index].leader = webs[webs[index].leader].leader;
    return &webs[index];
}

static void join(const allocator *self, uint32_t first, uint32_t second)
{
    web_at(self, first)->leader = web_at(self, second)->leader;
}

static bool lives_in(const allocator *self, mach_register reg, unsigned half)
{
    return self->values[reg].web != NONE && self->values[reg].half == half;
}

static uint8_t busy_for(const mach_insn *insn)
{
    if (mach_reference_kind(insn->reference) == REFERS_TO_SITE)
        return ALL_BUSY;
    return !names_accumulator(insn) && mach_row_has(insn, ISA_USE_HI | ISA_USE_LO | ISA_DEF_HI | ISA_DEF_LO);
}

/* Moves in belong to the step that follows them, and moves out to the one before. */
static void find_steps(allocator *self, uint32_t number)
{
    const mach_block *block = block_at(self, number);
    uint32_t current = NONE;
    uint32_t step = NONE;
    bool is_loading = false;
    for (uint32_t at = self->starts[number]; at <= exit_place(self, number); at++)
        self->places[at] = (place){.block = number, .web = NONE};
    for (uint32_t i = 0, at = self->starts[number] + 1; i < block->count; i++, at++) {
        const mach_insn *insn = &block->insns[i];
        self->places[at].busy = busy_for(insn);
        if (is_move_out(insn)) {
            self->values[insn->def] = (value){.web = current, .birth = step, .half = half_of(insn)};
        } else if (names_accumulator(insn)) {
            current = is_loading ? current : new_web(self);
            is_loading = is_move_in(insn);
            step = at;
        } else {
            continue;
        }
        self->places[at].web = current;
    }
    /* No move fits between a call and the exits that it chooses among. */
    if (block->count && block->exit_count > 1 && mach_site_of(self->function, &block->insns[block->count - 1]))
        self->places[exit_place(self, number)].busy = ALL_BUSY;
}

/* A phi with such a value among its sources is one too.  Returns whether any was found. */
static bool find_phis(allocator *self, uint32_t number)
{
    const mach_block *block = block_at(self, number);
    bool found = false;
    for (const mach_phi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
        for (uint32_t entry = 0; entry < self->function->graph->blocks[number].entry_count; entry++) {
            value source = self->values[phi->sources[entry]];
            if (source.web != NONE && self->values[phi->def].web == NONE) {
                self->values[phi->def] = (value){.web = source.web, .birth = self->starts[number], .half = source.half};
                found = true;
            }
        }
    }
    return found;
}

static void join_webs(allocator *self, uint32_t number)
{
    const mach_block *block = block_at(self, number);
    for (const mach_phi *phi = block->phis; phi < block->phis + block->phi_count; phi++) {
        for (uint32_t entry = 0; entry < self->function->graph->blocks[number].entry_count; entry++) {
            if (self->values[phi->sources[entry]].web != NONE)
                join(self, self->values[phi->def].web, self->values[phi->sources[entry]].web);
        }
    }
    for (uint32_t i = 0; i < block->count; i++) {
        const mach_insn *insn = &block->insns[i];
        if (is_move_in(insn) && lives_in(self, insn->uses[0], half_of(insn)))
            join(self, self->places[self->starts[number] + 1 + i].web, self->values[insn->uses[0]].web);
    }
}

static void add_need(allocator *self, uint32_t index, need wanted)
{
    web *own = web_at(self, index);
    wanted.next = own->needs;
    own->needs = self->needs.count;
    own->weight += block_at(self, self->places[wanted.place].block)->frequency;
    PUSH(self->arena, self->needs, wanted);
}

static void find_phi_needs(allocator *self, uint32_t number, const mach_phi *phi)
{
    const cfg *graph = self->function->graph;
    value own = self->values[phi->def];
    add_need(self, own.web, (need){.place = self->starts[number], .value = phi->def, .half = own.half});
    for (uint32_t entry = 0; entry < graph->blocks[number].entry_count; entry++) {
        mach_register source = phi->sources[entry];
        need wanted = {.place = exit_place(self, cfg_entry_edge(graph, number, entry)->from), .half = own.half};
        wanted.value = self->values[source].web == NONE ? 0 : source;
        add_need(self, own.web, wanted);
    }
}

static void find_insn_needs(allocator *self, const mach_insn *insn, uint32_t at)
{
    uint32_t own = self->places[at].web;
    if (is_move_in(insn) && lives_in(self, insn->uses[0], half_of(insn))) {
        add_need(self, own, (need){.place = at, .value = insn->uses[0], .half = half_of(insn)});
        return;
    }
    for (unsigned i = 0; i < MACH_USES; i++) {
        value *read = &self->values[insn->uses[i]];
        if (read->web == NONE)
            continue;
        read->is_read = true;
        read->read_weight += block_at(self, self->places[at].block)->frequency;
        add_need(self, read->web, (need){at - 1, NONE, insn->uses[i], read->half, true});
    }
    for (unsigned half = LOW; own != NONE && half < HALVES; half++) {
        if (isa_has(insn->op, half == LOW ? ISA_DEF_LO : ISA_DEF_HI))
            add_need(self, own, (need){.place = at, .half = (uint8_t)half});
    }
}

static void find_needs(allocator *self, uint32_t number)
{
    const mach_block *block = block_at(self, number);
    for (uint32_t i = 0; i < block->phi_count; i++) {
        if (self->values[block->phis[i].def].web != NONE)
            find_phi_needs(self, number, &block->phis[i]);
    }
    for (uint32_t i = 0; i < block->count; i++)
        find_insn_needs(self, &block->insns[i], self->starts[number] + 1 + i);
}

/* Whether a value is moved out before each reader, rather than in the loop that makes it. */
static bool is_fetched_late(const allocator *self, const value *own)
{
    const cfg_block *home = &self->function->graph->blocks[self->places[own->birth].block];
    return home->loop && own->read_weight < home->frequency;
}

static void visit_before(allocator *self, uint32_t at)
{
    const cfg *graph = self->function->graph;
    uint32_t block = self->places[at].block;
    if (at != self->starts[block])
        PUSH(self->arena, self->open, at - 1);
    for (uint32_t entry = 0; at == self->starts[block] && entry < graph->blocks[block].entry_count; entry++)
        PUSH(self->arena, self->open, exit_place(self, cfg_entry_edge(graph, block, entry)->from));
}

/* Holds the half from the birth of what is needed.  Returns false if the web has something else there. */
static bool meet(allocator *self, uint32_t index, const need *wanted)
{
    const value *own = &self->values[wanted->value];
    uint32_t birth = wanted->value ? own->birth : wanted->place;
    /* Several phis may be born at one place, and several writes be made on the way out. */
    uint32_t name = birth == self->starts[self->places[birth].block] ? NONE - wanted->value : birth;
    bool is_exit_write = !wanted->value && birth == exit_place(self, self->places[birth].block);
    if (wanted->value && own->half != wanted->half)
        return false;
    self->open.count = 0;
    PUSH(self->arena, self->open, wanted->place);
    while (self->open.count) {
        uint32_t at = POP(self->open);
        holder *current = &self->places[at].holders[wanted->half];
        if (!self->budget || (current->web == index + 1 && (current->birth != name || is_exit_write)))
            return false;
        self->budget--;
        if (current->web == index + 1)
            continue;
        *current = (holder){index + 1, name};
        PUSH(self->arena, self->held, at);
        if (at != birth)
            visit_before(self, at);
    }
    return true;
}

/* $ac0 comes last, since the spilled webs pass through it. */
static void allocate(allocator *self, uint32_t index)
{
    web *own = &self->webs.items[index];
    self->held.count = 0;
    for (uint32_t i = own->needs; i != NONE; i = self->needs.items[i].next) {
        const need *wanted = &self->needs.items[i];
        if ((!wanted->is_optional || is_fetched_late(self, &self->values[wanted->value])) && !meet(self, index, wanted))
            return;
    }
    unsigned busy = 0;
    FOR_EACH (const uint32_t, at, self->held) {
        const place *here = &self->places[*at];
        const web *other = here->web == NONE ? own : web_at(self, here->web);
        busy |= here->busy | (other != own && other->accumulator % SPILLED == 0);
    }
    if (busy == ALL_BUSY)
        return;
    own->accumulator = (uint8_t)(trailing_zeros(~(busy | 1)) % ACCUMULATORS);
    FOR_EACH (const uint32_t, at, self->held)
        self->places[*at].busy |= 1U << own->accumulator;
}

static unsigned accumulator_of(const allocator *self, uint32_t index)
{
    return index == NONE ? SPILLED : web_at(self, index)->accumulator;
}

static bool is_resident(const allocator *self, mach_register reg)
{
    return accumulator_of(self, self->values[reg].web) != SPILLED;
}

/* The late passes know only one accumulator, so the others' instructions are marked to keep their order. */
static void put_on(const allocator *self, insn_vector *out, mach_insn insn, unsigned accumulator)
{
    insn.immediate |= (int32_t)accumulator;
    insn.flags |= accumulator ? MACH_VOLATILE : 0;
    PUSH(self->arena, *out, insn);
}

static void put_fetch(const allocator *self, insn_vector *out, mach_register def, const value *own, uint32_t location)
{
    mach_insn fetch = {.op = own->half == LOW ? OP_DSP_MFLO : OP_DSP_MFHI, .def = def, .location = location};
    put_on(self, out, fetch, accumulator_of(self, own->web));
}

/* A register that is not needed stays defined, as all must be. */
static void fetch_at_birth(const allocator *self, insn_vector *out, mach_register reg, uint32_t location)
{
    const value *own = &self->values[reg];
    if (own->is_read && !is_fetched_late(self, own))
        put_fetch(self, out, reg, own, location);
    else
        PUSH(self->arena, *out, (mach_insn){.op = MACH_UNDEFINED, .flags = MACH_RECOMPUTABLE, .def = reg});
}

static void rewrite_insn(allocator *self, insn_vector *out, mach_insn insn, unsigned accumulator)
{
    if (accumulator != SPILLED && is_move_in(&insn) && lives_in(self, insn.uses[0], half_of(&insn)))
        return;
    if (accumulator != SPILLED && is_move_out(&insn)) {
        fetch_at_birth(self, out, insn.def, insn.location);
        return;
    }
    for (unsigned i = 0; i < MACH_USES; i++) {
        const value *own = &self->values[insn.uses[i]];
        if (!is_resident(self, insn.uses[i]) || !is_fetched_late(self, own))
            continue;
        insn.uses[i] = self->function->classes.count;
        PUSH(self->arena, self->function->classes, CLASS_WORD);
        put_fetch(self, out, insn.uses[i], own, insn.location);
    }
    put_on(self, out, insn, accumulator % SPILLED);
}

/* Gives the phis of the following blocks those of their sources that are in general registers. */
static void put_exit_moves(const allocator *self, insn_vector *out, uint32_t number)
{
    const cfg *graph = self->function->graph;
    for (uint32_t i = 0; i < graph->blocks[number].exit_count; i++) {
        const cfg_edge *edge = cfg_exit_edge(graph, number, i);
        const mach_block *next = block_at(self, edge->to);
        for (const mach_phi *phi = next->phis; phi < next->phis + next->phi_count; phi++) {
            const value *own = &self->values[phi->def];
            mach_insn move = {.op = own->half == LOW ? OP_DSP_MTLO : OP_DSP_MTHI, .uses = {phi->sources[edge->entry]}};
            if (is_resident(self, phi->def) && !is_resident(self, move.uses[0]))
                put_on(self, out, move, accumulator_of(self, own->web));
        }
    }
}

static void rewrite_block(allocator *self, uint32_t number)
{
    mach_block *block = block_at(self, number);
    insn_vector out = {0};
    for (uint32_t i = 0; i < block->phi_count; i++) {
        if (is_resident(self, block->phis[i].def))
            fetch_at_birth(self, &out, block->phis[i].def, 0);
    }
    for (uint32_t i = 0; i < block->count; i++)
        rewrite_insn(self, &out, block->insns[i], accumulator_of(self, self->places[self->starts[number] + 1 + i].web));
    bool ends_in_transfer = out.count && (mach_is_branch(&LAST(out)) || mach_leaves(&LAST(out)));
    mach_insn transfer = ends_in_transfer ? POP(out) : (mach_insn){0};
    put_exit_moves(self, &out, number);
    if (ends_in_transfer)
        PUSH(self->arena, out, transfer);
    block->insns = out.items;
    block->count = out.count;
}

static void remove_phis(allocator *self, uint32_t number)
{
    mach_block *block = block_at(self, number);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->phi_count; i++) {
        if (!is_resident(self, block->phis[i].def))
            block->phis[kept++] = block->phis[i];
    }
    block->phi_count = kept;
}

static void for_each_block(allocator *self, void (*visit)(allocator *, uint32_t))
{
    for (uint32_t number = 0; number < self->function->blocks.count; number++)
        visit(self, number);
}

static allocator start_allocator(mach_function *function)
{
    uint32_t count = function->blocks.count;
    allocator self = {.function = function,
                      .arena = function->arena,
                      .starts = NEW_ARRAY(function->arena, uint32_t, count + 1),
                      .values = NEW_UNSET(function->arena, value, function->classes.count)};
    for (uint32_t number = 0; number < count; number++)
        self.starts[number + 1] = self.starts[number] + block_at(&self, number)->count + 2;
    self.places = NEW_UNSET(self.arena, place, self.starts[count]);
    self.budget = (uint64_t)VISITS_PER_PLACE * self.starts[count];
    for (mach_register reg = 0; reg < function->classes.count; reg++)
        self.values[reg] = (value){.web = NONE};
    return self;
}

/* Returns false if values go round more loops than is worth following. */
static bool find_all_phis(allocator *self)
{
    enum { MOST_ROUNDS = 16 };
    bool found = true;
    for (unsigned round = 0; found && round < MOST_ROUNDS; round++) {
        found = false;
        for (uint32_t number = 0; number < self->function->blocks.count; number++)
            found |= find_phis(self, number);
    }
    return !found;
}

void dsp_allocate_accumulators(mach_function *function)
{
    allocator self = start_allocator(function);
    for_each_block(&self, find_steps);
    if (!find_all_phis(&self))
        return;
    for_each_block(&self, join_webs);
    for_each_block(&self, find_needs);
    uint64_t *order = NEW_UNSET(self.arena, uint64_t, self.webs.count);
    for (uint32_t i = 0; i < self.webs.count; i++)
        order[i] = descending_key(self.webs.items[i].weight, i);
    sort_keys(self.arena, order, self.webs.count);
    for (uint32_t i = 0; i < self.webs.count; i++) {
        if (self.webs.items[(uint32_t)order[i]].needs != NONE)
            allocate(&self, (uint32_t)order[i]);
    }
    for_each_block(&self, rewrite_block);
    for_each_block(&self, remove_phis);
}
