/* The control flow of the legalised function, which is fixed before any of its code is generated.
 *
 * Switches become trees of tests, and compound conditions become chains of branches.  Loops, invokes and indirect jumps
 * get the extra blocks that later passes need.  The source function, which is the IR being compiled, is not changed:
 * each block here only names a block of the source and says how it ends. */
#ifndef HILO_LOWER_FLOW_H
#define HILO_LOWER_FLOW_H

#include "cfg/cfg.h"
#include "mach/function.h"
#include "plan/plan.h"

/* A test takes exit 0 if it holds. */
typedef enum flow_ending {
    END_AS_SOURCE, /* with the source block's terminator, which neither branches nor switches */
    END_JUMP,
    END_RETURN,    /* of `value`, or of nothing */
    END_CONDITION, /* tests `value` */
    END_EQUAL,     /* tests that `value` is the constant node `low` */
    END_LABEL,     /* tests that `value` is the address of the source block `low` */
    /* These read `value` as switch_type says. */
    END_BELOW, /* tests value < low */
    END_RANGE, /* tests that value - low, unsigned, is at most `extent` */
    END_BITS,  /* tests bit value - low of `extent` */
    END_TABLE, /* jumps to entry value - low of table `extent` */
} flow_ending;

typedef enum flow_content {
    HOLDS_NOTHING,
    HOLDS_BODY,    /* the nodes of the source block */
    HOLDS_RESULTS, /* of the call that ends the source block */
} flow_content;

typedef struct flow_block {
    uint32_t source; /* phis know its exits as those of this block */
    uint32_t label;  /* the source block whose address is this block's, or NONE */
    uint8_t content;
    uint8_t ending;
    bool is_guessed;        /* its exits' weights */
    bool is_cold, has_call; /* not computed at -O0 */
    ir_value value;
    uint32_t first_exit, exit_count;
    int64_t low;
    uint64_t extent;
} flow_block;

typedef struct flow {
    arena *arena;
    const ir_function *source;
    mach_function *machine;    /* takes the jump tables */
    VECTOR(flow_block) blocks; /* numbered as in the outline of the graph */
    VECTOR(cfg_exit) exits;
    uint32_t *table_exits; /* scratch for switches, by source block */
    bool forbids_tables;
    cfg graph;
    uint32_t *preheaders; /* by loop, for legal_builder */
} flow;

/* Block 0 is the entry, and the body of a source block follows. */
static inline uint32_t flow_body(uint32_t source_block)
{
    return source_block + 1;
}

static inline const flow_block *flow_block_at(const flow *flow, uint32_t graph_block)
{
    return &flow->blocks.items[flow->graph.blocks[graph_block].original];
}

/* Nothing may be added at the end of such a block. */
static inline bool flow_ends_in_call(const flow_block *block)
{
    return block->ending == END_AS_SOURCE && block->value != NONE;
}

/* The type in which a switch's value is tested.  A narrower value is zero-extended to i32 or sign-extended to i64. */
static inline type_id switch_type(type_id type)
{
    return type_width(type) <= 32 ? TYPE_I32 : TYPE_I64;
}

void flow_build(flow *flow, const module_plan *plan);

/* Whether it calls neither assembly nor an intrinsic. */
bool flow_is_real_call(const ir_module *module, const ir_function *source, const ir_node *call);

/* For flow.c and switch.c. */
uint32_t flow_add_block(flow *flow, uint32_t source);
void flow_end(flow *flow, uint32_t block, flow_ending ending, const cfg_exit *exits, uint32_t count);
void flow_lower_switch(flow *flow, uint32_t block);

#endif
