/* Prints a finished function as assembly.  The text is under noreorder, nomacro and noat, so that the assembler changes
 * nothing.  The join adds the section, the alignment and the symbol's attributes, and fills in the destinations of near
 * calls. */
#include "emit/assembly/statements.h"
#include "emit/operands.h"
#include "mach/effects.h"

enum { TEXT_PER_INSTRUCTION = 24 };

typedef struct printer {
    emit_walk *walk;
    const ir_module *module;
    const mach_function *function;
    emit_form form;
    isa_features machine;
    buffer out, operand;
    uint32_t statement_count; /* so far */
    bool is_in_own_modes;     /* rather than those of inline assembly */
    bool may_repeat;
} printer;

static void put_label(printer *self, uint32_t number)
{
    emit_put_mark(&self->out, self->function->symbol, number);
    buffer_text(&self->out, ":\n");
}

static void put_referent(const printer *self, buffer *out, emit_fixup fixup)
{
    uint32_t function = self->function->symbol;
    switch ((emit_referent)fixup.referent) {
    case REFERENT_SYMBOL: ir_put_symbol(out, ir_symbol_at(self->module, fixup.index)); break;
    case REFERENT_LITERAL: emit_put_literal(out, &self->function->literals.items[fixup.index]); break;
    case REFERENT_TABLE: emit_put_owned(out, OWNED_TABLE, function, fixup.index); break;
    case REFERENT_START: emit_put_mark(out, function, MARK_START); break;
    case REFERENT_GP_DISP: buffer_text(out, "_gp_disp"); break;
    case REFERENT_LOCAL_GP: buffer_text(out, "__gnu_local_gp"); break;
    case REFERENT_BRANCH:
    case REFERENT_DISTANCE: break; /* only encoded functions have these */
    case REFERENT_ADDRESSED_BLOCK:
        emit_put_mark(out, function, emit_addressed_block(self->walk->code, fixup.index).number);
        break;
    }
}

static void put_modified_operand(printer *self, const mach_insn *insn)
{
    buffer *out = &self->operand;
    emit_fixup fixup = emit_modified_operand(self->walk, insn);
    unsigned depth = fixup.types[1] ? COUNT_OF(fixup.types) : 1;
    for (unsigned i = depth; i-- > 0;) {
        buffer_byte(out, '%');
        buffer_text(out, obj_reloc_table[fixup.types[i]].operator_name);
        buffer_byte(out, '(');
    }
    put_referent(self, out, fixup);
    emit_put_addend(out, fixup.addend);
    buffer_fill(out, ')', depth);
}

static void put_block_operand(printer *self, const mach_insn *insn)
{
    buffer *out = &self->operand;
    if (emit_is_distance(insn))
        buffer_text(out, insn->modifier == MOD_DISTANCE_HI ? "%hi(" : "%lo(");
    emit_put_mark(out, self->function->symbol, mach_reference_index(insn->reference));
    if (emit_is_distance(insn)) {
        buffer_byte(out, '-');
        emit_put_mark(out, self->function->symbol, (uint32_t)insn->immediate);
        buffer_byte(out, ')');
    }
}

static void prepare_call(printer *self, const mach_insn *insn, const mach_site *site)
{
    uint32_t mark = emit_note_call(self->walk, insn);
    if (mark != NONE)
        put_label(self, mark);
    if (site->route == CALL_ABSOLUTE) {
        ir_put_symbol(&self->operand, ir_symbol_at(self->module, site->symbol));
    } else if (site->route == CALL_THROUGH_T9 && emit_has_call_hint(self->walk, insn, site)) {
        buffer_text(&self->out, "\t.reloc\t., R_");
        buffer_text(&self->out, obj_reloc_table[obj_reloc_variant(RELOC_JALR, isa_encoding(insn->op))].name);
        buffer_text(&self->out, ", ");
        ir_put_symbol(&self->out, ir_symbol_at(self->module, site->symbol));
        buffer_byte(&self->out, '\n');
    }
}

/* Processors with one FP condition code do not name it, and the row before is the form that leaves it out. */
static bool has_unnamed_condition(const printer *self, isa_op op)
{
    return isa_has(op, ISA_USE_CC | ISA_DEF_CC) && isa_operand_at(op, 0)->class == ISA_FCC &&
           !isa_available(op, self->machine);
}

/* The padding before MIPS16's pool can leave a distance on the edge of the short form, where an assembler might choose
 * otherwise. */
static void insist_on_extension(buffer *out, size_t mnemonic_end)
{
    static const char suffix[] = {'.', 'e'};
    size_t rest = out->size - mnemonic_end;
    buffer_append(out, suffix, sizeof suffix);
    memmove(out->data + mnemonic_end + sizeof suffix, out->data + mnemonic_end, rest);
    memcpy(out->data + mnemonic_end, suffix, sizeof suffix);
}

static void put_instruction(printer *self, const mach_insn *insn)
{
    reference_kind kind = mach_reference_kind(insn->reference);
    const mach_site *site = mach_site_of(self->function, insn);
    self->operand.size = 0;
    if (site)
        prepare_call(self, insn, site);
    else if (kind == REFERS_TO_BLOCK)
        put_block_operand(self, insn);
    else if (insn->modifier && insn->modifier != MOD_NEAR)
        put_modified_operand(self, insn);
    bool is_near = site ? site->route == CALL_NEAR : insn->modifier == MOD_NEAR;
    const char *symbol = self->operand.size || is_near ? buffer_string(&self->operand) : NULL;

    int64_t values[ISA_MAX_OPERANDS + 1];
    emit_operand_values(insn, site ? 0 : insn->immediate, values);
    unsigned skipped = has_unnamed_condition(self, insn->op);
    isa_op op = insn->op - skipped;
    /* The kernel emulates rdhwr, ll, sc and sync where the processor lacks them. */
    bool is_emulated = !isa_available(op, self->machine);
    buffer_text(&self->out, !is_emulated                                    ? "\t"
                            : target_word_size(self->function->target) == 4 ? "\t.set\tpush\n\t.set\tmips32r2\n\t"
                                                                            : "\t.set\tpush\n\t.set\tmips64r2\n\t");
    /* Where an assembler makes PIC, an absolute jump is a macro. */
    const target *target = self->function->target;
    bool leaves_pic = target->abicalls && !target->plt && isa_operand_at(op, 0)->type == ISA_JUMP;
    if (leaves_pic)
        buffer_text(&self->out, ".option\tpic0\n\t");
    size_t start = self->out.size;
    isa_print(&self->out, op, values + skipped, symbol, NULL);
    if ((kind == REFERS_TO_BLOCK || is_near) && (isa_rows[op].form & ISA_EXTENDED))
        insist_on_extension(&self->out, start + strlen(isa_rows[op].mnemonic));
    if (is_near)
        emit_note_near_call(self->walk, insn, self->out.size);
    buffer_text(&self->out, is_emulated ? "\n\t.set\tpop\n" : "\n");
    if (leaves_pic)
        buffer_text(&self->out, "\t.option\tpic2\n");
    self->walk->offset += isa_size(insn->op);
}

/* The parts of MIPS16's pools and tables.  The label of an instruction there has the mode bit, and that of data does
 * not. */
static void put_data(printer *self, const mach_insn *insn)
{
    buffer *out = &self->out;
    buffer_text(out, insn->op == MACH_ALIGN         ? "\t.align\t2"
                     : insn->op == MACH_HALF        ? "\t.half\t"
                     : insn->modifier == MOD_GP_REL ? "\t.gpword\t"
                                                    : "\t.word\t");
    if (insn->modifier == MOD_GP_REL) {
        emit_put_mark(out, self->function->symbol, mach_reference_index(insn->reference));
    } else if (insn->modifier) {
        put_referent(self, out, emit_modified_operand(self->walk, insn));
        emit_put_addend(out, insn->immediate);
    } else if (insn->reference) {
        emit_put_mark(out, self->function->symbol, mach_reference_index(insn->reference));
        buffer_byte(out, '-');
        emit_put_mark(out, self->function->symbol, (uint32_t)insn->immediate);
    } else if (insn->op == MACH_WORD) {
        buffer_printf(out, "%d", insn->immediate);
    }
    buffer_byte(out, '\n');
    self->walk->offset += mach_size_at(insn, self->walk->offset);
}

static void put_unwinding(printer *self, const mach_insn *marker)
{
    emit_code *code = self->walk->code;
    emit_note_unwinding(self->walk, marker);
    FOR_EACH (const mc_cfi, cfi, code->unwinding) {
        if (cfi->operation == CFI_DEF_CFA_OFFSET)
            buffer_printf(&self->out, "\t.cfi_def_cfa_offset %d\n", (int)cfi->value);
        else if (cfi->operation == CFI_RESTORE)
            buffer_printf(&self->out, "\t.cfi_restore %d\n", cfi->reg);
        else
            buffer_printf(&self->out, "\t.cfi_%s %d, %d\n", cfi->operation == CFI_OFFSET ? "offset" : "def_cfa",
                          cfi->reg, (int)cfi->value);
    }
    code->unwinding.count = 0;
}

/* Keeps the assembler from changing the instructions that follow, whatever modes inline assembly has set.  If there is
 * none in the function, nothing needs the earlier modes again. */
static void enter_own_modes(printer *self)
{
    if (self->is_in_own_modes)
        return;
    const target *target = self->function->target;
    buffer_text(&self->out, self->walk->code->statements.count ? "\t.set\tpush\n" : "");
    if (self->walk->plan->assembly.may_set_modes) {
        buffer_text(&self->out, EMIT_STANDARD_ENCODING);
        emit_put_processor(&self->out, ".set", NULL, target);
        buffer_text(&self->out, emit_mode_directive(target->encoding));
    }
    buffer_text(&self->out, "\t.set\tnoreorder\n\t.set\tnomacro\n\t.set\tnoat\n");
    self->is_in_own_modes = true;
}

static void put_assembly(printer *self, const mach_site *site)
{
    if (!*site->text)
        return;
    buffer *out = &self->out;
    uint32_t function = self->function->symbol;
    const emit_statement *statement = &self->walk->code->statements.items[self->statement_count];
    /* The labels before a statement are those of code, even if it starts with data or in another section. */
    bool is_compressed = self->function->target->encoding != ENCODING_STANDARD;
    buffer_text(out, is_compressed ? "\t.insn\n" : "");
    buffer_text(out, self->is_in_own_modes ? "\t.set\tpop\n" : "");
    buffer_text(out, statement->follows_transfer && self->walk->plan->assembly.may_set_modes ? EMIT_REORDER : "");
    buffer_text(out, "#APP\n");
    if (self->form == EMIT_OBJECT) {
        const char *origin = emit_statement_origin(self->function->arena, self->module, function);
        buffer_text(out, "# 1 ");
        emit_put_string(out, (const uint8_t *)origin, strlen(origin));
        buffer_byte(out, '\n');
    }
    buffer_text(out, statement->text);
    buffer_text(out, "#NO_APP\n");
    emit_put_owned(out, OWNED_ANCHOR, function, self->statement_count++);
    /* An anchor may lie within a repeat that an earlier statement has opened, where a label could not. */
    self->may_repeat |= statement->size == ASM_UNBOUNDED;
    buffer_text(out, self->may_repeat ? " = .\n" : ":\n");
    self->is_in_own_modes = false;
    self->walk->offset += statement->size;
}

static void put_directive_with_name(printer *self, const char *directive)
{
    buffer_text(&self->out, directive);
    ir_put_symbol(&self->out, ir_symbol_at(self->module, self->function->symbol));
    buffer_byte(&self->out, '\n');
}

static void put_personality(printer *self)
{
    buffer *out = &self->out;
    uint32_t function = self->function->symbol;
    /* GNU as takes no pointers that are relative to the PC here. */
    int format = self->form == EMIT_OBJECT ? POINTER_PC_RELATIVE | POINTER_SDATA4 : POINTER_ABSOLUTE;
    buffer_printf(out, "\t.cfi_personality %#x, ", POINTER_INDIRECT | format);
    emit_put_pointer(out, ir_symbol_at(self->module, function)->personality);
    buffer_printf(out, "\n\t.cfi_lsda %#x, ", format);
    emit_put_owned(out, OWNED_LSDA, function, 0);
    buffer_byte(out, '\n');
}

static void put_frame_summary(printer *self)
{
    const mach_code *code = &self->function->code;
    buffer_text(&self->out, "\t.frame\t");
    isa_print_register(&self->out, ISA_GPR, code->frame_register, &(isa_style){0});
    buffer_printf(&self->out, ", %u, $ra\n\t.mask\t0x%08x, %d\n\t.fmask\t0x%08x, %d\n", code->frame_size,
                  (uint32_t)code->saved, code->general_save_offset, (uint32_t)(code->saved >> REG_F0),
                  code->float_save_offset);
}

static void put_opening(printer *self)
{
    buffer *out = &self->out;
    emit_put_function_modes(out, self->walk->plan, self->function->symbol);
    put_directive_with_name(self, "\t.ent\t");
    ir_put_symbol(out, ir_symbol_at(self->module, self->function->symbol));
    buffer_text(out, ":\n");
    put_label(self, MARK_START);
    if (self->walk->code->is_described)
        buffer_text(out, "\t.cfi_startproc\n");
    if (self->walk->code->has_exception_table)
        put_personality(self);
    put_frame_summary(self);
    enter_own_modes(self);
}

static void put_closing(printer *self)
{
    bool has_statements = self->walk->code->statements.count;
    enter_own_modes(self);
    put_label(self, MARK_END);
    if (self->walk->code->is_described)
        buffer_text(&self->out, "\t.cfi_endproc\n");
    buffer_text(&self->out, has_statements ? "\t.set\tpop\n\t.set\tpop\n" : "\t.set\tpop\n");
    /* If a statement has left a `.set push` open, the modes are still those of this function. */
    buffer_text(&self->out, has_statements && self->walk->plan->assembly.may_set_modes ? EMIT_STANDARD_ENCODING : "");
    put_directive_with_name(self, "\t.end\t");
}

static void put_body(printer *self)
{
    uint32_t near_entry = self->function->code.near_entry;
    FOR_EACH (const mach_insn, insn, self->function->code.insns) {
        if (near_entry && self->walk->offset == near_entry) {
            put_label(self, MARK_NEAR_ENTRY);
            near_entry = 0;
        }
        if (insn->op != MACH_ASSEMBLY && !mach_is_marker(insn))
            enter_own_modes(self);
        if (!mach_is_pseudo(insn))
            put_instruction(self, insn);
        else if (insn->op == MACH_LABEL)
            put_label(self, mach_reference_index(insn->reference));
        else if (insn->op == MACH_ASSEMBLY)
            put_assembly(self, mach_site_of(self->function, insn));
        else if (insn->op == MACH_CFA || insn->op == MACH_SAVED || insn->op == MACH_RESTORED)
            put_unwinding(self, insn);
        else if (mach_is_data(insn))
            put_data(self, insn);
    }
    if (near_entry)
        put_label(self, MARK_NEAR_ENTRY);
}

void emit_print(emit_walk *walk, arena *kept, emit_form form)
{
    const mach_function *function = walk->function;
    printer self = {.walk = walk,
                    .module = walk->plan->module,
                    .function = function,
                    .form = form,
                    .machine = isa_target_machine(function->target),
                    .out = {.arena = function->arena},
                    .operand = {.arena = function->arena}};
    buffer_grow(&self.out, (size_t)function->code.insns.count * TEXT_PER_INSTRUCTION);
    put_opening(&self);
    put_body(&self);
    put_closing(&self);
    walk->code->contents = arena_copy(kept, self.out.data, self.out.size);
    walk->code->length = self.out.size;
}
