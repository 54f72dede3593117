/* Runs one input of a fuzzer: splits off its line of flags, gives it a context with a counting allocator, and checks
 * the outcome. */
// NOLINTNEXTLINE(bugprone-reserved-identifier)
#define _GNU_SOURCE /* for memmem */
#include "trial.h"

#include <limits.h>
#include <sanitizer/asan_interface.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Running out of memory ends the inputs that would only be slow. */
enum { MEMORY_LIMIT = 16 << 20 };

static void *allocate(void *user, size_t size)
{
    trial *self = user;
    if (size > MEMORY_LIMIT - self->live_bytes || !self->allocations_left)
        return NULL;
    self->allocations_left--;
    self->live_bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    ((trial *)user)->live_bytes -= size;
    free(memory);
}

char *trial_next_flag(trial *trial)
{
    static const char own_flag[] = "-allocations=";
    for (char *flag; (flag = strsep(&trial->next_flag, " "));) {
        if (strncmp(flag, own_flag, strlen(own_flag)) == 0)
            trial->allocations_left = strtoul(flag + strlen(own_flag), NULL, 10);
        else if (*flag)
            return flag;
    }
    trial->flags_are_wrong = hilo_error(trial->context);
    return NULL;
}

void trial_require(const trial *trial, bool fact, const char *finding)
{
    if (fact)
        return;
    const char *error = trial->context ? hilo_error(trial->context) : NULL;
    (void)fprintf(stderr, "finding: %s: %s\n", finding, error ? error : "no error");
    abort();
}

void trial_require_place(const trial *trial)
{
    const char *error = hilo_error(trial->context);
    bool has_place = !error || strncmp(error, "error:", strlen("error:")) != 0;
    trial_require(trial, has_place || trial->flags_are_wrong || !trial->allocations_left,
                  "an error must name the file");
}

void trial_read(hilo_bytes bytes)
{
    const volatile char *closed = __asan_region_is_poisoned((void *)bytes.data, bytes.size);
    if (closed)
        (void)*closed;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *newline = memchr(data, '\n', size);
    if (!newline || newline - data >= FLAGS_SIZE)
        return -1;
    size_t length = (size_t)(newline - data);
    trial self = {.file = {newline + 1, size - length - 1}, .allocations_left = ULONG_MAX};
    self.next_flag = memcpy(self.flags, data, length);
    self.context = hilo_context_create(&(hilo_allocator){allocate, release, &self});

    fuzz(&self);

    /* A message may quote the input, and libFuzzer learns the words that are looked for. */
    static const char objection[] = "internal error after the pass";
    const char *error = hilo_error(self.context);
    trial_require(&self, !error || !strstr(error, objection) || memmem(data, size, objection, strlen(objection)),
                  "a verifier objects");
    hilo_context_destroy(self.context);
    self.context = NULL;
    trial_require(&self, self.live_bytes == 0, "memory is left over");
    return 0;
}
