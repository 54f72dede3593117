/* Declares the steps that follow the text: layout, and then the making of the object. */
#ifndef HILO_ASM_OUTPUT_FINISH_H
#define HILO_ASM_OUTPUT_FINISH_H

#include "asm/values/section.h"
#include "mc/fixup.h"
#include "mc/lines.h"

/* Where the tail of a fragment is being written. */
typedef struct asm_tail_writer {
    assembler *as;
    asm_fragment *fragment;
    uint8_t *bytes; /* NULL while only the size is wanted */
    uint32_t size;  /* so far */
} asm_tail_writer;

/* layout.c */

/* Gives every fragment its address, and every section its bytes. */
void asm_lay_out(assembler *as);

/* relax.c */

/* Writes an elastic instruction in the form that the current addresses call for.  `lag` is how far what lies beyond
 * the fragment has yet to move. */
void asm_write_elastic(asm_tail_writer *writer, int64_t lag);

/* fixups.c */

/* Like asm_evaluate, but a symbol that the object will have keeps its name. */
asm_result asm_resolve(assembler *as, asm_value value);
/* The index of a symbol in the object, to which it is added if need be. */
uint32_t asm_export(assembler *as, asm_symbol *symbol);
/* Turns the fixups of all chains, and what .reloc asks for, into bytes and relocations. */
void asm_apply_fixups(assembler *as);

/* frames.c */

/* Reports a .cfi_startproc that is still open. */
void asm_check_frames(assembler *as);
void asm_write_frames(assembler *as);

/* lines.c */

/* Gives the symbols of views their numbers, by the current addresses.  Returns whether there are any. */
bool asm_number_views(assembler *as);
void asm_write_lines(assembler *as);

/* compile_unit.c */

/* Describes the sections of a line table as a unit of assembly language, for a text without its own .debug_info. */
void asm_write_compile_unit(assembler *as, const mc_line_table *lines);

/* finish.c */

void asm_finish(assembler *as);

#endif
