/* Selects integer arithmetic and comparisons. */
#include "select/selector.h"

/* Instructions come in pairs: for words, then for doublewords. */
static const uint16_t register_forms[IR_OP_COUNT][2] = {
    [IR_ADD] = {OP_ADDU, OP_DADDU},  [IR_SUB] = {OP_SUBU, OP_DSUBU},
    [IR_AND] = {OP_AND, OP_AND},     [IR_OR] = {OP_OR, OP_OR},
    [IR_XOR] = {OP_XOR, OP_XOR},     [IR_NOR] = {OP_NOR, OP_NOR},
    [IR_SHL] = {OP_SLLV, OP_DSLLV},  [IR_LSHR] = {OP_SRLV, OP_DSRLV},
    [IR_ASHR] = {OP_SRAV, OP_DSRAV}, [IR_ROTATE] = {OP_ROTRV, OP_DROTRV},
};

/* For words, for doublewords, and for doublewords by 32 more. */
static const uint16_t shift_forms[IR_OP_COUNT][3] = {
    [IR_SHL] = {OP_SLL, OP_DSLL, OP_DSLL32},
    [IR_LSHR] = {OP_SRL, OP_DSRL, OP_DSRL32},
    [IR_ASHR] = {OP_SRA, OP_DSRA, OP_DSRA32},
    [IR_ROTATE] = {OP_ROTR, OP_DROTR, OP_DROTR32},
};

static mach_register shift(selector *self, mach_class class, ir_op op, mach_register value, unsigned count)
{
    return put_immediate(self, class, shift_forms[op][class == CLASS_WORD ? 0 : 1 + count / 32], value, count % 32);
}

static mach_register extract_bits(selector *self, mach_class class, mach_register value, unsigned position,
                                  unsigned size)
{
    unsigned op = class == CLASS_WORD ? OP_EXT : position >= 32 ? OP_DEXTU : size > 32 ? OP_DEXTM : OP_DEXT;
    return put_immediate(self, class, op, value, mach_two_numbers(position, size));
}

static mach_register insert_bits(selector *self, mach_class class, mach_register base, mach_register field,
                                 unsigned position, unsigned size)
{
    unsigned op = class == CLASS_WORD ? OP_INS : position >= 32 ? OP_DINSU : position + size > 32 ? OP_DINSM : OP_DINS;
    return define(self, class,
                  (mach_insn){.op = (uint16_t)op,
                              .flags = MACH_TIED,
                              .uses = {base, field},
                              .immediate = mach_two_numbers(position, size)});
}

static mach_register keep_low_bits(selector *self, mach_class class, mach_register value, unsigned size)
{
    unsigned spare = 8 * mach_class_size(class) - size;
    if (target_has(self->target, HAS_RELEASE2))
        return extract_bits(self, class, value, 0, size);
    return shift(self, class, IR_LSHR, shift(self, class, IR_SHL, value, spare), spare);
}

/* Returns NONE if the mask must be loaded. */
static mach_register and_constant(selector *self, const ir_node *node, mach_class class, int64_t constant)
{
    uint64_t all = low_mask(type_width(node->type));
    uint64_t mask = (uint64_t)constant & all;
    uint64_t cleared = ~mask & all;
    if (fits_unsigned(mask, 16))
        return put_immediate(self, class, OP_ANDI, operand(self, node->a), constant);
    if (is_power_of_two(mask + 1))
        return keep_low_bits(self, class, operand(self, node->a), count_ones(mask));
    /* `ins` overwrites its operand, so it is no gain if that is needed again. */
    if (target_has(self->target, HAS_RELEASE2) && is_power_of_two((cleared >> trailing_zeros(cleared)) + 1) &&
        (self->unit->uses[node->a] == 1 || !fits_signed(constant, 16)))
        return insert_bits(self, class, operand(self, node->a), REG_ZERO, trailing_zeros(cleared), count_ones(cleared));
    return NONE;
}

static mach_register add_upper_half(selector *self, const ir_node *node, mach_class class, int64_t constant)
{
    if (!is_release6(self) || !fits_signed(constant, 32) || (constant & 0xffff) || !operand(self, node->a))
        return NONE;
    return put_immediate(self, class, class == CLASS_WORD ? OP_AUI : OP_DAUI, operand(self, node->a),
                         constant >> 16 & 0xffff);
}

static mach_register with_constant(selector *self, const ir_node *node, mach_class class, int64_t constant)
{
    switch (node->op) {
    case IR_ADD: {
        if (!fits_signed(constant, 16))
            return add_upper_half(self, node, class, constant);
        mach_register base = operand(self, past_step(self, node->a, &constant));
        return constant ? put_immediate(self, class, class == CLASS_WORD ? OP_ADDIU : OP_DADDIU, base, constant) : base;
    }
    case IR_AND: return and_constant(self, node, class, constant);
    case IR_OR:
    case IR_XOR:
        if (node->op == IR_XOR && constant == -1)
            return put_registers(self, class, OP_NOR, operand(self, node->a), REG_ZERO);
        if (!fits_unsigned((uint64_t)constant, 16))
            return NONE;
        return put_immediate(self, class, node->op == IR_OR ? OP_ORI : OP_XORI, operand(self, node->a), constant);
    case IR_SUB:
    case IR_NOR: return NONE;
    default:
        return shift(self, class, node->op, operand(self, node->a), (unsigned)constant & (type_width(node->type) - 1));
    }
}

static mach_register binary(selector *self, const ir_node *node, mach_class class)
{
    int64_t constant;
    mach_register result = is_constant(self, node->b, &constant) ? with_constant(self, node, class, constant) : NONE;
    if (result != NONE)
        return result;
    mach_register left = operand(self, node->a);
    return put_registers(self, class, register_forms[node->op][class], left, operand(self, node->b));
}

typedef struct product_form {
    uint16_t classic[2], release6[2];
    bool is_high;
} product_form;

static const product_form *product_form_of(const ir_node *node)
{
    static const product_form signed_high = {{OP_MULT, OP_DMULT}, {OP_MUH, OP_DMUH}, true};
    static const product_form forms[] = {
        [IR_MUL] = {{OP_MULT, OP_DMULT}, {OP_MUL_R6, OP_DMUL_R6}, false},
        [IR_SDIV] = {{OP_DIV, OP_DDIV}, {OP_DIV_R6, OP_DDIV_R6}, false},
        [IR_UDIV] = {{OP_DIVU, OP_DDIVU}, {OP_DIVU_R6, OP_DDIVU_R6}, false},
        [IR_SREM] = {{OP_DIV, OP_DDIV}, {OP_MOD, OP_DMOD}, true},
        [IR_UREM] = {{OP_DIVU, OP_DDIVU}, {OP_MODU, OP_DMODU}, true},
        [IR_MULTIPLY_HIGH] = {{OP_MULTU, OP_DMULTU}, {OP_MUHU, OP_DMUHU}, true},
    };
    return node->op == IR_MULTIPLY_HIGH && node->variant ? &signed_high : &forms[node->op];
}

static bool holds_product(const selector *self, const ir_node *node, product wanted)
{
    product held = self->product;
    bool is_same = held.left == wanted.left && held.right == wanted.right;
    if (node->op != IR_MUL)
        return is_same && held.op == wanted.op;
    /* The low word does not depend on the sign. */
    return is_same && (held.op == wanted.op || held.op == (wanted.op == OP_MULT ? OP_MULTU : OP_DMULTU));
}

static mach_register read_product(selector *self, mach_class class, bool is_high)
{
    return self->product.words[is_high] = define(self, class, (mach_insn){.op = is_high ? OP_MFHI : OP_MFLO});
}

/* A chain of sums stays in HI and LO, and the late passes remove the moves that nothing reads. */
static mach_register accumulate(selector *self, const ir_node *node)
{
    static const uint16_t forms[] = {OP_MADDU, OP_MADD, OP_MSUBU, OP_MSUB};
    product wanted = {forms[node->variant % GIVES_HIGH_WORD], operand(self, node->a), 0, node->c, {NONE, NONE}};
    wanted.right = operand(self, node->b);
    if (!holds_product(self, node, wanted) || self->product.addend != node->c) {
        mach_register low = operand(self, node_at(self, node->c)->a);
        mach_register high = operand(self, node_at(self, node->c)->b);
        if (!self->product.op || self->product.words[0] != low || self->product.words[1] != high) {
            put(self, (mach_insn){.op = OP_MTLO, .uses = {low}});
            put(self, (mach_insn){.op = OP_MTHI, .uses = {high}});
        }
        put(self, (mach_insn){.op = (uint16_t)wanted.op, .uses = {wanted.left, wanted.right}});
        self->product = wanted;
        self->machine->has_accumulation = true;
    }
    return read_product(self, CLASS_WORD, node->variant & GIVES_HIGH_WORD);
}

static mach_register multiply_or_divide(selector *self, const ir_node *node, mach_class class)
{
    const product_form *form = product_form_of(node);
    int64_t divisor;
    bool needs_check = ir_has_trait(node, TRAIT_DIVISION) && self->target->division_check != DIVISION_UNCHECKED &&
                       !(is_constant(self, node->b, &divisor) && divisor);
    product wanted = {form->classic[class], operand(self, node->a), 0, NONE, {NONE, NONE}};
    wanted.right = operand(self, node->b);
    mach_insn check = {.op = MACH_CHECK_DIVISOR, .uses = {wanted.right}};
    if (is_release6(self)) {
        if (needs_check)
            put(self, check);
        return put_registers(self, class, form->release6[class], wanted.left, wanted.right);
    }
    if (!holds_product(self, node, wanted)) {
        self->product = (product){0};
        if (node->op == IR_MUL && class == CLASS_WORD && target_has(self->target, HAS_MUL))
            return put_registers(self, class, OP_MUL, wanted.left, wanted.right);
        if (node->op == IR_MUL && class == CLASS_DOUBLEWORD && target_has(self->target, HAS_OCTEON))
            return put_registers(self, class, OP_OCTEON_DMUL, wanted.left, wanted.right);
        put(self, (mach_insn){.op = (uint16_t)wanted.op, .uses = {wanted.left, wanted.right}});
        self->product = wanted;
        if (needs_check)
            put(self, check);
    }
    return read_product(self, class, form->is_high);
}

static mach_register unary(selector *self, const ir_node *node, mach_class class)
{
    mach_register value = operand(self, node->a);
    switch (node->op) {
    case IR_TRUNCATE:
        return legal_fits_signed(&self->unit->builder, node->a, 32) ? value
                                                                    : put_immediate(self, class, OP_SLL, value, 0);
    case IR_ZERO_EXTEND: return keep_low_bits(self, class, value, 32);
    case IR_EXTRACT_BITS: return extract_bits(self, class, value, node->b, node->c);
    case IR_INSERT_BITS: return insert_bits(self, class, value, operand(self, node->b), node->c, node->variant);
    case IR_EXTEND_BITS: return put_registers(self, CLASS_WORD, node->c == 8 ? OP_SEB : OP_SEH, value, REG_ZERO);
    case IR_BYTE_SWAP:
        value = put_registers(self, class, class == CLASS_WORD ? OP_WSBH : OP_DSBH, value, REG_ZERO);
        return class == CLASS_WORD ? shift(self, class, IR_ROTATE, value, 16)
                                   : put_registers(self, class, OP_DSHD, value, REG_ZERO);
    case IR_BIT_SWAP:
        return put_registers(self, class, class == CLASS_WORD ? OP_BITSWAP : OP_DBITSWAP, value, REG_ZERO);
    case IR_COUNT_ONES:
        return put_registers(self, class, class == CLASS_WORD ? OP_OCTEON_POP : OP_OCTEON_DPOP, value, REG_ZERO);
    case IR_SHIFT_ADD:
        return define(self, class,
                      (mach_insn){.op = class == CLASS_WORD ? OP_LSA : OP_DLSA,
                                  .uses = {value, operand(self, node->b)},
                                  .immediate = (int32_t)node->c});
    case IR_LEADING_ZEROS: {
        static const uint16_t forms[2][2] = {{OP_CLZ, OP_DCLZ}, {OP_CLZ_R6, OP_DCLZ_R6}};
        return put_registers(self, class, forms[is_release6(self)][class], value, REG_ZERO);
    }
    default: return value;
    }
}

mach_register select_arithmetic(selector *self, const ir_node *node)
{
    mach_class class = class_of(node->type);
    if (register_forms[node->op][0])
        return binary(self, node, class);
    if ((node->op == IR_MUL || node->op == IR_MULTIPLY_HIGH) && class == CLASS_DOUBLEWORD && is_r5900(self))
        return select_r5900_product(self, node);
    if (node->op == IR_MUL || ir_has_trait(node, TRAIT_DIVISION) || node->op == IR_MULTIPLY_HIGH)
        return multiply_or_divide(self, node, class);
    return node->op == IR_ACCUMULATE ? accumulate(self, node) : unary(self, node, class);
}

static mach_register difference(selector *self, const ir_node *compare)
{
    mach_class class = class_of(node_at(self, compare->a)->type);
    mach_register left = operand(self, compare->a);
    int64_t constant;
    if (is_constant(self, compare->b, &constant) && constant > INT16_MIN && constant <= UINT16_MAX) {
        if (constant < 0)
            return put_immediate(self, class, class == CLASS_WORD ? OP_ADDIU : OP_DADDIU, left, -constant);
        return constant ? put_immediate(self, class, OP_XORI, left, constant) : left;
    }
    return put_registers(self, class, OP_XOR, left, operand(self, compare->b));
}

static mach_register octeon_equality(selector *self, const ir_node *node)
{
    enum { IMMEDIATE_BITS = 10 };
    bool is_equal = node->variant == IR_EQ;
    mach_register left = operand(self, node->a);
    int64_t constant;
    if (is_constant(self, node->b, &constant) && fits_signed(constant, IMMEDIATE_BITS))
        return put_immediate(self, CLASS_WORD, is_equal ? OP_OCTEON_SEQI : OP_OCTEON_SNEI, left, constant);
    return put_registers(self, CLASS_WORD, is_equal ? OP_OCTEON_SEQ : OP_OCTEON_SNE, left, operand(self, node->b));
}

mach_register select_compare(selector *self, const ir_node *node)
{
    if (node->variant <= IR_NE && target_has(self->target, HAS_OCTEON))
        return octeon_equality(self, node);
    if (node->variant == IR_EQ)
        return put_immediate(self, CLASS_WORD, OP_SLTIU, difference(self, node), 1);
    if (node->variant == IR_NE)
        return put_registers(self, CLASS_WORD, OP_SLTU, REG_ZERO, difference(self, node));
    bool is_signed = ir_is_signed(node->variant);
    mach_register left = operand(self, node->a);
    int64_t constant;
    bool is_immediate = is_constant(self, node->b, &constant) && fits_signed(constant, 16);
    if (is_immediate && constant == 1 && (node->variant & 1))
        return put_registers(self, CLASS_WORD, is_signed ? OP_SLT : OP_SLTU, REG_ZERO, left);
    mach_register is_less =
        is_immediate ? put_immediate(self, CLASS_WORD, is_signed ? OP_SLTI : OP_SLTIU, left, constant)
                     : put_registers(self, CLASS_WORD, is_signed ? OP_SLT : OP_SLTU, left, operand(self, node->b));
    return node->variant & 1 ? put_immediate(self, CLASS_WORD, OP_XORI, is_less, 1) : is_less;
}
