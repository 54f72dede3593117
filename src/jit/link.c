#include "jit/link.h"

#include "jit/stubs.h"

enum { COUNTER_SIZE = 8 };

#define REFUSE(image, ...) guard_refuse((image)->object->arena->guard, __VA_ARGS__)

static const char *name_of(const jit_image *image, const obj_symbol *symbol)
{
    return arena_string(image->object->arena, symbol->name, symbol->name_length);
}

/* The part that a section goes into, or PART_COUNT. */
static jit_part_kind part_of(const obj_section *section)
{
    bool is_description = section->type >= SECTION_GNU_ATTRIBUTES || strcmp(section->name, ".eh_frame") == 0;
    if (!(section->flags & SECTION_ALLOC) || is_description)
        return PART_COUNT;
    return section->flags & SECTION_WRITE ? PART_DATA : PART_CODE;
}

static uint64_t reserve(obj_file *object, uint32_t section, uint64_t size, uint64_t alignment)
{
    uint64_t offset = obj_align(obj_section_at(object, section), alignment);
    obj_section_at(object, section)->zero_size += size;
    return offset;
}

static uint32_t add_room(obj_file *object, const char *name)
{
    uint32_t section = obj_add_section(object, name);
    obj_section_at(object, section)->type = SECTION_NOBITS;
    return section;
}

/* The symbol of this name, which is added if the code never used it. */
static uint32_t symbol_named(jit_image *image, name_map *names, const char *name)
{
    name_entry *entry = name_map_entry(names, image->object->arena, name, strlen(name));
    if (entry->value == NONE)
        entry->value = obj_add_symbol(image->object, name, strlen(name));
    return entry->value;
}

static uint32_t define(jit_image *image, name_map *names, const char *name, uint32_t section, uint64_t size)
{
    uint32_t index = symbol_named(image, names, name);
    obj_symbol *symbol = obj_symbol_at(image->object, index);
    if (symbol->section != OBJ_UNDEFINED)
        REFUSE(image, "'%.200s' is already defined", name);
    symbol->section = section;
    symbol->value = reserve(image->object, section, size, section == image->stub_section ? STUB_WORD : size);
    symbol->size = size;
    return index;
}

static void define_hooks(jit_image *image, uint32_t zeros)
{
    obj_file *object = image->object;
    const jit_hooks *hooks = image->hooks;
    if (!hooks->checks.count && !hooks->exits.count && !hooks->counters.count)
        return;
    name_map names = {0};
    for (uint32_t i = 0; i < object->symbols.count; i++)
        name_map_entry(&names, object->arena, object->symbols.items[i].name, object->symbols.items[i].name_length)
            ->value = i;
    FOR_EACH (const jit_check, check, hooks->checks) {
        uint32_t index = define(image, &names, check->name, image->stub_section, jit_check_size(image->target));
        obj_symbol *entry = obj_symbol_at(object, index);
        entry->binding = BIND_GLOBAL;
        entry->type = SYMBOL_FUNCTION;
        entry->temporary = false;
        PUSH(object->arena, image->check_symbols, index);
        PUSH(object->arena, image->check_symbols, symbol_named(image, &names, check->function));
    }
    unsigned exit_size = jit_return_size(image->target) + jit_far_jump_size(image->target);
    FOR_EACH (const jit_exit, exit, hooks->exits)
        PUSH(object->arena, image->point_symbols, define(image, &names, exit->name, image->stub_section, exit_size));
    for (uint32_t i = 0; i < hooks->counters.count; i++)
        PUSH(object->arena, image->point_symbols, define(image, &names, hooks->counters.items[i], zeros, COUNTER_SIZE));
}

static bool is_jump(reloc_type type)
{
    return obj_reloc_has(type, TRAIT_JUMP | TRAIT_BRANCH);
}

/* Gives each outside callee a stub, and counts the sites of each exit and counter. */
static void scan_relocations(jit_image *image, const uint32_t *point_numbers)
{
    obj_file *object = image->object;
    FOR_EACH (const obj_section, section, object->sections) {
        FOR_EACH (const obj_relocation, relocation, section->relocations) {
            uint32_t symbol = relocation->symbol;
            if (symbol == NONE)
                continue;
            if (point_numbers[symbol] != NONE && part_of(section) == PART_CODE)
                image->points[point_numbers[symbol]].site_count++;
            if (is_jump(relocation->types[0]) && !obj_is_in_section(obj_symbol_at(object, symbol)) &&
                image->stubs[symbol] == NONE)
                image->stubs[symbol] =
                    (uint32_t)reserve(object, image->stub_section, jit_far_jump_size(image->target), STUB_WORD);
        }
    }
    for (uint32_t i = 0; i < image->point_symbols.count; i++) {
        image->points[i].first_site = image->site_count;
        image->site_count += image->points[i].site_count;
    }
}

static uint32_t *number_points(const jit_image *image)
{
    uint32_t *numbers = arena_indices(image->object->arena, image->object->symbols.count);
    for (uint32_t i = 0; i < image->point_symbols.count; i++)
        numbers[image->point_symbols.items[i]] = i;
    return numbers;
}

static void place_sections(jit_image *image)
{
    obj_file *object = image->object;
    image->places = NEW_ARRAY(object->arena, uint64_t, object->sections.count);
    image->parts[PART_CODE].alignment = image->parts[PART_DATA].alignment = 1;
    for (uint32_t i = 0; i < object->sections.count; i++) {
        const obj_section *section = obj_section_at(object, i);
        if (section->flags & SECTION_TLS)
            REFUSE(image, "the JIT has no thread-local storage");
        if (section->type >= SECTION_INIT_ARRAY && section->type <= SECTION_PREINIT_ARRAY)
            REFUSE(image, "the JIT runs no constructors or destructors");
        if (part_of(section) == PART_COUNT)
            continue;
        jit_part *part = &image->parts[part_of(section)];
        image->places[i] = align_up(part->size, section->alignment);
        part->size = image->places[i] + obj_section_size(section);
        part->alignment = MAX(part->alignment, section->alignment);
        if (obj_section_size(section) > INT32_MAX || part->size > INT32_MAX)
            REFUSE(image, "the module is too large for the JIT");
    }
}

jit_image jit_lay_out(obj_file *object, const target *target, const jit_hooks *hooks)
{
    jit_image image = {.target = target, .object = object, .hooks = hooks};
    image.stub_section = add_room(object, ".text.stubs");
    uint32_t zeros = add_room(object, ".bss");
    FOR_EACH (obj_symbol, symbol, object->symbols) {
        if (symbol->encoding != ENCODING_STANDARD)
            REFUSE(&image, "the JIT makes no microMIPS or MIPS16 code");
        if (symbol->section == OBJ_COMMON) {
            symbol->section = zeros;
            symbol->value = reserve(object, zeros, symbol->size, symbol->value);
        }
    }
    define_hooks(&image, zeros);
    image.stubs = arena_indices(object->arena, object->symbols.count);
    image.points = NEW_ARRAY(object->arena, jit_point, image.point_symbols.count);
    scan_relocations(&image, number_points(&image));
    image.sites = NEW_UNSET(object->arena, jit_site, image.site_count);
    place_sections(&image);
    return image;
}

static uint64_t section_address(const jit_image *image, uint32_t section)
{
    jit_part_kind part = part_of(obj_section_at(image->object, section));
    return part == PART_COUNT ? 0 : image->parts[part].address + image->places[section];
}

uint64_t jit_symbol_address(const jit_image *image, const obj_symbol *symbol)
{
    uint64_t base = obj_is_in_section(symbol) ? section_address(image, symbol->section) : 0;
    return base + symbol->value;
}

typedef struct linker {
    jit_image *image;
    jit_resolver *resolve;
    void *user;
    uint32_t *point_numbers;
    uint32_t *filled; /* by point: how many of its sites */
} linker;

static jit_pen pen_at(const jit_image *image, uint64_t stub)
{
    uint64_t offset = image->places[image->stub_section] + stub;
    return (jit_pen){image->target, image->parts[PART_CODE].bytes + offset, image->parts[PART_CODE].address + offset};
}

/* Makes an outside symbol absolute, and writes its stub. */
static void resolve_symbol(const linker *self, uint32_t index)
{
    jit_image *image = self->image;
    obj_symbol *symbol = obj_symbol_at(image->object, index);
    const char *name = name_of(image, symbol);
    symbol->value = self->resolve ? self->resolve(self->user, name) : 0;
    symbol->section = OBJ_ABSOLUTE;
    if (!symbol->value && symbol->binding != BIND_WEAK)
        REFUSE(image, "the symbol '%.200s' is not defined", name);
    if (!abi_has_wide_pointers(image->target->abi) && !fits_unsigned(symbol->value, 32) &&
        !fits_signed((int64_t)symbol->value, 32))
        REFUSE(image, "the address of '%.200s' has more than 32 bits", name);
}

static int64_t relocated_value(const linker *self, const obj_relocation *relocation, uint64_t place)
{
    const jit_image *image = self->image;
    reloc_type type = relocation->types[0];
    const reloc_info *info = &obj_reloc_table[type];
    bool is_absolute = type == RELOC_32 || type == RELOC_64 || info->traits & (TRAIT_CONSTANT | TRAIT_JUMP);
    if ((!is_absolute && !(info->traits & TRAIT_PC)) || relocation->types[1] || relocation->symbol == NONE)
        REFUSE(image, "the JIT cannot apply R_%s", info->name);
    const obj_symbol *symbol = obj_symbol_at(image->object, relocation->symbol);
    if (symbol->section == OBJ_UNDEFINED)
        resolve_symbol(self, relocation->symbol);
    bool has_stub = is_jump(type) && image->stubs[relocation->symbol] != NONE;
    uint64_t value =
        has_stub ? pen_at(image, image->stubs[relocation->symbol]).address : jit_symbol_address(image, symbol);
    value += (uint64_t)relocation->addend - (info->traits & TRAIT_PC ? place : 0);
    bool is_whole = info->traits & TRAIT_PC && !(info->traits & TRAIT_CONSTANT);
    if ((is_whole && !fits_signed((int64_t)value, info->bits + info->shift)) ||
        (type == RELOC_26 && !jit_is_in_region(place, value)))
        REFUSE(image, "R_%s cannot reach '%.200s'", info->name, name_of(image, symbol));
    return (int64_t)value;
}

static void relocate_section(const linker *self, uint32_t index)
{
    jit_image *image = self->image;
    const obj_section *section = obj_section_at(image->object, index);
    const jit_part *part = &image->parts[part_of(section)];
    if (section->data.size)
        memcpy(part->bytes + image->places[index], section->data.data, section->data.size);
    FOR_EACH (const obj_relocation, relocation, section->relocations) {
        uint64_t offset = image->places[index] + relocation->offset;
        reloc_type type = relocation->types[0];
        if (obj_reloc_has(type, TRAIT_HINT))
            continue;
        obj_reloc_patch(part->bytes + offset, type, relocated_value(self, relocation, part->address + offset),
                        image->target->big_endian);
        uint32_t point = self->point_numbers[relocation->symbol];
        if (point != NONE && part_of(section) == PART_CODE) {
            uint32_t word = (uint32_t)load_integer(part->bytes + offset, STUB_WORD, image->target->big_endian);
            image->sites[image->points[point].first_site + self->filled[point]++] =
                (jit_site){(uint32_t)offset, word, (int32_t)relocation->addend, type};
        }
    }
}

static void write_stubs(jit_image *image)
{
    const obj_symbol *symbols = image->object->symbols.items;
    for (uint32_t i = 0; i < image->object->symbols.count; i++) {
        if (image->stubs[i] != NONE) {
            jit_pen pen = pen_at(image, image->stubs[i]);
            jit_put_far_jump(&pen, symbols[i].value);
        }
    }
    for (uint32_t i = 0; i < image->hooks->exits.count; i++) {
        jit_pen pen = pen_at(image, symbols[image->point_symbols.items[i]].value);
        image->points[i].stub = (uint32_t)(pen.address - image->parts[PART_CODE].address);
        jit_put_return(&pen, image->hooks->exits.items[i].result);
    }
    for (uint32_t i = 0; i < image->hooks->checks.count; i++) {
        const uint32_t *pair = image->check_symbols.items + (size_t)2 * i;
        jit_pen pen = pen_at(image, symbols[pair[0]].value);
        jit_put_check(&pen, &image->hooks->checks.items[i], jit_symbol_address(image, &symbols[pair[1]]));
    }
}

void jit_link(jit_image *image, jit_resolver *resolve, void *user)
{
    obj_file *object = image->object;
    const jit_part *code = &image->parts[PART_CODE];
    if (code->size && code->address >> JIT_REGION_BITS != (code->address + code->size - 1) >> JIT_REGION_BITS)
        REFUSE(image, "the code would cross a boundary of 256 MiB");
    for (jit_part_kind kind = 0; kind < PART_COUNT; kind++) {
        if (image->parts[kind].size)
            memset(image->parts[kind].bytes, 0, (size_t)image->parts[kind].size);
    }
    linker self = {image, resolve, user, number_points(image),
                   NEW_ARRAY(object->arena, uint32_t, image->point_symbols.count)};
    for (uint32_t i = 0; i < object->sections.count; i++) {
        if (part_of(obj_section_at(object, i)) != PART_COUNT)
            relocate_section(&self, i);
    }
    write_stubs(image);
}
