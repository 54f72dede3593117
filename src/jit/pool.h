/* The allocator of executable memory, which divides chunks into blocks.
 *
 * Sizes are rounded up to one of four classes per doubling.  A freed block's addresses serve the next request of its
 * class, and its pages go back to the system meanwhile, unless other blocks use them too. */
#ifndef HILO_JIT_POOL_H
#define HILO_JIT_POOL_H

#include "base/vector.h"
#include "jit/chunk.h"

enum { JIT_SIZE_CLASSES = 4 * 29, JIT_BLOCK_ALIGNMENT = 32 };

/* Where a freed block was. */
typedef struct jit_gap {
    jit_chunk *chunk;
    uint32_t offset;
} jit_gap;

typedef struct jit_pool {
    arena *arena;
    jit_chunk *_Atomic chunks; /* the newest comes first */
    size_t total_size;
    size_t frontier; /* the newest chunk has never been used from this offset on */
    /* By class.  There is always room for all its blocks, so that freeing cannot fail. */
    VECTOR(jit_gap) gaps[JIT_SIZE_CLASSES];
    uint32_t totals[JIT_SIZE_CLASSES];
} jit_pool;

/* Fills in a block, which must stay where it is until it is given back. */
void jit_pool_take(jit_pool *pool, jit_block *block, uint64_t size);
void jit_pool_give_back(jit_pool *pool, jit_block *block);
/* The block that holds an address, or NULL.  This takes no lock, so a signal handler may call it. */
jit_block *jit_pool_find(const jit_pool *pool, uint64_t address);
void jit_pool_free(jit_pool *pool);

#endif
