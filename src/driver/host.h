/* The machine that the library runs on. */
#ifndef HILO_DRIVER_HOST_H
#define HILO_DRIVER_HOST_H

#include "target/request.h"

/* Fills in what a request leaves unsaid from how the library was compiled.  Returns false if that was not for MIPS. */
bool driver_request_host(target_request *request, target_blame blame);

#endif
