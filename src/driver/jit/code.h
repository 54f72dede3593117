/* What lies behind a hilo_jit and a hilo_code. */
#ifndef HILO_DRIVER_JIT_CODE_H
#define HILO_DRIVER_JIT_CODE_H

#include <hilo/jit.h>

#include "debug/positions.h"
#include "driver/context.h"
#include "jit/pool.h"
#include "jit/tools.h"
#include "jit/unwinder.h"

struct hilo_jit {
    hilo_context *context;
    hilo_resolver *resolver;
    void *user;
    unsigned flags;
    arena arena;
    jit_pool pool;
};

typedef struct code_symbol {
    uint64_t address;
    const char *name;
    uint32_t next; /* in its bucket, or NONE */
} code_symbol;

/* A translator keeps very many of these, so each is one allocation of just its size, with its arrays after it. */
struct hilo_code {
    jit_block block; /* without a chunk for an image.  It comes first, so that a block leads to its code. */
    hilo_jit *jit;
    target target;
    jit_part part; /* the code, whose bytes cannot be written in this process; for an image, the data too */
    jit_part data;
    jit_gdb_entry gdb;       /* without a file unless it is registered */
    jit_unwind_entry unwind; /* without frames unless it is registered */

    code_symbol *symbols;
    uint32_t *buckets;
    debug_position *positions; /* in the order of their offsets, which count from the start of the code */
    jit_point *points;
    jit_site *sites;
    uint32_t symbol_count, position_count;
    uint32_t first_points[POINT_KINDS + 1];
};

static inline uint32_t *code_bucket(const hilo_code *code, const char *name, size_t length)
{
    return &code->buckets[name_hash(name, length) % code->symbol_count];
}

#endif
