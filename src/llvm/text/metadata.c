/* Parses metadata.  Metadata is read before the target is known, and so before types have a layout.  Of the values in
 * it, only integers are understood. */
#include "llvm/text/text.h"

static uint32_t add_node(text_reader *text, ir_metadata node)
{
    PUSH(text->arena, text->metadata.nodes, node);
    PUSH(text->arena, text->undefined_metadata, NULL);
    return text->metadata.nodes.count - 1;
}

static uint32_t numbered_node(text_reader *text, const text_token *name)
{
    uint32_t *slot = text_name_slot(&text->metadata_names, text->arena, name);
    if (*slot == NONE) {
        *slot = add_node(text, (ir_metadata){.kind = METADATA_OTHER});
        LAST(text->undefined_metadata) = name->start;
    }
    return *slot;
}

static void skip_operand(text_lexer *lexer)
{
    do
        text_skip(lexer);
    while (lexer->token.kind != ',' && lexer->token.kind != ')' && lexer->token.kind != '}');
}

static ir_metadata read_string(text_reader *text)
{
    llvm_string string = text_expect_string(&text->lexer, text->arena);
    return (ir_metadata){.kind = METADATA_STRING, .count = (uint32_t)string.length, .text = string.text};
}

static ir_metadata read_tuple(text_reader *text)
{
    index_vector items = {0};
    text_expect(&text->lexer, '{');
    FOR_EACH_ITEM (&text->lexer, '}') {
        uint32_t item = text_metadata(text);
        PUSH(text->arena, items, item);
    }
    return (ir_metadata){.kind = METADATA_TUPLE, .count = items.count, .items = items.items};
}

/* Numbers and names, joined by bars.  A name that hilo does not use counts as `unknown`. */
static uint64_t read_number(text_reader *text, uint64_t unknown)
{
    uint64_t number = 0;
    do {
        int64_t literal;
        uint32_t named;
        if (text_accept_small_number(text, TYPE_I64, &literal)) {
            number |= (uint64_t)literal;
        } else if (text_accept_keyword(text, KEYWORD_DEBUG, &named)) {
            number |= named;
        } else {
            number |= unknown;
            if (!text_accept(&text->lexer, TOKEN_WORD))
                skip_operand(&text->lexer);
        }
    } while (text_accept(&text->lexer, '|'));
    return number;
}

static ir_metadata read_expression(text_reader *text)
{
    VECTOR(uint64_t) operations = {0};
    FOR_EACH_ITEM (&text->lexer, ')') {
        uint64_t operation = read_number(text, UINT64_MAX);
        PUSH(text->arena, operations, operation);
    }
    return (ir_metadata){.kind = METADATA_EXPRESSION, .count = operations.count, .operations = operations.items};
}

static void read_field(text_reader *text, const llvm_field *fields, ir_description *description)
{
    llvm_string name = text_expect(&text->lexer, TOKEN_LABEL).text;
    const llvm_field *field = fields;
    while (*field->name && !llvm_string_is(name, field->name))
        field++;
    if (!*field->name)
        skip_operand(&text->lexer);
    else if (field->form == FIELD_REFERENCE || field->form == FIELD_PRESENT)
        llvm_set_field(description, field, text_metadata(text));
    else
        llvm_set_field(description, field, read_number(text, 0));
}

static ir_metadata read_specialised(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    llvm_string name = text_expect(lexer, TOKEN_METADATA).text;
    ir_metadata node = {.kind = METADATA_LOCATION};
    while (node.kind < METADATA_KIND_COUNT && !llvm_string_is(name, llvm_description_kinds[node.kind].name))
        node.kind++;
    if (node.kind == METADATA_KIND_COUNT && !llvm_string_is(name, "DIExpression") && lexer->token.kind == '(') {
        text_skip(lexer);
        return (ir_metadata){.kind = METADATA_OTHER};
    }
    text_expect(lexer, '(');
    if (node.kind == METADATA_KIND_COUNT)
        return read_expression(text);
    node.description = llvm_new_description(text->arena);
    FOR_EACH_ITEM (lexer, ')')
        read_field(text, llvm_description_kinds[node.kind].fields, node.description);
    return node;
}

static ir_metadata read_value(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    ir_metadata node = {.kind = METADATA_INTEGER};
    type_id type = TYPE_I64;
    bool may_be_integer = lexer->token.kind == TOKEN_NUMBER || text_accept_integer_type(text, &type);
    if (may_be_integer && text_accept_small_number(text, type, &node.number))
        return node;
    skip_operand(lexer);
    return (ir_metadata){.kind = METADATA_OTHER};
}

static ir_metadata read_node(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    text_accept_word(lexer, "distinct");
    if (lexer->token.kind == TOKEN_METADATA)
        return read_specialised(text);
    if (!text_accept(lexer, '!') && lexer->token.kind != TOKEN_STRING)
        return read_value(text);
    return lexer->token.kind == TOKEN_STRING ? read_string(text) : read_tuple(text);
}

uint32_t text_metadata(text_reader *text)
{
    text_token token = text->lexer.token;
    uint64_t number;
    if (text_accept_word(&text->lexer, "null"))
        return NONE;
    if (token.kind == TOKEN_METADATA && text_is_numbered(&token, &number)) {
        text_advance(&text->lexer);
        return numbered_node(text, &token);
    }
    text_descend(text);
    ir_metadata node = read_node(text);
    text->depth--;
    return add_node(text, node);
}

void text_define_metadata(text_reader *text, const text_token *name)
{
    uint64_t number;
    if (!text_is_numbered(name, &number)) {
        text_expect(&text->lexer, '!');
        text_named_metadata named = {name->text, read_tuple(text)};
        PUSH(text->arena, text->named_metadata, named);
        return;
    }
    uint32_t id = numbered_node(text, name);
    if (!text->undefined_metadata.items[id])
        text_fail_at(text, name, "is defined twice");
    text->undefined_metadata.items[id] = NULL;
    int kind = text->lexer.token.kind;
    if (kind != '!' && kind != TOKEN_METADATA && !text_at_word(&text->lexer, "distinct"))
        text_expected(&text->lexer, "a metadata node");
    ir_metadata node = read_node(text);
    text->metadata.nodes.items[id] = node;
}

void text_check_metadata(text_reader *text)
{
    for (uint32_t i = 0; i < text->undefined_metadata.count; i++) {
        if (text->undefined_metadata.items[i]) {
            text_seek(&text->lexer, text->undefined_metadata.items[i]);
            text_fail_at(text, &text->lexer.token, "is not defined");
        }
    }
}

static void read_bound_value(text_reader *text, ir_binding *binding)
{
    text_lexer *lexer = &text->lexer;
    ir_binding_kind kind = binding->kind;
    binding->kind = BINDING_UNKNOWN;
    type_id type = text_type(text);
    if (lexer->token.kind == TOKEN_LOCAL) {
        text_token name = text_expect(lexer, TOKEN_LOCAL);
        binding->value = text_local_index(text, text->locals, &name);
        binding->kind = kind;
    } else if (text_accept_word(lexer, "null") || text_accept_small_number(text, type, &binding->constant)) {
        binding->kind = kind == BINDING_VALUE ? BINDING_CONSTANT : BINDING_UNKNOWN;
    } else {
        skip_operand(lexer);
    }
}

uint32_t text_binding_operand(text_reader *text, ir_binding *binding, ir_binding *home, uint32_t index)
{
    enum { VALUE, VARIABLE, EXPRESSION, STORE, ADDRESS, ADDRESS_EXPRESSION };
    bool is_node = text->lexer.token.kind == '!' || text->lexer.token.kind == TOKEN_METADATA;
    if ((index == VALUE || index == ADDRESS) && !is_node) {
        home->kind = index == ADDRESS ? BINDING_ADDRESS : home->kind;
        read_bound_value(text, index == ADDRESS ? home : binding);
        return NONE;
    }
    uint32_t id = text_metadata(text);
    switch (index) {
    case VALUE: binding->kind = BINDING_UNKNOWN; break;
    case VARIABLE: binding->variable = id; break;
    case EXPRESSION: binding->expression = id; break;
    case ADDRESS_EXPRESSION: home->expression = id; break;
    default: break;
    }
    return id;
}
