/* What the optimiser makes of built modules, as seen in their assembly. */
#include <hilo/hilo.h>

#include "unit.h"

enum { A = 0, B = 4, PC = 64, ZERO = 68 };
enum { STATE = HILO_REGION(1), MEMORY = HILO_REGION(2) };

/* void f(void *state, void *memory, unsigned count) */
typedef struct session {
    hilo_context *context;
    hilo_module *module;
    hilo_function *f;
    hilo_value state, memory, count;
} session;

static hilo_module *make_module(hilo_context *context, const char *level)
{
    hilo_options *options = hilo_options_create(context);
    const char *const flags[] = {
        "-mtriple=mipsel-none-elf", "-mcpu=mips32r2", "-mno-abicalls", "-ffixed-s7", "-verify-machineinstrs", level};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        hilo_options_set(options, flags[i]);
    return hilo_module_create(context, options);
}

static session start_in(hilo_context *context, hilo_module *module, const char *name, unsigned flags)
{
    hilo_type signature = hilo_signature(module, HILO_VOID, (hilo_type[]){HILO_POINTER, HILO_POINTER, HILO_U32}, 3);
    hilo_function *f = hilo_function_create(module, name, signature, flags);
    return (session){context, module, f, hilo_parameter(f, 0), hilo_parameter(f, 1), hilo_parameter(f, 2)};
}

static session start(void **state, const char *level)
{
    hilo_context *context = hilo_context_create(&((fixture *)*state)->allocator);
    return start_in(context, make_module(context, level), "f", 0);
}

/* Compiles the module twice, which must give the same text. */
static const char *finish(void **state, session s)
{
    hilo_return_void(s.f);
    hilo_bytes first = hilo_module_compile(s.module, HILO_ASSEMBLY),
               second = hilo_module_compile(s.module, HILO_ASSEMBLY);
    if (hilo_error(s.context))
        fail_msg("%s", hilo_error(s.context));
    const char *text = arena_string(fixture_arena(state), first.data, first.size);
    assert_string_equal(text, arena_string(fixture_arena(state), second.data, second.size));
    hilo_context_destroy(s.context);
    return text;
}

static hilo_value number(session s, int value)
{
    return hilo_integer(s.f, HILO_U32, value);
}

static hilo_value load(session s, int offset, unsigned flags)
{
    return hilo_load(s.f, HILO_U32, hilo_offset(s.f, s.state, offset), flags);
}

static void store(session s, int offset, hilo_value value, unsigned flags)
{
    hilo_store(s.f, hilo_offset(s.f, s.state, offset), value, flags);
}

/* state->pc = pc;  state->a += state->b;  state->zero = state->a == 0; */
static void add_instruction(session s, hilo_value pc, unsigned flags)
{
    store(s, PC, pc, flags);
    hilo_value sum = hilo_binary(s.f, HILO_ADD, load(s, A, flags), load(s, B, flags));
    store(s, A, sum, flags);
    store(s, ZERO, hilo_convert(s.f, HILO_U32, hilo_compare(s.f, HILO_EQUAL, sum, number(s, 0))), flags);
}

static void expect_accesses(const char *text, unsigned loads, unsigned stores)
{
    if (count_in(text, "\tlw\t") != loads || count_in(text, "\tsw\t") != stores)
        fail_msg("expected %u loads and %u stores in:\n%s", loads, stores, text);
}

static const char *three_instructions(void **state, const char *level, bool is_pinned)
{
    session s = start(state, level);
    hilo_variable pin = hilo_pin(s.f, HILO_POINTER, "s7");
    for (int i = 0; i < 3; i++) {
        s.state = is_pinned ? hilo_get(s.f, pin) : s.state;
        add_instruction(s, number(s, 4 * i), 0);
    }
    return finish(state, s);
}

static void state_stays_in_registers(void **state)
{
    expect_accesses(three_instructions(state, "-O2", false), 2, 3);
    expect_accesses(three_instructions(state, "-O2", true), 2, 3);
    assert_int_equal(count_in(three_instructions(state, "-O1", false), "\tsw\t"), 9);
}

static void a_pinned_register_is_read_again_after_a_write_or_a_call(void **state)
{
    for (int calls = 0; calls < 2; calls++) {
        session s = start(state, "-O2");
        hilo_variable pin = hilo_pin(s.f, HILO_POINTER, "s7");
        hilo_value before = hilo_get(s.f, pin);
        if (calls)
            hilo_call(s.f, hilo_signature(s.module, HILO_VOID, NULL, 0), hilo_address(s.f, "g"), NULL, 0);
        else
            hilo_set(s.f, pin, s.memory);
        hilo_store(s.f, s.state, hilo_binary(s.f, HILO_XOR, before, hilo_get(s.f, pin)), 0);
        assert_int_equal(count_in(finish(state, s), "\txor\t"), 1);
    }
}

static void a_local_becomes_values(void **state)
{
    session s = start(state, "-O2"), local = s;
    local.state = hilo_local(s.f, hilo_array_type(s.module, HILO_U32, 32));
    store(local, A, s.count, 0);
    store(local, B, number(s, 5), 0);
    add_instruction(local, s.count, 0);
    store(s, A, load(local, A, 0), 0);
    const char *text = finish(state, s);
    expect_accesses(text, 0, 1);
    assert_null(strstr(text, "addiu\t$sp"));
}

static const char *store_to_memory_between(void **state, unsigned state_flags, unsigned memory_flags)
{
    session s = start(state, "-O2");
    add_instruction(s, number(s, 0), state_flags);
    hilo_store(s.f, s.memory, hilo_integer(s.f, HILO_U8, 1), memory_flags);
    add_instruction(s, number(s, 4), state_flags);
    return finish(state, s);
}

static void only_different_regions_are_apart(void **state)
{
    expect_accesses(store_to_memory_between(state, STATE, MEMORY), 2, 3);
    expect_accesses(store_to_memory_between(state, STATE | HILO_EXCLUSIVE, MEMORY), 2, 3);
    assert_int_equal(count_in(store_to_memory_between(state, STATE, 0), "\tlw\t"), 4);
    assert_int_equal(count_in(store_to_memory_between(state, STATE | HILO_EXCLUSIVE, STATE), "\tlw\t"), 4);
}

/* do { if (*memory++) state->a += count; } while (--count);  Returns whether `a` is loaded before the loop. */
static bool loads_early(void **state, unsigned flags)
{
    session s = start(state, "-O2");
    hilo_variable done = hilo_variable_create(s.f, HILO_U32);
    hilo_block loop = hilo_block_create(s.f), add = hilo_block_create(s.f), next = hilo_block_create(s.f),
               end = hilo_block_create(s.f);
    hilo_jump(s.f, loop);
    hilo_enter(s.f, loop);
    hilo_value byte = hilo_load(s.f, HILO_U8, hilo_element(s.f, HILO_U8, s.memory, hilo_get(s.f, done)), MEMORY);
    hilo_branch(s.f, hilo_convert(s.f, HILO_BOOL, byte), add, next);
    hilo_enter(s.f, add);
    store(s, A, hilo_binary(s.f, HILO_ADD, load(s, A, flags), s.count), flags);
    hilo_jump(s.f, next);
    hilo_enter(s.f, next);
    hilo_set(s.f, done, hilo_binary(s.f, HILO_ADD, hilo_get(s.f, done), number(s, 1)));
    hilo_branch(s.f, hilo_compare(s.f, HILO_LESS, hilo_get(s.f, done), s.count), loop, end);
    hilo_enter(s.f, end);
    const char *text = finish(state, s);
    return strstr(text, "\tlw\t") < strstr(text, "\tlbu\t");
}

static void only_exclusive_memory_is_accessed_on_other_paths(void **state)
{
    assert_true(loads_early(state, STATE | HILO_EXCLUSIVE));
    assert_false(loads_early(state, STATE));
}

static const char *three_calls(void **state, const char *level, unsigned flags, const char *attribute)
{
    hilo_context *context = hilo_context_create(&((fixture *)*state)->allocator);
    session helper = start_in(context, make_module(context, "-O2"), "helper", flags);
    if (attribute)
        hilo_function_attribute(helper.f, attribute, NULL);
    add_instruction(helper, helper.count, 0);
    hilo_return_void(helper.f);
    hilo_module *module = make_module(context, level);
    hilo_use_helpers(module, helper.module);
    session s = start_in(context, module, "f", 0);
    for (int i = 0; i < 3; i++)
        hilo_call_named(s.f, "helper", (hilo_value[]){s.state, s.memory, number(s, 4 * i)}, 3);
    return finish(state, s);
}

static void helpers_are_inlined(void **state)
{
    for (unsigned flags = 0; flags <= HILO_LOCAL; flags += HILO_LOCAL) {
        const char *text = three_calls(state, "-O2", flags, NULL);
        expect_accesses(text, 2, 3);
        assert_null(strstr(text, "helper"));
        assert_int_equal(count_in(three_calls(state, "-O1", flags, NULL), "\nhelper:"), flags == HILO_LOCAL);
        assert_non_null(strstr(three_calls(state, "-O2", flags, "noinline"), "helper"));
    }
}

/* The loop clears memory as memset does, and the client's strlen need not be the C library's. */
static void the_c_library_is_not_assumed(void **state)
{
    session s = start(state, "-O2");
    hilo_variable done = hilo_variable_create(s.f, HILO_U32);
    hilo_block loop = hilo_block_create(s.f), end = hilo_block_create(s.f);
    hilo_jump(s.f, loop);
    hilo_enter(s.f, loop);
    hilo_store(s.f, hilo_element(s.f, HILO_U8, s.memory, hilo_get(s.f, done)), hilo_integer(s.f, HILO_U8, 0), 0);
    hilo_set(s.f, done, hilo_binary(s.f, HILO_ADD, hilo_get(s.f, done), number(s, 1)));
    hilo_branch(s.f, hilo_compare(s.f, HILO_NOT_EQUAL, hilo_get(s.f, done), s.count), loop, end);
    hilo_enter(s.f, end);
    hilo_call(s.f, hilo_signature(s.module, HILO_U32, (hilo_type[]){HILO_POINTER}, 1), hilo_address(s.f, "strlen"),
              &s.state, 1);
    const char *text = finish(state, s);
    assert_null(strstr(text, "memset"));
    assert_non_null(strstr(text, "strlen"));
}

/* Both sides of a branch do the same, at different positions. */
static void equal_code_keeps_its_positions(void **state)
{
    enum { ADDRESS = 0x1000, FIRST = 100 };
    session s = start(state, "-O2");
    const hilo_block sides[] = {hilo_block_create(s.f), hilo_block_create(s.f)};
    hilo_branch(s.f, hilo_convert(s.f, HILO_BOOL, s.count), sides[0], sides[1]);
    for (unsigned i = 0; i < 2; i++) {
        hilo_enter(s.f, sides[i]);
        hilo_set_position(s.f, FIRST + i);
        add_instruction(s, s.count, HILO_VOLATILE);
        hilo_return_void(s.f);
    }
    hilo_code *code = hilo_jit_compile_at(hilo_jit_create(s.context, NULL, NULL, 0), s.module, ADDRESS);
    unsigned seen = 0;
    for (uint64_t offset = 0, position; offset < hilo_code_bytes(code).size; offset += 4)
        seen |= hilo_code_position(code, ADDRESS + offset, &position) ? 1U << (position - FIRST) : 0;
    assert_int_equal(seen, 3);
    hilo_context_destroy(s.context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(state_stays_in_registers),
        ARENA_TEST(a_pinned_register_is_read_again_after_a_write_or_a_call),
        ARENA_TEST(a_local_becomes_values),
        ARENA_TEST(only_different_regions_are_apart),
        ARENA_TEST(only_exclusive_memory_is_accessed_on_other_paths),
        ARENA_TEST(helpers_are_inlined),
        ARENA_TEST(the_c_library_is_not_assumed),
        ARENA_TEST(equal_code_keeps_its_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
