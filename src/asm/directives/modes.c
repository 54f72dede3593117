/* Reads the directives that change the mode: .set, .module, .nan, .abicalls and .option. */
#include "asm/directives/statement.h"
#include "asm/instructions/instruction.h"

/* The word of a `.set` or `.module`, with any `=VALUE` but without spaces. */
static asm_name read_option(assembler *as, char text[static 32])
{
    size_t length = 0;
    for (char next; (next = asm_peek(as)) != ',' && !asm_is(next, CHARACTER_ENDS_STATEMENT) && length < 32; as->at++)
        text[length++] = next;
    return (asm_name){text, length};
}

/* Another architecture brings its own widths of register. */
static void follow_architecture(asm_mode *mode)
{
    architecture architecture = mode->cpu->architecture;
    bool wide = architecture_is_64_bit(architecture);
    mode->wide_gprs = wide ? CHOICE_YES : CHOICE_NO;
    if (architecture == ARCH_MIPS1)
        mode->fpr_mode = FPR_32;
    else if (architecture == ARCH_MIPS32R6)
        mode->fpr_mode = FPR_64;
    else if (mode->fpr_mode != FPR_XX)
        mode->fpr_mode = wide && mode->cpu->family != FAMILY_R5900 ? FPR_64 : FPR_32;
}

static void set_reordering(assembler *as, bool reorders)
{
    if (reorders && as->mode.no_reorder)
        asm_end_noreorder(as);
    else if (!reorders && !as->mode.no_reorder)
        asm_begin_noreorder(as);
}

static void pop_mode(assembler *as)
{
    if (!as->saved_modes.count)
        asm_fail(as, as->statement, "'.set pop' has no '.set push'");
    set_reordering(as, !LAST(as->saved_modes).no_reorder);
    as->mode = POP(as->saved_modes);
}

/* Obeys the words that go back to what the file has. */
static bool restore_default(assembler *as, asm_name name)
{
    const asm_mode *file = &as->options.mode;
    bool all = asm_name_is(name, "mips0") || asm_name_is(name, "arch=default");
    bool gprs = all || asm_name_is(name, "gp=default");
    bool fprs = all || asm_name_is(name, "fp=default");
    as->mode.cpu = all ? file->cpu : as->mode.cpu;
    as->mode.wide_gprs = gprs ? file->wide_gprs : as->mode.wide_gprs;
    as->mode.fpr_mode = fprs ? file->fpr_mode : as->mode.fpr_mode;
    return gprs || fprs;
}

static void change_mode(assembler *as, asm_name name, const char *start)
{
    asm_mode before = as->mode;
    if (asm_name_is(name, "push")) {
        PUSH(as->arena, as->saved_modes, before);
    } else if (asm_name_is(name, "pop")) {
        pop_mode(as);
    } else if (name.length >= 3 && memcmp(name.text, "at=", 3) == 0) {
        as->at = strchr(start, '=') + 1;
        as->mode.at = (uint8_t)asm_read_gpr(as);
    } else if (asm_set_mode_option(&as->mode, name)) {
        if (name.length > 4 && asm_set_mode_cpu(&as->mode, name))
            follow_architecture(&as->mode);
        if (as->mode.no_macros && !before.no_macros && !as->mode.no_reorder)
            asm_error(as, asm_here(as), "'.set noreorder' must come before '.set nomacro'");
        const char *problem = asm_check_mode(&as->options, &as->mode);
        if (problem)
            asm_error(as, asm_here(as), "%s", problem);
    } else if (restore_default(as, name)) {
        return;
    } else if (asm_strip_prefix(&name, "arch=") || asm_strip_prefix(&name, "mips")) {
        asm_fail(as, start, "unknown architecture");
    } else {
        asm_warn(as, asm_locate(as, start), "unknown option '%.*s', ignored", NAME_TEXT(name));
    }
}

/* Whether the text of an instruction has the same row and bits in both modes. */
static bool means_the_same(const asm_mode *a, const asm_mode *b)
{
    return a->cpu == b->cpu && a->extensions == b->extensions && a->wide_gprs == b->wide_gprs &&
           a->odd_singles == b->odd_singles && a->fpr_mode == b->fpr_mode && a->mips16 == b->mips16 &&
           a->micromips == b->micromips && asm_float_abi(a) == asm_float_abi(b);
}

void asm_directive_set(assembler *as, int unused)
{
    (void)unused;
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    asm_name word = asm_read_word(as);
    if (*start == '"' || asm_peek(as) == ',') {
        as->at = start;
        asm_directive_equate(as, false);
        return;
    }
    asm_settle_mode(as);
    if (asm_name_is(word, "noreorder") || asm_name_is(word, "reorder")) {
        set_reordering(as, *start == 'r');
        return;
    }
    char text[32];
    asm_mode before = as->mode;
    if (!asm_at_end(as)) {
        as->at = start;
        word = read_option(as, text);
    }
    change_mode(as, word, start);
    if (!means_the_same(&before, &as->mode))
        asm_apply_mode(as);
}

void asm_directive_module(assembler *as, int unused)
{
    (void)unused;
    if (as->mode_is_settled)
        asm_fail(as, as->statement, ".module must come before all code and '.set'");
    char text[32];
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    if (!asm_set_mode_option(&as->options.mode, read_option(as, text)))
        asm_fail(as, start, "unknown option of .module");
    as->mode = as->options.mode;
    asm_apply_mode(as);
}

void asm_directive_nan(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_word(as);
    if (!asm_name_is(name, "2008") && !asm_name_is(name, "legacy"))
        asm_fail(as, name.text, "expected 2008 or legacy");
    if (*name.text == 'l' && asm_is_release6(&as->options.mode))
        asm_fail(as, name.text, "release 6 has no legacy NaNs");
    as->options.nan2008 = *name.text == 'l' ? CHOICE_NO : CHOICE_YES;
}

void asm_directive_abicalls(assembler *as, int unused)
{
    (void)unused;
    if (as->options.has_small_data_limit && as->options.small_data_limit)
        asm_warn(as, asm_here(as), "position-independent code has no small data, so -G is ignored");
    as->options.pic = as->options.abicalls = true;
    as->options.small_data_limit = 0;
}

void asm_directive_option(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_word(as);
    if (asm_name_is(name, "pic2"))
        asm_directive_abicalls(as, 0);
    else if (asm_name_is(name, "pic0"))
        as->options.pic = false;
    else if (name.length == 4 && memcmp(name.text, "pic", 3) == 0 && asm_is(name.text[3], CHARACTER_DIGIT))
        asm_fail(as, name.text, "expected pic0 or pic2");
    else if (*name.text != 'O')
        asm_warn(as, asm_here(as), "unknown option '%.*s', ignored", NAME_TEXT(name));
}
