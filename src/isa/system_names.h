/* The names of control registers, which differ between processors. */
#ifndef HILO_ISA_SYSTEM_NAMES_H
#define HILO_ISA_SYSTEM_NAMES_H

#include "isa/registers.h"

/* The name of a register of the class ISA_COP0, ISA_FP_CONTROL, ISA_HARDWARE or ISA_MSA_CONTROL, or NULL. */
const char *isa_system_name(isa_system_names names, isa_class class, unsigned number, unsigned select);

/* The register that has this name, without its `$`, in release 2, and the select 0. */
isa_register isa_find_system_register(const char *name, size_t length);

#endif
