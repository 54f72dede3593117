/* Reads .file and .loc, by which a compiler describes its source lines. */
#include "asm/instructions/lines.h"
#include "asm/directives/statement.h"

enum { FILE_NUMBER_LIMIT = 1 << 20, MD5_SIZE = 16 };

static const uint8_t *read_md5(assembler *as)
{
    const char *start = as->at;
    uint64_t halves[2];
    if (!asm_name_is(asm_read_word(as), "md5") || !asm_is(asm_peek(as), CHARACTER_DIGIT))
        asm_fail(as, start, "expected 'md5' and a number");
    asm_read_literal(as, halves);
    uint8_t *bytes = NEW_UNSET(as->arena, uint8_t, MD5_SIZE);
    store_integer(bytes, halves[1], 8, true);
    store_integer(bytes + 8, halves[0], 8, true);
    return bytes;
}

static void add_file_symbol(assembler *as, const char *name)
{
    obj_symbol *symbol = obj_symbol_at(as->object, obj_add_symbol(as->object, name, strlen(name)));
    symbol->type = SYMBOL_FILE;
    symbol->section = OBJ_ABSOLUTE;
    as->has_file_symbol = true;
}

static mc_source_file read_source_file(assembler *as, uint32_t number)
{
    const char *first = asm_read_string(as);
    const char *second = asm_peek(as) == '"' ? asm_read_string(as) : NULL;
    if (!as->has_file_symbol)
        add_file_symbol(as, second ? second : first);
    if (second && !number)
        asm_set_main_directory(as, first);
    mc_source_file file = second && number
                              ? (mc_source_file){second, asm_directory_number(as, first, strlen(first)), NULL}
                              : asm_split_path(as, second ? second : first);
    if (!asm_at_end(as))
        file.md5 = read_md5(as);
    return file;
}

void asm_directive_file(assembler *as, int unused)
{
    (void)unused;
    if (asm_peek(as) == '"') {
        add_file_symbol(as, asm_read_string(as));
        return;
    }
    uint32_t number = (uint32_t)asm_read_bounded(as, 0, FILE_NUMBER_LIMIT);
    if (as->options.describe_source) { /* the text has its own lines */
        as->options.describe_source = false;
        as->lines = NULL;
    }
    asm_start_lines(as);
    if (!number)
        as->options.dwarf_version = 5;
    mc_source_file file = read_source_file(as, number);
    struct asm_lines *lines = as->lines;
    while (lines->files.count <= number)
        PUSH(as->arena, lines->files, (mc_source_file){0});
    const mc_source_file *old = &lines->files.items[number];
    if (old->name && (strcmp(old->name, file.name) != 0 || old->directory != file.directory))
        asm_fail(as, as->statement, "file %u is already '%s'", number, old->name);
    lines->files.items[number] = file;
}

static void read_view(assembler *as, asm_line_row *row)
{
    row->has_view = as->lines->has_views = true;
    if (asm_peek(as) == '-' || asm_is(*as->at, CHARACTER_DIGIT)) {
        row->line.flags |= *as->at == '-' ? LINE_RESETS_VIEW : 0;
        asm_read_bounded(as, 0, 0);
        return;
    }
    /* Until layout numbers it, it must look like no constant. */
    row->view = asm_symbol_to_define(as, asm_read_name(as));
    row->view->used = true;
}

static void read_loc_option(assembler *as, asm_line_row *row)
{
    mc_line *line = &row->line;
    asm_name name = asm_read_word(as);
    if (asm_name_is(name, "view"))
        read_view(as, row);
    else if (asm_name_is(name, "is_stmt"))
        line->flags =
            (uint8_t)((line->flags & ~LINE_IS_STATEMENT) | (asm_read_bounded(as, 0, 1) ? LINE_IS_STATEMENT : 0));
    else if (asm_name_is(name, "discriminator"))
        line->discriminator = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    else if (asm_name_is(name, "prologue_end"))
        line->flags |= LINE_PROLOGUE_END;
    else if (asm_name_is(name, "epilogue_begin"))
        line->flags |= LINE_EPILOGUE_BEGIN;
    else if (asm_name_is(name, "basic_block"))
        line->flags |= LINE_BASIC_BLOCK;
    else if (asm_name_is(name, "isa"))
        line->isa = (uint8_t)asm_read_bounded(as, 0, UINT8_MAX);
    else
        asm_fail(as, name.text, "unknown option of .loc");
}

void asm_directive_loc(assembler *as, int unused)
{
    (void)unused;
    asm_start_lines(as);
    struct asm_lines *lines = as->lines;
    if (lines->is_due)
        asm_add_line_row(as);
    uint32_t file = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    if (file >= lines->files.count || !lines->files.items[file].name || as->options.describe_source)
        asm_fail(as, as->statement, "no .file has the number %u", file);
    mc_line *line = &lines->next.line;
    line->file = file;
    line->line = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    line->discriminator = 0;
    if (asm_is(asm_peek(as), CHARACTER_DIGIT))
        line->column = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    while (!asm_at_end(as))
        read_loc_option(as, &lines->next);
    lines->is_due = true;
    if (lines->next.has_view)
        asm_add_line_row(as);
}

void asm_directive_mark_labels(assembler *as, int unused)
{
    (void)unused;
    asm_start_lines(as);
    as->lines->marks_labels = asm_read_constant(as);
}

/* Names the file and the number of the next line, as `# 12 "file"` does. */
void asm_directive_line_file(assembler *as, int unused)
{
    (void)unused;
    uint32_t line = (uint32_t)asm_read_bounded(as, 0, UINT32_MAX);
    asm_mark_line(as, asm_peek(as) == '"' ? asm_read_string(as) : NULL, line);
    asm_directive_ignore(as, 0);
}
