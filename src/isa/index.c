/* Builds the indices that find a row by its mnemonic or by its bits.  Only the assembler and the disassembler need
 * them, so they are built on demand. */
#include "isa/index.h"

#include "base/sort.h"

isa_mnemonics isa_index_mnemonics(arena *arena, encoding encoding)
{
    isa_mnemonics mnemonics = {.next = NEW_UNSET(arena, uint16_t, OP_COUNT)};
    name_map_reserve(&mnemonics.first, arena, encoding == ENCODING_STANDARD ? OP_COUNT / 2 : 0);
    for (unsigned op = OP_COUNT; op-- > 0;) {
        const isa_row *row = &isa_rows[op];
        if (isa_encoding(op) != encoding || (row->form & ISA_ZERO_FIRST))
            continue;
        name_entry *entry = name_map_entry(&mnemonics.first, arena, row->mnemonic, strlen(row->mnemonic));
        mnemonics.next[op] = (uint16_t)(entry->value == NONE ? OP_COUNT : entry->value);
        entry->value = op;
    }
    return mnemonics;
}

typedef struct candidate {
    uint32_t mask, bits;
    isa_op op;
} candidate;

/* Rows are grouped by length and by the five bits at the top, which no operand covers in any encoding. */
enum { BUCKETS = 64 };

struct isa_decoder {
    candidate *candidates;
    uint32_t starts[BUCKETS + 1];
};

static unsigned bucket_of(uint32_t bits, unsigned size)
{
    return size == 2 ? 32 + (bits >> 11 & 31) : bits >> 27;
}

isa_decoder *isa_decoder_create(arena *arena, encoding encoding, isa_features machine, bool aliases)
{
    unsigned hidden = ISA_SPELLING | (aliases ? 0 : ISA_ALIAS);
    uint64_t *keys = NEW_UNSET(arena, uint64_t, OP_COUNT);
    uint32_t count = 0;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        if (isa_encoding(op) != encoding || (isa_rows[op].form & hidden) || !isa_available(op, machine))
            continue;
        uint64_t bucket = bucket_of(isa_rows[op].bits, isa_size(op));
        keys[count++] = bucket << 32 | count_ones(~isa_fixed_mask(op)) << 16 | op;
    }
    sort_keys(arena, keys, count);

    isa_decoder *decoder = NEW(arena, isa_decoder);
    decoder->candidates = NEW_UNSET(arena, candidate, count);
    for (uint32_t i = 0; i < count; i++) {
        isa_op op = (uint16_t)keys[i];
        decoder->candidates[i] = (candidate){isa_fixed_mask(op), isa_rows[op].bits, op};
        decoder->starts[(keys[i] >> 32) + 1]++;
    }
    for (unsigned bucket = 0; bucket < BUCKETS; bucket++)
        decoder->starts[bucket + 1] += decoder->starts[bucket];
    return decoder;
}

isa_op isa_decode(const isa_decoder *decoder, uint32_t bits, unsigned size, int64_t *values)
{
    unsigned bucket = bucket_of(bits, size);
    for (uint32_t i = decoder->starts[bucket]; i < decoder->starts[bucket + 1]; i++) {
        const candidate *candidate = &decoder->candidates[i];
        if ((bits & candidate->mask) == candidate->bits && isa_match(candidate->op, bits, values))
            return candidate->op;
    }
    return OP_COUNT;
}
