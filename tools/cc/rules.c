/* Applies one flag of the command line: by the library's table of flags if it is there, and otherwise by rules.def. */
#include <stdlib.h>
#include <string.h>

#include "cc.h"

/* The forms of a rule, above the bits of its stages. */
enum { PLAIN = 0, VALUE = 1 << 8, F_SWITCH = 1 << 9, STAGES = VALUE - 1 };

typedef struct rule rule;

/* A flag being applied. */
typedef struct setting {
    command *command;
    argument *flag;
    const rule *rule;
    void *field; /* the one that the rule names */
} setting;

struct rule {
    unsigned treatment;
    const char *patterns;
    void (*apply)(const setting *self); /* or NULL */
    size_t offset;                      /* of the field in a `command` */
    unsigned size, number;
};

static void store_number(const setting *self)
{
    if (self->rule->size == sizeof(bool))
        *(bool *)self->field = self->rule->number;
    else
        memcpy(self->field, &self->rule->number, sizeof self->rule->number); /* an enumeration */
}

static void store_value(const setting *self)
{
    *(const char **)self->field = self->flag->value;
}

static void store_text(const setting *self)
{
    *(const char **)self->field = self->flag->text;
}

static void collect_value(const setting *self)
{
    words_add(self->field, self->flag->value);
}

static void refuse(const setting *self)
{
    cc_fail("the option '%s' is not supported", self->flag->text);
}

static void set_goal(const setting *self)
{
    if (self->command->goal < self->rule->number)
        self->command->goal = (goal)self->rule->number;
}

static void allow(const setting *self)
{
    self->command->meaning.liberties |= self->rule->number;
}

static void forbid(const setting *self)
{
    self->command->meaning.liberties &= ~self->rule->number;
}

static void force_language(const setting *self)
{
    self->command->forced_language = language_named(self->flag->value);
}

/* Compression is a step of the driver's own, since it applies to compiled objects too. */
static void add_assembler_word(command *command, const char *word)
{
    const char *equals = strchr(word, '=');
    if (strcmp(word, "--nocompress-debug-sections") == 0)
        command->compresses_debug_info = false;
    else if (!cc_matches(word, "--compress-debug-sections --compress-debug-sections=*"))
        words_add(&command->assembler_flags, word);
    else if (!tool_read_compression(equals ? equals + 1 : NULL, &command->compresses_debug_info))
        exit(EXIT_FAILURE);
}

static void add_assembler_flag(const setting *self)
{
    add_assembler_word(self->command, self->flag->value);
}

/* CMake drives precompiled headers through -Xclang.  The flags that name them are for the preprocessor alone, and the
 * language of the input already says whether to write one. */
static void pass_to_clang(const setting *self)
{
    argument *flag = self->flag;
    const argument *before = flag > self->command->arguments && flag[-1].rule == flag->rule ? flag - 1 : NULL;
    preprocessor_flags *flags = &self->command->preprocessor;
    bool names_header = before && cc_matches(before->value, "-include -include-pch");
    if (names_header)
        words_add(strcmp(before->value, "-include") == 0 ? &flags->forced_headers : &flags->precompiled, flag->value);
    if (names_header || cc_matches(flag->value, "-include -include-pch"))
        flag->stages = PREPROCESSOR;
    else if (strcmp(flag->value, "-emit-pch") == 0)
        flag->stages = 0;
}

static void refuse_optimiser(const setting *self)
{
    cc_fail("'%s' is neither --optimiser=hilo nor --optimiser=llvm", self->flag->text);
}

static void add_assembler_flags(const setting *self)
{
    words flags = words_split(self->flag->text + strlen("-Wa,"), ",");
    for (size_t i = 0; i < flags.count; i++)
        add_assembler_word(self->command, flags.items[i]);
}

/* Some warnings come from the back end, so it must know which of them are wanted and which are errors. */
static void pass_warning_on(const setting *self)
{
    const char *text = self->flag->text;
    bool hides_all = strcmp(text, "-w") == 0;
    self->command->hides_warnings |= hides_all;
    self->command->fails_on_warnings |= strcmp(text, "-Werror") == 0;
    words_add(&self->command->back_end_flags, cc_format("-warnings=%s", hides_all ? "none" : text + strlen("-W")));
}

/* All of GCC's parameters but one only tune its optimiser. */
static void set_parameter(const setting *self)
{
    if (cc_matches(self->flag->value, "ssp-buffer-size=*"))
        self->flag->stages = FRONT_END;
}

static void be_pedantic(const setting *self)
{
    self->command->is_pedantic = true;
    self->command->fails_on_warnings |= strcmp(self->flag->text, "-pedantic-errors") == 0;
}

static void choose_ansi(const setting *self)
{
    self->command->is_ansi = true;
    self->command->c_standard = "-std=c89";
    self->command->cxx_standard = "-std=c++98";
}

static void add_preprocessor_flags(const setting *self)
{
    words_extend(&self->command->preprocessor.passed, words_split(self->flag->text + strlen("-Wp,"), ","));
}

static void ask_by_name(const setting *self)
{
    const char *text = self->flag->text;
    self->command->probe = self->flag->next ? cc_format("%s=%s", text, self->flag->next) : text;
}

/* Only the last level counts.  GCC has none above 3, and takes any higher number for that one. */
static void choose_level(const setting *self)
{
    argument *flag = self->flag;
    flag->text = cc_matches(flag->text, "-O[4-9] -O[1-9][0-9]*") ? "-O3" : flag->text;
    meaning_flags *meaning = &self->command->meaning;
    if (self->command->optimisation && strcmp(self->command->optimisation, "-Ofast") == 0)
        meaning->liberties &= ~(unsigned)FAST_MATH;
    if (strcmp(flag->text, "-Ofast") == 0) {
        meaning->liberties |= FAST_MATH;
        flag->stages |= LINKER;
    }
    for (argument *earlier = self->command->arguments; earlier < flag; earlier++)
        earlier->stages = earlier->rule == flag->rule ? 0 : earlier->stages;
    self->command->optimisation = flag->text;
}

static void choose_dwarf(const setting *self)
{
    self->command->has_debug_info = true;
    self->command->dwarf_version = self->flag->text;
}

/* clang's name for the flag. */
static void limit_errors(const setting *self)
{
    self->flag->text = cc_format("-ferror-limit=%s", self->flag->value);
}

static void limit_alignment(const setting *self)
{
    self->command->packing.limit = (unsigned)strtoul(self->flag->value, NULL, 10);
}

/* Only the functions with the attribute stack_protect get a guard, which is the back end's work. */
static void protect_explicitly(const setting *self)
{
    self->command->stack_protector = self->flag->text;
    self->flag->text = "-fno-stack-protector";
    self->flag->stages |= FRONT_END;
}

static void choose_sanitizers(const setting *self)
{
    self->command->instruments.sanitizes = true;
    self->flag->text = instruments_sanitizers(self->flag->value);
}

static void choose_compression(const setting *self)
{
    if (!tool_read_compression(self->flag->value, &self->command->compresses_debug_info))
        exit(EXIT_FAILURE);
}

static void link_partially(const setting *self)
{
    self->command->link.sets_kind = self->command->link.omits_start_files = true;
}

static const rule rules[] = {
#define STORE(treatment, patterns, function, field, size, number)                                                      \
    {treatment, patterns, function, offsetof(command, field), size, number},
#define SET(treatment, patterns, field, number)                                                                        \
    STORE(treatment, patterns, store_number, field, sizeof((command *)NULL)->field, number)
#define KEEP(treatment, patterns, field) STORE(treatment, patterns, store_value, field, 0, 0)
#define KEEP_TEXT(treatment, patterns, field) STORE(treatment, patterns, store_text, field, 0, 0)
#define COLLECT(treatment, patterns, field) STORE(treatment, patterns, collect_value, field, 0, 0)
#define GOAL(treatment, patterns, number) STORE(treatment, patterns, set_goal, goal, 0, number)
#define ALLOW(treatment, patterns, number) STORE(treatment, patterns, allow, meaning, 0, number)
#define FORBID(treatment, patterns, number) STORE(treatment, patterns, forbid, meaning, 0, number)
#define CALL(treatment, patterns, function) {treatment, patterns, function, 0, 0, 0},
#define PASS(treatment, patterns) CALL(treatment, patterns, NULL)
#define IGNORE PASS
#define REFUSE(treatment, patterns) CALL(treatment, patterns, refuse)
#include "rules.def"
    PASS(FRONT_END, "*")};

/* Other names for flags: GCC's long ones, which clang would take as its own, and old ones. */
static const struct {
    const char *long_name, *name;
} synonyms[] = {
    {"--all-warnings", "-Wall"},
    {"--ansi", "-ansi"},
    {"--assemble", "-S"},
    {"--compile", "-c"},
    {"--debug", "-g"},
    {"--define-macro", "-D"},
    {"--dependencies", "-M"},
    {"--entry", "-e"},
    {"--extra-warnings", "-Wextra"},
    {"--for-assembler", "-Xassembler"},
    {"--for-linker", "-Xlinker"},
    {"--force-link", "-u"},
    {"--imacros", "-imacros"},
    {"--include", "-include"},
    {"--include-directory", "-I"},
    {"--include-directory-after", "-idirafter"},
    {"--language", "-x"},
    {"--library-directory", "-L"},
    {"--no-standard-includes", "-nostdinc"},
    {"--no-standard-libraries", "-nostdlib"},
    {"--no-warnings", "-w"},
    {"--optimize", "-O"},
    {"--output", "-o"},
    {"--pedantic-errors", "-pedantic-errors"},
    {"--pie", "-pie"},
    {"--pipe", "-pipe"},
    {"--prefix", "-B"},
    {"--preprocess", "-E"},
    {"--profile", "-p"},
    {"--save-temps", "-save-temps"},
    {"--shared", "-shared"},
    {"--static", "-static"},
    {"--static-pie", "-static-pie"},
    {"--symbolic", "-symbolic"},
    {"--undefine-macro", "-U"},
    {"--user-dependencies", "-MM"},
    {"--verbose", "-v"},
    {"--write-dependencies", "-MD"},
    {"--write-user-dependencies", "-MMD"},
    {"-fno-freestanding", "-fhosted"},
    {"-fno-hosted", "-ffreestanding"},
    {"-fno-unit-at-a-time", "-fno-toplevel-reorder"},
    {"-mfused-madd", "-ffp-contract=fast"},
    {"-minterlink-mips16", "-minterlink-compressed"},
    {"-mno-fused-madd", "-ffp-contract=off"},
    {"-mno-interlink-mips16", "-mno-interlink-compressed"},
    {"-mno-unaligned-access", "-mstrict-align"},
    {"-munaligned-access", "-mno-strict-align"},
    /* These include their values. */
    {"-ffp-contract=on", "-ffp-contract=off"}, /* GCC 12 cannot keep contraction within an expression */
    {"-mcompact-branches=always", "-mcompact-branches=optimal"},
};

static const char *usual_spelling(const char *text)
{
    size_t length = strcspn(text, "=");
    const char *value = text + length + (text[length] == '=');
    if (strncmp(text, "--std=", strlen("--std=")) == 0)
        return text + 1;
    for (size_t i = 0; i < sizeof synonyms / sizeof *synonyms; i++) {
        if (strcmp(text, synonyms[i].long_name) == 0)
            return synonyms[i].name;
        if (strlen(synonyms[i].long_name) == length && strncmp(text, synonyms[i].long_name, length) == 0)
            return cc_format("%s%s", synonyms[i].name, value);
    }
    return text;
}

/* Sets the flag's value if one is joined to its name. */
static bool fits_value_rule(argument *flag, const char *patterns)
{
    while (*patterns) {
        size_t length = strcspn(patterns, " ");
        if (strncmp(flag->text, patterns, length) == 0) {
            const char *value = flag->text + length;
            flag->value = *value ? value + (patterns[1] == '-' && *value == '=') : NULL;
            return true;
        }
        patterns += length + (patterns[length] == ' ');
    }
    return false;
}

static bool fits_rule(argument *flag, const rule *rule)
{
    const char *text = flag->text;
    if (rule->treatment & VALUE)
        return fits_value_rule(flag, rule->patterns);
    if (rule->treatment & F_SWITCH)
        return cc_matches(text, "-f*") &&
               cc_matches(text + strlen(cc_matches(text, "-fno-*") ? "-fno-" : "-f"), rule->patterns);
    return cc_matches(text, rule->patterns);
}

void rules_classify(argument *flag, const char *following)
{
    flag->text = usual_spelling(flag->text);
    const hilo_flag *row = hilo_flag_find(flag->text, &flag->is_opposite);
    if (row && row->stages) {
        flag->flag = row;
        return;
    }
    for (flag->rule = rules; !fits_rule(flag, flag->rule);)
        flag->rule++;
    if (!(flag->rule->treatment & VALUE)) {
        const char *equals = strchr(flag->text, '=');
        flag->value = equals ? equals + 1 : NULL;
    } else if (!flag->value) {
        if (!following)
            cc_fail("the option '%s' needs a value", flag->text);
        flag->value = flag->next = following;
    }
}

void rules_apply(command *command, argument *flag)
{
    const rule *rule = flag->rule;
    flag->stages = rule ? rule->treatment & STAGES : flag->flag->stages;
    if (rule && rule->apply)
        rule->apply(&(setting){command, flag, rule, (char *)command + rule->offset});
    /* A flag that only the assembler obeys would leave compiled code without its effect. */
    if (!rule && !(flag->stages & BACK_END) && !flag->is_opposite)
        refuse(&(setting){.flag = flag});
}
