/* The passes over a function that the builder has made. */
#ifndef HILO_OPT_PASSES_H
#define HILO_OPT_PASSES_H

#include "opt/builder.h"

/* For each value, how many operands of live nodes name it.  A node with an effect counts one more, so 0 means dead. */
uint32_t *opt_count_uses(const opt_builder *builder);

/* Replaces multiples of loop counters by counters of their own, and counted exits by pointer compares. */
void opt_reduce_induction(opt_builder *builder);

/* Removes dead nodes, fuses pairs that the machine does at once, sinks nodes to their uses, and closes each block with
 * its terminator.  Ends the building.  Returns the use counts. */
uint32_t *opt_place(opt_builder *builder);

/* Checks a placed function: its types are legal, and its definitions dominate their uses.  Returns a fault or NULL. */
const char *opt_verify(const opt_builder *builder);

#endif
