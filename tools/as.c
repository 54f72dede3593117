/* hilo as: the assembler, with the command line of GNU as. */
#include <hilo/assemble.h>
#include <hilo/flags.h>

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tool.h"

enum {
    OPTION_INPUT = 1,
    OPTION_FLAG = 256,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_DEPENDENCIES,
    OPTION_COMPRESS,
    OPTION_NO_COMPRESS
};
enum { FLAG_LIMIT = 512 };

typedef struct job {
    hilo_context *context;
    hilo_assembler *assembler;
    assembler_flag_taker *take_flag; /* gets each of the library's flags */
    void *taker;
    const char *output, *dependencies;
    bool compresses;
    char **inputs;
    int input_count;
} job;

/* What getopt_long_only needs to know of the library's flags and the command's own. */
typedef struct syntax {
    struct option long_options[FLAG_LIMIT];
    char letters[FLAG_LIMIT];
} syntax;

static void describe_syntax(syntax *syntax)
{
    static const int kinds[] = {[HILO_NO_VALUE] = no_argument,
                                [HILO_NEEDED_VALUE] = required_argument,
                                [HILO_OPTIONAL_VALUE] = optional_argument};
    struct option *option = syntax->long_options;
    *option++ = (struct option){"help", no_argument, NULL, OPTION_HELP};
    *option++ = (struct option){"target-help", no_argument, NULL, OPTION_HELP};
    *option++ = (struct option){"version", no_argument, NULL, OPTION_VERSION};
    *option++ = (struct option){"MD", required_argument, NULL, OPTION_DEPENDENCIES};
    *option++ = (struct option){"compress-debug-sections", optional_argument, NULL, OPTION_COMPRESS};
    *option++ = (struct option){"nocompress-debug-sections", no_argument, NULL, OPTION_NO_COMPRESS};
    char *letter = syntax->letters + sprintf(syntax->letters, "-:o:v");
    const hilo_assembler_flag *flag;
    for (size_t i = 0; (flag = hilo_assembler_flag_at(i)); i++) {
        if (flag->name[1])
            *option++ = (struct option){flag->name, kinds[flag->value], NULL, OPTION_FLAG};
        else
            letter += sprintf(letter, "%s%.*s", flag->name, (int)flag->value, "::");
    }
    *option = (struct option){0};
}

static int print_help(void)
{
    puts("usage: hilo as [OPTION...] [FILE...]\n\n"
         "Assembles the files, or standard input, into one ELF object.  The options are those of GNU as.\n\n"
         "  -o FILE                   write the object there (default: a.out)\n"
         "  -EB, -EL                  big-endian (default) or little-endian\n"
         "  -mabi=32|n32|64           the ABI (default: 32)\n"
         "  -march=CPU, -mips32r2...  the processor or architecture (default: the least for the ABI)\n"
         "  -KPIC, -call_nonpic       position-independent code, or code that may call it\n"
         "  -G SIZE                   reach data of up to SIZE bytes from $gp (default: 8)\n"
         "  -O0, -O1, -O2             pad every hazard; only real ones; also fill delay slots (default)\n"
         "  --relax-branch            turn branches that are out of range into jumps\n"
         "  --gdwarf-2 ... --gdwarf-5 describe the source's lines\n"
         "  --compress-debug-sections compress those with zlib\n"
         "  -I FOLDER                 search there for .include and .incbin\n"
         "  --defsym NAME=VALUE       define a symbol\n"
         "  --MD FILE                 write a make rule for the object's sources\n"
         "  -W, --fatal-warnings      hide warnings, or fail on them\n"
         "  @FILE                     read options from a file\n\n"
         "machine flags, each beside its opposite:");
    tool_print_flags(HILO_ASSEMBLER);
    return EXIT_SUCCESS;
}

/* Returns an exit status, or -1 to go on. */
static int read_options(job *job, const invocation *invocation)
{
    syntax syntax;
    describe_syntax(&syntax);
    char **argv = invocation->argv;
    optind = 0;
    for (int code, index;
         (code = getopt_long_only(invocation->argc, argv, syntax.letters, syntax.long_options, &index)) != -1;) {
        switch (code) {
        case OPTION_INPUT: job->inputs[job->input_count++] = optarg; break;
        case 'o': job->output = optarg; break;
        case OPTION_DEPENDENCIES: job->dependencies = optarg; break;
        case OPTION_COMPRESS:
        case OPTION_NO_COMPRESS:
            if (!tool_read_compression(code == OPTION_COMPRESS ? optarg : "none", &job->compresses))
                return EXIT_FAILURE;
            break;
        case 'v': fprintf(stderr, "hilo assembler %s\n", hilo_version()); break;
        case OPTION_HELP: return print_help();
        case OPTION_VERSION: return tool_version();
        case ':': return tool_error("%s needs a value", argv[optind - 1]);
        case '?': return tool_error("unknown option %s; try 'hilo as --help'", argv[optind - 1]);
        case OPTION_FLAG: job->take_flag(job->taker, syntax.long_options[index].name, optarg); break;
        default: job->take_flag(job->taker, (char[]){(char)code, '\0'}, optarg); break;
        }
    }
    while (optind < invocation->argc)
        job->inputs[job->input_count++] = argv[optind++];
    return -1;
}

int as_read_flags(const invocation *given, assembler_flag_taker *take_flag, void *taker)
{
    invocation invocation = *given;
    if (!tool_expand_response_files(&invocation))
        return EXIT_FAILURE;
    job job = {.take_flag = take_flag, .taker = taker, .inputs = calloc((size_t)invocation.argc, sizeof(char *))};
    int status = job.inputs ? read_options(&job, &invocation) : tool_error("out of memory");
    if (status < 0 && (job.input_count || job.output || job.dependencies))
        status = tool_error("the assembler's flags cannot name an input, an output or --MD for compiled code");
    free((void *)job.inputs);
    return status;
}

static void set_flag(void *assembler, const char *name, const char *value)
{
    hilo_assembler_set(assembler, name, value);
}

static void print_for_make(FILE *out, const char *path, const char *after)
{
    for (; *path; path++) {
        if (strchr(" \t#$", *path))
            fputc(*path == '$' ? '$' : '\\', out);
        fputc(*path, out);
    }
    fputs(after, out);
}

static bool write_dependencies(const job *job)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    if (!out)
        return !tool_error("out of memory");
    print_for_make(out, job->output, ": ");
    for (int i = 0; i < job->input_count; i++)
        print_for_make(out, strcmp(job->inputs[i], "-") == 0 ? "" : job->inputs[i], " ");
    const char *path;
    for (size_t i = 0; (path = hilo_assembler_included_file(job->assembler, i)); i++)
        print_for_make(out, path, " ");
    fputc('\n', out);
    bool written = fclose(out) == 0 && tool_write(job->dependencies, (hilo_bytes){text, size});
    free(text);
    return written;
}

static bool write_outputs(const job *job, hilo_bytes object)
{
    return (!job->dependencies || write_dependencies(job)) && tool_write(job->output, object) &&
           (!job->compresses || tool_compress_debug_sections(job->output));
}

static int assemble(job *job)
{
    static char standard_input[] = "-";
    if (!job->input_count)
        job->inputs[job->input_count++] = standard_input;
    for (int i = 0; i < job->input_count && !hilo_error(job->context); i++) {
        const char *path = job->inputs[i];
        if (tool_same_file(path, job->output))
            return tool_error("%s is both an input and the output", path);
        hilo_bytes text = strcmp(path, "-") == 0 ? (hilo_bytes){0} : tool_map(path);
        if (!text.size && !tool_read(path, &text))
            return EXIT_FAILURE;
        hilo_assembler_add(job->assembler, strcmp(path, "-") == 0 ? "{standard input}" : path, text);
    }
    hilo_bytes object;
    bool assembled = hilo_assemble(job->assembler, &object);
    hilo_bytes printed = hilo_assembler_printed(job->assembler);
    if (printed.size)
        fwrite(printed.data, 1, printed.size, strcmp(job->output, "-") == 0 ? stderr : stdout);
    hilo_bytes messages = hilo_assembler_messages(job->assembler);
    if (messages.size)
        fwrite(messages.data, 1, messages.size, stderr);
    if (assembled)
        return write_outputs(job, object) ? EXIT_SUCCESS : EXIT_FAILURE;

    const char *error = hilo_error(job->context);
    if (messages.size < strlen(error) || memcmp(messages.data, error, strlen(error)) != 0)
        tool_library_error(job->context);
    tool_remove_output(job->output);
    return EXIT_FAILURE;
}

int run_as(const invocation *given)
{
    invocation invocation = *given;
    if (!tool_expand_response_files(&invocation))
        return EXIT_FAILURE;
    job job = {.context = hilo_context_create(NULL),
               .output = "a.out",
               .inputs = calloc((size_t)invocation.argc, sizeof(char *))};
    int status = job.context && job.inputs ? -1 : tool_error("out of memory");
    if (status < 0) {
        job.take_flag = set_flag;
        job.taker = job.assembler = hilo_assembler_create(job.context, invocation.triple);
        status = read_options(&job, &invocation);
    }
    if (status < 0)
        status = assemble(&job);
    hilo_context_destroy(job.context);
    free((void *)job.inputs);
    return status;
}
