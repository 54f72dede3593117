/* What the JIT's tests share.  They run on MIPS, where cmocka is not at hand. */
#ifndef HILO_TESTS_JIT_CHECK_H
#define HILO_TESTS_JIT_CHECK_H

#include <hilo/runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#define CHECK(condition)                                                                                               \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), abort()))

#define TYPES(...) (const hilo_type[]){__VA_ARGS__}, COUNT_OF(((const hilo_type[]){__VA_ARGS__}))

static inline uint64_t resolve(void *user, const char *name)
{
    if (strcmp(name, "snprintf") == 0)
        return (uintptr_t)snprintf;
    return strcmp(name, "vsnprintf") == 0 ? (uintptr_t)vsnprintf : hilo_resolve_runtime(user, name);
}

typedef struct fixture {
    hilo_context *context;
    hilo_options *options;
    hilo_jit *jit;
} fixture;

static inline fixture start_fixture(const char *flag, unsigned jit_flags)
{
    fixture self = {.context = hilo_context_create(NULL)};
    self.options = hilo_options_create(self.context);
    hilo_options_set(self.options, flag);
    hilo_options_set(self.options, "-verify-machineinstrs");
    self.jit = hilo_jit_create(self.context, resolve, NULL, jit_flags);
    return self;
}

/* Compiles and frees the module. */
static inline hilo_code *compile(const fixture *self, hilo_module *module)
{
    hilo_code *code = hilo_jit_compile(self->jit, module);
    if (!code)
        fprintf(stderr, "%s\n", hilo_error(self->context));
    CHECK(code);
    hilo_module_destroy(module);
    return code;
}

#define FUNCTION(code, name, result, ...) ((result (*)(__VA_ARGS__))hilo_code_function((code), (name)))

#endif
