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

#endif
