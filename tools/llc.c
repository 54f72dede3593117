/* hilo llc: compiles LLVM IR, with the command line of llc. */
#include <hilo/compile.h>
#include <hilo/flags.h>

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

static const char help[] = "usage: hilo llc [FLAG...] [INPUT] [-o OUTPUT]\n"
                           "\n"
                           "Compiles LLVM bitcode or text for MIPS.  The target comes from the module unless a flag\n"
                           "overrides it.  '-' is standard input or output.  A flag takes one dash or two, and its\n"
                           "value after '=' or as the next argument.\n"
                           "\n"
                           "  -o FILE                   the output; by default INPUT with the suffix .s or .o\n"
                           "  -filetype=asm|obj         write assembly text (the default) or an ELF object\n";

static int print_help(void)
{
    fputs(help, stdout);
    tool_print_flags(0);
    puts("\nas in GCC, each beside its opposite:");
    tool_print_flags(HILO_BACK_END);
    return EXIT_SUCCESS;
}

typedef struct command_line {
    hilo_context *context;
    hilo_options *options;
    const char *input, *output;
    hilo_output kind;
    char **next; /* the arguments yet to be read */
} command_line;

enum { CONTINUE = -1 };

static bool is_flag(const char *name, const char *wanted)
{
    size_t length = strcspn(name, "=");
    return length == strlen(wanted) && memcmp(name, wanted, length) == 0;
}

static int set_own_flag(command_line *line, const char *name)
{
    const char *equals = strchr(name, '=');
    if (!equals && !*line->next)
        return tool_error("the flag '-%s' needs a value", name);
    const char *value = equals ? equals + 1 : *line->next++;
    if (is_flag(name, "o"))
        line->output = value;
    else if (strcmp(value, "obj") == 0 || strcmp(value, "asm") == 0)
        line->kind = *value == 'o' ? HILO_OBJECT : HILO_ASSEMBLY;
    else
        return tool_error("the flag '-filetype' needs asm or obj, not '%s'", value);
    return CONTINUE;
}

static int set_library_flag(command_line *line, const char *flag)
{
    char *joined = NULL;
    if (hilo_flag_lacks_value(flag) && *line->next) {
        size_t size = strlen(flag) + strlen(*line->next) + sizeof "=";
        joined = malloc(size);
        if (!joined)
            return tool_error("out of memory");
        snprintf(joined, size, "%s=%s", flag, *line->next++);
    }
    bool is_set = hilo_options_set(line->options, joined ? joined : flag);
    free(joined);
    return is_set ? CONTINUE : tool_library_error(line->context);
}

static int read_flag(command_line *line, const char *flag)
{
    const char *name = flag + 1 + (flag[1] == '-');
    if (strcmp(name, "help") == 0 || strcmp(name, "h") == 0)
        return print_help();
    if (strcmp(name, "version") == 0)
        return tool_version();
    return is_flag(name, "o") || is_flag(name, "filetype") ? set_own_flag(line, name) : set_library_flag(line, flag);
}

/* Returns an exit status, or CONTINUE. */
static int read_command_line(command_line *line)
{
    int status = CONTINUE;
    for (bool takes_flags = true; *line->next && status == CONTINUE;) {
        const char *argument = *line->next++;
        if (takes_flags && strcmp(argument, "--") == 0)
            takes_flags = false;
        else if (takes_flags && argument[0] == '-' && argument[1])
            status = read_flag(line, argument);
        else if (line->input)
            status = tool_error("more than one input: '%s' and '%s'", line->input, argument);
        else
            line->input = argument;
    }
    return status;
}

static const char *default_output(const command_line *line, char *path, size_t size)
{
    if (strcmp(line->input, "-") == 0)
        return "-";
    const char *dot = strrchr(line->input, '.');
    bool has_suffix = dot && (strcmp(dot, ".bc") == 0 || strcmp(dot, ".ll") == 0);
    int stem = (int)(has_suffix ? (size_t)(dot - line->input) : strlen(line->input));
    snprintf(path, size, "%.*s.%c", stem, line->input, line->kind == HILO_OBJECT ? 'o' : 's');
    return path;
}

static int compile(command_line *line)
{
    line->input = line->input ? line->input : "-";
    char path[PATH_MAX + sizeof ".o"];
    const char *output = line->output ? line->output : default_output(line, path, sizeof path);
    if (tool_same_file(line->input, output))
        return tool_error("%s is both an input and the output", line->input);
    hilo_bytes input;
    if (!tool_read(line->input, &input))
        return EXIT_FAILURE;
    const char *name = strcmp(line->input, "-") == 0 ? "<stdin>" : line->input;
    hilo_bytes result = hilo_compile(line->context, line->options, name, input, line->kind);
    free((void *)input.data);
    if (hilo_error(line->context))
        return tool_library_error(line->context);
    hilo_bytes report = hilo_report(line->context);
    if (report.size)
        fwrite(report.data, 1, report.size, stderr);
    /* Unlike `hilo cc`, this command names no file after its output. */
    hilo_bytes usage = hilo_stack_usage(line->context);
    if (usage.size)
        fwrite(usage.data, 1, usage.size, stderr);
    return tool_write(output, result) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_llc(const invocation *invocation)
{
    command_line line = {.context = hilo_context_create(NULL), .kind = HILO_ASSEMBLY, .next = invocation->argv + 1};
    line.options = hilo_options_create(line.context);
    int status = line.options ? CONTINUE : tool_error("out of memory");
    if (status == CONTINUE && invocation->triple) {
        char flag[FILENAME_MAX + sizeof "-mtriple="];
        snprintf(flag, sizeof flag, "-mtriple=%s", invocation->triple);
        status = set_library_flag(&line, flag);
    }
    if (status == CONTINUE)
        status = read_command_line(&line);
    if (status == CONTINUE)
        status = compile(&line);
    hilo_context_destroy(line.context);
    return status;
}
