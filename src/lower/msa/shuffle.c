/* Lowers shuffles of MSA vectors.  Each register of the result takes one instruction if its lanes come from at most two
 * registers.  An instruction with a fixed pattern is used if one fits, and otherwise vshf with a table of indices. */
#include "lower/msa/msa.h"

/* Where each cell of one register comes from.  The source of a cell that does not matter is NONE. */
typedef struct lane_sources {
    msa_format format;
    ir_value sources[MSA_BYTES];
    uint8_t cells[MSA_BYTES];
} lane_sources;

/* Patterns number the cells of two registers through: wt's and then ws's, or for sldi ws's and then wd's. */
typedef struct pattern {
    uint8_t cells[MSA_BYTES];
} pattern;

/* Finds the two registers, in the pattern's order, from which it gives what is wished. */
static bool fits(const lane_sources *wanted, const pattern *shape, ir_value *pair)
{
    unsigned count = msa_cell_count(wanted->format);
    pair[0] = pair[1] = NONE;
    for (unsigned i = 0; i < count; i++) {
        if (wanted->sources[i] == NONE)
            continue;
        ir_value *source = &pair[shape->cells[i] / count];
        if (shape->cells[i] % count != wanted->cells[i] || (*source != NONE && *source != wanted->sources[i]))
            return false;
        *source = wanted->sources[i];
    }
    for (unsigned i = 0; i < 2; i++)
        pair[i] = pair[i] == NONE ? pair[1 - i] : pair[i];
    return true;
}

static unsigned interleaved_cell(isa_op byte_row, unsigned index, unsigned count)
{
    unsigned side = index % 2 * count;
    switch (byte_row) {
    case OP_MSA_PCKEV_B: return 2 * index;
    case OP_MSA_PCKOD_B: return 2 * index + 1;
    case OP_MSA_ILVL_B: return side + (count + index) / 2;
    case OP_MSA_ILVR_B: return side + index / 2;
    case OP_MSA_ILVEV_B: return side + (index & ~1U);
    default: return side + (index | 1);
    }
}

static ir_value by_interleaving(legaliser *self, const lane_sources *wanted)
{
    static const uint16_t rows[] = {OP_MSA_ILVR_B,  OP_MSA_ILVL_B,  OP_MSA_ILVEV_B,
                                    OP_MSA_ILVOD_B, OP_MSA_PCKEV_B, OP_MSA_PCKOD_B};
    unsigned count = msa_cell_count(wanted->format);
    for (size_t row = 0; row < COUNT_OF(rows); row++) {
        pattern shape = {{0}};
        ir_value pair[2];
        for (unsigned i = 0; i < count; i++)
            shape.cells[i] = (uint8_t)interleaved_cell(rows[row], i, count);
        if (fits(wanted, &shape, pair))
            return msa_binary(self, msa_row(rows[row], wanted->format), pair[1], pair[0]);
    }
    return NONE;
}

/* `first` is a cell that matters. */
static ir_value by_sliding(legaliser *self, const lane_sources *wanted, unsigned first)
{
    unsigned count = msa_cell_count(wanted->format);
    unsigned distance = (wanted->cells[first] + count - first) % count;
    pattern shape = {{0}};
    ir_value pair[2];
    for (unsigned i = 0; i < count; i++)
        shape.cells[i] = (uint8_t)(i + distance);
    if (!fits(wanted, &shape, pair))
        return NONE;
    if (!distance)
        return pair[0];
    return pure_insn(self, TYPE_VECTOR, OP_MSA_SLDI_B, (int32_t)(distance << wanted->format),
                     (const ir_value[]){pair[1], pair[0]}, 2);
}

static ir_value by_splat(legaliser *self, const lane_sources *wanted, unsigned first)
{
    pattern shape;
    ir_value pair[2];
    memset(shape.cells, wanted->cells[first], sizeof shape.cells);
    if (!fits(wanted, &shape, pair))
        return NONE;
    isa_op splat = msa_row(OP_MSA_SPLATI_B, wanted->format);
    isa_op maker = ir_row_of(legal_node(self->builder, pair[0]));
    if (maker == splat || maker == msa_row(OP_MSA_FILL_B, wanted->format))
        return pair[0];
    return msa_unary(self, splat, pair[0], wanted->cells[first]);
}

/* shf arranges each group of four cells in the same way. */
static ir_value by_groups(legaliser *self, const lane_sources *wanted)
{
    unsigned count = msa_cell_count(wanted->format);
    unsigned order = 0;
    pattern shape = {{0}};
    ir_value pair[2];
    for (unsigned i = 0; i < count; i++)
        order |= wanted->sources[i] == NONE ? 0 : wanted->cells[i] % 4U << 2 * (i % 4);
    for (unsigned i = 0; i < count; i++)
        shape.cells[i] = (uint8_t)((i & ~3U) | (order >> 2 * (i % 4) & 3));
    if (wanted->format == FORMAT_D || !fits(wanted, &shape, pair))
        return NONE;
    return msa_unary(self, msa_row(OP_MSA_SHF_B, wanted->format), pair[0], (int32_t)order);
}

/* The same wish for cells of twice the size, if they move in pairs. */
static bool pair_up(const lane_sources *narrow, lane_sources *wide)
{
    if (narrow->format == FORMAT_D)
        return false;
    *wide = (lane_sources){.format = narrow->format + 1};
    memset(wide->sources, 0xff, sizeof wide->sources);
    for (unsigned i = 0; i < msa_cell_count(narrow->format); i++) {
        if (narrow->sources[i] == NONE)
            continue;
        bool differs = wide->sources[i / 2] != narrow->sources[i] || wide->cells[i / 2] != narrow->cells[i] / 2;
        if (narrow->cells[i] % 2 != i % 2 || (wide->sources[i / 2] != NONE && differs))
            return false;
        wide->sources[i / 2] = narrow->sources[i];
        wide->cells[i / 2] = narrow->cells[i] / 2;
    }
    return true;
}

static ir_value by_fixed_pattern(legaliser *self, const lane_sources *wanted)
{
    unsigned first = 0;
    while (first < msa_cell_count(wanted->format) && wanted->sources[first] == NONE)
        first++;
    if (first == msa_cell_count(wanted->format))
        return legal_floating(self->builder, (ir_node){.op = IR_UNDEFINED, .type = TYPE_VECTOR});
    /* sldi overwrites an operand, so it comes last unless there is nothing to move. */
    ir_value result = wanted->cells[first] == first ? by_sliding(self, wanted, first) : NONE;
    result = result != NONE ? result : by_splat(self, wanted, first);
    result = result != NONE ? result : by_groups(self, wanted);
    result = result != NONE ? result : by_interleaving(self, wanted);
    lane_sources wide;
    if (result == NONE && pair_up(wanted, &wide))
        result = by_fixed_pattern(self, &wide);
    return result != NONE ? result : by_sliding(self, wanted, first);
}

static ir_value by_table(legaliser *self, const lane_sources *wanted)
{
    unsigned count = msa_cell_count(wanted->format);
    ir_value pair[2] = {NONE, NONE};
    msa_bits table = {{0}};
    for (unsigned i = 0; i < count; i++) {
        if (wanted->sources[i] == NONE)
            continue;
        unsigned side = pair[0] != NONE && pair[0] != wanted->sources[i];
        if (pair[side] != NONE && pair[side] != wanted->sources[i])
            return NONE;
        pair[side] = wanted->sources[i];
        msa_set_cell(&table, wanted->format, i, side * count + wanted->cells[i]);
    }
    return msa_ternary(self, msa_row(OP_MSA_VSHF_B, wanted->format), msa_constant(self, table), pair[pair[1] != NONE],
                       pair[0]);
}

/* The index that the mask has for a lane, or UINT64_MAX. */
static uint64_t index_for(const legaliser *self, const ir_node *shuffle, unsigned lane)
{
    const ir_node *index = ir_node_at(self->source, shuffle->c);
    if (index->op == IR_BUILD)
        index = ir_node_at(self->source, ir_list_of(self->source, index)[lane]);
    return index->op == IR_CONSTANT ? (uint64_t)ir_constant_of(index) : index->op == IR_ZERO ? 0 : UINT64_MAX;
}

static lane_sources sources_for(const legaliser *self, const ir_node *node, const run *sources, msa_format format,
                                uint32_t index)
{
    unsigned count = msa_cell_count(format);
    unsigned lanes = type_lanes(sources[0].type);
    lane_sources wanted = {.format = format};
    for (unsigned i = 0, lane = index * count; i < count; i++, lane++) {
        uint64_t from = lane < type_lanes(node->type) ? index_for(self, node, lane) : UINT64_MAX;
        ir_value source = from < 2 * (uint64_t)lanes ? part(self, sources[from / lanes], from % lanes / count) : NONE;
        wanted.sources[i] = source != NONE && legal_node(self->builder, source)->op != IR_UNDEFINED ? source : NONE;
        wanted.cells[i] = (uint8_t)(from % lanes % count);
    }
    return wanted;
}

run msa_shuffle(legaliser *self, const ir_node *node, const run *operands)
{
    /* Where a short vector meets cells of another size, both work with cells as wide as their lanes. */
    bool is_gathered = msa_cell_width(node->type) != msa_cell_width(operands[0].type);
    if (is_gathered && msa_is_mask(node->type))
        return no_result();
    run sources[2] = {operands[0], operands[1]};
    for (unsigned i = 0; i < 2 && is_gathered && !msa_is_full(sources[i].type); i++)
        sources[i] = run_of(self, sources[i].type, msa_gather(self, sources[i]));
    msa_format format = is_gathered ? msa_format_for(type_width(node->type)) : msa_format_of(node->type);
    run result = run_new(self, node->type);
    FOR_EACH_PART (i, self, result) {
        lane_sources wanted = sources_for(self, node, sources, format, i);
        ir_value value = by_fixed_pattern(self, &wanted);
        value = value != NONE ? value : by_table(self, &wanted);
        if (value == NONE)
            return no_result();
        set_part(self, result, i, value);
    }
    return is_gathered && !msa_is_full(node->type) ? msa_spread(self, part(self, result, 0), node->type) : result;
}
