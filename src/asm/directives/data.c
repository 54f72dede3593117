/* Reads the directives that write data or padding. */
#include "asm/directives/frames.h"
#include "asm/directives/statement.h"
#include "asm/instructions/instruction.h"
#include "asm/text/file.h"

enum { LARGEST_ALIGNMENT_LOG = 28 };

/* Aligns as MIPS assemblers do: the labels just before go with what follows the padding. */
static void align_with_labels(assembler *as, unsigned log, const asm_filler *filler)
{
    asm_pad_hazards(as);
    asm_choose_nops(as);
    asm_align(as, log, filler ? *filler : asm_default_filler(as), 0);
    asm_move_labels(as);
    asm_end_code(as);
}

static void start_datum(assembler *as, unsigned size)
{
    if (size > 1 && as->aligns_data)
        align_with_labels(as, trailing_zeros(size), NULL);
    else
        asm_end_code(as);
}

static void check_holds_data(assembler *as)
{
    asm_expect_section(as);
    if (asm_current_section(as)->type == SECTION_NOBITS)
        asm_fail(as, as->statement, "%s holds only zeros", asm_current_section(as)->name);
}

static void put_value(assembler *as, asm_value value, unsigned size)
{
    if (as->chain->holds_frames && asm_shorten_advance(as, value, size))
        return;
    if (value.symbol || value.number)
        check_holds_data(as);
    if (value.symbol) {
        asm_add_fixup(as, value)->data_size = (uint8_t)size;
        value.number = 0;
    } else if (!fits_unsigned((uint64_t)value.number, 8 * size) && !fits_unsigned(-(uint64_t)value.number, 8 * size)) {
        asm_warn(as, asm_here(as), "%#llx is cut to %u bits", (unsigned long long)value.number, 8 * size);
    }
    asm_put_integer(as, (uint64_t)value.number, size);
}

static void put_128_bits(assembler *as)
{
    uint64_t halves[2] = {0};
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    if (asm_is(asm_peek(as), CHARACTER_DIGIT))
        asm_read_literal(as, halves);
    if (as->at == start || (asm_peek(as) != ',' && !asm_at_end(as))) {
        as->at = start;
        int64_t number = asm_read_constant(as);
        halves[0] = (uint64_t)number;
        halves[1] = number < 0 ? UINT64_MAX : 0;
    }
    put_value(as, asm_number((int64_t)halves[as->options.big_endian]), 8);
    put_value(as, asm_number((int64_t)halves[!as->options.big_endian]), 8);
}

static void put_integers(assembler *as, unsigned size)
{
    if (asm_at_end(as))
        return;
    do {
        if (asm_peek(as) == ',' || asm_at_end(as)) {
            asm_warn(as, asm_here(as), "a value is missing, and is taken to be zero");
            asm_put_filler(as, size, (asm_filler){.size = 1});
        } else if (size == 16) {
            put_128_bits(as);
        } else {
            put_value(as, asm_read_value(as), size);
        }
    } while (asm_accept(as, ','));
    as->labels.count = 0;
}

void asm_directive_aligned_integers(assembler *as, int size)
{
    start_datum(as, (unsigned)size);
    put_integers(as, (unsigned)size);
}

void asm_directive_integers(assembler *as, int size)
{
    asm_end_code(as);
    put_integers(as, size ? (unsigned)size : obj_address_size(as->object));
}

void asm_directive_floats(assembler *as, int size)
{
    asm_end_code(as);
    if (asm_at_end(as))
        return;
    do
        put_value(as, asm_number((int64_t)asm_read_float(as, (unsigned)size)), (unsigned)size);
    while (asm_accept(as, ','));
}

void asm_directive_aligned_floats(assembler *as, int size)
{
    start_datum(as, (unsigned)size);
    asm_directive_floats(as, size);
}

void asm_directive_leb128(assembler *as, int is_signed)
{
    asm_end_code(as);
    do {
        asm_value value = asm_read_value(as);
        if (as->chain->holds_frames)
            asm_shorten_advance(as, value, 0);
        if (value.symbol)
            asm_end_fragment(as, is_signed ? TAIL_SLEB128 : TAIL_ULEB128, value);
        else if (is_signed)
            buffer_sleb128(&as->chain->bytes, value.number);
        else
            buffer_uleb128(&as->chain->bytes, (uint64_t)value.number);
    } while (asm_accept(as, ','));
}

/* Reads strings that follow each other as one. */
static void read_joined_strings(assembler *as, buffer *out)
{
    size_t start = out->size;
    do
        asm_read_string_to(as, out);
    while (asm_peek(as) == '"');
    if (out->size > start && out->data[start])
        check_holds_data(as);
}

void asm_directive_ascii(assembler *as, int unused)
{
    (void)unused;
    asm_end_code(as);
    while (!asm_at_end(as)) {
        read_joined_strings(as, &as->chain->bytes);
        asm_accept(as, ',');
    }
}

void asm_directive_string(assembler *as, int width)
{
    asm_end_code(as);
    while (!asm_at_end(as)) {
        buffer narrow = {.arena = as->arena};
        read_joined_strings(as, width == 1 ? &as->chain->bytes : &narrow);
        for (size_t i = 0; i < narrow.size; i++)
            asm_put_integer(as, narrow.data[i], (unsigned)width);
        asm_put_integer(as, 0, (unsigned)width);
        asm_accept(as, ',');
    }
}

static asm_filler read_filler(assembler *as, unsigned size)
{
    return (asm_filler){.pattern = asm_accept(as, ',') ? (uint32_t)asm_read_constant(as) : 0, .size = (uint8_t)size};
}

static void put_repeated(assembler *as, asm_value count, asm_filler filler)
{
    if (count.symbol) {
        asm_value size = asm_combine(as, OPERATOR_MULTIPLY, count, asm_number(filler.size));
        asm_end_fragment(as, TAIL_SPACE, size)->padding.filler = filler;
    } else if (count.number < 0) {
        asm_warn(as, asm_here(as), "the count is negative, and is ignored");
    } else {
        asm_put_filler(as, MIN((uint64_t)count.number, BIT(60)) * filler.size, filler);
    }
}

void asm_directive_space(assembler *as, int unit)
{
    asm_end_code(as);
    asm_value count = asm_read_value(as);
    put_repeated(as, count, read_filler(as, (unsigned)unit));
}

/* Repeats a value that may be too wide for a filler's pattern.  A negative size stands for a floating-point one. */
void asm_directive_block(assembler *as, int size)
{
    unsigned width = (unsigned)(size < 0 ? -size : size);
    asm_end_code(as);
    uint64_t count = (uint64_t)asm_read_bounded(as, 0, INT32_MAX);
    uint64_t value = !asm_accept(as, ',') ? 0 : size < 0 ? asm_read_float(as, width) : (uint64_t)asm_read_constant(as);
    if (!value) {
        asm_put_filler(as, count * width, (asm_filler){.size = 1});
        return;
    }
    check_holds_data(as);
    if (width > sizeof value)
        asm_fail(as, as->statement, "a field of %u bytes can be filled only with zeros", width);
    asm_count_filler(as, count * width, asm_here(as));
    while (count--)
        asm_put_integer(as, value, width);
}

void asm_directive_fill(assembler *as, int unused)
{
    (void)unused;
    asm_end_code(as);
    asm_value count = asm_read_value(as);
    int64_t size = asm_accept(as, ',') ? asm_read_bounded(as, 0, INT64_MAX) : 1;
    asm_filler filler = read_filler(as, (unsigned)MIN(size, 8));
    if (size)
        put_repeated(as, count, filler);
}

void asm_directive_incbin(assembler *as, int unused)
{
    (void)unused;
    asm_end_code(as);
    check_holds_data(as);
    hilo_bytes file = asm_read_file(as, asm_read_string(as));
    int64_t skip = asm_accept(as, ',') ? asm_read_bounded(as, 0, (int64_t)file.size) : 0;
    int64_t rest = (int64_t)file.size - skip;
    int64_t count = asm_accept(as, ',') ? asm_read_bounded(as, 0, rest) : 0;
    asm_count_filler(as, (uint64_t)(count ? count : rest), asm_here(as));
    buffer_append(&as->chain->bytes, (const uint8_t *)file.data + skip, (size_t)(count ? count : rest));
}

void asm_directive_org(assembler *as, int unused)
{
    (void)unused;
    asm_end_code(as);
    asm_value address = asm_read_value(as);
    asm_filler filler = read_filler(as, 1);
    if (as->chain->is_absolute && !address.symbol)
        as->fragment->address = (uint64_t)address.number - asm_current_place(as).offset;
    else
        asm_end_fragment(as, TAIL_ORIGIN, address)->padding.filler = filler;
    as->labels.count = 0;
}

void asm_directive_align(assembler *as, int unused)
{
    (void)unused;
    unsigned log = asm_at_end(as) ? 0 : (unsigned)asm_read_bounded(as, 0, LARGEST_ALIGNMENT_LOG);
    bool has_filler = asm_peek(as) == ',';
    asm_filler filler = read_filler(as, 1);
    as->aligns_data = log != 0;
    if (log)
        align_with_labels(as, log, has_filler ? &filler : NULL);
}

static void align_as_gnu_does(assembler *as, unsigned log, unsigned filler_size)
{
    asm_end_code(as);
    asm_filler filler = asm_default_filler(as);
    uint32_t most = 0;
    if (asm_accept(as, ',')) {
        if (asm_peek(as) != ',' && !asm_at_end(as))
            filler = (asm_filler){.pattern = (uint32_t)asm_read_constant(as), .size = (uint8_t)filler_size};
        if (asm_accept(as, ',') && !asm_at_end(as))
            most = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    }
    asm_align(as, log, filler, most);
}

void asm_directive_byte_align(assembler *as, int filler_size)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    uint64_t alignment = (uint64_t)asm_read_bounded(as, 0, BIT(31));
    if (alignment && !is_power_of_two(alignment))
        asm_fail(as, start, "the alignment is not a power of two");
    align_as_gnu_does(as, ceiling_log2(alignment), (unsigned)filler_size);
}

void asm_directive_power_align(assembler *as, int filler_size)
{
    align_as_gnu_does(as, (unsigned)asm_read_bounded(as, 0, 32), (unsigned)filler_size);
}

static void put_reference(assembler *as, reloc_type type, reloc_type widening, unsigned size)
{
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    check_holds_data(as);
    asm_value value = asm_read_value(as);
    if (!value.symbol || asm_is_complex(value))
        asm_fail(as, start, "expected a symbol");
    asm_fixup *fixup = asm_add_fixup(as, value);
    fixup->types[0] = (uint8_t)type;
    fixup->types[1] = (uint8_t)widening;
    asm_put_integer(as, 0, size);
    as->labels.count = 0;
}

void asm_directive_gp_offset(assembler *as, int size)
{
    start_datum(as, (unsigned)size);
    if (as->options.pic)
        put_reference(as, RELOC_GPREL32, size == 8 ? RELOC_64 : RELOC_NONE, (unsigned)size);
    else
        put_integers(as, (unsigned)size);
}

void asm_directive_reference(assembler *as, int type)
{
    asm_end_code(as);
    put_reference(as, (reloc_type)type, RELOC_NONE, obj_reloc_size((reloc_type)type));
}

static reloc_type read_relocation_name(assembler *as)
{
    static const struct {
        const char *name;
        reloc_type type;
    } generic[] = {{"BFD_RELOC_NONE", RELOC_NONE},
                   {"BFD_RELOC_16", RELOC_REL16},
                   {"BFD_RELOC_32", RELOC_32},
                   {"BFD_RELOC_64", RELOC_64}};
    asm_name name = asm_read_word(as);
    if (name.length > 2 && memcmp(name.text, "R_", 2) == 0) {
        asm_name rest = {name.text + 2, name.length - 2};
        if (asm_name_is(rest, obj_reloc_table[RELOC_JALR].name)) /* compilers write it for every call */
            return RELOC_JALR;
        for (reloc_type type = RELOC_NONE; type < RELOC_TYPE_LIMIT; type++) {
            if (obj_reloc_table[type].name && asm_name_is(rest, obj_reloc_table[type].name))
                return type;
        }
    }
    for (size_t i = 0; i < COUNT_OF(generic); i++) {
        if (asm_name_is(name, generic[i].name))
            return generic[i].type;
    }
    asm_fail(as, name.text, "unknown relocation type '%.*s'", NAME_TEXT(name));
}

void asm_directive_reloc(assembler *as, int unused)
{
    (void)unused;
    asm_request request = {.place = asm_read_value(as), .section = as->chain->section, .location = asm_here(as)};
    asm_expect(as, ',');
    request.type = read_relocation_name(as);
    if (asm_accept(as, ','))
        request.target = asm_read_value(as);
    PUSH(as->arena, as->sections->requests, request);
}
