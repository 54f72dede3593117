/* The main loop of the `legalise` pass.  It visits the blocks in the graph's order, passes each node to the code that
 * legalises it, and builds each block's terminator. */
#include "lower/legalise/phis.h"
#include "lower/pads.h"

static run landing_pad(legaliser *self, ir_value pad)
{
    self->unit->landing_pads[self->builder->block] =
        pad_with_same_clauses(self->unit->brief, self->source, &self->distinct_pads, pad);
    run caught = run_new(self, ir_node_at(self->source, pad)->type);
    set_part(self, caught, 0, get_register(self, REG_A0, self->address));
    set_part(self, caught, 1, get_register(self, REG_A1, TYPE_I32));
    return caught;
}

static run legalise_node(legaliser *self, ir_value value, const flow_block *block)
{
    const ir_node *node = ir_node_at(self->source, value);
    bool is_atomic = node->flags & IR_ATOMIC;
    if (node->op == IR_LOAD && !is_atomic)
        return legalise_load(self, node);
    if (node->op == IR_OFFSET)
        return run_of(self, node->type,
                      legal_with_constant(self->builder, IR_ADD, translated_part(self, node->a), (int32_t)node->c));
    if (ir_has_trait(node, TRAIT_MOVABLE | TRAIT_DIVISION))
        return legalise_operation(self, node);
    switch (node->op) {
    case IR_STORE: return is_atomic ? legalise_atomic(self, node) : legalise_store(self, node);
    case IR_CALL: return legalise_call(self, value, block);
    case IR_ALLOCA: return run_of(self, node->type, stack_allocate(self, node));
    case IR_VA_ARG: return legalise_va_arg(self, node);
    case IR_LANDING_PAD: return landing_pad(self, value);
    case IR_ATOMIC_UPDATE:
        if (is_atomic)
            return legalise_atomic(self, node);
        run old = translated(self, node->a);
        return atomic_updated_value(self, node->variant, old, translated(self, node->b));
    default: return legalise_atomic(self, node);
    }
}

static void legalise_body(legaliser *self, phi_maker *phis, const flow_block *block)
{
    uint32_t index = self->builder->block;
    FOR_EACH_NODE (value, self->source, block->source) {
        const ir_node *node = ir_node_at(self->source, value);
        if (node->next == NONE || node->op == IR_PARAMETER)
            continue;
        self->builder->location = node->location;
        run result = node->op == IR_PHI ? phi_make(self, phis, value) : legalise_node(self, value, block);
        self->values[value] = (translation){result.at, index};
        limit_growth(self);
    }
    /* Such a call has its value only on the way out. */
    if (flow_ends_in_call(block))
        self->values[block->value].block = cfg_exit_edge(self->builder->graph, index, 0)->to;
}

static void end_as_source(legaliser *self, const flow_block *block)
{
    const ir_node *node = ir_terminator(self->source, block->source);
    ir_node terminator = {.op = block->exit_count ? node->op : IR_UNREACHABLE};
    if (terminator.op == IR_INDIRECT_JUMP) {
        terminator.a = translated_part(self, node->a);
    } else if (node->op == IR_RETURN) {
        legalise_return(self, node->c ? ir_list_of(self->source, node)[0] : NONE);
    } else if (node->op == IR_RESUME) {
        run exception = {self->address, translated(self, node->a).at};
        call_runtime(self, RUNTIME_UNWIND_RESUME, TYPE_VOID, &exception, 1);
    }
    legal_terminate(self->builder, terminator);
}

static run switch_value(legaliser *self, const flow_block *block)
{
    run value = translated(self, block->value);
    return integer_resize(self, value, switch_type(value.type), type_width(value.type) > 32);
}

static ir_value switch_offset(legaliser *self, const flow_block *block, type_id type)
{
    return integer_as(self, integer_with(self, IR_SUB, switch_value(self, block), block->low), type, true);
}

static ir_value ending_test(legaliser *self, const flow_block *block)
{
    legal_builder *builder = self->builder;
    switch (block->ending) {
    case END_CONDITION: return truth_of(self, translated(self, block->value));
    case END_EQUAL: {
        run value = translated(self, block->value);
        return integer_compare(self, IR_EQ, value, translated(self, (ir_value)block->low));
    }
    case END_LABEL: {
        ir_node label = {
            .op = IR_BLOCK_ADDRESS, .type = self->address, .a = self->unit->symbol, .b = (uint32_t)block->low};
        ir_value address = legal_floating(builder, label);
        return legal_compare(builder, IR_EQ, translated_part(self, block->value), address);
    }
    case END_BELOW: return integer_compare_with(self, IR_LT, switch_value(self, block), block->low);
    case END_RANGE:
        if (!block->extent)
            return integer_compare_with(self, IR_EQ, switch_value(self, block), block->low);
        return integer_compare_with(self, IR_ULE, integer_with(self, IR_SUB, switch_value(self, block), block->low),
                                    (int64_t)block->extent);
    default: {
        /* The offset may pass 31 even where this mask does not. */
        ir_value bits = legal_constant(builder, self->word, (int64_t)block->extent);
        return legal_with_constant(builder, IR_AND,
                                   legal_binary(builder, IR_LSHR, bits, switch_offset(self, block, TYPE_I32)), 1);
    }
    }
}

static void legalise_ending(legaliser *self, const flow_block *block)
{
    legal_builder *builder = self->builder;
    builder->location = block->content == HOLDS_BODY || block->ending != END_JUMP
                            ? ir_terminator(self->source, block->source)->location
                            : 0;
    if (self->has_tail_called || block->ending == END_RETURN) {
        if (!self->has_tail_called)
            legalise_return(self, block->value);
        legal_terminate(builder, (ir_node){.op = IR_UNREACHABLE});
    } else if (block->ending == END_AS_SOURCE) {
        end_as_source(self, block);
    } else if (block->ending == END_JUMP) {
        legal_terminate(builder, (ir_node){.op = IR_JUMP});
    } else if (block->ending == END_TABLE) {
        bool is_in_code = self->machine->tables.items[block->extent].is_in_code;
        int64_t entry_size = is_in_code ? 2 : self->target->pic ? 4 : target_pointer_size(self->target);
        ir_value offset = legal_with_constant(builder, IR_MUL, switch_offset(self, block, self->address), entry_size);
        legal_terminate(builder, (ir_node){.op = IR_TABLE_JUMP, .a = offset, .c = (uint32_t)block->extent});
    } else {
        legal_branch(builder, ending_test(self, block));
    }
}

static void legalise_block(legaliser *self, phi_maker *phis, uint32_t index)
{
    const flow_block *block = flow_block_at(&self->unit->flow, index);
    self->builder->block = index;
    self->has_tail_called = false;
    if (!index)
        legalise_parameters(self);
    if (block->content == HOLDS_BODY)
        legalise_body(self, phis, block);
    else if (block->content == HOLDS_RESULTS)
        self->values[block->value].at = legalise_call_results(self, block->value).at;
    legalise_ending(self, block);
}

static legaliser start_legaliser(lowering *unit)
{
    const ir_function *source = unit->source;
    const memory_place nowhere = {.base = NONE};
    unit->legal = (ir_function){.arena = unit->brief,
                                .symbol = unit->symbol,
                                .floats_may_trap = source->floats_may_trap,
                                .locations = source->locations};
    unit->builder = (legal_builder){.function = &unit->legal,
                                    .target = unit->target,
                                    .graph = &unit->flow.graph,
                                    .optimises = unit->machine->level > 0,
                                    .optimises_size = unit->machine->optimises_size,
                                    .preheaders = unit->flow.preheaders};
    legal_start(&unit->builder, source->nodes.count + source->nodes.count / 2 + 16);
    unit->landing_pads = arena_indices(unit->brief, unit->flow.graph.block_count);
    legaliser self = {.unit = unit,
                      .arena = unit->arena,
                      .builder = &unit->builder,
                      .source = source,
                      .types = &unit->module->types,
                      .target = unit->target,
                      .machine = unit->machine,
                      .word = type_integer(8 * target_word_size(unit->target)),
                      .address = type_integer(8 * target_pointer_size(unit->target)),
                      .packs_vectors = unit->target->extensions & (ASE_MSA | ASE_DSP),
                      .values = (translation *)arena_indices(unit->brief, 2 * (size_t)source->nodes.count),
                      .result_address = NONE,
                      .variable_arguments = NONE,
                      .incoming = nowhere,
                      .outgoing = nowhere,
                      .return_address = nowhere};
    RESERVE(unit->brief, self.parts, 2 * source->nodes.count);
    return self;
}

void lower_legalise(lowering *unit)
{
    legaliser self = start_legaliser(unit);
    const cfg *graph = &unit->flow.graph;
    phi_maker phis = {0};
    if (unit->machine->level)
        stack_share_slots(&self);
    /* Memory is unchanged on entry to a block that has one predecessor. */
    uint32_t *last_epochs = NEW_UNSET(unit->brief, uint32_t, graph->block_count);
    uint32_t highest_epoch = 0;
    for (uint32_t block = 0; block < graph->block_count; block++) {
        bool continues = graph->blocks[block].entry_count == 1;
        unit->builder.memory_epoch = continues ? last_epochs[graph->blocks[block].dominator] : highest_epoch + 1;
        legalise_block(&self, &phis, block);
        limit_growth(&self);
        last_epochs[block] = unit->builder.memory_epoch;
        highest_epoch = MAX(highest_epoch, last_epochs[block]);
    }
    phi_close_all(&self, &phis);
    if (unit->source->locations.count)
        legalise_bindings(&self);
}
