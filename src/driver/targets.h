/* Chooses the targets of a module.  Functions may differ in their processor, features and encoding, so each has a
 * target of its own, beside the one that describes the object file. */
#ifndef HILO_DRIVER_TARGETS_H
#define HILO_DRIVER_TARGETS_H

#include "ir/module.h"
#include "target/request.h"

typedef struct module_targets {
    const target *whole;
    const target **functions; /* by symbol, for those with bodies */
} module_targets;

/* Sets the module's pointer size and byte order. */
void driver_choose_layout(ir_module *module, const target_request *flags);

module_targets driver_choose_targets(const ir_module *module, const target_request *flags);

/* The bit of a general or FP register in a set such as `fixed_registers`, or 0 if the name is not one's.  GCC gives
 * names their meanings of o32 under every ABI, and does not need their "$". */
uint64_t driver_register_named(const char *name, size_t length);

#endif
