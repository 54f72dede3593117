/* Settles the processor, ABI and addressing from the triple and the flags, and says so in each stage's spelling.
 *
 * Every stage is told everything, since clang, GNU as and GCC have different defaults. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cc.h"

static hilo_triple parse_triple(const char *text)
{
    if (!text)
        cc_fail("no target: give --target=TRIPLE, such as mipsel-linux-gnu, or use a link named TRIPLE-cc");
    hilo_context *context = hilo_context_create(NULL);
    hilo_triple triple;
    if (!hilo_triple_parse(context, text, &triple))
        exit(tool_library_error(context));
    hilo_context_destroy(context);
    return triple;
}

static hilo_abi find_abi(const char *name)
{
    hilo_context *context = hilo_context_create(NULL);
    hilo_abi abi;
    if (!hilo_abi_find(context, name, &abi))
        exit(tool_library_error(context));
    hilo_context_destroy(context);
    return abi;
}

static hilo_cpu find_cpu(const machine *self, const char *name)
{
    const char *oldest = machine_has_wide_registers(self) ? "mips3" : "mips1";
    hilo_cpu cpu;
    if (hilo_cpu_find(strcmp(name, "from-abi") != 0 ? name : oldest, &cpu))
        return cpu;
    if (strcasecmp(name, "allegrex") == 0)
        cc_fail("the PSP's Allegrex is not supported; use the kit's GCC, or --target=mipsel-sony-psp for o32");
    cc_fail("unknown processor '%s'", name);
}

/* A triple's architecture takes the width of the ABI, and release 2 stands in where the triple names none. */
static const char *default_cpu(const machine *self)
{
    hilo_cpu named = find_cpu(self, self->defaults.cpu ? self->defaults.cpu : "mips32r2");
    if (strcmp(named.name, "mips1") == 0)
        return "from-abi";
    if (!cc_matches(named.name, "mips32* mips64*"))
        return named.name;
    return cc_format("mips%u%s", 8 * self->abi.register_size, named.name + strlen("mips32"));
}

static hilo_cpu choose_cpu(const machine *self, const machine_flags *flags)
{
    hilo_cpu cpu = find_cpu(self, flags->cpu ? flags->cpu : flags->level ? flags->level + 1 : default_cpu(self));
    if (flags->level && strcmp(flags->level + 1, cpu.architecture) != 0)
        cc_fail("'%s' conflicts with the processor %s, which is %s", flags->level, cpu.name, cpu.architecture);
    if (machine_has_wide_registers(self) && (cpu.level < 3 || cpu.level == 32))
        cc_fail("-mabi=%s needs a 64-bit processor, which %s is not", self->abi.name, cpu.name);
    return cpu;
}

/* GCC also has a variant of o64 with 64-bit pointers, which hilo lacks. */
static void check_widths(const machine *self, const machine_flags *flags)
{
    if (flags->registers && cc_matches(flags->registers, "*64") != machine_has_wide_registers(self))
        cc_fail("'%s' conflicts with -mabi=%s", flags->registers, self->abi.name);
    if (flags->long_width && cc_matches(flags->long_width, "*64") != machine_has_wide_pointers(self))
        cc_fail("'%s' conflicts with -mabi=%s", flags->long_width, self->abi.name);
}

static bool has_switch(const command *command, const char *word)
{
    return command_switch(command, word) == YES;
}

static void choose_extensions(command *command)
{
    machine *self = &command->machine;
    if (self->cpu.dsp_revision && !has_switch(command, "-mno-dsp"))
        command_default(command, "-mdsp");
    if (self->cpu.dsp_revision > 1 && !has_switch(command, "-mno-dsp"))
        command_default(command, "-mdspr2");
    if (self->cpu.has_msa)
        command_default(command, "-mmsa");
    self->has_msa = has_switch(command, "-mmsa");
    self->is_compressed = has_switch(command, "-mips16") || has_switch(command, "-mmicromips");
}

static void choose_floats(command *command)
{
    machine *self = &command->machine;
    if (self->defaults.is_soft_float)
        command_default(command, "-msoft-float");
    bool is_soft = has_switch(command, "-msoft-float");
    if ((self->cpu.is_single_float || self->defaults.is_single_float) && !is_soft)
        command_default(command, "-msingle-float");
    if (self->cpu.has_2008_nans && self->cpu.release < 6 && !is_soft)
        command_default(command, "-mnan=2008");
    self->has_2008_nans = self->cpu.release == 6 || has_switch(command, "-mnan=2008");
    if (machine_has_wide_registers(self))
        return;
    bool is_double = !is_soft && !has_switch(command, "-msingle-float");
    /* Debian's GCC for release 2 keeps to FPXX whatever the processor. */
    bool is_fp64 = self->cpu.release == 6 && !(self->is_debian && is_double && !self->defaults.cpu);
    if (is_fp64 || self->has_msa)
        command_default(command, "-mfp64");
    else /* FPXX links with whichever mode a distribution has. */
        command_default(command, self->is_hosted && is_double && self->cpu.level > 1 ? "-mfpxx" : "-mfp32");
}

static void choose_addressing(command *command)
{
    machine *self = &command->machine;
    /* Debian's GCC makes position-independent executables by default, and then ignores -mplt. */
    bool is_fixed = has_switch(command, "-mno-shared") || (!self->is_debian && has_switch(command, "-mplt"));
    const char *flag = command->machine_flags.pic;
    choice wants_pic = !flag ? UNSAID : cc_matches(flag, "-fno-*") ? NO : YES;
    command_default(command, self->is_hosted || wants_pic == YES ? "-mabicalls" : "-mno-abicalls");
    self->abicalls = has_switch(command, "-mabicalls");
    self->pic = chooses(wants_pic, self->is_hosted && self->abicalls && !is_fixed);
    self->is_for_library = flag && cc_matches(flag, "-fpic -fPIC");
    if (self->pic && !self->abicalls)
        cc_fail("position-independent code needs -mabicalls");
}

/* What Debian's compilers do unasked, so that their programs also run on Loongson 3.  That processor fuses madd.fmt,
 * gets the addresses of indexed FP accesses wrong in o32 code, and needs barriers around ll and sc. */
static void choose_debian_defaults(command *command)
{
    const machine *self = &command->machine;
    if (!self->is_debian || self->defaults.cpu)
        return;
    if (strcmp(self->defaults.abi, "32") == 0)
        command_default(command, "-mno-lxc1-sxc1");
    if (!self->defaults.is_big_endian) {
        command_default(command, "-mno-madd4");
        command_default(command, "-mfix-loongson3-llsc");
    }
}

void machine_resolve(command *command, const char *linked_triple)
{
    const machine_flags *flags = &command->machine_flags;
    machine *self = &command->machine;
    self->triple = flags->triple ? flags->triple : linked_triple;
    self->defaults = parse_triple(self->triple);
    self->is_hosted = self->defaults.is_hosted;
    self->is_debian = cc_matches(self->triple + strcspn(self->triple, "-"), "-linux-gnu* -unknown-linux-gnu*");
    kit_adopt_defaults(command);
    self->big_endian = chooses(flags->big_endian, self->defaults.is_big_endian);
    self->abi = find_abi(flags->abi ? flags->abi : self->defaults.abi);
    if (self->defaults.has_short_long_double)
        self->abi.long_double_size = 8;
    self->cpu = choose_cpu(self, flags);
    self->tune = flags->tune ? find_cpu(self, flags->tune) : self->cpu;
    check_widths(self, flags);
    choose_extensions(command);
    choose_floats(command);
    choose_addressing(command);
    choose_debian_defaults(command);
}

/* clang knows fewer spellings of the triple's processor than GCC does. */
static const char *llvm_triple(const machine *self)
{
    bool is_wide = strcmp(self->defaults.abi, "32") != 0;
    bool is_release6 = self->defaults.cpu && find_cpu(self, self->defaults.cpu).release == 6;
    const char *width = is_release6 ? (is_wide ? "isa64r6" : "isa32r6") : is_wide ? "64" : "";
    const char *rest = self->triple + strcspn(self->triple, "-");
    /* It lacks uClibc and, before version 19, the suffix for soft float.  Neither changes the IR. */
    if (self->defaults.libc == HILO_UCLIBC || (self->is_hosted && self->defaults.is_soft_float))
        rest = cc_format("%.*s-%s", (int)(strrchr(rest, '-') - rest), rest,
                         self->defaults.libc == HILO_MUSL ? "musl" : "gnu");
    /* clang ignores the vendor, so that field can tell the back end which ABI the IR is really for. */
    if (machine_is_o64(self))
        rest = cc_format("-abio64%s", strstr(rest, "-linux") ? strstr(rest, "-linux") : "-elf");
    return cc_format("mips%s%s%s", width, self->defaults.is_big_endian ? "" : "el", rest);
}

static const char *small_data_flag(const command *command)
{
    const char *limit = command->machine_flags.small_data_limit;
    return cc_format("-G%s", limit                                                                    ? limit
                             : command->machine.defaults.has_small_data && !command->machine.abicalls ? "8"
                                                                                                      : "0");
}

const char *machine_front_end_cpu(const machine *self)
{
    const hilo_cpu *cpu = &self->cpu;
    /* clang warns of MSA before release 5, though Loongson and Ingenic have it. */
    if (self->has_msa && (cpu->release == 2 || cpu->release == 3))
        return cc_format("mips%ur5", cpu->level);
    if (cc_matches(cpu->name, "octeon*"))
        return strcmp(cpu->name, "octeon") == 0 ? "octeon" : "octeon+";
    /* It warns of MIPS I and aborts on MIPS V, even when it only writes IR.  That of their neighbours is the same. */
    return cpu->level == 1 ? "mips2" : cpu->level == 5 ? "mips4" : cpu->architecture;
}

static void describe_to_front_end(const command *command, words *line)
{
    const machine *self = &command->machine;
    const char *cpu = machine_front_end_cpu(self);
    WORDS_ADD(line, cc_format("--target=%s", llvm_triple(self)), cc_format("-march=%s", cpu));
    /* `new` aligns as malloc does, which is to the largest type. */
    if (machine_has_wide_registers(self) && !machine_has_quad_floats(self))
        WORDS_ADD(line, "-Xclang", "-mlong-double-64", "-fnew-alignment=8");
    /* Unlike GCC, clang lets -mnan=2008 imply -mabs=2008. */
    if (self->cpu.release < 6 && self->has_2008_nans)
        words_add(line, "-mabs=legacy");
    /* For any system but Linux, clang would keep a frame pointer even when it optimises. */
    if (command_optimises(command))
        words_add(line, "-fomit-frame-pointer");
    instruments_describe(&command->instruments, line);
    /* clang insists on position-independent code for n64 with abicalls. */
    bool is_relocatable = self->pic || (self->abicalls && machine_has_wide_pointers(self));
    words_add(line, self->abicalls ? NULL : "-mno-abicalls");
    words_add(line, self->is_for_library ? "-fPIC" : is_relocatable ? "-fPIE" : "-fno-pic");
    words_add(line, self->defaults.libc == HILO_UCLIBC ? "-muclibc" : NULL);
}

/* `if_unsaid` goes before the flags that the user has not given. */
static void describe_to_back_end(const command *command, const char *if_unsaid, words *line)
{
    const machine *self = &command->machine;
    const machine_flags *flags = &command->machine_flags;
    words_add(line, cc_format("%s-mcpu=%s", flags->cpu || flags->level ? "" : if_unsaid, self->cpu.name));
    words_add(line, flags->tune ? cc_format("-mtune=%s", self->tune.name) : NULL);
    words_add(line, small_data_flag(command));
    words_add(line, self->pic ? "-relocation-model=pic" : "-relocation-model=static");
}

static void describe_to_assembler(const command *command, words *line)
{
    const machine *self = &command->machine;
    WORDS_ADD(line, cc_format("-march=%s", self->cpu.name), small_data_flag(command));
    if (self->abicalls)
        words_add(line, !self->pic && has_switch(command, "-mplt") ? "-call_nonpic" : "-KPIC");
    if (self->abicalls && !self->pic)
        words_add(line, "-mno-shared");
}

void machine_describe(const command *command, stage stage, words *line)
{
    const machine *self = &command->machine;
    const char *abi = stage == FRONT_END && machine_is_o64(self) ? "n32" : self->abi.name;
    if (stage != BACK_END)
        WORDS_ADD(line, self->big_endian ? "-EB" : "-EL", cc_format("-mabi=%s", abi));
    if (stage == FRONT_END)
        describe_to_front_end(command, line);
    else if (stage == BACK_END)
        describe_to_back_end(command, "", line);
    else if (stage == ASSEMBLER)
        describe_to_assembler(command, line);
}

void machine_describe_for_ir(const command *command, words *line)
{
    const machine *self = &command->machine;
    WORDS_ADD(line,
              cc_format("-default=-mtriple=mips%s-%s", self->big_endian ? "" : "el", self->is_hosted ? "linux" : "elf"),
              cc_format("-default=-mabi=%s", self->abi.name));
    describe_to_back_end(command, "-default=", line);
    FOR_EACH_ARGUMENT (each, command) {
        /* The addressing is the link's affair, whatever the IR was made for. */
        bool yields = each->is_default && !cc_matches(each->text, "*abicalls");
        if (each->stages & BACK_END)
            words_add(line, cc_format("%s%s", yields ? "-default=" : "", each->text));
    }
}
