/* Decides whether a fixup can be resolved within the object or needs a relocation, and whether that relocation names
 * the symbol or its section.  The rules are those of GNU as, so that both produce the same objects. */
#include "mc/fixup.h"

bool mc_keeps_relocation(const obj_file *object, reloc_type type)
{
    /* These are kept so that a linker may shorten the code between the two ends. */
    if (type >= RELOC_MICROMIPS_PC7_S1 && type <= RELOC_MICROMIPS_PC16_S1)
        return true;
    return object->release6 && type != RELOC_PC32 && type != RELOC_MIPS16_PC16_S1;
}

/* What the processor adds to the place before it adds the field. */
static int64_t branch_bias(reloc_type type)
{
    return obj_reloc_has(type, TRAIT_BRANCH) ? obj_reloc_size(type) : 0;
}

static bool is_resolved_here(const obj_file *object, uint32_t section, reloc_type type, const obj_symbol *symbol)
{
    if (!obj_reloc_has(type, TRAIT_PC) || symbol->section != section || obj_is_overridable(symbol))
        return false;
    bool changes_mode = symbol->encoding != ENCODING_STANDARD && obj_reloc_has(type, TRAIT_BRANCH) &&
                        obj_reloc_table[type].container == CONTAINER_WORD;
    return !changes_mode && !mc_keeps_relocation(object, type);
}

static bool is_link_once(const obj_file *object, const obj_section *section)
{
    static const char prefix[] = ".gnu.linkonce";
    return (section->group != NONE && object->groups.items[section->group].comdat) ||
           strncmp(section->name, prefix, sizeof prefix - 1) == 0;
}

/* Whether the field or the linker needs to know the symbol itself rather than a place in its section. */
static bool type_needs_symbol(const obj_file *object, reloc_type type, const obj_symbol *symbol, bool merged)
{
    if (type == RELOC_PC32)
        return abi_has_wide_pointers(object->abi) && object->release6;
    bool in_place = obj_has_addends_in_place(object);
    bool is_part = obj_reloc_has(type, TRAIT_LOW) || obj_reloc_low_part(type) != RELOC_NONE;
    if (in_place && (obj_reloc_has(type, TRAIT_HINT) || (merged && is_part)))
        return true;
    bool has_short_reach = obj_reloc_has(type, TRAIT_PC) && (!is_part || abi_has_wide_pointers(object->abi));
    if (has_short_reach && (in_place || object->release6))
        return true;
    if (symbol->encoding == ENCODING_MIPS16 || symbol->called_by_mips16 || type == RELOC_MIPS16_26)
        return true;
    return symbol->encoding == ENCODING_MICROMIPS && obj_reloc_has(type, TRAIT_JUMP | TRAIT_BRANCH);
}

static bool may_name_section(const obj_file *object, uint32_t section, const mc_fixup *fixup, const obj_symbol *symbol)
{
    if (obj_is_overridable(symbol) || !obj_is_in_section(symbol) || symbol->type == SYMBOL_SECTION)
        return false;
    const obj_section *home = obj_section_at(object, symbol->section);
    bool merged = home->flags & SECTION_MERGE;
    if (home->flags & SECTION_TLS || (merged && (fixup->addend || fixup->types[0] == RELOC_PC32)))
        return false;
    if (symbol->section != section && !symbol->temporary && is_link_once(object, home))
        return false;
    return !type_needs_symbol(object, fixup->types[0], symbol, merged);
}

static const char *check_field(const uint8_t *place, reloc_type type, int64_t value, bool big_endian)
{
    const reloc_info *info = &obj_reloc_table[type];
    if (!(info->traits & (TRAIT_PC | TRAIT_JUMP)) || info->traits & TRAIT_CONSTANT)
        return NULL;
    if ((uint64_t)value & low_mask(obj_reloc_shift(place, type, big_endian)))
        return "the target is misaligned";
    if (info->traits & TRAIT_PC && !fits_signed(value, info->bits + info->shift))
        return info->traits & TRAIT_BRANCH ? "branch out of range" : "PC-relative access out of range";
    return NULL;
}

static const char *patch(const obj_file *object, uint8_t *place, reloc_type type, int64_t value)
{
    obj_reloc_patch(place, type, value, object->big_endian);
    return check_field(place, type, value, object->big_endian);
}

static int64_t distance(const mc_fixup *fixup, const obj_symbol *symbol)
{
    reloc_type type = fixup->types[0];
    uint64_t place = type == RELOC_PC18_S3 ? fixup->offset & ~(uint64_t)7 : fixup->offset;
    uint64_t mode_bit = symbol->encoding != ENCODING_STANDARD && !obj_reloc_has(type, TRAIT_BRANCH);
    return (int64_t)(symbol->value + mode_bit + (uint64_t)fixup->addend - place) - branch_bias(type);
}

const char *mc_apply_fixup(obj_file *object, uint32_t section, const mc_fixup *fixup)
{
    obj_section *home = obj_section_at(object, section);
    uint8_t *place = home->data.data + fixup->offset;
    reloc_type type = fixup->types[0];
    obj_relocation relocation = {fixup->offset,
                                 (int64_t)((uint64_t)fixup->addend - (uint64_t)branch_bias(type)),
                                 fixup->symbol,
                                 {type, fixup->types[1], fixup->types[2]},
                                 .follows_branch = home->ends_in_branch};
    bool is_composed = fixup->types[1] != RELOC_NONE;
    if (fixup->symbol != NONE) {
        obj_symbol *symbol = obj_symbol_at(object, fixup->symbol);
        if (!is_composed && is_resolved_here(object, section, type, symbol)) {
            mc_note_local_branch(home);
            return patch(object, place, type, distance(fixup, symbol));
        }
        if (obj_reloc_has(type, TRAIT_TLS))
            symbol->type = SYMBOL_TLS;
        relocation.by_section = may_name_section(object, section, fixup, symbol);
    } else if (!is_composed && !obj_reloc_has(type, TRAIT_PC | TRAIT_JUMP)) {
        if (!obj_reloc_has(type, TRAIT_CONSTANT) && type != RELOC_16 && type != RELOC_32 && type != RELOC_64)
            return "this relocation needs a symbol, not a number";
        return patch(object, place, type, fixup->addend);
    }
    PUSH(object->arena, home->relocations, relocation);
    home->ends_in_branch = false;
    return obj_has_addends_in_place(object) ? check_field(place, type, relocation.addend, object->big_endian) : NULL;
}

void mc_request_relocation(obj_file *object, uint32_t section, const mc_fixup *fixup)
{
    obj_relocation relocation = {fixup->offset, fixup->addend, fixup->symbol, {fixup->types[0]}, false, false};
    const obj_symbol *symbol = fixup->symbol == NONE ? NULL : obj_symbol_at(object, fixup->symbol);
    relocation.by_section = symbol && symbol->temporary && may_name_section(object, section, fixup, symbol);
    PUSH(object->arena, obj_section_at(object, section)->requests, relocation);
}

void mc_append_reference(obj_file *object, uint32_t section, reloc_type type, uint32_t symbol, int64_t addend)
{
    buffer *data = &obj_section_at(object, section)->data;
    mc_fixup fixup = {data->size, addend, symbol, {type}};
    buffer_fill(data, 0, obj_reloc_size(type));
    const char *problem = mc_apply_fixup(object, section, &fixup);
    if (problem)
        guard_refuse(object->arena->guard, "in section %s: %s", obj_section_at(object, section)->name, problem);
}
