/* Deals with the places where more values are live than there are registers.
 *
 * At an instruction with such pressure, a register is reserved for each operand until the operand's range has been
 * allocated, so that a spilled operand can always be reloaded.  Elsewhere that is not needed: the operand is itself one
 * of the live values, so a register is free for it.
 *
 * If an innermost loop needs more registers than exist, the least-used values that it does not touch are spilled around
 * it, one for each register that it lacks. */
#include "base/sort.h"
#include "regalloc/allocator.h"

/* An operand that spans both positions of its instruction needs a register that is free at both. */
enum { MARGIN = 2 };
static const float usual = 0.25F;

typedef struct pressure {
    int32_t (*changes)[2]; /* by position and bank */
    uint32_t *region;      /* by block: a loop that lacks registers, or 0 */
    int32_t (*lacking)[2]; /* by loop and bank */
    bool watches_loops, has_region, has_floats;
} pressure;

static bool is_allocated(const allocator *self, uint32_t index)
{
    return range_at(self, index)->leader == index;
}

static void count_live_values(const allocator *self, pressure *pressure)
{
    pressure->changes = arena_zeroed(self->arena, 2 * (size_t)self->index_count + 1, sizeof *pressure->changes);
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        const range *own = range_at(self, index);
        if (!is_allocated(self, index))
            continue;
        pressure->has_floats |= !is_general(own);
        FOR_EACH_SEGMENT (segment, self, own) {
            pressure->changes[segment->start][!is_general(own)]++;
            pressure->changes[segment->end][!is_general(own)]--;
        }
    }
}

static void note_shortage(allocator *self, pressure *pressure, uint32_t position, unsigned bank, int32_t spare)
{
    uint32_t block = block_at(self, position);
    uint32_t loop = self->graph->blocks[block].loop;
    if (spare < 0 && loop && self->graph->loops[loop].tree_size == 1 &&
        frequency_at(self, position) > usual * self->graph->blocks[self->graph->loops[loop].header].frequency) {
        pressure->lacking[loop][bank] = MAX(pressure->lacking[loop][bank], -spare);
        pressure->has_region = true;
    }
    const mach_insn *insn = self->insns[position / 2];
    if (!insn || mach_reference_kind(insn->reference) == REFERS_TO_SITE)
        return;
    if (!self->has_pressure)
        self->has_pressure = NEW_ARRAY(self->arena, bool, self->index_count);
    self->has_pressure[position / 2] = self->block_has_pressure[block] = true;
}

/* How many real registers can be live between sites; a landing pad has two. */
static int32_t most_real_registers(const mach_function *function, register_set registers)
{
    register_set all = function->parameters | BIT(REG_A0) | BIT(REG_A1);
    FOR_EACH (const mach_site, site, function->sites)
        all |= site->reads | site->results;
    return (int32_t)count_ones(all & registers);
}

static void find_shortages(allocator *self, pressure *pressure, unsigned bank)
{
    register_set registers = self->function->allocatable & (bank ? FLOAT_REGISTERS : GENERAL_REGISTERS);
    int32_t unused = (int32_t)count_ones(registers);
    int32_t plenty = MARGIN + most_real_registers(self->function, registers);
    /* Every call writes $at. */
    register_set sign_of_call = pressure->watches_loops ? BIT(REG_AT) : 0;
    for (uint32_t position = 1, end = 2 * self->index_count - 1; position < end; position++) {
        unused -= pressure->changes[position][bank];
        if (unused >= plenty && !(self->busy[0][position] & sign_of_call))
            continue;
        int32_t spare = unused - (int32_t)count_ones(self->busy[0][position] & registers);
        if (spare < MARGIN)
            note_shortage(self, pressure, position, bank, spare);
    }
}

/* The reserved registers carry no argument or result, so they never conflict with a use of a physical register. */
static void choose_reserved(allocator *self)
{
    static const uint8_t candidates[2][8] = {{24, 14, 13, 12, 23, 22, 21, 20}, {42, 40, 38, 36}};
    for (unsigned bank = 0; bank < 2; bank++) {
        unsigned count = 0;
        for (unsigned i = 0; i < COUNT_OF(candidates[bank]) && count < MACH_USES; i++) {
            if (self->function->allocatable & BIT(candidates[bank][i]))
                self->reserved[bank][count++] = candidates[bank][i];
        }
    }
}

static register_set reserved_for(const allocator *self, const range *own, uint32_t operand)
{
    if (!self->has_pressure[operand / OPERANDS] || is_foldable(self->insns[operand / OPERANDS]))
        return 0;
    return BIT(self->reserved[!is_general(own)][operand % OPERANDS % DEF]);
}

static void reserve_registers(allocator *self)
{
    choose_reserved(self);
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        const range *own = range_at(self, index);
        if (!is_allocated(self, index) || own->first.start == own->first.end)
            continue;
        for (uint32_t operand = own->operands; operand != NONE; operand = self->next_operand[operand]) {
            register_set reg = reserved_for(self, own, operand);
            if (reg)
                mark_busy(self, operand_start(operand), operand_end(self, operand), reg);
        }
    }
}

/* The summaries keep the bits, which only makes long ranges avoid these registers. */
void release_reserved(allocator *self, const range *range)
{
    for (uint32_t operand = range->operands; operand != NONE; operand = self->next_operand[operand]) {
        register_set reg = reserved_for(self, range, operand);
        for (uint32_t position = operand_start(operand); reg && position < operand_end(self, operand); position++)
            self->busy[0][position] &= ~reg;
    }
}

typedef struct cutter {
    pressure *pressure;
    uint32_t *region_end; /* by block: the next one of another region */
    uint32_t *used_by;    /* by loop: the last range found to have an operand in it */
    uint32_t *left_by;    /* by loop: the last range that is on the stack there */
} cutter;

/* Decides which loops the range is spilled around.  Returns whether there are any. */
static bool leaves_loops(const allocator *self, cutter *cut, uint32_t index)
{
    const range *own = range_at(self, index);
    bool leaves = false;
    for (uint32_t operand = own->operands; operand != NONE; operand = self->next_operand[operand])
        cut->used_by[cut->pressure->region[self->block_of[operand / OPERANDS]]] = index;
    FOR_EACH_SEGMENT (segment, self, own) {
        for (uint32_t block = block_at(self, segment->start); block_start(self, block) < segment->end;
             block = cut->region_end[block]) {
            uint32_t loop = cut->pressure->region[block];
            int32_t *lacking = &cut->pressure->lacking[loop][!is_general(own)];
            if (*lacking > 0 && cut->used_by[loop] != index && cut->left_by[loop] != index) {
                --*lacking;
                cut->left_by[loop] = index;
                leaves = true;
            }
        }
    }
    return leaves;
}

/* Makes a new range of all the parts that lie outside those loops. */
static void cut_range(allocator *self, const cutter *cut, uint32_t owner)
{
    range piece = *range_at(self, owner);
    uint32_t first = self->segments.count;
    for (segment rest = piece.first;; rest = self->segments.items[rest.next]) {
        for (uint32_t block = block_at(self, rest.start); block_start(self, block) < rest.end;
             block = cut->region_end[block]) {
            segment part = {MAX(rest.start, block_start(self, block)),
                            MIN(rest.end, block_start(self, cut->region_end[block])), self->segments.count + 1};
            if (cut->left_by[cut->pressure->region[block]] != owner)
                PUSH(self->arena, self->segments, part);
        }
        if (rest.next == NONE)
            break;
    }
    range_at(self, owner)->is_cut = true;
    spill_of(self, owner);
    if (self->segments.count == first)
        return;
    LAST(self->segments).next = NONE;
    piece.first = self->segments.items[first];
    PUSH(self->arena, self->ranges, piece);
}

static void cut_at_loops(allocator *self, pressure *pressure)
{
    uint32_t count = self->graph->block_count;
    pressure->region = NEW_UNSET(self->arena, uint32_t, count);
    cutter cut = {pressure, NEW_UNSET(self->arena, uint32_t, count),
                  NEW_ARRAY(self->arena, uint32_t, self->graph->loop_count),
                  NEW_ARRAY(self->arena, uint32_t, self->graph->loop_count)};
    for (uint32_t block = count; block--;) {
        uint32_t loop = self->graph->blocks[block].loop;
        pressure->region[block] = pressure->lacking[loop][0] || pressure->lacking[loop][1] ? loop : 0;
        bool continues = block + 1 < count && pressure->region[block + 1] == pressure->region[block];
        cut.region_end[block] = continues ? cut.region_end[block + 1] : block + 1;
    }
    uint64_t *keys = NEW_UNSET(self->arena, uint64_t, self->virtual_end);
    uint32_t global_count = 0;
    for (uint32_t index = FIRST_VIRTUAL; index < self->virtual_end; index++) {
        const range *own = range_at(self, index);
        if (own->is_global && is_allocated(self, index) && own->first.start < own->first.end)
            keys[global_count++] = descending_key(density_of(self, own), index);
    }
    sort_keys(self->arena, keys, global_count);
    while (global_count--) {
        if (leaves_loops(self, &cut, (uint32_t)keys[global_count]))
            cut_range(self, &cut, (uint32_t)keys[global_count]);
    }
}

void relieve_pressure(allocator *self)
{
    pressure pressure = {.lacking = arena_zeroed(self->arena, self->graph->loop_count, sizeof *pressure.lacking)};
    pressure.watches_loops = self->graph->loop_count > 1 && self->function->level && !self->function->optimises_size;
    self->block_has_pressure = NEW_ARRAY(self->arena, bool, self->graph->block_count);
    count_live_values(self, &pressure);
    for (unsigned bank = 0; bank <= pressure.has_floats; bank++)
        find_shortages(self, &pressure, bank);
    if (self->has_pressure)
        reserve_registers(self);
    if (pressure.has_region && pressure.watches_loops)
        cut_at_loops(self, &pressure);
}
