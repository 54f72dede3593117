/* One module of helpers serves other modules at every level. */
#include "check.h"

static hilo_code *shared_code;

static uint64_t resolve_helper(void *user, const char *name)
{
    uint64_t address = hilo_code_address(shared_code, name);
    return address ? address : resolve(user, name);
}

typedef struct pair {
    int16_t first;
    double second;
} pair;

/*     static const int squares[] = {0, 1, 4, 9};
 *     int calls;
 *     static int square(int i) { return squares[i]; }
 *     int counted(int i) { calls++; return square(i); }
 *     static double sum(pair p) { return p.second + square(p.first); } */
static hilo_module *build_helpers(const fixture *test, hilo_type *pair_type)
{
    static const int squares[] = {0, 1, 4, 9};
    hilo_module *module = hilo_module_create(test->context, test->options);
    hilo_data(module, "squares", squares, sizeof squares, sizeof(int), HILO_LOCAL | HILO_CONSTANT);
    hilo_data(module, "calls", NULL, sizeof(int), sizeof(int), 0);
    hilo_type signature = hilo_signature(module, HILO_I32, TYPES(HILO_I32));
    hilo_function *f = hilo_function_create(module, "square", signature, HILO_LOCAL);
    hilo_return(f,
                hilo_load(f, HILO_I32, hilo_element(f, HILO_I32, hilo_address(f, "squares"), hilo_parameter(f, 0)), 0));

    f = hilo_function_create(module, "counted", signature, 0);
    hilo_value calls = hilo_address(f, "calls"), i = hilo_parameter(f, 0);
    hilo_store(f, calls, hilo_binary(f, HILO_ADD, hilo_load(f, HILO_I32, calls, 0), hilo_integer(f, HILO_I32, 1)), 0);
    hilo_return(f, hilo_call_named(f, "square", &i, 1));

    *pair_type = hilo_struct_type(module, TYPES(HILO_I16, HILO_F64));
    f = hilo_function_create(module, "sum", hilo_signature(module, HILO_F64, pair_type, 1), HILO_LOCAL);
    hilo_value p = hilo_parameter(f, 0), first = hilo_convert(f, HILO_I32, hilo_load(f, HILO_I16, p, 0));
    hilo_value second = hilo_load(f, HILO_F64, hilo_member(f, *pair_type, p, 1), 0);
    hilo_return(f,
                hilo_binary(f, HILO_ADD, second, hilo_convert(f, HILO_F64, hilo_call_named(f, "square", &first, 1))));
    return module;
}

/* double f(pair p, int i) { return sum(p) + counted(i); } */
static hilo_code *build_user(const fixture *test, hilo_module *helpers, hilo_type pair_type)
{
    hilo_module *module = hilo_module_create(test->context, test->options);
    hilo_use_helpers(module, helpers);
    CHECK(hilo_struct_type(module, TYPES(HILO_I16, HILO_F64)) == pair_type);
    hilo_function *f =
        hilo_function_create(module, "f", hilo_signature(module, HILO_F64, TYPES(pair_type, HILO_I32)), 0);
    hilo_value p = hilo_parameter(f, 0), i = hilo_parameter(f, 1);
    hilo_value counted =
        hilo_call(f, hilo_signature(module, HILO_I32, TYPES(HILO_I32)), hilo_address(f, "counted"), &i, 1);
    hilo_return(f, hilo_binary(f, HILO_ADD, hilo_call_named(f, "sum", &p, 1), hilo_convert(f, HILO_F64, counted)));
    return compile(test, module);
}

int main(void)
{
    static const char *const levels[] = {"-O2", "-O0", "-O1", "-O2"};
    fixture test = start_fixture("-O2", 0);
    test.jit = hilo_jit_create(test.context, resolve_helper, NULL, 0);
    hilo_type pair_type;
    hilo_module *helpers = build_helpers(&test, &pair_type);
    shared_code = hilo_jit_compile(test.jit, helpers);
    CHECK(shared_code);
    hilo_code *users[COUNT_OF(levels)];
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        hilo_options_set(test.options, levels[i]);
        users[i] = build_user(&test, helpers, pair_type);
    }
    hilo_module_destroy(helpers);
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        CHECK(FUNCTION(users[i], "f", double, pair, int)((pair){2, 0.5}, 3) == 13.5);
        CHECK(*(int *)(uintptr_t)hilo_code_address(shared_code, "calls") == (int)i + 1);
        CHECK(!hilo_code_address(users[i], "counted") && !hilo_code_address(users[i], "sum"));
    }
    hilo_context_destroy(test.context);
    return 0;
}
