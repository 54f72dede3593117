/* Creates the sections, symbols and groups of an object.  A table gives special sections, such as .text and .bss, the
 * type and flags that their names imply. */
#include "obj/object.h"

typedef enum name_match { EXACT, WITH_DOT_SUFFIX, WITH_ANY_SUFFIX } name_match;

enum {
    READ_ONLY = SECTION_ALLOC,
    DATA = SECTION_ALLOC | SECTION_WRITE,
    CODE = SECTION_ALLOC | SECTION_EXECUTE,
    SMALL_DATA = DATA | SECTION_GP_RELATIVE,
    LARGEST_PADDING = 16,
};

static const struct {
    const char *name;
    name_match match;
    uint32_t type, flags;
} special_sections[] = {
    {".text", WITH_DOT_SUFFIX, SECTION_PROGBITS, CODE},
    {".data", WITH_DOT_SUFFIX, SECTION_PROGBITS, DATA},
    {".rodata", WITH_DOT_SUFFIX, SECTION_PROGBITS, READ_ONLY},
    {".bss", WITH_DOT_SUFFIX, SECTION_NOBITS, DATA},
    {".sdata", WITH_DOT_SUFFIX, SECTION_PROGBITS, SMALL_DATA},
    {".sbss", WITH_DOT_SUFFIX, SECTION_NOBITS, SMALL_DATA},
    {".tdata", WITH_DOT_SUFFIX, SECTION_PROGBITS, DATA | SECTION_TLS},
    {".tbss", WITH_DOT_SUFFIX, SECTION_NOBITS, DATA | SECTION_TLS},
    {".noinit", WITH_DOT_SUFFIX, SECTION_NOBITS, DATA},
    {".persistent", WITH_DOT_SUFFIX, SECTION_PROGBITS, DATA},
    {".gnu.linkonce.b", WITH_DOT_SUFFIX, SECTION_NOBITS, DATA},
    {".init_array", WITH_DOT_SUFFIX, SECTION_INIT_ARRAY, DATA},
    {".fini_array", WITH_DOT_SUFFIX, SECTION_FINI_ARRAY, DATA},
    {".preinit_array", WITH_DOT_SUFFIX, SECTION_PREINIT_ARRAY, DATA},
    {".lit4", EXACT, SECTION_PROGBITS, SMALL_DATA},
    {".lit8", EXACT, SECTION_PROGBITS, SMALL_DATA},
    {".got", EXACT, SECTION_PROGBITS, SMALL_DATA},
    {".data1", EXACT, SECTION_PROGBITS, DATA},
    {".rodata1", EXACT, SECTION_PROGBITS, READ_ONLY},
    {".init", EXACT, SECTION_PROGBITS, CODE},
    {".fini", EXACT, SECTION_PROGBITS, CODE},
    {".plt", EXACT, SECTION_PROGBITS, CODE},
    {".note.GNU-stack", EXACT, SECTION_PROGBITS, 0},
    {".note", WITH_ANY_SUFFIX, SECTION_NOTE, 0},
    {".debug_", WITH_ANY_SUFFIX, SECTION_MIPS_DWARF, 0},
    {".zdebug_", WITH_ANY_SUFFIX, SECTION_MIPS_DWARF, 0},
    {".gnu.debuglto_.debug_", WITH_ANY_SUFFIX, SECTION_MIPS_DWARF, 0},
};

obj_file *obj_create(arena *arena, const target *target)
{
    obj_file *object = NEW(arena, obj_file);
    object->arena = arena;
    object->abi = target->abi;
    object->big_endian = target->big_endian;
    object->release6 = architecture_release(target->cpu->architecture) == 6;
    return object;
}

static void apply_name(obj_section *section)
{
    for (size_t i = 0; i < COUNT_OF(special_sections); i++) {
        size_t length = strlen(special_sections[i].name);
        if (strncmp(section->name, special_sections[i].name, length) != 0)
            continue;
        char next = section->name[length];
        name_match match = special_sections[i].match;
        if (!next || match == WITH_ANY_SUFFIX || (match == WITH_DOT_SUFFIX && next == '.')) {
            section->type = special_sections[i].type;
            section->flags = special_sections[i].flags;
            return;
        }
    }
}

uint32_t obj_add_section(obj_file *object, const char *name)
{
    uint32_t index = object->sections.count;
    obj_section section = {.name = name,
                           .type = SECTION_PROGBITS,
                           .alignment = 1,
                           .symbol = obj_add_symbol(object, "", 0),
                           .group = NONE,
                           .linked_to = NONE,
                           .data = {.arena = object->arena}};
    apply_name(&section);
    obj_symbol *symbol = obj_symbol_at(object, section.symbol);
    symbol->section = index;
    symbol->type = SYMBOL_SECTION;
    symbol->temporary = true;
    PUSH(object->arena, object->sections, section);
    return index;
}

uint32_t obj_section_named(obj_file *object, const char *name)
{
    name_entry *entry = name_map_entry(&object->section_names, object->arena, name, strlen(name));
    if (entry->value == NONE)
        entry->value = obj_add_section(object, name);
    return entry->value;
}

static uint64_t pad(obj_section *section, uint64_t alignment)
{
    uint64_t size = align_up(obj_section_size(section), alignment);
    if (section->type == SECTION_NOBITS)
        section->zero_size = size;
    else if (size != section->data.size)
        buffer_fill(&section->data, 0, size - section->data.size);
    return size;
}

uint64_t obj_align(obj_section *section, uint64_t alignment)
{
    section->alignment = MAX(section->alignment, alignment);
    return pad(section, alignment);
}

void obj_pad_sections(obj_file *object)
{
    FOR_EACH (obj_section, section, object->sections)
        pad(section, MIN(section->alignment, LARGEST_PADDING));
}

uint32_t obj_add_symbol(obj_file *object, const char *name, size_t length)
{
    PUSH(object->arena, object->symbols,
         (obj_symbol){.name = name, .name_length = (uint32_t)length, .section = OBJ_UNDEFINED});
    return object->symbols.count - 1;
}

uint32_t obj_symbol_named(obj_file *object, const char *name, size_t length)
{
    name_entry *entry = name_map_entry(&object->symbol_names, object->arena, name, length);
    if (entry->value == NONE)
        entry->value = obj_add_symbol(object, name, length);
    return entry->value;
}

uint32_t obj_add_group(obj_file *object, uint32_t signature, bool comdat)
{
    PUSH(object->arena, object->groups, (obj_group){signature, comdat});
    return object->groups.count - 1;
}
