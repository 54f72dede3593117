/* Writes a listing in the format of objdump.  A section is cut at its symbols into chunks, each of which has a heading
 * and holds either code in one encoding or data. */
#include "disasm/listing.h"

#include <stdlib.h>

#include "disasm/arrows.h"
#include "disasm/symbols.h"
#include "obj/relocation.h"

enum {
    FLUSH_SIZE = 1 << 16,
    ZEROS_TO_SKIP = 8,       /* at least */
    FINAL_ZEROS_TO_SKIP = 3, /* fewer than these are padding */
    DATA_BYTES_PER_LINE = 16,
};

typedef struct lister {
    disasm_machine *machine;
    const hilo_image *image;
    const hilo_listing_options *options;
    const disasm_request *request;
    arena *scratch, *passing;
    disasm_symbols symbols;
    isa_style style;
    const char *address_colour, *symbol_colour;
    buffer out, target;
    unsigned data_unit; /* data is grouped in bytes at first, and then like the latest instruction */

    /* The section in hand. */
    const hilo_image_section *section;
    symbol_run own_symbols;
    const hilo_image_symbol *symbol;           /* of the current chunk, or NULL */
    const hilo_image_relocation **relocations; /* those still to come, by offset, and then NULL */
    unsigned address_width;
} lister;

static void flush(lister *lister)
{
    if (lister->out.size &&
        !lister->request->sink(lister->request->user, (hilo_bytes){lister->out.data, lister->out.size}))
        guard_fail(lister->scratch->guard, "error: cannot write the listing");
    lister->out.size = 0;
}

static void paint(buffer *out, const char *colour)
{
    if (colour)
        buffer_text(out, colour);
}

/* A name from the file, made harmless to a terminal. */
static void print_name(buffer *out, const char *name)
{
    for (const uint8_t *next = (const uint8_t *)name; *next; next++) {
        bool control = *next < ' ' || *next == 0x7f;
        if (control)
            buffer_byte(out, '^');
        buffer_byte(out, control ? *next ^ 0x40 : *next);
    }
}

static unsigned address_digits(const lister *lister)
{
    return lister->machine->wide_addresses ? 16 : 8;
}

static void print_displacement(buffer *out, bool negative, uint64_t distance, unsigned least_digits)
{
    if (distance) {
        buffer_text(out, negative ? "-0x" : "+0x");
        buffer_hexadecimal(out, distance, least_digits);
    }
}

/* "1c <main+0x4>", counting from the section if there is no symbol. */
static void print_place(lister *lister, buffer *out, uint64_t address, unsigned digits, const hilo_image_symbol *symbol)
{
    uint64_t base = symbol ? symbol->address : lister->section->address;
    paint(out, lister->address_colour);
    buffer_hexadecimal(out, address, digits);
    paint(out, lister->style.plain_colour);
    buffer_text(out, " <");
    paint(out, lister->symbol_colour);
    print_name(out, symbol ? symbol->name : lister->section->name);
    if (symbol && symbol->version)
        print_name(out, symbol->version);
    print_displacement(out, address < base, address < base ? base - address : address - base, 1);
    paint(out, lister->style.plain_colour);
    buffer_byte(out, '>');
}

static const hilo_image_symbol *symbol_for(symbol_run run, uint64_t address)
{
    return run.count ? run.items[disasm_symbol_for(run, address)] : NULL;
}

static const char *describe_target(lister *lister, uint64_t address)
{
    unsigned digits = lister->options->prefixed ? address_digits(lister) : 1;
    buffer *text = &lister->target;
    text->size = 0;
    if (!lister->symbols.all.count) {
        paint(text, lister->address_colour);
        buffer_text(text, "0x");
        buffer_hexadecimal(text, address, digits);
        paint(text, lister->style.plain_colour);
        return buffer_string(text);
    }
    /* Before linking, other sections' symbols say nothing about an address in this one. */
    const hilo_image_symbol *symbol = symbol_for(lister->own_symbols, address);
    if (!lister->image->relocatable || address - lister->section->address >= lister->section->contents.size) {
        const hilo_image_symbol *nearest = symbol_for(lister->symbols.all, address);
        symbol = symbol && symbol->address == nearest->address ? symbol : nearest;
    }
    print_place(lister, text, address, digits, symbol);
    return buffer_string(text);
}

static bool has_relocation_before(const lister *lister, size_t end)
{
    return *lister->relocations && (*lister->relocations)->offset < end;
}

static void print_relocations(lister *lister, size_t end)
{
    buffer *out = &lister->out;
    for (; has_relocation_before(lister, end); lister->relocations++) {
        const hilo_image_relocation *relocation = *lister->relocations;
        const char *type = relocation->type < RELOC_TYPE_LIMIT ? obj_reloc_table[relocation->type].name : NULL;
        uint64_t addend = (uint64_t)relocation->addend;
        buffer_text(out, lister->options->wide ? "\t" : "\t\t\t");
        buffer_hexadecimal(out, disasm_wrap(lister->machine, lister->section->address + relocation->offset), 1);
        if (type)
            buffer_printf(out, ": R_%s\t", type);
        else
            buffer_printf(out, ": %u\t", relocation->type);
        paint(out, lister->symbol_colour);
        print_name(out, relocation->symbol ? relocation->symbol : "*ABS*");
        print_displacement(out, relocation->addend < 0, relocation->addend < 0 ? -addend : addend, 1);
        paint(out, lister->style.plain_colour);
        buffer_byte(out, '\n');
    }
}

static void begin_line(lister *lister, uint64_t address)
{
    if (lister->options->hook) {
        flush(lister);
        lister->options->hook(lister->options->hook_user, (size_t)(lister->section - lister->image->sections),
                              address - lister->section->address, lister->symbol);
    }
    address = disasm_wrap(lister->machine, address);
    if (lister->options->prefixed) {
        if (lister->symbols.all.count)
            print_place(lister, &lister->out, address, address_digits(lister), lister->symbol);
        else
            buffer_text(&lister->out, describe_target(lister, address));
        buffer_byte(&lister->out, ' ');
        return;
    }
    unsigned digits = MAX(1, 16 - leading_zeros(address) / 4);
    buffer_fill(&lister->out, ' ', lister->address_width - MIN(digits, lister->address_width));
    buffer_hexadecimal(&lister->out, address, 1);
    buffer_text(&lister->out, ":\t");
}

static void print_encoding(buffer *out, const disasm_insn *insn, encoding encoding)
{
    if (encoding == ENCODING_STANDARD) {
        buffer_hexadecimal(out, insn->bits, 8);
    } else if (insn->size == 2) {
        buffer_hexadecimal(out, insn->bits, 4);
        buffer_fill(out, ' ', 5);
    } else {
        buffer_hexadecimal(out, insn->bits >> 16, 4);
        buffer_byte(out, ' ');
        buffer_hexadecimal(out, insn->bits & 0xffff, 4);
    }
    buffer_text(out, " \t");
}

/* An instruction that the end of its chunk cuts short. */
static void print_fragment(lister *lister, const disasm_code *code, size_t offset)
{
    buffer *out = &lister->out;
    if (code->encoding == ENCODING_MICROMIPS && code->size - offset >= 2) {
        buffer_printf(out, "micromips 0x%x",
                      (unsigned)load_integer(code->bytes + offset, 2, lister->machine->big_endian));
        offset += 2;
    }
    buffer_text(out, "Address 0x");
    buffer_hexadecimal(out, disasm_wrap(lister->machine, code->address + offset), 1);
    buffer_text(out, " is out of bounds.\n");
}

/* Returns the line's instruction in `insn`. */
static void print_instruction(lister *lister, const disasm_code *code, size_t offset, disasm_insn *insn)
{
    buffer *out = &lister->out;
    disasm_decode(lister->machine, code, offset, insn);
    if (code->encoding != ENCODING_STANDARD || insn->size)
        lister->data_unit = code->encoding == ENCODING_STANDARD ? 4 : 2;
    if (!insn->size) {
        print_fragment(lister, code, offset);
        return;
    }
    if (!lister->options->no_bytes)
        print_encoding(out, insn, code->encoding);
    const char *target = insn->has_target ? describe_target(lister, insn->target) : NULL;
    disasm_print(out, insn, code->encoding, target, &lister->style);
}

/* A line of bytes and their characters.  Returns how many it shows. */
static size_t print_data(lister *lister, const disasm_code *code, size_t offset)
{
    buffer *out = &lister->out;
    const uint8_t *bytes = code->bytes + offset;
    size_t count = MIN(code->size - offset, DATA_BYTES_PER_LINE);
    unsigned unit = lister->data_unit;
    for (size_t i = 0; i < count && !lister->options->no_bytes; i += unit) {
        if (i + unit <= count)
            buffer_hexadecimal(out, load_integer(bytes + i, unit, lister->machine->big_endian), 2 * unit);
        buffer_byte(out, ' ');
    }
    if (!lister->options->no_bytes)
        buffer_fill(out, ' ', (DATA_BYTES_PER_LINE - count + unit - 1) / unit * (2 * unit + 1) + 4);
    for (size_t i = 0; i < count; i++)
        buffer_byte(out, bytes[i] >= ' ' && bytes[i] < 0x7f ? bytes[i] : '.');
    return count;
}

/* The length of the run of zeros at `offset` that a listing passes over, or 0. */
static size_t zeros_to_skip(const disasm_code *code, size_t offset)
{
    size_t count = 0;
    while (offset + count < code->size && !code->bytes[offset + count])
        count++;
    if (offset + count == code->size)
        return count >= ZEROS_TO_SKIP || count < FINAL_ZEROS_TO_SKIP ? count : 0;
    return count >= ZEROS_TO_SKIP ? count & ~(size_t)3 : 0;
}

/* Lists `code`, which begins with its section, from `start` on. */
static void list_chunk(lister *lister, const disasm_code *code, size_t start, bool is_data)
{
    disasm_arrows arrows = {0};
    if (lister->options->arrows && !is_data) {
        arena_reset(lister->passing);
        arrows = disasm_plan_arrows(lister->passing, lister->machine, code, start);
    }
    disasm_insn insn = {.op = OP_COUNT};
    for (size_t offset = start, size = 1; size && offset < code->size; offset += size) {
        size = lister->options->zeros || disasm_has(&insn, ISA_DELAY_SLOT) ? 0 : zeros_to_skip(code, offset);
        bool shares_line = lister->options->wide && !size;
        if (size) {
            buffer_text(&lister->out, "\t...");
        } else if (is_data) {
            begin_line(lister, code->address + offset);
            size = print_data(lister, code, offset);
        } else {
            begin_line(lister, code->address + offset);
            disasm_draw_arrows(&lister->out, &arrows, offset - start);
            print_instruction(lister, code, offset, &insn);
            size = insn.size;
        }
        if (!shares_line || !has_relocation_before(lister, offset + size))
            buffer_byte(&lister->out, '\n');
        print_relocations(lister, offset + size);
        if (lister->out.size >= FLUSH_SIZE)
            flush(lister);
    }
}

/* Any of the symbols from `first` to `end`, which share an address, may say that the code is compressed. */
static encoding encoding_at(const lister *lister, size_t first, size_t end)
{
    hilo_code_kind kind = lister->image->code;
    for (size_t i = first; i < end; i++)
        kind = MAX(kind, lister->own_symbols.items[i]->code);
    return (encoding)kind;
}

/* Lists the section from offset `start` to `stop`. */
static void list_range(lister *lister, size_t start, size_t stop)
{
    const hilo_image_section *section = lister->section;
    symbol_run symbols = lister->own_symbols;
    while (*lister->relocations && (*lister->relocations)->offset < start)
        lister->relocations++;
    for (size_t end; start < stop; start = end) {
        uint64_t address = section->address + start;
        size_t first = disasm_symbol_for(symbols, address);
        size_t next = disasm_symbol_after(symbols, address);
        const hilo_image_symbol *symbol = symbols.count ? symbols.items[first] : NULL;
        end = next < symbols.count ? (size_t)MIN(symbols.items[next]->address - section->address, stop) : stop;

        lister->symbol = symbol;
        if (!lister->options->prefixed) {
            buffer_byte(&lister->out, '\n');
            print_place(lister, &lister->out, address, address_digits(lister), symbol);
            buffer_text(&lister->out, ":\n");
        }
        disasm_code code = {section->contents.data, end, section->address, encoding_at(lister, first, next)};
        list_chunk(lister, &code, start, next && symbol->kind == HILO_IMAGE_OBJECT && !lister->options->objects);
    }
}

/* The offset in the section that is nearest to an address. */
static size_t clamp(const hilo_image_section *section, uint64_t address)
{
    return address < section->address ? 0 : (size_t)MIN(address - section->address, section->contents.size);
}

/* A function ends with its size or at the next function; a label ends at the next symbol. */
static size_t end_of_symbol(const lister *lister, const hilo_image_symbol *symbol)
{
    symbol_run symbols = lister->own_symbols;
    bool is_function = symbol->kind == HILO_IMAGE_FUNCTION;
    if (is_function && symbol->size)
        return clamp(lister->section, symbol->address + symbol->size);
    for (size_t i = disasm_symbol_after(symbols, symbol->address); i < symbols.count; i++) {
        if (!is_function || symbols.items[i]->kind == HILO_IMAGE_FUNCTION)
            return clamp(lister->section, symbols.items[i]->address);
    }
    return lister->section->contents.size;
}

static void list_wanted_symbol(lister *lister, size_t start, size_t stop)
{
    for (size_t i = 0; i < lister->own_symbols.count; i++) {
        const hilo_image_symbol *symbol = lister->own_symbols.items[i];
        if (strcmp(symbol->name, lister->options->symbol) != 0)
            continue;
        size_t begin = clamp(lister->section, symbol->address);
        size_t end = end_of_symbol(lister, symbol);
        list_range(lister, MAX(start, begin), MIN(stop, end));
        start = MAX(start, end);
    }
}

static int compare_relocations(const void *left, const void *right)
{
    const hilo_image_relocation *a = *(const hilo_image_relocation *const *)left;
    const hilo_image_relocation *b = *(const hilo_image_relocation *const *)right;
    return a->offset != b->offset ? (a->offset > b->offset ? 1 : -1) : (a > b) - (a < b);
}

static void enter_section(lister *lister, size_t index)
{
    const hilo_image_section *section = &lister->image->sections[index];
    lister->section = section;
    lister->own_symbols = lister->symbols.of_section[index];
    lister->relocations = NEW_ARRAY(lister->scratch, const hilo_image_relocation *, section->relocation_count + 1);
    for (size_t i = 0; i < section->relocation_count; i++)
        lister->relocations[i] = &section->relocations[i];
    qsort((void *)lister->relocations, section->relocation_count, sizeof *lister->relocations, compare_relocations);

    /* Addresses get a multiple of four columns, with one to spare. */
    unsigned digits = 16 - leading_zeros(section->address + section->contents.size) / 4;
    lister->address_width = MIN((digits + 4) & ~3U, address_digits(lister));
}

static void list_section(lister *lister, size_t index)
{
    const hilo_image_section *section = &lister->image->sections[index];
    const hilo_listing_options *options = lister->options;
    size_t start = clamp(section, disasm_wrap(lister->machine, options->start));
    size_t stop =
        options->has_stop ? clamp(section, disasm_wrap(lister->machine, options->stop)) : section->contents.size;
    if (start >= stop)
        return;
    enter_section(lister, index);
    buffer_text(&lister->out, "\nDisassembly of section ");
    print_name(&lister->out, section->name);
    buffer_text(&lister->out, ":\n");
    if (options->symbol)
        list_wanted_symbol(lister, start, stop);
    else
        list_range(lister, start, stop);
}

static void use_colour(lister *lister)
{
    lister->style.mnemonic_colour = "\033[33m";
    lister->style.register_colour = "\033[36m";
    lister->style.number_colour = "\033[35m";
    lister->style.plain_colour = "\033[0m";
    lister->address_colour = lister->style.number_colour;
    lister->symbol_colour = "\033[32m";
}

void disasm_list(disasm_machine *machine, const disasm_request *request, arena *scratch, arena *passing)
{
    lister lister = {.machine = machine,
                     .image = request->image,
                     .options = request->options,
                     .request = request,
                     .scratch = scratch,
                     .passing = passing,
                     .symbols = disasm_sort_symbols(scratch, request->image),
                     .style = machine->style,
                     .data_unit = 1,
                     .out = {.arena = scratch},
                     .target = {.arena = scratch}};
    if (request->options->colour)
        use_colour(&lister);
    for (size_t i = 0; i < request->image->section_count; i++)
        list_section(&lister, i);
    flush(&lister);
}
