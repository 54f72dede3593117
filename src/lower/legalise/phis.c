/* Legalises phis.  The sources of a phi in a loop header do not exist yet when the header is built, so such a phi is
 * left open and is completed after the last block. */
#include "lower/legalise/phis.h"

static void spread_incoming(legaliser *self, phi_maker *maker, ir_value source)
{
    const ir_node *phi = ir_node_at(self->source, source);
    const uint32_t *list = ir_list_of(self->source, phi);
    if (!maker->incoming)
        maker->incoming = (incoming_value *)arena_indices(self->unit->brief, 2 * (size_t)self->source->blocks.count);
    for (uint32_t i = 0; i < phi->c; i++)
        maker->incoming[list[phi->c + i]] = (incoming_value){source, list[i]};
}

/* The value that arrives by one entry.  Any code for it goes at the end of the block that it comes from. */
static run arriving(legaliser *self, const phi_maker *maker, open_phi phi, uint32_t entry)
{
    legal_builder *builder = self->builder;
    uint32_t from = cfg_entry_edge(builder->graph, phi.block, entry)->from;
    const flow_block *origin = flow_block_at(&self->unit->flow, from);
    incoming_value incoming = maker->incoming[origin->source];
    if (incoming.phi != phi.source)
        REFUSE(self, "a phi has no value for one of the predecessors of its block");
    builder->block = flow_ends_in_call(origin) && ir_node_at(self->source, incoming.value)->block == NONE ? 0 : from;
    run value = translated(self, incoming.value);
    if (phi.is_extended)
        value = integer_extended(self, value, false);
    builder->block = phi.block;
    return value;
}

static ir_node phi_node(legaliser *self, uint32_t block, type_id type)
{
    ir_function *function = self->builder->function;
    uint32_t count = self->builder->graph->blocks[block].entry_count;
    uint32_t list = ir_add_list(function, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        function->lists.items[list + i] = NONE;
        function->lists.items[list + count + i] = cfg_entry_edge(self->builder->graph, block, i)->from;
    }
    return (ir_node){.op = IR_PHI, .type = type, .b = list, .c = count};
}

/* Whether a phi gets only constants and loads, which are extended at no cost, also by way of a few other phis. */
static bool is_extended_freely(const legaliser *self, const ir_node *phi)
{
    enum { MOST_PHIS = 16, MOST_INPUTS = 64 };
    const ir_node *found[MOST_PHIS] = {phi};
    for (unsigned count = 1, next = 0; next < count; next++) {
        if (next && found[next]->c > MOST_INPUTS)
            return false;
        for (uint32_t i = 0; i < found[next]->c; i++) {
            const ir_node *input = ir_node_at(self->source, ir_list_of(self->source, found[next])[i]);
            bool is_known = input->op == IR_CONSTANT || input->op == IR_LOAD;
            for (unsigned j = 0; j < count; j++)
                is_known |= found[j] == input;
            if (is_known)
                continue;
            if (input->op != IR_PHI || count == MOST_PHIS)
                return false;
            found[count++] = input;
        }
    }
    return true;
}

/* A narrow value that goes round a loop is kept extended if its sources are so already. */
static bool is_worth_extending(const legaliser *self, const ir_node *phi)
{
    if (!is_single_word(self, phi->type) || type_width(phi->type) >= 32 ||
        (phi->type != TYPE_I1 && !is_extended_freely(self, phi)))
        return false;
    /* Landing pads are cold, and their entries can take no code. */
    return !flow_block_at(&self->unit->flow, self->builder->block)->is_cold;
}

static run open_loop_phi(legaliser *self, phi_maker *maker, ir_value source)
{
    const ir_node *node = ir_node_at(self->source, source);
    open_phi phi = {source, self->builder->block, is_worth_extending(self, node)};
    run result = run_filled(self, node->type, IR_UNDEFINED);
    for (uint32_t i = 0; i < count_parts(self, node->type); i++) {
        ir_node open = phi_node(self, phi.block, legal_type(self->builder, part(self, result, i)));
        ir_value value = legal_append(self->builder, open);
        if (phi.is_extended)
            self->builder->facts.items[value] =
                (legal_facts){~low_mask(type_width(node->type)), 64 - type_width(node->type), 0};
        set_part(self, result, i, value);
    }
    PUSH(self->unit->brief, maker->open, phi);
    return result;
}

static ir_value merge_part(legaliser *self, const run *sources, uint32_t count, uint32_t index)
{
    uint32_t same = 1;
    while (same < count && part(self, sources[same], index) == part(self, sources[0], index))
        same++;
    if (same == count)
        return part(self, sources[0], index);
    ir_node node = phi_node(self, self->builder->block, legal_type(self->builder, part(self, sources[0], index)));
    for (uint32_t i = 0; i < count; i++)
        ir_list_of(self->builder->function, &node)[i] = part(self, sources[i], index);
    return legal_append(self->builder, node);
}

run phi_make(legaliser *self, phi_maker *maker, ir_value source)
{
    open_phi phi = {source, self->builder->block, false};
    uint32_t count = self->builder->graph->blocks[phi.block].entry_count;
    if (!count || !phi.block)
        REFUSE(self, "the entry block has a phi");
    if (cfg_entry_edge(self->builder->graph, phi.block, count - 1)->from >= phi.block)
        return open_loop_phi(self, maker, source);
    spread_incoming(self, maker, source);
    run *sources = NEW_UNSET(self->unit->brief, run, count);
    for (uint32_t i = 0; i < count; i++)
        sources[i] = arriving(self, maker, phi, i);
    run result = run_new(self, sources[0].type);
    for (uint32_t i = 0; i < count_parts(self, result.type); i++)
        set_part(self, result, i, merge_part(self, sources, count, i));
    return result;
}

void phi_close_all(legaliser *self, phi_maker *maker)
{
    self->builder->location = 0;
    FOR_EACH (const open_phi, phi, maker->open) {
        run phis = {ir_node_at(self->source, phi->source)->type, self->values[phi->source].at};
        spread_incoming(self, maker, phi->source);
        for (uint32_t entry = 0; entry < self->builder->graph->blocks[phi->block].entry_count; entry++) {
            run value = arriving(self, maker, *phi, entry);
            for (uint32_t i = count_parts(self, phis.type); i--;)
                ir_list_of(self->builder->function, legal_node(self->builder, part(self, phis, i)))[entry] =
                    part(self, value, i);
        }
    }
}
