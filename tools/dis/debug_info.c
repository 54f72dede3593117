/* Reads a file's DWARF with libdw.
 *
 * libdw knows nothing of relocations.  So an object that has not been linked is copied, its sections are given
 * addresses that do not overlap, and the relocations of its debug sections are applied to the copy. */
#include "debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

/* Some addresses of a compilation unit or a function. */
typedef struct range {
    uint64_t start, end;
    Dwarf_Die entry;
} range;

typedef struct range_list {
    range *items;
    size_t count, capacity;
} range_list;

struct debug_info {
    char *bytes; /* the copy of the file */
    Elf *elf;
    reader reader;
    Dwarf *dwarf;
    range_list units, functions;
};

static void place_sections(reader *reader)
{
    enum { GAP = 16 };
    uint64_t next = GAP;
    for (size_t i = 1; i < reader->section_count; i++) {
        GElf_Shdr *header = &reader->headers[i];
        header->sh_addr = header->sh_flags & SHF_ALLOC ? next : 0;
        next += header->sh_flags & SHF_ALLOC ? (header->sh_size / GAP + 2) * GAP : 0;
    }
}

static void add_to_field(uint8_t *field, unsigned size, bool big_endian, uint64_t addend)
{
    unsigned carry = 0;
    for (unsigned i = 0; i < size; i++, addend >>= 8) {
        uint8_t *byte = &field[big_endian ? size - 1 - i : i];
        carry += *byte + (unsigned)(addend & 0xff);
        *byte = (uint8_t)carry;
        carry >>= 8;
    }
}

static void relocate(reader *reader, size_t index, const symbol_table *symbols)
{
    size_t target = reader->headers[index].sh_info;
    if (reader->headers[target].sh_flags & SHF_COMPRESSED)
        elf_compress(elf_getscn(reader->elf, target), 0, 0);
    Elf_Data *contents = reader_table_of(reader, target);
    Elf_Data *table = reader_table_of(reader, index);
    for (size_t i = 0; contents && contents->d_buf && i < reader_count_relocations(reader, table); i++) {
        relocation_entry entry = reader_relocation(reader, table, i);
        unsigned size = entry.types == R_MIPS_32 ? 4 : entry.types == R_MIPS_64 ? 8 : 0;
        if (!size || entry.offset > contents->d_size || contents->d_size - entry.offset < size)
            continue;
        GElf_Sym symbol;
        size_t home;
        reader_symbol(reader, symbols, entry.symbol, &symbol, &home);
        uint64_t value = symbol.st_value + (home < reader->section_count ? reader->headers[home].sh_addr : 0);
        uint8_t *field = (uint8_t *)contents->d_buf + entry.offset;
        if (reader->headers[index].sh_type == SHT_RELA)
            memset(field, 0, size);
        add_to_field(field, size, reader->big_endian, value + (uint64_t)entry.addend);
    }
}

static void link_in_place(reader *reader)
{
    place_sections(reader);
    symbol_table symbols = reader_open_symbols(reader, reader_find_section(reader, SHT_SYMTAB));
    for (size_t i = 1; i < reader->section_count; i++) {
        const GElf_Shdr *header = &reader->headers[i];
        if ((header->sh_type == SHT_REL || header->sh_type == SHT_RELA) && header->sh_info &&
            header->sh_info < reader->section_count &&
            strncmp(reader->sections[header->sh_info].name, ".debug_", strlen(".debug_")) == 0)
            relocate(reader, i, &symbols);
    }
}

/* Ranges that there is no memory for are left out, and their code is then listed without lines. */
static int add_ranges(Dwarf_Die *entry, void *data)
{
    range_list *list = data;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &start, &end)) > 0;) {
        if (list->count == list->capacity) {
            range *items = reallocarray(list->items, 2 * list->capacity + 1, sizeof *items);
            if (!items)
                return DWARF_CB_ABORT;
            *list = (range_list){items, list->count, 2 * list->capacity + 1};
        }
        if (start < end)
            list->items[list->count++] = (range){start, end, *entry};
    }
    return DWARF_CB_OK;
}

static int compare_ranges(const void *left, const void *right)
{
    const range *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static void sort_ranges(range_list *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_ranges);
}

static int locate_in_range(const void *key, const void *item)
{
    const range *range = item;
    uint64_t address = *(const uint64_t *)key;
    return (address >= range->end) - (address < range->start);
}

static range *find_range(const range_list *list, uint64_t address)
{
    return list->count ? bsearch(&address, list->items, list->count, sizeof *list->items, locate_in_range) : NULL;
}

static bool read_copy(debug_info *self, const reader *file)
{
    size_t size;
    const char *bytes = elf_rawfile(file->elf, &size);
    self->bytes = bytes ? malloc(size) : NULL;
    if (!self->bytes)
        return false;
    self->elf = elf_memory(memcpy(self->bytes, bytes, size), size);
    if (!reader_open(&self->reader, self->elf, file->wishes))
        return false;
    if (file->header.e_type == ET_REL)
        link_in_place(&self->reader);
    self->dwarf = dwarf_begin_elf(self->elf, DWARF_C_READ, NULL);
    return self->dwarf;
}

debug_info *debug_info_open(const reader *file)
{
    debug_info *self = calloc(1, sizeof *self);
    if (!self || !read_copy(self, file)) {
        debug_info_close(self);
        return NULL;
    }
    Dwarf_Die entry;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(self->dwarf, unit, &unit, NULL, NULL, &entry, NULL) == 0;) {
        add_ranges(&entry, &self->units);
        dwarf_getfuncs(&entry, add_ranges, &self->functions, 0);
    }
    sort_ranges(&self->units);
    sort_ranges(&self->functions);
    return self;
}

void debug_info_close(debug_info *self)
{
    if (!self)
        return;
    dwarf_end(self->dwarf);
    reader_close(&self->reader);
    elf_end(self->elf);
    free(self->units.items);
    free(self->functions.items);
    free(self->bytes);
    free(self);
}

static const char *string_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static unsigned number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &number) == 0 ? (unsigned)number : 0;
}

/* NULL for a C++ function whose symbol names it more fully than its description does. */
static const char *name_of(Dwarf_Die *function, Dwarf_Die *unit)
{
    const char *name = string_of(function, DW_AT_linkage_name);
    name = name ? name : string_of(function, DW_AT_MIPS_linkage_name);
    int language = dwarf_srclang(unit);
    bool mangles =
        language == DW_LANG_C_plus_plus || language == DW_LANG_C_plus_plus_11 || language == DW_LANG_C_plus_plus_14;
    return name || (mangles && dwarf_tag(function) == DW_TAG_subprogram) ? name : string_of(function, DW_AT_name);
}

static source_place place_in(Dwarf_Die *unit, const char *file, unsigned line)
{
    const char *folder = file && *file != '/' ? string_of(unit, DW_AT_comp_dir) : NULL;
    return (source_place){.folder = folder, .file = file, .line = file ? line : 0};
}

static source_place place_of_line(Dwarf_Die *unit, uint64_t address)
{
    Dwarf_Line *row = dwarf_getsrc_die(unit, address);
    int line;
    if (dwarf_lineno(row, &line) != 0)
        return (source_place){0};
    source_place place = place_in(unit, dwarf_linesrc(row, NULL, NULL), (unsigned)line);
    dwarf_linediscriminator(row, &place.discriminator);
    return place;
}

static source_place place_of_call(Dwarf_Die *unit, Dwarf_Die *call)
{
    Dwarf_Files *files;
    const char *file = dwarf_getsrcfiles(unit, &files, NULL) == 0
                           ? dwarf_filesrc(files, number_of(call, DW_AT_call_file), NULL, NULL)
                           : NULL;
    return place_in(unit, file, number_of(call, DW_AT_call_line));
}

/* Finds the inlined call within a scope that holds an address.  A block's own ranges may lack those of its calls. */
static bool find_call(Dwarf_Die *scope, uint64_t address, unsigned depth, Dwarf_Die *call)
{
    Dwarf_Die child;
    for (int end = dwarf_child(scope, &child); !end && depth; end = dwarf_siblingof(&child, &child)) {
        int tag = dwarf_tag(&child);
        if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) > 0) {
            *call = child;
            return true;
        }
        if (tag == DW_TAG_lexical_block && find_call(&child, address, depth - 1, call))
            return true;
    }
    return false;
}

size_t debug_info_find(const debug_info *self, size_t section, uint64_t offset, source_place places[INLINE_LIMIT])
{
    places[0] = (source_place){0};
    uint64_t address = self ? self->reader.headers[section].sh_addr + offset : 0;
    range *unit = self ? find_range(&self->units, address) : NULL;
    if (!unit)
        return 1;
    places[0] = place_of_line(&unit->entry, address);
    const range *function = find_range(&self->functions, address);
    if (!function)
        return 1;
    Dwarf_Die scopes[INLINE_LIMIT] = {function->entry};
    size_t count = 1;
    while (count < INLINE_LIMIT && find_call(&scopes[count - 1], address, INLINE_LIMIT, &scopes[count]))
        count++;
    for (size_t i = 0; i < count; i++) {
        if (i)
            places[i] = place_of_call(&unit->entry, &scopes[count - i]);
        places[i].function = name_of(&scopes[count - 1 - i], &unit->entry);
    }
    return count;
}
