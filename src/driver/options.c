/* Applies the flags of `hilo llc` to a set of options.  They are llc's own, and GCC's for what leaves no trace in the
 * IR. options.def and target/features.def list them. */
#include "driver/options.h"

#include "driver/context.h"
#include "driver/targets.h"

enum { LONGEST_SHOWN = 200, LARGEST_NUMBER = 1 << 20 };

/* One flag, taken apart. */
typedef struct setting {
    hilo_options *options;
    const char *text;
    const char *value; /* NULL if it has none */
    target_blame blame;
} setting;

static _Noreturn void refuse_value(const setting *self, const char *choices)
{
    target_refuse(self->blame, "the flag '%.*s' needs %s", LONGEST_SHOWN, self->text, choices);
}

/* The index of the value among the words, which end with NULL. */
static unsigned choose(const setting *self, const char *const *words, const char *choices)
{
    for (unsigned i = 0; words[i]; i++) {
        if (strcmp(self->value, words[i]) == 0)
            return i;
    }
    refuse_value(self, choices);
}

#define CHOOSE(self, choices, ...) choose((self), (const char *const[]){__VA_ARGS__, NULL}, (choices))

static bool truth(const setting *self)
{
    return !self->value || CHOOSE(self, "true or false", "false", "true", "0", "1") % 2;
}

static uint32_t number(const setting *self)
{
    uint32_t value = 0;
    const char *digit = self->value;
    do {
        if (*digit < '0' || *digit > '9' || value > LARGEST_NUMBER)
            refuse_value(self, "a small number");
        value = 10 * value + (uint32_t)(*digit - '0');
    } while (*++digit);
    return value;
}

static void set_level(const setting *self)
{
    self->options->plan.level = (uint8_t)CHOOSE(self, "a level from 0 to 3", "0", "1", "2", "3");
}

static void set_triple(const setting *self)
{
    self->options->target.triple = target_parse_triple(self->value, self->blame);
}

static void set_cpu(const setting *self)
{
    self->options->target.cpu = target_parse_cpu(self->value, self->blame);
}

/* llc's -march names a triple's machine, and GCC's a processor. */
static void set_architecture(const setting *self)
{
    static const char *const machines[] = {"mips", "mipsel", "mips64", "mips64el"};
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        if (strcmp(self->value, machines[i]) == 0) {
            set_triple(self);
            self->options->target.triple.is_hosted = true;
            return;
        }
    }
    set_cpu(self);
}

static void set_tuning(const setting *self)
{
    self->options->target.tune = target_parse_cpu(self->value, self->blame);
}

static void set_features(const setting *self)
{
    target_request_features(&self->options->target, self->value, self->blame);
}

static void set_abi(const setting *self)
{
    target_request_abi(&self->options->target, self->value, self->blame);
}

static void set_float_abi(const setting *self)
{
    unsigned choice = CHOOSE(self, "default, hard or soft", "default", "hard", "soft");
    if (choice)
        target_request_feature(&self->options->target, FEATURE_SOFT_FLOAT, choice == 2);
}

static void set_compact_branches(const setting *self)
{
    unsigned use = CHOOSE(self, "never, optimal or always", "never", "optimal", "always");
    target_request_feature(&self->options->target, FEATURE_NO_COMPACT, use == 0);
}

static void set_relocation_model(const setting *self)
{
    self->options->target.pic = CHOOSE(self, "pic or static", "pic", "static", "dynamic-no-pic") == 0;
}

static void set_dialect(const setting *self)
{
    self->options->plan.dialect = (abi_dialect)CHOOSE(self, "auto, gcc or llvm", "auto", "gcc", "llvm");
}

static void set_small_data(const setting *self)
{
    self->options->target.small_data_limit = number(self);
}

/* The register that a flag names, as a set.  The last flag for a register decides its role, so it now has none. */
static uint64_t take_register(const setting *self)
{
    hilo_options *options = self->options;
    uint64_t named = driver_register_named(self->value, strlen(self->value));
    if (!named)
        refuse_value(self, "a general or floating-point register");
    options->target.fixed_registers &= ~named;
    options->target.call_saved_registers &= ~named;
    options->target.call_used_registers &= ~named;
    return named;
}

static void set_fixed(const setting *self)
{
    uint64_t named = take_register(self);
    self->options->target.fixed_registers |= named;
}

static void set_call_saved(const setting *self)
{
    uint64_t named = take_register(self);
    self->options->target.call_saved_registers |= named;
}

static void set_call_used(const setting *self)
{
    uint64_t named = take_register(self);
    self->options->target.call_used_registers |= named;
}

static void set_flush_function(const setting *self)
{
    self->options->target.flush_function = arena_printf(&self->options->context->arena, "%s", self->value);
}

static void set_no_flush_function(const setting *self)
{
    self->options->target.flush_function = truth(self) ? "" : NULL;
}

static void set_function_sections(const setting *self)
{
    self->options->plan.function_sections = truth(self);
}

static void set_data_sections(const setting *self)
{
    self->options->data_sections = truth(self);
}

static void set_stack_usage(const setting *self)
{
    self->options->reports_stack_usage = truth(self);
}

static void set_warnings(const setting *self)
{
    if (!warnings_set(&self->options->warnings, self->value))
        refuse_value(self, "attribute-warning, frame-larger-than=SIZE or stack-usage=SIZE, in one of GCC's forms");
}

static void set_quiet_nans(const setting *self)
{
    self->options->quiets_nans = truth(self);
}

static void set_reordering(const setting *self)
{
    self->options->keeps_order = truth(self);
}

static void set_symbol_order(const setting *self)
{
    self->options->symbol_order = arena_printf(&self->options->context->arena, "%s", self->value);
    self->options->keeps_order = self->options->plan.ranks_functions = true;
}

static void set_whole_program(const setting *self)
{
    self->options->is_whole_program = truth(self);
}

static void set_zeros_in_data(const setting *self)
{
    self->options->stores_zeros = truth(self);
}

static void set_constants_apart(const setting *self)
{
    self->options->keeps_constants_apart = truth(self);
}

static void apply_setting(void *data);

static void set_default(const setting *self)
{
    target_request *flags = &self->options->target;
    hilo_options scratch = options_default(self->options->context);
    scratch.target = flags->defaults ? *flags->defaults : scratch.target;
    if (self->value[0] != '-' || self->value[1] != 'm')
        refuse_value(self, "a flag that describes the machine, such as -mcpu=24kc");
    apply_setting(&(setting){&scratch, self->value, NULL, self->blame});
    flags->defaults = arena_copy(&scratch.context->arena, &scratch.target, sizeof scratch.target);
}

static void set_threads(const setting *self)
{
    self->options->threads = number(self);
}

static void add_assembler_flag(const setting *self)
{
    arena *arena = &self->options->context->arena;
    size_t length = strcspn(self->value, "=");
    char *name = arena_string(arena, self->value, strlen(self->value));
    assembler_flag flag = {name, name[length] ? name + length + 1 : NULL};
    name[length] = '\0';
    asm_options checked = asm_default_options();
    asm_set_option(&checked, arena, flag.name, flag.value);
    PUSH(arena, self->options->plan.assembler_flags, flag);
}

/* Adds the rows of this name to a set, and returns whether there were any that it lacked. */
static bool add_rows_named(pass_set *set, const char *name, size_t length)
{
    bool has_added = false;
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        if (strlen(pass_name(pass)) == length && memcmp(pass_name(pass), name, length) == 0) {
            has_added |= !set->has[pass];
            set->has[pass] = set->has_any = true;
        }
    }
    return has_added;
}

static _Noreturn void refuse_pass(const setting *self)
{
    buffer choices = {.arena = &self->options->context->arena};
    pass_set listed = {0};
    for (uint32_t pass = 0; pass < pass_count(); pass++) {
        if (add_rows_named(&listed, pass_name(pass), strlen(pass_name(pass))))
            buffer_printf(&choices, "%s%s", pass ? ", " : "one of the passes ", pass_name(pass));
    }
    refuse_value(self, buffer_string(&choices));
}

/* Returns the set with the passes that the value lists. */
static pass_set with_listed_passes(const setting *self, pass_set set)
{
    const char *name = self->value;
    do {
        size_t length = strcspn(name, ",");
        if (!add_rows_named(&(pass_set){0}, name, length))
            refuse_pass(self);
        add_rows_named(&set, name, length);
        name += length;
    } while (*name++);
    return set;
}

static void set_optimising(const setting *self)
{
    self->options->passes.optimises = truth(self);
}

static void set_passes(const setting *self)
{
    self->options->passes.optimises = true;
    self->options->passes.chosen = with_listed_passes(self, (pass_set){0});
}

static void set_step_limit(const setting *self)
{
    self->options->passes.is_limited = true;
    self->options->passes.step_limit = number(self);
}

static void set_print_after(const setting *self)
{
    self->options->passes.print_after = with_listed_passes(self, self->options->passes.print_after);
}

static void set_print_after_all(const setting *self)
{
    pass_set *printed = &self->options->passes.print_after;
    printed->has_any = truth(self);
    memset(printed->has, printed->has_any, sizeof printed->has);
}

static void set_filter(const setting *self)
{
    hilo_options *options = self->options;
    options->passes.only_function = arena_string(&options->context->arena, self->value, strlen(self->value));
}

static void set_drawing(const setting *self)
{
    self->options->passes.draws_cfg = truth(self);
}

static void set_timing(const setting *self)
{
    self->options->passes.is_timed = truth(self);
}

static void set_verifying(const setting *self)
{
    self->options->passes.verifies = truth(self);
}

static void do_nothing(const setting *self)
{
    (void)self;
}

typedef enum value_form {
    VALUE_OPTIONAL, /* true or false, after `=` */
    VALUE_REQUIRED, /* after `=` */
    VALUE_JOINED,   /* after `=` or straight after the name */
} value_form;

typedef struct flag_info {
    hilo_flag flag;
    value_form form;
    void (*apply)(const setting *setting);
} flag_info;

enum { LLC = 0, CLANG = HILO_FRONT_END, CODE = HILO_BACK_END, LINK = HILO_LINKER };

static const flag_info flags[] = {
#define OPTION(name, form, value, stages, apply, help)                                                                 \
    {{name, NULL, value, help, NULL, stages, 0}, VALUE_##form, apply},
#define SWITCH(name, opposite, stages, apply, help)                                                                    \
    {{name, opposite, NULL, help, NULL, stages, 0}, VALUE_OPTIONAL, apply},
#define NO_EFFECT(name) SWITCH(name, NULL, LLC, do_nothing, NULL)
#include "driver/options.def"
#undef NO_EFFECT
#undef OPTION
#undef SWITCH
};

static const char *without_dashes(const char *flag)
{
    return flag[0] != '-' ? "" : flag + 1 + (flag[1] == '-');
}

/* The opposite of a switch is the switch with the value "false". */
static const flag_info *find_flag(const char *name, const char **value)
{
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        size_t length = strlen(flags[i].flag.name);
        if (flags[i].flag.opposite && strcmp(name, flags[i].flag.opposite) == 0) {
            *value = "false";
            return &flags[i];
        }
        if (strncmp(name, flags[i].flag.name, length) != 0)
            continue;
        const char *rest = name + length;
        if (*rest && *rest != '=' && flags[i].form != VALUE_JOINED)
            continue;
        *value = *rest ? rest + (*rest == '=') : NULL;
        return &flags[i];
    }
    return NULL;
}

static void apply_setting(void *data)
{
    setting *self = data;
    const char *name = without_dashes(self->text);
    bool on;
    target_feature feature = feature_of_flag(name, &on);
    if (feature != FEATURE_COUNT) {
        if (on && !(feature_describe(feature)->flag.stages & HILO_BACK_END))
            target_refuse(self->blame, "the flag '%s' is supported only by the assembler", self->text);
        target_request_feature(&self->options->target, feature, on);
        return;
    }
    const flag_info *flag = find_flag(name, &self->value);
    if (!flag)
        target_refuse(self->blame, "unknown flag '%.*s'", LONGEST_SHOWN, self->text);
    if (!self->value && flag->form != VALUE_OPTIONAL)
        refuse_value(self, "a value");
    flag->apply(self);
}

bool hilo_options_set(hilo_options *options, const char *flag)
{
    if (!options)
        return false;
    setting self = {.options = options, .text = flag ? flag : "", .blame = {&options->context->guard, NULL}};
    return context_run(options->context, apply_setting, &self);
}

bool hilo_flag_lacks_value(const char *flag)
{
    const char *value = NULL;
    const flag_info *info = flag ? find_flag(without_dashes(flag), &value) : NULL;
    return info && !value && info->form != VALUE_OPTIONAL;
}

const hilo_flag *hilo_flag_at(size_t index)
{
    if (index < COUNT_OF(flags))
        return &flags[index].flag;
    index -= COUNT_OF(flags);
    return index < FEATURE_COUNT ? &feature_describe((target_feature)index)->flag : NULL;
}

const hilo_flag *hilo_flag_find(const char *word, bool *is_opposite)
{
    const char *name = without_dashes(word ? word : "");
    const char *value;
    bool on;
    target_feature feature = feature_of_flag(name, &on);
    const flag_info *info = find_flag(name, &value);
    const hilo_flag *flag = feature != FEATURE_COUNT ? &feature_describe(feature)->flag : info ? &info->flag : NULL;
    if (is_opposite)
        *is_opposite = flag && flag->opposite && strcmp(name, flag->opposite) == 0;
    return flag;
}

hilo_options *hilo_options_create(hilo_context *context)
{
    hilo_options *options = context_allocate(context, sizeof *options);
    if (options)
        *options = options_default(context);
    return options;
}

void hilo_options_destroy(hilo_options *options)
{
    context_delete(options);
}
