/* The generic form as text, for people and tests. */
#ifndef HILO_IR_PRINT_H
#define HILO_IR_PRINT_H

#include "base/buffer.h"
#include "ir/module.h"

void ir_print(buffer *out, const ir_module *module, const ir_function *function);
/* Every symbol, with its data or body. */
void ir_print_module(buffer *out, const ir_module *module);

#endif
