/* Parses the command line into a `command`, and finds the language of each input. */
#include <hilo/lto.h>

#include <stdlib.h>
#include <string.h>

#include "cc.h"

/* clang-format off */
static const language languages[] = {
    /* name                 suffixes                            kind            C++    preprocessed */
    {"c",                  ".c",                                SOURCE,         false, false},
    {"cpp-output",         ".i",                                SOURCE,         false, true},
    {"c-header",           ".h",                                HEADER,         false, false},
    {"c++",                ".cc .cp .cxx .cpp .CPP .c++ .C",    SOURCE,         true,  false},
    {"c++-cpp-output",     ".ii",                               SOURCE,         true,  true},
    {"c++-header",         ".hh .H .hp .hxx .hpp .HPP .h++",    HEADER,         true,  false},
    {"assembler",          ".s",                                PLAIN_ASSEMBLY, false, true},
    {"assembler-with-cpp", ".S .sx",                            MACRO_ASSEMBLY, false, false},
    {"ir",                 ".ll .bc",                           MODULE,         false, true},
};
/* clang-format on */

enum { LANGUAGE_COUNT = sizeof languages / sizeof *languages };

/* The linking GCC would compile these itself. */
static const char other_languages[] = ".m .mi .mm .M .mii .tcc .[fF] .for .FOR .ftn .FTN .fpp .FPP .[fF][09][0358] "
                                      ".go .d .di .dd .ad[sb] .mod";

const language *language_named(const char *name)
{
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (strcmp(name, languages[i].name) == 0)
            return &languages[i];
    }
    if (strcmp(name, "none") != 0)
        cc_fail("the language '%s' is not supported", name);
    return NULL;
}

/* NULL for a file that is the linker's. */
static const language *language_of(const char *path, bool is_cxx)
{
    const char *suffix = path_suffix(path);
    if (cc_matches(suffix, other_languages))
        cc_fail("%s: the language of this file is not supported", path);
    /* As in g++, C's suffixes stand for C++. */
    if (is_cxx && cc_matches(suffix, ".[cih]"))
        suffix = suffix[1] == 'c' ? ".cc" : suffix[1] == 'i' ? ".ii" : ".hh";
    for (size_t i = 0; i < LANGUAGE_COUNT; i++) {
        if (cc_matches(suffix, languages[i].suffixes))
            return &languages[i];
    }
    return NULL;
}

/* Standard input has no suffix, but preprocessing takes it for C. */
static void settle_standard_input(const command *command)
{
    FOR_EACH_ARGUMENT (input, command) {
        if (strcmp(input->text, "-") != 0 || input->language)
            continue;
        if (command->goal < PREPROCESSED_TEXT)
            cc_fail("standard input needs -x or -E");
        input->language = language_named(command->is_cxx ? "c++" : "c");
    }
}

/* Other compilers leave bitcode in files that are named as objects.  A link takes it as it is. */
static void recognise_bitcode(const command *command)
{
    FOR_EACH_ARGUMENT (input, command) {
        if (command->goal != PROGRAM && input->is_input && !input->language && cc_matches(input->text, "*.o") &&
            hilo_lto_format_of(tool_map(input->text)) == HILO_LTO_BITCODE)
            input->language = language_named("ir");
    }
}

static argument *add_argument(command *self, const char *text)
{
    self->arguments = cc_make_room(self->arguments, self->count, &self->capacity, sizeof *self->arguments);
    self->arguments[self->count] = (argument){.text = text};
    return &self->arguments[self->count++];
}

/* The switch in force that is `flag` or one of its group, or NULL. */
static argument *find_switch(const command *self, const hilo_flag *flag)
{
    FOR_EACH_ARGUMENT (each, self) {
        if (each->stages && each->flag && each->flag == flag)
            return each;
    }
    FOR_EACH_ARGUMENT (each, self) {
        if (each->stages && each->flag && flag->group && each->flag->group == flag->group && !each->is_opposite)
            return each;
    }
    return NULL;
}

/* Only the last of a switch and its opposite is passed on, so that every stage reads the same. */
static void drop_overridden_switches(const command *self, const argument *last)
{
    for (argument *each = self->arguments; each < last; each++) {
        bool is_rival = each->flag && last->flag->group && each->flag->group == last->flag->group && !last->is_opposite;
        if (each->flag == last->flag || is_rival)
            each->stages = 0;
    }
}

/* Adds the words as classified flags and as inputs. */
static void read_words(command *self, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        argument *each = add_argument(self, list[i]);
        each->is_input = each->text[0] != '-' || !each->text[1];
        if (!each->is_input)
            rules_classify(each, i + 1 < count ? list[i + 1] : NULL);
        i += each->next != NULL;
    }
}

/* Whether `later` undoes a flag: -fno-X undoes -fX and -fX=VALUE, and -fX undoes -fno-X.  So too for -m and -g. */
static bool undoes(const char *later, const char *flag)
{
    if (strncmp(later, flag, 2) != 0)
        return false;
    later += 2;
    flag += 2;
    if (strncmp(flag, "no-", 3) == 0)
        return strcmp(later, flag + 3) == 0;
    if (strncmp(later, "no-", 3) != 0)
        return false;
    size_t length = strcspn(flag, "=");
    return strcmp(later + 3, flag) == 0 || (strncmp(later + 3, flag, length) == 0 && !later[3 + length]);
}

/* As in GCC, a flag that a later one undoes is as if it had never been given, even one that would be refused. */
static bool is_undone(const command *self, const argument *flag)
{
    if (!strchr("fmg", flag->text[1]))
        return false;
    for (const argument *later = flag + 1; later < self->arguments + self->count; later++) {
        if (!later->is_input && undoes(later->text, flag->text))
            return true;
    }
    return false;
}

static void apply_arguments(command *self, size_t first)
{
    for (argument *each = self->arguments + first; each < self->arguments + self->count; each++) {
        if (each->is_input) {
            each->stages = LINKER | BARE_LINKER;
            each->language = self->forced_language ? self->forced_language : language_of(each->text, self->is_cxx);
        } else if (!is_undone(self, each)) {
            each->is_applied = true;
            rules_apply(self, each);
            if (each->flag && !each->flag->value)
                drop_overridden_switches(self, each);
        }
    }
}

/* The words of -Wp, and -Xpreprocessor are flags of GCC's compiler proper.  Nearly all are the same as its driver's,
 * but there -MD and -MMD take the name of their file. */
static void apply_preprocessor_words(command *self)
{
    words passed = self->preprocessor.passed, list = {0};
    for (size_t i = 0; i < passed.count; i++)
        WORDS_ADD(&list, passed.items[i], cc_matches(passed.items[i], "-MD -MMD") ? "-MF" : NULL);
    size_t first = self->count;
    read_words(self, list.items, list.count);
    apply_arguments(self, first);
}

command command_parse(const invocation *invocation, bool is_cxx)
{
    command self = {.is_cxx = is_cxx};
    read_words(&self, (const char *const *)invocation->argv + 1, (size_t)invocation->argc - 1);
    apply_arguments(&self, 0);
    apply_preprocessor_words(&self);
    settle_standard_input(&self);
    recognise_bitcode(&self);
    return self;
}

void command_extend(command *command, words flags)
{
    size_t first = command->capacity = command->count;
    command->arguments = memcpy(cc_allocate(first + 1, sizeof(argument)), command->arguments, first * sizeof(argument));
    words shared = command->back_end_flags;
    command->back_end_flags = (words){0};
    words_extend(&command->back_end_flags, shared);
    read_words(command, flags.items, flags.count);
    apply_arguments(command, first);
}

choice command_switch(const command *command, const char *word)
{
    bool is_opposite;
    const hilo_flag *flag = hilo_flag_find(word, &is_opposite);
    const argument *given = find_switch(command, flag);
    return !given ? UNSAID : (given->flag != flag || given->is_opposite) == is_opposite ? YES : NO;
}

void command_default(command *command, const char *word)
{
    if (command_switch(command, word) != UNSAID)
        return;
    argument *added = add_argument(command, word);
    added->is_default = true;
    added->flag = hilo_flag_find(word, &added->is_opposite);
    /* The GCC that links has its own defaults, which its libraries suit. */
    added->stages = added->flag->stages & ~(unsigned)LINKER;
}

void command_forward(const command *command, stage stage, words *line)
{
    FOR_EACH_ARGUMENT (each, command) {
        if (each->stages & stage)
            WORDS_ADD(line, each->object ? each->object : each->text, each->next);
    }
}
