/* The flags that change the symbols of a module as soon as it has been read. */
#ifndef HILO_DRIVER_SYMBOLS_H
#define HILO_DRIVER_SYMBOLS_H

#include "driver/options.h"
#include "ir/module.h"

void driver_arrange_symbols(arena *scratch, ir_module *module, const hilo_options *options);

#endif
