// Built functions keep to o64, as callers and as callees.  Each relays its arguments from GCC's code to GCC's code, and
// the result back.  The relay takes an int first that the target lacks, so that every value changes its place.
//
// UNSUPPORTED: sanitizer
// RUN: cc -I%root/include %s %build/libhilo.a -pthread -o %t
// RUN: %t mips64-elf %t.o && %execute %t.o --gcc %s --on o64
// RUN: %t mips64el-elf %t.o && %execute %t.o --gcc %s --on o64-le
#ifndef PEER

#include <hilo/builder.h>

#include <stdio.h>

enum { MOST_PARAMETERS = 8 };

// `types` are the relay's parameters.
static void build_relay(hilo_module *module, const char *name, const char *target, hilo_type result,
                        const hilo_type *types, size_t count)
{
    hilo_function *f = hilo_function_create(module, name, hilo_signature(module, result, types, count), 0);
    hilo_value arguments[MOST_PARAMETERS];
    for (size_t i = 1; i < count; i++)
        arguments[i - 1] = hilo_parameter(f, i);
    hilo_type signature = hilo_signature(module, result, types + 1, count - 1);
    hilo_return(f, hilo_call(f, signature, hilo_address(f, target), arguments, count - 1));
}

int main(int argc, char **argv)
{
    hilo_context *context = hilo_context_create(NULL);
    hilo_options *options = hilo_options_create(context);
    char flag[64];
    if (argc != 3 || snprintf(flag, sizeof flag, "-mtriple=%s", argv[1]) < 0)
        return 1;
    hilo_options_set(options, flag);
    hilo_options_set(options, "-verify-machineinstrs");
    hilo_module *module = hilo_module_create(context, options);
    hilo_type bytes = hilo_struct_type(module, (hilo_type[]){HILO_I8, HILO_I8, HILO_I8}, 3);
    hilo_type mixed = hilo_struct_type(module, (hilo_type[]){HILO_F64, HILO_F32}, 2);
    build_relay(module, "relay_floats", "take_floats", HILO_F32,
                (hilo_type[]){HILO_I32, HILO_F32, HILO_F64, HILO_F32, HILO_I64, HILO_F32, HILO_U32}, 7);
    build_relay(module, "relay_records", "take_records", mixed, (hilo_type[]){HILO_I32, bytes, mixed, bytes}, 4);
    return !hilo_write_file(context, argv[2], hilo_module_compile(module, HILO_OBJECT));
}

#else

typedef struct {
    signed char a, b, c;
} bytes;
typedef struct {
    double a;
    float b;
} mixed;

float relay_floats(int, float, double, float, long long, float, unsigned);
mixed relay_records(int, bytes, mixed, bytes);

float take_floats(float a, double b, float c, long long d, float e, unsigned f)
{
    return a == 1.5F && b == 2.5 && c == -3.5F && d == -0x123456789 && e == 5.5F && f == 0x80000006 ? 7.5F : 0;
}

mixed take_records(bytes a, mixed b, bytes c)
{
    return (mixed){b.a + a.a + 2 * a.b + 4 * a.c, b.b + (float)(c.a + 2 * c.b + 4 * c.c)};
}

int main(void)
{
    mixed sums = relay_records(0, (bytes){1, 2, -3}, (mixed){0.5, 0.25F}, (bytes){4, 5, 6});
    return sums.a != -6.5 || sums.b != 38.25F ||
           relay_floats(0, 1.5F, 2.5, -3.5F, -0x123456789, 5.5F, 0x80000006) != 7.5F;
}

#endif
