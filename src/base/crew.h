/* A crew of threads that works through numbered tasks. */
#ifndef HILO_BASE_CREW_H
#define HILO_BASE_CREW_H

#include "base/arena.h"

typedef struct crew crew;

typedef struct worker {
    arena scratch; /* reset after each task */
    arena brief;   /* likewise, and whenever the task is done with what it has put there */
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

/* Runs tasks 0 to count - 1, starting them in order.  If any fails, so does the guard of the crew's arena, with the
 * message of the lowest failing task: an error does not depend on timing. */
void crew_run(crew *crew, uint32_t count, crew_task *task, void *data);

/* Within a task, waits until an earlier one is done.  Fails if that one failed. */
void crew_await(worker *worker, uint32_t earlier_task);

#endif
