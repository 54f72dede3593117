/* Builds clang's command line: GCC's defaults where clang's differ, and then the user's flags, which override them. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../process.h"
#include "front.h"

/* What GCC 12 warns of and newer clangs refuse. */
static const char old_c_warnings[] = "implicit-function-declaration implicit-int int-conversion return-mismatch "
                                     "incompatible-pointer-types incompatible-function-pointer-types parentheses";
static const char old_cxx_warnings[] = "parentheses c++11-narrowing register reserved-user-defined-literal "
                                       "elaborated-enum-base missing-template-arg-list-after-template-kw";

/* What clang warns of by default, and GCC only under -pedantic. */
static const char pedantic_warnings[] = "typedef-redefinition c2x-extensions c23-extensions gnu-designator "
                                        "gnu-variable-sized-type-not-at-end";

/* What GCC does not warn of even under -Wall, so that a build with -Werror has never had to avoid it. */
static const char clangs_own_warnings[] = "initializer-overrides constant-logical-operand nan-infinity-disabled "
                                          "invalid-source-encoding overriding-option overriding-complex-range";

/* The last GCC before glibc's headers expect the types _Float32 and _Float128, which clang lacks.  clang's own
 * claim, 4.2, makes source choose workarounds that it cannot compile, such as the constraint "=h". */
static const char gnu_c_version[] = "-fgnuc-version=6.5.0";

static void add_warnings(words *line, const char *prefix, const char *list)
{
    words warnings = words_split(list, " ");
    for (size_t i = 0; i < warnings.count; i++)
        words_add(line, cc_format("%s%s", prefix, warnings.items[i]));
}

static bool is_pedantic(const command *command)
{
    FOR_EACH_ARGUMENT (each, command) {
        if (cc_matches(each->text, "-pedantic* --pedantic -Wpedantic -Werror=pedantic"))
            return true;
    }
    return false;
}

static void add_message_defaults(const command *command, const language *language, words *line)
{
    /* GCC has many warnings that clang lacks, and none of them changes the output. */
    WORDS_ADD(line, "-Wno-unknown-warning-option", "-Wno-deprecated-ofast");
    /* The messages come through a file. */
    words_add(line, isatty(STDERR_FILENO) && !getenv("NO_COLOR") ? "-fcolor-diagnostics" : NULL);
    add_warnings(line, "-Wno-", is_pedantic(command) ? "" : pedantic_warnings);
    add_warnings(line, "-Wno-error=",
                 command->fails_on_warnings ? clangs_own_warnings
                 : language->is_cxx         ? old_cxx_warnings
                                            : old_c_warnings);
}

static void add_language_defaults(const command *command, const language *language, words *line)
{
    const char *standard = command_standard(command, language);
    WORDS_ADD(line, gnu_c_version, standard ? standard : language->is_cxx ? "-std=gnu++17" : NULL, "-fmath-errno");
    words_add(line, command_optimises_fully(command) ? NULL : "-fno-strict-aliasing");
    words_add(line, language->is_cxx && command_optimises_fully(command) ? NULL : "-fno-finite-loops");
    /* GCC fuses a product and a sum only in its own dialects, and never while folding constants.  Before release 6, the
     * back end forms madd.fmt unasked, since that rounds twice. */
    bool fuses =
        command->machine.cpu.release == 6 && command_optimises_fully(command) && command_is_gnu(command, language);
    words_add(line, fuses ? "-ffp-contract=fast" : "-ffp-contract=off");
    /* A program may replace the functions that a shared library exports, even in the library's own calls. */
    words_add(line, command->machine.is_for_library ? "-fsemantic-interposition" : NULL);
}

/* The flags that clang has no word for, or whose opposite it lacks. */
static void add_translated_flags(const command *command, words *line)
{
    const meaning_flags *flags = &command->meaning;
    words_add(line, flags->traps_overflow ? "-ftrapv" : NULL);
    /* Without this, clang holds MIPS to be unfit for constrained arithmetic, and drops the flags that ask for it. */
    if (flags->follows_rounding_mode || flags->keeps_exceptions || flags->expects_traps)
        WORDS_ADD(line, "-Xclang", "-fexperimental-strict-floating-point");
    words_add(line, command->describes_unused_types ? "-fno-eliminate-unused-debug-types" : NULL);
    /* The attribute keeps hilo's inliner from adding markers of its own. */
    if (flags->keeps_stack_slots)
        WORDS_ADD(line, "-Xclang", "-disable-lifetime-markers", "-Xclang", "-default-function-attr", "-Xclang",
                  "no-stack-reuse");
    /* hilo's optimiser reads the attribute, and LLVM's the option. */
    if (command_optimises(command) && !chooses(flags->makes_loops_calls, command_optimises_fully(command)))
        WORDS_ADD(line, "-Xclang", "-default-function-attr", "-Xclang", "no-loop-idioms", "-mllvm",
                  "-disable-loop-idiom-all");
    if (command_switch(command, "-fno-toplevel-reorder") == YES)
        words_add(line, "-fkeep-persistent-storage-variables");
    /* Asking for remarks, here of no pass, makes clang record the line of each function without debug information. */
    words_add(line, command_switch(command, "-fstack-usage") == YES ? "-Rpass=^$" : NULL);
    /* IR that is compiled later must still name the processor, which clang may only have a stand-in for. */
    const machine *machine = &command->machine;
    if (command->emits_llvm && strcmp(machine->cpu.name, machine_front_end_cpu(machine)) != 0)
        WORDS_ADD(line, "-Xclang", "-default-function-attr", "-Xclang", cc_format("hilo-cpu=%s", machine->cpu.name));
}

/* clang would name the dependency file and its target after its own output, which is not the user's. */
static void name_dependencies(const command *command, const argument *input, words *line)
{
    const dependency_flags *flags = &command->dependencies;
    const char *object = path_with_suffix(path_name(input->text), ".o");
    const char *file = flags->file;
    if (flags->are_written && !file)
        file = path_with_suffix(command->output ? command->output : object, ".d");
    /* clang's own standard output may be taken. */
    if (file && cc_matches(file, "- /dev/stdout") && command->goal < PREPROCESSED_TEXT)
        file = process_file_path(dup(STDOUT_FILENO));
    WORDS_ADD(line, file ? "-MF" : NULL, file);
    if (flags->are_written && !flags->names_target)
        WORDS_ADD(line, "-MQ", command->output && command->goal < PREPROCESSED_TEXT ? command->output : object);
}

words front_end_flags(const command *command, const argument *input, const language *language,
                      const header_setup *headers)
{
    /* clang warns of each flag of the user's that it ignores.  The driver's own need not all apply. */
    words line = {0};
    WORDS_ADD(&line, toolchain_clang(command), "--start-no-unused-arguments");
    machine_describe(command, FRONT_END, &line);
    add_message_defaults(command, language, &line);
    if (language->kind != MACRO_ASSEMBLY)
        add_language_defaults(command, language, &line);
    if (!language->is_preprocessed) {
        macros_define(command, language, &line);
        words_extend(&line, headers->early_flags);
        command_forward(command, PREPROCESSOR, &line);
        words_extend(&line, headers->late_flags);
        name_dependencies(command, input, &line);
    }
    add_translated_flags(command, &line);
    words_add(&line, "--end-no-unused-arguments");
    command_forward(command, FRONT_END, &line);
    WORDS_ADD(&line, command->is_verbose ? "-v" : NULL, "-x", language->name);
    return line;
}
