/* The macros that GCC predefines for MIPS and that clang lacks or gets wrong. */
#include <ctype.h>
#include <string.h>

#include "cc.h"

static const struct {
    const char *on, *off;
    const char *processors; /* those that imply it */
    const char *macro, *value;
} switches[] = {
    {"-msmartmips", "-mno-smartmips", "", "__mips_smartmips", "1"},
    {"-meva", "-mno-eva", "", "__mips_eva", "1"},
    {"-mmcu", "-mno-mcu", "", "__mips_mcu", "1"},
    {"-mips3d", "-mno-mips3d", "", "__mips3d", "1"},
    {"-msynci", "-mno-synci", "", "__mips_synci", "1"},
    {"-mno-lxc1-sxc1", "-mlxc1-sxc1", "", "__mips_no_lxc1_sxc1", "1"},
    {"-mloongson-mmi", "-mno-loongson-mmi", "loongson* gs464*", "__mips_loongson_mmi", "1"},
    {"-mloongson-mmi", "-mno-loongson-mmi", "loongson* gs464*", "__mips_loongson_vector_rev", "1"},
    {"-mloongson-ext", "-mno-loongson-ext", "loongson3a gs*", "__mips_loongson_ext", "1"},
    {"-mloongson-ext2", "-mno-loongson-ext2", "gs?64e", "__mips_loongson_ext2", "1"},
    {"-mloongson-ext", "-mno-loongson-ext", "loongson3a gs*", "__mips_loongson_ext_rev", "1"},
    {"-mloongson-ext2", "-mno-loongson-ext2", "gs?64e", "__mips_loongson_ext_rev", "2"},
    {"-mmsa", "-mno-msa", "gs264e", "__mips_msa_width", "128"},
};

static void redefine(words *line, const char *name, const char *value)
{
    WORDS_ADD(line, cc_format("-U%s", name), cc_format("-D%s=%s", name, value));
}

/* NAME is reserved, so only GNU's dialects define it beside __NAME and __NAME__. */
static void define_traditional(const command *command, const char *name, words *line)
{
    WORDS_ADD(line, cc_format("-D_%s", name), cc_format("-D__%s", name), cc_format("-D__%s__", name));
    if (!command_chooses(command, "-ansi -std=c* -std=iso*", "-std=gnu*", false))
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

void macros_define(const command *command, const language *language, words *line)
{
    const machine *machine = &command->machine;
    if (command_last(command, "-undef"))
        return;
    define_architecture(machine, line);
    if (language->kind != MACRO_ASSEMBLY)
        define_builtins(machine, line);
    define_processor("_MIPS_ARCH", machine->cpu.name, line);
    define_processor("_MIPS_TUNE", machine->tune.name, line);
    define_traditional(command, machine->abi == O32 ? "R3000" : "R4000", line);
    if (language->is_cxx)
        WORDS_ADD(line, "-D_LANGUAGE_C_PLUS_PLUS", "-D__LANGUAGE_C_PLUS_PLUS", "-D__LANGUAGE_C_PLUS_PLUS__");
    else
        define_traditional(command, language->kind == MACRO_ASSEMBLY ? "LANGUAGE_ASSEMBLY" : "LANGUAGE_C", line);
    for (size_t i = 0; i < sizeof switches / sizeof *switches; i++) {
        bool is_implied = cc_matches(machine->cpu.name, switches[i].processors);
        if (command_chooses(command, switches[i].on, switches[i].off, is_implied))
            redefine(line, switches[i].macro, switches[i].value);
    }
}
