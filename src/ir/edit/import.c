/* Copies functions and variables between modules, and renumbers what they refer to. */
#include "ir/edit/import.h"

#include "ir/edit/emit.h"
#include "ir/edit/references.h"

ir_importer ir_start_import(arena *scratch, ir_module *to, const ir_module *from)
{
    return (ir_importer){.to = to,
                         .from = from,
                         .symbols = arena_indices(scratch, from->symbols.count),
                         .types = arena_indices(scratch, from->types.aggregates.count),
                         .alias_tags = arena_indices(scratch, from->alias_tags.count),
                         .first_metadata = NONE};
}

static type_id import_type(ir_importer *self, type_id type)
{
    if (!type_is_aggregate(type))
        return type;
    const aggregate_type *aggregate = type_aggregate(&self->from->types, type);
    uint32_t *known = &self->types[aggregate - self->from->types.aggregates.items];
    if (*known != NONE)
        return *known;
    ir_module *to = self->to;
    if (aggregate->is_array)
        return *known = type_array(&to->types, to->arena, import_type(self, aggregate->members[0]), aggregate->count);
    uint32_t count = (uint32_t)aggregate->count;
    type_id *members = NEW_UNSET(to->arena, type_id, count);
    for (uint32_t i = 0; i < count; i++)
        members[i] = import_type(self, aggregate->members[i]);
    return *known = type_structure(&to->types, to->arena, members, count, aggregate->is_packed);
}

static uint32_t import_alias_tag(ir_importer *self, uint32_t number)
{
    if (!number)
        return 0;
    if (self->alias_tags[number] == NONE) {
        const ir_alias_tag *tag = &self->from->alias_tags.items[number];
        self->alias_tags[number] =
            ir_alias_tag_of(self->to, import_alias_tag(self, tag->parent), tag->name, strlen(tag->name), tag->offset);
    }
    return self->alias_tags[number];
}

static void renumber_metadata(const ir_importer *self, uint32_t *id)
{
    *id = *id < self->from->debug.nodes.count ? self->first_metadata + *id : NONE;
}

static ir_metadata import_metadata(const ir_importer *self, ir_metadata node)
{
    if (node.kind == METADATA_TUPLE) {
        node.items = arena_copy(self->to->arena, node.items, node.count * sizeof *node.items);
        for (uint32_t i = 0; i < node.count; i++)
            renumber_metadata(self, &node.items[i]);
    } else if (node.kind >= METADATA_LOCATION) {
        node.description = arena_copy(self->to->arena, node.description, sizeof *node.description);
        for (uint32_t i = 0; i < COUNT_OF(node.description->references); i++)
            renumber_metadata(self, &node.description->references[i]);
    }
    return node;
}

void ir_import_debug_info(ir_importer *self)
{
    const ir_debug_info *from = &self->from->debug;
    ir_debug_info *to = &self->to->debug;
    if (!from->units.count)
        return;
    self->first_metadata = to->nodes.count;
    RESERVE(self->to->arena, to->nodes, from->nodes.count);
    FOR_EACH (const ir_metadata, node, from->nodes)
        PUSH(self->to->arena, to->nodes, import_metadata(self, *node));
    FOR_EACH (const uint32_t, unit, from->units)
        PUSH(self->to->arena, to->units, self->first_metadata + *unit);
    to->dwarf_version = MAX(to->dwarf_version, from->dwarf_version);
}

static void import_locations(const ir_importer *self, ir_function *function)
{
    if (self->first_metadata == NONE) {
        function->locations.count = function->bindings.count = 0;
        function->subprogram = NONE;
        FOR_EACH (ir_node, node, function->nodes)
            node->location = 0;
        return;
    }
    renumber_metadata(self, &function->subprogram);
    FOR_EACH (ir_location, location, function->locations) {
        renumber_metadata(self, &location->scope);
        renumber_metadata(self, &location->inlined_at);
    }
    FOR_EACH (ir_binding, binding, function->bindings) {
        renumber_metadata(self, &binding->variable);
        renumber_metadata(self, &binding->expression);
        renumber_metadata(self, &binding->inlined_at);
    }
}

static ir_function *import_function(ir_importer *self, const ir_function *source, uint32_t symbol)
{
    ir_function *function = ir_copy_function(self->to->arena, source);
    function->symbol = symbol;
    function->result_type = import_type(self, function->result_type);
    function->parameters =
        arena_copy(self->to->arena, source->parameters, source->parameter_count * sizeof *source->parameters);
    FOR_EACH (ir_node, node, function->nodes) {
        node->type = import_type(self, node->type);
        if (node->op == IR_LOAD || node->op == IR_STORE)
            node->c = import_alias_tag(self, node->c);
    }
    import_locations(self, function);
    return function;
}

static ir_data *import_data(const ir_importer *self, const ir_data *source)
{
    ir_data *data = arena_copy(self->to->arena, source, sizeof *source);
    COPY_INTO(self->to->arena, data->references);
    return data;
}

ir_symbol ir_declaration_of(const ir_symbol *symbol)
{
    ir_symbol declaration = *symbol;
    bool may_be_absent = !symbol->is_defined && symbol->linkage == LINKAGE_WEAK;
    declaration.linkage = may_be_absent ? LINKAGE_WEAK : LINKAGE_EXTERNAL;
    declaration.is_defined = declaration.is_available = false;
    declaration.is_odr = declaration.is_discardable = declaration.is_retained = false;
    declaration.comdat = declaration.personality = NONE;
    declaration.function = NULL;
    return declaration;
}

/* A declaration cannot be an alias, so that of an alias has the kind of its target. */
uint32_t ir_import_symbol(ir_importer *self, uint32_t symbol)
{
    if (self->symbols[symbol] != NONE)
        return self->symbols[symbol];
    const ir_symbol *source = ir_symbol_at(self->from, symbol);
    ir_symbol_kind kind = source->kind >= IR_ALIAS ? ir_symbol_at(self->from, source->target)->kind : source->kind;
    uint32_t known = self->to->symbols.count;
    uint32_t index = self->symbols[symbol] = ir_declare(self->to, source->name, kind);
    if (index == known) {
        *ir_symbol_at(self->to, index) = ir_declaration_of(source);
        ir_symbol_at(self->to, index)->kind = (uint8_t)kind;
    }
    return index;
}

static void import_reference(uint32_t *symbol, bool is_label, void *importer)
{
    (void)is_label;
    *symbol = ir_import_symbol(importer, *symbol);
}

uint32_t ir_import_definition(ir_importer *self, uint32_t symbol)
{
    uint32_t index = ir_import_symbol(self, symbol);
    ir_symbol copy = *ir_symbol_at(self->from, symbol);
    copy.name = ir_symbol_at(self->to, index)->name;
    copy.comdat = NONE;
    if (ir_has_contents(&copy) && copy.kind == IR_FUNCTION)
        copy.function = import_function(self, copy.function, index);
    else if (ir_has_contents(&copy))
        copy.data = import_data(self, copy.data);
    ir_visit_references(&copy, import_reference, self);
    *ir_symbol_at(self->to, index) = copy;
    return index;
}
