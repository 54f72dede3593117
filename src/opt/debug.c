/* Converts locations and bindings between the form of the readers and the back end, and that of the optimiser. */
#include "opt/debug.h"

#include "ir/edit/clone.h"

typedef struct importer {
    opt_function *owner;
    uint32_t outermost; /* the location of the bindings that are not inlined */
    name_map sites;     /* from the metadata of an inlined call to its location */
} importer;

static uint32_t add_location(ir_function *function, ir_location location)
{
    PUSH(function->arena, function->locations, location);
    return function->locations.count - 1;
}

static uint32_t import_site(importer *self, uint32_t id, unsigned depth)
{
    const ir_debug_info *info = &self->owner->module->debug;
    if (ir_metadata_kind_of(info, id) != METADATA_LOCATION || depth > METADATA_DEPTH_LIMIT)
        return 0;
    uint32_t site = name_map_find(&self->sites, (const char *)&id, sizeof id);
    if (site != NONE)
        return site;
    const ir_description *call = ir_description_at(info, id);
    uint32_t outer = import_site(self, call->inlined_at, depth + 1);
    site = add_location(self->owner->ir, (ir_location){call->line, call->column, call->scope, outer});
    name_map_entry(&self->sites, self->owner->arena, arena_copy(self->owner->arena, &id, sizeof id), sizeof id)->value =
        site;
    return site;
}

static bool must_come_first(const ir_node *node)
{
    return node->op == IR_PHI || node->op == IR_PARAMETER || node->op == IR_LANDING_PAD;
}

ir_value opt_last_opener(const ir_function *function, uint32_t block)
{
    ir_value last = NONE;
    FOR_EACH_NODE (value, function, block) {
        if (!must_come_first(ir_node_at(function, value)))
            break;
        last = value;
    }
    return last;
}

static void import_binding(importer *self, uint32_t index)
{
    ir_function *function = self->owner->ir;
    ir_binding binding = function->bindings.items[index];
    ir_value after = binding.after;
    if (after == NONE || must_come_first(ir_node_at(function, after)))
        after = opt_last_opener(function, binding.block);
    ir_value next = after == NONE ? function->blocks.items[binding.block].first : ir_node_at(function, after)->next;
    if (next == NONE || follows_call(ir_node_at(function, next)))
        return;
    bool has_value = binding.kind != BINDING_UNKNOWN && binding.kind != BINDING_CONSTANT;
    ir_node node = {
        .op = IR_BINDING, .variant = (uint8_t)binding.kind, .a = has_value ? binding.value : NONE, .b = index};
    uint32_t site = import_site(self, binding.inlined_at, 0);
    node.location = site ? add_location(function, (ir_location){0, 0, NONE, site}) : self->outermost;
    ir_insert_after(function, binding.block, after, ir_add_node(function, node));
}

void opt_import_debug_info(opt_function *owner)
{
    ir_function *function = owner->ir;
    importer self = {.owner = owner};
    uint32_t count = function->locations.count;
    if (count < 2)
        function->bindings.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t site = import_site(&self, function->locations.items[i].inlined_at, 0);
        function->locations.items[i].inlined_at = site;
    }
    if (function->bindings.count)
        self.outermost = add_location(function, (ir_location){0, 0, NONE, 0});
    /* Each goes before those that were put at the same point earlier. */
    for (uint32_t i = function->bindings.count; i--;)
        import_binding(&self, i);
}

static void forget(ir_node *binding)
{
    if (binding->variant != BINDING_ADDRESS && binding->variant != BINDING_STALE)
        *binding = (ir_node){.op = IR_BINDING,
                             .a = NONE,
                             .b = binding->b,
                             .c = binding->c,
                             .block = binding->block,
                             .next = binding->next,
                             .location = binding->location};
}

void opt_forget_bindings(const opt_function *self, uint32_t block)
{
    for (ir_value value = self->ir->bindings.count ? self->ir->blocks.items[block].first : NONE; value != NONE;
         value = ir_node_at(self->ir, value)->next) {
        if (ir_node_at(self->ir, value)->op == IR_BINDING)
            forget(ir_node_at(self->ir, value));
    }
}

void opt_pass_bindings_on(const opt_function *self, uint32_t skipped, uint32_t block)
{
    ir_function *function = self->ir;
    if (!function->bindings.count || skipped == block)
        return;
    ir_value opener = opt_last_opener(function, block);
    FOR_EACH_NODE (value, function, skipped) {
        ir_node binding = *ir_node_at(function, value);
        if (binding.op == IR_BINDING) {
            forget(&binding);
            ir_insert_after(function, block, opener, ir_add_node(function, binding));
        }
    }
}

/* For each value, a binding that gives it as the address of a variable, or NONE. */
static ir_value *find_declarations(const opt_function *self)
{
    ir_value *declarations = arena_indices(self->brief, self->ir->nodes.count);
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, self->ir, block) {
            const ir_node *node = ir_node_at(self->ir, value);
            if (node->op == IR_BINDING && node->variant == BINDING_ADDRESS && node->a != NONE)
                declarations[node->a] = value;
        }
    }
    return declarations;
}

void opt_note_writes(const opt_function *self, const opt_write *writes, uint32_t count)
{
    ir_function *function = self->ir;
    const ir_value *declarations = find_declarations(self);
    bool *has_lost_write = NEW_ARRAY(self->brief, bool, function->nodes.count);
    for (const opt_write *write = writes; write < writes + count; write++)
        has_lost_write[write->variable] |= write->is_removed;
    for (const opt_write *write = writes; write < writes + count; write++) {
        if (!has_lost_write[write->variable] || declarations[write->variable] == NONE)
            continue;
        ir_node binding = *ir_node_at(function, declarations[write->variable]);
        ir_value after = write->node;
        if (write->is_removed) {
            binding.variant = BINDING_STALE;
            binding.a = NONE;
        }
        /* An earlier round may have left a binding there, which this one must override. */
        while (ir_node_at(function, ir_node_at(function, after)->next)->op == IR_BINDING)
            after = ir_node_at(function, after)->next;
        if (!follows_call(ir_node_at(function, ir_node_at(function, after)->next)))
            ir_insert_after(function, ir_node_at(function, after)->block, after, ir_add_node(function, binding));
    }
}

typedef struct exporter {
    ir_module *module;
    const ir_function *old;
    uint32_t *sites; /* by old location: its metadata, or NONE so far */
} exporter;

static uint32_t add_metadata(ir_module *module, ir_metadata node)
{
    PUSH(module->arena, module->debug.nodes, node);
    return module->debug.nodes.count - 1;
}

static uint32_t export_site(const exporter *self, uint32_t location, unsigned depth)
{
    if (!location || depth > METADATA_DEPTH_LIMIT || self->old->subprogram == NONE)
        return NONE;
    if (self->sites[location] == NONE) {
        ir_location site = self->old->locations.items[location];
        ir_description *call = NEW(self->module->arena, ir_description);
        memset(call->references, 0xff, sizeof call->references);
        call->line = site.line;
        call->column = site.column;
        call->scope = site.scope;
        call->inlined_at = export_site(self, site.inlined_at, depth + 1);
        self->sites[location] =
            add_metadata(self->module, (ir_metadata){.kind = METADATA_LOCATION, .description = call});
    }
    return self->sites[location];
}

static uint32_t fragment_expression(ir_module *module, uint32_t fragment)
{
    const uint64_t operations[] = {DW_OP_LLVM_fragment, 8 * (uint64_t)(fragment >> 16),
                                   8 * (uint64_t)(fragment & UINT16_MAX)};
    return add_metadata(module, (ir_metadata){.kind = METADATA_EXPRESSION,
                                              .count = COUNT_OF(operations),
                                              .operations = arena_copy(module->arena, operations, sizeof operations)});
}

static ir_binding export_binding(const exporter *self, const ir_node *node, const ir_value *copies)
{
    ir_binding binding = self->old->bindings.items[node->b];
    const ir_node *value = node->a == NONE ? NULL : ir_node_at(self->old, node->a);
    binding.kind = node->variant;
    binding.inlined_at = export_site(self, self->old->locations.items[node->location].inlined_at, 0);
    binding.expression = node->c ? fragment_expression(self->module, node->c) : binding.expression;
    if (value && value->op == IR_CONSTANT && binding.kind == BINDING_VALUE) {
        binding.kind = BINDING_CONSTANT;
        binding.constant = ir_constant_of(value);
    } else if (value && value->block != NONE) {
        binding.value = copies[node->a];
    } else if (binding.kind != BINDING_CONSTANT && binding.kind != BINDING_STALE) {
        binding.kind = BINDING_UNKNOWN;
    }
    return binding;
}

/* Each node gets a location of its own, which also tells the back end which bindings have come before it. */
static void export_block(const exporter *self, const ir_cloner *cloner, uint32_t block)
{
    ir_function *function = cloner->to;
    ir_value previous = NONE;
    FOR_EACH_NODE (value, self->old, block) {
        const ir_node *node = ir_node_at(self->old, value);
        if (node->op == IR_BINDING) {
            ir_binding binding = export_binding(self, node, cloner->values);
            binding.block = block;
            binding.after = previous;
            PUSH(function->arena, function->bindings, binding);
            continue;
        }
        previous = cloner->values[value];
        if (node->location) {
            ir_location location = self->old->locations.items[node->location];
            location.inlined_at = export_site(self, location.inlined_at, 0);
            ir_node_at(function, previous)->location = add_location(function, location);
        }
    }
}

ir_function *opt_export_debug_info(ir_module *module, const ir_function *old)
{
    exporter self = {module, old, arena_indices(module->arena, old->locations.count)};
    ir_function *function = NEW(module->arena, ir_function);
    ir_start_like(module->arena, function, old);
    ir_cloner cloner = ir_start_cloning(module->arena, function, old, 0);
    cloner.locations = NULL;
    ir_clone_blocks(&cloner);
    function->locations.items[0].inlined_at = NONE;
    for (uint32_t block = 0; block < old->blocks.count; block++)
        export_block(&self, &cloner, block);
    return function;
}
