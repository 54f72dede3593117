/* Parses operands, constants, and the operations that can be either instructions or constant expressions. */
#include "llvm/text/text.h"

uint8_t text_flags(text_reader *text, keyword_class class)
{
    uint8_t flags = 0;
    for (uint32_t flag; text_accept_keyword(text, class, &flag);)
        flags |= (uint8_t)flag;
    return flags;
}

bool text_accept_operand_comma(text_reader *text)
{
    return text->lexer.token.kind == ',' && text_peek(&text->lexer) != TOKEN_METADATA && text_accept(&text->lexer, ',');
}

/* A constant puts its operands in brackets, and gives each its type. */
static void open_operands(text_reader *text)
{
    if (text->builder.constant_depth)
        text_expect(&text->lexer, '(');
}

static ir_value next_typed_value(text_reader *text)
{
    text_expect(&text->lexer, ',');
    return text_typed_value(text);
}

static ir_value second_operand(text_reader *text, ir_value first)
{
    text_expect(&text->lexer, ',');
    return text->builder.constant_depth ? text_typed_value(text)
                                        : text_value(text, llvm_type_of(&text->builder, first));
}

/* The builder's complaints concern the whole operation. */
static llvm_builder *builder_at(text_reader *text, const char *start)
{
    text->builder.site.at = start;
    return &text->builder;
}

static uint8_t integer_flags(ir_op op)
{
    switch (op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_SHL: return IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP;
    case IR_OR: return IR_DISJOINT;
    case IR_SDIV:
    case IR_UDIV:
    case IR_LSHR:
    case IR_ASHR: return IR_EXACT;
    default: return 0;
    }
}

static ir_value read_binary(text_reader *text, ir_op op, const char *start)
{
    bool is_float = ir_op_is(op, TRAIT_FLOAT);
    uint8_t flags = text_flags(text, is_float ? KEYWORD_FLOAT_FLAG : KEYWORD_FLAG);
    if (!is_float && flags & ~integer_flags(op))
        llvm_fail(&builder_at(text, start)->site, "'%s' does not take this flag", ir_ops[op].name);
    open_operands(text);
    ir_value left = text_typed_value(text);
    if (op == IR_FNEG)
        return llvm_unary(builder_at(text, start), op, left, flags);
    ir_value right = second_operand(text, left);
    return llvm_binary(builder_at(text, start), op, left, right, flags);
}

static ir_value read_cast(text_reader *text, llvm_cast cast, const char *start)
{
    uint8_t flags = text_flags(text, KEYWORD_FLAG);
    text_flags(text, KEYWORD_FLOAT_FLAG);
    flags &= cast == CAST_TRUNC                         ? IR_NO_SIGNED_WRAP | IR_NO_UNSIGNED_WRAP
             : cast == CAST_ZEXT || cast == CAST_UITOFP ? IR_NOT_NEGATIVE
                                                        : 0;
    open_operands(text);
    ir_value value = text_typed_value(text);
    text_expect_word(&text->lexer, "to");
    type_id type = text_value_type(text);
    return llvm_convert(builder_at(text, start), cast, value, type, flags);
}

static ir_value read_compare(text_reader *text, bool is_float, const char *start)
{
    uint8_t flags = text_flags(text, is_float ? KEYWORD_FLOAT_FLAG : KEYWORD_FLAG);
    uint32_t predicate = llvm_find_predicate(text->lexer.token.text, is_float);
    if (predicate == NONE)
        text_expected(&text->lexer, "a predicate");
    text_expect(&text->lexer, TOKEN_WORD);
    open_operands(text);
    ir_value left = text_typed_value(text);
    ir_value right = second_operand(text, left);
    return llvm_compare(builder_at(text, start), predicate, left, right, flags);
}

static ir_value read_address(text_reader *text, const char *start)
{
    text_flags(text, KEYWORD_FLAG);
    if (text_accept_word(&text->lexer, "inrange"))
        text_skip(&text->lexer);
    open_operands(text);
    type_id type = text_type(text);
    uint32_t base = text->builder.operands.count;
    while (text_accept_operand_comma(text)) {
        text_accept_word(&text->lexer, "inrange");
        llvm_push_operand(&text->builder, text_typed_value(text));
    }
    return llvm_element_address(builder_at(text, start), type, base);
}

static ir_value read_member_operation(text_reader *text, ir_op op, const char *start)
{
    open_operands(text);
    ir_value aggregate = text_typed_value(text);
    ir_value member = op == IR_INSERT_MEMBER ? next_typed_value(text) : NONE;
    uint32_t base = text->builder.operands.count;
    while (text_accept_operand_comma(text)) {
        uint64_t index = text_expect_unsigned(&text->lexer);
        llvm_push_operand(&text->builder, (uint32_t)MIN(index, NONE));
    }
    return member == NONE ? llvm_extract_value(builder_at(text, start), aggregate, base)
                          : llvm_insert_value(builder_at(text, start), aggregate, member, base);
}

static ir_value read_selection(text_reader *text, ir_op op, const char *start)
{
    uint8_t flags = text_flags(text, KEYWORD_FLOAT_FLAG);
    open_operands(text);
    ir_value a = text_typed_value(text);
    ir_value b = next_typed_value(text);
    ir_value c = op == IR_EXTRACT_LANE ? 0 : next_typed_value(text);
    return op == IR_SELECT ? llvm_select(builder_at(text, start), a, b, c, flags)
                           : llvm_lane_operation(builder_at(text, start), op, a, b, c);
}

ir_value text_expression(text_reader *text, text_keyword keyword)
{
    const char *start = text->lexer.token.start;
    text_advance(&text->lexer);
    if (keyword.class == KEYWORD_CAST)
        return read_cast(text, keyword.value, start);
    if (keyword.class == KEYWORD_BINARY || keyword.value == IR_FNEG)
        return read_binary(text, keyword.value, start);
    switch (keyword.value) {
    case IR_COMPARE:
    case IR_FCOMPARE: return read_compare(text, keyword.value == IR_FCOMPARE, start);
    case IR_INDEX: return read_address(text, start);
    case IR_EXTRACT_MEMBER:
    case IR_INSERT_MEMBER: return read_member_operation(text, keyword.value, start);
    default: return read_selection(text, keyword.value, start);
    }
}

static ir_value read_aggregate(text_reader *text, type_id type)
{
    text_lexer *lexer = &text->lexer;
    const char *start = lexer->token.start;
    int opening = text_expect(lexer, lexer->token.kind).kind;
    bool is_packed = opening == '<' && !type_lanes(type) && text_accept(lexer, '{');
    int closing = opening == '[' ? ']' : opening == '{' || is_packed ? '}' : '>';
    uint32_t base = text->builder.operands.count;
    FOR_EACH_ITEM (lexer, closing)
        llvm_push_operand(&text->builder, text_typed_value(text));
    if (is_packed)
        text_expect(lexer, '>');
    return llvm_aggregate(builder_at(text, start), type, base);
}

static ir_value read_block_address(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    text_expect(lexer, '(');
    text_block_request request = {.function = text_expect_name(text, &text->global_names, TOKEN_GLOBAL)};
    text_expect(lexer, ',');
    request.label = text_expect(lexer, TOKEN_LOCAL);
    text_expect(lexer, ')');
    PUSH(text->arena, text->block_requests, request);
    ir_value function = llvm_address(&text->builder, &text->globals.items[request.function].global);
    return llvm_block_address(&text->builder, function, text->block_requests.count - 1);
}

static ir_value read_constant(text_reader *text, type_id type)
{
    text_lexer *lexer = &text->lexer;
    llvm_builder *builder = &text->builder;
    int kind = lexer->token.kind;
    if (kind == '[' || kind == '{' || kind == '<')
        return read_aggregate(text, type);
    if (text_accept_word(lexer, "dso_local_equivalent") || text_accept_word(lexer, "no_cfi") || kind == TOKEN_GLOBAL)
        return llvm_address(builder,
                            &text->globals.items[text_expect_name(text, &text->global_names, TOKEN_GLOBAL)].global);
    if (text_accept_word(lexer, "null"))
        return llvm_zero(builder, text->reader->pointer);
    if (text_accept_word(lexer, "zeroinitializer"))
        return llvm_zero(builder, type);
    if (text_accept_word(lexer, "undef") || text_accept_word(lexer, "poison"))
        return llvm_undefined(builder, type);
    if (text_accept_word(lexer, "blockaddress"))
        return read_block_address(text);
    if (text_accept_word(lexer, "c")) {
        llvm_string bytes = text_expect_string(lexer, text->scratch);
        if (llvm_packed_element(lexer->site, type, bytes.length) != TYPE_I8)
            llvm_fail(lexer->site, "a string is an array of i8");
        return llvm_packed(builder, type, (const uint8_t *)bytes.text, (uint32_t)bytes.length);
    }
    ir_value value;
    text_keyword keyword = text_keyword_here(text);
    if (text_accept_word(lexer, "splat")) {
        text_expect(lexer, '(');
        value = llvm_splat(builder, type, text_typed_value(text));
    } else if (keyword.class >= KEYWORD_BINARY && keyword.class <= KEYWORD_EXPRESSION) {
        value = text_expression(text, keyword);
    } else {
        return text_number(text, type);
    }
    text_expect(lexer, ')');
    return value;
}

ir_value text_value(text_reader *text, type_id type)
{
    if (text->lexer.token.kind == TOKEN_LOCAL)
        return text_use_local(text, type, false);
    if (text->lexer.token.kind == TOKEN_NUMBER)
        return text_number(text, type);
    const char *start = text->lexer.token.start;
    llvm_begin_constant(&text->builder);
    ir_value value = read_constant(text, type);
    llvm_end_constant(&text->builder);
    if (llvm_type_of(&text->builder, value) != type)
        llvm_fail(&builder_at(text, start)->site, "this constant is not of the stated type");
    return value;
}

ir_value text_typed_value(text_reader *text)
{
    return text_value(text, text_value_type(text));
}
