/* The numbering of registers in the machine form: 0 to 31 are the general registers, 32 to 63 the FP registers, and
 * higher numbers are virtual registers.  Comments call the first two kinds "real" or physical. */
#ifndef HILO_MACH_REGISTERS_H
#define HILO_MACH_REGISTERS_H

#include "base/bits.h"

typedef uint32_t mach_register;

/* A set of general and FP registers, by their numbers here.  Where FP registers pair up, only the even ones are
 * allocated, and each stands for its pair. */
typedef uint64_t register_set;

enum {
    REG_ZERO = 0, /* also an absent operand */
    REG_AT = 1,   /* never allocated: scratch for moves on edges, and for the late passes */
    REG_V0 = 2,
    REG_V1 = 3,
    REG_A0 = 4,
    REG_A1 = 5,
    REG_A2 = 6,
    REG_A3 = 7,
    REG_STATIC_CHAIN = 15,
    REG_S0 = 16,
    REG_S1 = 17,
    REG_BASE = 23, /* holds the aligned frame of a function that also moves $sp */
    REG_T8 = 24,
    REG_T9 = 25,
    REG_K0 = 26,
    REG_K1 = 27,
    REG_GP = 28,
    REG_SP = 29,
    REG_FP = 30,
    REG_RA = 31,
    REG_F0 = 32,
    FIRST_VIRTUAL = 64,
};

#define GENERAL_REGISTERS ((register_set)UINT32_MAX)
#define FLOAT_REGISTERS (~GENERAL_REGISTERS)

/* What a register holds, which decides how it is copied and spilled. */
typedef enum mach_class {
    CLASS_WORD,
    CLASS_DOUBLEWORD,
    CLASS_SINGLE,
    CLASS_DOUBLE,
    CLASS_VECTOR,
    CLASS_COUNT
} mach_class;

static inline bool mach_is_virtual(mach_register reg)
{
    return reg >= FIRST_VIRTUAL;
}

static inline bool mach_class_is_general(mach_class class)
{
    return class <= CLASS_DOUBLEWORD;
}

static inline unsigned mach_class_size(mach_class class)
{
    static const uint8_t sizes[CLASS_COUNT] = {4, 8, 4, 8, 16};
    return sizes[class];
}

#endif
