/* The disassembler's public interface. */
#include <hilo/disassemble.h>

#include "unit.h"

static hilo_context *create_context(void **state)
{
    return hilo_context_create(&((fixture *)*state)->allocator);
}

static void a_branch_tells_its_target(void **state)
{
    hilo_context *context = create_context(state);
    hilo_disassembler *disassembler = hilo_disassembler_create(context, "r3000", false);
    hilo_instruction insn;
    assert_true(hilo_disassemble(disassembler, HILO_CODE_STANDARD, (hilo_bytes){"\xfe\xff\x80\x10", 4}, 0, &insn));
    assert_string_equal(insn.text, "beqz\ta0,0xfffffffc");
    assert_true(insn.valid && insn.transfers && insn.delay_slot && insn.has_target);
    assert_int_equal(insn.target, 0xfffffffc);

    assert_true(hilo_disassembler_configure(disassembler, "no-aliases,gpr-names=numeric"));
    assert_true(hilo_disassemble(disassembler, HILO_CODE_STANDARD, (hilo_bytes){"\xfe\xff\x80\x10", 4}, 8, &insn));
    assert_string_equal(insn.text, "beq\t$4,$0,0x4");
    hilo_context_destroy(context);
}

static void short_and_unknown_code_is_no_error(void **state)
{
    hilo_context *context = create_context(state);
    hilo_disassembler *disassembler = hilo_disassembler_create(context, "mips32r2", true);
    hilo_instruction insn;
    assert_true(hilo_disassemble(disassembler, HILO_CODE_MICROMIPS, (hilo_bytes){"\x41\xa2\x00", 3}, 0, &insn));
    assert_int_equal(insn.size, 0);
    assert_true(hilo_disassemble(disassembler, HILO_CODE_STANDARD, (hilo_bytes){"\xec\0\0\0", 4}, 0, &insn));
    assert_false(insn.valid);
    assert_string_equal(insn.text, ".word\t0xec000000");
    hilo_context_destroy(context);
}

static void an_error_sticks(void **state)
{
    hilo_context *context = create_context(state);
    hilo_disassembler *disassembler = hilo_disassembler_create(context, "z80", true);
    assert_null(disassembler);
    assert_false(hilo_disassembler_configure(disassembler, "msa"));
    assert_string_equal(hilo_error(context), "error: unknown processor 'z80'");
    hilo_context_destroy(context);
}

static bool refuse(void *user, hilo_bytes text)
{
    *(size_t *)user += text.size;
    return false;
}

static void a_sink_can_fail_the_listing(void **state)
{
    hilo_context *context = create_context(state);
    hilo_image_section section = {.name = "rom", .contents = {"\x03\xe0\x00\x08", 4}};
    size_t offered = 0;
    assert_false(hilo_list_image(hilo_disassembler_create(context, "mips1", true),
                                 &(hilo_image){.sections = &section, .section_count = 1}, &(hilo_listing_options){0},
                                 refuse, &offered));
    assert_int_not_equal(offered, 0);
    assert_non_null(hilo_error(context));
    hilo_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_branch_tells_its_target),
        ARENA_TEST(short_and_unknown_code_is_no_error),
        ARENA_TEST(an_error_sticks),
        ARENA_TEST(a_sink_can_fail_the_listing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
