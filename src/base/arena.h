/* Arenas: bump allocators whose memory is freed all at once.
 *
 * All of the library's memory comes from arenas, and nothing is freed individually.  No allocation returns NULL: when
 * memory runs out, the arena abandons the current job through its guard (see guard.h). */
#ifndef HILO_BASE_ARENA_H
#define HILO_BASE_ARENA_H

#include <hilo/context.h>

#include <string.h>

#include "base/bits.h"
#include "base/guard.h"

typedef struct arena_chunk arena_chunk;

typedef struct arena {
    uint8_t *next;
    size_t room;
    arena_chunk *used;  /* newest first */
    arena_chunk *spare; /* kept by arena_reset */
    size_t total;       /* the size of all chunks */
    const hilo_allocator *allocator;
    guard *guard;
} arena;

enum { ARENA_ALIGNMENT = 8 };

/* AddressSanitizer sees only whole chunks, so the arena tells it which bytes are allocated, and leaves a poisoned gap
 * after each allocation. */
#if defined __SANITIZE_ADDRESS__
#define ARENA_IS_WATCHED 1
#elif defined __has_feature
#define ARENA_IS_WATCHED __has_feature(address_sanitizer)
#else
#define ARENA_IS_WATCHED 0
#endif
#if ARENA_IS_WATCHED
#include <sanitizer/asan_interface.h>
#define ARENA_GAP 32
#define ARENA_OPEN(memory, size) ASAN_UNPOISON_MEMORY_REGION(memory, size)
#define ARENA_CLOSE(memory, size) ASAN_POISON_MEMORY_REGION(memory, size)
#else
#define ARENA_GAP 0
#define ARENA_OPEN(memory, size) (void)0
#define ARENA_CLOSE(memory, size) (void)0
#endif

#define NEW(arena, type) ((type *)arena_zeroed((arena), 1, sizeof(type)))
#define NEW_ARRAY(arena, type, count) ((type *)arena_zeroed((arena), (count), sizeof(type)))
/* An uninitialised array.  The other two macros give zeroed memory. */
#define NEW_UNSET(arena, type, count) ((type *)arena_array((arena), (count), sizeof(type)))

arena arena_make(const hilo_allocator *allocator, guard *guard);
/* Frees all allocations, but keeps some chunks for the next ones. */
void arena_reset(arena *arena);
void arena_free(arena *arena);

void *arena_allocate_chunk(arena *arena, size_t size);
_Noreturn void arena_fail(arena *arena);

static inline void *arena_allocate(arena *arena, size_t size)
{
    if (size >= arena->room || size + ARENA_GAP >= arena->room)
        return arena_allocate_chunk(arena, size);
    void *memory = arena->next;
    ARENA_OPEN(memory, size);
    size = align_up(size, ARENA_ALIGNMENT) + ARENA_GAP;
    arena->next += size;
    arena->room -= size;
    return memory;
}

static inline void *arena_array(arena *arena, size_t count, size_t item_size)
{
    size_t size;
    if (__builtin_mul_overflow(count, item_size, &size))
        arena_fail(arena);
    return arena_allocate(arena, size);
}

static inline void *arena_zeroed(arena *arena, size_t count, size_t item_size)
{
    return memset(arena_array(arena, count, item_size), 0, count * item_size);
}

/* An array of `count` indices, each NONE. */
static inline uint32_t *arena_indices(arena *arena, size_t count)
{
    return memset(NEW_UNSET(arena, uint32_t, count), 0xff, count * sizeof(uint32_t));
}

/* Moves an allocation to a larger one.  The old memory must not be used again. */
void *arena_grow(arena *arena, void *memory, size_t old_size, size_t new_size);
void *arena_copy(arena *arena, const void *memory, size_t size);
/* A copy of `length` characters with a terminating zero. */
char *arena_string(arena *arena, const char *text, size_t length);
char *arena_printf(arena *arena, const char *format, ...) PRINTF_LIKE(2);

#endif
