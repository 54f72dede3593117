/* On MIPS: compiles a polynomial that is known only at run time, and calls it. */
#include <hilo/jit.h>

#include <stdio.h>
#include <string.h>

static void report(double x, double y)
{
    printf("p(%g) = %g\n", x, y);
}

static uint64_t resolve(void *user, const char *name)
{
    (void)user;
    return strcmp(name, "report") == 0 ? (uintptr_t)report : 0;
}

/* double polynomial(double x) { double y = ...; report(x, y); return y; } */
static void build(hilo_module *module, const double *coefficients, size_t count)
{
    const hilo_type doubles[] = {HILO_F64, HILO_F64};
    hilo_function *f = hilo_function_create(module, "polynomial", hilo_signature(module, HILO_F64, doubles, 1), 0);
    hilo_value x = hilo_parameter(f, 0);
    hilo_value y = hilo_float(f, HILO_F64, coefficients[0]);
    for (size_t i = 1; i < count; i++)
        y = hilo_binary(f, HILO_ADD, hilo_binary(f, HILO_MULTIPLY, y, x), hilo_float(f, HILO_F64, coefficients[i]));
    hilo_call(f, hilo_signature(module, HILO_VOID, doubles, 2), hilo_address(f, "report"), (hilo_value[]){x, y}, 2);
    hilo_return(f, y);
}

int main(void)
{
    hilo_context *context = hilo_context_create(NULL);
    if (!context)
        return 1;
    hilo_jit *jit = hilo_jit_create(context, resolve, NULL, HILO_JIT_GDB);
    hilo_module *module = hilo_module_create(context, NULL);
    build(module, (const double[]){2, -3, 0.5}, 3);
    hilo_code *code = hilo_jit_compile(jit, module);
    hilo_module_destroy(module);

    double (*polynomial)(double) = (double (*)(double))hilo_code_function(code, "polynomial");
    if (!polynomial)
        fprintf(stderr, "%s\n", hilo_error(context));
    bool is_right = polynomial && polynomial(4) == 20.5;
    hilo_context_destroy(context);
    return !is_right;
}
