/* Orders functions by their height in the call graph, and groups them into batches. */
#include "plan/schedule.h"

#include "base/sort.h"

static uint32_t size_of(const module_plan *plan, uint32_t symbol)
{
    return ir_symbol_at(plan->module, symbol)->function->nodes.count;
}

static bool calls_only_below(const module_schedule *self, const module_plan *plan, uint32_t symbol, uint32_t height)
{
    FOR_EACH_CALLEE (callee, &plan->calls, symbol) {
        if (plan->symbols[callee].is_bound && self->functions[callee].height >= height)
            return false;
    }
    return true;
}

/* Heights are found level by level, so a recursive function simply never gets a low one. */
static void measure_heights(module_schedule *self, const module_plan *plan)
{
    for (uint32_t height = 0; height < SCHEDULE_HEIGHT_LIMIT; height++) {
        FOR_EACH (const uint32_t, symbol, plan->functions) {
            if (self->functions[*symbol].height > height && calls_only_below(self, plan, *symbol, height))
                self->functions[*symbol].height = height;
        }
    }
}

/* Low functions come first and, at each height, large ones, so that threads finish together. */
static void order_functions(module_schedule *self, arena *arena, const module_plan *plan)
{
    enum { SIZE_BITS = 24 };
    uint32_t count = plan->functions.count;
    uint64_t *keys = NEW_UNSET(arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t symbol = plan->functions.items[i];
        uint64_t size = MIN(size_of(plan, symbol), low_mask(SIZE_BITS));
        keys[i] = ((uint64_t)self->functions[symbol].height << SIZE_BITS | (low_mask(SIZE_BITS) - size)) << 32 | symbol;
    }
    sort_keys(arena, keys, count);
    for (uint32_t i = 0; i < count; i++)
        self->order[i] = (uint32_t)keys[i];
}

static void form_batches(module_schedule *self, arena *arena, const module_plan *plan)
{
    enum { MOST_NODES = 1024 };
    uint32_t nodes = 0;
    for (uint32_t i = 0; i < plan->functions.count; i++) {
        scheduled_function *own = &self->functions[self->order[i]];
        uint32_t size = size_of(plan, self->order[i]);
        if (!i || nodes + size > MOST_NODES || i - LAST(self->batches) == SCHEDULE_BATCH_LIMIT ||
            own->height != self->functions[self->order[i - 1]].height) {
            PUSH(arena, self->batches, i);
            nodes = 0;
        }
        nodes += size;
        own->batch = self->batches.count - 1;
    }
    PUSH(arena, self->batches, plan->functions.count);
}

module_schedule schedule_module(arena *arena, const module_plan *plan)
{
    module_schedule self = {.order = NEW_UNSET(arena, uint32_t, plan->functions.count),
                            .functions = NEW_UNSET(arena, scheduled_function, plan->module->symbols.count)};
    for (uint32_t symbol = 0; symbol < plan->module->symbols.count; symbol++)
        self.functions[symbol] = (scheduled_function){.height = SCHEDULE_HEIGHT_LIMIT};
    if (plan->settings.level)
        measure_heights(&self, plan);
    order_functions(&self, arena, plan);
    form_batches(&self, arena, plan);
    return self;
}

bool schedule_await(const module_schedule *schedule, worker *worker, uint32_t caller, uint32_t callee)
{
    if (schedule->functions[callee].height >= schedule->functions[caller].height)
        return false;
    thread_pool_await(worker, schedule->functions[callee].batch);
    return true;
}
