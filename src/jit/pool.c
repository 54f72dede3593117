/* Size classes, and the growth of a pool by chunks. */
#include "jit/pool.h"

#include <errno.h>
#include <unistd.h>

/* Each chunk takes a file descriptor, so they grow with the pool.  Each is copied whole after a fork, so they stop. */
enum { SMALLEST_CHUNK = 4 << 20, LARGEST_USUAL_CHUNK = 32 << 20, LARGEST_BLOCK = 1 << 28, STEPS_PER_DOUBLING = 4 };

/* Rounds a size up to its class's, and returns the class. */
static unsigned classify(size_t *size)
{
    unsigned log = ceiling_log2(MAX(*size, (size_t)2 * STEPS_PER_DOUBLING * JIT_BLOCK_ALIGNMENT));
    size_t step = BIT(log) / 2 / STEPS_PER_DOUBLING;
    *size = (size_t)align_up(MAX(*size, 1), step);
    return STEPS_PER_DOUBLING * (log - 1) - (unsigned)((BIT(log) - *size) / step);
}

static void add_chunk(jit_pool *pool, size_t needed)
{
    size_t usual = MIN(MAX(pool->total_size / 2, SMALLEST_CHUNK), LARGEST_USUAL_CHUNK);
    jit_chunk *chunk = NEW(pool->arena, jit_chunk);
    chunk->size = (size_t)BIT(ceiling_log2(MAX(needed, usual)));
    chunk->page_size = (size_t)sysconf(_SC_PAGESIZE);
    chunk->pages = NEW_ARRAY(pool->arena, jit_page, chunk->size / chunk->page_size);
    if (!jit_chunk_open(chunk))
        guard_refuse(pool->arena->guard, "cannot get executable memory: %s", strerror(errno));
    chunk->next = pool->chunks;
    pool->chunks = chunk;
    pool->total_size += chunk->size;
    pool->frontier = 0;
}

static jit_gap take_fresh(jit_pool *pool, size_t size, unsigned class)
{
    RESERVE(pool->arena, pool->gaps[class], pool->totals[class] + 1);
    if (!pool->chunks || pool->chunks->size - pool->frontier < size)
        add_chunk(pool, size);
    pool->totals[class]++;
    pool->frontier += size;
    return (jit_gap){pool->chunks, (uint32_t)(pool->frontier - size)};
}

void jit_pool_take(jit_pool *pool, jit_block *block, uint64_t wanted)
{
    if (wanted > LARGEST_BLOCK)
        guard_refuse(pool->arena->guard, "the JIT cannot place more than 256 MiB of code at once");
    size_t size = (size_t)wanted;
    unsigned class = classify(&size);
    jit_gap gap = pool->gaps[class].count ? POP(pool->gaps[class]) : take_fresh(pool, size, class);
    block->chunk = gap.chunk;
    block->offset = gap.offset;
    block->size = (uint32_t)size;
    jit_block_add(block);
}

void jit_pool_give_back(jit_pool *pool, jit_block *block)
{
    size_t size = block->size;
    unsigned class = classify(&size);
    jit_block_remove(block);
    pool->gaps[class].items[pool->gaps[class].count++] = (jit_gap){block->chunk, block->offset};
}

jit_block *jit_pool_find(const jit_pool *pool, uint64_t address)
{
    jit_block *block = NULL;
    for (const jit_chunk *chunk = pool->chunks; chunk && !block; chunk = chunk->next)
        block = jit_chunk_find(chunk, address);
    return block;
}

void jit_pool_free(jit_pool *pool)
{
    for (jit_chunk *chunk = pool->chunks; chunk; chunk = chunk->next)
        jit_chunk_close(chunk);
}
