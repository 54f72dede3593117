/* An instruction of the machine form: a row of the instruction table or a pseudo-instruction, with its operands.
 *
 * Operands have fixed fields, so that the register allocator need not consult the table.  Taking the row's operands in
 * the order of its assembly syntax:
 * - A general or FP register that is written goes in `def`.
 * - Each one that is read takes the next element of `uses`.  So `sw $4, 8($5)` has $4 in use 0 and $5 in use 1.
 * - One that is both read and written (as by ins, movn, lwl and mthc1) goes in both `def` and use 0, and the
 *   instruction is marked MACH_TIED.
 * - A number, or an accumulator, goes in `immediate`.  A second number takes its upper 16 bits: ext and ins have the
 *   position in the lower half and the size in the upper.
 *
 * Until MIPS16 code is translated, a branch there compares with its immediate if use 1 is $zero, and release 6's bltc
 * and its kin stand for the ordered comparisons.
 *
 * The FP condition code is always $fcc0.  Like HI and LO it is implicit and is not allocated, so the selector puts each
 * reader directly after its writer. */
#ifndef HILO_MACH_INSN_H
#define HILO_MACH_INSN_H

#include "mach/registers.h"

/* Pseudo-instructions are numbered above the table's rows. */
enum {
    MACH_BEFORE_PSEUDOS = 0x7fff,
#define PSEUDO(id, name) MACH_##id,
#include "mach/pseudos.def"
#undef PSEUDO
    MACH_AFTER_PSEUDOS
};

/* The relocation operator around a symbolic operand. */
typedef enum mach_modifier {
    MOD_NONE,
    MOD_HI,
    MOD_LO,
    MOD_HIGHER,
    MOD_HIGHEST,
    MOD_GP_REL,
    MOD_GOT,
    MOD_GOT_DISP,
    MOD_GOT_PAGE,
    MOD_GOT_OFST,
    MOD_GOT_HI,
    MOD_GOT_LO,
    MOD_CALL16,
    MOD_CALL_HI,
    MOD_CALL_LO,
    MOD_TLSGD,
    MOD_TLSLDM,
    MOD_DTPREL_HI,
    MOD_DTPREL_LO,
    MOD_GOTTPREL,
    MOD_TPREL_HI,
    MOD_TPREL_LO,
    MOD_NEAR, /* in MIPS16 code: the address of a function in the same section, or of a veneer that leads to it */
    /* Only the late passes make the following.  The first six have no `reference`. */
    MOD_GP_DISP_HI, /* %hi(_gp_disp) */
    MOD_GP_DISP_LO,
    MOD_GP_OFFSET_HI, /* %hi(%neg(%gp_rel(this function))) */
    MOD_GP_OFFSET_LO,
    MOD_LOCAL_GP_HI, /* %hi(__gnu_local_gp) */
    MOD_LOCAL_GP_LO,
    MOD_DISTANCE_HI, /* %hi(the block referred to - the block whose number is the immediate) */
    MOD_DISTANCE_LO,
    MOD_PCREL_HI,
    MOD_PCREL_LO,
    MOD_WORD, /* the whole address */
    MOD_COUNT
} mach_modifier;

typedef enum mach_flag {
    MACH_TIED = 1 << 0,
    MACH_RECOMPUTABLE = 1 << 1, /* can be rematerialised anywhere, since it reads no virtual register */
    MACH_VOLATILE = 1 << 2,     /* keeps its order among memory accesses, and never runs speculatively */
    MACH_INVARIANT = 1 << 3,    /* loads what no store changes */
    MACH_FRAME = 1 << 4,        /* from the late passes: changes how the frame is unwound */
    MACH_STACK = 1 << 5,        /* likewise: accesses a slot whose address is never taken */
    MACH_IN_SLOT = 1 << 6,      /* likewise: fills the delay slot of the instruction before it */
} mach_flag;

/* What an instruction refers to: a kind in the top bits, and an index. */
typedef enum reference_kind {
    REFERS_TO_NOTHING,
    REFERS_TO_SYMBOL,  /* of the module, plus the immediate, under the modifier */
    REFERS_TO_LITERAL, /* of the function; likewise */
    REFERS_TO_TABLE,   /* of the function; likewise */
    REFERS_TO_LABEL,   /* the block of this function that has this label; likewise */
    REFERS_TO_SLOT,    /* plus the immediate, which may be large; the base operand is $sp until the frame is laid out */
    REFERS_TO_SITE,
    REFERS_TO_BLOCK, /* a branch target, once the late passes have fixed the layout */
} reference_kind;

enum { REFERENCE_KIND_SHIFT = 28, MACH_USES = 3 };

typedef struct mach_insn {
    uint16_t op;
    uint8_t modifier;
    uint8_t flags;
    mach_register def;
    mach_register uses[MACH_USES];
    int32_t immediate;
    uint32_t reference;
    uint32_t location; /* in the generic function's table */
} mach_insn;

static inline uint32_t mach_reference(reference_kind kind, uint32_t index)
{
    return (uint32_t)kind << REFERENCE_KIND_SHIFT | index;
}

static inline reference_kind mach_reference_kind(uint32_t reference)
{
    return (reference_kind)(reference >> REFERENCE_KIND_SHIFT);
}

static inline uint32_t mach_reference_index(uint32_t reference)
{
    return reference & (uint32_t)low_mask(REFERENCE_KIND_SHIFT);
}

static inline bool mach_is_pseudo(const mach_insn *insn)
{
    return insn->op > MACH_BEFORE_PSEUDOS;
}

/* The immediate of an instruction with two numbers. */
static inline int32_t mach_two_numbers(unsigned first, unsigned second)
{
    return (int32_t)(second << 16 | first);
}

#endif
