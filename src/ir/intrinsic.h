/* LLVM's intrinsic functions, by name. */
#ifndef HILO_IR_INTRINSIC_H
#define HILO_IR_INTRINSIC_H

#include <stdint.h>

typedef enum ir_intrinsic {
    INTRINSIC_NONE,
    INTRINSIC_UNKNOWN, /* refused if it is called */
#define INTRINSIC(id, name) INTRINSIC_##id,
#include "ir/intrinsics.def"
#undef INTRINSIC
    INTRINSIC_COUNT
} ir_intrinsic;

/* Ignores the types at the end of the name.  A constrained operation counts as its plain twin, if it has one. */
ir_intrinsic ir_intrinsic_find(const char *name);

#endif
