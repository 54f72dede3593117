/* The names by which rows refer to operands.  Private to the table.
 *
 * A register X of operands.def is used as USE_X (read), DEF_X (written), MOD_X (both) or OPT_X (read, and optional).
 * Any other operand goes by its plain name. */
#ifndef HILO_ISA_KINDS_H
#define HILO_ISA_KINDS_H

#include "isa/operand.h"

enum {
    NO_OPERANDS,
#define REGISTER(id, ...) id,
#define OPERAND(id, ...) id,
#include "isa/operands.def"
};

enum {
#define REGISTER(id, ...)                                                                                              \
    USE_##id = (id) | ISA_READ, DEF_##id = (id) | ISA_WRITTEN, MOD_##id = (id) | ISA_READ | ISA_WRITTEN,               \
    OPT_##id = (id) | ISA_READ | ISA_OPTIONAL,
#define OPERAND(id, ...)
#include "isa/operands.def"
};

#endif
