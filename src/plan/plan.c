/* Decides how each symbol binds, and which conventions the calls within a module may use. */
#include "plan/plan.h"

#include "base/sort.h"
#include "ir/intrinsic.h"
#include "plan/builtin.h"
#include "plan/mips16_helpers.h"
#include "plan/tail_calls.h"

bool plan_binds_locally(const module_plan *plan, uint32_t symbol)
{
    const ir_symbol *self = ir_symbol_at(plan->module, symbol);
    if (!self->is_defined && self->linkage == LINKAGE_WEAK)
        return false;
    return ir_is_local(self) || self->is_dso_local || self->visibility != VISIBILITY_DEFAULT ||
           (self->is_defined && !plan->target->pic);
}

bool plan_is_global_in_got(const module_plan *plan, const target *target, uint32_t symbol)
{
    const ir_symbol *self = ir_symbol_at(plan->module, symbol);
    if (!plan_uses_got(target) || ir_is_local(self))
        return false;
    return target->pic || !self->is_defined || !plan_binds_locally(plan, symbol);
}

static bool is_small_section(const char *name)
{
    return strncmp(name, ".sdata", strlen(".sdata")) == 0 || strncmp(name, ".sbss", strlen(".sbss")) == 0;
}

bool plan_is_small_data(const module_plan *plan, uint32_t symbol)
{
    const ir_symbol *self = ir_symbol_at(plan->module, symbol);
    if (plan->target->abicalls || !plan->target->small_data_limit || self->kind != IR_VARIABLE || self->tls_model ||
        self->linkage == LINKAGE_WEAK)
        return false;
    if (self->section)
        return is_small_section(self->section);
    bool is_external = !self->is_defined || self->linkage == LINKAGE_COMMON;
    if (ir_is_local(self) ? !plan->target->has_local_small_data : is_external && !plan->target->has_external_small_data)
        return false;
    return !self->is_constant && self->size && self->size <= plan->target->small_data_limit;
}

const char *plan_label_holder(arena *arena, ir_place label)
{
    return arena_printf(arena, "address of label %u of symbol %u", label.block, label.symbol);
}

/* Between MIPS16 and other code FP values must be moved, which only the public convention provides for. */
static void note_modes(const module_plan *plan, uint32_t caller, uint32_t callee)
{
    const symbol_plan *symbols = plan->symbols;
    if (!plan->helpers || !symbols[callee].target)
        return;
    bool is_mips16 = symbols[caller].target->encoding == ENCODING_MIPS16;
    plan->calls.escapes[callee] |= is_mips16 != (symbols[callee].target->encoding == ENCODING_MIPS16);
}

static void survey_function(module_plan *plan, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(plan->module, index);
    bool is_profiled = plan_profiler_of(symbol) != NULL;
    FOR_EACH_CALLEE (callee, &plan->calls, index) {
        is_profiled |= callee == plan->runtime[RUNTIME_MCOUNT];
        note_modes(plan, index, callee);
    }
    /* A tracer that takes over a function's entry knows only the standard convention. */
    plan->symbols[index].is_profiled = is_profiled;
    plan->symbols[index].is_bound &= !is_profiled && !ir_number_property(symbol, "patchable-function-entry", 0);
    /* A forced tail call leaves no room for keeping $gp. */
    plan->symbols[index].is_bound &= !plan->calls.forces_tail_call[index];
}

static void survey_module(module_plan *plan, arena *arena)
{
    FOR_EACH (const uint32_t, function, plan->functions)
        survey_function(plan, *function);
    for (unsigned routine = 0; routine < RUNTIME_COUNT; routine++) {
        if (plan->runtime[routine] != NONE)
            plan->symbols[plan->runtime[routine]].is_bound = false;
    }
    if (plan->protector.handler != NONE)
        plan->symbols[plan->protector.handler].is_bound = false;
    for (uint32_t i = plan->calls.labels.count; i-- > 0;) {
        symbol_plan *owner = &plan->symbols[plan->calls.labels.items[i].symbol];
        owner->takes_labels = true;
        owner->first_label = i;
    }
    FOR_EACH (const uint32_t, callee, plan->calls.callees)
        plan->symbols[*callee].is_called_near = plan->symbols[*callee].is_bound;
    FOR_EACH (const uint32_t, function, plan->functions) {
        symbol_plan *own = &plan->symbols[*function];
        own->is_private = own->is_bound && ir_is_local(ir_symbol_at(plan->module, *function)) &&
                          !plan->calls.escapes[*function] && plan->settings.level;
    }
    if (plan->settings.level)
        plan_follow_tail_calls(arena, plan);
}

static bool has_plain_parameters(const ir_symbol *symbol)
{
    for (uint32_t i = 0; i < symbol->function->parameter_count; i++) {
        if (symbol->function->parameters[i].flags & PASS_BY_VALUE)
            return false;
    }
    return !(symbol->attributes & IR_VARIADIC);
}

/* On o32 the private convention also takes $t0 to $t3, and $f16 to $f19. */
static bool may_widen_arguments(const target *target)
{
    register_set kept = target->fixed_registers | target->call_saved_registers;
    return !target->abi->has_argument_homes || !(kept & (low_mask(4) << 8 | low_mask(4) << (REG_F0 + 16)));
}

/* The assembler has no fixups for the near calls of compressed code, so they need a module that it does not handle. */
static bool has_near_calls(const module_plan *plan, const target *target)
{
    bool may_be_assembled = plan->assembly.prelude || plan->assembly.needs_assembler || target_has(target, HAS_SYNCI);
    return target->pic && !target->long_calls && (target->encoding == ENCODING_STANDARD || !may_be_assembled);
}

/* Callers that use the private convention reserve no homes for the arguments, which rules out a tail call of a standard
 * function.  A function whose parameters the standard convention already has in registers loses nothing by keeping it.
 */
static bool prefers_standard_arguments(const module_plan *plan, const ir_function *function, const target *target)
{
    bool has_tail_call = false;
    if (!target->abi->has_argument_homes || function->parameter_count > target->abi->argument_registers)
        return false;
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op == IR_PARAMETER &&
            (type_is_float(node->type) || type_size(&plan->module->types, node->type) > target_word_size(target)))
            return false;
        has_tail_call |= node->op == IR_CALL && (ir_call_of(function, node)->attributes & IR_MAY_TAIL_CALL);
    }
    return has_tail_call;
}

static void decide_conventions(const module_plan *plan, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(plan->module, index);
    symbol_plan *own = &plan->symbols[index];
    own->is_in_plain_text =
        !symbol->section && symbol->comdat == NONE && !symbol->survives_linking && !plan->settings.function_sections;
    own->is_near = own->is_bound && own->is_in_plain_text && has_near_calls(plan, own->target);
    own->is_private &= !own->is_relay;
    own->has_private_arguments = own->is_private && has_plain_parameters(symbol) && may_widen_arguments(own->target) &&
                                 !prefers_standard_arguments(plan, symbol->function, own->target);
    /* MIPS16 code can neither load $gp nor use it as a base, so passing it costs more than deriving it anew. */
    bool shares_gp = own->target->encoding != ENCODING_MIPS16;
    own->inherits_gp = shares_gp && own->is_private && own->target->pic;
    own->is_called_near &= shares_gp && ((own->is_near && !own->is_relay) || own->inherits_gp);
}

/* Code finds the label of another function in a variable, since only data can refer to one. */
static void add_label_holder(ir_module *module, ir_place label)
{
    ir_data *data = NEW(module->arena, ir_data);
    PUSH(module->arena, data->references,
         (ir_reference){.place = label, .base = {NONE, NONE}, .size = module->pointer_size});
    uint32_t symbol = ir_declare(module, plan_label_holder(module->arena, label), IR_VARIABLE);
    ir_symbol *holder = ir_symbol_at(module, symbol);
    holder->linkage = LINKAGE_PRIVATE;
    holder->is_defined = holder->is_constant = true;
    holder->size = holder->alignment = module->pointer_size;
    holder->data = data;
}

/* Whether no other definition can take the function's place.  Without optimisation an exported one stays open to
 * `objcopy --weaken-symbol`, by which tests put their own functions in place of a program's. */
static bool is_final(const module_plan *plan, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(plan->module, index);
    if (ir_is_local(symbol))
        return true;
    return plan_binds_locally(plan, index) && symbol->linkage != LINKAGE_WEAK && symbol->comdat == NONE &&
           plan->settings.level && !(symbol->attributes & IR_OPTIMISE_NONE);
}

static void list_functions(module_plan *plan, const target *const *targets, uint32_t original_count)
{
    for (uint32_t index = 0; index < plan->module->symbols.count; index++) {
        const ir_symbol *symbol = ir_symbol_at(plan->module, index);
        plan->symbols[index] = (symbol_plan){.reports_calls = ir_property_of(symbol, "dontcall-error") ||
                                                              ir_property_of(symbol, "dontcall-warn")};
        plan->reports_calls |= plan->symbols[index].reports_calls;
        if (symbol->intrinsic == INTRINSIC_MIPS) {
            isa_op row = plan->symbols[index].row = builtin_row(symbol->name);
            plan->controls_msa |= row == OP_MSA_CTCMSA || row == OP_MSA_CFCMSA;
        }
        if (index >= original_count || symbol->kind != IR_FUNCTION || !symbol->is_defined)
            continue;
        PUSH(plan->module->arena, plan->functions, index);
        plan->symbols[index].target = targets[index];
        plan->symbols[index].is_bound = is_final(plan, index) && !(symbol->attributes & IR_NAKED) && !symbol->is_opaque;
    }
}

static void rank_functions(module_plan *plan, arena *arena)
{
    uint32_t *functions = plan->functions.items;
    uint64_t *keys = NEW_UNSET(arena, uint64_t, plan->functions.count);
    for (uint32_t i = 0; i < plan->functions.count; i++)
        keys[i] = (uint64_t)(ir_symbol_at(plan->module, functions[i])->rank - 1) << 32 | functions[i];
    sort_keys(arena, keys, plan->functions.count);
    for (uint32_t i = 0; i < plan->functions.count; i++)
        functions[i] = (uint32_t)keys[i];
}

module_plan *plan_module(ir_module *module, const target *whole, const target *const *targets, plan_settings settings)
{
    arena *arena = module->arena;
    uint32_t original_count = module->symbols.count;
    module_plan *plan = NEW(arena, module_plan);
    *plan = (module_plan){.module = module, .target = whole, .settings = settings};
    if (settings.dialect == DIALECT_BY_PRODUCER)
        plan->settings.dialect = module->is_from_clang ? DIALECT_GCC : DIALECT_LLVM;
    plan->runtime = runtime_declare(module, whole);
    plan->protector = protector_declare(module);
    for (uint32_t i = 0; i < original_count && !plan->helpers; i++) {
        if (targets[i] && targets[i]->encoding == ENCODING_MIPS16 && targets[i]->float_abi != FLOAT_SOFT)
            plan->helpers = helpers_declare(module, plan->runtime);
    }
    plan->calls = call_graph_build(arena, module);
    FOR_EACH (const ir_place, label, plan->calls.foreign_labels)
        add_label_holder(module, *label);
    plan->symbols = NEW_UNSET(arena, symbol_plan, module->symbols.count);
    list_functions(plan, targets, original_count);
    if (settings.ranks_functions)
        rank_functions(plan, arena);
    plan->assembly = plan_assembly(module, whole, settings.assembler_flags);
    survey_module(plan, arena);
    FOR_EACH (const uint32_t, function, plan->functions)
        decide_conventions(plan, *function);
    return plan;
}
