/* Vectors in the DSP extension.  A vector of four bytes or two halfwords is held in one general register, exactly as a
 * word load would read it from memory.  So on a big-endian processor lane 0 is the most significant. */
#ifndef HILO_LOWER_DSP_DSP_H
#define HILO_LOWER_DSP_DSP_H

#include "lower/legalise/packed.h"

enum { DSP_BYTES_TYPE = TYPE_I8 | 4 << TYPE_LANES_SHIFT, DSP_HALVES_TYPE = TYPE_I16 | 2 << TYPE_LANES_SHIFT };

run dsp_lane(legaliser *self, run vector, unsigned lane);
void dsp_place(legaliser *self, run vector, unsigned lane, run value);
run dsp_operation(legaliser *self, const ir_node *node, const run *operands);
run dsp_intrinsic(legaliser *self, ir_intrinsic intrinsic, const run *arguments);
run dsp_builtin(builtin_call *call);

#endif
