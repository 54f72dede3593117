/* What the unit tests share: cmocka, and an arena whose allocator counts and can be made to fail. */
#ifndef HILO_TESTS_UNIT_H
#define HILO_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/arena.h"

typedef struct fixture {
    arena arena;
    guard guard;
    hilo_allocator allocator;
    atomic_size_t live_bytes;
    atomic_size_t allocations;
    bool exhausted;
} fixture;

/* A test whose `*state` is a fresh fixture.  It fails if memory is left over. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_create, fixture_destroy)

static inline arena *fixture_arena(void **state)
{
    return &((fixture *)*state)->arena;
}

/* How often a part occurs in a text. */
static inline unsigned count_in(const char *text, const char *part)
{
    unsigned count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static inline void *fixture_allocate(void *user, size_t size)
{
    fixture *self = user;
    void *memory = self->exhausted ? NULL : malloc(size);
    if (memory) {
        self->live_bytes += size;
        self->allocations++;
    }
    return memory;
}

static inline void fixture_release(void *user, void *memory, size_t size)
{
    ((fixture *)user)->live_bytes -= size;
    free(memory);
}

static inline int fixture_create(void **state)
{
    fixture *self = calloc(1, sizeof *self);
    if (!self)
        return -1;
    self->allocator = (hilo_allocator){fixture_allocate, fixture_release, self};
    self->arena = arena_make(&self->allocator, &self->guard);
    *state = self;
    return 0;
}

static inline int fixture_destroy(void **state)
{
    fixture *self = *state;
    arena_free(&self->arena);
    bool leaked = self->live_bytes != 0;
    free(self);
    return leaked ? -1 : 0;
}

#endif
