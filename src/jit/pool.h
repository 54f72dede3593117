/* Executable memory.
 *
 * It is a memory file that is mapped twice, once to be written and once to be run, so no mapping ever allows both and
 * code can be patched while it runs.  No block crosses a boundary of 256 MiB.  A freed block serves the next request
 * of its size class. */
#ifndef HILO_JIT_POOL_H
#define HILO_JIT_POOL_H

#include "base/vector.h"

typedef struct jit_block {
    uint8_t *writable, *runnable;
    uint64_t file_offset;
    size_t size;
} jit_block;

enum { JIT_SIZE_CLASSES = 4 * 29, JIT_BLOCK_ALIGNMENT = 32 };

typedef struct jit_pool {
    arena *arena;
    int file; /* -1 until the first block */
    uint64_t file_size;
    VECTOR(jit_block) chunks;
    jit_block unused; /* the rest of the last chunk */
    /* By class.  There is always room for all its blocks, so that freeing cannot fail. */
    VECTOR(jit_block) spare[JIT_SIZE_CLASSES];
    uint32_t totals[JIT_SIZE_CLASSES];
} jit_pool;

jit_block jit_pool_take(jit_pool *pool, uint64_t size);
void jit_pool_give_back(jit_pool *pool, jit_block block);
bool jit_pool_holds(const jit_pool *pool, uint64_t address);
/* Makes what was written to part of a block safe to run. */
void jit_pool_publish(const jit_pool *pool, const jit_block *block, size_t start, size_t end);
void jit_pool_free(jit_pool *pool);

#endif
