/* A priority allocator, after Chow and Hennessy, with splitting.
 *
 * Positions.  Each block has one spare index and then one for each instruction.  Index i has two positions: operands
 * are read at 2i and written at 2i + 1.  For a spare index, 2i is the exit of the block before, and 2i + 1 the entry
 * of its own, where phis are written.  Intervals leave out their end.
 *
 * The steps:
 *  1. liveness.c finds the segments in which each virtual register lives.
 *  2. coalesce.c joins those that phis and tied operands connect into one range, if they never live together.
 *  3. pressure.c cuts idle ranges out of the loops that lack registers.  At every instruction that lacks them it
 *     sets a register aside for each operand, so that a spilled operand can always be reloaded.
 *  4. assign.c takes the ranges by density of use.  Each position has the set of registers that are busy there, so
 *     one pass over a range tests all registers at once.  Nothing is ever evicted.
 *  5. split.c gives a range that fits no register stays in registers where they pay; elsewhere it is on the stack.
 *  6. spill.c places the stores and reloads, edges.c the moves on edges, and rewrite.c makes the new code. */
#ifndef HILO_REGALLOC_ALLOCATOR_H
#define HILO_REGALLOC_ALLOCATOR_H

#include "regalloc/regalloc.h"

/* An operand is 4 * index + which: its number among the uses, or DEF. */
enum { DEF = MACH_USES, OPERANDS = 4, NO_REGISTER = 0xff, BUSY_LEVELS = 5, BUSY_FAN_OUT_BITS = 4 };

/* A stretch in which one value lives.  It starts where that is written or at the entry of a block. */
typedef struct segment {
    uint32_t start, end;
    uint32_t next;
} segment;

/* A stretch that a split range spends in a register.  One that starts at an even position starts with a reload. */
typedef struct stay {
    uint32_t start, end;
    uint8_t reg;
    bool ends_early; /* the value lives on within the block */
    uint32_t next;
} stay;

/* The first ranges are the virtual registers', by their numbers.  Pieces that are cut from them follow. */
typedef struct range {
    segment first;       /* empty if the value is never needed in a register; further ones are in `segments` */
    uint32_t operands;   /* a list through `next_operand`, in no order */
    uint32_t leader;     /* the range that this one was joined to or cut from, or itself */
    uint32_t partner;    /* a range that it is moved to or from, or 0 */
    uint32_t definition; /* the index */
    uint32_t spill;      /* for a split leader, its record in `spills`; else NONE */
    float weight;        /* the cost of having no register */
    float hint_weight;
    uint8_t hint; /* a register, or 0 */
    uint8_t reg;
    uint8_t class;
    bool is_recomputable : 1;
    bool is_global : 1; /* it has several segments or blocks, or meets a phi */
    bool is_cut : 1;    /* its pieces are allocated in its stead */
} range;

/* Where a split range lives. */
typedef struct spill {
    uint32_t range;
    uint32_t stays; /* a list through `next`, until spill.c sorts them */
    const stay *sorted;
    uint32_t count;
    uint32_t slot; /* a reference, or 0 until it is needed */
    /* Whether the slot is written with each new value.  If not, it is written whenever a value leaves a register. */
    bool stores_early;
} spill;

/* A place is a register, a reference to a slot, or RECOMPUTED plus the index of the instruction that makes the value.
 */
typedef uint32_t place;
#define RECOMPUTED 0x80000000U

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
    float size_weight; /* what an instruction costs by its room alone, in runs of the entry */

    uint32_t index_count;
    uint32_t *spare_index;   /* by block, and one more */
    uint32_t *block_of;      /* by index */
    const mach_insn **insns; /* by index; NULL at a spare one */
    uint32_t *next_operand;  /* by operand */
    uint32_t virtual_end;    /* the ranges below are not pieces */
    VECTOR(range) ranges;
    VECTOR(segment) segments;

    register_set *busy[BUSY_LEVELS]; /* by position; each further level sums up 16 entries of the one before */
    unsigned busy_levels;            /* more than one only for the sake of long blocks */
    register_set *block_busy;        /* by block, while long ranges are being allocated; else NULL */
    bool *is_crowded;                /* by index: registers are set aside for its operands.  NULL if nowhere. */
    bool *has_crowd;                 /* by block */
    uint8_t set_aside[2][MACH_USES]; /* by bank */
    register_set costly;             /* would have to be saved by the prologue */
    register_set recent;             /* lately given to short ranges */
    register_set hinted;             /* what ranges still to come would like */
    bool has_calls;
    uint32_t widest_float; /* the bytes of an FP register that may be in use */

    VECTOR(spill) spills;
    VECTOR(stay) stays;
    VECTOR(span) spans;     /* scratch for splitting */
    region_map *region_map; /* likewise; NULL until it is needed */
    uint64_t spans_seen;
    VECTOR(move) moves;
    uint32_t *moves_at;   /* by position: a list to be made before the reading or after the writing; NULL if none */
    uint32_t *edge_moves; /* by edge: a list to be made all at once */
} allocator;

void find_liveness(allocator *self);
void coalesce(allocator *self);
void relieve_pressure(allocator *self);
void release_set_aside(allocator *self, const range *range);
float density_of(const allocator *self, const range *own);
void assign_registers(allocator *self);
/* One of `free`, which is not empty. */
unsigned choose_register(allocator *self, const range *range, register_set free);
/* Narrows `free` to the registers that cost no save and spare a move, as far as there are any. */
register_set preferring_cheap(const allocator *self, const range *range, register_set free);
/* Like choose_register, for compressed code. */
unsigned choose_for_size(const allocator *self, const range *range, register_set free);
/* The register that the range with this index has, last had or would like; or none. */
register_set last_register_of(const allocator *self, uint32_t index);
/* Splits the range, unless that costs more than an alternative whose cost is above zero. */
bool split_range(allocator *self, uint32_t index, float alternative);
void add_stay(allocator *self, const range *range, stay stay);
spill *spill_of(allocator *self, uint32_t leader);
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
/* The first is for a stretch within a block or two.  The second needs the summaries if it is any longer. */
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
    return 2 * self->spare_index[block] + 1;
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

/* A copy to or from a real register can use the stack directly. */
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
