/* Parses the instructions call, invoke and callbr, with their arguments and operand bundles. */
#include "base/buffer.h"
#include "llvm/text/text.h"

static ir_value read_assembly(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    uint32_t flags = text_accept_word(lexer, "sideeffect") ? ASSEMBLY_VOLATILE : 0;
    text_accept_word(lexer, "alignstack");
    text_accept_word(lexer, "inteldialect");
    flags |= text_accept_word(lexer, "unwind") ? ASSEMBLY_MAY_UNWIND : 0;
    llvm_string code = text_expect_string(lexer, text->scratch);
    text_expect(lexer, ',');
    return llvm_assembly(&text->builder, code, text_expect_string(lexer, text->scratch), flags);
}

/* A call that leaves no node, though it may bind a variable. */
static void read_ignored_call(text_reader *text, const llvm_global *callee)
{
    text_lexer *lexer = &text->lexer;
    ir_binding binding = {.kind = llvm_binding_of(&text->builder, callee)}, home = {0};
    bool binds = binding.kind != BINDING_UNKNOWN;
    uint32_t index = 0;
    text_expect(lexer, '(');
    FOR_EACH_ITEM (lexer, ')') {
        text_expect_word(lexer, "metadata");
        text_binding_operand(text, &binding, &home, index++);
    }
    text_function_attributes(text, &(llvm_attributes){0}, NULL);
    if (binds && index >= 3 && llvm_prefer_home(&text->builder, &binding, home))
        llvm_bind(&text->builder, binding, NONE);
}

/* Pushes the arguments.  A call that gave only its result type takes theirs for the rest of its signature. */
static void read_arguments(text_reader *text, llvm_signature *signature, llvm_attributes *attributes)
{
    text_lexer *lexer = &text->lexer;
    index_vector types = {0};
    text_expect(lexer, '(');
    FOR_EACH_ITEM (lexer, ')') {
        /* A musttail call in a variadic function passes the variable arguments on, whether it says so or not. */
        if (text_accept_word(lexer, "..."))
            continue;
        type_id type = text_accept_word(lexer, "metadata") ? LLVM_METADATA : text_value_type(text);
        type_id stated = signature->count == NONE         ? type
                         : types.count < signature->count ? signature->parameters[types.count]
                                                          : TYPE_VOID;
        if ((type == LLVM_METADATA) != (stated == LLVM_METADATA))
            llvm_fail(lexer->site, "argument %u of a call has the wrong type", types.count + 1);
        if (type != LLVM_METADATA)
            llvm_set_parameter(text->scratch, attributes, types.count, text_parameter_attributes(text));
        llvm_push_operand(&text->builder, type == LLVM_METADATA ? text_metadata(text) : text_value(text, type));
        PUSH(text->scratch, types, type);
    }
    if (signature->count == NONE) {
        signature->count = types.count;
        signature->parameters = types.items;
    }
}

static llvm_string read_bundles(text_reader *text)
{
    llvm_string name = {NULL, 0};
    if (text_accept(&text->lexer, '[')) {
        FOR_EACH_ITEM (&text->lexer, ']') {
            name = text_expect_string(&text->lexer, text->scratch);
            text_skip(&text->lexer);
        }
    }
    return name;
}

/* An intrinsic needs no declaration: it takes the type of its call, which may differ from call to call. */
static const llvm_global *declare_intrinsic(text_reader *text, const text_token *name, const llvm_signature *signature)
{
    buffer key = {.arena = text->scratch};
    buffer_append(&key, name->text.text, name->text.length);
    buffer_append(&key, (uint32_t[]){0, signature->result, signature->is_variadic}, 3 * sizeof(uint32_t));
    buffer_append(&key, signature->parameters, signature->count * sizeof(type_id));
    name_entry *entry = name_map_entry(&text->implicit_symbols, text->arena, (const char *)key.data, key.size);
    if (entry->value != NONE)
        return text->reader->declarations.items[entry->value];

    entry->name = arena_copy(text->arena, key.data, key.size);
    llvm_signature *kept = arena_copy(text->arena, signature, sizeof *signature);
    kept->parameters = arena_copy(text->arena, signature->parameters, signature->count * sizeof(type_id));
    llvm_global *global = NEW(text->arena, llvm_global);
    *global = (llvm_global){.name = name->text, .signature = kept, .attributes = NEW(text->arena, llvm_attributes)};
    if (name_map_find(&text->reader->module->names, name->text.text, name->text.length) != NONE) {
        global->name.text = arena_printf(text->arena, "%.*s.%u", LLVM_QUOTED(name->text), text->implicit_symbols.count);
        global->name.length = strlen(global->name.text);
    }
    llvm_declare(text->reader, global);
    entry->value = global->symbol;
    return global;
}

static bool is_undeclared_intrinsic(text_reader *text, const text_token *name)
{
    return name->kind == TOKEN_GLOBAL && strncmp(name->text.text, "llvm.", strlen("llvm.")) == 0 &&
           *text_name_slot(&text->global_names, text->arena, name) == NONE;
}

static void read_successors(text_reader *text, ir_op op)
{
    text_expect_word(&text->lexer, "to");
    text_push_label(text);
    if (op == IR_ASSEMBLY_JUMP) {
        text_push_labels(text);
        return;
    }
    text_expect_word(&text->lexer, "unwind");
    text_push_label(text);
}

ir_value text_call(text_reader *text, ir_op op, uint32_t tail)
{
    text_lexer *lexer = &text->lexer;
    const char *start = lexer->token.start;
    llvm_signature signature = {0};
    llvm_attributes attributes = {0};
    llvm_call call = {&signature, &attributes, .tail = tail, .flags = text_flags(text, KEYWORD_FLOAT_FLAG)};
    text_result_attributes(text, &attributes);
    if (text_address_space(text))
        llvm_refuse_type(lexer->site, LLVM_ADDRESS_SPACE);
    type_id type = text_type_or_signature(text, &signature);
    if (signature.count == NONE)
        signature = (llvm_signature){.result = type, .count = NONE};

    text_token name = lexer->token;
    bool is_undeclared = is_undeclared_intrinsic(text, &name);
    if (is_undeclared) {
        text_advance(lexer);
    } else if (name.kind == TOKEN_GLOBAL) {
        const llvm_global *callee =
            &text->globals.items[text_expect_name(text, &text->global_names, TOKEN_GLOBAL)].global;
        if (op == IR_CALL && llvm_is_ignored(text->reader, callee)) {
            read_ignored_call(text, callee);
            return NONE;
        }
        call.callee = llvm_callee(&text->builder, callee);
    } else {
        call.callee = text_accept_word(lexer, "asm") ? read_assembly(text) : text_value(text, text->reader->pointer);
    }
    read_arguments(text, &signature, &attributes);
    if (is_undeclared)
        call.callee = llvm_callee(&text->builder, declare_intrinsic(text, &name, &signature));
    text_function_attributes(text, &attributes, NULL);
    call.bundle = read_bundles(text);
    lexer->site->at = start;
    ir_value value = llvm_emit_call(&text->builder, &call, 0);
    if (op != IR_CALL) {
        read_successors(text, op);
        llvm_terminate_call(&text->builder, op, value, 0);
    }
    return value;
}
