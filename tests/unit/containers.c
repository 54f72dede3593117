/* Buffers, vectors, name maps and sorting. */
#include "unit.h"

#include "base/buffer.h"
#include "base/name_map.h"
#include "base/sort.h"
#include "base/vector.h"

static void leb128_turns_over_at_seven_bits(void **state)
{
    buffer bytes = {.arena = fixture_arena(state)};
    buffer_uleb128(&bytes, 127);
    buffer_uleb128(&bytes, 128);
    buffer_sleb128(&bytes, 63);
    buffer_sleb128(&bytes, 64);
    buffer_sleb128(&bytes, -64);
    buffer_sleb128(&bytes, -65);
    const uint8_t expected[] = {0x7f, 0x80, 0x01, 0x3f, 0xc0, 0x00, 0x40, 0xbf, 0x7f};
    assert_int_equal(bytes.size, sizeof expected);
    assert_memory_equal(bytes.data, expected, sizeof expected);
}

static void decimals_reach_both_extremes(void **state)
{
    buffer text = {.arena = fixture_arena(state)};
    buffer_decimal(&text, 0);
    buffer_decimal(&text, INT64_MIN);
    buffer_byte(&text, ' ');
    buffer_decimal(&text, INT64_MAX);
    assert_string_equal(buffer_string(&text), "0-9223372036854775808 9223372036854775807");
}

static void printing_is_whole_at_every_length(void **state)
{
    for (int width = 1; width < 200; width++) {
        buffer text = {.arena = fixture_arena(state)};
        buffer_text(&text, "x");
        buffer_printf(&text, "%*d", width, 7);
        assert_int_equal(strlen(buffer_string(&text)), width + 1);
        assert_int_equal(text.data[width], '7');
    }
}

static void vectors_keep_their_items_as_they_grow(void **state)
{
    index_vector numbers = {0};
    for (uint32_t i = 0; i < 200000; i++)
        PUSH(fixture_arena(state), numbers, i);
    assert_int_equal(POP(numbers), 199999);
    uint32_t expected = 0;
    FOR_EACH (uint32_t, number, numbers)
        assert_int_equal(*number, expected++);
    assert_int_equal(expected, 199999);
}

static void names_are_found_by_their_bytes(void **state)
{
    arena *arena = fixture_arena(state);
    name_map map = {0};
    assert_int_equal(name_map_find(&map, "", 0), NONE);
    for (uint32_t i = 0; i < 5000; i++) {
        const char *name = arena_printf(arena, "symbol.%u", i);
        name_entry *entry = name_map_entry(&map, arena, name, strlen(name));
        assert_int_equal(entry->value, NONE);
        entry->value = i;
    }
    assert_int_equal(name_map_find(&map, "symbol.4999", 11), 4999);
    assert_int_equal(name_map_find(&map, "symbol.4999", 9), 49);
    assert_int_equal(name_map_find(&map, "symbol.4\0", 9), NONE);
    assert_int_equal(name_map_entry(&map, arena, "symbol.0", 8)->value, 0);
    assert_int_equal(map.count, 5000);
}

static void sorting_undoes_a_permutation(void **state)
{
    uint64_t keys[300];
    for (size_t count = 0; count <= COUNT_OF(keys); count++) {
        for (size_t i = 0; i < count; i++)
            keys[i] = (uint64_t)(i * 7919 % count) << 55;
        sort_keys(fixture_arena(state), keys, count);
        for (size_t i = 0; i < count; i++)
            assert_int_equal(keys[i], (uint64_t)i << 55);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(leb128_turns_over_at_seven_bits),   ARENA_TEST(decimals_reach_both_extremes),
        ARENA_TEST(printing_is_whole_at_every_length), ARENA_TEST(vectors_keep_their_items_as_they_grow),
        ARENA_TEST(names_are_found_by_their_bytes),    ARENA_TEST(sorting_undoes_a_permutation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
