/* Reads the debug information within a function's bitcode: source locations, and the records that bind source variables
 * to values. */
#include "llvm/bitcode/bitcode.h"

void bitcode_read_location(bitcode_body *body)
{
    bitstream *stream = &body->stream;
    if (!llvm_has_debug_info(&body->builder))
        return;
    /* An empty record repeats the last location. */
    if (fields_left(stream)) {
        body->location.line = next_index(stream);
        body->location.column = next_index(stream);
        body->location.scope = next_index(stream) - 1;
        body->location.inlined_at = next_index(stream) - 1;
    }
    llvm_locate(&body->builder, body->location);
}

static void set_value(const bitcode_body *body, ir_binding *binding, uint32_t metadata)
{
    const ir_metadata *node = llvm_metadata_at(&body->metadata, metadata);
    if (node->kind == METADATA_VALUE) {
        binding->value = (uint32_t)node->number;
    } else if (node->kind == METADATA_INTEGER && binding->kind == BINDING_VALUE) {
        binding->kind = BINDING_CONSTANT;
        binding->constant = node->number;
    } else {
        binding->kind = BINDING_UNKNOWN;
    }
}

static ir_binding home_at(const bitcode_body *body, uint32_t address, uint32_t expression)
{
    ir_binding home = {.kind = BINDING_ADDRESS, .expression = expression};
    set_value(body, &home, address);
    if (home.kind == BINDING_ADDRESS && bitcode_constant_at(body, home.value))
        home.kind = BINDING_UNKNOWN;
    return home;
}

void bitcode_read_binding(bitcode_body *body, ir_binding_kind kind, bool has_plain_value)
{
    bitstream *stream = &body->stream;
    if (!llvm_has_debug_info(&body->builder) || !body->instructions.count)
        return;
    uint32_t location = next_index(stream);
    ir_binding binding = {.kind = kind, .variable = next_index(stream)};
    binding.expression = next_index(stream);
    if (has_plain_value)
        binding.value = body->value_count - (uint32_t)next_field(stream);
    else
        set_value(body, &binding, next_index(stream));
    ir_binding home = {.kind = BINDING_UNKNOWN};
    if (fields_left(stream)) {
        next_index(stream); /* links the record to its store */
        uint32_t expression = next_index(stream);
        home = home_at(body, next_index(stream), expression);
    }
    if (llvm_prefer_home(&body->builder, &binding, home))
        llvm_bind(&body->builder, binding, location);
}

static uint32_t next_argument(bitcode_body *body)
{
    return body->value_count - (uint32_t)next_field(&body->stream);
}

void bitcode_read_binding_call(bitcode_body *body, const llvm_global *callee)
{
    ir_binding binding = {.kind = llvm_binding_of(&body->builder, callee)};
    if (binding.kind == BINDING_UNKNOWN)
        return;
    set_value(body, &binding, next_argument(body));
    binding.variable = next_argument(body);
    binding.expression = next_argument(body);
    ir_binding home = {.kind = BINDING_UNKNOWN};
    if (fields_left(&body->stream)) {
        next_argument(body); /* links the call to its store */
        uint32_t address = next_argument(body);
        home = home_at(body, address, next_argument(body));
    }
    if (llvm_prefer_home(&body->builder, &binding, home))
        llvm_bind(&body->builder, binding, NONE);
}

void bitcode_resolve_bindings(bitcode_body *body)
{
    FOR_EACH (ir_binding, binding, body->builder.function.bindings) {
        if (binding->kind != BINDING_VALUE && binding->kind != BINDING_ADDRESS)
            continue;
        uint32_t id = binding->value;
        const bitcode_constant *constant = bitcode_constant_at(body, id);
        if (!constant && id >= bitcode_module_value_count(body->module) && id < body->value_count)
            binding->value = body->values->nodes.items[id];
        else if (binding->kind == BINDING_VALUE && bitcode_number_of(constant, &binding->constant))
            binding->kind = BINDING_CONSTANT;
        else
            binding->kind = BINDING_UNKNOWN;
    }
}
