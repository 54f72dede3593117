/* Recovering from errors, and freeing each of the library's objects before its context. */
#include <hilo/hilo.h>

#include "unit.h"

#define TEXT(literal) ((hilo_bytes){literal, sizeof(literal) - 1})

enum { IMAGE_ADDRESS = 0x10000 };

typedef struct session {
    fixture *memory;
    hilo_context *context;
    hilo_options *options;
    hilo_jit *jit;
} session;

static session start(void **state)
{
    session s = {.memory = *state};
    s.context = hilo_context_create(&s.memory->allocator);
    s.options = hilo_options_create(s.context);
    hilo_options_set(s.options, "-mtriple=mipsel-linux-gnu");
    s.jit = hilo_jit_create(s.context, NULL, NULL, 0);
    return s;
}

static hilo_function *start_function(hilo_module *module)
{
    return hilo_function_create(module, "f", hilo_signature(module, HILO_I32, NULL, 0), 0);
}

static hilo_code *compile_leaver(session s)
{
    hilo_module *module = hilo_module_create(s.context, s.options);
    hilo_direct_exit(start_function(module), NULL, 0, 1);
    hilo_code *code = hilo_jit_compile_at(s.jit, module, IMAGE_ADDRESS);
    hilo_module_destroy(module);
    return code;
}

static void fail_somehow(session s)
{
    assert_false(hilo_options_set(s.options, "-no-such-flag"));
}

static void patches_work_under_an_error_and_keep_it(void **state)
{
    session s = start(state);
    hilo_code *code = compile_leaver(s);
    fail_somehow(s);
    assert_null(compile_leaver(s));
    assert_int_equal(hilo_chain(code, (hilo_exit){0}, 2 * (uint64_t)IMAGE_ADDRESS).size, 4);
    assert_int_equal(hilo_unchain(code, (hilo_exit){0}).size, 4);
    assert_int_equal(hilo_unchain(code, (hilo_exit){1}).size, 0);
    assert_non_null(strstr(hilo_error(s.context), "-no-such-flag"));
    hilo_clear_error(s.context);
    assert_non_null(compile_leaver(s));
    assert_null(hilo_error(s.context));
    hilo_context_destroy(s.context);
}

static void a_module_that_missed_a_call_never_compiles(void **state)
{
    session s = start(state);
    hilo_module *missed = hilo_module_create(s.context, s.options), *idle = hilo_module_create(s.context, s.options);
    hilo_function *f = start_function(missed), *g = start_function(idle);
    hilo_value one = hilo_integer(f, HILO_I32, 1), address = hilo_integer(f, HILO_POINTER, 4);
    fail_somehow(s);
    hilo_store(f, address, one, 0);
    hilo_clear_error(s.context);

    hilo_return(g, hilo_integer(g, HILO_I32, 1));
    assert_non_null(hilo_jit_compile_at(s.jit, idle, IMAGE_ADDRESS));
    hilo_return(f, one);
    assert_non_null(strstr(hilo_error(s.context), "the module is incomplete"));
    hilo_clear_error(s.context);
    assert_int_equal(hilo_module_compile(missed, HILO_OBJECT).size, 0);
    hilo_context_destroy(s.context);
}

static void a_context_recovers_from_a_lack_of_memory(void **state)
{
    session s = start(state);
    size_t before = s.memory->live_bytes;
    s.memory->exhausted = true;
    assert_null(compile_leaver(s));
    assert_int_equal(s.memory->live_bytes, before);
    s.memory->exhausted = false;
    hilo_clear_error(s.context);
    assert_non_null(compile_leaver(s));
    hilo_context_destroy(s.context);
}

static void use_everything_once(session s, bool reads_report)
{
    hilo_options *options = hilo_options_create(s.context);
    hilo_options_set(options, "-mtriple=mips-linux-gnu");
    hilo_options_set(options, "-ffixed-s0");
    hilo_options_set(options, "-print-after=select");
    hilo_bytes text = hilo_compile(s.context, options, "f.ll", TEXT("define void @f() { ret void }"), HILO_ASSEMBLY);
    if (reads_report) {
        assert_int_not_equal(hilo_report(s.context).size, 0);
        hilo_result_free(hilo_report(s.context));
    }
    hilo_options_destroy(options);

    hilo_assembler *assembler = hilo_assembler_create(s.context, "mips-linux-gnu");
    hilo_bytes object;
    assert_true(hilo_assembler_add(assembler, "f.s", text) && hilo_assemble(assembler, &object));
    hilo_assembler_destroy(assembler);
    hilo_result_free(text);

    hilo_disassembler *disassembler = hilo_disassembler_create(s.context, "mips32", true);
    hilo_instruction instruction;
    assert_true(hilo_disassemble(disassembler, HILO_CODE_STANDARD, TEXT("\3\xe0\0\x8"), 0, &instruction));
    hilo_disassembler_destroy(disassembler);

    assert_int_equal(hilo_compile(s.context, s.options, "bad.ll", TEXT("nonsense"), HILO_OBJECT).size, 0);
    hilo_clear_error(s.context);
    hilo_code_free(compile_leaver(s));
}

static void everything_can_be_freed_alone(void **state)
{
    session s = start(state);
    size_t before = s.memory->live_bytes;
    for (int i = 0; i < 4; i++) {
        use_everything_once(s, i % 2);
        assert_int_equal(s.memory->live_bytes, before);
    }
    hilo_context_destroy(s.context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(patches_work_under_an_error_and_keep_it),
        ARENA_TEST(a_module_that_missed_a_call_never_compiles),
        ARENA_TEST(a_context_recovers_from_a_lack_of_memory),
        ARENA_TEST(everything_can_be_freed_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
