/* Values in blocks are printed as %N.  Those outside any block are spelled out where they are used. */
#include "ir/print.h"

#include <inttypes.h>

/* Shared parts could make a type or constant that is spelled out in full exponentially long. */
enum { DEEPEST_SPELLING = 4, LONGEST_SPELLING = 16 };

typedef struct printer {
    buffer *out;
    const ir_module *module;
    const ir_function *function;
} printer;

static void print_type(buffer *out, const type_table *types, type_id type, unsigned depth)
{
    if (type_lanes(type)) {
        buffer_printf(out, "<%u x ", type_lanes(type));
        print_type(out, types, type_lane(type), depth);
        buffer_byte(out, '>');
        return;
    }
    if (!type_is_aggregate(type)) {
        static const char prefixes[][3] = {[KIND_INTEGER] = "i", [KIND_FLOAT] = "f", [KIND_BFLOAT] = "bf"};
        if (type == TYPE_VOID)
            buffer_text(out, "void");
        else
            buffer_printf(out, "%s%u", prefixes[type_kind_of(type)], type_width(type));
        return;
    }
    const aggregate_type *aggregate = type_aggregate(types, type);
    if (depth > DEEPEST_SPELLING || (!aggregate->is_array && aggregate->count > LONGEST_SPELLING)) {
        buffer_printf(out, "{%" PRIu64 " bytes}", aggregate->size);
    } else if (aggregate->is_array) {
        buffer_printf(out, "[%" PRIu64 " x ", aggregate->count);
        print_type(out, types, aggregate->members[0], depth + 1);
        buffer_byte(out, ']');
    } else {
        buffer_text(out, aggregate->is_packed ? "<{" : "{");
        for (uint64_t i = 0; i < aggregate->count; i++) {
            buffer_text(out, i ? ", " : "");
            print_type(out, types, aggregate->members[i], depth + 1);
        }
        buffer_text(out, aggregate->is_packed ? "}>" : "}");
    }
}

static void ir_print_type(buffer *out, const ir_module *module, type_id type)
{
    print_type(out, &module->types, type, 0);
}

static void print_quoted(buffer *out, const void *text, size_t length)
{
    buffer_byte(out, '"');
    for (size_t i = 0; i < length; i++) {
        uint8_t byte = ((const uint8_t *)text)[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            buffer_printf(out, "\\%02X", byte);
        else
            buffer_byte(out, byte);
    }
    buffer_byte(out, '"');
}

/* `names` has a word for each bit, lowest first, with a space before each. */
static void print_flags(buffer *out, uint32_t flags, const char *names)
{
    for (; *names; flags >>= 1) {
        size_t length = 1 + strcspn(names + 1, " ");
        if (flags & 1)
            buffer_append(out, names, length);
        names += length;
    }
}

static void print_attributes(buffer *out, uint32_t attributes)
{
    print_flags(out, attributes,
                " variadic noreturn nounwind returns_twice cold nobuiltin nowrites tail musttail optsize minsize"
                " optnone naked uwtable ssp sspstrong sspreq strictfp mustprogress null_is_valid noreads argmemonly"
                " willreturn alwaysinline inlinehint noinline nomerge notail");
}

static void print_passing(buffer *out, ir_passing passing)
{
    print_flags(out, passing.flags, " signext zeroext inreg byval sret nest noundef noalias nonnull nocapture padding");
    if (passing.flags & PASS_BY_VALUE)
        buffer_printf(out, "(%u align %" PRIu64 ")", passing.size, BIT(passing.flags >> PASS_ALIGNMENT_SHIFT));
    else if (passing.flags >> PASS_ALIGNMENT_SHIFT)
        buffer_printf(out, " align %" PRIu64, BIT(passing.flags >> PASS_ALIGNMENT_SHIFT));
}

static void print_place(buffer *out, const ir_module *module, ir_place place, int64_t offset)
{
    buffer_printf(out, "@%s", ir_symbol_at(module, place.symbol)->name);
    if (place.block != NONE)
        buffer_printf(out, ":b%u", place.block);
    if (offset)
        buffer_printf(out, "%+" PRId64, offset);
}

/* Returns false for a node that is no simple constant. */
static bool print_constant(const printer *self, const ir_node *node)
{
    buffer *out = self->out;
    switch (node->op) {
    case IR_CONSTANT:
        buffer_printf(out, type_is_float(node->type) ? "0x%" PRIx64 : "%" PRId64, ir_constant_of(node));
        return true;
    case IR_WIDE_CONSTANT:
        buffer_text(out, "0x");
        for (uint32_t i = node->c; i--;)
            buffer_printf(out, "%08x", ir_list_of(self->function, node)[i]);
        return true;
    case IR_ZERO:
    case IR_UNDEFINED: buffer_text(out, ir_ops[node->op].name); return true;
    case IR_ADDRESS: print_place(out, self->module, (ir_place){node->a, NONE}, (int32_t)node->c); return true;
    case IR_BLOCK_ADDRESS: print_place(out, self->module, (ir_place){node->a, node->b}, 0); return true;
    case IR_ASSEMBLY: {
        const ir_assembly *assembly = &self->function->assemblies.items[node->a];
        buffer_text(out, assembly->flags & ASSEMBLY_VOLATILE ? "asm volatile " : "asm ");
        print_quoted(out, assembly->text, strlen(assembly->text));
        buffer_byte(out, ' ');
        print_quoted(out, assembly->constraints, strlen(assembly->constraints));
        return true;
    }
    default: return false;
    }
}

static void print_operation(const printer *self, const ir_node *node, unsigned depth);

static void print_value(const printer *self, ir_value value, unsigned depth)
{
    const ir_node *node = value < self->function->nodes.count ? ir_node_at(self->function, value) : NULL;
    if (node && node->block == NONE && print_constant(self, node))
        return;
    if (!node || node->block != NONE || depth > DEEPEST_SPELLING || !ir_has_trait(node, TRAIT_REMOVABLE)) {
        buffer_printf(self->out, "%%%u", value);
        return;
    }
    buffer_byte(self->out, '(');
    print_operation(self, node, depth + 1);
    buffer_byte(self->out, ')');
}

static void print_modifiers(const printer *self, const ir_node *node)
{
    static const char conditions[][4] = {"eq", "ne", "lt", "ge", "gt", "le", "ult", "uge", "ugt", "ule"};
    if (node->op == IR_FCOMPARE)
        print_flags(self->out, node->variant, " equal greater less unordered");
    else if (node->op == IR_COMPARE && node->variant < COUNT_OF(conditions))
        buffer_printf(self->out, " %s", conditions[node->variant]);
    else if (node->variant || node->op == IR_ATOMIC_UPDATE)
        buffer_printf(self->out, ".%u", node->variant);

    if (ir_has_trait(node, TRAIT_MEMORY))
        print_flags(self->out, node->flags, " volatile atomic acquire release sequential single_thread invariant");
    else if (node->op == IR_FCOMPARE || (type_is_float(node->type) && node->op != IR_UNSIGNED_TO_FLOAT))
        print_flags(self->out, node->flags, " nnan nsz contract");
    else
        print_flags(self->out, node->flags, " nsw nuw exact disjoint nneg");
}

static void print_list(const printer *self, const ir_node *node, unsigned depth)
{
    const uint32_t *list = ir_list_of(self->function, node);
    buffer_text(self->out, " [");
    for (uint32_t i = 0; i < node->c; i++) {
        buffer_text(self->out, i ? ", " : "");
        if (node->op == IR_PHI)
            buffer_printf(self->out, "b%u: ", list[node->c + i]);
        print_value(self, list[i], depth);
        if (node->op == IR_CALL)
            print_passing(self->out, ir_call_of(self->function, node)->arguments[i]);
    }
    buffer_byte(self->out, ']');
}

static void print_operation(const printer *self, const ir_node *node, unsigned depth)
{
    buffer *out = self->out;
    const ir_op_info *info = &ir_ops[node->op];
    buffer_text(out, info->name);
    print_modifiers(self, node);
    if (node->type != TYPE_VOID) {
        buffer_byte(out, ' ');
        ir_print_type(out, self->module, node->type);
    }
    if (ir_has_trait(node, TRAIT_LEAF)) {
        buffer_byte(out, ' ');
        print_constant(self, node);
        return;
    }
    for (unsigned i = 0; i < info->values; i++) {
        buffer_text(out, i ? ", " : " ");
        print_value(self, node->operands[i], depth);
    }
    if (node->op == IR_BINDING) {
        buffer_printf(out, " #%u ", node->b);
        if (node->a != NONE)
            print_value(self, node->a, depth);
    } else if (!ir_has_trait(node, TRAIT_LIST)) {
        for (unsigned i = info->values; i < COUNT_OF(node->operands); i++) {
            if (node->operands[i])
                buffer_printf(out, " #%d", (int32_t)node->operands[i]);
        }
    } else if (node->c) {
        print_list(self, node, depth);
    }
    if (ir_has_trait(node, TRAIT_MEMORY) && node->op != IR_FENCE)
        buffer_printf(out, " align %" PRIu64, BIT(node->alignment));
    if (node->op == IR_CALL) {
        print_passing(out, ir_call_of(self->function, node)->result);
        print_attributes(out, ir_call_of(self->function, node)->attributes);
    }
}

static void print_successors(buffer *out, const ir_function *function, uint32_t block)
{
    const ir_block *home = &function->blocks.items[block];
    for (uint32_t i = 0; i < home->successor_count; i++) {
        buffer_printf(out, "%sb%u", i ? ", " : " -> ", ir_successors(function, block)[i]);
        if (home->weights != NONE)
            buffer_printf(out, " (%u)", function->lists.items[home->weights + i]);
    }
}

/* The label and the nodes, a line each. */
static void print_block(buffer *out, const ir_module *module, const ir_function *function, uint32_t block)
{
    printer self = {out, module, function};
    buffer_printf(out, "b%u:\n", block);
    FOR_EACH_NODE (value, function, block) {
        const ir_node *node = ir_node_at(function, value);
        buffer_text(out, "  ");
        if (node->type != TYPE_VOID)
            buffer_printf(out, "%%%u = ", value);
        print_operation(&self, node, 0);
        if (node->op == IR_PARAMETER && node->a < function->parameter_count)
            print_passing(out, function->parameters[node->a]);
        if (ir_has_trait(node, TRAIT_TERMINATOR))
            print_successors(out, function, block);
        buffer_byte(out, '\n');
    }
}

void ir_print(buffer *out, const ir_module *module, const ir_function *function)
{
    const ir_symbol *symbol = ir_symbol_at(module, function->symbol);
    buffer_printf(out, "function @%s: ", symbol->name);
    ir_print_type(out, module, function->result_type);
    print_passing(out, function->result);
    print_attributes(out, symbol->attributes);
    buffer_byte(out, '\n');
    for (uint32_t block = 0; block < function->blocks.count; block++) {
        if (function->blocks.items[block].first != NONE)
            print_block(out, module, function, block);
    }
}

static void print_data(buffer *out, const ir_module *module, const ir_data *data)
{
    buffer_text(out, "  bytes ");
    print_quoted(out, data->bytes, (size_t)data->length);
    buffer_text(out, data->string_unit ? " string\n" : "\n");
    FOR_EACH (const ir_reference, reference, data->references) {
        buffer_printf(out, "  %u bytes at %" PRIu64 ": ", reference->size, reference->offset);
        print_place(out, module, reference->place, reference->addend);
        if (reference->base.symbol != NONE) {
            buffer_text(out, " - ");
            print_place(out, module, reference->base, 0);
        }
        buffer_byte(out, '\n');
    }
}

static void print_symbol(buffer *out, const ir_module *module, const ir_symbol *symbol)
{
    static const char kinds[][9] = {"function", "variable", "alias", "ifunc"};
    static const char linkages[][9] = {"external", "internal", "private", "weak", "common"};
    static const char visibilities[][11] = {[VISIBILITY_HIDDEN] = " hidden", [VISIBILITY_PROTECTED] = " protected"};
    buffer_printf(out, "%s %s%s %s @%s", symbol->is_defined ? "define" : "declare", linkages[symbol->linkage],
                  visibilities[symbol->visibility], kinds[symbol->kind], symbol->name);
    print_flags(out,
                symbol->is_dso_local | symbol->is_constant << 1 | symbol->is_unnamed_address << 2 |
                    symbol->is_retained << 3,
                " dso_local constant unnamed_addr retained");
    if (symbol->tls_model)
        buffer_printf(out, " thread_local(%u)", symbol->tls_model);
    if (symbol->size)
        buffer_printf(out, " size %" PRIu64, symbol->size);
    if (symbol->alignment)
        buffer_printf(out, " align %u", symbol->alignment);
    if (symbol->section)
        buffer_printf(out, " section %s", symbol->section);
    if (symbol->comdat != NONE)
        buffer_printf(out, " comdat %s", module->comdats.items[symbol->comdat].name);
    if (symbol->kind >= IR_ALIAS) {
        buffer_text(out, " = ");
        print_place(out, module, (ir_place){symbol->target, NONE}, symbol->target_offset);
    }
    buffer_byte(out, '\n');
}

void ir_print_module(buffer *out, const ir_module *module)
{
    FOR_EACH (const ir_symbol, symbol, module->symbols) {
        print_symbol(out, module, symbol);
        if (ir_has_contents(symbol) && symbol->kind == IR_VARIABLE)
            print_data(out, module, symbol->data);
        if (ir_has_contents(symbol) && symbol->kind == IR_FUNCTION)
            ir_print(out, module, symbol->function);
    }
}
