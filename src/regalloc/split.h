/* The data that split.c and region.c share while they split one live range. */
#ifndef HILO_REGALLOC_SPLIT_H
#define HILO_REGALLOC_SPLIT_H

#include "regalloc/allocator.h"

/* The part of a segment that lies in one block. */
struct span {
    uint32_t block, start, end;
    uint32_t first, count; /* of the operands, without those that have a register */
    bool has_entry, has_exit;
    register_set busy;
    /* How many operands the entry and the exit reach without a conflict in the region's register. */
    uint32_t head, tail;
};

typedef struct splitter {
    allocator *self;
    const range *range;
    uint64_t *operands; /* by position */
    uint32_t operand_count;
} splitter;

static inline uint32_t operand_of(const splitter *split, const span *span, uint32_t index)
{
    return (uint32_t)split->operands[span->first + index];
}

static inline void hold(const splitter *split, const span *span, uint32_t start, uint32_t end, unsigned reg)
{
    add_interval(split->self, split->range,
                 (interval){.start = start, .end = end, .reg = (uint8_t)reg, .ends_early = end < span->end});
}

/* Keeps the range in the register wherever that pays, and removes the operands that this serves from their spans. */
void give_region(const splitter *split, unsigned reg);

#endif
