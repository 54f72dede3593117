/* Walks a finished function, and joins neighbouring instructions of one position into ranges. */
#include "debug/positions.h"

#include "mach/compressed.h"
#include "mach/effects.h"
#include "mach/trail.h"

typedef struct lister {
    const ir_function *source;
    const mach_function *machine;
    debug_positions result;
} lister;

/* Gives a range of bytes the position of an instruction, if that has one. */
static void add_range(lister *self, uint32_t start, uint32_t end, const mach_insn *insn)
{
    uint32_t index = mach_source_location(self->machine->trail, insn);
    if (!index)
        return;
    const ir_location *location = &self->source->locations.items[index];
    uint64_t position = (uint64_t)location->column << 32 | location->line;
    if (self->result.count && LAST(self->result).end == start && LAST(self->result).position == position)
        LAST(self->result).end = end;
    else
        PUSH(self->machine->arena, self->result, (debug_position){start, end, position});
}

/* The instruction in the delay slot of this one, or NULL.  Markers for the unwinder may stand between the two. */
static const mach_insn *slot_of(const mach_insn *insn)
{
    if (!mach_row_has(insn, ISA_DELAY_SLOT))
        return NULL;
    do
        insn++;
    while (mach_is_pseudo(insn));
    return insn;
}

debug_positions debug_list_positions(arena *kept, const ir_module *module, const mach_function *function)
{
    lister self = {ir_symbol_at(module, function->symbol)->function, function, {0}};
    if (!function->trail || !ir_has_positions(self.source))
        return self.result;
    uint32_t offset = 0;
    const mach_insn *call = NULL; /* one whose return address has not been reached yet */
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        uint32_t start = offset;
        offset += mach_size_at(insn, offset);
        if (mach_is_pseudo(insn))
            continue;
        const mach_insn *slot = slot_of(insn);
        call = mach_row_has(insn, ISA_CALLS) ? insn : call;
        bool ends_call = call && !slot;
        add_range(&self, start, offset - ends_call,
                  slot && mach_row_has(slot, ISA_LOADS | ISA_STORES | ISA_VOLATILE) ? slot : insn);
        if (ends_call) {
            add_range(&self, offset - 1, offset, call);
            call = NULL;
        }
    }
    COPY_INTO(kept, self.result);
    return self.result;
}
