/* Builds a request for a target from the names of triples, processors, ABIs and features, and refuses unknown ones. */
#include "target/request.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 40 };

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

target_triple target_parse_triple(const char *text, target_blame blame)
{
    target_triple triple;
    const char *fault = triple_parse(text, &triple);
    if (fault)
        target_refuse(blame, "the triple '%.200s' %s", text, fault);
    return triple;
}

const cpu_info *target_parse_cpu(const char *name, target_blame blame)
{
    /* Old versions of clang named the encoding as if it were a processor. */
    if (!*name || strcmp(name, "generic") == 0 || strcmp(name, "mips16") == 0)
        return NULL;
    const cpu_info *cpu = cpu_find(name);
    if (!cpu && strcasecmp(name, "allegrex") == 0)
        target_refuse(blame, ALLEGREX_REFUSAL);
    if (!cpu)
        target_refuse(blame, "unknown processor '%.200s'", name);
    return cpu;
}

void target_request_abi(target_request *request, const char *name, target_blame blame)
{
    request->abi = abi_find(name);
    if (request->abi && !request->abi->classifier)
        target_refuse(blame, "the ABI '%s' is not supported, because clang's IR does not show how it passes structures",
                      name);
    if (!request->abi)
        target_refuse(blame, "the ABI '%.200s' is not supported; the choices are o32, o64, n32 and n64", name);
}

void target_request_feature(target_request *request, target_feature feature, bool on)
{
    unsigned group = on ? feature_describe(feature)->flag.group : 0;
    for (target_feature other = 0; group && other < FEATURE_COUNT; other++) {
        if (feature_describe(other)->flag.group == group)
            request->features[other] = FEATURE_IS_OFF;
    }
    request->features[feature] = on ? FEATURE_IS_ON : FEATURE_IS_OFF;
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
        const char *name = feature_describe(feature)->llvm_name;
        if (name && spells(text, length, name)) {
            target_request_feature(request, feature, on);
            return true;
        }
    }
    /* These follow from the processor or the ABI, so they are read and have no effect. */
    static const char *const implied[] = {"gp64", "ptr64", "use-compact-branches", "vfpu"};
    for (size_t i = 0; i < COUNT_OF(implied); i++) {
        if (spells(text, length, implied[i]))
            return true;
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
