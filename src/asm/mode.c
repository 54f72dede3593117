/* Modes: what `.set`, `.module` and their flags choose, and what follows from that. */
#include "asm/instruction.h"
#include "asm/memo.h"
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

/* Takes a prefix off a name, if it has it. */
static bool strip(asm_name *name, const char *prefix)
{
    size_t length = strlen(prefix);
    if (name->length < length || memcmp(name->text, prefix, length) != 0)
        return false;
    *name = (asm_name){name->text + length, name->length - length};
    return true;
}

static bool set_extension(asm_mode *mode, asm_name name)
{
    bool off = strip(&name, "no");
    for (size_t i = 0; i < COUNT_OF(extensions); i++) {
        if (asm_name_is(name, extensions[i].name)) {
            mode->extensions = (mode->extensions & ~extensions[i].removes) | (off ? 0 : extensions[i].adds);
            mode->chosen_extensions |= extensions[i].removes;
            return true;
        }
    }
    return false;
}

static bool set_cpu(asm_mode *mode, asm_name name)
{
    char text[32] = "";
    if (!strip(&name, "arch=") && (name.length < 5 || memcmp(name.text, "mips", 4) != 0))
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
    return set_extension(mode, name) || set_cpu(mode, name) || asm_name_is(name, "bopt") || asm_name_is(name, "nobopt");
}

static bool has_wide_fprs(const cpu_info *cpu)
{
    return architecture_is_64_bit(cpu->architecture) || architecture_release(cpu->architecture) >= 2;
}

static bool is_release6(const asm_mode *mode)
{
    return architecture_release(mode->cpu->architecture) == 6;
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

static const char *check_mode(const asm_options *options, const asm_mode *mode)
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
    if (mode->fpr_mode == FPR_32 && is_release6(mode) && !mode->single_float)
        return "release 6 has no fp=32";
    if (mode->odd_singles == CHOICE_NO && options->abi != ABI_O32 && options->abi != ABI_EABI)
        return "nooddspreg needs a 32-bit ABI";
    if (mode->mips16 && mode->micromips)
        return "MIPS16 and microMIPS exclude each other";
    if (is_release6(mode) && (mode->mips16 || mode->micromips))
        return "compressed code is not supported in release 6";
    if (is_release6(mode) && options->relax_branches)
        return "branch relaxation is not supported in release 6";
    return NULL;
}

static bool needs_wide_gprs(abi_kind abi)
{
    return abi == ABI_N32 || abi == ABI_N64 || abi == ABI_O64;
}

static const char *settle_options(asm_options *options)
{
    asm_mode *mode = &options->mode;
    architecture architecture = mode->cpu->architecture;
    if (!mode->wide_gprs)
        mode->wide_gprs = options->abi != ABI_O32 && architecture_is_64_bit(architecture) ? CHOICE_YES : CHOICE_NO;
    bool wide = mode->wide_gprs == CHOICE_YES;
    if (!mode->has_fpr_mode) {
        bool wants_wide =
            wide || is_release6(mode) || (mode->extensions & NEEDING_WIDE_FPRS && has_wide_fprs(mode->cpu));
        mode->fpr_mode = wants_wide ? FPR_64 : FPR_32;
    }
    if (!mode->odd_singles)
        mode->odd_singles = mode->fpr_mode == FPR_XX && !needs_wide_gprs(options->abi) ? CHOICE_NO : CHOICE_YES;
    mode->chosen_extensions |= mode->fpr_mode == FPR_64 ? 0 : NEEDING_WIDE_FPRS;
    mode->extensions |= mode->cpu->extensions & ~mode->chosen_extensions;
    if (!options->nan2008)
        options->nan2008 = is_release6(mode) ? CHOICE_YES : CHOICE_NO;

    if (options->nan2008 == CHOICE_NO && is_release6(mode))
        return "release 6 has no legacy NaNs";
    if (options->traps && architecture == ARCH_MIPS1)
        return "MIPS I has no traps";
    if (options->abi != ABI_EABI && wide != needs_wide_gprs(options->abi))
        return wide ? "a 32-bit ABI cannot have 64-bit general registers"
                    : "a 64-bit ABI needs 64-bit general registers";
    return check_mode(options, mode);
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
        (as->options.workarounds & GAPS ? HAZARD_ERRATA : 0) | (is_release6(&as->mode) ? HAZARD_FORBIDDEN_SLOT : 0);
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

/* The word of a `.set` or `.module`, with any `=VALUE` but without spaces. */
static asm_name read_option(assembler *as, char text[static 32])
{
    size_t length = 0;
    for (char next; (next = asm_peek(as)) != ',' && !asm_is(next, CHARACTER_ENDS_STATEMENT) && length < 32; as->at++)
        text[length++] = next;
    return (asm_name){text, length};
}

/* Another architecture brings its own widths of register. */
static void follow_architecture(asm_mode *mode)
{
    architecture architecture = mode->cpu->architecture;
    bool wide = architecture_is_64_bit(architecture);
    mode->wide_gprs = wide ? CHOICE_YES : CHOICE_NO;
    if (architecture == ARCH_MIPS1)
        mode->fpr_mode = FPR_32;
    else if (architecture == ARCH_MIPS32R6)
        mode->fpr_mode = FPR_64;
    else if (mode->fpr_mode != FPR_XX)
        mode->fpr_mode = wide && mode->cpu->family != FAMILY_R5900 ? FPR_64 : FPR_32;
}

static void set_reordering(assembler *as, bool reorders)
{
    if (reorders && as->mode.no_reorder)
        asm_end_noreorder(as);
    else if (!reorders && !as->mode.no_reorder)
        asm_begin_noreorder(as);
}

static void pop_mode(assembler *as)
{
    if (!as->saved_modes.count)
        asm_fail(as, as->statement, "'.set pop' has no '.set push'");
    set_reordering(as, !LAST(as->saved_modes).no_reorder);
    as->mode = POP(as->saved_modes);
}

/* Obeys the words that go back to what the file has. */
static bool restore_default(assembler *as, asm_name name)
{
    const asm_mode *file = &as->options.mode;
    bool all = asm_name_is(name, "mips0") || asm_name_is(name, "arch=default");
    bool gprs = all || asm_name_is(name, "gp=default");
    bool fprs = all || asm_name_is(name, "fp=default");
    as->mode.cpu = all ? file->cpu : as->mode.cpu;
    as->mode.wide_gprs = gprs ? file->wide_gprs : as->mode.wide_gprs;
    as->mode.fpr_mode = fprs ? file->fpr_mode : as->mode.fpr_mode;
    return gprs || fprs;
}

static void change_mode(assembler *as, asm_name name, const char *start)
{
    asm_mode before = as->mode;
    if (asm_name_is(name, "push")) {
        PUSH(as->arena, as->saved_modes, before);
    } else if (asm_name_is(name, "pop")) {
        pop_mode(as);
    } else if (name.length >= 3 && memcmp(name.text, "at=", 3) == 0) {
        as->at = strchr(start, '=') + 1;
        as->mode.at = (uint8_t)asm_read_gpr(as);
    } else if (asm_set_mode_option(&as->mode, name)) {
        if (name.length > 4 && set_cpu(&as->mode, name))
            follow_architecture(&as->mode);
        if (as->mode.no_macros && !before.no_macros && !as->mode.no_reorder)
            asm_error(as, asm_here(as), "'.set noreorder' must come before '.set nomacro'");
        const char *problem = check_mode(&as->options, &as->mode);
        if (problem)
            asm_error(as, asm_here(as), "%s", problem);
    } else if (restore_default(as, name)) {
        return;
    } else if (strip(&name, "arch=") || strip(&name, "mips")) {
        asm_fail(as, start, "unknown architecture");
    } else {
        asm_warn(as, asm_locate(as, start), "unknown option '%.*s', ignored", NAME_TEXT(name));
    }
}

/* Whether the text of an instruction has the same row and bits in both modes. */
static bool means_the_same(const asm_mode *a, const asm_mode *b)
{
    return a->cpu == b->cpu && a->extensions == b->extensions && a->wide_gprs == b->wide_gprs &&
           a->odd_singles == b->odd_singles && a->fpr_mode == b->fpr_mode && a->mips16 == b->mips16 &&
           a->micromips == b->micromips && asm_float_abi(a) == asm_float_abi(b);
}

void asm_directive_set(assembler *as, int unused)
{
    (void)unused;
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    asm_name word = asm_read_word(as);
    if (*start == '"' || asm_peek(as) == ',') {
        as->at = start;
        asm_directive_equate(as, false);
        return;
    }
    asm_settle_mode(as);
    if (asm_name_is(word, "noreorder") || asm_name_is(word, "reorder")) {
        set_reordering(as, *start == 'r');
        return;
    }
    char text[32];
    asm_mode before = as->mode;
    if (!asm_at_end(as)) {
        as->at = start;
        word = read_option(as, text);
    }
    change_mode(as, word, start);
    if (!means_the_same(&before, &as->mode))
        asm_apply_mode(as);
}

void asm_directive_module(assembler *as, int unused)
{
    (void)unused;
    if (as->mode_is_settled)
        asm_fail(as, as->statement, ".module must come before all code and '.set'");
    char text[32];
    const char *start = asm_skip(as->at, CHARACTER_SPACE);
    if (!asm_set_mode_option(&as->options.mode, read_option(as, text)))
        asm_fail(as, start, "unknown option of .module");
    as->mode = as->options.mode;
    asm_apply_mode(as);
}

void asm_directive_nan(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_word(as);
    if (!asm_name_is(name, "2008") && !asm_name_is(name, "legacy"))
        asm_fail(as, name.text, "expected 2008 or legacy");
    if (*name.text == 'l' && is_release6(&as->options.mode))
        asm_fail(as, name.text, "release 6 has no legacy NaNs");
    as->options.nan2008 = *name.text == 'l' ? CHOICE_NO : CHOICE_YES;
}

void asm_directive_abicalls(assembler *as, int unused)
{
    (void)unused;
    if (as->options.has_small_data_limit && as->options.small_data_limit)
        asm_warn(as, asm_here(as), "position-independent code has no small data, so -G is ignored");
    as->options.pic = as->options.abicalls = true;
    as->options.small_data_limit = 0;
}

void asm_directive_option(assembler *as, int unused)
{
    (void)unused;
    asm_name name = asm_read_word(as);
    if (asm_name_is(name, "pic2"))
        asm_directive_abicalls(as, 0);
    else if (asm_name_is(name, "pic0"))
        as->options.pic = false;
    else if (name.length == 4 && memcmp(name.text, "pic", 3) == 0 && asm_is(name.text[3], CHARACTER_DIGIT))
        asm_fail(as, name.text, "expected pic0 or pic2");
    else if (*name.text != 'O')
        asm_warn(as, asm_here(as), "unknown option '%.*s', ignored", NAME_TEXT(name));
}
