/* Settles the processor, ABI and addressing from the triple and the flags, and says so in each stage's spelling.
 *
 * Every stage is told everything, since clang, GNU as and GCC have different defaults. */
#include <stdlib.h>
#include <string.h>

#include "cc.h"

static const char *const abi_names[] = {[O32] = "32", [N32] = "n32", [N64] = "64"};
static const char pic_flags[] = "-fpic -fPIC -fpie -fPIE";
static const char no_pic_flags[] = "-fno-pic -fno-PIC -fno-pie -fno-PIE";

static const char *choose_triple(const command *command, const char *linked_triple)
{
    const char *triple = command_value(command, "--target=* -target");
    triple = triple ? triple : linked_triple;
    if (!triple)
        cc_fail("no target: give --target=TRIPLE, such as mipsel-linux-gnu, or use a link named TRIPLE-hilo-cc");
    if (!cc_matches(triple, "mips*"))
        cc_fail("the triple '%s' is not for MIPS", triple);
    return triple;
}

static abi choose_abi(const command *command, const char *triple, const char *processor)
{
    const char *name = command_value(command, "-mabi=*");
    if (!name) {
        bool is_wide = cc_matches(processor, "mips64* mipsisa64*");
        return cc_matches(triple, "*abin32 mipsn32* mips64r5900*") ? N32 : is_wide ? N64 : O32;
    }
    if (!cc_matches(name, "32 o32 n32 64 n64"))
        cc_fail("the ABI '%s' is not supported; the choices are 32, n32 and 64", name);
    return cc_matches(name, "*64") ? N64 : *name == 'n' ? N32 : O32;
}

static hilo_cpu find_cpu(const char *name, abi abi)
{
    hilo_cpu cpu;
    if (!hilo_cpu_find(strcmp(name, "from-abi") != 0 ? name : abi == O32 ? "mips1" : "mips3", &cpu))
        cc_fail("unknown processor '%s'", name);
    return cpu;
}

static const char *default_cpu(const char *processor, abi abi)
{
    if (strstr(processor, "r5900"))
        return "r5900";
    return cc_format("mips%dr%d", abi != O32 ? 64 : 32, strstr(processor, "r6") ? 6 : 2);
}

static hilo_cpu choose_cpu(const command *command, const char *processor, abi abi)
{
    const char *name = command_value(command, "-march=*");
    const argument *level = command_last(command, "-mips[1-5] -mips32* -mips64*");
    hilo_cpu cpu = find_cpu(name ? name : level ? level->text + 1 : default_cpu(processor, abi), abi);
    if (level && strcmp(level->text + 1, cpu.architecture) != 0)
        cc_fail("'%s' conflicts with the processor %s, which is %s", level->text, cpu.name, cpu.architecture);
    if (abi != O32 && (cpu.level < 3 || cpu.level == 32))
        cc_fail("-mabi=%s needs a 64-bit processor, which %s is not", abi_names[abi], cpu.name);
    return cpu;
}

/* Only o64 and EABI let these differ from the ABI. */
static void check_widths(const command *command, abi abi)
{
    const argument *registers = command_last(command, "-mgp32 -mgp64");
    const argument *longs = command_last(command, "-mlong32 -mlong64");
    if (registers && cc_matches(registers->text, "*64") != (abi != O32))
        cc_fail("'%s' conflicts with -mabi=%s", registers->text, abi_names[abi]);
    if (longs && cc_matches(longs->text, "*64") != (abi == N64))
        cc_fail("'%s' conflicts with -mabi=%s", longs->text, abi_names[abi]);
}

static void choose_floats(machine *self, const command *command)
{
    if (self->cpu.is_single_float && !command_last(command, "-m*-float"))
        words_add(&self->flags, "-msingle-float");
    bool is_double = command_chooses(command, "-mhard-float", "-msoft-float", true) &&
                     command_chooses(command, "-mdouble-float", "-msingle-float", !self->cpu.is_single_float);
    if (self->cpu.has_2008_nans && self->cpu.release < 6 && !command_last(command, "-mnan=* -msoft-float"))
        words_add(&self->flags, "-mnan=2008");
    /* Debian's GCC for release 2 keeps to FPXX whatever the processor. */
    bool is_fp64 = self->cpu.release == 6 && !(self->is_debian && is_double && !strstr(self->triple, "r6"));
    const argument *mode = command_last(command, "-mfp32 -mfpxx -mfp64");
    if (mode)
        words_add(&self->flags, mode->text);
    else if (self->abi != O32)
        return;
    else if (is_fp64 || self->has_msa)
        words_add(&self->flags, "-mfp64");
    else /* FPXX links with whichever mode a distribution has. */
        words_add(&self->flags, self->is_hosted && is_double && self->cpu.level > 1 ? "-mfpxx" : "-mfp32");
}

static void choose_addressing(machine *self, const command *command)
{
    /* Debian's GCC makes position-independent executables by default, and then ignores -mplt. */
    bool is_fixed = command_chooses(command, "-mno-shared", "-mshared", false) ||
                    (!self->is_debian && command_chooses(command, "-mplt", "-mno-plt", false));
    bool wants_pic = command_chooses(command, pic_flags, no_pic_flags, false);
    self->abicalls = command_chooses(command, "-mabicalls", "-mno-abicalls", self->is_hosted || wants_pic);
    self->pic = command_chooses(command, pic_flags, no_pic_flags, self->is_hosted && self->abicalls && !is_fixed);
    if (self->pic && !self->abicalls)
        cc_fail("position-independent code needs -mabicalls");
}

machine machine_resolve(const command *command, const char *linked_triple)
{
    machine self = {.triple = choose_triple(command, linked_triple)};
    const char *processor = words_split(self.triple, "-").items[0];
    const char *tune = command_value(command, "-mtune=*");
    self.big_endian = command_chooses(command, "-EB -meb", "-EL -mel", !cc_matches(processor, "*el"));
    self.is_hosted = cc_matches(self.triple, "*-linux* *bsd*");
    self.is_debian = cc_matches(self.triple + strlen(processor), "-linux-gnu* -unknown-linux-gnu*");
    self.abi = choose_abi(command, self.triple, processor);
    self.cpu = choose_cpu(command, processor, self.abi);
    self.tune = tune ? find_cpu(tune, self.abi) : self.cpu;
    self.has_msa = command_chooses(command, "-mmsa", "-mno-msa", self.cpu.has_msa);
    check_widths(command, self.abi);
    choose_floats(&self, command);
    choose_addressing(&self, command);
    if (self.cpu.dsp_revision && !command_last(command, "-mno-dsp"))
        words_add(&self.flags, self.cpu.dsp_revision > 1 ? "-mdspr2" : "-mdsp");
    if (self.has_msa)
        words_add(&self.flags, "-mmsa");
    return self;
}

/* clang knows fewer spellings of the triple's processor than GCC does. */
static const char *llvm_triple(const machine *self)
{
    const char *rest = self->triple + strcspn(self->triple, "-");
    bool is_wide = cc_matches(self->triple, "mips64* mipsisa64* mipsn32*");
    const char *format = cc_matches(self->triple, "mipsisa??r6*") ? (is_wide ? "isa64r6" : "isa32r6")
                         : is_wide                                ? "64"
                                                                  : "";
    bool little = cc_matches(cc_format("%.*s", (int)(rest - self->triple), self->triple), "*el");
    return cc_format("mips%s%s%s", format, little ? "el" : "", rest);
}

static const char *small_data_flag(const command *command)
{
    const char *limit = command_value(command, "-G");
    return cc_format("-G%s", limit ? limit : command->machine.is_hosted || command->machine.abicalls ? "0" : "8");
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
    /* Unlike GCC, clang lets -mnan=2008 imply -mabs=2008. */
    if (self->cpu.release < 6 && (command_last(command, "-mnan=2008") || self->cpu.has_2008_nans))
        words_add(line, "-mabs=legacy");
    /* For any system but Linux, clang would keep a frame pointer even when it optimises. */
    if (command_chooses(command, "-O -O[1-9sgzf]*", "-O0", false) && !command_last(command, "-pg"))
        words_add(line, "-fomit-frame-pointer");
    WORDS_ADD(line, self->abicalls ? NULL : "-mno-abicalls", self->pic ? "-fPIE" : "-fno-pic");
}

static void describe_to_back_end(const command *command, words *line)
{
    const machine *self = &command->machine;
    WORDS_ADD(line, cc_format("-mcpu=%s", self->cpu.name), cc_format("-mtune=%s", self->tune.name));
    WORDS_ADD(line, self->abicalls ? "-mabicalls" : "-mno-abicalls", small_data_flag(command));
    words_add(line, self->pic ? "-relocation-model=pic" : "-relocation-model=static");
}

static void describe_to_assembler(const command *command, words *line)
{
    const machine *self = &command->machine;
    WORDS_ADD(line, cc_format("-march=%s", self->cpu.name), small_data_flag(command));
    if (command_chooses(command, "-mxgot", "-mno-xgot", false))
        words_add(line, "-xgot");
    /* The assembler has its own spelling for switching these two off. */
    if (command_last(command, "-mips3d -mno-mips3d"))
        words_add(line, command_chooses(command, "-mips3d", "-mno-mips3d", false) ? "-mips3d" : "-no-mips3d");
    if (command_last(command, "-mdmx -mno-mdmx"))
        words_add(line, command_chooses(command, "-mdmx", "-mno-mdmx", false) ? "-mdmx" : "-no-mdmx");
    if (self->abicalls)
        words_add(line, !self->pic && command_chooses(command, "-mplt", "-mno-plt", false) ? "-call_nonpic" : "-KPIC");
    if (self->abicalls && !self->pic)
        words_add(line, "-mno-shared");
}

void machine_describe(const command *command, stage stage, words *line)
{
    const machine *self = &command->machine;
    if (stage != BACK_END)
        WORDS_ADD(line, self->big_endian ? "-EB" : "-EL", cc_format("-mabi=%s", abi_names[self->abi]));
    if (stage == FRONT_END)
        describe_to_front_end(command, line);
    else if (stage == BACK_END)
        describe_to_back_end(command, line);
    else if (stage == ASSEMBLER)
        describe_to_assembler(command, line);
    if (stage != LINKER)
        words_extend(line, self->flags);
}
