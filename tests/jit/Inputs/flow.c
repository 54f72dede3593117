/* Random graphs of blocks over a few variables, against an interpreter.  They need not be reducible or connected. */
#include "check.h"

enum { PROGRAMS = 150, MOST_BLOCKS = 12, VARIABLES = 6, STEPS = 2, FUEL = 200 };

/* Each step is `to = left * 3 + right`.  The block then leaves by a variable's bit, until the fuel is spent. */
typedef struct block {
    struct {
        int to, left, right;
    } steps[STEPS];
    int step_count, tested, successors[2];
} block;

static block random_block(int block_count)
{
    block b = {.step_count = rand() % (STEPS + 1), .tested = rand() % VARIABLES};
    for (int i = 0; i < STEPS; i++) {
        b.steps[i].to = rand() % VARIABLES;
        b.steps[i].left = rand() % VARIABLES;
        b.steps[i].right = rand() % VARIABLES;
    }
    b.successors[0] = rand() % block_count;
    b.successors[1] = rand() % block_count;
    return b;
}

static uint32_t interpret(const block *blocks, uint32_t seed)
{
    uint32_t v[VARIABLES] = {seed, 1, 2};
    const block *b = blocks;
    for (int fuel = FUEL; --fuel; b = &blocks[b->successors[!(v[b->tested] & 2)]]) {
        for (int i = 0; i < b->step_count; i++)
            v[b->steps[i].to] = v[b->steps[i].left] * 3 + v[b->steps[i].right];
    }
    return v[0] ^ v[VARIABLES - 1];
}

static hilo_value with(hilo_function *f, hilo_operation operation, hilo_variable variable, int64_t number)
{
    return hilo_binary(f, operation, hilo_get(f, variable), hilo_integer(f, HILO_U32, number));
}

static void build(hilo_module *module, const block *blocks, int count)
{
    hilo_function *f = hilo_function_create(module, "f", hilo_signature(module, HILO_U32, TYPES(HILO_U32)), 0);
    hilo_variable v[VARIABLES], fuel = hilo_variable_create(f, HILO_U32);
    hilo_block starts[MOST_BLOCKS], done = hilo_block_create(f);
    for (int i = 0; i < VARIABLES; i++)
        v[i] = hilo_variable_create(f, HILO_U32);
    for (int i = 0; i < count; i++)
        starts[i] = hilo_block_create(f);
    for (int i = 0; i < 3; i++)
        hilo_set(f, v[i], i ? hilo_integer(f, HILO_U32, i) : hilo_parameter(f, 0));
    hilo_set(f, fuel, hilo_integer(f, HILO_U32, FUEL));
    hilo_jump(f, starts[0]);
    for (const block *b = blocks + count; b-- > blocks;) {
        hilo_block body = hilo_block_create(f);
        hilo_enter(f, starts[b - blocks]);
        hilo_set(f, fuel, with(f, HILO_SUBTRACT, fuel, 1));
        hilo_branch(f, hilo_convert(f, HILO_BOOL, hilo_get(f, fuel)), body, done);
        hilo_enter(f, body);
        for (int i = 0; i < b->step_count; i++) {
            hilo_value product = with(f, HILO_MULTIPLY, v[b->steps[i].left], 3);
            hilo_set(f, v[b->steps[i].to], hilo_binary(f, HILO_ADD, product, hilo_get(f, v[b->steps[i].right])));
        }
        hilo_value bit = hilo_convert(f, HILO_BOOL, with(f, HILO_AND, v[b->tested], 2));
        hilo_branch(f, bit, starts[b->successors[0]], starts[b->successors[1]]);
    }
    hilo_enter(f, done);
    hilo_return(f, hilo_binary(f, HILO_XOR, hilo_get(f, v[0]), hilo_get(f, v[VARIABLES - 1])));
}

int main(void)
{
    for (int program = 0; program < PROGRAMS; program++) {
        block blocks[MOST_BLOCKS];
        int count = 1 + rand() % MOST_BLOCKS;
        for (int i = 0; i < count; i++)
            blocks[i] = random_block(count);
        fixture test = start_fixture(program % 4 ? "-O2" : "-O0", 0);
        hilo_module *module = hilo_module_create(test.context, test.options);
        build(module, blocks, count);
        uint32_t (*run)(uint32_t) = FUNCTION(compile(&test, module), "f", uint32_t, uint32_t);
        for (uint32_t seed = 0; seed < 8; seed++)
            CHECK(run(seed) == interpret(blocks, seed));
        hilo_context_destroy(test.context);
    }
    return 0;
}
