/* The entry of `hilo cc` and `hilo c++`: answers probes, or compiles the inputs side by side and links them. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cc.h"
#include "process.h"

static const char usage[] =
    "usage: hilo cc|c++ --target=TRIPLE [GCC-OPTION...] FILE...\n"
    "\n"
    "Compiles C, C++, LLVM IR and assembly for MIPS, and links.  clang is the front end, hilo generates\n"
    "the code, and the cross GCC's driver or lld links.  A link named TRIPLE-cc, TRIPLE-c++, TRIPLE-gcc or\n"
    "TRIPLE-g++ needs no --target.\n"
    "\n"
    "  --target=TRIPLE   the target, such as mipsel-linux-gnu or mips64-linux-gnuabi64\n"
    "  --clang=PROGRAM   the front end (or HILO_CLANG); by default the newest that hilo knows\n"
    "  --gcc=PROGRAM     the GCC that links (or HILO_GCC, HILO_GXX); by default TRIPLE-gcc or TRIPLE-g++\n"
    "  -Xllc FLAG        pass a flag of 'hilo llc' to the back end\n"
    "  -E, -S, -c        stop after preprocessing, at assembly, or at objects\n"
    "  -o FILE           name the output\n"
    "  -march=CPU ...    GCC's MIPS options, and its options for the preprocessor, language and linker\n"
    "  -v, -###          show the commands; show them without running them\n"
    "  @FILE             read more arguments from a file\n"
    "\n"
    "flags that the code generator obeys, each beside its opposite:\n";

/* The version and the compiler's own headers are clang's; the libraries and binutils are GCC's. */
static bool answer_probe(const command *command)
{
    const char *text = command->probe + (command->probe[1] == '-');
    if (strcmp(text, "-dumpmachine") == 0)
        return puts(command->machine.triple) >= 0;
    words line = {0};
    if (!cc_matches(text, "-dump*version -print-file-name=include -print-resource-dir -print-*-triple"))
        words_add(&line, toolchain_find_gcc(command));
    if (line.count) {
        machine_describe(command, LINKER, &line);
        command_forward(command, LINKER, &line);
    } else {
        words_add(&line, toolchain_clang(command));
        machine_describe(command, FRONT_END, &line);
    }
    words_add(&line, cc_matches(text, "-dump*version") ? "-dumpversion" : text);
    return process_run(line);
}

/* Build systems read the first line.  The word "clang" tells them which flags, warnings and extensions to expect, and
 * the first number which standards, so clang's version comes before hilo's. */
static void print_version(const command *command, FILE *stream)
{
    words line = {0};
    const char *version;
    WORDS_ADD(&line, toolchain_clang(command), "--version");
    if (!question_ask(line, NULL, &version))
        cc_fail("%s does not tell its version:\n%s", line.items[0], version);
    fprintf(stream, "hilo %s (front end: %.*s; code generator and assembler: hilo %s)\n",
            command->is_cxx ? "c++" : "cc", (int)strcspn(version, "\n"), version, hilo_version());
}

/* Returns how many inputs there are, for the linker or not. */
static size_t check_inputs(const command *command, bool links)
{
    const char *output = command->output;
    size_t count = links && command->link.names_inputs;
    FOR_EACH_ARGUMENT (input, command) {
        count += input->is_input;
        if (!input->is_input || strcmp(input->text, "-") == 0)
            continue;
        if (access(input->text, R_OK) != 0)
            cc_fail("cannot read %s: %s", input->text, strerror(errno));
        if (output && tool_same_file(input->text, output))
            cc_fail("%s is both an input and the output", input->text);
        if (!links && !input->language)
            fprintf(stderr, "hilo: warning: %s is not used, as nothing is linked\n", input->text);
    }
    return count;
}

static const char *name_object(const command *command, const argument *input, bool links)
{
    bool is_text = command->goal == ASSEMBLY_TEXT;
    const char *suffix = command->emits_llvm ? (is_text ? ".ll" : ".bc") : is_text ? ".s" : ".o";
    const char *name = path_with_suffix(path_name(input->text), suffix);
    const char *output = command->output;
    if (input->language->kind == HEADER && !links)
        name = cc_format("%s.gch", input->text);
    if (links && command->saves_temporaries)
        return side_file_name(command, input, ".o");
    return links ? process_temporary(name) : output ? output : name;
}

typedef struct batch {
    const command *command;
    const argument **sources;
} batch;

static bool compile_one(size_t index, const void *data)
{
    const batch *batch = data;
    const command *command = batch->command;
    const argument *input = batch->sources[index];
    if (!compile_input(command, input) || (command->saves_temporaries && !side_files_save_temporaries(command, input)))
        return false;
    bool has_object = command->goal <= OBJECT_CODE && !command->emits_llvm && input->language->kind != HEADER;
    return !command->compresses_debug_info || !has_object || command->is_dry ||
           tool_compress_debug_sections(input->object);
}

static bool compile_all(const command *command, bool links)
{
    batch batch = {command, cc_allocate(command->count, sizeof(argument *))};
    size_t count = 0;
    FOR_EACH_ARGUMENT (input, command) {
        if (input->language) {
            input->object = name_object(command, input, links);
            batch.sources[count++] = input;
            if (input->language->kind == HEADER)
                input->stages = 0;
        }
    }
    if (!links && count > 1 && command->output)
        cc_fail("-o cannot name one file for several inputs with -c, -S or -E");
    /* Text on standard output, and a dependency file that all inputs share, must come in order. */
    bool is_ordered = command->goal >= PREPROCESSED_TEXT || command->is_verbose || command->is_dry ||
                      command->dependencies.file || (links && command->dependencies.are_written);
    long processors = sysconf(_SC_NPROCESSORS_ONLN);
    return process_each(count, is_ordered || processors < 1 ? 1 : (size_t)processors, compile_one, &batch);
}

/* Headers alone are precompiled.  Beside other inputs they are only checked, and the rest is linked. */
static bool has_only_headers(const command *command)
{
    bool has_header = false;
    FOR_EACH_ARGUMENT (input, command) {
        if (input->language && input->language->kind == HEADER)
            has_header = true;
        else if (input->is_input)
            return false;
    }
    return has_header;
}

/* A tenth of clang's time on a large file goes to page faults in its heap, unless that has huge pages. */
static void tune_heap_of_clang(void)
{
    setenv("GLIBC_TUNABLES",
           "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x1000000:glibc.malloc.mmap_threshold=0x2000000:"
           "glibc.malloc.trim_threshold=0x10000000",
           false);
}

static bool build(const command *command)
{
    tune_heap_of_clang();
    bool is_verbose = command->is_dry || command->is_verbose;
    if (is_verbose) {
        print_version(command, stderr);
        fprintf(stderr, "Target: %s\nThread model: posix\n", command->machine.triple);
    }
    process_configure(is_verbose, !command->is_dry);
    bool links = command->goal == PROGRAM && !command->emits_llvm && !has_only_headers(command);
    if (!check_inputs(command, links)) {
        if (!is_verbose)
            cc_fail("no input files");
        return true;
    }
    return compile_all(command, links) && (!links || link_program(command));
}

static int run_driver(invocation invocation, bool is_cxx)
{
    if (getenv(NESTING_VARIABLE))
        cc_fail("the GCC that hilo runs leads back to hilo; name the real one with --gcc=");
    if (!tool_expand_response_files(&invocation))
        return EXIT_FAILURE;
    command command = command_parse(&invocation, is_cxx);
    if (command.wants_help) {
        fputs(usage, stdout);
        tool_print_flags(BACK_END);
        return EXIT_SUCCESS;
    }
    if (command.wants_version) {
        print_version(&command, stdout);
        return EXIT_SUCCESS;
    }
    machine_resolve(&command, invocation.triple);
    return (command.probe ? answer_probe(&command) : build(&command)) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_cc(const invocation *invocation)
{
    return run_driver(*invocation, false);
}

int run_cxx(const invocation *invocation)
{
    return run_driver(*invocation, true);
}
