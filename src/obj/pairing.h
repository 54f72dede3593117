/* The order of relocations whose addends lie in place. */
#ifndef HILO_OBJ_PAIRING_H
#define HILO_OBJ_PAIRING_H

#include "obj/object.h"

/* Moves each high part in front of a low part that completes it.  Takes n log n. */
void obj_pair_relocations(const obj_file *object, obj_section *section);

#endif
