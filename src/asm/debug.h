/* The tables that the assembler makes for unwinders and debuggers. */
#ifndef HILO_ASM_DEBUG_H
#define HILO_ASM_DEBUG_H

#include "asm/section.h"
#include "mc/lines.h"

/* frames.c */

/* Reports a .cfi_startproc that is still open. */
void asm_check_frames(assembler *as);
/* After layout. */
void asm_write_frames(assembler *as);

/* advances.c */

/* Starts to follow what is written to a new chain, if its section is for call frames. */
void asm_watch_frames(assembler *as, asm_chain *chain);
/* Sees a datum for such a chain; a LEB128 number has the size 0.  Returns true if it has written a shorter form. */
bool asm_shorten_advance(assembler *as, asm_value value, unsigned size);

/* lines.c */

void asm_start_lines(assembler *as);
/* Starts a row for the next instruction if one is due.  It will lie `behind` bytes before the current place. */
void asm_note_instruction(assembler *as, unsigned behind);
/* Gives the symbols of views their numbers, by the current addresses.  Returns whether there are any. */
bool asm_number_views(assembler *as);
/* After layout. */
void asm_write_lines(assembler *as);

/* compile_unit.c */

/* Describes the sections of a line table as a unit of assembly language, for a text that has no description of its own.
 */
void asm_write_compile_unit(assembler *as, const mc_line_table *lines);

#endif
