/* The MIPS relocation types.  For each one, a row of relocation.def says which bits of a value it takes and where in an
 * instruction or datum they go. */
#ifndef HILO_OBJ_RELOCATION_H
#define HILO_OBJ_RELOCATION_H

#include "target/target.h"

/* The values are ELF's. */
typedef enum reloc_type {
#define RELOC(id, number, ...) RELOC_##id = (number),
#include "obj/relocation.def"
#undef RELOC
    RELOC_TYPE_LIMIT = 256
} reloc_type;

/* What holds a field. */
typedef enum reloc_container {
    CONTAINER_NOTHING,
    CONTAINER_HALF,
    CONTAINER_WORD,
    CONTAINER_DOUBLE,
    CONTAINER_HALVES,      /* a 32-bit microMIPS instruction: the high half comes first in either byte order */
    CONTAINER_EXTENDED,    /* an extended MIPS16 instruction, which scatters its immediate */
    CONTAINER_MIPS16_JUMP, /* likewise */
} reloc_container;

typedef enum reloc_trait {
    TRAIT_PC = 1 << 0,       /* counts from the place */
    TRAIT_BRANCH = 1 << 1,   /* the processor counts from the next instruction */
    TRAIT_JUMP = 1 << 2,     /* an address within the region of the delay slot */
    TRAIT_ROUNDED = 1 << 3,  /* a high part, which makes up for the signs of the lower ones */
    TRAIT_LOW = 1 << 4,      /* the low part that completes a high part or a page */
    TRAIT_PAGE = 1 << 5,     /* a high part if the symbol is local */
    TRAIT_CONSTANT = 1 << 6, /* has a meaning for a plain number */
    TRAIT_HINT = 1 << 7,
    TRAIT_TLS = 1 << 8,
} reloc_trait;

typedef struct reloc_info {
    const char *name;          /* without "R_"; NULL for an unassigned number */
    const char *operator_name; /* without "%", or NULL */
    uint16_t traits;
    uint8_t container, bits, shift;
    uint8_t micromips, mips16;
} reloc_info;

extern const reloc_info obj_reloc_table[RELOC_TYPE_LIMIT];

static inline bool obj_reloc_has(reloc_type type, unsigned traits)
{
    return obj_reloc_table[type].traits & traits;
}

/* The type that does a standard type's job in an instruction of this encoding; RELOC_NONE if none does. */
static inline reloc_type obj_reloc_variant(reloc_type type, encoding encoding)
{
    const reloc_info *info = &obj_reloc_table[type];
    return encoding == ENCODING_STANDARD ? type : encoding == ENCODING_MICROMIPS ? info->micromips : info->mips16;
}

/* The number of bytes that the type patches. */
unsigned obj_reloc_size(reloc_type type);

/* The low part that completes a high part or a page; RELOC_NONE for other types. */
reloc_type obj_reloc_low_part(reloc_type type);

/* The bits that a type takes from a value: 0x1235 for RELOC_HI16 and 0x12348000.  The range is not checked. */
uint64_t obj_reloc_part(reloc_type type, int64_t value);

/* The number of low bits of a target that the instruction at `place` drops.  It depends on the opcode for one type. */
unsigned obj_reloc_shift(const uint8_t *place, reloc_type type, bool big_endian);

/* The container at `place`, with an instruction's first half high. */
uint64_t obj_reloc_load(const uint8_t *place, reloc_type type, bool big_endian);

/* Adds the type's part of `value` to its field, which is normally zero.  The range is not checked. */
void obj_reloc_patch(uint8_t *place, reloc_type type, int64_t value, bool big_endian);

#endif
