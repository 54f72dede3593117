/* Faults and backtraces lead back to the client's positions. */
#include "check.h"

#include <execinfo.h>
#include <setjmp.h>
#include <signal.h>
#include <ucontext.h>

enum { STEPS = 12, CALLING_STEP = 5, MOST_FRAMES = 16 };

/* The positions need all 64 bits, and the lower half of the first is zero. */
#define POSITION(step) (0xabcd00000000 + 4 * (uint64_t)(step))

static fixture test;
static sigjmp_buf recovery;
static uint64_t found;

static void look_up(uint64_t address)
{
    hilo_code_position(hilo_jit_find(test.jit, address), address, &found);
}

static void handle_fault(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)info;
    look_up(((ucontext_t *)context)->uc_mcontext.pc);
    siglongjmp(recovery, 1);
}

static int frames_beyond;

static void trace(void)
{
    void *frames[MOST_FRAMES];
    int count = backtrace(frames, MOST_FRAMES);
    for (int i = 0; i < count; i++) {
        look_up((uintptr_t)frames[i] - 1);
        if (hilo_jit_find(test.jit, (uintptr_t)frames[i]))
            frames_beyond = count - 1 - i;
    }
}

/* int f(int **cells, void (*callee)(void)).  Each step reads or writes one cell, and some then branch or call, so that
 * accesses end up in delay slots. */
static hilo_code *build(void)
{
    hilo_module *module = hilo_module_create(test.context, test.options);
    hilo_function *f =
        hilo_function_create(module, "f", hilo_signature(module, HILO_I32, TYPES(HILO_POINTER, HILO_POINTER)), 0);
    hilo_block early = hilo_block_create(f);
    hilo_value sum = hilo_integer(f, HILO_I32, 0);
    for (int step = 0; step < STEPS; step++) {
        hilo_set_position(f, POSITION(step));
        hilo_value cell =
            hilo_load(f, HILO_POINTER, hilo_offset(f, hilo_parameter(f, 0), step * (int)sizeof(int *)), 0);
        if (step % 2)
            hilo_store(f, cell, sum, 0);
        else
            sum = hilo_binary(f, HILO_ADD, sum, hilo_load(f, HILO_I32, cell, 0));
        hilo_set_position(f, POSITION(STEPS + step));
        if (step == CALLING_STEP) {
            hilo_call(f, hilo_signature(module, HILO_VOID, NULL, 0), hilo_parameter(f, 1), NULL, 0);
        } else if (step % 3 == 1) {
            hilo_block next = hilo_block_create(f);
            hilo_branch(f, hilo_compare(f, HILO_LESS, sum, hilo_integer(f, HILO_I32, 0)), early, next);
            hilo_enter(f, next);
        }
    }
    hilo_return(f, sum);
    hilo_enter(f, early);
    hilo_return(f, hilo_integer(f, HILO_I32, -1));
    return compile(&test, module);
}

/* Runs the code with a null pointer for one of its cells, if that is among them. */
static void run(const hilo_code *code, int bad_step)
{
    static int cell, *cells[STEPS];
    for (int step = 0; step < STEPS; step++)
        cells[step] = step == bad_step ? NULL : &cell;
    found = 0;
    frames_beyond = 0;
    if (!sigsetjmp(recovery, 1))
        FUNCTION(code, "f", int, int **, void (*)(void))(cells, trace);
}

int main(void)
{
    static const char *const levels[] = {"-O0", "-O1", "-O2"};
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = handle_fault, .sa_flags = SA_SIGINFO}, NULL);
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        test = start_fixture(levels[i], 0);
        hilo_code *code = build();
        for (int step = 0; step < STEPS; step++) {
            run(code, step);
            CHECK(found == POSITION(step));
        }
        run(code, STEPS);
        CHECK(found == POSITION(STEPS + CALLING_STEP) && frames_beyond > 0);

        uint64_t address = hilo_code_address(code, "f");
        CHECK(hilo_jit_find(test.jit, address) == code && !hilo_jit_find(test.jit, (uintptr_t)trace));
        hilo_code_free(code);
        CHECK(!hilo_jit_find(test.jit, address));
        hilo_context_destroy(test.context);
    }
    test = start_fixture("-O2", HILO_JIT_NO_UNWIND);
    run(build(), STEPS);
    CHECK(frames_beyond == 0);
    hilo_context_destroy(test.context);
    return 0;
}
