/* Keeps GCC's meaning for records under -fpack-struct and for aligned enumerations, which clang lays out otherwise, and
 * for global register variables, of which it may leave no trace in the IR. */
#include <string.h>

#include "rewriter.h"

/* To GCC, a plain -fpack-struct gives every record the attribute `packed`, which spares a member with an alignment of
 * its own.  clang takes the flag for `#pragma pack(1)`, which does not. */
static void note_record(rewriter *self)
{
    scanner at = self->scanner;
    scanner_skip_tag(&at);
    if (token_is(at.current, "final"))
        scanner_advance(&at);
    if ((!token_is(at.current, "{") && !token_is(at.current, ":")) || token_is(self->scanner.earlier[0], "enum"))
        return;
    self->awaits_record = true;
    if (self->command->packing.packs_all)
        rewriter_insert(self, self->scanner.current.end, " __attribute__((__packed__))");
}

/* Under -fpack-struct=N, GCC aligns what follows a bit-field of width zero to at most N bytes, and clang does not. */
static void check_empty_field(rewriter *self)
{
    const scanner *at = &self->scanner;
    if (at->depth || !token_is(scanner_peek(at, 1), "0") || !strchr(";,", *scanner_peek(at, 2).start))
        return;
    unsigned size = 0, longs = 0;
    for (scanner type = scanner_start(self->declaration);
         scanner_advance(&type) && type.current.start < at->current.start;) {
        if (strchr("?=.(", *type.current.start))
            return;
        longs += token_is(type.current, "long");
        size = token_is_one_of(type.current, "char _Bool bool *int8_t")         ? 1
               : token_is_one_of(type.current, "short *int16_t")                ? 2
               : token_is_one_of(type.current, "int *signed *int32_t") && !size ? 4
                                                                                : size;
    }
    if (longs || !size)
        size = longs == 1 ? self->command->machine.abi.pointer_size : 8;
    if (size > self->command->packing.limit)
        rewriter_refuse(self,
                        "a bit-field of width zero is not supported under -fpack-struct=%u, unless its type has "
                        "at most that size",
                        self->command->packing.limit);
}

static const char *find_packed(token stretch)
{
    for (scanner at = scanner_start(stretch.start); scanner_advance(&at) && at.current.start < stretch.end;) {
        if (scanner_is_at_attribute(&at) && token_names_attribute(at.current, "packed"))
            return at.current.start;
    }
    return NULL;
}

static void note_enumeration(rewriter *self)
{
    scanner at = self->scanner;
    if (token_is_one_of(scanner_peek(&at, 1), "class struct"))
        scanner_advance(&at);
    scanner_skip_tag(&at);
    if (token_is(at.current, ":")) {
        while (scanner_advance(&at) && (is_word_character(*at.current.start) || token_is(at.current, "::")))
            continue;
    }
    if (!token_is(at.current, "{"))
        return;
    token head = {self->scanner.current.end, at.current.start};
    scanner_skip_enclosed(&at, "{", "}");
    token tail = {at.current.end, NULL};
    scanner_advance_past_attributes(&at);
    tail.end = at.current.start;
    self->enumeration = (enumeration){head, tail, find_packed(head) ? find_packed(head) : find_packed(tail)};
}

/* GCC ignores the attribute in C, and in C++ it only raises the alignment.  Of `packed` and `aligned`, it drops the
 * later. */
bool declarations_ignore_alignment(rewriter *self, const char *arguments)
{
    const enumeration *type = &self->enumeration;
    const char *at = self->scanner.current.start;
    if (!type->head.start || at >= type->tail.end || (at >= type->head.end && at < type->tail.start))
        return false;
    if (type->packed && type->packed > at)
        rewriter_refuse(self, "an enumeration cannot be both 'aligned' and 'packed'");
    bool is_ignored = type->packed || !self->input->language->is_cxx;
    if (!is_ignored && cc_matches(arguments, "([12])"))
        rewriter_refuse(self, "'aligned%s' is not supported on an enumeration; put it on the variable", arguments);
    return is_ignored;
}

/* clang writes nothing for a global register variable that the file does not use, but its register is still taken. */
static void reserve_register(rewriter *self)
{
    scanner at = self->scanner;
    while (scanner_advance(&at) && !strchr(";{", *at.current.start)) {
        if (!token_is_one_of(at.current, "asm __asm __asm__"))
            continue;
        const char *name = "";
        for (scanner_advance(&at); scanner_advance(&at) && *at.current.start == '"';)
            name = cc_format("%s%.*s", name, (int)(at.current.end - at.current.start - 2), at.current.start + 1);
        if (is_allocatable_register(name))
            rewriter_add_flag(self, cc_format("-ffixed-%s", name));
    }
}

bool is_allocatable_register(const char *name)
{
    return !cc_matches(name + (*name == '$'), "0 1 2[6-9] zero at k[01] gp sp");
}

void declarations_keep(rewriter *self)
{
    const scanner *at = &self->scanner;
    bool is_cxx = self->input->language->is_cxx;
    if (token_is(at->current, "struct") || token_is(at->current, "union") || (is_cxx && token_is(at->current, "class")))
        note_record(self);
    else if (token_is(at->current, "enum"))
        note_enumeration(self);
    else if (self->command->packing.limit && rewriter_is_in_record(self) && token_is(at->current, ":"))
        check_empty_field(self);
    else if (!is_cxx && token_is(at->current, "_Atomic"))
        atomics_align(self);
    else if (!self->braces && !at->depth && token_is(at->current, "register"))
        reserve_register(self);
}
