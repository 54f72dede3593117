/* The features of a target: the machine flags that switch something on or off.  features.def has their rows. */
#ifndef HILO_TARGET_FEATURES_H
#define HILO_TARGET_FEATURES_H

#include <hilo/flags.h>

#include "target/cpu.h"

typedef enum target_feature {
#define FEATURE(id, ...) FEATURE_##id,
#include "target/features.def"
#undef FEATURE
    FEATURE_COUNT
} target_feature;

typedef struct feature_info {
    hilo_flag flag;
    const char *llvm_name;              /* or NULL */
    const char *module_on, *module_off; /* the assembler's words after `.module`, or NULL */
    uint32_t extension;                 /* or 0 */
} feature_info;

const feature_info *feature_describe(target_feature feature);

/* Finds the feature that one of GCC's flags, given without its dash, turns on or off.  Returns FEATURE_COUNT if there
 * is none. */
target_feature feature_of_flag(const char *name, bool *on);

#endif
