/* libgcc's routines for MIPS16 code with hard float. */
#ifndef HILO_PLAN_MIPS16_HELPERS_H
#define HILO_PLAN_MIPS16_HELPERS_H

#include "mach/compressed.h"
#include "plan/runtime.h"

typedef enum float_result {
    FLOAT_RESULT_NONE,
    FLOAT_RESULT_SINGLE,
    FLOAT_RESULT_DOUBLE,
    FLOAT_RESULT_TWO_SINGLES,
    FLOAT_RESULT_TWO_DOUBLES,
    FLOAT_RESULT_COUNT
} float_result;

/* Symbols, or NONE. */
typedef struct mips16_helpers {
    uint32_t calls[FLOAT_RESULT_COUNT][1 << 2 * FLOAT_CODE_BITS]; /* by the code of the arguments */
    uint32_t returns[FLOAT_RESULT_COUNT];
    uint32_t routines[RUNTIME_COUNT]; /* their forms that take and give general registers */
} mips16_helpers;

/* Declares them all in the module.  `runtime` has the symbols of the ordinary routines. */
const mips16_helpers *helpers_declare(ir_module *module, const uint32_t *runtime);

#endif
