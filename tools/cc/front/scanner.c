/* Splits C and C++ into tokens, and follows directives, parentheses and lists of attributes. */
#include "scanner.h"

#include <string.h>

#include "../words.h"

const char *token_text(token token)
{
    return cc_format("%.*s", (int)(token.end - token.start), token.start);
}

bool token_is(token token, const char *text)
{
    size_t length = (size_t)(token.end - token.start);
    return length && *token.start == *text && strncmp(token.start, text, length) == 0 && !text[length];
}

bool token_names_attribute(token word, const char *name)
{
    bool is_wrapped =
        word.end - word.start > 4 && strncmp(word.start, "__", 2) == 0 && strncmp(word.end - 2, "__", 2) == 0;
    return token_is(is_wrapped ? (token){word.start + 2, word.end - 2} : word, name);
}

bool is_word_character(char character)
{
    return (character >= '0' && character <= '9') || ((character | 0x20) >= 'a' && (character | 0x20) <= 'z') ||
           character == '_' || character == '$' || (character & 0x80);
}

static const char *past(const char *text, const char *ending)
{
    const char *found = strstr(text, ending);
    return found ? found + strlen(ending) : text + strlen(text);
}

/* Skips white space and comments.  A newline ends a directive, unless a backslash escapes it. */
static const char *skip_blanks(scanner *self, const char *text)
{
    for (;; text++) {
        if (*text == '\n') {
            self->directive = NO_DIRECTIVE;
            self->is_within_line = false;
        } else if (*text == '\\') {
            text += text[1] == '\r';
            text += text[1] == '\n';
        } else if (*text == '/' && text[1] == '/') {
            text += strcspn(text, "\n") - 1;
        } else if (*text == '/' && text[1] == '*') {
            text = past(text + 2, "*/") - 1;
        } else if (*text != ' ' && (*text < '\t' || *text > '\r')) {
            return text;
        }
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
    if (*text != '"' || !cc_matches(token_text((token){start, text}), "R [LuU]R u8R"))
        return text;
    return past(text, cc_format(")%.*s\"", (int)strcspn(text + 1, "(\n"), text + 1));
}

static token token_at(const char *text)
{
    if (is_word_character(*text))
        return (token){text, skip_word(text)};
    if (*text == '"' || *text == '\'')
        return (token){text, skip_quoted(text)};
    return (token){text, text + (*text == ':' && text[1] == ':' ? 2 : *text != '\0')};
}

/* Reads what follows a "#" up to the directive's operands, and returns where they start. */
static const char *enter_directive(scanner *self, const char *text)
{
    token name = token_at(text + strspn(text, " \t"));
    self->directive = token_is(name, "define")   ? IN_DEFINITION
                      : token_is(name, "pragma") ? IN_PRAGMA
                                                 : IN_OTHER_DIRECTIVE;
    if (self->directive != IN_DEFINITION)
        return self->directive == IN_PRAGMA ? name.end : text;
    self->macro = token_at(name.end + strspn(name.end, " \t"));
    return self->macro.end;
}

static token next_token(scanner *self)
{
    const char *text = self->current.end;
    for (;;) {
        token next = token_at(skip_blanks(self, text));
        bool starts_directive = *next.start == '#' && !self->is_within_line;
        self->is_within_line = true;
        if (!*next.start || (!starts_directive && self->directive != IN_OTHER_DIRECTIVE))
            return next;
        text = starts_directive ? enter_directive(self, next.end) : next.end;
    }
}

static void open_level(scanner *self)
{
    bool is_bracketed = token_is(self->current, "[") && token_is(self->earlier[0], "[");
    bool is_gnu = token_is(self->earlier[1], "__attribute__") || token_is(self->earlier[1], "__attribute");
    token callee = token_is(self->earlier[0], "(") ? scanner_callee(self) : self->earlier[0];
    self->callees[++self->depth % REMEMBERED_LEVELS] = callee;
    if (!self->list_depth && (is_bracketed || is_gnu)) {
        self->list_depth = self->depth;
        self->is_bracketed = is_bracketed;
    }
}

scanner scanner_start(const char *text)
{
    text += strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    return (scanner){.current = {text, text}};
}

bool scanner_advance(scanner *self)
{
    self->earlier[1] = self->earlier[0];
    self->earlier[0] = self->current;
    self->current = next_token(self);
    char first = *self->current.start;
    if (first == '(' || first == '[') {
        open_level(self);
    } else if ((first == ')' || first == ']') && self->depth) {
        self->list_depth = self->depth-- == self->list_depth ? 0 : self->list_depth;
    } else if (first == ';' || first == '{' || token_is(self->current, "typedef")) {
        self->is_typedef = first == 't';
    }
    return first;
}

token scanner_peek(const scanner *self, unsigned distance)
{
    scanner ahead = *self;
    while (distance--)
        scanner_advance(&ahead);
    return ahead.current;
}

token scanner_arguments(const scanner *self)
{
    scanner ahead = *self;
    scanner_advance(&ahead);
    token arguments = ahead.current;
    if (!token_is(arguments, "("))
        return (token){self->current.end, self->current.end};
    while (ahead.depth > self->depth && scanner_advance(&ahead))
        arguments.end = ahead.current.end;
    return arguments;
}

bool scanner_is_at_attribute(const scanner *self)
{
    return self->list_depth && self->depth == self->list_depth;
}

token scanner_callee(const scanner *self)
{
    return self->callees[self->depth % REMEMBERED_LEVELS];
}

bool token_is_one_of(token word, const char *names)
{
    return word.start && is_word_character(*word.start) && cc_matches(token_text(word), names);
}

void scanner_advance_past_attributes(scanner *self)
{
    for (unsigned depth = self->depth; scanner_advance(self);) {
        bool opens = token_is_one_of(self->current, "__attribute__ __attribute alignas _Alignas") ||
                     (token_is(self->current, "[") && token_is(scanner_peek(self, 1), "["));
        if (!opens)
            return;
        do {
            if (!scanner_advance(self))
                return;
        } while (self->depth > depth);
    }
}

void scanner_skip_enclosed(scanner *self, const char *opener, const char *closer)
{
    for (unsigned depth = 1; depth && scanner_advance(self);)
        depth = depth + token_is(self->current, opener) - token_is(self->current, closer);
}

token scanner_skip_tag(scanner *self)
{
    scanner_advance_past_attributes(self);
    token name = {self->current.start, self->current.start};
    for (bool wants_word = true; wants_word ? is_word_character(*self->current.start) : token_is(self->current, "::");
         wants_word = !wants_word) {
        if (wants_word && token_is(scanner_peek(self, 1), "<")) {
            scanner_advance(self);
            scanner_skip_enclosed(self, "<", ">");
        }
        name.end = self->current.end;
        scanner_advance(self);
    }
    return name;
}
