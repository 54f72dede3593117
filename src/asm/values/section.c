/* Creates sections, their chains and their fragments, and writes padding into them. */
#include "asm/values/section.h"

enum {
    FILLER_LIMIT = 1 << 30,
    STANDARD_ALIGNMENT = 16,
};

static asm_fragment *add_fragment(assembler *as, asm_chain *chain)
{
    if (chain->bytes.size > INT32_MAX)
        asm_give_up(as, asm_here(as), "the section holds more than 2 GiB");
    asm_fragment *fragment = NEW(as->arena, asm_fragment);
    fragment->chain = chain;
    fragment->run = fragment;
    fragment->start = (uint32_t)chain->bytes.size;
    *(chain->last ? &chain->last->next : &chain->first) = fragment;
    chain->last = fragment;
    return fragment;
}

asm_chain *asm_chain_of(assembler *as, uint32_t section, int32_t number)
{
    asm_chain **link = &as->sections->chains.items[section];
    for (; *link && (*link)->number < number; link = &(*link)->next)
        asm_count_steps(as, 1);
    if (!*link || (*link)->number != number) {
        asm_chain *chain = NEW(as->arena, asm_chain);
        *chain = (asm_chain){.bytes = {.arena = as->arena}, .section = section, .number = number, .next = *link};
        add_fragment(as, chain)->run_alignment = number == 0 ? 63 : 0;
        const char *name = obj_section_at(as->object, section)->name;
        chain->holds_frames = strcmp(name, ".eh_frame") == 0 || strcmp(name, ".debug_frame") == 0;
        *link = chain;
    }
    return *link;
}

asm_chain *asm_absolute_chain(assembler *as, uint64_t start)
{
    asm_chain *chain = NEW(as->arena, asm_chain);
    *chain = (asm_chain){.bytes = {.arena = as->arena}, .is_absolute = true};
    add_fragment(as, chain)->address = start;
    return chain;
}

uint32_t asm_adopt_section(assembler *as, uint32_t section)
{
    struct asm_sections *sections = as->sections;
    if (section < sections->chains.count)
        return section;
    PUSH(as->arena, sections->chains, NULL);
    const obj_section *output = obj_section_at(as->object, section);

    /* Its name stands for its start, unless that is taken. */
    asm_symbol *start = asm_symbol_named(as, (asm_name){output->name, strlen(output->name)});
    if (start->kind != KIND_UNDEFINED || start->binding != BIND_LOCAL)
        start = asm_hidden_symbol(as, output->name);
    start->kind = KIND_LABEL;
    start->type = SYMBOL_SECTION;
    start->fragment = asm_chain_of(as, section, 0)->first;
    start->exported = output->symbol;
    start->redefinable = start->used = true;
    PUSH(as->arena, sections->starts, start);
    return section;
}

uint32_t asm_section_named(assembler *as, const char *name)
{
    return asm_adopt_section(as, obj_section_named(as->object, name));
}

void asm_switch_to(assembler *as, asm_chain *chain)
{
    as->chain = chain;
    as->fragment = chain->last;
}

void asm_start_sections(assembler *as)
{
    static const char *const standard[] = {".text", ".data", ".bss"};
    as->sections = NEW(as->arena, struct asm_sections);
    for (size_t i = 0; i < (as->options.is_embedded ? 1 : COUNT_OF(standard)); i++)
        obj_section_at(as->object, asm_section_named(as, standard[i]))->alignment = STANDARD_ALIGNMENT;
    if (!as->options.no_pdr)
        obj_section_at(as->object, asm_section_named(as, ".pdr"))->alignment = 4;
    asm_switch_to(as, as->sections->chains.items[0]);
    as->aligns_data = true;
}

void asm_expect_section(assembler *as)
{
    if (as->chain->is_absolute)
        asm_fail(as, as->statement, "after .struct or .offset, only zeros of a size that is known can be reserved");
}

asm_fragment *asm_end_fragment(assembler *as, asm_tail tail, asm_value value)
{
    asm_expect_section(as);
    asm_fragment *ended = as->fragment;
    ended->size = asm_current_place(as).offset;
    ended->tail = (uint8_t)tail;
    ended->value = value;
    ended->location = asm_here(as);
    as->fragment = add_fragment(as, as->chain);
    return ended;
}

asm_fixup *asm_add_fixup(assembler *as, asm_value value)
{
    asm_place place = asm_current_place(as);
    PUSH(as->arena, as->chain->fixups,
         (asm_fixup){.fragment = place.fragment, .offset = place.offset, .value = value, .location = asm_here(as)});
    return &LAST(as->chain->fixups);
}

asm_filler asm_default_filler(const assembler *as)
{
    return asm_current_section(as)->flags & SECTION_EXECUTE ? as->chain->nops : (asm_filler){.size = 1};
}

void asm_write_filler(uint8_t *bytes, uint64_t size, asm_filler filler, bool big_endian)
{
    if (!filler.size && filler.encoding == ENCODING_MIPS16)
        filler = (asm_filler){.pattern = MIPS16_NOP, .size = 2};
    else if (!filler.size && filler.encoding == ENCODING_STANDARD && filler.avoids_zero)
        filler = (asm_filler){.pattern = LOONGSON2F_NOP, .size = 4};
    memset(bytes, filler.size == 1 ? (uint8_t)filler.pattern : 0, size);
    if (filler.size > 1) {
        for (uint64_t offset = size % filler.size; offset < size; offset += filler.size)
            store_integer(bytes + offset, filler.pattern, MIN(filler.size, sizeof filler.pattern), big_endian);
    } else if (!filler.size && filler.encoding == ENCODING_MICROMIPS && !filler.insn32 && size & 2) {
        store_integer(bytes + size % 2, MICROMIPS_SHORT_NOP, 2, big_endian);
    }
}

void asm_count_filler(assembler *as, uint64_t size, asm_location location)
{
    if (size > FILLER_LIMIT - as->sections->filled)
        asm_give_up(as, location, "the object would hold more than %d MiB of filler", FILLER_LIMIT >> 20);
    as->sections->filled += size;
}

void asm_put_filler(assembler *as, uint64_t size, asm_filler filler)
{
    if (as->chain->is_absolute)
        as->fragment->address += size;
    if (!size || as->chain->is_absolute)
        return;
    if (asm_current_section(as)->type != SECTION_NOBITS) {
        asm_count_filler(as, size, asm_here(as));
        asm_write_filler(buffer_extend(&as->chain->bytes, size), size, filler, as->options.big_endian);
        return;
    }
    if (filler.pattern)
        asm_warn(as, asm_here(as), "%s holds only zeros, so the filler is ignored", asm_current_section(as)->name);
    asm_fragment *space = asm_end_fragment(as, TAIL_SPACE, asm_number((int64_t)size));
    as->fragment->run = space->run;
    as->fragment->run_alignment = space->run_alignment;
    as->fragment->address = space->address + space->size + size;
}

static void pad(assembler *as, unsigned log, asm_filler filler, uint32_t most)
{
    if ((log <= as->fragment->run_alignment && as->encoding == ENCODING_STANDARD) || as->chain->is_absolute) {
        uint64_t size = -asm_place_address(asm_current_place(as)) & low_mask(log);
        if (!most || size <= most)
            asm_put_filler(as, size, filler);
        return;
    }
    asm_fragment *fragment = asm_end_fragment(as, TAIL_ALIGNMENT, asm_number(0));
    fragment->padding.filler = filler;
    fragment->padding.log = (uint8_t)log;
    fragment->padding.most = most;
    as->fragment->run_alignment = most ? 0 : (uint8_t)log;
}

void asm_align(assembler *as, unsigned log, asm_filler filler, uint32_t most)
{
    obj_section *section = asm_current_section(as);
    asm_chain *chain = as->chain;
    if (!chain->is_absolute)
        section->alignment = MAX(section->alignment, BIT(log));
    if (!asm_same_place(chain->padding_end, asm_current_place(as)))
        chain->padding_start = asm_current_place(as);
    pad(as, log, filler, most);
    chain->padding_end = asm_current_place(as);
}
