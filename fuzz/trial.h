/* A trial is one run of a fuzzer.  Its input is a line of flags, as the command would take them, followed by the
 * contents of a file.
 *
 * Besides what the sanitizers report, a trial fails if it leaks memory or if a verifier finds a fault. */
#ifndef HILO_FUZZ_TRIAL_H
#define HILO_FUZZ_TRIAL_H

#include <hilo/context.h>

#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { FLAGS_SIZE = 512 };

typedef struct trial {
    hilo_context *context;
    hilo_bytes file;
    char flags[FLAGS_SIZE];
    char *next_flag;
    size_t live_bytes;
    unsigned long allocations_left;
    bool flags_are_wrong;
} trial;

/* Each fuzzer defines these: what it does with an input, and whether its files are text. */
void fuzz(trial *trial);
extern const bool fuzzes_text;

/* The next flag, or NULL.  The flag -allocations=N, which makes all later allocations fail, is taken here. */
char *trial_next_flag(trial *trial);

/* Reports a finding unless the fact holds. */
void trial_require(const trial *trial, bool fact, const char *finding);

/* Requires that an error which the file has caused names a place. */
void trial_require_place(const trial *trial);

/* Reads every byte, so that AddressSanitizer checks them all. */
void trial_read(hilo_bytes bytes);

#endif
