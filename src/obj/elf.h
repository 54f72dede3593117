/* The ELF writer. */
#ifndef HILO_OBJ_ELF_H
#define HILO_OBJ_ELF_H

#include "obj/object.h"

/* The object as a relocatable file, in its arena.  May reorder its relocations. */
hilo_bytes obj_write_elf(obj_file *object);

#endif
