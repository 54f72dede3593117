/* A relocatable object in memory: sections, symbols and relocations, each identified by its index.
 *
 * The compiler and the assembler both build one.  They append to a section's `data`, fill in symbols, pass each
 * reference to a symbol through mc/fixup.h, and call obj_add_description.  The result goes to the ELF writer, or the
 * JIT maps it into memory.
 *
 * Names are not copied.  Adding a section or a symbol moves the others, so keep indices and not pointers. */
#ifndef HILO_OBJ_OBJECT_H
#define HILO_OBJ_OBJECT_H

#include "base/buffer.h"
#include "base/name_map.h"
#include "base/vector.h"
#include "obj/relocation.h"

/* The values of the next five enumerations are ELF's. */
typedef enum section_type {
    SECTION_PROGBITS = 1,
    SECTION_NOTE = 7,
    SECTION_NOBITS = 8,
    SECTION_INIT_ARRAY = 14,
    SECTION_FINI_ARRAY = 15,
    SECTION_PREINIT_ARRAY = 16,
    SECTION_GNU_ATTRIBUTES = 0x6ffffff5,
    SECTION_MIPS_REGINFO = 0x70000006,
    SECTION_MIPS_OPTIONS = 0x7000000d,
    SECTION_MIPS_DWARF = 0x7000001e,
    SECTION_MIPS_ABIFLAGS = 0x7000002a,
} section_type;

typedef enum section_flag {
    SECTION_WRITE = 0x1,
    SECTION_ALLOC = 0x2,
    SECTION_EXECUTE = 0x4,
    SECTION_MERGE = 0x10,
    SECTION_STRINGS = 0x20,
    SECTION_TLS = 0x400,
    SECTION_RETAIN = 0x200000,
    SECTION_NO_STRIP = 0x8000000,
    SECTION_GP_RELATIVE = 0x10000000,
} section_flag;

#define SECTION_EXCLUDE 0x80000000U

typedef enum symbol_binding { BIND_LOCAL, BIND_GLOBAL, BIND_WEAK, BIND_UNIQUE = 10 } symbol_binding;

typedef enum symbol_type {
    SYMBOL_NO_TYPE,
    SYMBOL_OBJECT,
    SYMBOL_FUNCTION,
    SYMBOL_SECTION,
    SYMBOL_FILE,
    SYMBOL_COMMON,
    SYMBOL_TLS,
    SYMBOL_INDIRECT_FUNCTION = 10,
} symbol_type;

typedef enum symbol_visibility {
    VISIBLE_DEFAULT,
    VISIBLE_INTERNAL,
    VISIBLE_HIDDEN,
    VISIBLE_PROTECTED
} symbol_visibility;

/* Where a symbol lies if not in a section. */
#define OBJ_UNDEFINED NONE
#define OBJ_ABSOLUTE (NONE - 1)
#define OBJ_GROUP (NONE - 2)  /* it is only the signature of a group */
#define OBJ_COMMON (NONE - 3) /* its value is its alignment */

typedef struct obj_symbol {
    const char *name;
    uint64_t value; /* even for compressed code too */
    uint64_t size;
    uint32_t name_length;
    uint32_t section;
    uint8_t binding; /* an undefined symbol that is left local is written as global */
    uint8_t type;
    uint8_t visibility;
    uint8_t encoding;      /* of the code that it labels */
    bool temporary;        /* written only if a relocation has to name it */
    bool called_by_mips16; /* the linker may need a stub for it, so relocations keep its name */
} obj_symbol;

/* The addend is always explicit here, and the field is zero.  The writer moves it there where the ABI says so. */
typedef struct obj_relocation {
    uint64_t offset;
    int64_t addend;
    uint32_t symbol;         /* or NONE */
    uint8_t types[3];        /* applied in order, each to the result of the one before */
    bool by_section : 1;     /* the file refers to the symbol's section instead */
    bool follows_branch : 1; /* one that needed no relocation; that parts it from a high part before it */
} obj_relocation;

typedef struct obj_section {
    const char *name;
    uint32_t type;
    uint32_t flags;
    uint64_t alignment;
    uint64_t address; /* zero, except in a description of code that is already in memory */
    uint32_t entry_size;
    uint32_t symbol;    /* stands for its start */
    uint32_t group;     /* or NONE */
    uint32_t linked_to; /* the section with which the linker keeps or discards it, or NONE */
    buffer data;
    uint64_t zero_size; /* the size of a NOBITS section, which has no data */
    VECTOR(obj_relocation) relocations;
    bool ends_in_branch;             /* what follows_branch will be for the next */
    VECTOR(obj_relocation) requests; /* further ones, which take no part in the pairing of high and low parts */
} obj_section;

typedef struct obj_group {
    uint32_t signature; /* a symbol */
    bool comdat;
} obj_group;

typedef struct obj_file {
    arena *arena;
    const abi_info *abi;
    bool big_endian;
    bool release6;
    bool is_rigid; /* it has microMIPS branches without relocations, so a linker must not delete instructions */
    uint32_t header_flags;
    VECTOR(obj_section) sections;
    VECTOR(obj_symbol) symbols;
    VECTOR(obj_group) groups;
    name_map section_names, symbol_names;
} obj_file;

/* An object with no sections. */
obj_file *obj_create(arena *arena, const target *target);

/* A new, empty section with the type and flags that its name implies, aligned to 1.  Names may repeat. */
uint32_t obj_add_section(obj_file *object, const char *name);
/* Returns the section of this name, which the first call adds. */
uint32_t obj_section_named(obj_file *object, const char *name);
/* Raises a section's alignment and pads it to that with zeros, which are also nops.  Returns its size. */
uint64_t obj_align(obj_section *section, uint64_t alignment);
/* Pads each section to its alignment, or to 16 bytes if that is less, as GNU as does. */
void obj_pad_sections(obj_file *object);

/* A new symbol, local and undefined, that obj_symbol_named does not find. */
uint32_t obj_add_symbol(obj_file *object, const char *name, size_t length);
/* Returns the symbol of this name, which the first call adds. */
uint32_t obj_symbol_named(obj_file *object, const char *name, size_t length);

uint32_t obj_add_group(obj_file *object, uint32_t signature, bool comdat);

static inline obj_section *obj_section_at(const obj_file *object, uint32_t index)
{
    return &object->sections.items[index];
}

static inline obj_symbol *obj_symbol_at(const obj_file *object, uint32_t index)
{
    return &object->symbols.items[index];
}

static inline uint64_t obj_section_size(const obj_section *section)
{
    return section->type == SECTION_NOBITS ? section->zero_size : section->data.size;
}

static inline bool obj_is_in_section(const obj_symbol *symbol)
{
    return symbol->section < OBJ_COMMON;
}

/* Whether the linker may bind the name to something outside this object. */
static inline bool obj_is_overridable(const obj_symbol *symbol)
{
    return symbol->binding != BIND_LOCAL || symbol->section == OBJ_UNDEFINED || symbol->section == OBJ_COMMON ||
           symbol->type == SYMBOL_INDIRECT_FUNCTION;
}

/* The symbol that the file names for a relocation, or NONE. */
static inline uint32_t obj_symbol_in_file(const obj_file *object, const obj_relocation *relocation)
{
    if (!relocation->by_section)
        return relocation->symbol;
    return obj_section_at(object, obj_symbol_at(object, relocation->symbol)->section)->symbol;
}

/* The addend that goes with that. */
static inline int64_t obj_addend_in_file(const obj_file *object, const obj_relocation *relocation)
{
    if (!relocation->by_section)
        return relocation->addend;
    const obj_symbol *symbol = obj_symbol_at(object, relocation->symbol);
    return (int64_t)((uint64_t)relocation->addend + symbol->value + (symbol->encoding != ENCODING_STANDARD));
}

static inline bool obj_has_addends_in_place(const obj_file *object)
{
    return !object->abi->has_rela;
}

static inline unsigned obj_address_size(const obj_file *object)
{
    return object->abi->pointer_size;
}

#endif
