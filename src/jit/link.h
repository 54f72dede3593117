/* Links an object at an address.
 *
 * The code is absolute, and calls with jal.  A callee outside the object is reached through a stub that loads $t9, so
 * it may lie anywhere and be PIC.  The image has two parts: what is only read and run, and what is written. */
#ifndef HILO_JIT_LINK_H
#define HILO_JIT_LINK_H

#include "obj/object.h"

/* The symbols that the linker defines for a binary translator. */
typedef struct jit_exit {
    const char *name;
    int64_t result;
} jit_exit;

typedef struct jit_check {
    const char *name, *function;
    int64_t result;
    int16_t offset;
    uint8_t base;
} jit_check;

typedef struct jit_hooks {
    VECTOR(jit_exit) exits;
    VECTOR(jit_check) checks;
    VECTOR(const char *) counters;
} jit_hooks;

typedef enum jit_part_kind { PART_CODE, PART_DATA, PART_COUNT } jit_part_kind;

typedef struct jit_part {
    uint64_t size, alignment;
    uint64_t address; /* where it runs */
    uint8_t *bytes;   /* where it is written */
} jit_part;

/* An instruction that names an exit or a counter. */
typedef struct jit_site {
    uint32_t offset; /* in the code part */
    uint32_t word;   /* what was last put there */
    int32_t addend;
    uint8_t type;
} jit_site;

/* An exit or a counter. */
typedef struct jit_point {
    uint32_t first_site, site_count;
    uint32_t stub; /* an exit's, as an offset in the code part */
    bool is_chained;
} jit_point;

typedef struct jit_image {
    const target *target;
    obj_file *object;
    const jit_hooks *hooks;
    jit_part parts[PART_COUNT];
    uint64_t *places; /* by section: its offset in its part */
    uint32_t *stubs;  /* by symbol: an offset in the section of stubs, or NONE */
    uint32_t stub_section;
    index_vector point_symbols; /* the exits, then the counters */
    index_vector check_symbols; /* each check's own, then its function's */
    jit_point *points;
    jit_site *sites;
    uint32_t site_count;
} jit_image;

typedef uint64_t jit_resolver(void *user, const char *name);

/* Adds the stubs to the object, and gives the parts their sizes.  The object's arena holds the image. */
jit_image jit_lay_out(obj_file *object, const target *target, const jit_hooks *hooks);

/* Once the parts have addresses and bytes, fills those in. */
void jit_link(jit_image *image, jit_resolver *resolve, void *user);

/* Of a symbol that the linked image defines. */
uint64_t jit_symbol_address(const jit_image *image, const obj_symbol *symbol);

enum { JIT_REGION_BITS = 28 };

/* Whether a j or jal at `site` reaches `target`. */
static inline bool jit_is_in_region(uint64_t site, uint64_t target)
{
    return (site + 4) >> JIT_REGION_BITS == target >> JIT_REGION_BITS && target % 4 == 0;
}

#endif
