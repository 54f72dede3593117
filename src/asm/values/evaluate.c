/* Computes the values of expressions.  The same code serves while the text is read, when only some distances are fixed,
 * and during and after layout, when every label has an address. */
#include "asm/values/section.h"
#include "asm/values/symbol.h"

enum { DEPTH_LIMIT = 5000, EXPRESSION_STEPS = 2 };

static const asm_result unknown = {.unknown = true};

/* A true comparison gives -1, as in GNU as.  `right` is not 0 for a division. */
static int64_t calculate(asm_operator operation, int64_t left, int64_t right)
{
    uint64_t a = (uint64_t)left;
    uint64_t b = (uint64_t)right;
    switch (operation) {
    case OPERATOR_ADD: return (int64_t)(a + b);
    case OPERATOR_SUBTRACT: return (int64_t)(a - b);
    case OPERATOR_MULTIPLY: return (int64_t)(a * b);
    case OPERATOR_DIVIDE: return right == -1 ? (int64_t)-a : left / right;
    case OPERATOR_REMAINDER: return right == -1 ? 0 : left % right;
    case OPERATOR_SHIFT_LEFT: return b < 64 ? (int64_t)(a << b) : 0;
    case OPERATOR_SHIFT_RIGHT: return b < 64 ? (int64_t)(a >> b) : 0;
    case OPERATOR_AND: return left & right;
    case OPERATOR_OR: return left | right;
    case OPERATOR_OR_NOT: return left | ~right;
    case OPERATOR_XOR: return left ^ right;
    case OPERATOR_EQUAL: return -(left == right);
    case OPERATOR_UNEQUAL: return -(left != right);
    case OPERATOR_LESS: return -(left < right);
    case OPERATOR_AT_MOST: return -(left <= right);
    case OPERATOR_GREATER: return -(left > right);
    case OPERATOR_AT_LEAST: return -(left >= right);
    case OPERATOR_BOTH: return left && right;
    case OPERATOR_EITHER: return left || right;
    }
    return 0;
}

static bool divides_by_zero(asm_operator operation, int64_t right)
{
    return !right && (operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER);
}

/* Replaces two symbols by their distance if that is known. */
static void cancel(const assembler *as, asm_symbol **plus, asm_symbol **minus, int64_t *number)
{
    const asm_symbol *a = *plus;
    const asm_symbol *b = *minus;
    if (!a || !b)
        return;
    if (a != b) {
        if (a->kind != KIND_LABEL || b->kind != KIND_LABEL)
            return;
        if (as->layout_round ? asm_section_of(a) != asm_section_of(b) : a->fragment->run != b->fragment->run)
            return;
        *number = (int64_t)((uint64_t)*number + asm_address_with_mode(a) - asm_address_with_mode(b));
    }
    *plus = *minus = NULL;
}

static asm_result add(const assembler *as, asm_result left, asm_result right)
{
    int64_t number = calculate(OPERATOR_ADD, left.number, right.number);
    cancel(as, &left.plus, &right.minus, &number);
    cancel(as, &right.plus, &left.minus, &number);
    if ((left.plus && right.plus) || (left.minus && right.minus))
        return unknown;
    return (asm_result){left.plus ? left.plus : right.plus, left.minus ? left.minus : right.minus, number, false};
}

static asm_result subtract(const assembler *as, asm_result left, asm_result right)
{
    return add(as, left, (asm_result){right.minus, right.plus, calculate(OPERATOR_SUBTRACT, 0, right.number), false});
}

static asm_result operate(const assembler *as, asm_operator operation, asm_result left, asm_result right)
{
    if (left.unknown || right.unknown)
        return unknown;
    if (operation == OPERATOR_ADD)
        return add(as, left, right);
    if (operation == OPERATOR_SUBTRACT)
        return subtract(as, left, right);
    if (operation >= OPERATOR_EQUAL && operation <= OPERATOR_AT_LEAST && left.plus && right.plus) {
        left = subtract(as, left, right);
        right = (asm_result){0};
    }
    if (!asm_is_constant(left) || !asm_is_constant(right) || divides_by_zero(operation, right.number))
        return unknown;
    return (asm_result){.number = calculate(operation, left.number, right.number)};
}

static asm_result evaluate_expression(assembler *as, const asm_symbol *symbol)
{
    /* Before layout a result holds only until the next statement, so that takes the place of the round. */
    asm_expression *expression = symbol->expression;
    uint32_t round = as->layout_round ? as->layout_round : ~as->statement_count;
    if (expression->round == round)
        return expression->result;
    if (expression->in_progress)
        return unknown;
    if (++as->depth > DEPTH_LIMIT)
        asm_give_up(as, symbol->location, "definitions depend on each other more than %d deep", DEPTH_LIMIT);
    if (!as->layout_round)
        asm_count_steps(as, EXPRESSION_STEPS);
    expression->in_progress = true;
    asm_result left = asm_evaluate(as, expression->left);
    expression->result = operate(as, expression->operation, left, asm_evaluate(as, expression->right));
    expression->round = round;
    expression->in_progress = false;
    as->depth--;
    return expression->result;
}

asm_result asm_evaluate(assembler *as, asm_value value)
{
    asm_symbol *symbol = value.symbol;
    asm_result result = {.plus = symbol};
    if (symbol && symbol->kind == KIND_CONSTANT)
        result = (asm_result){.number = symbol->value};
    else if (symbol && symbol->kind == KIND_EXPRESSION)
        result = evaluate_expression(as, symbol);
    result.number = calculate(OPERATOR_ADD, result.number, value.number);
    return result;
}

asm_value asm_combine(assembler *as, asm_operator operation, asm_value left, asm_value right)
{
    if (!right.symbol && divides_by_zero(operation, right.number)) {
        asm_warn(as, asm_here(as), "division by zero");
        right.number = 1;
    }
    bool is_sum = operation == OPERATOR_ADD || operation == OPERATOR_SUBTRACT;
    if (!right.symbol && (!left.symbol || is_sum))
        return (asm_value){left.symbol, calculate(operation, left.number, right.number)};
    if (!left.symbol && operation == OPERATOR_ADD)
        return asm_plus(right, left.number);

    asm_result result = operate(as, operation, asm_evaluate(as, left), asm_evaluate(as, right));
    if (asm_is_constant(result))
        return asm_number(result.number);
    asm_symbol *symbol = NEW(as->arena, asm_symbol);
    symbol->name = "";
    symbol->kind = KIND_EXPRESSION;
    symbol->location = asm_here(as);
    symbol->expression = NEW_UNSET(as->arena, asm_expression, 1);
    *symbol->expression = (asm_expression){.left = left, .right = right, .operation = operation};
    return (asm_value){symbol, 0};
}

static bool is_same_symbol(const asm_symbol *a, const asm_symbol *b)
{
    if (a && b && a->kind == KIND_REGISTER && b->kind == KIND_REGISTER)
        return a->value == b->value && a->register_classes == b->register_classes;
    return a == b;
}

asm_value asm_decide(assembler *as, asm_operator operation, asm_value left, asm_value right)
{
    asm_value combined = asm_combine(as, operation, left, right);
    if (!combined.symbol)
        return combined;
    asm_result a = asm_evaluate(as, left);
    asm_result b = asm_evaluate(as, right);
    if (a.unknown || b.unknown || a.minus || b.minus)
        return combined;
    if ((operation == OPERATOR_AND || operation == OPERATOR_MULTIPLY) &&
        ((!a.plus && !a.number) || (!b.plus && !b.number)))
        return asm_number(0);
    if (operation != OPERATOR_EQUAL && operation != OPERATOR_UNEQUAL)
        return combined;
    as->has_guessed |= (a.plus && a.plus->kind == KIND_UNDEFINED) || (b.plus && b.plus->kind == KIND_UNDEFINED);
    return asm_number(calculate(operation, is_same_symbol(a.plus, b.plus) && a.number == b.number, true));
}
