/* Links, through the cross GCC's driver or with lld. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc.h"
#include "lto/lto.h"
#include "process.h"

static void add_inputs_and_flags(const command *command, words *line)
{
    machine_describe(command, LINKER, line);
    /* The linker decides which common variables are small. */
    if (command->machine_flags.small_data_limit && !command->machine.abicalls)
        words_add(line, cc_format("-Wl,-G,%s", command->machine_flags.small_data_limit));
    /* Where executables are position-independent by default, code for a fixed address would not link. */
    if (command->machine.is_hosted && !command->machine.pic && !command->link.sets_kind)
        words_add(line, "-no-pie");
    command_forward(command, LINKER, line);
}

static words line_for_gcc(const command *command, const char *gcc)
{
    words line = {0};
    const machine_flags *flags = &command->machine_flags;
    WORDS_ADD(&line, gcc, flags->cpu ? cc_format("-march=%s", flags->cpu) : flags->level);
    add_inputs_and_flags(command, &line);
    return line;
}

/* A cross GCC looks for TRIPLE-ld.lld, which no package has, whereas clang finds both lld and GCC's libraries. */
static words line_for_hosted_lld(const command *command)
{
    words line = {0};
    WORDS_ADD(&line, toolchain_clang(command), command->is_cxx ? "--driver-mode=g++" : NULL, "-Qunused-arguments",
              "-Wno-option-ignored", cc_format("--ld-path=%s", toolchain_lld(command)));
    machine_describe(command, FRONT_END, &line);
    /* Debian's start files ask for an executable stack, which GNU ld grants unasked and lld refuses. */
    if (command->machine.is_debian && !command->link.omits_start_files)
        words_add(&line, "-Wl,-z,execstack");
    add_inputs_and_flags(command, &line);
    return line;
}

/* With no operating system and no GCC there are no start files or libraries to add. */
static words line_for_bare_lld(const command *command)
{
    words line = {0};
    words_add(&line, toolchain_lld(command));
    FOR_EACH_ARGUMENT (each, command) {
        if (!(each->stages & BARE_LINKER))
            continue;
        if (cc_matches(each->text, "-Wl,*"))
            words_extend(&line, words_split(each->text + strlen("-Wl,"), ","));
        else if (cc_matches(each->text, "-Xlinker*"))
            words_add(&line, each->value);
        else
            WORDS_ADD(&line, each->object ? each->object : each->text, each->next);
    }
    return line;
}

static words choose_linker(const command *command, const char *gcc)
{
    if (gcc)
        return line_for_gcc(command, gcc);
    if (!command->machine.is_hosted)
        return line_for_bare_lld(command);
    if (!command->link.uses_lld)
        toolchain_lacks_gcc(command);
    return line_for_hosted_lld(command);
}

/* GNU ld only warns "A uses -mhard-float (set by B), C uses -msoft-float", and the program then computes nonsense. */
static bool mixes_float_abis(const char *messages)
{
    words rows = words_split(messages, "\n");
    for (size_t i = 0; i < rows.count; i++) {
        if (cc_matches(rows.items[i], "*warning:*uses?-*(set?by?*),*uses?-*"))
            return true;
    }
    return false;
}

static void warn_of_obstacle(const command *command, const char *obstacle)
{
    if (command->link.optimises == YES && !command->hides_warnings)
        fprintf(stderr, "hilo: warning: linking without link-time optimisation, because %s\n", obstacle);
}

/* Links the machine code of each file, which for bitcode has to be made first. */
static bool link_apart(const command *command, const lto_survey *survey, words line, hilo_bytes *messages)
{
    if (lto_finds(survey, HILO_LTO_BITCODE) && !command->is_dry)
        line = lto_compile_bitcode(command, survey);
    return process_capture(line, STDERR_FILENO, messages);
}

static bool link_together(const command *command, const lto_survey *survey, words line, hilo_bytes *messages)
{
    words with_plugin = {0};
    words_extend(&with_plugin, line);
    lto_add_plugin(command, survey, &with_plugin);
    if (process_capture(with_plugin, STDERR_FILENO, messages))
        return true;
    const char *obstacle = lto_obstacle_in(messages->data);
    if (obstacle)
        warn_of_obstacle(command, obstacle);
    return obstacle && link_apart(command, survey, line, messages);
}

/* As with GCC, objects that hold IR are optimised together even if the link itself lacks -flto.  A partial link cannot
 * tell what the rest of the program needs, so it gains too little. */
static bool run_linker(const command *command, const lto_survey *survey, words line, bool uses_lld,
                       hilo_bytes *messages)
{
    bool has_ir = lto_finds(survey, HILO_LTO_EMBEDDED) || lto_finds(survey, HILO_LTO_BITCODE);
    if (!chooses(command->link.optimises, has_ir) || command->link.uses_plugin == NO || survey->is_relocatable)
        return link_apart(command, survey, line, messages);
    const char *obstacle = lto_obstacle(survey, uses_lld);
    if (!obstacle)
        return link_together(command, survey, line, messages);
    if (has_ir)
        warn_of_obstacle(command, obstacle);
    return link_apart(command, survey, line, messages);
}

bool link_program(const command *command)
{
    setenv(NESTING_VARIABLE, "1", true);
    /* Its messages are read here, so they must not be translated. */
    setenv("LC_ALL", "C", true);

    const char *output = command->output ? command->output : "a.out";
    const char *gcc = command->link.uses_lld ? NULL : toolchain_find_gcc(command);
    words line = choose_linker(command, gcc);
    WORDS_ADD(&line, "-o", output);
    lto_survey survey = lto_survey_line(line);
    hilo_bytes messages;
    bool linked = run_linker(command, &survey, line, !gcc, &messages);
    fwrite(messages.data, 1, messages.size, stderr);
    if (!linked)
        lto_blame_members(command, &survey, messages.data);
    if (!linked || !mixes_float_abis(messages.data))
        return linked;
    tool_remove_output(output);
    cc_fail("%s would mix floating-point ABIs; link with a C library and run time built with the same flags", output);
}
