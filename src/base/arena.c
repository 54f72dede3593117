/* The slow paths of the arena allocator: obtaining chunks from the user's allocator, reusing them after a reset, and
 * growing arrays.  The fast path, which only advances a pointer, is inline in arena.h. */
#include "base/arena.h"

#include <stdarg.h>
#include <stdio.h>

struct arena_chunk {
    arena_chunk *next;
    size_t size;
    _Alignas(ARENA_ALIGNMENT) uint8_t bytes[];
};

enum {
    SMALLEST_CHUNK = 32 << 10,
    LARGEST_CHUNK = 128 << 10,
    /* A reset keeps this many bytes for reuse.  It frees the rest, so that other threads, and requests of other sizes,
     * can have the memory. */
    MOST_SPARE = 256 << 10,
    /* An array that grows past this size gets a chunk of its own, so that its old copies can be freed. */
    LARGE_ARRAY = 256 << 10,
};

arena arena_make(const hilo_allocator *allocator, guard *guard)
{
    return (arena){.allocator = allocator, .guard = guard};
}

void arena_fail(arena *arena)
{
    guard_refuse(arena->guard, "out of memory");
}

static void release(arena *arena, arena_chunk *chunk)
{
    arena->total -= chunk->size;
    ARENA_OPEN(chunk->bytes, chunk->size);
    arena->allocator->release(arena->allocator->user, chunk, sizeof *chunk + chunk->size);
}

void arena_reset(arena *arena)
{
    while (arena->used) {
        arena_chunk *chunk = arena->used;
        arena->used = chunk->next;
        if (arena->total > MOST_SPARE) {
            release(arena, chunk);
        } else {
            ARENA_CLOSE(chunk->bytes, chunk->size);
            chunk->next = arena->spare;
            arena->spare = chunk;
        }
    }
    arena->next = NULL;
    arena->room = 0;
}

void arena_free(arena *arena)
{
    arena_reset(arena);
    while (arena->spare) {
        arena_chunk *chunk = arena->spare;
        arena->spare = chunk->next;
        release(arena, chunk);
    }
}

static arena_chunk *take_spare(arena *arena, size_t size)
{
    for (arena_chunk **link = &arena->spare; *link; link = &(*link)->next) {
        arena_chunk *chunk = *link;
        if (chunk->size >= size) {
            *link = chunk->next;
            return chunk;
        }
    }
    return NULL;
}

static arena_chunk *add_chunk(arena *arena, size_t needed, size_t wanted)
{
    if (needed > SIZE_MAX / 2)
        arena_fail(arena);
    arena_chunk *chunk = take_spare(arena, needed);
    if (!chunk) {
        size_t size = align_up(MAX(needed, wanted), ARENA_ALIGNMENT);
        chunk = arena->allocator->allocate(arena->allocator->user, sizeof *chunk + size);
        if (!chunk)
            arena_fail(arena);
        chunk->size = size;
        arena->total += size;
        ARENA_CLOSE(chunk->bytes, size);
    }
    ARENA_OPEN(chunk->bytes, needed);
    chunk->next = arena->used;
    arena->used = chunk;
    return chunk;
}

void *arena_allocate_chunk(arena *arena, size_t size)
{
    size_t wanted = size >= SMALLEST_CHUNK ? size : MIN(MAX(arena->total, SMALLEST_CHUNK), LARGEST_CHUNK);
    arena_chunk *chunk = add_chunk(arena, size, wanted);
    size = MIN(align_up(size, ARENA_ALIGNMENT) + ARENA_GAP, chunk->size);
    if (chunk->size - size >= arena->room) {
        arena->next = chunk->bytes + size;
        arena->room = chunk->size - size;
    }
    return chunk->bytes;
}

/* Frees the chunk that holds `memory` and nothing else, if there is one. */
static void release_if_alone(arena *arena, const void *memory, size_t size)
{
    /* A growing array is among the latest chunks, and a longer search would be quadratic. */
    enum { MOST_SEARCHED = 64 };
    arena_chunk **link = &arena->used;
    for (unsigned searched = 0; *link && searched < MOST_SEARCHED; searched++, link = &(*link)->next) {
        arena_chunk *chunk = *link;
        if (chunk->bytes == memory && chunk->size == size) {
            *link = chunk->next;
            release(arena, chunk);
            return;
        }
    }
}

void *arena_grow(arena *arena, void *memory, size_t old_size, size_t new_size)
{
    void *larger = new_size >= LARGE_ARRAY ? add_chunk(arena, new_size, 0)->bytes : arena_allocate(arena, new_size);
    if (old_size)
        memcpy(larger, memory, old_size);
    ARENA_CLOSE(memory, old_size);
    if (old_size >= LARGE_ARRAY)
        release_if_alone(arena, memory, old_size);
    return larger;
}

void *arena_copy(arena *arena, const void *memory, size_t size)
{
    void *copy = arena_allocate(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

char *arena_string(arena *arena, const char *text, size_t length)
{
    char *copy = arena_allocate(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = '\0';
    return copy;
}

char *arena_printf(arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = arena_allocate(arena, size);
    va_start(arguments, format);
    (void)vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}
