/* A memory of instructions by their text.  Five in six of a compiler's instructions that name no symbol repeat an
 * earlier line, and those need no reading. */
#ifndef HILO_ASM_INSTRUCTIONS_MEMO_H
#define HILO_ASM_INSTRUCTIONS_MEMO_H

#include "asm/assembler.h"

typedef struct asm_memo_entry {
    const char *text;
    uint32_t length;
    uint32_t era; /* in which the text had this meaning */
    asm_insn insn;
} asm_memo_entry;

/* The entry in which the statement at `as->at` belongs, and its length; NULL if it is too long to have one. */
asm_memo_entry *asm_memo_find(assembler *as, uint32_t *length);

/* Emits the entry's instruction if it is that of the statement. */
bool asm_memo_replay(assembler *as, const asm_memo_entry *entry, uint32_t length);

/* Starts a new era, since texts may have changed their meanings. */
static inline void asm_memo_forget(assembler *as)
{
    as->era++;
}

#endif
