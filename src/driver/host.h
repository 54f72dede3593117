/* The machine that the library runs on, and whether code for some target can run in this process. */
#ifndef HILO_DRIVER_HOST_H
#define HILO_DRIVER_HOST_H

#include "target/request.h"

/* Fills in what a request leaves unsaid from how the library was compiled.  Returns false if that was not for MIPS. */
bool driver_request_host(target_request *request, target_blame blame);

typedef struct host_process {
    target library;      /* what the library was compiled for, which the process is known to run */
    const cpu_info *cpu; /* the architecture that the kernel reports, or NULL if it is older than Linux 5.7 */
    uint32_t extensions; /* those of MSA and DSP that it reports */
    bool is_octeon;
    bool has_wide_fprs;  /* Status.FR: the FP registers have 64 bits */
    bool emulates_pairs; /* Config5.FRE: even so, an odd single is the upper half of a double */
} host_process;

/* Describes this process, and refuses if it does not run on MIPS. */
host_process driver_host_process(target_blame blame);

/* Refuses a target that passes or represents values otherwise than the process does. */
void driver_require_host_abi(const host_process *host, const target *wanted, target_blame blame);
/* Also refuses one whose code the process could not run. */
void driver_require_host(const host_process *host, const target *wanted, target_blame blame);

#endif
