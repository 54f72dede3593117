/* What flags and modules say about a target, and the target that follows from it. */
#ifndef HILO_TARGET_REQUEST_H
#define HILO_TARGET_REQUEST_H

#include "base/guard.h"
#include "target/target.h"

typedef enum target_feature {
#define FEATURE(id, name, on, off, extension, excludes) FEATURE_##id,
#include "target/features.def"
#undef FEATURE
    FEATURE_COUNT
} target_feature;

typedef struct target_triple {
    const cpu_info *cpu; /* the default one; NULL stands for no triple */
    const abi_info *abi;
    bool big_endian;
    bool is_hosted; /* it names an operating system */
} target_triple;

/* A zeroed request says nothing. */
typedef struct target_request {
    target_triple triple;
    const cpu_info *cpu, *tune;
    uint64_t on, off; /* sets of features */
    const abi_info *abi;
    bool pic;
    uint32_t small_data_limit;
    uint64_t fixed_registers;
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
/* Applies one of GCC's switches, given without its dash.  Returns false if there is no such switch. */
bool target_request_switch(target_request *request, const char *flag);

static inline const abi_info *target_requested_abi(const target_request *module, const target_request *flags)
{
    const target_request *source = flags->abi || flags->triple.cpu ? flags : module;
    return source->abi ? source->abi : source->triple.abi;
}

/* The target for what a module says, overridden by what the flags say.  One of them must have a triple. */
target target_resolve(const target_request *module, const target_request *flags, target_blame blame);

#endif
