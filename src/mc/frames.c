/* Encodes call frame information as DWARF's common entries (CIEs) and function entries (FDEs).
 *
 * As in GNU as, the operations at the very start of a function go in its CIE, and functions with equal CIEs share
 * one. */
#include "mc/frames.h"

#include "mc/fixup.h"

enum {
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0a,
    CFA_RESTORE_STATE = 0x0b,
    CFA_DEF_CFA = 0x0c,
    CFA_DEF_CFA_REGISTER = 0x0d,
    CFA_DEF_CFA_OFFSET = 0x0e,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_DEF_CFA_SF = 0x12,
    CFA_DEF_CFA_OFFSET_SF = 0x13,
    CFA_VAL_OFFSET = 0x14,
    CFA_VAL_OFFSET_SF = 0x15,
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xc0,
    CFA_INLINE_LIMIT = 0x40, /* the last three hold an operand below this */
};

enum { CIE_VERSION = 1, CODE_ALIGNMENT = 1, DATA_ALIGNMENT = -4, STACK_POINTER = 29, RETURN_COLUMN = 31 };

typedef struct common_entry {
    const mc_frame *frame; /* the first function that used it */
    uint32_t operation_count;
    uint64_t offset;
} common_entry;

typedef struct frame_writer {
    obj_file *object;
    uint32_t section;
    buffer *out;
    bool for_exceptions;
    uint8_t address_encoding;
    VECTOR(common_entry) common_entries;
} frame_writer;

static void put_register(buffer *out, uint8_t code, unsigned reg)
{
    buffer_byte(out, code);
    buffer_uleb128(out, reg);
}

static void put_saved_register(buffer *out, const mc_cfi *cfi)
{
    int64_t factored = cfi->value / DATA_ALIGNMENT;
    bool is_value = cfi->operation == CFI_VAL_OFFSET;
    if (factored < 0) {
        put_register(out, is_value ? CFA_VAL_OFFSET_SF : CFA_OFFSET_EXTENDED_SF, cfi->reg);
        buffer_sleb128(out, factored);
        return;
    }
    if (!is_value && cfi->reg < CFA_INLINE_LIMIT)
        buffer_byte(out, (uint8_t)(CFA_OFFSET | cfi->reg));
    else
        put_register(out, is_value ? CFA_VAL_OFFSET : CFA_OFFSET_EXTENDED, cfi->reg);
    buffer_uleb128(out, (uint64_t)factored);
}

static void put_frame_address(buffer *out, const mc_cfi *cfi)
{
    if (cfi->operation == CFI_DEF_CFA)
        put_register(out, cfi->value < 0 ? CFA_DEF_CFA_SF : CFA_DEF_CFA, cfi->reg);
    else
        buffer_byte(out, cfi->value < 0 ? CFA_DEF_CFA_OFFSET_SF : CFA_DEF_CFA_OFFSET);
    if (cfi->value < 0)
        buffer_sleb128(out, cfi->value / DATA_ALIGNMENT);
    else
        buffer_uleb128(out, (uint64_t)cfi->value);
}

static void put_operation(buffer *out, const mc_cfi *cfi)
{
    switch ((cfi_operation)cfi->operation) {
    case CFI_DEF_CFA:
    case CFI_DEF_CFA_OFFSET: put_frame_address(out, cfi); break;
    case CFI_OFFSET:
    case CFI_VAL_OFFSET: put_saved_register(out, cfi); break;
    case CFI_DEF_CFA_REGISTER: put_register(out, CFA_DEF_CFA_REGISTER, cfi->reg); break;
    case CFI_UNDEFINED: put_register(out, CFA_UNDEFINED, cfi->reg); break;
    case CFI_SAME_VALUE: put_register(out, CFA_SAME_VALUE, cfi->reg); break;
    case CFI_REMEMBER_STATE: buffer_byte(out, CFA_REMEMBER_STATE); break;
    case CFI_RESTORE_STATE: buffer_byte(out, CFA_RESTORE_STATE); break;
    case CFI_ESCAPE: buffer_byte(out, (uint8_t)cfi->value); break;
    case CFI_REGISTER:
        put_register(out, CFA_REGISTER, cfi->reg);
        buffer_uleb128(out, (uint64_t)cfi->value);
        break;
    case CFI_RESTORE:
        if (cfi->reg < CFA_INLINE_LIMIT)
            buffer_byte(out, (uint8_t)(CFA_RESTORE | cfi->reg));
        else
            put_register(out, CFA_RESTORE_EXTENDED, cfi->reg);
        break;
    }
}

void mc_append_advance(buffer *out, uint32_t distance, bool big_endian)
{
    if (distance < CFA_INLINE_LIMIT) {
        buffer_byte(out, (uint8_t)(CFA_ADVANCE_LOC | distance));
        return;
    }
    unsigned size = distance <= UINT8_MAX ? 1 : distance <= UINT16_MAX ? 2 : 4;
    buffer_byte(out, size == 1 ? CFA_ADVANCE_LOC1 : size == 2 ? CFA_ADVANCE_LOC2 : CFA_ADVANCE_LOC4);
    buffer_integer(out, distance, size, big_endian);
}

static unsigned encoded_size(const frame_writer *writer, uint8_t encoding)
{
    unsigned format = encoding & 7;
    return format == POINTER_ABSOLUTE ? obj_address_size(writer->object) : format == POINTER_UDATA8 ? 8 : 4;
}

static void put_pointer(const frame_writer *writer, mc_pointer pointer)
{
    bool is_relative = pointer.encoding & POINTER_PC_RELATIVE;
    reloc_type type = is_relative ? RELOC_PC32 : mc_absolute_type(encoded_size(writer, pointer.encoding));
    mc_append_reference(writer->object, writer->section, type, pointer.symbol, pointer.addend);
}

static size_t begin_entry(const frame_writer *writer)
{
    buffer_fill(writer->out, 0, 4);
    return writer->out->size - 4;
}

static void end_entry(const frame_writer *writer, size_t start, unsigned alignment)
{
    buffer *out = writer->out;
    obj_align(obj_section_at(writer->object, writer->section), alignment);
    store_integer(out->data + start, out->size - start - 4, 4, writer->object->big_endian);
}

static uint8_t return_column(const mc_frame *frame)
{
    return frame->has_return_column ? frame->return_column : RETURN_COLUMN;
}

static void put_augmentation_data(const frame_writer *writer, const mc_frame *frame)
{
    buffer *out = writer->out;
    unsigned personality_size = frame->personality.present ? 1 + encoded_size(writer, frame->personality.encoding) : 0;
    buffer_uleb128(out, personality_size + frame->lsda.present + 1);
    if (frame->personality.present) {
        buffer_byte(out, frame->personality.encoding);
        put_pointer(writer, frame->personality);
    }
    if (frame->lsda.present)
        buffer_byte(out, frame->lsda.encoding);
    buffer_byte(out, writer->address_encoding);
}

static void put_common_entry(const frame_writer *writer, const common_entry *entry)
{
    const mc_frame *frame = entry->frame;
    buffer *out = writer->out;
    size_t start = begin_entry(writer);
    buffer_fill(out, writer->for_exceptions ? 0 : 0xff, 4);
    buffer_byte(out, CIE_VERSION);
    if (writer->for_exceptions)
        buffer_printf(out, "z%s%sR", frame->personality.present ? "P" : "", frame->lsda.present ? "L" : "");
    buffer_text(out, frame->signal_frame ? "S" : "");
    buffer_byte(out, 0);
    buffer_uleb128(out, CODE_ALIGNMENT);
    buffer_sleb128(out, DATA_ALIGNMENT);
    buffer_byte(out, return_column(frame));
    if (writer->for_exceptions)
        put_augmentation_data(writer, frame);
    if (!frame->simple)
        put_register(out, CFA_DEF_CFA_REGISTER, STACK_POINTER);
    for (uint32_t i = 0; i < entry->operation_count; i++)
        put_operation(out, &frame->operations[i]);
    end_entry(writer, start, writer->for_exceptions ? 4 : obj_address_size(writer->object));
}

static uint32_t count_initial_operations(const mc_frame *frame)
{
    uint32_t count = 0;
    for (const mc_cfi *cfi = frame->operations; count < frame->operation_count; cfi++, count++) {
        if (cfi->offset || cfi->operation == CFI_REMEMBER_STATE || cfi->operation == CFI_ESCAPE)
            break;
    }
    return count;
}

static bool same_encoding(mc_pointer a, mc_pointer b)
{
    return a.present == b.present && (!a.present || a.encoding == b.encoding);
}

static bool suits(const frame_writer *writer, const common_entry *entry, const mc_frame *frame, uint32_t initial_count)
{
    const mc_frame *model = entry->frame;
    if (model->simple != frame->simple || model->signal_frame != frame->signal_frame ||
        return_column(model) != return_column(frame) || entry->operation_count != initial_count)
        return false;
    if (writer->for_exceptions) {
        if (!same_encoding(model->lsda, frame->lsda) || !same_encoding(model->personality, frame->personality))
            return false;
        if (frame->personality.present && (model->personality.symbol != frame->personality.symbol ||
                                           model->personality.addend != frame->personality.addend))
            return false;
    }
    return !initial_count || memcmp(model->operations, frame->operations, initial_count * sizeof(mc_cfi)) == 0;
}

static common_entry choose_common_entry(frame_writer *writer, const mc_frame *frame)
{
    enum { SEARCH_LIMIT = 256 }; /* keeps the time linear however many differ */
    common_entry entry = {frame, count_initial_operations(frame), writer->out->size};
    uint32_t count = writer->common_entries.count;
    for (uint32_t age = 1; age <= MIN(count, SEARCH_LIMIT); age++) {
        if (suits(writer, &writer->common_entries.items[count - age], frame, entry.operation_count))
            return writer->common_entries.items[count - age];
    }
    put_common_entry(writer, &entry);
    PUSH(writer->object->arena, writer->common_entries, entry);
    return entry;
}

static void put_frame(frame_writer *writer, const mc_frame *frame, unsigned alignment)
{
    obj_file *object = writer->object;
    buffer *out = writer->out;
    common_entry common = choose_common_entry(writer, frame);
    size_t start = begin_entry(writer);
    if (writer->for_exceptions)
        buffer_integer(out, out->size - common.offset, 4, object->big_endian);
    else
        mc_append_reference(object, writer->section, RELOC_32, obj_section_at(object, writer->section)->symbol,
                            (int64_t)common.offset);

    uint32_t code = obj_section_at(object, frame->section)->symbol;
    put_pointer(writer, (mc_pointer){true, writer->address_encoding, code, (int64_t)frame->start});
    buffer_integer(out, frame->size, encoded_size(writer, writer->address_encoding), object->big_endian);
    if (writer->for_exceptions) {
        buffer_uleb128(out, frame->lsda.present ? encoded_size(writer, frame->lsda.encoding) : 0);
        if (frame->lsda.present)
            put_pointer(writer, frame->lsda);
    }

    uint32_t offset = 0;
    for (uint32_t i = common.operation_count; i < frame->operation_count; i++) {
        const mc_cfi *cfi = &frame->operations[i];
        if (cfi->offset != offset)
            mc_append_advance(out, cfi->offset - offset, object->big_endian);
        offset = cfi->offset;
        put_operation(out, cfi);
    }
    end_entry(writer, start, alignment);
}

void mc_write_frames(obj_file *object, frame_table table, const mc_frame *frames, uint32_t count)
{
    if (!count)
        return;
    unsigned address_size = obj_address_size(object);
    uint8_t absolute = address_size == 8 ? POINTER_SDATA8 : POINTER_SDATA4;
    frame_writer writer = {
        .object = object,
        .section = obj_section_named(object, table == FRAMES_DEBUG ? ".debug_frame" : ".eh_frame"),
        .for_exceptions = table != FRAMES_DEBUG,
        .address_encoding = table == FRAMES_EH_PC_RELATIVE ? POINTER_PC_RELATIVE | POINTER_SDATA4 : absolute,
    };
    obj_section *section = obj_section_at(object, writer.section);
    section->flags |= writer.for_exceptions ? SECTION_ALLOC : 0;
    writer.out = &section->data;
    for (uint32_t i = 0; i < count; i++)
        put_frame(&writer, &frames[i], writer.for_exceptions && i + 1 < count ? 4 : address_size);
}
