/* Reads the command line into a list of flags and inputs, and answers questions about it. */
#include <stdio.h>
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

/* Other compilers' link-time optimisation leaves bitcode in files that are named as objects. */
static bool holds_bitcode(const char *path)
{
    static const char magic[4] = {'B', 'C', '\xc0', '\xde'};
    char start[sizeof magic] = {0};
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    bool is_bitcode = fread(start, sizeof start, 1, file) == 1 && memcmp(start, magic, sizeof magic) == 0;
    fclose(file);
    return is_bitcode;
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
    return strcmp(suffix, ".o") == 0 && holds_bitcode(path) ? language_named("ir") : NULL;
}

/* Standard input has no suffix, but preprocessing takes it for C. */
static void settle_standard_input(const command *command)
{
    FOR_EACH_ARGUMENT (input, command) {
        if (strcmp(input->text, "-") != 0 || input->language)
            continue;
        if (!command_last(command, "-E -M -MM"))
            cc_fail("standard input needs -x or -E");
        input->language = language_named(command->is_cxx ? "c++" : "c");
    }
}

command command_parse(const invocation *invocation, bool is_cxx)
{
    command self = {.arguments = cc_allocate((size_t)invocation->argc, sizeof(argument)), .is_cxx = is_cxx};
    const language *forced = NULL;
    for (int i = 1; i < invocation->argc; i++) {
        argument *each = &self.arguments[self.count++];
        *each = (argument){.text = invocation->argv[i], .name = "", .stages = LINKER};
        if (each->text[0] != '-' || !each->text[1]) {
            each->language = forced ? forced : language_of(each->text, is_cxx);
        } else if (rules_classify(each)) {
            if (++i == invocation->argc)
                cc_fail("the option '%s' needs a value", each->text);
            each->value = each->next = invocation->argv[i];
        }
        if (strcmp(each->name, "-x") == 0)
            forced = language_named(each->value);
    }
    settle_standard_input(&self);
    return self;
}

const argument *command_last(const command *command, const char *patterns)
{
    for (size_t i = command->count; i--;) {
        if (*command->arguments[i].name && cc_matches(command->arguments[i].name, patterns))
            return &command->arguments[i];
    }
    return NULL;
}

const char *command_value(const command *command, const char *patterns)
{
    const argument *flag = command_last(command, patterns);
    if (!flag)
        return NULL;
    const char *equals = strchr(flag->text, '=');
    return flag->value ? flag->value : equals ? equals + 1 : NULL;
}

bool command_chooses(const command *command, const char *these, const char *those, bool otherwise)
{
    const argument *yes = command_last(command, these);
    const argument *no = command_last(command, those);
    return yes ? !no || yes > no : !no && otherwise;
}

void command_forward(const command *command, stage stage, words *line)
{
    FOR_EACH_ARGUMENT (each, command) {
        if (each->stages & stage)
            WORDS_ADD(line, each->object ? each->object : each->text, each->next);
    }
}
