/* What the fuzz targets of the two readers share.  Whatever a reader accepts must pass the verifier. */
#ifndef HILO_FUZZ_READER_H
#define HILO_FUZZ_READER_H

#include <stdio.h>
#include <stdlib.h>

#include "ir/print.h"
#include "ir/verify.h"
#include "llvm/llvm.h"

typedef struct trial {
    arena arena;
    crew *crew;
    hilo_bytes input;
    ir_module *module;
} trial;

/* A large allocation fails, as on a small machine. */
static void *allocate(void *user, size_t size)
{
    (void)user;
    return size > 64 << 20 ? NULL : malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static void choose_target(ir_module *module, void *data)
{
    (void)data;
    module->big_endian = module->data_layout[0] == 'E';
    module->pointer_size = strstr(module->data_layout, "p:32") ? 4 : 8;
}

static void read_module(void *data)
{
    trial *self = data;
    self->crew = crew_create(&self->arena, 1);
    self->module = llvm_read(&self->arena, self->crew, "input", self->input, choose_target, NULL);
}

static void check_module(void *data)
{
    trial *self = data;
    FOR_EACH (const ir_symbol, symbol, self->module->symbols) {
        if (symbol->kind == IR_FUNCTION && symbol->is_defined)
            ir_verify(&self->arena, self->module, symbol->function);
    }
    ir_print_module(&(buffer){.arena = &self->arena}, self->module);
}

static void try_input(hilo_bytes input)
{
    hilo_allocator allocator = {allocate, release, NULL};
    guard guard = {0};
    trial self = {.arena = arena_make(&allocator, &guard), .input = input};
    if (guard_run(&guard, read_module, &self) && !guard_run(&guard, check_module, &self) &&
        !strstr(guard.message, "out of memory")) {
        (void)fprintf(stderr, "%s\n", guard.message);
        abort();
    }
    crew_destroy(self.crew);
    arena_free(&self.arena);
}

static bool is_bitcode(hilo_bytes input)
{
    return input.size >= 4 && memcmp(input.data, "BC\xc0\xde", 4) == 0;
}

#endif
