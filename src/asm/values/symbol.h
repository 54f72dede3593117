/* Symbols, and the expressions that they may stand for. */
#ifndef HILO_ASM_VALUES_SYMBOL_H
#define HILO_ASM_VALUES_SYMBOL_H

#include "asm/text/scan.h"

/* What GNU as calls a label that the text did not name, such as `.`, where a relocation keeps it. */
#define ASM_NAMELESS "L0\1"

typedef enum asm_symbol_kind {
    KIND_UNDEFINED,
    KIND_LABEL,
    KIND_CONSTANT,
    KIND_COMMON,
    KIND_EXPRESSION, /* of symbols that had no value when it was read */
    KIND_FORMULA,    /* text that is read anew at each use: .eqv */
    KIND_REGISTER,
} asm_symbol_kind;

typedef enum asm_operator {
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_REMAINDER,
    OPERATOR_SHIFT_LEFT,
    OPERATOR_SHIFT_RIGHT,
    OPERATOR_AND,
    OPERATOR_OR,
    OPERATOR_OR_NOT,
    OPERATOR_XOR,
    OPERATOR_EQUAL,
    OPERATOR_UNEQUAL,
    OPERATOR_LESS,
    OPERATOR_AT_MOST,
    OPERATOR_GREATER,
    OPERATOR_AT_LEAST,
    OPERATOR_BOTH,
    OPERATOR_EITHER,
} asm_operator;

/* What an expression comes to: `plus - minus + number`.  Neither symbol is a constant or an expression. */
typedef struct asm_result {
    asm_symbol *plus, *minus;
    int64_t number;
    bool unknown; /* it has no such form, or none yet */
} asm_result;

typedef struct asm_expression {
    asm_value left, right;
    asm_operator operation;
    bool in_progress;
    uint32_t round; /* of layout, in which `result` was found */
    asm_result result;
} asm_expression;

/* What few symbols have. */
typedef struct asm_details {
    asm_value size;
    asm_location size_location;
    bool size_is_end;       /* `size` is where the symbol ends */
    uint64_t alignment;     /* of a common symbol, or 0 */
    uint64_t external_size; /* from .extern */
} asm_details;

struct asm_symbol {
    const char *name;
    union {
        asm_fragment *fragment; /* a label's */
        asm_expression *expression;
        const char *formula;
        uint32_t register_classes;
    };
    /* A label's offset in its fragment, a constant, a common size or a register's number.  For a formula, the index of
     * the symbol that has the value which the formula had when it was defined. */
    int64_t value;
    asm_details *details;
    uint32_t name_length;
    uint32_t exported;     /* its index in the object, or NONE */
    asm_location location; /* of its definition, or else of its first use */
    uint8_t kind, binding, type, visibility, encoding;
    bool internal : 1;    /* not written to the object unless a relocation needs it */
    bool numeric : 1;     /* such as 1f */
    bool redefinable : 1; /* by .set or = */
    bool declared_local : 1;
    bool used : 1;
    bool weak_reference : 1; /* only .weakref has named it */
    bool weak_alias : 1;     /* it is the name that .weakref gives another */
    bool called_by_mips16 : 1;
    bool leaves_linked_span : 1; /* a branch between ll and sc goes here */
};

/* A further name for a symbol, with a version in it: .symver. */
typedef struct asm_version {
    asm_symbol *symbol;
    asm_name name;
    asm_location location;
    bool replaces, localizes; /* what it does to the first name */
} asm_version;

static inline asm_value asm_number(int64_t number)
{
    return (asm_value){NULL, number};
}

static inline asm_value asm_plus(asm_value value, int64_t number)
{
    return (asm_value){value.symbol, (int64_t)((uint64_t)value.number + (uint64_t)number)};
}

/* Whether a value is more than a symbol and a number. */
static inline bool asm_is_complex(asm_value value)
{
    return value.symbol && value.symbol->kind == KIND_EXPRESSION && !value.symbol->name_length;
}

/* Whether the linker may bind the name to something outside this object. */
static inline bool asm_is_overridable(const asm_symbol *symbol)
{
    return symbol->binding != BIND_LOCAL || symbol->kind == KIND_UNDEFINED || symbol->kind == KIND_COMMON ||
           symbol->type == SYMBOL_INDIRECT_FUNCTION;
}

static inline asm_name asm_name_of(const asm_symbol *symbol)
{
    return (asm_name){symbol->name, symbol->name_length};
}

/* symbol.c */

/* The symbol of this name, or NULL. */
asm_symbol *asm_find_symbol(const assembler *as, asm_name name);
/* Likewise, but a new name gets an undefined symbol. */
asm_symbol *asm_symbol_named(assembler *as, asm_name name);
/* An undefined, internal symbol that no name finds. */
asm_symbol *asm_hidden_symbol(assembler *as, const char *name);
/* The label that `NUMBERf` or `NUMBERb` means now. */
asm_symbol *asm_numeric_label(assembler *as, uint64_t number, bool forward);
/* The label that `NUMBER$` means now.  Its definition holds until the next label that is not local. */
asm_symbol *asm_dollar_label(assembler *as, uint64_t number);
asm_details *asm_details_of(assembler *as, asm_symbol *symbol);

/* Puts a symbol at the current place. */
void asm_place_symbol(assembler *as, asm_symbol *symbol);
/* The label `.`. */
asm_symbol *asm_dot(assembler *as);
void asm_define_label(assembler *as, asm_name name);
void asm_define_numeric_label(assembler *as, uint64_t number);
void asm_define_dollar_label(assembler *as, uint64_t number);

/* The symbol to which a definition of this name goes: a new one if earlier uses keep an old value. */
asm_symbol *asm_symbol_to_define(assembler *as, asm_name name);
void asm_set_value(assembler *as, asm_symbol *symbol, asm_value value);
/* Makes later uses of a name read this text as an expression, as .eqv asks. */
void asm_add_formula(assembler *as, asm_name name, const char *text);

/* expression.c */

asm_value asm_read_value(assembler *as);
/* An expression whose value is wanted now, so that it may compare registers and undefined symbols: see asm_decide. */
asm_result asm_read_now(assembler *as);
/* Likewise, but fails unless it is a number. */
int64_t asm_read_constant(assembler *as);
/* Likewise, from `least` to `most`. */
int64_t asm_read_bounded(assembler *as, int64_t least, int64_t most);
/* An integer literal of up to 128 bits, low half first. */
void asm_read_literal(assembler *as, uint64_t halves[2]);
/* A value that may stand under %operators. */
asm_operand asm_read_operand(assembler *as);
/* Reads a register or a symbol that stands for one.  Otherwise reads nothing, and the result has no class. */
isa_register asm_accept_register(assembler *as);
unsigned asm_read_gpr(assembler *as);

/* evaluate.c */

asm_value asm_combine(assembler *as, asm_operator operation, asm_value left, asm_value right);
/* Likewise, but `==` and `!=` do not wait for a symbol's value.  As in GNU as, a register or a symbol that is not a
 * number yet equals only itself. */
asm_value asm_decide(assembler *as, asm_operator operation, asm_value left, asm_value right);
/* The value as far as it is known: by the distances that are fixed, or during layout by the current addresses. */
asm_result asm_evaluate(assembler *as, asm_value value);

static inline bool asm_is_constant(asm_result result)
{
    return !result.plus && !result.minus && !result.unknown;
}

#endif
