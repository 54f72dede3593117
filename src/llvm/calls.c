/* Builds calls.  It checks the arguments against the signature, merges the attributes of the call and of its callee,
 * and handles the intrinsics that take metadata as an argument. */
#include "ir/intrinsic.h"
#include "llvm/builder.h"
#include "llvm/clang/coercions.h"

void llvm_check_passing(const llvm_builder *builder, ir_passing passing, type_id type)
{
    if (passing.flags & (PASS_BY_VALUE | PASS_RESULT_ADDRESS | PASS_STATIC_CHAIN) && type != builder->reader->pointer)
        llvm_fail(&builder->site, "byval, sret and nest are for pointers");
}

bool llvm_is_ignored(const llvm_reader *reader, const llvm_global *callee)
{
    ir_intrinsic intrinsic = callee->symbol == NONE ? 0 : ir_symbol_at(reader->module, callee->symbol)->intrinsic;
    return intrinsic == INTRINSIC_NOALIAS_SCOPE_DECL ||
           (intrinsic >= INTRINSIC_DBG_DECLARE && intrinsic <= INTRINSIC_DBG_ADDR);
}

ir_value llvm_callee(llvm_builder *builder, const llvm_global *global)
{
    if (global->symbol == NONE)
        llvm_fail(&builder->site, "'%.200s' cannot be called", global->facts.name);
    return llvm_intern(builder, (ir_node){.op = IR_ADDRESS, .type = builder->reader->pointer, .a = global->symbol});
}

static bool is_same_signature(const llvm_signature *one, const llvm_signature *other)
{
    return one == other ||
           (one->result == other->result && one->count == other->count && one->is_variadic == other->is_variadic &&
            (!one->count || memcmp(one->parameters, other->parameters, one->count * sizeof(type_id)) == 0));
}

static bool is_metadata(const llvm_signature *signature, uint32_t index)
{
    return index < signature->count && signature->parameters[index] == LLVM_METADATA;
}

static void check_arguments(const llvm_builder *builder, const llvm_signature *signature, uint32_t base)
{
    uint32_t count = builder->operands.count - base;
    if (count < signature->count || (count > signature->count && !signature->is_variadic))
        llvm_fail(&builder->site, "a call has %u arguments, but its type has %u parameters", count, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        type_id type = signature->parameters[i];
        if (type != LLVM_METADATA && llvm_type_of(builder, builder->operands.items[base + i]) != type)
            llvm_fail(&builder->site, "argument %u of a call has the wrong type", i + 1);
    }
}

static ir_passing passing_of(const llvm_attributes *attributes, uint32_t index)
{
    return index < attributes->parameters.count ? attributes->parameters.items[index] : (ir_passing){0};
}

static inline ir_passing merge(ir_passing own, ir_passing declared)
{
    if (!(declared.flags | declared.size) || (own.flags & PASS_BY_VALUE))
        return own;
    if (own.flags & (PASS_SIGN_EXTEND | PASS_ZERO_EXTEND))
        declared.flags &= ~(uint32_t)(PASS_SIGN_EXTEND | PASS_ZERO_EXTEND);
    uint32_t kinds = (uint32_t)low_mask(PASS_ALIGNMENT_SHIFT);
    if (declared.flags & PASS_BY_VALUE)
        own.flags &= kinds;
    else if (own.flags & ~kinds)
        declared.flags &= kinds;
    return (ir_passing){own.flags | declared.flags, declared.size ? declared.size : own.size};
}

static ir_value register_name(llvm_builder *builder, uint32_t metadata)
{
    const ir_metadata *tuple = llvm_metadata_at(builder->metadata, metadata);
    llvm_string name = llvm_metadata_string(llvm_metadata_item(builder->metadata, tuple, 0));
    return llvm_assembly(builder, name, (llvm_string){"", 0}, 0);
}

/* Drops the metadata among the arguments, but for the name of a register. */
static void convert_metadata(llvm_builder *builder, const llvm_signature *signature, ir_intrinsic id, uint32_t base)
{
    bool names_register = id >= INTRINSIC_READ_REGISTER && id <= INTRINSIC_WRITE_REGISTER;
    uint32_t *operands = builder->operands.items;
    uint32_t kept = base;
    for (uint32_t i = base; i < builder->operands.count; i++) {
        if (!is_metadata(signature, i - base))
            operands[kept++] = operands[i];
        else if (!id)
            llvm_fail(&builder->site, "only intrinsics take metadata");
        else if (names_register)
            operands[kept++] = register_name(builder, operands[i]);
    }
    builder->operands.count = kept;
}

static ir_value emit_call(llvm_builder *builder, const llvm_call *call, const llvm_attributes *declared, uint32_t base)
{
    ir_function *function = &builder->function;
    const llvm_signature *signature = call->signature;
    ir_node node = {.op = IR_CALL, .type = signature->result, .a = call->callee, .c = builder->operands.count - base};
    node.flags = type_is_float(node.type) ? call->flags : 0;
    node.b = ir_add_list(function, ir_call_list_length(node.c));

    ir_call *details = ir_call_of(function, &node);
    details->attributes = call->attributes->flags | declared->flags | call->tail;
    details->attributes |= signature->is_variadic ? IR_VARIADIC : 0;
    details->fixed_count = MIN(signature->count, node.c);
    details->result = merge(call->attributes->result, declared->result);
    bool follows_blank = false;
    for (uint32_t i = 0; i < node.c; i++) {
        ir_value argument = ir_list_of(function, &node)[i] = builder->operands.items[base + i];
        details->arguments[i] = merge(passing_of(call->attributes, i), passing_of(declared, i));
        llvm_check_passing(builder, details->arguments[i], llvm_type_of(builder, argument));
        follows_blank = llvm_settle_passing(&details->arguments[i], llvm_type_of(builder, argument), follows_blank);
    }
    builder->operands.count = base;
    return llvm_emit(builder, node);
}

/* The call raises the exceptions, and a plain compare gives the result. */
static ir_value constrained_compare(llvm_builder *builder, const llvm_call *call, const llvm_attributes *declared,
                                    uint32_t base)
{
    const uint32_t *arguments = builder->operands.items + base;
    ir_value left = arguments[0];
    ir_value right = arguments[1];
    llvm_string name = llvm_metadata_string(llvm_metadata_at(builder->metadata, arguments[2]));
    builder->operands.count = base + 2;
    emit_call(builder, call, declared, base);
    return llvm_compare(builder, llvm_find_predicate(name, true), left, right, call->flags);
}

ir_value llvm_emit_call(llvm_builder *builder, const llvm_call *call, uint32_t base)
{
    const ir_node *callee = ir_node_at(&builder->function, call->callee);
    llvm_attributes declared = {0};
    ir_intrinsic intrinsic = INTRINSIC_NONE;
    if (callee->op == IR_ADDRESS && !callee->c && builder->reader->declarations.items[callee->a]->signature) {
        const llvm_global *global = builder->reader->declarations.items[callee->a];
        intrinsic = ir_symbol_at(builder->site.module, callee->a)->intrinsic;
        if (global->is_mistyped)
            llvm_fail(&builder->site, "the intrinsic '%.200s' is not supported with this type", global->facts.name);
        declared.flags = global->attributes->flags;
        if (is_same_signature(global->signature, call->signature))
            declared = *global->attributes;
        else if (intrinsic)
            llvm_fail(&builder->site, "'%.200s' is called with another type than its own", global->facts.name);
    }
    if (call->bundle.text && intrinsic != INTRINSIC_ASSUME)
        llvm_fail(&builder->site, "the operand bundle '%.*s' is not supported", LLVM_QUOTED(call->bundle));
    if (call->signature->result != TYPE_VOID)
        llvm_value_type(&builder->site, call->signature->result);

    check_arguments(builder, call->signature, base);
    if (intrinsic == INTRINSIC_FCMP || intrinsic == INTRINSIC_FCMPS)
        return constrained_compare(builder, call, &declared, base);
    convert_metadata(builder, call->signature, intrinsic, base);
    return emit_call(builder, call, &declared, base);
}

void llvm_terminate_call(llvm_builder *builder, ir_op op, ir_value value, uint32_t base)
{
    const ir_function *function = &builder->function;
    const ir_node *call = value == NONE ? NULL : ir_node_at(function, value);
    if (!call || call->op != IR_CALL)
        llvm_fail(&builder->site, "this intrinsic cannot be invoked");
    if (op == IR_ASSEMBLY_JUMP && ir_node_at(function, call->a)->op != IR_ASSEMBLY)
        llvm_fail(&builder->site, "callbr is only for inline assembly");
    llvm_terminate(builder, (ir_node){.op = (uint8_t)op}, base);
}
