/* Splits structures and unions into the arguments and results of the IR, by the rules that passing.h describes. */
#include "builder/passing.h"

enum { REGISTER_SLOTS = 8, LARGEST_REGISTER_RESULT = 2 * SLOT_SIZE, WORD_SIZE = 4 };

static ir_passing scalar_passing(const builder_type *type)
{
    if (!(type->class & (IS_BOOL | IS_INTEGER)) || type->size > WORD_SIZE)
        return (ir_passing){0};
    return (ir_passing){type->is_signed || type->size == WORD_SIZE ? PASS_SIGN_EXTEND : PASS_ZERO_EXTEND, 0};
}

static void add(pieces *list, type_id type, uint32_t flags, uint32_t offset)
{
    list->items[list->count++] = (piece){type, {flags, 0}, offset};
}

static void add_bytes(const hilo_module *module, pieces *list, const builder_type *type, uint32_t offset)
{
    uint32_t alignment = offset ? SLOT_SIZE : type->alignment;
    add(list, builder_type_at(module, HILO_POINTER)->ir,
        PASS_BY_VALUE | trailing_zeros(alignment) << PASS_ALIGNMENT_SHIFT, offset);
    list->items[list->count - 1].passing.size = type->size - offset;
}

/* On a little-endian machine GCC holds four bytes as it holds an int, sign-extended. */
static bool is_like_int(const hilo_module *module, const builder_type *type)
{
    return type->size == WORD_SIZE && !module->target.big_endian;
}

/* The slots of a structure that are exactly a member of type double, among its first `limit`. */
static uint32_t double_slots(const builder_type *type, uint32_t limit)
{
    uint32_t slots = 0;
    for (uint32_t i = 0; type->class == IS_STRUCT && i < type->count && type->offsets[i] / SLOT_SIZE < limit; i++)
        slots |= (uint32_t)(type->members[i] == HILO_F64) << type->offsets[i] / SLOT_SIZE;
    return slots;
}

static pieces split_record(const hilo_module *module, const builder_type *type, uint32_t first_slot, bool is_padded)
{
    pieces list = {.count = 0};
    uint32_t doubles = double_slots(type, REGISTER_SLOTS - MIN(first_slot, REGISTER_SLOTS));
    if (is_like_int(module, type)) {
        add(&list, TYPE_I32, PASS_SIGN_EXTEND, 0);
        return list;
    }
    if (doubles && is_padded)
        add(&list, TYPE_I64, 0, NONE);
    uint32_t offset = 0;
    for (; doubles; doubles >>= 1, offset += SLOT_SIZE)
        add(&list, doubles & 1 ? TYPE_F64 : TYPE_I64, 0, offset);
    if (offset < type->size)
        add_bytes(module, &list, type, offset);
    return list;
}

pieces builder_split(const hilo_module *module, hilo_type type, uint32_t *slot)
{
    const builder_type *info = builder_type_at(module, type);
    bool is_padded = info->alignment > SLOT_SIZE && *slot % 2;
    uint32_t first_slot = *slot + is_padded;
    *slot = first_slot + (info->size + SLOT_SIZE - 1) / SLOT_SIZE;
    if (info->class & ANY_RECORD && module->target.abi->splits_records)
        return split_record(module, info, first_slot, is_padded);
    pieces list = {.count = 0};
    if (info->class & ANY_RECORD)
        add_bytes(module, &list, info, 0);
    else
        add(&list, info->ir, scalar_passing(info).flags, 0);
    return list;
}

static bool has_floats_alone(const hilo_module *module, const builder_type *type)
{
    return type->class == IS_STRUCT && type->count <= 2 &&
           builder_type_at(module, type->members[0])->class == IS_FLOAT &&
           builder_type_at(module, type->members[type->count - 1])->class == IS_FLOAT;
}

static result_form result_in_parts(hilo_module *module, const builder_type *type)
{
    result_form form = {.route = RESULT_IN_PARTS, .passing = {PASS_IN_REGISTER, 0}};
    if (has_floats_alone(module, type)) {
        for (uint32_t i = 0; i < type->count; i++)
            add(&form.parts, builder_type_at(module, type->members[i])->ir, 0, type->offsets[i]);
    } else if (is_like_int(module, type)) {
        add(&form.parts, TYPE_I32, 0, 0);
        form.passing.flags = PASS_SIGN_EXTEND;
    } else {
        for (uint32_t offset = 0; offset < type->size; offset += SLOT_SIZE)
            add(&form.parts, TYPE_I64, 0, offset);
    }
    const type_id members[] = {form.parts.items[0].type, form.parts.items[1].type};
    form.type =
        form.parts.count == 1 ? members[0] : type_structure(&module->ir.types, &module->arena, members, 2, false);
    return form;
}

result_form builder_result_form(hilo_module *module, hilo_type type)
{
    const builder_type *info = builder_type_at(module, type);
    bool returns_records = module->target.abi->returns_records;
    if (info->class & ANY_RECORD && returns_records && info->size <= LARGEST_REGISTER_RESULT)
        return result_in_parts(module, info);
    if (info->class & ANY_RECORD || (info->class == IS_FLOAT_VECTOR && !returns_records))
        return (result_form){.route = RESULT_IN_MEMORY, .type = TYPE_VOID};
    return (result_form){.route = RESULT_DIRECT, .type = info->ir, .passing = scalar_passing(info)};
}
