/* The macros that GCC predefines for MIPS and that clang lacks or gets wrong. */
#include <ctype.h>
#include <string.h>

#include "cc.h"

/* The macros of Loongson's extensions, which some processors imply and some of which have values. */
static const struct {
    const char *flag;
    const char *processors;
    const char *macro, *value;
} extensions[] = {
    {"-mloongson-mmi", "loongson* gs464*", "__mips_loongson_mmi", "1"},
    {"-mloongson-mmi", "loongson* gs464*", "__mips_loongson_vector_rev", "1"},
    {"-mloongson-ext", "loongson3a gs*", "__mips_loongson_ext", "1"},
    {"-mloongson-ext2", "gs?64e", "__mips_loongson_ext2", "1"},
    {"-mloongson-ext", "loongson3a gs*", "__mips_loongson_ext_rev", "1"},
    {"-mloongson-ext2", "gs?64e", "__mips_loongson_ext_rev", "2"},
    {"-mmsa", "", "__mips_msa_width", "128"},
};

static void redefine(words *line, const char *name, const char *value)
{
    WORDS_ADD(line, cc_format("-U%s", name), cc_format("-D%s=%s", name, value));
}

/* NAME is reserved, so only GNU's dialects define it beside __NAME and __NAME__. */
static void define_traditional(const char *standard, const char *name, words *line)
{
    WORDS_ADD(line, cc_format("-D_%s", name), cc_format("-D__%s", name), cc_format("-D__%s__", name));
    if (!standard || cc_matches(standard, "-std=gnu*"))
        words_add(line, cc_format("-D%s", name));
}

/* _MIPS_ARCH_24KC, for example. */
static const char *processor_macro(const char *prefix, const char *name)
{
    char *macro = cc_format("%s_%s", prefix, name);
    for (char *each = macro; *each; each++)
        *each = (char)(*each == '+' ? 'P' : *each == '-' ? '_' : toupper((unsigned char)*each));
    return macro;
}

static void define_processor(const char *prefix, const char *name, words *line)
{
    redefine(line, prefix, cc_format("\"%s\"", name));
    redefine(line, processor_macro(prefix, name), "1");
}

static void define_architecture(const machine *machine, words *line)
{
    const hilo_cpu *cpu = &machine->cpu;
    redefine(line, "__mips", cc_format("%u", cpu->level));
    redefine(line, "_MIPS_ISA", cc_format("_MIPS_ISA_MIPS%u", cpu->level));
    if (cpu->release)
        redefine(line, "__mips_isa_rev", cc_format("%u", cc_matches(cpu->name, "octeon*") ? 2 : cpu->release));
    else
        words_add(line, "-U__mips_isa_rev");
    words_add(line, cc_format("-U%s", processor_macro("_MIPS_ARCH", cpu->architecture)));
    words_add(line, cc_format("-U%s", processor_macro("_MIPS_ARCH", machine_front_end_cpu(machine))));
    if (cpu->level < 4 || cpu->release == 6 || strcmp(cpu->architecture, "mips32") == 0)
        redefine(line, "__mips_no_madd4", "1");
}

/* GCC's builtins that clang lacks, and that are one instruction each. */
static void define_builtins(const machine *machine, words *line)
{
    WORDS_ADD(line,
              "-D__builtin_mips_get_fcsr()=(__extension__({ unsigned __fcsr; "
              "__asm__ __volatile__(\"cfc1 %0, $31\" : \"=r\"(__fcsr)); __fcsr; }))",
              "-D__builtin_mips_set_fcsr(value)=(__extension__({ "
              "__asm__ __volatile__(\"ctc1 %0, $31\" : : \"r\"((unsigned)(value))); }))");
    if (machine->cpu.level >= 3)
        WORDS_ADD(line, "-D__GCC_HAVE_BUILTIN_MIPS_CACHE",
                  "-D__builtin_mips_cache(operation, address)=(__extension__({ __asm__ __volatile__("
                  "\"cache %0, 0(%1)\" : : \"i\"(operation), \"r\"(address) : \"memory\"); }))");
}

/* In the legacy encoding, clang's plain signalling NaN has the bits of the NaNs that it folds, which hilo makes quiet.
 * GCC's has all its bits set. */
static void define_signalling_nans(words *line)
{
    static const char *const names[] = {"__builtin_nans", "__builtin_nansf", "__builtin_nansl"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        words_add(line, cc_format("-D%s(tag)=(sizeof(tag) == 1 ? %s(\"0xffffffffffffffffffffffffffff\") : %s(tag))",
                                  names[i], names[i], names[i]));
}

void macros_define(const command *command, const language *language, words *line)
{
    const machine *machine = &command->machine;
    if (command->omits_macros)
        return;
    const char *standard = language->is_cxx ? command->cxx_standard : command->c_standard;
    define_architecture(machine, line);
    if (language->kind != MACRO_ASSEMBLY)
        define_builtins(machine, line);
    if (language->kind != MACRO_ASSEMBLY && !machine->has_2008_nans)
        define_signalling_nans(line);
    define_processor("_MIPS_ARCH", machine->cpu.name, line);
    define_processor("_MIPS_TUNE", machine->tune.name, line);
    define_traditional(standard, machine->abi == O32 ? "R3000" : "R4000", line);
    if (language->is_cxx)
        WORDS_ADD(line, "-D_LANGUAGE_C_PLUS_PLUS", "-D__LANGUAGE_C_PLUS_PLUS", "-D__LANGUAGE_C_PLUS_PLUS__");
    else
        define_traditional(standard, language->kind == MACRO_ASSEMBLY ? "LANGUAGE_ASSEMBLY" : "LANGUAGE_C", line);
    FOR_EACH_ARGUMENT (each, command) {
        if (each->stages && each->flag && each->flag->macro && !each->is_opposite)
            redefine(line, each->flag->macro, "1");
    }
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        if (chooses(command_switch(command, extensions[i].flag),
                    cc_matches(machine->cpu.name, extensions[i].processors)))
            redefine(line, extensions[i].macro, extensions[i].value);
    }
}
