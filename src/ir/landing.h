/* The numbers of the types that landing pads name, on which a function's code and its table must agree. */
#ifndef HILO_IR_LANDING_H
#define HILO_IR_LANDING_H

#include "ir/function.h"

typedef struct ir_type_numbers {
    index_vector types; /* symbols, or NONE for a catch of anything; a type's number is its index plus 1 */
    name_map numbers;
} ir_type_numbers;

/* Numbers the types of all catch clauses, which come before any other. */
void ir_number_caught_types(ir_type_numbers *self, arena *arena, const ir_function *function);
/* Finds or adds the type that a clause names. */
uint32_t ir_type_number(ir_type_numbers *self, arena *arena, const ir_node *clause);

static inline bool ir_is_filter(const ir_node *clause)
{
    return type_is_aggregate(clause->type);
}

#endif
