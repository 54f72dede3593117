/* Checks that a function keeps the rules of the machine form. */
#ifndef HILO_MACH_VERIFY_H
#define HILO_MACH_VERIFY_H

#include "mach/function.h"

typedef enum mach_stage {
    STAGE_SSA,
    STAGE_ALLOCATED, /* up to late_layout and late_schedule; late_check takes over after late_finish */
} mach_stage;

/* Returns the first fault, with its block and instruction, or NULL. */
const char *mach_verify(const mach_function *function, mach_stage stage);

#endif
