/* The fuzzer of the builder API.  The module that it builds is also compiled, to a file or by the JIT.
 *
 * Each byte of the input makes one choice: the next call, or one of its arguments.  Since the first error ends a
 * module, each choice is made among the valid ones.  The exception is the byte MISUSE, which allows any argument, so
 * that the API's checks are tested too. */
#include <math.h>
#include <string.h>

#include "compile.h"

const bool fuzzes_text = false;

enum { MISUSE = 0xff, MOST_ITEMS = 64, MOST_PARAMETERS = 12, MOST_BLOCKS = 12, MOST_STEPS = 48, FUNCTIONS = 3 };
enum { BOOLEAN = 1, INTEGER = 2, FLOAT = 4, INTEGERS = 8, FLOATS = 16, RECORD = 32, ARRAY = 64 };
enum { SCALAR = BOOLEAN | INTEGER | FLOAT, VECTOR = INTEGERS | FLOATS, VALUE = SCALAR | VECTOR, OBJECT = 127 };

typedef struct type {
    hilo_type id, lane;
    unsigned class;
} type;

typedef struct signature {
    hilo_type id;
    type result, parameters[MOST_PARAMETERS];
    size_t count;
    bool is_variadic, has_records;
} signature;

/* A value or a variable. */
typedef struct item {
    uint64_t id;
    hilo_type type;
} item;

typedef struct items {
    item all[MOST_ITEMS];
    size_t count;
} items;

typedef struct program {
    const uint8_t *next, *end;
    hilo_module *module;
    bool is_for_jit;
    bool is_helper;       /* the module at hand will serve another as its helpers */
    size_t defined_count; /* of the functions */
    type types[MOST_ITEMS];
    size_t type_count;
    signature signatures[FUNCTIONS];
    uint32_t exit_count, counter_count, callee_count, constant_count;

    hilo_function *function;
    const signature *signature;
    hilo_block blocks[MOST_BLOCKS];
    size_t block_count;
    bool has_labels;
    items values, variables;
} program;

/* The functions come first. */
static const char *const names[] = {"first", "second", "third", "data", "external", "memcpy"};

static unsigned byte(program *self)
{
    return self->next < self->end ? *self->next++ : 0;
}

static bool misuses(program *self)
{
    bool found = self->next < self->end && *self->next == MISUSE;
    self->next += found;
    return found;
}

static unsigned choose(program *self, size_t count)
{
    return misuses(self) ? byte(self) : byte(self) % (unsigned)count;
}

#define ONE_OF(self, ...) ((const unsigned[]){__VA_ARGS__})[byte(self) % COUNT_OF(((unsigned[]){__VA_ARGS__}))]
#define FLAGS(self, ...) (misuses(self) ? byte(self) : ONE_OF(self, __VA_ARGS__))

/* Mostly a power of two or a neighbour, of either sign. */
static int64_t number(program *self)
{
    unsigned shape = byte(self);
    uint64_t value = shape & 128 ? byte(self) * 0x9e3779b97f4a7c15 >> shape % 64 : (uint64_t)1 << shape % 64;
    value += byte(self) % 3 - (uint64_t)1;
    return (int64_t)(shape & 64 ? -value : value);
}

static type any_type(program *self, unsigned classes)
{
    if (misuses(self))
        return (type){byte(self), 0, classes};
    for (size_t i = byte(self);; i++) {
        if (self->types[i % self->type_count].class & classes)
            return self->types[i % self->type_count];
    }
}

static type add_type(program *self, type added)
{
    self->types[self->type_count++] = added;
    return added;
}

static void make_types(program *self)
{
    add_type(self, (type){HILO_BOOL, 0, BOOLEAN});
    for (hilo_type id = HILO_I8; id <= HILO_POINTER; id++) {
        bool is_float = id == HILO_F32 || id == HILO_F64;
        add_type(self, (type){id, 0, is_float ? FLOAT : INTEGER});
        if (id == HILO_I32 || byte(self) % 4 == 1)
            add_type(self, (type){hilo_vector_type(self->module, id), id, is_float ? FLOATS : INTEGERS});
    }
    add_type(self, (type){hilo_vector_type(self->module, HILO_F32), HILO_F32, FLOATS});
    for (unsigned i = 0, count = 1 + byte(self) % 4; i < count; i++) {
        size_t length = misuses(self) ? (size_t)number(self) : 1 + byte(self) % 40;
        add_type(self, (type){hilo_array_type(self->module, any_type(self, OBJECT).id, length), 0, ARRAY});
        hilo_type members[4];
        size_t member_count = 1 + byte(self) % COUNT_OF(members);
        for (size_t j = 0; j < member_count; j++)
            members[j] = any_type(self, OBJECT).id;
        hilo_type id = (byte(self) % 4 ? hilo_struct_type : hilo_union_type)(self->module, members, member_count);
        add_type(self, (type){id, 0, RECORD});
    }
}

static signature make_signature(program *self)
{
    signature made = {.is_variadic = byte(self) % 4 == 1, .result = {HILO_VOID, 0, 0}};
    if (byte(self) % 4)
        made.result = any_type(self, VALUE | RECORD);
    made.has_records = made.result.class == RECORD;
    made.count = byte(self) % MOST_PARAMETERS;
    hilo_type ids[MOST_PARAMETERS];
    for (size_t i = 0; i < made.count; i++) {
        made.parameters[i] = any_type(self, VALUE | RECORD);
        made.has_records |= made.parameters[i].class == RECORD;
        ids[i] = made.parameters[i].id;
    }
    made.id =
        (made.is_variadic ? hilo_variadic_signature : hilo_signature)(self->module, made.result.id, ids, made.count);
    return made;
}

static void add_item(items *items, uint64_t id, hilo_type type)
{
    items->count -= items->count == MOST_ITEMS;
    items->all[items->count++] = (item){id, type};
}

static const item *find_item(program *self, const items *items, hilo_type type)
{
    for (size_t i = 0, skipped = byte(self); i < items->count; i++) {
        const item *found = &items->all[items->count - 1 - (skipped + i) % items->count];
        if (found->type == type)
            return found;
    }
    return NULL;
}

static hilo_type value_type(type type)
{
    return type.class & (RECORD | ARRAY) ? HILO_POINTER : type.id;
}

static void keep(program *self, hilo_value value, hilo_type type)
{
    add_item(&self->values, value.id, type);
}

static hilo_variable variable_of(program *self, hilo_type type)
{
    const item *found = find_item(self, &self->variables, type);
    if (found && byte(self) % 4)
        return (hilo_variable){found->id + (misuses(self) ? byte(self) : 0)};
    hilo_variable made = hilo_variable_create(self->function, type);
    add_item(&self->variables, made.id, type);
    return made;
}

/* A misused handle may be stale, of another type or block, or one that the client never got. */
static hilo_value value_of(program *self, hilo_type type)
{
    if (misuses(self))
        return (hilo_value){self->values.all[byte(self) % MOST_ITEMS].id + byte(self) % 4};
    unsigned source = byte(self) % 8;
    const item *found = source < 5 ? find_item(self, &self->values, type) : NULL;
    if (found)
        return (hilo_value){found->id};
    if (source == 5 && (type == HILO_F32 || type == HILO_F64))
        return hilo_float(self->function, type, byte(self) % 8 ? (double)number(self) / 4 : NAN);
    if (source == 5 && type <= HILO_POINTER)
        return hilo_integer(self->function, type, number(self));
    if (source == 6)
        return hilo_get(self->function, variable_of(self, type));
    hilo_value address = hilo_address(self->function, names[byte(self) % COUNT_OF(names)]);
    return type == HILO_POINTER ? address : hilo_load(self->function, type, address, 0);
}

static hilo_value pointer(program *self)
{
    return value_of(self, HILO_POINTER);
}

static void add_binary(program *self)
{
    type type = any_type(self, VALUE);
    unsigned operation = type.class == BOOLEAN           ? HILO_AND + choose(self, 3)
                         : type.class & (FLOAT | FLOATS) ? choose(self, HILO_MAXIMUM + 1)
                                                         : choose(self, HILO_ROTATE_RIGHT + 1);
    keep(self, hilo_binary(self->function, operation, value_of(self, type.id), value_of(self, type.id)), type.id);
}

static void add_unary(program *self)
{
    unsigned operation = choose(self, HILO_ROUND_EVEN + 1);
    unsigned classes = (operation <= HILO_SQUARE_ROOT ? FLOAT | FLOATS : 0) | (operation == HILO_NOT ? BOOLEAN : 0) |
                       (operation != HILO_SQUARE_ROOT ? INTEGER | INTEGERS : 0);
    hilo_type type = any_type(self, operation >= HILO_FLOOR ? FLOAT | FLOATS : classes).id;
    keep(self, hilo_unary(self->function, operation, value_of(self, type)), type);
}

static void add_checked(program *self)
{
    hilo_type type = any_type(self, INTEGER).id;
    hilo_value overflow = {0};
    hilo_value result = hilo_binary_checked(self->function, choose(self, HILO_MULTIPLY + 1), value_of(self, type),
                                            value_of(self, type), misuses(self) ? NULL : &overflow);
    keep(self, overflow, HILO_BOOL);
    keep(self, result, type);
}

static void add_fused(program *self)
{
    hilo_type type = any_type(self, FLOAT | FLOATS).id;
    keep(self,
         hilo_fused_multiply_add(self->function, value_of(self, type), value_of(self, type), value_of(self, type)),
         type);
}

static void add_saturation(program *self)
{
    type from = any_type(self, VALUE & ~BOOLEAN);
    type to = any_type(self, from.class & VECTOR ? INTEGERS : INTEGER);
    if (!from.lane || hilo_size_of(self->module, from.lane) == hilo_size_of(self->module, to.lane))
        keep(self, hilo_convert_saturating(self->function, to.id, value_of(self, from.id)), to.id);
}

static void add_compare(program *self)
{
    type type = any_type(self, VALUE & ~BOOLEAN);
    hilo_value result = hilo_compare(self->function, choose(self, HILO_GREATER_EQUAL + 1), value_of(self, type.id),
                                     value_of(self, type.id));
    if (type.class & VECTOR)
        keep(self, hilo_bitcast(self->function, type.id, result), type.id);
    else
        keep(self, result, HILO_BOOL);
}

static void add_select(program *self)
{
    hilo_type type = any_type(self, VALUE).id;
    keep(self, hilo_select(self->function, value_of(self, HILO_BOOL), value_of(self, type), value_of(self, type)),
         type);
}

static void add_cast(program *self)
{
    type from = any_type(self, VALUE);
    type to = any_type(self, from.class & VECTOR ? VECTOR : SCALAR);
    size_t size = hilo_size_of(self->module, from.lane ? from.lane : from.id);
    bool are_alike = size == hilo_size_of(self->module, to.lane ? to.lane : to.id);
    bool keeps_bits = are_alike ? from.class != BOOLEAN && to.class != BOOLEAN && byte(self) % 2 : from.lane != 0;
    keep(self, (keeps_bits ? hilo_bitcast : hilo_convert)(self->function, to.id, value_of(self, from.id)), to.id);
}

static void add_lanes(program *self)
{
    hilo_function *function = self->function;
    type type = any_type(self, VECTOR);
    size_t lane_size = hilo_size_of(self->module, type.lane);
    size_t count = lane_size ? 16 / lane_size : 1;
    uint8_t lanes[16] = {0};
    switch (byte(self) % 4) {
    case 0: keep(self, hilo_splat(function, value_of(self, type.lane)), type.id); break;
    case 1: keep(self, hilo_lane(function, value_of(self, type.id), choose(self, count)), type.lane); break;
    case 2:
        keep(self, hilo_with_lane(function, value_of(self, type.id), choose(self, count), value_of(self, type.lane)),
             type.id);
        break;
    default:
        for (size_t i = 0; i < count; i++)
            lanes[i] = (uint8_t)choose(self, 2 * count);
        keep(self, hilo_shuffle(function, value_of(self, type.id), value_of(self, type.id), lanes), type.id);
    }
}

static void add_address(program *self)
{
    hilo_function *function = self->function;
    hilo_value address;
    switch (byte(self) % 4) {
    case 0: address = hilo_local(function, any_type(self, OBJECT).id); break;
    case 1: address = hilo_offset(function, pointer(self), (int32_t)number(self)); break;
    case 2: address = hilo_member(function, any_type(self, RECORD).id, pointer(self), choose(self, 1)); break;
    default:
        address = hilo_element(function, any_type(self, OBJECT).id, pointer(self),
                               value_of(self, any_type(self, INTEGER).id));
    }
    keep(self, address, HILO_POINTER);
}

static unsigned access_flags(program *self, type type, unsigned order)
{
    unsigned region = FLAGS(self, 0, HILO_REGION(1), HILO_REGION(2), HILO_REGION(2) | HILO_EXCLUSIVE);
    return region | (type.class == INTEGER && byte(self) % 4 == 1 ? FLAGS(self, HILO_RELAXED, HILO_SEQUENTIAL, order)
                                                                  : FLAGS(self, 0, 0, HILO_VOLATILE, HILO_UNALIGNED));
}

static void add_load(program *self)
{
    type type = any_type(self, VALUE);
    keep(self, hilo_load(self->function, type.id, pointer(self), access_flags(self, type, HILO_ACQUIRE)), type.id);
}

/* Stores the latest value, which keeps it and its operands alive. */
static void add_store(program *self)
{
    item latest = self->values.all[self->values.count - 1];
    type type = {latest.type, 0, latest.type >= HILO_I8 && latest.type <= HILO_U64 ? INTEGER : 0};
    hilo_store(self->function, pointer(self), (hilo_value){latest.id}, access_flags(self, type, HILO_RELEASE));
}

static void add_copy(program *self)
{
    hilo_copy(self->function, any_type(self, OBJECT).id, pointer(self), pointer(self));
}

static void add_atomic(program *self)
{
    hilo_function *function = self->function;
    hilo_type type = any_type(self, INTEGER).id;
    unsigned flags = FLAGS(self, 0, HILO_RELAXED, HILO_ACQUIRE, HILO_RELEASE, HILO_SEQUENTIAL);
    unsigned operation = FLAGS(self, HILO_ADD, HILO_SUBTRACT, HILO_MINIMUM, HILO_MAXIMUM, HILO_AND, HILO_OR, HILO_XOR);
    hilo_value value = value_of(self, type);
    switch (byte(self) % 4) {
    case 0: keep(self, hilo_atomic(function, operation, pointer(self), value, flags), type); break;
    case 1: keep(self, hilo_exchange(function, pointer(self), value, flags), type); break;
    case 2: keep(self, hilo_compare_swap(function, pointer(self), value, value_of(self, type), flags), type); break;
    default: hilo_fence(function, flags);
    }
}

static void add_set(program *self)
{
    item latest = self->values.all[self->values.count - 1];
    hilo_set(self->function, variable_of(self, latest.type), (hilo_value){latest.id});
}

static size_t make_arguments(program *self, const signature *callee, hilo_value arguments[2 * MOST_PARAMETERS])
{
    size_t count = callee->count + (callee->is_variadic || misuses(self) ? byte(self) % MOST_PARAMETERS : 0);
    for (size_t i = 0; i < count; i++)
        arguments[i] = value_of(self, value_type(i < callee->count ? callee->parameters[i] : any_type(self, VALUE)));
    return count;
}

static void add_call(program *self)
{
    unsigned index = byte(self) % FUNCTIONS;
    const signature *callee = &self->signatures[index];
    hilo_value arguments[2 * MOST_PARAMETERS];
    size_t count = make_arguments(self, callee, arguments);
    hilo_value address = byte(self) % 4 ? hilo_address(self->function, names[index])
                                        : hilo_load(self->function, HILO_POINTER, pointer(self), 0);
    bool goes_by_name = (index < self->defined_count && byte(self) % 2) || misuses(self);
    hilo_value result = goes_by_name ? hilo_call_named(self->function, names[index], arguments, count)
                                     : hilo_call(self->function, callee->id, address, arguments, count);
    if (callee->result.id != HILO_VOID)
        keep(self, result, value_type(callee->result));
}

static void add_variadic(program *self)
{
    if (!self->signature->is_variadic && !misuses(self))
        return;
    hilo_variable list = variable_of(self, HILO_POINTER);
    hilo_type type = FLAGS(self, HILO_I32, HILO_U64, HILO_F64, HILO_POINTER);
    if (byte(self) % 2)
        hilo_set(self->function, list, hilo_va_start(self->function));
    keep(self, hilo_va_arg(self->function, type, list), type);
}

static void add_translator_step(program *self)
{
    if (!self->is_for_jit && !misuses(self))
        return;
    if (byte(self) % 2) {
        self->counter_count = hilo_count(self->function).index + 1;
        return;
    }
    hilo_variable pinned = hilo_pin(self->function, HILO_POINTER, misuses(self) ? "s1" : "s0");
    add_item(&self->variables, pinned.id, HILO_POINTER);
    if (byte(self) % 8 == 1)
        hilo_event_check(self->function, names[3 + byte(self) % 3], pinned, (int16_t)(number(self) & ~3), number(self));
}

static hilo_block any_block(program *self)
{
    return (hilo_block){self->blocks[byte(self) % self->block_count].id + (misuses(self) ? byte(self) : 0)};
}

static void add_patchable(program *self)
{
    if (!self->is_for_jit && !misuses(self))
        return;
    if (byte(self) % 2) {
        hilo_constant constant;
        hilo_type type = any_type(self, INTEGER).id;
        keep(self, hilo_patchable_constant(self->function, type, number(self), &constant), type);
        self->constant_count = constant.index + 1;
        return;
    }
    hilo_callee callee;
    hilo_value address = hilo_patchable_callee(self->function, names[byte(self) % COUNT_OF(names)], &callee);
    const signature *signature = &self->signatures[byte(self) % FUNCTIONS];
    hilo_value arguments[2 * MOST_PARAMETERS];
    hilo_call(self->function, signature->id, address, arguments, make_arguments(self, signature, arguments));
    keep(self, address, HILO_POINTER);
    self->callee_count = callee.index + 1;
}

static void add_note(program *self)
{
    switch (byte(self) % 4) {
    case 0: hilo_mark_cold(self->function, any_block(self)); break;
    case 1:
        if (self->is_helper && !misuses(self))
            break;
        keep(self, hilo_block_address(self->function, any_block(self)), HILO_POINTER);
        self->has_labels = true;
        break;
    default: hilo_set_position(self->function, (uint64_t)number(self));
    }
}

static void add_switch(program *self)
{
    hilo_case cases[MOST_ITEMS];
    size_t count = byte(self) % MOST_ITEMS;
    uint64_t value = (uint64_t)number(self);
    for (size_t i = 0; i < count; i++, value += 1 + (misuses(self) ? (uint64_t)number(self) : byte(self) % 4))
        cases[i] = (hilo_case){(int64_t)value, any_block(self)};
    hilo_switch(self->function, value_of(self, any_type(self, INTEGER).id), any_block(self), cases, count);
}

static void add_exit(program *self)
{
    const signature *own = self->signature;
    hilo_value arguments[2 * MOST_PARAMETERS];
    unsigned kind = (own->is_variadic || own->has_records) && !misuses(self) ? 0 : byte(self) % 3;
    size_t count = kind ? make_arguments(self, own, arguments) : 0;
    if (kind == 1 && (self->is_for_jit || misuses(self)))
        self->exit_count = hilo_direct_exit(self->function, arguments, count, number(self)).index + 1;
    else if (kind)
        hilo_tail_call(self->function, hilo_load(self->function, HILO_POINTER, pointer(self), 0), arguments, count);
    else if (own->result.id == HILO_VOID)
        hilo_return_void(self->function);
    else
        hilo_return(self->function, value_of(self, value_type(own->result)));
}

static void end_block(program *self, hilo_block next)
{
    switch (choose(self, 8)) {
    case 0: add_exit(self); break;
    case 1: hilo_jump(self->function, any_block(self)); break;
    case 2: add_switch(self); break;
    case 3: hilo_trap(self->function); break;
    case 4:
        if (self->has_labels || misuses(self))
            hilo_jump_indirect(self->function, pointer(self));
        else
            hilo_jump(self->function, next);
        break;
    case MISUSE: break;
    default: hilo_branch(self->function, value_of(self, HILO_BOOL), next, any_block(self));
    }
}

static void fill_block(program *self)
{
    static void (*const steps[])(program *) = {
        add_binary,  add_binary,   add_unary,           add_compare, add_select, add_cast,       add_lanes,
        add_address, add_load,     add_store,           add_copy,    add_atomic, add_set,        add_set,
        add_call,    add_variadic, add_translator_step, add_checked, add_fused,  add_saturation, add_patchable,
        add_note,    add_note};
    for (unsigned count = byte(self) % MOST_STEPS; count && self->next < self->end; count--)
        steps[byte(self) % COUNT_OF(steps)](self);
}

static void define_function(program *self, size_t index)
{
    self->signature = &self->signatures[index];
    self->function = hilo_function_create(self->module, names[index], self->signature->id,
                                          FLAGS(self, 0, HILO_LOCAL, HILO_WEAK, HILO_HIDDEN));
    self->defined_count = index + 1;
    if (byte(self) % 4 == 1)
        hilo_function_attribute(self->function, byte(self) % 4 ? "always_inline" : "noinline", NULL);
    self->values.count = self->variables.count = 0;
    keep(self, hilo_address(self->function, "data"), HILO_POINTER);
    for (size_t i = 0; i < self->signature->count; i++)
        keep(self, hilo_parameter(self->function, i), value_type(self->signature->parameters[i]));
    self->block_count = 1 + byte(self) % MOST_BLOCKS;
    for (size_t i = 0; i < self->block_count; i++)
        self->blocks[i] = hilo_block_create(self->function);
    self->has_labels = byte(self) % 4 == 1 && !self->is_helper;
    if (self->has_labels)
        hilo_data_block(self->function, "labels", index * sizeof(uint64_t), any_block(self));
    fill_block(self);
    hilo_jump(self->function, self->blocks[0]);
    /* Only the values of the first block are sure to reach the others. */
    items entry_values = self->values;
    for (size_t i = 0; i < self->block_count; i++) {
        if (!misuses(self))
            self->values = entry_values;
        hilo_enter(self->function, self->blocks[i]);
        fill_block(self);
        end_block(self, self->blocks[(i + 1) % self->block_count]);
    }
}

static void define_data(program *self)
{
    static const char bytes[256] = "some bytes";
    size_t size = byte(self);
    hilo_data(self->module, "labels", NULL, sizeof(uint64_t[FUNCTIONS]), sizeof(uint64_t),
              FLAGS(self, 0, HILO_LOCAL | HILO_CONSTANT));
    hilo_data(self->module, "data", byte(self) % 2 ? bytes : NULL, size, FLAGS(self, 1, 4, 16, 4096),
              FLAGS(self, 0, HILO_LOCAL, HILO_CONSTANT, HILO_WEAK | HILO_HIDDEN));
    for (size_t offset = byte(self); offset + 8 <= size; offset += 8 + byte(self))
        hilo_data_pointer(self->module, "data", offset, names[byte(self) % COUNT_OF(names)], number(self));
}

static void patch(program *self, hilo_code *code)
{
    for (uint32_t i = 0; code && i < self->exit_count; i++) {
        hilo_exit exit = {misuses(self) ? byte(self) : i};
        for (unsigned choices = byte(self); choices; choices /= 2) {
            if (choices % 2)
                hilo_chain(code, exit, IMAGE_ADDRESS + (uint64_t)number(self));
            else
                hilo_unchain(code, exit);
        }
    }
    for (uint32_t i = 0; code && i < self->callee_count; i++)
        hilo_set_callee(code, (hilo_callee){i + misuses(self)}, IMAGE_ADDRESS + (uint64_t)number(self));
    for (uint32_t i = 0; code && i < self->constant_count; i++)
        hilo_set_constant(code, (hilo_constant){i + misuses(self)}, number(self));
    uint64_t position;
    hilo_code_position(code, IMAGE_ADDRESS + (uint64_t)number(self), &position);
    for (uint32_t i = 0; code && i < self->counter_count; i++)
        hilo_place_counter(code, (hilo_counter){i}, 8 * (uint64_t)number(self));
}

/* Builds the first function in the module at hand, and goes on in a new one that has that as its helpers. */
static void define_helpers(program *self, hilo_context *context, const hilo_options *options)
{
    bool is_for_jit = self->is_for_jit;
    hilo_module *helpers = self->module;
    self->is_helper = true;
    self->is_for_jit = false;
    define_function(self, 0);
    self->is_helper = false;
    self->is_for_jit = is_for_jit;
    self->module = hilo_module_create(context, options);
    hilo_use_helpers(self->module, helpers);
    if (misuses(self))
        hilo_module_destroy(helpers);
}

void fuzz(trial *trial)
{
    request request = read_request(trial);
    if (request.jit)
        hilo_options_set(request.options, "-ffixed-s0");
    program self = {.next = trial->file.data, .is_for_jit = request.jit != NULL};
    self.end = self.next + trial->file.size;
    self.module = hilo_module_create(trial->context, request.options);
    make_types(&self);
    for (size_t i = 0; i < FUNCTIONS; i++)
        self.signatures[i] = make_signature(&self);
    if (byte(&self) % 4 == 1)
        define_helpers(&self, trial->context, request.options);
    define_data(&self);
    for (size_t i = self.defined_count; i < FUNCTIONS && self.next < self.end; i++)
        define_function(&self, i);
    /* A module that has missed a call must still be refused. */
    if (self.module && byte(&self) % 2)
        hilo_clear_error(trial->context);
    if (request.jit) {
        hilo_code *code = hilo_jit_compile_at(request.jit, self.module, IMAGE_ADDRESS);
        check_code(trial, code);
        patch(&self, code);
        return;
    }
    check_result(trial, hilo_module_compile(self.module, request.output));
    if (byte(&self) % 8 == 1)
        check_result(trial, hilo_module_compile(self.module, choose(&self, 2)));
}
