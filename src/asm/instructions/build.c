/* Emits the instructions of an expansion.  They are named by their standard encoding, and this file finds the microMIPS
 * counterpart where one is needed. */
#include "asm/instructions/build.h"

void asm_begin_expansion(assembler *as)
{
    struct asm_expansion *expansion = as->expansion;
    as->text_is_enough = false;
    expansion->is_open = true;
    expansion->uses_at = false;
    expansion->count = 0;
    expansion->skip_label = NULL;
    expansion->no_reorder = as->mode.no_reorder;
    expansion->in_delay_slot = as->mode.no_reorder && asm_recent(as, 0)->effects & ISA_DELAY_SLOT;
}

void asm_end_expansion(assembler *as)
{
    struct asm_expansion *expansion = as->expansion;
    expansion->is_open = false;
    if (expansion->uses_at && !as->mode.at)
        asm_error(as, asm_here(as), "this macro instruction needs $at, but '.set noat' is in force");
    if (expansion->count > 1 && expansion->in_delay_slot)
        asm_warn(as, asm_here(as), "this becomes several instructions, in a delay slot");
    else if (expansion->count > 1 && as->mode.no_macros)
        asm_warn(as, asm_here(as), "this becomes several instructions, under '.set nomacro'");
}

void asm_abandon_expansion(assembler *as)
{
    if (as->expansion->is_open)
        as->mode.no_reorder = as->expansion->no_reorder;
    as->expansion->is_open = false;
    as->expansion->alternative = 0;
}

unsigned asm_use_at(assembler *as)
{
    as->expansion->uses_at = true;
    return as->mode.at;
}

/* Whether a row takes these values, and, if there is a `model`, has the same kinds of operand as that. */
static bool takes(isa_op op, isa_op model, const int64_t *values, unsigned count)
{
    if (isa_operand_count(op) != count)
        return false;
    for (unsigned i = 0; i < count && model != OP_COUNT; i++) {
        const isa_operand *operand = isa_operand_at(op, i);
        const isa_operand *wanted = isa_operand_at(model, i);
        if (operand->type != wanted->type || (operand->type == ISA_REGISTER && operand->class != wanted->class))
            return false;
    }
    return isa_check(op, values) == NONE;
}

static bool find_row(assembler *as, const char *mnemonic, isa_op model, unsigned count, bool may_be_short,
                     asm_instance *found)
{
    if (as->encoding == ENCODING_MICROMIPS && (as->mode.insn32 || asm_slot_size(as) == 4))
        may_be_short = false;
    isa_op op = asm_first_row(as, asm_keyword_named(as, (asm_name){mnemonic, strlen(mnemonic)}));
    for (; op != OP_COUNT; op = isa_next_row(&as->mnemonics[as->encoding], op)) {
        if (isa_available(op, as->machine) && (may_be_short || isa_size(op) == 4) &&
            takes(op, model, found->values, count)) {
            found->op = op;
            return true;
        }
    }
    return false;
}

bool asm_find_form(assembler *as, const char *mnemonic, const int64_t *values, unsigned count, bool may_be_short,
                   asm_instance *found)
{
    *found = (asm_instance){0};
    for (unsigned i = 0; i < count; i++)
        found->values[i] = values[i];
    return find_row(as, mnemonic, OP_COUNT, count, may_be_short, found);
}

bool asm_find_counterpart(assembler *as, isa_op op, const int64_t values[3], asm_instance *found)
{
    *found = (asm_instance){.op = op, .values = {values[0], values[1], values[2]}};
    if (as->encoding == ENCODING_STANDARD)
        return isa_available(op, as->machine) && isa_check(op, values) == NONE;
    if (isa_rows[op].form & ISA_ZERO_FIRST)
        return asm_find_form(as, isa_rows[op].mnemonic, (int64_t[]){REG_ZERO, values[0], values[1]}, 3, false, found);
    bool may_be_short = op == OP_NOP || op == OP_MOVE || op == OP_BREAK || op == OP_MFHI || op == OP_MFLO;
    return find_row(as, isa_rows[op].mnemonic, op, isa_operand_count(op), may_be_short, found);
}

static void emit(assembler *as, const asm_instance *instance)
{
    as->expansion->count += asm_alternative(as) != 2;
    asm_emit(as, instance);
}

static _Noreturn void fail_for_lack(assembler *as, const char *mnemonic)
{
    asm_fail(as, as->statement, "this macro instruction needs '%s', which the processor or the operands rule out",
             mnemonic);
}

static asm_instance counterpart(assembler *as, isa_op op, const int64_t values[3])
{
    asm_instance instance;
    if (!asm_find_counterpart(as, op, values, &instance))
        fail_for_lack(as, isa_rows[op].mnemonic);
    return instance;
}

void asm_build(assembler *as, isa_op op, int64_t first, int64_t second, int64_t third)
{
    asm_instance instance = counterpart(as, op, (int64_t[]){first, second, third});
    emit(as, &instance);
}

/* In an expansion a branch to a number goes that far, and any other plain number gives its low half. */
static void emit_with(assembler *as, asm_instance *instance, unsigned index, asm_operand symbolic)
{
    if (!symbolic.value.symbol && !symbolic.types[0] && isa_operand_at(instance->op, index)->type != ISA_JUMP) {
        instance->values[index] = symbolic.value.number;
    } else {
        instance->symbolic = &symbolic;
        instance->symbolic_index = index;
    }
    emit(as, instance);
    instance->symbolic = NULL;
}

void asm_build_with(assembler *as, isa_op op, int64_t first, int64_t second, asm_operand symbolic)
{
    uint32_t index = isa_symbolic_operand(op);
    int64_t values[] = {first, second, second};
    values[index] = 0;
    asm_instance instance = counterpart(as, op, values);
    emit_with(as, &instance, index, symbolic);
}

void asm_build_instance(assembler *as, asm_instance instance, unsigned index, asm_operand symbolic)
{
    instance.symbolic = NULL;
    emit_with(as, &instance, index, symbolic);
}

void asm_build_named(assembler *as, const char *mnemonic, const int64_t *values, unsigned count, bool may_be_short,
                     const asm_operand *symbolic)
{
    asm_instance instance;
    if (!asm_find_form(as, mnemonic, values, count, may_be_short, &instance))
        fail_for_lack(as, mnemonic);
    if (symbolic)
        emit_with(as, &instance, count - 1, *symbolic);
    else
        emit(as, &instance);
}

void asm_build_nop(assembler *as)
{
    asm_build(as, OP_NOP, 0, 0, 0);
}

void asm_build_move(assembler *as, unsigned to, unsigned from)
{
    asm_build(as, OP_MOVE, to, from, 0);
}

void asm_build_shift(assembler *as, isa_op op, unsigned to, unsigned from, unsigned amount)
{
    asm_build(as,
              amount < 32     ? op
              : op == OP_DSLL ? OP_DSLL32
              : op == OP_DSRL ? OP_DSRL32
                              : OP_DROTR32,
              to, from, amount % 32);
}

void asm_build_load_delay(assembler *as)
{
    if (as->hazards & HAZARD_LOAD)
        asm_build_nop(as);
}

asm_symbol *asm_new_skip_label(assembler *as)
{
    asm_symbol *label = asm_hidden_symbol(as, arena_printf(as->arena, ".L\37%u", as->expansion->skip_labels++));
    label->encoding = ENCODING_MICROMIPS;
    return label;
}

void asm_build_skip(assembler *as, isa_op op, unsigned first, unsigned second, int distance)
{
    struct asm_expansion *expansion = as->expansion;
    if (as->encoding == ENCODING_MICROMIPS && !expansion->skip_label)
        expansion->skip_label = asm_new_skip_label(as);
    asm_value target = {expansion->skip_label, expansion->skip_label ? 0 : distance};
    asm_build_with(as, op, first, second, (asm_operand){.value = target});
}

void asm_end_skip(assembler *as)
{
    if (as->expansion->skip_label)
        asm_place_symbol(as, as->expansion->skip_label);
    as->expansion->skip_label = NULL;
}

void asm_begin_choice(assembler *as, asm_symbol *subject)
{
    struct asm_expansion *expansion = as->expansion;
    expansion->alternative = 1;
    expansion->subject = subject;
    expansion->starts[0] = NONE;
}

void asm_begin_second(assembler *as)
{
    struct asm_expansion *expansion = as->expansion;
    expansion->alternative = 2;
    memcpy(expansion->history, as->history, sizeof as->history);
    expansion->newest = as->newest;
    expansion->starts[1] = as->chain->bytes.size;
    expansion->starts[0] = MIN(expansion->starts[0], expansion->starts[1]);
}

void asm_end_choice(assembler *as)
{
    struct asm_expansion *expansion = as->expansion;
    expansion->alternative = 0;
    /* A second alternative leaves no hazard that the first does not. */
    memcpy(as->history, expansion->history, sizeof as->history);
    as->newest = expansion->newest;
    asm_fragment *fragment = asm_end_fragment(as, TAIL_CHOICE, (asm_value){expansion->subject, 0});
    fragment->choice.sizes[0] = (uint32_t)(expansion->starts[1] - expansion->starts[0]);
    fragment->choice.sizes[1] = (uint32_t)(as->chain->bytes.size - expansion->starts[1]);
    fragment->choice.pic = as->options.pic;
    fragment->size -= fragment->choice.sizes[0] + fragment->choice.sizes[1];
}
