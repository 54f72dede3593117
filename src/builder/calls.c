/* Defines functions, and builds their parameters, calls and returns.  passing.h says how aggregates are split for
 * those. */
#include "builder/passing.h"

enum { FIRST_NODES = 64, MOST_ARGUMENTS = 1 << 16 };

typedef struct argument {
    ir_value value;
    ir_passing passing;
} argument;

typedef struct call_site {
    ir_value callee;
    type_id type;
    ir_passing result;
    uint32_t attributes, fixed_count;
    VECTOR(argument) arguments;
} call_site;

static ir_value add_call(hilo_function *function, const call_site *site)
{
    uint32_t count = site->arguments.count;
    ir_node node = {.op = IR_CALL, .type = site->type, .a = site->callee, .c = count};
    node.b = ir_add_list(&function->ir, ir_call_list_length(count));
    ir_call *call = ir_call_of(&function->ir, &node);
    *call = (ir_call){site->attributes, site->fixed_count, site->result};
    for (uint32_t i = 0; i < count; i++) {
        ir_list_of(&function->ir, &node)[i] = site->arguments.items[i].value;
        call->arguments[i] = site->arguments.items[i].passing;
    }
    return builder_add(function, node);
}

static void pass(hilo_function *function, call_site *site, ir_value value, ir_passing passing)
{
    PUSH(function->ir.arena, site->arguments, (argument){value, passing});
}

ir_value builder_intrinsic(hilo_function *function, const char *name, type_id result, const ir_value *arguments,
                           uint32_t count)
{
    uint32_t index = builder_own_symbol(function->module, name);
    ir_symbol *symbol = ir_symbol_at(&function->module->ir, index);
    if (!symbol->intrinsic) {
        symbol->kind = IR_FUNCTION;
        symbol->intrinsic = ir_intrinsic_find(name);
    }
    call_site site = {
        .callee = builder_address(function, index), .type = result, .attributes = IR_NO_UNWIND, .fixed_count = count};
    for (uint32_t i = 0; i < count; i++)
        pass(function, &site, arguments[i], (ir_passing){0});
    return add_call(function, &site);
}

/* Room for an aggregate, in which each of its pieces is aligned and whole. */
static ir_value add_copy_room(hilo_function *function, hilo_type type)
{
    const builder_type *info = builder_type_at(function->module, type);
    return builder_local(function, (uint32_t)align_up(info->size, SLOT_SIZE), MAX(info->alignment, SLOT_SIZE));
}

static uint32_t piece_size(piece piece)
{
    return type_bits(piece.type) / 8;
}

/* The value of a parameter from those of its pieces, the first of which is `first`. */
static ir_value assemble_parameter(hilo_function *function, hilo_type type, const pieces *list, ir_value first)
{
    /* An argument lies where the stack's alignment leaves it. */
    bool is_aligned =
        builder_type_at(function->module, type)->alignment <= target_stack_alignment(&function->module->target);
    if (!builder_is_record(function->module, type) || (list->items[0].passing.flags & PASS_BY_VALUE && is_aligned))
        return first;
    ir_value room = add_copy_room(function, type);
    for (uint32_t i = 0; i < list->count; i++) {
        piece piece = list->items[i];
        if (piece.passing.flags & PASS_BY_VALUE)
            builder_copy(function, builder_offset(function, room, (int32_t)piece.offset), first + i, piece.passing.size,
                         SLOT_SIZE);
        else if (piece.offset != NONE)
            builder_store(function, first + i, room, (int32_t)piece.offset, piece_size(piece));
    }
    return room;
}

static void add_parameters(hilo_function *function, builder_type signature, bool has_result_address)
{
    ir_function *ir = &function->ir;
    VECTOR(ir_passing) passings = {0};
    if (has_result_address) {
        function->result_address =
            builder_add(function, (ir_node){.op = IR_PARAMETER, .type = builder_pointer(function)});
        PUSH(ir->arena, passings, (ir_passing){PASS_RESULT_ADDRESS, 0});
    }
    for (uint32_t i = 0, slot = has_result_address; i < signature.count; i++) {
        pieces list = builder_split(function->module, signature.members[i], &slot);
        for (uint32_t j = 0; j < list.count; j++) {
            builder_add(function, (ir_node){.op = IR_PARAMETER, .type = list.items[j].type, .a = passings.count});
            PUSH(ir->arena, passings, list.items[j].passing);
        }
    }
    ir->parameters = passings.items;
    ir->parameter_count = passings.count;

    /* The parameters are the first nodes, so only now can others follow. */
    function->parameters = NEW_UNSET(ir->arena, hilo_value, signature.count);
    for (uint32_t i = 0, slot = has_result_address, first = slot; i < signature.count; i++) {
        hilo_type type = signature.members[i];
        pieces list = builder_split(function->module, type, &slot);
        function->parameters[i] = builder_give(function, assemble_parameter(function, type, &list, first),
                                               builder_is_record(function->module, type) ? HILO_POINTER : type);
        first += list.count;
    }
}

/* A function of the module must be called as it is defined.  An external one may be called in any way. */
static void note_signature(hilo_function *function, uint32_t index, hilo_type signature)
{
    ir_symbol *symbol = ir_symbol_at(&function->module->ir, index);
    uint32_t *known = &function->module->signatures.items[index];
    *known = !*known || *known == signature ? signature : NONE;
    if (symbol->is_defined && (symbol->kind != IR_FUNCTION || *known != signature))
        REFUSE(function, "'%.200s' is called with a signature that it is not defined with", symbol->name);
    symbol->kind = IR_FUNCTION;
}

static hilo_function *create_function(hilo_module *module, const char *name, hilo_type signature, unsigned flags)
{
    builder_type info = *builder_check_type(module, NULL, signature, IS_SIGNATURE, "a function");
    result_form result = builder_result_form(module, info.inner);
    hilo_function *function = NEW(&module->arena, hilo_function);
    *function = (hilo_function){.module = module,
                                .serial = ++module->context->last_serial,
                                .signature = signature,
                                .ir = {.arena = &module->arena,
                                       .symbol = builder_define(module, name, IR_FUNCTION, flags),
                                       .result_type = result.type,
                                       .result = result.passing,
                                       .subprogram = NONE},
                                .result_address = NONE};
    ir_symbol *symbol = ir_symbol_at(&module->ir, function->ir.symbol);
    symbol->function = &function->ir;
    symbol->attributes = IR_UNWIND_TABLE | IR_NULL_IS_VALID | (info.is_variadic ? IR_VARIADIC : 0);
    symbol->properties = &builder_properties;
    note_signature(function, function->ir.symbol, signature);
    PUSH(&module->arena, module->functions, function);

    RESERVE(&module->arena, function->ir.nodes, FIRST_NODES);
    ir_add_block(&function->ir);
    add_parameters(function, info, result.route == RESULT_IN_MEMORY);
    function->block = ir_add_block(&function->ir);
    return function;
}

hilo_function *hilo_function_create(hilo_module *module, const char *name, hilo_type signature, unsigned flags)
{
    ENTER_MODULE(module, NULL);
    return create_function(module, name, signature, flags);
}

hilo_value hilo_parameter(hilo_function *function, size_t index)
{
    ENTER(function, NO_VALUE);
    if (index >= builder_type_at(function->module, function->signature)->count)
        REFUSE(function, "there is no parameter %zu", index);
    return function->parameters[index];
}

static ir_value value_or_address(const hilo_function *function, hilo_value value, hilo_type type, const char *role)
{
    return builder_operand_of_type(function, value, builder_is_record(function->module, type) ? HILO_POINTER : type,
                                   role);
}

static void pass_named(hilo_function *function, call_site *site, hilo_type type, hilo_value value, uint32_t *slot)
{
    ir_value whole = value_or_address(function, value, type, "an argument");
    uint32_t alignment = builder_type_at(function->module, type)->alignment;
    pieces list = builder_split(function->module, type, slot);
    for (uint32_t i = 0; i < list.count; i++) {
        piece piece = list.items[i];
        ir_value part = whole;
        if (piece.offset == NONE)
            part = builder_zero(function, piece.type);
        else if (piece.passing.flags & PASS_BY_VALUE)
            part = builder_offset(function, whole, (int32_t)piece.offset);
        else if (builder_is_record(function->module, type))
            part = builder_load(function, piece.type, whole, (int32_t)piece.offset, MIN(alignment, piece_size(piece)));
        pass(function, site, part, piece.passing);
    }
}

static void pass_unnamed(hilo_function *function, call_site *site, hilo_value value)
{
    operand given = builder_operand(function, value, ANY_VALUE, "an argument");
    if (given.ir == TYPE_F32)
        pass(function, site,
             builder_add(function, (ir_node){.op = IR_FLOAT_RESIZE, .type = TYPE_F64, .a = given.value}),
             (ir_passing){0});
    else if (type_bits(given.ir) <= type_width(TYPE_I32))
        pass(function, site, builder_resize(function, given.value, TYPE_I32, given.is_signed),
             (ir_passing){PASS_SIGN_EXTEND, 0});
    else
        pass(function, site, given.value, (ir_passing){0});
}

/* Adds the callee and the arguments to a site, which has the address of the result if it needs one. */
static void prepare_call(hilo_function *function, call_site *site, hilo_type signature, const hilo_value *arguments,
                         size_t count)
{
    builder_type info = *builder_type_at(function->module, signature);
    if (count > MOST_ARGUMENTS || (count && !arguments))
        REFUSE(function, "a list of arguments is NULL, or has more than %d", MOST_ARGUMENTS);
    if (count < info.count || (count > info.count && !info.is_variadic))
        REFUSE(function, "a call has %zu arguments for %u parameters", count, info.count);
    const ir_node *callee = ir_node_at(&function->ir, site->callee);
    if (callee->op == IR_ADDRESS)
        note_signature(function, callee->a, signature);
    for (uint32_t i = 0, slot = site->arguments.count; i < info.count; i++)
        pass_named(function, site, info.members[i], arguments[i], &slot);
    site->fixed_count = site->arguments.count;
    site->attributes |= info.is_variadic ? IR_VARIADIC : 0;
    for (size_t i = info.count; i < count; i++)
        pass_unnamed(function, site, arguments[i]);
}

static hilo_value call(hilo_function *function, hilo_type signature, ir_value callee, const hilo_value *arguments,
                       size_t count)
{
    hilo_type type = builder_check_type(function->module, function, signature, IS_SIGNATURE, "a callee")->inner;
    result_form form = builder_result_form(function->module, type);
    call_site site = {.callee = callee, .type = form.type, .result = form.passing};
    ir_value room = form.route == RESULT_DIRECT ? NONE : add_copy_room(function, type);
    if (form.route == RESULT_IN_MEMORY)
        pass(function, &site, room, (ir_passing){PASS_RESULT_ADDRESS, 0});
    prepare_call(function, &site, signature, arguments, count);
    ir_value result = add_call(function, &site);
    for (uint32_t i = 0; i < form.parts.count; i++) {
        piece part = form.parts.items[i];
        ir_node member = {.op = IR_EXTRACT_MEMBER, .type = part.type, .a = result, .c = i};
        builder_store(function, form.parts.count == 1 ? result : builder_add(function, member), room,
                      (int32_t)part.offset, piece_size(part));
    }
    if (builder_is_record(function->module, type))
        return builder_give(function, room, HILO_POINTER);
    const builder_type *info = builder_type_at(function->module, type);
    if (form.route == RESULT_IN_MEMORY)
        result = builder_load(function, info->ir, room, 0, info->alignment);
    return type == HILO_VOID ? NO_VALUE : builder_give(function, result, type);
}

hilo_value hilo_call(hilo_function *function, hilo_type signature, hilo_value callee, const hilo_value *arguments,
                     size_t count)
{
    ENTER(function, NO_VALUE);
    return call(function, signature, builder_operand_of_type(function, callee, HILO_POINTER, "a callee"), arguments,
                count);
}

hilo_value hilo_call_named(hilo_function *function, const char *name, const hilo_value *arguments, size_t count)
{
    ENTER(function, NO_VALUE);
    uint32_t symbol = builder_symbol(function->module, name);
    hilo_type signature = builder_defined_signature(function->module, symbol);
    if (!signature)
        REFUSE(function, "neither the module nor its helpers have defined a function '%.200s'", name);
    return call(function, signature, builder_address(function, symbol), arguments, count);
}

/* `value` is NONE for no result. */
static void add_return(hilo_function *function, ir_value value)
{
    uint32_t count = value != NONE;
    builder_end_block(function, (ir_node){.op = IR_RETURN, .b = builder_list(function, &value, count), .c = count},
                      NULL, 0);
}

static hilo_type result_type(const hilo_function *function)
{
    return builder_type_at(function->module, function->signature)->inner;
}

static ir_value load_parts(hilo_function *function, const result_form *form, ir_value address)
{
    const builder_type *info = builder_type_at(function->module, result_type(function));
    piece last = form->parts.items[form->parts.count - 1];
    uint32_t alignment = info->alignment;
    if (last.offset + piece_size(last) > info->size) {
        ir_value room = add_copy_room(function, result_type(function));
        builder_copy(function, room, address, info->size, alignment);
        address = room;
        alignment = SLOT_SIZE;
    }
    ir_value parts[2];
    for (uint32_t i = 0; i < form->parts.count; i++) {
        piece part = form->parts.items[i];
        parts[i] = builder_load(function, part.type, address, (int32_t)part.offset, MIN(alignment, piece_size(part)));
    }
    if (form->parts.count == 1)
        return parts[0];
    return builder_add(function,
                       (ir_node){.op = IR_BUILD, .type = form->type, .b = builder_list(function, parts, 2), .c = 2});
}

static void return_value(hilo_function *function, hilo_value value)
{
    hilo_type type = result_type(function);
    ir_value result = value_or_address(function, value, type, "the result");
    result_form form = builder_result_form(function->module, type);
    if (form.route != RESULT_IN_MEMORY) {
        add_return(function, form.route == RESULT_DIRECT ? result : load_parts(function, &form, result));
        return;
    }
    const builder_type *info = builder_type_at(function->module, type);
    uint32_t alignment = MIN(info->alignment, target_stack_alignment(&function->module->target));
    if (info->class & ANY_RECORD)
        builder_copy(function, function->result_address, result, info->size, alignment);
    else
        builder_store(function, result, function->result_address, 0, alignment);
    add_return(function, NONE);
}

void hilo_return(hilo_function *function, hilo_value value)
{
    ENTER(function, );
    return_value(function, value);
}

void hilo_return_void(hilo_function *function)
{
    ENTER(function, );
    if (result_type(function) != HILO_VOID)
        REFUSE(function, "a return needs a value");
    add_return(function, NONE);
}

void builder_tail_call(hilo_function *function, ir_value callee, const hilo_value *arguments, size_t count)
{
    const builder_type *signature = builder_type_at(function->module, function->signature);
    bool is_simple = !signature->is_variadic && function->result_address == NONE &&
                     !builder_is_record(function->module, signature->inner);
    for (uint32_t i = 0; i < signature->count; i++)
        is_simple &= !builder_is_record(function->module, signature->members[i]);
    if (!is_simple)
        REFUSE(function, "a tail call cannot be variadic, or pass anything in memory");
    call_site site = {.callee = callee,
                      .type = function->ir.result_type,
                      .result = function->ir.result,
                      .attributes = IR_MAY_TAIL_CALL | IR_MUST_TAIL_CALL};
    prepare_call(function, &site, function->signature, arguments, count);
    ir_value result = add_call(function, &site);
    add_return(function, site.type == TYPE_VOID ? NONE : result);
}

void hilo_tail_call(hilo_function *function, hilo_value callee, const hilo_value *arguments, size_t count)
{
    ENTER(function, );
    builder_tail_call(function, builder_operand_of_type(function, callee, HILO_POINTER, "a callee"), arguments, count);
}
