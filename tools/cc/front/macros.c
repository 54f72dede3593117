/* The macros that GCC predefines for MIPS and that clang lacks or gets wrong.  They describe the processor, the integer
 * types of the C library, the arithmetic and the atomic operations. */
#include <ctype.h>
#include <string.h>

#include "front.h"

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

/* A NULL value leaves the macro undefined. */
static void redefine(words *line, const char *name, const char *value)
{
    WORDS_ADD(line, cc_format("-U%.*s", (int)strcspn(name, "("), name),
              value ? cc_format("-D%s=%s", name, value) : NULL);
}

/* NAME is reserved, so only GNU's dialects define it beside __NAME and __NAME__. */
static void define_traditional(bool is_gnu, const char *name, words *line)
{
    WORDS_ADD(line, cc_format("-D_%s", name), cc_format("-D__%s", name), cc_format("-D__%s__", name));
    if (is_gnu)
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
    if (cpu->level < 4 || cpu->release == 6 || strcmp(cpu->architecture, "mips32") == 0) {
        redefine(line, "__mips_no_madd4", "1");
        redefine(line, "__mips_no_lxc1_sxc1", "1");
    }
    if (!machine_has_wide_registers(machine) && !cpu->release && !cc_matches(cpu->name, "r5900"))
        redefine(line, "_MIPS_SPFPSET", "16");
}

/* clang takes o64 for n32, under which va_arg skips to a multiple of 16 bytes for a type with that alignment. */
static void define_o64(words *line)
{
    WORDS_ADD(line, "-U__mips_n32", "-U_ABIN32", "-D_ABIO64=4");
    redefine(line, "_MIPS_SIM", "_ABIO64");
    words_add(line, "-D__builtin_va_arg(list, ...)=(__extension__({ "
                    "typedef __typeof__(__VA_ARGS__) __attribute__((__aligned__(8))) __slot_type; "
                    "__builtin_va_arg(list, __slot_type); }))");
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

/* GCC evaluates __builtin_strlen after inlining even in freestanding code, and Linux's checks of buffers count on that.
 * clang's IR would not show that the builtin was meant, so a call that is not yet a constant gets an annotation. */
static void define_string_length(words *line)
{
    words_add(line,
              "-D__builtin_strlen(...)=__builtin_choose_expr(__builtin_constant_p(__builtin_strlen(__VA_ARGS__)), "
              "__builtin_strlen(__VA_ARGS__), __builtin_annotation(__builtin_strlen(__VA_ARGS__), \"\"))");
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

static void define_fast_type(words *line, unsigned bits, unsigned width)
{
    const char *type = width == 8 ? "char" : width == 32 ? "int" : "long int";
    const char *suffix = width == 64 ? "L" : "";
    unsigned long long largest = ~0ULL >> (64 - width);
    redefine(line, cc_format("__INT_FAST%u_TYPE__", bits), cc_format("signed %s", type));
    redefine(line, cc_format("__UINT_FAST%u_TYPE__", bits), cc_format("unsigned %s", type));
    redefine(line, cc_format("__INT_FAST%u_WIDTH__", bits), cc_format("%u", width));
    redefine(line, cc_format("__INT_FAST%u_MAX__", bits), cc_format("%#llx%s", largest >> 1, suffix));
    redefine(line, cc_format("__UINT_FAST%u_MAX__", bits),
             cc_format("%#llx%s%s", largest, width > 8 ? "U" : "", suffix));
}

/* GCC's *-elf targets follow newlib, where int32_t is long.  That shows in C++ names and in the checks of printf. */
static void define_long_int32(words *line)
{
    static const char *const names[] = {"INT32", "INT_LEAST32"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        redefine(line, cc_format("__%s_TYPE__", names[i]), "long int");
        redefine(line, cc_format("__U%s_TYPE__", names[i]), "long unsigned int");
        redefine(line, cc_format("__%s_MAX__", names[i]), "0x7fffffffL");
        redefine(line, cc_format("__U%s_MAX__", names[i]), "0xffffffffUL");
    }
    redefine(line, "__INT32_C(c)", "c##L");
    redefine(line, "__UINT32_C(c)", "c##UL");
    redefine(line, "__INT32_C_SUFFIX__", "L");
    redefine(line, "__UINT32_C_SUFFIX__", "UL");
}

/* Toolchains for bare metal differ in their integer types, so their own GCC is asked, if there is one. */
static void adopt_integer_types(const command *command, const language *language, words *line)
{
    const char *macros = toolchain_ask_gcc(command, language->is_cxx).macros;
    words rows = words_split(macros ? macros : "", "\n");
    for (size_t i = 0; i < rows.count; i++) {
        if (!cc_matches(rows.items[i], "#define?__INT[0-9_P]*?* #define?__UINT[0-9_P]*?*"))
            continue;
        const char *name = rows.items[i] + strlen("#define ");
        int length = (int)strcspn(name, " ");
        redefine(line, cc_format("%.*s", length, name), name + length + (name[length] == ' '));
    }
}

static void define_types(const command *command, const language *language, words *line)
{
    const machine *machine = &command->machine;
    hilo_libc libc = machine->defaults.libc;
    bool has_long_fast_types = machine_has_wide_pointers(machine) && (libc == HILO_GLIBC || libc == HILO_UCLIBC);
    define_fast_type(line, 8, libc == HILO_OTHER_LIBC ? 32 : 8);
    define_fast_type(line, 16, has_long_fast_types ? 64 : 32);
    define_fast_type(line, 32, has_long_fast_types ? 64 : 32);
    WORDS_ADD(line, "-D__SCHAR_WIDTH__=8", "-D__LONG_LONG_WIDTH__=64");
    redefine(line, "__SIG_ATOMIC_TYPE__", "int");
    redefine(line, "__SIG_ATOMIC_MIN__", "(-__SIG_ATOMIC_MAX__ - 1)");
    redefine(line, "__WCHAR_MIN__", "(__WCHAR_MAX__ == 0xffff ? 0 : -__WCHAR_MAX__ - 1)");
    redefine(line, "__WINT_MIN__", "0U");
    redefine(line, "__BIGGEST_ALIGNMENT__", cc_format("%u", machine_largest_alignment(machine)));
    if (machine->defaults.is_elf && !machine_has_wide_pointers(machine))
        define_long_int32(line);
    if (toolchain_has_kit(command))
        adopt_integer_types(command, language, line);
}

static void define_liberties(unsigned liberties, words *line)
{
    static const struct {
        liberty liberty;
        const char *macro;
    } macros[] = {{MAY_REASSOCIATE, "__ASSOCIATIVE_MATH__"},
                  {MAY_USE_RECIPROCALS, "__RECIPROCAL_MATH__"},
                  {MAY_LOSE_SIGNED_ZEROS, "__NO_SIGNED_ZEROS__"},
                  {MAY_LOSE_TRAPS, "__NO_TRAPPING_MATH__"}};
    for (size_t i = 0; i < sizeof macros / sizeof *macros; i++) {
        if (liberties & macros[i].liberty)
            redefine(line, macros[i].macro, "1");
    }
}

static void define_arithmetic(const command *command, const language *language, words *line)
{
    const machine *machine = &command->machine;
    bool has_fpu = command_switch(command, "-msoft-float") != YES;
    bool has_doubles = has_fpu && command_switch(command, "-msingle-float") != YES;
    unsigned liberties = command->meaning.liberties;
    unsigned conforming = MAY_LOSE_TRAPS | MAY_LIMIT_COMPLEX | (command_is_gnu(command, language) ? MAY_CONTRACT : 0);
    /* 1 stands for IEEE 754-1985, and 2 for its revision of 2008. */
    const char *conformance = !has_doubles || liberties & ~conforming ? "0" : machine->has_2008_nans ? "2" : "1";
    redefine(line, "__GCC_IEC_559", conformance);
    redefine(line, "__GCC_IEC_559_COMPLEX", liberties & MAY_LIMIT_COMPLEX ? "0" : conformance);
    define_liberties(liberties, line);
    redefine(line, "__FLOAT_WORD_ORDER__", machine->big_endian ? "__ORDER_BIG_ENDIAN__" : "__ORDER_LITTLE_ENDIAN__");
    WORDS_ADD(line, "-D__FLT_IS_IEC_60559__=2", "-D__DBL_IS_IEC_60559__=2", "-D__LDBL_IS_IEC_60559__=2");
    words_add(line, command->meaning.follows_rounding_mode ? "-D__ROUNDING_MATH__" : NULL);
    bool fuses = machine->cpu.release == 6;
    words_add(line, fuses && has_fpu ? "-D__FP_FAST_FMAF" : NULL);
    words_add(line, fuses && has_doubles ? "-D__FP_FAST_FMA" : NULL);
    words_add(line, fuses && has_doubles && !machine_has_quad_floats(machine) ? "-D__FP_FAST_FMAL" : NULL);
}

/* Without ll and sc, every atomic operation is a call of libatomic. */
static void define_atomics(const command *command, words *line)
{
    const machine *machine = &command->machine;
    bool has_linked_load = (machine->cpu.level > 1 && !cc_matches(machine->cpu.name, "r5900")) ||
                           (machine->is_hosted && !machine_has_wide_registers(machine));
    if (chooses(command_switch(command, "-mllsc"), has_linked_load))
        return;
    for (unsigned size = 1; size <= 8; size *= 2)
        redefine(line, cc_format("__GCC_HAVE_SYNC_COMPARE_AND_SWAP_%u", size), NULL);
    words types = words_split("BOOL CHAR CHAR16_T CHAR32_T WCHAR_T SHORT INT LONG LLONG POINTER", " ");
    for (size_t i = 0; i < types.count; i++) {
        redefine(line, cc_format("__GCC_ATOMIC_%s_LOCK_FREE", types.items[i]), "1");
        redefine(line, cc_format("__CLANG_ATOMIC_%s_LOCK_FREE", types.items[i]), "1");
    }
}

/* Assembly tests __PIC__ to learn whether calls go through $t9, which they do in any code with abicalls but no PLT. */
static void define_addressing(const command *command, words *line)
{
    const machine *machine = &command->machine;
    const char *flag = command->machine_flags.pic;
    bool has_plt = !machine->pic && command_switch(command, "-mplt") == YES &&
                   (!machine_has_wide_pointers(machine) || command_switch(command, "-msym32") == YES);
    const char *pic = !machine->abicalls || has_plt ? NULL : "1";
    const char *pie = !machine->pic || machine->is_for_library ? NULL : flag && strcmp(flag, "-fpie") == 0 ? "1" : "2";
    redefine(line, "__PIC__", pic);
    redefine(line, "__pic__", pic);
    redefine(line, "__PIE__", pie);
    redefine(line, "__pie__", pie);
}

void macros_define(const command *command, const language *language, words *line)
{
    const machine *machine = &command->machine;
    if (command->omits_macros)
        return;
    /* In assembly, -std= means nothing to GCC, but -ansi removes the macros whose names lack an underscore. */
    bool is_gnu = language->kind == MACRO_ASSEMBLY ? !command->is_ansi : command_is_gnu(command, language);
    if (language->kind == MACRO_ASSEMBLY && !is_gnu)
        WORDS_ADD(line, "-Umips", "-Ulinux", "-Uunix", "-UMIPSEB", "-UMIPSEL");
    define_architecture(machine, line);
    define_types(command, language, line);
    define_arithmetic(command, language, line);
    define_atomics(command, line);
    define_addressing(command, line);
    /* In C, a pedantic clang would warn of this very definition. */
    if (language->kind == MACRO_ASSEMBLY || !command->is_pedantic)
        redefine(line, "__REGISTER_PREFIX__", "$");
    if (command->stack_protector && cc_matches(command->stack_protector, "*-strong"))
        redefine(line, "__SSP_STRONG__", "3");
    if (command->stack_protector && cc_matches(command->stack_protector, "*-all"))
        redefine(line, "__SSP_ALL__", "2");
    if (command->stack_protector && cc_matches(command->stack_protector, "*-explicit"))
        redefine(line, "__SSP_EXPLICIT__", "4");
    if (machine->is_hosted && machine->defaults.libc != HILO_GLIBC)
        redefine(line, "__gnu_linux__", NULL);
    if (machine_is_o64(machine))
        define_o64(line);
    words_add(line, cc_matches(machine->triple, "mips64r5900*-ps2-elf") ? "-D__ps2sdk__" : NULL);
    define_builtins(machine, line);
    if (command->is_freestanding && language->kind == SOURCE && !language->is_cxx && !command->is_pedantic)
        define_string_length(line);
    if (language->kind != MACRO_ASSEMBLY && !machine->has_2008_nans)
        define_signalling_nans(line);
    define_processor("_MIPS_ARCH", machine->cpu.name, line);
    define_processor("_MIPS_TUNE", machine->tune.name, line);
    define_traditional(is_gnu, machine_has_wide_registers(machine) ? "R4000" : "R3000", line);
    if (language->is_cxx)
        WORDS_ADD(line, "-D_LANGUAGE_C_PLUS_PLUS", "-D__LANGUAGE_C_PLUS_PLUS", "-D__LANGUAGE_C_PLUS_PLUS__");
    else
        define_traditional(is_gnu, language->kind == MACRO_ASSEMBLY ? "LANGUAGE_ASSEMBLY" : "LANGUAGE_C", line);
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
