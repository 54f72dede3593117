/* Builds a function's body for either reader: adds type-checked nodes and blocks, resolves forward references, and
 * copies the finished function into lasting memory. */
#include "llvm/builder.h"

#include "ir/verify.h"
#include "llvm/clang/coercions.h"

/* A forward reference is a copy, outside any block, of what it stands for.  Its users are redirected at the end. */
enum { FORWARD_VARIANT = 1 };

void llvm_begin(llvm_builder *builder, llvm_reader *reader, arena *scratch, const llvm_global *global)
{
    *builder = (llvm_builder){.site = reader->site,
                              .reader = reader,
                              .scratch = scratch,
                              .function = {.arena = scratch, .symbol = global->symbol, .subprogram = NONE},
                              .is_initialiser = true};
    builder->site.guard = scratch->guard;
    builder->site.name = global->facts.name;
    builder->site.is_function = global->facts.kind == IR_FUNCTION;
    RESERVE(scratch, builder->function.lists, 1);
    RESERVE(scratch, builder->operands, 1);
}

void llvm_begin_body(llvm_builder *builder, const llvm_global *global, uint32_t expected_nodes)
{
    ir_function *function = &builder->function;
    const llvm_signature *signature = global->signature;
    const llvm_attributes *attributes = global->attributes;
    builder->is_initialiser = false;
    RESERVE(builder->scratch, function->nodes, expected_nodes);
    RESERVE(builder->scratch, function->lists, expected_nodes);
    RESERVE(builder->scratch, function->blocks, expected_nodes / 8);
    ir_add_block(function);

    function->result_type = signature->result;
    if (signature->result != TYPE_VOID)
        llvm_value_type(&builder->site, signature->result);
    function->result = attributes->result;
    function->floats_may_trap = ir_property_of(ir_symbol_at(builder->site.module, global->symbol), "trapping-math");
    function->parameter_count = signature->count;
    ir_passing *parameters = NEW_ARRAY(builder->scratch, ir_passing, signature->count);
    function->parameters = parameters;
    bool follows_blank = false;
    for (uint32_t i = 0; i < signature->count; i++) {
        type_id type = llvm_value_type(&builder->site, signature->parameters[i]);
        llvm_emit(builder, (ir_node){.op = IR_PARAMETER, .type = type, .a = i});
        if (i < attributes->parameters.count)
            parameters[i] = attributes->parameters.items[i];
        llvm_check_passing(builder, parameters[i], type);
        follows_blank = llvm_settle_passing(&parameters[i], type, follows_blank);
    }
}

ir_value llvm_accept_node(llvm_builder *builder)
{
    ir_function *function = &builder->function;
    const ir_node *node = function->nodes.items + function->nodes.count;
    const char *fault = ir_check_types(builder->site.module, function, node);
    if (fault)
        llvm_fail(&builder->site, "'%s' %s", ir_ops[node->op].name, fault);
    if (builder->constant_depth)
        return llvm_intern(builder, *node);
    ir_value value = function->nodes.count++;
    ir_append(function, function->blocks.count - 1, value);
    return value;
}

static uint32_t pop_list(llvm_builder *builder, uint32_t base)
{
    uint32_t count = builder->operands.count - base;
    uint32_t list = ir_add_list(&builder->function, count);
    for (uint32_t i = 0; i < count; i++)
        builder->function.lists.items[list + i] = builder->operands.items[base + i];
    builder->operands.count = base;
    return list;
}

ir_node llvm_with_list(llvm_builder *builder, ir_node node, uint32_t base)
{
    node.c = builder->operands.count - base;
    node.b = pop_list(builder, base);
    return node;
}

void llvm_terminate(llvm_builder *builder, ir_node node, uint32_t base)
{
    llvm_emit(builder, node);
    ir_block *block = &LAST(builder->function.blocks);
    block->successor_count = builder->operands.count - base;
    block->successors = pop_list(builder, base);
    ir_add_block(&builder->function);
}

static bool is_forward(const ir_node *node)
{
    return node->op == IR_COPY && node->variant == FORWARD_VARIANT;
}

ir_value llvm_forward_reference(llvm_builder *builder, type_id type)
{
    ir_node node = {.op = IR_COPY, .variant = FORWARD_VARIANT, .type = llvm_value_type(&builder->site, type)};
    ir_value reference = ir_add_node(&builder->function, node);
    PUSH(builder->scratch, builder->forward_references, reference);
    builder->unresolved_count++;
    return reference;
}

ir_value llvm_definition(llvm_builder *builder, ir_value value)
{
    if (!is_forward(ir_node_at(&builder->function, value)))
        return value;
    return llvm_unary(builder, IR_COPY, value, 0);
}

void llvm_resolve(llvm_builder *builder, ir_value reference, ir_value value)
{
    if (llvm_type_of(builder, reference) != llvm_type_of(builder, value))
        llvm_fail(&builder->site, "a value is used with one type and defined with another");
    ir_node_at(&builder->function, reference)->a = value;
    builder->unresolved_count--;
}

static void redirect(const ir_function *function, ir_value *operands, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *operand = ir_node_at(function, operands[i]);
        if (is_forward(operand))
            operands[i] = operand->a;
    }
}

static void remove_forward_references(llvm_builder *builder)
{
    ir_function *function = &builder->function;
    if (builder->unresolved_count)
        llvm_fail(&builder->site, "a value is used but never defined");
    FOR_EACH (const ir_value, value, builder->phis) {
        const ir_node *phi = ir_node_at(function, *value);
        uint32_t *list = ir_list_of(function, phi);
        redirect(function, list, phi->c);
        for (uint32_t i = 0; i < phi->c; i++) {
            if (list[phi->c + i] >= function->blocks.count)
                llvm_fail(&builder->site, "a phi names a block that does not exist");
        }
    }
    for (uint32_t i = 0; builder->has_early_use && i < function->nodes.count; i++) {
        ir_node *node = ir_node_at(function, i);
        redirect(function, node->operands, ir_ops[node->op].values);
        if (ir_has_trait(node, TRAIT_LIST))
            redirect(function, ir_list_of(function, node), node->c);
    }
    FOR_EACH (const ir_value, value, builder->forward_references) {
        ir_node *node = ir_node_at(function, *value);
        *node = (ir_node){.op = IR_UNDEFINED, .type = node->type, .block = NONE, .next = NONE};
    }
}

static ir_function *keep(arena *kept, const ir_function *built)
{
    ir_function *function = arena_copy(kept, built, sizeof *built);
    function->arena = NULL;
    function->parameters = arena_copy(kept, built->parameters, built->parameter_count * sizeof(ir_passing));
    COPY_INTO(kept, function->nodes);
    COPY_INTO(kept, function->blocks);
    COPY_INTO(kept, function->lists);
    COPY_INTO(kept, function->assemblies);
    COPY_INTO(kept, function->locations);
    COPY_INTO(kept, function->bindings);
    FOR_EACH (ir_assembly, assembly, function->assemblies) {
        assembly->text = arena_string(kept, assembly->text, strlen(assembly->text));
        assembly->constraints = arena_string(kept, assembly->constraints, strlen(assembly->constraints));
    }
    return function;
}

void llvm_finish_body(llvm_builder *builder, arena *kept)
{
    ir_function *function = &builder->function;
    if (POP(function->blocks).first != NONE || !function->blocks.count)
        llvm_fail(&builder->site, "the last block has no terminator");
    remove_forward_references(builder);
    llvm_mend_coercions(builder);
    const char *fault = ir_check_edges(builder->site.module, function);
    if (fault)
        llvm_fail(&builder->site, "%s", fault);
    ir_symbol_at(builder->site.module, function->symbol)->function = keep(kept, function);
}
