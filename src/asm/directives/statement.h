/* Declares the loop that reads statements, and the function of each directive. */
#ifndef HILO_ASM_DIRECTIVES_STATEMENT_H
#define HILO_ASM_DIRECTIVES_STATEMENT_H

#include "asm/text/keyword.h"

/* The signs for which a conditional holds. */
enum { WHEN_NEGATIVE = 1, WHEN_ZERO = 2, WHEN_POSITIVE = 4 };

/* statement.c */

void asm_start_statements(assembler *as);
/* Reads until the stack of texts is empty.  An error ends only its statement. */
void asm_read_statements(assembler *as);
/* Moves past the next statement without obeying it, and returns its first word after any labels.  Afterwards
 * `as->statement` is at that word, and `as->at` behind it.  Returns false at the end of the text. */
bool asm_skim_statement(assembler *as, asm_name *word);

/* macro.c */

/* Reads the parameters and the body. */
void asm_define_macro(assembler *as, asm_name name);
void asm_invoke_macro(assembler *as, const struct asm_macro *macro);

/* sections.c */

/* Pads any hazards, and directs the output to a chain in such a way that .previous returns. */
void asm_change_section(assembler *as, asm_chain *chain);
uint32_t asm_group_signed_by(assembler *as, asm_symbol *signature, bool comdat);
/* Finds or adds the object's section of this name in a group, or in NONE.  A new one has yet to be adopted. */
uint32_t asm_section_in_group(assembler *as, const char *name, uint32_t group);

/* symbols.c */

/* Reads the right side of an assignment. */
void asm_assign(assembler *as, asm_name name, bool redefinable);
/* Takes the rest of the statement as the name's meaning. */
void asm_assign_formula(assembler *as, asm_name name);

/* Each directive of directives.def is called with the text after its name. */
#define DIRECTIVE(name, function, argument) void asm_directive_##function(assembler *, int);
#include "asm/directives/directives.def"
#undef DIRECTIVE

#endif
