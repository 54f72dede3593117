/* Variables.  A read within the block of the last access is resolved at once; SSA construction resolves the rest.  A
 * pinned variable is its register, which is read and written each time. */
#include "builder/builder.h"

#include "ir/graph.h"

uint32_t builder_variable_index(const hilo_function *function, hilo_variable variable)
{
    return builder_index(function, variable.id, function->variables.count, "variable");
}

hilo_variable builder_add_variable(hilo_function *function, hilo_type type, uint32_t reg)
{
    PUSH(function->ir.arena, function->variables, (builder_variable){type, reg, NONE, NONE});
    return (hilo_variable){builder_handle(function, function->variables.count - 1)};
}

static void note(hilo_function *function, uint32_t index, ir_value value, bool is_set)
{
    function->variables.items[index].known_block = function->block;
    function->variables.items[index].known_value = value;
    PUSH(function->ir.arena, function->events, (ssa_event){index, function->block, value, is_set});
}

static type_id register_type(const hilo_function *function)
{
    return type_integer(8 * target_word_size(&function->module->target));
}

/* The intrinsics name a register as the text of a piece of assembly. */
static ir_value register_name(hilo_function *function, uint32_t reg)
{
    ir_function *ir = &function->ir;
    PUSH(ir->arena, ir->assemblies, (ir_assembly){arena_printf(ir->arena, "$%u", reg), "", 0});
    return ir_add_node(ir,
                       (ir_node){.op = IR_ASSEMBLY, .type = builder_pointer(function), .a = ir->assemblies.count - 1});
}

ir_value builder_get(hilo_function *function, uint32_t index)
{
    const builder_variable *variable = &function->variables.items[index];
    type_id type = builder_type_at(function->module, variable->type)->ir;
    if (variable->reg != NONE) {
        ir_value name = register_name(function, variable->reg);
        ir_value whole = builder_intrinsic(function, "llvm.read_register", register_type(function), &name, 1);
        return builder_resize(function, whole, type, true);
    }
    if (variable->known_block != function->block)
        note(function, index, builder_add(function, (ir_node){.op = IR_COPY, .type = type, .a = NONE}), false);
    return variable->known_value;
}

void builder_set(hilo_function *function, uint32_t index, ir_value value)
{
    const builder_variable *variable = &function->variables.items[index];
    if (variable->reg == NONE) {
        builder_require_unended(function);
        note(function, index, value, true);
        return;
    }
    /* The register holds what an argument of its type would. */
    const builder_type *type = builder_type_at(function->module, variable->type);
    const ir_value arguments[] = {
        register_name(function, variable->reg),
        builder_resize(function, value, register_type(function), type->is_signed || type->size == sizeof(uint32_t))};
    builder_intrinsic(function, "llvm.write_register", TYPE_VOID, arguments, COUNT_OF(arguments));
}

void builder_make_ssa(hilo_function *function, arena *scratch)
{
    index_vector initial = {0};
    FOR_EACH (const builder_variable, variable, function->variables)
        PUSH(scratch, initial, builder_zero(function, builder_type_at(function->module, variable->type)->ir));
    cfg graph = ir_graph(scratch, &function->ir);
    ir_make_ssa(scratch, &function->ir, &graph, &initial, &function->events);
}

hilo_variable hilo_variable_create(hilo_function *function, hilo_type type)
{
    ENTER(function, (hilo_variable){0});
    builder_check_type(function->module, function, type, ANY_VALUE, "a variable");
    return builder_add_variable(function, type, NONE);
}

hilo_value hilo_get(hilo_function *function, hilo_variable variable)
{
    ENTER(function, NO_VALUE);
    uint32_t index = builder_variable_index(function, variable);
    return builder_give(function, builder_get(function, index), function->variables.items[index].type);
}

void hilo_set(hilo_function *function, hilo_variable variable, hilo_value value)
{
    ENTER(function, );
    uint32_t index = builder_variable_index(function, variable);
    hilo_type type = function->variables.items[index].type;
    builder_set(function, index, builder_operand_of_type(function, value, type, "a variable's new value"));
}
