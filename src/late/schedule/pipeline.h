/* The scheduler's model of the processor.  It issues one instruction per cycle, in order, and an instruction stalls
 * until its operands are ready. */
#ifndef HILO_LATE_SCHEDULE_PIPELINE_H
#define HILO_LATE_SCHEDULE_PIPELINE_H

#include "late/state.h"

typedef struct pipeline {
    const uint8_t *latencies;
    uint32_t now;
    register_set pending;          /* the registers whose values may not be ready */
    uint32_t ready[FIRST_VIRTUAL]; /* for those, when they are; $zero stands for none */
} pipeline;

static inline void pipeline_start(pipeline *self, const mach_function *function)
{
    self->latencies = function->late->latencies;
    self->now = 0;
    self->pending = 0;
    self->ready[REG_ZERO] = 0;
}

/* The highest register of a set, or $zero.  Most sets here have one member or none, so a loop over them would be
 * mispredicted. */
static inline unsigned pipeline_highest(register_set registers)
{
    return 63 - leading_zeros(registers | BIT(REG_ZERO));
}

/* The first cycle in which these registers can be read. */
static inline uint32_t pipeline_ready(const pipeline *self, register_set reads)
{
    register_set awaited = reads & self->pending;
    uint32_t cycle = MAX(self->now, self->ready[pipeline_highest(awaited)]);
    for (; RARELY(awaited & (awaited - 1)); awaited &= awaited - 1)
        cycle = MAX(cycle, self->ready[trailing_zeros(awaited)]);
    return cycle;
}

static inline void pipeline_issue(pipeline *self, const mach_effects *effects)
{
    uint32_t cycle = pipeline_ready(self, effects->reads), latency = self->latencies[effects->timing];
    register_set slow = effects->writes & -(register_set)(latency > 1);
    self->pending = (self->pending & ~(effects->reads | effects->writes)) | slow;
    self->ready[pipeline_highest(slow)] = cycle + latency;
    self->ready[REG_ZERO] = 0;
    for (; RARELY(slow & (slow - 1)); slow &= slow - 1)
        self->ready[trailing_zeros(slow)] = cycle + latency;
    self->now = cycle + 1;
}

/* The effects of a transfer on its own delay slot: a call's arguments are read only after it. */
static inline mach_effects late_transfer_effects(const mach_function *function, const mach_insn *insn)
{
    if (!mach_site_of(function, insn))
        return mach_effects_of(function, insn);
    mach_effects effects = {.writes = insn->op == MACH_CALL ? BIT(REG_RA) : 0, .timing = TIMING_BRANCH};
    if (insn->op == MACH_RETURN)
        effects.reads = BIT(REG_RA);
    else if (mach_site_of(function, insn)->route == CALL_THROUGH_T9)
        effects.reads = BIT(REG_T9);
    return effects;
}

#endif
