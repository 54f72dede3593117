/* The steps of a run of the assembler, for the entry points in this folder. */
#ifndef HILO_ASM_RUN_H
#define HILO_ASM_RUN_H

#include "asm/assembler.h"

/* Makes an assembler that has read only the definitions on its command line.  One with a `prelude` shares the tables
 * of that one, and sees its macros and constants instead. */
assembler *asm_start(arena *arena, const asm_options *options, const assembler *prelude, asm_report *report);

/* Reads a whole text.  Errors are counted and reported, but only those that end the run fail the guard. */
void asm_read_text(assembler *as, const char *name, hilo_bytes text);

#endif
