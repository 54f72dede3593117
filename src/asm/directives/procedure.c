/* Reads the directives around a procedure: those that fill its descriptor in .pdr, and those that handle $gp in
 * position-independent code. */
#include "asm/directives/statement.h"
#include "asm/expansions/expand.h"

void asm_directive_enter(assembler *as, int is_alternate)
{
    asm_symbol *symbol = asm_symbol_named(as, asm_read_name(as));
    asm_accept(as, ',');
    if (!asm_at_end(as))
        asm_read_constant(as); /* the depth of nesting, which nothing uses */
    symbol->type = SYMBOL_FUNCTION;
    if (is_alternate)
        return;
    if (as->procedure.symbol)
        asm_warn(as, asm_here(as), "the procedure before this one has no .end");
    as->procedure = (asm_procedure){.symbol = symbol};
}

static void write_descriptor(assembler *as, asm_symbol *symbol)
{
    const asm_procedure *procedure = &as->procedure;
    uint32_t fields[] = {0,
                         procedure->gpr_mask,
                         procedure->gpr_offset,
                         procedure->fpr_mask,
                         procedure->fpr_offset,
                         procedure->frame_size,
                         procedure->frame_register,
                         procedure->return_register};
    asm_chain *resume = as->chain;
    asm_switch_to(as, asm_chain_of(as, asm_section_named(as, ".pdr"), 0));
    asm_add_fixup(as, (asm_value){symbol, 0})->data_size = 4;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        asm_put_integer(as, fields[i], 4);
    asm_switch_to(as, resume);
}

void asm_directive_end(assembler *as, int unused)
{
    (void)unused;
    asm_symbol *symbol = asm_at_end(as) ? NULL : asm_symbol_named(as, asm_read_name(as));
    if (!as->procedure.symbol) {
        asm_warn(as, asm_here(as), ".end has no .ent, and is ignored");
        return;
    }
    if (symbol != as->procedure.symbol)
        asm_warn(as, asm_here(as), ".end does not name the symbol of the .ent");
    if (symbol) {
        asm_expect_section(as);
        asm_symbol *end = asm_hidden_symbol(as, ASM_NAMELESS);
        asm_place_symbol(as, end);
        asm_details_of(as, symbol)->size = (asm_value){end, 0};
        symbol->details->size_location = asm_here(as);
        symbol->details->size_is_end = symbol->used = true;
    }
    asm_end_code(as);
    if (symbol && !as->options.no_pdr)
        write_descriptor(as, symbol);
    as->procedure.symbol = NULL;
}

static bool is_in_procedure(assembler *as)
{
    if (!as->procedure.symbol) {
        asm_warn(as, asm_here(as), "this is outside .ent and .end, and is ignored");
        asm_directive_ignore(as, 0);
    }
    return as->procedure.symbol;
}

void asm_directive_frame(assembler *as, int unused)
{
    (void)unused;
    if (!is_in_procedure(as))
        return;
    as->procedure.frame_register = asm_read_gpr(as);
    as->gp.frame_register = as->procedure.frame_register ? as->procedure.frame_register : REG_SP;
    asm_expect(as, ',');
    as->procedure.frame_size = (uint32_t)asm_read_constant(as);
    asm_expect(as, ',');
    as->procedure.return_register = asm_read_gpr(as);
}

void asm_directive_mask(assembler *as, int of_fprs)
{
    if (!is_in_procedure(as))
        return;
    *(of_fprs ? &as->procedure.fpr_mask : &as->procedure.gpr_mask) = (uint32_t)asm_read_constant(as);
    asm_expect(as, ',');
    *(of_fprs ? &as->procedure.fpr_offset : &as->procedure.gpr_offset) = (uint32_t)asm_read_constant(as);
}

void asm_directive_insn(assembler *as, int unused)
{
    (void)unused;
    asm_settle_mode(as);
    as->used_mips16 |= as->mode.mips16;
    as->used_micromips |= as->mode.micromips;
    asm_mark_labels(as);
}

/* Emits one nop, or as many as fill a number of bytes. */
void asm_directive_nop(assembler *as, int unused)
{
    (void)unused;
    uint64_t size = asm_at_end(as) ? 0 : (uint64_t)asm_read_bounded(as, 0, INT32_MAX);
    asm_count_filler(as, size, asm_here(as));
    asm_expect_end(as);
    asm_keyword *nop = asm_keyword_named(as, (asm_name){"nop", strlen("nop")});
    size_t start = as->chain->bytes.size;
    do
        asm_read_instruction(as, nop);
    while (as->chain->bytes.size - start < size);
}

/* Starts the code of a directive that only position-independent code of some ABIs needs, or else skips its text. */
static bool begin_pic_code(assembler *as, bool suits_abi)
{
    asm_settle_mode(as);
    if (!as->options.pic || !suits_abi) {
        asm_directive_ignore(as, 0);
        return false;
    }
    if (as->mode.mips16)
        asm_fail(as, as->statement, "this directive is not supported in MIPS16 code");
    asm_expect_section(as);
    asm_mark_labels(as);
    asm_begin_expansion(as);
    return true;
}

/* The user has asked for several instructions, so they draw no warning. */
static void end_pic_code(assembler *as)
{
    as->expansion->count = 0;
    asm_end_expansion(as);
}

static void load_gp_from(assembler *as, const char *name)
{
    asm_symbol *symbol = asm_symbol_named(as, (asm_name){name, strlen(name)});
    symbol->type = SYMBOL_OBJECT;
    symbol->used = true;
    asm_build_with(as, OP_LUI, as->gp.reg, 0, asm_under(RELOC_HI16, (asm_value){symbol, 0}));
    asm_build_with(as, OP_ADDIU, as->gp.reg, as->gp.reg, asm_under(RELOC_LO16, (asm_value){symbol, 0}));
}

static bool has_fixed_gp(const assembler *as)
{
    return as->options.no_shared && !asm_has_wide_symbols(as);
}

void asm_directive_cpload(assembler *as, int unused)
{
    (void)unused;
    if (!begin_pic_code(as, !asm_is_new_abi(as)))
        return;
    unsigned entry = asm_read_gpr(as);
    if (!as->mode.no_reorder)
        asm_warn(as, asm_here(as), ".cpload belongs under '.set noreorder'");
    load_gp_from(as, has_fixed_gp(as) ? "__gnu_local_gp" : "_gp_disp");
    if (!has_fixed_gp(as))
        asm_build(as, OP_ADDU, as->gp.reg, as->gp.reg, entry);
    end_pic_code(as);
}

void asm_directive_cpsetup(assembler *as, int unused)
{
    (void)unused;
    if (!begin_pic_code(as, asm_is_new_abi(as)))
        return;
    asm_global_pointer *gp = &as->gp;
    unsigned entry = asm_read_gpr(as);
    asm_expect(as, ',');
    gp->saved_in_register = asm_peek(as) == '$';
    gp->saved_in = gp->saved_in_register ? asm_read_gpr(as) : asm_read_constant(as);
    asm_expect(as, ',');
    asm_value function = asm_read_value(as);

    if (gp->saved_in_register)
        asm_build_move(as, (unsigned)gp->saved_in, gp->reg);
    else
        asm_build_frame_access(as, OP_SD, gp->reg, gp->saved_in, REG_SP);
    if (has_fixed_gp(as)) {
        load_gp_from(as, "__gnu_local_gp");
    } else {
        asm_build_with(as, OP_LUI, gp->reg, 0, (asm_operand){function, {RELOC_GPREL16, RELOC_SUB, RELOC_HI16}});
        asm_build_with(as, OP_ADDIU, gp->reg, gp->reg, (asm_operand){function, {RELOC_GPREL16, RELOC_SUB, RELOC_LO16}});
        asm_add_address(as, gp->reg, gp->reg, entry);
    }
    end_pic_code(as);
}

void asm_directive_cplocal(assembler *as, int unused)
{
    (void)unused;
    asm_settle_mode(as);
    if (as->options.pic && asm_is_new_abi(as))
        as->gp.reg = asm_read_gpr(as);
    else
        asm_directive_ignore(as, 0);
}

void asm_directive_cprestore(assembler *as, int unused)
{
    (void)unused;
    if (!begin_pic_code(as, !asm_is_new_abi(as)))
        return;
    as->gp.restore_offset = asm_read_constant(as);
    asm_build_frame_access(as, asm_has_wide_addresses(as) ? OP_SD : OP_SW, as->gp.reg, as->gp.restore_offset, REG_SP);
    end_pic_code(as);
}

void asm_directive_cpreturn(assembler *as, int unused)
{
    (void)unused;
    if (!begin_pic_code(as, asm_is_new_abi(as)))
        return;
    if (as->gp.saved_in_register)
        asm_build_move(as, as->gp.reg, (unsigned)as->gp.saved_in);
    else
        asm_build_frame_access(as, OP_LD, as->gp.reg, as->gp.saved_in, REG_SP);
    end_pic_code(as);
}

void asm_directive_cpadd(assembler *as, int unused)
{
    (void)unused;
    if (!begin_pic_code(as, true))
        return;
    unsigned reg = asm_read_gpr(as);
    asm_add_address(as, reg, reg, as->gp.reg);
    end_pic_code(as);
}
