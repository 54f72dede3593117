/* Setting the optimiser up, and the end of a stage. */
#include "opt/optimiser.h"

optimiser *opt_create(ir_module *module, const target *const *targets, unsigned level)
{
    optimiser *self = NEW(module->arena, optimiser);
    *self = (optimiser){.module = module, .arena = module->arena, .targets = targets, .level = level};
    library_declare(module, self->routines);
    self->symbols = NEW_ARRAY(self->arena, opt_symbol, module->symbols.count);
    for (library_routine routine = LIBRARY_NONE + 1; routine < LIBRARY_COUNT; routine++) {
        if (self->routines[routine] != NONE)
            self->symbols[self->routines[routine]].routine = routine;
    }
    return self;
}

void opt_commit_stage(optimiser *self)
{
    FOR_EACH (const uint32_t, index, self->order) {
        ir_symbol *symbol = ir_symbol_at(self->module, *index);
        const opt_summary *summary = &self->symbols[*index].latest;
        self->symbols[*index].earlier = *summary;
        symbol->function = summary->body;
        symbol->personality = summary->personality;
        /* What was inferred stays out, lest it change how the function's own unwind table is written. */
        const uint32_t changing = IR_INHERITED | IR_MUST_PROGRESS;
        symbol->attributes = (symbol->attributes & ~changing) | (summary->attributes & changing);
    }
}

bool opt_take_step(const optimiser *self, const char *action, const char *function)
{
    step_limit *limit = self->limit;
    if (!limit || limit->taken == limit->most)
        return !limit;
    buffer_printf(limit->log, "step %llu: %s in %s\n", (unsigned long long)++limit->taken, action,
                  function ? function : "the module");
    return true;
}
