/* Collects what the join must know of a function besides its instructions: its calls, unwind information and tables.
 * The encoder and the printer both use this. */
#include "emit/assembly/statements.h"
#include "emit/operands.h"

enum { DWARF_SINGLE_SIZE = 4 };

#define GP_OFFSET(part) {RELOC_GPREL16, RELOC_SUB, RELOC_##part}
static const uint8_t modifier_types[MOD_COUNT][3] = {
    [MOD_HI] = {RELOC_HI16},
    [MOD_LO] = {RELOC_LO16},
    [MOD_HIGHER] = {RELOC_HIGHER},
    [MOD_HIGHEST] = {RELOC_HIGHEST},
    [MOD_GP_REL] = {RELOC_GPREL16},
    [MOD_GOT] = {RELOC_GOT16},
    [MOD_GOT_DISP] = {RELOC_GOT_DISP},
    [MOD_GOT_PAGE] = {RELOC_GOT_PAGE},
    [MOD_GOT_OFST] = {RELOC_GOT_OFST},
    [MOD_GOT_HI] = {RELOC_GOT_HI16},
    [MOD_GOT_LO] = {RELOC_GOT_LO16},
    [MOD_CALL16] = {RELOC_CALL16},
    [MOD_CALL_HI] = {RELOC_CALL_HI16},
    [MOD_CALL_LO] = {RELOC_CALL_LO16},
    [MOD_TLSGD] = {RELOC_TLS_GD},
    [MOD_TLSLDM] = {RELOC_TLS_LDM},
    [MOD_DTPREL_HI] = {RELOC_TLS_DTPREL_HI16},
    [MOD_DTPREL_LO] = {RELOC_TLS_DTPREL_LO16},
    [MOD_GOTTPREL] = {RELOC_TLS_GOTTPREL},
    [MOD_TPREL_HI] = {RELOC_TLS_TPREL_HI16},
    [MOD_TPREL_LO] = {RELOC_TLS_TPREL_LO16},
    [MOD_GP_DISP_HI] = {RELOC_HI16},
    [MOD_GP_DISP_LO] = {RELOC_LO16},
    [MOD_GP_OFFSET_HI] = GP_OFFSET(HI16),
    [MOD_GP_OFFSET_LO] = GP_OFFSET(LO16),
    [MOD_LOCAL_GP_HI] = {RELOC_HI16},
    [MOD_LOCAL_GP_LO] = {RELOC_LO16},
    [MOD_PCREL_HI] = {RELOC_PCHI16},
    [MOD_PCREL_LO] = {RELOC_PCLO16},
    [MOD_WORD] = {RELOC_32},
};

static emit_referent referent_of(const mach_insn *insn)
{
    switch (mach_reference_kind(insn->reference)) {
    case REFERS_TO_SYMBOL: return REFERENT_SYMBOL;
    case REFERS_TO_LITERAL: return REFERENT_LITERAL;
    case REFERS_TO_TABLE: return REFERENT_TABLE;
    case REFERS_TO_LABEL: return REFERENT_ADDRESSED_BLOCK;
    default:
        return insn->modifier <= MOD_GP_DISP_LO     ? REFERENT_GP_DISP
               : insn->modifier <= MOD_GP_OFFSET_LO ? REFERENT_START
                                                    : REFERENT_LOCAL_GP;
    }
}

emit_fixup emit_modified_operand(const emit_walk *walk, const mach_insn *insn)
{
    /* The start of the function has the mode bit, which the address of a word of its pool must not have. */
    if (insn->op == MACH_WORD && insn->modifier == MOD_GP_REL)
        return (emit_fixup){walk->offset, 0, (int32_t)walk->offset - 1, REFERENT_START, {RELOC_GPREL32}};
    const uint8_t *types = modifier_types[insn->modifier];
    return (emit_fixup){walk->offset,
                        mach_reference_index(insn->reference),
                        insn->immediate,
                        referent_of(insn),
                        {types[0], types[1], types[2]}};
}

bool emit_has_call_hint(const emit_walk *walk, const mach_insn *insn, const mach_site *site)
{
    return site->symbol != NONE && walk->function->target->abicalls && isa_has(insn->op, ISA_DELAY_SLOT) &&
           isa_encoding(insn->op) == ENCODING_STANDARD &&
           ir_symbol_at(walk->plan->module, site->symbol)->kind == IR_FUNCTION;
}

static emit_mark block_mark(const mach_function *function, uint32_t block)
{
    return (emit_mark){block, function->blocks.items[block].offset};
}

uint32_t emit_note_call(emit_walk *walk, const mach_insn *call)
{
    const mach_function *function = walk->function;
    emit_code *code = walk->code;
    const mach_site *site = mach_site_of(function, call);
    if (!code->has_exception_table || !site->may_unwind || !isa_has(call->op, ISA_CALLS))
        return NONE;
    /* The personality ends the program at a call that no region holds. */
    if (site->terminates) {
        walk->is_in_region = false;
        return NONE;
    }
    emit_mark mark = {function->blocks.count + walk->marked_calls++, walk->offset};
    if (!walk->is_in_region || LAST(code->regions).pad.number != site->landing_block) {
        emit_region region = {.start = mark, .pad = {NONE, 0}, .landing_pad = NONE};
        if (site->landing_block != NONE) {
            region.pad = block_mark(function, site->landing_block);
            region.landing_pad = function->blocks.items[site->landing_block].landing_pad;
        }
        PUSH(function->arena, code->regions, region);
    }
    walk->is_in_region = true;
    LAST(code->regions).last = mark;
    LAST(code->regions).last_size = isa_size(call->op) + (isa_has(call->op, ISA_DELAY_SLOT) ? isa_size(call[1].op) : 0);
    return mark.number;
}

void emit_note_near_call(emit_walk *walk, const mach_insn *insn, size_t position)
{
    const target *target = walk->function->target;
    const mach_site *site = mach_site_of(walk->function, insn);
    emit_near_call call = {
        walk->offset, (uint32_t)position, mach_reference_index(insn->reference), RELOC_MIPS16_LO16, false, false};
    if (site) {
        call.callee = site->symbol;
        call.type =
            insn->op == OP_BC || insn->op == OP_BALC ? RELOC_PC26_S2 : obj_reloc_variant(RELOC_PC16, target->encoding);
        call.has_gp = site->needs_gp;
        call.has_t9 = target->abi->preserves_gp && site->reads & BIT(REG_T9);
    }
    PUSH(walk->function->arena, walk->code->near_calls, call);
}

static void add_unwinding(emit_walk *walk, cfi_operation operation, mach_register reg, int64_t value)
{
    PUSH(walk->function->arena, walk->code->unwinding, (mc_cfi){walk->offset, operation, (uint16_t)reg, value});
}

void emit_note_unwinding(emit_walk *walk, const mach_insn *marker)
{
    const target *target = walk->function->target;
    mach_register reg = marker->uses[0];
    if (marker->op == MACH_CFA) {
        bool is_same = reg == walk->frame_register;
        add_unwinding(walk, is_same ? CFI_DEF_CFA_OFFSET : CFI_DEF_CFA, is_same ? 0 : reg, marker->immediate);
        walk->frame_register = reg;
        return;
    }
    /* On o32 the unwinder knows a double as two registers of four bytes, in every FP mode. */
    unsigned parts = reg >= REG_F0 && target->abi->has_fpr_modes && target->float_abi == FLOAT_HARD ? 2 : 1;
    for (unsigned i = 0; i < parts; i++) {
        mach_register part = reg + (target->big_endian ? parts - 1 - i : i);
        if (marker->op == MACH_SAVED)
            add_unwinding(walk, CFI_OFFSET, part, marker->immediate + (int64_t)i * DWARF_SINGLE_SIZE);
        else
            add_unwinding(walk, CFI_RESTORE, part, 0);
    }
}

static void note_blocks(emit_walk *walk)
{
    const mach_function *function = walk->function;
    emit_code *code = walk->code;
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        const mach_block *block = &function->blocks.items[i];
        if (block->offset == NONE)
            continue;
        code->has_exception_table |= block->landing_pad != NONE;
        if (block->label == NONE)
            continue;
        while (code->addressed_blocks.count <= block->label)
            PUSH(function->arena, code->addressed_blocks, (emit_mark){MARK_START, 0});
        code->addressed_blocks.items[block->label] = block_mark(function, i);
    }
    code->has_exception_table = code->is_described && (code->has_exception_table || function->has_terminating_calls);
}

static void note_tables(emit_walk *walk, arena *kept)
{
    const mach_function *function = walk->function;
    FOR_EACH (const mach_table, table, function->tables) {
        /* A table whose jump was removed has no targets. */
        uint32_t count = table->targets && !table->is_in_code ? table->count : 0;
        emit_mark *targets = table->is_in_code ? NULL : NEW_UNSET(kept, emit_mark, count + 1);
        for (uint32_t i = 0; i < count; i++)
            targets[i] = block_mark(function, table->targets[i]);
        PUSH(function->arena, walk->code->tables, (emit_table){count, targets});
    }
}

/* Most literals have become instructions by now.  Those get the size 0. */
static mach_literal *loaded_literals(const mach_function *function)
{
    if (!function->literals.count)
        return NULL;
    mach_literal *loaded = NEW_ARRAY(function->arena, mach_literal, function->literals.count);
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        uint32_t index = mach_reference_index(insn->reference);
        if (mach_reference_kind(insn->reference) == REFERS_TO_LITERAL)
            loaded[index] = function->literals.items[index];
    }
    return loaded;
}

const emit_code *emit_function(arena *kept, emit_layouts *layouts, const module_plan *plan,
                               const mach_function *function, emit_form form)
{
    emit_code *code = NEW(kept, emit_code);
    code->symbol = function->symbol;
    code->size = function->code.size;
    code->float_parameters = function->code.float_parameters;
    code->needs_gp = function->code.needs_gp;
    code->near_entry = function->code.near_entry;
    code->prefix_nops = function->instruments.prefix_nops;
    code->is_patchable = code->prefix_nops || function->instruments.entry_nops;
    code->is_described = function->frame.is_described;
    code->literals.items = loaded_literals(function);
    code->literals.count = function->literals.count;

    code->debug = debug_describe(kept, plan->module, function);
    code->positions = debug_list_positions(kept, plan->module, function);

    emit_walk walk = {.plan = plan, .function = function, .code = code, .frame_register = REG_SP};
    note_blocks(&walk);
    note_tables(&walk, kept);
    emit_list_statements(&walk, kept);
    code->is_text = form == EMIT_TEXT || emit_needs_text(&walk);
    if (code->is_text)
        emit_print(&walk, kept, form);
    else
        emit_encode(&walk, kept, layouts);
    if (!code->is_text && code->statements.count)
        code->rows = emit_list_rows(function, kept);

    COPY_INTO(kept, code->near_calls);
    COPY_INTO(kept, code->literals);
    COPY_INTO(kept, code->tables);
    COPY_INTO(kept, code->addressed_blocks);
    COPY_INTO(kept, code->regions);
    COPY_INTO(kept, code->statements);
    COPY_INTO(kept, code->named_marks);
    COPY_INTO(kept, code->fixups);
    COPY_INTO(kept, code->unwinding);
    return code;
}
