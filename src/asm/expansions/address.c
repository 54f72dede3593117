/* Expands the loading of an address, which may be absolute, relative to $gp, or read from the GOT.
 *
 * The GOT has an entry for each global symbol, to which any offset must be added.  For local symbols o32 has an entry
 * for each page of 64 KiB, which a %lo completes; the later ABIs have both kinds. */
#include "asm/expansions/expand.h"

enum { LARGEST_SMALL_OFFSET = 0x7ff0 };

static asm_operand plain(int64_t number)
{
    return (asm_operand){.value = asm_number(number)};
}

void asm_add_address(assembler *as, unsigned to, unsigned left, unsigned right)
{
    asm_build(as, asm_has_wide_addresses(as) ? OP_DADDU : OP_ADDU, to, left, right);
}

void asm_add_offset(assembler *as, unsigned to, unsigned from, asm_operand offset)
{
    asm_build_with(as, asm_has_wide_addresses(as) ? OP_DADDIU : OP_ADDIU, to, from, offset);
}

static void load_pointer(assembler *as, unsigned reg, asm_operand offset, unsigned base)
{
    asm_build_with(as, asm_has_wide_addresses(as) ? OP_LD : OP_LW, reg, base, offset);
}

void asm_load_got(assembler *as, unsigned reg, reloc_type type, asm_value value)
{
    load_pointer(as, reg, asm_under(type, value), as->gp.reg);
}

void asm_load_far_got(assembler *as, unsigned reg, reloc_type high, asm_value value)
{
    asm_build_with(as, OP_LUI, reg, 0, asm_under(high, value));
    asm_add_address(as, reg, reg, as->gp.reg);
    load_pointer(as, reg, asm_under(high == RELOC_CALL_HI16 ? RELOC_CALL_LO16 : RELOC_GOT_LO16, value), reg);
}

void asm_load_local(assembler *as, unsigned reg, asm_value value)
{
    bool is_new = asm_is_new_abi(as);
    asm_load_got(as, reg, is_new ? RELOC_GOT_PAGE : RELOC_GOT16, value);
    asm_build_load_delay(as);
    asm_add_offset(as, reg, reg, asm_under(is_new ? RELOC_GOT_OFST : RELOC_LO16, value));
}

static bool is_small_section(const char *name)
{
    static const char *const prefixes[] = {".sdata.", ".sbss.", ".gnu.linkonce.s.", ".gnu.linkonce.sb."};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        if (starts_with(name, prefixes[i]))
            return true;
    }
    return strcmp(name, ".sdata") == 0 || strcmp(name, ".sbss") == 0;
}

/* The symbols that the linker defines at the edges of sections are never within reach of $gp. */
static bool is_made_by_linker(const asm_symbol *symbol)
{
    static const char *const names[] = {"eprol",  "etext",  "_gp", "edata",   "_fbss",
                                        "_fdata", "_ftext", "end", "_gp_disp"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (asm_name_is(asm_name_of(symbol), names[i]))
            return true;
    }
    return false;
}

bool asm_is_small_data(const assembler *as, asm_value value, bool certainly)
{
    const asm_symbol *symbol = value.symbol;
    uint64_t limit = as->options.small_data_limit;
    if (!limit || !symbol || (uint64_t)value.number > LARGEST_SMALL_OFFSET || is_made_by_linker(symbol))
        return false;
    if (symbol->kind == KIND_LABEL)
        return is_small_section(obj_section_at(as->object, asm_section_of(symbol))->name);
    if (symbol->kind != KIND_UNDEFINED && symbol->kind != KIND_COMMON)
        return symbol->kind == KIND_EXPRESSION && !certainly;
    uint64_t declared = symbol->details ? symbol->details->external_size : 0;
    uint64_t size = (uint64_t)symbol->value;
    return (declared && declared <= limit) || (size && size <= limit) || (!certainly && !declared && !size);
}

bool asm_gp_is_late(assembler *as)
{
    const asm_insn *last = asm_recent(as, 0);
    bool is_late = (as->hazards & HAZARD_LOAD && last->effects & ISA_LOAD_DELAY) ||
                   (as->hazards & HAZARD_COPROCESSOR_MOVE && last->effects & ISA_FROM_COPROCESSOR);
    return !as->mode.no_reorder && is_late && last->gpr_writes >> as->gp.reg & 1;
}

void asm_expect_simple(assembler *as, asm_value value)
{
    if (asm_is_complex(value))
        asm_fail(as, as->statement, "the address must be a symbol plus a number that is known at this point");
}

void asm_expect_near(assembler *as, asm_value value, int extra)
{
    if (!fits_signed(value.number, 16) || !fits_signed(value.number + extra, 16))
        asm_fail(as, as->statement, "position-independent code takes an offset of 16 bits here");
}

static bool has_spare_at(const assembler *as)
{
    return as->mode.at && !as->expansion->uses_at;
}

static void add_part(assembler *as, unsigned reg, reloc_type part, asm_value value)
{
    asm_build_with(as, OP_DADDIU, reg, reg, asm_under(part, value));
}

/* Builds the two words of a 64-bit address side by side.  The low one gets either its low half or the base. */
static void load_in_parallel(assembler *as, unsigned reg, asm_value value, bool whole, unsigned base)
{
    unsigned at = asm_use_at(as);
    asm_build_with(as, OP_LUI, reg, 0, asm_under(RELOC_HIGHEST, value));
    asm_build_with(as, OP_LUI, at, 0, asm_under(RELOC_HI16, value));
    add_part(as, reg, RELOC_HIGHER, value);
    if (whole)
        add_part(as, at, RELOC_LO16, value);
    else if (base)
        asm_build(as, OP_DADDU, at, at, base);
    asm_build_shift(as, OP_DSLL, reg, reg, 32);
    asm_build(as, OP_DADDU, reg, reg, at);
}

void asm_load_upper_address(assembler *as, unsigned reg, asm_value value, unsigned base)
{
    if (!asm_has_wide_symbols(as)) {
        asm_build_with(as, OP_LUI, reg, 0, asm_under(RELOC_HI16, value));
    } else if (has_spare_at(as)) {
        load_in_parallel(as, reg, value, false, base);
        return;
    } else {
        asm_build_with(as, OP_LUI, reg, 0, asm_under(RELOC_HIGHEST, value));
        add_part(as, reg, RELOC_HIGHER, value);
        asm_build_shift(as, OP_DSLL, reg, reg, 16);
        add_part(as, reg, RELOC_HI16, value);
        asm_build_shift(as, OP_DSLL, reg, reg, 16);
    }
    if (base)
        asm_add_address(as, reg, reg, base);
}

static void load_absolute(assembler *as, unsigned reg, asm_value value)
{
    bool may_be_small = asm_is_small_data(as, value, false);
    if (may_be_small) {
        asm_begin_choice(as, value.symbol);
        asm_add_offset(as, reg, as->gp.reg, asm_under(RELOC_GPREL16, value));
        asm_begin_second(as);
    }
    if (asm_has_wide_symbols(as) && has_spare_at(as)) {
        load_in_parallel(as, reg, value, true, REG_ZERO);
    } else {
        asm_load_upper_address(as, reg, value, REG_ZERO);
        asm_add_offset(as, reg, reg, asm_under(RELOC_LO16, value));
    }
    if (may_be_small)
        asm_end_choice(as);
}

void asm_load_old_abi_symbol(assembler *as, unsigned reg, asm_symbol *symbol)
{
    asm_value value = {symbol, 0};
    if (as->options.xgot) {
        bool gp_is_late = asm_gp_is_late(as);
        asm_begin_choice(as, symbol);
        asm_load_far_got(as, reg, RELOC_GOT_HI16, value);
        asm_begin_second(as);
        if (gp_is_late)
            asm_build_nop(as);
        asm_load_local(as, reg, value);
    } else {
        asm_load_got(as, reg, RELOC_GOT16, value);
        asm_build_load_delay(as);
        asm_begin_choice(as, symbol);
        asm_begin_second(as);
        asm_add_offset(as, reg, reg, asm_under(RELOC_LO16, value));
    }
    asm_end_choice(as);
}

void asm_load_entry_or_page(assembler *as, unsigned reg, asm_value value)
{
    asm_begin_choice(as, value.symbol);
    asm_load_got(as, reg, RELOC_GOT16, (asm_value){value.symbol, 0});
    asm_begin_second(as);
    asm_load_got(as, reg, RELOC_GOT16, value);
    asm_end_choice(as);
}

/* An `la` through the GOT, which is written into `temporary`; the caller then adds any base that is left. */
typedef struct got_load {
    unsigned target, temporary, base;
    asm_value value;
    bool for_call;
} got_load;

/* Frees $at for a large offset, where it holds the address because the target is also the base. */
static unsigned add_base_early(assembler *as, const got_load *load)
{
    if (load->base != load->target)
        return load->temporary;
    asm_build_load_delay(as);
    asm_add_address(as, load->target, as->mode.at, load->base);
    return load->target;
}

static void take_base_as_added(got_load *load)
{
    if (load->base == load->target) {
        load->temporary = load->target;
        load->base = REG_ZERO;
    }
}

/* The first alternative: a global symbol's entry, and then its offset. */
static void load_global(assembler *as, const got_load *load)
{
    unsigned reg = load->temporary;
    int64_t offset = load->value.number;
    asm_value symbol = {load->value.symbol, 0};
    if (as->options.xgot)
        asm_load_far_got(as, reg, load->for_call ? RELOC_CALL_HI16 : RELOC_GOT_HI16, symbol);
    else
        asm_load_got(as, reg,
                     load->for_call       ? RELOC_CALL16
                     : asm_is_new_abi(as) ? RELOC_GOT_DISP
                                          : RELOC_GOT16,
                     symbol);
    if (!fits_signed(offset, 16)) {
        reg = add_base_early(as, load);
        asm_load_constant(as, asm_use_at(as), offset, asm_has_wide_addresses(as));
        asm_add_address(as, reg, reg, as->mode.at);
        return;
    }
    if (offset || load->base)
        asm_build_load_delay(as);
    if (offset)
        asm_add_offset(as, reg, reg, plain(offset));
}

/* Puts into $at the offset of a local symbol from its page, when that takes more than 16 bits. */
static void load_far_local_offset(assembler *as, asm_value value)
{
    unsigned at = asm_use_at(as);
    asm_build_with(as, OP_LUI, at, 0, asm_under(RELOC_HI16, asm_number(value.number)));
    asm_add_offset(as, at, at,
                   asm_under(RELOC_LO16, (asm_value){value.symbol, sign_extend((uint64_t)value.number, 16)}));
}

/* With o32's small GOT, both kinds of symbol need the same steps, but other operands. */
static void load_with_offset_old(assembler *as, got_load *load)
{
    asm_value value = load->value;
    asm_load_entry_or_page(as, load->temporary, (asm_value){value.symbol, sign_extend((uint64_t)value.number, 16)});
    if (fits_signed(value.number, 16)) {
        asm_build_load_delay(as);
        asm_begin_choice(as, value.symbol);
        asm_add_offset(as, load->temporary, load->temporary, plain(value.number));
        asm_begin_second(as);
        asm_add_offset(as, load->temporary, load->temporary, asm_under(RELOC_LO16, value));
        asm_end_choice(as);
        return;
    }
    add_base_early(as, load);
    take_base_as_added(load);
    asm_begin_choice(as, value.symbol);
    asm_load_constant(as, asm_use_at(as), value.number, asm_has_wide_addresses(as));
    asm_begin_second(as);
    load_far_local_offset(as, value);
    asm_end_choice(as);
    asm_add_address(as, load->temporary, load->temporary, as->mode.at);
}

/* The second alternative. */
static void load_local(assembler *as, got_load *load)
{
    asm_value value = load->value;
    bool is_far = !fits_signed(value.number, 16);
    if (asm_is_new_abi(as) && !as->options.xgot)
        asm_load_got(as, load->temporary, RELOC_GOT_DISP, value);
    else if (asm_is_new_abi(as) || !is_far)
        asm_load_local(as, load->temporary, value);
    else
        asm_load_got(as, load->temporary, RELOC_GOT16,
                     (asm_value){value.symbol, sign_extend((uint64_t)value.number, 16)});
    if (!is_far)
        return;
    add_base_early(as, load);
    take_base_as_added(load);
    if (!asm_is_new_abi(as)) {
        load_far_local_offset(as, value);
        asm_add_address(as, load->temporary, load->temporary, as->mode.at);
    }
}

static void load_through_got(assembler *as, got_load *load)
{
    bool is_new = asm_is_new_abi(as);
    if (!fits_signed(asm_plus(load->value, 0x8000).number, 32) && is_new)
        asm_fail(as, as->statement, "position-independent code takes an offset of 32 bits here");
    if (!as->options.xgot && !is_new && load->value.number) {
        load_with_offset_old(as, load);
    } else if (!as->options.xgot && is_new && !load->value.number && !load->for_call) {
        asm_load_got(as, load->temporary, RELOC_GOT_DISP, load->value);
    } else {
        bool gp_is_late = as->options.xgot && asm_gp_is_late(as);
        asm_begin_choice(as, load->value.symbol);
        load_global(as, load);
        asm_begin_second(as);
        if (gp_is_late)
            asm_build_nop(as);
        load_local(as, load);
        asm_end_choice(as);
    }
}

void asm_load_address(assembler *as, unsigned reg, asm_value value)
{
    asm_expect_simple(as, value);
    if (!value.symbol) {
        asm_load_constant(as, reg, value.number, asm_has_wide_addresses(as));
    } else if (!as->options.pic) {
        load_absolute(as, reg, value);
    } else if (asm_is_new_abi(as)) {
        asm_expect_near(as, value, 0);
        load_through_got(as, &(got_load){reg, reg, REG_ZERO, value, false});
    } else {
        asm_expect_near(as, value, 0);
        asm_load_old_abi_symbol(as, reg, value.symbol);
        if (value.number)
            asm_add_offset(as, reg, reg, plain(value.number));
    }
}

void asm_expand_address(assembler *as, const asm_pseudo *pseudo)
{
    asm_value value = pseudo->address.value;
    got_load load = {pseudo->regs[0], pseudo->regs[0], pseudo->base, value, false};
    if (pseudo->variant & WIDE ? !asm_has_wide_gprs(as) : abi_has_wide_pointers(as->options.abi))
        asm_warn(as, asm_here(as), "addresses have another width here; use %s", pseudo->variant & WIDE ? "la" : "dla");
    if (asm_is_short_offset(pseudo->address, 0, 16)) {
        asm_add_offset(as, load.target, load.base, pseudo->address);
        return;
    }
    if (as->mode.at && load.target == load.base)
        load.temporary = asm_use_at(as);
    asm_expect_simple(as, value);
    if (value.symbol && as->options.pic) {
        load.for_call = !value.number && !load.base && (pseudo->variant & FOR_CALL || load.temporary == REG_T9);
        load_through_got(as, &load);
    } else {
        if (value.symbol && !asm_has_wide_symbols(as) && !fits_signed(value.number, 32))
            asm_fail(as, as->statement, "the offset has more than 32 bits");
        asm_load_address(as, load.temporary, value);
    }
    if (load.base)
        asm_add_address(as, load.target, load.temporary, load.base);
}
