/* Reading statements, and the parts of the language that choose which text is read. */
#ifndef HILO_ASM_STATEMENT_H
#define HILO_ASM_STATEMENT_H

#include "asm/scan.h"

/* The signs for which a conditional holds. */
enum { WHEN_NEGATIVE = 1, WHEN_ZERO = 2, WHEN_POSITIVE = 4 };

/* What the first word of a statement may mean.  Each index is NONE if the word has no such meaning. */
typedef struct asm_keyword {
    uint32_t macro;
    uint32_t directive;
    uint32_t pseudo;          /* the first row of macro instructions */
    uint32_t first_row[3];    /* of the instruction table, by encoding; found when first needed */
    uint8_t known_rows;       /* a bit for each of those that has been */
    uint8_t pseudo_encodings; /* a bit for each in which it has macro instructions */
    bool overrides;           /* one of them comes before the instruction table */
    uint8_t float_size;       /* of the floating-point number that they take, or 0 */
    asm_name name;            /* in lower case */
} asm_keyword;

/* statement.c */

void asm_start_statements(assembler *as);
/* The entry for a word in any case.  It stays where it is. */
asm_keyword *asm_keyword_named(assembler *as, asm_name name);
/* Reads until the stack of texts is empty.  An error ends only its statement. */
void asm_read_statements(assembler *as);
/* Moves past the next statement without obeying it, and returns its first word after any labels.  Afterwards
 * `as->statement` is at that word, and `as->at` behind it.  Returns false at the end of the text. */
bool asm_skim_statement(assembler *as, asm_name *word);

/* macro.c */

void asm_invoke_macro(assembler *as, uint32_t macro);

#endif
