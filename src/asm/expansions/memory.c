/* Expands loads and stores of any address, of register pairs, and of unaligned data. */
#include "asm/expansions/expand.h"

/* A load or store whose offset and base are yet to be chosen. */
typedef struct access {
    asm_instance instance;
    unsigned offset_index, offset_bits; /* without an offset: the index of the base, and 0 */
    unsigned base, temporary;
    bool borrows_target; /* its temporary is the register that it loads */
} access;

static asm_operand plain(int64_t number)
{
    return (asm_operand){.value = asm_number(number)};
}

static asm_operand moved(asm_operand offset, int64_t distance)
{
    offset.value = asm_plus(offset.value, distance);
    return offset;
}

/* What is left of a number without the part that a signed field of so many bits holds. */
static int64_t high_part(int64_t number, unsigned bits)
{
    return bits ? (int64_t)((uint64_t)number - (uint64_t)sign_extend((uint64_t)number, bits)) : number;
}

bool asm_is_short_offset(asm_operand offset, int extra, unsigned bits)
{
    reloc_type type = offset.types[0];
    if (bits == 16 && type && (!extra || type == RELOC_GPREL16 || type == RELOC_LITERAL))
        return true;
    return !offset.value.symbol && !high_part(offset.value.number, bits) &&
           !high_part(asm_plus(offset.value, extra).number, bits);
}

static void expect_reachable(assembler *as, asm_value address)
{
    asm_expect_simple(as, address);
    if (!asm_has_wide_addresses(as) && !fits_signed(address.number, 32))
        asm_fail(as, as->statement, "%#llx has more than 32 bits", (unsigned long long)address.number);
}

static void perform(assembler *as, const access *access, asm_operand offset, unsigned base)
{
    asm_instance instance = access->instance;
    unsigned index = access->offset_index;
    instance.values[index] = 0;
    instance.values[index + (access->offset_bits != 0)] = base;
    asm_build_instance(as, instance, index, access->offset_bits ? offset : plain(base));
}

/* Adds the base to the temporary, and goes through that. */
static void perform_with_base(assembler *as, const access *access, asm_operand offset)
{
    if (access->base)
        asm_add_address(as, access->temporary, access->temporary, access->base);
    perform(as, access, offset, access->temporary);
}

static void access_constant(assembler *as, const access *access, int64_t address)
{
    int64_t high = high_part(address, access->offset_bits ? access->offset_bits : 16);
    int64_t low = (int64_t)((uint64_t)address - (uint64_t)high);
    asm_load_constant(as, access->temporary, high, asm_has_wide_addresses(as));
    if (access->base)
        asm_add_address(as, access->temporary, access->temporary, access->base);
    if (!access->offset_bits && low)
        asm_add_offset(as, access->temporary, access->temporary, plain(low));
    perform(as, access, plain(low), access->temporary);
}

static void access_absolute(assembler *as, const access *access, asm_value address)
{
    bool may_be_small = asm_is_small_data(as, address, false);
    if (may_be_small) {
        asm_begin_choice(as, address.symbol);
        if (access->base)
            asm_add_address(as, access->temporary, access->base, as->gp.reg);
        perform(as, access, asm_under(RELOC_GPREL16, address), access->base ? access->temporary : as->gp.reg);
        asm_begin_second(as);
    }
    asm_load_upper_address(as, access->temporary, address, access->base);
    perform(as, access, asm_under(RELOC_LO16, address), access->temporary);
    if (may_be_small)
        asm_end_choice(as);
}

static void access_through_got(assembler *as, const access *access, asm_value address)
{
    bool is_new = asm_is_new_abi(as);
    if (!is_new || as->options.xgot)
        asm_expect_near(as, address, 0);
    if (!is_new) {
        asm_load_old_abi_symbol(as, access->temporary, address.symbol);
        perform_with_base(as, access, plain(address.number));
        return;
    }
    if (as->options.xgot) {
        asm_begin_choice(as, address.symbol);
        asm_load_far_got(as, access->temporary, RELOC_GOT_HI16, (asm_value){address.symbol, 0});
        perform_with_base(as, access, plain(address.number));
        asm_begin_second(as);
    }
    asm_load_got(as, access->temporary, RELOC_GOT_PAGE, address);
    perform_with_base(as, access, asm_under(RELOC_GOT_OFST, address));
    if (as->options.xgot)
        asm_end_choice(as);
}

static void expand_access(assembler *as, access *access, asm_operand address)
{
    if (asm_is_short_offset(address, 0, access->offset_bits)) {
        perform(as, access, address, access->base);
        return;
    }
    if (!access->borrows_target)
        access->temporary = asm_use_at(as);
    if (asm_is_short_offset(address, 0, 16)) {
        asm_add_offset(as, access->temporary, access->base, address);
        perform(as, access, plain(0), access->temporary);
        return;
    }
    expect_reachable(as, address.value);
    if (!address.value.symbol) {
        access_constant(as, access, address.value.number);
    } else if (access->offset_bits != 16) {
        asm_load_address(as, access->temporary, address.value);
        perform_with_base(as, access, plain(0));
    } else if (as->options.pic) {
        access_through_got(as, access, address.value);
    } else {
        access_absolute(as, access, address.value);
    }
}

/* A load may build the address in a register that it overwrites, unless that is its base.  GNU as does so for all
 * but EVA's plain loads. */
static void choose_temporary(access *access)
{
    const asm_instance *instance = &access->instance;
    const isa_row *row = &isa_rows[instance->op];
    bool loads_pair = asm_is_named(instance->op, "lwp") || asm_is_named(instance->op, "ldp");
    if (row->features & ASE_EVA && access->offset_bits)
        return;
    for (unsigned i = 0; i < access->offset_index && !access->borrows_target; i++) {
        const isa_operand *operand = isa_operand_of(row->operands[i]);
        access->temporary = (unsigned)instance->values[i] + loads_pair;
        access->borrows_target = operand->type == ISA_REGISTER && operand->class == ISA_GPR &&
                                 (row->operands[i] & (ISA_READ | ISA_WRITTEN)) == ISA_WRITTEN &&
                                 access->temporary != REG_ZERO && access->temporary != access->base &&
                                 access->temporary <= REG_RA;
    }
}

void asm_expand_access(assembler *as, const asm_instance *instance)
{
    unsigned index = instance->symbolic_index;
    access access = {.instance = *instance,
                     .offset_index = index,
                     .offset_bits = isa_operand_at(instance->op, index)->width,
                     .base = (unsigned)instance->values[index + 1]};
    asm_operand address = *instance->symbolic;
    if (!address.value.symbol && !asm_has_wide_addresses(as))
        address.value.number = asm_narrow(address.value.number);
    choose_temporary(&access);
    asm_begin_expansion(as);
    expand_access(as, &access, address);
    asm_end_expansion(as);
}

void asm_expand_indirect(assembler *as, const asm_pseudo *pseudo)
{
    int64_t values[] = {pseudo->regs[0], pseudo->regs[1], 0};
    access access = {.offset_index = pseudo->register_count, .base = pseudo->base};
    if (!asm_find_form(as, pseudo->name, values, pseudo->register_count + 1, false, &access.instance))
        asm_fail(as, as->statement, "these operands do not suit '%s'", pseudo->name);
    choose_temporary(&access);
    expand_access(as, &access, pseudo->address);
}

void asm_build_frame_access(assembler *as, isa_op op, unsigned reg, int64_t offset, unsigned base)
{
    offset = asm_has_wide_addresses(as) ? offset : asm_narrow(offset);
    if (!fits_signed(offset, 32))
        asm_fail(as, as->statement, "the offset has more than 32 bits");
    if (!fits_signed(offset, 16)) {
        unsigned at = asm_use_at(as);
        asm_build_with(as, OP_LUI, at, 0, asm_under(RELOC_HI16, asm_number(offset)));
        asm_add_address(as, at, at, base);
        base = at;
    }
    asm_build_with(as, op, reg, base, plain(offset));
}

void asm_build_pair(assembler *as, isa_op op, unsigned reg, asm_operand offset, unsigned base)
{
    /* The even FP register holds the low word in either byte order. */
    bool odd_first = as->options.big_endian && (op == OP_LWC1 || op == OP_SWC1);
    bool keeps_base = op == OP_LW && reg == base;
    for (unsigned step = 0; step < 2; step++) {
        unsigned word = step ^ keeps_base;
        asm_build_with(as, op, (reg + (word ^ odd_first)) % 32, base, moved(offset, (int64_t)4 * word));
    }
}

/* Adds any base to $at, and goes through that. */
static void build_pair_from_at(assembler *as, const asm_pseudo *pseudo, asm_operand offset, bool adds_base)
{
    if (adds_base && pseudo->base)
        asm_add_address(as, as->mode.at, pseudo->base, as->mode.at);
    asm_build_pair(as, pseudo->op, pseudo->regs[0], offset, as->mode.at);
}

static void pair_absolute(assembler *as, const asm_pseudo *pseudo)
{
    asm_value address = pseudo->address.value;
    unsigned at = asm_use_at(as);
    bool straddles = high_part(address.number, 16) != high_part(asm_plus(address, 4).number, 16);
    bool may_be_small = asm_is_small_data(as, address, false);
    if (may_be_small) {
        asm_begin_choice(as, address.symbol);
        if (pseudo->base)
            asm_add_address(as, at, pseudo->base, as->gp.reg);
        asm_build_pair(as, pseudo->op, pseudo->regs[0], asm_under(RELOC_GPREL16, address),
                       pseudo->base ? at : as->gp.reg);
        asm_begin_second(as);
    }
    if (straddles)
        asm_load_address(as, at, address);
    else
        asm_build_with(as, OP_LUI, at, 0, asm_under(RELOC_HI16, address));
    build_pair_from_at(as, pseudo, straddles ? plain(0) : asm_under(RELOC_LO16, address), true);
    if (may_be_small)
        asm_end_choice(as);
}

static void pair_through_got(assembler *as, const asm_pseudo *pseudo)
{
    asm_value address = pseudo->address.value;
    unsigned at = asm_use_at(as);
    bool is_large = as->options.xgot;
    bool gp_is_late = asm_gp_is_late(as);
    asm_expect_near(as, address, 4);
    if (!is_large) {
        asm_load_entry_or_page(as, at, address);
        asm_build_load_delay(as);
        if (pseudo->base)
            asm_add_address(as, at, pseudo->base, at);
    }
    asm_begin_choice(as, address.symbol);
    if (is_large) {
        asm_load_far_got(as, at, RELOC_GOT_HI16, (asm_value){address.symbol, 0});
        asm_build_load_delay(as);
    }
    build_pair_from_at(as, pseudo, plain(address.number), is_large);
    asm_begin_second(as);
    if (is_large) {
        if (gp_is_late)
            asm_build_nop(as);
        asm_load_got(as, at, RELOC_GOT16, address);
        asm_build_load_delay(as);
    }
    build_pair_from_at(as, pseudo, asm_under(RELOC_LO16, address), is_large);
    asm_end_choice(as);
}

void asm_expand_register_pair(assembler *as, const asm_pseudo *pseudo)
{
    if (asm_is_short_offset(pseudo->address, 4, 16)) {
        asm_build_pair(as, pseudo->op, pseudo->regs[0], pseudo->address, pseudo->base);
    } else if (asm_is_short_offset(pseudo->address, 0, 16)) {
        asm_add_offset(as, asm_use_at(as), pseudo->base, pseudo->address);
        build_pair_from_at(as, pseudo, plain(0), false);
    } else {
        expect_reachable(as, pseudo->address.value);
        (as->options.pic && pseudo->address.value.symbol ? pair_through_got : pair_absolute)(as, pseudo);
    }
}

void asm_expand_float_pair(assembler *as, const asm_pseudo *pseudo)
{
    asm_expand_register_pair(as, pseudo);
}

/* Makes an address one whose `extra` further bytes a field also reaches.  Returns whether that took $at as its base. */
static bool bring_near(assembler *as, asm_pseudo *pseudo, int extra, unsigned bits)
{
    if (asm_is_short_offset(pseudo->address, extra, bits))
        return false;
    unsigned at = asm_use_at(as);
    if (asm_is_short_offset(pseudo->address, 0, 16)) {
        asm_add_offset(as, at, pseudo->base, pseudo->address);
    } else {
        asm_load_address(as, at, pseudo->address.value);
        if (pseudo->base)
            asm_add_address(as, at, at, pseudo->base);
    }
    pseudo->address = plain(0);
    pseudo->base = at;
    return true;
}

/* Release 6 has no partial accesses, but its plain ones take any address. */
static bool expand_plainly(assembler *as, const asm_pseudo *pseudo, isa_op op)
{
    if (!(as->machine & NEEDS_R6))
        return false;
    access access = {.instance = {.op = op, .values = {pseudo->regs[0]}},
                     .offset_index = 1,
                     .offset_bits = 16,
                     .base = pseudo->base};
    choose_temporary(&access);
    expand_access(as, &access, pseudo->address);
    return true;
}

void asm_expand_unaligned(assembler *as, const asm_pseudo *given)
{
    asm_pseudo pseudo = *given;
    bool loads = isa_has(pseudo.op, ISA_LOADS);
    bool wide = pseudo.variant & WIDE;
    if (expand_plainly(as, given, wide ? (loads ? OP_LD : OP_SD) : (loads ? OP_LW : OP_SW)))
        return;
    int last = wide ? 7 : 3;
    bool is_far = bring_near(as, &pseudo, last, as->encoding == ENCODING_MICROMIPS ? 12 : 16);
    unsigned reg = loads && !is_far && pseudo.regs[0] == pseudo.base ? asm_use_at(as) : pseudo.regs[0];
    isa_op right = wide ? (loads ? OP_LDR : OP_SDR) : (loads ? OP_LWR : OP_SWR);
    asm_build_with(as, pseudo.op, reg, pseudo.base, moved(pseudo.address, as->options.big_endian ? 0 : last));
    asm_build_with(as, right, reg, pseudo.base, moved(pseudo.address, as->options.big_endian ? last : 0));
    if (reg != pseudo.regs[0]) {
        asm_build_load_delay(as);
        asm_build_move(as, pseudo.regs[0], reg);
    }
}

void asm_expand_unaligned_half(assembler *as, const asm_pseudo *given)
{
    asm_pseudo pseudo = *given;
    if (expand_plainly(as, given, pseudo.op == OP_SB ? OP_SH : pseudo.op == OP_LB ? OP_LH : OP_LHU))
        return;
    bool is_far = bring_near(as, &pseudo, 1, 16);
    unsigned reg = pseudo.regs[0];
    unsigned at = asm_use_at(as);
    asm_operand high_byte = moved(pseudo.address, !as->options.big_endian);
    asm_operand low_byte = moved(pseudo.address, as->options.big_endian);
    /* With the address in $at, the register itself has to hold the high byte, and a store must then restore it. */
    unsigned high = is_far ? reg : at;
    if (pseudo.op == OP_SB) {
        asm_build_with(as, OP_SB, reg, pseudo.base, low_byte);
        asm_build(as, OP_SRL, high, reg, 8);
        asm_build_with(as, OP_SB, high, pseudo.base, high_byte);
        if (!is_far)
            return;
    } else {
        asm_build_with(as, pseudo.op, high, pseudo.base, high_byte);
    }
    asm_build_with(as, OP_LBU, is_far ? at : reg, pseudo.base, low_byte);
    asm_build(as, OP_SLL, high, high, 8);
    asm_build(as, OP_OR, reg, reg, at);
}
