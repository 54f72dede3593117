/* Takes the steps from the end of the text to a whole object: layout, symbols, fixups, and the sections that describe
 * the object. */
#include "asm/output/finish.h"
#include "asm/instructions/instruction.h"

#include "obj/description.h"

/* Makes a symbol that was defined by an expression a label, if that is what the expression has come to. */
static void settle_equate(assembler *as, asm_symbol *symbol)
{
    asm_result result = asm_evaluate(as, (asm_value){symbol, 0});
    if (result.unknown || result.minus || (result.plus && result.plus->kind != KIND_LABEL))
        return;
    asm_symbol before = *symbol;
    asm_set_value(as, symbol, (asm_value){result.plus, result.number});
    symbol->location = before.location;
    if (result.number) { /* only a plain alias has the type and the size of its original */
        symbol->type = before.type;
        symbol->details = before.details;
    } else if (result.plus && !symbol->details) {
        symbol->details = result.plus->details;
    }
}

static void settle_equates(assembler *as)
{
    for (uint32_t i = 0; i < as->symbols.count; i++) {
        if (as->symbols.items[i]->kind == KIND_EXPRESSION && !as->symbols.items[i]->weak_alias)
            settle_equate(as, as->symbols.items[i]);
    }
}

static void add_version(assembler *as, const asm_version *version)
{
    asm_symbol *original = version->symbol;
    const char *at = memchr(version->name.text, '@', version->name.length);
    size_t stem = (size_t)(at - version->name.text);
    bool is_defined = original->kind != KIND_UNDEFINED;
    bool is_either = version->name.length - stem > 3 && memcmp(at, "@@@", 3) == 0;
    asm_name name = version->name;
    if (is_either) {
        name.text = arena_printf(as->arena, "%.*s%s%.*s", (int)stem, name.text, is_defined ? "@@" : "@",
                                 (int)(name.length - stem - 3), at + 3);
        name.length = strlen(name.text);
    }
    asm_symbol *renamed = original;
    if (is_defined && !is_either && !version->replaces) {
        renamed = asm_hidden_symbol(as, "");
        *renamed = *original;
        original->binding = version->localizes ? BIND_LOCAL : original->binding;
    }
    renamed->name = name.text;
    renamed->name_length = (uint32_t)name.length;
}

static void check_equate(assembler *as, asm_symbol *symbol)
{
    asm_result result = asm_evaluate(as, (asm_value){symbol, 0});
    if ((result.unknown || result.minus) && !symbol->internal)
        asm_error(as, symbol->location, "the value of '%.*s' is neither a number nor a symbol plus one",
                  NAME_TEXT(asm_name_of(symbol)));
}

static void export_symbols(assembler *as)
{
    for (uint32_t i = 0; i < as->symbols.count; i++) {
        asm_symbol *symbol = as->symbols.items[i];
        bool is_unused_weak =
            symbol->kind == KIND_UNDEFINED && (symbol->binding == BIND_WEAK || symbol->weak_reference) && !symbol->used;
        bool is_stripped =
            as->options.strips_local_constants && symbol->kind == KIND_CONSTANT && symbol->binding == BIND_LOCAL;
        if (as->options.multibyte == MULTIBYTE_NOT_IN_SYMBOLS && asm_find_multibyte(asm_name_of(symbol)))
            asm_warn(as, symbol->location, "the name '%.*s' has characters outside ASCII",
                     NAME_TEXT(asm_name_of(symbol)));
        if (symbol->kind == KIND_EXPRESSION)
            check_equate(as, symbol);
        else if (!symbol->internal && !is_stripped && symbol->kind != KIND_REGISTER && !is_unused_weak)
            asm_export(as, symbol);
    }
}

/* A group's signature is its first section's symbol if that has its name, and otherwise a symbol of its own. */
static void sign_groups(assembler *as)
{
    obj_file *object = as->object;
    for (uint32_t i = 0; i < as->sections->chains.count; i++) {
        uint32_t group = obj_section_at(object, i)->group;
        if (group == NONE || object->groups.items[group].signature != NONE)
            continue;
        asm_symbol *signature = as->sections->signatures.items[group];
        bool is_only_a_name = signature->kind == KIND_UNDEFINED && !signature->used && signature->binding == BIND_LOCAL;
        object->groups.items[group].signature = asm_export(as, signature);
        if (is_only_a_name)
            obj_symbol_at(object, signature->exported)->section = OBJ_GROUP;
    }
    FOR_EACH (asm_value, link, as->sections->links) {
        if (link->symbol->kind == KIND_LABEL)
            obj_section_at(object, (uint32_t)link->number)->linked_to = asm_section_of(link->symbol);
        else
            asm_error(as, link->symbol->location, "a section follows '%.*s', which is in none",
                      NAME_TEXT(asm_name_of(link->symbol)));
    }
}

static fp_abi_tag implied_fp_abi(const asm_mode *mode)
{
    bool wide = mode->wide_gprs == CHOICE_YES;
    if (wide && mode->fpr_mode == FPR_32 && !mode->soft_float && !mode->single_float)
        return FP_ABI_ANY; /* no ABI has this mix */
    return obj_fp_abi(&(target){.abi = abi_find(wide && mode->fpr_mode == FPR_64 ? "n64" : "o32"),
                                .float_abi = asm_float_abi(mode),
                                .fpr_mode = mode->fpr_mode,
                                .odd_singles = mode->odd_singles == CHOICE_YES});
}

static void describe(assembler *as)
{
    const asm_options *options = &as->options;
    const asm_mode *mode = &options->mode;
    bool wide = mode->wide_gprs == CHOICE_YES;
    obj_description description = {.cpu = mode->cpu,
                                   .extensions = mode->extensions,
                                   .fp_abi = as->has_fp_abi ? as->fp_abi : implied_fp_abi(mode),
                                   .wide_gprs = wide,
                                   .wide_fprs = mode->fpr_mode == FPR_64,
                                   .soft_float = mode->soft_float,
                                   .odd_singles = asm_has_odd_singles(mode),
                                   .nan2008 = options->nan2008 == CHOICE_YES,
                                   .abicalls = options->abicalls,
                                   .pic = options->pic,
                                   .noreorder = as->used_noreorder,
                                   .micromips = as->used_micromips,
                                   .mips16 = as->used_mips16,
                                   .used_gprs = as->used_gprs,
                                   .used_fprs = as->used_fprs,
                                   .attributes = as->attributes.items,
                                   .attribute_count = as->attributes.count};
    obj_add_description(as->object, &description);
    if (options->executable_stack) {
        obj_section *note = obj_section_at(as->object, obj_section_named(as->object, ".note.GNU-stack"));
        note->flags = options->executable_stack == CHOICE_YES ? SECTION_EXECUTE : 0;
    }
}

/* Fills code up to its alignment with nops, and merged sections up to a whole entry. */
static void pad_sections(assembler *as)
{
    FOR_EACH (asm_chain_pointer, first, as->sections->chains) {
        const asm_chain *last = *first;
        while (last->next)
            last = last->next;
        obj_section *section = obj_section_at(as->object, last->section);
        bool pads_code = !as->options.no_padding && !as->options.is_embedded;
        uint64_t unit = section->flags & SECTION_EXECUTE && pads_code ? section->alignment : 1;
        if (section->flags & SECTION_MERGE && section->entry_size)
            unit = MAX(unit, BIT(trailing_zeros(section->entry_size)));
        size_t size = (size_t)(align_up(section->data.size, unit) - section->data.size);
        asm_count_filler(as, size, last->last->location);
        if (size)
            asm_write_filler(buffer_extend(&section->data, size), size,
                             section->flags & SECTION_EXECUTE ? last->nops : (asm_filler){.size = 1},
                             as->options.big_endian);
    }
}

static void stop_at_errors(assembler *as)
{
    if (as->error_count || (as->warning_count && as->options.fatal_warnings))
        asm_stop(as);
}

void asm_finish(assembler *as)
{
    as->object->release6 = asm_is_release6(&as->options.mode);
    asm_settle_mode(as);
    asm_end_code(as);
    if (as->conditions.count)
        asm_error(as, LAST(as->conditions).location, "this conditional has no .endif");
    asm_check_frames(as);
    stop_at_errors(as);

    as->statement_count++;
    settle_equates(as);
    asm_lay_out(as);
    settle_equates(as);
    FOR_EACH (asm_version, version, as->versions)
        add_version(as, version);
    pad_sections(as);
    export_symbols(as);
    asm_apply_fixups(as);
    sign_groups(as);
    stop_at_errors(as);

    asm_write_frames(as);
    asm_write_lines(as);
    if (!as->options.no_padding)
        obj_pad_sections(as->object);
    describe(as);
    stop_at_errors(as);
}
