/* Times libhilo from the first builder call to linked code, and freeing both: library -O2 CYCLES */
#include <hilo/jit.h>

#include "library.h"

typedef struct state {
    hilo_context *context;
    hilo_options *options;
    hilo_jit *jit;
} state;

static void build(hilo_module *module)
{
    hilo_type signature = hilo_signature(module, HILO_U32, (hilo_type[]){HILO_POINTER, HILO_U32, HILO_U32}, 3);
    hilo_function *f = hilo_function_create(module, "mix", signature, 0);
    hilo_variable i = hilo_variable_create(f, HILO_U32);
    hilo_variable hash = hilo_variable_create(f, HILO_U32);
    hilo_block test = hilo_block_create(f);
    hilo_block body = hilo_block_create(f);
    hilo_block done = hilo_block_create(f);
    hilo_set(f, hash, hilo_parameter(f, 2));
    hilo_jump(f, test);
    hilo_enter(f, test);
    hilo_branch(f, hilo_compare(f, HILO_NOT_EQUAL, hilo_get(f, i), hilo_parameter(f, 1)), body, done);
    hilo_enter(f, body);
    hilo_value word = hilo_load(f, HILO_U32, hilo_element(f, HILO_U32, hilo_parameter(f, 0), hilo_get(f, i)), 0);
    hilo_value value = hilo_get(f, hash);
    for (int round = 0; round < ROUNDS; round++) {
        hilo_value mixed = hilo_binary(f, HILO_XOR, value, word);
        hilo_value product = hilo_binary(f, HILO_MULTIPLY, mixed, hilo_integer(f, HILO_U32, 2 * round + 31));
        hilo_value shifted = hilo_binary(f, HILO_SHIFT_RIGHT, value, hilo_integer(f, HILO_U32, round + 1));
        value = hilo_binary(f, HILO_ADD, product, shifted);
    }
    hilo_set(f, hash, value);
    hilo_set(f, i, hilo_binary(f, HILO_ADD, hilo_get(f, i), hilo_integer(f, HILO_U32, 1)));
    hilo_jump(f, test);
    hilo_enter(f, done);
    hilo_return(f, hilo_get(f, hash));
}

static void cycle(void *data)
{
    const state *self = data;
    hilo_module *module = hilo_module_create(self->context, self->options);
    build(module);
    hilo_code_free(hilo_jit_compile_at(self->jit, module, 0x10000));
    hilo_module_destroy(module);
}

int main(int argc, char **argv)
{
    state self = {.context = argc == 3 ? hilo_context_create(NULL) : NULL};
    if (!self.context)
        return EXIT_FAILURE;
    self.options = hilo_options_create(self.context);
    hilo_options_set(self.options, "-mtriple=" TRIPLE);
    hilo_options_set(self.options, "-mcpu=" CPU);
    hilo_options_set(self.options, argv[1]);
    self.jit = hilo_jit_create(self.context, NULL, NULL, 0);
    time_cycles(cycle, &self, strtol(argv[2], NULL, 10));
    if (hilo_error(self.context))
        fprintf(stderr, "%s\n", hilo_error(self.context));
    return hilo_error(self.context) ? EXIT_FAILURE : EXIT_SUCCESS;
}
