/* Turns the assembler's symbols into the object's, and its fixups into bytes or relocations. */
#include "asm/instructions/instruction.h"
#include "asm/output/finish.h"

enum { JAL = 0x03, JALX = 0x1d, MIPS16_JALX = 0x07, MICROMIPS_JALX = 0x3c, MICROMIPS_JAL = 0x3d };
enum { B = 0x1000, BGEZ_ZERO = 0x0401, BAL = 0x0411, MICROMIPS_BAL = 0x4060 };

asm_result asm_resolve(assembler *as, asm_value value)
{
    const asm_symbol *symbol = value.symbol;
    if (symbol && symbol->kind == KIND_CONSTANT && symbol->binding == BIND_WEAK)
        return (asm_result){.plus = value.symbol, .number = value.number};
    return asm_evaluate(as, value);
}

static uint64_t common_alignment(const asm_symbol *symbol)
{
    enum { LARGEST_IMPLIED = 16 };
    uint64_t given = symbol->details->alignment;
    return given ? given : BIT(ceiling_log2(MIN((uint64_t)symbol->value, LARGEST_IMPLIED)));
}

static uint64_t size_of(assembler *as, asm_symbol *symbol)
{
    const asm_details *details = symbol->details;
    if (symbol->kind == KIND_COMMON)
        return (uint64_t)symbol->value;
    if (!details || !details->size_location)
        return 0;
    if (details->size_is_end && symbol->kind == KIND_LABEL &&
        asm_section_of(symbol) == asm_section_of(details->size.symbol))
        return asm_address(details->size.symbol) - asm_address(symbol);
    asm_result size = asm_evaluate(as, details->size);
    if (!asm_is_constant(size))
        (as->options.tolerates_sizes ? asm_warn : asm_error)(
            as, details->size_location, "the size of '%.*s' is not a constant", NAME_TEXT(asm_name_of(symbol)));
    return asm_is_constant(size) ? (uint64_t)size.number : 0;
}

uint32_t asm_export(assembler *as, asm_symbol *symbol)
{
    if (symbol->exported != NONE)
        return symbol->exported;
    symbol->exported = obj_add_symbol(as->object, symbol->name, symbol->name_length);
    obj_symbol *output = obj_symbol_at(as->object, symbol->exported);
    output->binding = symbol->weak_reference ? BIND_WEAK : symbol->binding;
    output->type = symbol->type;
    output->visibility = symbol->visibility;
    output->encoding = symbol->encoding;
    output->temporary = symbol->internal;
    output->called_by_mips16 = symbol->called_by_mips16;
    output->size = size_of(as, symbol);
    if (symbol->kind == KIND_LABEL) {
        output->section = asm_section_of(symbol);
        output->value = asm_address(symbol);
        if (symbol->encoding != ENCODING_STANDARD) { /* `. - symbol` has counted from the odd address */
            output->value &= ~BIT(0);
            output->size += output->size & 1;
        }
        if (obj_section_at(as->object, output->section)->flags & SECTION_TLS)
            output->type = SYMBOL_TLS;
    } else if (symbol->kind == KIND_CONSTANT) {
        output->section = OBJ_ABSOLUTE;
        output->value = (uint64_t)symbol->value;
    } else if (symbol->kind == KIND_COMMON) {
        output->section = OBJ_COMMON;
        output->type = as->options.types_commons && symbol->type != SYMBOL_TLS ? SYMBOL_COMMON : symbol->type;
        output->value = common_alignment(symbol);
    } else if (symbol->numeric) {
        asm_error(as, symbol->location, "no such label follows");
    }
    return symbol->exported;
}

static encoding encoding_of(reloc_type type)
{
    if (type >= RELOC_MIPS16_26 && type <= RELOC_MIPS16_PC16_S1)
        return ENCODING_MIPS16;
    return type >= RELOC_MICROMIPS_26_S1 && type < RELOC_PC32 ? ENCODING_MICROMIPS : ENCODING_STANDARD;
}

/* A linker turns jal into jalx where it must, and bal too outside PIC, but can do nothing for other transfers. */
static const char *check_encoding(const assembler *as, reloc_type type, uint32_t bits, encoding target)
{
    encoding own = encoding_of(type);
    unsigned major = bits >> 26;
    if (obj_reloc_has(type, TRAIT_JUMP)) {
        if (major == (own == ENCODING_STANDARD ? JALX : own == ENCODING_MIPS16 ? MIPS16_JALX : MICROMIPS_JALX))
            return (target == ENCODING_STANDARD) == (own == ENCODING_STANDARD)
                       ? "jalx needs a target in the other encoding"
                       : NULL;
        if (own == ENCODING_MIPS16 || major == (own == ENCODING_STANDARD ? JAL : MICROMIPS_JAL))
            return NULL;
    } else {
        bool is_bal = (type == RELOC_PC16 && bits >> 16 == BAL) ||
                      (type == RELOC_MICROMIPS_PC16_S1 && bits >> 16 == MICROMIPS_BAL);
        if (as->options.ignore_branch_mode || (is_bal && !as->options.pic))
            return NULL;
    }
    return target == own ? NULL : "the target is in another encoding";
}

static const char *check_transfer(const assembler *as, const uint8_t *place, reloc_type type, asm_result target)
{
    const asm_symbol *label = target.plus;
    if (!label || label->kind != KIND_LABEL || asm_is_overridable(label))
        return NULL;
    bool big_endian = as->options.big_endian;
    const char *problem = check_encoding(as, type, (uint32_t)obj_reloc_load(place, type, big_endian), label->encoding);
    uint64_t address = asm_address_with_mode(label) - (label->encoding != ENCODING_STANDARD) + (uint64_t)target.number;
    if (!problem && address & low_mask(obj_reloc_shift(place, type, big_endian)))
        return "the target is misaligned";
    return problem;
}

static const char *check_aligned_datum(reloc_type type, asm_result datum)
{
    uint64_t address = datum.plus && datum.plus->kind == KIND_LABEL ? asm_address(datum.plus) : 0;
    return (address + (uint64_t)datum.number) & low_mask(obj_reloc_table[type].shift) ? "the target is misaligned"
                                                                                      : NULL;
}

static const char *apply_datum(assembler *as, uint32_t section, mc_fixup *fixup, unsigned size, asm_result value)
{
    uint8_t *place = obj_section_at(as->object, section)->data.data + fixup->offset;
    if (asm_is_constant(value)) {
        store_integer(place, (uint64_t)value.number, size, as->options.big_endian);
        bool fits = fits_unsigned((uint64_t)value.number, 8 * size) || fits_unsigned(-(uint64_t)value.number, 8 * size);
        return fits ? NULL : "the value is too large for its field";
    }
    if (size < 4)
        return "a datum that the linker fills in must have 32 or 64 bits";
    fixup->types[0] = mc_absolute_type(size);
    if (value.minus) {
        if (size == 8 && !asm_is_new_abi(as))
            return "a distance from another section must have 32 bits in this ABI";
        fixup->types[0] = RELOC_PC32;
        fixup->types[1] = size == 8 ? RELOC_64 : RELOC_NONE;
    }
    return mc_apply_fixup(as->object, section, fixup);
}

/* Makes `symbol - label` relative to the fixup's own place, and `%hi` or `%lo` of it too where the processor can. */
static const char *make_relative(const assembler *as, uint32_t section, mc_fixup *fixup, asm_result value)
{
    if (!value.plus || value.minus->kind != KIND_LABEL || asm_section_of(value.minus) != section)
        return "the difference of these symbols is not known without linking";
    fixup->addend = (int64_t)((uint64_t)value.number + fixup->offset - asm_address_with_mode(value.minus));
    if (!fixup->types[0])
        return NULL;
    if (!as->object->release6 || (fixup->types[0] != RELOC_HI16 && fixup->types[0] != RELOC_LO16))
        return "this operand cannot be a distance from another section";
    fixup->types[0] = fixup->types[0] == RELOC_HI16 ? RELOC_PCHI16 : RELOC_PCLO16;
    return NULL;
}

/* A field that counts from the PC keeps the name of an absolute symbol wherever it would keep a label's. */
static asm_result resolve_target(assembler *as, const asm_fixup *fixup)
{
    asm_symbol *symbol = fixup->value.symbol;
    if (symbol && symbol->kind == KIND_CONSTANT && obj_reloc_has(fixup->types[0], TRAIT_PC) &&
        (symbol->binding != BIND_LOCAL || obj_has_addends_in_place(as->object) || as->object->release6))
        return (asm_result){.plus = symbol, .number = fixup->value.number};
    return asm_resolve(as, fixup->value);
}

/* Outside position-independent code, a b or bal that does not reach its label becomes a j or jal. */
static void jump_if_far(const assembler *as, uint32_t section, mc_fixup *fixup, const asm_symbol *label)
{
    uint8_t *place = obj_section_at(as->object, section)->data.data + fixup->offset;
    if (!label || label->kind != KIND_LABEL || asm_section_of(label) != section || asm_is_overridable(label) ||
        as->object->release6 ||
        fits_signed((int64_t)(asm_address(label) + (uint64_t)fixup->addend - fixup->offset - 4), 18))
        return;
    uint64_t opcode = load_integer(place, 4, as->options.big_endian) >> 16;
    if (opcode == BAL || opcode == B || opcode == BGEZ_ZERO) {
        store_integer(place, isa_rows[opcode == BAL ? OP_JAL : OP_J].bits, 4, as->options.big_endian);
        fixup->types[0] = RELOC_26;
    }
}

/* Most fixups are plain branches within their section, whose labels the object need not know. */
static bool apply_near_branch(assembler *as, const asm_fixup *fixup)
{
    const asm_symbol *label = fixup->value.symbol;
    uint32_t index = fixup->fragment->chain->section;
    if (fixup->types[0] != RELOC_PC16 || !label || label->kind != KIND_LABEL || label->encoding != ENCODING_STANDARD ||
        fixup->value.number || fixup->alternative || asm_section_of(label) != index || asm_is_overridable(label) ||
        mc_keeps_relocation(as->object, RELOC_PC16))
        return false;
    uint64_t place = fixup->fragment->address + fixup->offset;
    int64_t distance = (int64_t)(asm_address(label) - place - 4);
    if (!fits_signed(distance, 18) || (asm_address(label) | place) % 4)
        return false;
    obj_section *section = obj_section_at(as->object, index);
    obj_reloc_patch(section->data.data + place, RELOC_PC16, distance, as->options.big_endian);
    mc_note_local_branch(section);
    return true;
}

/* A fixup without a type stands for a branch that the compiler has filled in already. */
static const char *apply_compiled_branch(assembler *as, const asm_fixup *fixup)
{
    uint32_t index = fixup->fragment->chain->section;
    obj_section *section = obj_section_at(as->object, index);
    mc_note_local_branch(section);
    if (!fixup->types[0])
        return NULL;
    asm_result target = asm_evaluate(as, fixup->value);
    if (!target.plus || target.plus->kind != KIND_LABEL || asm_section_of(target.plus) != index)
        return "inline assembly has moved the target of a branch out of its section";
    const reloc_info *field = &obj_reloc_table[fixup->types[0]];
    uint64_t place = fixup->fragment->address + fixup->offset;
    int64_t distance = (int64_t)(asm_address(target.plus) + (uint64_t)target.number - place - 4);
    if (distance % 4)
        return "inline assembly has left the code after it misaligned";
    obj_reloc_patch(section->data.data + place, fixup->types[0], distance, as->options.big_endian);
    return fits_signed(distance, field->bits + field->shift) ? NULL : "inline assembly has put a branch out of range";
}

static const char *apply(assembler *as, const asm_fixup *given)
{
    const asm_fragment *fragment = given->fragment;
    uint32_t section = fragment->chain->section;
    if (obj_section_at(as->object, section)->type == SECTION_NOBITS)
        return "this section holds only zeros";
    if (given->is_local)
        return apply_compiled_branch(as, given);
    if (apply_near_branch(as, given))
        return NULL;
    asm_result value = resolve_target(as, given);
    if (value.unknown)
        return "the value of this expression is neither a number nor a symbol plus one";
    mc_fixup fixup = {fragment->address + given->offset - (given->alternative == 2 ? fragment->choice.sizes[0] : 0),
                      value.number,
                      value.plus ? asm_export(as, value.plus) : NONE,
                      {given->types[0], given->types[1], given->types[2]}};
    const char *problem = value.minus ? make_relative(as, section, &fixup, value) : NULL;
    if (!problem && obj_reloc_has(given->types[0], TRAIT_JUMP | TRAIT_BRANCH))
        problem =
            check_transfer(as, obj_section_at(as->object, section)->data.data + fixup.offset, given->types[0], value);
    if (!problem && (given->types[0] == RELOC_PC18_S3 || given->types[0] == RELOC_PC19_S2))
        problem = check_aligned_datum(given->types[0], value);
    if (problem)
        return problem;
    if (given->types[0] == RELOC_PC16 && !given->pic)
        jump_if_far(as, section, &fixup, value.plus);
    if (given->data_size)
        return apply_datum(as, section, &fixup, given->data_size, value);
    if (!value.plus && obj_reloc_has(given->types[0], TRAIT_HINT))
        return NULL;
    return mc_apply_fixup(as->object, section, &fixup);
}

static void apply_chain(assembler *as, const asm_chain *chain)
{
    FOR_EACH (const asm_fixup, fixup, chain->fixups) {
        if (fixup->alternative && fixup->alternative != fixup->fragment->choice.chosen)
            continue;
        const char *problem = apply(as, fixup);
        if (problem)
            asm_error(as, fixup->location, "%s", problem);
    }
}

static const char *apply_request(assembler *as, const asm_request *request)
{
    asm_result place = asm_evaluate(as, request->place);
    asm_result target = asm_resolve(as, request->target);
    if (place.unknown || place.minus || (place.plus && place.plus->kind != KIND_LABEL))
        return "the place is neither an offset nor a label plus one";
    if (target.unknown || target.minus)
        return "the target is neither a number nor a symbol plus one";
    uint32_t section = place.plus ? asm_section_of(place.plus) : request->section;
    mc_fixup fixup = {(place.plus ? asm_address(place.plus) : 0) + (uint64_t)place.number,
                      target.number,
                      target.plus ? asm_export(as, target.plus) : NONE,
                      {(uint8_t)request->type}};
    size_t size = obj_section_at(as->object, section)->data.size;
    unsigned patched =
        obj_has_addends_in_place(as->object) || request->type == RELOC_PC32 ? obj_reloc_size(request->type) : 0;
    if (fixup.offset > size || size - fixup.offset < patched)
        return "the place is outside the section's contents";
    mc_request_relocation(as->object, section, &fixup);
    return NULL;
}

void asm_apply_fixups(assembler *as)
{
    FOR_EACH (asm_chain_pointer, first, as->sections->chains) {
        obj_section *section = obj_section_at(as->object, (*first)->section);
        RESERVE(as->arena, section->relocations, (*first)->fixups.count / 2);
        for (const asm_chain *chain = *first; chain; chain = chain->next)
            apply_chain(as, chain);
    }
    FOR_EACH (asm_request, request, as->sections->requests) {
        const char *problem = apply_request(as, request);
        if (problem)
            asm_error(as, request->location, "%s", problem);
    }
}
