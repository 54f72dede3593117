/* Which functions the stack protector guards, and the names by which each system's C library supports it. */
#ifndef HILO_PLAN_PROTECTOR_H
#define HILO_PLAN_PROTECTOR_H

#include "ir/module.h"

typedef struct stack_protector {
    uint32_t secret;  /* the variable that each guard is a copy of */
    uint32_t handler; /* the function that reports an overrun */
    /* By guarded function, the string of its name that the handler takes.  NULL if the handler takes nothing. */
    uint32_t *names;
} stack_protector;

/* Whether the function's attributes and variables call for a guard, by the rules of GCC's -fstack-protector flags. */
bool protector_guards(const ir_symbol *function);

/* Adds the symbols that guarded functions refer to, unless none of the module's functions asks for protection. */
stack_protector protector_declare(ir_module *module);

#endif
