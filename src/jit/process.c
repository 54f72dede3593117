/* The lock and the count of forks that process.h describes. */
#include "jit/process.h"

#include <pthread.h>

/* A fork concerns the whole process, and its handlers take no argument. */
/* NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables) */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool is_watching;
static uint64_t forks;
/* NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables) */

void jit_lock_process(void)
{
    pthread_mutex_lock(&lock);
}

void jit_unlock_process(void)
{
    pthread_mutex_unlock(&lock);
}

static void count_fork(void)
{
    forks++;
    jit_unlock_process();
}

static void add_handlers(void)
{
    is_watching = pthread_atfork(jit_lock_process, count_fork, count_fork) == 0;
}

bool jit_watch_forks(void)
{
    pthread_once(&once, add_handlers);
    return is_watching;
}

uint64_t jit_fork_count(void)
{
    return forks;
}
