/* The system calls behind executable memory, and the table that says which of a chunk's pages are in use. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#define _GNU_SOURCE /* for memfd_create and fallocate */
#include "jit/chunk.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bits.h"
#include "jit/process.h"

static bool is_used(const jit_chunk *chunk, size_t page)
{
    return chunk->pages[page].first || chunk->pages[page].crossing;
}

static bool is_shared(const jit_chunk *chunk)
{
    return chunk->fork_count != jit_fork_count();
}

static bool map_at(void *address, size_t size, int protection, int file, size_t offset)
{
    return mmap(address, size, PROT_READ | protection, MAP_SHARED | MAP_FIXED, file, (off_t)offset) != MAP_FAILED;
}

static void close_file(const jit_chunk *chunk)
{
    struct stat status;
    if (fstat(chunk->file, &status) == 0 && status.st_dev == chunk->device && status.st_ino == chunk->inode)
        close(chunk->file);
}

/* Points both mappings at a new file.  Threads that run the code meanwhile see the same bytes throughout. */
static bool move_to(jit_chunk *chunk, int file)
{
    if (ftruncate(file, (off_t)chunk->size) != 0 || !map_at(chunk->writable, chunk->size, PROT_WRITE, file, 0))
        return false;
    for (size_t page = 0, offset = 0; offset < chunk->size; page++, offset += chunk->page_size) {
        if (is_used(chunk, page))
            memcpy(chunk->writable + offset, chunk->runnable + offset, chunk->page_size);
    }
    return map_at(chunk->runnable, chunk->size, PROT_EXEC, file, 0);
}

/* Gives the chunk a file that no other process maps.  The caller holds the process's lock. */
static bool renew_file(jit_chunk *chunk)
{
    struct stat status;
    int file = memfd_create("hilo-jit", MFD_CLOEXEC);
    if (file < 0)
        return false;
    if (fstat(file, &status) != 0 || !move_to(chunk, file)) {
        int cause = errno;
        close(file);
        errno = cause;
        return false;
    }
    close_file(chunk);
    chunk->file = file;
    chunk->device = status.st_dev;
    chunk->inode = status.st_ino;
    chunk->fork_count = jit_fork_count();
    chunk->stranded_pages = 0;
    return true;
}

/* Reserves address space for the two mappings, side by side.  Both are aligned to the chunk's size, so addresses and
 * file offsets agree in their low bits, as caches that are indexed by virtual address need. */
static bool reserve_addresses(jit_chunk *chunk)
{
    size_t size = chunk->size;
    uint8_t *area = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (area == MAP_FAILED)
        return false;
    size_t before = (size_t)align_up((uintptr_t)area, size) - (uintptr_t)area;
    if (before)
        munmap(area, before);
    munmap(area + before + 2 * size, size - before);
    chunk->runnable = area + before;
    chunk->writable = chunk->runnable + size;
    return true;
}

bool jit_chunk_open(jit_chunk *chunk)
{
    chunk->file = -1;
    errno = ENOMEM;
    if (!jit_watch_forks() || !reserve_addresses(chunk))
        return false;
    jit_lock_process();
    bool is_open = renew_file(chunk);
    jit_unlock_process();
    if (!is_open)
        munmap(chunk->runnable, 2 * chunk->size);
    return is_open;
}

void jit_chunk_close(jit_chunk *chunk)
{
    munmap(chunk->runnable, 2 * chunk->size);
    close_file(chunk);
}

static size_t first_page(const jit_block *block)
{
    return block->offset / block->chunk->page_size;
}

static size_t last_page(const jit_block *block)
{
    return (block->offset + block->size - 1) / block->chunk->page_size;
}

void jit_block_add(jit_block *block)
{
    jit_chunk *chunk = block->chunk;
    for (size_t page = first_page(block); page <= last_page(block); page++) {
        chunk->used_pages += !is_used(chunk, page);
        if (page > first_page(block))
            chunk->pages[page].crossing = block;
    }
    block->next = chunk->pages[first_page(block)].first;
    chunk->pages[first_page(block)].first = block;
}

/* The pages of a shared file cannot be released, since the other process may run them.  The file is left behind once
 * that frees more pages than it copies.  A failure here only keeps the memory for longer. */
static void release_pages(jit_chunk *chunk, size_t first, size_t count)
{
    chunk->used_pages -= count;
    jit_lock_process();
    if (!is_shared(chunk))
        fallocate(chunk->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)(first * chunk->page_size),
                  (off_t)(count * chunk->page_size));
    else if ((chunk->stranded_pages += count) > chunk->used_pages)
        renew_file(chunk);
    jit_unlock_process();
}

void jit_block_remove(jit_block *block)
{
    jit_chunk *chunk = block->chunk;
    size_t first = first_page(block), end = last_page(block) + 1;
    jit_block *_Atomic *link = &chunk->pages[first].first;
    while (*link != block)
        link = &(*link)->next;
    *link = block->next;
    for (size_t page = first + 1; page < end; page++)
        chunk->pages[page].crossing = NULL;
    end -= is_used(chunk, end - 1);
    first += is_used(chunk, first);
    if (first < end)
        release_pages(chunk, first, end - first);
}

static bool holds(const jit_block *block, uint64_t offset)
{
    return offset - block->offset < block->size;
}

jit_block *jit_chunk_find(const jit_chunk *chunk, uint64_t address)
{
    uint64_t offset = address - (uintptr_t)chunk->runnable;
    if (offset >= chunk->size)
        return NULL;
    const jit_page *page = &chunk->pages[(size_t)offset / chunk->page_size];
    jit_block *block = page->crossing;
    if (block && holds(block, offset))
        return block;
    block = page->first;
    while (block && !holds(block, offset))
        block = block->next;
    return block;
}

uint8_t *jit_block_begin_write(const jit_block *block)
{
    jit_lock_process();
    if (!is_shared(block->chunk) || renew_file(block->chunk))
        return block->chunk->writable + block->offset;
    jit_unlock_process();
    return NULL;
}

bool jit_block_end_write(const jit_block *block, size_t start, size_t end)
{
    const jit_chunk *chunk = block->chunk;
    /* qemu-user misses writes through another mapping, and looks again only when this one is replaced. */
    size_t from = (block->offset + start) / chunk->page_size * chunk->page_size;
    bool is_mapped =
        start == end || map_at(chunk->runnable + from, block->offset + end - from, PROT_EXEC, chunk->file, from);
    jit_unlock_process();
    if (is_mapped)
        __builtin___clear_cache((char *)jit_block_code(block) + start, (char *)jit_block_code(block) + end);
    return is_mapped;
}
