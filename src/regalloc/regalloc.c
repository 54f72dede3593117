/* The entry point of register allocation.  It chooses between the two allocators, and runs the steps of the priority
 * allocator in order. */
#include "regalloc/allocator.h"
#include "regalloc/local.h"

static const float size_weight_for_speed = 0.02F;
static const float size_weight_for_size = 1000;

static void number_positions(allocator *self)
{
    const mach_function *function = self->function;
    self->first_index = NEW_UNSET(self->arena, uint32_t, function->blocks.count + 1);
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        self->first_index[block] = self->index_count;
        self->index_count += 1 + function->blocks.items[block].count;
    }
    self->first_index[function->blocks.count] = self->index_count++;
    self->block_of = NEW_UNSET(self->arena, uint32_t, self->index_count);
    self->insns = NEW_ARRAY(self->arena, const mach_insn *, self->index_count);
    self->next_operand = NEW_UNSET(self->arena, uint32_t, OPERANDS *(size_t)self->index_count);
    self->busy[0] = NEW_ARRAY(self->arena, register_set, 2 * (size_t)self->index_count);
    self->busy_levels = 1;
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
    return function->uses_fast_path && !function->favoured;
}

void regalloc_run(mach_function *function, arena *scratch, regalloc_trace *trace)
{
    if (trace)
        *trace = (regalloc_trace){
            .blocks = arena_copy(scratch, function->blocks.items, function->blocks.count * sizeof(mach_block)),
            .block_count = function->blocks.count};
    (suits_local_allocation(function) ? allocate_locally : allocate_by_priority)(function, scratch, trace);
}
