/* What lowering must know of microMIPS and MIPS16, and of calls between modes. */
#ifndef HILO_LOWER_MIPS16_MODES_H
#define HILO_LOWER_MIPS16_MODES_H

#include "lower/lower.h"

/* For a compressed function: refuses what its mode cannot do, and sets the target to generate its code for. */
void modes_adapt_target(lowering *unit);
/* Sets the registers that it may use, and those that it should. */
void modes_choose_registers(mach_function *machine);

/* Whether a call is known to stay in the caller's mode.  Like GCC, standard code assumes so unless it is told. */
bool modes_stays(const lowering *unit, uint32_t callee);

#endif
