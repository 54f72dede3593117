/* Sets the assembler's options, from the flags of GNU as or from a compiler's target. */

#include <stdlib.h>

#include "asm/instructions/instruction.h"
#include "obj/description.h"
#include "target/features.h"

typedef struct flag flag;

/* A flag being obeyed. */
typedef struct setting {
    asm_options *options;
    arena *arena;
    const flag *flag;
    const char *value;
} setting;

struct flag {
    hilo_assembler_flag syntax;
    void (*obey)(const setting *setting);
    const char *word;
    uint32_t number;
    uint16_t offset, size; /* of the field that it sets */
};

static _Noreturn void reject(const setting *setting, const char *expected)
{
    guard_fail(setting->arena->guard, "error: -%s needs %s, not '%s'", setting->flag->syntax.name, expected,
               setting->value);
}

static const char *kept_value(const setting *setting)
{
    return arena_string(setting->arena, setting->value, strlen(setting->value));
}

static void store(const setting *setting)
{
    const flag *flag = setting->flag;
    void *field = (char *)setting->options + flag->offset;
    if (flag->size == sizeof(bool))
        *(bool *)field = flag->number;
    else
        memcpy(field, &flag->number, sizeof flag->number); /* an enumeration */
}

static void apply_module_word(asm_mode *mode, const char *word)
{
    const cpu_info *before = mode->cpu;
    asm_set_mode_option(mode, (asm_name){word, strlen(word)});
    /* A flag for an architecture leaves a processor that has it. */
    if (before && before->architecture == mode->cpu->architecture && mode->cpu == cpu_generic(before->architecture))
        mode->cpu = before;
}

static void set_mode(const setting *setting)
{
    apply_module_word(&setting->options->mode, setting->flag->word);
}

static void set_abi(const setting *setting)
{
    const char *name = setting->flag->word ? setting->flag->word : setting->value;
    const abi_info *abi = abi_find(name);
    if (!abi || strcmp(name, abi->gnu_name) != 0)
        reject(setting, "32, n32, 64, o64 or eabi");
    setting->options->abi = abi;
}

static void set_cpu(const setting *setting)
{
    setting->options->mode.cpu = cpu_find(setting->value);
    if (!setting->options->mode.cpu && strcmp(setting->value, "from-abi") != 0)
        reject(setting, "a known processor or architecture");
}

static void set_nan(const setting *setting)
{
    if (strcmp(setting->value, "2008") != 0 && strcmp(setting->value, "legacy") != 0)
        reject(setting, "2008 or legacy");
    setting->options->nan2008 = *setting->value == '2' ? CHOICE_YES : CHOICE_NO;
}

static void make_pic(const setting *setting)
{
    setting->options->pic = setting->options->abicalls = true;
}

static void make_callable(const setting *setting)
{
    setting->options->pic = false;
    setting->options->abicalls = true;
}

static void make_static(const setting *setting)
{
    setting->options->pic = setting->options->abicalls = false;
}

static uint32_t number_of(const setting *setting)
{
    char *end;
    unsigned long number = strtoul(setting->value, &end, 10);
    if (*end || !asm_is(*setting->value, CHARACTER_DIGIT) || number > INT32_MAX)
        reject(setting, "a number");
    return (uint32_t)number;
}

static void set_small_data_limit(const setting *setting)
{
    setting->options->small_data_limit = number_of(setting);
    setting->options->has_small_data_limit = true;
}

static void set_optimization(const setting *setting)
{
    setting->options->optimization = !setting->value || *setting->value == '1' ? 1 : *setting->value == '0' ? 0 : 2;
}

static void describe_source(const setting *setting)
{
    setting->options->describe_source = true;
    setting->options->dwarf_version = (uint8_t)setting->flag->number;
}

static void add_prefix_map(const setting *setting)
{
    if (!strchr(setting->value, '='))
        reject(setting, "OLD=NEW");
    PUSH(setting->arena, setting->options->prefix_maps, kept_value(setting));
}

static void add_include_folder(const setting *setting)
{
    PUSH(setting->arena, setting->options->include_folders, kept_value(setting));
}

static void add_definition(const setting *setting)
{
    const char *end = asm_skip(setting->value, CHARACTER_IN_NAME);
    if (end == setting->value || *end != '=' || strpbrk(end, "\n;"))
        reject(setting, "NAME=VALUE");
    PUSH(setting->arena, setting->options->definitions, kept_value(setting));
}

/* The index of the value among the words, which end with NULL. */
static unsigned choose(const setting *setting, const char *const *words, const char *expected)
{
    for (unsigned i = 0; words[i]; i++) {
        if (strcmp(setting->value, words[i]) == 0)
            return i;
    }
    reject(setting, expected);
}

#define CHOOSE(setting, expected, ...) choose((setting), (const char *const[]){__VA_ARGS__, NULL}, (expected))

static void set_emulation(const setting *setting)
{
    unsigned choice = CHOOSE(setting, "mipself, mipsbelf or mipslelf", "mipself", "mipsbelf", "mipslelf");
    if (choice)
        setting->options->big_endian = choice == 1;
}

static void set_common_type(const setting *setting)
{
    setting->options->types_commons = CHOOSE(setting, "no or yes", "no", "yes");
}

static void set_size_check(const setting *setting)
{
    setting->options->tolerates_sizes = CHOOSE(setting, "error or warning", "error", "warning");
}

static void set_multibyte(const setting *setting)
{
    unsigned choice =
        CHOOSE(setting, "allow, warn or warn-sym-only", "allow", "warn", "warn-sym-only", "warn_sym_only");
    setting->options->multibyte = (asm_multibyte)MIN(choice, MULTIBYTE_NOT_IN_SYMBOLS);
}

static void ignore(const setting *setting)
{
    (void)setting;
}

static void refuse(const setting *setting)
{
    guard_fail(setting->arena->guard, "error: -%s is not supported: %s", setting->flag->syntax.name,
               asm_refusal_reason((asm_refusal)setting->flag->number));
}

static void refuse_unless_default(const setting *setting)
{
    if (strcmp(setting->value, setting->flag->word) != 0)
        refuse(setting);
}

static const flag flags[] = {
#define ROW(name, value, function, word, number) {{name, HILO_##value##_VALUE}, function, word, number, 0, 0},
#define CALL(name, value, function) ROW(name, value, function, NULL, 0)
#define REFUSE(name, value, reason) ROW(name, value, refuse, NULL, reason)
#define MODE(name, word) ROW(name, NO, set_mode, word, 0)
#define SET(name, field, number)                                                                                       \
    {{name, HILO_NO_VALUE}, store, NULL, number, offsetof(asm_options, field), sizeof(((asm_options *)NULL)->field)},
#include "asm/options.def"
};

static void set_feature(asm_options *options, target_feature feature, bool on)
{
    static const uint32_t workarounds[FEATURE_COUNT] = {
        [FEATURE_FIX_24K] = WORKAROUND_24K,
        [FEATURE_FIX_CN63XXP1] = WORKAROUND_CN63XXP1,
        [FEATURE_FIX_LOONGSON2F_JUMP] = WORKAROUND_LOONGSON2F_JUMP,
        [FEATURE_FIX_LOONGSON2F_NOP] = WORKAROUND_LOONGSON2F_NOP,
        [FEATURE_FIX_LOONGSON3] = WORKAROUND_LOONGSON3_LLSC,
        [FEATURE_FIX_R5900] = WORKAROUND_R5900,
        [FEATURE_FIX_RM7000] = WORKAROUND_RM7000_MULTIPLY,
        [FEATURE_FIX_RM7000_HI_LO] = WORKAROUND_RM7000_HI_LO,
        [FEATURE_FIX_VR4120] = WORKAROUND_VR4120,
        [FEATURE_FIX_VR4130] = WORKAROUND_VR4130,
    };
    const feature_info *info = feature_describe(feature);
    if (info->module_on)
        apply_module_word(&options->mode, on ? info->module_on : info->module_off);
    else if (feature == FEATURE_XGOT)
        options->xgot = on;
    else if (feature == FEATURE_NO_SHARED)
        options->no_shared = on;
    options->workarounds = (options->workarounds & ~workarounds[feature]) | (on ? workarounds[feature] : 0);
    options->chosen_workarounds |= workarounds[feature];
}

/* To the assembler, a flag such as -mnan=2008 is a name and a value, with a row of its own. */
static bool takes_feature(target_feature feature)
{
    const hilo_flag *flag = &feature_describe(feature)->flag;
    return flag->stages & HILO_ASSEMBLER && !strchr(flag->name, '=');
}

const hilo_assembler_flag *asm_flag_at(size_t index)
{
    static const hilo_assembler_flag feature_flags[] = {
#define FEATURE(id, on, off, ...) {on, HILO_NO_VALUE}, {off, HILO_NO_VALUE},
#include "target/features.def"
#undef FEATURE
    };
    if (index < COUNT_OF(flags))
        return &flags[index].syntax;
    index -= COUNT_OF(flags);
    for (size_t i = 0; i < COUNT_OF(feature_flags); i++) {
        if (feature_flags[i].name && takes_feature((target_feature)(i / 2)) && index-- == 0)
            return &feature_flags[i];
    }
    return NULL;
}

void asm_set_option(asm_options *options, arena *arena, const char *name, const char *value)
{
    bool on;
    target_feature feature = feature_of_flag(name, &on);
    if (feature != FEATURE_COUNT && takes_feature(feature)) {
        if (value)
            guard_fail(arena->guard, "error: -%s takes no value", name);
        set_feature(options, feature, on);
        return;
    }
    for (const flag *flag = flags; flag < flags + COUNT_OF(flags); flag++) {
        if (strcmp(name, flag->syntax.name) != 0)
            continue;
        if (flag->syntax.value == (value ? HILO_NO_VALUE : HILO_NEEDED_VALUE))
            guard_fail(arena->guard, "error: -%s takes %s value", name, value ? "no" : "a");
        flag->obey(&(setting){options, arena, flag, value});
        return;
    }
    guard_fail(arena->guard, "error: unknown option -%s", name);
}

asm_options asm_default_options(void)
{
    return (asm_options){.mode = {.at = REG_AT}, .abi = abi_default(), .big_endian = true, .optimization = 2};
}

asm_options asm_target_options(const target *target)
{
    asm_options options = asm_default_options();
    options.mode = (asm_mode){.cpu = target->cpu,
                              .extensions = target->extensions,
                              .chosen_extensions = UINT32_MAX,
                              .odd_singles = target->odd_singles ? CHOICE_YES : CHOICE_NO,
                              .fpr_mode = target->fpr_mode,
                              .has_fpr_mode = true,
                              .mips16 = target->encoding == ENCODING_MIPS16,
                              .micromips = target->encoding == ENCODING_MICROMIPS,
                              .soft_float = target->float_abi == FLOAT_SOFT,
                              .single_float = target->float_abi == FLOAT_SINGLE,
                              .sym32 = target->sym32,
                              .at = REG_AT};
    options.abi = target->abi;
    options.big_endian = target->big_endian;
    options.nan2008 = target->nan2008 ? CHOICE_YES : CHOICE_NO;
    options.abicalls = target->abicalls;
    options.pic = obj_describe(target).pic;
    options.no_shared = !target->pic;
    options.xgot = target->xgot;
    options.has_small_data_limit = true;
    options.small_data_limit = target->small_data_limit;
    options.traps = target->division_check == DIVISION_TRAPS && target->cpu->architecture != ARCH_MIPS1;
    options.pc_relative_frames = true;
    options.workarounds = target->errata & FIX_24K ? WORKAROUND_24K : 0;
    return options;
}
