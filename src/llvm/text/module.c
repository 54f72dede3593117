/* Parses a module of textual IR.
 *
 * Anything may be used before it is defined.  So a first walk reads only the statements that depend on nothing else,
 * and notes where the types and globals are.  Then the headers of the globals are read, in the order that bitcode would
 * have them, and finally their initialisers and bodies. */
#include "base/buffer.h"
#include "llvm/text/text.h"

/* Whether the next statement of the module begins here.  Nothing marks the end of one. */
static bool at_statement(const text_lexer *lexer)
{
    static const char openings[][16] = {"define",          "declare", "attributes",   "module",
                                        "source_filename", "deplibs", "uselistorder", "uselistorder_bb"};
    int kind = lexer->token.kind;
    if (kind == TOKEN_END || (kind >= TOKEN_LOCAL && text_peek(lexer) == '='))
        return true;
    for (size_t i = 0; kind == TOKEN_WORD && i < COUNT_OF(openings); i++) {
        if (text_at_word(lexer, openings[i]))
            return true;
    }
    return text_at_word(lexer, "target") && text_peek(lexer) == TOKEN_WORD;
}

static void skip_statement(text_lexer *lexer)
{
    while (!at_statement(lexer))
        text_skip(lexer);
}

/* Bodies are most of a module, so they are skipped without making tokens. */
static void skip_body(text_lexer *lexer)
{
    const char *at = lexer->next;
    for (size_t depth = 1; depth; at++) {
        at += strcspn(at, "{}\";/");
        const char *close = at;
        if (*at == '"')
            close = strchr(at + 1, '"');
        else if (*at == ';')
            close = strpbrk(at, "\r\n");
        else if (*at == '/' && at[1] == '*')
            close = strstr(at + 2, "*/");
        if (!close || !*close)
            llvm_fail(lexer->site, "this function's body does not end");
        depth += (size_t)(*at == '{') - (size_t)(*at == '}');
        at = close;
    }
    text_seek(lexer, at);
}

static void add_global(text_reader *text, text_global entry, const text_token *name)
{
    uint64_t number;
    entry.global.name = text_is_numbered(name, &number) ? (llvm_string){"", 0} : text_unescape(text->arena, name);
    entry.end = text->lexer.token.start;
    text_define_name(text, &text->global_names, name, text->globals.count);
    PUSH(text->arena, text->globals, entry);
}

static void note_function(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    text_global entry = {.global.facts.kind = IR_FUNCTION, .start = lexer->token.start};
    bool has_body = text_at_word(lexer, "define");
    do
        text_skip(lexer);
    while (lexer->token.kind != TOKEN_GLOBAL && !at_statement(lexer));
    text_token name = text_expect(lexer, TOKEN_GLOBAL);
    for (bool is_metadata = false; !at_statement(lexer) && (!has_body || is_metadata || lexer->token.kind != '{');) {
        is_metadata = lexer->token.kind == '!';
        text_skip(lexer);
    }
    if (has_body) {
        if (lexer->token.kind != '{')
            text_expected(lexer, "'{'");
        entry.body = lexer->token.start;
        skip_body(lexer);
    }
    add_global(text, entry, &name);
}

static void note_data(text_reader *text, const text_token *name)
{
    text_lexer *lexer = &text->lexer;
    text_global entry = {.global.facts.kind = IR_VARIABLE, .start = name->start};
    for (; !at_statement(lexer); text_skip(lexer)) {
        if (text_at_word(lexer, "alias") || text_at_word(lexer, "ifunc"))
            entry.global.facts.kind = text_at_word(lexer, "alias") ? IR_ALIAS : IR_INDIRECT_FUNCTION;
    }
    add_global(text, entry, name);
}

static void read_definition(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    text_token name = text_expect(lexer, lexer->token.kind);
    text_expect(lexer, '=');
    switch (name.kind) {
    case TOKEN_GLOBAL: note_data(text, &name); break;
    case TOKEN_METADATA: text_define_metadata(text, &name); break;
    case TOKEN_LOCAL:
        text_expect_word(lexer, "type");
        text_define_name(text, &text->type_names, &name, text->types.count);
        PUSH(text->arena, text->types, (text_named_type){.definition = lexer->token.start});
        skip_statement(lexer);
        break;
    case TOKEN_COMDAT:
        text_expect_word(lexer, "comdat");
        text_define_name(text, &text->comdat_names, &name, text->comdats.count);
        PUSH(text->arena, text->comdats,
             (llvm_comdat){text_unescape(text->arena, &name), !text_at_word(lexer, "nodeduplicate"), NONE});
        text_expect(lexer, TOKEN_WORD);
        break;
    default: skip_statement(lexer);
    }
}

static void read_attribute_group(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    text_token name = text_expect(lexer, TOKEN_HASH);
    text_expect(lexer, '=');
    text_expect(lexer, '{');
    llvm_attributes group = {0};
    text_function_attributes(text, &group, NULL);
    if (!text_accept(lexer, '}'))
        text_expected(lexer, "a known attribute or '}'");
    text_define_name(text, &text->group_names, &name, text->groups.count);
    PUSH(text->arena, text->groups, group);
}

static const char *read_setting(text_reader *text)
{
    text_expect(&text->lexer, '=');
    return llvm_c_string(text->lexer.site, text->arena, text_expect_string(&text->lexer, text->arena));
}

/* IR has no directives, its functions' names start with @, and its semicolons start comments. */
static bool looks_like_c(const char *at)
{
    static const char openings[][10] = {"#include", "#define", "#if", "#pragma", "//", "# 0 \"", "# 1 \""};
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (starts_with(at, openings[i]))
            return true;
    }
    const char *semicolon = strchr(at, ';');
    bool opens_with_word = *at == '_' || ((*at | ' ') >= 'a' && (*at | ' ') <= 'z');
    bool has_statement = semicolon && !strchr(" \t\r\n", semicolon[-1]);
    bool has_plain_function = strchr(at, '(') && strchr(at, '{') && !strchr(at, '@');
    return opens_with_word && (has_statement || has_plain_function);
}

/* Other languages are easy to pass by mistake. */
_Noreturn static void refuse_statement(const text_reader *text)
{
    const text_lexer *lexer = &text->lexer;
    const char *at = lexer->token.start;
    if (!text->globals.count && !*text->reader->module->source_name && looks_like_c(at))
        llvm_fail(lexer->site, "expected LLVM IR, but this looks like C or C++; use 'hilo cc' or 'clang -emit-llvm'");
    if (!text->globals.count && *at == '.')
        llvm_fail(lexer->site, "expected LLVM IR, but this looks like assembly; use 'hilo as'");
    text_expected(lexer, "a definition or declaration of LLVM IR");
}

static void survey(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    ir_module *module = text->reader->module;
    buffer assembly = {.arena = text->arena};
    while (lexer->token.kind != TOKEN_END) {
        if (text_at_word(lexer, "define") || text_at_word(lexer, "declare")) {
            note_function(text);
        } else if (lexer->token.kind >= TOKEN_LOCAL && lexer->token.kind != TOKEN_HASH) {
            read_definition(text);
        } else if (text_accept_word(lexer, "attributes")) {
            read_attribute_group(text);
        } else if (text_accept_word(lexer, "source_filename")) {
            module->source_name = read_setting(text);
        } else if (text_accept_word(lexer, "target")) {
            bool is_triple = text_at_word(lexer, "triple");
            text_expect_word(lexer, is_triple ? "triple" : "datalayout");
            *(is_triple ? &module->triple : &module->data_layout) = read_setting(text);
        } else if (text_accept_word(lexer, "module")) {
            text_expect_word(lexer, "asm");
            buffer_printf(&assembly, "%s\n",
                          llvm_c_string(lexer->site, text->arena, text_expect_string(lexer, text->arena)));
        } else if (lexer->token.kind == TOKEN_WORD && at_statement(lexer)) {
            text_advance(lexer);
            skip_statement(lexer);
        } else {
            refuse_statement(text);
        }
    }
    module->assembly = buffer_string(&assembly);
}

static void read_contents(text_reader *text, text_global *entry)
{
    arena_reset(text->scratch);
    llvm_begin(&text->builder, text->reader, text->scratch, &entry->global);
    text->builder.metadata = &text->metadata;
    text->lexer.site = &text->builder.site;
    if (entry->initialiser) {
        text_seek(&text->lexer, entry->initialiser);
        bool is_variable = entry->global.facts.kind == IR_VARIABLE;
        ir_value value = text_value(text, is_variable ? llvm_value_type(text->lexer.site, entry->global.type)
                                                      : text->reader->pointer);
        text->builder.site.at = entry->initialiser;
        llvm_initialise(&text->builder, &entry->global, value);
    }
    if (entry->body) {
        text->builder.function.nodes.count = 0;
        text_read_body(text, entry);
    }
    text->lexer.site = &text->reader->site;
}

static void resolve_block(text_reader *text, uint32_t *block)
{
    if (*block == NONE)
        return;
    const text_block_request *request = &text->block_requests.items[*block];
    text_locals *locals = text->globals.items[request->function].locals;
    uint32_t index = locals ? text_local_index(text, locals, &request->label) : NONE;
    if (!locals || !locals->list.items[index].is_label)
        text_fail_at(text, &request->label, "is not a block of that function");
    *block = locals->list.items[index].value;
}

static void resolve_block_addresses(text_reader *text, const ir_symbol *symbol)
{
    if (symbol->kind == IR_FUNCTION) {
        FOR_EACH (ir_node, node, symbol->function->nodes) {
            if (node->op == IR_BLOCK_ADDRESS)
                resolve_block(text, &node->b);
        }
    } else if (symbol->kind == IR_VARIABLE) {
        FOR_EACH (ir_reference, reference, symbol->data->references) {
            resolve_block(text, &reference->place.block);
            resolve_block(text, &reference->base.block);
        }
    }
}

static void read_globals(text_reader *text)
{
    static const uint8_t order[] = {IR_VARIABLE, IR_FUNCTION, IR_ALIAS, IR_INDIRECT_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        FOR_EACH (text_global, entry, text->globals) {
            if (entry->global.facts.kind == order[i])
                text_read_header(text, entry);
        }
    }
    FOR_EACH (text_global, entry, text->globals) {
        if (entry->global.facts.is_defined)
            read_contents(text, entry);
    }
    FOR_EACH (const ir_symbol, symbol, text->reader->module->symbols) {
        if (ir_has_contents(symbol) && text->block_requests.count)
            resolve_block_addresses(text, symbol);
    }
}

/* Bodies may add types, so one thread reads them all.  Being a task lends it a worker's scratch arena. */
static void read_module(worker *worker, uint32_t task, void *data)
{
    (void)task;
    text_reader *text = data;
    llvm_reader *reader = text->reader;
    text->scratch = &worker->scratch;
    text_advance(&text->lexer);
    survey(text);
    text_check_metadata(text);
    FOR_EACH (const text_named_metadata, named, text->named_metadata)
        llvm_named_metadata(reader, &text->metadata, named->name, &named->tuple);
    reader->site.at = NULL;
    llvm_choose_target(reader);
    read_globals(text);
    text_check_metadata(text);
    reader->module->debug.nodes = text->metadata.nodes;
}

void llvm_read_text(llvm_reader *reader, hilo_bytes input)
{
    input = text_without_byte_order_mark(input);
    if (input.size >= NONE)
        llvm_fail(&reader->site, "text of 4 GiB or more is not supported");
    const char *start = arena_string(reader->arena, input.data, input.size);
    reader->site.text = start;
    text_reader text = {.lexer = {.site = &reader->site, .next = start, .end = start + input.size},
                        .reader = reader,
                        .arena = reader->arena,
                        .keeps_locals = strstr(start, "blockaddress")};
    if (strlen(start) != input.size)
        llvm_fail(&reader->site, "expected LLVM bitcode or text, but this is another kind of binary file");
    RESERVE(text.arena, text.members, 1);
    text_load_keywords(&text);
    thread_pool_run(reader->pool, 1, read_module, &text);
    reader->site.at = NULL;
}
