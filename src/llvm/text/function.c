/* Parses a function's body: its labels, the names of results, metadata attachments and debug records.  instructions.c
 * parses the instructions themselves. */
#include "llvm/text/text.h"

/* The header has checked all but the names. */
static void define_parameters(text_reader *text, const text_global *function)
{
    text_lexer *lexer = &text->lexer;
    text_seek(lexer, function->parameters);
    for (uint32_t i = 0; i < function->global.signature->count; i++) {
        text_type(text);
        text_parameter_attributes(text);
        text_token name = lexer->token;
        text_define_local(text, text_accept(lexer, TOKEN_LOCAL) ? &name : NULL, i, false);
        text_accept(lexer, ',');
    }
}

static void read_debug_record(text_reader *text)
{
    llvm_string name = text_expect(&text->lexer, TOKEN_HASH).text;
    bool is_value = llvm_string_is(name, "dbg_value") || llvm_string_is(name, "dbg_assign");
    if (!llvm_has_debug_info(&text->builder) || (!is_value && !llvm_string_is(name, "dbg_declare"))) {
        text_skip(&text->lexer);
        return;
    }
    ir_binding binding = {.kind = is_value ? BINDING_VALUE : BINDING_ADDRESS}, home = {0};
    uint32_t count = 0;
    uint32_t location = NONE;
    text_expect(&text->lexer, '(');
    FOR_EACH_ITEM (&text->lexer, ')')
        location = text_binding_operand(text, &binding, &home, count++);
    if (count > 3 && llvm_prefer_home(&text->builder, &binding, home))
        llvm_bind(&text->builder, binding, location);
}

static void read_attachment(text_reader *text)
{
    llvm_builder *builder = &text->builder;
    llvm_string kind = text_expect(&text->lexer, TOKEN_METADATA).text;
    uint32_t id = text_metadata(text);
    if (llvm_string_is(kind, "dbg") && llvm_has_debug_info(builder))
        llvm_locate_at(builder, id);
    if (builder->function.nodes.count == builder->instruction.first_node)
        return;
    ir_node *last = &LAST(builder->function.nodes);
    if (llvm_string_is(kind, "prof"))
        llvm_attach_profile(builder, builder->function.nodes.count - 1, llvm_metadata_at(&text->metadata, id));
    else if (llvm_string_is(kind, "tbaa"))
        llvm_attach_alias_tag(builder, builder->function.nodes.count - 1, id);
    else if (llvm_string_is(kind, "range"))
        llvm_attach_range(builder, builder->function.nodes.count - 1, llvm_metadata_at(&text->metadata, id));
    else if (llvm_string_is(kind, "invariant.load") && last->op == IR_LOAD)
        last->flags |= IR_INVARIANT;
}

static void read_statement(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    llvm_begin_instruction(&text->builder);
    if (lexer->token.kind == TOKEN_HASH) {
        read_debug_record(text);
        return;
    }
    text_token name = lexer->token;
    bool is_named = text_accept(lexer, TOKEN_LOCAL);
    if (is_named)
        text_expect(lexer, '=');
    ir_value value = text_instruction(text);
    if (value != NONE && llvm_type_of(&text->builder, value) != TYPE_VOID)
        text_define_local(text, is_named ? &name : NULL, value, false);
    else if (is_named)
        text_fail_at(text, &name, "names an instruction that gives no value");
    while (text_accept(lexer, ','))
        read_attachment(text);
}

static void read_block(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    uint32_t block = llvm_block_count(&text->builder);
    text_token label = lexer->token;
    text_define_local(text, text_accept(lexer, TOKEN_LABEL) ? &label : NULL, block, true);
    while (llvm_block_count(&text->builder) == block) {
        if (lexer->token.kind == TOKEN_LABEL || lexer->token.kind == '}')
            text_expected(lexer, "a terminator such as 'ret' or 'br' to end the block");
        read_statement(text);
    }
}

static void resolve_labels(const text_locals *locals, uint32_t *labels, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        labels[i] = locals->list.items[labels[i]].value;
}

static void resolve_locals(text_reader *text)
{
    const text_locals *locals = text->locals;
    const ir_function *function = &text->builder.function;
    FOR_EACH (const text_local, local, locals->list) {
        if (!local->is_defined) {
            text_seek(&text->lexer, local->first_use);
            text_fail_at(text, &text->lexer.token, "is not defined");
        }
    }
    for (uint32_t block = 0; block < llvm_block_count(&text->builder); block++)
        resolve_labels(locals, ir_successors(function, block), function->blocks.items[block].successor_count);
    FOR_EACH (const ir_value, value, text->builder.phis) {
        const ir_node *phi = ir_node_at(function, *value);
        resolve_labels(locals, ir_list_of(function, phi) + phi->c, phi->c);
    }
    FOR_EACH (ir_binding, binding, function->bindings) {
        if (binding->kind != BINDING_VALUE && binding->kind != BINDING_ADDRESS)
            continue;
        const text_local *local = &locals->list.items[binding->value];
        binding->value = local->value;
        if (local->is_label)
            binding->kind = BINDING_UNKNOWN;
    }
}

void text_read_body(text_reader *text, text_global *function)
{
    enum { USUAL_BYTES_PER_NODE = 40 };
    text_lexer *lexer = &text->lexer;
    size_t length = (size_t)(function->end - function->parameters);
    text->locals = NEW(text->keeps_locals ? text->arena : text->scratch, text_locals);
    text->locals->small_limit = length / 4;
    function->locals = text->keeps_locals ? text->locals : NULL;
    lexer->site->at = function->start;
    llvm_begin_body(&text->builder, &function->global, (uint32_t)(length / USUAL_BYTES_PER_NODE));
    text->builder.function.subprogram = function->subprogram;
    define_parameters(text, function);

    text_seek(lexer, function->body);
    text_expect(lexer, '{');
    do
        read_block(text);
    while (lexer->token.kind != '}' && !text_at_word(lexer, "uselistorder"));
    resolve_locals(text);
    lexer->site->at = function->start;
    if (text->reader->module->is_for_optimiser)
        llvm_convert_alias_tags(text->reader, &text->builder.function, &text->metadata);
    llvm_finish_body(&text->builder, text->arena);
    text->locals = NULL;
}
