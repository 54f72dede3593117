/* A function while the optimiser works on it.
 *
 * The IR has no lists of users.  A pass replaces a value by turning its node into a COPY, redirects an edge by changing
 * a successor and naming the new inputs of the phis there, and leaves behind whatever has become dead.  It then says
 * so with opt_changed.  opt_analyse restores the normal form that every pass starts from:
 *
 * - The blocks are all reachable and in reverse postorder, so they have the same numbers as in `graph`.
 * - Input i of a phi belongs to entry i of its block in the graph.
 * - No block holds a COPY or a dead node. */
#ifndef HILO_OPT_FUNCTION_H
#define HILO_OPT_FUNCTION_H

#include "analysis/effects.h"
#include "cfg/cfg.h"
#include "ir/edit/emit.h"
#include "opt/optimiser.h"

/* A phi gets this value from that block, in place of any that it has now. */
typedef struct phi_input {
    ir_value phi, value;
    uint32_t from;
} phi_input;

typedef struct opt_function {
    optimiser *optimiser;
    const ir_module *module;
    worker *worker;
    arena *arena; /* lasts as long as the function */
    arena *brief; /* emptied by each analysis, unless it is the same as the first */
    const target *target;
    const ir_symbol *symbol;
    uint32_t height, task;
    opt_summary summary; /* as far as it is known */
    bool optimises_size;
    bool is_trial;
    bool is_past_inlining; /* what is not constant now never will be */

    ir_function *ir;
    ir_function *spare; /* the memory for the next copy */
    VECTOR(phi_input) new_inputs;

    bool is_analysed, has_escapes, has_frequencies;
    bool is_simplified; /* nothing has changed since the last sweep */
    cfg graph;
    uint32_t *uses; /* by value; a node with an effect has one more than it has users */
} opt_function;

/* Starts on a copy of the symbol's body. */
void opt_open(opt_function *self, optimiser *optimiser, worker *worker, uint32_t symbol);
/* Starts on a copy of a body, to see what would become of it.  All is allocated in the caller's `brief`. */
void opt_open_trial(opt_function *self, const opt_function *caller, const ir_function *body);
/* Leaves a compact copy of the body, with its summary, for the callers and the next stage. */
void opt_close(opt_function *self);

/* Whether the function gets more than the passes that it needs to be compiled at all. */
static inline bool opt_may_change(const opt_function *self)
{
    return !(self->symbol->attributes & (IR_OPTIMISE_NONE | IR_NAKED));
}

/* For a change that gives a sweep nothing to do. */
static inline void opt_reshaped(opt_function *self)
{
    self->is_analysed = self->has_escapes = self->has_frequencies = false;
}

static inline void opt_changed(opt_function *self)
{
    opt_reshaped(self);
    self->is_simplified = false;
}

/* Takes a node's effect and operands away, so that the next analysis removes it unless it is used. */
static inline void opt_delete(const opt_function *self, ir_value value)
{
    ir_node *node = ir_node_at(self->ir, value);
    *node = (ir_node){.op = IR_UNDEFINED, .type = node->type, .block = node->block, .next = node->next};
}

static inline void opt_add_phi_input(opt_function *self, ir_value phi, uint32_t from, ir_value value)
{
    PUSH(self->arena, self->new_inputs, (phi_input){phi, value, from});
}

/* Restores the normal form, with `graph` and `uses`, if it was lost.  What a pass had put into `brief` is then gone. */
void opt_analyse(opt_function *self);
/* Its first half, which sees to the blocks, the graph and the phis, but removes no node. */
void opt_order_blocks(opt_function *self);
/* These add to the analysis IR_CONFINED on the nodes, and frequencies in the graph. */
void opt_find_escapes(opt_function *self);
void opt_find_frequencies(opt_function *self);

/* Looks through copies, and shortens the chain for the next time. */
ir_value opt_original_of(const ir_function *ir, ir_value value);

/* Whether a call has the types of a function, which need not be so in old C or across files. */
bool opt_call_fits(const ir_function *caller, const ir_node *call, const ir_function *callee);

/* The size of the body: see analysis/cost.h. */
uint32_t opt_cost(const opt_function *self);

/* What this function may know of another, or NULL. */
const opt_summary *opt_summary_of(const opt_function *self, uint32_t symbol);
/* What the summary of a call's callee says of its result.  NULL if it says nothing, or if the node is no call. */
const int_facts *opt_result_of(const opt_function *self, const ir_function *function, const ir_node *node);

/* A call of one of the intrinsics in library.def, with its attributes, ready to be added to the function. */
ir_node opt_intrinsic_call(const opt_function *self, library_routine routine, type_id type, const ir_value *arguments,
                           uint32_t count);

static inline type_id opt_address_type(const opt_function *self)
{
    return type_integer(8 * self->module->pointer_size);
}

/* Whether the node is a variable that has a fixed place in the frame. */
static inline bool opt_is_fixed_variable(const ir_function *function, const ir_node *node)
{
    const ir_node *count = node->op == IR_ALLOCA ? ir_node_at(function, node->a) : NULL;
    return count && node->block == 0 && count->op == IR_CONSTANT &&
           (uint64_t)ir_constant_of(count) <= INT32_MAX / MAX(node->c, 1);
}

/* The value that arrives at a phi by an edge. */
static inline ir_value opt_input(const opt_function *self, ir_value phi, const cfg_edge *edge)
{
    return ir_list_of(self->ir, ir_node_at(self->ir, phi))[edge->entry];
}

/* Gives the phis at the end of an edge, for another predecessor, the values that the edge brings. */
static inline void opt_share_inputs(opt_function *self, const cfg_edge *edge, uint32_t from)
{
    FOR_EACH_PHI (phi, self->ir, edge->to)
        opt_add_phi_input(self, phi, from, opt_input(self, phi, edge));
}

/* The place of an edge's target among the successors of its source, or of a copy of that. */
static inline uint32_t *opt_successor_in(const opt_function *self, uint32_t block, const cfg_edge *edge)
{
    return &ir_successors(self->ir, block)[edge - cfg_exit_edge(&self->graph, edge->from, 0)];
}

static inline uint32_t *opt_successor(const opt_function *self, const cfg_edge *edge)
{
    return opt_successor_in(self, edge->from, edge);
}

/* Whether an edge may be led to another block. */
static inline bool opt_can_redirect(const opt_function *self, const cfg_edge *edge)
{
    ir_op op = ir_terminator(self->ir, edge->from)->op;
    return op == IR_JUMP || op == IR_BRANCH || op == IR_SWITCH ||
           (op == IR_INVOKED && edge == cfg_exit_edge(&self->graph, edge->from, 0));
}

/* Whether an edge from the same or a later block enters it. */
static inline bool opt_heads_cycle(const opt_function *self, uint32_t block)
{
    uint32_t count = self->graph.blocks[block].entry_count;
    return count && cfg_entry_edge(&self->graph, block, count - 1)->from >= block;
}

#endif
