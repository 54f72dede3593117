/* The trail: a side table that lets debug information find the source's variables in finished code, although no pass
 * after selection knows about them.
 *
 * An instruction that defines or uses the value of a variable is tagged.  Its `location` is set to a number beyond the
 * function's table of source locations, and that number leads to a copy of the instruction as it was selected, with its
 * virtual registers.  Passes preserve `location`, so comparing a finished instruction with its copy shows which
 * physical register holds which value. */
#ifndef HILO_MACH_TRAIL_H
#define HILO_MACH_TRAIL_H

#include "mach/function.h"

typedef enum part_kind {
    PART_VALUE,    /* the virtual register `index` */
    PART_SLOT,     /* the address of slot `index`, plus `number` */
    PART_ARGUMENT, /* what lies at that address, and never changes */
    PART_CONSTANT, /* `number` */
} part_kind;

/* One register-sized piece of the value that is bound to a variable. */
typedef struct mach_part {
    uint8_t kind, size;
    uint32_t index;
    int64_t number;
} mach_part;

/* A value that is in a real register after a call, or on entry. */
typedef struct mach_arrival {
    mach_register reg, value;
    uint32_t next;
} mach_arrival;

typedef struct mach_trail {
    /* The parts of binding i run from first_parts[i] to first_parts[i + 1], in memory order.  A binding without parts
     * has an unknown value. */
    VECTOR(mach_part) parts;
    uint32_t *first_parts;

    uint32_t first_tag;
    insn_vector tags; /* with REG_ZERO for each operand that is not followed */
    VECTOR(mach_arrival) arrivals;
    uint32_t *first_arrivals; /* by site, then one for the entry */
    uint32_t site_count, value_count;
} mach_trail;

/* Tags the instructions of a function in SSA form, whose trail has its parts and `first_tag`. */
void mach_lay_trail(mach_function *function);

/* The instruction that this one was selected as, or NULL. */
const mach_insn *mach_tag_of(const mach_trail *trail, const mach_insn *insn);

/* For a jump to a register, the reference to its table, or 0. */
uint32_t mach_table_jumped_through(const mach_trail *trail, const mach_insn *jump);

static inline uint32_t mach_source_location(const mach_trail *trail, const mach_insn *insn)
{
    return insn->location < trail->first_tag ? insn->location
                                             : trail->tags.items[insn->location - trail->first_tag].location;
}

#endif
