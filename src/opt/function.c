/* Opening and closing a function, and restoring its normal form. */
#include "opt/function.h"

#include "analysis/alias.h"
#include "analysis/cost.h"
#include "ir/edit/clone.h"
#include "ir/graph.h"

static void open_body(opt_function *self, const ir_function *body)
{
    self->module = self->optimiser->module;
    self->symbol = ir_symbol_at(self->module, body->symbol);
    self->target = self->optimiser->targets[body->symbol];
    self->summary = (opt_summary){.attributes = self->symbol->attributes, .personality = self->symbol->personality};
    self->summary.depth = self->optimiser->symbols[body->symbol].earlier.depth;
    self->optimises_size = self->symbol->attributes & (IR_OPTIMISE_SIZE | IR_MINIMISE_SIZE | IR_COLD);
    self->ir = ir_copy_function(self->arena, body);
    self->spare = NEW(self->arena, ir_function);
}

void opt_open(opt_function *self, optimiser *optimiser, worker *worker, uint32_t symbol)
{
    *self = (opt_function){.optimiser = optimiser,
                           .worker = worker,
                           .arena = &worker->scratch,
                           .brief = &worker->brief,
                           .height = optimiser->symbols[symbol].height,
                           .task = optimiser->symbols[symbol].task};
    open_body(self, ir_symbol_at(optimiser->module, symbol)->function);
}

void opt_open_trial(opt_function *self, const opt_function *caller, const ir_function *body)
{
    *self = (opt_function){.optimiser = caller->optimiser,
                           .worker = caller->worker,
                           .arena = caller->brief,
                           .brief = caller->brief,
                           .height = caller->height,
                           .task = caller->task,
                           .is_trial = true};
    open_body(self, body);
}

void opt_close(opt_function *self)
{
    opt_analyse(self);
    ir_function *kept = ir_copy_function(&self->worker->kept, ir_compact(self->brief, self->ir));
    kept->arena = NULL;
    self->summary.body = kept;
    self->optimiser->symbols[kept->symbol].latest = self->summary;
}

static void renumber_blocks(opt_function *self)
{
    ir_function *ir = self->ir;
    cfg *graph = &self->graph;
    const ir_block *old = arena_copy(self->brief, ir->blocks.items, ir->blocks.count * sizeof *old);
    ir->blocks.count = graph->block_count;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        ir->blocks.items[block] = old[graph->blocks[block].original];
        for (uint32_t i = 0; i < graph->blocks[block].exit_count; i++)
            ir_successors(ir, block)[i] = cfg_exit_edge(graph, block, i)->to;
    }
}

typedef struct aligner {
    ir_value *inputs;               /* by the old number of a block: what the phi at hand gets from it */
    uint32_t *first_new, *next_new; /* the new inputs, by phi and by their own index */
} aligner;

static void align_phi(opt_function *self, const aligner *aligner, ir_value value, uint32_t block)
{
    ir_function *ir = self->ir;
    ir_node *phi = ir_node_at(ir, value);
    uint32_t *list = ir_list_of(ir, phi);
    for (uint32_t i = 0; i < phi->c; i++)
        aligner->inputs[list[phi->c + i]] = list[i];
    for (uint32_t i = aligner->first_new ? aligner->first_new[value] : NONE; i != NONE; i = aligner->next_new[i])
        aligner->inputs[self->new_inputs.items[i].from] = self->new_inputs.items[i].value;
    uint32_t count = self->graph.blocks[block].entry_count;
    if (count > phi->c)
        phi->b = ir_add_list(ir, 2 * count);
    phi->c = count;
    list = ir_list_of(ir, phi);
    for (uint32_t i = 0; i < count; i++) {
        list[count + i] = cfg_entry_edge(&self->graph, block, i)->from;
        list[i] = aligner->inputs[self->graph.blocks[list[count + i]].original];
    }
}

static void align_phis(opt_function *self, uint32_t old_block_count)
{
    aligner aligner = {.inputs = NEW_UNSET(self->brief, ir_value, old_block_count)};
    if (self->new_inputs.count) {
        aligner.first_new = arena_indices(self->brief, self->ir->nodes.count);
        aligner.next_new = NEW_UNSET(self->brief, uint32_t, self->new_inputs.count);
    }
    for (uint32_t i = self->new_inputs.count; i--;) {
        aligner.next_new[i] = aligner.first_new[self->new_inputs.items[i].phi];
        aligner.first_new[self->new_inputs.items[i].phi] = i;
    }
    for (uint32_t block = 1; block < self->graph.block_count; block++) {
        FOR_EACH_PHI (phi, self->ir, block)
            align_phi(self, &aligner, phi, block);
    }
    self->new_inputs.count = 0;
}

void opt_order_blocks(opt_function *self)
{
    uint32_t old_block_count = self->ir->blocks.count;
    if (self->brief != self->arena)
        arena_reset(self->brief);
    self->graph = ir_graph(self->brief, self->ir);
    renumber_blocks(self);
    align_phis(self, old_block_count);
    for (uint32_t block = 0; block < self->graph.block_count; block++)
        self->graph.blocks[block].original = self->graph.renumbered[block] = block;
}

ir_value opt_original_of(const ir_function *ir, ir_value value)
{
    ir_value original = value;
    while (ir_node_at(ir, original)->op == IR_COPY)
        original = ir_node_at(ir, original)->a;
    while (value != original) {
        ir_node *copy = ir_node_at(ir, value);
        value = copy->a;
        copy->a = original;
    }
    return original;
}

static void count_uses(opt_function *self)
{
    const ir_function *ir = self->ir;
    uint32_t *uses = self->uses = NEW_ARRAY(self->brief, uint32_t, ir->nodes.count);
    ir_value *pending = NEW_UNSET(self->brief, ir_value, ir->nodes.count);
    uint32_t count = 0;
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        FOR_EACH_NODE (value, ir, block) {
            if (has_effect(ir, ir_node_at(ir, value))) {
                uses[value] = 1;
                pending[count++] = value;
            }
        }
    }
    while (count) {
        ir_value user = pending[--count];
        FOR_EACH_OPERAND (operand, ir, user) {
            if (RARELY(ir_node_at(ir, *operand)->op == IR_COPY))
                *operand = opt_original_of(ir, *operand);
            if (!uses[*operand]++)
                pending[count++] = *operand;
        }
    }
}

/* A binding may name a number, or a live value that comes before it. */
static void update_binding(const ir_function *ir, ir_node *binding, const bool *has_passed)
{
    binding->a = binding->a == NONE ? NONE : opt_original_of(ir, binding->a);
    if (binding->a != NONE && !has_passed[binding->a] && ir_node_at(ir, binding->a)->op != IR_CONSTANT)
        binding->a = NONE;
}

static void remove_dead_nodes(opt_function *self)
{
    ir_function *ir = self->ir;
    bool *has_passed = NEW_ARRAY(self->brief, bool, ir->nodes.count);
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        for (ir_value *link = &ir->blocks.items[block].first; *link != NONE;) {
            ir_node *node = ir_node_at(ir, *link);
            if (node->op == IR_BINDING) {
                update_binding(ir, node, has_passed);
            } else if (!self->uses[*link]) {
                *link = node->next;
                continue;
            }
            has_passed[*link] = true;
            node->block = block;
            link = &node->next;
        }
    }
}

void opt_analyse(opt_function *self)
{
    if (self->is_analysed)
        return;
    opt_order_blocks(self);
    count_uses(self);
    remove_dead_nodes(self);
    self->is_analysed = true;
}

void opt_find_escapes(opt_function *self)
{
    opt_analyse(self);
    if (!self->has_escapes)
        alias_find_escapes(self->brief, self->module, self->ir);
    self->has_escapes = true;
}

void opt_find_frequencies(opt_function *self)
{
    opt_analyse(self);
    if (!self->has_frequencies)
        ir_weigh_graph(self->brief, &self->graph, self->ir);
    self->has_frequencies = true;
}

const opt_summary *opt_summary_of(const opt_function *self, uint32_t symbol)
{
    const opt_symbol *other = &self->optimiser->symbols[symbol];
    if (!other->earlier.body || !opt_is_final(self->module, ir_symbol_at(self->module, symbol)))
        return NULL;
    if (other->height >= self->height)
        return &other->earlier;
    if (other->task != self->task)
        thread_pool_await(self->worker, other->task);
    return &other->latest;
}

const int_facts *opt_result_of(const opt_function *self, const ir_function *function, const ir_node *node)
{
    uint32_t symbol = node->op == IR_CALL && !node->variant ? direct_callee(function, node) : NONE;
    const opt_summary *callee = symbol == NONE ? NULL : opt_summary_of(self, symbol);
    return callee && callee->knows_result && callee->body->result_type == node->type ? &callee->result : NULL;
}

ir_node opt_intrinsic_call(const opt_function *self, library_routine routine, type_id type, const ir_value *arguments,
                           uint32_t count)
{
    ir_function *function = self->ir;
    ir_node callee = {.op = IR_ADDRESS, .type = opt_address_type(self), .a = self->optimiser->routines[routine]};
    ir_node call = ir_call_node(function, type, ir_add_node(function, callee), arguments, count, 0);
    effects_describe_call(self->module, function, &call);
    return call;
}

uint32_t opt_cost(const opt_function *self)
{
    uint64_t cost = 0;
    for (uint32_t block = 0; block < self->ir->blocks.count; block++)
        cost += cost_of_block(self->module, self->target, self->ir, block);
    return (uint32_t)MIN(cost, INT32_MAX / 2);
}

bool opt_call_fits(const ir_function *caller, const ir_node *call, const ir_function *callee)
{
    const ir_call *details = ir_call_of(caller, call);
    if (call->type != callee->result_type || details->fixed_count != callee->parameter_count)
        return false;
    FOR_EACH_NODE (value, callee, 0) {
        const ir_node *parameter = ir_node_at(callee, value);
        if (parameter->op != IR_PARAMETER)
            break;
        ir_passing given = details->arguments[parameter->a];
        ir_passing taken = callee->parameters[parameter->a];
        if (ir_type_of(caller, ir_list_of(caller, call)[parameter->a]) != parameter->type ||
            ((given.flags ^ taken.flags) & PASS_BY_VALUE) ||
            ((taken.flags & PASS_BY_VALUE) && given.size != taken.size))
            return false;
    }
    return true;
}
