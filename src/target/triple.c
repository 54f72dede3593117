/* The parser of triples.
 *
 * The first field of a triple has the form mips[WIDTH][PROCESSOR][el|eb], as in mips64r5900el or mipsisa32r6.  The
 * other fields are a vendor, a system and an environment.  Any of them may be missing, so each is recognised by its
 * text.  The triples of the console kits mean more than they say, and a table supplies the rest. */
#include "target/triple.h"

#include <fnmatch.h>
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

/* What the kits' compilers assume: GCC as each kit configures it, and rustc for the triples with "sony".  The first row
 * whose pattern fits decides, and NULL leaves what the fields of the triple say. */
static const struct {
    const char *pattern, *cpu, *abi;
    uint32_t traits;
} kits[] = {
    {"mipsel-none-elf", "mips1", NULL, TRIPLE_SOFT_FLOAT}, /* PSn00bSDK, and ps2sdk's I/O processor */
    {"mipsel-ps2-irx", "mips1", NULL, TRIPLE_SOFT_FLOAT},  /* the latter in older kits */
    {"mipsel-sony-psx*", "mips1", NULL, TRIPLE_SOFT_FLOAT | TRIPLE_NO_SMALL_DATA},
    {"mipsel-sony-psp*", "mips2", NULL, TRIPLE_SINGLE_FLOAT | TRIPLE_NO_SMALL_DATA | TRIPLE_NO_TRAPS},
    {"mips64r5900*-elf", NULL, NULL, TRIPLE_SHORT_LONG_DOUBLE}, /* ps2sdk's Emotion Engine */
    {"mips64*-mti-elf", NULL, NULL, 0},                         /* these three are not for the N64 */
    {"mips64*-img-elf", NULL, NULL, 0},
    {"mips64*-sde-elf", NULL, NULL, 0},
    {"mips64-*elf", "mips3", "o64", 0}, /* libdragon */
    {"mips64el-*elf", "mips3", "o64", 0},
};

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
            triple->traits = has_suffix(field, "sf") ? TRIPLE_SOFT_FLOAT : 0;
        }
    }
    triple->is_elf = !triple->is_hosted && (strcmp(field, "elf") == 0 || strcmp(field, "irx") == 0);
}

/* `hilo cc` marks the IR that it makes for o64 with the vendor "abio64", since clang takes that IR for n32's. */
static void read_abi(const char *text, target_triple *triple)
{
    if (!abi_has_wide_registers(triple->abi) ||
        !(strstr(text, "abio64") || strstr(text, "n32") || strstr(text, "abi64")))
        return;
    triple->abi = &abi_table[strstr(text, "abio64") ? ABI_O64 : strstr(text, "n32") ? ABI_N32 : ABI_N64];
    triple->names_abi = true;
}

static void apply_kit(const char *text, target_triple *triple)
{
    size_t row = 0;
    while (row < COUNT_OF(kits) && fnmatch(kits[row].pattern, text, 0) != 0)
        row++;
    if (row == COUNT_OF(kits) || triple->is_hosted)
        return;
    triple->cpu = kits[row].cpu ? cpu_find(kits[row].cpu) : triple->cpu;
    triple->names_cpu |= kits[row].cpu != NULL;
    triple->abi = kits[row].abi && !triple->names_abi ? abi_find(kits[row].abi) : triple->abi;
    triple->traits = kits[row].traits;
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
    const char *rest = take_field(text, field);
    if (strcmp(field, "psp") == 0 || fnmatch("mipsallegrex*-psp*", text, 0) == 0)
        return "is that of the PSP's kit; " ALLEGREX_REFUSAL;
    if (!read_machine(field, triple))
        return "is not for MIPS, the only architecture that hilo compiles for";
    read_abi(rest, triple);
    while (*rest) {
        rest = take_field(rest, field);
        if (starts_with(field, "windows") || strcmp(field, "coff") == 0 || strcmp(field, "macho") == 0)
            return "is not for ELF, the only format that hilo writes";
        read_environment(field, triple);
    }
    apply_kit(text, triple);
    return NULL;
}
