/* Takes one input through the front end, the back end and the assembler, as far as the command asks. */
#include <hilo/compile.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cc.h"
#include "front/front.h"
#include "lto/lto.h"
#include "process.h"

int run_as(const invocation *invocation);

static bool read_module(command *command, const argument *input, optimiser_choice *optimiser, hilo_bytes *module)
{
    return input->language->kind == MODULE ? tool_read(input->text, module)
                                           : front_end_make_module(command, input, optimiser, module);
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

words back_end_flags(const command *command, bool is_for_ir)
{
    words flags = {0};
    words_add(&flags, !command_optimises(command)                       ? "-O0"
                      : cc_matches(command->optimisation, "-O3 -Ofast") ? "-O3"
                                                                        : "-O2");
    if (is_for_ir) {
        machine_describe_for_ir(command, &flags);
    } else {
        machine_describe(command, BACK_END, &flags);
        command_forward(command, BACK_END, &flags);
    }
    describe_inline_assembly(command, &flags);
    words_extend(&flags, command->back_end_flags);
    return flags;
}

/* The command is this input's own copy, since its source may add flags. */
static bool generate_code(command *command, const argument *input, hilo_output kind, const char *output)
{
    hilo_bytes module;
    optimiser_choice optimiser = optimiser_choose(command, input);
    if (!read_module(command, input, &optimiser, &module))
        return false;
    optimiser_announce(command, input, optimiser);
    words flags = back_end_flags(command, input->language->kind == MODULE);
    words_add(&flags, input->language->kind == SOURCE && !command->machine.has_2008_nans ? "-quiet-nans" : NULL);
    words_add(&flags, optimiser.kind == HILO_OPTIMISER ? "-optimise" : NULL);
    /* With -flto, the linker tells which symbols must stay global. */
    words_add(&flags, command->is_whole_program && command->link.optimises != YES ? "-whole-program" : NULL);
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
    if (kind == HILO_OBJECT && command->link.optimises == YES &&
        command_switch(command, "-fno-toplevel-reorder") != YES)
        code = lto_embed(context, code, module, flags);
    if (report.size)
        fwrite(report.data, 1, report.size, stderr);
    if (hilo_error(context))
        fprintf(stderr, "%s\n", hilo_error(context));
    if (hilo_error(context) || !tool_write(output, code))
        return false;
    return command_switch(command, "-fstack-usage") != YES ||
           tool_write(side_file_name(command, input, ".su"), hilo_stack_usage(context));
}

static bool assemble(const command *command, const argument *input, const char *source)
{
    words line = {0};
    WORDS_ADD(&line, "hilo", "as", command_optimises(command) ? "-O2" : "-O1");
    words_add(&line, "-mpcrel-eh-frame"); /* as in compiled objects, so that lld can link the result too */
    machine_describe(command, ASSEMBLER, &line);
    command_forward(command, ASSEMBLER, &line);
    if (command->has_debug_info)
        words_add(&line, cc_format("-%s", command->dwarf_version ? command->dwarf_version : "-gdwarf-5"));
    for (size_t i = 0; i < command->prefix_maps.count; i++)
        WORDS_ADD(&line, "--debug-prefix-map", command->prefix_maps.items[i]);
    words_add(&line, command->hides_warnings ? "-W" : NULL);
    words_extend(&line, command->assembler_flags);
    WORDS_ADD(&line, "-o", input->object, source);
    return !process_announce(line) || run_as(&(invocation){(int)line.count - 1, (char **)line.items + 1, NULL}) == 0;
}

static bool compile_assembly(const command *command, const argument *input)
{
    bool makes_object = command->goal <= OBJECT_CODE && !command->emits_llvm;
    if (input->language->kind == PLAIN_ASSEMBLY)
        return !makes_object || assemble(command, input, input->text);
    if (!makes_object)
        return front_end_preprocess(command, input, command->goal == SYNTAX_CHECK ? "/dev/null" : command->output);
    const char *text = front_end_preprocess_in_memory(command, input);
    return text && assemble(command, input, text);
}

bool compile_input(const command *command, const argument *input)
{
    language_kind kind = input->language->kind;
    if (kind == PLAIN_ASSEMBLY || kind == MACRO_ASSEMBLY)
        return compile_assembly(command, input);
    if (kind == MODULE && command_stops_in_front_end(command))
        return true;
    if (command->goal >= PREPROCESSED_TEXT)
        return front_end_preprocess(command, input, command->output);
    if (kind == HEADER || command_stops_in_front_end(command))
        return front_end_finish(command, input);
    struct command own = *command;
    return generate_code(&own, input, command->goal == ASSEMBLY_TEXT ? HILO_ASSEMBLY : HILO_OBJECT, input->object);
}
