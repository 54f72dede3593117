/* What is known of an integer: a range that holds it, and the bits that are zero. */
#ifndef HILO_ANALYSIS_FACTS_H
#define HILO_ANALYSIS_FACTS_H

#include "analysis/range.h"
#include "ir/module.h"

typedef struct int_facts {
    int_range range;
    uint64_t possible; /* the bits that may be set */
} int_facts;

/* Only these types have facts, and only their operations are folded. */
static inline bool type_has_facts(type_id type)
{
    return type > type_integer(0) && type <= TYPE_I64;
}

static inline int_facts facts_unknown(unsigned width)
{
    return (int_facts){range_full(width), low_mask(width)};
}

static inline int_facts facts_of_number(uint64_t value, unsigned width)
{
    return (int_facts){{value & low_mask(width), 0}, value & low_mask(width)};
}

/* Adds the knowledge that the value lies in a range. */
int_facts facts_within(int_facts facts, int_range range, unsigned width);
/* What holds of a value that is one of two. */
int_facts facts_of_either(int_facts one, int_facts other, unsigned width);

/* The facts of a node that is no phi, from those of its own operands.  Operands that have none are not read. */
int_facts facts_deduce(const ir_module *module, const ir_function *function, const ir_node *node,
                       const int_facts *const operands[3]);

/* The facts of any value, from a short look at how it is made. */
int_facts facts_look_up(const ir_module *module, const ir_function *function, ir_value value);

#endif
