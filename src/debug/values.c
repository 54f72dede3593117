/* Finds which register or stack slot holds each bound value, at each instruction of the finished code.
 *
 * A tag on an instruction shows that a register holds a value: from its definition onwards, or from a use back to where
 * the register was last written.  A forward data-flow analysis then spreads the value through copies, spills and
 * reloads, and ends it at any other write.  Where paths join, a place keeps a value only if all of them agree.  Finally
 * a walk in the order of the code picks one place for each value at each instruction. */
#include "debug/survey.h"
#include "mach/compressed.h"
#include "mach/effects.h"

enum { MOST_PLACES = 256, MOST_STATE = 1 << 24 };

/* A value appears in a register. */
typedef struct sighting {
    uint32_t value, next;
    uint8_t reg;
} sighting;

/* A run of steps that is entered only at its start. */
typedef struct stretch {
    debug_range range;
    uint32_t sightings; /* at its start */
    uint32_t *entry;    /* by place; NULL until it is reached */
    bool is_pending;
} stretch;

typedef struct recorded_stay {
    uint32_t value;
    debug_stay stay;
} recorded_stay;

typedef struct follower {
    debug_survey *survey;
    arena *arena;
    const debug_step *steps;
    VECTOR(stretch) stretches;
    uint32_t *stretch_numbers; /* by step, at starts */
    VECTOR(sighting) sightings;
    uint32_t *step_sightings; /* by step: those just after it */
    debug_place places[MOST_PLACES];
    uint32_t place_count;
    uint32_t state[MOST_PLACES]; /* the value in each place, or 0 */
    index_vector pending;

    /* For the last walk. */
    uint32_t now;
    uint32_t *homes, *since; /* by value */
    VECTOR(recorded_stay) stays;
} follower;

/* The branch or call that takes effect after this step, or NULL. */
static const mach_insn *transfer_after(const follower *self, uint32_t step)
{
    if (step && mach_row_has(self->steps[step - 1].insn, ISA_DELAY_SLOT))
        return self->steps[step - 1].insn;
    const mach_insn *insn = self->steps[step].insn;
    if (mach_row_has(insn, ISA_DELAY_SLOT))
        return NULL;
    return mach_site_of(self->survey->machine, insn) || mach_row_has(insn, ISA_BRANCHES | ISA_JUMPS) ? insn : NULL;
}

static register_set clobbered_after(const follower *self, uint32_t step)
{
    const mach_insn *transfer = transfer_after(self, step);
    const mach_site *site = transfer ? mach_site_of(self->survey->machine, transfer) : NULL;
    return site ? site->writes : 0;
}

static unsigned moved_size(const mach_insn *insn)
{
    switch (insn->op) {
    case OP_LW:
    case OP_SW:
    case OP_MM_LW:
    case OP_MM_LWSP:
    case OP_MM_SW:
    case OP_MM_SWSP:
    case OP_M16_LW_SP:
    case OP_M16_LW_SP_X:
    case OP_M16_SW_SP:
    case OP_M16_SW_SP_X:
    case OP_LWC1:
    case OP_SWC1: return 4;
    case OP_LD:
    case OP_SD:
    case OP_LDC1:
    case OP_SDC1: return 8;
    default: return 0;
    }
}

static debug_place stack_place_of(const mach_insn *insn)
{
    bool is_store = mach_row_has(insn, ISA_STORES);
    return (debug_place){(uint8_t)insn->uses[is_store], (uint8_t)moved_size(insn), (int16_t)insn->immediate};
}

static uint32_t find_place(const follower *self, debug_place place)
{
    for (uint32_t i = FIRST_VIRTUAL; i < self->place_count; i++) {
        if (memcmp(&self->places[i], &place, sizeof place) == 0)
            return i;
    }
    return NONE;
}

static register_set frame_bases(const follower *self)
{
    return BIT(REG_SP) | BIT(self->survey->machine->frame.pointer) | BIT(REG_BASE);
}

static void list_places(follower *self)
{
    for (; self->place_count < FIRST_VIRTUAL; self->place_count++)
        self->places[self->place_count].reg = (uint8_t)self->place_count;
    FOR_EACH (const debug_step, step, self->survey->steps) {
        if (!(step->insn->flags & MACH_STACK) || !mach_row_has(step->insn, ISA_STORES) || !moved_size(step->insn))
            continue;
        debug_place place = stack_place_of(step->insn);
        bool is_near = frame_bases(self) & BIT(place.reg);
        if (is_near && self->place_count < MOST_PLACES && find_place(self, place) == NONE)
            self->places[self->place_count++] = place;
    }
}

static void add_sighting(follower *self, uint32_t *list, mach_register reg, uint32_t value)
{
    if (value && reg != REG_ZERO) {
        PUSH(self->arena, self->sightings, (sighting){value, *list, (uint8_t)reg});
        *list = self->sightings.count - 1;
    }
}

static void add_arrivals(follower *self, uint32_t *list, uint32_t site)
{
    const mach_trail *trail = self->survey->trail;
    for (uint32_t i = trail->first_arrivals[site]; i != NONE; i = trail->arrivals.items[i].next)
        add_sighting(self, list, trail->arrivals.items[i].reg, trail->arrivals.items[i].value);
}

/* `last_writes` has, by register, the list for just after its last write or the last label. */
static void find_sightings(follower *self, stretch *stretch, uint32_t **last_writes)
{
    const mach_trail *trail = self->survey->trail;
    bool is_join = !stretch->range.start || self->steps[stretch->range.start].is_labelled;
    for (unsigned reg = 0; is_join && reg < FIRST_VIRTUAL; reg++)
        last_writes[reg] = &stretch->sightings;
    for (uint32_t step = stretch->range.start; step < stretch->range.end; step++) {
        const mach_insn *insn = self->steps[step].insn;
        const mach_insn *tag = mach_tag_of(trail, insn);
        for (unsigned i = 0; tag && i < MACH_USES; i++)
            add_sighting(self, last_writes[insn->uses[i]], insn->uses[i], tag->uses[i]);
        register_set clobbered = clobbered_after(self, step);
        FOR_EACH_BIT (reg, clobbered | mach_operand_writes(insn))
            last_writes[reg] = &self->step_sightings[step];
        if (tag && !(clobbered & BIT(insn->def)))
            add_sighting(self, &self->step_sightings[step], insn->def, tag->def);
        if (clobbered && mach_reference_index(transfer_after(self, step)->reference) < trail->site_count)
            add_arrivals(self, &self->step_sightings[step],
                         mach_reference_index(transfer_after(self, step)->reference));
    }
}

static void list_stretches(follower *self)
{
    uint32_t count = self->survey->steps.count;
    for (uint32_t step = 0; step < count; step++) {
        if (!step || self->steps[step].is_labelled || transfer_after(self, step - 1)) {
            self->stretch_numbers[step] = self->stretches.count;
            PUSH(self->arena, self->stretches, (stretch){.range.start = step, .sightings = NONE});
        }
        LAST(self->stretches).range.end = step + 1;
    }
    uint32_t *last_writes[FIRST_VIRTUAL];
    FOR_EACH (stretch, stretch, self->stretches)
        find_sightings(self, stretch, last_writes);
}

static void settle(follower *self, uint32_t value, uint32_t place)
{
    uint32_t home = self->homes[value];
    if (home != NONE && self->since[value] < self->now)
        PUSH(self->arena, self->stays, (recorded_stay){value, {{self->since[value], self->now}, self->places[home]}});
    self->homes[value] = place;
    self->since[value] = self->now;
}

static void set(follower *self, uint32_t place, uint32_t value)
{
    uint32_t old = self->state[place];
    self->state[place] = value;
    if (!self->homes || old == value)
        return;
    if (old && self->homes[old] == place) {
        uint32_t other = self->place_count;
        while (other-- && self->state[other] != old)
            continue;
        settle(self, old, other);
    }
    if (value && self->homes[value] == NONE)
        settle(self, value, place);
}

static void apply_sightings(follower *self, uint32_t list)
{
    for (uint32_t i = list; i != NONE; i = self->sightings.items[i].next)
        set(self, self->sightings.items[i].reg, self->sightings.items[i].value);
}

/* The value that an instruction copies or reloads, or 0. */
static uint32_t moved_value(const follower *self, const mach_insn *insn)
{
    bool adds_zero = (insn->op == OP_OR || insn->op == OP_ADDU || insn->op == OP_DADDU) && insn->uses[1] == REG_ZERO;
    bool is_short_move = insn->op == OP_MM_MOVE16 || insn->op == OP_M16_MOVE_FROM || insn->op == OP_M16_MOVE_TO;
    if (adds_zero || is_short_move || insn->op == OP_MOVE || insn->op == OP_MOV_S || insn->op == OP_MOV_D)
        return self->state[insn->uses[0]];
    uint32_t place = insn->flags & MACH_STACK && moved_size(insn) ? find_place(self, stack_place_of(insn)) : NONE;
    return place == NONE ? 0 : self->state[place];
}

static void store(follower *self, const mach_insn *insn)
{
    enum { LARGEST_ACCESS = 16 };
    debug_place written = stack_place_of(insn);
    int end = written.offset + (written.size ? written.size : LARGEST_ACCESS);
    for (uint32_t i = FIRST_VIRTUAL; i < self->place_count; i++) {
        debug_place place = self->places[i];
        if (place.reg == written.reg && place.offset < end && written.offset < place.offset + place.size)
            set(self, i, place.offset == written.offset && place.size == written.size ? self->state[insn->uses[0]] : 0);
    }
}

static void take_step(follower *self, uint32_t step)
{
    const mach_insn *insn = self->steps[step].insn;
    register_set clobbered = clobbered_after(self, step);
    /* For the frame of a caller, a debugger looks at the last step of the call. */
    self->now = clobbered ? step : step + 1;
    if (insn->flags & MACH_STACK && mach_row_has(insn, ISA_STORES))
        store(self, insn);
    else if (insn->def != REG_ZERO)
        set(self, insn->def, moved_value(self, insn));
    for (uint32_t i = FIRST_VIRTUAL; BIT(insn->def) & frame_bases(self) && i < self->place_count; i++) {
        if (self->places[i].reg == insn->def)
            set(self, i, 0);
    }
    FOR_EACH_BIT (reg, clobbered | mach_further_writes(insn))
        set(self, (uint32_t)reg, 0);
    self->now = step + 1;
    apply_sightings(self, self->step_sightings[step]);
}

static void walk(follower *self, const stretch *stretch)
{
    self->now = stretch->range.start;
    for (uint32_t place = 0; place < self->place_count; place++)
        set(self, place, stretch->entry ? stretch->entry[place] : 0);
    apply_sightings(self, stretch->sightings);
    for (uint32_t step = stretch->range.start; step < stretch->range.end; step++)
        take_step(self, step);
}

/* Brings the state to the stretch that starts at a step. */
static void reach(follower *self, uint32_t step)
{
    if (step >= self->survey->steps.count)
        return;
    stretch *to = &self->stretches.items[self->stretch_numbers[step]];
    bool changed = !to->entry;
    if (!to->entry)
        to->entry = arena_copy(self->arena, self->state, self->place_count * sizeof *self->state);
    for (uint32_t place = 0; place < self->place_count; place++) {
        if (to->entry[place] && to->entry[place] != self->state[place]) {
            to->entry[place] = 0;
            changed = true;
        }
    }
    if (changed && !to->is_pending) {
        to->is_pending = true;
        PUSH(self->arena, self->pending, self->stretch_numbers[step]);
    }
}

static void leave(follower *self, const stretch *from)
{
    const mach_function *machine = self->survey->machine;
    const uint32_t *block_steps = self->survey->block_steps;
    const mach_insn *transfer = transfer_after(self, from->range.end - 1);
    if (!transfer || !mach_row_has(transfer, ISA_JUMPS) || mach_row_has(transfer, ISA_CALLS))
        reach(self, from->range.end);
    if (!transfer)
        return;
    uint32_t reference =
        transfer->reference ? transfer->reference : mach_table_jumped_through(self->survey->trail, transfer);
    uint32_t index = mach_reference_index(reference);
    reference_kind kind = mach_reference_kind(reference);
    if (kind == REFERS_TO_BLOCK)
        reach(self, block_steps[index]);
    for (uint32_t i = 0; kind == REFERS_TO_TABLE && i < machine->tables.items[index].count; i++)
        reach(self, block_steps[machine->tables.items[index].targets[i]]);
    if (kind == REFERS_TO_SITE && !mach_is_pseudo(transfer) && machine->sites.items[index].landing_block != NONE)
        reach(self, block_steps[machine->sites.items[index].landing_block]);
}

/* Nothing is assumed where an edge may arrive that `leave` does not see. */
static void start_flow(follower *self)
{
    const mach_function *machine = self->survey->machine;
    const uint32_t *block_steps = self->survey->block_steps;
    bool assembly_jumps = false;
    FOR_EACH (const debug_step, step, self->survey->steps)
        assembly_jumps |= step->insn->op == MACH_ASSEMBLY && strchr(mach_site_of(machine, step->insn)->text, '\1');
    for (uint32_t block = 1; block < machine->blocks.count; block++) {
        if (machine->blocks.items[block].label != NONE || assembly_jumps)
            reach(self, block_steps[block]);
    }
    uint32_t parameters = NONE;
    add_arrivals(self, &parameters, self->survey->trail->site_count);
    apply_sightings(self, parameters);
    reach(self, 0);
}

static void sort_stays(const follower *self)
{
    debug_survey *survey = self->survey;
    uint32_t *next = survey->first_stays + 1;
    FOR_EACH (const recorded_stay, recorded, self->stays)
        next[recorded->value + 1]++;
    for (uint32_t value = 0; value < survey->trail->value_count; value++)
        next[value + 1] += next[value];
    survey->stays = NEW_UNSET(self->arena, debug_stay, self->stays.count);
    FOR_EACH (const recorded_stay, recorded, self->stays)
        survey->stays[next[recorded->value]++] = recorded->stay;
}

void debug_follow_values(debug_survey *survey)
{
    const mach_trail *trail = survey->trail;
    survey->first_stays = NEW_ARRAY(survey->arena, uint32_t, (size_t)trail->value_count + 2);
    if (!trail->tags.count && !trail->arrivals.count)
        return;
    follower self = {.survey = survey,
                     .arena = survey->arena,
                     .steps = survey->steps.items,
                     .stretch_numbers = NEW_UNSET(survey->arena, uint32_t, survey->steps.count),
                     .step_sightings = arena_indices(survey->arena, survey->steps.count)};
    list_places(&self);
    list_stretches(&self);
    /* Past this size, values are followed only within stretches. */
    if ((uint64_t)self.stretches.count * self.place_count <= MOST_STATE)
        start_flow(&self);
    for (uint32_t i = 0; i < self.pending.count; i++) {
        stretch *stretch = &self.stretches.items[self.pending.items[i]];
        stretch->is_pending = false;
        walk(&self, stretch);
        leave(&self, stretch);
    }

    memset(self.state, 0, sizeof self.state);
    self.homes = arena_indices(self.arena, trail->value_count);
    self.since = NEW_UNSET(self.arena, uint32_t, trail->value_count);
    FOR_EACH (const stretch, stretch, self.stretches)
        walk(&self, stretch);
    walk(&self, &(stretch){.range = {survey->steps.count, survey->steps.count}, .sightings = NONE});
    sort_stays(&self);
}
