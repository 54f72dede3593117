/* Keeps the stack of files and macro expansions being read, and formats messages with their file, line and column. */
#include "asm/text/source.h"

#include "asm/text/scan.h"

/* The characters of all expansions, repeats and nested files.  A fuzzer would spend its time on them. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { REREAD_LIMIT = 1 << 17 };
#else
enum { REREAD_LIMIT = 1 << 28 };
#endif

enum {
    STEP_LIMIT = REREAD_LIMIT / 8,
    NESTING_LIMIT = 200,
    ERROR_LIMIT = 10000,
    NOTE_LIMIT = 8,    /* of the macros named under one message */
    QUOTE_LIMIT = 400, /* a longer line is not shown */
    TEXT_COST = 64,    /* what an expansion, repeat or nested file counts for at least */
};

typedef struct line_mark {
    uint32_t physical_line;
    asm_position position;
} line_mark;

typedef struct source {
    const char *text;
    uint32_t size;
    asm_location location;
    const char *name; /* of the file or the macro */
    bool is_expansion;
    asm_location origin, invoked_at; /* of an expansion */
    uint32_t body_lines;             /* if it holds several copies of its body */
    index_vector line_starts;        /* found when first needed */
    VECTOR(line_mark) marks;
} source;

/* A text being read. */
typedef struct reading {
    uint32_t source;
    const char *start, *end;
    const char *resume; /* while another is read */
    uint64_t repeats;   /* still to come */
    uint32_t condition_depth;
    bool is_file;
} reading;

struct asm_reader {
    VECTOR(source) sources;
    VECTOR(reading) stack;
    uint64_t next_location;
    uint64_t reread, steps;
};

void asm_start_reader(assembler *as)
{
    as->reader = NEW(as->arena, struct asm_reader);
}

static source *source_of(const assembler *as, asm_location location)
{
    source *sources = as->reader->sources.items;
    uint32_t low = 0;
    for (uint32_t high = as->reader->sources.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(sources[middle].location <= location ? &low : &high) = middle;
    }
    return &sources[low];
}

static void resume(assembler *as)
{
    const reading *top = &LAST(as->reader->stack);
    const source *source = &as->reader->sources.items[top->source];
    as->text = source->text;
    as->text_location = source->location;
    as->statement = as->at = top->resume;
    as->end = top->end;
}

void asm_check_new_text(assembler *as, uint64_t size)
{
    if (as->reader->reread + size > REREAD_LIMIT)
        asm_give_up(as, asm_here(as), "macros, repeats and included files make more than %d MiB of text",
                    REREAD_LIMIT >> 20);
}

void asm_count_steps(assembler *as, uint64_t steps)
{
    if ((as->reader->steps += steps) > STEP_LIMIT)
        asm_give_up(as, asm_here(as),
                    "looking up definitions, parameters, labels and subsections takes more than %d steps", STEP_LIMIT);
}

static void push(assembler *as, reading next)
{
    struct asm_reader *reader = as->reader;
    if (reader->stack.count) {
        if (reader->stack.count > NESTING_LIMIT)
            asm_give_up(as, asm_here(as), "macros, repeats and included files nest more than %d deep", NESTING_LIMIT);
        uint64_t size = MAX((uint64_t)(next.end - next.start), next.repeats ? 8 : TEXT_COST);
        size *= MIN(next.repeats + 1, REREAD_LIMIT);
        asm_check_new_text(as, size);
        reader->reread += size;
        LAST(reader->stack).resume = as->at;
    }
    next.resume = next.start;
    next.condition_depth = as->conditions.count;
    PUSH(as->arena, reader->stack, next);
    resume(as);
}

static void push_source(assembler *as, source added, size_t size, uint64_t repeats)
{
    struct asm_reader *reader = as->reader;
    if (size >= UINT32_MAX - reader->next_location)
        guard_refuse(as->arena->guard, "the input is longer than 4 GiB");
    added.size = (uint32_t)size;
    added.location = (asm_location)reader->next_location;
    reader->next_location += size + 1;
    PUSH(as->arena, reader->sources, added);
    push(as, (reading){.source = reader->sources.count - 1,
                       .start = added.text,
                       .end = added.text + size,
                       .repeats = repeats,
                       .is_file = !added.is_expansion});
}

void asm_return_to(assembler *as, asm_location location)
{
    const source *source = source_of(as, location);
    as->text = source->text;
    as->text_location = source->location;
    as->end = source->text + source->size;
    as->statement = as->at = source->text + (location - source->location);
}

void asm_push_file(assembler *as, const char *name, asm_name text)
{
    push_source(as, (source){.text = text.text, .name = name}, text.length, 0);
    const char *multibyte = as->options.multibyte == MULTIBYTE_NOWHERE ? asm_find_multibyte(text) : NULL;
    if (multibyte)
        asm_warn(as, asm_locate(as, multibyte), "the file has characters outside ASCII, of which this is the first");
}

static source expansion_of(assembler *as, asm_name body, asm_location origin)
{
    source expansion = {.is_expansion = true, .origin = origin, .invoked_at = asm_here(as)};
    for (size_t i = 0; i < body.length; i++)
        expansion.body_lines += body.text[i] == '\n' || i + 1 == body.length;
    return expansion;
}

void asm_push_expansion(assembler *as, const buffer *text, asm_name body, asm_location origin, const char *macro)
{
    source expansion = expansion_of(as, macro ? (asm_name){0} : body, origin);
    expansion.text = arena_copy(as->arena, text->data, text->size);
    expansion.name = macro;
    push_source(as, expansion, text->size, 0);
}

void asm_push_repeat(assembler *as, asm_name body, uint64_t count)
{
    if (!count)
        return;
    source repeat = expansion_of(as, (asm_name){0}, asm_locate(as, body.text));
    char *text = arena_string(as->arena, body.text, body.length);
    text[body.length] = '\n';
    repeat.text = text;
    push_source(as, repeat, body.length + 1, count - 1);
}

bool asm_next_text(assembler *as)
{
    reading *top = &LAST(as->reader->stack);
    if (top->repeats) {
        top->repeats--;
        as->at = top->start;
        return true;
    }
    if (!--as->reader->stack.count)
        return false;
    resume(as);
    return true;
}

bool asm_leave_expansion(assembler *as)
{
    reading *top = &LAST(as->reader->stack);
    if (top->is_file)
        return false;
    as->conditions.count = MIN(as->conditions.count, top->condition_depth);
    top->repeats = 0;
    return asm_next_text(as);
}

/* Counts from 0. */
static uint32_t physical_line(assembler *as, source *source, asm_location location)
{
    if (!source->line_starts.count) {
        for (const char *at = source->text; at < source->text + source->size; at = asm_line_end(at) + 1)
            PUSH(as->arena, source->line_starts, (uint32_t)(at - source->text));
    }
    uint32_t low = 0;
    for (uint32_t high = source->line_starts.count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        *(source->line_starts.items[middle] <= location - source->location ? &low : &high) = middle;
    }
    return low;
}

static asm_position position_of_line(assembler *as, const source *source, uint32_t line)
{
    uint32_t low = 0;
    for (uint32_t high = source->marks.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (source->marks.items[middle].physical_line <= line)
            low = middle + 1;
        else
            high = middle;
    }
    line_mark mark = {0, {source->name, 1}};
    if (low)
        mark = source->marks.items[low - 1];
    else if (source->is_expansion)
        mark.position = asm_position_of(as, source->origin);
    mark.position.line += !low && source->body_lines ? line % source->body_lines : line - mark.physical_line;
    return mark.position;
}

asm_position asm_position_of(assembler *as, asm_location location)
{
    source *source = source_of(as, location);
    return position_of_line(as, source, physical_line(as, source, location));
}

asm_position asm_outer_position_of(assembler *as, asm_location location)
{
    for (const source *source; (source = source_of(as, location))->is_expansion;)
        location = source->invoked_at;
    return asm_position_of(as, location);
}

void asm_mark_line(assembler *as, const char *file, uint32_t line)
{
    if (as->is_quiet)
        return;
    source *source = source_of(as, asm_here(as));
    uint32_t next = physical_line(as, source, asm_here(as)) + 1;
    if (source->marks.count && LAST(source->marks).physical_line >= next)
        return; /* a repeat has been here before */
    if (file && !*file) {
        PUSH(as->arena, source->marks, (line_mark){next, {source->name ? source->name : "", next + 1}});
        return;
    }
    asm_position position = {file ? file : position_of_line(as, source, next).file, line};
    PUSH(as->arena, source->marks, (line_mark){next, position});
}

static void quote_line(buffer *out, const char *start, const char *character)
{
    const char *end = start;
    for (; *end != '\n'; end++) {
        if (end - start == QUOTE_LIMIT)
            return;
    }
    for (const char *at = start; at < end; at++) {
        if (*at != '\r')
            buffer_byte(out, (uint8_t)*at < ' ' && *at != '\t' ? '?' : (uint8_t)*at);
    }
    buffer_byte(out, '\n');
    for (const char *at = start; at < character; at++) {
        if ((*at & 0xc0) != 0x80) /* not the rest of a UTF-8 character */
            buffer_byte(out, *at == '\t' ? '\t' : ' ');
    }
    buffer_text(out, "^\n");
}

static void report(assembler *as, asm_location location, const char *kind, const char *format, va_list arguments)
{
    if (as->is_quiet)
        return;
    buffer *out = &as->report->messages;
    source *source = source_of(as, location);
    uint32_t line = physical_line(as, source, location);
    asm_position position = position_of_line(as, source, line);
    const char *start = source->text + source->line_starts.items[line];
    const char *character = source->text + (location - source->location);
    buffer_printf(out, "%s:%u:%u: %s: ", position.file, position.line, (unsigned)(character - start) + 1, kind);
    buffer_vprintf(out, format, arguments);
    buffer_byte(out, '\n');
    quote_line(out, start, character);

    for (int notes = 0; source->is_expansion && notes < NOTE_LIMIT; source = source_of(as, source->invoked_at)) {
        if (source->name) {
            position = asm_position_of(as, source->invoked_at);
            buffer_printf(out, "%s:%u: note: in macro '%s', invoked from here\n", position.file, position.line,
                          source->name);
            notes++;
        }
    }
}

static void report_error(assembler *as, asm_location location, const char *format, va_list arguments)
{
    as->text_is_enough = false;
    report(as, location, "error", format, arguments);
    if (++as->error_count == ERROR_LIMIT) {
        buffer_printf(&as->report->messages, "error: stopped after %d errors\n", ERROR_LIMIT);
        asm_stop(as);
    }
}

void asm_warn(assembler *as, asm_location location, const char *format, ...)
{
    as->text_is_enough = false;
    if (as->options.no_warnings || ++as->warning_count > ERROR_LIMIT)
        return;
    va_list arguments;
    va_start(arguments, format);
    report(as, location, "warning", format, arguments);
    va_end(arguments);
}

void asm_error(assembler *as, asm_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error(as, location, format, arguments);
    va_end(arguments);
}

void asm_fail(assembler *as, const char *character, const char *format, ...)
{
    if (character < as->text || character >= as->end) /* in the text of an .eqv */
        character = as->statement;
    va_list arguments;
    va_start(arguments, format);
    report_error(as, asm_locate(as, character), format, arguments);
    va_end(arguments);
    as->statement_failed = true;
    guard_fail(as->arena->guard, "error: a statement failed");
}

void asm_give_up(assembler *as, asm_location location, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error(as, location, format, arguments);
    va_end(arguments);
    asm_stop(as);
}

void asm_stop(assembler *as)
{
    const buffer *messages = &as->report->messages;
    as->statement_failed = false;
    if (as->is_quiet)
        guard_fail(as->arena->guard, "error: the assembly cannot be measured");
    guard_fail(as->arena->guard, "%.*s", (int)MIN(messages->size - 1, GUARD_MESSAGE_SIZE),
               (const char *)messages->data);
}
