/* A memory of instructions by their text.  Five in six of a compiler's instructions that name no symbol repeat an
 * earlier line, and those need no reading. */
#ifndef HILO_ASM_INSTRUCTIONS_MEMO_H
#define HILO_ASM_INSTRUCTIONS_MEMO_H

#include "asm/assembler.h"

/* The characters of a statement, followed by zeros. */
typedef struct asm_memo_key {
    uint64_t words[3];
} asm_memo_key;

typedef struct asm_memo_entry {
    asm_memo_key key;
    uint32_t era; /* in which the text had this meaning */
    asm_insn insn;
} asm_memo_entry;

/* Where a statement belongs in the memory. */
typedef struct asm_memo_place {
    asm_memo_entry *entry; /* NULL if the statement is too long to have one */
    asm_memo_key key;
    const char *end; /* of the statement */
} asm_memo_place;

/* Emits the instruction at `as->at` if it is remembered.  Otherwise it says where that would be. */
bool asm_memo_replay(assembler *as, asm_memo_place *place);

/* Remembers the instruction that has just been read, if its text alone decided it. */
static inline void asm_memo_store(assembler *as, const asm_memo_place *place)
{
    if (place->entry && as->text_is_enough && as->at == place->end)
        *place->entry = (asm_memo_entry){place->key, as->era, as->latest};
}

/* Starts a new era, since texts may have changed their meanings. */
static inline void asm_memo_forget(assembler *as)
{
    as->era++;
}

#endif
