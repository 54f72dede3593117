/* Expands the macro instructions that load an integer or a floating-point number. */
#include "asm/expansions/expand.h"

int64_t asm_narrow(int64_t number)
{
    return number >> 32 == 0 || number >> 32 == -1 ? sign_extend((uint64_t)number, 32) : number;
}

static void load_word(assembler *as, unsigned reg, int64_t number)
{
    if (fits_signed(number, 16)) {
        asm_build(as, OP_ADDIU, reg, REG_ZERO, number);
    } else if (fits_unsigned((uint64_t)number, 16)) {
        asm_build(as, OP_ORI, reg, REG_ZERO, number);
    } else {
        asm_build(as, OP_LUI, reg, number >> 16 & 0xffff, 0);
        if (number & 0xffff)
            asm_build(as, OP_ORI, reg, reg, number & 0xffff);
    }
}

/* Loads a number of more than 32 bits if it is a shifted halfword or a run of ones. */
static bool load_pattern(assembler *as, unsigned reg, uint64_t bits)
{
    unsigned above = leading_zeros(bits);
    unsigned below = trailing_zeros(bits);
    if (above + below >= 48) {
        asm_build(as, OP_ORI, reg, REG_ZERO, (int64_t)(bits >> (48 - above)));
        asm_build_shift(as, OP_DSLL, reg, reg, 48 - above);
        return true;
    }
    if (!above || count_ones(bits) != 64 - above - below)
        return false;
    asm_build(as, OP_ADDIU, reg, REG_ZERO, -1);
    if (below)
        asm_build_shift(as, OP_DSLL, reg, reg, below + above);
    asm_build_shift(as, OP_DSRL, reg, reg, above);
    return true;
}

static void load_doubleword(assembler *as, unsigned reg, uint64_t bits)
{
    if (bits == UINT32_MAX) {
        asm_build(as, OP_LUI, reg, 0xffff, 0);
        asm_build_shift(as, OP_DSRL, reg, reg, 32);
        return;
    }
    bool has_high_word = bits >> 32;
    if (has_high_word && load_pattern(as, reg, bits))
        return;
    if (has_high_word)
        load_word(as, reg, sign_extend(bits >> 32, 32));
    int64_t middle = (int64_t)(bits >> 16 & 0xffff);
    if (has_high_word)
        asm_build_shift(as, OP_DSLL, reg, reg, middle ? 16 : 32);
    if (middle) {
        asm_build(as, OP_ORI, reg, has_high_word ? reg : REG_ZERO, middle);
        asm_build_shift(as, OP_DSLL, reg, reg, 16);
    }
    if (bits & 0xffff)
        asm_build(as, OP_ORI, reg, reg, (int64_t)(bits & 0xffff));
}

void asm_load_constant(assembler *as, unsigned reg, int64_t number, bool wide)
{
    number = wide ? number : asm_narrow(number);
    if (fits_signed(number, 32))
        load_word(as, reg, number);
    else if (wide && asm_has_wide_gprs(as))
        load_doubleword(as, reg, (uint64_t)number);
    else
        asm_fail(as, as->statement, "%#llx has more than 32 bits", (unsigned long long)number);
}

void asm_expand_constant(assembler *as, const asm_pseudo *pseudo)
{
    asm_load_constant(as, pseudo->regs[0], pseudo->number, pseudo->variant & WIDE);
}

/* Whether one instruction loads a word. */
static bool is_simple_word(uint64_t bits)
{
    return !(bits & 0xffff) || !(bits & 0xffff0000);
}

static bool is_simple_double(const assembler *as, uint64_t bits)
{
    return !as->options.no_float_construction && is_simple_word(bits) && is_simple_word(bits >> 32);
}

/* Puts a number into a section of constants, and returns its address. */
static asm_value add_literal(assembler *as, const char *section, uint64_t bits, unsigned size)
{
    asm_chain *resume = as->chain;
    uint32_t index = asm_section_named(as, section);
    if (index == resume->section)
        asm_fail(as, as->statement, "this keeps its number in %s, so it cannot be there itself", section);
    asm_switch_to(as, asm_chain_of(as, index, 0));
    asm_align(as, trailing_zeros(size), asm_default_filler(as), 0);
    asm_current_section(as)->alignment = MAX(asm_current_section(as)->alignment, 16);
    asm_value address = {as->sections->starts.items[index], (int64_t)asm_place_address(asm_current_place(as))};
    if (as->fragment->run != as->chain->first) {
        address = (asm_value){asm_hidden_symbol(as, ASM_NAMELESS), 0};
        asm_place_symbol(as, address.symbol);
    }
    asm_put_integer(as, bits, size);
    asm_switch_to(as, resume);
    return address;
}

/* Puts a double into .rodata, and all but the low half of its address into $at. */
static asm_operand reach_double(assembler *as, uint64_t bits)
{
    asm_value address = add_literal(as, ".rodata", bits, 8);
    if (as->options.pic)
        asm_load_got(as, asm_use_at(as), RELOC_GOT16, address);
    else
        asm_build_with(as, OP_LUI, asm_use_at(as), 0, asm_under(RELOC_HI16, address));
    return asm_under(RELOC_LO16, address);
}

static void construct_in_pair(assembler *as, unsigned first, uint64_t bits)
{
    unsigned high = first + !as->options.big_endian;
    unsigned low = first + as->options.big_endian;
    if (high <= REG_RA)
        asm_load_constant(as, high, (int64_t)(bits >> 32), false);
    if (low <= REG_RA && (uint32_t)bits)
        asm_load_constant(as, low, (uint32_t)bits, false);
    else if (low <= REG_RA)
        asm_build_move(as, low, REG_ZERO);
}

void asm_expand_float_to_gpr(assembler *as, const asm_pseudo *pseudo)
{
    unsigned reg = pseudo->regs[0];
    uint64_t bits = (uint64_t)pseudo->number;
    bool is_double = pseudo->variant & WIDE;
    if (!is_double || (is_simple_double(as, bits) && asm_has_wide_gprs(as))) {
        asm_load_constant(as, reg, pseudo->number, is_double);
    } else if (is_simple_double(as, bits)) {
        construct_in_pair(as, reg, bits);
    } else {
        asm_operand offset = reach_double(as, bits);
        asm_build_with(as, asm_has_wide_gprs(as) ? OP_LD : OP_LW, reg, as->mode.at, offset);
        offset.value.number += 4;
        if (!asm_has_wide_gprs(as) && reg != REG_RA)
            asm_build_with(as, OP_LW, reg + 1, as->mode.at, offset);
    }
}

/* GNU as leaves the moves of single words here out of the mask in .reginfo, which no tool reads. */
static void build_move_to_fpr(assembler *as, isa_op move, unsigned from, unsigned to)
{
    uint32_t used = as->used_fprs;
    asm_build(as, move, from, to, 0);
    as->used_fprs = move == OP_DMTC1 ? as->used_fprs : used;
}

static void move_to_fpr(assembler *as, isa_op move, unsigned reg, uint64_t bits)
{
    if (bits)
        asm_load_constant(as, asm_use_at(as), (int64_t)bits, move == OP_DMTC1);
    build_move_to_fpr(as, move, bits ? as->mode.at : REG_ZERO, reg);
}

/* Returns false if the mode offers no way to move both halves of the number. */
static bool construct_double(assembler *as, unsigned reg, uint64_t bits)
{
    fpr_mode mode = asm_fpr_mode(as);
    if (mode == FPR_64 && asm_has_wide_gprs(as)) {
        move_to_fpr(as, OP_DMTC1, reg, bits);
    } else if (isa_available(OP_MTHC1, as->machine)) {
        move_to_fpr(as, OP_MTC1, reg, (uint32_t)bits);
        move_to_fpr(as, OP_MTHC1, reg, bits >> 32);
    } else if (mode == FPR_32) {
        move_to_fpr(as, OP_MTC1, (reg + 1) % 32, bits >> 32);
        move_to_fpr(as, OP_MTC1, reg, (uint32_t)bits);
    } else {
        return false;
    }
    return true;
}

void asm_expand_float_to_fpr(assembler *as, const asm_pseudo *pseudo)
{
    unsigned reg = pseudo->regs[0];
    uint64_t bits = (uint64_t)pseudo->number;
    if (!(pseudo->variant & WIDE)) {
        if (as->options.small_data_limit < 4 || is_simple_word(bits)) {
            asm_load_constant(as, asm_use_at(as), pseudo->number, false);
            build_move_to_fpr(as, OP_MTC1, as->mode.at, reg);
        } else {
            asm_build_with(as, OP_LWC1, reg, as->gp.reg, asm_under(RELOC_LITERAL, add_literal(as, ".lit4", bits, 4)));
        }
        return;
    }
    if (is_simple_double(as, bits) && construct_double(as, reg, bits))
        return;
    bool is_small = as->options.small_data_limit >= 8;
    asm_operand offset =
        is_small ? asm_under(RELOC_LITERAL, add_literal(as, ".lit8", bits, 8)) : reach_double(as, bits);
    unsigned base = is_small ? as->gp.reg : as->mode.at;
    if (isa_available(OP_LDC1, as->machine))
        asm_build_with(as, OP_LDC1, reg, base, offset);
    else
        asm_build_pair(as, OP_LWC1, reg, offset, base);
}
