/* Reads the .cfi directives, which describe call frames for unwinders. */
#include "asm/directives/frames.h"
#include "asm/directives/statement.h"

enum { POINTER_OMITTED = 0xff, FIRST_FPR_COLUMN = 32 };

struct asm_frames *asm_frames_of(assembler *as)
{
    if (!as->frames) {
        as->frames = NEW(as->arena, struct asm_frames);
        as->frames->for_exceptions = true;
    }
    return as->frames;
}

static asm_frame *current_frame(assembler *as)
{
    asm_expect_section(as);
    if (!asm_frames_of(as)->is_open)
        asm_fail(as, as->statement, "this is outside .cfi_startproc and .cfi_endproc");
    asm_frame *frame = &LAST(as->frames->frames);
    if (frame->start.fragment->chain->section != as->chain->section)
        asm_fail(as, as->statement, "this is in another section than its .cfi_startproc");
    return frame;
}

void asm_directive_cfi_sections(assembler *as, int unused)
{
    (void)unused;
    struct asm_frames *frames = asm_frames_of(as);
    frames->for_exceptions = frames->for_debuggers = false;
    for (; !asm_at_end(as); asm_accept(as, ',')) {
        asm_name name = asm_read_name(as);
        if (asm_name_is(name, ".eh_frame"))
            frames->for_exceptions = true;
        else if (asm_name_is(name, ".debug_frame"))
            frames->for_debuggers = true;
        else
            asm_fail(as, name.text, "call frames in %.*s are not supported", NAME_TEXT(name));
    }
}

asm_frame *asm_open_frame(assembler *as, asm_place start)
{
    struct asm_frames *frames = asm_frames_of(as);
    if (frames->is_open)
        asm_error(as, LAST(frames->frames).location, "this has no .cfi_endproc");
    PUSH(as->arena, frames->frames,
         (asm_frame){.start = start, .first_operation = frames->operations.count, .location = asm_here(as)});
    frames->is_open = true;
    frames->cfa_offset = 0;
    frames->remembered_offsets.count = 0;
    return &LAST(frames->frames);
}

void asm_close_frame(assembler *as)
{
    asm_frame *frame = &LAST(as->frames->frames);
    frame->end = asm_current_place(as);
    frame->output.operation_count = as->frames->operations.count - frame->first_operation;
    as->frames->is_open = false;
}

void asm_directive_cfi_start(assembler *as, int unused)
{
    (void)unused;
    if (asm_frames_of(as)->is_open)
        asm_fail(as, as->statement, "the .cfi_startproc before this one has no .cfi_endproc");
    asm_expect_section(as);
    asm_name word = asm_read_word(as);
    if (word.length && !asm_name_is(word, "simple"))
        asm_fail(as, word.text, "expected 'simple' or nothing");
    asm_open_frame(as, asm_current_place(as))->output.simple = word.length;
}

void asm_directive_cfi_end(assembler *as, int unused)
{
    (void)unused;
    current_frame(as);
    asm_close_frame(as);
}

void asm_directive_cfi_pointer(assembler *as, int is_lsda)
{
    asm_frame *frame = current_frame(as);
    const char *start = as->at;
    unsigned encoding = (unsigned)asm_read_bounded(as, 0, UINT8_MAX);
    mc_pointer *pointer = is_lsda ? &frame->output.lsda : &frame->output.personality;
    *pointer = (mc_pointer){.present = encoding != POINTER_OMITTED, .encoding = (uint8_t)encoding};
    if (!pointer->present)
        return;
    unsigned format = encoding & 7;
    bool has_four_bytes = format == POINTER_UDATA4 || (format == POINTER_ABSOLUTE && obj_address_size(as->object) == 4);
    bool is_known =
        !(encoding & 0x60) && (format == POINTER_ABSOLUTE || format == POINTER_UDATA4 || format == POINTER_UDATA8);
    if (!is_known || (encoding & POINTER_PC_RELATIVE && !has_four_bytes))
        asm_fail(as, start, "the pointer encoding %#x is not supported", encoding);
    asm_expect(as, ',');
    *(is_lsda ? &frame->lsda : &frame->personality) = asm_read_value(as);
}

static unsigned read_column(assembler *as)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    isa_register reg = asm_accept_register(as);
    if (!reg.classes)
        return (unsigned)asm_read_bounded(as, 0, UINT16_MAX);
    if (!(reg.classes & (1U << ISA_GPR | 1U << ISA_SINGLE)))
        asm_fail(as, start, "expected a general or an FP register, or a number");
    return reg.number + (reg.classes & 1U << ISA_GPR ? 0 : FIRST_FPR_COLUMN);
}

void asm_add_to_frame(assembler *as, asm_place place, mc_cfi cfi)
{
    struct asm_frames *frames = as->frames;
    if (cfi.operation == CFI_DEF_CFA || cfi.operation == CFI_DEF_CFA_OFFSET)
        frames->cfa_offset = cfi.value;
    if (cfi.operation == CFI_REMEMBER_STATE)
        PUSH(as->arena, frames->remembered_offsets, frames->cfa_offset);
    if (cfi.operation == CFI_RESTORE_STATE && frames->remembered_offsets.count)
        frames->cfa_offset = POP(frames->remembered_offsets);
    PUSH(as->arena, frames->operations, cfi);
    PUSH(as->arena, frames->places, place);
}

static void add(assembler *as, mc_cfi cfi)
{
    bool is_factored = cfi.operation == CFI_OFFSET || cfi.operation == CFI_VAL_OFFSET || cfi.value < 0;
    if (is_factored && cfi.value % 4)
        asm_fail(as, as->statement, "the offset is not a multiple of 4");
    if (cfi.operation == CFI_RESTORE_STATE && !as->frames->remembered_offsets.count)
        asm_fail(as, as->statement, "no state has been remembered");
    asm_add_to_frame(as, asm_current_place(as), cfi);
}

static mc_cfi read_operation(assembler *as, cfi_operation operation)
{
    current_frame(as);
    mc_cfi cfi = {.operation = (uint16_t)operation};
    if (operation == CFI_REMEMBER_STATE || operation == CFI_RESTORE_STATE)
        return cfi;
    if (operation != CFI_DEF_CFA_OFFSET) {
        cfi.reg = (uint16_t)read_column(as);
        if (operation == CFI_DEF_CFA_REGISTER)
            return cfi;
        asm_expect(as, ',');
    }
    cfi.value = operation == CFI_REGISTER ? read_column(as) : asm_read_constant(as);
    return cfi;
}

void asm_directive_cfi_operation(assembler *as, int operation)
{
    add(as, read_operation(as, (cfi_operation)operation));
}

void asm_directive_cfi_relative(assembler *as, int operation)
{
    mc_cfi cfi = read_operation(as, (cfi_operation)operation);
    uint64_t offset = (uint64_t)as->frames->cfa_offset;
    cfi.value = (int64_t)((uint64_t)cfi.value + (operation == CFI_OFFSET ? -offset : offset));
    add(as, cfi);
}

void asm_directive_cfi_list(assembler *as, int operation)
{
    current_frame(as);
    do {
        mc_cfi cfi = {.operation = (uint16_t)operation};
        if (operation == CFI_ESCAPE)
            cfi.value = (uint8_t)asm_read_constant(as);
        else
            cfi.reg = (uint16_t)read_column(as);
        add(as, cfi);
    } while (asm_accept(as, ','));
}

/* An operation of other processors that has no operands. */
void asm_directive_cfi_byte(assembler *as, int code)
{
    current_frame(as);
    add(as, (mc_cfi){.operation = CFI_ESCAPE, .value = code});
}

void asm_directive_cfi_return_column(assembler *as, int unused)
{
    (void)unused;
    mc_frame *frame = &current_frame(as)->output;
    unsigned column = read_column(as);
    if (column > UINT8_MAX)
        asm_fail(as, as->statement, "the return column must be below 256");
    frame->return_column = (uint8_t)column;
    frame->has_return_column = true;
}

void asm_directive_cfi_signal_frame(assembler *as, int unused)
{
    (void)unused;
    current_frame(as)->output.signal_frame = true;
}
