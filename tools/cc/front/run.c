/* Runs clang on one input.
 *
 * Nearly every file is compiled by one process, which leaves its IR and its messages in memory.  If search.c then finds
 * that the file may have an attribute which clang gets wrong, the file is preprocessed.  If it does have one, the first
 * result is dropped, and the text that attributes.c has rewritten is compiled in its place. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../process.h"
#include "front.h"

typedef struct front_end {
    const command *command;
    const argument *input;
    header_setup headers;
    const char *source; /* what clang is told to read */
    hilo_bytes text;    /* its contents */
    words action;       /* the flags that say what to make */
} front_end;

static words line_for(const front_end *self, const language *language)
{
    return front_end_flags(self->command, self->input, language, &self->headers);
}

/* The source may be read several times, so one that is a pipe is copied first. */
static bool read_source(front_end *self)
{
    struct stat status;
    const char *path = self->source = self->input->text;
    bool is_standard_input = strcmp(path, "-") == 0;
    if (!tool_read(path, &self->text))
        return false;
    if (is_standard_input)
        return freopen(process_file_of(self->text), "r", stdin) ||
               !tool_error("cannot reopen standard input: %s", strerror(errno));
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        self->source = process_file_of(self->text);
    return true;
}

static process_result run(words line, words action, const char *source)
{
    words_extend(&line, action);
    words_add(&line, source);
    if (strcmp(source, "-") == 0)
        lseek(STDIN_FILENO, 0, SEEK_SET);
    return process_collect(line);
}

static process_result compile_rewritten(const front_end *self, hilo_bytes text)
{
    const language *language = self->input->language;
    const char *copy = process_file_of(text);
    if (language->kind != HEADER)
        return run(line_for(self, language_named(language->is_cxx ? "c++-cpp-output" : "cpp-output")), self->action,
                   copy);
    /* A precompiled header records the name of its source, which must still be there when it is used. */
    words line = line_for(self, language);
    WORDS_ADD(&line, "-w", "-Xclang", "-remap-file", "-Xclang", cc_format("%s;%s", self->source, copy));
    return run(line, self->action, self->source);
}

static process_result compile(const front_end *self)
{
    const command *command = self->command;
    const language *language = self->input->language;
    words line = line_for(self, language);
    if (command->is_dry)
        return run(line, self->action, self->input->text);
    if (language->is_preprocessed) {
        hilo_bytes kept = attributes_keep(&command->machine, self->input->text, self->text);
        return kept.size ? compile_rewritten(self, kept) : run(line, self->action, self->source);
    }
    int graph = process_memory_file();
    WORDS_ADD(&line, "-Xclang", "-dependency-dot", "-Xclang", process_file_path(graph));
    process_result first = run(line, self->action, self->source);
    if (!search_for_attributes(command, &self->headers, self->text.data, process_file_contents(graph).data))
        return first;

    words preprocess = {0};
    WORDS_ADD(&preprocess, "-Qunused-arguments", "-E", language->kind == HEADER ? "-dD" : NULL, "-o", "-");
    process_result text = run(line_for(self, language), preprocess, self->source);
    hilo_bytes kept =
        text.succeeded ? attributes_keep(&command->machine, self->input->text, text.output) : (hilo_bytes){0};
    if (!kept.size)
        return first;
    fputs(text.messages.data, stderr);
    return compile_rewritten(self, kept);
}

static bool start(front_end *self, const command *command, const argument *input)
{
    *self = (front_end){.command = command, .input = input, .headers = headers_set_up(command, input->language)};
    return command->is_dry || read_source(self);
}

/* To write bitcode, clang runs the file's own assembly through LLVM's assembler, set for the oldest processor.  Returns
 * the line on which the complaints of that assembler start, or NULL.  They come last, and hilo has no use for them. */
static const char *find_assembler_messages(const char *messages)
{
    const char *found = strstr(messages, "<inline asm>:");
    while (found && found > messages && found[-1] != '\n')
        found--;
    return found;
}

/* To GCC, -ftrapping-math only forbids FP operations to run where the source has none.  clang would constrain every
 * one, which stops all optimisation of its function.  hilo's optimiser has an attribute with GCC's meaning. */
static void leave_raw(words *action, const meaning_flags *meaning, optimiser_choice optimiser)
{
    if (optimiser.kind != HILO_OPTIMISER)
        return;
    WORDS_ADD(action, "-Xclang", "-disable-llvm-passes");
    if (meaning->expects_traps && !meaning->keeps_exceptions && !meaning->follows_rounding_mode)
        WORDS_ADD(action, "-Xclang", "-ffp-exception-behavior=ignore", "-Xclang", "-default-function-attr", "-Xclang",
                  "trapping-math");
}

static process_result make_module(front_end *self, optimiser_choice optimiser)
{
    self->action = (words){0};
    leave_raw(&self->action, &self->command->meaning, optimiser);
    /* hilo has no use for the order of a value's uses, which takes time to record. */
    WORDS_ADD(&self->action, "-emit-llvm", "-Xclang", "-no-emit-llvm-uselists", "-o", "-", "-c");
    process_result result = compile(self);
    const char *needless = find_assembler_messages(result.messages.data);
    if (needless && result.output.size) {
        result.messages.size = (size_t)(needless - (const char *)result.messages.data);
        result.succeeded = true;
    } else if (needless) {
        /* That assembler gave up altogether.  Text is slower to write and read, but does not involve it. */
        self->action.items[self->action.count - 1] = "-S";
        result = compile(self);
    }
    return result;
}

bool front_end_make_module(const command *command, const argument *input, optimiser_choice *optimiser,
                           hilo_bytes *module)
{
    front_end self;
    if (!start(&self, command, input))
        return false;
    process_result result = make_module(&self, *optimiser);
    if (result.succeeded && optimiser->kind == HILO_OPTIMISER) {
        *optimiser = optimiser_reconsider(command, result.output);
        if (optimiser->kind != HILO_OPTIMISER)
            result = make_module(&self, *optimiser);
    }
    fwrite(result.messages.data, 1, result.messages.size, stderr);
    *module = result.output;
    return result.succeeded;
}

bool front_end_finish(const command *command, const argument *input)
{
    front_end self;
    if (!start(&self, command, input))
        return false;
    if (command->goal != SYNTAX_CHECK && input->language->kind == SOURCE) {
        leave_raw(&self.action, &command->meaning, optimiser_choose(command, input));
        WORDS_ADD(&self.action, "-emit-llvm", command->goal == ASSEMBLY_TEXT ? "-S" : "-c");
    }
    if (command->goal != SYNTAX_CHECK)
        WORDS_ADD(&self.action, "-o", input->object);
    process_result result = compile(&self);
    fwrite(result.messages.data, 1, result.messages.size, stderr);
    fwrite(result.output.data, 1, result.output.size, stdout);
    return result.succeeded;
}

static words preprocessor_line(const command *command, const argument *input)
{
    header_setup headers = headers_set_up(command, input->language);
    words line = front_end_flags(command, input, input->language, &headers);
    /* Most flags are for the compiler that would follow. */
    WORDS_ADD(&line, "-Qunused-arguments", "-E", input->text);
    return line;
}

bool front_end_preprocess(const command *command, const argument *input, const char *output)
{
    words line = preprocessor_line(command, input);
    WORDS_ADD(&line, output ? "-o" : NULL, output);
    return process_run(line);
}

const char *front_end_preprocess_in_memory(const command *command, const argument *input)
{
    hilo_bytes text;
    return process_capture(preprocessor_line(command, input), STDOUT_FILENO, &text) ? process_file_of(text) : NULL;
}
