/* What the machine form needs for microMIPS and MIPS16: the registers that short instructions can name, the sizes of
 * instructions, and the packing of the few instructions (register lists, movep) whose operands do not fit the usual
 * fields of a mach_insn. */
#ifndef HILO_MACH_COMPRESSED_H
#define HILO_MACH_COMPRESSED_H

#include "isa/isa.h"
#include "mach/function.h"

/* The eight that 16-bit instructions can name: $v0 to $a3, $s0 and $s1. */
#define COMPACT_REGISTERS ((register_set)0x300fc)

static inline bool mach_is_compact(mach_register reg)
{
    return COMPACT_REGISTERS >> reg & 1;
}

/* How many times the reach of a near call is halved, compared with that of standard code. */
static inline unsigned mach_near_shortfall(encoding encoding)
{
    return encoding == ENCODING_MIPS16 ? 2 : encoding == ENCODING_MICROMIPS;
}

/* A float code describes the arguments that are passed in FP registers, of which there are at most two.  Each takes two
 * bits, and the first argument has the lowest. */
enum { FLOAT_CODE_SINGLE = 1, FLOAT_CODE_DOUBLE = 2, FLOAT_CODE_BITS = 2 };

/* Makes a SAVE or RESTORE, which transfers several registers (all numbered $s0 or higher) and changes $sp by `step`.
 * The save area ends `top` bytes above the lower of the two values of $sp. */
static inline mach_insn mach_group(unsigned op, register_set registers, uint32_t top, uint32_t step)
{
    return (mach_insn){.op = (uint16_t)op,
                       .def = step ? REG_SP : REG_ZERO,
                       .uses = {REG_SP},
                       .immediate = mach_two_numbers(top, step),
                       .reference = (uint32_t)(registers >> REG_S0)};
}

static inline register_set mach_grouped_registers(const mach_insn *group)
{
    return (register_set)group->reference << REG_S0;
}

/* MIPS16's save may also store the arguments from $a0 up to its use 1, in the room that the caller leaves for them. */
static inline register_set mach_homed_arguments(const mach_insn *group)
{
    return low_mask(group->uses[1] + 1) & ~low_mask(REG_A0);
}

static inline uint32_t mach_group_top(const mach_insn *group)
{
    return (uint32_t)group->immediate & UINT16_MAX;
}

static inline uint32_t mach_group_step(const mach_insn *group)
{
    return (uint32_t)group->immediate >> 16;
}

/* The immediate of lwm, swm, save and restore: their registers, and their offset or the frame's size. */
static inline int32_t mach_pack_list(register_set registers, uint32_t number)
{
    return mach_two_numbers(number, (unsigned)(registers >> REG_S0));
}

/* Whether the instruction is one of those four, or movep, which keeps its second result in use 2. */
static inline bool mach_is_packed(const mach_insn *insn)
{
    unsigned op = insn->op;
    return op >= OP_MM_NOP16 && (op == OP_MM_MOVEP || op == OP_MM_LWM16 || op == OP_MM_SWM16 || op == OP_MM_LWM ||
                                 op == OP_MM_SWM || (op >= OP_M16_RESTORE && op <= OP_M16_SAVE_X));
}

/* If the instruction is packed, stores the value of each operand and returns true. */
static inline bool mach_packed_values(const mach_insn *insn, int64_t *values)
{
    if (!mach_is_packed(insn))
        return false;
    uint32_t registers = (uint32_t)insn->immediate & ~(uint32_t)UINT16_MAX, number = insn->immediate & UINT16_MAX;
    if (insn->op == OP_MM_MOVEP)
        memcpy(values, (int64_t[]){insn->def, insn->uses[2], insn->uses[0], insn->uses[1]}, 4 * sizeof *values);
    else if (isa_encoding(insn->op) == ENCODING_MIPS16)
        values[0] = isa_save_list((uint32_t)mach_homed_arguments(insn), number, registers);
    else
        memcpy(values, (int64_t[]){registers, number, insn->uses[0]}, 3 * sizeof *values);
    return true;
}

/* The registers that a row writes besides its `def`. */
static inline register_set mach_further_writes(const mach_insn *insn)
{
    if (insn->op == OP_MM_MOVEP || insn->op == OP_MM_LWP)
        return BIT(insn->op == OP_MM_LWP ? insn->def + 1 : insn->uses[2]);
    return mach_is_packed(insn) && isa_has(insn->op, ISA_LOADS) ? (uint32_t)insn->immediate & ~(uint32_t)UINT16_MAX : 0;
}

static inline bool mach_is_data(const mach_insn *insn)
{
    return insn->op == MACH_ALIGN || insn->op == MACH_WORD || insn->op == MACH_HALF;
}

/* The value of a WORD or HALF that refers to a block. */
static inline int64_t mach_block_distance(const mach_function *function, const mach_insn *data)
{
    const mach_block *blocks = function->blocks.items;
    return (int64_t)blocks[mach_reference_index(data->reference)].offset + 1 - blocks[data->immediate].offset;
}

/* The bytes that a part of finished code takes at this offset, unless it is inline assembly. */
static inline uint32_t mach_size_at(const mach_insn *insn, uint32_t offset)
{
    if (!mach_is_pseudo(insn))
        return isa_size(insn->op);
    return insn->op == MACH_WORD ? 4 : insn->op == MACH_HALF ? 2 : insn->op == MACH_ALIGN ? offset % 4 : 0;
}

/* The offset from which a row at this offset counts the distance to a block.  A load in the slot of MIPS16's jal counts
 * from the jal. */
static inline uint32_t mach_relative_base(const mach_insn *insn, uint32_t offset)
{
    if (isa_has(insn->op, ISA_TRANSFERS))
        return offset + isa_size(insn->op);
    return (offset - (insn->flags & MACH_IN_SLOT ? isa_size(OP_M16_JAL) : 0)) & ~3U;
}

#endif
