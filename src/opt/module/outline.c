/* The pass `outline`, for MIPS16 code that is optimised for size.
 *
 * Some single operations take ten or twenty of its instructions, above all the access to a member of a packed
 * structure. Where a module has several of one kind, a local function does the work for all. */
#include "opt/passes.h"

enum { MOST_KINDS = 16, MOST_OPERANDS = 2 };
/* In bytes: a call with its slot, an allowance for the registers that it takes, and each word that it is given. */
enum { CALL_SIZE = 6, CLOBBER_SIZE = 2, ARGUMENT_SIZE = 2 };

typedef struct operation_kind {
    ir_node pattern;
    uint32_t callee; /* of a pattern that calls an intrinsic */
    uint32_t first_user;
    int64_t gain; /* in bytes */
    uint32_t helper;
} operation_kind;

typedef struct outliner {
    optimiser *owner;
    operation_kind kinds[MOST_KINDS];
    unsigned count;
} outliner;

static type_id type_worked_on(const ir_function *function, const ir_node *node)
{
    return node->op == IR_STORE ? access_type(function, node) : node->type;
}

/* A variable on the stack turns out to be aligned.  A byte more than 31 past its base needs a long instruction. */
static unsigned size_of_unaligned(const ir_function *function, const ir_node *access)
{
    enum { LOAD_SIZE = 20, STORE_SIZE = 14, LONG_FORMS = 8, SHORT_REACH = 28 };
    const ir_node *address = ir_node_at(function, access->a);
    uint32_t offset = address->op == IR_OFFSET || address->op == IR_ADDRESS ? address->c : 0;
    const ir_node *base = address->op == IR_OFFSET ? ir_node_at(function, address->a) : address;
    if (base->op == IR_ALLOCA && offset % 2 == 0)
        return 0;
    return (access->op == IR_LOAD ? LOAD_SIZE : STORE_SIZE) + (offset > SHORT_REACH ? LONG_FORMS : 0);
}

/* The bytes that each word of the operation takes in line, or 0 if it is not worth a call. */
static unsigned size_for_each_word(const ir_function *function, const ir_node *node)
{
    if (is_plain_access(node) && !node->alignment)
        return size_of_unaligned(function, node);
    if (ir_has_trait(node, TRAIT_SHIFT))
        return node->type == TYPE_I64 && ir_node_at(function, node->b)->block != NONE ? 20 : 0;
    if (is_intrinsic(node, INTRINSIC_CTPOP) || is_intrinsic(node, INTRINSIC_CTLZ) || is_intrinsic(node, INTRINSIC_CTTZ))
        return 60;
    return is_intrinsic(node, INTRINSIC_BSWAP) ? 28 : 0;
}

static unsigned size_in_line(const ir_function *function, const ir_node *node)
{
    type_id type = type_worked_on(function, node);
    bool is_whole_words = node->block != NONE && (type == TYPE_I32 || type == TYPE_I64);
    return is_whole_words ? size_for_each_word(function, node) * type_width(type) / 32 : 0;
}

/* Returns how many operands become arguments. */
static uint32_t list_arguments(const ir_function *function, const ir_node *node, ir_value *arguments)
{
    arguments[0] = node->op == IR_CALL ? ir_list_of(function, node)[0] : node->a;
    arguments[1] = node->b;
    return node->op == IR_CALL ? 1 : ir_ops[node->op].values;
}

static unsigned size_of_call(const ir_function *function, const ir_node *node)
{
    ir_value arguments[MOST_OPERANDS];
    unsigned size = CALL_SIZE + CLOBBER_SIZE;
    for (uint32_t i = list_arguments(function, node, arguments); i--;)
        size += ARGUMENT_SIZE * type_width(ir_type_of(function, arguments[i])) / 32;
    return size - ARGUMENT_SIZE; /* One of them fills the slot. */
}

/* A pattern has the type that is worked on, even if it is a store. */
static operation_kind *kind_of(outliner *self, const ir_function *function, const ir_node *node)
{
    ir_node pattern = {.op = node->op, .type = type_worked_on(function, node)};
    uint32_t callee = node->op == IR_CALL ? direct_callee(function, node) : NONE;
    pattern.c = node->op == IR_CALL ? node->c : 0;
    for (operation_kind *kind = self->kinds; kind < self->kinds + self->count; kind++) {
        if (kind->pattern.op == pattern.op && kind->pattern.type == pattern.type && kind->callee == callee)
            return kind;
    }
    if (self->count == MOST_KINDS)
        return NULL;
    self->kinds[self->count] =
        (operation_kind){pattern, callee, function->symbol, -(int64_t)size_in_line(function, node) - CALL_SIZE, NONE};
    return &self->kinds[self->count++];
}

static ir_value emit_operation(ir_cursor *cursor, const operation_kind *kind, type_id address)
{
    ir_function *function = cursor->function;
    ir_node node = kind->pattern;
    if (node.op == IR_CALL) {
        ir_value callee = ir_add_node(function, (ir_node){.op = IR_ADDRESS, .type = address, .a = kind->callee});
        const ir_value arguments[] = {0, ir_integer(function, TYPE_I1, 0)};
        return ir_emit(cursor, ir_call_node(function, node.type, callee, arguments, node.c, IR_NO_UNWIND));
    }
    node.b = ir_ops[node.op].values - 1;
    node.type = node.op == IR_STORE ? TYPE_VOID : node.type;
    return ir_emit(cursor, node);
}

static ir_function *make_body(const ir_module *module, const operation_kind *kind)
{
    ir_op op = kind->pattern.op;
    type_id address = type_integer(8 * module->pointer_size);
    ir_function *body = NEW(module->arena, ir_function);
    *body = (ir_function){.arena = module->arena,
                          .symbol = kind->helper,
                          .result_type = op == IR_STORE ? TYPE_VOID : kind->pattern.type,
                          .parameter_count = op == IR_CALL ? 1 : ir_ops[op].values,
                          .parameters = NEW_ARRAY(module->arena, ir_passing, MOST_OPERANDS),
                          .subprogram = NONE};
    ir_cursor cursor = {body, ir_add_block(body), 0};
    for (uint32_t i = 0; i < body->parameter_count; i++) {
        type_id type = !i && ir_op_is(op, TRAIT_MEMORY) ? address : kind->pattern.type;
        ir_emit(&cursor, (ir_node){.op = IR_PARAMETER, .type = type, .a = i});
    }
    ir_value result = emit_operation(&cursor, kind, address);
    ir_emit_end(&cursor, (ir_node){.op = IR_RETURN, .b = ir_add_items(body, &result, 1), .c = op != IR_STORE}, NULL, 0);
    return body;
}

/* A name with a full stop in it belongs to no program. */
static void add_helper(ir_module *module, operation_kind *kind)
{
    const char *work = kind->callee != NONE ? ir_symbol_at(module, kind->callee)->name + strlen("llvm.")
                                            : arena_printf(module->arena, "%s.i%u", ir_ops[kind->pattern.op].name,
                                                           type_width(kind->pattern.type));
    const char *name = arena_printf(module->arena, "outlined.%s", work);
    if (name_map_find(&module->names, name, strlen(name)) != NONE)
        return;
    kind->helper = ir_declare(module, name, IR_FUNCTION);
    ir_symbol *helper = ir_symbol_at(module, kind->helper);
    helper->linkage = LINKAGE_INTERNAL;
    helper->is_defined = helper->is_dso_local = true;
    helper->attributes = IR_NO_UNWIND | IR_OPTIMISE_SIZE;
    helper->properties = ir_symbol_at(module, kind->first_user)->properties;
    helper->function = make_body(module, kind);
}

static void call_helper(const ir_module *module, ir_function *function, ir_value value, uint32_t helper)
{
    ir_node old = *ir_node_at(function, value);
    ir_value arguments[MOST_OPERANDS];
    uint32_t count = list_arguments(function, &old, arguments);
    ir_node callee = {.op = IR_ADDRESS, .type = type_integer(8 * module->pointer_size), .a = helper};
    ir_node call = ir_call_node(function, old.type, ir_add_node(function, callee), arguments, count, IR_NO_UNWIND);
    ir_overwrite(function, value, call);
}

/* Code in a section of its own may have to run where the rest of the program is out of reach. */
static bool may_outline_from(const optimiser *owner, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(owner->module, index);
    return owner->targets[index]->encoding == ENCODING_MIPS16 && !symbol->section &&
           (symbol->attributes & (IR_OPTIMISE_SIZE | IR_MINIMISE_SIZE)) &&
           !(symbol->attributes & (IR_OPTIMISE_NONE | IR_NAKED)) && !ir_property_of(symbol, "dontcall-error") &&
           !ir_property_of(symbol, "dontcall-warn");
}

static void count_gains(outliner *self, const ir_function *function)
{
    FOR_EACH (const ir_node, node, function->nodes) {
        operation_kind *kind = size_in_line(function, node) ? kind_of(self, function, node) : NULL;
        if (kind)
            kind->gain += (int64_t)size_in_line(function, node) - size_of_call(function, node);
    }
}

static void use_helpers(outliner *self, uint32_t index)
{
    ir_module *module = self->owner->module;
    ir_function *function = ir_copy_function(module->arena, ir_symbol_at(module, index)->function);
    ir_symbol_at(module, index)->function = function;
    for (ir_value value = 0; value < function->nodes.count; value++) {
        const ir_node *node = ir_node_at(function, value);
        const operation_kind *kind = size_in_line(function, node) ? kind_of(self, function, node) : NULL;
        if (kind && kind->helper != NONE)
            call_helper(module, function, value, kind->helper);
    }
}

void opt_outline(optimiser *owner)
{
    outliner self = {.owner = owner};
    FOR_EACH (const uint32_t, index, owner->order) {
        if (may_outline_from(owner, *index))
            count_gains(&self, ir_symbol_at(owner->module, *index)->function);
    }
    for (unsigned i = 0; i < self.count; i++) {
        if (self.kinds[i].gain > 0)
            add_helper(owner->module, &self.kinds[i]);
    }
    FOR_EACH (const uint32_t, index, owner->order) {
        if (self.count && may_outline_from(owner, *index))
            use_helpers(&self, *index);
    }
}
