/* Prints the function, the line number and the source of an instruction wherever they differ from those of the
 * instruction before it. */
#include "source.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tables.h"

enum { CONTEXT_LINES = 5 };

struct source_file {
    source_file *next;
    const char *path;
    const char **lines; /* the start of each, and then the end of the text; NULL if the file cannot be read */
    unsigned line_count;
    unsigned last_line, highest_line; /* of those shown */
};

void annotator_start(annotator *self)
{
    self->debug_info = debug_info_open(self->reader);
}

void annotator_finish(annotator *self)
{
    debug_info_close(self->debug_info);
}

static void join_path(char path[static PATH_MAX], const source_place *place)
{
    snprintf(path, PATH_MAX, "%s%s%s", place->folder ? place->folder : "", place->folder ? "/" : "", place->file);
}

static void print_line_number(const source_place *place)
{
    char path[PATH_MAX];
    join_path(path, place);
    print_name(path);
    printf(":%u", place->line);
}

/* The path comes from the file that is being listed, so anything but a regular file is left alone. */
static void read_lines(reader *reader, source_file *file)
{
    struct stat status;
    bool is_regular = stat(file->path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size < INT_MAX;
    FILE *stream = is_regular ? fopen(file->path, "rb") : NULL;
    if (!stream)
        return;
    char *text = reader_allocate(reader, (size_t)status.st_size + 1, 1);
    size_t size = text ? fread(text, 1, (size_t)status.st_size, stream) : 0;
    fclose(stream);
    if (size && text[size - 1] != '\n')
        text[size++] = '\n';
    size_t count = 0;
    for (size_t i = 0; i < size; i++)
        count += text[i] == '\n';
    file->lines = reader_allocate(reader, count + 1, sizeof *file->lines);
    if (!file->lines)
        return;
    file->lines[0] = text;
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\n')
            file->lines[++file->line_count] = text + i + 1;
    }
}

static source_file *find_file(annotator *self, const source_place *place)
{
    char path[PATH_MAX];
    join_path(path, place);
    for (source_file *file = self->files; file; file = file->next) {
        if (strcmp(file->path, path) == 0)
            return file;
    }
    source_file *file = reader_allocate(self->reader, 1, sizeof *file + strlen(path) + 1);
    if (!file)
        return NULL;
    *file = (source_file){.next = self->files, .path = memcpy(file + 1, path, strlen(path) + 1)};
    read_lines(self->reader, file);
    return self->files = file;
}

/* Shows a line, with up to five before it that have not been shown. */
static void print_source(annotator *self, const source_place *place)
{
    source_file *file = find_file(self, place);
    unsigned line = place->line;
    if (!file || line == file->last_line)
        return;
    unsigned first = line > CONTEXT_LINES ? line - CONTEXT_LINES : 1;
    if (first <= file->highest_line)
        first = file->highest_line < line ? file->highest_line + 1 : line;
    for (unsigned i = first; i <= line && i <= file->line_count; i++) {
        size_t length = (size_t)(file->lines[i] - file->lines[i - 1]) - 1;
        length -= length && file->lines[i - 1][length - 1] == '\r';
        fputs(self->wishes->comment ? self->wishes->comment : "", stdout);
        fwrite(file->lines[i - 1], 1, length, stdout);
        putchar('\n');
    }
    file->last_line = line;
    file->highest_line = line > file->highest_line ? line : file->highest_line;
}

static void print_function(const annotator *self, const char *name)
{
    const char *shown = reader_shown_name(self->reader, name);
    print_name(shown);
    puts(strchr(shown, '(') || shown != name ? ":" : "():");
}

static void print_numbers(const annotator *self, const source_place *places, size_t count)
{
    const source_place *place = places, *last = &self->last;
    bool is_new_function = place->function && (!last->function || strcmp(place->function, last->function) != 0);
    if (is_new_function)
        print_function(self, place->function);
    if (place->line && (is_new_function || place->line != last->line || place->discriminator != last->discriminator)) {
        print_line_number(place);
        if (place->discriminator)
            printf(" (discriminator %u)", place->discriminator);
        putchar('\n');
    }
    for (size_t i = 1; self->wishes->inlines && i < count && places[i].file; i++) {
        fputs("inlined by ", stdout);
        print_line_number(&places[i]);
        fputs(" (", stdout);
        print_name(places[i].function ? places[i].function : "");
        puts(")");
    }
}

void annotate(void *user, size_t section, uint64_t offset, const hilo_image_symbol *symbol)
{
    annotator *self = user;
    source_place places[INLINE_LIMIT];
    size_t count = debug_info_find(self->debug_info, section, offset, places);
    bool lies_in_symbol = symbol && symbol->address <= self->reader->sections[section].address + offset;
    if (!places[count - 1].function && lies_in_symbol && symbol->kind != HILO_IMAGE_OBJECT)
        places[count - 1].function = symbol->name;
    if (self->wishes->numbers)
        print_numbers(self, places, count);
    if (self->wishes->text && places->line)
        print_source(self, places);
    self->last.function = places->function ? places->function : self->last.function;
    self->last.line = places->line ? places->line : self->last.line;
    self->last.discriminator = places->discriminator;
}
