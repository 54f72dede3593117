/* Estimates of the machine code that generic nodes become. */
#ifndef HILO_ANALYSIS_COST_H
#define HILO_ANALYSIS_COST_H

#include "ir/module.h"

/* Sizes are counted in fractions of an instruction, since many nodes need one only some of the time. */
enum { COST_WORD = 4 };

uint32_t cost_of_node(const ir_module *module, const target *target, const ir_function *function, const ir_node *node);
uint32_t cost_of_block(const ir_module *module, const target *target, const ir_function *function, uint32_t block);

#endif
