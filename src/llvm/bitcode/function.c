/* Reads a function's body from bitcode, one instruction record at a time.
 *
 * Most operands are relative: the field holds the distance back from the current value's number to the operand's.  A
 * forward reference is followed by a field with its type, unless the instruction implies the type. */
#include "llvm/bitcode/bitcode.h"

enum {
    CODE_BLOCK_COUNT = 1,
    CODE_BINARY = 2,
    CODE_CAST = 3,
    CODE_EXTRACT_LANE = 6,
    CODE_INSERT_LANE = 7,
    CODE_SHUFFLE = 8,
    CODE_RETURN = 10,
    CODE_BRANCH = 11,
    CODE_SWITCH = 12,
    CODE_INVOKE = 13,
    CODE_UNREACHABLE = 15,
    CODE_PHI = 16,
    CODE_ALLOCA = 19,
    CODE_LOAD = 20,
    CODE_VA_ARG = 23,
    CODE_EXTRACT_VALUE = 26,
    CODE_INSERT_VALUE = 27,
    CODE_COMPARE = 28,
    CODE_SELECT = 29,
    CODE_INDIRECT_BRANCH = 31,
    CODE_SAME_LOCATION = 33,
    CODE_CALL = 34,
    CODE_LOCATION = 35,
    CODE_FENCE = 36,
    CODE_OLD_ATOMIC_UPDATE = 38,
    CODE_RESUME = 39,
    CODE_ATOMIC_LOAD = 41,
    CODE_ADDRESS = 43,
    CODE_STORE = 44,
    CODE_ATOMIC_STORE = 45,
    CODE_COMPARE_SWAP = 46,
    CODE_LANDING_PAD = 47,
    CODE_FIRST_FUNCLET = 48,
    CODE_LAST_FUNCLET = 52,
    CODE_BUNDLE = 55,
    CODE_NEGATE = 56,
    CODE_CALL_BRANCH = 57,
    CODE_FREEZE = 58,
    CODE_ATOMIC_UPDATE = 59,
    CODE_BLOCK_ADDRESS_USERS = 60,
    CODE_DEBUG_VALUE = 61,
    CODE_DEBUG_DECLARE = 62,
    CODE_DEBUG_ASSIGN = 63,
    CODE_DEBUG_SIMPLE_VALUE = 64,
    CODE_DEBUG_LABEL = 65,
    CODE_DEBUG_DECLARE_VALUE = 66,
};

NEVER_INLINE static ir_value forward_value(bitcode_body *body, uint32_t id, type_id type)
{
    bitcode_values *values = body->values;
    if (id >= body->value_limit)
        bitstream_fail(&body->stream, "a value does not exist");
    while (values->nodes.count <= id)
        PUSH(values->arena, values->nodes, NONE);
    if (values->nodes.items[id] == NONE)
        values->nodes.items[id] = llvm_forward_reference(&body->builder, type);
    body->builder.has_early_use |= body->stream.code != CODE_PHI;
    return values->nodes.items[id];
}

static inline ir_value known_value(bitcode_body *body, uint32_t id)
{
    ir_value value = body->values->nodes.items[id];
    return value != NONE ? value : bitcode_constant_value(body, id);
}

static inline ir_value value_at(bitcode_body *body, uint32_t id, type_id type)
{
    return id < body->value_count ? known_value(body, id) : forward_value(body, id, type);
}

static inline uint32_t next_id(bitcode_body *body)
{
    return body->value_count - (uint32_t)next_field(&body->stream);
}

static inline ir_value next_value(bitcode_body *body, type_id type)
{
    return value_at(body, next_id(body), type);
}

static inline ir_value typed_value(bitcode_body *body, uint32_t id)
{
    return id < body->value_count ? known_value(body, id)
                                  : forward_value(body, id, next_type(body->module, &body->stream));
}

static inline ir_value next_typed_value(bitcode_body *body)
{
    return typed_value(body, next_id(body));
}

static ir_value next_value_like(bitcode_body *body, ir_value model)
{
    return next_value(body, llvm_type_of(&body->builder, model));
}

ALWAYS_INLINE void define(bitcode_body *body, ir_value value)
{
    bitcode_values *values = body->values;
    uint32_t id = body->value_count++;
    if (id == values->nodes.count) {
        PUSH(values->arena, values->nodes, value);
        return;
    }
    if (values->nodes.items[id] != NONE)
        llvm_resolve(&body->builder, values->nodes.items[id], value);
    values->nodes.items[id] = value;
}

static void push_indices(bitcode_body *body, uint64_t count)
{
    while (count--)
        llvm_push_operand(&body->builder, next_index(&body->stream));
}

static ir_value read_binary(bitcode_body *body)
{
    ir_value left = next_typed_value(body);
    ir_value right = next_value_like(body, left);
    uint64_t code = next_field(&body->stream);
    if (body->stream.code == CODE_COMPARE)
        return llvm_compare(&body->builder, code, left, right, bitcode_float_flags(optional_field(&body->stream)));
    return bitcode_binary(&body->builder, code, left, right, optional_field(&body->stream));
}

static ir_value read_cast(bitcode_body *body)
{
    ir_value value = next_typed_value(body);
    type_id type = next_type(body->module, &body->stream);
    uint64_t cast = next_field(&body->stream);
    uint64_t field = optional_field(&body->stream);
    uint8_t flags = 0;
    if (cast == CAST_TRUNC)
        flags = (field & 1 ? IR_NO_UNSIGNED_WRAP : 0) | (field & 2 ? IR_NO_SIGNED_WRAP : 0);
    else if (cast == CAST_ZEXT || cast == CAST_UITOFP)
        flags = field & 1 ? IR_NOT_NEGATIVE : 0;
    return llvm_definition(&body->builder, llvm_convert(&body->builder, cast, value, type, flags));
}

static ir_value read_negate(bitcode_body *body)
{
    ir_value value = next_typed_value(body);
    if (next_field(&body->stream))
        bitcode_refuse_record(body->module, &body->stream, "unary operation");
    return llvm_unary(&body->builder, IR_FNEG, value, bitcode_float_flags(optional_field(&body->stream)));
}

static ir_value read_address(bitcode_body *body)
{
    next_field(&body->stream);
    type_id type = next_type(body->module, &body->stream);
    while (fields_left(&body->stream))
        llvm_push_operand(&body->builder, next_typed_value(body));
    return llvm_definition(&body->builder, llvm_element_address(&body->builder, type, 0));
}

static ir_value read_select(bitcode_body *body)
{
    ir_value then = next_typed_value(body);
    ir_value otherwise = next_value_like(body, then);
    ir_value condition = next_typed_value(body);
    return llvm_select(&body->builder, condition, then, otherwise, bitcode_float_flags(optional_field(&body->stream)));
}

static ir_value read_lane_operation(bitcode_body *body, ir_op op)
{
    ir_value vector = next_typed_value(body);
    if (op == IR_EXTRACT_LANE)
        return llvm_lane_operation(&body->builder, op, vector, next_typed_value(body), 0);
    type_id type = llvm_type_of(&body->builder, vector);
    ir_value second = next_value(body, op == IR_INSERT_LANE && type_lanes(type) ? type_lane(type) : type);
    return llvm_lane_operation(&body->builder, op, vector, second, next_typed_value(body));
}

static ir_value read_member_operation(bitcode_body *body)
{
    ir_value aggregate = next_typed_value(body);
    ir_value member = body->stream.code == CODE_INSERT_VALUE ? next_typed_value(body) : NONE;
    push_indices(body, fields_left(&body->stream));
    return member == NONE ? llvm_extract_value(&body->builder, aggregate, 0)
                          : llvm_insert_value(&body->builder, aggregate, member, 0);
}

static ir_value read_phi(bitcode_body *body)
{
    bitstream *stream = &body->stream;
    type_id type = next_type(body->module, stream);
    while (fields_left(stream) >= 2) {
        uint32_t id = body->value_count - (uint32_t)decode_signed(next_field(stream));
        llvm_push_operand(&body->builder, value_at(body, id, type));
        push_indices(body, 1);
    }
    return llvm_phi(&body->builder, type, 0, bitcode_float_flags(optional_field(stream)));
}

static ir_value read_alloca(bitcode_body *body)
{
    enum { LOW_BITS = 5, INALLOCA = 1 << 5, EXPLICIT_TYPE = 1 << 6, SWIFTERROR = 1 << 7, HIGH_SHIFT = 8 };
    bitstream *stream = &body->stream;
    type_id type = next_type(body->module, stream);
    type_id count_type = next_type(body->module, stream);
    ir_value count = value_at(body, next_index(stream), count_type);
    uint64_t field = next_field(stream);
    if ((field & (INALLOCA | EXPLICIT_TYPE | SWIFTERROR)) != EXPLICIT_TYPE)
        llvm_fail(stream->site, "inalloca and swifterror are not supported");
    if (optional_field(stream))
        llvm_refuse_type(stream->site, LLVM_ADDRESS_SPACE);
    uint64_t alignment = decode_alignment((field & low_mask(LOW_BITS)) | field >> HIGH_SHIFT << LOW_BITS);
    return llvm_alloca(&body->builder, type, count, alignment);
}

static uint8_t next_ordering(bitstream *stream)
{
    enum { SINGLE_THREAD = 0 };
    uint64_t ordering = next_field(stream);
    return llvm_ordering_flags(stream->site, ordering, next_field(stream) == SINGLE_THREAD);
}

ALWAYS_INLINE ir_value read_load_or_store(bitcode_body *body, ir_op op, bool is_atomic)
{
    enum { HIGHEST_ALIGNMENT = 31 };
    bitstream *stream = &body->stream;
    llvm_builder *builder = &body->builder;
    ir_value address = next_typed_value(body);
    type_id type = op == IR_LOAD ? llvm_value_type(&builder->site, next_type(body->module, stream)) : TYPE_VOID;
    ir_value stored = op == IR_STORE ? next_typed_value(body) : 0;
    uint64_t alignment = next_field(stream);
    uint8_t flags = next_field(stream) ? IR_VOLATILE : 0;
    ir_node node = {.op = (uint8_t)op,
                    .flags = flags,
                    .alignment = (uint8_t)(alignment - 1),
                    .type = type,
                    .a = address,
                    .b = stored};
    /* Half of all instructions are plain loads and stores, so they skip the general checks. */
    if (!is_atomic && alignment - 1 <= HIGHEST_ALIGNMENT && llvm_type_of(builder, address) == builder->reader->pointer)
        return llvm_emit_checked(builder, node);
    node.flags |= is_atomic ? next_ordering(stream) : 0;
    return llvm_access(builder, node, decode_alignment(alignment));
}

static ir_value read_atomic(bitcode_body *body, ir_op op)
{
    bitstream *stream = &body->stream;
    ir_node node = {.op = (uint8_t)op, .a = next_typed_value(body)};
    node.b = stream->code == CODE_OLD_ATOMIC_UPDATE ? next_value(body, TYPE_VOID) : next_typed_value(body);
    if (op == IR_COMPARE_SWAP) {
        node.c = next_value_like(body, node.b);
    } else {
        uint64_t update = next_field(stream);
        if (update >= UPDATE_COUNT)
            bitcode_refuse_record(body->module, stream, "atomicrmw");
        node.variant = (uint8_t)update;
    }
    node.flags = next_field(stream) ? IR_VOLATILE : 0;
    node.flags |= next_ordering(stream);
    if (op == IR_COMPARE_SWAP) {
        node.flags |= llvm_ordering_flags(stream->site, next_field(stream), false);
        optional_field(stream); /* weak */
    }
    return llvm_access(&body->builder, node, decode_alignment(optional_field(stream)));
}

static ir_value read_va_arg(bitcode_body *body)
{
    ir_node node = {.op = IR_VA_ARG, .a = next_value(body, next_type(body->module, &body->stream))};
    node.type = llvm_value_type(&body->builder.site, next_type(body->module, &body->stream));
    return llvm_emit(&body->builder, node);
}

static ir_value read_landing_pad(bitcode_body *body)
{
    bitstream *stream = &body->stream;
    type_id type = next_type(body->module, stream);
    bool is_cleanup = next_field(stream);
    for (uint64_t count = next_field(stream); count; count--) {
        next_field(stream); /* catch or filter, which the type tells too */
        llvm_push_operand(&body->builder, next_typed_value(body));
    }
    return llvm_landing_pad(&body->builder, type, is_cleanup, 0);
}

/* The part that call, invoke and callbr share, from the function type on.  Gives NONE if it leaves no node. */
static ir_value read_callee_and_arguments(bitcode_body *body, llvm_call *call)
{
    const bitcode_module *module = body->module;
    llvm_builder *builder = &body->builder;
    const llvm_signature *signature = call->signature = next_signature(module, &body->stream);
    call->bundle = body->bundle;
    body->bundle.text = NULL;
    uint32_t id = next_id(body);
    if (id < module->globals.count && llvm_is_ignored(module->reader, &module->globals.items[id].global)) {
        bitcode_read_binding_call(body, &module->globals.items[id].global);
        return NONE;
    }
    bool is_new = id < body->value_count && body->values->nodes.items[id] == NONE;
    call->callee = is_new ? bitcode_callee(body, id) : typed_value(body, id);

    uint32_t base = builder->operands.count;
    for (uint32_t i = 0; i < signature->count; i++) {
        type_id type = signature->parameters[i];
        if (type == LLVM_METADATA)
            bitcode_need_metadata(body);
        llvm_push_operand(builder, type == LLVM_METADATA ? next_id(body)
                                                         : next_value(body, llvm_value_type(&builder->site, type)));
    }
    while (fields_left(&body->stream))
        llvm_push_operand(builder, next_typed_value(body));
    return llvm_emit_call(builder, call, base);
}

static ir_value read_call(bitcode_body *body)
{
    enum { TAIL = 1 << 0, CONVENTION = 0x3ff, MUST_TAIL = 1 << 14, NO_TAIL = 1 << 16, HAS_FLAGS = 1 << 17 };
    bitstream *stream = &body->stream;
    llvm_call call = {.attributes = bitcode_attributes_at(body->module, stream, next_field(stream))};
    uint64_t field = next_field(stream);
    llvm_check_convention(stream->site, (stream->code == CODE_INVOKE ? field : field >> 1) & CONVENTION);
    if (stream->code == CODE_CALL) {
        call.tail = (field & (TAIL | MUST_TAIL) ? IR_MAY_TAIL_CALL : 0) | (field & MUST_TAIL ? IR_MUST_TAIL_CALL : 0);
        call.tail |= field & NO_TAIL ? IR_NO_TAIL_CALL : 0;
        call.flags = field & HAS_FLAGS ? bitcode_float_flags(next_field(stream)) : 0;
        return read_callee_and_arguments(body, &call);
    }
    push_indices(body, 1);
    push_indices(body, stream->code == CODE_INVOKE ? 1 : next_field(stream));
    ir_value value = read_callee_and_arguments(body, &call);
    llvm_terminate_call(&body->builder, stream->code == CODE_INVOKE ? IR_INVOKED : IR_ASSEMBLY_JUMP, value, 0);
    return value;
}

static void read_branch(bitcode_body *body)
{
    bool is_conditional = fields_left(&body->stream) > 1;
    push_indices(body, is_conditional ? 2 : 1);
    ir_node node = {.op = is_conditional ? IR_BRANCH : IR_JUMP, .a = is_conditional ? next_value(body, TYPE_I1) : 0};
    llvm_terminate(&body->builder, node, 0);
}

static void read_multiway_branch(bitcode_body *body)
{
    bitstream *stream = &body->stream;
    ir_value value = next_value(body, next_type(body->module, stream));
    if (stream->code == CODE_INDIRECT_BRANCH) {
        push_indices(body, fields_left(stream));
        llvm_terminate(&body->builder, (ir_node){.op = IR_INDIRECT_JUMP, .a = value}, 0);
        return;
    }
    push_indices(body, 1);
    while (fields_left(stream)) {
        llvm_push_operand(&body->builder, bitcode_constant_value(body, next_field(stream)));
        push_indices(body, 1);
    }
    llvm_switch(&body->builder, value, 0);
}

/* Gives the instruction's value, or NONE or a void node. */
static ir_value read_instruction(bitcode_body *body)
{
    llvm_builder *builder = &body->builder;
    bitstream *stream = &body->stream;
    switch (stream->code) {
    case CODE_BINARY:
    case CODE_COMPARE: return read_binary(body);
    case CODE_CAST: return read_cast(body);
    case CODE_NEGATE: return read_negate(body);
    case CODE_FREEZE: return llvm_unary(builder, IR_FREEZE, next_typed_value(body), 0);
    case CODE_ADDRESS: return read_address(body);
    case CODE_SELECT: return read_select(body);
    case CODE_EXTRACT_LANE: return read_lane_operation(body, IR_EXTRACT_LANE);
    case CODE_INSERT_LANE: return read_lane_operation(body, IR_INSERT_LANE);
    case CODE_SHUFFLE: return read_lane_operation(body, IR_SHUFFLE);
    case CODE_EXTRACT_VALUE:
    case CODE_INSERT_VALUE: return read_member_operation(body);
    case CODE_PHI: return read_phi(body);
    case CODE_ALLOCA: return read_alloca(body);
    case CODE_LOAD: return read_load_or_store(body, IR_LOAD, false);
    case CODE_STORE: return read_load_or_store(body, IR_STORE, false);
    case CODE_ATOMIC_LOAD:
    case CODE_ATOMIC_STORE:
        return read_load_or_store(body, stream->code == CODE_ATOMIC_LOAD ? IR_LOAD : IR_STORE, true);
    case CODE_COMPARE_SWAP: return read_atomic(body, IR_COMPARE_SWAP);
    case CODE_OLD_ATOMIC_UPDATE:
    case CODE_ATOMIC_UPDATE: return read_atomic(body, IR_ATOMIC_UPDATE);
    case CODE_FENCE: return llvm_emit(builder, (ir_node){.op = IR_FENCE, .flags = next_ordering(stream)});
    case CODE_VA_ARG: return read_va_arg(body);
    case CODE_LANDING_PAD: return read_landing_pad(body);
    case CODE_CALL:
    case CODE_INVOKE:
    case CODE_CALL_BRANCH: return read_call(body);
    case CODE_BRANCH: read_branch(body); return NONE;
    case CODE_SWITCH:
    case CODE_INDIRECT_BRANCH: read_multiway_branch(body); return NONE;
    case CODE_RETURN: llvm_return(builder, fields_left(stream) ? next_typed_value(body) : NONE); return NONE;
    case CODE_RESUME: llvm_terminate(builder, (ir_node){.op = IR_RESUME, .a = next_typed_value(body)}, 0); return NONE;
    case CODE_UNREACHABLE: llvm_terminate(builder, (ir_node){.op = IR_UNREACHABLE}, 0); return NONE;
    default:
        if (stream->code >= CODE_FIRST_FUNCLET && stream->code <= CODE_LAST_FUNCLET)
            llvm_fail(stream->site, "Windows exception handling (catchpad, cleanuppad) is not supported");
        bitcode_refuse_record(body->module, stream, "instruction");
    }
}

static void read_bundle(bitcode_body *body)
{
    uint64_t tag = next_field(&body->stream);
    if (tag >= body->module->bundle_tags.count)
        bitstream_fail(&body->stream, "an operand bundle has no name");
    body->bundle = body->module->bundle_tags.items[tag];
}

/* Returns whether the record is one of those that are no instructions. */
static bool read_annotation(bitcode_body *body)
{
    switch (body->stream.code) {
    case CODE_BLOCK_COUNT:
    case CODE_BLOCK_ADDRESS_USERS:
    case CODE_DEBUG_LABEL:
    case CODE_DEBUG_DECLARE_VALUE: return true;
    case CODE_LOCATION:
    case CODE_SAME_LOCATION: bitcode_read_location(body); return true;
    case CODE_DEBUG_VALUE:
    case CODE_DEBUG_ASSIGN: bitcode_read_binding(body, BINDING_VALUE, false); return true;
    case CODE_DEBUG_SIMPLE_VALUE: bitcode_read_binding(body, BINDING_VALUE, true); return true;
    case CODE_DEBUG_DECLARE: bitcode_read_binding(body, BINDING_ADDRESS, false); return true;
    case CODE_BUNDLE: read_bundle(body); return true;
    default: return false;
    }
}

static void read_record(bitcode_body *body, bool has_debug_info)
{
    const uint64_t commonest = BIT(CODE_LOAD) | BIT(CODE_STORE) | BIT(CODE_ADDRESS) | BIT(CODE_CALL) |
                               BIT(CODE_BRANCH) | BIT(CODE_COMPARE) | BIT(CODE_BINARY) | BIT(CODE_CAST) |
                               BIT(CODE_PHI) | BIT(CODE_ALLOCA);
    llvm_builder *builder = &body->builder;
    if (!(commonest >> MIN(body->stream.code, 63) & 1) && read_annotation(body))
        return;
    if (has_debug_info)
        llvm_begin_instruction(builder);
    uint32_t start = builder->function.nodes.count;
    ir_value value = read_instruction(body);
    uint32_t end = builder->function.nodes.count;
    PUSH(builder->scratch, body->instructions, end > start ? end - 1 : NONE);
    if (value != NONE && llvm_type_of(builder, value) != TYPE_VOID)
        define(body, value);
}

static void read_constants(bitcode_body *body, bitstream_block block)
{
    if (body->constants.count || body->instructions.count)
        bitstream_fail(&body->stream, "a function's constants must come first");
    bitstream stream = bitstream_enter(&body->module->file, &body->builder.site, body->builder.scratch, block);
    body->first_constant = body->value_count;
    bitcode_read_constants(body->module, &stream, &body->constants);
    for (uint32_t i = 0; i < body->constants.count; i++)
        define(body, NONE);
}

NEVER_INLINE static void read_block(bitcode_body *body, bitstream_block block)
{
    if (block.kind == BLOCK_CONSTANTS) {
        read_constants(body, block);
    } else if (block.kind == BLOCK_ATTACHMENTS) {
        bitcode_read_attachments(body, block);
    } else if (block.kind == BLOCK_METADATA) {
        bitcode_need_metadata(body);
        body->metadata_block = block;
        if (llvm_has_debug_info(&body->builder))
            bitcode_need_metadata(body);
    }
}

void bitcode_read_body(const bitcode_module *module, bitcode_values *values, worker *worker, bitcode_global *function)
{
    enum { USUAL_BITS_PER_NODE = 48, LARGEST_GUESS = 1 << 16 };
    uint64_t bits = function->body.end - function->body.start;
    uint32_t expected_nodes = (uint32_t)MIN(bits / USUAL_BITS_PER_NODE, LARGEST_GUESS);
    bitcode_body body;
    bitcode_begin(&body, module, values, &worker->scratch, &function->global);
    llvm_begin_body(&body.builder, &function->global, expected_nodes);
    bool has_debug_info = llvm_has_debug_info(&body.builder);
    bool keeps_metadata = module->reader->has_units || module->reader->module->is_for_optimiser;
    body.metadata_arena = keeps_metadata ? &worker->kept : &worker->scratch;
    RESERVE(&worker->scratch, body.instructions, expected_nodes);
    body.stream = bitstream_enter(&module->file, &body.builder.site, &worker->scratch, function->body);
    for (uint32_t i = 0; i < body.builder.function.parameter_count; i++)
        define(&body, i);
    /* No record is shorter than two bits. */
    body.value_limit = (uint32_t)MIN(body.value_count + bits / 2, INT32_MAX);

    for (bitstream_entry entry; (entry = bitstream_next(&body.stream)) != ENTRY_END;) {
        if (entry == ENTRY_RECORD)
            read_record(&body, has_debug_info);
        else
            read_block(&body, body.stream.block);
    }
    bitcode_resolve_bindings(&body);
    function->metadata = body.metadata;
    llvm_finish_body(&body.builder, &worker->kept);
}
