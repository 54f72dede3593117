/* The registers that code may allocate, and those of them that a call preserves. */
#include "abi/abi.h"

static uint64_t float_registers(const target *target)
{
    const uint64_t all = ~low_mask(32);
    const uint64_t even = all & 0x5555555555555555;
    if (target->float_abi == FLOAT_SOFT)
        return 0;
    return !target->abi->has_fpr_modes || (target->fpr_mode == FPR_64 && target->odd_singles) ? all : even;
}

uint64_t abi_allocatable(const target *target)
{
    /* $2 to $25, $fp and $ra. */
    const uint64_t general = 0xc3fffffc;
    uint64_t floats = float_registers(target), unused = ~floats & ~low_mask(32);
    /* An odd FP register that is never allocated may still be half of a double. */
    return (general | floats) & ~(target->fixed_registers | (target->fixed_registers & unused) >> 1);
}

uint64_t abi_callee_saved(const target *target)
{
    /* $16 to $23, and $fp. */
    const uint64_t general = 0x40ff0000;
    uint64_t floats = target->abi->saved_floats;
    uint64_t saved = (general | floats << 32 | target->call_saved_registers) & ~target->call_used_registers;
    return saved & (low_mask(32) | float_registers(target));
}
