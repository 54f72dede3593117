/* Each of the builder's operations, against what GCC makes of the same C. */
#include "check.h"

#include <math.h>
#include <stdarg.h>

static fixture test;

static const int64_t samples[] = {0, 1, -1, 7, -100, 0x80, 0x8000, 0x7fffffff, INT32_MIN, 0x123456789abcdef};

static hilo_function *start(hilo_module **module, hilo_type result, const hilo_type *parameters, size_t count)
{
    *module = hilo_module_create(test.context, test.options);
    return hilo_function_create(*module, "f", hilo_signature(*module, result, parameters, count), 0);
}

/* f(a, b, results) stores each binary operation's result, then each unary one's, then each comparison's. */
static hilo_code *build_integer_operations(hilo_type type)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_VOID, TYPES(type, type, HILO_POINTER));
    hilo_value a = hilo_parameter(f, 0);
    hilo_value b = hilo_parameter(f, 1);
    hilo_value mask = hilo_integer(f, type, 8 * (int64_t)hilo_size_of(module, type) - 1);
    hilo_value small = hilo_binary(f, HILO_AND, b, mask);
    hilo_value divisor = hilo_binary(f, HILO_ADD, small, hilo_integer(f, type, 1));
    hilo_value results[32];
    size_t count = 0;
    for (hilo_operation op = HILO_ADD; op <= HILO_ROTATE_RIGHT; op++)
        results[count++] = hilo_binary(f, op, a,
                                       op >= HILO_SHIFT_LEFT                       ? small
                                       : op == HILO_DIVIDE || op == HILO_REMAINDER ? divisor
                                                                                   : b);
    for (hilo_unary_operation op = HILO_NEGATE; op <= HILO_SWAP_BYTES; op++)
        results[count++] = op == HILO_SQUARE_ROOT ? a : hilo_unary(f, op, a);
    for (hilo_condition condition = HILO_EQUAL; condition <= HILO_GREATER_EQUAL; condition++)
        results[count++] = hilo_convert(f, type, hilo_compare(f, condition, a, b));
    for (size_t i = 0; i < count; i++)
        hilo_store(f, hilo_element(f, type, hilo_parameter(f, 2), hilo_integer(f, HILO_U8, (int64_t)i)), results[i], 0);
    hilo_return_void(f);
    return compile(&test, module);
}

#define TEST_INTEGERS(type, T, U)                                                                                      \
    do {                                                                                                               \
        enum { BITS = 8 * sizeof(T) };                                                                                 \
        hilo_code *code = build_integer_operations(type);                                                              \
        for (size_t i = 0; i < COUNT_OF(samples) * COUNT_OF(samples); i++) {                                           \
            T a = (T)samples[i / COUNT_OF(samples)], b = (T)samples[i % COUNT_OF(samples)];                            \
            uint64_t u = (U)a;                                                                                         \
            int s = b & (BITS - 1), back = -s & (BITS - 1);                                                            \
            const T expected[] = {u + b,                                                                               \
                                  u - b,                                                                               \
                                  u * b,                                                                               \
                                  a / (s + 1),                                                                         \
                                  a % (s + 1),                                                                         \
                                  a < b ? a : b,                                                                       \
                                  a > b ? a : b,                                                                       \
                                  a & b,                                                                               \
                                  a | b,                                                                               \
                                  a ^ b,                                                                               \
                                  u << s,                                                                              \
                                  a >> s,                                                                              \
                                  u << s | u >> back,                                                                  \
                                  u >> s | u << back,                                                                  \
                                  -u,                                                                                  \
                                  a > 0 ? u : -u,                                                                      \
                                  a,                                                                                   \
                                  ~a,                                                                                  \
                                  u ? __builtin_clzll(u) - 64 + BITS : BITS,                                           \
                                  u ? __builtin_ctzll(u) : BITS,                                                       \
                                  __builtin_popcountll(u),                                                             \
                                  __builtin_bswap64(u) >> (64 - BITS),                                                 \
                                  a == b,                                                                              \
                                  a != b,                                                                              \
                                  a<b, a <= b, a>                                                                      \
                                      b,                                                                               \
                                  a >= b};                                                                             \
            T actual[COUNT_OF(expected)];                                                                              \
            FUNCTION(code, "f", void, T, T, T *)(a, b, actual);                                                        \
            CHECK(memcmp(actual, expected, sizeof expected) == 0);                                                     \
        }                                                                                                              \
    } while (0)

static void test_integers(void)
{
    TEST_INTEGERS(HILO_I8, int8_t, uint8_t);
    TEST_INTEGERS(HILO_U8, uint8_t, uint8_t);
    TEST_INTEGERS(HILO_I16, int16_t, uint16_t);
    TEST_INTEGERS(HILO_U16, uint16_t, uint16_t);
    TEST_INTEGERS(HILO_I32, int32_t, uint32_t);
    TEST_INTEGERS(HILO_U32, uint32_t, uint32_t);
    TEST_INTEGERS(HILO_I64, int64_t, uint64_t);
    TEST_INTEGERS(HILO_U64, uint64_t, uint64_t);
}

static void test_floats(void)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_I64, TYPES(HILO_F32, HILO_U32, HILO_F64));
    hilo_value sum =
        hilo_binary(f, HILO_ADD, hilo_convert(f, HILO_F64, hilo_unary(f, HILO_ABSOLUTE, hilo_parameter(f, 0))),
                    hilo_convert(f, HILO_F64, hilo_parameter(f, 1)));
    hilo_value root = hilo_unary(f, HILO_NEGATE, hilo_unary(f, HILO_SQUARE_ROOT, hilo_parameter(f, 2)));
    hilo_value is_nan = hilo_compare(f, HILO_NOT_EQUAL, root, root);
    hilo_value product = hilo_convert(f, HILO_I64, hilo_binary(f, HILO_MULTIPLY, sum, root));
    hilo_return(f, hilo_select(f, is_nan, hilo_bitcast(f, HILO_I64, hilo_float(f, HILO_F64, 1)), product));
    int64_t (*run)(float, uint32_t, double) = FUNCTION(compile(&test, module), "f", int64_t, float, uint32_t, double);
    CHECK(run(-1.5F, 4000000000, 4) == -8000000003);
    CHECK(run(0, 0, NAN) == 0x3ff0000000000000);
}

/* A switch in a loop, whose cases set different variables: for (; *p; p++) switch (*p) ... */
static void test_variables(void)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_I32, TYPES(HILO_POINTER));
    hilo_variable p = hilo_variable_create(f, HILO_POINTER);
    hilo_variable a = hilo_variable_create(f, HILO_I32);
    hilo_variable b = hilo_variable_create(f, HILO_I32);
    hilo_block head = hilo_block_create(f), next = hilo_block_create(f), done = hilo_block_create(f);
    hilo_block add = hilo_block_create(f), swap = hilo_block_create(f), unreached = hilo_block_create(f);
    hilo_set(f, p, hilo_parameter(f, 0));
    hilo_set(f, b, hilo_integer(f, HILO_I32, 1));
    hilo_jump(f, head);
    hilo_enter(f, done);
    hilo_return(f, hilo_get(f, a));
    hilo_enter(f, head);
    const hilo_case cases[] = {{0, done}, {'+', add}, {'p', add}, {'s', swap}, {' ', next}};
    hilo_switch(f, hilo_load(f, HILO_U8, hilo_get(f, p), 0), next, cases, COUNT_OF(cases));
    hilo_enter(f, add);
    hilo_set(f, a, hilo_binary(f, HILO_ADD, hilo_get(f, a), hilo_get(f, b)));
    hilo_jump(f, next);
    hilo_enter(f, unreached);
    hilo_set(f, a, hilo_get(f, b));
    hilo_jump(f, next);
    hilo_enter(f, swap);
    hilo_value old = hilo_get(f, a);
    hilo_set(f, a, hilo_get(f, b));
    hilo_set(f, b, old);
    hilo_jump(f, next);
    hilo_enter(f, next);
    hilo_set(f, p, hilo_offset(f, hilo_get(f, p), 1));
    hilo_jump(f, head);
    int (*run)(const char *) = FUNCTION(compile(&test, module), "f", int, const char *);
    CHECK(run("") == 0);
    CHECK(run("+s ps?+s+s+s+") == 13);
}

static void test_vectors(void)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_I32, TYPES(HILO_POINTER));
    hilo_type words = hilo_vector_type(module, HILO_I32);
    hilo_value v = hilo_load(f, words, hilo_parameter(f, 0), HILO_UNALIGNED);
    hilo_value tens =
        hilo_with_lane(f, hilo_splat(f, hilo_integer(f, HILO_I32, 10)), 3, hilo_integer(f, HILO_I32, -10));
    hilo_value product = hilo_binary(f, HILO_MULTIPLY, v, tens);
    hilo_value mixed = hilo_shuffle(f, product, hilo_compare(f, HILO_LESS, product, v), (const uint8_t[]){3, 7, 0, 4});
    hilo_value floats = hilo_convert(f, hilo_vector_type(module, HILO_F32), mixed);
    hilo_store(f, hilo_parameter(f, 0), hilo_convert(f, words, hilo_binary(f, HILO_ADD, floats, floats)),
               HILO_UNALIGNED);
    hilo_return(f, hilo_lane(f, product, 1));
    int32_t lanes[] = {1, 2, 3, 4};
    CHECK(FUNCTION(compile(&test, module), "f", int, int32_t *)(lanes) == 20);
    CHECK(memcmp(lanes, (int32_t[]){-80, -2, 20, 0}, sizeof lanes) == 0);
}

/* f(out, n, ...) takes an int and a double, prints them, and prints the rest by the format that follows. */
static void test_variadic(void)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_data(module, "format", "%d %.1f %lld ", sizeof "%d %.1f %lld ", 1, HILO_LOCAL | HILO_CONSTANT);
    hilo_function *f =
        hilo_function_create(module, "f", hilo_variadic_signature(module, HILO_I32, TYPES(HILO_POINTER)), 0);
    hilo_variable list = hilo_variable_create(f, HILO_POINTER);
    hilo_set(f, list, hilo_va_start(f));
    hilo_value arguments[6] = {hilo_parameter(f, 0), hilo_integer(f, HILO_POINTER, 32), hilo_address(f, "format")};
    arguments[3] = hilo_convert(f, HILO_I8, hilo_va_arg(f, HILO_I32, list));
    arguments[4] = hilo_convert(f, HILO_F32, hilo_va_arg(f, HILO_F64, list));
    arguments[5] = hilo_va_arg(f, HILO_I64, list);
    hilo_type print = hilo_variadic_signature(module, HILO_I32, TYPES(HILO_POINTER, HILO_POINTER, HILO_POINTER));
    arguments[0] =
        hilo_element(f, HILO_I8, arguments[0], hilo_call(f, print, hilo_address(f, "snprintf"), arguments, 6));
    arguments[2] = hilo_va_arg(f, HILO_POINTER, list);
    arguments[3] = hilo_get(f, list);
    print = hilo_signature(module, HILO_I32, TYPES(HILO_POINTER, HILO_POINTER, HILO_POINTER, HILO_POINTER));
    hilo_return(f, hilo_call(f, print, hilo_address(f, "vsnprintf"), arguments, 4));
    char text[64];
    FUNCTION(compile(&test, module), "f", int, char *, ...)(text, 0x1ff, 2.5, 1LL << 40, "%s %g %d %d", "a", 0.5, 6, 7);
    CHECK(strcmp(text, "-1 2.5 1099511627776 a 0.5 6 7") == 0);
}

static void test_data(void)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_I32, NULL, 0);
    hilo_data(module, "numbers", (int32_t[]){5, 6}, 2 * sizeof(int32_t), 64, 0);
    hilo_data(module, "table", NULL, 2 * sizeof(void *), sizeof(void *), HILO_CONSTANT);
    hilo_data_pointer(module, "table", 0, "numbers", sizeof(int32_t));
    hilo_data_pointer(module, "table", sizeof(void *), "f", 0);
    hilo_value second = hilo_load(f, HILO_POINTER, hilo_address(f, "table"), 0);
    hilo_return(f, hilo_atomic(f, HILO_ADD, second, hilo_integer(f, HILO_I32, 10), HILO_RELAXED));
    hilo_code *code = compile(&test, module);
    int32_t *numbers = (int32_t *)(uintptr_t)hilo_code_address(code, "numbers");
    int (**table)(void) = (int (**)(void))(uintptr_t)hilo_code_address(code, "table");
    CHECK((uintptr_t)numbers % 64 == 0 && table[1]() == 6 && numbers[0] == 5 && numbers[1] == 16);
    CHECK(!hilo_code_address(code, "absent"));
}

static void test_ir(void)
{
    static const char text[] = "@count = common global i32 0\n"
                               "define signext i32 @f(i32 signext %n) {\n"
                               "  %old = atomicrmw add ptr @count, i32 %n seq_cst\n"
                               "  ret i32 %old\n"
                               "}\n";
    hilo_code *code = hilo_jit_compile_ir(test.jit, test.options, "f.ll", (hilo_bytes){text, sizeof text - 1});
    CHECK(code && FUNCTION(code, "f", int, int)(3) == 0 && FUNCTION(code, "f", int, int)(4) == 3);
}

int main(void)
{
    for (int level = 0; level < 2; level++) {
        test = start_fixture(level ? "-O2" : "-O0", 0);
        test_integers();
        test_floats();
        test_variables();
        test_vectors();
        test_variadic();
        test_data();
        test_ir();
        hilo_context_destroy(test.context);
    }
    return 0;
}
