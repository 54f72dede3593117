/* Takes one input through the front end, the back end and the assembler, as far as the command asks. */
#include <hilo/compile.h>

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cc.h"
#include "process.h"

int run_as(const invocation *invocation);

/* What GCC 12 warns of and newer clangs refuse. */
static const char old_c_warnings[] = "implicit-function-declaration implicit-int int-conversion return-mismatch "
                                     "incompatible-pointer-types incompatible-function-pointer-types";

/* clang drops these attributes of interrupt handlers with at most a warning, which would give a wrong handler. */
static const char lost_attributes[] = "keep_interrupts_masked use_shadow_register_set use_debug_exception_return";

bool stops_in_front_end(const command *command)
{
    return command_last(command, "-E -M -MM -fsyntax-only -emit-llvm");
}

/* GCC lets a flag for one language pass when compiling another. */
static bool suits_language(const argument *flag, const language *language)
{
    return !cc_matches(flag->name, "-std=*") || cc_matches(flag->name, "*++*") == language->is_cxx;
}

words front_end_line(const command *command, const language *language)
{
    words line = {0};
    WORDS_ADD(&line, toolchain_clang(command), "-Qunused-arguments", "-Wno-unknown-warning-option",
              "-Wno-ignored-optimization-argument", "-Wno-option-ignored", "-Wno-deprecated-ofast");
    machine_describe(command, FRONT_END, &line);
    macros_define(command, language, &line);
    words warnings = words_split(command_last(command, "-Werror -pedantic-errors") ? "" : old_c_warnings, " ");
    for (size_t i = 0; i < warnings.count && !language->is_cxx; i++)
        words_add(&line, cc_format("-Wno-error=%s", warnings.items[i]));
    FOR_EACH_ARGUMENT(flag, command)
    {
        if (flag->stages & FRONT_END && suits_language(flag, language))
            WORDS_ADD(&line, flag->text, flag->next);
    }
    words_add(&line, command_chooses(command, "-ftrapv", "-fno-trapv -fwrapv", false) ? "-ftrapv" : NULL);
    toolchain_add_headers(command, language, &line);
    WORDS_ADD(&line, command_last(command, "-v") ? "-v" : NULL, "-x", language->name);
    return line;
}

/* clang would name the dependency file and its target after its own output, which is a pipe. */
static void name_dependencies(const command *command, const argument *input, words *line)
{
    const argument *through_preprocessor = command_last(command, "-Wp,-MD,* -Wp,-MMD,*");
    if (!through_preprocessor && !command_last(command, "-MD -MMD"))
        return;
    const char *output = command_value(command, "-o");
    const char *object = path_with_suffix(path_name(input->text), ".o");
    if (through_preprocessor)
        words_add(line, through_preprocessor->text);
    else if (!command_last(command, "-MF"))
        WORDS_ADD(line, "-MF", path_with_suffix(output ? output : object, ".d"));
    if (!command_last(command, "-MT -MQ"))
        WORDS_ADD(line, "-MQ", output && !command_last(command, "-E") ? output : object);
}

/* Whether the name stands in the text as it would in a list of attributes. */
static bool lists_attribute(const char *text, const char *name)
{
    while ((text = strstr(text, name))) {
        text += strlen(name);
        text += strspn(text, "_ \t\r\n");
        if (*text && strchr("(),]", *text))
            return true;
    }
    return false;
}

/* A macro makes each name an error.  Preprocessed input has no macros, so it is searched instead. */
static void forbid_lost_attributes(const argument *input, words *line)
{
    hilo_bytes preprocessed = {"", 0};
    if (input->language->is_preprocessed && strcmp(input->text, "-") != 0)
        tool_read(input->text, &preprocessed);
    words names = words_split(lost_attributes, " ");
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *message = cc_format("the attribute '%s' is not supported", name);
        if (lists_attribute(preprocessed.data, name))
            cc_fail("%s: %s", input->text, message);
        const char *error = cc_format("_Pragma(\"GCC error \\\"%s\\\"\")", message);
        WORDS_ADD(line, cc_format("-D%s=%s", name, error), cc_format("-D__%s__=%s", name, error));
    }
}

static bool run_front_end_alone(const command *command, const argument *input, const char *mode, const char *output)
{
    words line = front_end_line(command, input->language);
    name_dependencies(command, input, &line);
    WORDS_ADD(&line, mode, input->text, output ? "-o" : NULL, output);
    if (command_last(command, "-emit-llvm") && input->language->kind == SOURCE)
        WORDS_ADD(&line, "-emit-llvm", command_last(command, "-S") ? "-S" : "-c");
    return process_run(line);
}

static bool read_module(const command *command, const argument *input, hilo_bytes *module)
{
    if (input->language->kind == MODULE)
        return tool_read(input->text, module);
    words line = front_end_line(command, input->language);
    name_dependencies(command, input, &line);
    forbid_lost_attributes(input, &line);
    WORDS_ADD(&line, "-c", "-emit-llvm", input->text, "-o", "-");
    return process_capture(line, STDOUT_FILENO, module);
}

static words back_end_flags(const command *command)
{
    words flags = {0};
    const argument *level = command_last(command, "-O*");
    words_add(&flags, !level || strcmp(level->text, "-O0") == 0 ? "-O0" : "-O2");
    machine_describe(command, BACK_END, &flags);
    command_forward(command, BACK_END, &flags);
    if (command_chooses(command, "-ffunction-sections", "-fno-function-sections", false))
        words_add(&flags, "-function-sections");
    if (command_chooses(command, "-fdata-sections", "-fno-data-sections", false))
        words_add(&flags, "-data-sections");
    FOR_EACH_ARGUMENT(flag, command)
    {
        if (strcmp(flag->name, "-Xllc") == 0)
            words_add(&flags, flag->value);
    }
    return flags;
}

static bool generate_code(const command *command, const argument *input, hilo_output kind, const char *output)
{
    hilo_bytes module;
    if (!read_module(command, input, &module))
        return false;
    words flags = back_end_flags(command);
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
    if (report.size)
        fwrite(report.data, 1, report.size, stderr);
    if (hilo_error(context))
        fprintf(stderr, "%s\n", hilo_error(context));
    return !hilo_error(context) && tool_write(output, code);
}

static words user_assembler_flags(const command *command)
{
    words flags = {0};
    FOR_EACH_ARGUMENT(flag, command)
    {
        if (cc_matches(flag->name, "-Wa,*"))
            words_extend(&flags, words_split(flag->text + strlen("-Wa,"), ","));
        else if (strcmp(flag->name, "-Xassembler") == 0)
            words_add(&flags, flag->value);
    }
    return flags;
}

static bool assemble(const command *command, const argument *input, const char *source)
{
    words line = {0};
    WORDS_ADD(&line, "hilo", "as", command_chooses(command, "-O*", "-O0", false) ? "-O2" : "-O1");
    machine_describe(command, ASSEMBLER, &line);
    command_forward(command, ASSEMBLER, &line);
    bool is_handwritten = input->language->kind == PLAIN_ASSEMBLY || input->language->kind == MACRO_ASSEMBLY;
    if (is_handwritten && command_chooses(command, "-g -g[1-3] -ggdb* -gdwarf*", "-g0", false))
        words_add(&line, command_last(command, "-gdwarf-[234]") ? "--gdwarf-4" : "--gdwarf-5");
    words_add(&line, command_last(command, "-w") ? "-W" : NULL);
    words_extend(&line, user_assembler_flags(command));
    WORDS_ADD(&line, "-o", input->object, source);
    return !process_announce(line) || run_as(&(invocation){(int)line.count - 1, (char **)line.items + 1, NULL}) == 0;
}

bool compile_input(const command *command, const argument *input)
{
    language_kind kind = input->language->kind;
    bool wants_assembly = command_last(command, "-S");
    const char *named_output = command_value(command, "-o");
    if (stops_in_front_end(command) && (kind == PLAIN_ASSEMBLY || kind == MODULE))
        return true;
    if (kind == HEADER && !stops_in_front_end(command))
        return run_front_end_alone(command, input, NULL, input->object);
    if (kind == MACRO_ASSEMBLY && command_last(command, "-fsyntax-only") && !command_last(command, "-E -M -MM"))
        return run_front_end_alone(command, input, "-E", "/dev/null");
    if (stops_in_front_end(command) || (kind == MACRO_ASSEMBLY && wants_assembly)) {
        bool preprocesses = command_last(command, "-E") || kind == MACRO_ASSEMBLY;
        return run_front_end_alone(command, input, preprocesses ? "-E" : NULL, named_output);
    }
    if (kind == PLAIN_ASSEMBLY)
        return wants_assembly || assemble(command, input, input->text);
    /* The assembler's flags apply to inline assembly, so with any of them the code goes through text. */
    if (kind != MACRO_ASSEMBLY && (wants_assembly || !user_assembler_flags(command).count))
        return generate_code(command, input, wants_assembly ? HILO_ASSEMBLY : HILO_OBJECT, input->object);

    const char *text = process_temporary(path_with_suffix(path_name(input->text), ".s"));
    bool is_made = kind == MACRO_ASSEMBLY ? run_front_end_alone(command, input, "-E", text)
                                          : generate_code(command, input, HILO_ASSEMBLY, text);
    return is_made && assemble(command, input, text);
}
