/* The assembler's options: from GNU as's flags, or from a compiler's target. */

#include <stdlib.h>

#include "asm/instructions/instruction.h"
#include "obj/description.h"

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

static void set_mode(const setting *setting)
{
    asm_mode *mode = &setting->options->mode;
    const cpu_info *before = mode->cpu;
    asm_set_mode_option(mode, (asm_name){setting->flag->word, strlen(setting->flag->word)});
    /* A flag for an architecture leaves a processor that has it. */
    if (before && before->architecture == mode->cpu->architecture && mode->cpu == cpu_generic(before->architecture))
        mode->cpu = before;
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

static void add_workarounds(const setting *setting)
{
    setting->options->workarounds |= setting->flag->number;
    setting->options->chosen_workarounds |= setting->flag->number;
}

static void remove_workarounds(const setting *setting)
{
    setting->options->workarounds &= ~setting->flag->number;
    setting->options->chosen_workarounds |= setting->flag->number;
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

static void ignore(const setting *setting)
{
    (void)setting;
}

static void refuse(const setting *setting)
{
    guard_fail(setting->arena->guard, "error: -%s%s is not supported", setting->flag->syntax.name,
               strcmp(setting->flag->syntax.name, "a") == 0 ? ", which makes a listing," : "");
}

static void refuse_unless_none(const setting *setting)
{
    if (!setting->value || strcmp(setting->value, "none") != 0)
        refuse(setting);
}

static const flag flags[] = {
#define ROW(name, value, function, word, number) {{name, HILO_##value##_VALUE}, function, word, number, 0, 0},
#define CALL(name, value, function) ROW(name, value, function, NULL, 0)
#define MODE(name, word) ROW(name, NO, set_mode, word, 0)
#define PAIR(word) MODE("m" word, word) MODE("mno-" word, "no" word)
#define FIX(name, bits)                                                                                                \
    ROW("mfix-" name, NO, add_workarounds, NULL, bits) ROW("mno-fix-" name, NO, remove_workarounds, NULL, bits)
#define SET(name, field, number)                                                                                       \
    {{name, HILO_NO_VALUE}, store, NULL, number, offsetof(asm_options, field), sizeof(((asm_options *)NULL)->field)},
#include "asm/options.def"
};

const hilo_assembler_flag *asm_flag_at(size_t index)
{
    return index < COUNT_OF(flags) ? &flags[index].syntax : NULL;
}

void asm_set_option(asm_options *options, arena *arena, const char *name, const char *value)
{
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
    return options;
}
