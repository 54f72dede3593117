/* Writes the call frames of the .cfi directives, once layout has given their places addresses. */
#include "asm/directives/frames.h"
#include "asm/output/finish.h"

void asm_check_frames(assembler *as)
{
    if (as->frames && as->frames->is_open)
        asm_error(as, LAST(as->frames->frames).location, "this has no .cfi_endproc");
}

static void resolve_pointer(assembler *as, const asm_frame *frame, mc_pointer *pointer, asm_value value)
{
    asm_result result = asm_resolve(as, value);
    if (pointer->present && (result.unknown || result.minus))
        asm_error(as, frame->location, "a pointer of this frame is not a symbol plus a number");
    pointer->symbol = pointer->present && result.plus ? asm_export(as, result.plus) : NONE;
    pointer->addend = result.number;
    /* lld refuses an absolute pointer in a shared object, where a distance to the same place does as well. */
    bool is_local = result.plus && result.plus->kind == KIND_LABEL &&
                    (!asm_is_overridable(result.plus) || result.plus->visibility != VISIBLE_DEFAULT);
    if (as->options.pc_relative_frames && is_local && (pointer->encoding & ~POINTER_INDIRECT) == POINTER_ABSOLUTE)
        pointer->encoding |= POINTER_PC_RELATIVE | POINTER_SDATA4;
}

static mc_frame place_frame(assembler *as, const asm_frame *frame)
{
    mc_frame output = frame->output;
    output.section = frame->start.fragment->chain->section;
    output.start = asm_place_address(frame->start);
    output.size = asm_place_address(frame->end) - output.start;
    for (uint32_t i = 0; i < output.operation_count; i++) {
        uint32_t index = frame->first_operation + i;
        mc_cfi *cfi = &as->frames->operations.items[index];
        cfi->offset = (uint32_t)(asm_place_address(as->frames->places.items[index]) - output.start);
        output.operations = cfi - i;
    }
    resolve_pointer(as, frame, &output.personality, frame->personality);
    resolve_pointer(as, frame, &output.lsda, frame->lsda);
    return output;
}

void asm_write_frames(assembler *as)
{
    const struct asm_frames *frames = as->frames;
    if (!frames)
        return;
    uint32_t count = frames->frames.count;
    mc_frame *outputs = NEW_UNSET(as->arena, mc_frame, count);
    for (uint32_t i = 0; i < count; i++)
        outputs[i] = place_frame(as, &frames->frames.items[i]);
    if (frames->for_exceptions)
        mc_write_frames(as->object, as->options.pc_relative_frames ? FRAMES_EH_PC_RELATIVE : FRAMES_EH, outputs, count);
    if (frames->for_debuggers)
        mc_write_frames(as->object, FRAMES_DEBUG, outputs, count);
}
