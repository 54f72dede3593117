/* Finds and replays instructions whose text has been assembled before. */
#include "asm/instructions/memo.h"

#include "asm/instructions/instruction.h"

enum { MEMO_LOG = 12, WORD_SIZE = 8 };
enum { LEAST_TEXT = 1024 }; /* for a shorter one, clearing the table costs more than it saves */

static const uint64_t each_byte = 0x0101010101010101;

/* Eight characters, with the first one lowest. */
static uint64_t load_characters(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(word) : word;
}

/* The lowest set bit is the top one of the first byte that is this character. */
static uint64_t find_character(uint64_t word, char character)
{
    uint64_t differences = word ^ each_byte * (uint8_t)character;
    return (differences - each_byte) & ~differences & each_byte << 7;
}

static uint64_t find_end(uint64_t word)
{
    return find_character(word, '\n') | find_character(word, '#');
}

/* Returns the end of the statement, or NULL if more than spaces lies between the key and that.  The lengths of
 * statements are unpredictable, so short ones are cut by masks rather than by branches. */
static const char *read_key(const char *at, asm_memo_key *key)
{
    uint64_t words[] = {load_characters(at), load_characters(at + WORD_SIZE), load_characters(at + 2 * WORD_SIZE)};
    uint64_t ends[] = {find_end(words[0]), find_end(words[1]), find_end(words[2])};
    uint64_t reaches_second = -(uint64_t)!ends[0];
    uint64_t reaches_third = reaches_second & -(uint64_t)!ends[1];
    *key = (asm_memo_key){{words[0] & (ends[0] ^ (ends[0] - 1)), words[1] & (ends[1] ^ (ends[1] - 1)) & reaches_second,
                           words[2] & (ends[2] ^ (ends[2] - 1)) & reaches_third}};
    uint64_t end = ends[0] | (ends[1] & reaches_second) | (ends[2] & reaches_third);
    if (end)
        return at + (reaches_second & WORD_SIZE) + (reaches_third & WORD_SIZE) + trailing_zeros(end) / 8;
    for (at += sizeof *key; *at == ' ';)
        at++;
    return *at == '\n' || *at == '#' ? at : NULL;
}

bool asm_memo_replay(assembler *as, asm_memo_place *place)
{
    place->entry = NULL;
    if ((size_t)(as->end - as->at) < (as->memo ? sizeof place->key : LEAST_TEXT))
        return false;
    if (!as->memo)
        as->memo = NEW_ARRAY(as->arena, asm_memo_entry, 1 << MEMO_LOG);
    place->end = read_key(as->at, &place->key);
    if (!place->end)
        return false;
    const uint64_t *words = place->key.words;
    uint64_t hash = (words[0] * 0x9e3779b97f4a7c15 + words[1]) * 0x9e3779b97f4a7c15 + words[2];
    asm_memo_entry *entry = place->entry = &as->memo[(hash ^ hash >> 32) * 0x9e3779b97f4a7c15 >> (64 - MEMO_LOG)];
    const uint64_t *known = entry->key.words;
    if ((known[0] ^ words[0]) | (known[1] ^ words[1]) | (known[2] ^ words[2]) | (entry->era ^ as->era))
        return false;
    if ((entry->insn.gpr_reads | entry->insn.gpr_writes) >> as->mode.at & 1) /* it needs a warning now */
        return false;
    as->at = place->end;
    asm_emit_again(as, &entry->insn);
    return true;
}
