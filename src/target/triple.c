/* The parser of triples.
 *
 * The first field of a triple has the form mips[WIDTH][PROCESSOR][el|eb], as in mips64r5900el or mipsisa32r6.  The
 * other fields are a vendor, a system and an environment.  Any of them may be missing, so each is recognised by its
 * text. */
#include "target/triple.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

enum { LONGEST_FIELD = 40 };

/* The first row whose prefix fits decides. */
static const struct {
    const char *prefix;
    architecture architecture;
    abi_kind abi;
    bool names_cpu;
} widths[] = {
    {"mipsisa32", ARCH_MIPS32, ABI_O32, true}, {"mipsisa64", ARCH_MIPS64, ABI_N64, true},
    {"mips64", ARCH_MIPS64, ABI_N64, false},   {"mipsn32", ARCH_MIPS64, ABI_N32, false},
    {"mips32", ARCH_MIPS32, ABI_O32, false},   {"mips", ARCH_MIPS32, ABI_O32, false},
};

/* The processors that triples call by other names than -march does. */
static const struct {
    const char *name, *cpu;
} nicknames[] = {{"allegrex", "mips2"}, {"tx39", "r3900"}, {"vr", "mips3"}, {"sr71k", "sr71000"}};

static const struct {
    const char *prefix;
    hilo_libc libc;
} libraries[] = {{"gnu", HILO_GLIBC}, {"musl", HILO_MUSL}, {"uclibc", HILO_UCLIBC}};

static bool has_suffix(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && strcmp(text + strlen(text) - strlen(suffix), suffix) == 0;
}

/* `name` is a processor, or a release of `base` such as "r6". */
static const cpu_info *processor_named(const char *name, const cpu_info *base)
{
    for (size_t i = 0; i < COUNT_OF(nicknames); i++) {
        if (strcmp(name, nicknames[i].name) == 0)
            return cpu_find(nicknames[i].cpu);
    }
    char release[2 * LONGEST_FIELD];
    (void)snprintf(release, sizeof release, "%s%s", base->name, name);
    const cpu_info *cpu = cpu_find(release);
    return cpu ? cpu : cpu_find(name);
}

static bool read_machine(char *field, target_triple *triple)
{
    size_t row = 0;
    while (row < COUNT_OF(widths) && !starts_with(field, widths[row].prefix))
        row++;
    if (row == COUNT_OF(widths))
        return false;
    char *processor = field + strlen(widths[row].prefix);
    triple->big_endian = !has_suffix(processor, "el");
    if (has_suffix(processor, "el") || has_suffix(processor, "eb"))
        processor[strlen(processor) - 2] = '\0';
    triple->cpu = processor_named(processor, cpu_generic(widths[row].architecture));
    triple->names_cpu = widths[row].names_cpu || *processor;
    triple->abi = &abi_table[widths[row].abi];
    /* The R5900 has no 64-bit addresses. */
    if (triple->cpu && triple->cpu->family == FAMILY_R5900 && abi_has_wide_pointers(triple->abi))
        triple->abi = &abi_table[ABI_N32];
    triple->names_abi = triple->abi == &abi_table[ABI_N32];
    return triple->cpu != NULL;
}

static void read_environment(const char *field, target_triple *triple)
{
    triple->is_hosted |= starts_with(field, "linux") || strstr(field, "bsd");
    triple->libc = starts_with(field, "linux") ? HILO_GLIBC : triple->libc;
    for (size_t i = 0; i < COUNT_OF(libraries); i++) {
        if (triple->is_hosted && starts_with(field, libraries[i].prefix)) {
            triple->libc = libraries[i].libc;
            triple->soft_float = has_suffix(field, "sf");
        }
    }
    if (abi_has_wide_registers(triple->abi) && (strstr(field, "abi64") || strstr(field, "n32"))) {
        triple->abi = &abi_table[strstr(field, "n32") ? ABI_N32 : ABI_N64];
        triple->names_abi = true;
    }
}

/* Copies the field that `text` starts with, and returns the text after it. */
static const char *take_field(const char *text, char field[static LONGEST_FIELD + 1])
{
    size_t length = strcspn(text, "-");
    memset(field, 0, LONGEST_FIELD + 1);
    memcpy(field, text, MIN(length, LONGEST_FIELD));
    return text + length + (text[length] == '-');
}

const char *triple_parse(const char *text, target_triple *triple)
{
    char field[LONGEST_FIELD + 1];
    *triple = (target_triple){0};
    text = take_field(text, field);
    if (!read_machine(field, triple))
        return "is not for MIPS, the only architecture that hilo compiles for";
    while (*text) {
        text = take_field(text, field);
        if (starts_with(field, "windows") || strcmp(field, "coff") == 0 || strcmp(field, "macho") == 0)
            return "is not for ELF, the only format that hilo writes";
        read_environment(field, triple);
    }
    return NULL;
}
