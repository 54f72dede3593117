/* The internal interface of the late passes: their shared state, queries and edits of blocks, and helpers that write
 * instructions. */
#ifndef HILO_LATE_STATE_H
#define HILO_LATE_STATE_H

#include "late/late.h"
#include "mach/effects.h"

typedef struct late_state {
    index_vector order; /* the reachable blocks in reverse postorder, as of the last late_survey */
    insn_vector scratch;
    const uint8_t *latencies; /* by timing_class */
    /* The exchange rate between time and size.  A pass adds an instruction only if that saves `word_price` cycles per
     * call of the function. */
    float word_price;
    register_set changeable;         /* the registers whose writers may be removed, renamed or run early */
    bool is_flow_untidy;             /* late_simplify_flow may find work, or entry counts are wrong */
    uint32_t displaced;              /* a list of blocks that have lost their place in the layout, and go to its end */
    uint32_t transfer_slot, gp_slot; /* references, or 0 until they are needed */

    /* The following describe the code before the frame is added. */
    register_set read, written; /* without the condition code, and reads of HI and LO */
    bool has_assembly;
    bool passes_gp; /* a site reads $gp */
} late_state;

static inline mach_block *late_block(const mach_function *function, uint32_t block)
{
    return &function->blocks.items[block];
}

/* The block that an exit leads to. */
static inline mach_block *late_successor(const mach_function *function, const mach_block *block, uint32_t exit)
{
    return late_block(function, block->exits[exit].to);
}

/* The last instruction of a block, not counting one in a delay slot; or NULL. */
static inline mach_insn *late_last(const mach_block *block)
{
    if (!block->count)
        return NULL;
    mach_insn *last = &block->insns[block->count - 1];
    return last->flags & MACH_IN_SLOT ? last - 1 : last;
}

static inline bool late_ends_in(const mach_block *block, unsigned op)
{
    return block->count && late_last(block)->op == op;
}

static inline bool late_ends_in_branch(const mach_block *block)
{
    return block->exit_count == 2 && mach_is_branch(late_last(block));
}

/* Whether the block has one successor and does not yet end in a jump to it. */
static inline bool late_runs_on(const mach_block *block)
{
    return block->exit_count == 1 && !(block->count && mach_leaves(late_last(block)));
}

/* Whether the block has its address taken or is a landing pad, so that not all of its incoming edges can be
 * redirected. */
static inline bool late_is_anchored(const mach_block *block)
{
    return block->label != NONE || block->landing_pad != NONE;
}

/* The jump table that an instruction refers to, if that lies in the code; else NULL. */
static inline mach_table *late_table_in_code(const mach_function *function, const mach_insn *insn)
{
    if (mach_reference_kind(insn->reference) != REFERS_TO_TABLE)
        return NULL;
    mach_table *table = &function->tables.items[mach_reference_index(insn->reference)];
    return table->is_in_code ? table : NULL;
}

static inline register_set late_live_out(const mach_function *function, const mach_block *block)
{
    if (!block->exit_count)
        return 0;
    /* Taking the first and the last exit spares most blocks a loop whose end would be mispredicted. */
    uint32_t last = block->exit_count - 1;
    register_set live = late_successor(function, block, 0)->live_in | late_successor(function, block, last)->live_in;
    for (uint32_t i = 1; i < last; i++)
        live |= late_successor(function, block, i)->live_in;
    return live;
}

static inline register_set late_live_before(register_set after, mach_effects effects)
{
    return (after & ~effects.writes) | effects.reads;
}

/* For each instruction of a block, and for its end, the registers that are live before it. */
static inline const register_set *late_live_within(const mach_function *function, const mach_block *block)
{
    register_set *live = NEW_UNSET(function->arena, register_set, block->count + 1);
    live[block->count] = late_live_out(function, block);
    for (uint32_t i = block->count; i--;)
        live[i] = late_live_before(live[i + 1], mach_effects_of(function, &block->insns[i]));
    return live;
}

/* The general registers that an ordinary function may change without saving them. */
static inline register_set late_volatile_registers(const mach_function *function)
{
    return function->allocatable & GENERAL_REGISTERS & ~function->callee_saved & ~BIT(REG_RA);
}

/* Once there is a frame: the registers that may take new values wherever they are dead. */
static inline register_set late_spare_registers(const mach_function *function)
{
    register_set preserved = function->frame.interrupt.is_handler ? UINT64_MAX : function->callee_saved | BIT(REG_RA);
    return function->allocatable & (~preserved | function->code.saved);
}

/* $gp, where it can only be a global register variable, as it is in Linux; or else nothing.  Any call may change it. */
static inline register_set late_variable_gp(const mach_function *function)
{
    const target *target = function->target;
    return !target->abicalls && !target->small_data_limit && target->encoding == ENCODING_STANDARD ? BIT(REG_GP) : 0;
}

static inline register_set late_bank(mach_register reg)
{
    return reg < REG_F0 ? GENERAL_REGISTERS : FLOAT_REGISTERS;
}

static inline void late_replace_uses(mach_insn *insn, mach_register from, mach_register to)
{
    for (unsigned i = 0; i < MACH_USES; i++)
        if (insn->uses[i] == from)
            insn->uses[i] = to;
}

static inline void late_remove(mach_block *block, uint32_t index)
{
    block->count--;
    if (index == 0)
        block->insns++;
    else
        memmove(&block->insns[index], &block->insns[index + 1], (block->count - index) * sizeof(mach_insn));
}

/* flow.c */

/* Adds an empty block whose successor is `to`, unless that is NONE.  Pointers to other blocks become invalid. */
uint32_t late_add_block(mach_function *function, float frequency, uint32_t to);
/* Gives a block the one exit `to`. */
void late_lead_to(mach_function *function, mach_block *block, uint32_t to);
/* Moves a block's exits, and its instructions from `index` on, to a new block that it then leads to. */
uint32_t late_split(mach_function *function, uint32_t block, uint32_t index);
/* Inserts instructions into a block before `index`. */
void late_insert(mach_function *function, mach_block *block, uint32_t index, const mach_insn *insns, uint32_t count);
/* Sets `order` and the blocks' entry counts. */
void late_survey(mach_function *function);
/* Bypasses empty blocks, removes needless branches, merges a block with its only successor, and calls late_survey. */
void late_simplify_flow(mach_function *function);
/* Solves liveness.  On entry each block's `live_in` holds what the block reads before writing it, and `written` has
 * what each block of `order` writes.  Later passes keep the result conservatively correct for the `changeable`
 * registers, and for $gp until it is reloaded. */
void late_solve_liveness(mach_function *function, const register_set *written);
/* Sets `live_in` afresh, for every register. */
void late_find_liveness(mach_function *function);

/* write.c */

typedef struct late_writer {
    mach_function *function;
    insn_vector *out;
    uint32_t location;
} late_writer;

static inline mach_insn *late_put_insn(late_writer *writer, const mach_insn *insn)
{
    insn_vector *out = writer->out;
    RESERVE(writer->function->arena, *out, 1);
    mach_insn *added = &out->items[out->count++];
    *added = *insn;
    return added;
}

/* The result is valid until the next instruction is written. */
mach_insn *late_put(late_writer *writer, unsigned op, mach_register def, mach_register first, mach_register second,
                    int32_t immediate);
mach_insn *late_put_copy(late_writer *writer, mach_register def, mach_register source);
void late_put_constant(late_writer *writer, mach_register def, int64_t value);
/* def = base + offset, on addresses.  A large offset goes through $at.  Returns the last instruction. */
mach_insn *late_put_sum(late_writer *writer, mach_register def, mach_register base, int64_t offset);
/* A load or store of a whole register, as it is saved. */
mach_insn *late_put_load(late_writer *writer, mach_register reg, mach_register base, int32_t offset);
mach_insn *late_put_store(late_writer *writer, mach_register reg, mach_register base, int32_t offset);
/* Starts an empty sequence in the function's scratch space. */
late_writer late_begin(mach_function *function);
/* Makes that sequence the instructions of a block. */
void late_commit(late_writer *writer, mach_block *block);

/* Chooses between the 32-bit and the 64-bit form of an instruction, by the size of a pointer. */
static inline unsigned late_pointer_op(const mach_function *function, unsigned word, unsigned doubleword)
{
    return abi_has_wide_pointers(function->target->abi) ? doubleword : word;
}

static inline mach_insn *late_modify(mach_insn *insn, mach_modifier modifier, uint32_t reference)
{
    insn->modifier = (uint8_t)modifier;
    insn->reference = reference;
    return insn;
}

/* Whether callers expect $gp back, though the ABI does not say so. */
static inline bool late_returns_gp(const mach_function *function)
{
    return !function->target->abi->preserves_gp && (function->is_called_near || function->gp_source == GP_INHERITED);
}

/* Removes the instructions that put a value where it already is. */
void late_reuse_values(mach_function *function);
/* Moves the transfers of a sum to and from HI and LO out of the loops that are one block. */
void late_keep_sums(mach_function *function);
/* Expands the pseudo-instructions that become straight code, and sets `read` and `written`. */
void late_expand(mach_function *function);
/* Writes the expansion of ADDRESS. */
void late_put_address(late_writer *writer, const mach_insn *insn);
/* probes.c: before that, lets each dynamic allocation touch its pages. */
void late_probe_allocations(mach_function *function);
/* relative.c: after that, turns loads from the GOT into PC-relative ADDRESS pseudo-instructions; and writes one. */
void late_address_relatively(mach_function *function);
void late_put_relative_address(late_writer *writer, const mach_insn *insn);
/* Tidies one block anew, given the liveness at its successors, and sets its own. */
void late_tidy_block(mach_function *function, mach_block *block);

/* The steps of late_frame. */
void late_add_profiler(mach_function *function);
void late_provide_gp(mach_function *function);
void late_shrink_wrap(mach_function *function);
void late_hold_got_base(mach_function *function);
void late_avoid_daddi(mach_function *function);
/* Writes the set-up of $gp that opens an o32 function, and the expansion of DERIVE_GP. */
void late_put_gp_entry(late_writer *writer);
void late_put_gp_derivation(late_writer *writer, const mach_insn *insn);

/* Steps of late_layout. */
void late_merge_heads(mach_function *function);
void late_merge_tails(mach_function *function);

/* branches.c */

/* The other forms of a branch or jump; 0 where there is none. */
typedef struct branch_forms {
    uint16_t inverse, likely, compact;
} branch_forms;

branch_forms late_branch_forms(unsigned op);
/* Gives a transfer its form without a delay slot, if it has one. */
bool late_make_compact(mach_insn *insn);
/* On release 6, lets the branch that ends a block do the work of the slt that it tests. */
void late_fuse_comparison(const mach_function *function, mach_block *block);

/* The steps of late_finish. */
void late_scrub_registers(mach_function *function);
void late_put_profiler_call(late_writer *writer, const mach_insn *insn);
void late_put_final(late_writer *writer, const mach_insn *insn, const mach_insn *slot);
void late_pair_halves(mach_function *function);
void late_pad_hazards(mach_function *function);
/* Sets the offsets of the blocks and the size of the code. */
void late_measure(mach_function *function);
/* Returns whether any branch was out of range. */
bool late_lengthen_branches(mach_function *function, unsigned round);
/* Whether a branch at this offset reaches its block, within its range divided by 2 to the power `margin`. */
bool late_branch_reaches(const mach_function *function, const mach_insn *insn, uint32_t offset, unsigned margin);
uint32_t late_insn_size(const mach_function *function, const mach_insn *insn);
/* Adds an empty block that serves only as a label in finished code. */
uint32_t late_new_label(mach_function *function);
void late_put_label(late_writer *writer, uint32_t block);
void late_put_nop(late_writer *writer);
void late_put_branch(late_writer *writer, unsigned op, mach_register first, mach_register second, uint32_t block);

#endif
