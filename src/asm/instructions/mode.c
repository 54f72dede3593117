/* Interprets the words of `.set` and `.module` and their flags, and derives the machine, the encoding and the hazards
 * from the resulting mode. */
#include "asm/instructions/instruction.h"
#include "asm/instructions/memo.h"
#include "obj/description.h"

enum { NEEDING_WIDE_FPRS = ASE_MIPS3D | ASE_MDMX | ASE_MSA };

static const struct {
    const char *name;
    uint32_t adds, removes;
} extensions[] = {
    {"dsp", ASE_DSP, ASE_DSP | ASE_DSPR2 | ASE_DSPR3},
    {"dspr2", ASE_DSP | ASE_DSPR2, ASE_DSP | ASE_DSPR2 | ASE_DSPR3},
    {"dspr3", ASE_DSP | ASE_DSPR2 | ASE_DSPR3, ASE_DSP | ASE_DSPR2 | ASE_DSPR3},
    {"eva", ASE_EVA, ASE_EVA},
    {"mcu", ASE_MCU, ASE_MCU},
    {"mdmx", ASE_MDMX, ASE_MDMX},
    {"mips3d", ASE_MIPS3D, ASE_MIPS3D},
    {"mt", ASE_MT, ASE_MT},
    {"smartmips", ASE_SMARTMIPS, ASE_SMARTMIPS},
    {"virt", ASE_VIRT, ASE_VIRT},
    {"msa", ASE_MSA, ASE_MSA},
    {"xpa", ASE_XPA, ASE_XPA},
    {"mips16e2", ASE_MIPS16E2, ASE_MIPS16E2},
    {"crc", ASE_CRC, ASE_CRC},
    {"ginv", ASE_GINV, ASE_GINV},
    {"loongson-mmi", ASE_LOONGSON_MMI, ASE_LOONGSON_MMI},
    {"loongson-cam", ASE_LOONGSON_CAM, ASE_LOONGSON_CAM},
    {"loongson-ext", ASE_LOONGSON_EXT, ASE_LOONGSON_EXT | ASE_LOONGSON_EXT2},
    {"loongson-ext2", ASE_LOONGSON_EXT | ASE_LOONGSON_EXT2, ASE_LOONGSON_EXT | ASE_LOONGSON_EXT2},
};

static const struct {
    const char *on, *off;
    size_t offset;
} switches[] = {
    {"nomacro", "macro", offsetof(asm_mode, no_macros)},
    {"mips16", "nomips16", offsetof(asm_mode, mips16)},
    {"micromips", "nomicromips", offsetof(asm_mode, micromips)},
    {"MIPS-16", "noMIPS-16", offsetof(asm_mode, mips16)},
    {"softfloat", "hardfloat", offsetof(asm_mode, soft_float)},
    {"singlefloat", "doublefloat", offsetof(asm_mode, single_float)},
    {"sym32", "nosym32", offsetof(asm_mode, sym32)},
    {"insn32", "noinsn32", offsetof(asm_mode, insn32)},
    {"noautoextend", "autoextend", offsetof(asm_mode, no_auto_extend)},
    {"nomove", "move", offsetof(asm_mode, no_moves)},
    {"volatile", "novolatile", offsetof(asm_mode, no_moves)},
};

static bool set_extension(asm_mode *mode, asm_name name)
{
    bool off = asm_strip_prefix(&name, "no");
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (asm_name_is(name, extensions[i].name)) {
            mode->extensions = (mode->extensions & ~extensions[i].removes) | (off ? 0 : extensions[i].adds);
            mode->chosen_extensions |= extensions[i].removes;
            return true;
        }
    }
    return false;
}

bool asm_set_mode_cpu(asm_mode *mode, asm_name name)
{
    char text[32] = "";
    if (!asm_strip_prefix(&name, "arch=") && (name.length < 5 || memcmp(name.text, "mips", 4) != 0))
        return false;
    memcpy(text, name.text, MIN(name.length, sizeof text - 1));
    const cpu_info *cpu = cpu_find(text);
    mode->cpu = cpu ? cpu : mode->cpu;
    return cpu;
}

static bool set_register_use(asm_mode *mode, asm_name name)
{
    if (asm_name_is(name, "at") || asm_name_is(name, "noat")) {
        mode->at = name.length == 2 ? REG_AT : REG_ZERO;
    } else if (asm_name_is(name, "oddspreg") || asm_name_is(name, "nooddspreg")) {
        mode->odd_singles = name.text[0] == 'o' ? CHOICE_YES : CHOICE_NO;
    } else if (asm_name_is(name, "gp=32") || asm_name_is(name, "gp=64")) {
        mode->wide_gprs = name.text[3] == '6' ? CHOICE_YES : CHOICE_NO;
    } else if (asm_name_is(name, "fp=32") || asm_name_is(name, "fp=xx") || asm_name_is(name, "fp=64")) {
        mode->fpr_mode = name.text[3] == '3' ? FPR_32 : name.text[3] == 'x' ? FPR_XX : FPR_64;
        mode->has_fpr_mode = true;
    } else {
        return false;
    }
    return true;
}

bool asm_set_mode_option(asm_mode *mode, asm_name name)
{
    if (set_register_use(mode, name))
        return true;
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        bool on = asm_name_is(name, switches[i].on);
        if (on || asm_name_is(name, switches[i].off)) {
            *(bool *)((char *)mode + switches[i].offset) = on;
            return true;
        }
    }
    return set_extension(mode, name) || asm_set_mode_cpu(mode, name) || asm_name_is(name, "bopt") ||
           asm_name_is(name, "nobopt");
}

static bool has_wide_fprs(const cpu_info *cpu)
{
    return architecture_is_64_bit(cpu->architecture) || architecture_release(cpu->architecture) >= 2;
}

fpr_mode asm_fpr_mode(const assembler *as)
{
    return as->mode.fpr_mode == FPR_64 && !has_wide_fprs(as->mode.cpu) ? FPR_32 : as->mode.fpr_mode;
}

bool asm_has_odd_singles(const asm_mode *mode)
{
    bool in_cpu = architecture_release(mode->cpu->architecture) || mode->cpu->family == FAMILY_R5900;
    return (in_cpu || mode->fpr_mode == FPR_64) && mode->odd_singles == CHOICE_YES;
}

const char *asm_check_mode(const asm_options *options, const asm_mode *mode)
{
    const cpu_info *cpu = mode->cpu;
    if (mode->wide_gprs == CHOICE_YES && !architecture_is_64_bit(cpu->architecture))
        return "64-bit general registers need a 64-bit processor";
    if (mode->fpr_mode == FPR_XX && (cpu->architecture == ARCH_MIPS1 || cpu->family == FAMILY_R5900))
        return "fp=xx needs a processor that has ldc1 and sdc1";
    if (mode->fpr_mode == FPR_XX && mode->single_float)
        return "fp=xx needs double precision";
    if (mode->fpr_mode == FPR_64 && !has_wide_fprs(cpu))
        return "fp=64 needs a 64-bit FPU";
    if (mode->fpr_mode == FPR_32 && asm_is_release6(mode) && !mode->single_float)
        return "release 6 has no fp=32";
    if (mode->odd_singles == CHOICE_NO && !options->abi->has_fpr_modes)
        return "nooddspreg needs a 32-bit ABI";
    if (mode->mips16 && mode->micromips)
        return "MIPS16 and microMIPS exclude each other";
    if (asm_is_release6(mode) && (mode->mips16 || mode->micromips))
        return "compressed code is not supported in release 6";
    if (asm_is_release6(mode) && options->relax_branches)
        return "branch relaxation is not supported in release 6";
    return NULL;
}

static const char *settle_options(asm_options *options)
{
    asm_mode *mode = &options->mode;
    architecture architecture = mode->cpu->architecture;
    bool may_be_wide = abi_has_wide_registers(options->abi) || options->abi->follows_processor;
    if (!mode->wide_gprs)
        mode->wide_gprs = may_be_wide && architecture_is_64_bit(architecture) ? CHOICE_YES : CHOICE_NO;
    bool wide = mode->wide_gprs == CHOICE_YES;
    if (!mode->has_fpr_mode) {
        bool wants_wide =
            wide || asm_is_release6(mode) || (mode->extensions & NEEDING_WIDE_FPRS && has_wide_fprs(mode->cpu));
        mode->fpr_mode = wants_wide ? FPR_64 : FPR_32;
    }
    if (!mode->odd_singles)
        mode->odd_singles = mode->fpr_mode == FPR_XX && !abi_has_wide_registers(options->abi) ? CHOICE_NO : CHOICE_YES;
    mode->chosen_extensions |= mode->fpr_mode == FPR_64 ? 0 : NEEDING_WIDE_FPRS;
    mode->extensions |= mode->cpu->extensions & ~mode->chosen_extensions;
    if (!options->nan2008)
        options->nan2008 = asm_is_release6(mode) ? CHOICE_YES : CHOICE_NO;

    if (options->nan2008 == CHOICE_NO && asm_is_release6(mode))
        return "release 6 has no legacy NaNs";
    if (options->traps && architecture == ARCH_MIPS1)
        return "MIPS I has no traps";
    if (!options->abi->follows_processor && wide != abi_has_wide_registers(options->abi))
        return wide ? "a 32-bit ABI cannot have 64-bit general registers"
                    : "a 64-bit ABI needs 64-bit general registers";
    return asm_check_mode(options, mode);
}

static uint32_t hazards_of(const assembler *as)
{
    enum {
        GAPS = WORKAROUND_24K | WORKAROUND_RM7000_HI_LO | WORKAROUND_RM7000_MULTIPLY | WORKAROUND_VR4120 |
               WORKAROUND_VR4130
    };
    const cpu_info *cpu = as->mode.cpu;
    cpu_family family = cpu->family;
    if (as->mode.micromips)
        return 0;
    uint32_t hazards =
        (as->options.workarounds & GAPS ? HAZARD_ERRATA : 0) | (asm_is_release6(&as->mode) ? HAZARD_FORBIDDEN_SLOT : 0);
    if (architecture_release(cpu->architecture))
        return hazards;
    if (family != FAMILY_R4010 && family != FAMILY_R5900 && family != FAMILY_R10000 && family != FAMILY_RM7000 &&
        family != FAMILY_VR5500)
        hazards |= HAZARD_HI_LO;
    if (cpu->architecture <= ARCH_MIPS3 && strcmp(cpu->name, "vr4300") != 0)
        hazards |= HAZARD_COPROCESSOR_MOVE;
    if (cpu->architecture == ARCH_MIPS1)
        hazards |= HAZARD_COPROCESSOR_LOAD | (family == FAMILY_R3900 ? 0 : HAZARD_LOAD);
    return hazards;
}

void asm_apply_mode(assembler *as)
{
    const asm_mode *mode = &as->mode;
    asm_memo_forget(as);
    as->machine = isa_machine(mode->cpu->architecture, mode->cpu->family, mode->extensions, asm_float_abi(mode));
    as->encoding = mode->mips16 ? ENCODING_MIPS16 : mode->micromips ? ENCODING_MICROMIPS : ENCODING_STANDARD;
    as->hazards = hazards_of(as);
}

void asm_settle_mode(assembler *as)
{
    if (as->mode_is_settled)
        return;
    as->mode_is_settled = true;
    const char *problem = settle_options(&as->options);
    if (problem)
        asm_error(as, asm_here(as), "%s", problem);
    as->mode = as->options.mode;
    asm_apply_mode(as);
}
