/* Keeps GCC's meaning for the few attributes that clang would silently drop or misread.
 *
 * They are rewritten in preprocessed text, where no macro can hide them.  The attributes of interrupt handlers become
 * annotations, which reach the back end.  A bare `aligned` gets its number, since clang takes it for 16 where GCC takes
 * it for 8.  Three others cannot be kept, so they are refused where they would have an effect. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "front.h"
#include "scanner.h"

typedef struct rewriter {
    const machine *machine;
    const char *path;
    scanner scanner;
    const char *copied; /* the end of what has gone to `out` */
    FILE *out;
} rewriter;

static const char *const of_handlers[] = {"keep_interrupts_masked", "use_shadow_register_set",
                                          "use_debug_exception_return"};

words attributes_at_risk(const machine *machine)
{
    words names = {0};
    words_extend(&names, (words){(const char **)of_handlers, sizeof of_handlers / sizeof *of_handlers, 0});
    WORDS_ADD(&names, "interrupt", "scalar_storage_order", "symver", "noinit", "persistent",
              machine->is_compressed ? "nocompression" : NULL,
              machine_largest_alignment(machine) == 8 ? "aligned" : NULL);
    return names;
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
    const scanner *at = &self->scanner;
    bool is_scoped =
        token_is(at->earlier[0], "::") && (token_is(at->earlier[1], "gnu") || token_is(at->earlier[1], "__gnu__"));
    if (at->is_typedef || at->is_bracketed != is_scoped)
        cc_fail("%s: the attribute '%s' must stand on a function, in __attribute__(()) or as [[gnu::%s]]", self->path,
                name, name);
    token following = scanner_peek(at, 1);
    bool has_argument = token_is(following, "(");
    token old = {is_scoped ? at->earlier[1].start : at->current.start, has_argument ? following.end : at->current.end};
    replace(self, old,
            cc_format("%s__annotate__(\"hilo:%s=\"%s", is_scoped ? "_Clang::" : "", name, has_argument ? "" : ")"));
}

static void spell_out_alignment(rewriter *self)
{
    const scanner *at = &self->scanner;
    token following = scanner_peek(at, 1);
    if (!token_is(following, "("))
        replace(self, (token){at->current.end, at->current.end}, "(8)");
    else if (token_is(scanner_peek(at, 2), ")"))
        replace(self, following, "(8");
}

/* `order` is the attribute's string or the pragma's first word.  The machine's own order needs no change. */
static void check_storage_order(const rewriter *self, token order)
{
    const char *other = self->machine->big_endian ? "little" : "big";
    if (strncmp(order.start + (*order.start == '"'), other, strlen(other)) == 0)
        cc_fail("%s: 'scalar_storage_order' is not supported; swap the bytes with __builtin_bswap32 and its relatives",
                self->path);
}

static void keep_attribute(rewriter *self)
{
    token name = self->scanner.current;
    for (size_t i = 0; i < sizeof of_handlers / sizeof *of_handlers; i++) {
        if (token_names_attribute(name, of_handlers[i]))
            annotate(self, of_handlers[i]);
    }
    /* clang knows `interrupt` itself on o32 alone. */
    if (token_names_attribute(name, "interrupt") && machine_has_wide_registers(self->machine))
        annotate(self, "interrupt");
    else if (token_names_attribute(name, "aligned") && machine_largest_alignment(self->machine) == 8)
        spell_out_alignment(self);
    else if (token_names_attribute(name, "scalar_storage_order"))
        check_storage_order(self, scanner_peek(&self->scanner, 2));
    else if (token_names_attribute(name, "symver"))
        cc_fail("%s: the attribute 'symver' is not supported; write __asm__(\".symver NAME, NAME@VERSION\")",
                self->path);
    else if (token_names_attribute(name, "noinit"))
        cc_fail("%s: the attribute 'noinit' is not supported; write section(\".noinit\")", self->path);
    else if (token_names_attribute(name, "persistent"))
        cc_fail("%s: the attribute 'persistent' is not supported; write section(\".persistent\")", self->path);
    else if (token_names_attribute(name, "nocompression") && self->machine->is_compressed)
        cc_fail("%s: the attribute 'nocompression' is not supported; write nomips16 or nomicromips", self->path);
}

hilo_bytes attributes_keep(const machine *machine, const char *path, hilo_bytes contents)
{
    const char *text = contents.data;
    char *result = NULL;
    size_t size = 0;
    rewriter self = {machine, path, scanner_start(text), text, open_memstream(&result, &size)};
    if (!self.out)
        cc_fail("out of memory");
    while (scanner_advance(&self.scanner)) {
        if (scanner_is_at_attribute(&self.scanner))
            keep_attribute(&self);
        else if (self.scanner.directive == IN_PRAGMA && token_is(self.scanner.current, "scalar_storage_order"))
            check_storage_order(&self, scanner_peek(&self.scanner, 1));
    }
    if (self.copied != text)
        fwrite(self.copied, 1, (size_t)(text + contents.size - self.copied), self.out);
    if (fclose(self.out) != 0)
        cc_fail("out of memory");
    return (hilo_bytes){result, size};
}
