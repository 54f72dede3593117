/* Checks the optimiser's rules for integers against the meaning of the operations.
 *
 * Small random functions are run by an interpreter before and after the optimiser.  The results must agree on all
 * values of narrow parameters, and on a sample of wide ones, unless the first is poison.  The program takes the first
 * and the last seed as arguments, which `make campaign` uses for a longer run. */
#include "unit.h"

#include <stdio.h>

#include "driver/job.h"
#include "folding/generate.h"
#include "folding/interpret.h"
#include "ir/print.h"

enum { FUNCTIONS = 250, QUICK_SEEDS = 48, MOST_EXHAUSTED_BITS = 10, SAMPLES = 200 };

typedef struct trial {
    uint64_t random;
    uint64_t compared, simplified;
    bool has_failed;
} trial;

static uint64_t first_seed = 1, last_seed = QUICK_SEEDS;

static unsigned parameter_width(const ir_function *function, uint32_t index)
{
    return type_width(ir_type_of(function, index));
}

static void report(const ir_module *module, const ir_function *function, const char *text, const int64_t *arguments,
                   outcome expected, outcome got)
{
    buffer printed = {.arena = module->arena};
    ir_print(&printed, module, function);
    fprintf(stderr, "%s\nbecame\n%s\nwhich for", text, buffer_string(&printed));
    for (uint32_t i = 0; i < function->parameter_count; i++)
        fprintf(stderr, " %lld", (long long)arguments[i]);
    fprintf(stderr, " gives %lld%s, not %lld\n", (long long)got.result.number, got.has_returned ? "" : " or fails",
            (long long)expected.result.number);
}

static bool agree(trial *self, const ir_module *before, const ir_module *after, uint32_t symbol, const char *text)
{
    const ir_function *original = ir_symbol_at(before, symbol)->function;
    const ir_function *optimised = ir_symbol_at(after, symbol)->function;
    interpreter old = interpreter_for(before, original);
    interpreter new = interpreter_for(after, optimised);
    unsigned bits = 0;
    for (uint32_t i = 0; i < original->parameter_count; i++)
        bits += parameter_width(original, i);
    bool is_exhaustive = bits <= MOST_EXHAUSTED_BITS;
    self->simplified += optimised->nodes.count < original->nodes.count;

    for (uint64_t round = 0; round < (is_exhaustive ? BIT(bits) : SAMPLES); round++) {
        int64_t arguments[MOST_PARAMETERS];
        for (uint32_t i = 0, position = 0; i < original->parameter_count; position += parameter_width(original, i++)) {
            unsigned width = parameter_width(original, i);
            arguments[i] = is_exhaustive ? sign_extend(round >> position, width) : edge_value(&self->random, width);
        }
        outcome expected = interpret(&old, arguments, LONGEST_RUN);
        if (!expected.has_returned || expected.result.is_poison)
            continue;
        outcome got = interpret(&new, arguments, 4 * LONGEST_RUN);
        self->compared++;
        if (!got.has_returned || got.result.number != expected.result.number) {
            report(after, optimised, text, arguments, expected, got);
            return false;
        }
    }
    return true;
}

static void check_module(compile_job *job, void *data)
{
    trial *self = data;
    const char *texts[FUNCTIONS];
    buffer all = {.arena = &job->arena};
    generate_declarations(&all);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        texts[i] = generate_function(&job->arena, &self->random, i);
        buffer_printf(&all, "%s", texts[i]);
    }
    hilo_bytes input = {buffer_string(&all), strlen(buffer_string(&all))};
    const ir_module *before = job_read(job, "before.ll", input);
    ir_module *after = job_read(job, "after.ll", input);
    job_optimise(job, after);
    for (unsigned i = 0; i < FUNCTIONS; i++) {
        const char *name = arena_printf(&job->arena, "f%u", i);
        self->has_failed |= !agree(self, before, after, name_map_find(&before->names, name, strlen(name)), texts[i]);
    }
}

static void optimised_functions_mean_the_same(void **state)
{
    (void)state;
    trial self = {0};
    for (uint64_t seed = first_seed; seed <= last_seed; seed++) {
        hilo_context *context = hilo_context_create(NULL);
        hilo_options *options = hilo_options_create(context);
        const char *const flags[] = {seed % 2 ? "-mtriple=mipsel-linux-gnu" : "-mtriple=mips64-linux-gnuabi64",
                                     seed % 3 ? "-O2" : "-O3", "-optimise", "-verify-machineinstrs"};
        for (size_t i = 0; i < COUNT_OF(flags); i++)
            assert_true(hilo_options_set(options, flags[i]));
        self.random = seed << 32;
        if (!job_run(context, options, 0, check_module, &self) || self.has_failed)
            fail_msg("seed %llu fails: %s", (unsigned long long)seed,
                     self.has_failed ? "see above" : hilo_error(context));
        hilo_context_destroy(context);
    }
    /* A generator of nothing but poison, or an idle optimiser, would pass otherwise. */
    uint64_t count = (last_seed - first_seed + 1) * FUNCTIONS;
    assert_true(self.compared > 100 * count && self.simplified > count / 2);
    print_message("%llu functions agree on %llu calls\n", (unsigned long long)count, (unsigned long long)self.compared);
}

int main(int count, char **arguments)
{
    if (count == 3) {
        first_seed = strtoull(arguments[1], NULL, 10);
        last_seed = strtoull(arguments[2], NULL, 10);
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(optimised_functions_mean_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
