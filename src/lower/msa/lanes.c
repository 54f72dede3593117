/* Inserts and extracts the lanes of MSA vectors, and loads and stores whole vectors.
 *
 * An extraction looks through the insertions that built the vector, and inserting a constant into a constant gives a
 * constant.  So a vector that is built and used only lane by lane never occupies an MSA register. */
#include "lower/msa/msa.h"

unsigned msa_cell_width(type_id type)
{
    unsigned width = type_width(type);
    unsigned lanes = type_lanes(type);
    if (!lanes || !is_power_of_two(width) || width > 64 || (width > 1 && width < 8))
        return 0;
    if (width == 1 && lanes % MSA_BYTES == 0)
        return 8;
    if (width > 1 && type_bits(type) % MSA_BITS == 0)
        return width;
    bool is_short = type_is_integer(type) && type_bits(type) < MSA_BITS;
    return is_short && (lanes == 4 || lanes == 8 || (lanes == 2 && width == 1)) ? MSA_BITS / lanes : 0;
}

/* Where the parts of a lane lie.  A doubleword takes two cells if general registers have only words. */
typedef struct position {
    uint32_t part;
    msa_format format;
    unsigned cell, count;
} position;

static position position_of(legaliser *self, type_id type, unsigned lane)
{
    msa_format format = msa_format_of(type);
    position where = {lane / msa_cell_count(format), format, lane % msa_cell_count(format), 1};
    if (format == FORMAT_D && self->word == TYPE_I32 && type_is_integer(type))
        where = (position){where.part, FORMAT_W, 2 * where.cell, 2};
    return where;
}

static type_id cell_type(const legaliser *self, type_id type, position where)
{
    return msa_is_real(type) ? type_lane(type) : where.format == FORMAT_D ? self->word : TYPE_I32;
}

/* The scalar of this type that a cell was given, or NONE; then `vector` is the earliest value with the same cell. */
static ir_value known_cell(legaliser *self, ir_value *vector, msa_format format, unsigned cell, type_id type)
{
    legal_builder *builder = self->builder;
    bool is_float = type_is_float(type);
    for (unsigned depth = 0; depth <= MSA_BYTES; depth++) {
        const ir_node *node = legal_node(builder, *vector);
        msa_bits bits;
        if (node->op == IR_UNDEFINED)
            return legal_floating(builder, (ir_node){.op = IR_UNDEFINED, .type = type});
        if (msa_is_constant(builder, node, &bits))
            return legal_constant(builder, type, (int64_t)msa_cell(bits, format, cell));
        if (ir_row_of(node) == msa_row(is_float ? OP_MSA_SPLATI_B : OP_MSA_FILL_B, format))
            return legal_type(builder, node->a) == type ? node->a : NONE;
        if (ir_row_of(node) != msa_row(is_float ? OP_MSA_INSVE_B : OP_MSA_INSERT_B, format))
            break;
        if ((unsigned)ir_number_of(node) == cell)
            return legal_type(builder, node->b) == type ? node->b : NONE;
        *vector = node->a;
    }
    return NONE;
}

static ir_value read_cell(legaliser *self, ir_value vector, position where, type_id type, bool is_signed)
{
    ir_value value = known_cell(self, &vector, where.format, where.cell, type);
    if (value != NONE)
        return value;
    unsigned width = msa_width(where.format);
    isa_op op = type_is_float(type) ? OP_MSA_SPLATI_B : is_signed || width >= 32 ? OP_MSA_COPY_S_B : OP_MSA_COPY_U_B;
    value = pure_insn(self, type, msa_row(op, where.format), (int32_t)where.cell, &vector, 1);
    if (width < 32) {
        legal_facts *facts = &self->builder->facts.items[value];
        facts->zeros = is_signed ? 0 : ~low_mask(width);
        facts->sign_bits = 64 - width + is_signed;
    }
    return value;
}

run msa_lane(legaliser *self, run vector, unsigned lane, bool is_signed)
{
    position where = position_of(self, vector.type, lane);
    type_id type = cell_type(self, vector.type, where);
    run result = run_new(self, type_lane(vector.type));
    for (uint32_t i = 0; i < count_parts(self, result.type); i++, where.cell++) {
        ir_value value = read_cell(self, part(self, vector, where.part), where, type, is_signed);
        set_part(self, result, i,
                 msa_is_mask(vector.type) ? legal_resize(self->builder, value, TYPE_I32, true) : value);
    }
    return result;
}

static ir_value fill(legaliser *self, msa_format format, ir_value value)
{
    int64_t constant;
    if (legal_is_constant(self->builder, value, &constant))
        return msa_uniform(self, format, constant);
    bool is_float = type_is_float(legal_type(self->builder, value));
    return msa_unary(self, msa_row(is_float ? OP_MSA_SPLATI_B : OP_MSA_FILL_B, format), value, 0);
}

static ir_value write_cell(legaliser *self, ir_value vector, position where, ir_value value)
{
    legal_builder *builder = self->builder;
    type_id type = legal_type(builder, value);
    ir_value earliest = vector;
    int64_t constant;
    msa_bits bits;
    if (legal_node(builder, value)->op == IR_UNDEFINED)
        return vector;
    if (legal_node(builder, vector)->op == IR_UNDEFINED)
        return fill(self, where.format, value);
    if (legal_is_constant(builder, value, &constant) && msa_is_constant(builder, legal_node(builder, vector), &bits)) {
        msa_set_cell(&bits, where.format, where.cell, (uint64_t)constant);
        return msa_constant(self, bits);
    }
    if (known_cell(self, &earliest, where.format, where.cell, type) == value)
        return vector;
    isa_op op = msa_row(type_is_float(type) ? OP_MSA_INSVE_B : OP_MSA_INSERT_B, where.format);
    return pure_insn(self, TYPE_VECTOR, op, (int32_t)where.cell, (const ir_value[]){vector, value}, 2);
}

static run as_cell(legaliser *self, type_id type, run lane)
{
    return msa_is_mask(type) ? integer_resize(self, lane, type_integer(MAX(msa_cell_width(type), 32)), true) : lane;
}

void msa_place(legaliser *self, run vector, unsigned lane, run value)
{
    position where = position_of(self, vector.type, lane);
    ir_value whole = part(self, vector, where.part);
    if (whole == NONE)
        whole = legal_floating(self->builder, (ir_node){.op = IR_UNDEFINED, .type = TYPE_VECTOR});
    value = as_cell(self, vector.type, value);
    for (unsigned i = 0; i < where.count; i++, where.cell++)
        whole = write_cell(self, whole, where, part(self, value, i));
    set_part(self, vector, where.part, whole);
}

ir_value msa_splat(legaliser *self, type_id type, run value)
{
    position where = position_of(self, type, 0);
    value = as_cell(self, type, value);
    ir_value low = fill(self, where.format, part(self, value, 0));
    return where.count == 1 ? low : msa_binary(self, OP_MSA_ILVEV_W, fill(self, FORMAT_W, part(self, value, 1)), low);
}

run msa_lane_at(legaliser *self, run vector, run index, bool is_signed)
{
    int64_t constant;
    ir_value number = integer_as(self, index, TYPE_I32, false);
    if (legal_is_constant(self->builder, number, &constant))
        return msa_lane(self, vector, (uint32_t)constant % type_lanes(vector.type), is_signed);
    if (count_parts(self, vector.type) > 1)
        return no_result();
    ir_value copies =
        msa_binary(self, msa_row(OP_MSA_SPLAT_B, msa_format_of(vector.type)), part(self, vector, 0), number);
    return msa_lane(self, run_of(self, vector.type, copies), 0, is_signed);
}

run msa_with_lane_at(legaliser *self, run vector, run value, run index)
{
    msa_format format = msa_format_of(vector.type);
    ir_value number = integer_as(self, index, TYPE_I32, false);
    if (legal_node(self->builder, number)->op == IR_CONSTANT || count_parts(self, vector.type) > 1)
        return no_result();
    /* Every byte of a cell holds the cell's number. */
    msa_bits numbers = {{0}};
    for (unsigned i = 0; i < MSA_BYTES; i++)
        msa_set_cell(&numbers, FORMAT_B, i, i >> format);
    ir_value wanted = fill(self, FORMAT_B, number);
    ir_value mask = msa_binary(self, OP_MSA_CEQ_B, wanted, msa_constant(self, numbers));
    ir_value copies = msa_splat(self, vector.type, value);
    return run_of(self, vector.type, msa_choose(self, mask, copies, part(self, vector, 0)));
}

/* MSA's loads and stores take any alignment. */
static ir_node access_to(legaliser *self, memory_place place, type_id type, uint32_t index)
{
    ir_node access;
    memory_access(self, &access, memory_at(place, (int64_t)index * MSA_BYTES), MSA_BYTES);
    access.alignment = access.variant;
    access.variant |= msa_format_of(type) << MSA_ACCESS_FORMAT_SHIFT;
    return access;
}

run msa_load(legaliser *self, memory_place place, type_id type)
{
    run result = run_new(self, type);
    FOR_EACH_PART (i, self, result) {
        ir_node load = access_to(self, place, type, i);
        load.type = TYPE_VECTOR;
        set_part(self, result, i, legal_load(self->builder, &load));
    }
    return result;
}

void msa_store(legaliser *self, memory_place place, run value)
{
    FOR_EACH_PART (i, self, value) {
        ir_node store = access_to(self, place, value.type, i);
        store.b = part(self, value, i);
        legal_store(self->builder, &store);
    }
}
