/* Runs clang on one input.
 *
 * Nearly every file is compiled by one process, which leaves its IR and its messages in memory.  If search.c then finds
 * that the file may have a construct which clang gets wrong, the file is preprocessed.  If it does have one, the first
 * result is dropped, and the text that rewriter.c has rewritten is compiled in its place.  That also serves for a file
 * that uses a precompiled header, since clang's preprocessor reads the header's source. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "../process.h"
#include "front.h"

typedef struct front_end {
    command command; /* with the flags that the source asks for, once they are known */
    const argument *input;
    header_setup headers;
    const char *source; /* what clang is told to read */
    hilo_bytes text;    /* its contents */
    words action;       /* the flags that say what to make */
    bool is_raw;        /* the IR is for hilo's optimiser */
} front_end;

/* clang gives the first of these only for text that comes from no macro, which preprocessed text cannot show.  The rest
 * would speak of what the rewriter has added. */
static const char needless_warnings[] =
    "-Wno-parentheses-equality -Wno-unused-value -Wno-tautological-compare -Wno-self-assign -Wno-empty-body "
    "-Wno-constant-logical-operand -Wno-unreachable-code -Wno-array-bounds -Wno-pointer-bool-conversion "
    "-Wno-string-compare -Wno-string-concatenation -Wno-old-style-cast -Wno-extra-semi-stmt "
    "-Wno-gnu-statement-expression "
    "-Wno-gnu-line-marker -Wno-pragma-clang-attribute -Wno-overriding-option -Wno-overriding-complex-range "
    "-Wno-unused-command-line-argument";

/* To GCC, -ftrapping-math only forbids FP operations to run where the source has none.  clang would constrain every
 * one, which stops all optimisation of its function.  hilo's optimiser has an attribute with GCC's meaning. */
static void leave_raw(words *line, const meaning_flags *meaning)
{
    WORDS_ADD(line, "-Xclang", "-disable-llvm-passes");
    if (meaning->expects_traps && !meaning->keeps_exceptions && !meaning->follows_rounding_mode)
        WORDS_ADD(line, "-Xclang", "-ffp-exception-behavior=ignore", "-Xclang", "-default-function-attr", "-Xclang",
                  "trapping-math");
}

static words line_for(const front_end *self, const language *language)
{
    words line = front_end_flags(&self->command, self->input, language, &self->headers);
    if (self->is_raw)
        leave_raw(&line, &self->command.meaning);
    return line;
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

static words line_for_preprocessed(const front_end *self)
{
    return line_for(self, language_named(self->input->language->is_cxx ? "c++-cpp-output" : "cpp-output"));
}

/* Has clang read `copy` under the name of the source, which debug information and precompiled headers record.  clang's
 * flag for that cannot take every name. */
static process_result run_on_copy(const front_end *self, words line, const char *copy)
{
    if (cc_matches(self->source, "- *;*"))
        return run(line, self->action, copy);
    WORDS_ADD(&line, "-Xclang", "-remap-file", "-Xclang", cc_format("%s;%s", self->source, copy));
    return run(line, self->action, self->source);
}

/* A header that needs rewriting cannot be precompiled, since clang compares the result with the source.  So it is only
 * checked.  What is written merely names the source, which each file that uses it then reads and rewrites. */
static process_result write_empty_header(const front_end *self, words line, const char *rewritten)
{
    process_result result = run(line, words_split("-fsyntax-only", " "), rewritten);
    if (!result.succeeded)
        return result;
    fputs(result.messages.data, stderr);
    line = line_for_preprocessed(self);
    WORDS_ADD(&line, "-w", "-x", self->input->language->name);
    return run_on_copy(self, line, process_file_of((hilo_bytes){"\n", 1}));
}

/* If the source `is_clean` of warnings, any for its rewritten text would be false. */
static process_result compile_rewritten(front_end *self, rewriting rewritten, bool is_clean)
{
    const char *copy = process_file_of(rewritten.text);
    command_extend(&self->command, rewritten.flags);
    words line = line_for_preprocessed(self);
    words_extend(&line, words_split(is_clean ? "-w" : needless_warnings, " "));
    return self->input->language->kind == HEADER ? write_empty_header(self, line, copy) : run_on_copy(self, line, copy);
}

static process_result preprocess(const front_end *self)
{
    const language *language = self->input->language;
    if (language->is_preprocessed)
        return (process_result){true, self->text, {"", 0}};
    words action = {0};
    WORDS_ADD(&action, "-Qunused-arguments", "-E", "-o", "-");
    return run(line_for(self, language), action, self->source);
}

/* An attribute that clang does not know may matter.  Under -Werror, it also stops at pragmas that do no harm. */
static bool has_met_unknown_word(process_result result)
{
    return strstr(result.messages.data, "unknown attribute") ||
           (!result.succeeded && strstr(result.messages.data, "unknown pragma"));
}

static process_result compile(front_end *self)
{
    const command *command = &self->command;
    const language *language = self->input->language;
    words line = line_for(self, language);
    if (command->is_dry)
        return run(line, self->action, self->input->text);
    if (language->is_preprocessed) {
        rewriting rewritten = rewrite(command, self->input, self->text);
        return rewritten.is_edited || rewritten.changes_meaning ? compile_rewritten(self, rewritten, false)
                                                                : run(line, self->action, self->source);
    }
    int graph = process_memory_file();
    WORDS_ADD(&line, "-Xclang", "-dependency-dot", "-Xclang", process_file_path(graph));
    process_result first = run(line, self->action, self->source);
    if (!has_met_unknown_word(first) &&
        !search_for_constructs(command, language, &self->headers, self->text.data, process_file_contents(graph).data))
        return first;

    process_result text = preprocess(self);
    rewriting rewritten = text.succeeded ? rewrite(command, self->input, text.output) : (rewriting){0};
    if (!rewritten.changes_meaning && (first.succeeded || !rewritten.is_edited))
        return first;
    fputs(text.messages.data, stderr);
    return compile_rewritten(self, rewritten, first.succeeded && !first.messages.size);
}

/* Tells the back end the order of the file's definitions.  Returns whether it worked, having reported any failure. */
static bool find_order(front_end *self)
{
    process_result result = preprocess(self);
    if (result.succeeded) {
        hilo_bytes text = order_spread_lines(rewrite(&self->command, self->input, result.output).text);
        words action = words_split(
            "-Wno-everything -g -fno-standalone-debug -Xclang -disable-llvm-passes -emit-llvm -S -o -", " ");
        result = run(line_for_preprocessed(self), action, process_file_of(text));
    }
    if (!result.succeeded) {
        fputs(result.messages.data, stderr);
        return false;
    }
    words flag = {0};
    WORDS_ADD(&flag, "-Xllc", cc_format("-symbol-order=%s", order_list_definitions(result.output.data)));
    command_extend(&self->command, flag);
    return true;
}

static bool start(front_end *self, const command *command, const argument *input)
{
    *self = (front_end){.command = *command, .input = input, .headers = headers_set_up(command, input->language)};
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

static process_result make_module(front_end *self, optimiser_choice optimiser)
{
    self->action = (words){0};
    self->is_raw = optimiser.kind == HILO_OPTIMISER;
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

bool front_end_make_module(command *command, const argument *input, optimiser_choice *optimiser, hilo_bytes *module)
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
    bool keeps_order = !command->is_dry && command_switch(&self.command, "-fno-toplevel-reorder") == YES;
    bool succeeded = result.succeeded && (!keeps_order || find_order(&self));
    *command = self.command;
    return succeeded;
}

bool front_end_finish(const command *command, const argument *input)
{
    front_end self;
    if (!start(&self, command, input))
        return false;
    if (command->goal != SYNTAX_CHECK && input->language->kind == SOURCE) {
        self.is_raw = optimiser_choose(command, input).kind == HILO_OPTIMISER;
        WORDS_ADD(&self.action, "-emit-llvm", command->goal == ASSEMBLY_TEXT ? "-S" : "-c");
    }
    /* Unless a precompiled header holds its sources, clang objects that headers.c has corrected some of them. */
    if (input->language->kind == HEADER)
        WORDS_ADD(&self.action, "-Xclang", "-fmodules-embed-all-files");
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
