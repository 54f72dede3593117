/* Reads assignments, and the directives that define and describe symbols. */
#include "asm/directives/statement.h"
#include "asm/instructions/memo.h"
#include "asm/values/section.h"

static asm_symbol *read_symbol(assembler *as)
{
    return asm_symbol_named(as, asm_read_name(as));
}

static void bind(asm_symbol *symbol, symbol_binding binding)
{
    if (symbol->type == SYMBOL_SECTION || (binding == BIND_GLOBAL && symbol->binding != BIND_LOCAL))
        return;
    symbol->binding = (uint8_t)binding;
    symbol->declared_local = binding == BIND_LOCAL;
    symbol->internal &= binding == BIND_LOCAL || symbol->kind == KIND_FORMULA;
}

/* The number of a register, or of one that lies `+ N` or `- N` from it. */
static int64_t read_register_number(assembler *as, isa_register reg)
{
    enum { LAST_REGISTER = 31 };
    if (asm_peek(as) != '+' && *as->at != '-')
        return reg.number;
    return reg.number + asm_read_bounded(as, -reg.number, LAST_REGISTER - reg.number);
}

void asm_assign(assembler *as, asm_name name, bool redefinable)
{
    if (asm_name_is(name, ".")) {
        asm_directive_org(as, 0);
        return;
    }
    isa_register reg = asm_accept_register(as);
    asm_value value = reg.classes ? asm_number(read_register_number(as, reg)) : asm_read_value(as);
    asm_symbol *symbol = asm_symbol_named(as, name);
    bool is_built_in = *name.text == '$' && isa_find_register(name.text, name.length, as->options.abi).classes;
    if (reg.classes || is_built_in || symbol->kind == KIND_REGISTER) {
        as->has_register_aliases = true;
        asm_memo_forget(as);
    }
    symbol->redefinable &= redefinable;
    symbol = asm_symbol_to_define(as, name);
    asm_set_value(as, symbol, value);
    symbol->redefinable = redefinable;
    if (reg.classes) {
        symbol->kind = KIND_REGISTER;
        symbol->register_classes = reg.classes;
    }
}

void asm_assign_formula(assembler *as, asm_name name)
{
    const char *start = as->at;
    if (asm_accept_register(as).classes) {
        as->at = start;
        asm_assign(as, name, false);
        return;
    }
    asm_value value = asm_read_value(as);
    asm_symbol *symbol = asm_symbol_to_define(as, name);
    asm_set_value(as, symbol, value);

    asm_add_formula(as, name, start);
}

void asm_directive_bind(assembler *as, int binding)
{
    do {
        asm_symbol *symbol = read_symbol(as);
        bind(symbol, (symbol_binding)binding);
        /* IRIX's form names the symbol's section as well. */
        if (binding == BIND_GLOBAL && asm_is(asm_peek(as), CHARACTER_STARTS_NAME))
            symbol->type = asm_name_is(asm_read_word(as), ".text") ? SYMBOL_FUNCTION : symbol->type;
    } while (asm_accept(as, ',') && !asm_at_end(as));
}

void asm_directive_weak_alias(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_name(as);
    bind(asm_symbol_named(as, name), BIND_WEAK);
    asm_accept(as, ',');
    if (!asm_at_end(as))
        asm_assign(as, name, false);
}

void asm_directive_weak_reference(assembler *as, int unused)
{
    (void)unused;
    asm_symbol *alias = asm_symbol_to_define(as, asm_read_name(as));
    asm_expect(as, ',');
    asm_name name = asm_read_name(as);
    bool is_new = !asm_find_symbol(as, name);
    asm_symbol *target = asm_symbol_named(as, name);
    target->weak_reference |= is_new;
    alias->internal = alias->weak_alias = true;
    asm_set_value(as, alias, (asm_value){target, 0});
}

void asm_directive_visibility(assembler *as, int visibility)
{
    do
        read_symbol(as)->visibility = (uint8_t)visibility;
    while (asm_accept(as, ',') && !asm_at_end(as));
}

void asm_directive_type(assembler *as, int unused)
{
    static const struct {
        const char *name, *elf_name;
        symbol_type type;
    } types[] = {
        {"function", "STT_FUNC", SYMBOL_FUNCTION}, {"object", "STT_OBJECT", SYMBOL_OBJECT},
        {"tls_object", "STT_TLS", SYMBOL_TLS},     {"notype", "STT_NOTYPE", SYMBOL_NO_TYPE},
        {"common", "STT_COMMON", SYMBOL_OBJECT},   {"gnu_indirect_function", "STT_GNU_IFUNC", SYMBOL_INDIRECT_FUNCTION},
        {"gnu_unique_object", "", SYMBOL_OBJECT},
    };
    (void)unused;
    asm_symbol *symbol = read_symbol(as);
    asm_accept(as, ',');
    if (!asm_accept(as, '@'))
        asm_accept(as, '%');
    const char *start = as->at;
    asm_name name = asm_read_name(as);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (asm_name_is(name, types[i].name) || asm_name_is(name, types[i].elf_name)) {
            symbol->type = (uint8_t)types[i].type;
            if (!*types[i].elf_name)
                bind(symbol, BIND_UNIQUE);
            return;
        }
    }
    asm_fail(as, start, "unknown symbol type '%.*s'", NAME_TEXT(name));
}

static void set_size(assembler *as, asm_symbol *symbol, asm_value size)
{
    asm_details_of(as, symbol)->size = size;
    symbol->details->size_location = asm_here(as);
    symbol->details->size_is_end = false;
}

void asm_directive_size(assembler *as, int unused)
{
    (void)unused;
    asm_symbol *symbol = read_symbol(as);
    asm_expect(as, ',');
    set_size(as, symbol, asm_read_value(as));
}

/* Puts a symbol in .bss, or in .sbss if it is small, after all that the text puts there itself. */
static void allocate(assembler *as, asm_symbol *symbol, uint64_t size, unsigned log)
{
    asm_chain *resume = as->chain;
    asm_switch_to(as,
                  asm_chain_of(as, asm_section_named(as, size <= as->options.small_data_limit ? ".sbss" : ".bss"), 1));
    asm_align(as, log, asm_default_filler(as), 0);
    asm_place_symbol(as, symbol);
    asm_put_filler(as, size, asm_default_filler(as));
    asm_switch_to(as, resume);
    symbol->type = SYMBOL_OBJECT;
    set_size(as, symbol, asm_number((int64_t)size));
}

static uint64_t read_common_size(assembler *as)
{
    asm_accept(as, ',');
    return (uint64_t)asm_read_bounded(as, 0, abi_has_wide_pointers(as->options.abi) ? INT64_MAX : UINT32_MAX);
}

void asm_directive_common(assembler *as, int type)
{
    asm_name name = asm_read_name(as);
    uint64_t size = read_common_size(as);
    uint64_t alignment = asm_accept(as, ',') ? (uint64_t)asm_read_bounded(as, 0, BIT(31)) : 0;
    asm_symbol *symbol = asm_symbol_named(as, name);
    if (symbol->kind == KIND_COMMON) {
        if (size != (uint64_t)symbol->value)
            asm_warn(as, asm_here(as), "'%.*s' keeps the size that it was first given", NAME_TEXT(name));
        return;
    }
    symbol = asm_symbol_to_define(as, name);
    if (symbol->declared_local) {
        if (alignment && !is_power_of_two(alignment))
            asm_fail(as, as->statement, "the alignment is not a power of two");
        if (type == SYMBOL_TLS)
            asm_fail(as, as->statement, "a local thread-local symbol belongs in .tbss");
        allocate(as, symbol, size, ceiling_log2(alignment));
        return;
    }
    symbol->kind = KIND_COMMON;
    symbol->type = (uint8_t)type;
    symbol->value = (int64_t)size;
    asm_details_of(as, symbol)->alignment = alignment;
    bind(symbol, BIND_GLOBAL);
}

void asm_directive_local_common(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_name(as);
    uint64_t size = read_common_size(as);
    allocate(as, asm_symbol_to_define(as, name), size, size >= 8 ? 3 : size >= 4 ? 2 : size >= 2);
}

void asm_directive_extern(assembler *as, int unused)
{
    (void)unused;
    asm_symbol *symbol = read_symbol(as);
    asm_accept(as, ',');
    if (symbol->kind == KIND_UNDEFINED)
        bind(symbol, BIND_GLOBAL);
    if (!asm_at_end(as))
        asm_details_of(as, symbol)->external_size = (uint64_t)asm_read_constant(as);
}

void asm_directive_equate(assembler *as, int once)
{
    asm_name name = asm_read_name(as);
    asm_expect(as, ',');
    asm_assign(as, name, !once);
}

void asm_directive_formula(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_name(as);
    asm_expect(as, ',');
    asm_assign_formula(as, name);
}

void asm_directive_version_symbol(assembler *as, int unused)
{
    (void)unused;
    asm_version version = {.symbol = read_symbol(as), .location = asm_here(as)};
    asm_expect(as, ',');
    version.name = asm_read_name(as);
    if (!memchr(version.name.text, '@', version.name.length)) {
        asm_expect(as, '@');
        while (*as->at == '@' || asm_is(*as->at, CHARACTER_IN_NAME))
            as->at++;
        version.name.length = (size_t)(as->at - version.name.text);
    }
    if (asm_accept(as, ',')) {
        const char *start = as->at;
        asm_name action = asm_read_word(as);
        version.replaces = asm_name_is(action, "remove");
        if (asm_name_is(action, "hidden"))
            version.symbol->visibility = VISIBLE_HIDDEN;
        else if (asm_name_is(action, "local"))
            version.localizes = true;
        else if (!version.replaces)
            asm_fail(as, start, "expected local, hidden or remove");
    }
    PUSH(as->arena, as->versions, version);
}
