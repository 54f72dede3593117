/* Takes one input through the front end, the back end and the assembler, as far as the command asks. */
#include <hilo/compile.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cc.h"
#include "lto/lto.h"
#include "process.h"

int run_as(const invocation *invocation);

/* What GCC 12 warns of and newer clangs refuse. */
static const char old_c_warnings[] = "implicit-function-declaration implicit-int int-conversion return-mismatch "
                                     "incompatible-pointer-types incompatible-function-pointer-types";

words front_end_line(const command *command, const language *language)
{
    words line = {0};
    WORDS_ADD(&line, toolchain_clang(command), "-Qunused-arguments", "-Wno-unknown-warning-option",
              "-Wno-ignored-optimization-argument", "-Wno-option-ignored", "-Wno-deprecated-ofast");
    /* Its messages may come through a pipe. */
    words_add(&line, isatty(STDERR_FILENO) && !getenv("NO_COLOR") ? "-fcolor-diagnostics" : NULL);
    machine_describe(command, FRONT_END, &line);
    macros_define(command, language, &line);
    words warnings = words_split(command->fails_on_warnings ? "" : old_c_warnings, " ");
    for (size_t i = 0; i < warnings.count && !language->is_cxx; i++)
        words_add(&line, cc_format("-Wno-error=%s", warnings.items[i]));
    /* GCC lets the standard of one language pass when compiling another. */
    words_add(&line, language->is_cxx ? command->cxx_standard : command->c_standard);
    command_forward(command, FRONT_END, &line);
    words_add(&line, command->traps_overflow ? "-ftrapv" : NULL);
    toolchain_add_headers(command, language, &line);
    WORDS_ADD(&line, command->is_verbose ? "-v" : NULL, "-x", language->name);
    return line;
}

/* clang would name the dependency file and its target after its own output, which is a pipe. */
static void name_dependencies(const command *command, const argument *input, words *line)
{
    const dependency_flags *flags = &command->dependencies;
    if (!flags->through_preprocessor && !flags->are_written)
        return;
    const char *output = command->output;
    const char *object = path_with_suffix(path_name(input->text), ".o");
    if (flags->through_preprocessor)
        words_add(line, flags->through_preprocessor);
    else if (!flags->names_file)
        WORDS_ADD(line, "-MF", path_with_suffix(output ? output : object, ".d"));
    if (!flags->names_target)
        WORDS_ADD(line, "-MQ", output && command->goal != PREPROCESSED_TEXT ? output : object);
}

static bool run_front_end_alone(const command *command, const argument *input, const char *mode, const char *output)
{
    words line = front_end_line(command, input->language);
    name_dependencies(command, input, &line);
    WORDS_ADD(&line, mode, input->source, output ? "-o" : NULL, output);
    if (command->emits_llvm && input->language->kind == SOURCE)
        WORDS_ADD(&line, "-emit-llvm", command->goal == ASSEMBLY_TEXT ? "-S" : "-c");
    return process_run(line);
}

/* Unlike standard input or a pipe. */
static bool can_be_read_twice(const char *path)
{
    struct stat status;
    return strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

/* To write bitcode, clang runs the file's own assembly through LLVM's assembler, set for the oldest processor.  If that
 * has anything to say, the module is asked for again as text, which is slower. */
static bool read_module(const command *command, const argument *input, hilo_bytes *module)
{
    if (input->language->kind == MODULE)
        return tool_read(input->text, module);
    words line = front_end_line(command, input->language);
    name_dependencies(command, input, &line);
    WORDS_ADD(&line, "-emit-llvm", input->source);
    if (can_be_read_twice(input->source) && !command->is_dry) {
        const char *bitcode = process_temporary("module.bc");
        words first = {0};
        words_extend(&first, line);
        WORDS_ADD(&first, "-c", "-o", bitcode);
        hilo_bytes messages;
        bool is_made = process_capture(first, STDERR_FILENO, &messages);
        if (!strstr(messages.data, "<inline asm>:")) {
            fwrite(messages.data, 1, messages.size, stderr);
            return is_made && tool_read(bitcode, module);
        }
    }
    WORDS_ADD(&line, "-S", "-o", "-");
    return process_capture(line, STDOUT_FILENO, module);
}

static void add_assembler_flag(void *flags, const char *name, const char *value)
{
    words_add(flags, cc_format("-assembler-flag=%s%s%s", name, value ? "=" : "", value ? value : ""));
}

/* Passes on what GCC would give its assembler beside the machine's flags, for the sake of inline assembly. */
static void describe_inline_assembly(const command *command, words *flags)
{
    words forwarded = {0}, line = {0};
    command_forward(command, ASSEMBLER, &forwarded);
    WORDS_ADD(&line, "as", command->hides_warnings ? "-W" : NULL);
    for (size_t i = 0; i < forwarded.count; i++) {
        if (strncmp(forwarded.items[i], "-I", 2) == 0 || (i && strcmp(forwarded.items[i - 1], "-I") == 0))
            words_add(&line, forwarded.items[i]);
    }
    words_extend(&line, command->assembler_flags);
    int status = as_read_flags(&(invocation){(int)line.count, (char **)line.items, NULL}, add_assembler_flag, flags);
    if (status >= 0)
        exit(status);
}

words back_end_flags(const command *command)
{
    words flags = {0};
    words_add(&flags, command_optimises(command) ? "-O2" : "-O0");
    machine_describe(command, BACK_END, &flags);
    command_forward(command, BACK_END, &flags);
    describe_inline_assembly(command, &flags);
    words_extend(&flags, command->back_end_flags);
    return flags;
}

static bool generate_code(const command *command, const argument *input, hilo_output kind, const char *output)
{
    hilo_bytes module;
    if (!read_module(command, input, &module))
        return false;
    words flags = back_end_flags(command);
    words_add(&flags, input->language->kind == SOURCE && !command->machine.has_2008_nans ? "-quiet-nans" : NULL);
    words shown = {0};
    WORDS_ADD(&shown, "hilo", "llc", kind == HILO_OBJECT ? "-filetype=obj" : "-filetype=asm", "-o", output);
    words_extend(&shown, flags);
    if (!process_announce(shown))
        return true;

    hilo_context *context = hilo_context_create(NULL);
    if (!context)
        cc_fail("out of memory");
    hilo_options *options = hilo_options_create(context);
    for (size_t i = 0; i < flags.count; i++)
        hilo_options_set(options, flags.items[i]);
    hilo_bytes code = hilo_compile(context, options, input->text, module, kind);
    hilo_bytes report = hilo_report(context);
    if (kind == HILO_OBJECT && command->link.optimises == YES)
        code = lto_embed(context, code, module, flags);
    if (report.size)
        fwrite(report.data, 1, report.size, stderr);
    if (hilo_error(context))
        fprintf(stderr, "%s\n", hilo_error(context));
    return !hilo_error(context) && tool_write(output, code);
}

static bool assemble(const command *command, const argument *input, const char *source)
{
    words line = {0};
    WORDS_ADD(&line, "hilo", "as", command_optimises(command) ? "-O2" : "-O1");
    machine_describe(command, ASSEMBLER, &line);
    command_forward(command, ASSEMBLER, &line);
    bool is_handwritten = input->language->kind == PLAIN_ASSEMBLY || input->language->kind == MACRO_ASSEMBLY;
    if (is_handwritten && command->has_debug_info)
        words_add(&line, command->has_old_dwarf ? "--gdwarf-4" : "--gdwarf-5");
    words_add(&line, command->hides_warnings ? "-W" : NULL);
    words_extend(&line, command->assembler_flags);
    WORDS_ADD(&line, "-o", input->object, source);
    return !process_announce(line) || run_as(&(invocation){(int)line.count - 1, (char **)line.items + 1, NULL}) == 0;
}

/* Warnings are left to the second reading, if there is one. */
static bool read_preprocessed(const command *command, const argument *input, hilo_bytes *text)
{
    if (input->language->is_preprocessed)
        return tool_read(input->text, text);
    words line = front_end_line(command, input->language);
    name_dependencies(command, input, &line);
    WORDS_ADD(&line, can_be_read_twice(input->text) ? "-w" : NULL, "-E", input->text, "-o", "-");
    return process_capture(line, STDOUT_FILENO, text);
}

/* Makes the input a preprocessed file in which the attributes of interrupt handlers will last, if it has any or
 * cannot be read again. */
static bool keep_attributes(const command *command, argument *input)
{
    hilo_bytes text;
    if (!read_preprocessed(command, input, &text))
        return false;
    const char *kept = handlers_keep_attributes(command->machine.abi, input->text, text.data);
    if (!kept && can_be_read_twice(input->text))
        return true;
    input->source = process_temporary(input->language->is_cxx ? "kept.ii" : "kept.i");
    input->language = language_named(input->language->is_cxx ? "c++-cpp-output" : "cpp-output");
    return tool_write(input->source, kept ? (hilo_bytes){kept, strlen(kept)} : text);
}

/* NULL leaves the choice to clang, which would name IR after a temporary source. */
static const char *front_end_output(const command *command, const argument *input)
{
    const char *named = command->output;
    if (named || input->source == input->text || !command->emits_llvm)
        return named;
    return path_with_suffix(path_name(input->text), command->goal == ASSEMBLY_TEXT ? ".ll" : ".bc");
}

static bool run_stages(const command *command, const argument *input)
{
    language_kind kind = input->language->kind;
    bool wants_assembly = command->goal == ASSEMBLY_TEXT;
    if (command_stops_in_front_end(command) && (kind == PLAIN_ASSEMBLY || kind == MODULE))
        return true;
    if (kind == HEADER && !command_stops_in_front_end(command))
        return run_front_end_alone(command, input, NULL, input->object);
    if (kind == MACRO_ASSEMBLY && command->goal == SYNTAX_CHECK)
        return run_front_end_alone(command, input, "-E", "/dev/null");
    if (command_stops_in_front_end(command) || (kind == MACRO_ASSEMBLY && wants_assembly)) {
        bool preprocesses = command->goal == PREPROCESSED_TEXT || kind == MACRO_ASSEMBLY;
        return run_front_end_alone(command, input, preprocesses ? "-E" : NULL, front_end_output(command, input));
    }
    if (kind == PLAIN_ASSEMBLY)
        return wants_assembly || assemble(command, input, input->text);
    if (kind != MACRO_ASSEMBLY)
        return generate_code(command, input, wants_assembly ? HILO_ASSEMBLY : HILO_OBJECT, input->object);
    const char *text = process_temporary(path_with_suffix(path_name(input->text), ".s"));
    return run_front_end_alone(command, input, "-E", text) && assemble(command, input, text);
}

/* The back end refuses a handler in position-independent code, so the usual command needs no search. */
bool compile_input(const command *command, const argument *input)
{
    argument own = *input;
    own.source = input->text;
    bool may_have_handlers = input->language->kind == SOURCE && !command->machine.pic &&
                             command->machine.cpu.release >= 2 && command->goal < PREPROCESSED_TEXT && !command->is_dry;
    return (!may_have_handlers || keep_attributes(command, &own)) && run_stages(command, &own);
}
