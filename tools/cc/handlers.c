/* GCC's attributes for interrupt handlers that clang would drop, with at most a warning.
 *
 * In preprocessed text, where no macro can hide them, each is replaced by an annotation that reaches the back end. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cc.h"

#define ALWAYS_LOST "keep_interrupts_masked use_shadow_register_set use_debug_exception_return"

typedef struct token {
    const char *start, *end;
} token;

typedef struct rewriter {
    const char *path, *lost_names;
    token earlier[2], current; /* the latest first */
    unsigned depth;            /* of parentheses and brackets */
    unsigned list_depth;       /* that of the list of attributes being read, or 0 */
    bool is_bracketed;         /* that list is in [[ ]] */
    bool is_typedef;
    const char *copied; /* the end of what has gone to `out` */
    FILE *out;
} rewriter;

static bool is(token token, const char *text)
{
    return (size_t)(token.end - token.start) == strlen(text) && memcmp(token.start, text, strlen(text)) == 0;
}

static bool is_word_character(char character)
{
    return (character >= '0' && character <= '9') || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') ||
           character == '_' || character == '$' || (character & 0x80);
}

static const char *past(const char *text, const char *ending)
{
    const char *found = strstr(text, ending);
    return found ? found + strlen(ending) : text + strlen(text);
}

/* Line markers and pragmas count as blanks. */
static const char *skip_blanks(const char *text)
{
    for (;;) {
        text += strspn(text, " \t\r\n\f\v");
        if (*text == '#' || strncmp(text, "//", 2) == 0)
            text = past(text, "\n");
        else if (strncmp(text, "/*", 2) == 0)
            text = past(text + 2, "*/");
        else
            return text;
    }
}

static const char *skip_quoted(const char *text)
{
    char quote = *text++;
    while (*text && *text != quote && *text != '\n')
        text += *text == '\\' && text[1] ? 2 : 1;
    return text + (*text == quote);
}

/* A raw string of C++ belongs to its prefix, and a digit separator to its number. */
static const char *skip_word(const char *start)
{
    const char *text = start;
    while (is_word_character(*text) || (*text == '\'' && *start >= '0' && *start <= '9'))
        text++;
    if (*text != '"' || !cc_matches(cc_format("%.*s", (int)(text - start), start), "R [LuU]R u8R"))
        return text;
    return past(text, cc_format(")%.*s\"", (int)strcspn(text + 1, "(\n"), text + 1));
}

static token token_after(const char *text)
{
    text = skip_blanks(text);
    if (is_word_character(*text))
        return (token){text, skip_word(text)};
    if (*text == '"' || *text == '\'')
        return (token){text, skip_quoted(text)};
    return (token){text, text + (strncmp(text, "::", 2) == 0 ? 2 : *text != '\0')};
}

/* The attribute that the current token names, without any underscores around it, if it is one of the lost ones; else
 * NULL. */
static const char *lost_name(const rewriter *self)
{
    token token = self->current;
    int length = (int)(token.end - token.start);
    int margin = length > 4 && strncmp(token.start, "__", 2) == 0 && strncmp(token.end - 2, "__", 2) == 0 ? 2 : 0;
    const char *name = cc_format("%.*s", length - 2 * margin, token.start + margin);
    return cc_matches(name, self->lost_names) ? name : NULL;
}

/* The lines that the old text took are kept, for the sake of later messages. */
static void replace(rewriter *self, token old, const char *text)
{
    fwrite(self->copied, 1, (size_t)(old.start - self->copied), self->out);
    fputs(text, self->out);
    for (const char *each = old.start; each < old.end; each++) {
        if (*each == '\n')
            fputc('\n', self->out);
    }
    self->copied = old.end;
}

/* An argument is a string, which joins the annotation's own. */
static void annotate(rewriter *self, const char *name)
{
    bool is_scoped = is(self->earlier[0], "::") && (is(self->earlier[1], "gnu") || is(self->earlier[1], "__gnu__"));
    if (self->is_typedef || self->is_bracketed != is_scoped)
        cc_fail("%s: the attribute '%s' must stand on a function, in __attribute__(()) or as [[gnu::%s]]", self->path,
                name, name);
    token following = token_after(self->current.end);
    bool has_argument = is(following, "(");
    token old = {is_scoped ? self->earlier[1].start : self->current.start,
                 has_argument ? following.end : self->current.end};
    replace(self, old,
            cc_format("%s__annotate__(\"hilo:%s=\"%s", is_scoped ? "_Clang::" : "", name, has_argument ? "" : ")"));
}

static void open_level(rewriter *self)
{
    bool is_bracketed = is(self->current, "[") && is(self->earlier[0], "[");
    bool is_gnu = is(self->earlier[1], "__attribute__") || is(self->earlier[1], "__attribute");
    self->depth++;
    if (!self->list_depth && (is_bracketed || is_gnu)) {
        self->list_depth = self->depth;
        self->is_bracketed = is_bracketed;
    }
}

static void step(rewriter *self)
{
    token current = self->current;
    if (strchr("([", *current.start)) {
        open_level(self);
    } else if (strchr(")]", *current.start) && self->depth) {
        self->list_depth = self->depth-- == self->list_depth ? 0 : self->list_depth;
    } else if (strchr(";{", *current.start) || is(current, "typedef")) {
        self->is_typedef = is(current, "typedef");
    } else if (self->list_depth && self->depth == self->list_depth && lost_name(self)) {
        annotate(self, lost_name(self));
    }
}

const char *handlers_keep_attributes(abi abi, const char *path, const char *text)
{
    char *result = NULL;
    size_t size = 0;
    const token none = {text, text};
    rewriter self = {.path = path, .earlier = {none, none}, .copied = text, .out = open_memstream(&result, &size)};
    self.lost_names = abi == O32 ? ALWAYS_LOST : "interrupt " ALWAYS_LOST;
    if (!self.out)
        cc_fail("out of memory");
    for (self.current = token_after(text); *self.current.start; self.current = token_after(self.current.end)) {
        step(&self);
        self.earlier[1] = self.earlier[0];
        self.earlier[0] = self.current;
    }
    if (self.copied != text)
        fputs(self.copied, self.out);
    if (fclose(self.out) != 0)
        cc_fail("out of memory");
    if (self.copied != text)
        return result;
    free(result);
    return NULL;
}
