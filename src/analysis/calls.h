/* The call graph of a module, and the symbols whose addresses escape it. */
#ifndef HILO_ANALYSIS_CALLS_H
#define HILO_ANALYSIS_CALLS_H

#include "ir/module.h"

typedef struct call_graph {
    uint32_t *first_callee; /* by symbol, with one more entry that ends the last */
    index_vector callees;   /* one entry for each direct call, those of intrinsics included */
    /* By symbol: a local or discardable function may be reached other than by a direct call in this module. */
    bool *escapes;
    bool *forces_tail_call;          /* by symbol: the function holds a `musttail` call */
    VECTOR(ir_place) labels;         /* the blocks whose addresses are taken, sorted by function */
    VECTOR(ir_place) foreign_labels; /* those that the code of another function names */
} call_graph;

call_graph call_graph_build(arena *arena, const ir_module *module);

#define FOR_EACH_CALLEE(callee, graph, caller)                                                                         \
    for (uint32_t callee##_edge = (graph)->first_callee[caller], callee;                                               \
         callee##_edge < (graph)->first_callee[(caller) + 1] &&                                                        \
         ((callee) = (graph)->callees.items[callee##_edge], true);                                                     \
         callee##_edge++)

/* Sets the flag of each symbol that is an operand or a label in a piece of assembly, which may do anything with it. */
void mark_names_in_assembly(const ir_module *module, const char *text, bool *flags);

#endif
