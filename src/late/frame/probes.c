/* Stack probes, for -fstack-clash-protection: the stack never grows by more than a page without being touched, so it
 * cannot step over the guard page below it.
 *
 * The rule is GCC's, so that code from both compilers can be mixed.  A function that calls others has touched the word
 * at $sp.  A leaf may therefore take up to a page unchecked.  Any other frame is probed before it opens, once in each
 * page and once at its bottom.  A dynamic allocation moves $sp a page at a time. */
#include "late/frame/frame.h"

enum { PAGE = 4096, MOST_UNROLLED_PAGES = 7 };

static void put_probe(late_writer *writer, mach_register base, int64_t offset)
{
    if (!fits_signed(offset, 16)) {
        base = late_put_sum(writer, REG_AT, base, offset)->def;
        offset = 0;
    }
    late_put(writer, OP_SW, REG_ZERO, REG_ZERO, base, (int32_t)offset)->flags = MACH_VOLATILE;
}

/* Probes each page of the `depth` bytes below the base, and the last word of them. */
static void put_probes(late_writer *writer, mach_register base, int64_t depth)
{
    for (int64_t done = 0; done < depth; done += PAGE)
        put_probe(writer, base, -MIN(done + PAGE, depth));
}

/* Makes a block end in a branch to `taken`, which is as likely as `probability` says, or else go on to `other`. */
static void set_exits(mach_function *function, uint32_t block, uint32_t taken, float probability, uint32_t other)
{
    const mach_exit exits[] = {{taken, probability}, {other, 1 - probability}};
    late_block(function, block)->exits = arena_copy(function->arena, exits, sizeof exits);
    late_block(function, block)->exit_count = COUNT_OF(exits);
}

/* Puts what has been written before an instruction of a block, and starts afresh. */
static void insert_written(late_writer *writer, uint32_t block, uint32_t index)
{
    late_insert(writer->function, late_block(writer->function, block), index, writer->out->items, writer->out->count);
    writer->out->count = 0;
}

/* Takes a register from those that are free. */
static mach_register take_register(mach_function *function, register_set *free)
{
    if (!*free)
        guard_refuse(function->arena->guard, "no register is left for probing the stack");
    mach_register reg = trailing_zeros(*free);
    *free &= ~BIT(reg);
    function->written |= BIT(reg);
    return reg;
}

/* Puts a loop over the whole pages before the block that opens the frame.  Returns the block that now does so, and
 * leaves in `pointer` the register that points to the last probe. */
static uint32_t add_page_loop(late_writer *writer, uint32_t head, int64_t depth, mach_register *pointer)
{
    mach_function *function = writer->function;
    register_set live = late_block(function, head)->live_in | function->parameters;
    register_set free = late_volatile_registers(function) & ~live & ~BIT(REG_T9);
    *pointer = take_register(function, &free);
    mach_register limit = take_register(function, &free);

    uint32_t rest = late_split(function, head, 0);
    float pages = (float)depth / PAGE;
    uint32_t loop = late_add_block(function, late_block(function, head)->frequency * pages, NONE);
    late_lead_to(function, late_block(function, head), loop);
    set_exits(function, loop, loop, 1 - 1 / pages, rest);
    late_block(function, head)->framing = late_block(function, loop)->framing = FRAME_IS_ABSENT;
    late_block(function, rest)->framing = FRAME_OPENS_HERE;
    late_block(function, rest)->live_in = live | BIT(*pointer);
    late_block(function, loop)->live_in = live | BIT(*pointer) | BIT(limit);

    late_put_copy(writer, *pointer, REG_SP);
    late_put_sum(writer, limit, REG_SP, -(depth - depth % PAGE));
    insert_written(writer, head, 0);
    late_put_sum(writer, *pointer, *pointer, -PAGE);
    put_probe(writer, *pointer, 0);
    late_put(writer, OP_BNE, REG_ZERO, *pointer, limit, 0);
    insert_written(writer, loop, 0);
    return rest;
}

static void probe_before(mach_function *function, uint32_t block, int64_t depth)
{
    late_writer writer = late_begin(function);
    mach_register base = REG_SP;
    if (depth > (int64_t)MOST_UNROLLED_PAGES * PAGE) {
        block = add_page_loop(&writer, block, depth, &base);
        depth %= PAGE;
    }
    put_probes(&writer, base, depth);
    /* A probe may hit a word that the prologue is about to fill. */
    late_put(&writer, MACH_BARRIER, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    insert_written(&writer, block, 0);
}

void late_probe_frame(mach_function *function, const frame_layout *layout)
{
    int64_t depth =
        layout->size + (layout->alignment ? layout->alignment - target_stack_alignment(function->target) : 0);
    bool is_leaf = !(layout->saved & BIT(REG_RA)) && !function->frame.moves_stack && !function->instruments.profiler;
    if (!depth || (depth <= PAGE && (is_leaf || function->frame.interrupt.is_handler)))
        return;
    /* Before its prologue, a handler has no register to spare, and perhaps no stack. */
    if (function->frame.interrupt.is_handler)
        guard_refuse(function->arena->guard, "an interrupt handler cannot probe a frame of more than %d bytes", PAGE);
    FOR_EACH (const uint32_t, number, function->late->order)
        if (late_block(function, *number)->framing == FRAME_OPENS_HERE)
            probe_before(function, *number, depth);
    late_survey(function);
}

/* The allocation's own result counts the bytes that remain, and it is left with at most a page of them. */
static void probe_allocation(mach_function *function, uint32_t head, uint32_t index)
{
    uint32_t rest = late_split(function, head, index);
    float frequency = late_block(function, head)->frequency;
    uint32_t test = late_add_block(function, frequency, NONE), step = late_add_block(function, frequency / 4, test);
    late_lead_to(function, late_block(function, head), test);
    set_exits(function, test, step, 0.25F, rest);

    mach_insn *allocation = late_block(function, rest)->insns;
    mach_register remaining = allocation->def;
    uint32_t alignment = (uint32_t)allocation->immediate;
    late_writer writer = late_begin(function);
    writer.location = allocation->location;
    late_put_copy(&writer, remaining, allocation->uses[0]);
    allocation->uses[0] = remaining;
    insert_written(&writer, head, index);

    late_put(&writer, OP_SLTIU, REG_AT, remaining, REG_ZERO, PAGE);
    late_put(&writer, OP_BEQ, REG_ZERO, REG_AT, REG_ZERO, 0);
    insert_written(&writer, test, 0);
    late_put_sum(&writer, REG_SP, REG_SP, -PAGE);
    put_probe(&writer, REG_SP, 0);
    late_put_sum(&writer, remaining, remaining, -PAGE);
    insert_written(&writer, step, 0);

    /* Alignment may take $sp further, by a distance that is known only when it has done so. */
    if (alignment > target_stack_alignment(function->target))
        put_probes(&writer, REG_SP, (int64_t)align_up(alignment, PAGE));
    uint32_t after = writer.out->count + 1;
    insert_written(&writer, rest, 0);
    /* If nothing was allocated, the word at $sp is still in use. */
    late_put(&writer, OP_LW, REG_AT, REG_SP, REG_ZERO, 0)->flags = MACH_VOLATILE;
    late_put(&writer, OP_SW, REG_ZERO, REG_AT, REG_SP, 0)->flags = MACH_VOLATILE;
    late_put(&writer, MACH_BARRIER, REG_ZERO, REG_ZERO, REG_ZERO, 0);
    insert_written(&writer, rest, after);
}

void late_probe_allocations(mach_function *function)
{
    uint32_t count = function->blocks.count;
    for (uint32_t block = 0; block < count; block++)
        for (uint32_t i = late_block(function, block)->count; i--;)
            if (late_block(function, block)->insns[i].op == MACH_ALLOCATE)
                probe_allocation(function, block, i);
}
