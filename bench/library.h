/* The function that library.c and library_llvm.c both build, and how they are timed.
 *
 *     uint32_t mix(const uint32_t *words, uint32_t count, uint32_t hash)
 *     {
 *         for (uint32_t i = 0; i != count; i++)
 *             for each of the ROUNDS: hash = ((hash ^ words[i]) * (2 * round + 31)) + (hash >> (round + 1));
 *         return hash;
 *     }
 *
 * In LLVM's form that is 50 instructions. */
#ifndef HILO_BENCH_LIBRARY_H
#define HILO_BENCH_LIBRARY_H

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { ROUNDS = 10 };

#define TRIPLE "mipsel-linux-gnu"
#define CPU "mips32r2"

static inline double processor_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* getrusage would include the peak of the process that started this one. */
static inline long peak_kibibytes(void)
{
    char line[256];
    long peak = 0;
    FILE *status = fopen("/proc/self/status", "r");
    if (!status)
        exit(EXIT_FAILURE);
    while (fgets(line, sizeof line, status))
        sscanf(line, "VmHWM: %ld", &peak);
    fclose(status);
    return peak;
}

/* Prints the microseconds for each cycle, and the peak memory in KiB after a tenth of them and after all. */
static inline void time_cycles(void (*cycle)(void *state), void *state, long count)
{
    long early_peak = 0;
    double start = processor_seconds();
    for (long i = 0; i < count; i++) {
        cycle(state);
        early_peak = i == count / 10 ? peak_kibibytes() : early_peak;
    }
    printf("%.1f %ld %ld\n", (processor_seconds() - start) * 1e6 / (double)count, early_peak, peak_kibibytes());
}

#endif
