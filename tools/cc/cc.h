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
    PREPROCESSOR = 1 << 5,  /* clang, unless the input is already preprocessed */
    HEADER_SEARCH = 1 << 6, /* GCC needs the word to say where the system's headers are */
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
    bool is_default; /* the driver has added it */
    bool is_applied; /* it is a flag that no later one undoes */
    unsigned stages;
    const struct rule *rule;  /* its rule in rules.def, or NULL */
    const hilo_flag *flag;    /* its row in the library's table, or NULL */
    bool is_opposite;         /* it is that row's opposite */
    const language *language; /* of an input that is not the linker's */
    const char *object;       /* what such an input is compiled to */
} argument;

/* The target, with the defaults of its triple filled in. */
typedef struct machine {
    const char *triple;
    hilo_triple defaults; /* what the triple says, or else the toolchain's own GCC */
    hilo_cpu cpu, tune;
    hilo_abi abi;
    bool big_endian;
    bool is_hosted;
    bool is_debian; /* the triple is of the form that Debian's cross compilers have */
    bool has_msa;
    bool is_compressed; /* MIPS16 or microMIPS */
    bool has_2008_nans;
    bool abicalls;
    bool pic;
    bool is_for_library; /* position-independent, and not only for an executable */
} machine;

static inline bool machine_has_wide_registers(const machine *self)
{
    return self->abi.register_size == 8;
}

static inline bool machine_has_wide_pointers(const machine *self)
{
    return self->abi.pointer_size == 8;
}

/* clang lacks o64, and is told n32 instead. */
static inline bool machine_is_o64(const machine *self)
{
    return cc_matches(self->abi.name, "o64");
}

/* Whether long double has 16 bytes rather than 8. */
static inline bool machine_has_quad_floats(const machine *self)
{
    return self->abi.long_double_size == 16;
}

/* The largest alignment of any type, which GCC also gives to a bare `aligned` attribute.  clang gives that 16. */
static inline unsigned machine_largest_alignment(const machine *self)
{
    return machine_has_quad_floats(self) || self->has_msa ? 16 : 8;
}

/* The flags from which machine.c works out the machine.  Switches such as -msoft-float are in the list of arguments. */
typedef struct machine_flags {
    const char *triple, *cpu, *tune, *abi, *small_data_limit;
    const char *level;                  /* -mips32r2 and the like, as written */
    const char *registers, *long_width; /* -mgp32 or -mgp64, and -mlong32 or -mlong64 */
    const char *pic;                    /* the last of -fPIC, -fno-pie and their kin, as written */
    choice big_endian;
} machine_flags;

/* How far the inputs are taken.  Of several that the flags ask for, the last in this order holds. */
typedef enum goal { PROGRAM, OBJECT_CODE, ASSEMBLY_TEXT, SYNTAX_CHECK, PREPROCESSED_TEXT, DEPENDENCY_LIST } goal;

typedef struct preprocessor_flags {
    words passed;         /* the words of -Wp, and -Xpreprocessor */
    words definitions;    /* -D */
    words forced_headers; /* -include and -imacros */
    words folders;        /* -I and -iquote */
    words system_folders; /* -isystem and -idirafter */
    words precompiled;    /* -include-pch */
} preprocessor_flags;

typedef struct dependency_flags {
    bool are_written;  /* -MD or -MMD */
    bool names_target; /* -MT or -MQ */
    const char *file;  /* -MF */
} dependency_flags;

/* The ways in which flags let arithmetic depart from IEEE 754. */
typedef enum liberty {
    MAY_REASSOCIATE = 1 << 0,
    MAY_USE_RECIPROCALS = 1 << 1,
    MAY_LOSE_SIGNED_ZEROS = 1 << 2,
    MAY_LOSE_TRAPS = 1 << 3,
    MAY_ASSUME_FINITE = 1 << 4,
    MAY_LIMIT_COMPLEX = 1 << 5,
    MAY_CONTRACT = 1 << 6,
    UNSAFE_MATH = MAY_REASSOCIATE | MAY_USE_RECIPROCALS | MAY_LOSE_SIGNED_ZEROS | MAY_LOSE_TRAPS,
    FAST_MATH = UNSAFE_MATH | MAY_ASSUME_FINITE | MAY_LIMIT_COMPLEX,
} liberty;

/* Flags that change what a program means, and that the driver must translate for clang or put in macros. */
typedef struct meaning_flags {
    bool traps_overflow;        /* -ftrapv */
    bool follows_rounding_mode; /* -frounding-math */
    bool keeps_exceptions;      /* clang's -ffp-exception-behavior=, unless that is "ignore" */
    bool expects_traps;         /* -ftrapping-math */
    unsigned liberties;         /* a set of liberty */
    bool keeps_stack_slots;     /* -fstack-reuse=none */
    choice makes_loops_calls;   /* -ftree-loop-distribute-patterns */
} meaning_flags;

typedef struct packing_flags {
    bool packs_all; /* -fpack-struct */
    unsigned limit; /* the number of -fpack-struct=, or 0 */
} packing_flags;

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

typedef enum optimiser_kind { NO_OPTIMISER, HILO_OPTIMISER, LLVM_OPTIMISER } optimiser_kind;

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
    optimiser_kind optimiser;              /* what --optimiser= says, if anything */
    const char *c_standard, *cxx_standard; /* the last -std= flag for each language */
    bool is_freestanding;
    const char *stack_protector; /* the last flag for it, as written */
    meaning_flags meaning;
    packing_flags packing;
    bool is_whole_program;
    bool has_debug_info, describes_unused_types;
    const char *dwarf_version; /* the last -gdwarf-N, as written */
    words prefix_maps;         /* OLD=NEW */
    bool hides_warnings, fails_on_warnings, is_pedantic;
    bool is_ansi;
    words back_end_flags, assembler_flags; /* -Xllc; -Wa, and -Xassembler */
    temporaries saves_temporaries;
    bool compresses_debug_info;
    instrument_flags instruments;
    preprocessor_flags preprocessor;
    dependency_flags dependencies;
    link_flags link;

    machine_flags machine_flags;
    machine machine;
} command;

#define FOR_EACH_ARGUMENT(each, command)                                                                               \
    for (argument *each = (command)->arguments; each < (command)->arguments + (command)->count; each++)

/* rules.c */
/* Finds a flag's rule and its value.  `following` is the next word, or NULL; the flag's `next` is set if it takes that.
 */
void rules_classify(argument *flag, const char *following);
/* Gives a classified flag its stages, and its effect on the command. */
void rules_apply(command *command, argument *flag);

/* command.c */
/* The language that -x calls `name`; NULL for "none". */
const language *language_named(const char *name);
command command_parse(const invocation *invocation, bool is_cxx);
/* Adds flags as if they had ended the command line.  Copies of the command are not affected. */
void command_extend(command *command, words flags);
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

/* GCC keeps its bolder assumptions and transformations for -O2 and above. */
static inline bool command_optimises_fully(const command *command)
{
    return command_optimises(command) && !cc_matches(command->optimisation, "-O -O1 -Og");
}

/* Whether a flag asks for the stack protector. */
static inline bool command_protects(const command *command)
{
    return command->stack_protector && !cc_matches(command->stack_protector, "-fno-*");
}

/* Whether symbols that nothing outside needs may become local. */
static inline bool command_localises(const command *command)
{
    return command->is_whole_program || command->link.optimises == YES;
}

/* The last -std= flag for a language, or NULL.  GCC lets that of one language pass when compiling another. */
static inline const char *command_standard(const command *command, const language *language)
{
    return language->is_cxx ? command->cxx_standard : command->c_standard;
}

/* Whether the language is one of GNU's dialects rather than ISO's. */
static inline bool command_is_gnu(const command *command, const language *language)
{
    return !command_standard(command, language) || cc_matches(command_standard(command, language), "-std=gnu*");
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
/* Adds what machine_describe and command_forward would for the back end, but with all defaults marked as such. */
void machine_describe_for_ir(const command *command, words *line);
void machine_describe(const command *command, stage stage, words *line);

/* kit.c: replaces the defaults of the machine's triple with those of the toolchain's own GCC, if there is one. */
void kit_adopt_defaults(command *command);

/* instruments.c */
/* The front end's flag for the value of -fsanitize=. */
const char *instruments_sanitizers(const char *list);
void instruments_describe(const instrument_flags *flags, words *line);

/* optimiser.c */
typedef struct optimiser_choice {
    optimiser_kind kind;
    const char *reason; /* why the default has been departed from, or NULL */
} optimiser_choice;

optimiser_choice optimiser_choose(const command *command, const argument *input);
/* Chooses again for a file that was to have hilo's optimiser, now that its IR is known. */
optimiser_choice optimiser_reconsider(const command *command, hilo_bytes raw_module);
void optimiser_announce(const command *command, const argument *input, optimiser_choice choice);

/* side_files.c */
const char *side_file_name(const command *command, const argument *input, const char *suffix);
/* Writes the preprocessed text and the assembly of an input.  Returns whether it worked, having reported any failure.
 */
bool side_files_save_temporaries(const command *command, const argument *input);

/* questions.c: runs a command, unless a recent run's answer is at hand and `still_holds` is NULL or accepts it.  The
 * answer is the command's standard output followed by its standard error.  Returns whether the command succeeded. */
bool question_ask(words line, bool (*still_holds)(const char *answer), const char **answer);

/* toolchain.c */
const char *toolchain_clang(const command *command);
/* The folder of clang's own headers, such as stddef.h. */
const char *toolchain_clang_headers(const command *command);
/* The GCC that a flag or a variable names, or NULL. */
const char *toolchain_named_gcc(const command *command);
/* The cross GCC's driver, or NULL. */
const char *toolchain_find_gcc(const command *command);
_Noreturn void toolchain_lacks_gcc(const command *command);
const char *toolchain_lld(const command *command);
/* The triple as Debian's packages and folders spell it. */
const char *toolchain_debian_triple(const machine *machine);

typedef struct gcc_facts {
    words folders;      /* where GCC searches for <headers>, in order */
    const char *macros; /* text with a "#define" line for each predefined macro; NULL if there is no answer */
    const char *fault;  /* a message, if GCC is there but fails */
} gcc_facts;

gcc_facts toolchain_ask_gcc(const command *command, bool is_cxx);
/* Whether there is a GCC that was built for this bare-metal target, and not merely one for Linux that stands in. */
bool toolchain_has_kit(const command *command);
/* The macros that such a GCC predefines when it is given no flags, or NULL. */
const char *toolchain_kit_macros(const command *command);

/* Set in the environment of GCC, in case that is a script which runs hilo. */
#define NESTING_VARIABLE "HILO_IS_NESTED"

/* compile.c */
/* With `is_for_ir`, what the user has not said of the machine is left to the IR to say. */
words back_end_flags(const command *command, bool is_for_ir);
/* Returns whether it worked, having reported any failure. */
bool compile_input(const command *command, const argument *input);

/* link.c */
bool link_program(const command *command);

#endif
