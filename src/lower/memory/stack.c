/* Allocates stack memory: fixed slots for local variables and temporaries, and dynamic allocations for alloca and
 * variable-length arrays. */
#include "lower/legalise/legaliser.h"

enum { LARGEST_SLOT = 1 << 30, HIGHEST_ALIGNMENT = 1 << 28 };

memory_place stack_slot(legaliser *self, mach_slot slot)
{
    uint8_t alignment = (uint8_t)trailing_zeros(slot.alignment);
    ir_node node = {
        .op = IR_SLOT, .alignment = alignment, .type = self->address, .a = mach_add_slot(self->machine, slot)};
    return (memory_place){.base = legal_floating(self->builder, node), .alignment = alignment};
}

memory_place stack_temporary(legaliser *self, uint64_t size, uint64_t alignment)
{
    if (size > LARGEST_SLOT || alignment > HIGHEST_ALIGNMENT)
        REFUSE(self, "a stack object is larger than 1 GiB, or aligned to more than 256 MiB");
    /* GCC starts each array on a word, so a program may read one in any unit that fits into it. */
    unsigned word = target_word_size(self->target);
    alignment = MAX(alignment, MIN(word, BIT(63 - leading_zeros(size | 1))));
    self->machine->frame.alignment = MAX(self->machine->frame.alignment, (uint32_t)alignment);
    return stack_slot(self, (mach_slot){.kind = SLOT_LOCAL, .size = (uint32_t)size, .alignment = (uint32_t)alignment});
}

ir_value stack_variable(legaliser *self, const ir_node *alloca, uint64_t size)
{
    ir_value address = stack_temporary(self, size, BIT(alloca->alignment)).base;
    mach_slot *slot = &LAST(self->machine->slots);
    slot->kind = alloca->variant == HOLDS_GUARD ? SLOT_GUARD : SLOT_LOCAL;
    slot->is_protected = alloca->variant == HOLDS_ARRAY || alloca->variant == HOLDS_BUFFER;
    return address;
}

ir_value stack_grow(legaliser *self, ir_value size, uint64_t alignment)
{
    if (alignment > HIGHEST_ALIGNMENT)
        REFUSE(self, "a stack object is aligned to more than 256 MiB");
    self->machine->frame.moves_stack = true;
    ir_machine insn = {.op = MACH_ALLOCATE, .immediate = (int32_t)MAX(alignment, target_stack_alignment(self->target))};
    return machine_insn(self, self->address, insn, &size, 1);
}

/* C's alloca() must suit every type.  On o32 clang asks for 8 bytes, though its `aligned` attribute means 16. */
static ir_node fully_aligned(const legaliser *self, ir_node alloca)
{
    enum { DOUBLEWORD = 3 };
    const ir_node *count = ir_node_at(self->source, alloca.a);
    bool is_one = count->op == IR_CONSTANT && ir_constant_of(count) == 1;
    alloca.alignment += alloca.c == 1 && !is_one && alloca.alignment == DOUBLEWORD;
    return alloca;
}

/* Without optimisation a debugger must find a variable for as long as it is in scope, which a register would not do. */
static void keep_address(legaliser *self, const ir_node *alloca, ir_value address)
{
    unsigned size = target_pointer_size(self->target);
    if (!self->address_slots)
        self->address_slots = arena_indices(self->unit->brief, self->source->nodes.count);
    self->address_slots[alloca - self->source->nodes.items] = self->machine->slots.count;
    memory_store(self, stack_temporary(self, size, size), run_of(self, self->address, address));
}

ir_value stack_allocate(legaliser *self, const ir_node *alloca)
{
    legal_builder *builder = self->builder;
    ir_value shared = self->shared_slots ? self->shared_slots[alloca - self->source->nodes.items] : NONE;
    if (shared != NONE)
        return shared;
    ir_node aligned = fully_aligned(self, *alloca);
    ir_value count = integer_as(self, translated(self, alloca->a), self->address, false);
    int64_t constant;
    if (alloca->block == 0 && legal_is_constant(builder, count, &constant)) {
        uint64_t size = MIN((uint64_t)constant, (uint64_t)LARGEST_SLOT + 1) * alloca->c;
        return stack_variable(self, &aligned, size);
    }
    int64_t unit = target_stack_alignment(self->target);
    ir_value size = legal_with_constant(builder, IR_MUL, count, alloca->c);
    if (alloca->c % unit)
        size = legal_with_constant(builder, IR_AND, legal_with_constant(builder, IR_ADD, size, unit - 1), -unit);
    ir_value address = stack_grow(self, size, BIT(aligned.alignment));
    if (self->machine->uses_fast_path)
        keep_address(self, alloca, address);
    return address;
}
