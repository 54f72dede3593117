/* The main register allocator: a priority-based allocator with live-range splitting, after Chow and Hennessy.  It never
 * evicts a range that has been given a register.
 *
 * The steps are:
 * 1. liveness.c and extend.c find the segments in which each virtual register is live.
 * 2. coalesce.c merges registers that a phi or a tied operand connects into one live range, unless they interfere.
 * 3. pressure.c finds where more values are live than there are registers.  In such a loop it spills the least-used
 *    values that the loop does not touch.  At such an instruction it reserves a register for each operand, so that a
 *    spilled operand can always be reloaded.
 * 4. assign.c allocates the ranges in order of their density of use.  Each position has the set of registers that are
 *    busy there, so one pass over a range tests all registers at once.
 * 5. split.c and region.c split a range that fits no register.  It gets intervals in registers where they pay, and
 *    lives on the stack elsewhere.
 * 6. slots.c lets split ranges share spill slots, and spill.c places the stores and reloads.
 * 7. edges.c resolves the moves on edges, and rewrite.c writes the new code.
 *
 * Instructions are numbered by an index, and each block has one extra index before its first instruction.  Index i has
 * two positions: operands are read at 2i, and the result is written at 2i + 1.  For a block's extra index, 2i is the
 * exit of the previous block, and 2i + 1 is the entry of this one, where its phis are written.  All intervals of
 * positions exclude their end. */
#ifndef HILO_REGALLOC_ALLOCATOR_H
#define HILO_REGALLOC_ALLOCATOR_H

#include "regalloc/regalloc.h"

/* An operand is named by 4 * index + which, where `which` is its number among the uses, or DEF. */
enum { DEF = MACH_USES, OPERANDS = 4, NO_REGISTER = 0xff, BUSY_LEVELS = 5, BUSY_FAN_OUT_BITS = 4 };

/* An interval in which one value is live.  It starts at the value's definition or at the entry of a block. */
typedef struct segment {
    uint32_t start, end;
    uint32_t next;
} segment;

/* An interval that a split range spends in a register.  If it starts at an even position, it starts with a reload. */
typedef struct interval {
    uint32_t start, end;
    uint8_t reg;
    bool ends_early; /* the value lives on within the block */
    uint32_t next;
} interval;

/* A live range.  Each virtual register has the range of its own number.  The pieces that pressure.c cuts out of ranges
 * come after those. */
typedef struct range {
    segment first;       /* empty if the value is never needed in a register; further ones are in `segments` */
    uint32_t operands;   /* a list through `next_operand`, in no order */
    uint32_t leader;     /* the range that this one was coalesced with or cut from, or itself */
    uint32_t partner;    /* a range that it is moved to or from, or 0 */
    uint32_t definition; /* the index of the instruction that defines it */
    uint32_t spill;      /* for a split leader, its record in `spills`; else NONE */
    float weight;        /* the cost of spilling it everywhere */
    float hint_weight;
    uint8_t hint; /* a register, or 0 */
    uint8_t reg;
    uint8_t class;
    bool is_recomputable : 1;
    bool is_global : 1; /* it has several segments or blocks, or meets a phi */
    bool is_cut : 1;    /* only the pieces cut from it are allocated */
} range;

/* The register intervals and the spill slot of a split range. */
typedef struct spill {
    uint32_t range;
    uint32_t intervals; /* a list through `next`, until spill.c sorts them */
    const interval *sorted;
    uint32_t count;
    uint32_t slot_owner; /* the record whose `slot` this range uses, which may be its own */
    uint32_t slot;       /* a reference, or 0 until it is needed */
    /* Whether the value is stored right after each definition.  If not, it is stored whenever it leaves a register. */
    bool stores_early;
} spill;

/* Where a value is: a register, a reference to a spill slot, or REMATERIALISED plus the index of the instruction that
 * can compute it again. */
typedef uint32_t place;
#define REMATERIALISED 0x80000000U

typedef struct move {
    place to, from;
    uint32_t class;
    uint32_t next;
} move;

typedef struct span span;
typedef struct region_map region_map;

typedef struct allocator {
    mach_function *function;
    arena *arena;
    const cfg *graph;
    regalloc_trace *trace;
    float size_weight; /* the cost of an instruction's size alone, in the units of block frequency */

    uint32_t index_count;
    uint32_t *first_index;   /* by block, and one more: its extra index */
    uint32_t *block_of;      /* by index */
    const mach_insn **insns; /* by index; NULL at a block's extra index */
    uint32_t *next_operand;  /* by operand */
    uint32_t virtual_end;    /* the ranges below are not pieces */
    VECTOR(range) ranges;
    VECTOR(segment) segments;

    register_set *busy[BUSY_LEVELS]; /* by position; each further level sums up 16 entries of the one before */
    unsigned busy_levels;            /* more than one only for long blocks or huge functions */
    register_set *block_busy;        /* by block, while long ranges are being allocated; else NULL */
    bool *has_pressure;              /* by index: whether registers are reserved for its operands; or NULL */
    bool *block_has_pressure;        /* by block */
    uint8_t reserved[2][MACH_USES];  /* by bank */
    register_set unsaved;            /* callee-saved and not yet used, so that using one costs a save */
    register_set recent;             /* lately given to short ranges */
    register_set hinted;             /* the hints of the ranges that are still to be allocated */
    bool has_calls, has_ties;
    uint32_t widest_float; /* the bytes of an FP register that may be in use */

    VECTOR(spill) spills;
    VECTOR(interval) intervals;
    VECTOR(span) spans;     /* scratch for splitting */
    region_map *region_map; /* likewise; NULL until it is needed */
    uint64_t spans_seen;
    VECTOR(move) moves;
    uint32_t *moves_at;   /* by position: the list of moves before the reads or after the write; or NULL */
    uint32_t *edge_moves; /* by edge: the list of its parallel moves */
} allocator;

void find_liveness(allocator *self);
void coalesce(allocator *self);
void relieve_pressure(allocator *self);
void release_reserved(allocator *self, const range *range);
float density_of(const allocator *self, const range *own);
void assign_registers(allocator *self);
/* Picks the best register for the range from `free`, which must not be empty. */
unsigned choose_register(allocator *self, const range *range, register_set free);
/* Narrows `free` to the registers that need no save and that make a move unnecessary, if there are any. */
register_set preferring_cheap(const allocator *self, const range *range, register_set free);
/* Like choose_register, for compressed code. */
unsigned choose_for_size(const allocator *self, const range *range, register_set free);
/* The register that the range with this index has, last had or is hinted to, as a set that may be empty. */
register_set last_register_of(const allocator *self, uint32_t index);
/* Splits the range and returns true.  If `alternative` is above zero, it is the cost of not splitting, and the range is
 * split only if that is cheaper. */
bool split_range(allocator *self, uint32_t index, float alternative);
void add_interval(allocator *self, const range *range, interval interval);
spill *spill_of(allocator *self, uint32_t leader);
void share_spill_slots(allocator *self);
void place_spill_code(allocator *self);
place place_at(allocator *self, mach_register reg, uint32_t position);
place home_of(allocator *self, spill *spill);
void add_move(allocator *self, uint32_t *list, move move);
void find_phi_moves(allocator *self);
void put_move(allocator *self, insn_vector *out, move move);
void put_edge_moves(allocator *self, insn_vector *out, uint32_t edge);
void rewrite(allocator *self);

void summarise_busy(allocator *self);
void drop_busy_summaries(allocator *self);
/* These give the registers that are busy anywhere in an interval. The first is for one within a block or two.  The
 * second is for any length, but then needs summarise_busy. */
register_set busy_within(const allocator *self, uint32_t start, uint32_t end);
register_set busy_across_blocks(const allocator *self, uint32_t start, uint32_t end);
void mark_busy(allocator *self, uint32_t start, uint32_t end, register_set registers);

#define FOR_EACH_SEGMENT(item, self, range)                                                                            \
    for (const segment *item = (range)->first.start < (range)->first.end ? &(range)->first : NULL; (item);             \
         (item) = (item)->next == NONE ? NULL : &(self)->segments.items[(item)->next])

static inline register_set preferring(register_set registers, register_set preferred)
{
    return registers & preferred ? registers & preferred : registers;
}

static inline range *range_at(const allocator *self, uint32_t index)
{
    return &self->ranges.items[index];
}

static inline uint32_t block_start(const allocator *self, uint32_t block)
{
    return 2 * self->first_index[block] + 1;
}

static inline uint32_t block_end(const allocator *self, uint32_t block)
{
    return block_start(self, block + 1);
}

static inline uint32_t block_at(const allocator *self, uint32_t position)
{
    return self->block_of[(position - 1) / 2];
}

static inline float frequency_at(const allocator *self, uint32_t position)
{
    return self->graph->blocks[block_at(self, position)].frequency;
}

static inline uint32_t operand_start(uint32_t operand)
{
    return operand / OPERANDS * 2 + (operand % OPERANDS == DEF);
}

/* A tied result is copied from its operand first, so the other operands must outlast the writing. */
static inline uint32_t operand_end(const allocator *self, uint32_t operand)
{
    uint32_t which = operand % OPERANDS;
    return operand_start(operand) + 1 + (which && which != DEF && (self->insns[operand / OPERANDS]->flags & MACH_TIED));
}

/* A copy to or from a physical register needs no reload of its own, since it can itself become the load or store. */
static inline bool is_foldable(const mach_insn *insn)
{
    return insn->op == MACH_COPY && (!mach_is_virtual(insn->def) || !mach_is_virtual(insn->uses[0]));
}

static inline bool is_general(const range *range)
{
    return mach_class_is_general(range->class);
}

static inline register_set whole_bank_of(const allocator *self, const range *range)
{
    return self->function->allocatable & (is_general(range) ? GENERAL_REGISTERS : FLOAT_REGISTERS);
}

/* The registers that may hold a range for longer than one instruction. */
static inline register_set bank_of(const allocator *self, const range *range)
{
    return whole_bank_of(self, range) & ~self->function->last_resorts;
}

static inline bool is_register(place place)
{
    return place < FIRST_VIRTUAL;
}

#endif
