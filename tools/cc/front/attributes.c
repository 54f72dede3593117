/* Keeps GCC's meaning for the attributes and pragmas that clang would drop or misread.
 *
 * Most become annotations, which reach the back end (src/llvm/annotations.c).  Those that cannot be kept are refused
 * where they would have an effect.  Those that have none are removed, so that -Werror does not stop at them. */
#include <stdlib.h>
#include <string.h>

#include "rewriter.h"

/* One use of an attribute. */
typedef struct use {
    rewriter *rewriter;
    const struct attribute *attribute;
    token whole;     /* with its scope and its arguments */
    token arguments; /* with their parentheses; empty if it has none */
} use;

typedef struct attribute {
    const char *name;
    bool (*matters)(const command *command); /* where it does not, or if this is NULL, it needs no search */
    void (*keep)(const use *use);
    const char *text; /* for that function */
} attribute;

static bool always(const command *command)
{
    (void)command;
    return true;
}

/* clang takes a bare `aligned` for 16. */
static bool aligns_to_8(const command *command)
{
    return machine_largest_alignment(&command->machine) == 8;
}

static bool compresses(const command *command)
{
    return command->machine.is_compressed;
}

static bool sanitizes(const command *command)
{
    return command->instruments.sanitizes;
}

/* Puts attributes of clang's in the place of one of GCC's. */
static void substitute(const use *use, words attributes)
{
    const char *text = "";
    for (size_t i = 0; i < attributes.count; i++) {
        const char *scope = cc_matches(attributes.items[i], "__noinline__ __used__") ? "__gnu__::" : "_Clang::";
        text = cc_format("%s%s%s%s", text, i ? ", " : "", use->rewriter->scanner.is_bracketed ? scope : "",
                         attributes.items[i]);
    }
    if (attributes.count)
        rewriter_replace(use->rewriter, use->whole, text);
    else
        rewriter_drop(use->rewriter, use->whole);
}

static void drop(const use *use)
{
    rewriter_drop(use->rewriter, use->whole);
}

static void replace(const use *use)
{
    substitute(use, words_split(use->attribute->text, " "));
}

static void refuse(const use *use)
{
    rewriter_refuse(use->rewriter, "the attribute '%s' is not supported; %s", use->attribute->name,
                    use->attribute->text);
}

/* An argument is a string, which joins the annotation's own. */
static void annotate_handler(const use *use)
{
    const char *name = use->attribute->name;
    if (use->rewriter->scanner.is_typedef)
        rewriter_refuse(use->rewriter, "the attribute '%s' must stand on a function, and not on a typedef", name);
    const char *rest = use->arguments.end > use->arguments.start ? token_text(use->arguments) + 1 : ")";
    words annotation = {0};
    words_add(&annotation, cc_format("__annotate__(\"hilo:%s=\"%s", name, rest));
    substitute(use, annotation);
}

/* clang knows `interrupt` itself on o32 alone. */
static void keep_interrupt(const use *use)
{
    if (machine_has_wide_registers(&use->rewriter->command->machine))
        annotate_handler(use);
}

/* The back end moves a buffer in a named section to a word, as GCC does, unless it is told of a stated alignment. */
static void keep_alignment(const use *use)
{
    rewriter *self = use->rewriter;
    const char *arguments = token_text(use->arguments);
    if (declarations_ignore_alignment(self, arguments))
        rewriter_replace(self, use->whole, "");
    else if (aligns_to_8(self->command) && (!*arguments || token_is(scanner_peek(&self->scanner, 2), ")")))
        rewriter_replace(self, use->arguments, "(8)");
    else if (cc_matches(arguments, "([124])") && rewriter_sees_attribute(self, "section"))
        rewriter_insert(self, use->whole.end,
                        cc_format(", %s__annotate__(\"hilo:aligned=%c\")", self->scanner.is_bracketed ? "_Clang::" : "",
                                  arguments[1]));
}

/* `order` is the attribute's string or the pragma's second word.  The machine's own order needs no change. */
static void check_storage_order(rewriter *self, token order)
{
    const char *other = self->command->machine.big_endian ? "little" : "big";
    if (strncmp(order.start + (*order.start == '"'), other, strlen(other)) == 0)
        rewriter_refuse(self, "'scalar_storage_order' is not supported; swap the bytes with __builtin_bswap32 and its "
                              "relatives");
}

static void keep_storage_order(const use *use)
{
    check_storage_order(use->rewriter, scanner_peek(&use->rewriter->scanner, 2));
    drop(use);
}

/* An alias has the code or the data of its target, whatever its own attributes are. */
static void keep_copy(const use *use)
{
    bool is_alias =
        rewriter_sees_attribute(use->rewriter, "alias") || rewriter_sees_attribute(use->rewriter, "weakref");
    (is_alias ? drop : refuse)(use);
}

static void keep_options(const use *use)
{
    substitute(use, optimize_read_attribute(use->rewriter, use->arguments));
}

static void keep_order(const use *use)
{
    rewriter_add_flag(use->rewriter, "-fno-toplevel-reorder");
    drop(use);
}

/* GCC for MIPS ignores what clang would obey. */
static void ignore(const use *use)
{
    rewriter_replace(use->rewriter, use->whole, "");
}

static void keep_patchable_entry(const use *use)
{
    char *end;
    unsigned long total = strtoul(token_text(use->arguments) + (use->arguments.end > use->arguments.start), &end, 0);
    end += strspn(end, " ");
    unsigned long before = *end == ',' ? strtoul(end + 1, &end, 0) : 0;
    if (end[strspn(end, " ")] != ')' || before > total)
        refuse(use);
    words annotations = {0};
    WORDS_ADD(&annotations, cc_format("__annotate__(\"hilo:patchable-function-entry=%lu\")", total - before),
              cc_format("__annotate__(\"hilo:patchable-function-prefix=%lu\")", before));
    substitute(use, annotations);
}

/* clang-format off */
static const attribute attributes[] = {
    {"aligned",                    aligns_to_8,       keep_alignment,       NULL},
    {"interrupt",                  always,            keep_interrupt,       NULL},
    {"keep_interrupts_masked",     always,            annotate_handler,     NULL},
    {"use_shadow_register_set",    always,            annotate_handler,     NULL},
    {"use_debug_exception_return", always,            annotate_handler,     NULL},
    {"optimize",                   always,            keep_options,         NULL},
    {"no_reorder",                 always,            keep_order,           NULL},
    {"ms_struct",                  always,            ignore,               NULL},
    {"scalar_storage_order",       always,            keep_storage_order,   NULL},
    {"patchable_function_entry",   always,            keep_patchable_entry, "its arguments must be plain numbers N, M with M <= N"},
    {"copy",                       always,            keep_copy,            "repeat the attributes that it would copy"},
    {"noipa",                      always,            replace,              "__noinline__ __used__ __annotate__(\"hilo:noipa\")"},
    {"externally_visible",         command_localises, replace,              "__annotate__(\"hilo:externally_visible\")"},
    {"stack_protect",              command_protects,  replace,              "__annotate__(\"hilo:stack_protect\")"},
    {"no_sanitize_undefined",      sanitizes,         replace,              "__no_sanitize__(\"undefined\")"},
    {"symver",                     always,            refuse,               "write __asm__(\".symver NAME, NAME@VERSION\")"},
    {"noinit",                     always,            refuse,               "write section(\".noinit\")"},
    {"persistent",                 always,            refuse,               "write section(\".persistent\")"},
    {"nocompression",              compresses,        refuse,               "write nomips16 or nomicromips"},
    /* These ask for warnings, or speak of what hilo never does. */
    {"access",                     NULL,              drop,                 NULL},
    {"designated_init",            NULL,              drop,                 NULL},
    {"no_icf",                     NULL,              drop,                 NULL},
    {"no_stack_limit",             NULL,              drop,                 NULL},
    {"noclone",                    NULL,              drop,                 NULL},
    {"noplt",                      NULL,              drop,                 NULL},
    {"simd",                       NULL,              drop,                 NULL},
    {"tainted_args",               NULL,              drop,                 NULL},
    {"warn_if_not_aligned",        NULL,              drop,                 NULL},
};
/* clang-format on */

enum { ATTRIBUTE_COUNT = sizeof attributes / sizeof *attributes };

/* Linux's headers have these under conditions that the search cannot judge, in macros that most files use.  So it is
 * left to clang's warning to reveal them, unless the command hides that.  In C++, `copy` is too common a word to
 * search for at all. */
static bool is_left_to_warning(const command *command, const language *language, const char *name)
{
    if (language->is_cxx && strcmp(name, "copy") == 0)
        return true;
    if (!cc_matches(name, command->instruments.patchable_entry ? "copy" : "copy patchable_function_entry"))
        return false;
    FOR_EACH_ARGUMENT (each, command) {
        if (cc_matches(each->text, "-w -Wno-attributes -Wno-unknown-attributes -Wno-everything"))
            return false;
    }
    return true;
}

words attributes_at_risk(const command *command, const language *language)
{
    words names = {0};
    for (const attribute *each = attributes; each < attributes + ATTRIBUTE_COUNT; each++) {
        if (each->matters && each->matters(command) && !is_left_to_warning(command, language, each->name))
            words_add(&names, each->name);
    }
    return names;
}

void attributes_keep(rewriter *self)
{
    const scanner *at = &self->scanner;
    const attribute *row = attributes;
    while (row < attributes + ATTRIBUTE_COUNT && !token_names_attribute(at->current, row->name))
        row++;
    bool is_scoped =
        token_is(at->earlier[0], "::") && (token_is(at->earlier[1], "gnu") || token_is(at->earlier[1], "__gnu__"));
    /* In brackets, a name without GCC's scope is another attribute, unless `using` has supplied that. */
    if (row == attributes + ATTRIBUTE_COUNT || (at->is_bracketed && !is_scoped && !row->matters))
        return;
    if (at->is_bracketed && !is_scoped && row->keep != keep_alignment)
        rewriter_refuse(self, "the attribute '%s' must be written as [[gnu::%s]]", row->name, row->name);
    token arguments = scanner_arguments(at);
    use use = {self, row, {is_scoped ? at->earlier[1].start : at->current.start, arguments.end}, arguments};
    bool has_effect = row->keep == keep_alignment || (row->matters && row->matters(self->command));
    (has_effect ? row->keep : drop)(&use);
}

bool pack_has_name(const char *arguments)
{
    words list = words_split(token_text((token){arguments, arguments + strcspn(arguments, ")")}), "(, \t");
    for (size_t i = 0; i < list.count; i++) {
        if (is_word_character(*list.items[i]) && !cc_matches(list.items[i], "push pop [0-9]*"))
            return true;
    }
    return false;
}

void attributes_keep_pragma(rewriter *self, token line)
{
    token first = self->scanner.current, second = scanner_peek(&self->scanner, 1);
    bool is_storage_order = token_is(first, "scalar_storage_order");
    if (is_storage_order)
        check_storage_order(self, second);
    if (is_storage_order || (token_is(first, "GCC") && token_is(second, "ivdep")))
        rewriter_drop(self, line);
    /* clang obeys these pragmas of other systems, which change layouts, and GCC does not. */
    else if (token_is(first, "ms_struct") || token_is(first, "align") || token_is(first, "options") ||
             (token_is(first, "pack") && self->command->packing.packs_all))
        rewriter_replace(self, line, "");
    /* clang expands macros in this pragma and GCC does not.  Preprocessed text has no macros left. */
    else if (token_is(first, "pack") && pack_has_name(token_text((token){first.end, line.end})))
        self->result.changes_meaning = true;
}
