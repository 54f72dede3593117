/* What flags and modules say about a target, and the target that follows from it. */
#ifndef HILO_TARGET_REQUEST_H
#define HILO_TARGET_REQUEST_H

#include "base/guard.h"
#include "target/features.h"
#include "target/triple.h"

typedef enum feature_state { FEATURE_IS_UNSTATED, FEATURE_IS_ON, FEATURE_IS_OFF } feature_state;

/* A zeroed request says nothing. */
typedef struct target_request {
    target_triple triple;
    const cpu_info *cpu, *tune;
    uint8_t features[FEATURE_COUNT]; /* a feature_state for each */
    const abi_info *abi;
    bool pic;
    uint32_t small_data_limit;
    uint64_t fixed_registers, call_saved_registers, call_used_registers;
    const char *flush_function;
    const struct target_request *defaults; /* what holds where neither this request nor the module speaks; or NULL */
} target_request;

/* Where a refusal goes.  Its message starts with "SOURCE: " unless that is NULL. */
typedef struct target_blame {
    guard *guard;
    const char *source;
} target_blame;

_Noreturn void target_refuse(target_blame blame, const char *format, ...) PRINTF_LIKE(2);

target_triple target_parse_triple(const char *triple, target_blame blame);
const cpu_info *target_parse_cpu(const char *name, target_blame blame);
void target_request_abi(target_request *request, const char *name, target_blame blame);
void target_request_feature(target_request *request, target_feature feature, bool on);
/* Applies a list such as "+msa,-fpxx,+mips32r5". */
void target_request_features(target_request *request, const char *list, target_blame blame);

static inline const abi_info *target_requested_abi(const target_request *module, const target_request *flags)
{
    if (flags->abi || module->abi)
        return flags->abi ? flags->abi : module->abi;
    return flags->triple.cpu ? flags->triple.abi : module->triple.abi;
}

/* The target for what a module says, overridden by what the flags say.  One of them must have a triple. */
target target_resolve(const target_request *module, const target_request *flags, target_blame blame);

#endif
