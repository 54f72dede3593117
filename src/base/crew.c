/* The thread pool.  Each thread takes the next task number from a shared counter until none is left or a task has
 * failed.  The pool also rations memory, so that several large tasks do not run at once. */
#include "base/crew.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

enum {
    /* More threads gain little, and each takes address space. */
    LARGEST_CREW = 16,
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

struct crew {
    arena *arena;
    member *members;
    uint32_t size;

    crew_task *task;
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
    if (worker->scratch.total + worker->brief.total + size > SHARED_MEMORY / worker->crew->size) {
        while (self->awaited < self->task)
            crew_await(worker, self->awaited++);
    }
    return worker->kept.allocator->allocate(worker->kept.allocator->user, size);
}

static void release(void *user, void *memory, size_t size)
{
    const hilo_allocator *allocator = ((member *)user)->worker.kept.allocator;
    allocator->release(allocator->user, memory, size);
}

crew *crew_create(arena *arena, uint32_t size)
{
    long wanted = size ? (long)MIN(size, LARGEST_CREW) : sysconf(_SC_NPROCESSORS_ONLN);
    crew *self = NEW(arena, crew);
    self->arena = arena;
    self->size = (uint32_t)MIN(MAX(wanted, 1), LARGEST_CREW);
    self->members = NEW_UNSET(arena, member, self->size);
    for (uint32_t i = 0; i < self->size; i++) {
        member *member = &self->members[i];
        member->guard.exit = NULL;
        member->rationed = (hilo_allocator){allocate_in_turn, release, member};
        member->worker = (worker){.scratch = arena_make(&member->rationed, &member->guard),
                                  .brief = arena_make(&member->rationed, &member->guard),
                                  .kept = arena_make(arena->allocator, &member->guard),
                                  .index = i,
                                  .crew = self};
    }
    pthread_mutex_init(&self->lock, NULL);
    pthread_cond_init(&self->progress, NULL);
    return self;
}

void crew_destroy(crew *crew)
{
    if (!crew)
        return;
    for (uint32_t i = 0; i < crew->size; i++) {
        arena_free(&crew->members[i].worker.scratch);
        arena_free(&crew->members[i].worker.brief);
        arena_free(&crew->members[i].worker.kept);
    }
    pthread_mutex_destroy(&crew->lock);
    pthread_cond_destroy(&crew->progress);
}

uint32_t crew_size(const crew *crew)
{
    return crew->size;
}

void worker_reset(worker *worker)
{
    arena_reset(&worker->scratch);
    arena_reset(&worker->brief);
}

static void announce_done(crew *crew, uint32_t task)
{
    crew->done[task] = true;
    if (crew->waiting) {
        pthread_mutex_lock(&crew->lock);
        pthread_cond_broadcast(&crew->progress);
        pthread_mutex_unlock(&crew->lock);
    }
}

static void take_tasks(void *data)
{
    member *self = data;
    crew *crew = self->worker.crew;
    while (crew->first_failed == NONE && (self->task = crew->next++) < crew->count) {
        crew->task(&self->worker, self->task, crew->data);
        worker_reset(&self->worker);
        announce_done(crew, self->task);
    }
}

static void *work(void *data)
{
    member *self = data;
    crew *crew = self->worker.crew;
    if (!guard_run(&self->guard, take_tasks, self)) {
        pthread_mutex_lock(&crew->lock);
        if (self->task < crew->first_failed)
            crew->first_failed = self->task;
        pthread_mutex_unlock(&crew->lock);
        announce_done(crew, self->task);
    }
    return NULL;
}

/* Returns how many members are at work, the caller included.  A thread that cannot start leaves its share to others. */
static uint32_t start_threads(crew *crew)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, THREAD_STACK_SIZE);
    uint32_t started = 1;
    while (started < MIN(crew->size, crew->count) &&
           pthread_create(&crew->members[started].thread, &attributes, work, &crew->members[started]) == 0)
        started++;
    pthread_attr_destroy(&attributes);
    return started;
}

void crew_run(crew *crew, uint32_t count, crew_task *task, void *data)
{
    crew->task = task;
    crew->data = data;
    crew->count = count;
    crew->next = 0;
    crew->first_failed = NONE;
    crew->done = NEW_ARRAY(crew->arena, atomic_uint, count);
    for (uint32_t i = 0; i < crew->size; i++) {
        crew->members[i].task = count;
        crew->members[i].awaited = 0;
        crew->members[i].guard.file = crew->arena->guard->file;
        crew->members[i].guard.function = NULL;
    }

    uint32_t started = start_threads(crew);
    work(&crew->members[0]);
    for (uint32_t i = 1; i < started; i++)
        pthread_join(crew->members[i].thread, NULL);

    for (uint32_t i = 0; i < started; i++) {
        if (crew->members[i].task == crew->first_failed)
            guard_fail(crew->arena->guard, "%s", crew->members[i].guard.message);
    }
}

void crew_await(worker *worker, uint32_t earlier_task)
{
    crew *crew = worker->crew;
    if (!crew->done[earlier_task]) {
        pthread_mutex_lock(&crew->lock);
        crew->waiting++;
        while (!crew->done[earlier_task])
            pthread_cond_wait(&crew->progress, &crew->lock);
        crew->waiting--;
        pthread_mutex_unlock(&crew->lock);
    }
    if (crew->first_failed <= earlier_task)
        guard_fail(worker->scratch.guard, "error: an earlier task failed");
}
