/* Instruction selection turns a legalised function into machine instructions on virtual registers. */
#ifndef HILO_SELECT_SELECT_H
#define HILO_SELECT_SELECT_H

#include "lower/lower.h"

void select_instructions(lowering *unit);

#endif
