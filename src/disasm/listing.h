/* Listings of whole images, in the format of GNU objdump. */
#ifndef HILO_DISASM_LISTING_H
#define HILO_DISASM_LISTING_H

#include "disasm/machine.h"

typedef struct disasm_request {
    const hilo_image *image;
    const hilo_listing_options *options;
    hilo_listing_sink *sink;
    void *user;
} disasm_request;

/* `scratch` holds what the whole listing needs; `passing` is reset at each symbol. */
void disasm_list(disasm_machine *machine, const disasm_request *request, arena *scratch, arena *passing);

#endif
