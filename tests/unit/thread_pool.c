/* The thread pool: results and errors must not depend on its size. */
#include "unit.h"

#include <unistd.h>

#include "base/thread_pool.h"

enum { TASKS = 500, FIRST_FAILURE = 123, LARGEST_SIZE = 8 };

typedef struct chain {
    thread_pool *pool;
    thread_pool_task *task;
    uint32_t sums[TASKS];
} chain;

static void add_to_predecessor(worker *worker, uint32_t task, void *data)
{
    chain *chain = data;
    if (task)
        thread_pool_await(worker, task - 1);
    chain->sums[task] = task ? chain->sums[task - 1] + task : 0;
}

static void fail_from_the_middle(worker *worker, uint32_t task, void *data)
{
    (void)data;
    if (task >= FIRST_FAILURE)
        guard_fail(worker->scratch.guard, "%s", arena_printf(&worker->scratch, "task %u", task));
}

static void fail_while_awaited(worker *worker, uint32_t task, void *data)
{
    add_to_predecessor(worker, task, data);
    fail_from_the_middle(worker, task, data);
}

static void run_chain(void *data)
{
    chain *chain = data;
    thread_pool_run(chain->pool, TASKS, chain->task, chain);
}

static bool run_with_pool(fixture *self, uint32_t size, chain *chain)
{
    chain->pool = thread_pool_create(&self->arena, size);
    bool done = guard_run(&self->guard, run_chain, chain);
    thread_pool_destroy(chain->pool);
    return done;
}

static void a_task_sees_the_result_that_it_awaited(void **state)
{
    for (uint32_t size = 0; size <= LARGEST_SIZE; size++) {
        chain chain = {.task = add_to_predecessor};
        assert_true(run_with_pool(*state, size, &chain));
        assert_int_equal(chain.sums[TASKS - 1], TASKS * (TASKS - 1) / 2);
    }
}

static void the_lowest_failure_is_reported(void **state)
{
    fixture *self = *state;
    for (uint32_t size = 1; size <= LARGEST_SIZE; size++) {
        assert_false(run_with_pool(self, size, &(chain){.task = fail_from_the_middle}));
        assert_string_equal(self->guard.message, "task 123");
        assert_false(run_with_pool(self, size, &(chain){.task = fail_while_awaited}));
        assert_string_equal(self->guard.message, "task 123");
    }
}

/* Nothing but the size of its allocation makes it wait for its predecessor. */
static void take_much_memory(worker *worker, uint32_t task, void *data)
{
    enum { LARGE_TASKS = 24, LARGE_SIZE = 40 << 20 };
    chain *chain = data;
    if (task >= LARGE_TASKS)
        return;
    arena_allocate(&worker->scratch, LARGE_SIZE);
    uint32_t before = task ? chain->sums[task - 1] : 0;
    usleep(1000);
    chain->sums[task] = before + 1;
    if (before != task)
        guard_fail(worker->scratch.guard, "task %u ran beside an earlier one", task);
}

static void large_tasks_take_turns(void **state)
{
    assert_true(run_with_pool(*state, LARGEST_SIZE, &(chain){.task = take_much_memory}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_task_sees_the_result_that_it_awaited),
        ARENA_TEST(the_lowest_failure_is_reported),
        ARENA_TEST(large_tasks_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
