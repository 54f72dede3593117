/* Checked arithmetic, rounding, fused multiply-add and saturating conversions, against GCC and the C library. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for roundeven */
#include "check.h"

#include <math.h>

static fixture test;

static const int64_t integers[] = {0,      1,      -1,        2,         -2,         127,       128,       -128,
                                   -129,   255,    256,       32767,     -32768,     65535,     65536,     46341,
                                   -46341, 100000, INT32_MAX, INT32_MIN, UINT32_MAX, INT64_MAX, INT64_MIN, 3037000500};
static const double reals[] = {0,       -0.0,   0.5,   -0.5,  1.5,      2.5,       -2.5,    0.75,   -1.25,
                               127.9,   128,    -129., 256.,  65536,    0x1p31,    -0x1p31, 0x1p32, 0x1p63,
                               -0x1p63, 0x1p64, 1e30,  -1e30, INFINITY, -INFINITY, NAN};

static hilo_function *start(hilo_module **module, hilo_type result, const hilo_type *parameters, size_t count)
{
    *module = hilo_module_create(test.context, test.options);
    return hilo_function_create(*module, "f", hilo_signature(*module, result, parameters, count), 0);
}

/* bool f(T a, T b, T *result), which is GCC's __builtin_add_overflow or one of its kin. */
static hilo_code *build_checked(hilo_type type, hilo_operation operation)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_BOOL, TYPES(type, type, HILO_POINTER));
    hilo_value overflow;
    hilo_value result = hilo_binary_checked(f, operation, hilo_parameter(f, 0), hilo_parameter(f, 1), &overflow);
    hilo_store(f, hilo_parameter(f, 2), result, 0);
    hilo_return(f, overflow);
    return compile(&test, module);
}

#define TEST_CHECKED(type, T, operation, builtin)                                                                      \
    do {                                                                                                               \
        bool (*run)(T, T, void *) = FUNCTION(build_checked(type, operation), "f", bool, T, T, void *);                 \
        for (size_t i = 0; i < COUNT_OF(integers) * COUNT_OF(integers); i++) {                                         \
            T a = (T)integers[i / COUNT_OF(integers)], b = (T)integers[i % COUNT_OF(integers)], found, expected;       \
            CHECK(run(a, b, &found) == builtin(a, b, &expected) && found == expected);                                 \
        }                                                                                                              \
    } while (0)

/* Converts `*value` to `to`, and widens the result without changing it. */
static hilo_code *build_saturation(hilo_type to, hilo_type from)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_U64, TYPES(HILO_POINTER));
    hilo_return(f,
                hilo_convert(f, HILO_U64, hilo_convert_saturating(f, to, hilo_load(f, from, hilo_parameter(f, 0), 0))));
    return compile(&test, module);
}

static const struct {
    hilo_type type;
    int64_t least;
    uint64_t most;
} ranges[] = {{HILO_I8, INT8_MIN, INT8_MAX},    {HILO_U8, 0, UINT8_MAX},          {HILO_I16, INT16_MIN, INT16_MAX},
              {HILO_U16, 0, UINT16_MAX},        {HILO_I32, INT32_MIN, INT32_MAX}, {HILO_U32, 0, UINT32_MAX},
              {HILO_I64, INT64_MIN, INT64_MAX}, {HILO_U64, 0, UINT64_MAX}};

static uint64_t clamp_integer(uint64_t bits, bool is_negative, size_t to)
{
    if (is_negative)
        return (int64_t)bits < ranges[to].least ? (uint64_t)ranges[to].least : bits;
    return bits > ranges[to].most ? ranges[to].most : bits;
}

static uint64_t clamp_real(double value, size_t to)
{
    if (isnan(value))
        return 0;
    if (value < 0)
        return value <= (double)ranges[to].least ? (uint64_t)ranges[to].least : (uint64_t)(int64_t)value;
    return value >= (double)ranges[to].most ? ranges[to].most : (uint64_t)value;
}

#define TEST_SATURATION(from, T, samples, expected)                                                                    \
    for (size_t to = 0; to < COUNT_OF(ranges); to++) {                                                                 \
        uint64_t (*run)(void *) = FUNCTION(build_saturation(ranges[to].type, from), "f", uint64_t, void *);            \
        for (size_t i = 0; i < COUNT_OF(samples); i++) {                                                               \
            T value = (T)(samples)[i];                                                                                 \
            CHECK(run(&value) == (expected));                                                                          \
        }                                                                                                              \
    }

#define TEST_INTEGERS(type, T)                                                                                         \
    do {                                                                                                               \
        TEST_CHECKED(type, T, HILO_ADD, __builtin_add_overflow);                                                       \
        TEST_CHECKED(type, T, HILO_SUBTRACT, __builtin_sub_overflow);                                                  \
        TEST_CHECKED(type, T, HILO_MULTIPLY, __builtin_mul_overflow);                                                  \
        TEST_SATURATION(type, T, integers, clamp_integer((uint64_t)value, value < 1 && value != 0, to))                \
    } while (0)

static void test_rounding(hilo_type type)
{
    double (*const references[])(double) = {floor, ceil, trunc, round, roundeven};
    for (size_t i = 0; i < COUNT_OF(references); i++) {
        hilo_module *module;
        hilo_function *f = start(&module, HILO_F64, TYPES(HILO_F64));
        hilo_value rounded = hilo_unary(f, HILO_FLOOR + i, hilo_convert(f, type, hilo_parameter(f, 0)));
        hilo_return(f, hilo_convert(f, HILO_F64, rounded));
        double (*run)(double) = FUNCTION(compile(&test, module), "f", double, double);
        for (size_t j = 0; j < COUNT_OF(reals); j++) {
            double value = type == HILO_F32 ? (float)reals[j] : reals[j];
            double found = run(value), expected = references[i](value);
            CHECK(isnan(value) ? isnan(found) : found == expected && !signbit(found) == !signbit(expected));
        }
    }
}

/* (1 + e)(1 - e) - 1 is exactly -e * e, which a rounded product would lose. */
static void test_fusion(hilo_type type, double epsilon)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_F64, TYPES(HILO_F64, HILO_F64));
    hilo_value sum = hilo_fused_multiply_add(f, hilo_convert(f, type, hilo_parameter(f, 0)),
                                             hilo_convert(f, type, hilo_parameter(f, 1)), hilo_float(f, type, -1));
    hilo_return(f, hilo_convert(f, HILO_F64, sum));
    double found = FUNCTION(compile(&test, module), "f", double, double, double)(1 + epsilon, 1 - epsilon);
    /* Under qemu, glibc's fma for n64 is wrong in the last bit. */
    CHECK(fabs(found / (-epsilon * epsilon) - 1) <= 0x1p-52);
}

static void test_vectors(void)
{
    hilo_module *module;
    hilo_function *f = start(&module, HILO_VOID, TYPES(HILO_POINTER, HILO_POINTER));
    hilo_value x = hilo_load(f, hilo_vector_type(module, HILO_F32), hilo_parameter(f, 0), HILO_UNALIGNED);
    hilo_value y = hilo_unary(f, HILO_FLOOR, hilo_fused_multiply_add(f, x, x, x));
    hilo_value whole = hilo_convert_saturating(f, hilo_vector_type(module, HILO_I32), y);
    hilo_store(f, hilo_parameter(f, 1), hilo_convert_saturating(f, hilo_vector_type(module, HILO_U32), whole),
               HILO_UNALIGNED);
    hilo_return_void(f);
    uint32_t found[4];
    FUNCTION(compile(&test, module), "f", void, const float *, uint32_t *)((const float[]){1.5F, -0.5F, 1e10F, NAN},
                                                                           found);
    CHECK(found[0] == 3 && found[1] == 0 && found[2] == INT32_MAX && found[3] == 0);
}

int main(void)
{
    test = start_fixture("-O2", 0);
    TEST_INTEGERS(HILO_I8, int8_t);
    TEST_INTEGERS(HILO_U8, uint8_t);
    TEST_INTEGERS(HILO_I16, int16_t);
    TEST_INTEGERS(HILO_U16, uint16_t);
    TEST_INTEGERS(HILO_I32, int32_t);
    TEST_INTEGERS(HILO_U32, uint32_t);
    TEST_INTEGERS(HILO_I64, int64_t);
    TEST_INTEGERS(HILO_U64, uint64_t);
    TEST_SATURATION(HILO_F32, float, reals, clamp_real(value, to))
    TEST_SATURATION(HILO_F64, double, reals, clamp_real(value, to))
    test_rounding(HILO_F32);
    test_rounding(HILO_F64);
    test_fusion(HILO_F32, 0x1p-20);
    test_fusion(HILO_F64, 0x1p-40);
    test_vectors();
    hilo_context_destroy(test.context);
    return 0;
}
