/* Parses the instructions that cannot appear in a constant expression, such as phis, memory accesses and terminators.
 * values.c parses the others. */
#include "llvm/text/text.h"

void text_push_label(text_reader *text)
{
    text_expect_word(&text->lexer, "label");
    llvm_push_operand(&text->builder, text_use_label(text));
}

void text_push_labels(text_reader *text)
{
    text_expect(&text->lexer, '[');
    FOR_EACH_ITEM (&text->lexer, ']')
        text_push_label(text);
}

/* The builder's complaints concern the whole instruction. */
static llvm_builder *builder_of(text_reader *text)
{
    text->builder.site.at = text->instruction;
    return &text->builder;
}

static ir_value read_phi(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    uint8_t flags = text_flags(text, KEYWORD_FLOAT_FLAG);
    type_id type = text_value_type(text);
    for (bool more = lexer->token.kind == '['; more; more = text_accept_operand_comma(text)) {
        text_expect(lexer, '[');
        llvm_push_operand(&text->builder,
                          lexer->token.kind == TOKEN_LOCAL ? text_use_local(text, type, true) : text_value(text, type));
        text_expect(lexer, ',');
        llvm_push_operand(&text->builder, text_use_label(text));
        text_expect(lexer, ']');
    }
    return llvm_phi(builder_of(text), type, 0, flags);
}

static uint64_t read_alignment(text_reader *text)
{
    text_expect_word(&text->lexer, "align");
    llvm_site start = *text->lexer.site;
    return BIT(llvm_alignment(&start, text_expect_unsigned(&text->lexer)));
}

static ir_value read_alloca(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    if (text_at_word(lexer, "inalloca") || text_at_word(lexer, "swifterror"))
        llvm_fail(lexer->site, "inalloca and swifterror are not supported");
    type_id type = text_value_type(text);
    ir_value count = NONE;
    uint64_t alignment = 0;
    while (text_accept_operand_comma(text)) {
        if (text_at_word(lexer, "align"))
            alignment = read_alignment(text);
        else if (!text_at_word(lexer, "addrspace"))
            count = text_typed_value(text);
        else if (text_address_space(text))
            llvm_refuse_type(lexer->site, LLVM_ADDRESS_SPACE);
    }
    return llvm_alloca(builder_of(text), type, count == NONE ? llvm_integer(&text->builder, TYPE_I32, 1) : count,
                       alignment);
}

static uint8_t read_ordering(text_reader *text)
{
    text_lexer *lexer = &text->lexer;
    bool is_single_thread = false;
    if (text_accept_word(lexer, "syncscope")) {
        text_expect(lexer, '(');
        is_single_thread = llvm_string_is(text_expect_string(lexer, text->scratch), "singlethread");
        text_expect(lexer, ')');
    }
    uint32_t ordering;
    if (!text_accept_keyword(text, KEYWORD_ORDERING, &ordering))
        text_expected(lexer, "an atomic ordering");
    return llvm_ordering_flags(lexer->site, ordering, is_single_thread);
}

static uint8_t read_update(text_lexer *lexer)
{
    static const char names[UPDATE_COUNT][10] = {
        "xchg", "add",       "sub",       "and",       "nand",     "or",       "xor",
        "max",  "min",       "umax",      "umin",      "fadd",     "fsub",     "fmax",
        "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum"};
    for (unsigned update = 0; update < UPDATE_COUNT; update++) {
        if (text_accept_word(lexer, names[update]))
            return (uint8_t)update;
    }
    text_expected(lexer, "an operation of atomicrmw");
}

static ir_value read_access(text_reader *text, ir_op op)
{
    text_lexer *lexer = &text->lexer;
    bool is_plain = op == IR_LOAD || op == IR_STORE;
    bool is_atomic = text_accept_word(lexer, is_plain ? "atomic" : "weak") || !is_plain;
    ir_node node = {.op = (uint8_t)op, .flags = text_accept_word(lexer, "volatile") ? IR_VOLATILE : 0};
    if (op == IR_ATOMIC_UPDATE)
        node.variant = read_update(lexer);
    if (op == IR_LOAD)
        node.type = text_value_type(text);
    else
        *(op == IR_STORE ? &node.b : &node.a) = text_typed_value(text);
    text_expect(lexer, ',');
    *(is_plain ? &node.a : &node.b) = text_typed_value(text);
    if (op == IR_COMPARE_SWAP) {
        text_expect(lexer, ',');
        node.c = text_typed_value(text);
        node.flags |= read_ordering(text);
    }
    if (is_atomic)
        node.flags |= read_ordering(text);
    uint64_t alignment = text_accept_operand_comma(text) ? read_alignment(text) : 0;
    return llvm_access(builder_of(text), node, alignment);
}

static ir_value read_va_arg(text_reader *text)
{
    ir_node node = {.op = IR_VA_ARG, .a = text_typed_value(text)};
    text_expect(&text->lexer, ',');
    node.type = text_value_type(text);
    return llvm_emit(builder_of(text), node);
}

static ir_value read_landing_pad(text_reader *text)
{
    type_id type = text_value_type(text);
    bool is_cleanup = text_accept_word(&text->lexer, "cleanup");
    while (text_accept_word(&text->lexer, "catch") || text_accept_word(&text->lexer, "filter"))
        llvm_push_operand(&text->builder, text_typed_value(text));
    return llvm_landing_pad(builder_of(text), type, is_cleanup, 0);
}

static void read_switch(text_reader *text, ir_value value)
{
    text_push_label(text);
    text_expect(&text->lexer, '[');
    while (!text_accept(&text->lexer, ']')) {
        llvm_push_operand(&text->builder, text_typed_value(text));
        text_expect(&text->lexer, ',');
        text_push_label(text);
    }
    llvm_switch(builder_of(text), value, 0);
}

static void read_terminator(text_reader *text, ir_op op)
{
    text_lexer *lexer = &text->lexer;
    ir_node node = {.op = op == IR_BRANCH && text_at_word(lexer, "label") ? IR_JUMP : (uint8_t)op};
    if (op == IR_RETURN) {
        type_id type = text_type(text);
        ir_value value = type == TYPE_VOID ? NONE : text_value(text, llvm_value_type(lexer->site, type));
        llvm_return(builder_of(text), value);
        return;
    }
    if (ir_ops[node.op].values)
        node.a = text_typed_value(text);
    if (ir_ops[node.op].values && op != IR_RESUME)
        text_expect(lexer, ',');
    if (op == IR_SWITCH) {
        read_switch(text, node.a);
        return;
    }
    if (op == IR_INDIRECT_JUMP)
        text_push_labels(text);
    if (op == IR_BRANCH)
        text_push_label(text);
    if (node.op == IR_BRANCH) {
        text_expect(lexer, ',');
        text_push_label(text);
    }
    llvm_terminate(builder_of(text), node, 0);
}

ir_value text_instruction(text_reader *text)
{
    text->instruction = text->lexer.token.start;
    text_keyword keyword = text_keyword_here(text);
    if (keyword.class < KEYWORD_BINARY || keyword.class > KEYWORD_TAIL)
        text_expected(&text->lexer, "an instruction");
    if (keyword.class < KEYWORD_INSTRUCTION)
        return llvm_definition(&text->builder, text_expression(text, keyword));
    text_advance(&text->lexer);
    if (keyword.class == KEYWORD_TAIL) {
        text_expect_word(&text->lexer, "call");
        return text_call(text, IR_CALL, keyword.value);
    }
    switch (keyword.value) {
    case IR_FREEZE: return llvm_unary(&text->builder, IR_FREEZE, text_typed_value(text), 0);
    case IR_PHI: return read_phi(text);
    case IR_ALLOCA: return read_alloca(text);
    case IR_LOAD:
    case IR_STORE:
    case IR_ATOMIC_UPDATE:
    case IR_COMPARE_SWAP: return read_access(text, keyword.value);
    case IR_FENCE: return llvm_emit(&text->builder, (ir_node){.op = IR_FENCE, .flags = read_ordering(text)});
    case IR_VA_ARG: return read_va_arg(text);
    case IR_LANDING_PAD: return read_landing_pad(text);
    case IR_CALL:
    case IR_INVOKED:
    case IR_ASSEMBLY_JUMP: return text_call(text, keyword.value, 0);
    default: read_terminator(text, keyword.value); return NONE;
    }
}
