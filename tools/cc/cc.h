/* `hilo cc` and `hilo c++`: GCC's command line over clang's front end, hilo, and a linker.
 *
 * The command line is parsed once into a list, in which rules.c has marked the stages that each flag goes to.  The
 * stages take theirs in order, and ask the list about the few that they must interpret. */
#ifndef HILO_TOOLS_CC_H
#define HILO_TOOLS_CC_H

#include <hilo/cpu.h>

#include "../tool.h"
#include "words.h"

typedef enum stage {
    FRONT_END = 1 << 0,
    BACK_END = 1 << 1,
    ASSEMBLER = 1 << 2,
    LINKER = 1 << 3,
} stage;

typedef enum language_kind { SOURCE, HEADER, PLAIN_ASSEMBLY, MACRO_ASSEMBLY, MODULE } language_kind;

typedef struct language {
    const char *name;     /* as -x has it */
    const char *suffixes; /* patterns */
    language_kind kind;
    bool is_cxx;
    bool is_preprocessed;
} language;

/* A flag or an input file. */
typedef struct argument {
    const char *text;
    const char *next;  /* the following word, if it is this flag's value */
    const char *name;  /* the text without a joined value; empty for an input */
    const char *value; /* joined or following, for the flags that may have either */
    unsigned stages;
    const language *language; /* of an input that is not the linker's */
    const char *source;       /* what the front end reads for it */
    const char *object;       /* what such an input is compiled to */
} argument;

typedef enum abi { O32, N32, N64 } abi;

/* The target, with the defaults of its triple filled in. */
typedef struct machine {
    const char *triple;
    hilo_cpu cpu, tune;
    abi abi;
    bool big_endian;
    bool is_hosted;
    bool is_debian; /* the triple is of the form that Debian's cross compilers have */
    bool has_msa;
    bool abicalls;
    bool pic;
    words flags; /* GCC's flags that the front end, the back end and the assembler all get for these defaults */
} machine;

typedef struct command {
    argument *arguments;
    size_t count;
    bool is_cxx;
    machine machine;
} command;

#define FOR_EACH_ARGUMENT(each, command)                                                                               \
    for (argument *each = (command)->arguments; each < (command)->arguments + (command)->count; each++)

/* rules.c: sets a flag's name, joined value and stages, and returns whether the next word is its value. */
bool rules_classify(argument *flag);

/* command.c */
/* By its name after -x; NULL for "none". */
const language *language_named(const char *name);
command command_parse(const invocation *invocation, bool is_cxx);
/* The last flag whose name fits one of the patterns, or NULL. */
const argument *command_last(const command *command, const char *patterns);
/* That flag's value, or what follows its "=", or else NULL. */
const char *command_value(const command *command, const char *patterns);
/* Whether a flag of the first patterns comes last, and `otherwise` if there is none of either. */
bool command_chooses(const command *command, const char *these, const char *those, bool otherwise);
/* Adds the flags that go to a stage. */
void command_forward(const command *command, stage stage, words *line);

/* machine.c */
machine machine_resolve(const command *command, const char *linked_triple);
const char *machine_front_end_cpu(const machine *self);
void machine_describe(const command *command, stage stage, words *line);

/* macros.c: adds what GCC predefines and clang does not. */
void macros_define(const command *command, const language *language, words *line);

/* toolchain.c */
const char *toolchain_clang(const command *command);
/* The cross GCC's driver, or NULL. */
const char *toolchain_find_gcc(const command *command);
_Noreturn void toolchain_lacks_gcc(const command *command);
const char *toolchain_lld(const command *command);
void toolchain_add_headers(const command *command, const language *language, words *line);

/* compile.c: each returns whether it worked, having reported any failure. */
words front_end_line(const command *command, const language *language);
bool compile_input(const command *command, const argument *input);
/* Whether the command stops before code is generated. */
bool stops_in_front_end(const command *command);

/* handlers.c: preprocessed text with annotations for the attributes that clang would drop, or NULL if it has none. */
const char *handlers_keep_attributes(abi abi, const char *path, const char *text);

/* link.c */
bool link_program(const command *command);

#endif
