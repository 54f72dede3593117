/* Code for this process suits it or is refused, and the default resolver knows every routine that it may call. */
#include "check.h"

#ifdef __MIPSEL__
#define MACHINE(name) name "el"
#else
#define MACHINE(name) name
#endif

#if _MIPS_SIM == _ABIO32
#define TRIPLE MACHINE("mips") "-linux-gnu"
#elif _MIPS_SIM == _ABIN32
#define TRIPLE MACHINE("mips64") "-linux-gnuabin32"
#else
#define TRIPLE MACHINE("mips64") "-linux-gnuabi64"
#endif

/* The constant is made from two words, which lands it in the wrong registers if the FP mode is wrong. */
static const char ir[] = "target triple = \"" TRIPLE "\"\n"
                         "define double @f(i32 signext %n, double %x) {\n"
                         "  %f = sitofp i32 %n to double\n"
                         "  %p = fmul double %f, %x\n"
                         "  %r = fadd double %p, 2.0\n"
                         "  ret double %r\n"
                         "}\n";

static hilo_code *build(const fixture *test)
{
    hilo_module *module = hilo_module_create(test->context, test->options);
    hilo_function *f =
        hilo_function_create(module, "f", hilo_signature(module, HILO_F64, TYPES(HILO_I32, HILO_F64)), 0);
    hilo_value product =
        hilo_binary(f, HILO_MULTIPLY, hilo_convert(f, HILO_F64, hilo_parameter(f, 0)), hilo_parameter(f, 1));
    hilo_return(f, hilo_binary(f, HILO_ADD, product, hilo_float(f, HILO_F64, 2)));
    return hilo_jit_compile(test->jit, module);
}

/* With this flag after the process's own triple, both kinds of module run right, or are refused for this cause. */
static void try_flag(const char *flag, const char *cause)
{
    fixture test = start_fixture("-mtriple=" TRIPLE, 0);
    CHECK(hilo_options_set(test.options, flag));
    for (int is_built = 0; is_built < 2; is_built++) {
        hilo_code *code = is_built
                              ? build(&test)
                              : hilo_jit_compile_ir(test.jit, test.options, "f.ll", (hilo_bytes){ir, sizeof ir - 1});
        if (cause)
            CHECK(!code && strstr(hilo_error(test.context), cause));
        else
            CHECK(code && FUNCTION(code, "f", double, int, double)(3, 1.5) == 6.5);
        hilo_clear_error(test.context);
    }
    hilo_context_destroy(test.context);
}

/* Whether code in this process can call a routine of the back end's table. */
static bool is_reachable(const char *name)
{
    if (strcmp(name, "__tls_get_addr") == 0 || strcmp(name, "_mcount") == 0)
        return false;
#if _MIPS_SIM == _ABIO32
    return strncmp(name, "__", 2) != 0 || !(strstr(name, "tf") || strstr(name, "_16") || strstr(name, "ti3") ||
                                            strstr(name, "fti") || strstr(name, "tisf") || strstr(name, "tidf"));
#else
    return !strstr(name, "di3");
#endif
}

static void test_default_resolver(void)
{
    static const char *const names[] = {
#define ROUTINE(id, name) name,
#define FLOAT_ROUTINE(id, single, double, quad) single, double, quad,
#include "plan/runtime.def"
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (is_reachable(names[i]) && !hilo_resolve_runtime(NULL, names[i]))
            fprintf(stderr, "hilo/runtime.h lacks %s\n", names[i]);
        CHECK(!is_reachable(names[i]) || hilo_resolve_runtime(NULL, names[i]));
    }
    CHECK(hilo_resolve_runtime(NULL, "memcpy") == (uintptr_t)memcpy && !hilo_resolve_runtime(NULL, "system"));
    CHECK(hilo_resolve_runtime(NULL, "__clear_cache"));
}

int main(void)
{
    try_flag("-O2", NULL);
    try_flag("-mnan=2008", "NaNs");
    try_flag("-msoft-float", "ABI");
    try_flag("-mtriple=mipsel-linux-gnu", _MIPS_SIM == _ABIO32 && strstr(TRIPLE, "el") ? NULL : "ABI or byte order");
#if _MIPS_SIM == _ABIO32
    /* qemu's default processor has 64-bit FP registers, which a program for FPXX then gets. */
    try_flag("-mfpxx", NULL);
    try_flag("-mfp32", "FP mode");
    try_flag("-mcpu=mips1", "FP mode");
#else
    try_flag("-mcpu=octeon", "octeon, which this processor cannot run");
#endif
    test_default_resolver();
    return 0;
}
