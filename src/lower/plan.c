#include "lower/plan.h"

#include "base/sort.h"
#include "ir/intrinsic.h"
#include "lower/builtin.h"
#include "lower/expand.h"
#include "lower/helpers.h"

typedef struct planner {
    module_plan *plan;
    const ir_module *module;
    arena *arena;
    bool *escapes;          /* by symbol: it may be called other than by name from compiled code */
    uint32_t *first_callee; /* by symbol, and one more */
    index_vector callees;
    VECTOR(uint64_t) labels;
    VECTOR(ir_place) foreign_labels;
} planner;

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

static void note_place(planner *self, ir_place place)
{
    if (place.symbol == NONE)
        return;
    if (place.block == NONE) {
        self->escapes[place.symbol] = true;
        return;
    }
    self->plan->symbols[place.symbol].takes_labels = true;
    PUSH(self->arena, self->labels, (uint64_t)place.symbol << 32 | place.block);
}

static void note_operand(planner *self, const ir_function *function, ir_value value)
{
    const ir_node *node = ir_node_at(function, value);
    if (node->op == IR_ADDRESS)
        self->escapes[node->a] = true;
}

/* Between MIPS16 and other code FP values must be moved, which only the public convention provides for. */
static void note_modes(const planner *self, uint32_t caller, uint32_t callee)
{
    const symbol_plan *symbols = self->plan->symbols;
    if (!self->plan->helpers || !symbols[callee].target)
        return;
    bool is_mips16 = symbols[caller].target->encoding == ENCODING_MIPS16;
    self->escapes[callee] |= is_mips16 != (symbols[callee].target->encoding == ENCODING_MIPS16);
}

static void note_call(planner *self, const ir_function *function, const ir_node *call)
{
    const ir_node *callee = ir_node_at(function, call->a);
    bool must_be_last = ir_call_of(function, call)->attributes & IR_MUST_TAIL_CALL;
    self->plan->has_assembly |= callee->op == IR_ADDRESS && callee->a == self->plan->runtime[RUNTIME_MCOUNT];
    if (callee->op == IR_ADDRESS && ir_symbol_at(self->module, callee->a)->intrinsic == INTRINSIC_CLEAR_CACHE)
        self->plan->has_assembly |= target_has(self->plan->symbols[function->symbol].target, HAS_SYNCI);
    /* A forced tail call leaves no room for keeping $gp, on either side. */
    if (must_be_last) {
        self->plan->symbols[function->symbol].is_bound = false;
        self->escapes[function->symbol] = true;
    }
    if (callee->op != IR_ADDRESS || callee->c || must_be_last)
        note_operand(self, function, call->a);
    else if (!ir_symbol_at(self->module, callee->a)->intrinsic)
        PUSH(self->arena, self->callees, callee->a);
    if (callee->op == IR_ADDRESS)
        note_modes(self, function->symbol, callee->a);
}

/* Assembly may call any function whose name it holds. */
static void note_assembly(planner *self, const char *text)
{
    static const char name_characters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    self->plan->has_assembly |= *text != '\0';
    asm_note_macros(&self->plan->assembly_macros, self->arena, text);
    while (*(text += strcspn(text, name_characters))) {
        size_t length = strspn(text, name_characters);
        uint32_t symbol = name_map_find(&self->module->names, text, length);
        if (symbol != NONE)
            self->escapes[symbol] = true;
        text += length;
    }
}

static bool is_local_function(const planner *self, const ir_node *node)
{
    return node->op == IR_ADDRESS && ir_symbol_at(self->module, node->a)->kind == IR_FUNCTION &&
           ir_is_local(ir_symbol_at(self->module, node->a));
}

/* Finds the local functions whose addresses serve as more than a callee. */
static void scan_operands(planner *self, const ir_function *function)
{
    FOR_EACH (const ir_node, node, function->nodes) {
        for (unsigned i = node->op == IR_CALL; i < ir_ops[node->op].values; i++)
            note_operand(self, function, node->operands[i]);
        for (uint32_t i = 0; ir_has_trait(node, TRAIT_LIST) && i < node->c; i++)
            note_operand(self, function, ir_list_of(function, node)[i]);
    }
}

static void scan_function(planner *self, const ir_function *function)
{
    static const bool is_of_interest[IR_OP_COUNT] = {
        [IR_CALL] = true, [IR_ADDRESS] = true, [IR_BLOCK_ADDRESS] = true, [IR_ATOMIC_UPDATE] = true,
        [IR_SDIV] = true, [IR_UDIV] = true,    [IR_SREM] = true,          [IR_UREM] = true};
    symbol_plan *plan = &self->plan->symbols[function->symbol];
    bool has_local_functions = false;
    self->plan->has_assembly |= plan_profiler_of(ir_symbol_at(self->module, function->symbol)) != NULL;
    FOR_EACH (const ir_node, node, function->nodes) {
        if (!is_of_interest[node->op])
            continue;
        if (node->op == IR_CALL && ir_node_at(function, node->a)->op == IR_ASSEMBLY)
            note_assembly(self, function->assemblies.items[ir_node_at(function, node->a)->a].text);
        else if (node->op == IR_CALL)
            note_call(self, function, node);
        else if (node->op == IR_BLOCK_ADDRESS)
            note_place(self, (ir_place){node->a, node->b});
        if (node->op == IR_BLOCK_ADDRESS && node->a != function->symbol)
            PUSH(self->arena, self->foreign_labels, (ir_place){node->a, node->b});
        has_local_functions |= is_local_function(self, node);
        plan->needs_expansion |= expand_is_needed(plan->target, node);
    }
    if (has_local_functions && self->plan->settings.level)
        scan_operands(self, function);
}

static void scan_symbol(planner *self, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(self->module, index);
    self->escapes[index] |= symbol->is_retained || symbol->section;
    if (symbol->kind == IR_ALIAS || symbol->kind == IR_INDIRECT_FUNCTION) {
        self->escapes[symbol->target] = true;
    } else if (symbol->is_defined && symbol->kind == IR_FUNCTION) {
        if (symbol->personality != NONE)
            self->escapes[symbol->personality] = true;
        scan_function(self, symbol->function);
    } else if (symbol->is_defined) {
        FOR_EACH (const ir_reference, reference, symbol->data->references) {
            note_place(self, reference->place);
            note_place(self, reference->base);
        }
    }
}

static void scan_module(planner *self)
{
    const ir_module *module = self->module;
    for (uint32_t symbol = 0; symbol < module->symbols.count; symbol++) {
        scan_symbol(self, symbol);
        self->first_callee[symbol + 1] = self->callees.count;
    }
    FOR_EACH (const ir_initialiser, entry, module->constructors)
        self->escapes[entry->function] = true;
    FOR_EACH (const ir_initialiser, entry, module->destructors)
        self->escapes[entry->function] = true;
    for (unsigned routine = 0; routine < RUNTIME_COUNT; routine++) {
        if (self->plan->runtime[routine] == NONE)
            continue;
        self->escapes[self->plan->runtime[routine]] = true;
        self->plan->symbols[self->plan->runtime[routine]].is_bound = false;
    }
    note_assembly(self, module->assembly);

    sort_keys(self->arena, self->labels.items, self->labels.count);
    FOR_EACH (const uint64_t, key, self->labels)
        PUSH(self->arena, self->plan->labels, (ir_place){(uint32_t)(*key >> 32), (uint32_t)*key});
    for (uint32_t i = self->labels.count; i-- > 0;)
        self->plan->symbols[self->plan->labels.items[i].symbol].first_label = i;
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
    return target->abi != ABI_O32 || !(target->fixed_registers & (low_mask(4) << 8 | low_mask(4) << (REG_F0 + 16)));
}

static void decide_conventions(planner *self, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(self->module, index);
    symbol_plan *plan = &self->plan->symbols[index];
    plan->is_near = plan->is_bound && plan->target->pic && !symbol->section && symbol->comdat == NONE &&
                    !self->plan->settings.function_sections && !plan->target->long_calls &&
                    plan->target->encoding == ENCODING_STANDARD;
    plan->is_private = plan->is_bound && ir_is_local(symbol) && !self->escapes[index] && self->plan->settings.level;
    plan->has_private_arguments = plan->is_private && has_plain_parameters(symbol) && may_widen_arguments(plan->target);
    plan->is_called_near &= plan->is_near || (plan->is_private && plan->target->pic);
}

/* Heights are found level by level, so recursion simply never gets a low one. */
static void measure_heights(planner *self)
{
    module_plan *plan = self->plan;
    for (uint32_t height = 0; height < PLAN_HEIGHT_LIMIT; height++) {
        for (uint32_t i = 0; i < plan->function_count; i++) {
            uint32_t symbol = plan->order[i];
            uint32_t edge = self->first_callee[symbol];
            if (plan->symbols[symbol].height < height)
                continue;
            while (edge < self->first_callee[symbol + 1] && (!plan->symbols[self->callees.items[edge]].is_bound ||
                                                             plan->symbols[self->callees.items[edge]].height < height))
                edge++;
            if (edge == self->first_callee[symbol + 1])
                plan->symbols[symbol].height = height;
        }
    }
}

/* Low functions come first and, at each height, large ones, so that threads finish together. */
static void order_functions(planner *self)
{
    enum { SIZE_BITS = 24 };
    module_plan *plan = self->plan;
    uint64_t *keys = NEW_UNSET(self->arena, uint64_t, plan->function_count);
    for (uint32_t i = 0; i < plan->function_count; i++) {
        uint32_t symbol = plan->order[i];
        uint64_t size = MIN(ir_symbol_at(self->module, symbol)->function->nodes.count, low_mask(SIZE_BITS));
        keys[i] = ((uint64_t)plan->symbols[symbol].height << SIZE_BITS | (low_mask(SIZE_BITS) - size)) << 32 | symbol;
    }
    sort_keys(self->arena, keys, plan->function_count);
    for (uint32_t i = 0; i < plan->function_count; i++) {
        plan->order[i] = (uint32_t)keys[i];
        plan->symbols[plan->order[i]].position = i;
    }
}

static void form_batches(module_plan *plan, arena *arena)
{
    enum { MOST_NODES = 1024 };
    uint32_t nodes = 0;
    for (uint32_t i = 0; i < plan->function_count; i++) {
        symbol_plan *own = &plan->symbols[plan->order[i]];
        uint32_t size = ir_symbol_at(plan->module, plan->order[i])->function->nodes.count;
        if (!i || nodes + size > MOST_NODES || i - LAST(plan->batches) == PLAN_BATCH_LIMIT ||
            own->height != plan->symbols[plan->order[i - 1]].height) {
            PUSH(arena, plan->batches, i);
            nodes = 0;
        }
        nodes += size;
        own->batch = plan->batches.count - 1;
    }
    PUSH(arena, plan->batches, plan->function_count);
}

static abi_dialect dialect_of(const ir_module *module)
{
    for (uint32_t i = 0; i < module->producers.count; i++) {
        if (strstr(module->producers.items[i], "clang version"))
            return DIALECT_GCC;
    }
    return DIALECT_LLVM;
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

static void add_label_holders(const planner *self, ir_module *module)
{
    uint32_t count = module->symbols.count;
    FOR_EACH (const ir_place, label, self->foreign_labels)
        add_label_holder(module, *label);
    if (module->symbols.count == count)
        return;
    symbol_plan *symbols = NEW_ARRAY(self->arena, symbol_plan, module->symbols.count);
    self->plan->symbols = memcpy(symbols, self->plan->symbols, count * sizeof *symbols);
    while (count < module->symbols.count)
        symbols[count++].position = NONE;
}

static void list_functions(module_plan *plan, const target *const *targets, uint32_t original_count)
{
    for (uint32_t index = 0; index < plan->module->symbols.count; index++) {
        const ir_symbol *symbol = ir_symbol_at(plan->module, index);
        plan->symbols[index] = (symbol_plan){.position = NONE, .height = PLAN_HEIGHT_LIMIT};
        if (symbol->intrinsic == INTRINSIC_MIPS) {
            isa_op row = plan->symbols[index].row = builtin_row(symbol->name);
            plan->controls_msa |= row == OP_MSA_CTCMSA || row == OP_MSA_CFCMSA;
        }
        if (index >= original_count || symbol->kind != IR_FUNCTION || !symbol->is_defined)
            continue;
        plan->order[plan->function_count++] = index;
        plan->symbols[index].target = targets[index];
        plan->symbols[index].is_bound = plan_binds_locally(plan, index) && symbol->linkage != LINKAGE_WEAK &&
                                        (symbol->comdat == NONE || ir_is_local(symbol)) &&
                                        !(symbol->attributes & IR_NAKED);
    }
}

module_plan *plan_module(ir_module *module, const target *whole, const target *const *targets, plan_settings settings)
{
    arena *arena = module->arena;
    uint32_t original_count = module->symbols.count;
    module_plan *plan = NEW(arena, module_plan);
    *plan = (module_plan){.module = module, .target = whole, .settings = settings};
    if (settings.dialect == DIALECT_BY_PRODUCER)
        plan->settings.dialect = dialect_of(module);
    plan->runtime = runtime_declare(module, whole);
    for (uint32_t i = 0; i < original_count && !plan->helpers; i++) {
        if (targets[i] && targets[i]->encoding == ENCODING_MIPS16 && targets[i]->float_abi != FLOAT_SOFT)
            plan->helpers = helpers_declare(module, plan->runtime);
    }
    uint32_t count = module->symbols.count;
    plan->symbols = NEW_UNSET(arena, symbol_plan, count);
    plan->order = NEW_UNSET(arena, uint32_t, count);
    list_functions(plan, targets, original_count);

    planner self = {.plan = plan, .module = module, .arena = arena};
    self.escapes = NEW_ARRAY(arena, bool, count);
    self.first_callee = NEW_ARRAY(arena, uint32_t, count + 1);
    scan_module(&self);
    FOR_EACH (const uint32_t, callee, self.callees)
        plan->symbols[*callee].is_called_near = plan->symbols[*callee].is_bound;
    for (uint32_t i = 0; i < plan->function_count; i++)
        decide_conventions(&self, plan->order[i]);
    if (settings.level)
        measure_heights(&self);
    order_functions(&self);
    form_batches(plan, arena);
    add_label_holders(&self, module);
    return plan;
}
