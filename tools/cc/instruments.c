/* The flags for profiling, hardening and sanitizing, in the spelling that the front end takes.
 *
 * The front end records most of them as attributes of each function, which the back end obeys.  clang's driver refuses
 * or drops those for MIPS, since LLVM's own back end lacks them, so they go to the front end directly. */
#include <stdlib.h>
#include <string.h>

#include "cc.h"

/* What GCC means by -fsanitize=undefined, in clang's names, except "vptr", which needs a library.  clang's own group
 * would also check the types of called functions, by data that hilo does not put before them. */
static const char undefined_checks[] =
    "alignment,array-bounds,bool,builtin,enum,integer-divide-by-zero,nonnull-attribute,null,object-size,"
    "pointer-overflow,return,returns-nonnull-attribute,shift,signed-integer-overflow,unreachable,vla-bound";

static const char *translate_sanitizer(const char *name)
{
    if (strcmp(name, "undefined") == 0)
        return undefined_checks;
    /* clang's "bounds" includes a pass of LLVM's.  GCC's checks the indices of arrays. */
    if (cc_matches(name, "bounds bounds-strict"))
        return "array-bounds";
    if (!strstr(cc_format(",%s,", undefined_checks), cc_format(",%s,", name)) &&
        !cc_matches(name, "float-cast-overflow float-divide-by-zero shift-base shift-exponent"))
        cc_fail("the sanitizer '%s' is not supported; only 'undefined' and its parts are", name);
    return name;
}

const char *instruments_sanitizers(const char *list)
{
    words names = words_split(list, ",");
    const char *result = "-fsanitize=";
    for (size_t i = 0; i < names.count; i++)
        result = cc_format("%s%s%s", result, i ? "," : "", translate_sanitizer(names.items[i]));
    return result;
}

static void describe_patchable_entry(const char *value, words *line)
{
    enum { MOST_NOPS = 65535 };
    char *end;
    unsigned long total = strtoul(value, &end, 10);
    unsigned long before = *end == ',' ? strtoul(end + 1, &end, 10) : 0;
    if (!cc_matches(value, "[0-9] [0-9]*[0-9]") || *end || total > MOST_NOPS || before > total)
        cc_fail("-fpatchable-function-entry takes N or N,M, where M <= N <= %d, and not '%s'", MOST_NOPS, value);
    WORDS_ADD(line, "-Xclang", cc_format("-fpatchable-function-entry=%lu", total));
    WORDS_ADD(line, "-Xclang", cc_format("-fpatchable-function-entry-offset=%lu", before));
}

void instruments_describe(const instrument_flags *flags, words *line)
{
    /* For its driver, -pg would also mean a frame pointer, which GCC does without. */
    if (flags->profiles)
        WORDS_ADD(line, "-Xclang", "-pg");
    /* Unlike GCC, clang warns that "object-size" does nothing without optimisation. */
    words_add(line, flags->sanitizes ? "-Wno-invalid-command-line-argument" : NULL);
    if (flags->probes_stack)
        WORDS_ADD(line, "-Xclang", "-fstack-clash-protection");
    if (flags->zeroed_registers)
        WORDS_ADD(line, "-Xclang", cc_format("-fzero-call-used-regs=%s", flags->zeroed_registers));
    if (flags->patchable_entry)
        describe_patchable_entry(flags->patchable_entry, line);
}
