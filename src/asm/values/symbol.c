/* Keeps the symbol table, which holds named symbols and numeric local labels, and decides when a name may be defined
 * again. */
#include "asm/values/symbol.h"
#include "asm/values/section.h"

typedef struct numeric_label {
    asm_symbol *behind, *ahead;
    uint32_t definitions;
    uint32_t scope; /* of a dollar label: the one in which `behind` was defined */
} numeric_label;

/* Marks the number of a label such as `1$`. */
#define DOLLAR BIT(63)

struct asm_numeric_labels {
    uint32_t scope; /* how many labels that are not local have been defined */
    name_map by_number;
    VECTOR(numeric_label) labels;
};

static bool has_internal_name(const assembler *as, asm_name name)
{
    if (name.text[0] == '.')
        return name.length > 1 && (name.text[1] == 'L' || name.text[1] == '.');
    return (name.text[0] == '$' && !asm_is_new_abi(as)) || (name.length >= 4 && memcmp(name.text, "_.L_", 4) == 0);
}

static asm_symbol *add_symbol(assembler *as, asm_name name, bool internal)
{
    asm_symbol *symbol = NEW_UNSET(as->arena, asm_symbol, 1);
    *symbol = (asm_symbol){.name = name.text,
                           .name_length = (uint32_t)name.length,
                           .exported = NONE,
                           .location = asm_here(as),
                           .internal = internal};
    PUSH(as->arena, as->symbols, symbol);
    return symbol;
}

asm_symbol *asm_find_symbol(const assembler *as, asm_name name)
{
    uint32_t index = name_map_find(&as->symbol_names, name.text, name.length);
    if (index == NONE)
        return as->prelude ? asm_find_symbol(as->prelude, name) : NULL;
    return as->symbols.items[index];
}

asm_symbol *asm_symbol_named(assembler *as, asm_name name)
{
    name_entry *entry = name_map_entry(&as->symbol_names, as->arena, name.text, name.length);
    if (entry->value != NONE)
        return as->symbols.items[entry->value];
    entry->value = as->symbols.count;
    asm_symbol *symbol = add_symbol(as, name, !as->options.keep_locals && has_internal_name(as, name));
    const asm_symbol *inherited = as->prelude ? asm_find_symbol(as->prelude, name) : NULL;
    if (inherited && (inherited->kind == KIND_CONSTANT || inherited->kind >= KIND_FORMULA)) {
        *symbol = *inherited;
        symbol->details = NULL;
    }
    return symbol;
}

asm_symbol *asm_hidden_symbol(assembler *as, const char *name)
{
    return add_symbol(as, (asm_name){name, strlen(name)}, true);
}

asm_details *asm_details_of(assembler *as, asm_symbol *symbol)
{
    if (!symbol->details)
        symbol->details = NEW(as->arena, asm_details);
    return symbol->details;
}

static numeric_label *find_numeric_label(assembler *as, uint64_t number)
{
    if (!as->numeric_labels)
        as->numeric_labels = NEW(as->arena, struct asm_numeric_labels);
    struct asm_numeric_labels *all = as->numeric_labels;
    name_entry *entry = name_map_entry(&all->by_number, as->arena, (const char *)&number, sizeof number);
    if (entry->value == NONE) {
        entry->name = arena_copy(as->arena, &number, sizeof number);
        entry->value = all->labels.count;
        PUSH(as->arena, all->labels, (numeric_label){0});
    }
    return &all->labels.items[entry->value];
}

asm_symbol *asm_numeric_label(assembler *as, uint64_t number, bool forward)
{
    numeric_label *label = find_numeric_label(as, number);
    if (!forward)
        return label->behind;
    if (!label->ahead) {
        /* The name matters where a relocation keeps it, and is the one that linkers know to be local. */
        buffer name = {.arena = as->arena};
        buffer_text(&name, ".L");
        buffer_decimal(&name, (int64_t)(number & ~DOLLAR));
        buffer_byte(&name, number & DOLLAR ? '\1' : '\2');
        buffer_decimal(&name, ++label->definitions);
        label->ahead = asm_hidden_symbol(as, buffer_string(&name));
        label->ahead->numeric = true;
    }
    return label->ahead;
}

asm_symbol *asm_dollar_label(assembler *as, uint64_t number)
{
    const numeric_label *label = find_numeric_label(as, number | DOLLAR);
    return asm_numeric_label(as, number | DOLLAR, !label->behind || label->scope != as->numeric_labels->scope);
}

void asm_place_symbol(assembler *as, asm_symbol *symbol)
{
    asm_place place = asm_current_place(as);
    symbol->kind = as->chain->is_absolute ? KIND_CONSTANT : KIND_LABEL;
    symbol->fragment = place.fragment;
    symbol->value = as->chain->is_absolute ? (int64_t)asm_place_address(place) : place.offset;
    symbol->location = asm_here(as);
}

/* Defines a label that stays with the next instruction or datum if padding comes between. */
static void place_label(assembler *as, asm_symbol *symbol)
{
    asm_place_symbol(as, symbol);
    PUSH(as->arena, as->labels, symbol);
}

asm_symbol *asm_dot(assembler *as)
{
    asm_symbol *symbol = asm_hidden_symbol(as, ASM_NAMELESS);
    place_label(as, symbol);
    if (as->in_instruction)
        symbol->encoding = (uint8_t)as->encoding;
    return symbol;
}

asm_symbol *asm_symbol_to_define(assembler *as, asm_name name)
{
    asm_symbol *old = asm_symbol_named(as, name);
    if (old->kind == KIND_UNDEFINED)
        return old;
    if (!old->redefinable)
        asm_fail(as, as->statement, "'%.*s' is already defined", NAME_TEXT(name));
    asm_symbol *symbol = old;
    if (old->used) {
        name_map_entry(&as->symbol_names, as->arena, name.text, name.length)->value = as->symbols.count;
        symbol = add_symbol(as, name, false);
        *symbol = *old;
        old->internal = true;
        old->binding = BIND_LOCAL;
        if (old->type == SYMBOL_SECTION) { /* only the name is taken over */
            symbol->type = SYMBOL_NO_TYPE;
            symbol->exported = NONE;
        }
    }
    symbol->kind = KIND_UNDEFINED;
    symbol->redefinable = symbol->used = false;
    return symbol;
}

void asm_define_label(assembler *as, asm_name name)
{
    asm_symbol *symbol = asm_symbol_named(as, name);
    if (as->numeric_labels && !symbol->internal)
        as->numeric_labels->scope++;
    if (symbol->kind != KIND_UNDEFINED) {
        asm_place place = asm_current_place(as);
        if (symbol->kind == KIND_LABEL && symbol->fragment == place.fragment && symbol->value == place.offset)
            return;
        symbol = asm_symbol_to_define(as, name);
    }
    place_label(as, symbol);
}

void asm_define_numeric_label(assembler *as, uint64_t number)
{
    asm_symbol *symbol = asm_numeric_label(as, number, true);
    numeric_label *label = find_numeric_label(as, number);
    label->behind = symbol;
    label->ahead = NULL;
    place_label(as, symbol);
}

void asm_define_dollar_label(assembler *as, uint64_t number)
{
    if (asm_dollar_label(as, number)->kind != KIND_UNDEFINED)
        asm_fail(as, as->statement, "the label %llu$ is already defined", (unsigned long long)number);
    asm_define_numeric_label(as, number | DOLLAR);
    find_numeric_label(as, number | DOLLAR)->scope = as->numeric_labels->scope;
}

/* Gives `alias` the type, size and encoding of `original`. */
static void copy_attributes(assembler *as, asm_symbol *alias, const asm_symbol *original)
{
    if (!alias->type)
        alias->type = original->type;
    alias->encoding = original->encoding;
    if (original->details && !original->details->size_is_end && !(alias->details && alias->details->size_location)) {
        asm_details_of(as, alias)->size = original->details->size;
        alias->details->size_location = original->details->size_location;
    }
}

void asm_set_value(assembler *as, asm_symbol *symbol, asm_value value)
{
    symbol->location = asm_here(as);
    symbol->value = value.number;
    if (!value.symbol) {
        symbol->kind = KIND_CONSTANT;
    } else if (value.symbol->kind == KIND_LABEL) {
        symbol->kind = KIND_LABEL;
        symbol->fragment = value.symbol->fragment;
        symbol->value = asm_plus(value, value.symbol->value).number;
        copy_attributes(as, symbol, value.symbol);
    } else {
        symbol->kind = KIND_EXPRESSION;
        symbol->expression = NEW(as->arena, asm_expression);
        symbol->expression->left = value;
    }
}

void asm_add_formula(assembler *as, asm_name name, const char *text)
{
    /* The symbol has the value of this moment for the object and for earlier uses; later ones find the formula. */
    name_entry *entry = name_map_entry(&as->symbol_names, as->arena, name.text, name.length);
    uint32_t defined = entry->value;
    entry->value = as->symbols.count;
    asm_symbol *formula = add_symbol(as, name, true);
    formula->value = defined;
    formula->kind = KIND_FORMULA;
    formula->formula = text;
}
