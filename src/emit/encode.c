/* Encodes a finished function.  Branches within it are resolved here; all else becomes a fixup or a near call. */
#include "emit/operands.h"

static void add_fixup(emit_walk *walk, emit_fixup fixup)
{
    encoding encoding = walk->function->target->encoding;
    for (unsigned i = 0; encoding != ENCODING_STANDARD && i < COUNT_OF(fixup.types); i++)
        fixup.types[i] = obj_reloc_variant(fixup.types[i], encoding);
    PUSH(walk->function->arena, walk->code->fixups, fixup);
}

/* A branch that needs no relocation still parts a high part from what follows, in the order that an assembler gives
 * relocations.  A fixup without a type stands for it. */
static void note_branch(emit_walk *walk)
{
    uint32_t count = walk->code->fixups.count;
    while (count && obj_reloc_has(walk->code->fixups.items[count - 1].types[0], TRAIT_HINT))
        count--;
    if (count && obj_reloc_low_part(walk->code->fixups.items[count - 1].types[0]) != RELOC_NONE)
        add_fixup(walk, (emit_fixup){walk->offset, 0, 0, REFERENT_START, {RELOC_NONE}});
}

static void encode_call(emit_walk *walk, const mach_insn *insn)
{
    const mach_site *site = mach_site_of(walk->function, insn);
    emit_note_call(walk, site);
    if (site->route == CALL_NEAR)
        note_branch(walk);
    if (site->route == CALL_NEAR)
        emit_note_near_call(walk, insn, 0);
    else if (site->route == CALL_ABSOLUTE && (insn->op == OP_BC || insn->op == OP_BALC))
        add_fixup(walk, (emit_fixup){walk->offset, site->symbol, 0, REFERENT_SYMBOL, {RELOC_PC26_S2}});
    else if (site->route == CALL_ABSOLUTE)
        add_fixup(walk, (emit_fixup){walk->offset, site->symbol, 0, REFERENT_SYMBOL, {RELOC_26}});
    else if (emit_has_call_hint(walk, insn, site))
        add_fixup(walk, (emit_fixup){walk->offset, site->symbol, 0, REFERENT_SYMBOL, {RELOC_JALR}});
}

static int32_t block_operand(emit_walk *walk, const mach_insn *insn)
{
    const mach_block *blocks = walk->function->blocks.items;
    int32_t offset = (int32_t)blocks[mach_reference_index(insn->reference)].offset;
    if (emit_is_distance(insn)) {
        reloc_type part = insn->modifier == MOD_DISTANCE_HI ? RELOC_HI16 : RELOC_LO16;
        return (int32_t)obj_reloc_part(part, offset - (int64_t)blocks[insn->immediate].offset);
    }
    if (isa_operand_at(insn->op, 0)->type != ISA_JUMP) {
        note_branch(walk);
        return offset - (int32_t)mach_relative_base(insn, walk->offset);
    }
    add_fixup(walk, (emit_fixup){walk->offset, 0, offset, REFERENT_START, {RELOC_26}});
    return 0;
}

/* The bits of an instruction that refers to something. */
static uint32_t encode_referring(emit_walk *walk, const mach_insn *insn)
{
    int64_t values[ISA_MAX_OPERANDS];
    reference_kind kind = mach_reference_kind(insn->reference);
    emit_operand_values(insn, 0, values);
    if (kind == REFERS_TO_SITE) {
        encode_call(walk, insn);
    } else if (kind != REFERS_TO_BLOCK) {
        add_fixup(walk, emit_modified_operand(walk, insn));
    } else {
        /* A branch may have a number besides its target, such as the bit that bbit0 tests. */
        emit_operand_values(insn, insn->immediate, values);
        values[isa_symbolic_operand(insn->op)] = block_operand(walk, insn);
    }
    return isa_encode(insn->op, values);
}

/* Where a row keeps each part of a machine instruction, if that is as simple as a shift.  Walking the operands of every
 * instruction would be several times slower, through mispredicted branches. */
typedef struct row_layout {
    uint16_t op; /* plus one; 0 for none yet */
    bool is_simple;
    uint8_t number_shift;
    uint32_t number_mask;
    uint32_t factors[1 + MACH_USES]; /* for def and the uses: the lowest bit of the field, or 0 */
} row_layout;

enum { REMEMBERED_LAYOUTS = 64 };

static row_layout find_layout(const mach_insn *insn)
{
    row_layout layout = {.op = (uint16_t)(insn->op + 1), .is_simple = true};
    unsigned next_use = 1 + ((insn->flags & MACH_TIED) != 0);
    for (const isa_use *use = isa_rows[insn->op].operands; *use; use++) {
        const isa_operand *operand = isa_operand_of(*use);
        bool is_register = operand->type == ISA_REGISTER;
        layout.is_simple &=
            operand->coding <= CODING_LAST_PLAIN && !operand->bias && !operand->scale &&
            (is_register ? (1U << operand->class & ALLOCATED_CLASSES) && operand->width == 5 && operand->mask
                         : !layout.number_mask);
        if (is_register && layout.is_simple) {
            layout.factors[*use & ISA_WRITTEN ? 0 : next_use++] = 1U << operand->shift;
        } else {
            layout.number_shift = operand->shift;
            layout.number_mask = operand->mask;
        }
    }
    return layout;
}

static uint32_t encode_plain(row_layout *layouts, const mach_insn *insn)
{
    row_layout *layout = &layouts[insn->op % REMEMBERED_LAYOUTS];
    if (layout->op != insn->op + 1)
        *layout = find_layout(insn);
    if (!layout->is_simple) {
        int64_t values[ISA_MAX_OPERANDS];
        emit_operand_values(insn, insn->immediate, values);
        return isa_encode(insn->op, values);
    }
    uint32_t bits = isa_rows[insn->op].bits | ((uint32_t)insn->immediate << layout->number_shift & layout->number_mask);
    bits |= (insn->def & REGISTER_NUMBER_MASK) * layout->factors[0];
    for (unsigned i = 0; i < MACH_USES; i++)
        bits |= (insn->uses[i] & REGISTER_NUMBER_MASK) * layout->factors[1 + i];
    return bits;
}

static void store_instruction(uint8_t *place, isa_op op, uint32_t bits, bool big_endian)
{
    if (isa_encoding(op) == ENCODING_STANDARD && big_endian) {
        store_integer(place, bits, 4, true);
    } else if (isa_encoding(op) == ENCODING_STANDARD) {
        store_integer(place, bits, 4, false);
    } else {
        for (unsigned i = 0; i < isa_size(op); i += 2)
            store_integer(place + i, bits >> 8 * (isa_size(op) - 2 - i), 2, big_endian);
    }
}

/* The parts of MIPS16's pools. */
static void encode_data(emit_walk *walk, uint8_t *bytes, const mach_insn *insn)
{
    const mach_function *function = walk->function;
    uint32_t value = insn->op == MACH_ALIGN ? isa_rows[OP_M16_NOP].bits
                     : insn->modifier       ? 0
                                            : (uint32_t)insn->immediate;
    if (insn->modifier)
        PUSH(function->arena, walk->code->fixups, emit_modified_operand(walk, insn));
    else if (insn->reference)
        value = function->blocks.items[mach_reference_index(insn->reference)].offset + 1 - walk->offset;
    unsigned size = mach_size_at(insn, walk->offset);
    store_integer(bytes + walk->offset, value, size, function->target->big_endian);
    walk->offset += size;
}

void emit_encode(emit_walk *walk, arena *kept)
{
    const mach_function *function = walk->function;
    uint8_t *bytes = arena_allocate(kept, function->code.size);
    register_set used = 0;
    row_layout layouts[REMEMBERED_LAYOUTS] = {{0}};
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (mach_is_pseudo(insn)) {
            if (insn->op == MACH_CFA || insn->op == MACH_SAVED || insn->op == MACH_RESTORED)
                emit_note_unwinding(walk, insn);
            else if (insn->op == MACH_ALIGN || insn->op == MACH_WORD)
                encode_data(walk, bytes, insn);
            continue;
        }
        uint32_t bits = insn->reference || insn->modifier ? encode_referring(walk, insn) : encode_plain(layouts, insn);
        store_instruction(bytes + walk->offset, insn->op, bits, function->target->big_endian);
        used |= BIT(insn->def) | BIT(insn->uses[0]) | BIT(insn->uses[1]) | BIT(insn->uses[2]);
        walk->offset += isa_size(insn->op);
    }
    walk->code->contents = bytes;
    walk->code->length = walk->offset;
    walk->code->used = used;
}
