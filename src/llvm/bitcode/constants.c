/* Reads bitcode's constants.  A constant's record may refer to later ones, so the records are saved, and each becomes a
 * node when it is first used. */
#include "llvm/bitcode/bitcode.h"

enum {
    CODE_SET_TYPE = 1,
    CODE_NULL = 2,
    CODE_UNDEFINED = 3,
    CODE_INTEGER = 4,
    CODE_WIDE_INTEGER = 5,
    CODE_FLOAT = 6,
    CODE_AGGREGATE = 7,
    CODE_STRING = 8,
    CODE_C_STRING = 9,
    CODE_BINARY = 10,
    CODE_CAST = 11,
    CODE_OLD_ADDRESS = 12,
    CODE_SELECT = 13,
    CODE_EXTRACT_LANE = 14,
    CODE_INSERT_LANE = 15,
    CODE_SHUFFLE = 16,
    CODE_COMPARE = 17,
    CODE_RESIZING_SHUFFLE = 19,
    CODE_OLD_INBOUNDS_ADDRESS = 20,
    CODE_BLOCK_ADDRESS = 21,
    CODE_DATA = 22,
    CODE_OLD_RANGED_ADDRESS = 24,
    CODE_NEGATE = 25,
    CODE_POISON = 26,
    CODE_DSO_LOCAL_EQUIVALENT = 27,
    CODE_UNTYPED_ASSEMBLY = 28,
    CODE_NO_CFI = 29,
    CODE_ASSEMBLY = 30,
    CODE_RANGED_ADDRESS = 31,
    CODE_ADDRESS = 32,
};

static void pack(bitstream *stream, bitcode_constant *constant)
{
    constant->count += stream->code == CODE_C_STRING;
    constant->code = CODE_DATA;
    unsigned size = type_width(llvm_packed_element(stream->site, constant->type, constant->count)) / 8;
    uint8_t *bytes = arena_array(stream->arena, constant->count, size);
    for (size_t i = 0; i < constant->count; i++)
        store_integer(bytes + i * size, optional_field(stream), size, stream->site->module->big_endian);
    constant->bytes = bytes;
}

void bitcode_read_constants(const bitcode_module *module, bitstream *stream, bitcode_constants *constants)
{
    type_id type = TYPE_I32;
    while (bitstream_next_record(stream)) {
        bitcode_constant constant = {.code = stream->code, .count = stream->fields.count, .type = type};
        switch (stream->code) {
        case CODE_SET_TYPE: type = next_type(module, stream); continue;
        case CODE_INTEGER: constant.integer = decode_signed(next_field(stream)); break;
        case CODE_STRING:
        case CODE_C_STRING:
        case CODE_DATA: pack(stream, &constant); break;
        case CODE_WIDE_INTEGER:
            FOR_EACH (uint64_t, field, stream->fields)
                *field = (uint64_t)decode_signed(*field);
            /* The words left out are zero. */
            PUSH(stream->arena, stream->fields, 0);
            constant.count++;
            __attribute__((fallthrough));
        default: constant.fields = arena_copy(stream->arena, stream->fields.items, constant.count * sizeof(uint64_t));
        }
        PUSH(stream->arena, *constants, constant);
    }
}

void bitcode_begin(bitcode_body *body, const bitcode_module *module, bitcode_values *values, arena *scratch,
                   const llvm_global *global)
{
    uint32_t count = bitcode_module_value_count(module);
    *body = (bitcode_body){.module = module, .values = values, .value_count = count};
    llvm_begin(&body->builder, module->reader, scratch, global);
    body->builder.metadata = &body->metadata;
    body->metadata = (llvm_metadata_table){.outer = &module->metadata, .first = module->metadata.nodes.count};
    body->stream = (bitstream){.site = &body->builder.site, .arena = scratch};

    while (values->used.count)
        values->nodes.items[POP(values->used)] = NONE;
    while (values->nodes.count < count)
        PUSH(values->arena, values->nodes, NONE);
    values->nodes.count = count;
}

const bitcode_constant *bitcode_constant_at(const bitcode_body *body, uint64_t id)
{
    const bitcode_module *module = body->module;
    if (id - module->globals.count < module->constants.count)
        return &module->constants.items[id - module->globals.count];
    return id - body->first_constant < body->constants.count ? &body->constants.items[id - body->first_constant] : NULL;
}

bool bitcode_number_of(const bitcode_constant *constant, int64_t *value)
{
    if (!constant || type_is_aggregate(constant->type) || type_lanes(constant->type))
        return false;
    if (constant->code == CODE_FLOAT && constant->count == 1)
        *value = (int64_t)constant->fields[0];
    else if (constant->code == CODE_INTEGER || constant->code == CODE_NULL)
        *value = constant->code == CODE_INTEGER ? constant->integer : 0;
    else
        return false;
    return true;
}

uint8_t bitcode_float_flags(uint64_t flags)
{
    enum { ALL = 1 << 0, NO_NANS = 1 << 1, NO_SIGNED_ZEROS = 1 << 3, CONTRACT = 1 << 5 };
    return (flags & (ALL | NO_NANS) ? IR_NO_NANS : 0) | (flags & (ALL | NO_SIGNED_ZEROS) ? IR_NO_SIGNED_ZEROS : 0) |
           (flags & (ALL | CONTRACT) ? IR_CONTRACT : 0);
}

ir_value bitcode_binary(llvm_builder *builder, uint64_t code, ir_value left, ir_value right, uint64_t flags)
{
    /* With what the two lowest bits of the flags mean. */
    static const struct {
        uint8_t op, float_op, flags[2];
    } operations[] = {
        {IR_ADD, IR_FADD, {IR_NO_UNSIGNED_WRAP, IR_NO_SIGNED_WRAP}},
        {IR_SUB, IR_FSUB, {IR_NO_UNSIGNED_WRAP, IR_NO_SIGNED_WRAP}},
        {IR_MUL, IR_FMUL, {IR_NO_UNSIGNED_WRAP, IR_NO_SIGNED_WRAP}},
        {IR_UDIV, IR_UDIV, {IR_EXACT}},
        {IR_SDIV, IR_FDIV, {IR_EXACT}},
        {IR_UREM, IR_UREM, {0}},
        {IR_SREM, IR_FREM, {0}},
        {IR_SHL, IR_SHL, {IR_NO_UNSIGNED_WRAP, IR_NO_SIGNED_WRAP}},
        {IR_LSHR, IR_LSHR, {IR_EXACT}},
        {IR_ASHR, IR_ASHR, {IR_EXACT}},
        {IR_AND, IR_AND, {0}},
        {IR_OR, IR_OR, {IR_DISJOINT}},
        {IR_XOR, IR_XOR, {0}},
    };
    if (code >= COUNT_OF(operations))
        llvm_fail(&builder->site, "a binary operation is of an unknown kind");
    if (type_is_float(llvm_type_of(builder, left)))
        return llvm_binary(builder, operations[code].float_op, left, right, bitcode_float_flags(flags));
    const uint8_t *meanings = operations[code].flags;
    return llvm_binary(builder, operations[code].op, left, right,
                       (flags & 1 ? meanings[0] : 0) | (flags & 2 ? meanings[1] : 0));
}

static ir_value next_constant(bitcode_body *body, bitstream *record)
{
    return bitcode_constant_value(body, next_field(record));
}

/* A constant after its type, which its own record gives as well. */
static ir_value next_typed_constant(bitcode_body *body, bitstream *record)
{
    next_field(record);
    return next_constant(body, record);
}

static ir_value make_address(bitcode_body *body, bitstream *record)
{
    uint32_t base = body->builder.operands.count;
    type_id type = next_type(body->module, record);
    if (record->code != CODE_OLD_ADDRESS && record->code != CODE_OLD_INBOUNDS_ADDRESS)
        next_field(record);
    if (record->code == CODE_RANGED_ADDRESS)
        bitcode_skip_range(record, next_field(record));
    while (fields_left(record))
        llvm_push_operand(&body->builder, next_typed_constant(body, record));
    return llvm_element_address(&body->builder, type, base);
}

/* Those expressions that only older versions of LLVM have, and those on vectors. */
static ir_value make_rare_expression(bitcode_body *body, bitstream *record)
{
    llvm_builder *builder = &body->builder;
    uint32_t code = record->code;
    bool starts_with_type = code == CODE_EXTRACT_LANE || code == CODE_COMPARE || code == CODE_RESIZING_SHUFFLE;
    ir_value a = starts_with_type ? next_typed_constant(body, record) : next_constant(body, record);
    ir_value b = code == CODE_EXTRACT_LANE ? next_typed_constant(body, record) : next_constant(body, record);
    switch (code) {
    case CODE_SELECT: return llvm_select(builder, a, b, next_constant(body, record), 0);
    case CODE_COMPARE: return llvm_compare(builder, next_field(record), a, b, 0);
    case CODE_EXTRACT_LANE: return llvm_lane_operation(builder, IR_EXTRACT_LANE, a, b, 0);
    case CODE_INSERT_LANE: return llvm_lane_operation(builder, IR_INSERT_LANE, a, b, next_typed_constant(body, record));
    default: return llvm_lane_operation(builder, IR_SHUFFLE, a, b, next_constant(body, record));
    }
}

static ir_value make_compound(bitcode_body *body, bitstream *record, type_id type)
{
    llvm_builder *builder = &body->builder;
    switch (record->code) {
    case CODE_AGGREGATE: {
        uint32_t base = builder->operands.count;
        while (fields_left(record))
            llvm_push_operand(builder, next_constant(body, record));
        return llvm_aggregate(builder, type, base);
    }
    case CODE_BINARY: {
        uint64_t code = next_field(record);
        ir_value left = next_constant(body, record);
        ir_value right = next_constant(body, record);
        return bitcode_binary(builder, code, left, right, optional_field(record));
    }
    case CODE_CAST: {
        uint64_t cast = next_field(record);
        return llvm_convert(builder, cast, next_typed_constant(body, record), type, 0);
    }
    case CODE_BLOCK_ADDRESS: {
        ir_value function = next_typed_constant(body, record);
        return llvm_block_address(builder, function, next_index(record));
    }
    case CODE_NEGATE: return llvm_unary(builder, IR_FNEG, next_typed_constant(body, record), 0);
    case CODE_DSO_LOCAL_EQUIVALENT:
    case CODE_NO_CFI: return next_typed_constant(body, record);
    case CODE_OLD_ADDRESS:
    case CODE_OLD_INBOUNDS_ADDRESS:
    case CODE_OLD_RANGED_ADDRESS:
    case CODE_RANGED_ADDRESS:
    case CODE_ADDRESS: return make_address(body, record);
    case CODE_SELECT:
    case CODE_COMPARE:
    case CODE_EXTRACT_LANE:
    case CODE_INSERT_LANE:
    case CODE_SHUFFLE:
    case CODE_RESIZING_SHUFFLE: return make_rare_expression(body, record);
    case CODE_UNTYPED_ASSEMBLY:
    case CODE_ASSEMBLY: llvm_fail(&builder->site, "inline assembly has no address");
    default: bitcode_refuse_record(body->module, record, "constant");
    }
}

static bitstream replay(const bitcode_body *body, const bitcode_constant *constant)
{
    return (bitstream){.site = &body->builder.site,
                       .position = body->stream.position,
                       .end = body->stream.end,
                       .code = constant->code,
                       .fields = {constant->fields, constant->count, constant->count}};
}

/* Newer versions write a vector of equal lanes as its one number. */
static ir_value make_number(llvm_builder *builder, type_id type, const uint64_t *words, uint32_t count)
{
    if (!type_lanes(type))
        return llvm_scalar(builder, type, words, count);
    return llvm_splat(builder, type, llvm_scalar(builder, type_lane(type), words, count));
}

static ir_value make_constant(bitcode_body *body, const bitcode_constant *constant)
{
    llvm_builder *builder = &body->builder;
    switch (constant->code) {
    case CODE_NULL: return llvm_zero(builder, constant->type);
    case CODE_UNDEFINED:
    case CODE_POISON: return llvm_undefined(builder, constant->type);
    case CODE_INTEGER: return make_number(builder, constant->type, &(uint64_t){(uint64_t)constant->integer}, 1);
    case CODE_WIDE_INTEGER:
    case CODE_FLOAT: return make_number(builder, constant->type, constant->fields, constant->count);
    case CODE_DATA: return llvm_packed(builder, constant->type, constant->bytes, constant->count);
    default: break;
    }
    bitstream record = replay(body, constant);
    llvm_begin_constant(builder);
    ir_value value = make_compound(body, &record, llvm_value_type(&builder->site, constant->type));
    llvm_end_constant(builder);
    if (llvm_type_of(builder, value) != constant->type)
        llvm_fail(&builder->site, "a constant expression has the wrong type");
    return value;
}

ir_value bitcode_constant_value(bitcode_body *body, uint64_t id)
{
    const bitcode_module *module = body->module;
    bitcode_values *values = body->values;
    const bitcode_constant *constant = bitcode_constant_at(body, id);
    if (!constant && id >= module->globals.count)
        llvm_fail(&body->builder.site, "a constant does not exist");
    if (values->nodes.items[id] == NONE) {
        values->nodes.items[id] =
            constant ? make_constant(body, constant) : llvm_address(&body->builder, &module->globals.items[id].global);
        if (id < bitcode_module_value_count(module))
            PUSH(values->arena, values->used, (uint32_t)id);
    }
    return values->nodes.items[id];
}

static ir_value make_assembly(bitcode_body *body, const bitcode_constant *constant)
{
    enum { SIDE_EFFECTS = 1 << 0, UNWINDS = 1 << 3 };
    bitstream record = replay(body, constant);
    if (constant->code == CODE_ASSEMBLY)
        next_field(&record);
    uint64_t flags = next_field(&record);
    llvm_string text = next_string(&record, body->builder.scratch, next_field(&record));
    llvm_string constraints = next_string(&record, body->builder.scratch, next_field(&record));
    return llvm_assembly(&body->builder, text, constraints,
                         (flags & SIDE_EFFECTS ? ASSEMBLY_VOLATILE : 0) | (flags & UNWINDS ? ASSEMBLY_MAY_UNWIND : 0));
}

ir_value bitcode_callee(bitcode_body *body, uint32_t id)
{
    if (id < body->module->globals.count)
        return llvm_callee(&body->builder, &body->module->globals.items[id].global);
    const bitcode_constant *constant = bitcode_constant_at(body, id);
    if (constant && (constant->code == CODE_ASSEMBLY || constant->code == CODE_UNTYPED_ASSEMBLY))
        return make_assembly(body, constant);
    return bitcode_constant_value(body, id);
}
