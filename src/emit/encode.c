/* Encodes a finished function.  Branches within the function are resolved here.  Any other reference is recorded for
 * the join, as a fixup or as a near call. */
#include "emit/layouts.h"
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
    emit_note_call(walk, insn);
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

/* Where inline assembly may lie between, a distance has to wait until the assembler has laid out the function. */
static void leave_distance_open(emit_walk *walk, const mach_insn *insn, int32_t target)
{
    if (emit_is_distance(insn)) {
        uint32_t base = walk->function->blocks.items[insn->immediate].offset;
        uint8_t part = insn->modifier == MOD_DISTANCE_HI ? RELOC_HI16 : RELOC_LO16;
        add_fixup(walk, (emit_fixup){walk->offset, base, target, REFERENT_DISTANCE, {part}});
        return;
    }
    unsigned width = isa_operand_at(insn->op, isa_symbolic_operand(insn->op))->width;
    uint8_t type = width == 16 ? RELOC_PC16 : width == 21 ? RELOC_PC21_S2 : RELOC_PC26_S2;
    add_fixup(walk, (emit_fixup){walk->offset, 0, target, REFERENT_BRANCH, {type}});
}

static int32_t block_operand(emit_walk *walk, const mach_insn *insn)
{
    const mach_block *blocks = walk->function->blocks.items;
    int32_t offset = (int32_t)blocks[mach_reference_index(insn->reference)].offset;
    if (walk->code->statements.count && isa_operand_at(insn->op, 0)->type != ISA_JUMP) {
        leave_distance_open(walk, insn, offset);
        return 0;
    }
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

/* Notes what an instruction refers to, and returns the number that stands for it meanwhile. */
NEVER_INLINE static int32_t resolve(emit_walk *walk, const mach_insn *insn)
{
    reference_kind kind = mach_reference_kind(insn->reference);
    if (kind == REFERS_TO_BLOCK)
        return block_operand(walk, insn);
    if (kind == REFERS_TO_SITE)
        encode_call(walk, insn);
    else if (insn->modifier == MOD_NEAR)
        emit_note_near_call(walk, insn, 0);
    else
        add_fixup(walk, emit_modified_operand(walk, insn));
    return 0;
}

NEVER_INLINE static uint32_t encode_by_operands(const mach_insn *insn, int32_t number)
{
    int64_t values[ISA_MAX_OPERANDS];
    bool is_branch = mach_reference_kind(insn->reference) == REFERS_TO_BLOCK;
    /* A branch may have a number besides its target, such as the bit that bbit0 tests. */
    emit_operand_values(insn, is_branch ? insn->immediate : number, values);
    if (is_branch)
        values[isa_symbolic_operand(insn->op)] = number;
    return isa_encode(insn->op, values);
}

/* Returns the size. */
NEVER_INLINE static unsigned store_compressed(uint8_t *place, isa_op op, uint32_t bits, bool big_endian)
{
    for (unsigned i = 0; i < isa_size(op); i += 2)
        store_integer(place + i, bits >> 8 * (isa_size(op) - 2 - i), 2, big_endian);
    return isa_size(op);
}

/* The parts of MIPS16's pools and tables. */
static void encode_data(emit_walk *walk, uint8_t *bytes, const mach_insn *insn)
{
    const mach_function *function = walk->function;
    uint32_t value = insn->op == MACH_ALIGN ? isa_rows[OP_M16_NOP].bits
                     : insn->modifier       ? 0
                                            : (uint32_t)insn->immediate;
    if (insn->modifier)
        PUSH(function->arena, walk->code->fixups, emit_modified_operand(walk, insn));
    else if (insn->reference)
        value = (uint32_t)mach_block_distance(function, insn);
    unsigned size = mach_size_at(insn, walk->offset);
    store_integer(bytes + walk->offset, value, size, function->target->big_endian);
    walk->offset += size;
}

NEVER_INLINE static void encode_pseudo(emit_walk *walk, uint8_t *bytes, const mach_insn *insn)
{
    if (insn->op == MACH_CFA || insn->op == MACH_SAVED || insn->op == MACH_RESTORED)
        emit_note_unwinding(walk, insn);
    else if (mach_is_data(insn))
        encode_data(walk, bytes, insn);
    else if (insn->op == MACH_ASSEMBLY)
        walk->offset += mach_site_of(walk->function, insn)->most_bytes;
}

void emit_encode(emit_walk *walk, arena *kept, emit_layouts *layouts)
{
    const mach_function *function = walk->function;
    uint8_t *bytes = arena_allocate(kept, function->code.size);
    bool big_endian = function->target->big_endian;
    register_set used = 0;
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (mach_is_pseudo(insn)) {
            if (insn->op != MACH_LABEL)
                encode_pseudo(walk, bytes, insn);
            continue;
        }
        int32_t number = insn->reference | insn->modifier ? resolve(walk, insn) : insn->immediate;
        const row_layout *layout = emit_layout_of(layouts, insn);
        uint32_t bits =
            RARELY(!layout->is_simple) ? encode_by_operands(insn, number) : layout_encode(layout, insn, number);
        used |= BIT(insn->def) | BIT(insn->uses[0]) | BIT(insn->uses[1]) | BIT(insn->uses[2]);
        uint32_t offset = walk->offset;
        if (RARELY(layout->is_compressed)) {
            walk->offset += store_compressed(bytes + offset, insn->op, bits, big_endian);
        } else {
            walk->offset = offset + 4;
            store_integer32(bytes + offset, bits, big_endian);
        }
    }
    walk->code->contents = bytes;
    walk->code->length = walk->offset;
    walk->code->used = used;
}
