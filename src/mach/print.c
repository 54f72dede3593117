/* Prints the machine form for -print-after.  Every instruction is written `def = name uses, immediate or reference`,
 * whatever its assembly syntax. */
#include "mach/print.h"

#include "mach/effects.h"

static const char *const pseudo_names[] = {
#define PSEUDO(id, name) name,
#include "mach/pseudos.def"
#undef PSEUDO
};

static const char *const modifier_names[MOD_COUNT] = {
    [MOD_HI] = "hi",
    [MOD_LO] = "lo",
    [MOD_HIGHER] = "higher",
    [MOD_HIGHEST] = "highest",
    [MOD_GP_REL] = "gp_rel",
    [MOD_GOT] = "got",
    [MOD_GOT_DISP] = "got_disp",
    [MOD_GOT_PAGE] = "got_page",
    [MOD_GOT_OFST] = "got_ofst",
    [MOD_GOT_HI] = "got_hi",
    [MOD_GOT_LO] = "got_lo",
    [MOD_CALL16] = "call16",
    [MOD_CALL_HI] = "call_hi",
    [MOD_CALL_LO] = "call_lo",
    [MOD_TLSGD] = "tlsgd",
    [MOD_TLSLDM] = "tlsldm",
    [MOD_DTPREL_HI] = "dtprel_hi",
    [MOD_DTPREL_LO] = "dtprel_lo",
    [MOD_GOTTPREL] = "gottprel",
    [MOD_TPREL_HI] = "tprel_hi",
    [MOD_TPREL_LO] = "tprel_lo",
    [MOD_NEAR] = "near",
    [MOD_GP_DISP_HI] = "gp_disp_hi",
    [MOD_GP_DISP_LO] = "gp_disp_lo",
    [MOD_GP_OFFSET_HI] = "gp_offset_hi",
    [MOD_GP_OFFSET_LO] = "gp_offset_lo",
    [MOD_LOCAL_GP_HI] = "local_gp_hi",
    [MOD_LOCAL_GP_LO] = "local_gp_lo",
    [MOD_DISTANCE_HI] = "distance_hi",
    [MOD_DISTANCE_LO] = "distance_lo",
    [MOD_PCREL_HI] = "pcrel_hi",
    [MOD_PCREL_LO] = "pcrel_lo",
};

static void print_register(buffer *out, mach_register reg)
{
    if (mach_is_virtual(reg))
        buffer_printf(out, "%%%u", reg);
    else if (reg >= REG_F0)
        buffer_printf(out, "$f%u", reg - REG_F0);
    else
        buffer_printf(out, "$%u", reg);
}

static void print_set(buffer *out, const char *title, register_set set)
{
    if (set)
        buffer_text(out, title);
    FOR_EACH_BIT (reg, set) {
        buffer_byte(out, ' ');
        print_register(out, (mach_register)reg);
    }
}

static void print_site(buffer *out, const mach_insn *insn, const mach_site *site, mach_names names)
{
    if (insn->op == MACH_ASSEMBLY) {
        buffer_text(out, " \"");
        for (const char *c = site->text; *c; c++)
            buffer_byte(out, (unsigned char)*c < ' ' ? ' ' : (uint8_t)*c);
        buffer_byte(out, '"');
    } else if (insn->op != MACH_RETURN && insn->op != MACH_ATOMIC && site->symbol != NONE) {
        buffer_printf(out, " @%s", names.symbol(names.module, site->symbol));
    }
    print_set(out, " reads", site->reads);
    print_set(out, " gives", site->results);
}

static void print_reference(buffer *out, const mach_insn *insn, mach_names names)
{
    static const char *const kinds[] = {
        [REFERS_TO_LITERAL] = "literal", [REFERS_TO_TABLE] = "table", [REFERS_TO_LABEL] = "label",
        [REFERS_TO_SLOT] = "slot",       [REFERS_TO_BLOCK] = "b",
    };
    reference_kind kind = mach_reference_kind(insn->reference);
    uint32_t index = mach_reference_index(insn->reference);
    if (insn->modifier)
        buffer_printf(out, "%%%s(", modifier_names[insn->modifier]);
    if (kind == REFERS_TO_SYMBOL)
        buffer_printf(out, "@%s", names.symbol(names.module, index));
    else if (kind != REFERS_TO_NOTHING)
        buffer_printf(out, "%s%u", kinds[kind], index);
    if (insn->immediate)
        buffer_printf(out, "%+d", insn->immediate);
    if (insn->modifier)
        buffer_byte(out, ')');
}

typedef struct operand_shape {
    unsigned uses, numbers;
} operand_shape;

static operand_shape shape_of(const mach_insn *insn)
{
    operand_shape shape = {0, 0};
    if (mach_is_pseudo(insn)) {
        for (unsigned i = 0; i < MACH_USES; i++)
            if (insn->uses[i] != REG_ZERO || (i == 0 && insn->op == MACH_COPY))
                shape.uses = i + 1;
        shape.numbers = insn->op == MACH_CONSTANT || (insn->immediate && insn->op != MACH_COPY);
        return shape;
    }
    const mach_register *places[ISA_MAX_OPERANDS];
    mach_locate_operands(insn, places);
    for (unsigned i = 0; i < isa_operand_count(insn->op); i++) {
        shape.uses += places[i] && (isa_rows[insn->op].operands[i] & ISA_READ);
        shape.numbers +=
            isa_operand_at(insn->op, i)->type == ISA_INTEGER || isa_operand_at(insn->op, i)->class == ISA_ACCUMULATOR;
    }
    return shape;
}

/* One instruction, with no end of line. */
static void print_insn(buffer *out, const mach_function *function, const mach_insn *insn, mach_names names)
{
    if (insn->def != REG_ZERO) {
        print_register(out, insn->def);
        buffer_text(out, " = ");
    }
    buffer_text(out,
                mach_is_pseudo(insn) ? pseudo_names[insn->op - MACH_BEFORE_PSEUDOS - 1] : isa_rows[insn->op].mnemonic);
    operand_shape shape = shape_of(insn);
    const char *separator = " ";
    for (unsigned i = 0; i < shape.uses; i++, separator = ", ") {
        buffer_text(out, separator);
        print_register(out, insn->uses[i]);
    }

    const mach_site *site = mach_site_of(function, insn);
    if (site) {
        print_site(out, insn, site, names);
    } else if (insn->reference || insn->modifier) {
        buffer_text(out, separator);
        print_reference(out, insn, names);
    } else if (shape.numbers == 1) {
        buffer_printf(out, "%s%d", separator, insn->immediate);
    } else if (shape.numbers) {
        buffer_printf(out, "%s%d, %d", separator, (int16_t)insn->immediate, insn->immediate >> 16);
    }
    if (insn->flags & MACH_VOLATILE)
        buffer_text(out, " volatile");
}

static void print_line(buffer *out, const mach_function *function, const mach_insn *insn, mach_names names)
{
    buffer_text(out, insn->flags & MACH_IN_SLOT ? "    " : "  ");
    print_insn(out, function, insn, names);
    buffer_byte(out, '\n');
}

void mach_print_block(buffer *out, const mach_function *function, uint32_t block, mach_names names)
{
    const mach_block *self = &function->blocks.items[block];
    for (uint32_t i = 0; i < self->phi_count; i++) {
        buffer_text(out, "  ");
        print_register(out, self->phis[i].def);
        buffer_text(out, " = phi");
        for (uint32_t entry = 0; entry < function->graph->blocks[block].entry_count; entry++) {
            buffer_printf(out, "%s b%u: ", entry ? "," : "", cfg_entry_edge(function->graph, block, entry)->from);
            print_register(out, self->phis[i].sources[entry]);
        }
        buffer_byte(out, '\n');
    }
    FOR_EACH_INSN (insn, self)
        print_line(out, function, insn, names);
}

/* With two decimals, and a point in any locale. */
static void print_fraction(buffer *out, float value)
{
    uint64_t hundredths = (uint64_t)(MIN(value, 1e15F) * 100.0 + 0.5);
    buffer_decimal(out, (int64_t)(hundredths / 100));
    buffer_printf(out, ".%02u", (unsigned)(hundredths % 100));
}

static void print_blocks(buffer *out, const mach_function *function, mach_names names)
{
    for (uint32_t number = 0; number < function->blocks.count; number++) {
        const mach_block *block = &function->blocks.items[number];
        if (function->late && !block->entry_count)
            continue;
        buffer_printf(out, "b%u: ; runs ", number);
        print_fraction(out, block->frequency);
        buffer_byte(out, '\n');
        mach_print_block(out, function, number, names);
        for (uint32_t i = 0; i < block->exit_count; i++) {
            buffer_printf(out, "%s b%u ", i ? "," : "  ->", block->exits[i].to);
            print_fraction(out, block->exits[i].probability);
        }
        if (block->exit_count)
            buffer_byte(out, '\n');
    }
}

void mach_print(buffer *out, const mach_function *function, mach_names names)
{
    buffer_printf(out, "function @%s\n", names.symbol(names.module, function->symbol));
    if (!function->code.insns.count)
        print_blocks(out, function, names);
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (insn->op == MACH_LABEL)
            buffer_printf(out, "b%u:\n", mach_reference_index(insn->reference));
        else
            print_line(out, function, insn, names);
    }
}
