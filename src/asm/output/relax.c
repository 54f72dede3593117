/* Elastic instructions, whose form depends on how far their symbol is: far branches under --relax-branch, microMIPS
 * branches of two lengths, and MIPS16 instructions that may need extending.
 *
 * One function serves both to size each kind and to write it, so that the two cannot disagree. */
#include "asm/instructions/build.h"
#include "asm/output/finish.h"

typedef enum form { FORM_SHORT, FORM_LONG, FORM_SEQUENCE } form;

static const asm_elastic *elastic_of(const asm_tail_writer *writer)
{
    return &writer->fragment->elastic;
}

static void put(asm_tail_writer *writer, uint32_t bits, unsigned size)
{
    if (writer->bytes)
        asm_store_instruction(writer->bytes + writer->size, bits, size, isa_encoding(elastic_of(writer)->op),
                              writer->as->options.big_endian);
    writer->size += size;
}

static void put_row(asm_tail_writer *writer, isa_op op, int64_t first, int64_t second, int64_t third)
{
    put(writer, isa_encode(op, (int64_t[]){first, second, third}), isa_size(op));
}

/* Adds a fixup for what is put next.  It comes after all those of the section's text. */
static void refer_to(asm_tail_writer *writer, reloc_type type, asm_value value)
{
    asm_fragment *fragment = writer->fragment;
    if (!writer->bytes)
        return;
    asm_chain *last = fragment->chain;
    for (; last->next; last = last->next)
        asm_count_steps(writer->as, 1);
    type = obj_reloc_table[type].container == CONTAINER_WORD
               ? obj_reloc_variant(type, isa_encoding(fragment->elastic.op))
               : type;
    PUSH(writer->as->arena, last->fixups,
         (asm_fixup){fragment, value, fragment->size + writer->size, fragment->location, {(uint8_t)type}, .pic = true});
}

static void refer(asm_tail_writer *writer, reloc_type type)
{
    refer_to(writer, type, writer->fragment->value);
}

static uint64_t own_address(const asm_tail_writer *writer)
{
    return writer->fragment->address + writer->fragment->size;
}

/* The label of the same section that a fragment refers to, and the address that it means; or NULL. */
static const asm_symbol *find_local_target(const asm_tail_writer *writer, int64_t lag, uint64_t *address)
{
    asm_result target = asm_resolve(writer->as, writer->fragment->value);
    const asm_symbol *label = target.plus;
    if (!label || target.minus || target.unknown || label->kind != KIND_LABEL || label->binding == BIND_WEAK ||
        asm_section_of(label) != writer->fragment->chain->section)
        return NULL;
    bool is_ahead = label->fragment->round != writer->fragment->round;
    *address = asm_address_with_mode(label) + (uint64_t)target.number + (uint64_t)(is_ahead ? lag : 0);
    return label;
}

/* Records the form that the addresses call for, and returns the one to use. */
static form settle_form(const asm_tail_writer *writer, form wanted)
{
    asm_elastic *elastic = &writer->fragment->elastic;
    if (!writer->bytes)
        elastic->form = (uint8_t)(elastic->only_grows ? MAX(wanted, elastic->form) : wanted);
    return elastic->form;
}

static void warn_of_jump(const asm_tail_writer *writer)
{
    if (writer->bytes)
        asm_warn(writer->as, writer->fragment->location, "the branch is out of range, and becomes a jump");
}

/* Loads the target from the GOT into $at, by rows of the fragment's encoding. */
static void load_target(asm_tail_writer *writer, const isa_op loads[2], const isa_op adds[2])
{
    const asm_elastic *elastic = elastic_of(writer);
    bool wide = abi_has_wide_pointers(writer->as->options.abi);
    refer(writer, RELOC_GOT16);
    put_row(writer, loads[wide], elastic->at, 0, REG_GP);
    if (elastic->load_delays)
        put(writer, 0, 4);
    refer(writer, RELOC_LO16);
    put_row(writer, adds[wide], elastic->at, elastic->at, 0);
}

static uint32_t opposite_branch(uint32_t bits)
{
    enum { REGIMM = 1, COP1 = 17, COP2 = 18, LWC2 = 50 };
    unsigned major = bits >> 26;
    if (major == COP1 && (bits >> 21 & 31) != 8) /* MSA */
        return bits ^ 1U << 23;
    if (major == REGIMM || (major >= COP1 - 1 && major <= COP2 + 1))
        return bits ^ 1U << 16;
    return bits ^ (major >= LWC2 ? 1U << 29 : 1U << 26); /* Octeon's tests of a bit, or the rest */
}

static void write_standard_branch(asm_tail_writer *writer, int64_t lag)
{
    enum { LINK_BIT = 1 << 20 };
    const asm_elastic *elastic = elastic_of(writer);
    uint64_t target;
    bool is_far =
        !find_local_target(writer, lag, &target) || !fits_signed((int64_t)(target - own_address(writer) - 4), 18);
    if (settle_form(writer, is_far ? FORM_SEQUENCE : FORM_SHORT) == FORM_SHORT) {
        refer(writer, RELOC_PC16);
        put(writer, elastic->bits, 4);
        return;
    }
    warn_of_jump(writer);
    bool links = isa_has(elastic->op, ISA_CALLS);
    uint32_t jump_length = !elastic->pic ? 1 : elastic->load_delays ? 4 : 3;
    uint32_t unlinked = links ? elastic->bits & ~(uint32_t)LINK_BIT : elastic->bits;
    if (isa_has(elastic->op, ISA_LIKELY)) { /* over a branch that skips the jump and its slot */
        put(writer, unlinked | 3, 4);
        put(writer, 0, 4);
        put_row(writer, OP_BEQL, REG_ZERO, REG_ZERO, (int64_t)4 * (jump_length + 2));
        put(writer, 0, 4);
    } else if (isa_has(elastic->op, ISA_BRANCHES)) {
        put(writer, opposite_branch(unlinked) | (jump_length + 1), 4);
        put(writer, 0, 4);
    }
    if (elastic->pic) {
        load_target(writer, (isa_op[]){OP_LW, OP_LD}, (isa_op[]){OP_ADDIU, OP_DADDIU});
        put_row(writer, links ? OP_JALR : OP_JR, links ? REG_RA : elastic->at, elastic->at, 0);
    } else {
        refer(writer, RELOC_26);
        put_row(writer, links ? OP_JAL : OP_J, 0, 0, 0);
    }
}

static void put_micromips_nop(asm_tail_writer *writer, bool is_long)
{
    if (is_long || elastic_of(writer)->insn32)
        put(writer, 0, 4);
    else
        put(writer, MICROMIPS_SHORT_NOP, 2);
}

/* The 32-bit form of a microMIPS branch. */
static uint32_t long_branch(const asm_elastic *elastic)
{
    int64_t values[ISA_MAX_OPERANDS] = {0};
    if (isa_size(elastic->op) == 4)
        return elastic->bits;
    isa_match(elastic->op, elastic->bits, values);
    bool on_nonzero = isa_rows[elastic->op].mnemonic[1] == 'n';
    return isa_rows[on_nonzero ? OP_MM_BNE : OP_MM_BEQ].bits | (uint32_t)values[0] << 16;
}

static uint32_t opposite_micromips_branch(uint32_t bits, bool links)
{
    enum { POOL32I = 0x10, POOL32D = 0x20, LINK_AND_SHORT_SLOT = 1 << 21 | 1 << 25 };
    if (bits >> 26 != POOL32I)
        return bits ^ (bits >> 26 == POOL32D ? 1U << 23 : 1U << 29); /* MSA, or beq and bne */
    if (!links && bits & 1U << 25)                                   /* a coprocessor's */
        return bits ^ 1U << 21;
    return (bits ^ 1U << 22) & ~(uint32_t)(links ? LINK_AND_SHORT_SLOT : 0);
}

static void write_micromips_jump(asm_tail_writer *writer)
{
    const asm_elastic *elastic = elastic_of(writer);
    bool links = isa_has(elastic->op, ISA_CALLS);
    bool fills_slot = elastic->owns_slot || !isa_has(elastic->op, ISA_DELAY_SLOT);
    bool short_slot = isa_has(elastic->op, ISA_SHORT_SLOT);
    if (!elastic->pic) {
        refer(writer, RELOC_26);
        put_row(writer, !links ? OP_MM_J : short_slot ? OP_MM_JALS : OP_MM_JAL, 0, 0, 0);
    } else {
        load_target(writer, (isa_op[]){OP_MM_LW, OP_MM_LD}, (isa_op[]){OP_MM_ADDIU, OP_MM_DADDIU});
        if (elastic->insn32)
            put_row(writer, OP_MM_JALR, links ? REG_RA : REG_ZERO, elastic->at, 0);
        else
            put_row(writer,
                    links        ? (short_slot ? OP_MM_JALRS16 : OP_MM_JALR16)
                    : fills_slot ? OP_MM_JRC
                                 : OP_MM_JR16,
                    elastic->at, 0, 0);
        fills_slot &= links || elastic->insn32;
    }
    if (fills_slot)
        put_micromips_nop(writer, links && !short_slot);
}

static void write_micromips_sequence(asm_tail_writer *writer)
{
    const asm_elastic *elastic = elastic_of(writer);
    warn_of_jump(writer);
    if (isa_has(elastic->op, ISA_BRANCHES) && !elastic->always_taken) {
        if (writer->bytes) {
            asm_symbol *end = asm_new_skip_label(writer->as);
            end->kind = KIND_LABEL;
            end->fragment = writer->fragment->next;
            refer_to(writer, RELOC_PC16, (asm_value){end, 0});
        }
        put(writer, opposite_micromips_branch(long_branch(elastic), isa_has(elastic->op, ISA_CALLS)), 4);
        if (isa_has(elastic->op, ISA_DELAY_SLOT))
            put_micromips_nop(writer, false);
    }
    write_micromips_jump(writer);
}

static void write_micromips_branch(asm_tail_writer *writer, int64_t lag)
{
    const asm_elastic *elastic = elastic_of(writer);
    const isa_operand *operand = isa_operand_at(elastic->op, isa_symbolic_operand(elastic->op));
    uint64_t target = 0;
    bool is_local = find_local_target(writer, lag, &target);
    int64_t distance = (int64_t)((target & ~(uint64_t)1) - own_address(writer));
    form wanted = FORM_LONG;
    if (is_local && isa_size(elastic->op) == 2 && !elastic->takes_long_form &&
        fits_signed(distance - 2, operand->width + 1))
        wanted = FORM_SHORT;
    else if (elastic->may_jump && !(is_local && fits_signed(distance - 4, 17)))
        wanted = FORM_SEQUENCE;

    form form = settle_form(writer, wanted);
    if (form == FORM_SEQUENCE) {
        write_micromips_sequence(writer);
        return;
    }
    refer(writer, form == FORM_LONG     ? RELOC_PC16
                  : operand->width == 7 ? RELOC_MICROMIPS_PC7_S1
                                        : RELOC_MICROMIPS_PC10_S1);
    put(writer, form == FORM_LONG ? long_branch(elastic) : elastic->bits, form == FORM_LONG ? 4 : 2);
    if (elastic->owns_slot)
        put_micromips_nop(writer, isa_has(elastic->op, ISA_LONG_SLOT));
}

/* A MIPS16 instruction with its operands, one of which layout decides. */
typedef struct extendable {
    isa_op short_op; /* the next is its extended form */
    int64_t values[ISA_MAX_OPERANDS];
    unsigned index;
    const isa_operand *operand;
    const asm_symbol *label;
    bool has_value; /* otherwise only the linker knows it */
} extendable;

static void find_value(const asm_tail_writer *writer, extendable *insn, int64_t lag)
{
    const asm_elastic *elastic = elastic_of(writer);
    if (insn->operand->type == ISA_INTEGER) {
        asm_result result = asm_evaluate(writer->as, writer->fragment->value);
        insn->has_value = asm_is_constant(result);
        insn->values[insn->index] = result.number;
        return;
    }
    uint64_t target = 0;
    insn->label = find_local_target(writer, lag, &target);
    insn->has_value = insn->label && !asm_is_overridable(insn->label);
    uint64_t origin = (own_address(writer) - elastic->in_slot_of) & ~low_mask(insn->operand->alignment);
    if (insn->operand->type == ISA_BRANCH) {
        origin = own_address(writer) + MAX(writer->fragment->tail_size, 2);
        target &= ~(uint64_t)1;
    }
    insn->values[insn->index] = (int64_t)(target - origin);
}

static bool fits(const extendable *insn, isa_op op)
{
    return insn->has_value && isa_operand_accepts(isa_operand_at(op, insn->index), insn->values, insn->index);
}

/* Loads or adds what is too far from the PC by its absolute address. */
static void write_mips16_sequence(asm_tail_writer *writer, const extendable *insn)
{
    int64_t reg = insn->values[0];
    isa_op op = insn->short_op;
    if (writer->bytes && (elastic_of(writer)->no_macros || elastic_of(writer)->in_slot_of))
        asm_warn(writer->as, writer->fragment->location, "this becomes several instructions");
    refer(writer, RELOC_HI16);
    put_row(writer, elastic_of(writer)->has_lui ? OP_M16_LUI : OP_M16_LI_X, reg, 0, 0);
    if (!elastic_of(writer)->has_lui)
        put_row(writer, OP_M16_SLL_X, reg, reg, 16);
    refer(writer, RELOC_LO16);
    isa_op last = op == OP_M16_LA         ? OP_M16_ADDIU2_X
                  : op == OP_M16_DLA      ? OP_M16_DADDIU2_X
                  : op == OP_M16_LW_LABEL ? OP_M16_LW_X
                                          : OP_M16_LD_X;
    put_row(writer, last, reg, 0, reg);
}

static const char *check_mips16(const asm_tail_writer *writer, const extendable *insn, isa_op op)
{
    bool is_branch = insn->operand->type == ISA_BRANCH;
    if (!insn->has_value && !is_branch)
        return "no relocation suits this operand";
    if (!insn->has_value)
        return op == insn->short_op ? "this target needs an extended instruction" : NULL;
    if (is_branch && insn->label->encoding != ENCODING_MIPS16 && !writer->as->options.ignore_branch_mode)
        return "the target is in another encoding";
    if (is_branch && asm_resolve(writer->as, writer->fragment->value).number & 1)
        return "the target is misaligned";
    if (!fits(insn, op))
        return op == insn->short_op ? "this value needs an extended instruction" : "the value is out of range";
    return NULL;
}

/* A branch's target.  An address that is a plain number gets a symbol, since the field may not hold it. */
static asm_value named_target(const asm_tail_writer *writer)
{
    asm_value target = writer->fragment->value;
    if (target.symbol)
        return target;
    asm_symbol *symbol = asm_hidden_symbol(writer->as, ASM_NAMELESS);
    asm_set_value(writer->as, symbol, target);
    return (asm_value){symbol, 0};
}

static form choose_mips16_form(const asm_tail_writer *writer, const extendable *insn)
{
    const asm_elastic *elastic = elastic_of(writer);
    if (elastic->forced_size)
        return elastic->forced_size == 2 ? FORM_SHORT : FORM_LONG;
    if (fits(insn, insn->short_op) && !elastic->takes_long_form)
        return FORM_SHORT;
    bool may_be_absolute = insn->operand->type == ISA_PC_OFFSET && elastic->sym32 &&
                           (!elastic->pic || asm_is_constant(asm_evaluate(writer->as, writer->fragment->value)));
    return may_be_absolute && !fits(insn, insn->short_op + 1) ? FORM_SEQUENCE : FORM_LONG;
}

static void write_mips16(asm_tail_writer *writer, int64_t lag)
{
    const asm_elastic *elastic = elastic_of(writer);
    extendable insn = {.short_op = elastic->op - (isa_size(elastic->op) == 4),
                       .index = asm_elastic_operand(elastic->op)};
    insn.operand = isa_operand_at(insn.short_op, insn.index);
    isa_match(elastic->op, elastic->bits, insn.values);
    find_value(writer, &insn, lag);
    form form = settle_form(writer, choose_mips16_form(writer, &insn));
    if (form == FORM_SEQUENCE) {
        write_mips16_sequence(writer, &insn);
        return;
    }
    isa_op op = insn.short_op + (form == FORM_LONG);
    const char *problem = writer->bytes ? check_mips16(writer, &insn, op) : NULL;
    if (problem)
        asm_error(writer->as, writer->fragment->location, "%s", problem);
    else if (!insn.has_value && writer->bytes)
        refer_to(writer, RELOC_PC16, named_target(writer));
    if (writer->bytes && form == FORM_LONG && elastic->in_slot_of)
        asm_warn(writer->as, writer->fragment->location, "this delay slot needs an instruction of 16 bits");
    if (problem || !insn.has_value)
        insn.values[insn.index] = isa_operand_at(op, insn.index)->min > 0;
    put(writer, isa_encode(op, insn.values), isa_size(op));
}

void asm_write_elastic(asm_tail_writer *writer, int64_t lag)
{
    asm_tail tail = writer->fragment->tail;
    (tail == TAIL_BRANCH   ? write_standard_branch
     : tail == TAIL_MIPS16 ? write_mips16
                           : write_micromips_branch)(writer, lag);
}
