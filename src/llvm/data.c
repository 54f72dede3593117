/* Converts the initialiser of a global variable from a tree of constant nodes into bytes and references to symbols.  It
 * also reads LLVM's special arrays, such as llvm.global_ctors and llvm.used. */
#include "base/buffer.h"
#include "ir/evaluate.h"
#include "llvm/builder.h"

enum {
    /* These two are for a whole module.  Each initialiser counts up to its last byte that is not zero. */
    DATA_LIMIT = 1 << 30,
    STEP_LIMIT = 1 << 27,
    REFERENCE_STEPS = 8,
    /* The operations of one address expression. */
    EXPRESSION_LIMIT = 1000,
};

typedef struct flattener {
    llvm_builder *builder;
    const ir_function *function;
    buffer bytes;
    ir_data *data;
    unsigned steps;
} flattener;

static const ir_reference no_reference = {.place = {NONE, NONE}, .base = {NONE, NONE}};

_Noreturn static void refuse(const flattener *self)
{
    llvm_fail(&self->builder->site, "a constant expression is more than a linker can compute");
}

/* Constants can share their parts, so a small input can describe a huge value. */
static void count_steps(const flattener *self, unsigned steps)
{
    if ((self->builder->reader->data_steps += steps) > STEP_LIMIT)
        llvm_fail(&self->builder->site, "the module's initialisers take more than %d steps to lay out", STEP_LIMIT);
}

static bool is_number(const ir_reference *value)
{
    return value->place.symbol == NONE && value->base.symbol == NONE;
}

static bool is_same_place(ir_place one, ir_place other)
{
    return one.symbol == other.symbol && one.block == other.block;
}

static ir_place either(const flattener *self, ir_place one, ir_place other)
{
    if (one.symbol != NONE && other.symbol != NONE)
        refuse(self);
    return one.symbol != NONE ? one : other;
}

static ir_reference sum(const flattener *self, ir_reference left, ir_reference right)
{
    if (is_same_place(left.place, right.base))
        left.place = right.base = no_reference.place;
    if (is_same_place(left.base, right.place))
        left.base = right.place = no_reference.place;
    return (ir_reference){.addend = (int64_t)((uint64_t)left.addend + (uint64_t)right.addend),
                          .place = either(self, left.place, right.place),
                          .base = either(self, left.base, right.base)};
}

static ir_reference number(uint64_t value)
{
    ir_reference result = no_reference;
    result.addend = (int64_t)value;
    return result;
}

/* Operations that only plain numbers allow.  `a` has `width` bits. */
static int64_t compute(const flattener *self, const ir_node *node, int64_t a, int64_t b, unsigned width)
{
    if (node->op == IR_ZERO_EXTEND || node->op == IR_SIGN_EXTEND || node->op == IR_BITCAST)
        return ir_evaluate_cast(node->op, width, type_width(node->type), a);
    if (!ir_has_trait(node, TRAIT_INTEGER) || ir_has_trait(node, TRAIT_DIVISION))
        refuse(self);
    return ir_evaluate(node->op, width, a, b);
}

static ir_reference evaluate(flattener *self, ir_value value);

static ir_reference evaluate_operation(flattener *self, const ir_node *node)
{
    unsigned values = ir_ops[node->op].values;
    if (!values)
        refuse(self);
    ir_reference a = evaluate(self, node->a);
    ir_reference b = values > 1 ? evaluate(self, node->b) : no_reference;
    switch (node->op) {
    case IR_TRUNCATE: return a;
    case IR_OFFSET: return sum(self, a, number((uint64_t)(int32_t)node->c));
    case IR_ADD: return sum(self, a, b);
    case IR_SUB:
        return sum(self, a, (ir_reference){.addend = (int64_t)-(uint64_t)b.addend, .place = b.base, .base = b.place});
    case IR_INDEX:
        if (node->c != 1 && !is_number(&b))
            refuse(self);
        b.addend = (int64_t)((uint64_t)b.addend * (uint64_t)(int32_t)node->c);
        return sum(self, a, b);
    default:
        if (node->op == IR_ZERO_EXTEND && a.place.symbol != NONE && a.base.symbol == NONE)
            return a;
        if (!is_number(&a) || !is_number(&b))
            refuse(self);
        unsigned width = type_width(llvm_type_of(self->builder, node->a));
        return number((uint64_t)compute(self, node, a.addend, b.addend, width));
    }
}

/* A scalar of at most 64 bits, as `place - base + addend`. */
static ir_reference evaluate(flattener *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->function, value);
    if (++self->steps > EXPRESSION_LIMIT || type_is_aggregate(node->type) || type_lanes(node->type) ||
        type_width(node->type) > 64)
        refuse(self);
    ir_reference result = no_reference;
    switch (node->op) {
    case IR_UNDEFINED: return result;
    case IR_CONSTANT: return number((uint64_t)ir_constant_of(node));
    case IR_ADDRESS:
        result.place.symbol = node->a;
        result.addend = (int32_t)node->c;
        return result;
    case IR_BLOCK_ADDRESS: result.place = (ir_place){node->a, node->b}; return result;
    default:
        result = evaluate_operation(self, node);
        result.addend = sign_extend((uint64_t)result.addend, type_width(node->type));
        return result;
    }
}

static ir_reference evaluate_field(flattener *self, ir_value value)
{
    self->steps = 0;
    ir_reference field = evaluate(self, value);
    count_steps(self, self->steps);
    if (field.place.symbol == NONE && field.base.symbol != NONE)
        refuse(self);
    return field;
}

static uint8_t *bytes_at(flattener *self, uint64_t offset, uint64_t size)
{
    if (offset + size > DATA_LIMIT - self->builder->reader->data_size)
        llvm_fail(&self->builder->site, "the module's data takes more than 1 GiB");
    if (offset + size >= self->bytes.size)
        buffer_fill(&self->bytes, 0, (size_t)(offset + size) - self->bytes.size);
    return self->bytes.data + offset;
}

/* Sets a scalar's bits within an integer of `size` bytes, from bit `first` up. */
static void write_bits(flattener *self, const ir_node *node, uint64_t offset, uint32_t size, uint32_t first)
{
    if (node->op == IR_UNDEFINED)
        return;
    if (node->op != IR_CONSTANT && node->op != IR_WIDE_CONSTANT)
        refuse(self);
    const uint32_t *words = node->op == IR_CONSTANT ? node->operands : ir_list_of(self->function, node);
    uint8_t *bytes = bytes_at(self, offset, size);
    count_steps(self, type_width(node->type) / 8 + 1);
    for (uint32_t i = 0; i < type_width(node->type); i++) {
        uint32_t byte = (first + i) / 8;
        bytes[self->builder->site.module->big_endian ? size - 1 - byte : byte] |=
            (uint8_t)((words[i / 32] >> i % 32 & 1) << (first + i) % 8);
    }
}

static void write_scalar(flattener *self, ir_value value, uint64_t offset)
{
    const ir_module *module = self->builder->site.module;
    unsigned width = type_width(llvm_type_of(self->builder, value));
    unsigned size = (width + 7) / 8;
    ir_reference field = evaluate_field(self, value);
    if (is_number(&field)) {
        uint64_t bits = (uint64_t)field.addend & low_mask(width);
        if (bits)
            store_integer(bytes_at(self, offset, size), bits, size, module->big_endian);
        return;
    }
    if (width < 8 || !is_power_of_two(width))
        refuse(self);
    bytes_at(self, offset, size);
    count_steps(self, REFERENCE_STEPS);
    field.offset = offset;
    field.size = size;
    PUSH(module->arena, self->data->references, field);
}

static void write_value(flattener *self, ir_value value, uint64_t offset);

static void write_members(flattener *self, const ir_node *node, uint64_t offset)
{
    const ir_module *module = self->builder->site.module;
    const ir_value *members = ir_list_of(self->function, node);
    unsigned width = type_width(node->type);
    count_steps(self, node->c);
    for (uint32_t i = 0; i < node->c; i++) {
        if (type_is_aggregate(node->type))
            write_value(self, members[i], offset + type_member_offset(&module->types, node->type, i));
        else if (width % 8 == 0)
            write_value(self, members[i], offset + (uint64_t)i * (width / 8));
        else
            write_bits(self, ir_node_at(self->function, members[i]), offset, (type_bits(node->type) + 7) / 8,
                       (module->big_endian ? node->c - 1 - i : i) * width);
    }
}

static void write_value(flattener *self, ir_value value, uint64_t offset)
{
    const ir_node *node = ir_node_at(self->function, value);
    if (node->op == IR_ZERO || node->op == IR_UNDEFINED)
        return;
    if (node->op == IR_BUILD) {
        write_members(self, node, offset);
    } else if (node->op != IR_WIDE_CONSTANT) {
        write_scalar(self, value, offset);
    } else if (type_is_aggregate(node->type)) {
        memcpy(bytes_at(self, offset, node->a), ir_list_of(self->function, node), node->a);
    } else {
        write_bits(self, node, offset, (type_width(node->type) + 7) / 8, 0);
    }
}

static uint32_t string_unit(const ir_module *module, type_id type, const ir_data *data)
{
    if (!type_is_aggregate(type) || !type_aggregate(&module->types, type)->is_array || data->references.count)
        return 0;
    const aggregate_type *array = type_aggregate(&module->types, type);
    type_id element = array->members[0];
    if (element != TYPE_I8 && element != TYPE_I16 && element != TYPE_I32)
        return 0;
    uint32_t unit = type_width(element) / 8;
    if (align_up(data->length, unit) + unit != array->size)
        return 0;
    if (unit == 1)
        return !memchr(data->bytes, 0, (size_t)data->length);
    for (uint64_t offset = 0; offset + unit <= data->length; offset += unit) {
        if (!load_integer(data->bytes + offset, unit, false))
            return 0;
    }
    return unit;
}

static ir_data *flatten(flattener *self, ir_value value)
{
    const ir_module *module = self->builder->site.module;
    ir_data *data = self->data = NEW(module->arena, ir_data);
    write_value(self, value, 0);

    uint64_t least = data->references.count ? LAST(data->references).offset + LAST(data->references).size : 0;
    self->builder->reader->data_size += data->length = self->bytes.size;
    while (data->length > least && !self->bytes.data[data->length - 1])
        data->length--;
    data->bytes = (const uint8_t *)arena_string(module->arena, (const char *)self->bytes.data, (size_t)data->length);
    data->string_unit = string_unit(module, llvm_type_of(self->builder, value), data);
    return data;
}

/* The symbol that a pointer names, or NONE for a null one. */
static uint32_t symbol_of(flattener *self, ir_value value)
{
    ir_reference field = evaluate_field(self, value);
    if (field.addend || field.base.symbol != NONE || field.place.block != NONE)
        llvm_fail(&self->builder->site, "expected the address of a global");
    return field.place.symbol;
}

static void add_initialiser(flattener *self, llvm_role role, const ir_node *entry)
{
    if (entry->op == IR_ZERO)
        return;
    if (entry->op != IR_BUILD || entry->c != 3)
        llvm_fail(&self->builder->site, "an entry needs a priority, a function and a key");
    const ir_value *fields = ir_list_of(self->function, entry);
    ir_initialiser initialiser = {.priority = (uint32_t)evaluate_field(self, fields[0]).addend};
    initialiser.function = symbol_of(self, fields[1]);
    initialiser.key = symbol_of(self, fields[2]);
    ir_module *module = self->builder->reader->module;
    if (initialiser.function == NONE)
        return;
    if (role == ROLE_CONSTRUCTORS)
        PUSH(module->arena, module->constructors, initialiser);
    else
        PUSH(module->arena, module->destructors, initialiser);
}

static void add_annotation(flattener *self, const ir_node *entry)
{
    if (entry->op != IR_BUILD || entry->c < 2)
        return;
    const ir_value *fields = ir_list_of(self->function, entry);
    llvm_annotation annotation = {.symbol = symbol_of(self, fields[0])};
    annotation.text = symbol_of(self, fields[1]);
    llvm_reader *reader = self->builder->reader;
    if (annotation.symbol != NONE && annotation.text != NONE)
        PUSH(reader->module->arena, reader->annotations, annotation);
}

static void read_special_list(flattener *self, llvm_role role, const ir_node *list)
{
    for (uint32_t i = 0; list->op == IR_BUILD && i < list->c; i++) {
        ir_value entry = ir_list_of(self->function, list)[i];
        if (role == ROLE_ANNOTATIONS) {
            add_annotation(self, ir_node_at(self->function, entry));
            continue;
        }
        if (role != ROLE_USED && role != ROLE_COMPILER_USED) {
            add_initialiser(self, role, ir_node_at(self->function, entry));
            continue;
        }
        uint32_t symbol = symbol_of(self, entry);
        if (symbol == NONE)
            continue;
        ir_symbol *kept = ir_symbol_at(self->builder->site.module, symbol);
        kept->is_retained = true;
        kept->survives_linking |= role == ROLE_USED;
        /* When clang is asked to keep all variables, it lists them in order, until LLVM's optimiser sorts the list. */
        if (role == ROLE_COMPILER_USED && self->builder->site.module->is_raw && !kept->rank)
            kept->rank = i + 1;
    }
}

void llvm_initialise(llvm_builder *builder, const llvm_global *global, ir_value value)
{
    flattener self = {.builder = builder, .function = &builder->function, .bytes = {.arena = builder->scratch}};
    if (global->role != ROLE_SYMBOL) {
        read_special_list(&self, global->role, ir_node_at(self.function, value));
        return;
    }
    ir_symbol *symbol = ir_symbol_at(builder->site.module, global->symbol);
    if (symbol->kind == IR_FUNCTION) {
        symbol->personality = symbol_of(&self, value);
    } else if (symbol->kind == IR_VARIABLE) {
        if (llvm_type_of(builder, value) != global->type)
            llvm_fail(&builder->site, "the initialiser has another type than the variable");
        symbol->data = flatten(&self, value);
        if (symbol->linkage == LINKAGE_COMMON && symbol->data->length)
            llvm_fail(&builder->site, "a common variable must be zero");
    } else {
        ir_reference target = evaluate_field(&self, value);
        if (target.place.symbol == NONE || target.place.block != NONE || target.base.symbol != NONE)
            llvm_fail(&builder->site, "the target must be a global");
        symbol->target = target.place.symbol;
        symbol->target_offset = target.addend;
    }
}
