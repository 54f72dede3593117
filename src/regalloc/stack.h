/* Spill slots, and the loads and stores that access them.  Both allocators use these. */
#ifndef HILO_REGALLOC_STACK_H
#define HILO_REGALLOC_STACK_H

#include "isa/isa.h"
#include "mach/function.h"

/* Adds a spill slot, and returns a reference to it for a mach_insn. */
static inline uint32_t stack_add_slot(mach_function *function, uint32_t size)
{
    return mach_add_slot(function, (mach_slot){.kind = SLOT_SPILL, .size = size, .alignment = MIN(size, 8)});
}

static inline mach_insn stack_load(mach_class class, mach_register reg, uint32_t slot)
{
    static const uint16_t loads[CLASS_COUNT] = {OP_LW, OP_LD, OP_LWC1, OP_LDC1, OP_MSA_LD_D};
    return (mach_insn){.op = loads[class], .def = reg, .uses = {REG_SP}, .reference = slot};
}

static inline mach_insn stack_store(mach_class class, uint32_t slot, mach_register reg)
{
    static const uint16_t stores[CLASS_COUNT] = {OP_SW, OP_SD, OP_SWC1, OP_SDC1, OP_MSA_ST_D};
    return (mach_insn){.op = stores[class], .uses = {reg, REG_SP}, .reference = slot};
}

#endif
