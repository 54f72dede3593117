/* The library routines that compiled code may call, such as memcpy and libgcc's arithmetic.  The plan has a table of
 * their symbols, which this enumeration indexes. */
#ifndef HILO_PLAN_RUNTIME_H
#define HILO_PLAN_RUNTIME_H

#include "ir/module.h"

typedef enum runtime_routine {
#define ROUTINE(id, name) RUNTIME_##id,
#define FLOAT_ROUTINE(id, single, double, quad) RUNTIME_##id, RUNTIME_##id##_DOUBLE, RUNTIME_##id##_QUAD,
#include "plan/runtime.def"
#undef ROUTINE
#undef FLOAT_ROUTINE
    RUNTIME_COUNT
} runtime_routine;

enum { FLOAT_ROUTINE_FORMS = 3 };

/* The member of a family of three that works on this type. */
static inline runtime_routine runtime_for(runtime_routine family, type_id type)
{
    return (runtime_routine)(family + (type == TYPE_F64) + 2 * (type == TYPE_F128));
}

/* The routine that divides two i64 or two i128. */
runtime_routine runtime_for_division(ir_op op, type_id type);
/* The family of three that does a floating-point operation. */
runtime_routine runtime_for_arithmetic(ir_op op);

bool runtime_has_routine(const char *name);

/* Declares the routines in the module, and returns their symbols.  In a module with no floating-point value, the
 * families of three have NONE. */
uint32_t *runtime_declare(ir_module *module, const target *target);

#endif
