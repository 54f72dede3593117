/* The optimiser's view of a module.
 *
 * Passes over the module run on one thread.  Between them lie stages, in which all threads take the functions through
 * a run of passes, callees before their callers.  A stage changes nothing in the module until it is over.  A function
 * may look at what a callee has become only if the callee lies lower in the call graph, and otherwise sees it as the
 * stage before left it, so the result never depends on the threads. */
#ifndef HILO_OPT_OPTIMISER_H
#define HILO_OPT_OPTIMISER_H

#include "analysis/facts.h"
#include "base/buffer.h"
#include "base/thread_pool.h"
#include "ir/module.h"
#include "opt/library.h"

/* Why a function cannot be inlined, or only when it must be. */
typedef enum inlining_obstacle {
    OBSTACLE_NONE,
    OBSTACLE_MOVES_STACK, /* it has variables of a size that is not constant */
    OBSTACLE_FATAL,       /* it depends on having a frame or labels of its own */
} inlining_obstacle;

/* What callers know of a function. */
typedef struct opt_summary {
    ir_function *body;
    uint32_t attributes;
    uint32_t personality;
    uint32_t cost;       /* of the body: see analysis/cost.h */
    uint64_t uncaptured; /* the set of parameters that do not escape */
    uint64_t decisive;   /* the set of parameters for which a constant would let much be folded */
    inlining_obstacle obstacle;
    uint32_t depth;      /* of the functions that were inlined only because nothing else calls them */
    uint64_t frame_size; /* of its variables */
    int_facts result;    /* what holds of every value that it returns, if `knows_result` */
    bool knows_result;
    bool is_leaf;
    bool is_recursive; /* it calls itself directly */
    bool has_loop;
} opt_summary;

typedef struct opt_symbol {
    opt_summary earlier; /* from the stage before */
    opt_summary latest;  /* from this stage, once `task` is done */
    uint32_t height, task;
    uint32_t first_label; /* among the optimiser's, if it has any */
    uint32_t call_count;  /* of the direct calls, before this stage */
    bool is_only_called;  /* no other use keeps it in the module */
    bool is_pinned;       /* something that the optimiser cannot see may refer to it by name */
    bool is_never_read;   /* a variable whose stores can all go */
    library_routine routine;
} opt_symbol;

/* For finding the step that breaks a program.  It needs the optimiser to run on one thread. */
typedef struct step_limit {
    uint64_t taken, most;
    buffer *log;
} step_limit;

typedef struct optimiser {
    ir_module *module;
    arena *arena;
    const target *const *targets; /* by symbol, for each function with a body */
    unsigned level;
    step_limit *limit; /* or NULL */

    opt_symbol *symbols;
    uint32_t routines[LIBRARY_COUNT]; /* their symbols, or NONE */
    VECTOR(ir_place) labels; /* the blocks whose addresses are taken, by function, as the readers numbered them */
    index_vector order;      /* the functions with bodies, from the leaves up */
    index_vector tasks;      /* the position in the order at which each starts, and the end of the last */
} optimiser;

/* Declares what the passes may call.  `targets` need not cover those new symbols. */
optimiser *opt_create(ir_module *module, const target *const *targets, unsigned level);

/* Gives the module the bodies that a stage has made. */
void opt_commit_stage(optimiser *self);

/* Counts one step against the limit, and tells whether it may be taken.  `function` may be NULL. */
bool opt_take_step(const optimiser *self, const char *action, const char *function);

/* Whether the contents here mean the same as those that the program will run with. */
static inline bool opt_is_final(const ir_module *module, const ir_symbol *symbol)
{
    if ((!symbol->is_defined && !symbol->is_available) || symbol->is_opaque)
        return false;
    if (symbol->linkage == LINKAGE_WEAK || symbol->is_available)
        return symbol->is_odr;
    return symbol->linkage != LINKAGE_COMMON &&
           (symbol->is_dso_local || ir_is_local(symbol) || !module->is_interposable);
}

/* Whether they are the very ones.  Another copy of an ODR function may have been optimised in another way. */
static inline bool opt_is_exact(const ir_module *module, const ir_symbol *symbol)
{
    return opt_is_final(module, symbol) && symbol->is_defined && symbol->linkage != LINKAGE_WEAK;
}

#endif
