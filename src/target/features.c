/* Builds the table of features from features.def, and finds a feature by its flag. */
#include "target/features.h"

#include <string.h>

enum { CLANG = HILO_FRONT_END, CODE = HILO_BACK_END, AS = HILO_ASSEMBLER, LINK = HILO_LINKER };
enum { ALL = CLANG | CODE | AS | LINK };
enum { GROUP_FP_MODE = 1, GROUP_ENCODING };

#define LLVM(name) .llvm_name = (name)
#define MODULE(on, off) .module_on = (on), .module_off = (off)
/* NOLINTNEXTLINE(bugprone-macro-parentheses): the name is joined to another string. */
#define EXTENSION(name, bit) LLVM(name), MODULE(name, "no" name), .extension = (bit)
#define MACRO(name) .flag.macro = (name)
#define GROUP(name) .flag.group = GROUP_##name

static const feature_info features[FEATURE_COUNT] = {
#define FEATURE(id, on, off, where, ...)                                                                               \
    {.flag.name = (on), .flag.opposite = (off), .flag.stages = (where), .flag.help = __VA_ARGS__},
#include "target/features.def"
#undef FEATURE
};

const feature_info *feature_describe(target_feature feature)
{
    return &features[feature];
}

target_feature feature_of_flag(const char *name, bool *on)
{
    target_feature feature = 0;
    for (; feature < FEATURE_COUNT; feature++) {
        const hilo_flag *flag = &features[feature].flag;
        *on = strcmp(name, flag->name) == 0;
        if (*on || (flag->opposite && strcmp(name, flag->opposite) == 0))
            break;
    }
    return feature;
}
