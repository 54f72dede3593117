/* Parses the header of a global variable, function or alias, which is everything but its initialiser or body, and
 * declares its symbol. */
#include "llvm/text/text.h"
#include "llvm/vocabulary.h"

static void refuse_word(text_reader *text, const char *word)
{
    if (text_at_word(&text->lexer, word))
        llvm_fail(text->lexer.site, "'%s' is not supported", word);
}

static void refuse_address_space(text_reader *text)
{
    if (text_address_space(text))
        llvm_refuse_type(text->lexer.site, LLVM_ADDRESS_SPACE);
}

/* Gives whether the linkage is one that makes a variable a declaration. */
static bool read_linkage(text_reader *text, llvm_global *global)
{
    text_lexer *lexer = &text->lexer;
    bool is_external = text_at_word(lexer, "external") || text_at_word(lexer, "extern_weak");
    global->is_available_externally = text_at_word(lexer, "available_externally");
    global->facts.is_odr = text_at_word(lexer, "linkonce_odr") || text_at_word(lexer, "weak_odr");
    global->facts.is_discardable = text_at_word(lexer, "linkonce_odr") || text_at_word(lexer, "linkonce");
    global->is_appending = text_at_word(lexer, "appending");
    uint32_t value;
    if (text_accept_keyword(text, KEYWORD_LINKAGE, &value))
        global->facts.linkage = (uint8_t)value;
    text_accept_word(lexer, "dso_preemptable");
    global->facts.is_dso_local = text_accept_word(lexer, "dso_local");
    if (text_accept_keyword(text, KEYWORD_VISIBILITY, &value))
        global->facts.visibility = (uint8_t)value;
    if (!text_accept_word(lexer, "dllimport"))
        text_accept_word(lexer, "dllexport");
    return is_external;
}

static void read_tls_model(text_reader *text, llvm_global *global)
{
    if (!text_accept_word(&text->lexer, "thread_local"))
        return;
    uint32_t model = TLS_GENERAL_DYNAMIC;
    if (text_accept(&text->lexer, '(')) {
        if (!text_accept_keyword(text, KEYWORD_TLS_MODEL, &model))
            text_expected(&text->lexer, "a TLS model");
        text_expect(&text->lexer, ')');
    }
    global->facts.tls_model = (uint8_t)model;
}

static void read_unnamed_address(text_reader *text, llvm_global *global)
{
    global->facts.is_unnamed_address = text_accept_word(&text->lexer, "unnamed_addr");
    text_accept_word(&text->lexer, "local_unnamed_addr");
    refuse_address_space(text);
}

static void set_alignment(text_reader *text, llvm_global *global, uint64_t alignment)
{
    global->facts.alignment = (uint32_t)BIT(llvm_alignment(text->lexer.site, alignment));
}

static void read_comdat(text_reader *text, llvm_global *global, const text_token *name)
{
    uint32_t index;
    if (text_accept(&text->lexer, '(')) {
        index = text_expect_name(text, &text->comdat_names, TOKEN_COMDAT);
        text_expect(&text->lexer, ')');
    } else if ((index = *text_name_slot(&text->comdat_names, text->arena, name)) == NONE) {
        text_fail_at(text, name, "has no comdat of its name");
    }
    global->comdat = &text->comdats.items[index];
}

/* One of the clauses that may follow a variable's initialiser or a function's attributes. */
static bool accept_clause(text_reader *text, text_global *entry, const text_token *name, index_vector *descriptions)
{
    text_lexer *lexer = &text->lexer;
    if (text_accept_word(lexer, "section")) {
        entry->global.facts.section = llvm_c_string(lexer->site, text->arena, text_expect_string(lexer, text->arena));
    } else if (text_accept_word(lexer, "partition") || text_accept_word(lexer, "code_model")) {
        text_expect(lexer, TOKEN_STRING);
    } else if (text_accept_word(lexer, "comdat")) {
        read_comdat(text, &entry->global, name);
    } else if (text_accept_word(lexer, "align")) {
        set_alignment(text, &entry->global, text_expect_unsigned(lexer));
    } else if (lexer->token.kind == TOKEN_METADATA && text_peek(lexer) != '=') {
        llvm_string kind = text_expect(lexer, TOKEN_METADATA).text;
        llvm_check_word(lexer->site, WORD_METADATA, kind, llvm_string_of(""));
        uint32_t id = text_metadata(text);
        if (llvm_string_is(kind, "dbg"))
            PUSH(text->scratch, *descriptions, id);
    } else {
        return text_accept_word(lexer, "no_sanitize_address") || text_accept_word(lexer, "no_sanitize_hwaddress") ||
               text_accept_word(lexer, "sanitize_address_dyninit") || text_accept_word(lexer, "sanitize_memtag");
    }
    return true;
}

/* Steps over a constant, which is read once all globals are known. */
static void skip_constant(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    keyword_class class = text_keyword_here(text).class;
    if (class >= KEYWORD_BINARY && class <= KEYWORD_EXPRESSION) {
        while (lexer->token.kind == TOKEN_WORD) {
            if (!text_accept_word(lexer, "inrange") || lexer->token.kind == '(')
                text_skip(lexer);
        }
    } else if (text_at_word(lexer, "c") || text_at_word(lexer, "blockaddress") || text_at_word(lexer, "splat") ||
               text_at_word(lexer, "dso_local_equivalent") || text_at_word(lexer, "no_cfi")) {
        text_advance(lexer);
    }
    text_skip(lexer);
}

static void read_data_header(text_reader *text, text_global *entry, index_vector *descriptions)
{
    text_lexer *lexer = &text->lexer;
    llvm_global *global = &entry->global;
    text_token name = text_expect(lexer, TOKEN_GLOBAL);
    text_expect(lexer, '=');
    global->facts.is_defined = !read_linkage(text, global) || global->facts.kind != IR_VARIABLE;
    read_tls_model(text, global);
    read_unnamed_address(text, global);
    global->facts.is_retained = text_accept_word(lexer, "externally_initialized");
    global->facts.is_constant = text_at_word(lexer, "constant");
    if (global->facts.kind == IR_VARIABLE && !global->facts.is_constant && !text_at_word(lexer, "global"))
        text_expected(lexer, "'global', 'constant', 'alias' or 'ifunc'");
    text_advance(lexer);
    global->has_literal_type = lexer->token.kind == '{' || lexer->token.kind == '<';
    global->type = text_type(text);
    if (global->facts.kind != IR_VARIABLE) {
        text_expect(lexer, ',');
        /* A constant expression may come without its type. */
        keyword_class class = text_keyword_here(text).class;
        if (class != KEYWORD_CAST && class != KEYWORD_EXPRESSION)
            text_type(text);
    }
    if (global->facts.is_defined) {
        entry->initialiser = lexer->token.start;
        skip_constant(text);
    }
    while (text_accept(lexer, ',')) {
        if (!accept_clause(text, entry, &name, descriptions))
            text_expected(lexer, "'section', 'comdat', 'align' or metadata");
    }
    llvm_attributes *attributes = NEW(text->arena, llvm_attributes);
    text_function_attributes(text, attributes, NULL);
    global->attributes = attributes;
}

static void read_parameters(text_reader *text, llvm_signature *signature, llvm_attributes *attributes)
{
    text_lexer *lexer = &text->lexer;
    index_vector types = {0};
    FOR_EACH_ITEM (lexer, ')') {
        if (signature->is_variadic)
            text_expected(lexer, "')'");
        signature->is_variadic = text_accept_word(lexer, "...");
        if (signature->is_variadic)
            continue;
        type_id type = text_type(text);
        llvm_set_parameter(text->arena, attributes, types.count, text_parameter_attributes(text));
        text_accept(lexer, TOKEN_LOCAL);
        PUSH(text->arena, types, type);
    }
    signature->count = types.count;
    signature->parameters = types.items;
}

static void read_function_header(text_reader *text, text_global *entry, index_vector *descriptions)
{
    text_lexer *lexer = &text->lexer;
    llvm_global *global = &entry->global;
    llvm_signature *signature = NEW(text->arena, llvm_signature);
    llvm_attributes *attributes = NEW(text->arena, llvm_attributes);
    global->signature = signature;
    global->attributes = attributes;
    global->facts.is_defined = entry->body;
    text_advance(lexer);
    while (text_accept(lexer, TOKEN_METADATA))
        text_metadata(text);
    read_linkage(text, global);
    text_result_attributes(text, attributes);
    signature->result = text_type(text);
    text_token name = text_expect(lexer, TOKEN_GLOBAL);
    text_expect(lexer, '(');
    entry->parameters = lexer->token.start;
    read_parameters(text, signature, attributes);
    read_unnamed_address(text, global);

    uint64_t alignment;
    text_function_attributes(text, attributes, &alignment);
    if (alignment)
        set_alignment(text, global, alignment);
    while (accept_clause(text, entry, &name, descriptions))
        continue;
    refuse_word(text, "gc");
    refuse_word(text, "prefix");
    refuse_word(text, "prologue");
    if (text_accept_word(lexer, "personality")) {
        text_type(text);
        entry->initialiser = lexer->token.start;
        skip_constant(text);
    }
    while (accept_clause(text, entry, &name, descriptions))
        continue;
    entry->subprogram = descriptions->count ? POP(*descriptions) : NONE;
}

void text_read_header(text_reader *text, text_global *entry)
{
    text_lexer *lexer = &text->lexer;
    index_vector descriptions = {0};
    text_seek(lexer, entry->start);
    if (entry->global.facts.kind == IR_FUNCTION)
        read_function_header(text, entry, &descriptions);
    else
        read_data_header(text, entry, &descriptions);
    if (lexer->token.start != (entry->body ? entry->body : entry->end))
        text_expected(lexer, entry->body ? "an attribute or '{'" : "an attribute or the next definition");
    lexer->site->at = entry->start;
    llvm_declare(text->reader, &entry->global);
    FOR_EACH (const uint32_t, description, descriptions)
        llvm_describe_global(text->reader, &entry->global, *description);
}
