/* The effects of an instruction after register allocation: the registers that it reads and writes, and the constraints
 * on moving it.  The late passes base all their liveness and dependence tests on these. */
#ifndef HILO_MACH_EFFECTS_H
#define HILO_MACH_EFFECTS_H

#include "isa/isa.h"
#include "mach/function.h"

/* In a set of effects, the bits of the kernel's registers $k0 and $k1 stand for HI/LO and the FP condition code, so
 * that the set fits one word.  The few instructions that really name $k0 or $k1 are never moved. */
enum { REG_HI_LO = REG_K0, REG_CONDITION = REG_K1 };

#define UNNAMED_STATE (BIT(REG_HI_LO) | BIT(REG_CONDITION))

typedef enum mach_trait {
    TRAIT_LOADS = 1 << 0,
    TRAIT_STORES = 1 << 1,
    TRAIT_ORDERED = 1 << 2,   /* stays in order with stores and other ordered instructions, and is never speculated */
    TRAIT_FIXED = 1 << 3,     /* nothing moves across it */
    TRAIT_TRANSFERS = 1 << 4, /* a branch, jump, call or return */
    TRAIT_NOT_IN_SLOT = 1 << 5,
    TRAITS_OF_TRANSFER = TRAIT_TRANSFERS | TRAIT_FIXED | TRAIT_NOT_IN_SLOT,
} mach_trait;

typedef struct mach_effects {
    register_set reads, writes;
    uint32_t traits;
    uint32_t timing; /* a timing_class */
} mach_effects;

mach_effects mach_unusual_effects(const mach_function *function, const mach_insn *insn);

static inline register_set mach_operand_reads(const mach_insn *insn)
{
    return (BIT(insn->uses[0]) | BIT(insn->uses[1]) | BIT(insn->uses[2])) & ~BIT(REG_ZERO);
}

static inline register_set mach_operand_writes(const mach_insn *insn)
{
    return BIT(insn->def) & ~BIT(REG_ZERO);
}

static inline mach_effects mach_effects_of(const mach_function *function, const mach_insn *insn)
{
    _Static_assert((int)TRAIT_LOADS == (int)ISA_LOADS && (int)TRAIT_STORES == (int)ISA_STORES, "copied as they are");
    enum {
        ACCESSES = ISA_LOADS | ISA_STORES,
        USUAL = ACCESSES | ISA_LOAD_DELAY | ISA_FROM_COPROCESSOR | ISA_TO_COPROCESSOR | ISA_BRANCHES | ISA_DELAY_SLOT
    };
    /* A copy has the effects of an `or`. */
    unsigned op = insn->op == MACH_COPY ? OP_OR : insn->op;
    register_set reads = mach_operand_reads(insn), writes = mach_operand_writes(insn);
    if (op >= OP_COUNT || isa_has(op, ~(uint32_t)USUAL) || (insn->flags & MACH_VOLATILE) ||
        ((reads | writes) & UNNAMED_STATE)) {
        /* If the call wrote the result in place, the usual case would go through memory too. */
        mach_effects unusual = mach_unusual_effects(function, insn);
        return (mach_effects){unusual.reads, unusual.writes, unusual.traits, unusual.timing};
    }
    uint32_t traits = (isa_rows[op].effects & ACCESSES) | (isa_has(op, ISA_BRANCHES) ? TRAITS_OF_TRANSFER : 0);
    return (mach_effects){reads, writes, traits, isa_rows[op].timing};
}

/* MIPS16 loads a whole address or a long constant from its pool, so those stay single instructions there. */
static inline bool mach_is_pool_load(const mach_function *function, const mach_insn *insn)
{
    return function->target->encoding == ENCODING_MIPS16 &&
           (insn->op == MACH_CONSTANT || (insn->op == MACH_ADDRESS && insn->modifier == MOD_HI));
}

/* Whether it is a row with any of these isa_effects. */
static inline bool mach_row_has(const mach_insn *insn, uint32_t effects)
{
    return !mach_is_pseudo(insn) && isa_has(insn->op, effects);
}

static inline bool mach_is_branch(const mach_insn *insn)
{
    return mach_row_has(insn, ISA_BRANCHES);
}

/* Whether the instruction is an unconditional transfer, so that control never falls through. */
static inline bool mach_leaves(const mach_insn *insn)
{
    return insn->op == MACH_RETURN || insn->op == MACH_TAIL_CALL || insn->op == MACH_JUMP_REGISTER || insn->op == OP_B;
}

static inline bool mach_is_marker(const mach_insn *insn)
{
    return insn->op >= MACH_LABEL;
}

/* For each operand of a row, its place in the instruction: a register's field, or NULL for a number. */
void mach_locate_operands(const mach_insn *insn, const mach_register **places);
/* The values of a row's operands, as the table takes them.  A symbolic operand gets the immediate. */
void mach_operand_values(const mach_insn *insn, int64_t *values);

#endif
