/* Walks over preprocessed text, collects the edits that its constructs need, and makes them. */
#include "rewriter.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void add_edit(rewriter *self, token old, const char *text)
{
    self->edits = cc_make_room(self->edits, self->edit_count, &self->edit_capacity, sizeof *self->edits);
    self->edits[self->edit_count] = (edit){old, text, self->edit_count};
    self->edit_count++;
}

void rewriter_replace(rewriter *self, token old, const char *text)
{
    add_edit(self, old, text);
    self->result.changes_meaning = true;
}

void rewriter_insert(rewriter *self, const char *at, const char *text)
{
    rewriter_replace(self, (token){at, at}, text);
}

void rewriter_drop(rewriter *self, token old)
{
    add_edit(self, old, "");
}

void rewriter_add_flag(rewriter *self, const char *flag)
{
    words *flags = &self->result.flags;
    for (size_t i = 0; i < flags->count; i++) {
        if (strcmp(flags->items[i], flag) == 0)
            return;
    }
    words_add(flags, flag);
    self->result.changes_meaning = true;
}

/* The place only moves forwards, so that the text is read once. */
source_place rewriter_place(rewriter *self)
{
    source_place *place = &self->place;
    for (const char *end; (end = strchr(place->at, '\n')) && end < self->scanner.current.start; place->at = end + 1) {
        place->line++;
        if (strncmp(place->at, "# ", 2) != 0 || place->at[2] < '0' || place->at[2] > '9')
            continue;
        char *name;
        place->line = strtoul(place->at + 2, &name, 10);
        if (strncmp(name, " \"", 2) == 0)
            place->file = cc_format("%.*s", (int)strcspn(name + 2, "\"\n"), name + 2);
    }
    return *place;
}

void rewriter_refuse(rewriter *self, const char *format, ...)
{
    source_place place = rewriter_place(self);
    fprintf(stderr, "%s:%lu:%td: error: ", place.file, place.line, self->scanner.current.start - place.at + 1);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    exit(EXIT_FAILURE);
}

bool rewriter_sees_attribute(const rewriter *self, const char *name)
{
    for (scanner at = scanner_start(self->declaration); scanner_advance(&at) && !strchr(";{", *at.current.start);) {
        if (scanner_is_at_attribute(&at) && token_names_attribute(at.current, name))
            return true;
    }
    return false;
}

static bool opens_namespace(const rewriter *self)
{
    scanner at = scanner_start(self->declaration);
    scanner_advance(&at);
    return token_is(at.current, "namespace") || token_is(scanner_peek(&at, 1), "namespace") ||
           *self->scanner.earlier[0].start == '"';
}

static void follow_declarations(rewriter *self)
{
    const scanner *at = &self->scanner;
    char first = *at->current.start;
    if (first == '{' && (self->braces || !at->earlier[0].start || !opens_namespace(self))) {
        self->braces++;
        self->records = self->records << 1 | self->awaits_record;
        self->awaits_record = false;
    } else if (first == '}' && self->braces) {
        self->braces--;
        self->records >>= 1;
    }
    if (first == ';' || first == '{' || first == '}')
        self->declaration = at->current.end;
}

static void visit_tokens(rewriter *self)
{
    scanner *at = &self->scanner;
    token pragma = at->current;
    while (scanner_advance(at)) {
        if (at->directive == IN_PRAGMA && at->current.start >= pragma.end) {
            pragma = (token){at->current.start, at->current.start + strcspn(at->current.start, "\r\n")};
            while (*pragma.start != '#')
                pragma.start--;
            if (!optimize_read_pragma(self, pragma))
                attributes_keep_pragma(self, pragma);
        } else if (at->directive == NO_DIRECTIVE && scanner_is_at_attribute(at)) {
            attributes_keep(self);
        } else if (at->directive == NO_DIRECTIVE) {
            declarations_keep(self);
            follow_declarations(self);
        }
    }
    optimize_finish(self);
}

static int compare_edits(const void *one, const void *other)
{
    const edit *first = one, *second = other;
    bool is_earlier =
        first->old.start != second->old.start ? first->old.start < second->old.start : first->number < second->number;
    return is_earlier ? -1 : 1;
}

/* The lines that the old text took are kept, for the sake of later messages. */
static hilo_bytes make_edits(const rewriter *self, const char *text, const char *end)
{
    char *result = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&result, &size);
    if (!out)
        cc_fail("out of memory");
    for (const edit *each = self->edits; each < self->edits + self->edit_count; each++) {
        if (each->old.start < text)
            continue;
        fwrite(text, 1, (size_t)(each->old.start - text), out);
        fputs(each->text, out);
        for (text = each->old.start; text < each->old.end; text++) {
            if (*text == '\n')
                fputs(text[-1] == '\\' ? "\\\n" : "\n", out);
        }
    }
    fwrite(text, 1, (size_t)(end - text), out);
    if (fclose(out) != 0)
        cc_fail("out of memory");
    return (hilo_bytes){result, size};
}

rewriting rewrite(const command *command, const argument *input, hilo_bytes contents)
{
    const char *text = contents.data;
    rewriter self = {.command = command,
                     .input = input,
                     .scanner = scanner_start(text),
                     .declaration = text,
                     .place = {text, input->text, 1},
                     .result.text = contents};
    visit_tokens(&self);
    self.result.is_edited = self.edit_count;
    if (self.edit_count) {
        qsort(self.edits, self.edit_count, sizeof *self.edits, compare_edits);
        self.result.text = make_edits(&self, text, text + contents.size);
    }
    free(self.edits);
    return self.result;
}
