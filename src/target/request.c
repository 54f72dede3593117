/* Reads triples, processors, ABIs and features. */
#include "target/request.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

_Static_assert(FEATURE_COUNT <= 64, "a set of features is one word");

#define F(id) BIT(FEATURE_##id)
static const struct {
    const char *name, *on, *off;
    uint64_t excludes;
} features[FEATURE_COUNT] = {
#define FEATURE(id, name, on, off, extension, excludes) {name, on, off, excludes},
#include "target/features.def"
#undef FEATURE
};
#undef F

static const struct {
    const char *name;
    architecture architecture;
    abi_kind abi;
} machines[] = {
    {"mips", ARCH_MIPS32, ABI_O32},          {"mipseb", ARCH_MIPS32, ABI_O32},
    {"mipsallegrex", ARCH_MIPS2, ABI_O32},   {"mipsisa32", ARCH_MIPS32, ABI_O32},
    {"mipsisa32r2", ARCH_MIPS32R2, ABI_O32}, {"mipsisa32r6", ARCH_MIPS32R6, ABI_O32},
    {"mipsr6", ARCH_MIPS32R6, ABI_O32},      {"mips64", ARCH_MIPS64, ABI_N64},
    {"mips64eb", ARCH_MIPS64, ABI_N64},      {"mipsisa64", ARCH_MIPS64, ABI_N64},
    {"mipsisa64r2", ARCH_MIPS64R2, ABI_N64}, {"mipsisa64r6", ARCH_MIPS64R6, ABI_N64},
    {"mips64r6", ARCH_MIPS64R6, ABI_N64},    {"mipsn32", ARCH_MIPS64, ABI_N32},
    {"mipsn32r6", ARCH_MIPS64R6, ABI_N32},
};

void target_refuse(target_blame blame, const char *format, ...)
{
    char cause[GUARD_MESSAGE_SIZE / 2];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    guard_fail(blame.guard, "%s%serror: %s", blame.source ? blame.source : "", blame.source ? ": " : "", cause);
}

static bool spells(const char *text, size_t length, const char *name)
{
    return strlen(name) == length && memcmp(text, name, length) == 0;
}

target_triple target_parse_triple(const char *triple, target_blame blame)
{
    size_t length = strcspn(triple, "-");
    const char *rest = triple + length;
    bool little = length > 2 && spells(rest - 2, 2, "el");
    if (strstr(rest, "-windows") || strstr(rest, "-coff") || strstr(rest, "-macho"))
        target_refuse(blame, "the triple '%.200s' is not for ELF, the only format that hilo writes", triple);
    for (size_t i = 0; i < COUNT_OF(machines); i++) {
        if (!spells(triple, little ? length - 2 : length, machines[i].name))
            continue;
        bool is_n32 = machines[i].abi == ABI_N64 && strstr(rest, "abin32");
        return (target_triple){.cpu = cpu_generic(machines[i].architecture),
                               .abi = &abi_table[is_n32 ? ABI_N32 : machines[i].abi],
                               .big_endian = !little,
                               .is_hosted = strstr(rest, "linux") || strstr(rest, "bsd")};
    }
    target_refuse(blame, "the triple '%.200s' is not for MIPS, the only architecture that hilo compiles for", triple);
}

const cpu_info *target_parse_cpu(const char *name, target_blame blame)
{
    if (!*name || strcmp(name, "generic") == 0)
        return NULL;
    const cpu_info *cpu = cpu_find(name);
    if (!cpu)
        target_refuse(blame, "unknown processor '%.200s'", name);
    return cpu;
}

void target_request_abi(target_request *request, const char *name, target_blame blame)
{
    request->abi = abi_find(name);
    if (!request->abi || !request->abi->classifier)
        target_refuse(blame, "the ABI '%.200s' is not supported; the choices are o32, n32 and n64", name);
}

void target_request_feature(target_request *request, target_feature feature, bool on)
{
    uint64_t cleared = on ? features[feature].excludes : BIT(feature);
    uint64_t set = on ? BIT(feature) : 0;
    request->on = (request->on & ~cleared) | set;
    request->off = (request->off & ~set) | cleared;
}

static bool includes(const cpu_info *larger, const cpu_info *smaller)
{
    architecture a = larger->architecture;
    architecture b = smaller->architecture;
    return architecture_release(a) >= architecture_release(b) && (architecture_release(a) || a >= b) &&
           architecture_is_64_bit(a) >= architecture_is_64_bit(b) &&
           (smaller->family == FAMILY_GENERIC || larger->family >= smaller->family);
}

/* LLVM has a feature for each processor, and some for subsets such as mips4_32r2, which say nothing more. */
static bool request_processor(target_request *request, const char *name, bool on)
{
    if (strncmp(name, "mips", 4) == 0 && strstr(name, "_32"))
        return true;
    const cpu_info *cpu = cpu_find(strcmp(name, "cnmips") == 0    ? "octeon"
                                   : strcmp(name, "cnmipsp") == 0 ? "octeon+"
                                                                  : name);
    if (cpu && on && !(request->cpu && includes(request->cpu, cpu)))
        request->cpu = cpu;
    return cpu != NULL;
}

static bool request_named(target_request *request, const char *text, size_t length, bool on)
{
    for (target_feature feature = 0; feature < FEATURE_COUNT; feature++) {
        if (spells(text, length, features[feature].name)) {
            target_request_feature(request, feature, on);
            return true;
        }
    }
    char name[LONGEST_NAME + 1] = {0};
    memcpy(name, text, MIN(length, LONGEST_NAME));
    return request_processor(request, name, on);
}

void target_request_features(target_request *request, const char *list, target_blame blame)
{
    while (*list) {
        bool on = *list != '-';
        list += *list == '+' || *list == '-';
        size_t length = strcspn(list, ",");
        if (length && !request_named(request, list, length, on))
            target_refuse(blame, "unknown target feature '%.*s'", (int)MIN(length, 200), list);
        list += length + (list[length] == ',');
    }
}

bool target_request_switch(target_request *request, const char *flag)
{
    for (target_feature feature = 0; feature < FEATURE_COUNT; feature++) {
        bool on = features[feature].on && strcmp(flag, features[feature].on) == 0;
        if (on || (features[feature].off && strcmp(flag, features[feature].off) == 0)) {
            target_request_feature(request, feature, on);
            return true;
        }
    }
    return false;
}
