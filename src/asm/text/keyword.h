/* The table of words that can start a statement: directives, macros and mnemonics.  Case does not matter in them. */
#ifndef HILO_ASM_TEXT_KEYWORD_H
#define HILO_ASM_TEXT_KEYWORD_H

#include "asm/text/scan.h"

/* What the first word of a statement may mean.  Each index is NONE if the word has no such meaning. */
typedef struct asm_keyword {
    const struct asm_macro *macro; /* or NULL */
    bool is_unsure;                /* text that this run does not see may define it as a macro */
    uint32_t directive;
    uint32_t pseudo;          /* the first row of macro instructions */
    uint32_t first_row[3];    /* of the instruction table, by encoding; found when first needed */
    uint8_t known_rows;       /* a bit for each of those that has been */
    uint8_t pseudo_encodings; /* a bit for each in which it has macro instructions */
    bool overrides;           /* one of them comes before the instruction table */
    uint8_t float_size;       /* of the floating-point number that they take, or 0 */
    asm_name name;            /* in lower case */
} asm_keyword;

enum { KEYWORD_CACHE_LOG = 9 };

struct asm_keywords {
    name_map by_name;
    VECTOR(asm_keyword *) entries;
    /* Words of up to eight characters, as they were written. */
    struct {
        uint64_t characters;
        asm_keyword *keyword;
    } cache[1 << KEYWORD_CACHE_LOG];
};

/* Finds or adds the entry for a word.  Entries never move. */
asm_keyword *asm_keyword_named(assembler *as, asm_name name);

/* Likewise, but quicker.  `characters` holds the last eight bytes of the name. */
static inline asm_keyword *asm_cached_keyword(assembler *as, asm_name name, uint64_t characters)
{
    if (name.length > sizeof characters)
        return asm_keyword_named(as, name);
    size_t slot = (size_t)(characters * 0x9e3779b97f4a7c15 >> (64 - KEYWORD_CACHE_LOG));
    if (as->keywords->cache[slot].characters != characters) {
        as->keywords->cache[slot].keyword = asm_keyword_named(as, name);
        as->keywords->cache[slot].characters = characters;
    }
    return as->keywords->cache[slot].keyword;
}

#endif
