/* The calling conventions: where each argument and result lives, and which registers a call preserves.
 *
 * Arguments lie in a row of word-sized slots, of which the first travel in registers.  Callers, callees and library
 * calls all walk that row with one cursor, a scalar at a time. */
#ifndef HILO_ABI_ABI_H
#define HILO_ABI_ABI_H

#include "target/target.h"
#include "target/type.h"

typedef enum convention_option {
    CONVENTION_VARIADIC = 1 << 0,
    CONVENTION_AS_GCC = 1 << 1,  /* where GCC and LLVM differ */
    CONVENTION_PRIVATE = 1 << 2, /* all callers are known, so o32 may use more registers */
} convention_option;

typedef struct abi_cursor {
    const target *target;
    uint32_t options;
    uint32_t slot;           /* the next free one */
    uint32_t floats;         /* FP registers used, where they are counted apart from the slots */
    uint32_t register_slots; /* how many slots have registers */
    uint32_t first_register;
    bool has_integers;
} abi_cursor;

/* Where one scalar lives: in FP registers, or as an integer in `count` slots, in the order of memory. */
typedef struct abi_place {
    uint8_t registers[2]; /* numbered from 32; a binary128 takes both.  0 for none. */
    uint32_t slot, count;
} abi_place;

abi_cursor abi_arguments(const target *target, uint32_t options);
abi_place abi_next_argument(abi_cursor *cursor, type_id scalar, bool is_named);
abi_place abi_next_bytes(abi_cursor *cursor, uint32_t size, uint32_t alignment);
/* Whether GCC passes a complex number that comes next as its bytes, which for floats take one slot. */
bool abi_packs_complex(const abi_cursor *cursor, bool is_named);

abi_cursor abi_results(const target *target, uint32_t options);
/* `is_member` marks the members of a C structure. */
abi_place abi_next_result(abi_cursor *cursor, type_id scalar, bool is_member);
/* Whether the results so far all found registers.  If not, the caller passes an address for them. */
bool abi_results_fit(const abi_cursor *cursor);

/* The general register of a slot, or 0 if it is on the stack. */
static inline unsigned abi_slot_register(const abi_cursor *cursor, uint32_t slot)
{
    return slot < cursor->register_slots ? cursor->first_register + slot : 0;
}

/* The home of a slot, from $sp at the call.  It is negative for a register that the caller reserves no room for. */
int32_t abi_slot_offset(const abi_cursor *cursor, uint32_t slot);
/* The room that the caller reserves for the arguments so far. */
uint32_t abi_stack_size(const abi_cursor *cursor);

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
