/* Tests the public view of the tables of triples and flags. */
#include <hilo/hilo.h>

#include <stdio.h>
#include <string.h>

#include "unit.h"

static void triples_are_described(void **state)
{
    (void)state;
    hilo_context *context = hilo_context_create(NULL);
    hilo_triple triple;
    assert_true(hilo_triple_parse(context, "mipsisa64r6el-linux-gnuabin32", &triple));
    assert_string_equal(triple.cpu, "mips64r6");
    assert_string_equal(triple.abi, "n32");
    assert_true(triple.is_hosted && !triple.is_big_endian && triple.libc == HILO_GLIBC);
    assert_true(hilo_triple_parse(context, "mips-openwrt-linux-muslsf", &triple));
    assert_true(!triple.cpu && triple.is_big_endian && triple.is_soft_float && triple.libc == HILO_MUSL);
    assert_false(hilo_triple_parse(context, "mipsy-linux-gnu", &triple));
    assert_non_null(strstr(hilo_error(context), "is not for MIPS"));
    hilo_context_destroy(context);
}

static void each_flag_is_found_by_its_names(void **state)
{
    (void)state;
    const hilo_flag *flag;
    for (size_t i = 0; (flag = hilo_flag_at(i)); i++) {
        char word[64];
        bool is_opposite;
        (void)snprintf(word, sizeof word, "-%s", flag->opposite ? flag->opposite : flag->name);
        assert_ptr_equal(hilo_flag_find(word, &is_opposite), flag);
        assert_int_equal(is_opposite, flag->opposite != NULL);
    }
    assert_string_equal(hilo_flag_find("-ffixed-s0", NULL)->name, "ffixed-");
    assert_null(hilo_flag_find("-mno-such", NULL));
}

/* A flag with "=" is a name and a value to the assembler. */
static void each_switch_is_taken_by_its_stages(void **state)
{
    (void)state;
    const hilo_flag *flag;
    for (size_t i = 0; (flag = hilo_flag_at(i)); i++) {
        hilo_context *context = hilo_context_create(NULL);
        char word[64];
        (void)snprintf(word, sizeof word, "-%s", flag->name);
        if (flag->stages & HILO_ASSEMBLER && !strchr(word, '='))
            assert_true(hilo_assembler_set(hilo_assembler_create(context, NULL), flag->name, NULL));
        if (flag->stages && !flag->value)
            assert_int_equal(hilo_options_set(hilo_options_create(context), word), (flag->stages & HILO_BACK_END) != 0);
        hilo_context_destroy(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(triples_are_described),
        cmocka_unit_test(each_flag_is_found_by_its_names),
        cmocka_unit_test(each_switch_is_taken_by_its_stages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
