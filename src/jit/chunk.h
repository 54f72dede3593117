/* A chunk of executable memory.
 *
 * A chunk is a memory file that is mapped twice, once to be written and once to be run.  No mapping ever allows both,
 * and yet code can be patched while it runs.  A chunk is aligned to its size, so it never crosses a multiple of
 * 256 MiB.
 *
 * After a fork, the parent and the child map the same file.  Neither changes it again: whichever wants to write first
 * copies the pages in use to a new file, and maps that in the old one's place. */
#ifndef HILO_JIT_CHUNK_H
#define HILO_JIT_CHUNK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct jit_chunk jit_chunk;

/* A range of a chunk that holds one module's code. */
typedef struct jit_block {
    jit_chunk *chunk;
    uint32_t offset, size;
    struct jit_block *_Atomic next; /* among the blocks that start in the same page */
} jit_block;

/* The blocks that use a page.  These links are atomic because signal handlers of other threads follow them. */
typedef struct jit_page {
    jit_block *_Atomic first;    /* the list of those that start in it */
    jit_block *_Atomic crossing; /* the one that reaches into it from the page before */
} jit_page;

struct jit_chunk {
    jit_chunk *next;
    uint8_t *writable, *runnable;
    size_t size, page_size;
    jit_page *pages;
    size_t used_pages;
    size_t stranded_pages; /* those that became free while the file was shared, and so still take memory */

    int file;
    dev_t device; /* these two identify the file, since a child may close its descriptor and reuse the number */
    ino_t inode;
    uint64_t fork_count; /* when the file was made */
};

/* Maps a chunk whose sizes and table of pages are set.  The size is a power of two.  Like the other functions here that
 * can fail, it returns false and sets errno. */
bool jit_chunk_open(jit_chunk *chunk);
void jit_chunk_close(jit_chunk *chunk);

/* Enters a block in its chunk's table of pages. */
void jit_block_add(jit_block *block);
/* Takes it out again, and returns the pages that no other block uses to the system. */
void jit_block_remove(jit_block *block);
/* The block that holds an address of the runnable mapping, or NULL. */
jit_block *jit_chunk_find(const jit_chunk *chunk, uint64_t address);

static inline uint8_t *jit_block_code(const jit_block *block)
{
    return block->chunk->runnable + block->offset;
}

/* Returns where the block can be written until jit_block_end_write, or NULL on failure. */
uint8_t *jit_block_begin_write(const jit_block *block);
/* Makes the bytes that were written, from `start` to `end` in the block, safe to run. */
bool jit_block_end_write(const jit_block *block, size_t start, size_t end);

#endif
