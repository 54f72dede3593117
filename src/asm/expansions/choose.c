/* Chooses what the text of an instruction means.  It tries, in order, a macro instruction that overrides the
 * instruction table, a row that fits exactly, any other macro instruction, and a row that fits loosely. */
#include "asm/expansions/expand.h"
#include "asm/instructions/plain.h"

/* An instruction being chosen. */
typedef struct choice {
    asm_keyword *keyword;
    isa_op first;
    asm_token *tokens;
    unsigned size; /* that it must have, or 0 */
} choice;

static isa_op next_row(const assembler *as, isa_op op)
{
    return isa_next_row(&as->mnemonics[as->encoding], op);
}

static bool is_known(assembler *as, asm_keyword *keyword)
{
    return asm_first_row(as, keyword) != OP_COUNT || asm_has_pseudo(as, keyword);
}

/* The keyword of a mnemonic without `length` characters at `start`. */
static asm_keyword *keyword_without(assembler *as, asm_name name, size_t start, size_t length)
{
    char *text = arena_copy(as->arena, name.text, name.length);
    memmove(text + start, text + start + length, name.length - start - length);
    return asm_keyword_named(as, (asm_name){text, name.length - length});
}

/* Takes a suffix off a mnemonic: a size for compressed code, or channels, which become the first token. */
static asm_keyword *strip_suffix(assembler *as, choice *choice, asm_name name)
{
    const char *dot = memchr(name.text, '.', name.length);
    size_t stem = dot ? (size_t)(dot - name.text) : name.length;
    asm_name rest = {name.text + stem + (dot != NULL), name.length - stem - (dot != NULL)};
    if (as->encoding == ENCODING_MICROMIPS && stem > 2) {
        asm_name digits = {name.text + stem - 2, 2};
        as->forced_size = asm_name_is(digits, "16") ? 2 : asm_name_is(digits, "32") ? 4 : 0;
        return as->forced_size ? keyword_without(as, name, stem - 2, 2) : NULL;
    }
    if (as->encoding == ENCODING_MIPS16) {
        as->forced_size = asm_name_is(rest, "t") ? 2 : asm_name_is(rest, "e") ? 4 : 0;
        return as->forced_size ? keyword_without(as, name, stem, 2) : NULL;
    }
    unsigned channels = asm_channel_mask(rest);
    if (!channels)
        return NULL;
    *choice->tokens = (asm_token){.text = as->statement,
                                  .kind = TOKEN_VALUE,
                                  .syntax = SYNTAX_SUFFIX,
                                  .operand = {.value = asm_number(channels)}};
    return keyword_without(as, name, stem, name.length - stem);
}

static void check_odd_register(assembler *as, isa_op op, const isa_operand *operand, unsigned number)
{
    fpr_mode mode = asm_fpr_mode(as);
    bool is_transfer = isa_has(op, ISA_LOADS | ISA_STORES | ISA_FROM_COPROCESSOR | ISA_TO_COPROCESSOR);
    if (operand->class == ISA_DOUBLE ? mode == FPR_64
                                     : asm_has_odd_singles(&as->mode) || (is_transfer && mode == FPR_32))
        return;
    (mode == FPR_32 ? asm_warn : asm_error)(as, asm_here(as), "this mode needs an even FP register, not $f%u", number);
}

static void check_registers(assembler *as, const asm_instance *instance)
{
    bool names_at = false;
    const isa_use *uses = isa_rows[instance->op].operands;
    for (unsigned i = 0; uses[i]; i++) {
        const isa_operand *operand = isa_operand_of(uses[i]);
        if (operand->type != ISA_REGISTER)
            continue;
        names_at |= operand->class == ISA_GPR && as->mode.at && instance->values[i] == as->mode.at;
        if ((operand->class == ISA_SINGLE || operand->class == ISA_DOUBLE) && instance->values[i] & 1)
            check_odd_register(as, instance->op, operand, (unsigned)instance->values[i]);
    }
    if (names_at)
        asm_warn(as, asm_here(as), "$%u belongs to the assembler without '.set noat'", as->mode.at);
}

static bool restricts_registers(const assembler *as, isa_op op)
{
    return as->mode.at || isa_rows[op].features & (NEEDS_SINGLE | NEEDS_DOUBLE);
}

/* Tries the first row against the text itself.  That settles nearly all of a compiler's instructions. */
static bool try_plainly(assembler *as, const choice *choice)
{
    if (choice->first == OP_COUNT || choice->keyword->overrides || choice->keyword->float_size ||
        as->has_register_aliases || !isa_available(choice->first, as->machine))
        return false;
    const char *start = as->at;
    asm_operand symbolic;
    asm_instance instance;
    instance.op = choice->first;
    if (!asm_match_plainly(as, &instance, &symbolic)) {
        as->at = start;
        return false;
    }
    if (restricts_registers(as, instance.op))
        check_registers(as, &instance);
    asm_emit(as, &instance);
    return true;
}

static bool try_rows(assembler *as, const choice *choice, asm_strictness strictness)
{
    asm_instance instance;
    asm_mismatch mismatch;
    for (instance.op = choice->first; instance.op != OP_COUNT; instance.op = next_row(as, instance.op)) {
        if (!isa_available(instance.op, as->machine) || (choice->size && isa_size(instance.op) != choice->size) ||
            !asm_match(as, choice->tokens, strictness, &instance, &mismatch))
            continue;
        if (strictness == MATCH_ADDRESS && !instance.symbolic)
            continue;
        if (restricts_registers(as, instance.op))
            check_registers(as, &instance);
        if (strictness == MATCH_ADDRESS)
            asm_expand_access(as, &instance);
        else
            asm_emit(as, &instance);
        return true;
    }
    return false;
}

static bool try_all(assembler *as, const choice *choice)
{
    bool may_expand = !as->forced_size && (choice->size != 2 || as->encoding == ENCODING_MIPS16);
    bool has_pseudo = choice->keyword->pseudo != NONE && may_expand;
    return (has_pseudo && choice->keyword->overrides && asm_try_pseudos(as, choice->keyword, choice->tokens, true)) ||
           try_rows(as, choice, MATCH_EXACTLY) ||
           (has_pseudo && asm_try_pseudos(as, choice->keyword, choice->tokens, false)) ||
           (may_expand && as->encoding != ENCODING_MIPS16 && try_rows(as, choice, MATCH_ADDRESS)) ||
           try_rows(as, choice, MATCH_LOOSELY);
}

static _Noreturn void report_lack(assembler *as, const choice *choice, isa_features needed)
{
    buffer why = {.arena = as->arena};
    isa_explain_lack(&why, as->machine, needed);
    asm_fail(as, as->statement, "%s'%.*s' %s", choice->tokens->kind == TOKEN_END ? "" : "this form of ",
             NAME_TEXT(choice->keyword->name), buffer_string(&why));
}

static _Noreturn void report_mismatch(assembler *as, asm_mismatch mismatch)
{
    if (mismatch.reason)
        asm_fail(as, mismatch.token->kind == TOKEN_END ? as->statement : mismatch.token->text, "%s", mismatch.reason);
    if (!mismatch.operand)
        asm_fail(as, mismatch.token->text, "too many operands");
    buffer expected = {.arena = as->arena};
    isa_describe_operand(&expected, mismatch.operand);
    asm_fail(as, mismatch.token->text, "expected %s%s", buffer_string(&expected),
             mismatch.operand->syntax == SYNTAX_BASE ? " in parentheses" : "");
}

/* Blames the machine if another would take the instruction, and otherwise the operand at which the best row stops. */
static _Noreturn void report_failure(assembler *as, const choice *choice)
{
    asm_mismatch best = {0};
    asm_instance instance;
    for (instance.op = choice->first; instance.op != OP_COUNT; instance.op = next_row(as, instance.op)) {
        asm_mismatch mismatch;
        bool matches = asm_match(as, choice->tokens, MATCH_LOOSELY, &instance, &mismatch);
        if (!isa_available(instance.op, as->machine)) {
            if (matches)
                report_lack(as, choice, isa_rows[instance.op].features);
        } else if (matches) {
            asm_fail(as, as->statement, "this instruction has no %u-bit form", 8 * choice->size);
        } else if (!best.token || mismatch.token >= best.token) {
            best = mismatch;
        }
    }
    isa_features needed = asm_pseudo_features(as, choice->keyword, choice->tokens);
    if (needed && !isa_satisfies(as->machine, needed))
        report_lack(as, choice, needed);
    if (best.token)
        report_mismatch(as, best);
    if (choice->first != OP_COUNT && !asm_has_pseudo(as, choice->keyword))
        report_lack(as, choice, isa_rows[choice->first].features);
    asm_fail(as, choice->tokens->text, "these operands do not suit '%.*s'", NAME_TEXT(choice->keyword->name));
}

static void choose_compressed(assembler *as, choice *choice)
{
    if (as->encoding == ENCODING_MIPS16 && as->mode.no_auto_extend && !as->forced_size && choice->first != OP_COUNT &&
        isa_size(choice->first) == 2)
        as->forced_size = 2;
    bool only_long = as->encoding == ENCODING_MICROMIPS && as->mode.insn32;
    if (only_long && as->forced_size == 2)
        asm_fail(as, as->statement, "there are no 16-bit instructions under insn32");
    unsigned required = only_long ? 4 : as->forced_size;
    unsigned preferred = as->encoding == ENCODING_MICROMIPS ? asm_slot_size(as) : 0;
    choice->size = preferred;
    if (preferred && !required && try_all(as, choice))
        return;
    choice->size = required;
    if (!try_all(as, choice))
        report_failure(as, choice);
}

static void try_with_tokens(assembler *as, choice *choice)
{
    asm_read_tokens(as, choice->tokens + (choice->tokens->syntax == SYNTAX_SUFFIX), choice->keyword->float_size);
    if (as->encoding != ENCODING_STANDARD)
        choose_compressed(as, choice);
    else if (!try_all(as, choice))
        report_failure(as, choice);
}

void asm_read_instruction(assembler *as, asm_keyword *keyword)
{
    asm_token tokens[TOKEN_LIMIT + 1];
    asm_expect_section(as);
    if (!as->mode_is_settled)
        asm_settle_mode(as);
    choice choice = {keyword, asm_first_row(as, keyword), tokens, 0};
    tokens->syntax = SYNTAX_COMMA;
    as->forced_size = 0;
    if (choice.first == OP_COUNT && !asm_has_pseudo(as, keyword)) {
        choice.keyword = strip_suffix(as, &choice, keyword->name);
        if (!choice.keyword || !is_known(as, choice.keyword))
            asm_fail(as, as->statement, "unknown %sinstruction '%.*s'",
                     as->encoding == ENCODING_MIPS16 ? "MIPS16 "
                     : as->encoding                  ? "microMIPS "
                                                     : "",
                     NAME_TEXT(keyword->name));
        choice.first = asm_first_row(as, choice.keyword);
    }
    if (as->encoding != ENCODING_STANDARD)
        asm_mark_labels(as);

    as->in_instruction = true;
    as->text_is_enough = as->encoding == ENCODING_STANDARD && !as->options.workarounds;
    if (as->encoding != ENCODING_STANDARD || choice.keyword != keyword || !try_plainly(as, &choice))
        try_with_tokens(as, &choice);
    as->in_instruction = false;
    as->forced_size = 0;
}
