/* Definitions for MSA that the legaliser and the selector share: element formats, the order of MSA's rows in the
 * instruction table, and vector constants. */
#ifndef HILO_LOWER_MSA_ROWS_H
#define HILO_LOWER_MSA_ROWS_H

#include "isa/isa.h"
#include "legal/builder.h"

enum { MSA_BITS = 128, MSA_BYTES = MSA_BITS / 8 };

/* The size of the cells that an instruction divides a register into: the logarithm of their bytes. */
typedef enum msa_format { FORMAT_B, FORMAT_H, FORMAT_W, FORMAT_D } msa_format;

/* The rows of one operation follow each other by format.  Accesses and branches lie further apart. */
enum { MSA_ROW_STEP = OP_MSA_ADDV_H - OP_MSA_ADDV_B, MSA_ACCESS_STEP = OP_MSA_LD_H - OP_MSA_LD_B };

/* A load or store of a vector has its format above the ir_access in its variant. */
enum { MSA_ACCESS_FORMAT_SHIFT = 4 };

static inline unsigned msa_width(msa_format format)
{
    return 8U << format;
}

static inline unsigned msa_cell_count(msa_format format)
{
    return MSA_BYTES >> format;
}

static inline isa_op msa_row(isa_op byte_row, msa_format format)
{
    return (isa_op)(byte_row + MSA_ROW_STEP * format);
}

static inline isa_op msa_float_row(isa_op word_row, msa_format format)
{
    return (isa_op)(word_row + MSA_ROW_STEP * (format - FORMAT_W));
}

static inline isa_op msa_access_row(isa_op byte_row, msa_format format)
{
    return (isa_op)(byte_row + MSA_ACCESS_STEP * format);
}

/* Whether the row belongs to the operation with this byte row, and if so in which format. */
static inline bool msa_is_row_of(isa_op op, isa_op byte_row, unsigned step, msa_format *format)
{
    unsigned distance = (unsigned)op - byte_row;
    *format = (msa_format)(distance / step % (FORMAT_D + 1));
    return distance == *format * step;
}

/* The contents of a register, the low half first. */
typedef struct msa_bits {
    uint64_t halves[2];
} msa_bits;

static inline uint64_t msa_cell(msa_bits bits, msa_format format, unsigned index)
{
    unsigned position = index * msa_width(format);
    return bits.halves[position / 64] >> position % 64 & low_mask(msa_width(format));
}

static inline void msa_set_cell(msa_bits *bits, msa_format format, unsigned index, uint64_t value)
{
    unsigned position = index * msa_width(format);
    uint64_t mask = low_mask(msa_width(format)) << position % 64;
    bits->halves[position / 64] = (bits->halves[position / 64] & ~mask) | (value << position % 64 & mask);
}

static inline uint64_t msa_repeated(msa_format format, uint64_t value)
{
    uint64_t mask = low_mask(msa_width(format));
    return (value & mask) * (UINT64_MAX / mask);
}

static inline bool msa_is_uniform(msa_bits bits, msa_format format)
{
    return bits.halves[0] == bits.halves[1] && bits.halves[0] == msa_repeated(format, bits.halves[0]);
}

static inline bool msa_is_constant(const legal_builder *builder, const ir_node *node, msa_bits *bits)
{
    bool has_halves = node->op == IR_VECTOR_CONSTANT;
    for (unsigned i = 0; i < 2; i++)
        bits->halves[i] = (uint64_t)ir_constant_of(has_halves ? legal_node(builder, node->operands[i]) : node);
    return has_halves || node->op == IR_CONSTANT;
}

#endif
