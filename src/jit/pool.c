#include "jit/pool.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    SMALLEST_CHUNK = 4 << 20,
    LARGEST_BLOCK = 1 << 28,
    STEPS_PER_DOUBLING = 4,
    MEMORY_FILE_CLOSE_ON_EXEC = 1,
};

static _Noreturn void fail(const jit_pool *pool)
{
    guard_refuse(pool->arena->guard, "cannot get executable memory: %s", strerror(errno));
}

/* Rounds a size up to its class's, and returns the class. */
static unsigned classify(size_t *size)
{
    unsigned log = ceiling_log2(MAX(*size, (size_t)2 * STEPS_PER_DOUBLING * JIT_BLOCK_ALIGNMENT));
    size_t step = BIT(log) / 2 / STEPS_PER_DOUBLING;
    *size = (size_t)align_up(MAX(*size, 1), step);
    return STEPS_PER_DOUBLING * (log - 1) - (unsigned)((BIT(log) - *size) / step);
}

static bool map_runnable(const jit_pool *pool, void *address, size_t size, uint64_t offset)
{
    return mmap(address, size, PROT_READ | PROT_EXEC, MAP_SHARED | MAP_FIXED, pool->file, (off_t)offset) != MAP_FAILED;
}

/* Address space that is aligned to its size, and so lies in one region. */
static uint8_t *reserve_aligned(const jit_pool *pool, size_t size)
{
    uint8_t *area = mmap(NULL, 2 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area == MAP_FAILED)
        fail(pool);
    size_t before = (size_t)align_up((uintptr_t)area, size) - (uintptr_t)area;
    if (before)
        munmap(area, before);
    munmap(area + before + size, size - before);
    return area + before;
}

static void add_chunk(jit_pool *pool, size_t needed)
{
    size_t size = (size_t)BIT(ceiling_log2(MAX(needed, SMALLEST_CHUNK)));
    RESERVE(pool->arena, pool->chunks, 1);
    if (pool->file < 0)
        pool->file = (int)syscall(SYS_memfd_create, "hilo-jit", MEMORY_FILE_CLOSE_ON_EXEC);
    /* Offsets and addresses agree in their low bits, as caches that are indexed by address need. */
    uint64_t offset = pool->file_size;
    if (pool->file < 0 || ftruncate(pool->file, (off_t)(offset + size)) != 0)
        fail(pool);
    pool->file_size += size;
    PUSH(pool->arena, pool->chunks, (jit_block){NULL, reserve_aligned(pool, size), offset, size});
    jit_block *chunk = &LAST(pool->chunks);
    void *writable = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, pool->file, (off_t)offset);
    if (writable == MAP_FAILED)
        fail(pool);
    chunk->writable = writable;
    if (!map_runnable(pool, chunk->runnable, size, offset))
        fail(pool);
    pool->unused = *chunk;
}

jit_block jit_pool_take(jit_pool *pool, uint64_t wanted)
{
    if (wanted > LARGEST_BLOCK)
        guard_refuse(pool->arena->guard, "the JIT cannot place more than 256 MiB of code at once");
    size_t size = (size_t)wanted;
    unsigned class = classify(&size);
    if (pool->spare[class].count)
        return POP(pool->spare[class]);
    RESERVE(pool->arena, pool->spare[class], pool->totals[class] + 1);
    if (pool->unused.size < size)
        add_chunk(pool, size);
    jit_block *unused = &pool->unused;
    jit_block block = {unused->writable, unused->runnable, unused->file_offset, size};
    *unused = (jit_block){block.writable + size, block.runnable + size, block.file_offset + size, unused->size - size};
    pool->totals[class]++;
    return block;
}

void jit_pool_give_back(jit_pool *pool, jit_block block)
{
    unsigned class = classify(&block.size);
    pool->spare[class].items[pool->spare[class].count++] = block;
}

bool jit_pool_holds(const jit_pool *pool, uint64_t address)
{
    FOR_EACH (const jit_block, chunk, pool->chunks) {
        if (address - (uintptr_t)chunk->runnable < chunk->size)
            return true;
    }
    return false;
}

void jit_pool_publish(const jit_pool *pool, const jit_block *block, size_t start, size_t end)
{
    if (start == end)
        return;
    /* qemu-user misses writes through another mapping, and looks again only when this one is replaced. */
    size_t lead = (uintptr_t)(block->runnable + start) % (size_t)sysconf(_SC_PAGESIZE);
    if (!map_runnable(pool, block->runnable + start - lead, end - start + lead, block->file_offset + start - lead))
        fail(pool);
    __builtin___clear_cache((char *)block->runnable + start, (char *)block->runnable + end);
}

void jit_pool_free(jit_pool *pool)
{
    FOR_EACH (const jit_block, chunk, pool->chunks) {
        munmap(chunk->runnable, chunk->size);
        if (chunk->writable)
            munmap(chunk->writable, chunk->size);
    }
    if (pool->file >= 0)
        close(pool->file);
}
