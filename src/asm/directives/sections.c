/* Reads the directives that choose a section. */
#include <stdlib.h>

#include "asm/directives/statement.h"
#include "asm/instructions/instruction.h"
#include "asm/instructions/memo.h"

enum { SUBSECTION_LIMIT = 8192, NOTE_VERSION = 1 };
enum { FOLDED_DATA = 1000 }; /* the subsection of .text at which -R puts .data */

typedef struct section_spec {
    const char *name;
    bool has_flags, in_group, comdat, follows_symbol, joins_current_group;
    uint32_t type, flags, entry_size; /* the type is 0 if none is given */
    asm_symbol *signature, *leader;
    int64_t unique; /* or -1 */
} section_spec;

void asm_change_section(assembler *as, asm_chain *chain)
{
    asm_end_code(as);
    as->sections->previous = as->chain;
    as->aligns_data = true;
    if (chain->is_absolute) /* no remembered instruction may be replayed there */
        asm_memo_forget(as);
    asm_switch_to(as, chain);
}

static int32_t read_subsection(assembler *as)
{
    return asm_at_end(as) ? 0 : (int32_t)asm_read_bounded(as, 0, SUBSECTION_LIMIT);
}

static void change_to_named(assembler *as, const char *name, uint64_t alignment)
{
    uint32_t index = asm_section_named(as, name);
    obj_section *section = obj_section_at(as->object, index);
    section->alignment = MAX(section->alignment, alignment);
    asm_change_section(as, asm_chain_of(as, index, read_subsection(as)));
}

void asm_directive_text(assembler *as, int unused)
{
    (void)unused;
    change_to_named(as, ".text", 1);
}

void asm_directive_data(assembler *as, int unused)
{
    (void)unused;
    if (as->options.folds_data)
        asm_change_section(as, asm_chain_of(as, asm_section_named(as, ".text"), FOLDED_DATA + read_subsection(as)));
    else
        change_to_named(as, ".data", 16);
}

void asm_directive_bss(assembler *as, int unused)
{
    (void)unused;
    change_to_named(as, ".bss", 16);
}

void asm_directive_rdata(assembler *as, int unused)
{
    (void)unused;
    change_to_named(as, ".rodata", 16);
}

void asm_directive_small_data(assembler *as, int zeroed)
{
    change_to_named(as, zeroed ? ".sbss" : ".sdata", 16);
}

void asm_directive_struct(assembler *as, int unused)
{
    (void)unused;
    asm_change_section(as, asm_absolute_chain(as, (uint64_t)asm_read_constant(as)));
}

static const char *read_section_name(assembler *as)
{
    if (asm_peek(as) == '"')
        return asm_read_string(as);
    const char *start = as->at;
    while (*as->at != ',' && !asm_is(*as->at, CHARACTER_SPACE | CHARACTER_ENDS_STATEMENT))
        as->at++;
    if (as->at == start)
        asm_fail(as, start, "expected the name of a section");
    return arena_string(as->arena, start, (size_t)(as->at - start));
}

/* Under --sectname-subst, `%S` in a name stands for that of the current section. */
static const char *substituted(assembler *as, const char *name)
{
    const char *mark = as->options.substitutes_sections ? strstr(name, "%S") : NULL;
    if (!mark)
        return name;
    return arena_printf(as->arena, "%.*s%s%s", (int)(mark - name), name, asm_current_section(as)->name, mark + 2);
}

static const char *read_numeric_flags(const char *digits, section_spec *spec)
{
    char *end;
    spec->flags |= (uint32_t)strtoul(digits, &end, 0);
    return end;
}

static void read_flags(assembler *as, section_spec *spec)
{
    static const char letters[] = "awxMSTRe";
    static const uint32_t flags[] = {SECTION_ALLOC,   SECTION_WRITE, SECTION_EXECUTE, SECTION_MERGE,
                                     SECTION_STRINGS, SECTION_TLS,   SECTION_RETAIN,  SECTION_EXCLUDE};
    const char *start = as->at;
    spec->has_flags = true;
    for (const char *letter = asm_read_string(as); *letter; letter++) {
        const char *known = strchr(letters, *letter);
        if (known)
            spec->flags |= flags[known - letters];
        else if (asm_is(*letter, CHARACTER_DIGIT))
            letter = read_numeric_flags(letter, spec) - 1;
        else if (*letter == 's') /* LLVM's letter for small data */
            spec->flags |= SECTION_GP_RELATIVE;
        else if (strchr("Go?", *letter))
            *(*letter == 'G'   ? &spec->in_group
              : *letter == 'o' ? &spec->follows_symbol
                               : &spec->joins_current_group) = true;
        else
            asm_fail(as, start, "unknown section flag '%c'", *letter);
    }
}

static uint32_t read_type(assembler *as)
{
    static const struct {
        const char *name;
        section_type type;
    } types[] = {{"progbits", SECTION_PROGBITS},
                 {"nobits", SECTION_NOBITS},
                 {"note", SECTION_NOTE},
                 {"init_array", SECTION_INIT_ARRAY},
                 {"fini_array", SECTION_FINI_ARRAY},
                 {"preinit_array", SECTION_PREINIT_ARRAY}};
    if (*as->at != '"')
        as->at++;
    const char *start = as->at;
    if (asm_is(*start, CHARACTER_DIGIT))
        return (uint32_t)asm_read_bounded(as, 1, UINT32_MAX);
    asm_name name = asm_read_name(as);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (asm_name_is(name, types[i].name))
            return types[i].type;
    }
    asm_fail(as, start, "unknown section type '%.*s'", NAME_TEXT(name));
}

/* Reads a comma and a word if both come next. */
static bool accept_option(assembler *as, const char *word)
{
    const char *start = as->at;
    if (asm_accept(as, ',') && asm_name_is(asm_read_word(as), word))
        return true;
    as->at = start;
    return false;
}

static asm_symbol *read_group_or_leader(assembler *as)
{
    const char *name = read_section_name(as);
    return asm_symbol_named(as, (asm_name){name, strlen(name)});
}

static void read_attributes(assembler *as, section_spec *spec)
{
    read_flags(as, spec);
    const char *after_flags = as->at;
    if (asm_accept(as, ',') && (asm_peek(as) == '@' || *as->at == '%' || *as->at == '"'))
        spec->type = read_type(as);
    else
        as->at = after_flags;

    if (spec->flags & SECTION_MERGE && asm_accept(as, ',')) {
        spec->entry_size = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    } else if (spec->flags & SECTION_MERGE) {
        asm_warn(as, asm_here(as), "a section is merged only if its entries have a size");
        spec->flags &= ~(uint32_t)SECTION_MERGE;
    }
    if (spec->follows_symbol && asm_accept(as, ',') && !asm_accept(as, '0'))
        spec->leader = read_group_or_leader(as);
    if (spec->in_group) {
        asm_expect(as, ',');
        spec->signature = read_group_or_leader(as);
        spec->comdat = accept_option(as, "comdat") || accept_option(as, ".gnu.linkonce");
    }
    if (accept_option(as, "unique")) {
        asm_expect(as, ',');
        spec->unique = asm_read_bounded(as, 0, UINT32_MAX);
    }
}

/* IRIX's form: numbers for the type, the flags, the size of an entry and the alignment. */
static void read_numeric_attributes(assembler *as, section_spec *spec)
{
    uint32_t numbers[4] = {0};
    size_t count = 0;
    do
        numbers[count++] = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    while (count < COUNT_OF(numbers) && asm_accept(as, ','));
    spec->has_flags = true;
    spec->type = numbers[0];
    spec->flags = numbers[1];
    spec->entry_size = numbers[2];
}

uint32_t asm_group_signed_by(assembler *as, asm_symbol *signature, bool comdat)
{
    struct asm_sections *sections = as->sections;
    name_entry *entry = name_map_entry(&sections->groups, as->arena, signature->name, signature->name_length);
    if (entry->value == NONE) {
        entry->value = obj_add_group(as->object, NONE, false);
        PUSH(as->arena, sections->signatures, signature);
    }
    as->object->groups.items[entry->value].comdat |= comdat;
    return entry->value;
}

static uint32_t group_of(assembler *as, const section_spec *spec)
{
    if (spec->signature)
        return asm_group_signed_by(as, spec->signature, spec->comdat);
    return spec->joins_current_group ? asm_current_section(as)->group : NONE;
}

static uint32_t find_section(assembler *as, const section_spec *spec, uint32_t group)
{
    bool retained = spec->flags & SECTION_RETAIN;
    if (group == NONE && spec->unique < 0 && !spec->leader && !retained)
        return obj_section_named(as->object, spec->name);
    const char *key = arena_printf(as->arena, "%x %llx %p %d %s", group, (unsigned long long)spec->unique,
                                   (void *)spec->leader, retained, spec->name);
    name_entry *entry = name_map_entry(&as->sections->keys, as->arena, key, strlen(key));
    if (entry->value == NONE)
        entry->value = obj_add_section(as->object, spec->name);
    return entry->value;
}

uint32_t asm_section_in_group(assembler *as, const char *name, uint32_t group)
{
    return find_section(as, &(section_spec){.name = name, .unique = -1}, group);
}

static void describe_new_section(assembler *as, const section_spec *spec, uint32_t index, uint32_t group)
{
    obj_section *section = obj_section_at(as->object, index);
    uint32_t extras = SECTION_MERGE | SECTION_STRINGS | SECTION_RETAIN | SECTION_EXCLUDE | SECTION_GP_RELATIVE;
    bool is_array = section->type >= SECTION_INIT_ARRAY && section->type <= SECTION_PREINIT_ARRAY;
    if (spec->type && !is_array && section->type != SECTION_MIPS_DWARF)
        section->type = spec->type;
    /* Flags that the name does not imply replace those that it does. */
    if (spec->flags & ~section->flags & ~extras)
        section->flags &= SECTION_GP_RELATIVE;
    section->flags |= spec->flags;
    section->entry_size = spec->entry_size;
    section->group = group;
    if (spec->follows_symbol)
        section->linked_to = OBJ_ABSOLUTE;
    if (spec->leader)
        PUSH(as->arena, as->sections->links, (asm_value){spec->leader, index});
}

static void check_old_section(assembler *as, const section_spec *spec, const obj_section *section)
{
    uint32_t compared = SECTION_ALLOC | SECTION_WRITE | SECTION_EXECUTE | SECTION_MERGE | SECTION_STRINGS | SECTION_TLS;
    if (spec->flags && (spec->flags ^ section->flags) & compared)
        asm_warn(as, asm_here(as), "%s keeps the flags that it was first given", spec->name);
    else if (spec->flags & SECTION_MERGE && spec->entry_size != section->entry_size)
        asm_fail(as, as->statement, "the entries of %s had another size before", spec->name);
}

void asm_directive_section(assembler *as, int push)
{
    section_spec spec = {.name = substituted(as, read_section_name(as)), .unique = -1};
    int32_t subsection = 0;
    bool has_more = asm_accept(as, ',');
    if (has_more && push && asm_is(asm_peek(as), CHARACTER_DIGIT)) {
        subsection = read_subsection(as);
        has_more = asm_accept(as, ',');
    }
    if (has_more && asm_peek(as) == '"')
        read_attributes(as, &spec);
    else if (has_more && !asm_at_end(as))
        read_numeric_attributes(as, &spec);

    struct asm_sections *sections = as->sections;
    uint32_t group = group_of(as, &spec);
    uint32_t index = find_section(as, &spec, group);
    if (index == sections->chains.count)
        describe_new_section(as, &spec, asm_adopt_section(as, index), group);
    else
        check_old_section(as, &spec, obj_section_at(as->object, index));
    if (push) {
        PUSH(as->arena, sections->stack, as->chain);
        PUSH(as->arena, sections->stack, sections->previous);
    }
    asm_change_section(as, asm_chain_of(as, index, subsection));
}

void asm_directive_attach(assembler *as, int unused)
{
    (void)unused;
    asm_expect_section(as);
    asm_symbol *signature = read_group_or_leader(as);
    if (asm_current_section(as)->group != NONE)
        asm_warn(as, asm_here(as), "%s is already in a group, and stays there", asm_current_section(as)->name);
    else
        asm_current_section(as)->group = asm_group_signed_by(as, signature, false);
}

void asm_directive_pop_section(assembler *as, int unused)
{
    (void)unused;
    struct asm_sections *sections = as->sections;
    if (!sections->stack.count) {
        asm_warn(as, asm_here(as), ".popsection has no .pushsection, and is ignored");
        return;
    }
    asm_chain *previous = POP(sections->stack);
    asm_change_section(as, POP(sections->stack));
    sections->previous = previous;
}

void asm_directive_previous(assembler *as, int unused)
{
    (void)unused;
    if (as->sections->previous)
        asm_change_section(as, as->sections->previous);
    else
        asm_warn(as, asm_here(as), ".previous has no section to return to, and is ignored");
}

void asm_directive_subsection(assembler *as, int unused)
{
    (void)unused;
    asm_change_section(as, asm_chain_of(as, as->chain->section, read_subsection(as)));
}

void asm_directive_ident(assembler *as, int unused)
{
    (void)unused;
    asm_end_code(as);
    uint32_t index = asm_section_named(as, ".comment");
    obj_section *section = obj_section_at(as->object, index);
    section->flags |= SECTION_MERGE | SECTION_STRINGS;
    section->entry_size = 1;
    buffer *out = &asm_chain_of(as, index, 0)->bytes;
    if (!out->size)
        buffer_byte(out, 0);
    do {
        asm_read_string_to(as, out);
        buffer_byte(out, 0);
    } while (asm_accept(as, ','));
}

void asm_directive_version(assembler *as, int unused)
{
    (void)unused;
    const char *text = asm_read_string(as);
    asm_chain *resume = as->chain;
    asm_switch_to(as, asm_chain_of(as, asm_section_named(as, ".note"), 0));
    asm_put_integer(as, strlen(text) + 1, 4);
    asm_put_integer(as, 0, 4);
    asm_put_integer(as, NOTE_VERSION, 4);
    buffer_append(&as->chain->bytes, text, strlen(text) + 1);
    asm_align(as, 2, asm_default_filler(as), 0);
    asm_switch_to(as, resume);
}
