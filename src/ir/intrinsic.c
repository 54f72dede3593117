/* Finds an intrinsic from the name of its declaration. */
#include "ir/intrinsic.h"

#include <string.h>

static const char names[INTRINSIC_COUNT][40] = {
#define INTRINSIC(id, name, family) [INTRINSIC_##id] = {name},
#include "ir/intrinsics.def"
#undef INTRINSIC
};

ir_family ir_intrinsic_family(ir_intrinsic intrinsic)
{
    static const uint8_t families[INTRINSIC_COUNT] = {
#define INTRINSIC(id, name, family) [INTRINSIC_##id] = FAMILY_##family,
#include "ir/intrinsics.def"
#undef INTRINSIC
    };
    return (ir_family)families[intrinsic];
}

static const char *after_prefix(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : NULL;
}

ir_intrinsic ir_intrinsic_find(const char *name)
{
    name = after_prefix(name, "llvm.");
    if (!name)
        return INTRINSIC_NONE;
    const char *plain = after_prefix(name, "experimental.constrained.");
    if (plain)
        name = plain;

    ir_intrinsic longest = INTRINSIC_UNKNOWN;
    for (ir_intrinsic id = INTRINSIC_UNKNOWN + 1; id < INTRINSIC_COUNT; id++) {
        const char *rest = names[id][0] == name[0] ? after_prefix(name, names[id]) : NULL;
        if (rest && (*rest == '\0' || *rest == '.') && strlen(names[id]) > strlen(names[longest]))
            longest = id;
    }
    return longest;
}
