/* Reads the files that .include and .incbin name, and turns the bytes of a file into clean text. */
#include "asm/text/file.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "asm/text/scan.h"

typedef struct known_file {
    hilo_bytes contents;
    asm_name text; /* once it has been included */
} known_file;

/* Each file is read once, however often a repeat names it. */
struct asm_files {
    name_map by_name;
    VECTOR(known_file) files;
};

static bool has_block_comment(const char *text, size_t size)
{
    const char *end = text + size;
    for (const char *star = text; (star = memchr(star, '*', (size_t)(end - star))); star++) {
        if (star > text && star[-1] == '/')
            return true;
    }
    return false;
}

/* Returns the end of the comment at `at`, and counts the newlines in it. */
static const char *skip_block_comment(const char *at, const char *end, size_t *newlines)
{
    for (at += 2; at < end - 1; at++) {
        if (at[0] == '*' && at[1] == '/')
            return at + 2;
        *newlines += *at == '\n';
    }
    return at;
}

/* Turns C comments into spaces, so that no other code has to know of them.  Their newlines move to the end of the
 * line, which keeps the statement whole and the later lines' numbers.  Returns the new size. */
static size_t remove_block_comments(char *text, size_t size)
{
    char *out = text;
    size_t newlines = 0;
    for (const char *at = text; at < text + size;) {
        if (*at == '\n') {
            memset(out, '\n', newlines + 1);
            out += newlines + 1;
            newlines = 0;
            at++;
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_block_comment(at, text + size, &newlines);
            *out++ = ' ';
        } else {
            for (const char *end = *at == '#' ? asm_line_end(at) : asm_skip_item(at); at < end;)
                *out++ = *at++;
        }
    }
    return (size_t)(out - text);
}

asm_name asm_text_of(assembler *as, const char *name, hilo_bytes file)
{
    const char *kind = text_other_kind(file);
    if (kind)
        guard_fail(as->arena->guard, "%s: error: expected assembly, but this is %s", name, kind);
    file = text_without_byte_order_mark(file);
    const char *text = file.size ? file.data : "";
    size_t size = file.size;
    if (size && text[size - 1] == '\n' && !has_block_comment(text, size))
        return (asm_name){text, size};
    char *copy = arena_string(as->arena, text, size);
    if (!memchr(text, '\n', size)) { /* then carriage returns end the lines */
        for (char *at = copy; (at = memchr(at, '\r', size - (size_t)(at - copy)));)
            *at = '\n';
    }
    copy[size] = '\n';
    return (asm_name){copy, remove_block_comments(copy, size + 1)};
}

static bool read_file(assembler *as, const char *path, hilo_bytes *contents)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    if (!S_ISREG(status.st_mode) || (uint64_t)status.st_size >= INT32_MAX)
        asm_fail(as, as->statement, "%s is not a regular file of less than 2 GiB", path);
    void *data = arena_allocate(as->arena, (size_t)status.st_size);
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    *contents = (hilo_bytes){data, fread(data, 1, (size_t)status.st_size, file)};
    bool failed = ferror(file);
    if (fclose(file) != 0 || failed)
        return false;
    PUSH(as->arena, as->report->included_files, path);
    return true;
}

static hilo_bytes search_folders(assembler *as, const char *name)
{
    hilo_bytes contents;
    if (read_file(as, name, &contents))
        return contents;
    int cause = errno;
    FOR_EACH (asm_string, folder, as->options.include_folders) {
        if (read_file(as, arena_printf(as->arena, "%s/%s", *folder, name), &contents))
            return contents;
    }
    char reason[128] = "";
    (void)strerror_r(cause, reason, sizeof reason);
    asm_fail(as, as->statement, "cannot read %s: %s", name, reason);
}

static known_file *find_file(assembler *as, const char *name)
{
    if (!as->files)
        as->files = NEW(as->arena, struct asm_files);
    name_entry *entry = name_map_entry(&as->files->by_name, as->arena, name, strlen(name));
    if (entry->value == NONE) {
        PUSH(as->arena, as->files->files, (known_file){.contents = search_folders(as, name)});
        entry->value = as->files->files.count - 1;
    }
    return &as->files->files.items[entry->value];
}

hilo_bytes asm_read_file(assembler *as, const char *name)
{
    return find_file(as, name)->contents;
}

void asm_include_file(assembler *as, const char *name)
{
    known_file *file = find_file(as, name);
    if (!file->text.text)
        file->text = asm_text_of(as, name, file->contents);
    asm_push_file(as, name, file->text);
}
