/* The names of symbols, as an assembler reads them. */
#ifndef HILO_IR_NAMES_H
#define HILO_IR_NAMES_H

#include "base/buffer.h"
#include "ir/module.h"

/* Writes a name, in quotes if it needs them. */
void ir_put_name(buffer *out, const char *prefix, const char *name);
void ir_put_symbol(buffer *out, const ir_symbol *symbol);

#endif
