/* Encodes the stubs that stubs.h describes. */
#include "jit/stubs.h"

#include "isa/isa.h"

enum { ZERO = 0, AT = 1, V0 = 2, T9 = 25, RA = 31, HALF_BITS = 16 };

static void put(jit_pen *pen, isa_op op, int64_t a, int64_t b, int64_t c)
{
    store_integer(pen->at, isa_encode(op, (int64_t[ISA_MAX_OPERANDS]){a, b, c}), STUB_WORD, pen->target->big_endian);
    pen->at += STUB_WORD;
    pen->address += STUB_WORD;
}

static unsigned load_length(bool is_wide)
{
    return is_wide ? 6 : 2;
}

/* Loads all but the lowest 16 bits of a value, in one instruction less than the whole takes. */
static void put_upper_load(jit_pen *pen, unsigned reg, uint64_t value, bool is_wide)
{
    unsigned shift = is_wide ? 3 * HALF_BITS : HALF_BITS;
    put(pen, OP_LUI, reg, (uint16_t)(value >> shift), 0);
    while ((shift -= HALF_BITS)) {
        put(pen, OP_ORI, reg, reg, (uint16_t)(value >> shift));
        put(pen, OP_DSLL, reg, reg, HALF_BITS);
    }
}

static void put_load(jit_pen *pen, unsigned reg, uint64_t value, bool is_wide)
{
    put_upper_load(pen, reg, value, is_wide);
    put(pen, OP_ORI, reg, reg, (uint16_t)value);
}

static bool has_load_delay(const target *target)
{
    return target->cpu->architecture == ARCH_MIPS1;
}

static void put_jump_register(jit_pen *pen, unsigned reg)
{
    put(pen, target_has(pen->target, HAS_RELEASE6) ? OP_JR_R6 : OP_JR, reg, 0, 0);
    put(pen, OP_NOP, 0, 0, 0);
}

unsigned jit_far_jump_size(const target *target)
{
    return STUB_WORD * (load_length(abi_has_wide_pointers(target->abi)) + 2);
}

void jit_put_far_jump(jit_pen *pen, uint64_t destination)
{
    put_load(pen, T9, destination, abi_has_wide_pointers(pen->target->abi));
    put_jump_register(pen, T9);
}

unsigned jit_indirect_jump_size(const target *target)
{
    return jit_far_jump_size(target) + STUB_WORD * has_load_delay(target) + target_pointer_size(target);
}

void jit_put_indirect_jump(jit_pen *pen, uint64_t destination)
{
    bool is_wide = abi_has_wide_pointers(pen->target->abi);
    unsigned size = target_pointer_size(pen->target);
    uint64_t cell = pen->address + jit_indirect_jump_size(pen->target) - size;
    int64_t offset = sign_extend(cell, HALF_BITS);
    put_upper_load(pen, T9, cell - (uint64_t)offset, is_wide);
    put(pen, is_wide ? OP_LD : OP_LW, T9, offset, T9);
    if (has_load_delay(pen->target))
        put(pen, OP_NOP, 0, 0, 0);
    put_jump_register(pen, T9);
    store_integer(pen->at, destination, size, pen->target->big_endian);
}

unsigned jit_return_size(const target *target)
{
    return STUB_WORD * (load_length(abi_has_wide_registers(target->abi)) + 2);
}

void jit_put_return(jit_pen *pen, int64_t result)
{
    uint8_t *end = pen->at + jit_return_size(pen->target);
    put_load(pen, V0, (uint64_t)result, !fits_signed(result, 32));
    put_jump_register(pen, RA);
    while (pen->at < end)
        put(pen, OP_NOP, 0, 0, 0);
}

unsigned jit_check_size(const target *target)
{
    return STUB_WORD * (6 + has_load_delay(target)) + jit_return_size(target);
}

/* The branch goes straight to the function if it can, and else to a jump after the return. */
void jit_put_check(jit_pen *pen, const jit_check *check, uint64_t function)
{
    put(pen, OP_LW, AT, check->offset, check->base);
    if (has_load_delay(pen->target))
        put(pen, OP_NOP, 0, 0, 0);
    put(pen, OP_ADDIU, AT, AT, -1);
    int64_t distance = (int64_t)(function - pen->address) - STUB_WORD;
    put(pen, OP_BGEZ, AT, fits_signed(distance, 18) ? distance : STUB_WORD + jit_return_size(pen->target), 0);
    put(pen, OP_SW, AT, check->offset, check->base);
    jit_put_return(pen, check->result);
    put(pen, OP_J, (int64_t)(function & low_mask(JIT_REGION_BITS)), 0, 0);
    put(pen, OP_NOP, ZERO, 0, 0);
}
