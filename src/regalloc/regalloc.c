#include "regalloc/allocator.h"
#include "regalloc/local.h"

static const float size_weight_for_speed = 0.05F;
static const float size_weight_for_size = 20;

static void number_positions(allocator *self)
{
    const mach_function *function = self->function;
    self->spare_index = NEW_UNSET(self->arena, uint32_t, function->blocks.count + 1);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        self->spare_index[block] = self->index_count;
        self->index_count += 1 + function->blocks.items[block].count;
    }
    self->spare_index[function->blocks.count] = self->index_count++;
    self->block_of = NEW_UNSET(self->arena, uint32_t, self->index_count);
    self->insns = NEW_ARRAY(self->arena, const mach_insn *, self->index_count);
    self->next_operand = NEW_UNSET(self->arena, uint32_t, OPERANDS *(size_t)self->index_count);
    for (unsigned level = 0; level < BUSY_LEVELS; level++)
        self->busy[level] =
            NEW_ARRAY(self->arena, register_set, (2 * self->index_count >> BUSY_FAN_OUT_BITS * level) + 1);
}

register_set busy_within(const allocator *self, uint32_t start, uint32_t end)
{
    const uint32_t group = 1U << BUSY_FAN_OUT_BITS;
    register_set busy = 0;
    unsigned level = 0;
    for (; end - start >= 2 * group && level + 1 < BUSY_LEVELS; level++, start /= group, end /= group) {
        while (start % group)
            busy |= self->busy[level][start++];
        while (end % group)
            busy |= self->busy[level][--end];
    }
    while (start < end)
        busy |= self->busy[level][start++];
    return busy;
}

/* Each register is marked once at each position, so all marking together is linear. */
void mark_busy(allocator *self, uint32_t start, uint32_t end, register_set registers)
{
    uint32_t last = end - 1;
    for (unsigned level = 0; level < BUSY_LEVELS; level++, start >>= BUSY_FAN_OUT_BITS, last >>= BUSY_FAN_OUT_BITS) {
        register_set *busy = self->busy[level];
        if (level && start == last && (busy[start] & registers) == registers)
            return;
        for (uint32_t i = start; i <= last; i++)
            busy[i] |= registers;
    }
}

static void allocate_by_priority(mach_function *function, arena *scratch, regalloc_trace *trace)
{
    allocator self = {.function = function,
                      .arena = scratch,
                      .graph = function->graph,
                      .trace = trace,
                      .widest_float = function->has_vectors                         ? 16
                                      : function->target->float_abi == FLOAT_SINGLE ? 4
                                                                                    : 8,
                      .size_weight = function->optimises_size ? size_weight_for_size : size_weight_for_speed};
    number_positions(&self);
    find_liveness(&self);
    coalesce(&self);
    relieve_pressure(&self);
    assign_registers(&self);
    self.edge_moves = arena_indices(self.arena, self.graph->edge_count);
    place_spill_code(&self);
    find_phi_moves(&self);
    rewrite(&self);
}

/* Compressed code needs care in the choice of registers. */
static bool suits_local_allocation(const mach_function *function)
{
    return function->is_hurried && !function->favoured;
}

void regalloc_run(mach_function *function, arena *scratch, regalloc_trace *trace)
{
    if (trace)
        *trace = (regalloc_trace){
            .blocks = arena_copy(scratch, function->blocks.items, function->blocks.count * sizeof(mach_block)),
            .block_count = function->blocks.count};
    (suits_local_allocation(function) ? allocate_locally : allocate_by_priority)(function, scratch, trace);
}
