/* The `finish` pass.  It concatenates the blocks in layout order into one list of instructions, with labels and unwind
 * markers, and then pads hazards and lengthens branches until neither changes anything. */
#include "late/unwind.h"

static uint32_t *exit_blocks(const mach_function *function, const mach_block *block, const uint32_t *exits,
                             uint32_t count)
{
    uint32_t *blocks = NEW_UNSET(function->arena, uint32_t, count);
    for (uint32_t i = 0; i < count; i++)
        blocks[i] = block->exits[exits ? exits[i] : i].to;
    return blocks;
}

/* Tells a block's last instruction, or its site or table, where the exits lead. */
static void bind_exits(mach_function *function, const mach_block *block)
{
    mach_insn *last = late_last(block);
    if (!last || !block->exit_count)
        return;
    if (mach_row_has(last, ISA_TRANSFERS)) {
        last->reference = mach_reference(REFERS_TO_BLOCK, block->exits[0].to);
    } else if (last->op == MACH_JUMP_REGISTER && last->reference) {
        mach_table *table = &function->tables.items[mach_reference_index(last->reference)];
        table->targets = exit_blocks(function, block, table->exits, table->count);
    } else if (last->op == MACH_ASSEMBLY) {
        mach_site_of(function, last)->labels = exit_blocks(function, block, NULL, block->exit_count);
    }
}

/* An unwinder looks up the last byte of a call's delay slot, so the unwind information there must include the effect of
 * the slot. */
static void put_described(late_writer *writer, unwinder *frame, const mach_insn *insn, const mach_insn *slot)
{
    bool changes_in_slot = slot && (slot->flags & MACH_FRAME);
    if (changes_in_slot)
        late_unwind_step(frame, slot);
    if (changes_in_slot && insn->op == MACH_CALL)
        late_describe_frame(frame, writer);
    late_put_final(writer, insn, slot);
    if (insn->flags & MACH_FRAME)
        late_unwind_step(frame, insn);
}

static inline bool is_final(const mach_insn *insn)
{
    return !mach_is_pseudo(insn) && !isa_has(insn->op, ISA_TRANSFERS) && insn->op != OP_LDC1 && insn->op != OP_SDC1;
}

static void put_block(late_writer *writer, unwinder *frame, mach_block block)
{
    for (uint32_t i = 0; i < block.count; i++) {
        const mach_insn *insn = &block.insns[i];
        if (is_final(insn) && !frame) {
            late_put_insn(writer, insn);
            continue;
        }
        const mach_insn *slot = i + 1 < block.count && (insn[1].flags & MACH_IN_SLOT) ? &block.insns[++i] : NULL;
        if (insn->op == MACH_CALL)
            mach_site_of(writer->function, insn)->landing_block =
                i + 1 == block.count && block.exit_count == 2 ? block.exits[1].to : NONE;
        else if (insn->op == MACH_TAIL_CALL)
            mach_site_of(writer->function, insn)->landing_block = NONE;
        if (frame) {
            late_describe_frame(frame, writer);
            put_described(writer, frame, insn, slot);
        } else {
            late_put_final(writer, insn, slot);
        }
    }
}

/* The block that control falls into from this one, or NONE. */
static uint32_t follower(const mach_block *block)
{
    if (!block->exit_count || (block->count && mach_leaves(late_last(block))))
        return NONE;
    return block->exits[late_ends_in_branch(block)].to;
}

static void concatenate_blocks(mach_function *function)
{
    mach_code *code = &function->code;
    uint32_t estimate = 4;
    FOR_EACH (const mach_block, block, function->blocks)
        estimate += block->entry_count ? block->count + block->count / 4 + 2 : 0;
    RESERVE(function->arena, code->insns, estimate);
    late_writer writer = {function, &code->insns, 0};
    code->has_assembly = function->late->has_assembly;
    for (uint32_t i = 0; i < function->instruments.entry_nops; i++)
        late_put_nop(&writer);
    late_put_gp_entry(&writer);
    code->near_entry = 4 * code->insns.count;

    unwinder *frame = function->frame.is_described && code->frame_size ? late_start_unwinding(function) : NULL;
    uint32_t falls_into = NONE;
    for (uint32_t number = 0; number != NONE; number = late_block(function, number)->next) {
        const mach_block *block = late_block(function, number);
        if (!block->entry_count)
            continue;
        if (number != falls_into || block->entry_count > 1 || late_is_anchored(block))
            late_put_label(&writer, number);
        if (frame)
            frame->current = frame->entries[number];
        bind_exits(function, block);
        falls_into = follower(block);
        put_block(&writer, frame, *block);
    }
}

/* Before MIPS IV there is one condition code.  Each row that names one follows the row that does not. */
static void drop_condition_codes(mach_function *function)
{
    if (function->target->cpu->architecture >= ARCH_MIPS4)
        return;
    FOR_EACH (mach_insn, insn, function->code.insns)
        if (mach_row_has(insn, ISA_USE_CC | ISA_DEF_CC) && isa_operand_at(insn->op, 0)->type == ISA_REGISTER &&
            isa_operand_at(insn->op, 0)->class == ISA_FCC)
            insn->op--;
}

void late_finish(mach_function *function)
{
    late_scrub_registers(function);
    concatenate_blocks(function);
    if (function->target->encoding == ENCODING_MIPS16)
        return;
    if (function->target->pairs_halves && function->target->encoding == ENCODING_STANDARD)
        late_pair_halves(function);
    unsigned round = 0;
    do {
        late_pad_hazards(function);
        late_measure(function);
    } while (late_lengthen_branches(function, round++));
    drop_condition_codes(function);
}
