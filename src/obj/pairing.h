/* Orders relocations so that each %hi is followed by a matching %lo, as a linker needs when addends are kept in the
 * instructions. */
#ifndef HILO_OBJ_PAIRING_H
#define HILO_OBJ_PAIRING_H

#include "obj/object.h"

/* Moves each high part in front of a low part that completes it.  Takes n log n. */
void obj_pair_relocations(const obj_file *object, obj_section *section);
/* Puts a relocation without effect after each high part of microMIPS.  Under --relax, GNU ld may delete a lui whose
 * relocation is directly followed by its low part. */
void obj_prevent_relaxation(const obj_file *object, obj_section *section);

#endif
