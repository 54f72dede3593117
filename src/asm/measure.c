/* Assembles inline assembly on trial, and adds up the most that each of its fragments can become. */
#include "asm/measure.h"

#include "asm/directives/frames.h"
#include "asm/directives/statement.h"
#include "asm/instructions/instruction.h"
#include "asm/run.h"

enum {
    HAZARD_ROOM = 12,        /* for the nops that the instructions before a statement may make it start with */
    LONGEST_COMPRESSED = 12, /* MIPS16's load of an absolute address */
    LONGEST_FAR_BRANCH = 40,
    LONGEST_LEB128 = 10,
};

typedef struct reading {
    assembler *as;
    const char *text;
} reading;

static void read_quietly(void *data)
{
    const reading *self = data;
    asm_read_text(self->as, "", (hilo_bytes){self->text, strlen(self->text)});
}

/* Returns whether the text has no errors and leaves no conditional open. */
static bool try_reading(assembler *as, const char *text)
{
    return guard_run(as->arena->guard, read_quietly, &(reading){as, text}) && !as->error_count && !as->conditions.count;
}

static assembler *start_quietly(arena *arena, const asm_options *options, const assembler *prelude)
{
    assembler *as = asm_start(arena, options, prelude, NEW(arena, asm_report));
    as->is_quiet = true;
    return as;
}

assembler *asm_read_prelude(arena *arena, const asm_options *options, const char *text)
{
    assembler *as = start_quietly(arena, options, NULL);
    as->mnemonics[as->encoding] = isa_index_mnemonics(arena, as->encoding);
    try_reading(as, text);
    asm_settle_mode(as);
    return as;
}

static void doubt_macro(assembler *prelude, asm_name name)
{
    asm_keyword *keyword = asm_keyword_named(prelude, name);
    keyword->macro = NULL;
    keyword->is_unsure = true;
}

static void doubt_symbol(assembler *prelude, asm_name name)
{
    asm_symbol *symbol = asm_find_symbol(prelude, name);
    if (symbol && symbol->redefinable)
        symbol->kind = KIND_UNDEFINED;
}

static asm_name word_at(const char *at)
{
    return (asm_name){at, (size_t)(asm_skip(at, CHARACTER_IN_NAME) - at)};
}

/* Any word is taken for the first of a statement, which spares the reading of labels, strings and comments. */
void asm_note_definitions(assembler *prelude, const char *text)
{
    while (*text) {
        asm_name word = word_at(text);
        text = asm_skip(text + MAX(word.length, 1), CHARACTER_SPACE);
        if (word.length && *text == '=')
            doubt_symbol(prelude, word);
        else if (*word.text != '.')
            continue;
        else if (asm_name_is_any_case(word, ".macro") || asm_name_is_any_case(word, ".purgem"))
            doubt_macro(prelude, word_at(text));
        else if (asm_name_is_any_case(word, ".set") || asm_name_is_any_case(word, ".equ"))
            doubt_symbol(prelude, word_at(text));
    }
}

static void adopt_target(asm_mode *mode, const target *target, const asm_mode *of_module)
{
    asm_mode own = asm_target_options(target).mode;
    if (own.cpu != of_module->cpu)
        mode->cpu = own.cpu;
    mode->extensions |= own.extensions;
    mode->soft_float &= own.soft_float;
    mode->mips16 = own.mips16;
    mode->micromips = own.micromips;
}

static assembler *start_trial(const asm_trial *trial)
{
    const assembler *prelude = trial->prelude;
    assembler *as = start_quietly(trial->arena, prelude ? &prelude->options : trial->options, prelude);
    as->options.optimization = MIN(as->options.optimization, 1); /* a filled delay slot can only save room */
    asm_settle_mode(as);
    if (prelude) {
        as->mode = prelude->mode;
        as->has_register_aliases = prelude->has_register_aliases;
    }
    adopt_target(&as->mode, trial->target, &as->options.mode);
    asm_apply_mode(as);
    asm_open_frame(as, asm_current_place(as));
    return as;
}

static uint64_t longest_tail(assembler *as, const asm_fragment *fragment)
{
    switch ((asm_tail)fragment->tail) {
    case TAIL_NONE: return 0;
    case TAIL_ALIGNMENT: return low_mask(fragment->padding.log);
    case TAIL_CHOICE: return MAX(fragment->choice.sizes[0], fragment->choice.sizes[1]);
    case TAIL_ULEB128:
    case TAIL_SLEB128:
    case TAIL_ADVANCE: return LONGEST_LEB128;
    case TAIL_ORIGIN: return ASM_UNBOUNDED;
    case TAIL_SPACE: {
        asm_result size = asm_evaluate(as, fragment->value);
        return asm_is_constant(size) ? (uint64_t)MIN(MAX(size.number, 0), ASM_UNBOUNDED) : ASM_UNBOUNDED;
    }
    default: return fragment->elastic.may_jump ? LONGEST_FAR_BRANCH : LONGEST_COMPRESSED;
    }
}

asm_measurement asm_measure(asm_trial *trial, const char *text)
{
    assembler *as = trial->as = trial->as ? trial->as : start_trial(trial);
    asm_chain *chain = as->chain;
    asm_end_fragment(as, TAIL_NONE, asm_number(0)); /* nothing is known of the statement's alignment */
    const asm_fragment *first = as->fragment;
    as->mode.no_reorder = as->mode.no_macros = false;
    as->used_gprs = 0;
    if (!try_reading(as, text) || as->chain != chain) {
        trial->as = NULL;
        return (asm_measurement){ASM_UNBOUNDED, UINT32_MAX};
    }
    as->mode.no_reorder = false;
    asm_end_code(as);
    as->statement_count++;
    uint64_t size = HAZARD_ROOM + asm_current_place(as).offset;
    for (const asm_fragment *fragment = first; fragment->next; fragment = fragment->next)
        size += fragment->size + longest_tail(as, fragment);
    return (asm_measurement){(uint32_t)MIN(align_up(size, 4), ASM_UNBOUNDED), as->used_gprs};
}
