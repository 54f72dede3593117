/* Finds and replays instructions whose text has been assembled before. */
#include "asm/instructions/memo.h"

#include "asm/instructions/instruction.h"

enum { MEMO_LOG = 12, MOST_WORDS = 6, WORD_SIZE = 8 };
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

asm_memo_entry *asm_memo_find(assembler *as, uint32_t *length)
{
    if (as->end - as->at < (as->memo ? MOST_WORDS * WORD_SIZE : LEAST_TEXT))
        return NULL;
    if (!as->memo)
        as->memo = NEW_ARRAY(as->arena, asm_memo_entry, 1 << MEMO_LOG);
    uint64_t hash = 0;
    for (uint32_t offset = 0; offset < MOST_WORDS * WORD_SIZE; offset += WORD_SIZE) {
        uint64_t word = load_characters(as->at + offset);
        uint64_t ends = find_character(word, '\n') | find_character(word, '#');
        hash = (hash ^ hash >> 29 ^ (word & (ends ^ (ends - 1)))) * 0x9e3779b97f4a7c15;
        if (ends) {
            *length = offset + trailing_zeros(ends) / 8;
            return &as->memo[hash >> (64 - MEMO_LOG)];
        }
    }
    return NULL;
}

bool asm_memo_replay(assembler *as, const asm_memo_entry *entry, uint32_t length)
{
    if (entry->length != length || entry->era != as->era || memcmp(entry->text, as->at, length) != 0)
        return false;
    if ((entry->insn.gpr_reads | entry->insn.gpr_writes) >> as->mode.at & 1) /* it needs a warning now */
        return false;
    as->at += length;
    asm_emit_again(as, &entry->insn);
    return true;
}
