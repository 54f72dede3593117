/* The functions for link-time optimisation, called as a linker other than GNU ld would call them. */
#include <hilo/hilo.h>

#include "unit.h"

static const char *const flags[] = {"-mtriple=mipsel-linux-gnu", NULL};

static const char caller[] = "declare i32 @callee()\n"
                             "define i32 @entry() {\n%r = call i32 @callee()\nret i32 %r\n}\n";
static const char callee[] = "@spare = common global i32 0\ndefine weak hidden i32 @callee() {\nret i32 42\n}\n";

static hilo_bytes compile(hilo_context *context, const char *text)
{
    hilo_options *options = hilo_options_create(context);
    hilo_options_set(options, flags[0]);
    return hilo_compile(context, options, "input", (hilo_bytes){text, strlen(text)}, HILO_OBJECT);
}

static hilo_bytes compile_with_ir(hilo_context *context, const char *text)
{
    return hilo_lto_embed(context, compile(context, text), (hilo_bytes){text, strlen(text)}, flags);
}

static hilo_lto_symbol *find(const hilo_lto_file *file, const char *name)
{
    for (size_t i = 0; i < file->count; i++) {
        if (strcmp(file->symbols[i].name, name) == 0)
            return &file->symbols[i];
    }
    fail_msg("%s is not listed", name);
    return NULL;
}

static void links_two_files(void **state)
{
    hilo_context *context = hilo_context_create(&((fixture *)*state)->allocator);
    hilo_bytes plain = compile(context, caller);
    hilo_bytes with_ir = compile_with_ir(context, caller);
    assert_int_equal(hilo_lto_format_of(plain), HILO_LTO_PLAIN);
    assert_int_equal(hilo_lto_format_of(with_ir), HILO_LTO_EMBEDDED);

    hilo_lto *link = hilo_lto_create(context, "o32", false, flags);
    assert_null(hilo_lto_add(link, "plain.o", plain, true));
    assert_null(hilo_lto_add(link, "left.o", with_ir, false));
    hilo_lto_file *first = hilo_lto_add(link, "caller.o", with_ir, true);
    hilo_lto_file *second = hilo_lto_add(link, "callee.o", compile_with_ir(context, callee), true);
    assert_int_equal(find(first, "callee")->role, HILO_LTO_REFERENCE);
    assert_int_equal(find(second, "callee")->role, HILO_LTO_WEAK_DEFINITION);
    assert_int_equal(find(second, "callee")->visibility, 2);
    assert_int_equal(find(second, "spare")->role, HILO_LTO_COMMON);
    assert_int_equal(find(second, "spare")->size, 4);

    find(first, "entry")->resolution = HILO_LTO_EXPORTED;
    find(second, "callee")->resolution = HILO_LTO_INTERNAL;
    assert_int_equal(hilo_lto_compile(link).count, 1);
    assert_false(hilo_lto_admits(link, plain));
    assert_true(hilo_lto_admits(link, compile(context, "@pointer = global ptr @entry\ndeclare i32 @entry()\n")));
    assert_null(hilo_error(context));

    assert_int_equal(hilo_lto_compile(link).count, 0);
    assert_string_equal(hilo_error(context), "error: a link can be compiled only once");
    hilo_lto_destroy(link);
    hilo_context_destroy(context);
}

/* Whichever byte of an object changes, and wherever the object ends, its IR is not used. */
static void notices_every_change(void **state)
{
    hilo_context *context = hilo_context_create(&((fixture *)*state)->allocator);
    hilo_bytes object = compile_with_ir(context, callee);
    for (size_t i = 0; i < object.size; i++) {
        uint8_t *changed = arena_copy(fixture_arena(state), object.data, object.size);
        changed[i] ^= 0x81;
        hilo_lto *link = hilo_lto_create(context, "o32", false, flags);
        assert_null(hilo_lto_add(link, "cut.o", (hilo_bytes){arena_copy(fixture_arena(state), changed, i), i}, true));
        hilo_lto_admits(link, (hilo_bytes){changed, object.size});
        assert_null(hilo_lto_add(link, "changed.o", (hilo_bytes){changed, object.size}, true));
        if (hilo_error(context))
            assert_string_equal(hilo_error(context), "changed.o: error: its section .hilo.lto is damaged");
        hilo_clear_error(context);
        hilo_lto_destroy(link);
    }
    hilo_context_destroy(context);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(links_two_files), ARENA_TEST(notices_every_change)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
