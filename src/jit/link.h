/* The JIT's linker, which turns a relocatable object into an image for one address.
 *
 * The code uses absolute addresses, and calls with jal.  A callee outside the object is reached through a stub that
 * loads $t9, so it may lie anywhere and be position-independent.  The image has two parts, which may lie apart: the
 * code with the constants, and the variables. */
#ifndef HILO_JIT_LINK_H
#define HILO_JIT_LINK_H

#include "obj/object.h"

/* A patch point is a symbol that the linker defines, and whose uses can be changed afterwards. */
typedef enum jit_point_kind {
    POINT_EXIT,     /* a function that returns a number, until it is chained to another */
    POINT_CALLEE,   /* a function that passes control on to another */
    POINT_COUNTER,  /* a variable that can be moved to another address */
    POINT_CONSTANT, /* a variable that only patches write */
    POINT_KINDS
} jit_point_kind;

/* What the builder says of a patch point. */
typedef struct jit_hook {
    const char *name;
    const char *target; /* the symbol that a callee first leads to */
    int64_t value;      /* an exit's result, or a constant's first value */
    uint8_t size;       /* of a variable */
} jit_hook;

/* A second entry of a function, which the linker also defines: see hilo_event_check. */
typedef struct jit_check {
    const char *name, *function;
    int64_t result;
    int16_t offset;
    uint8_t base;
} jit_check;

typedef struct jit_hooks {
    VECTOR(jit_hook) points[POINT_KINDS];
    VECTOR(jit_check) checks;
} jit_hooks;

static inline bool jit_has_hooks(const jit_hooks *hooks)
{
    bool has_any = hooks->checks.count;
    for (jit_point_kind kind = 0; kind < POINT_KINDS; kind++)
        has_any |= hooks->points[kind].count > 0;
    return has_any;
}

typedef enum jit_part_kind { PART_CODE, PART_DATA, PART_COUNT } jit_part_kind;

typedef struct jit_part {
    uint64_t size, alignment;
    uint64_t address; /* where it runs */
    uint8_t *bytes;   /* where it is written */
} jit_part;

/* An instruction that names a patch point, and that patches rewrite. */
typedef struct jit_site {
    uint32_t offset; /* in the code part */
    uint32_t word;   /* what was last put there */
    int32_t addend;
    uint8_t type;
} jit_site;

typedef struct jit_point {
    uint32_t first_site, site_count;
    uint32_t offset; /* of its stub in the code part, or of its variable in the data part */
    uint8_t kind;
    uint8_t size; /* of a variable */
} jit_point;

typedef struct jit_image {
    const target *target;
    obj_file *object;
    const jit_hooks *hooks;
    jit_part parts[PART_COUNT];
    uint64_t *places; /* by section: its offset in its part */
    uint32_t *stubs;  /* by symbol: an offset in the section of stubs, or NONE */
    uint32_t stub_section;
    uint32_t frame_section;                 /* .eh_frame, or NONE */
    bool keeps_frames;                      /* that section is in the code part */
    index_vector point_symbols;             /* of all points, by kind */
    uint32_t first_points[POINT_KINDS + 1]; /* where each kind starts */
    index_vector callee_targets;            /* the symbol that each callee first leads to */
    index_vector check_symbols;             /* each check's own, then its function's */
    jit_point *points;
    jit_site *sites;
    uint32_t site_count;
} jit_image;

typedef uint64_t jit_resolver(void *user, const char *name);

/* Adds the stubs to the object, and gives the parts their sizes.  The object's arena holds the image. */
jit_image jit_lay_out(obj_file *object, const target *target, const jit_hooks *hooks, bool keeps_frames);

/* Once the parts have addresses and bytes, fills those in. */
void jit_link(jit_image *image, jit_resolver *resolve, void *user);

/* The address of a symbol that the linked image defines. */
uint64_t jit_symbol_address(const jit_image *image, const obj_symbol *symbol);

/* Whether a number fits the target's pointers, with or without sign extension. */
static inline bool jit_is_address(const target *target, uint64_t number)
{
    return abi_has_wide_pointers(target->abi) || fits_unsigned(number, 32) || fits_signed((int64_t)number, 32);
}

enum { JIT_REGION_BITS = 28 };

/* Whether a j or jal at `site` reaches `target`. */
static inline bool jit_is_in_region(uint64_t site, uint64_t target)
{
    return (site + 4) >> JIT_REGION_BITS == target >> JIT_REGION_BITS && target % 4 == 0;
}

#endif
