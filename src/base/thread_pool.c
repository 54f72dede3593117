/* The thread pool.  Each thread takes the next task number from a shared counter until none is left or a task has
 * failed.  The pool also rations memory, so that several large tasks do not run at once. */
#include "base/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    /* More threads gain little, and each takes address space. */
    MOST_THREADS = 16,
    /* The memory that the running tasks may use together.  The oldest running task is exempt. */
    SHARED_MEMORY = 256 << 20,
    THREAD_STACK_SIZE = 8 << 20,
    CACHE_LINE = 64,
};

typedef struct member {
    worker worker;
    guard guard;
    hilo_allocator rationed;
    uint32_t task;
    uint32_t awaited; /* the tasks before this one are known to be done */
    pthread_t thread;
    char padding[CACHE_LINE];
} member;

struct thread_pool {
    arena *arena;
    member *members;
    uint32_t size;

    thread_pool_task *task;
    void *data;
    uint32_t count;
    atomic_uint next;
    atomic_uint first_failed;
    atomic_uint *done;
    atomic_uint waiting;
    pthread_mutex_t lock;
    pthread_cond_t progress;
};

/* A task that outgrows its share waits until it is the oldest, so more threads need little more memory than one. */
static void *allocate_in_turn(void *user, size_t size)
{
    member *self = user;
    worker *worker = &self->worker;
    if (worker->scratch.total + worker->brief.total + size > SHARED_MEMORY / worker->pool->size) {
        while (self->awaited < self->task)
            thread_pool_await(worker, self->awaited++);
    }
    return worker->kept.allocator->allocate(worker->kept.allocator->user, size);
}

static void release(void *user, void *memory, size_t size)
{
    const hilo_allocator *allocator = ((member *)user)->worker.kept.allocator;
    allocator->release(allocator->user, memory, size);
}

thread_pool *thread_pool_create(arena *arena, uint32_t size)
{
    long wanted = size ? (long)MIN(size, MOST_THREADS) : sysconf(_SC_NPROCESSORS_ONLN);
    thread_pool *self = NEW(arena, thread_pool);
    self->arena = arena;
    self->size = (uint32_t)MIN(MAX(wanted, 1), MOST_THREADS);
    self->members = NEW_UNSET(arena, member, self->size);
    for (uint32_t i = 0; i < self->size; i++) {
        member *member = &self->members[i];
        member->guard.exit = NULL;
        member->rationed = (hilo_allocator){allocate_in_turn, release, member};
        member->worker = (worker){.scratch = arena_make(&member->rationed, &member->guard),
                                  .brief = arena_make(&member->rationed, &member->guard),
                                  .kept = arena_make(arena->allocator, &member->guard),
                                  .index = i,
                                  .pool = self};
    }
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->progress, NULL);
    return self;
}

void thread_pool_destroy(thread_pool *pool)
{
    if (!pool)
        return;
    for (uint32_t i = 0; i < pool->size; i++) {
        arena_free(&pool->members[i].worker.scratch);
        arena_free(&pool->members[i].worker.brief);
        arena_free(&pool->members[i].worker.kept);
    }
    pthread_mutex_destroy(&pool->lock);
    pthread_cond_destroy(&pool->progress);
}

uint32_t thread_pool_size(const thread_pool *pool)
{
    return pool->size;
}

void worker_reset(worker *worker)
{
    arena_reset(&worker->scratch);
    arena_reset(&worker->brief);
}

static void announce_done(thread_pool *pool, uint32_t task)
{
    pool->done[task] = true;
    if (pool->waiting) {
        pthread_mutex_lock(&pool->lock);
        pthread_cond_broadcast(&pool->progress);
        pthread_mutex_unlock(&pool->lock);
    }
}

static void take_tasks(void *data)
{
    member *self = data;
    thread_pool *pool = self->worker.pool;
    while (pool->first_failed == NONE && (self->task = pool->next++) < pool->count) {
        pool->task(&self->worker, self->task, pool->data);
        worker_reset(&self->worker);
        announce_done(pool, self->task);
    }
}

static void *work(void *data)
{
    member *self = data;
    thread_pool *pool = self->worker.pool;
    if (!guard_run(&self->guard, take_tasks, self)) {
        pthread_mutex_lock(&pool->lock);
        if (self->task < pool->first_failed)
            pool->first_failed = self->task;
        pthread_mutex_unlock(&pool->lock);
        announce_done(pool, self->task);
    }
    return NULL;
}

/* Returns how many members are at work, the caller included.  A thread that cannot start leaves its share to others. */
static uint32_t start_threads(thread_pool *pool)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    uint32_t started = 1;
    while (started < MIN(pool->size, pool->count) &&
           pthread_create(&pool->members[started].thread, &attributes, work, &pool->members[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

void thread_pool_run(thread_pool *pool, uint32_t count, thread_pool_task *task, void *data)
{
    pool->task = task;
    pool->data = data;
    pool->count = count;
    pool->next = 0;
    pool->first_failed = NONE;
    pool->done = NEW_ARRAY(pool->arena, atomic_uint, count);
    for (uint32_t i = 0; i < pool->size; i++) {
        pool->members[i].task = count;
        pool->members[i].awaited = 0;
        pool->members[i].guard.file = pool->arena->guard->file;
        pool->members[i].guard.function = NULL;
    }

    uint32_t started = start_threads(pool);
    work(&pool->members[0]);
    for (uint32_t i = 1; i < started; i++)
        pthread_join(pool->members[i].thread, NULL);

    for (uint32_t i = 0; i < started; i++) {
        if (pool->members[i].task == pool->first_failed)
            guard_fail(pool->arena->guard, "%s", pool->members[i].guard.message);
    }
}

void thread_pool_await(worker *worker, uint32_t earlier_task)
{
    thread_pool *pool = worker->pool;
    if (!pool->done[earlier_task]) {
        pthread_mutex_lock(&pool->lock);
        pool->waiting++;
        while (!pool->done[earlier_task])
            pthread_cond_wait(&pool->progress, &pool->lock);
        pool->waiting--;
        pthread_mutex_unlock(&pool->lock);
    }
    if (pool->first_failed <= earlier_task)
        guard_fail(worker->scratch.guard, "error: an earlier task failed");
}
