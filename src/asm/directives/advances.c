/* Shortens the advances in call frames that are written out as data.  A compiler that writes them so cannot know the
 * distances, and always uses DW_CFA_advance_loc4.  As in GNU as, each becomes the shortest operation that fits.  This
 * file reads just enough of the entries to tell that operation from other data. */
#include "asm/directives/frames.h"

enum { ADVANCE_LOC4 = 4, AUGMENTATION_OFFSET = 9 };

typedef enum field {
    FIELD_LENGTH,
    FIELD_COMMON_ENTRY,
    FIELD_START,
    FIELD_SIZE,
    FIELD_AUGMENTATION,
    FIELD_OPERATIONS,
    FIELD_OTHER
} field;

struct asm_frame_reader {
    field next;
    const asm_symbol *entry_end;
    size_t operations_start; /* in the chain */
    size_t advance_end;      /* of the last byte that may be the operation */
};

/* The field after an entry's size, going by the first common entry.  Other units of distance are left alone. */
static field field_after_size(const buffer *bytes)
{
    if (bytes->size <= AUGMENTATION_OFFSET)
        return FIELD_OTHER;
    const uint8_t *augmentation = bytes->data + AUGMENTATION_OFFSET;
    const uint8_t *end = memchr(augmentation, 0, bytes->size - AUGMENTATION_OFFSET - 1);
    if (!end || end[1] != 1)
        return FIELD_OTHER;
    return *augmentation == 'z' ? FIELD_AUGMENTATION : !*augmentation ? FIELD_OPERATIONS : FIELD_OTHER;
}

static bool read_operation(assembler *as, struct asm_frame_reader *reader, asm_value value, unsigned size)
{
    buffer *bytes = &as->chain->bytes;
    if (size == 4 && reader->advance_end == bytes->size &&
        (asm_is_complex(value) || (!value.symbol && value.number >= 0))) {
        bytes->size--;
        reader->advance_end = 0;
        if (value.symbol)
            asm_end_fragment(as, TAIL_ADVANCE, value);
        else
            mc_append_advance(bytes, (uint32_t)value.number, as->options.big_endian);
        return true;
    }
    if (size == 1 && !value.symbol && value.number == ADVANCE_LOC4 && bytes->size >= reader->operations_start)
        reader->advance_end = bytes->size + 1;
    return false;
}

bool asm_shorten_advance(assembler *as, asm_value value, unsigned size)
{
    if (!as->chain->frame_reader)
        as->chain->frame_reader = NEW(as->arena, struct asm_frame_reader);
    struct asm_frame_reader *reader = as->chain->frame_reader;
    const buffer *bytes = &as->chain->bytes;
    if (reader->entry_end && reader->entry_end->kind != KIND_UNDEFINED)
        *reader = (struct asm_frame_reader){0};
    switch (reader->next) {
    case FIELD_LENGTH:
        reader->entry_end = size == 4 && asm_is_complex(value) ? value.symbol->expression->left.symbol : NULL;
        reader->next = reader->entry_end ? FIELD_COMMON_ENTRY : FIELD_LENGTH;
        break;
    case FIELD_COMMON_ENTRY: /* which is itself marked by 0 or -1 here */
        reader->next = !value.symbol && (uint32_t)(value.number + 1) <= 1 ? FIELD_OTHER : FIELD_START;
        break;
    case FIELD_START: reader->next = FIELD_SIZE; break;
    case FIELD_SIZE: reader->next = field_after_size(bytes); break;
    case FIELD_AUGMENTATION:
        reader->next =
            size <= 1 && !value.symbol && fits_unsigned((uint64_t)value.number, 7) ? FIELD_OPERATIONS : FIELD_OTHER;
        reader->operations_start = bytes->size + 1 + (size_t)value.number;
        break;
    case FIELD_OPERATIONS: return read_operation(as, reader, value, size);
    case FIELD_OTHER: break;
    }
    return false;
}
