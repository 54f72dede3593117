/* The builder's answers to misuse, and the JIT's images, which need no MIPS machine. */
#include <hilo/hilo.h>

#include "unit.h"

#define IMAGE_ADDRESS 0x80100000U
#define HELPER_ADDRESS 0x12345678U

typedef struct session {
    hilo_context *context;
    hilo_module *module;
    hilo_type signature;
    hilo_function *f; /* int f(int) */
    hilo_value x;
} session;

static void start_module(session *s, const hilo_options *options)
{
    s->module = hilo_module_create(s->context, options);
    s->signature = hilo_signature(s->module, HILO_I32, (hilo_type[]){HILO_I32}, 1);
    s->f = hilo_function_create(s->module, "f", s->signature, 0);
    s->x = hilo_parameter(s->f, 0);
}

static hilo_options *make_options(hilo_context *context)
{
    hilo_options *options = hilo_options_create(context);
    hilo_options_set(options, "-mtriple=mips-linux-gnu");
    hilo_options_set(options, "-ffixed-s0");
    return options;
}

static session start(const hilo_allocator *allocator)
{
    session s = {.context = hilo_context_create(allocator)};
    start_module(&s, make_options(s.context));
    return s;
}

static void expect_error(session s, const char *part)
{
    assert_int_equal(hilo_module_compile(s.module, HILO_OBJECT).size, 0);
    assert_non_null(hilo_error(s.context));
    if (!strstr(hilo_error(s.context), part))
        fail_msg("'%s' lacks '%s'", hilo_error(s.context), part);
    hilo_context_destroy(s.context);
}

#define EXPECT_ERROR(part, ...)                                                                                        \
    do {                                                                                                               \
        session s = start(&((fixture *)*state)->allocator);                                                            \
        __VA_ARGS__;                                                                                                   \
        expect_error(s, part);                                                                                         \
    } while (0)

static void wrong_types_are_errors(void **state)
{
    EXPECT_ERROR("in function 'f': the right operand has the type u32, not i32",
                 hilo_binary(s.f, HILO_ADD, s.x, hilo_integer(s.f, HILO_U32, 1)));
    EXPECT_ERROR("cannot have the type i32", hilo_unary(s.f, HILO_SQUARE_ROOT, s.x));
    EXPECT_ERROR("an address has the type i32, not pointer", hilo_load(s.f, HILO_I8, s.x, 0));
    EXPECT_ERROR("the result has the type f64, not i32", hilo_return(s.f, hilo_float(s.f, HILO_F64, 1)));
    EXPECT_ERROR("no type of this module", hilo_local(s.f, 1000));
    EXPECT_ERROR("larger than", hilo_array_type(s.module, HILO_I64, SIZE_MAX));
    EXPECT_ERROR("no binary operation 99", hilo_binary(s.f, 99, s.x, s.x));
    EXPECT_ERROR("cannot report overflow", hilo_binary_checked(s.f, HILO_DIVIDE, s.x, s.x, &s.x));
    EXPECT_ERROR("cannot have the type i32", hilo_unary(s.f, HILO_FLOOR, s.x));
    EXPECT_ERROR("cannot have the type f32", hilo_convert_saturating(s.f, HILO_F32, s.x));
    EXPECT_ERROR("no lane 4", hilo_lane(s.f, hilo_splat(s.f, s.x), 4));
    EXPECT_ERROR("cannot have the flags", hilo_load(s.f, HILO_I8, hilo_local(s.f, HILO_I8), HILO_RELEASE));
}

static void wrong_handles_are_errors(void **state)
{
    EXPECT_ERROR("a value is null", hilo_return(s.f, (hilo_value){0}));
    EXPECT_ERROR("belongs to another function", hilo_return(hilo_function_create(s.module, "g", s.signature, 0), s.x));
    EXPECT_ERROR("is reserved", hilo_address(s.f, "llvm.trap"));
    EXPECT_ERROR("no parameter 1", hilo_parameter(s.f, 1));
    EXPECT_ERROR("'f' is already defined", hilo_data(s.module, "f", NULL, 1, 1, 0));
    EXPECT_ERROR("0 arguments for 1 parameters", hilo_call(s.f, s.signature, hilo_address(s.f, "g"), NULL, 0));
    EXPECT_ERROR("not defined with",
                 hilo_call(s.f, hilo_signature(s.module, HILO_VOID, NULL, 0), hilo_address(s.f, "f"), NULL, 0));
    EXPECT_ERROR("reserved with -ffixed-s1", hilo_pin(s.f, HILO_I32, "s1"));
    EXPECT_ERROR("for the JIT alone", hilo_direct_exit(s.f, &s.x, 1, 0));
}

static void use_where_not_defined(session s)
{
    hilo_block maybe = hilo_block_create(s.f);
    hilo_block always = hilo_block_create(s.f);
    hilo_branch(s.f, hilo_convert(s.f, HILO_BOOL, s.x), maybe, always);
    hilo_enter(s.f, maybe);
    hilo_value loaded = hilo_load(s.f, HILO_I32, hilo_address(s.f, "g"), 0);
    hilo_jump(s.f, always);
    hilo_enter(s.f, always);
    hilo_return(s.f, loaded);
}

static void wrong_control_flow_is_an_error(void **state)
{
    EXPECT_ERROR("block 1 has no end", (void)s);
    EXPECT_ERROR("block 2 has no end", hilo_jump(s.f, hilo_block_create(s.f)));
    EXPECT_ERROR("block 1 has already ended", hilo_return(s.f, s.x); hilo_trap(s.f));
    EXPECT_ERROR("the case 0x7 twice", hilo_block b = hilo_block_create(s.f);
                 hilo_switch(s.f, s.x, b, (hilo_case[]){{7, b}, {7 + (1LL << 32), b}}, 2));
    EXPECT_ERROR("the address of no block", hilo_jump_indirect(s.f, hilo_address(s.f, "g")));
    EXPECT_ERROR("in function 'f'", use_where_not_defined(s));
    EXPECT_ERROR("once it is compiled", hilo_return(s.f, s.x); hilo_module_compile(s.module, HILO_OBJECT);
                 hilo_block_create(s.f));
}

/* Makes the session's module, whose f is finished here, the helpers of a new one, which has a function g. */
static session use_as_helpers(session s)
{
    hilo_return(s.f, s.x);
    hilo_module *helpers = s.module;
    s.module = hilo_module_create(s.context, make_options(s.context));
    hilo_use_helpers(s.module, helpers);
    s.f = hilo_function_create(s.module, "g", s.signature, 0);
    s.x = hilo_parameter(s.f, 0);
    return s;
}

static void wrong_uses_of_helpers_are_errors(void **state)
{
    EXPECT_ERROR("must be the first call",
                 hilo_use_helpers(s.module, hilo_module_create(s.context, make_options(s.context))));
    EXPECT_ERROR("another module", hilo_use_helpers(s.module, s.module));
    EXPECT_ERROR("each user would get its own", hilo_data(s.module, "v", NULL, 4, 4, HILO_LOCAL); use_as_helpers(s));
    EXPECT_ERROR("have defined a function 'h'", hilo_call_named(use_as_helpers(s).f, "h", NULL, 0));
    EXPECT_ERROR("once it is used", use_as_helpers(s); hilo_array_type(s.module, HILO_I8, 2));
    EXPECT_ERROR("'f' is defined both", s = use_as_helpers(s); hilo_return(s.f, s.x);
                 hilo_data(s.module, "f", NULL, 1, 1, 0));
    EXPECT_ERROR(
        "the helper 'f' is called with a signature", s = use_as_helpers(s);
        hilo_return(s.f, hilo_call(s.f, hilo_signature(s.module, HILO_I32, NULL, 0), hilo_address(s.f, "f"), NULL, 0)));
    EXPECT_ERROR("incomplete", hilo_module *helpers = s.module; s = use_as_helpers(s); hilo_return(s.f, s.x);
                 hilo_module_destroy(helpers));
    EXPECT_ERROR("byte order", hilo_options *little = hilo_options_create(s.context);
                 hilo_options_set(little, "-mtriple=mipsel");
                 hilo_use_helpers(hilo_module_create(s.context, little), s.module));
}

/* do { x / 3; sum += g + g + (x ^ 2 * 21) + (x ^ 42); } while (sum < x); */
static void built_code_is_optimised(void **state)
{
    session s = start(&((fixture *)*state)->allocator);
    hilo_function *f = s.f;
    hilo_variable sum = hilo_variable_create(f, HILO_I32);
    hilo_block loop = hilo_block_create(f);
    hilo_block done = hilo_block_create(f);
    hilo_jump(f, loop);
    hilo_enter(f, loop);
    hilo_binary(f, HILO_DIVIDE, s.x, s.x);
    const hilo_value constants[] = {
        hilo_binary(f, HILO_MULTIPLY, hilo_integer(f, HILO_I32, 2), hilo_integer(f, HILO_I32, 21)),
        hilo_integer(f, HILO_I32, 42)};
    for (int i = 0; i < 2; i++) {
        hilo_value loaded = hilo_load(f, HILO_I32, hilo_address(f, "g"), 0);
        hilo_value term = hilo_binary(f, HILO_ADD, loaded, hilo_binary(f, HILO_XOR, s.x, constants[i]));
        hilo_set(f, sum, hilo_binary(f, HILO_ADD, hilo_get(f, sum), term));
    }
    hilo_branch(f, hilo_compare(f, HILO_LESS, hilo_get(f, sum), s.x), loop, done);
    hilo_enter(f, done);
    hilo_return(f, hilo_get(f, sum));

    hilo_bytes bytes = hilo_module_compile(s.module, HILO_ASSEMBLY);
    const char *text = arena_string(fixture_arena(state), bytes.data, bytes.size);
    assert_int_equal(count_in(text, "\tdiv") + count_in(text, "\tmul"), 0);
    assert_int_equal(count_in(text, "\tlw"), 1);
    assert_int_equal(count_in(text, "\txori"), 1);
    const char *loop_label = strstr(strstr(text, "\n.LBB") + 1, "\n.LBB");
    assert_null(strstr(loop_label, "\txori"));
    hilo_context_destroy(s.context);
}

/* Whether the call on the true side of a branch is laid out before the one on its false side. */
static bool true_side_comes_first(void **state, int cold_side)
{
    session s = start(&((fixture *)*state)->allocator);
    const char *const callees[] = {"if_true", "if_false"};
    const hilo_block sides[] = {hilo_block_create(s.f), hilo_block_create(s.f)};
    hilo_mark_cold(s.f, sides[cold_side]);
    hilo_branch(s.f, hilo_convert(s.f, HILO_BOOL, s.x), sides[0], sides[1]);
    for (int i = 0; i < 2; i++) {
        hilo_enter(s.f, sides[i]);
        hilo_value result = hilo_call(s.f, s.signature, hilo_address(s.f, callees[i]), &s.x, 1);
        hilo_return(s.f, hilo_binary(s.f, HILO_XOR, result, s.x));
    }
    hilo_bytes bytes = hilo_module_compile(s.module, HILO_ASSEMBLY);
    const char *text = arena_string(fixture_arena(state), bytes.data, bytes.size);
    hilo_context_destroy(s.context);
    return strstr(text, callees[0]) < strstr(text, callees[1]);
}

static void a_cold_block_comes_last(void **state)
{
    assert_false(true_side_comes_first(state, 0));
    assert_true(true_side_comes_first(state, 1));
}

static void add_empty_function(hilo_module *module, const char *name, const char *attribute, const char *argument)
{
    hilo_function *f = hilo_function_create(module, name, hilo_signature(module, HILO_VOID, NULL, 0), 0);
    hilo_function_attribute(f, attribute, argument);
    hilo_function_attribute(f, "section", name);
    hilo_return_void(f);
}

static void attributes_take_effect(void **state)
{
    session s = {.context = hilo_context_create(&((fixture *)*state)->allocator)};
    hilo_options *options = make_options(s.context);
    hilo_options_set(options, "-mcpu=24kc");
    hilo_options_set(options, "-verify-machineinstrs");
    s.module = hilo_module_create(s.context, options);
    add_empty_function(s.module, "small", "mips16", NULL);
    add_empty_function(s.module, "handler", "interrupt", "vector=hw0");
    s.f = hilo_function_create(s.module, "plain", hilo_signature(s.module, HILO_VOID, NULL, 0), 0);
    hilo_return_void(s.f);

    hilo_bytes bytes = hilo_module_compile(s.module, HILO_ASSEMBLY);
    assert_null(hilo_error(s.context));
    const char *text = arena_string(fixture_arena(state), bytes.data, bytes.size);
    assert_int_equal(count_in(text, ".set\tmips16"), 1);
    assert_int_equal(count_in(text, ".section\thandler"), 1);
    assert_int_equal(count_in(text, "ins\t$27, $zero, 8, 3"), 1);
    assert_int_equal(count_in(text, "\teret"), 1);
    hilo_context_destroy(s.context);

    EXPECT_ERROR("'flatten' is unknown", hilo_function_attribute(s.f, "flatten", NULL));
    EXPECT_ERROR("'' is unknown", hilo_function_attribute(s.f, NULL, NULL));
    EXPECT_ERROR("'mips16' takes no argument", hilo_function_attribute(s.f, "mips16", "e2"));
    EXPECT_ERROR("'section' needs an argument", hilo_function_attribute(s.f, "section", NULL));
    EXPECT_ERROR("already", hilo_function_attribute(s.f, "mips16", NULL), hilo_function_attribute(s.f, "mips16", NULL));
}

static uint64_t resolve(void *user, const char *name)
{
    (void)user;
    return strcmp(name, "helper") == 0 ? HELPER_ADDRESS : 0;
}

static hilo_code *compile_leaver(session s, hilo_jit *jit, hilo_exit *exit)
{
    hilo_value result = hilo_call(s.f, s.signature, hilo_address(s.f, "helper"), &s.x, 1);
    *exit = hilo_direct_exit(s.f, &result, 1, 0);
    return hilo_jit_compile_at(jit, s.module, IMAGE_ADDRESS);
}

static uint8_t *image_at(const hilo_code *code, uint64_t address)
{
    return (uint8_t *)hilo_code_bytes(code).data + (address - IMAGE_ADDRESS);
}

static void an_image_is_patched(void **state)
{
    session s = start(&((fixture *)*state)->allocator);
    hilo_exit exit;
    hilo_code *code = compile_leaver(s, hilo_jit_create(s.context, resolve, NULL, 0), &exit);
    assert_null(hilo_error(s.context));
    assert_null(hilo_code_function(code, "f"));
    assert_int_equal(hilo_code_address(code, "f"), IMAGE_ADDRESS);
    hilo_bytes bytes = hilo_code_bytes(code);
    const uint8_t stub[] = {0x3c, 0x19, 0x12, 0x34, 0x37, 0x39, 0x56, 0x78, 0x03, 0x20, 0x00, 0x08};
    assert_memory_equal((const uint8_t *)bytes.data + bytes.size - sizeof stub - 4, stub, sizeof stub);

    hilo_range range = hilo_chain(code, exit, 0x80200000);
    assert_int_equal(range.size, 4);
    assert_int_equal(load_integer(image_at(code, range.address), 4, true), 0x08080000);
    assert_int_equal(hilo_unchain(code, exit).address, range.address);
    *image_at(code, range.address) ^= 4;
    assert_int_equal(hilo_chain(code, exit, 0x80200000).size, 0);
    assert_string_equal(hilo_error(s.context), "error: exit 0 has been overwritten");
    hilo_context_destroy(s.context);
}

static void the_jit_refuses_what_it_cannot_link(void **state)
{
    hilo_exit exit;
    EXPECT_ERROR("the symbol 'helper' is not defined",
                 compile_leaver(s, hilo_jit_create(s.context, NULL, NULL, 0), &exit));
    EXPECT_ERROR("cannot lie at 0x1002", hilo_return(s.f, s.x);
                 hilo_jit_compile_at(hilo_jit_create(s.context, NULL, NULL, 0), s.module, 0x1002));
    EXPECT_ERROR("exit 0 needs an address of 32 bits",
                 hilo_code *code = compile_leaver(s, hilo_jit_create(s.context, resolve, NULL, 0), &exit);
                 hilo_chain(code, exit, 1ULL << 32));
    EXPECT_ERROR("constant 0 is not in this code",
                 hilo_code *code = compile_leaver(s, hilo_jit_create(s.context, resolve, NULL, 0), &exit);
                 hilo_set_constant(code, (hilo_constant){0}, 1));
}

static void cycles_leave_memory_flat(void **state)
{
    fixture *self = *state;
    session s = {.context = hilo_context_create(&self->allocator)};
    const hilo_options *options = make_options(s.context);
    hilo_jit *jit = hilo_jit_create(s.context, resolve, NULL, 0);
    size_t after_first = 0;
    for (int i = 0; i < 2000; i++) {
        hilo_exit exit;
        start_module(&s, options);
        hilo_code_free(compile_leaver(s, jit, &exit));
        hilo_module_destroy(s.module);
        after_first = i ? after_first : self->live_bytes;
    }
    assert_null(hilo_error(s.context));
    assert_int_equal(self->live_bytes, after_first);
    hilo_context_destroy(s.context);
}

static void null_arguments_are_errors(void **state)
{
    const hilo_bytes missing = {NULL, 4};
    hilo_instruction instruction;
    EXPECT_ERROR("4 bytes is NULL", hilo_compile(s.context, NULL, NULL, missing, HILO_OBJECT));
    EXPECT_ERROR("4 bytes is NULL", hilo_write_file(s.context, "/dev/null", missing));
    EXPECT_ERROR("4 bytes is NULL", hilo_assembler_add(hilo_assembler_create(s.context, NULL), NULL, missing));
    EXPECT_ERROR("4 bytes is NULL", hilo_disassemble(hilo_disassembler_create(s.context, "mips32", true),
                                                     HILO_CODE_STANDARD, missing, 0, &instruction));
    EXPECT_ERROR("the path of a file is NULL", hilo_write_file(s.context, NULL, (hilo_bytes){0}));
    EXPECT_ERROR("unknown", hilo_assembler_set(hilo_assembler_create(s.context, NULL), NULL, NULL));
    assert_null(hilo_assembler_create(NULL, NULL));
    assert_false(hilo_cpu_find(NULL, &(hilo_cpu){0}) || hilo_cpu_find("mips1", NULL) || hilo_flag_lacks_value(NULL));
    EXPECT_ERROR("the object is NULL", hilo_assemble(hilo_assembler_create(s.context, NULL), NULL));
    EXPECT_ERROR("the module is NULL", hilo_jit_compile(hilo_jit_create(s.context, NULL, NULL, 0), NULL));
    EXPECT_ERROR("the JIT is NULL", hilo_jit_compile_at(NULL, s.module, IMAGE_ADDRESS));
    assert_null(hilo_jit_compile(NULL, NULL));
}

static bool ignore_text(void *user, hilo_bytes text)
{
    (void)user;
    return text.size;
}

static void list(session s, const hilo_image *image, hilo_listing_sink *sink)
{
    hilo_list_image(hilo_disassembler_create(s.context, "mips32", true), image, NULL, sink, NULL);
}

static void null_arguments_of_the_disassembler_are_errors(void **state)
{
    const hilo_bytes code = {"code", 4};
    EXPECT_ERROR("the instruction is NULL", hilo_disassemble(hilo_disassembler_create(s.context, "mips32", true),
                                                             HILO_CODE_STANDARD, code, 0, NULL));
    EXPECT_ERROR("the processor is NULL", hilo_disassembler_create(s.context, NULL, true));
    EXPECT_ERROR("the ELF header is NULL", hilo_disassembler_for_elf(s.context, NULL, NULL));
    EXPECT_ERROR("the image is NULL", list(s, NULL, ignore_text));
    EXPECT_ERROR("the sink is NULL", list(s, &(hilo_image){0}, NULL));
    EXPECT_ERROR("list of symbols is NULL", list(s, &(hilo_image){.symbol_count = 1}, ignore_text));
    EXPECT_ERROR("list of sections is NULL", list(s, &(hilo_image){.section_count = 1}, ignore_text));
    const hilo_image_section nameless = {.contents = code};
    EXPECT_ERROR("name of a section is NULL",
                 list(s, &(hilo_image){.sections = &nameless, .section_count = 1}, ignore_text));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(wrong_types_are_errors),
        ARENA_TEST(wrong_handles_are_errors),
        ARENA_TEST(wrong_control_flow_is_an_error),
        ARENA_TEST(wrong_uses_of_helpers_are_errors),
        ARENA_TEST(null_arguments_are_errors),
        ARENA_TEST(null_arguments_of_the_disassembler_are_errors),
        ARENA_TEST(an_image_is_patched),
        ARENA_TEST(the_jit_refuses_what_it_cannot_link),
        ARENA_TEST(cycles_leave_memory_flat),
        ARENA_TEST(built_code_is_optimised),
        ARENA_TEST(a_cold_block_comes_last),
        ARENA_TEST(attributes_take_effect),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
