/* What each instruction does.  translator.c builds the same helpers, and makes the same calls of them. */
#ifndef SEMANTICS_H
#define SEMANTICS_H

#include "machine.h"

static inline uint32_t get(const machine *m, uint32_t number)
{
    return m->registers[number];
}

static inline void set(machine *m, uint32_t number, uint32_t value)
{
    m->registers[number] = value;
}

/* Addresses wrap round, and those of words are rounded down. */
static inline uint32_t load_byte(const machine *m, uint32_t address)
{
    return m->memory[address & (MEMORY_SIZE - 1)];
}

static inline void store_byte(machine *m, uint32_t address, uint32_t value)
{
    m->memory[address & (MEMORY_SIZE - 1)] = (uint8_t)value;
}

static inline uint32_t load_word(const machine *m, uint32_t address)
{
    return m->words[(address & (MEMORY_SIZE - 1)) / 4];
}

static inline void store_word(machine *m, uint32_t address, uint32_t value)
{
    m->words[(address & (MEMORY_SIZE - 1)) / 4] = value;
}

/* Counts an instruction, and says which comes next. */
static inline void advance(machine *m, uint32_t pc)
{
    m->steps++;
    m->pc = pc;
}

#endif
