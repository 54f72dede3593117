/* C's types and their layout.  Types are interned, so two that are made from the same parts have the same number. */
#include "builder/builder.h"

enum { VECTOR_SIZE = 16, LARGEST_OBJECT = 1 << 30, MOST_MEMBERS = 1 << 16 };

#define SCALAR(name, class, is_signed, ir, size) {name, class, is_signed, false, ir, size, size, 0, 0, NULL, NULL}
static const builder_type basic_types[] = {
    [HILO_VOID] = SCALAR("void", IS_VOID, false, TYPE_VOID, 0),
    [HILO_BOOL] = SCALAR("bool", IS_BOOL, false, TYPE_I1, 1),
    [HILO_I8] = SCALAR("i8", IS_INTEGER, true, TYPE_I8, 1),
    [HILO_U8] = SCALAR("u8", IS_INTEGER, false, TYPE_I8, 1),
    [HILO_I16] = SCALAR("i16", IS_INTEGER, true, TYPE_I16, 2),
    [HILO_U16] = SCALAR("u16", IS_INTEGER, false, TYPE_I16, 2),
    [HILO_I32] = SCALAR("i32", IS_INTEGER, true, TYPE_I32, 4),
    [HILO_U32] = SCALAR("u32", IS_INTEGER, false, TYPE_I32, 4),
    [HILO_I64] = SCALAR("i64", IS_INTEGER, true, TYPE_I64, 8),
    [HILO_U64] = SCALAR("u64", IS_INTEGER, false, TYPE_I64, 8),
    [HILO_F32] = SCALAR("f32", IS_FLOAT, true, TYPE_F32, 4),
    [HILO_F64] = SCALAR("f64", IS_FLOAT, true, TYPE_F64, 8),
    [HILO_POINTER] = SCALAR("pointer", IS_INTEGER, false, TYPE_VOID, 0),
};

void builder_add_basic_types(hilo_module *module)
{
    RESERVE(&module->arena, module->types, 2 * COUNT_OF(basic_types));
    memcpy(module->types.items, basic_types, sizeof basic_types);
    module->types.count = COUNT_OF(basic_types);
    builder_type *pointer = &module->types.items[HILO_POINTER];
    pointer->size = pointer->alignment = module->ir.pointer_size;
    pointer->ir = type_integer(8 * pointer->size);
}

const builder_type *builder_check_type(const hilo_module *module, const hilo_function *function, hilo_type type,
                                       unsigned classes, const char *role)
{
    if (!type || type >= module->types.count)
        builder_fail(module, function, "%s has no type of this module", role);
    const builder_type *info = builder_type_at(module, type);
    if (!(info->class & classes))
        builder_fail(module, function, "%s cannot have the type %s", role, info->name);
    return info;
}

/* What tells a type from all others.  The key ends with a copy of the members, which the type then points to. */
static hilo_bytes make_key(hilo_module *module, builder_type *type)
{
    const uint32_t header[] = {type->class, type->is_variadic, type->inner, type->count};
    size_t members_size = type->members ? type->count * sizeof *type->members : 0;
    uint32_t *key = arena_allocate(&module->arena, sizeof header + members_size);
    memcpy(key, header, sizeof header);
    if (type->members)
        type->members = memcpy(key + COUNT_OF(header), type->members, members_size);
    return (hilo_bytes){key, sizeof header + members_size};
}

static hilo_type intern(hilo_module *module, builder_type type, uint64_t size)
{
    if (size > LARGEST_OBJECT)
        builder_fail(module, NULL, "a type is larger than %d bytes", LARGEST_OBJECT);
    type.size = (uint32_t)size;
    hilo_bytes key = make_key(module, &type);
    hilo_type shared = module->helpers ? name_map_find(&module->helpers->known_types, key.data, key.size) : NONE;
    if (shared != NONE)
        return shared;
    name_entry *entry = name_map_entry(&module->known_types, &module->arena, key.data, key.size);
    if (entry->value == NONE) {
        if (module->is_helper)
            builder_fail(module, NULL, "no type can be added to a module of helpers once it is used");
        entry->value = module->types.count;
        PUSH(&module->arena, module->types, type);
    }
    return entry->value;
}

hilo_type builder_vector(hilo_module *module, hilo_type lane)
{
    static const char *const names[] = {[HILO_I8] = "i8x16",
                                        [HILO_U8] = "u8x16",
                                        [HILO_I16] = "i16x8",
                                        [HILO_U16] = "u16x8",
                                        [HILO_I32] = "i32x4",
                                        [HILO_U32] = "u32x4",
                                        [HILO_I64] = "i64x2",
                                        [HILO_U64] = "u64x2",
                                        [HILO_F32] = "f32x4",
                                        [HILO_F64] = "f64x2",
                                        [HILO_POINTER] = "vector of pointers"};
    const builder_type *scalar = builder_check_type(module, NULL, lane, IS_INTEGER | IS_FLOAT, "a lane");
    builder_type type = {.name = names[lane],
                         .class = scalar->class == IS_FLOAT ? IS_FLOAT_VECTOR : IS_INTEGER_VECTOR,
                         .is_signed = scalar->is_signed,
                         .ir = type_vector(scalar->ir, VECTOR_SIZE / scalar->size),
                         .alignment = VECTOR_SIZE,
                         .inner = lane,
                         .count = VECTOR_SIZE / scalar->size};
    return intern(module, type, VECTOR_SIZE);
}

hilo_type hilo_vector_type(hilo_module *module, hilo_type lane)
{
    ENTER_MODULE(module, 0);
    return builder_vector(module, lane);
}

hilo_type hilo_array_type(hilo_module *module, hilo_type element, size_t count)
{
    ENTER_MODULE(module, 0);
    const builder_type *inner = builder_check_type(module, NULL, element, ANY_OBJECT, "an element");
    if (!count)
        builder_fail(module, NULL, "an array needs an element");
    builder_type type = {
        .name = "array", .class = IS_ARRAY, .alignment = inner->alignment, .inner = element, .count = (uint32_t)count};
    return intern(module, type, (uint64_t)MIN(count, LARGEST_OBJECT + 1) * inner->size);
}

static void check_count(const hilo_module *module, const hilo_type *members, size_t count)
{
    if (count > MOST_MEMBERS || (count && !members))
        builder_fail(module, NULL, "a list of types is NULL, or has more than %d", MOST_MEMBERS);
}

static hilo_type record(hilo_module *module, type_class class, const hilo_type *members, size_t count)
{
    check_count(module, members, count);
    if (!count)
        builder_fail(module, NULL, "a structure or union needs a member");
    uint32_t *offsets = NEW_UNSET(&module->arena, uint32_t, count);
    builder_type type = {.name = class == IS_UNION ? "union" : "structure",
                         .class = class,
                         .count = (uint32_t)count,
                         .members = members,
                         .offsets = offsets};
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        const builder_type *member = builder_check_type(module, NULL, members[i], ANY_OBJECT, "a member");
        uint64_t offset = class == IS_UNION ? 0 : align_up(size, member->alignment);
        offsets[i] = (uint32_t)offset;
        size = MAX(size, offset + member->size);
        type.alignment = MAX(type.alignment, member->alignment);
    }
    return intern(module, type, align_up(size, type.alignment));
}

hilo_type hilo_struct_type(hilo_module *module, const hilo_type *members, size_t count)
{
    ENTER_MODULE(module, 0);
    return record(module, IS_STRUCT, members, count);
}

hilo_type hilo_union_type(hilo_module *module, const hilo_type *members, size_t count)
{
    ENTER_MODULE(module, 0);
    return record(module, IS_UNION, members, count);
}

static hilo_type signature(hilo_module *module, hilo_type result, const hilo_type *parameters, size_t count,
                           bool is_variadic)
{
    check_count(module, parameters, count);
    builder_check_type(module, NULL, result, IS_VOID | ANY_VALUE | ANY_RECORD, "a result");
    for (size_t i = 0; i < count; i++)
        builder_check_type(module, NULL, parameters[i], ANY_VALUE | ANY_RECORD, "a parameter");
    builder_type type = {.name = "signature",
                         .class = IS_SIGNATURE,
                         .is_variadic = is_variadic,
                         .inner = result,
                         .count = (uint32_t)count,
                         .members = count ? parameters : NULL};
    return intern(module, type, 0);
}

hilo_type hilo_signature(hilo_module *module, hilo_type result, const hilo_type *parameters, size_t count)
{
    ENTER_MODULE(module, 0);
    return signature(module, result, parameters, count, false);
}

hilo_type hilo_variadic_signature(hilo_module *module, hilo_type result, const hilo_type *parameters, size_t count)
{
    ENTER_MODULE(module, 0);
    return signature(module, result, parameters, count, true);
}

size_t hilo_size_of(hilo_module *module, hilo_type type)
{
    ENTER_MODULE(module, 0);
    return builder_check_type(module, NULL, type, ANY_OBJECT, "an object")->size;
}

size_t hilo_alignment_of(hilo_module *module, hilo_type type)
{
    ENTER_MODULE(module, 0);
    return builder_check_type(module, NULL, type, ANY_OBJECT, "an object")->alignment;
}

uint32_t builder_member_offset(const hilo_module *module, const hilo_function *function, hilo_type type, size_t member)
{
    const builder_type *info = builder_check_type(module, function, type, ANY_RECORD, "what has members");
    if (member >= info->count)
        builder_fail(module, function, "a %s of %u members has no member %zu", info->name, info->count, member);
    return info->offsets[member];
}

size_t hilo_offset_of(hilo_module *module, hilo_type type, size_t member)
{
    ENTER_MODULE(module, 0);
    return builder_member_offset(module, NULL, type, member);
}
