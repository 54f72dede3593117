/* A thread pool that runs numbered tasks in parallel.  Each thread is a `worker` with arenas of its
 * own, so tasks allocate without locking. */
#ifndef HILO_BASE_THREAD_POOL_H
#define HILO_BASE_THREAD_POOL_H

#include "base/arena.h"

typedef struct thread_pool thread_pool;

typedef struct worker {
    arena scratch; /* reset after each task */
    arena brief;   /* reset after each task, and by the task itself between its stages */
    arena kept;    /* lives as long as the pool */
    uint32_t index;
    thread_pool *pool;
} worker;

/* Empties `scratch` and `brief`. */
void worker_reset(worker *worker);

typedef void thread_pool_task(worker *worker, uint32_t task, void *data);

/* A pool of at most `size` workers, or one per processor for 0.  The calling thread is the first worker. */
thread_pool *thread_pool_create(arena *arena, uint32_t size);
/* Frees the workers' arenas.  Accepts NULL. */
void thread_pool_destroy(thread_pool *pool);
uint32_t thread_pool_size(const thread_pool *pool);

/* Runs tasks 0 to count - 1, starting them in order.  If any task fails, this call fails through the guard of the
 * pool's arena.  It reports the error of the lowest-numbered failing task, so the message does not depend on timing. */
void thread_pool_run(thread_pool *pool, uint32_t count, thread_pool_task *task, void *data);

/* Within a task, waits until an earlier one is done.  Fails if that one failed. */
void thread_pool_await(worker *worker, uint32_t earlier_task);

#endif
