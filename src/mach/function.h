/* A function in the machine form, which instruction selection produces and all later passes work on.
 *
 * Until register allocation the function is in SSA form, and its blocks are numbered as in `graph`.  Physical registers
 * appear only around a "site" (a call, return, inline assembly or atomic loop): they are live from a copy to the site
 * that reads them, or from a site or the start of a block to a copy.
 *
 * A block's successors are its `exits`, and their meaning depends on its last instruction:
 * - After a conditional branch, exit 0 is taken and exit 1 is the fall-through.
 * - After a CALL with two exits, the call returns to the first and unwinds to the second.
 * - After ASSEMBLY with several exits (asm goto), the first is the fall-through and the others are its labels.
 * - A block with one exit has no jump until the layout is fixed.
 * - A block with no exit either ends in RETURN or TAIL_CALL, or control never reaches its end. */
#ifndef HILO_MACH_FUNCTION_H
#define HILO_MACH_FUNCTION_H

#include "cfg/cfg.h"
#include "mach/insn.h"
#include "target/target.h"

typedef VECTOR(mach_insn) insn_vector;

typedef struct mach_exit {
    uint32_t to;
    float probability;
} mach_exit;

typedef struct mach_phi {
    mach_register def;
    mach_register *sources; /* one for each entry of the block in `graph`; REG_ZERO is a value */
} mach_phi;

typedef enum block_framing { FRAME_IS_OPEN, FRAME_OPENS_HERE, FRAME_IS_ABSENT } block_framing;

typedef struct mach_block {
    mach_insn *insns;
    uint32_t count;
    uint32_t exit_count;
    mach_exit *exits; /* to distinct blocks */
    mach_phi *phis;
    uint32_t phi_count;
    float frequency;
    uint32_t label; /* if its address is taken, its block's number in the module's IR; else NONE */
    uint32_t
        landing_pad; /* the generic form's LANDING_PAD node, in the module's IR, if calls unwind to it; else NONE */
    /* At -O0 a statement such as `break` keeps its jump, so that a debugger can stop there. */
    bool keeps_jump;
    uint32_t jump_location;

    /* For the late passes. */
    uint32_t entry_count; /* edges that lead here; the entry and a block with a label have one more */
    register_set live_in;
    uint32_t next;   /* in the layout, or NONE */
    uint8_t framing; /* a block_framing */
    uint32_t offset; /* in finished code: of its LABEL, in bytes, or NONE if it has none */
} mach_block;

typedef enum slot_kind {
    SLOT_LOCAL,
    SLOT_GUARD,    /* the stack protector's word, between the locals and the saved registers */
    SLOT_SPILL,    /* its address is never taken */
    SLOT_INCOMING, /* at `offset` from the $sp of the function's entry; the frame covers those at negative offsets */
    SLOT_OUTGOING, /* at `offset` from the current $sp */
} slot_kind;

typedef struct mach_slot {
    uint8_t kind;
    bool is_protected; /* an array, which lies next to the stack guard */
    uint32_t alignment;
    uint32_t size;
    int32_t offset;
    /* In finished code, for debug information: it lies at `home` from that register, or from the canonical frame
     * address for REG_ZERO.  A slot that nothing uses has no place. */
    bool is_placed;
    uint8_t home_base;
    int32_t home;
} mach_slot;

/* Read-only data that belongs to one function.  `bits` has the lowest 64 first. */
typedef struct mach_literal {
    uint64_t bits[2];
    uint32_t size;
} mach_literal;

/* A jump table.  Under PIC an entry is 4 bytes, relative to $gp; otherwise it is an address.  MIPS16
 * code keeps a short one of 16-bit distances right after its jump. */
typedef struct mach_table {
    uint32_t block; /* the one that jumps through it; once it lies in the code, its label */
    uint32_t count;
    bool is_in_code;
    uint32_t *exits;   /* for each entry, which exit of that block it takes */
    uint32_t *targets; /* in finished code: for each entry, its block */
} mach_table;

typedef enum call_route {
    CALL_THROUGH_T9, /* jalr; a symbol is a hint for the linker */
    CALL_ABSOLUTE,   /* jal */
    /* bal, to a function of this module in the same section.  If the callee is out of range, the call goes through a
     * trampoline (a veneer), which may clobber $at and $t9, or $v0 and $v1 in compressed code. */
    CALL_NEAR,
} call_route;

/* An ll/sc loop: its operation, and the physical registers that it uses. */
typedef struct mach_atomic {
    /* Unless it is MACH_COPY (store the operand) the operation is a row with the operands rd, rs, rt. */
    uint16_t operation;
    bool is_compare_swap; /* stores `operand` if the old value, under any mask, equals `expected` */
    bool is_inverted;     /* stores the complement of the operation's result */
    bool is_doubleword;
    uint8_t address, operand, expected;
    uint8_t mask; /* of the bits that may change, or REG_ZERO for all; the operand is zero outside it */
    uint8_t old;  /* receives the whole old word */
} mach_atomic;

/* A site is an instruction with sets of fixed registers: a call, a return, inline assembly or an atomic loop. */
typedef struct mach_site {
    register_set reads;
    register_set results;
    register_set writes; /* the results, and all that it may clobber */
    union {
        struct {
            uint32_t symbol; /* or NONE */
            uint8_t route;
            bool needs_gp; /* the callee, or its lazy-binding stub, expects this module's $gp */
            bool keeps_gp; /* otherwise, on o32, $gp is lost */
            bool may_unwind;
            bool terminates;        /* an exception that reaches it ends the program */
            bool is_unique;         /* it must keep a return address of its own */
            bool stays_in_mode;     /* the callee has the caller's encoding, so the linker need not make it a jalx */
            uint32_t landing_block; /* in finished code: where it unwinds to, or NONE */
        };
        struct {
            const char *text; /* with its operands filled in; "\1N;" stands for the label of exit N */
            uint32_t *labels; /* in finished code: the block for each N */
            uint32_t most_bytes;
        };
        mach_atomic atomic;
    };
} mach_site;

/* Where a PIC function gets $gp from.  Functions of one module share one GOT, so calls among them can skip its set-up:
 * see docs/internals/architecture.md. */
typedef enum gp_source {
    GP_FROM_T9,   /* it derives $gp from its own address, if it needs $gp at all */
    GP_INHERITED, /* all its callers are near calls that give it $gp */
} gp_source;

/* The variants of GCC's `interrupt` attribute. */
typedef struct mach_interrupt {
    bool is_handler;
    uint8_t masked_sources; /* 1 for "vector=sw0" up to 8 for "vector=hw5"; 0 for an external controller */
    bool keeps_masked;
    bool has_shadow_registers;
    bool has_own_stack; /* in the shadow set */
    bool returns_from_debug;
} mach_interrupt;

typedef struct mach_frame {
    uint32_t outgoing_size; /* the largest area of arguments that a call needs, o32's 16 bytes included */
    uint32_t alignment;     /* the largest of any slot; above the ABI's, the frame is realigned */
    bool moves_stack;       /* ALLOCATE, or a write of $sp */
    bool has_frame_pointer; /* implied by either of the above.  With both, $s7 is REG_BASE. */
    uint8_t pointer;        /* the frame pointer: $fp, or $s1 where MIPS16 code reaches its locals through it */
    bool saves_all;         /* every callee-saved register */
    /* The function uses __builtin_eh_return.  It also saves $a0 to $a3, and a RETURN that reads $t8 adds that to $sp
     * and jumps to $t9. */
    bool returns_to_handler;
    bool calls_returns_twice;
    bool has_argument_homes;      /* the caller leaves room for the register arguments, as o32 asks */
    uint32_t return_address_slot; /* a slot that the prologue stores $ra in, or NONE */
    bool is_naked;                /* it gets no frame and no $gp */
    bool is_described;            /* finished code needs the markers for unwinding */
    mach_interrupt interrupt;
} mach_frame;

/* What flags for profiling, patching and hardening add to a function.  A zeroed one adds nothing. */
typedef struct mach_instruments {
    uint32_t profiler;                /* a reference to the site of the call of _mcount, or 0 */
    uint32_t prefix_nops, entry_nops; /* before and after the function's symbol */
    bool probes_stack;
    register_set scrubbed; /* zeroed on return, except for results; REG_HI_LO stands for HI and LO */
    bool scrubs_only_used; /* and except for those that the function does not use */
} mach_instruments;

/* A finished function, as the late passes leave it.  Of its blocks only `offset`, `label` and `landing_pad` still
 * count.
 *
 * `insns` is the code in its final order, with delay slots filled and hazards padded, for `.set noreorder`, `nomacro`
 * and `noat`.  It holds rows of the instruction table, ASSEMBLY, and the markers of pseudos.def.
 *  - A branch or `j` within the function refers to a block.  Each block that anything refers to has a LABEL.
 *  - A call or tail call is a jalr, jr, jal, j, bal or b (on R6 also jialc, jic, balc or bc) that refers to its site,
 *    whose route and symbol give its target.  A return is a jr that refers to no site.
 *  - Nothing refers to a slot.  Symbols, literals, tables and labels always have a modifier. */
typedef struct mach_code {
    insn_vector insns;
    uint32_t size; /* in bytes; with ASSEMBLY, this and the blocks' offsets are only estimates */
    bool has_assembly;
    uint32_t near_entry;      /* the offset at which near calls enter */
    bool needs_gp;            /* near callers must supply $gp or, for GP_FROM_T9 on n32 and n64, $t9 */
    uint8_t float_parameters; /* of MIPS16 code that needs an entry stub: their float code */
    /* For .frame, .mask and .fmask.  The offsets, from the canonical frame address, are of the highest registers. */
    uint32_t frame_size;
    mach_register frame_register;
    register_set saved;
    int32_t general_save_offset, float_save_offset;
} mach_code;

typedef struct mach_function {
    arena *arena;
    const target *target;
    uint32_t symbol;
    uint8_t level;       /* of optimisation, 0 to 3 */
    bool uses_fast_path; /* -O0 or optnone; `level` is also 0 under strict floating point */
    bool optimises_size;
    /* Steps that gain little for their time run too: for size, at -O3, and after hilo's own optimiser, beside which
     * they cost little. */
    bool is_thorough;
    bool has_accumulation;      /* a sum of products is made in HI and LO */
    bool has_positions;         /* see ir_has_positions */
    bool has_terminating_calls; /* so it needs an exception table even without a landing pad */
    bool has_vectors;           /* in MSA registers */
    gp_source gp_source;
    /* It has near callers.  On o32 they enter past the set-up of $gp, and it returns with $gp intact. */
    bool is_called_near;

    const cfg *graph; /* of the blocks that existed before register allocation */
    VECTOR(mach_block) blocks;
    VECTOR(uint8_t) classes; /* the mach_class of each register; only virtual ones mean anything */
    VECTOR(mach_slot) slots;
    VECTOR(mach_literal) literals;
    VECTOR(mach_table) tables;
    VECTOR(mach_site) sites;
    mach_frame frame;
    mach_instruments instruments;

    register_set parameters; /* live on entry */
    register_set allocatable;
    register_set favoured;     /* in compressed code, those that short instructions can name; else none */
    register_set last_resorts; /* allocatable only to operands that find no other register */
    register_set callee_saved; /* by the ABI, without $gp, $sp and $ra */
    /* Set by the allocator: all that its instructions and sites write, before any frame code is added. */
    register_set written; /* The late passes add what they write. */

    register_set restored;    /* what returns read besides their sites' registers; nothing until there is a frame */
    struct late_state *late;  /* the state that the late passes share */
    struct mach_trail *trail; /* NULL without debug information */
    mach_code code;
} mach_function;

#define FOR_EACH_INSN(insn, block)                                                                                     \
    for (mach_insn *insn = (block)->insns, *insn##_end = (block)->count ? (insn) + (block)->count : (insn);            \
         (insn) != insn##_end; (insn)++)

static inline mach_site *mach_site_of(const mach_function *function, const mach_insn *insn)
{
    return mach_reference_kind(insn->reference) == REFERS_TO_SITE
               ? &function->sites.items[mach_reference_index(insn->reference)]
               : NULL;
}

/* The relocation operator of the first instruction in the sequence that computes the address of a local symbol. */
static inline mach_modifier mach_local_modifier(const target *target)
{
    if (target->pic)
        return target->abi->has_got_pages ? MOD_GOT_PAGE : MOD_GOT;
    return abi_has_wide_pointers(target->abi) && !target->sym32 ? MOD_HIGHEST : MOD_HI;
}

static inline uint32_t mach_add_slot(mach_function *function, mach_slot slot)
{
    PUSH(function->arena, function->slots, slot);
    return mach_reference(REFERS_TO_SLOT, function->slots.count - 1);
}

#endif
