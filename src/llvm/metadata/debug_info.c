/* The handling of debug information that both readers share: source locations, the bindings of variables to values, and
 * the fields of metadata nodes such as DISubprogram. */
#include "llvm/metadata/debug_info.h"

#include "ir/intrinsic.h"

const llvm_description_kind llvm_description_kinds[METADATA_KIND_COUNT] = {
#define FIELD(name, position, form, member) {name, position, FIELD_##form, offsetof(ir_description, member)},
#define KIND(id, name, code, fields) [METADATA_##id] = {name, {fields}},
#include "llvm/metadata/descriptions.def"
#undef KIND
#undef FIELD
};

ir_description *llvm_new_description(arena *arena)
{
    ir_description *description = NEW(arena, ir_description);
    memset(description->references, 0xff, sizeof description->references);
    return description;
}

void llvm_set_field(ir_description *description, const llvm_field *field, uint64_t value)
{
    void *member = (uint8_t *)description + field->offset;
    switch (field->form) {
    case FIELD_WIDE: *(uint64_t *)member = value; break;
    case FIELD_IS_LOCAL: description->style |= value ? STYLE_LOCAL : 0; break;
    case FIELD_IS_DEFINITION: description->style |= value ? STYLE_DEFINITION : 0; break;
    default: *(uint32_t *)member = (uint32_t)value;
    }
}

void llvm_locate(llvm_builder *builder, ir_location location)
{
    ir_function *function = &builder->function;
    for (uint32_t i = builder->instruction.first_binding; i < function->bindings.count; i++)
        function->bindings.items[i].inlined_at = location.inlined_at;
    if (!function->locations.count)
        PUSH(builder->scratch, function->locations, (ir_location){0, 0, NONE, NONE});
    /* Instructions share no entry, so that an entry also tells which bindings have come before. */
    bool is_used = false;
    for (ir_value value = builder->instruction.first_node; value < function->nodes.count; value++) {
        if (ir_node_at(function, value)->block != NONE) {
            ir_node_at(function, value)->location = function->locations.count;
            is_used = true;
        }
    }
    if (is_used)
        PUSH(builder->scratch, function->locations, location);
}

void llvm_locate_at(llvm_builder *builder, uint32_t location)
{
    const ir_metadata *node = llvm_metadata_at(builder->metadata, location);
    if (node->kind != METADATA_LOCATION)
        return;
    const ir_description *place = node->description;
    llvm_locate(builder, (ir_location){place->line, place->column, place->scope, place->inlined_at});
}

void llvm_bind(llvm_builder *builder, ir_binding binding, uint32_t location)
{
    const ir_metadata *place = llvm_metadata_at(builder->metadata, location);
    binding.block = builder->instruction.block;
    binding.after = builder->instruction.after;
    binding.inlined_at = place->kind == METADATA_LOCATION ? place->description->inlined_at : NONE;
    PUSH(builder->scratch, builder->function.bindings, binding);
}

bool llvm_prefer_home(const llvm_builder *builder, ir_binding *binding, ir_binding home)
{
    enum { FRAGMENT_LENGTH = 3 };
    if (home.kind != BINDING_ADDRESS)
        return true;
    const ir_metadata *on_value = llvm_metadata_at(builder->metadata, binding->expression);
    const ir_metadata *on_address = llvm_metadata_at(builder->metadata, home.expression);
    binding->kind = BINDING_ADDRESS;
    binding->value = home.value;
    return on_value->kind == METADATA_EXPRESSION && on_address->kind == METADATA_EXPRESSION && !on_address->count &&
           (!on_value->count || (on_value->count == FRAGMENT_LENGTH && on_value->operations[0] == DW_OP_LLVM_fragment));
}

void llvm_describe_global(llvm_reader *reader, const llvm_global *global, uint32_t description)
{
    if (global->facts.kind == IR_VARIABLE && global->facts.is_defined && !global->is_available_externally &&
        global->symbol != NONE)
        PUSH(reader->arena, reader->module->debug.variables, (ir_described_symbol){global->symbol, description});
}

ir_binding_kind llvm_binding_of(const llvm_builder *builder, const llvm_global *callee)
{
    if (!llvm_has_debug_info(builder))
        return BINDING_UNKNOWN;
    switch (ir_symbol_at(builder->site.module, callee->symbol)->intrinsic) {
    case INTRINSIC_DBG_VALUE:
    case INTRINSIC_DBG_ASSIGN: return BINDING_VALUE;
    case INTRINSIC_DBG_DECLARE:
    case INTRINSIC_DBG_ADDR: return BINDING_ADDRESS;
    default: return BINDING_UNKNOWN;
    }
}

typedef struct renumbering {
    uint32_t first, count, shift;
} renumbering;

static void renumber(renumbering by, uint32_t *id)
{
    if (*id >= by.first)
        *id = *id - by.first < by.count ? *id + by.shift : NONE;
}

static void move_node(ir_module *module, renumbering by, ir_metadata node)
{
    for (uint32_t i = 0; node.kind == METADATA_TUPLE && i < node.count; i++)
        renumber(by, &node.items[i]);
    for (uint32_t i = 0; node.kind >= METADATA_LOCATION && i < COUNT_OF(node.description->references); i++)
        renumber(by, &node.description->references[i]);
    PUSH(module->arena, module->debug.nodes, node);
}

void llvm_merge_metadata(ir_module *module, ir_function *function, const llvm_metadata_table *table)
{
    renumbering by = {table->first, table->nodes.count, module->debug.nodes.count - table->first};
    FOR_EACH (const ir_metadata, node, table->nodes)
        move_node(module, by, *node);
    renumber(by, &function->subprogram);
    FOR_EACH (ir_location, location, function->locations) {
        renumber(by, &location->scope);
        renumber(by, &location->inlined_at);
    }
    FOR_EACH (ir_binding, binding, function->bindings) {
        renumber(by, &binding->variable);
        renumber(by, &binding->expression);
        renumber(by, &binding->inlined_at);
    }
}
