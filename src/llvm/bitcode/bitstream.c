/* Decodes LLVM's bitstream container.  This is the reader's innermost loop, so it loads 56 bits at a time and handles
 * all scalar encodings with the same code. */
#include "llvm/bitcode/bitstream.h"

#include <inttypes.h>

enum { END_BLOCK, ENTER_BLOCK, DEFINE_ABBREVIATION, PLAIN_RECORD, FIRST_ABBREVIATION };
enum { LITERAL, FIXED, VARIABLE, ARRAY, CHARACTER, BLOB };
enum { SET_BLOCK_KIND = 1, WIDEST_CHUNK = 32, LONGEST_ABBREVIATION = 256 };
enum { PLAIN_WIDTH = 6, CHARACTER_WIDTH = 6, WINDOW_BITS = 56 };

/* All scalar encodings in one form, so that decoding need not tell them apart. */
typedef struct operand {
    uint64_t literal;
    uint64_t payload; /* the bits of a chunk that are part of the number */
    uint64_t more;    /* the bit of a chunk that announces another, or 0 */
    uint8_t width, encoding;
} operand;

/* The bits that have been loaded, which end at position `end` of the file.  A single one bit above them marks their
 * end, so `bits` becomes zero if too many are consumed. */
typedef struct window {
    uint64_t bits, end;
} window;

struct abbreviation {
    uint32_t count;
    uint32_t scalar_count; /* the operands before an array or blob */
    bool has_characters;
    bool has_tail; /* an array, a blob or characters */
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

/* At least WINDOW_BITS.  Those past the end of the file are zero, so it is enough to check the position after a
 * record. */
ALWAYS_INLINE uint64_t peek(const bitstream *stream, uint64_t position)
{
    uint64_t byte = position / 8;
    uint64_t word;
    if (RARELY(byte + sizeof word > stream->input.size))
        return peek_near_end(stream->input, byte) >> position % 8;
    memcpy(&word, (const uint8_t *)stream->input.data + byte, sizeof word);
    return le64toh(word) >> position % 8;
}

static inline operand chunks_of(unsigned width, unsigned encoding)
{
    uint64_t more = encoding == VARIABLE ? BIT(width - 1) : 0;
    return (operand){0, low_mask(width) ^ more, more, (uint8_t)width, (uint8_t)encoding};
}

ALWAYS_INLINE window window_at(const bitstream *stream, uint64_t position)
{
    return (window){(peek(stream, position) & low_mask(WINDOW_BITS)) | BIT(WINDOW_BITS), position + WINDOW_BITS};
}

ALWAYS_INLINE uint64_t position_of(window window)
{
    return window.end - (63 - leading_zeros(window.bits));
}

/* Reads a number at the stream's own position, a chunk at a time. */
static uint64_t read_chunks(bitstream *stream, unsigned width, uint64_t more)
{
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += width - 1) {
        uint64_t chunk = peek(stream, stream->position) & low_mask(width);
        stream->position += width;
        value |= (chunk & ~more) << shift;
        if (!(chunk & more) || shift + width > 64)
            return value;
    }
}

ALWAYS_INLINE uint64_t take(bitstream *stream, window *window, const operand *operand)
{
    uint64_t bits = window->bits;
    uint64_t value = (bits & operand->payload) | operand->literal;
    for (unsigned shift = 0; RARELY(bits & operand->more);) {
        bits >>= operand->width;
        shift += operand->width - 1U;
        value |= (bits & operand->payload) << shift;
    }
    bits >>= operand->width;
    if (!RARELY(!bits)) {
        window->bits = bits;
        return value;
    }
    stream->position = position_of(*window);
    value = read_chunks(stream, operand->width, operand->more);
    *window = window_at(stream, stream->position);
    return value;
}

static uint64_t fixed(bitstream *stream, unsigned width)
{
    return read_chunks(stream, width, 0);
}

uint64_t bitstream_variable(bitstream *stream, unsigned width)
{
    return read_chunks(stream, width, BIT(width - 1));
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
        return (operand){.literal = bitstream_variable(stream, 8), .encoding = LITERAL};
    unsigned encoding = (unsigned)fixed(stream, 3);
    if (encoding == LITERAL || encoding > BLOB)
        bitstream_fail(stream, "an abbreviation has an unknown encoding");
    if (encoding != FIXED && encoding != VARIABLE)
        return chunks_of(CHARACTER_WIDTH, encoding);
    uint64_t width = bitstream_variable(stream, 5);
    if (width > WIDEST_CHUNK || (encoding == VARIABLE && width == 1))
        bitstream_fail(stream, "an abbreviation has an invalid width");
    return chunks_of((unsigned)width, width ? encoding : LITERAL);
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
    result->has_characters = false;
    for (uint32_t i = 0; i < count; i++) {
        result->operands[i] = read_operand_definition(stream);
        result->has_characters |= result->operands[i].encoding == CHARACTER;
    }

    uint32_t scalars = 0;
    while (scalars < count && is_scalar(&result->operands[scalars]))
        scalars++;
    result->scalar_count = scalars;
    result->has_tail = scalars < count || result->has_characters;
    const operand *tail = result->operands + scalars;
    bool ends_well = scalars == count || (tail->encoding == BLOB && scalars + 1 == count) ||
                     (tail->encoding == ARRAY && scalars + 2 == count && is_scalar(tail + 1));
    /* Zig defines one that is not valid, and never uses it. */
    return scalars && ends_well ? result : NULL;
}

/* A list with no room to spare may be the file's, which must stay where it is. */
NEVER_INLINE static void define_abbreviation(bitstream *stream)
{
    abbreviation_list *list = &stream->abbreviations;
    if (list->count && list->count == list->capacity)
        COPY_INTO(stream->arena, *list);
    const abbreviation *defined = read_abbreviation(stream);
    PUSH(stream->arena, *list, defined);
}

/* Appends fields of one encoding, after their count. */
ALWAYS_INLINE void read_array(bitstream *stream, window *window, operand element)
{
    operand length = chunks_of(PLAIN_WIDTH, VARIABLE);
    uint64_t count = take(stream, window, &length);
    if (RARELY(count > stream->fields.capacity - stream->fields.count)) {
        stream->position = position_of(*window);
        require_room(stream, count, 1);
        RESERVE(stream->arena, stream->fields, (uint32_t)count);
    }
    uint64_t *field = stream->fields.items + stream->fields.count;
    stream->fields.count += (uint32_t)count;
    for (const uint64_t *end = field + count; field < end; field++)
        *field = take(stream, window, &element);
}

static void spell_characters(bitstream *stream, const abbreviation *abbreviation)
{
    static const char characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";
    for (uint32_t i = 0; i < stream->fields.count; i++) {
        uint32_t operand = i + 1 < abbreviation->scalar_count ? i + 1 : abbreviation->count - 1;
        if (abbreviation->operands[operand].encoding == CHARACTER)
            stream->fields.items[i] = (uint64_t)characters[stream->fields.items[i]];
    }
}

static void read_blob(bitstream *stream)
{
    uint64_t length = bitstream_variable(stream, 6);
    stream->position = align_up(stream->position, 32);
    require_room(stream, length, 8);
    stream->blob = (llvm_string){(const char *)stream->input.data + stream->position / 8, (size_t)length};
    stream->position = align_up(stream->position + 8 * length, 32);
}

NEVER_INLINE static void read_tail(bitstream *stream, window window, const abbreviation *abbreviation)
{
    if (abbreviation->scalar_count + 2 == abbreviation->count)
        read_array(stream, &window, abbreviation->operands[abbreviation->count - 1]);
    stream->position = position_of(window);
    if (abbreviation->scalar_count + 1 == abbreviation->count)
        read_blob(stream);
    if (abbreviation->has_characters)
        spell_characters(stream, abbreviation);
}

ALWAYS_INLINE void read_abbreviated(bitstream *stream, window window, const abbreviation *abbreviation)
{
    const operand *operand = abbreviation->operands;
    uint32_t count = abbreviation->scalar_count - 1;
    stream->code = (uint32_t)(operand->width ? take(stream, &window, operand) : operand->literal);
    stream->fields.count = count;
    for (uint64_t *field = stream->fields.items, *end = field + count; field < end; field++)
        *field = take(stream, &window, ++operand);
    if (abbreviation->has_tail)
        read_tail(stream, window, abbreviation);
    else
        stream->position = position_of(window);
}

NEVER_INLINE static void read_plain(bitstream *stream, window window)
{
    operand plain = chunks_of(PLAIN_WIDTH, VARIABLE);
    stream->code = (uint32_t)take(stream, &window, &plain);
    stream->fields.count = 0;
    read_array(stream, &window, plain);
    stream->position = position_of(window);
}

/* Reads the number that opens an entry, and the record if it is one. */
ALWAYS_INLINE uint64_t read_entry(bitstream *stream)
{
    window window = window_at(stream, stream->position);
    uint64_t id = window.bits & (BIT(stream->code_width) - 1);
    window.bits >>= stream->code_width;
    stream->next_field = 0;
    stream->blob.length = 0;
    if (id - FIRST_ABBREVIATION < stream->abbreviations.count && stream->abbreviations.items[id - FIRST_ABBREVIATION]) {
        read_abbreviated(stream, window, stream->abbreviations.items[id - FIRST_ABBREVIATION]);
    } else if (id == PLAIN_RECORD) {
        read_plain(stream, window);
    } else if (id < PLAIN_RECORD) {
        stream->fields.count = 0;
        stream->position += stream->code_width;
    } else {
        bitstream_fail(stream, "a record has an unknown or invalid abbreviation");
    }
    require_room(stream, 0, 0);
    return id;
}

NEVER_INLINE static void skip_block(bitstream *stream)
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
        stream.abbreviations = file->inherited[block.kind];
        stream.abbreviations.count = MIN(stream.abbreviations.count, block.inherited_limit);
        stream.abbreviations.capacity = stream.abbreviations.count;
    }
    RESERVE(arena, stream.fields, LONGEST_ABBREVIATION);
    return stream;
}

bitstream_entry bitstream_next(bitstream *stream)
{
    for (;;) {
        uint64_t id = read_entry(stream);
        if (id >= PLAIN_RECORD)
            return ENTRY_RECORD;
        if (id == END_BLOCK)
            return ENTRY_END;
        if (id == ENTER_BLOCK) {
            skip_block(stream);
            return ENTRY_BLOCK;
        }
        define_abbreviation(stream);
    }
}

bool bitstream_next_record(bitstream *stream)
{
    bitstream_entry entry;
    while ((entry = bitstream_next(stream)) == ENTRY_BLOCK)
        continue;
    return entry == ENTRY_RECORD;
}

/* The abbreviations that this block seems to define for itself belong to the kind that it last named. */
void bitstream_read_info(bitstream_file *file, bitstream *stream)
{
    uint64_t kind = NONE;
    for (bool has_more = true; has_more;) {
        stream->abbreviations = (abbreviation_list){0};
        has_more = bitstream_next_record(stream);
        for (uint32_t i = 0; kind < BITSTREAM_BLOCK_KINDS && i < stream->abbreviations.count; i++)
            PUSH(stream->arena, file->inherited[kind], stream->abbreviations.items[i]);
        if (has_more && stream->code == SET_BLOCK_KIND)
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
