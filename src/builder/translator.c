/* What only the JIT can link (pinned registers, event checks and patch points), and the way from a module to the JIT.
 *
 * To the compiler, each patch point is an external symbol: a direct exit is a tail call of a function, a patchable
 * callee is a function, and a counter or a patchable constant is a variable.  The JIT's linker defines these symbols,
 * and keeps their relocations so that it can patch them. */
#include <hilo/jit.h>

#include "builder/builder.h"
#include "debug/positions.h"
#include "driver/jit/jit.h"
#include "isa/registers.h"

enum { COUNTER_SIZE = 8 };

static uint32_t reserved_register(hilo_function *function, const char *name)
{
    const char *spelled = arena_printf(function->ir.arena, "$%.200s", name ? name + (*name == '$') : "");
    uint32_t reg = isa_register_number(isa_find_register(spelled, strlen(spelled), abi_default()), ISA_GPR);
    if (reg == NONE)
        REFUSE(function, "'%s' is not a general register", spelled + 1);
    if (!(function->module->target.fixed_registers & BIT(reg)))
        REFUSE(function, "a pinned register must be reserved with -ffixed-%s", spelled + 1);
    return reg;
}

hilo_variable hilo_pin(hilo_function *function, hilo_type type, const char *reg)
{
    ENTER(function, (hilo_variable){0});
    const builder_type *info = builder_check_type(function->module, function, type, IS_INTEGER, "a pinned variable");
    if (info->size > target_word_size(&function->module->target))
        REFUSE(function, "%s does not fit a register", info->name);
    return builder_add_variable(function, type, reserved_register(function, reg));
}

hilo_type hilo_register_type(const hilo_module *module)
{
    return !module ? 0 : abi_has_wide_registers(module->target.abi) ? HILO_I64 : HILO_I32;
}

/* What the function returns for `result`, as its register holds it. */
static int64_t result_register(const hilo_function *function, int64_t result)
{
    const hilo_module *module = function->module;
    hilo_type type = builder_type_at(module, function->signature)->inner;
    const builder_type *info = builder_check_type(module, function, type, IS_INTEGER, "the result of a translation");
    if (info->size > target_word_size(&module->target))
        REFUSE(function, "the result of a translation must fit a register");
    unsigned bits = 8 * info->size;
    return info->is_signed || bits >= 32 ? sign_extend((uint64_t)result, bits)
                                         : (int64_t)((uint64_t)result & low_mask(bits));
}

/* Declares a patch point.  Returns its address, and its number among those of its kind in `index`. */
static ir_value add_point(hilo_function *function, jit_point_kind kind, jit_hook hook, uint32_t *index)
{
    static const char *const prefixes[] = {[POINT_EXIT] = "hilo.exit.",
                                           [POINT_CALLEE] = "hilo.callee.",
                                           [POINT_COUNTER] = "hilo.counter.",
                                           [POINT_CONSTANT] = "hilo.constant."};
    hilo_module *module = function->module;
    if (!index)
        REFUSE(function, "the place for a handle is NULL");
    *index = module->hooks.points[kind].count;
    buffer name = {.arena = &module->arena};
    buffer_text(&name, prefixes[kind]);
    buffer_decimal(&name, *index);
    uint32_t symbol = builder_own_symbol(module, buffer_string(&name));
    ir_symbol_at(&module->ir, symbol)->alignment = MAX(hook.size, 1);
    hook.name = ir_symbol_at(&module->ir, symbol)->name;
    PUSH(&module->arena, module->hooks.points[kind], hook);
    return builder_address(function, symbol);
}

static hilo_exit add_exit(hilo_function *function, const hilo_value *arguments, size_t count, int64_t result)
{
    hilo_exit exit;
    jit_hook hook = {.value = result_register(function, result)};
    builder_tail_call(function, add_point(function, POINT_EXIT, hook, &exit.index), arguments, count);
    return exit;
}

hilo_exit hilo_direct_exit(hilo_function *function, const hilo_value *arguments, size_t count, int64_t result)
{
    ENTER(function, (hilo_exit){NONE});
    return add_exit(function, arguments, count, result);
}

void hilo_event_check(hilo_function *function, const char *entry, hilo_variable state, int16_t offset, int64_t result)
{
    ENTER(function, );
    hilo_module *module = function->module;
    const builder_variable *base = &function->variables.items[builder_variable_index(function, state)];
    if (base->reg == NONE || base->type != HILO_POINTER || offset % (int)sizeof(int32_t))
        REFUSE(function, "an event counter lies at a multiple of 4 from a pinned pointer");
    if (ir_is_local(ir_symbol_at(&module->ir, function->ir.symbol)))
        REFUSE(function, "a local function cannot have an event check");
    const char *name = ir_symbol_at(&module->ir, builder_symbol(module, entry))->name;
    PUSH(&module->arena, module->hooks.checks,
         (jit_check){name, ir_symbol_at(&module->ir, function->ir.symbol)->name, result_register(function, result),
                     offset, (uint8_t)base->reg});
}

static hilo_counter add_counter(hilo_function *function)
{
    hilo_counter counter;
    ir_value address = add_point(function, POINT_COUNTER, (jit_hook){.size = COUNTER_SIZE}, &counter.index);
    ir_node sum = {.op = IR_ADD, .type = TYPE_I64, .a = builder_load(function, TYPE_I64, address, 0, COUNTER_SIZE)};
    sum.b = builder_constant(function, TYPE_I64, 1);
    builder_store(function, builder_add(function, sum), address, 0, COUNTER_SIZE);
    return counter;
}

hilo_counter hilo_count(hilo_function *function)
{
    ENTER(function, (hilo_counter){NONE});
    return add_counter(function);
}

hilo_value hilo_patchable_callee(hilo_function *function, const char *first, hilo_callee *callee)
{
    if (callee)
        callee->index = NONE;
    ENTER(function, NO_VALUE);
    ir_symbol *symbol = ir_symbol_at(&function->module->ir, builder_symbol(function->module, first));
    /* Only the linker's stub refers to it, so the compiler must be told that it is used. */
    symbol->is_retained = true;
    jit_hook hook = {.target = symbol->name};
    return builder_give(function, add_point(function, POINT_CALLEE, hook, callee ? &callee->index : NULL),
                        HILO_POINTER);
}

hilo_value hilo_patchable_constant(hilo_function *function, hilo_type type, int64_t first, hilo_constant *constant)
{
    if (constant)
        constant->index = NONE;
    ENTER(function, NO_VALUE);
    const builder_type *info = builder_check_type(function->module, function, type, IS_INTEGER, "a patchable constant");
    jit_hook hook = {.value = first, .size = (uint8_t)info->size};
    ir_value address = add_point(function, POINT_CONSTANT, hook, constant ? &constant->index : NULL);
    ir_value value = builder_load(function, info->ir, address, 0, info->size);
    ir_node_at(&function->ir, value)->flags |= IR_VOLATILE;
    return builder_give(function, value, type);
}

void hilo_set_position(hilo_function *function, uint64_t position)
{
    ENTER(function, );
    ir_function *ir = &function->ir;
    builder_require_open(function->module);
    if (!ir->locations.count)
        PUSH(ir->arena, ir->locations, debug_location_of(0));
    function->location = ir->locations.count;
    PUSH(ir->arena, ir->locations, debug_location_of(position));
}

static ir_module *close_module(compile_job *job, void *data)
{
    hilo_module *module = data;
    if (module->context != job->context)
        guard_fail(job->arena.guard, "error: the module and the JIT belong to different contexts");
    return builder_start_job(module, job);
}

static hilo_code *compile(hilo_jit *jit, hilo_module *module, const uint64_t *address)
{
    if (!module || !jit) {
        CONTEXT_ENTER(module ? module->context : driver_jit_context(jit), NULL);
        guard_fail(&entered_context->guard, "error: the %s is NULL", module ? "JIT" : "module");
    }
    jit_source source = {&module->options, builder_work(module), &module->hooks, &module->target, close_module, module};
    hilo_code *code = driver_jit_compile(jit, &source, address);
    if (!code)
        builder_abandon(module);
    return code;
}

hilo_code *hilo_jit_compile(hilo_jit *jit, hilo_module *module)
{
    return compile(jit, module, NULL);
}

hilo_code *hilo_jit_compile_at(hilo_jit *jit, hilo_module *module, uint64_t address)
{
    return compile(jit, module, &address);
}
