/* Arenas and the guards that catch their failures. */
#include "unit.h"

static void allocations_are_aligned_and_apart(void **state)
{
    uint8_t *blocks[600];
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        blocks[i] = memset(arena_allocate(fixture_arena(state), i), (uint8_t)i, i);
        assert_int_equal((uintptr_t)blocks[i] % ARENA_ALIGNMENT, 0);
    }
    for (size_t i = 1; i < COUNT_OF(blocks); i++) {
        assert_int_equal(blocks[i][0], (uint8_t)i);
        assert_int_equal(blocks[i][i - 1], (uint8_t)i);
    }
}

static void reset_reuses_memory_and_clears_it_on_request(void **state)
{
    fixture *self = *state;
    memset(arena_allocate(&self->arena, 1000), 0xaa, 1000);
    arena_reset(&self->arena);
    assert_int_equal(NEW_ARRAY(&self->arena, uint32_t, 100)[99], 0);
    assert_int_equal(arena_indices(&self->arena, 100)[99], NONE);
    assert_int_equal(self->allocations, 1);
}

static void a_large_array_frees_its_old_copies(void **state)
{
    fixture *self = *state;
    size_t size = 1 << 10;
    char *array = strcpy(arena_allocate(&self->arena, size), "kept");
    for (; size < 16 << 20; size *= 2)
        array = arena_grow(&self->arena, array, size, 2 * size);
    assert_string_equal(array, "kept");
    assert_true(self->live_bytes < size + size / 8);
}

#if ARENA_IS_WATCHED
static void the_sanitizer_sees_each_allocation(void **state)
{
    arena *arena = fixture_arena(state);
    char *first = arena_allocate(arena, 5);
    assert_ptr_equal(__asan_region_is_poisoned(first, ARENA_GAP), first + 5);
    char *grown = arena_grow(arena, first, 5, 50);
    assert_true(__asan_address_is_poisoned(first) && !__asan_region_is_poisoned(grown, 50));
    arena_reset(arena);
    assert_true(__asan_address_is_poisoned(grown));
}
#endif

static void strings_end_with_zero(void **state)
{
    assert_string_equal(arena_string(fixture_arena(state), "branch", 3), "bra");
    assert_string_equal(arena_string(fixture_arena(state), NULL, 0), "");
    assert_string_equal(arena_printf(fixture_arena(state), "$%s%d", "f", 12), "$f12");
}

static void allocate_a_little(void *arena)
{
    arena_allocate(arena, 1);
}

static void allocate_past_the_address_space(void *arena)
{
    arena_array(arena, SIZE_MAX / 2, 4);
}

static void lack_of_memory_fails_the_guard(void **state)
{
    fixture *self = *state;
    assert_false(guard_run(&self->guard, allocate_past_the_address_space, &self->arena));
    self->exhausted = true;
    assert_false(guard_run(&self->guard, allocate_a_little, &self->arena));
    assert_string_equal(self->guard.message, "error: out of memory");
    self->exhausted = false;
    assert_true(guard_run(&self->guard, allocate_a_little, &self->arena));
}

static void fail_inside(void *guard)
{
    guard_fail(guard, "cause %d", 7);
}

static void add_context(void *data)
{
    guard *guard = data;
    if (!guard_run(guard, fail_inside, guard))
        guard_fail(guard, "outer: %s", guard->message);
}

static void guards_nest(void **state)
{
    fixture *self = *state;
    assert_false(guard_run(&self->guard, add_context, &self->guard));
    assert_string_equal(self->guard.message, "outer: cause 7");
    assert_null(self->guard.exit);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(allocations_are_aligned_and_apart),  ARENA_TEST(reset_reuses_memory_and_clears_it_on_request),
        ARENA_TEST(a_large_array_frees_its_old_copies), ARENA_TEST(strings_end_with_zero),
        ARENA_TEST(lack_of_memory_fails_the_guard),     ARENA_TEST(guards_nest),
#if ARENA_IS_WATCHED
        ARENA_TEST(the_sanitizer_sees_each_allocation),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
