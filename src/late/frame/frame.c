/* Laying out the frame, and giving slots their addresses. */
#include "late/frame/frame.h"

#include "base/sort.h"
#include "late/memory.h"

enum { SLOT_IS_USED = 1, SLOT_IS_SHARED = 2 };
/* The largest frame that opens in one step, whatever the alignment. */
enum { STEP_LIMIT = 0x8000 - 16, GROUPED_STEP_LIMIT = 2040 };

static bool refers_to_slot(const mach_insn *insn)
{
    return mach_reference_kind(insn->reference) == REFERS_TO_SLOT;
}

/* Finds how slots are used, and returns the registers that are written while there is a frame. */
static register_set survey_uses(const mach_function *function, uint8_t *uses)
{
    if (function->uses_fast_path && !function->frame.interrupt.is_handler) {
        /* Debug information follows values only into slots that are not shared. */
        for (uint32_t i = 0; i < function->slots.count; i++)
            uses[i] = SLOT_IS_USED | (function->slots.items[i].kind == SLOT_SPILL ? 0 : SLOT_IS_SHARED);
        return function->late->written;
    }
    register_set written = 0;
    FOR_EACH (uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        FOR_EACH_INSN (insn, block) {
            written |= mach_operand_writes(insn);
            if (refers_to_slot(insn))
                uses[mach_reference_index(insn->reference)] |=
                    SLOT_IS_USED | (mach_row_has(insn, ISA_LOADS | ISA_STORES) ? 0 : SLOT_IS_SHARED);
            else if (mach_site_of(function, insn))
                written |= mach_effects_of(function, insn).writes;
        }
    }
    if (function->frame.return_address_slot != NONE)
        uses[mach_reference_index(function->frame.return_address_slot)] |= SLOT_IS_USED;
    return written;
}

/* Slots of arguments may overlap, so those of one kind are shared all together or not at all. */
static void find_shared_slots(const mach_function *function, uint8_t *uses)
{
    unsigned shared_kinds = 0;
    for (uint32_t i = 0; i < function->slots.count; i++)
        if (uses[i] & SLOT_IS_SHARED)
            shared_kinds |= 1U << function->slots.items[i].kind;
    shared_kinds &= 1U << SLOT_INCOMING | 1U << SLOT_OUTGOING;
    shared_kinds |= 1U << SLOT_GUARD;
    for (uint32_t i = 0; i < function->slots.count; i++)
        uses[i] = (uses[i] & SLOT_IS_SHARED) || (shared_kinds >> function->slots.items[i].kind & 1);
}

static register_set choose_saved(const mach_function *function, const frame_layout *layout, register_set written)
{
    const mach_frame *frame = &function->frame;
    const target *target = function->target;
    register_set preserved = function->callee_saved | BIT(REG_RA);
    if (target->abi->preserves_gp && target->abicalls)
        preserved |= BIT(REG_GP);
    if (frame->saves_all)
        written |= function->callee_saved | BIT(REG_RA) | BIT(REG_GP);
    if (frame->returns_to_handler) {
        written |= low_mask(4) << REG_A0;
        preserved |= low_mask(4) << REG_A0;
    }
    if (layout->has_frame_pointer) {
        written |= BIT(frame->pointer) | BIT(layout->local_base);
        preserved |= BIT(frame->pointer);
    }
    /* A long branch puts $ra on the top of the stack, where an unwinder cannot find it once $sp has moved. */
    if ((frame->moves_stack || layout->alignment) && frame->is_described)
        written |= BIT(REG_RA);
    if (frame->interrupt.is_handler) {
        written |= BIT(REG_AT);
        preserved = frame->interrupt.has_shadow_registers ? 0 : GENERAL_REGISTERS & ~UNNAMED_STATE;
    }
    return written & preserved & ~BIT(REG_SP) & ~(register_set)target->fixed_registers;
}

/* Lower keys lie nearer to $sp. */
static uint64_t placement_key(const mach_slot *slot)
{
    unsigned rank = slot->kind == SLOT_SPILL ? 0 : slot->kind == SLOT_GUARD ? 3 : slot->is_protected ? 2 : 1;
    return rank << 16 | MAX(ceiling_log2(slot->size), 4) << 8 | (32 - ceiling_log2(slot->alignment));
}

/* Returns the end of the locals. */
static int64_t place_slots(const mach_function *function, frame_layout *layout, const uint8_t *uses)
{
    uint64_t *keys = NEW_UNSET(function->arena, uint64_t, function->slots.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->slots.count; i++) {
        const mach_slot *slot = &function->slots.items[i];
        if (uses[i] && slot->kind != SLOT_INCOMING && slot->kind != SLOT_OUTGOING)
            keys[count++] = placement_key(slot) << 32 | i;
    }
    sort_keys(function->arena, keys, count);

    uint64_t end = function->frame.outgoing_size;
    if (function->frame.moves_stack)
        end = align_up(end, target_stack_alignment(function->target));
    for (uint32_t i = 0; i < count; i++) {
        const mach_slot *slot = &function->slots.items[(uint32_t)keys[i]];
        end = align_up(end, MAX(slot->alignment, 1));
        layout->offsets[(uint32_t)keys[i]] = (int64_t)end;
        end += slot->size;
    }
    return (int64_t)end;
}

/* Returns the size of the part above the locals. */
static int32_t place_saves(const mach_function *function, frame_layout *layout, const uint8_t *uses)
{
    int32_t top = 0;
    for (uint32_t i = 0; i < function->slots.count; i++)
        if (uses[i] && function->slots.items[i].kind == SLOT_INCOMING)
            top = MIN(top, function->slots.items[i].offset);
    layout->float_top = -(int32_t)align_up((uint64_t)-top, 8);
    layout->general_top = layout->float_top - 8 * (int32_t)count_ones(layout->saved & FLOAT_REGISTERS);
    layout->state_top = layout->general_top -
                        (int32_t)(target_word_size(function->target) * count_ones(layout->saved & GENERAL_REGISTERS));
    return (int32_t)late_interrupt_state_size(function) - layout->state_top;
}

static void note_homes(const mach_function *function, const frame_layout *layout, const uint8_t *uses)
{
    for (uint32_t i = 0; i < function->slots.count; i++) {
        mach_slot *slot = &function->slots.items[i];
        slot->is_placed = slot->kind == SLOT_INCOMING || (uses[i] && slot->kind != SLOT_OUTGOING);
        if (slot->kind == SLOT_INCOMING) {
            slot->home = slot->offset;
        } else if (slot->is_placed) {
            slot->home_base = layout->alignment ? (uint8_t)layout->local_base : REG_ZERO;
            slot->home = (int32_t)(layout->offsets[i] - (layout->alignment ? 0 : layout->size));
        }
    }
}

static frame_layout lay_out(mach_function *function)
{
    const mach_frame *frame = &function->frame;
    unsigned alignment = target_stack_alignment(function->target);
    frame_layout layout = {
        .alignment = frame->alignment > alignment ? frame->alignment : 0,
        .offsets = NEW_UNSET(function->arena, int64_t, function->slots.count),
        .is_shared = NEW_ARRAY(function->arena, uint8_t, function->slots.count),
    };
    layout.has_frame_pointer = frame->has_frame_pointer || frame->moves_stack || layout.alignment;
    layout.local_base = !frame->moves_stack ? REG_SP : layout.alignment ? REG_BASE : frame->pointer;

    uint8_t *uses = layout.is_shared;
    register_set written = survey_uses(function, uses);
    function->written |= (written & ~UNNAMED_STATE) | BIT(REG_AT);
    layout.saved = choose_saved(function, &layout, written);
    if (function->target->encoding != ENCODING_STANDARD)
        layout.saved |= layout.grouped = late_group_saves(function, layout.saved);
    if (layout.grouped && function->target->encoding == ENCODING_MIPS16)
        layout.last_homed = late_home_arguments(function);
    int32_t upper = place_saves(function, &layout, uses);
    layout.size = (int64_t)align_up((uint64_t)(place_slots(function, &layout, uses) + upper), alignment);
    bool is_one_step = layout.size <= (layout.grouped ? GROUPED_STEP_LIMIT : STEP_LIMIT);
    layout.first_step = (int32_t)(is_one_step ? layout.size : (int64_t)align_up((uint64_t)upper, alignment));
    if (function->trail)
        note_homes(function, &layout, uses);
    find_shared_slots(function, uses);
    return layout;
}

static bool reaches(const mach_function *function, const mach_insn *insn, int64_t offset)
{
    /* MIPS I moves a double as two words. */
    if (late_access_size(insn) == 8 && !target_has(function->target, HAS_DOUBLE_ACCESS) && !fits_signed(offset + 4, 16))
        return false;
    if (late_access_size(insn) || !fits_signed(offset, 16))
        return fits_signed(offset, 16);
    int64_t values[ISA_MAX_OPERANDS];
    mach_insn trial = *insn;
    trial.immediate = (int32_t)offset;
    mach_operand_values(&trial, values);
    return isa_check(insn->op, values) == NONE;
}

static void put_far_access(late_writer *writer, mach_insn access, mach_register scratch, int64_t offset)
{
    mach_register *base = &access.uses[late_base_index(&access)];
    int64_t low = sign_extend((uint64_t)offset, 16);
    access.immediate = reaches(writer->function, &access, low) ? (int32_t)low : 0;
    late_put_sum(writer, scratch, *base, offset - access.immediate);
    *base = scratch;
    late_put_insn(writer, &access);
}

/* While $at holds a value on its way to or from a slot, another register is lent, and kept below the frame. */
static void put_far_access_by_loan(late_writer *writer, const mach_insn *access, int64_t offset)
{
    enum { LOAN_SIZE = 16 };
    mach_register lent = (mach_operand_reads(access) | mach_operand_writes(access)) & BIT(REG_V0) ? REG_V1 : REG_V0;
    /* An unwinder has to follow $sp, unless it goes by the frame pointer. */
    uint8_t flags = writer->function->frame.has_frame_pointer ? 0 : MACH_FRAME;
    late_put_sum(writer, REG_SP, REG_SP, -LOAN_SIZE)->flags = flags;
    late_put_store(writer, lent, REG_SP, 0);
    put_far_access(writer, *access, lent, offset + (access->uses[late_base_index(access)] == REG_SP ? LOAN_SIZE : 0));
    late_put_load(writer, lent, REG_SP, 0);
    late_put_sum(writer, REG_SP, REG_SP, LOAN_SIZE)->flags = flags;
}

/* Loads from the frame are run on paths that do not need them, but a stray or misaligned one may fault.  The area of
 * the stack arguments has no size. */
static bool may_fault(const mach_slot *slot, const mach_insn *insn, int64_t offset)
{
    bool strays = (uint32_t)insn->immediate >= slot->size && (slot->size || slot->kind != SLOT_INCOMING);
    return mach_row_has(insn, ISA_LOADS) && (strays || (offset & (MAX(late_access_size(insn), 1) - 1)));
}

/* Gives a reference to a slot its base, and returns its offset. */
static int64_t locate(const mach_function *function, const frame_layout *layout, mach_insn *insn)
{
    uint32_t index = mach_reference_index(insn->reference);
    const mach_slot *slot = &function->slots.items[index];
    mach_register *base = &insn->uses[late_base_index(insn)];
    int64_t offset = insn->immediate;
    insn->reference = 0;
    if (!layout->is_shared[index])
        insn->flags |= MACH_STACK;
    if (slot->kind == SLOT_OUTGOING) {
        *base = REG_SP;
        return offset + slot->offset;
    }
    if (slot->kind == SLOT_INCOMING) {
        *base = layout->alignment || layout->local_base != REG_SP ? function->frame.pointer : REG_SP;
        offset += layout->size + slot->offset;
    } else {
        *base = layout->local_base;
        offset += layout->offsets[index];
    }
    if (function->level && may_fault(slot, insn, offset))
        insn->flags |= MACH_VOLATILE;
    return offset;
}

static void put_slot_access(late_writer *writer, const frame_layout *layout, mach_insn insn, bool is_at_live)
{
    int64_t offset = locate(writer->function, layout, &insn);
    if (reaches(writer->function, &insn, offset)) {
        insn.immediate = (int32_t)offset;
        late_put_insn(writer, &insn);
    } else if (!mach_row_has(&insn, ISA_LOADS | ISA_STORES)) {
        late_put_sum(writer, insn.def, insn.uses[0], offset);
    } else if (insn.def != REG_ZERO && insn.def < REG_F0 && !(insn.flags & MACH_TIED)) {
        put_far_access(writer, insn, insn.def, offset);
    } else if (is_at_live) {
        put_far_access_by_loan(writer, &insn, offset);
    } else {
        put_far_access(writer, insn, REG_AT, offset);
    }
}

void late_put_slot_access(late_writer *writer, const frame_layout *layout, const mach_insn *insn)
{
    put_slot_access(writer, layout, *insn, false);
}

/* For each instruction, whether $at is live before it.  It never is between blocks. */
static const bool *find_live_at(const mach_function *function, const mach_block *block)
{
    bool *is_live = NEW_ARRAY(function->arena, bool, block->count + 1);
    for (uint32_t i = block->count; i--;) {
        mach_effects effects = mach_effects_of(function, &block->insns[i]);
        is_live[i] = late_live_before(is_live[i + 1] ? BIT(REG_AT) : 0, effects) & BIT(REG_AT);
    }
    return is_live;
}

/* Gives the slots within reach their addresses.  Returns whether that was all that the block needs. */
static bool resolve_in_place(const mach_function *function, const frame_layout *layout, mach_block *block)
{
    bool is_done = true;
    FOR_EACH_INSN (insn, block) {
        if (!refers_to_slot(insn)) {
            is_done &= insn->op != MACH_DERIVE_GP;
            continue;
        }
        mach_insn unresolved = *insn;
        int64_t offset = locate(function, layout, insn);
        insn->immediate = (int32_t)offset;
        if (!reaches(function, insn, offset)) {
            *insn = unresolved;
            is_done = false;
        }
    }
    return is_done;
}

static void add_frame_code(mach_function *function, const frame_layout *layout, mach_block *block)
{
    bool is_resolved = resolve_in_place(function, layout, block);
    bool opens = block->framing == FRAME_OPENS_HERE;
    bool closes = layout->size && (late_ends_in(block, MACH_RETURN) || late_ends_in(block, MACH_TAIL_CALL));
    if (is_resolved && !closes && !(opens && layout->size))
        return;

    const bool *is_at_live = is_resolved ? NULL : find_live_at(function, block);
    late_writer writer = late_begin(function);
    if (opens && layout->size)
        late_put_prologue(&writer, layout);
    for (uint32_t i = 0; i < block->count; i++) {
        const mach_insn *insn = &block->insns[i];
        writer.location = insn->location;
        if (closes && i + 1 == block->count)
            late_put_epilogue(&writer, layout);
        if (function->frame.returns_to_handler && insn->op == MACH_RETURN &&
            (mach_site_of(function, insn)->reads & BIT(REG_T8))) {
            late_put(&writer, late_pointer_op(function, OP_ADDU, OP_DADDU), REG_SP, REG_SP, REG_T8, 0);
            late_put_copy(&writer, REG_RA, REG_T9);
        }
        if (insn->op == MACH_DERIVE_GP)
            late_put_gp_derivation(&writer, insn);
        else if (is_at_live && refers_to_slot(insn))
            put_slot_access(&writer, layout, *insn, is_at_live[i]);
        else
            late_put_insn(&writer, insn);
    }
    late_commit(&writer, block);
}

void late_frame(mach_function *function)
{
    late_add_profiler(function);
    late_provide_gp(function);
    late_shrink_wrap(function);
    late_hold_got_base(function);

    frame_layout layout = lay_out(function);
    if (layout.size > INT32_MAX)
        guard_refuse(function->arena->guard, "its stack frame is larger than 2 GiB");
    frame_layout absent = {.local_base = REG_SP, .offsets = layout.offsets, .is_shared = layout.is_shared};
    if (function->frame.is_naked)
        layout = absent;
    register_set kept = function->callee_saved | layout.saved | BIT(REG_SP) | BIT(REG_RA);
    FOR_EACH (uint32_t, number, function->late->order) {
        mach_block *block = late_block(function, *number);
        add_frame_code(function, block->framing == FRAME_IS_ABSENT ? &absent : &layout, block);
        /* Within the frame, each of these is either saved or never written. */
        block->live_in |= block->framing == FRAME_IS_OPEN ? 0 : kept;
    }

    function->restored |= kept;
    mach_code *code = &function->code;
    code->frame_size = (uint32_t)layout.size;
    code->frame_register = layout.has_frame_pointer ? function->frame.pointer : REG_SP;
    code->saved = layout.saved;
    if (layout.saved & GENERAL_REGISTERS)
        code->general_save_offset = layout.general_top - (int32_t)target_word_size(function->target);
    if (layout.saved & FLOAT_REGISTERS)
        code->float_save_offset = layout.float_top - 8;
    if (function->instruments.probes_stack)
        late_probe_frame(function, &layout);
    if (function->target->errata & FIX_DADDI)
        late_avoid_daddi(function);
}
