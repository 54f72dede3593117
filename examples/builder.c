/* Builds a MIPS program on any host, and writes it as an object.
 *
 *     ./builder gcd.o && mipsel-linux-gnu-gcc -static gcd.o -o gcd && qemu-mipsel gcd */
#include <hilo/builder.h>

#include <stdio.h>

/* static unsigned gcd(unsigned a, unsigned b) { while (b) { unsigned rest = a % b; a = b; b = rest; } return a; } */
static void build_gcd(hilo_module *module, hilo_type signature)
{
    hilo_function *f = hilo_function_create(module, "gcd", signature, HILO_LOCAL);
    hilo_variable a = hilo_variable_create(f, HILO_U32);
    hilo_variable b = hilo_variable_create(f, HILO_U32);
    hilo_block test = hilo_block_create(f);
    hilo_block step = hilo_block_create(f);
    hilo_block done = hilo_block_create(f);
    hilo_set(f, a, hilo_parameter(f, 0));
    hilo_set(f, b, hilo_parameter(f, 1));
    hilo_jump(f, test);

    hilo_enter(f, test);
    hilo_branch(f, hilo_convert(f, HILO_BOOL, hilo_get(f, b)), step, done);

    hilo_enter(f, step);
    hilo_value rest = hilo_binary(f, HILO_REMAINDER, hilo_get(f, a), hilo_get(f, b));
    hilo_set(f, a, hilo_get(f, b));
    hilo_set(f, b, rest);
    hilo_jump(f, test);

    hilo_enter(f, done);
    hilo_return(f, hilo_get(f, a));
}

/* int main(void) { printf("gcd(1071, 462) = %u\n", gcd(1071, 462)); return 0; } */
static void build_main(hilo_module *module, hilo_type gcd_signature)
{
    static const char format[] = "gcd(1071, 462) = %u\n";
    hilo_data(module, "format", format, sizeof format, 1, HILO_LOCAL | HILO_CONSTANT);
    hilo_type printf_signature = hilo_variadic_signature(module, HILO_I32, (hilo_type[]){HILO_POINTER}, 1);

    hilo_function *f = hilo_function_create(module, "main", hilo_signature(module, HILO_I32, NULL, 0), 0);
    hilo_value numbers[] = {hilo_integer(f, HILO_U32, 1071), hilo_integer(f, HILO_U32, 462)};
    hilo_value arguments[] = {hilo_address(f, "format"),
                              hilo_call(f, gcd_signature, hilo_address(f, "gcd"), numbers, 2)};
    hilo_call(f, printf_signature, hilo_address(f, "printf"), arguments, 2);
    hilo_return(f, hilo_integer(f, HILO_I32, 0));
}

int main(int argc, char **argv)
{
    hilo_context *context = hilo_context_create(NULL);
    if (!context)
        return 1;
    hilo_options *options = hilo_options_create(context);
    hilo_options_set(options, "-mtriple=mipsel-linux-gnu");
    hilo_options_set(options, "-mcpu=mips32r2");
    hilo_options_set(options, "-relocation-model=pic");

    hilo_module *module = hilo_module_create(context, options);
    hilo_type gcd_signature = hilo_signature(module, HILO_U32, (hilo_type[]){HILO_U32, HILO_U32}, 2);
    build_gcd(module, gcd_signature);
    build_main(module, gcd_signature);

    /* The first error sticks, so one check is enough. */
    bool succeeded = hilo_write_file(context, argc > 1 ? argv[1] : "gcd.o", hilo_module_compile(module, HILO_OBJECT));
    if (!succeeded)
        fprintf(stderr, "%s\n", hilo_error(context));
    hilo_context_destroy(context);
    return !succeeded;
}
