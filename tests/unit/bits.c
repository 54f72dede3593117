/* Arithmetic on bit patterns, at its edges. */
#include "unit.h"

static void fields_hold_their_range_and_no_more(void **state)
{
    (void)state;
    assert_true(fits_signed(-32768, 16) && fits_signed(32767, 16) && fits_signed(INT64_MIN, 64));
    assert_false(fits_signed(-32769, 16) || fits_signed(32768, 16));
    assert_true(fits_unsigned(65535, 16) && fits_unsigned(UINT64_MAX, 64) && fits_unsigned(0, 0));
    assert_false(fits_unsigned(65536, 16));
    assert_int_equal(sign_extend(0x12348000, 16), -32768);
    assert_int_equal(sign_extend(1, 1), -1);
}

static void counts_cover_zero_and_every_bit(void **state)
{
    (void)state;
    assert_int_equal(trailing_zeros(0), 64);
    assert_int_equal(leading_zeros(0), 64);
    assert_false(is_power_of_two(0));
    for (unsigned i = 0; i < 64; i++) {
        assert_int_equal(trailing_zeros(BIT(i)), i);
        assert_int_equal(leading_zeros(BIT(i)), 63 - i);
        assert_int_equal(count_ones(low_mask(i + 1)), i + 1);
        assert_int_equal(ceiling_log2(BIT(i)), i);
        assert_int_equal(ceiling_log2(BIT(i) + 1), i + 1);
    }
}

static void set_bits_come_lowest_first(void **state)
{
    (void)state;
    uint64_t order = 0;
    FOR_EACH_BIT (index, BIT(63) | BIT(5) | BIT(1))
        order = order * 100 + index;
    assert_int_equal(order, 10563);
}

static void integers_follow_the_byte_order_asked_for(void **state)
{
    (void)state;
    uint8_t bytes[3];
    store_integer(bytes, 0xff010203, sizeof bytes, true);
    assert_memory_equal(bytes, "\1\2\3", sizeof bytes);
    assert_int_equal(load_integer(bytes, sizeof bytes, true), 0x010203);
    assert_int_equal(load_integer(bytes, sizeof bytes, false), 0x030201);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_hold_their_range_and_no_more),
        cmocka_unit_test(counts_cover_zero_and_every_bit),
        cmocka_unit_test(set_bits_come_lowest_first),
        cmocka_unit_test(integers_follow_the_byte_order_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
