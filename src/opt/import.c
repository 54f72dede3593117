/* The pass `import`, which brings a function from the form of the readers into that of the optimiser. */
#include "ir/graph.h"
#include "ir/verify.h"
#include "opt/debug.h"
#include "opt/passes.h"

/* In freestanding code, clang marks a call of __builtin_strlen as it does one of the program's own strlen.  `hilo cc`
 * tells them apart by passing the result of the builtin through `llvm.annotation`. */
static void note_annotation(const opt_function *self, const ir_node *annotation)
{
    const ir_node *subject = ir_node_at(self->ir, ir_list_of(self->ir, annotation)[0]);
    if (subject->op == IR_CALL)
        ir_call_of(self->ir, subject)->attributes |= IR_BUILTIN;
}

static void describe_calls(const opt_function *self)
{
    FOR_EACH (ir_node, node, self->ir->nodes) {
        if (node->op != IR_CALL || node->block == NONE)
            continue;
        effects_describe_call(self->module, self->ir, node);
        if (node->variant == INTRINSIC_ANNOTATION && node->c)
            note_annotation(self, node);
        ir_call *call = ir_call_of(self->ir, node);
        /* What allows a tail call may not outlast the passes, so they are marked anew. */
        if (!(call->attributes & IR_MUST_TAIL_CALL) && opt_may_change(self))
            call->attributes &= ~(uint32_t)IR_MAY_TAIL_CALL;
        /* The function's attributes will not follow the call when it is inlined. */
        uint32_t callee = direct_callee(self->ir, node);
        if (callee != NONE && self->optimiser->symbols[callee].routine &&
            !library_is_allowed(self->symbol, ir_symbol_at(self->module, callee)->name))
            call->attributes |= IR_NO_BUILTIN;
    }
}

static void mark_labels(const opt_function *self)
{
    const optimiser *optimiser = self->optimiser;
    for (uint32_t i = optimiser->symbols[self->ir->symbol].first_label; i < optimiser->labels.count; i++) {
        ir_place label = optimiser->labels.items[i];
        if (label.symbol != self->ir->symbol)
            break;
        self->ir->blocks.items[label.block].label = label.block;
    }
}

void opt_import(opt_function *self)
{
    cfg graph = ir_graph(self->brief, self->ir);
    const char *fault = ir_check_dominance(self->brief, self->ir, &graph);
    if (fault)
        ir_refuse(self->arena->guard, self->module, self->ir->symbol, "%s", fault);
    describe_calls(self);
    mark_labels(self);
    opt_import_debug_info(self);
}
