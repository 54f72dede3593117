/* The calling conventions: where each argument and result lives, and which registers a call preserves.
 *
 * Arguments lie in a row of word-sized slots, of which the first few travel in registers.  Callers, callees and calls
 * of the runtime library all walk that row with a cursor, one scalar at a time, so they cannot disagree.  The ABI's row
 * in src/target/abis.c names the classifier that decides which scalars go in FP registers instead. */
#ifndef HILO_ABI_ABI_H
#define HILO_ABI_ABI_H

#include "target/target.h"
#include "target/type.h"

typedef enum convention_option {
    CONVENTION_VARIADIC = 1 << 0,
    CONVENTION_AS_GCC = 1 << 1,  /* follow GCC where it differs from LLVM */
    CONVENTION_PRIVATE = 1 << 2, /* all callers are known, so o32 and o64 may use more registers */
    CONVENTION_PADDED = 1 << 3,  /* the signature is as clang wrote it, and may have arguments that are only padding */
} convention_option;

/* What C's rules need to know of a scalar beyond its type. */
typedef struct abi_role {
    bool is_named;  /* it is not one of the arguments that `...` stands for */
    bool is_member; /* it is a piece of a structure, a union or a complex argument */
} abi_role;

typedef struct abi_cursor {
    const target *target;
    abi_classifier classifier;
    uint32_t options;
    uint32_t slot;           /* the next free slot */
    uint32_t floats;         /* the FP registers used so far, where they are counted apart from the slots */
    uint32_t register_slots; /* how many slots have registers */
    uint32_t first_register; /* the register of slot 0 */
    bool has_integers;       /* some argument so far was not passed in an FP register */
    bool needs_memory;       /* some result so far is of a kind that is never returned in registers */
} abi_cursor;

/* Where one scalar lives: in FP registers, or as an integer in `count` slots, in the order of memory. */
typedef struct abi_place {
    uint8_t registers[2]; /* numbered from 32, or 0 for none; a binary128 takes both */
    uint32_t slot, count;
} abi_place;

abi_cursor abi_arguments(const target *target, uint32_t options);
abi_place abi_next_argument(abi_cursor *cursor, type_id scalar, abi_role role);
/* The slots for an aggregate that is passed as its bytes. */
abi_place abi_next_bytes(abi_cursor *cursor, uint32_t size, uint32_t alignment);
/* Whether GCC would pass a complex number that came next as its bytes, so that two floats share one slot. */
bool abi_packs_complex(const abi_cursor *cursor, bool is_named);

abi_cursor abi_results(const target *target, uint32_t options);
abi_place abi_next_result(abi_cursor *cursor, type_id scalar, abi_role role);
/* Whether the results so far all found registers.  If not, the caller passes an address for them. */
bool abi_results_fit(const abi_cursor *cursor);

/* The general register of a slot, or 0 if the slot is on the stack. */
static inline unsigned abi_slot_register(const abi_cursor *cursor, uint32_t slot)
{
    return slot < cursor->register_slots ? cursor->first_register + slot : 0;
}

/* The offset of a slot from $sp at the call.  It is negative for a register that the caller reserves no room for. */
int32_t abi_slot_offset(const abi_cursor *cursor, uint32_t slot);
/* The bytes of stack that the caller reserves for the arguments so far. */
uint32_t abi_stack_size(const abi_cursor *cursor);

/* Where a scalar of this type lies within its stack slot.  On a big-endian machine an integer lies at the end, as if it
 * had been extended.  A float lies at the start, except under o64. */
uint32_t abi_offset_in_slot(const target *target, type_id scalar);

/* Whether the ABI aligns some arguments to two slots. */
static inline bool abi_aligns_arguments(const target *target)
{
    return target_stack_alignment(target) > target_word_size(target);
}

/* Whether values of this scalar type live in FP registers. */
static inline bool abi_is_hard_float(const target *target, type_id type)
{
    return (type == TYPE_F32 && target->float_abi != FLOAT_SOFT) ||
           (type == TYPE_F64 && target->float_abi == FLOAT_HARD);
}

/* Sets of registers, with the FP ones from bit 32. */
uint64_t abi_allocatable(const target *target);
uint64_t abi_callee_saved(const target *target);

#endif
