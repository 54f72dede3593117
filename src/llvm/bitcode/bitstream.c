#include "llvm/bitcode/bitstream.h"

#include <inttypes.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB };
enum { SET_BLOCK_KIND = 1, WIDEST_CHUNK = 32, LONGEST_ABBREVIATION = 256 };

typedef struct operand {
    uint64_t value; /* a literal or a width */
    uint8_t encoding;
} operand;

struct abbreviation {
    uint32_t count;
    uint32_t scalar_count; /* the operands before an array or blob */
    operand operands[];
};

void bitstream_fail(const bitstream *stream, const char *cause)
{
    llvm_fail(stream->site, "invalid bitcode near byte %" PRIu64 ": %s", MIN(stream->position, stream->end) / 8, cause);
}

static uint64_t peek_near_end(hilo_bytes input, uint64_t byte)
{
    return byte < input.size ? load_integer((const uint8_t *)input.data + byte, (unsigned)(input.size - byte), false)
                             : 0;
}

/* At least 57 bits.  Those past the end of the file are zero, so it is enough to check the position after a record. */
static inline uint64_t peek(hilo_bytes input, uint64_t position)
{
    uint64_t byte = position / 8;
    uint64_t word;
    if (__builtin_expect(byte + sizeof word > input.size, false))
        return peek_near_end(input, byte) >> position % 8;
    memcpy(&word, (const uint8_t *)input.data + byte, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word >> position % 8;
}

static inline uint64_t read_fixed(hilo_bytes input, uint64_t *position, unsigned width)
{
    uint64_t value = peek(input, *position) & (BIT(width) - 1);
    *position += width;
    return value;
}

static inline uint64_t read_variable(hilo_bytes input, uint64_t *position, unsigned width)
{
    uint64_t more = BIT(width - 1);
    uint64_t chunk = read_fixed(input, position, width);
    uint64_t value = chunk & (more - 1);
    for (unsigned shift = width - 1; chunk & more && shift < 64; shift += width - 1) {
        chunk = read_fixed(input, position, width);
        value |= (chunk & (more - 1)) << shift;
    }
    return value;
}

static inline uint64_t read_operand(hilo_bytes input, uint64_t *position, const operand *operand)
{
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    if (operand->encoding == FIXED)
        return read_fixed(input, position, (unsigned)operand->value);
    if (operand->encoding == VARIABLE)
        return read_variable(input, position, (unsigned)operand->value);
    return operand->encoding == LITERAL ? operand->value : (uint64_t)characters[read_fixed(input, position, 6)];
}

static uint64_t fixed(bitstream *stream, unsigned width)
{
    return read_fixed(stream->input, &stream->position, width);
}

uint64_t bitstream_variable(bitstream *stream, unsigned width)
{
    return read_variable(stream->input, &stream->position, width);
}

/* Fails unless the block has room for `count` items of `width` bits. */
static void require_room(const bitstream *stream, uint64_t count, unsigned width)
{
    if (count >= INT32_MAX || stream->position + count * width > stream->end)
        bitstream_fail(stream, stream->end / 8 >= stream->input.size ? "the file is cut short"
                                                                     : "a record runs past the end of its block");
}

static operand read_operand_definition(bitstream *stream)
{
    if (fixed(stream, 1))
        return (operand){bitstream_variable(stream, 8), LITERAL};
    operand result = {0, (uint8_t)fixed(stream, 3)};
    if (result.encoding == LITERAL || result.encoding > BLOB)
        bitstream_fail(stream, "an abbreviation has an unknown encoding");
    if (result.encoding != FIXED && result.encoding != VARIABLE)
        return result;
    result.value = bitstream_variable(stream, 5);
    if (result.value > WIDEST_CHUNK || (result.encoding == VARIABLE && result.value == 1))
        bitstream_fail(stream, "an abbreviation has an invalid width");
    return result.value ? result : (operand){0, LITERAL};
}

static bool is_scalar(const operand *operand)
{
    return operand->encoding != ARRAY && operand->encoding != BLOB;
}

static const abbreviation *read_abbreviation(bitstream *stream)
{
    uint64_t count = bitstream_variable(stream, 5);
    if (count > LONGEST_ABBREVIATION)
        bitstream_fail(stream, "an abbreviation is too long");
    abbreviation *result = arena_allocate(stream->arena, sizeof *result + (size_t)count * sizeof(operand));
    result->count = (uint32_t)count;
    for (uint32_t i = 0; i < count; i++)
        result->operands[i] = read_operand_definition(stream);

    uint32_t scalars = 0;
    while (scalars < count && is_scalar(&result->operands[scalars]))
        scalars++;
    result->scalar_count = scalars;
    const operand *tail = result->operands + scalars;
    bool ends_well = scalars == count || (tail->encoding == BLOB && scalars + 1 == count) ||
                     (tail->encoding == ARRAY && scalars + 2 == count && is_scalar(tail + 1));
    /* Zig defines one that is not valid, and never uses it. */
    return scalars && ends_well ? result : NULL;
}

/* Appends fields of one encoding, after their count. */
static inline void read_array(bitstream *stream, operand element)
{
    hilo_bytes input = stream->input;
    uint64_t count = read_variable(input, &stream->position, 6);
    require_room(stream, count, 1);
    RESERVE(stream->arena, stream->fields, (uint32_t)count);
    uint64_t *fields = stream->fields.items + stream->fields.count;
    uint64_t position = stream->position;
    for (uint32_t i = 0; i < count; i++)
        fields[i] = read_operand(input, &position, &element);
    stream->position = position;
    stream->fields.count += (uint32_t)count;
}

static void read_blob(bitstream *stream)
{
    uint64_t length = bitstream_variable(stream, 6);
    stream->position = align_up(stream->position, 32);
    require_room(stream, length, 8);
    stream->blob = (llvm_string){(const char *)stream->input.data + stream->position / 8, (size_t)length};
    stream->position = align_up(stream->position + 8 * length, 32);
}

static void read_abbreviated(bitstream *stream, const abbreviation *abbreviation)
{
    hilo_bytes input = stream->input;
    uint32_t count = abbreviation->scalar_count;
    RESERVE(stream->arena, stream->fields, count);
    uint64_t position = stream->position;
    stream->code = (uint32_t)read_operand(input, &position, abbreviation->operands);
    for (uint32_t i = 1; i < count; i++)
        stream->fields.items[i - 1] = read_operand(input, &position, &abbreviation->operands[i]);
    stream->fields.count = count - 1;
    stream->position = position;
    if (count + 2 == abbreviation->count)
        read_array(stream, abbreviation->operands[count + 1]);
    else if (count + 1 == abbreviation->count)
        read_blob(stream);
}

static void read_record(bitstream *stream, uint64_t id)
{
    stream->fields.count = stream->next_field = 0;
    stream->blob.length = 0;
    if (id == PLAIN_RECORD) {
        stream->code = (uint32_t)read_variable(stream->input, &stream->position, 6);
        read_array(stream, (operand){6, VARIABLE});
    } else if (id - FIRST_ABBREVIATION < stream->abbreviations.count &&
               stream->abbreviations.items[id - FIRST_ABBREVIATION]) {
        read_abbreviated(stream, stream->abbreviations.items[id - FIRST_ABBREVIATION]);
    } else {
        bitstream_fail(stream, "a record has an unknown or invalid abbreviation");
    }
    require_room(stream, 0, 0);
}

static void skip_block(bitstream *stream)
{
    uint64_t kind = bitstream_variable(stream, 8);
    uint64_t code_width = bitstream_variable(stream, 4);
    stream->position = align_up(stream->position, 32);
    uint64_t words = fixed(stream, 32);
    require_room(stream, words, 32);
    if (code_width < 2 || code_width > WIDEST_CHUNK)
        bitstream_fail(stream, "a block has an invalid code width");
    stream->block = (bitstream_block){stream->position, stream->position + 32 * words, (uint32_t)MIN(kind, NONE),
                                      (uint32_t)code_width, NONE};
    stream->position = stream->block.end;
}

bitstream bitstream_enter(const bitstream_file *file, const llvm_site *site, arena *arena, bitstream_block block)
{
    bitstream stream = {.input = file->input,
                        .site = site,
                        .arena = arena,
                        .position = block.start,
                        .end = block.end,
                        .code_width = block.code_width};
    if (block.kind < BITSTREAM_BLOCK_KINDS) {
        /* With no room to spare, the list is copied before it grows. */
        stream.abbreviations = file->inherited[block.kind];
        stream.abbreviations.count = MIN(stream.abbreviations.count, block.inherited_limit);
        stream.abbreviations.capacity = stream.abbreviations.count;
    }
    RESERVE(arena, stream.fields, 32);
    return stream;
}

bitstream_entry bitstream_next(bitstream *stream)
{
    for (;;) {
        uint64_t id = fixed(stream, stream->code_width);
        if (id >= PLAIN_RECORD) {
            read_record(stream, id);
            return ENTRY_RECORD;
        }
        require_room(stream, 0, 0);
        if (id == END_BLOCK)
            return ENTRY_END;
        if (id == ENTER_BLOCK) {
            skip_block(stream);
            return ENTRY_BLOCK;
        }
        const abbreviation *defined = read_abbreviation(stream);
        PUSH(stream->arena, stream->abbreviations, defined);
    }
}

bool bitstream_next_record(bitstream *stream)
{
    bitstream_entry entry;
    while ((entry = bitstream_next(stream)) == ENTRY_BLOCK)
        continue;
    return entry == ENTRY_RECORD;
}

void bitstream_read_info(bitstream_file *file, bitstream *stream)
{
    uint64_t kind = NONE;
    for (uint64_t id; (id = fixed(stream, stream->code_width)) != END_BLOCK;) {
        require_room(stream, 0, 0);
        if (id == DEFINE_ABBREVIATION) {
            const abbreviation *defined = read_abbreviation(stream);
            if (kind < BITSTREAM_BLOCK_KINDS)
                PUSH(stream->arena, file->inherited[kind], defined);
            continue;
        }
        read_record(stream, id);
        if (stream->code == SET_BLOCK_KIND)
            kind = next_field(stream);
    }
}

llvm_string next_string(bitstream *stream, arena *arena, uint64_t count)
{
    if (count > fields_left(stream))
        bitstream_fail(stream, "a record is too short");
    char *text = arena_allocate(arena, (size_t)count + 1);
    for (uint32_t i = 0; i < count; i++)
        text[i] = (char)stream->fields.items[stream->next_field++];
    text[count] = '\0';
    return (llvm_string){text, (size_t)count};
}
