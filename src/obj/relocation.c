/* The table of relocation types, and the code that reads and patches the field which each type fills. */
#include "obj/relocation.h"

/* Short names for the table's column of traits. */
enum {
    PC = TRAIT_PC,
    BRANCH = TRAIT_BRANCH,
    JUMP = TRAIT_JUMP,
    ROUNDED = TRAIT_ROUNDED,
    LOW = TRAIT_LOW,
    PAGE = TRAIT_PAGE,
    CONSTANT = TRAIT_CONSTANT,
    HINT = TRAIT_HINT,
    TLS = TRAIT_TLS,
};

enum { MICROMIPS_JALX_OPCODE = 0x3c };

const reloc_info obj_reloc_table[RELOC_TYPE_LIMIT] = {
#define RELOC(id, number, name, operator_name, container, bits, shift, traits, micromips, mips16)                      \
    [number] = {name, operator_name, traits, CONTAINER_##container, bits, shift, RELOC_##micromips, RELOC_##mips16},
#include "obj/relocation.def"
#undef RELOC
};

unsigned obj_reloc_size(reloc_type type)
{
    switch (obj_reloc_table[type].container) {
    case CONTAINER_NOTHING: return 0;
    case CONTAINER_HALF: return 2;
    case CONTAINER_DOUBLE: return 8;
    default: return 4;
    }
}

reloc_type obj_reloc_low_part(reloc_type type)
{
    switch (type) {
    case RELOC_HI16:
    case RELOC_GOT16: return RELOC_LO16;
    case RELOC_MICROMIPS_HI16:
    case RELOC_MICROMIPS_GOT16: return RELOC_MICROMIPS_LO16;
    case RELOC_MIPS16_HI16:
    case RELOC_MIPS16_GOT16: return RELOC_MIPS16_LO16;
    case RELOC_PCHI16: return RELOC_PCLO16;
    default: return RELOC_NONE;
    }
}

uint64_t obj_reloc_part(reloc_type type, int64_t value)
{
    const reloc_info *info = &obj_reloc_table[type];
    uint64_t rounding = info->traits & ROUNDED ? 0x800080008000 & low_mask(info->shift) : 0;
    return ((uint64_t)value + rounding) >> info->shift & low_mask(info->bits);
}

uint64_t obj_reloc_load(const uint8_t *place, reloc_type type, bool big_endian)
{
    if (obj_reloc_table[type].container >= CONTAINER_HALVES)
        return load_integer(place, 2, big_endian) << 16 | load_integer(place + 2, 2, big_endian);
    return load_integer(place, obj_reloc_size(type), big_endian);
}

unsigned obj_reloc_shift(const uint8_t *place, reloc_type type, bool big_endian)
{
    if (type == RELOC_MICROMIPS_26_S1 && obj_reloc_load(place, type, big_endian) >> 26 == MICROMIPS_JALX_OPCODE)
        return 2;
    return obj_reloc_table[type].shift;
}

static uint64_t scatter(reloc_container container, uint64_t field)
{
    if (container == CONTAINER_EXTENDED)
        return (field & 0x1f) | (field & 0x7e0) << 16 | (field & 0xf800) << 5;
    return (field & 0xffff) | (field & 0x1f0000) << 5 | (field & 0x3e00000) >> 5;
}

void obj_reloc_patch(uint8_t *place, reloc_type type, int64_t value, bool big_endian)
{
    const reloc_info *info = &obj_reloc_table[type];
    if (!value)
        return;
    uint64_t field = obj_reloc_part(type, value >> (obj_reloc_shift(place, type, big_endian) - info->shift));
    uint64_t bits = obj_reloc_load(place, type, big_endian);
    uint64_t mask = low_mask(info->bits);
    if (info->container >= CONTAINER_EXTENDED)
        bits |= scatter(info->container, field);
    else
        bits = (bits & ~mask) | ((bits + field) & mask);

    if (info->container >= CONTAINER_HALVES) {
        store_integer(place, bits >> 16, 2, big_endian);
        store_integer(place + 2, bits, 2, big_endian);
    } else {
        store_integer(place, bits, obj_reloc_size(type), big_endian);
    }
}
