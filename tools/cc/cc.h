/* `hilo cc` and `hilo c++`: GCC's command line over clang's front end, hilo, and a linker.
 *
 * The command line is parsed once, into a `command`.  The flags that the driver itself interprets become fields of
 * that structure.  Every word also stays in a list, marked with the stages that it is passed on to. */
#ifndef HILO_TOOLS_CC_H
#define HILO_TOOLS_CC_H

#include <hilo/cpu.h>
#include <hilo/flags.h>

#include "../tool.h"
#include "words.h"

/* Where a word of the command line goes, as bits of a set. */
typedef enum stage {
    FRONT_END = HILO_FRONT_END,
    BACK_END = HILO_BACK_END,
    ASSEMBLER = HILO_ASSEMBLER,
    LINKER = HILO_LINKER,
    BARE_LINKER = 1 << 4,   /* lld itself, when no driver stands before it, takes the word as it is */
    HEADER_SEARCH = 1 << 5, /* GCC needs the word to say where the system's headers are */
} stage;

/* What the last of a flag and its opposite says. */
typedef enum choice { UNSAID, NO, YES } choice;

static inline bool chooses(choice choice, bool by_default)
{
    return choice == UNSAID ? by_default : choice == YES;
}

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
    const char *value; /* the following word, or what is joined to the flag's name; NULL if there is neither */
    bool is_input;
    unsigned stages;
    const hilo_flag *flag;    /* its row in the library's table, or NULL */
    bool is_opposite;         /* it is that row's opposite */
    const language *language; /* of an input that is not the linker's */
    const char *source;       /* what the front end reads for it */
    const char *object;       /* what such an input is compiled to */
} argument;

typedef enum abi { O32, N32, N64 } abi;

/* The target, with the defaults of its triple filled in. */
typedef struct machine {
    const char *triple;
    hilo_triple defaults; /* what the triple says */
    hilo_cpu cpu, tune;
    abi abi;
    bool big_endian;
    bool is_hosted;
    bool is_debian; /* the triple is of the form that Debian's cross compilers have */
    bool has_msa;
    bool has_2008_nans;
    bool abicalls;
    bool pic;
} machine;

/* The flags from which machine.c works out the machine.  Switches such as -msoft-float are in the list of arguments. */
typedef struct machine_flags {
    const char *triple, *cpu, *tune, *abi, *small_data_limit;
    const char *level;                  /* -mips32r2 and the like, as written */
    const char *registers, *long_width; /* -mgp32 or -mgp64, and -mlong32 or -mlong64 */
    choice big_endian, pic;
} machine_flags;

/* How far the inputs are taken.  Of several that the flags ask for, the last in this order holds. */
typedef enum goal { PROGRAM, OBJECT_CODE, ASSEMBLY_TEXT, SYNTAX_CHECK, PREPROCESSED_TEXT, DEPENDENCY_LIST } goal;

typedef struct dependency_flags {
    bool are_written;                 /* -MD or -MMD */
    bool names_file, names_target;    /* -MF, and -MT or -MQ */
    const char *through_preprocessor; /* -Wp,-MD,FILE as written */
} dependency_flags;

typedef struct link_flags {
    choice optimises;   /* -flto, which also has objects keep their IR */
    choice uses_plugin; /* -fuse-linker-plugin */
    bool uses_lld;
    bool sets_kind; /* -shared, -pie, -static-pie or -r */
    bool omits_start_files;
    bool names_inputs; /* a flag such as -l gives the linker something to read */
} link_flags;

typedef struct instrument_flags {
    bool profiles, probes_stack, sanitizes;
    const char *zeroed_registers, *patchable_entry; /* the flags' values */
} instrument_flags;

typedef enum temporaries { NOT_SAVED, BESIDE_OUTPUT, IN_WORKING_DIRECTORY } temporaries;

typedef struct command {
    argument *arguments;
    size_t count, capacity;
    bool is_cxx;
    const language *forced_language; /* the last -x */

    bool wants_help, wants_version, is_verbose, is_dry;
    const char *probe; /* a question such as -dumpmachine */
    goal goal;
    bool emits_llvm;
    const char *output;

    const char *clang, *gcc, *sysroot;
    words prefixes; /* -B */
    bool omits_system_headers, omits_macros;

    const char *optimisation;              /* the last -O flag, as written */
    const char *c_standard, *cxx_standard; /* the last -std= flag for each language */
    bool traps_overflow;
    bool has_debug_info, has_old_dwarf;
    bool hides_warnings, fails_on_warnings;
    words back_end_flags, assembler_flags; /* -Xllc; -Wa, and -Xassembler */
    temporaries saves_temporaries;
    bool compresses_debug_info;
    instrument_flags instruments;
    dependency_flags dependencies;
    link_flags link;

    machine_flags machine_flags;
    machine machine;
} command;

#define FOR_EACH_ARGUMENT(each, command)                                                                               \
    for (argument *each = (command)->arguments; each < (command)->arguments + (command)->count; each++)

/* rules.c: gives a flag its stages and its effect on the command.  `following` is the next word, or NULL; the flag's
 * `next` is set if it takes that word as its value. */
void rules_apply(command *command, argument *flag, const char *following);

/* command.c */
/* The language that -x calls `name`; NULL for "none". */
const language *language_named(const char *name);
command command_parse(const invocation *invocation, bool is_cxx);
/* Whether one of the library's switches, such as "-msoft-float" or "-mno-shared", is in force. */
choice command_switch(const command *command, const char *word);
/* Adds one of the library's switches, unless the command has it, its opposite, or another of its group. */
void command_default(command *command, const char *word);
/* Adds the words that go to a stage. */
void command_forward(const command *command, stage stage, words *line);

static inline bool command_optimises(const command *command)
{
    return command->optimisation && !cc_matches(command->optimisation, "-O0");
}

/* Whether the command stops before code is generated. */
static inline bool command_stops_in_front_end(const command *command)
{
    return command->goal >= SYNTAX_CHECK || command->emits_llvm;
}

/* machine.c */
/* Sets the command's machine, and adds the switches that are its defaults. */
void machine_resolve(command *command, const char *linked_triple);
const char *machine_front_end_cpu(const machine *self);
void machine_describe(const command *command, stage stage, words *line);

/* macros.c: adds what GCC predefines and clang does not. */
void macros_define(const command *command, const language *language, words *line);

/* instruments.c */
/* The front end's flag for the value of -fsanitize=. */
const char *instruments_sanitizers(const char *list);
void instruments_describe(const instrument_flags *flags, words *line);

/* side_files.c */
const char *side_file_name(const command *command, const argument *input, const char *suffix);
/* Writes the preprocessed text and the assembly of an input.  Returns whether it worked, having reported any failure.
 */
bool side_files_save_temporaries(const command *command, const argument *input);

/* toolchain.c */
const char *toolchain_clang(const command *command);
/* The cross GCC's driver, or NULL. */
const char *toolchain_find_gcc(const command *command);
_Noreturn void toolchain_lacks_gcc(const command *command);
const char *toolchain_lld(const command *command);
void toolchain_add_headers(const command *command, const language *language, words *line);

/* compile.c: each returns whether it worked, having reported any failure. */
words front_end_line(const command *command, const language *language);
words back_end_flags(const command *command);
bool compile_input(const command *command, const argument *input);

/* handlers.c: preprocessed text with annotations for the attributes that clang would drop, or NULL if it has none. */
const char *handlers_keep_attributes(abi abi, const char *path, const char *text);

/* link.c */
bool link_program(const command *command);

#endif
