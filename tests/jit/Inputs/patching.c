/* Executable memory, patches and threads. */
#include "check.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum { THREADS = 4, ROUNDS = 5000, UNCHAINED = -5 };

static fixture test;

/* int f(int x) { return x + addend; } */
static hilo_code *build_adder(int addend)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_function *f = hilo_function_create(module, "f", hilo_signature(module, HILO_I32, TYPES(HILO_I32)), 0);
    hilo_return(f, hilo_binary(f, HILO_ADD, hilo_parameter(f, 0), hilo_integer(f, HILO_I32, addend)));
    return compile(&test, module);
}

/* f(x) counts its runs, and leaves with 2 * x. */
static hilo_code *build_leaver(hilo_exit *exit, hilo_counter *counter)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_function *f = hilo_function_create(module, "f", hilo_signature(module, HILO_I32, TYPES(HILO_I32)), 0);
    *counter = hilo_count(f);
    hilo_value twice = hilo_binary(f, HILO_ADD, hilo_parameter(f, 0), hilo_parameter(f, 0));
    *exit = hilo_direct_exit(f, &twice, 1, UNCHAINED);
    return compile(&test, module);
}

static void test_memory_is_reused(void)
{
    hilo_code *first = build_adder(1);
    uint64_t address = hilo_code_address(first, "f");
    CHECK(FUNCTION(first, "f", int, int)(1) == 2);
    hilo_code_free(first);
    hilo_code *second = build_adder(2);
    CHECK(hilo_code_address(second, "f") == address && FUNCTION(second, "f", int, int)(1) == 3);
}

static void test_no_mapping_is_writable_and_executable(void)
{
    char line[512];
    int found = 0;
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) {
        found += strstr(line, "hilo-jit") != NULL;
        CHECK(!strstr(line, "hilo-jit") || !strstr(line, " rwx"));
    }
    fclose(maps);
    CHECK(found >= 2);
}

static volatile int bias = 100;

/* As PIC, this needs its own address in $t9. */
static int host_target(int x)
{
    return x + bias;
}

static void test_chaining(void)
{
    hilo_exit exit;
    hilo_counter counter;
    hilo_code *code = build_leaver(&exit, &counter);
    int (*run)(int) = FUNCTION(code, "f", int, int);
    CHECK(run(3) == UNCHAINED);
    uint64_t runs = UINT32_MAX;
    CHECK(hilo_place_counter(code, counter, (uintptr_t)&runs).size);
    CHECK(hilo_chain(code, exit, hilo_code_address(build_adder(1), "f")).size == 4 && run(3) == 7);
    CHECK(hilo_unchain(code, exit).size == 4 && run(3) == UNCHAINED);
    CHECK(hilo_chain(code, exit, (uintptr_t)host_target).size > 4 && run(3) == 106);
    CHECK(runs == (uint64_t)UINT32_MAX + 3);
    CHECK(hilo_chain(code, exit, hilo_code_address(build_adder(2), "f")).size == 4 && run(3) == 8);
    CHECK(hilo_unchain(code, exit).size == 4 && hilo_unchain(code, exit).size == 4 && run(3) == UNCHAINED);
}

static int other_host_target(int x)
{
    return x - bias;
}

/* f(x, place) stores the address of a patchable callee, and returns callee(x) + 1000.  That starts as a local function
 * that negates. */
static void test_callees(void)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_type signature = hilo_signature(module, HILO_I32, TYPES(HILO_I32));
    hilo_function *f = hilo_function_create(module, "negate", signature, HILO_LOCAL);
    hilo_return(f, hilo_unary(f, HILO_NEGATE, hilo_parameter(f, 0)));
    f = hilo_function_create(module, "f", hilo_signature(module, HILO_I32, TYPES(HILO_I32, HILO_POINTER)), 0);
    hilo_callee callee;
    hilo_value address = hilo_patchable_callee(f, "negate", &callee), x = hilo_parameter(f, 0);
    hilo_store(f, hilo_parameter(f, 1), address, 0);
    hilo_return(f, hilo_binary(f, HILO_ADD, hilo_call(f, signature, address, &x, 1), hilo_integer(f, HILO_I32, 1000)));
    hilo_code *code = compile(&test, module);

    int (*run)(int, void *) = FUNCTION(code, "f", int, int, void *), (*taken)(int);
    CHECK(run(3, (void *)&taken) == 997 && taken(3) == -3);
    CHECK(hilo_set_callee(code, callee, hilo_code_address(build_adder(1), "f")).size);
    CHECK(taken(3) == 4 && run(3, (void *)&taken) == 1004);
    CHECK(hilo_set_callee(code, callee, (uintptr_t)host_target).size);
    CHECK(taken(3) == 103 && run(3, (void *)&taken) == 1103);
}

static void test_constant(hilo_type type, int64_t first, int64_t second)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_function *f = hilo_function_create(module, "f", hilo_signature(module, HILO_I64, NULL, 0), 0);
    hilo_constant constants[2];
    hilo_value value = hilo_convert(f, HILO_I64, hilo_patchable_constant(f, type, first, &constants[0]));
    hilo_value neighbour = hilo_convert(f, HILO_I64, hilo_patchable_constant(f, type, 0, &constants[1]));
    hilo_return(f, hilo_binary(f, HILO_XOR, value, neighbour));
    hilo_code *code = compile(&test, module);
    CHECK(FUNCTION(code, "f", int64_t, void)() == first);
    CHECK(hilo_set_constant(code, constants[0], second).size && FUNCTION(code, "f", int64_t, void)() == second);
}

static atomic_bool stop;

static void *run_until_stopped(void *function)
{
    while (!stop) {
        int result = (*(int (**)(int))function)(3);
        CHECK(result == 7 || result == UNCHAINED || result == 106 || result == -94);
    }
    return NULL;
}

static void test_chaining_beside_a_thread(void)
{
    hilo_exit exit;
    hilo_counter counter;
    hilo_code *code = build_leaver(&exit, &counter);
    uint64_t target = hilo_code_address(build_adder(1), "f");
    int (*run)(int) = FUNCTION(code, "f", int, int);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run_until_stopped, &run) == 0);
    for (int i = 0; i < 200; i++) {
        CHECK(hilo_chain(code, exit, target).size && hilo_unchain(code, exit).size);
        CHECK(hilo_chain(code, exit, (uintptr_t)host_target).size);
        CHECK(hilo_chain(code, exit, (uintptr_t)other_host_target).size);
    }
    stop = true;
    pthread_join(thread, NULL);
}

static struct {
    uintptr_t whole;
    uint16_t half, neighbour;
} totals;

/* Each thread compiles its own incrementers, in its own context. */
static void *increment(void *unused)
{
    fixture own = start_fixture("-O2", HILO_JIT_GDB);
    const hilo_type types[] = {HILO_POINTER, HILO_U16};
    void (*run[2])(void *);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        hilo_module *module = hilo_module_create(own.context, own.options);
        hilo_function *f = hilo_function_create(module, "f", hilo_signature(module, HILO_VOID, TYPES(HILO_POINTER)), 0);
        hilo_block retry = hilo_block_create(f), done = hilo_block_create(f);
        hilo_jump(f, retry);
        hilo_enter(f, retry);
        hilo_value old = hilo_load(f, types[i], hilo_parameter(f, 0), HILO_RELAXED);
        hilo_value sum = hilo_binary(f, HILO_ADD, old, hilo_integer(f, types[i], 1));
        hilo_branch(f, hilo_compare(f, HILO_EQUAL, hilo_compare_swap(f, hilo_parameter(f, 0), old, sum, 0), old), done,
                    retry);
        hilo_enter(f, done);
        hilo_return_void(f);
        run[i] = FUNCTION(compile(&own, module), "f", void, void *);
    }
    for (int i = 0; i < ROUNDS; i++) {
        run[0](&totals.whole);
        run[1](&totals.half);
    }
    hilo_context_destroy(own.context);
    return unused;
}

static void test_compare_swap_from_threads(void)
{
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        CHECK(pthread_create(&threads[i], NULL, increment, NULL) == 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    CHECK(totals.whole == THREADS * ROUNDS && totals.half == THREADS * ROUNDS && !totals.neighbour);
}

static void test_perf_map(void)
{
    fixture outer = test;
    test = start_fixture("-O2", HILO_JIT_PERF);
    hilo_code *code = build_adder(1);
    char path[64], expected[64], line[64];
    snprintf(path, sizeof path, "/tmp/perf-%ld.map", (long)getpid());
    snprintf(expected, sizeof expected, "%llx 8 f\n", (unsigned long long)hilo_code_address(code, "f"));
    FILE *map = fopen(path, "r");
    CHECK(map && fgets(line, sizeof line, map) && strcmp(line, expected) == 0);
    fclose(map);
    remove(path);
    hilo_context_destroy(test.context);
    test = outer;
}

int main(void)
{
    test = start_fixture("-O2", 0);
    test_memory_is_reused();
    test_no_mapping_is_writable_and_executable();
    test_chaining();
    test_callees();
    test_constant(HILO_I8, -3, 100);
    test_constant(HILO_U16, 0xfedc, 1);
    test_constant(HILO_I32, 7, INT32_MIN);
    test_constant(HILO_I64, INT64_MAX, -0x123456789a);
    test_chaining_beside_a_thread();
    test_compare_swap_from_threads();
    test_perf_map();
    hilo_context_destroy(test.context);
    return 0;
}
