/* A threaded interpreter, whose handlers jump to each other through the addresses of blocks. */
#include "check.h"

enum { INCREMENT, DOUBLE, SQUARE, HALT, OPCODES };

typedef struct interpreter {
    hilo_function *f;
    hilo_variable next, value;
} interpreter;

/* goto *table[*next++] */
static void dispatch(const interpreter *self)
{
    hilo_function *f = self->f;
    hilo_value next = hilo_get(f, self->next);
    hilo_set(f, self->next, hilo_offset(f, next, 1));
    hilo_value entry = hilo_element(f, HILO_POINTER, hilo_address(f, "table"), hilo_load(f, HILO_U8, next, 0));
    hilo_jump_indirect(f, hilo_load(f, HILO_POINTER, entry, 0));
}

/* int run(const uint8_t *program, void **halt), which stores the address of the handler of HALT. */
static void build(hilo_module *module)
{
    hilo_function *f =
        hilo_function_create(module, "run", hilo_signature(module, HILO_I32, TYPES(HILO_POINTER, HILO_POINTER)), 0);
    interpreter self = {f, hilo_variable_create(f, HILO_POINTER), hilo_variable_create(f, HILO_I32)};
    hilo_block handlers[OPCODES];
    hilo_data(module, "table", NULL, sizeof(void *[OPCODES]), sizeof(void *), HILO_CONSTANT);
    for (size_t i = 0; i < OPCODES; i++)
        hilo_data_block(f, "table", i * sizeof(void *), handlers[i] = hilo_block_create(f));
    hilo_store(f, hilo_parameter(f, 1), hilo_block_address(f, handlers[HALT]), 0);
    hilo_set(f, self.next, hilo_parameter(f, 0));
    dispatch(&self);
    for (size_t i = 0; i < HALT; i++) {
        hilo_enter(f, handlers[i]);
        hilo_value value = hilo_get(f, self.value);
        hilo_value operand = i == INCREMENT ? hilo_integer(f, HILO_I32, 1) : value;
        hilo_set(f, self.value, hilo_binary(f, i == SQUARE ? HILO_MULTIPLY : HILO_ADD, value, operand));
        dispatch(&self);
    }
    hilo_enter(f, handlers[HALT]);
    hilo_return(f, hilo_get(f, self.value));
}

int main(void)
{
    static const uint8_t program[] = {INCREMENT, DOUBLE, INCREMENT, SQUARE, DOUBLE, INCREMENT, INCREMENT, HALT};
    static const char *const levels[] = {"-O0", "-O1", "-O2"};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        fixture test = start_fixture(levels[i], 0);
        hilo_module *module = hilo_module_create(test.context, test.options);
        build(module);
        hilo_code *code = compile(&test, module);
        void *halt = NULL;
        CHECK(FUNCTION(code, "run", int, const uint8_t *, void **)(program, &halt) == 20);
        CHECK(halt == ((void **)(uintptr_t)hilo_code_address(code, "table"))[HALT]);
        hilo_context_destroy(test.context);
    }
    return 0;
}
