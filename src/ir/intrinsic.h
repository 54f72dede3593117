/* LLVM's intrinsic functions, by name. */
#ifndef HILO_IR_INTRINSIC_H
#define HILO_IR_INTRINSIC_H

#include <stdint.h>

typedef enum ir_intrinsic {
    INTRINSIC_NONE,
    INTRINSIC_UNKNOWN, /* refused if it is called */
#define INTRINSIC(id, name, family) INTRINSIC_##id,
#include "ir/intrinsics.def"
#undef INTRINSIC
    INTRINSIC_COUNT
} ir_intrinsic;

/* Intrinsics of one family are lowered alike. */
typedef enum ir_family {
    FAMILY_REFUSED,
    FAMILY_NO_CODE,
    FAMILY_IDENTITY, /* gives its first argument */
    FAMILY_CONSTANT,
    FAMILY_MEMORY,
    FAMILY_FRAME,
    FAMILY_MACHINE,
    FAMILY_REGISTER,
    FAMILY_TYPE_ID,
    /* These four work lane by lane. */
    FAMILY_RANGE,
    FAMILY_BITS,
    FAMILY_OVERFLOW,
    FAMILY_MATH,
    FAMILY_ACROSS, /* the lanes of a vector */
    FAMILY_MIPS,
} ir_family;

ir_family ir_intrinsic_family(ir_intrinsic intrinsic);

/* Ignores the types at the end of the name.  A constrained operation counts as its plain twin, if it has one. */
ir_intrinsic ir_intrinsic_find(const char *name);

#endif
