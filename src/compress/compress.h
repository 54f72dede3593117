/* The passes that produce microMIPS and MIPS16 code.
 *
 * A compressed function is first compiled to standard instructions, with registers and a frame that suit its mode.
 * These passes, which run among the late passes, then translate it.  docs/compressed.md describes them.
 *
 * The two that translate return NULL on success, or else the name of an instruction that the mode lacks. */
#ifndef HILO_COMPRESS_COMPRESS_H
#define HILO_COMPRESS_COMPRESS_H

#include "mach/function.h"

/* For microMIPS, after late_frame: brings offsets within the 12 bits that some accesses have. */
void compress_narrow_offsets(mach_function *function);
/* For MIPS16, after late_frame: lets accesses to the GOT do without $gp itself. */
void compress_spare_gp(mach_function *function);
/* For MIPS16, before late_finish: translates all but the transfers of control, and confines operands to the eight
 * registers that instructions can name. */
const char *compress_confine(mach_function *function);
/* After late_finish: translates what remains, fills the slots of calls, pools literals and sizes branches. */
const char *compress_finish(mach_function *function);

/* Checks finished code against the rules of its mode.  Returns the first fault, or NULL. */
const char *compress_check(const mach_function *function);

#endif
