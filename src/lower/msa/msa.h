/* The layout of vectors in MSA registers, and the interface of the files that lower them.
 *
 * Each lane occupies a cell: an element of a register, which may be wider than the lane.  Lane 0 lies at the low end of
 * the first register in both byte orders.  There are three kinds of vector:
 * - A full vector has a multiple of 128 bits, and cells exactly as wide as its lanes.
 * - A short vector of four or eight integers has cells wide enough to fill one register.  For example, <4 x i8> has
 *   32-bit cells.  Their high bits are unspecified, like those of a narrow scalar.
 * - A mask, which is a vector of i1, has such cells too, or bytes if it has more than 16 lanes.  Each cell is all ones
 *   or all zeros. */
#ifndef HILO_LOWER_MSA_MSA_H
#define HILO_LOWER_MSA_MSA_H

#include "lower/legalise/packed.h"
#include "lower/msa/rows.h"

/* registers.c: values of one register. */
ir_value msa_constant(legaliser *self, msa_bits bits);
ir_value msa_uniform(legaliser *self, msa_format format, int64_t value);
ir_value msa_unary(legaliser *self, isa_op op, ir_value source, int32_t number);
ir_value msa_binary(legaliser *self, isa_op op, ir_value first, ir_value second);
ir_value msa_ternary(legaliser *self, isa_op op, ir_value first, ir_value second, ir_value third);
/* An integer operation, in its form with an immediate if that serves. */
ir_value msa_integer(legaliser *self, isa_op byte_row, msa_format format, ir_value left, ir_value right);
ir_value msa_not(legaliser *self, ir_value value);
ir_value msa_choose(legaliser *self, ir_value mask, ir_value if_set, ir_value if_clear);
/* Moves each byte to the index that differs from its own in the bits of `flips`. */
ir_value msa_flip(legaliser *self, ir_value value, unsigned flips);
/* 1 if the branch, a bz or bnz, would be taken on this value; else 0. */
ir_value msa_test(legaliser *self, isa_op branch, ir_value value);

/* lanes.c: the layout, single lanes and memory. */
unsigned msa_cell_width(type_id type); /* 0 if MSA does not hold the type */
/* A narrow integer comes extended as asked, unless it is known without an instruction. */
run msa_lane(legaliser *self, run vector, unsigned lane, bool is_signed);
void msa_place(legaliser *self, run vector, unsigned lane, run value);
ir_value msa_splat(legaliser *self, type_id type, run value);
run msa_lane_at(legaliser *self, run vector, run index, bool is_signed);
run msa_with_lane_at(legaliser *self, run vector, run value, run index);
run msa_load(legaliser *self, memory_place place, type_id type);
void msa_store(legaliser *self, memory_place place, run value);

/* convert.c */
run msa_extended(legaliser *self, run value, bool is_signed); /* the full vector of its cells */
run msa_resize(legaliser *self, run value, type_id type, bool is_signed);
run msa_convert(legaliser *self, ir_op op, run value, type_id type);
/* Between two full vectors, or between a short one and the integer of its bits. */
run msa_bitcast(legaliser *self, run value, type_id type);
/* Between the cells of a short vector, and cells as wide as its lanes at the low end of a register. */
ir_value msa_gather(legaliser *self, run value);
run msa_spread(legaliser *self, ir_value gathered, type_id type);

/* masks.c.  These may give no_result(). */
run msa_mask_to_bits(legaliser *self, run mask);
run msa_mask_from_bits(legaliser *self, run bits, type_id mask);
run msa_compare_mask(legaliser *self, const ir_node *compare); /* of its bits, with none or all */

/* These have a file each. */
run msa_operation(legaliser *self, const ir_node *node, const run *operands);
run msa_shuffle(legaliser *self, const ir_node *node, const run *operands);
run msa_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments);
run msa_builtin(builtin_call *call);

static inline msa_format msa_format_for(unsigned width)
{
    return (msa_format)trailing_zeros(width / 8);
}

static inline msa_format msa_format_of(type_id type)
{
    return msa_format_for(msa_cell_width(type));
}

static inline bool msa_is_full(type_id type)
{
    return msa_cell_width(type) == type_width(type);
}

static inline bool msa_is_mask(type_id type)
{
    return type_width(type) == 1;
}

/* Whether MSA has arithmetic for these lanes of floating point. */
static inline bool msa_is_real(type_id type)
{
    return type_lane(type) == TYPE_F32 || type_lane(type) == TYPE_F64;
}

/* The full vector of integers that has the same cells. */
static inline type_id msa_cells_type(type_id type)
{
    return type_vector(type_integer(msa_cell_width(type)), type_lanes(type));
}

#define FOR_EACH_PART(index, self, value)                                                                              \
    for (uint32_t index = 0, index##_count = count_parts(self, (value).type); (index) < index##_count; (index)++)

#endif
