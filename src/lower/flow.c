/* The `flow` pass, which builds the control-flow graph of the legalised function.  It splits compound conditions into
 * branches, finds tail calls, adds preheaders, and estimates the probabilities of branches that have no weights.  See
 * flow.h. */
#include "lower/flow.h"

#include "ir/edit/emit.h"
#include "ir/graph.h"
#include "ir/intrinsic.h"
#include "lower/pads.h"
#include "plan/tail_calls.h"

/* Static branch prediction, after the heuristics of Ball and Larus. */
static const float call_weight = 0.7F;
enum { DEEPEST_CONDITION = 4 };

uint32_t flow_add_block(flow *flow, uint32_t source)
{
    PUSH(flow->arena, flow->blocks, (flow_block){.source = source, .label = NONE, .is_guessed = true, .value = NONE});
    return flow->blocks.count - 1;
}

void flow_end(flow *flow, uint32_t block, flow_ending ending, const cfg_exit *exits, uint32_t count)
{
    if (count == 2 && exits[0].to == exits[1].to) {
        ending = END_JUMP;
        count = 1;
    }
    flow_block *self = &flow->blocks.items[block];
    self->ending = (uint8_t)ending;
    self->first_exit = flow->exits.count;
    self->exit_count = count;
    for (uint32_t i = 0; i < count; i++)
        PUSH(flow->arena, flow->exits, exits[i]);
}

static void end_with_jump(flow *flow, uint32_t block, uint32_t to)
{
    flow_end(flow, block, END_JUMP, &(cfg_exit){to, 1}, 1);
}

static uint32_t add_passage(flow *flow, uint32_t source, uint32_t to)
{
    uint32_t block = flow_add_block(flow, source);
    end_with_jump(flow, block, to);
    return block;
}

/* The call that the source block's terminator directly follows, or NONE. */
static ir_value last_call(const ir_function *source, uint32_t block)
{
    ir_value before = ir_before_terminator(source, block);
    return before != NONE && ir_node_at(source, before)->op == IR_CALL ? before : NONE;
}

static bool is_constant(const ir_function *source, ir_value value, int64_t constant)
{
    const ir_node *node = ir_node_at(source, value);
    return node->op == IR_CONSTANT && ir_constant_of(node) == constant;
}

/* `a && b` or `a || b`, in any of LLVM's spellings. */
typedef struct junction {
    ir_value first, second;
    bool is_and;
} junction;

static bool find_junction(const ir_function *source, ir_value condition, junction *found)
{
    const ir_node *node = ir_node_at(source, condition);
    if (node->op == IR_AND || node->op == IR_OR)
        *found = (junction){node->a, node->b, node->op == IR_AND};
    else if (node->op == IR_SELECT && is_constant(source, node->c, 0))
        *found = (junction){node->a, node->b, true};
    else if (node->op == IR_SELECT && is_constant(source, node->b, -1))
        *found = (junction){node->a, node->c, false};
    else
        return false;
    return true;
}

/* Whether a branch can test this condition at less cost than making a 0 or 1 of it. */
static bool suits_a_branch(const ir_function *source, ir_value condition, uint32_t block)
{
    const ir_node *node = ir_node_at(source, condition);
    junction unused;
    if (node->block != block)
        return false;
    return node->op == IR_COMPARE || node->op == IR_FCOMPARE || find_junction(source, condition, &unused);
}

static void lower_condition(flow *flow, uint32_t block, ir_value condition, const cfg_exit *exits, unsigned depth)
{
    const ir_function *source = flow->source;
    flow_block own = flow->blocks.items[block];
    junction parts;
    if (depth && ir_node_at(source, condition)->block == own.source && find_junction(source, condition, &parts) &&
        (suits_a_branch(source, parts.first, own.source) || suits_a_branch(source, parts.second, own.source))) {
        uint32_t second = flow_add_block(flow, own.source);
        flow->blocks.items[second].is_guessed = own.is_guessed;
        /* Each test takes half of the exit that either can take. */
        cfg_exit later[2] = {exits[0], exits[1]};
        later[parts.is_and].weight /= 2;
        cfg_exit sooner[2] = {later[0], later[1]};
        sooner[!parts.is_and] = (cfg_exit){second, later[0].weight + later[1].weight};
        lower_condition(flow, block, parts.first, sooner, depth - 1);
        lower_condition(flow, second, parts.second, later, depth - 1);
        return;
    }
    cfg_exit weighed[2] = {exits[0], exits[1]};
    if (own.is_guessed) {
        float probability = ir_guess_probability(source, condition);
        weighed[0].weight *= probability;
        weighed[1].weight *= 1 - probability;
    }
    flow->blocks.items[block].value = condition;
    flow_end(flow, block, END_CONDITION, weighed, 2);
}

static void lower_branch(flow *flow, uint32_t source_block)
{
    const ir_function *source = flow->source;
    const uint32_t *successors = ir_successors(source, source_block);
    uint32_t weights = source->blocks.items[source_block].weights;
    ir_value condition = ir_terminator(source, source_block)->a;
    cfg_exit exits[2];
    for (unsigned i = 0; i < 2; i++) {
        exits[i].to = flow_body(successors[i]);
        exits[i].weight = weights != NONE                            ? (float)source->lists.items[weights + i] + 0.01F
                          : flow->blocks.items[exits[i].to].has_call ? call_weight
                                                                     : 1;
    }
    if (ir_node_at(source, condition)->op == IR_CONSTANT)
        exits[0] = exits[1] = exits[is_constant(source, condition, 0)];
    flow->blocks.items[flow_body(source_block)].is_guessed = weights == NONE;
    bool splits = flow->machine->level && exits[0].to != exits[1].to;
    lower_condition(flow, flow_body(source_block), condition, exits, splits ? DEEPEST_CONDITION : 0);
}

/* A call that leads straight to a block that only returns its result gets a return of its own, so that it can be a tail
 * call.  That repeats the epilogue, which is short only in a small function.  A large one pays for it only where the
 * stack might otherwise grow without end. */
static void return_after_tail_calls(flow *flow, const module_plan *plan)
{
    enum { LARGEST_SMALL_FUNCTION = 100 };
    const ir_function *source = flow->source;
    bool is_small = source->nodes.count <= LARGEST_SMALL_FUNCTION;
    if (!is_small && plan->symbols[source->symbol].ends_chains)
        return;
    index_vector calls = {0};
    plan_list_tail_calls(flow->arena, plan->module, source, &calls);
    FOR_EACH (const ir_value, call, calls) {
        uint32_t block = ir_node_at(source, *call)->block, callee = plan_callee_of(source, *call);
        bool may_go_on = callee == NONE || !plan->symbols[callee].is_bound || !plan->symbols[callee].ends_chains;
        if (ir_terminator(source, block)->op != IR_JUMP || !(is_small || may_go_on))
            continue;
        flow->blocks.items[flow_body(block)].value = source->result_type == TYPE_VOID ? NONE : *call;
        flow_end(flow, flow_body(block), END_RETURN, NULL, 0);
    }
}

bool flow_is_real_call(const ir_module *module, const ir_function *source, const ir_node *call)
{
    const ir_node *callee = ir_node_at(source, call->a);
    return callee->op != IR_ASSEMBLY && (callee->op != IR_ADDRESS || !ir_symbol_at(module, callee->a)->intrinsic);
}

/* The call must be the last thing in its block, so its results are read in a block on each way out. */
static void lower_call_with_exits(flow *flow, const ir_module *module, uint32_t source_block)
{
    const ir_function *source = flow->source;
    const uint32_t *successors = ir_successors(source, source_block);
    uint32_t count = source->blocks.items[source_block].successor_count;
    ir_value call = last_call(source, source_block);
    bool is_invoke = ir_terminator(source, source_block)->op == IR_INVOKED;
    if (call == NONE || (is_invoke && !flow_is_real_call(module, source, ir_node_at(source, call))) ||
        pad_only_terminates(module, source, source_block)) {
        end_with_jump(flow, flow_body(source_block), flow_body(successors[0]));
        return;
    }
    cfg_exit *exits = NEW_UNSET(flow->arena, cfg_exit, count);
    for (uint32_t i = 0; i < count; i++) {
        exits[i] = (cfg_exit){flow_body(successors[i]), i ? IR_UNLIKELY : 1};
        if (i && is_invoke)
            continue;
        exits[i].to = add_passage(flow, source_block, exits[i].to);
        flow->blocks.items[exits[i].to].content = HOLDS_RESULTS;
        flow->blocks.items[exits[i].to].value = call;
    }
    flow->blocks.items[flow_body(source_block)].value = call;
    flow_end(flow, flow_body(source_block), END_AS_SOURCE, exits, count);
}

/* An edge of an indirect jump cannot be split later, so it gets its block now, and that block takes the label.  A label
 * has only one address: a second jump to it compares instead. */
static void lower_indirect_jump(flow *flow, uint32_t source_block, uint32_t *claimed_by)
{
    const ir_function *source = flow->source;
    uint32_t block = flow_body(source_block);
    uint32_t count = source->blocks.items[source_block].successor_count;
    cfg_exit *exits = NEW_UNSET(flow->arena, cfg_exit, count);
    uint32_t exit_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t label = ir_successors(source, source_block)[i];
        if (claimed_by[label] == NONE) {
            exits[exit_count] = (cfg_exit){add_passage(flow, source_block, flow_body(label)), 1};
            flow->blocks.items[exits[exit_count++].to].label = label;
            flow->blocks.items[flow_body(label)].label = NONE;
        } else if (claimed_by[label] != source_block) {
            uint32_t rest = flow_add_block(flow, source_block);
            flow->blocks.items[block].value = ir_terminator(source, source_block)->a;
            flow->blocks.items[block].low = label;
            flow_end(flow, block, END_LABEL, (const cfg_exit[]){{flow_body(label), 1}, {rest, (float)(count - i)}}, 2);
            block = rest;
        }
        claimed_by[label] = source_block;
    }
    flow_end(flow, block, END_AS_SOURCE, exits, exit_count);
}

static void add_body(flow *flow, const ir_module *module, uint32_t source_block)
{
    const ir_function *source = flow->source;
    uint32_t index = flow_add_block(flow, source_block);
    flow_block *block = &flow->blocks.items[index];
    block->content = HOLDS_BODY;
    block->is_cold = ir_terminator(source, source_block)->op == IR_UNREACHABLE;
    if (flow->machine->uses_fast_path)
        return;
    FOR_EACH_NODE (value, source, source_block) {
        const ir_node *node = ir_node_at(source, value);
        block->is_cold |= node->op == IR_LANDING_PAD;
        if (node->op == IR_CALL && flow_is_real_call(module, source, node)) {
            block->has_call = true;
            block->is_cold |= (ir_call_of(source, node)->attributes & IR_COLD) != 0;
        }
    }
}

static void mark_labels(flow *flow, const module_plan *plan)
{
    uint32_t symbol = flow->source->symbol;
    const ir_place *labels = plan->calls.labels.items;
    for (uint32_t i = plan->symbols[symbol].first_label; i < plan->calls.labels.count && labels[i].symbol == symbol;
         i++) {
        if (labels[i].block < flow->source->blocks.count)
            flow->blocks.items[flow_body(labels[i].block)].label = labels[i].block;
    }
}

/* Only a jump that can run may take labels, since the others vanish with all that is theirs. */
static void lower_indirect_jumps(flow *flow)
{
    uint32_t *claimed_by = arena_indices(flow->arena, flow->source->blocks.count);
    bool *is_reached = NEW_ARRAY(flow->arena, bool, flow_body(flow->source->blocks.count));
    index_vector pending = {0};
    PUSH(flow->arena, pending, flow_body(0));
    while (pending.count) {
        uint32_t index = POP(pending);
        flow_block block = flow->blocks.items[index];
        /* Every cycle has a body, and the other blocks that one leads to are few or form a tree. */
        if (block.content == HOLDS_BODY) {
            if (is_reached[index])
                continue;
            is_reached[index] = true;
            if (ir_terminator(flow->source, block.source)->op == IR_INDIRECT_JUMP)
                lower_indirect_jump(flow, block.source, claimed_by);
            block = flow->blocks.items[index];
        }
        for (uint32_t i = 0; i < block.exit_count; i++)
            PUSH(flow->arena, pending, flow->exits.items[block.first_exit + i].to);
    }
}

static void add_endings(flow *flow, const module_plan *plan)
{
    const ir_function *source = flow->source;
    bool jumps_indirectly = false;
    for (uint32_t block = 0; block < source->blocks.count; block++) {
        switch (ir_terminator(source, block)->op) {
        case IR_JUMP: end_with_jump(flow, flow_body(block), flow_body(ir_successors(source, block)[0])); break;
        case IR_BRANCH: lower_branch(flow, block); break;
        case IR_SWITCH: flow_lower_switch(flow, flow_body(block)); break;
        case IR_INVOKED:
        case IR_ASSEMBLY_JUMP: lower_call_with_exits(flow, plan->module, block); break;
        case IR_INDIRECT_JUMP: jumps_indirectly = true; break;
        default: break;
        }
    }
    if (flow->machine->level)
        return_after_tail_calls(flow, plan);
    if (jumps_indirectly)
        lower_indirect_jumps(flow);
}

/* The entry does what the source's first block does, unless code could not then be hoisted into it. */
static void make_entry(flow *flow)
{
    flow_block *first = &flow->blocks.items[flow_body(0)];
    if (flow_ends_in_call(first) || first->ending == END_TABLE)
        end_with_jump(flow, 0, flow_body(0));
    else
        flow->blocks.items[0] = *first;
}

static cfg_outline make_outline(const flow *flow)
{
    uint32_t *first_exit = NEW_UNSET(flow->arena, uint32_t, flow->blocks.count + 1);
    cfg_exit *exits = NEW_UNSET(flow->arena, cfg_exit, 2 * (size_t)flow->exits.count);
    bool *is_guessed = NEW_UNSET(flow->arena, bool, flow->blocks.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < flow->blocks.count; i++) {
        const flow_block *block = &flow->blocks.items[i];
        first_exit[i] = count;
        is_guessed[i] = block->is_guessed;
        for (uint32_t exit = 0; exit < block->exit_count; exit++)
            exits[count++] = flow->exits.items[block->first_exit + exit];
    }
    first_exit[flow->blocks.count] = count;
    return (cfg_outline){flow->blocks.count, first_exit, exits, is_guessed};
}

/* A block is cold if all of its successors are cold. */
static void weigh_cold_exits(flow *flow)
{
    for (uint32_t index = flow->graph.block_count; index--;) {
        flow_block *block = &flow->blocks.items[flow->graph.blocks[index].original];
        bool all_cold = block->exit_count > 0;
        for (uint32_t i = 0; i < block->exit_count; i++) {
            cfg_exit *exit = &flow->exits.items[block->first_exit + i];
            if (!flow->blocks.items[exit->to].is_cold)
                all_cold = false;
            else if (block->is_guessed)
                cfg_exit_edge(&flow->graph, index, i)->probability = exit->weight *= IR_COLD_WEIGHT;
        }
        block->is_cold |= all_cold;
    }
}

/* Splits the only edge into a loop if it leaves a block that may go elsewhere.  Returns whether there were any. */
static bool add_preheaders(flow *flow)
{
    const cfg *graph = &flow->graph;
    uint32_t count = flow->blocks.count;
    for (uint32_t header = 1; header < graph->block_count; header++) {
        if (graph->blocks[header].entry_count < 2 || cfg_entry_edge(graph, header, 1)->from < header)
            continue;
        const cfg_edge *edge = cfg_entry_edge(graph, header, 0);
        flow_block from = *flow_block_at(flow, edge->from);
        if (from.exit_count > 1 && !flow_ends_in_call(&from)) {
            uint32_t passage = add_passage(flow, from.source, graph->blocks[header].original);
            flow->exits.items[from.first_exit + (edge - cfg_exit_edge(graph, edge->from, 0))].to = passage;
        }
    }
    return flow->blocks.count != count;
}

static void find_preheaders(flow *flow)
{
    const cfg *graph = &flow->graph;
    flow->preheaders = arena_indices(flow->arena, graph->loop_count);
    for (uint32_t loop = 1; loop < graph->loop_count; loop++) {
        uint32_t above = graph->blocks[graph->loops[loop].header].dominator;
        if (!flow_ends_in_call(flow_block_at(flow, above)))
            flow->preheaders[loop] = above;
    }
}

/* What is hoisted past a call needs a saved register or a slot, which makes the code larger. */
static void drop_costly_preheaders(flow *flow)
{
    const cfg *graph = &flow->graph;
    bool *has_calls = NEW_ARRAY(flow->arena, bool, graph->loop_count);
    for (uint32_t block = 0; block < graph->block_count; block++)
        has_calls[graph->blocks[block].loop] |= flow_block_at(flow, block)->has_call;
    for (uint32_t loop = graph->loop_count; --loop;) {
        has_calls[graph->loops[loop].parent] |= has_calls[loop];
        flow->preheaders[loop] = has_calls[loop] ? NONE : flow->preheaders[loop];
    }
}

void flow_build(flow *flow, const module_plan *plan)
{
    uint32_t count = flow->source->blocks.count;
    RESERVE(flow->arena, flow->blocks, count + count / 2 + 2);
    RESERVE(flow->arena, flow->exits, 3 * count);
    flow->forbids_tables = ir_has_true_property(ir_symbol_at(plan->module, flow->source->symbol), "no-jump-tables");
    flow_add_block(flow, 0);
    for (uint32_t block = 0; block < count; block++)
        add_body(flow, plan->module, block);
    if (plan->symbols[flow->source->symbol].takes_labels)
        mark_labels(flow, plan);
    add_endings(flow, plan);
    make_entry(flow);

    cfg_outline outline = make_outline(flow);
    flow->graph = cfg_order(flow->machine->arena, &outline);
    if (flow->machine->uses_fast_path) {
        cfg_analyse_briefly(flow->machine->arena, &flow->graph);
        return;
    }
    weigh_cold_exits(flow);
    if (flow->machine->level && add_preheaders(flow)) {
        outline = make_outline(flow);
        flow->graph = cfg_order(flow->machine->arena, &outline);
    }
    cfg_analyse(flow->machine->arena, &flow->graph, &outline);
    find_preheaders(flow);
    if (flow->machine->optimises_size)
        drop_costly_preheaders(flow);
}
