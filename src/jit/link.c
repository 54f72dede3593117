/* Lays out an object's sections, defines its patch points, resolves its symbols and applies its relocations. */
#include "jit/link.h"

#include "base/text.h"
#include "jit/stubs.h"

#define REFUSE(image, ...) guard_refuse((image)->object->arena->guard, __VA_ARGS__)

static const char *name_of(const jit_image *image, const obj_symbol *symbol)
{
    return arena_string(image->object->arena, symbol->name, symbol->name_length);
}

/* The part that a section goes into, or PART_COUNT.  What only relocations write stays with the code, where the 32-bit
 * offsets of exception tables can reach it. */
static jit_part_kind part_of(const jit_image *image, uint32_t index)
{
    const obj_section *section = obj_section_at(image->object, index);
    if (!(section->flags & SECTION_ALLOC) || section->type >= SECTION_GNU_ATTRIBUTES ||
        (index == image->frame_section && !image->keeps_frames))
        return PART_COUNT;
    return section->flags & SECTION_WRITE && !starts_with(section->name, ".data.rel.ro") ? PART_DATA : PART_CODE;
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
    symbol->value = reserve(image->object, section, size,
                            section == image->stub_section ? target_pointer_size(image->target) : size);
    symbol->size = size;
    return index;
}

static void define_check(jit_image *image, name_map *names, const jit_check *check)
{
    uint32_t index = define(image, names, check->name, image->stub_section, jit_check_size(image->target));
    obj_symbol *entry = obj_symbol_at(image->object, index);
    entry->binding = BIND_GLOBAL;
    entry->type = SYMBOL_FUNCTION;
    entry->temporary = false;
    PUSH(image->object->arena, image->check_symbols, index);
    PUSH(image->object->arena, image->check_symbols, symbol_named(image, names, check->function));
}

static bool is_function(jit_point_kind kind)
{
    return kind == POINT_EXIT || kind == POINT_CALLEE;
}

static void define_point(jit_image *image, name_map *names, jit_point_kind kind, const jit_hook *hook, uint32_t zeros)
{
    arena *arena = image->object->arena;
    unsigned stub_size =
        (kind == POINT_EXIT ? jit_return_size(image->target) : 0) + jit_indirect_jump_size(image->target);
    uint32_t symbol = is_function(kind) ? define(image, names, hook->name, image->stub_section, stub_size)
                                        : define(image, names, hook->name, zeros, hook->size);
    image->points[image->point_symbols.count] = (jit_point){.kind = (uint8_t)kind, .size = hook->size};
    PUSH(arena, image->point_symbols, symbol);
    if (kind == POINT_CALLEE)
        PUSH(arena, image->callee_targets, symbol_named(image, names, hook->target));
}

static void define_hooks(jit_image *image, uint32_t zeros)
{
    obj_file *object = image->object;
    const jit_hooks *hooks = image->hooks;
    for (jit_point_kind kind = 0; kind < POINT_KINDS; kind++)
        image->first_points[kind + 1] = image->first_points[kind] + hooks->points[kind].count;
    image->points = NEW_UNSET(object->arena, jit_point, image->first_points[POINT_KINDS]);
    if (!jit_has_hooks(hooks))
        return;
    name_map names = {0};
    for (uint32_t i = 0; i < object->symbols.count; i++)
        name_map_entry(&names, object->arena, object->symbols.items[i].name, object->symbols.items[i].name_length)
            ->value = i;
    FOR_EACH (const jit_check, check, hooks->checks)
        define_check(image, &names, check);
    for (jit_point_kind kind = 0; kind < POINT_KINDS; kind++) {
        FOR_EACH (const jit_hook, hook, hooks->points[kind])
            define_point(image, &names, kind, hook, zeros);
    }
}

static bool is_jump(reloc_type type)
{
    return obj_reloc_has(type, TRAIT_JUMP | TRAIT_BRANCH);
}

/* The point that a relocation is a site of, or NONE.  Code that takes the address of a callee keeps that of its stub.
 */
static uint32_t point_of(const jit_image *image, const uint32_t *point_numbers, const obj_relocation *relocation)
{
    uint32_t point = point_numbers[relocation->symbol];
    if (point == NONE || image->points[point].kind == POINT_CONSTANT)
        return NONE;
    return image->points[point].kind != POINT_CALLEE || is_jump(relocation->types[0]) ? point : NONE;
}

/* Gives each outside callee a stub, and counts the sites of each point. */
static void scan_relocations(jit_image *image, const uint32_t *point_numbers)
{
    obj_file *object = image->object;
    FOR_EACH (const obj_section, section, object->sections) {
        FOR_EACH (const obj_relocation, relocation, section->relocations) {
            uint32_t symbol = relocation->symbol;
            if (symbol == NONE)
                continue;
            uint32_t point = point_of(image, point_numbers, relocation);
            if (point != NONE)
                image->points[point].site_count++;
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
        if (part_of(image, i) == PART_COUNT)
            continue;
        jit_part *part = &image->parts[part_of(image, i)];
        image->places[i] = align_up(part->size, section->alignment);
        part->size = image->places[i] + obj_section_size(section);
        part->alignment = MAX(part->alignment, section->alignment);
        if (obj_section_size(section) > INT32_MAX || part->size > INT32_MAX)
            REFUSE(image, "the module is too large for the JIT");
    }
}

/* The unwinder reads a table up to an entry of length zero, which a static linker would add. */
static void find_frames(jit_image *image, bool keeps_frames)
{
    image->frame_section = NONE;
    for (uint32_t i = 0; i < image->object->sections.count; i++) {
        if (strcmp(obj_section_at(image->object, i)->name, ".eh_frame") == 0)
            image->frame_section = i;
    }
    image->keeps_frames = keeps_frames && image->frame_section != NONE;
    if (image->keeps_frames)
        buffer_fill(&obj_section_at(image->object, image->frame_section)->data, 0, sizeof(uint32_t));
}

jit_image jit_lay_out(obj_file *object, const target *target, const jit_hooks *hooks, bool keeps_frames)
{
    jit_image image = {.target = target, .object = object, .hooks = hooks};
    find_frames(&image, keeps_frames);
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
    scan_relocations(&image, number_points(&image));
    image.sites = NEW_UNSET(object->arena, jit_site, image.site_count);
    place_sections(&image);
    return image;
}

static uint64_t section_address(const jit_image *image, uint32_t section)
{
    jit_part_kind part = part_of(image, section);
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

/* Makes an outside symbol absolute. */
static void resolve_symbol(const linker *self, uint32_t index)
{
    jit_image *image = self->image;
    obj_symbol *symbol = obj_symbol_at(image->object, index);
    const char *name = name_of(image, symbol);
    symbol->value = self->resolve ? self->resolve(self->user, name) : 0;
    symbol->section = OBJ_ABSOLUTE;
    if (!symbol->value && symbol->binding != BIND_WEAK)
        REFUSE(image, "the symbol '%.200s' is not defined", name);
    if (!jit_is_address(image->target, symbol->value))
        REFUSE(image, "the address of '%.200s' has more than 32 bits", name);
}

static uint64_t address_of(const linker *self, uint32_t index)
{
    const obj_symbol *symbol = obj_symbol_at(self->image->object, index);
    if (symbol->section == OBJ_UNDEFINED)
        resolve_symbol(self, index);
    return jit_symbol_address(self->image, symbol);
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
    uint64_t value = address_of(self, relocation->symbol);
    if (is_jump(type) && image->stubs[relocation->symbol] != NONE)
        value = pen_at(image, image->stubs[relocation->symbol]).address;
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
    const jit_part *part = &image->parts[part_of(image, index)];
    if (section->data.size)
        memcpy(part->bytes + image->places[index], section->data.data, section->data.size);
    FOR_EACH (const obj_relocation, relocation, section->relocations) {
        uint64_t offset = image->places[index] + relocation->offset;
        reloc_type type = relocation->types[0];
        if (obj_reloc_has(type, TRAIT_HINT))
            continue;
        obj_reloc_patch(part->bytes + offset, type, relocated_value(self, relocation, part->address + offset),
                        image->target->big_endian);
        uint32_t point = point_of(image, self->point_numbers, relocation);
        if (point != NONE) {
            uint32_t word = (uint32_t)load_integer(part->bytes + offset, STUB_WORD, image->target->big_endian);
            image->sites[image->points[point].first_site + self->filled[point]++] =
                (jit_site){(uint32_t)offset, word, (int32_t)relocation->addend, type};
        }
    }
}

/* Writes the stub or the first value of the point that is number `index` of its kind. */
static void write_point(const linker *self, jit_point_kind kind, uint32_t index)
{
    jit_image *image = self->image;
    const jit_hook *hook = &image->hooks->points[kind].items[index];
    uint32_t number = image->first_points[kind] + index;
    const obj_symbol *symbol = obj_symbol_at(image->object, image->point_symbols.items[number]);
    uint32_t offset = image->points[number].offset = (uint32_t)(image->places[symbol->section] + symbol->value);
    if (!is_function(kind)) {
        store_integer(image->parts[PART_DATA].bytes + offset, (uint64_t)hook->value, hook->size,
                      image->target->big_endian);
        return;
    }
    jit_pen pen = pen_at(image, symbol->value);
    uint64_t destination = pen.address;
    if (kind == POINT_EXIT)
        jit_put_return(&pen, hook->value);
    else
        destination = address_of(self, image->callee_targets.items[index]);
    jit_put_indirect_jump(&pen, destination);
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
        if (part_of(image, i) != PART_COUNT)
            relocate_section(&self, i);
    }
    for (jit_point_kind kind = 0; kind < POINT_KINDS; kind++) {
        for (uint32_t i = 0; i < image->hooks->points[kind].count; i++)
            write_point(&self, kind, i);
    }
    write_stubs(image);
}
