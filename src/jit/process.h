/* The state that all JITs of a process share: one lock, and a count of forks.
 *
 * The lock is held while executable memory or gdb's list is changed.  fork() takes it too, so a child never inherits a
 * change that is half done, and the count cannot move during one. */
#ifndef HILO_JIT_PROCESS_H
#define HILO_JIT_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* Starts to count forks, the first time it is called.  Returns false if the C library has no memory for that. */
bool jit_watch_forks(void);

void jit_lock_process(void);
void jit_unlock_process(void);

/* A number that changes, in both the parent and the child, with each fork.  The caller holds the lock. */
uint64_t jit_fork_count(void);

#endif
