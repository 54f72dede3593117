/* A thread pool, called a crew, that runs numbered tasks in parallel.  Each thread is a `worker` with arenas of its
 * own, so tasks allocate without locking. */
#ifndef HILO_BASE_CREW_H
#define HILO_BASE_CREW_H

#include "base/arena.h"

typedef struct crew crew;

typedef struct worker {
    arena scratch; /* reset after each task */
    arena brief;   /* reset after each task, and by the task itself between its stages */
    arena kept;    /* lives as long as the crew */
    uint32_t index;
    crew *crew;
} worker;

/* Empties `scratch` and `brief`. */
void worker_reset(worker *worker);

typedef void crew_task(worker *worker, uint32_t task, void *data);

/* A crew of at most `size` workers, or one per processor for 0.  The calling thread is the first worker. */
crew *crew_create(arena *arena, uint32_t size);
/* Frees the workers' arenas.  Accepts NULL. */
void crew_destroy(crew *crew);
uint32_t crew_size(const crew *crew);

/* Runs tasks 0 to count - 1, starting them in order.  If any task fails, this call fails through the guard of the
 * crew's arena.  It reports the error of the lowest-numbered failing task, so the message does not depend on timing. */
void crew_run(crew *crew, uint32_t count, crew_task *task, void *data);

/* Within a task, waits until an earlier one is done.  Fails if that one failed. */
void crew_await(worker *worker, uint32_t earlier_task);

#endif
