/* The legalisation of phis.  A phi of the source becomes one phi for each of its parts, with a source for each incoming
 * edge of the legalised graph. */
#ifndef HILO_LOWER_LEGALISE_PHIS_H
#define HILO_LOWER_LEGALISE_PHIS_H

#include "lower/legalise/legaliser.h"

typedef struct incoming_value {
    ir_value phi, value;
} incoming_value;

typedef struct open_phi {
    ir_value source;
    uint32_t block;
    bool is_extended; /* a narrow integer that every entry zero-extends */
} open_phi;

typedef struct phi_maker {
    incoming_value *incoming; /* by source block, for the phi at hand */
    VECTOR(open_phi) open;    /* those of loops, whose sources come later */
} phi_maker;

run phi_make(legaliser *self, phi_maker *maker, ir_value source);
void phi_close_all(legaliser *self, phi_maker *maker);

#endif
