/* Gives C's atomic structures and complex numbers the alignment that they have in GCC.
 *
 * Only clang knows the sizes of types, so each declarator of such a type gets an attribute whose expression works the
 * alignment out.  The same expression fails where the size would differ. */
#include <string.h>

#include "rewriter.h"

static const char qualifiers[] =
    "const volatile static extern typedef register auto inline __const* __volatile* __inline* __thread _Thread_local";

bool is_scalar_keyword(token word)
{
    return token_is_one_of(
        word,
        "char short int long signed unsigned _Bool bool float double void enum size_t "
        "ptrdiff_t int[0-9_pm]*t uint[0-9_pm]*t char[0-9]*_t wchar_t __*_TYPE__ __signed* __int128 _BitInt _Float*");
}

/* Moves to the next token that is no qualifier, storage class or attribute. */
static void skip_qualifiers(scanner *at)
{
    do
        scanner_advance_past_attributes(at);
    while (token_is_one_of(at->current, qualifiers));
}

/* Moves from the first token of a type specifier to its last, and returns text that names the type again. */
static const char *read_specifier(rewriter *self, scanner *at)
{
    token whole = at->current;
    if (!token_is_one_of(whole, "struct union")) {
        bool is_complex = token_is_one_of(whole, "_Complex __complex__ float double long");
        while (is_complex && token_is_one_of(scanner_peek(at, 1), "_Complex __complex__ float double long"))
            scanner_advance(at);
        if (token_is(scanner_peek(at, 1), "(") && token_is_one_of(whole, "*typeof*")) {
            scanner_advance(at);
            scanner_skip_enclosed(at, "(", ")");
        }
        const char *text = token_text((token){whole.start, at->current.end});
        return !is_word_character(*text) || (is_scalar_keyword(whole) && !strstr(text, "omplex")) ? NULL : text;
    }
    scanner after = *at;
    token name = scanner_skip_tag(&after);
    const char *tag = token_text(name);
    if (!*tag) {
        tag = cc_format(" __atomic_%zu ", self->edit_count);
        rewriter_insert(self, name.start, tag);
    }
    if (token_is(after.current, "{")) {
        *at = after;
        scanner_skip_enclosed(at, "{", "}");
    }
    while (at->current.end < name.end)
        scanner_advance(at);
    return cc_format("%s %s", token_text(whole), tag);
}

/* Moves from _Atomic to the end of the type, and returns the type that it makes atomic, or NULL for a scalar. */
static const char *read_atomic_type(rewriter *self, scanner *at)
{
    token before = at->earlier[0];
    if (token_is(before, "*"))
        return NULL;
    if (token_is_one_of(at->earlier[1], "struct union") && is_word_character(*before.start))
        return token_text((token){at->earlier[1].start, before.end});
    bool is_specifier = token_is(scanner_peek(at, 1), "(");
    if (!is_specifier && strchr(";,[=)", *scanner_peek(at, 2).start) && token_is_one_of(before, "*") &&
        !token_is_one_of(before, qualifiers))
        return is_scalar_keyword(before) ? NULL : token_text(before);
    if (is_specifier)
        scanner_advance(at);
    skip_qualifiers(at);
    const char *type = read_specifier(self, at);
    if (is_specifier)
        return scanner_advance(at) && token_is(at->current, ")") ? type : NULL;
    /* The word was the declarator, if one of these follows. */
    return strchr(";,[=", *scanner_peek(at, 1).start) ? NULL : type;
}

/* GCC aligns an atomic type of 8 or 16 bytes as an integer of that size.  clang does so only up to the size of a
 * register, but also rounds a smaller size up to a power of two, which cannot be undone. */
static const char *atomic_alignment(const rewriter *self, const char *type)
{
    const char *size = cc_format("sizeof(%s)", type);
    const char *check = cc_format("sizeof(struct { _Static_assert(%s == sizeof(_Atomic(%s)), \"clang pads this atomic "
                                  "type and GCC does not; pad it to a power of two\"); char __member; })",
                                  size, type);
    const char *wanted =
        cc_format("(%s == 8 ? 8 : %s == 16 ? %u : 1)", size, size, machine_largest_alignment(&self->command->machine));
    const char *own = cc_format("__alignof__(_Atomic(%s))", type);
    /* On a member the attribute cannot lower the alignment, but it would override `packed`. */
    return cc_format(" __attribute__((__aligned__(%s * (%s > %s ? %s : %s))))", check, wanted, own, wanted,
                     rewriter_is_in_record(self) ? "1" : own);
}

/* Gives the attribute to each declarator that declares the type itself, or an array of it. */
static void align_declarators(rewriter *self, scanner at, const char *attribute)
{
    for (unsigned depth = at.depth, braces = 0; !token_is(at.current, ";");) {
        skip_qualifiers(&at);
        bool is_plain = is_word_character(*at.current.start) && !is_scalar_keyword(at.current);
        while (is_plain && (at.depth > depth || token_is(scanner_peek(&at, 1), "[")) && scanner_advance(&at))
            continue;
        if (is_plain && !token_is(scanner_peek(&at, 1), "(") && !token_is_one_of(scanner_peek(&at, 1), "asm __asm*"))
            rewriter_insert(self, at.current.end, attribute);
        while (at.depth > depth || braces || !strchr(",;", *at.current.start)) {
            if (!scanner_advance(&at) || at.depth < depth ||
                (!braces && token_is(at.earlier[0], ")") && token_is(at.current, "{")))
                return;
            braces = braces + token_is(at.current, "{") - (braces && token_is(at.current, "}"));
        }
        if (!*at.current.start)
            return;
    }
}

void atomics_align(rewriter *self)
{
    const scanner *start = &self->scanner;
    bool is_measured = token_is(start->earlier[0], "(") &&
                       token_is_one_of(start->earlier[1], "sizeof _Alignof alignof __alignof* _Alignas alignas");
    scanner at = *start;
    const char *type = is_measured || !start->depth ? read_atomic_type(self, &at) : NULL;
    if (!type)
        return;
    const char *attribute = atomic_alignment(self, type);
    if (!is_measured) {
        align_declarators(self, at, attribute);
    } else if (token_is(scanner_peek(&at, 1), ")")) {
        rewriter_insert(self, start->current.start, "struct { ");
        rewriter_insert(self, at.current.end, cc_format(" __member%s; }", attribute));
    }
}
