/* Obeys GCC's attribute `optimize` and `#pragma GCC optimize`, which change flags for some of a file's functions.
 *
 * clang has one set of flags for a file.  But most options that change meaning only take a liberty from the compiler,
 * which harms no other function, so they are applied to the whole file.  A few have attributes in clang.  An option
 * that no table here names grants a liberty or tunes GCC's optimiser, and is ignored. */
#include <string.h>

#include "rewriter.h"

static const char for_whole_file[] =
    "-fwrapv -fwrapv-pointer -fno-strict-overflow -fno-strict-aliasing -fno-strict-enums -fno-finite-loops "
    "-fno-delete-null-pointer-checks -fno-tree-loop-distribute-patterns -fno-builtin -fno-builtin-* "
    "-fno-fast-math -fno-unsafe-math-optimizations -fno-associative-math -fno-reciprocal-math -fno-finite-math-only "
    "-fsigned-zeros -ftrapping-math -frounding-math -fmath-errno -ffp-contract=off -ffp-contract=on "
    "-fno-cx-limited-range -fno-cx-fortran-rules -fno-jump-tables -fno-omit-frame-pointer -fno-optimize-sibling-calls "
    "-fstack-reuse=n* -fstack-clash-protection -fexceptions -funwind-tables -fasynchronous-unwind-tables "
    "-ftrivial-auto-var-init=[pz]* -fno-toplevel-reorder -falign-functions=? -falign-functions=?? "
    "-falign-functions=???";

/* These would change the other functions or the types of the headers.  They pass if the command has them too. */
static const char for_command_line[] =
    "-fpack-struct* -fshort-enums -fshort-wchar -fpatchable-function-entry=* -fzero-call-used-regs=* "
    "-fnon-call-exceptions -fsignaling-nans -fsingle-precision-constant -fharden-* -fstack-check -fstack-check=[gs]* "
    "-freg-struct-return";

/* The options that clang can apply to one function, as bits of a set. */
typedef enum function_option { UNOPTIMISED = 1, UNPROTECTED = 2, PROTECTED = 4, NOT_INLINED = 8 } function_option;

/* The first row that fits decides. */
static const struct {
    const char *patterns;
    unsigned sets, clears;
    const char *attribute;
} function_options[] = {
    {"-O0", UNOPTIMISED, 0, "__optnone__"},
    {"-O*", 0, UNOPTIMISED, NULL},
    {"-fno-stack-protector", UNPROTECTED, PROTECTED, "__no_stack_protector__"},
    {"-fstack-protector -fstack-protector-[as]*", PROTECTED, UNPROTECTED, "__annotate__(\"hilo:stack_protect\")"},
    {"-fno-inline", NOT_INLINED, 0, "__noinline__"},
    {"-finline", 0, NOT_INLINED, NULL},
};

enum { FUNCTION_OPTION_COUNT = sizeof function_options / sizeof *function_options };

/* GCC lets an option lack its "-f" or its "-", and a level its "-O". */
static const char *as_flag(const char *option)
{
    option += strspn(option, " ");
    const char *prefix = *option == '-' ? "" : *option == 'O' ? "-" : cc_matches(option, "[0-9]* s") ? "-O" : "-f";
    return cc_format("%s%s", prefix, option);
}

bool optimize_only_tunes(const command *command, const char *text)
{
    if (!strchr(text, '"') || cc_matches(text, "*#* *\\\\ *\\\\\r") || command->meaning.liberties)
        return false;
    words options = words_split(text, "()\",\\ \t\r");
    for (size_t i = 0; i < options.count; i++) {
        const char *flag = as_flag(options.items[i]);
        if (cc_matches(flag, for_whole_file) || cc_matches(flag, for_command_line) ||
            cc_matches(flag, "-O -O[01] -fno-* -ftrapv -fstack-*"))
            return false;
    }
    return true;
}

/* The options are numbers and strings, with commas between them or within the strings. */
static words read_options(rewriter *self, token arguments)
{
    const char *list = "";
    for (scanner at = scanner_start(token_text(arguments)); scanner_advance(&at);) {
        const char *text = token_text(at.current);
        if (*text == '"')
            list = cc_format("%s%.*s", list, (int)strcspn(text + 1, "\""), text + 1);
        else if (cc_matches(text, "[0-9] ,"))
            list = cc_format("%s%s", list, text);
        else if (!cc_matches(text, "( )"))
            rewriter_refuse(self, "the options of 'optimize' must be strings or plain numbers, unlike '%s'", text);
    }
    words options = words_split(list, ",");
    for (size_t i = 0; i < options.count; i++)
        options.items[i] = as_flag(options.items[i]);
    return options;
}

static bool is_on_command_line(const command *command, const char *flag)
{
    FOR_EACH_ARGUMENT (each, command) {
        if (each->is_applied && strcmp(each->text, flag) == 0)
            return true;
    }
    return false;
}

/* A level also sets the flags that depend on it.  -Og is left out, since it only serves a debugger. */
static void apply_level(rewriter *self, const char *level)
{
    if (command_optimises_fully(self->command) && cc_matches(level, "-O -O1")) {
        rewriter_add_flag(self, "-fno-strict-aliasing");
        rewriter_add_flag(self, "-fno-tree-loop-distribute-patterns");
    }
    if (is_on_command_line(self->command, "-Ofast") && strcmp(level, "-Ofast") != 0)
        rewriter_add_flag(self, "-fno-fast-math");
}

/* Overflow cannot trap in one function and wrap in another.  So only a pragma that lasts to the end of the file may
 * turn the traps on or off. */
static bool changes_traps(rewriter *self, const char *flag)
{
    bool traps = self->command->meaning.traps_overflow;
    bool wraps = false;
    for (size_t i = 0; i < self->result.flags.count; i++) {
        traps |= strcmp(self->result.flags.items[i], "-ftrapv") == 0;
        wraps |= cc_matches(self->result.flags.items[i], "-fwrapv -fno-strict-overflow");
    }
    if (!cc_matches(flag, traps ? "-fno-trapv -fwrapv -fno-strict-overflow" : "-ftrapv"))
        return false;
    if (self->scanner.directive != IN_PRAGMA || self->pragmas.depth || self->pragmas.lasting || wraps)
        rewriter_refuse(self, "'optimize' cannot apply %s to only a part of the file", flag);
    self->pragmas.lasting = flag;
    return true;
}

static void apply_to_file(rewriter *self, const char *flag)
{
    const char *opposite = cc_matches(flag, "-fno-*") ? cc_format("-f%s", flag + strlen("-fno-")) : "";
    if (cc_matches(flag, "-O*"))
        apply_level(self, flag);
    else if (changes_traps(self, flag) || cc_matches(flag, for_whole_file))
        rewriter_add_flag(self, flag);
    else if (cc_matches(flag, for_command_line)
                 ? !is_on_command_line(self->command, flag)
                 : cc_matches(opposite, for_command_line) && is_on_command_line(self->command, opposite))
        rewriter_refuse(self, "'optimize' cannot apply %s; only the command line can", flag);
}

/* Returns the set of function_option that the arguments make of `options`. */
static unsigned apply_options(rewriter *self, token arguments, unsigned options)
{
    words flags = read_options(self, arguments);
    for (size_t i = 0; i < flags.count; i++) {
        size_t row = 0;
        while (row < FUNCTION_OPTION_COUNT && !cc_matches(flags.items[i], function_options[row].patterns))
            row++;
        if (row < FUNCTION_OPTION_COUNT)
            options = (options & ~function_options[row].clears) | function_options[row].sets;
        apply_to_file(self, flags.items[i]);
    }
    return options & ~(command_optimises(self->command) ? 0U : UNOPTIMISED | NOT_INLINED) &
           ~(command_protects(self->command) ? 0U : UNPROTECTED);
}

static words attributes_for(unsigned options)
{
    words attributes = {0};
    for (size_t row = 0; row < FUNCTION_OPTION_COUNT; row++)
        words_add(&attributes, options & function_options[row].sets ? function_options[row].attribute : NULL);
    return attributes;
}

words optimize_read_attribute(rewriter *self, token arguments)
{
    unsigned options = apply_options(self, arguments, 0);
    bool is_inlined = rewriter_sees_attribute(self, "always_inline");
    return attributes_for(options & ~(is_inlined ? UNOPTIMISED | NOT_INLINED : 0U));
}

/* The lines of clang's pragmas that lead from the present options to others.  Its pragma for `optnone` spares the
 * functions that are always inlined. */
static const char *change_options(pragma_state *state, unsigned options)
{
    const char *text = "";
    words old = attributes_for(state->options & ~(unsigned)UNOPTIMISED);
    words new = attributes_for(options & ~(unsigned)UNOPTIMISED);
    for (size_t i = 0; i < old.count; i++)
        text = cc_format("%s#pragma clang attribute hilo.pop\n", text);
    for (size_t i = 0; i < new.count; i++)
        text = cc_format("%s#pragma clang attribute hilo.push(__attribute__((%s)), apply_to = function)\n", text,
                         new.items[i]);
    if ((state->options ^ options) & UNOPTIMISED)
        text = cc_format("%s#pragma clang optimize %s\n", text, options & UNOPTIMISED ? "off" : "on");
    state->options = options;
    return text;
}

bool optimize_read_pragma(rewriter *self, token line)
{
    pragma_state *state = &self->pragmas;
    token name = scanner_peek(&self->scanner, 1);
    unsigned options = state->options;
    if (!token_is(self->scanner.current, "GCC") || name.end > line.end)
        return false;
    if (token_is(name, "optimize")) {
        options = apply_options(self, (token){name.end, line.end}, options);
    } else if (token_is(name, "push_options")) {
        if (state->depth == MOST_PUSHED_OPTIONS)
            rewriter_refuse(self, "'push_options' nests more than %d deep", MOST_PUSHED_OPTIONS);
        state->pushed[state->depth++] = options;
    } else if (token_is(name, "pop_options")) {
        options = state->depth ? state->pushed[--state->depth] : options;
    } else if (token_is(name, "reset_options")) {
        if (state->lasting)
            rewriter_refuse(self, "'optimize' cannot apply %s to only a part of the file", state->lasting);
        options = 0;
    } else {
        return false;
    }
    if (options == state->options)
        rewriter_drop(self, line);
    else
        rewriter_replace(self, line,
                         cc_format("%s#line %lu", change_options(state, options), rewriter_place(self).line + 1));
    return true;
}

void optimize_finish(rewriter *self)
{
    if (self->pragmas.options)
        rewriter_insert(self, self->scanner.current.start, cc_format("\n%s", change_options(&self->pragmas, 0)));
}
