/* The pass `merge-blocks`: of blocks that do the same and go on to the same places, one serves all.
 *
 * Inlining makes many such blocks, above all the cleanups of exceptions.  The back end also merges equal endings, but
 * it cannot merge landing pads, and by then registers often tell the blocks apart.  Blocks are taken from the last to
 * the first, so that those before two merged blocks can then be equal too. */
#include "opt/debug.h"
#include "opt/passes.h"

enum { LONGEST_BLOCK = 64 };

typedef struct merger {
    opt_function *owner;
    const ir_function *ir;
    name_map known;      /* from the description of a block to the first that had it */
    uint32_t *positions; /* by value: its place among the nodes of its block */
    uint32_t *twins;     /* by block: the one that serves for it, which may be itself */
    index_vector words;  /* the description of the block at hand */
    uint32_t block;
    uint64_t outer_uses; /* of its values, that the description does not account for */
} merger;

static void add_word(merger *self, uint32_t word)
{
    PUSH(self->owner->brief, self->words, word);
}

static void add_operand(merger *self, ir_value value)
{
    bool is_own = ir_node_at(self->ir, value)->block == self->block;
    self->outer_uses -= is_own;
    add_word(self, is_own ? ~self->positions[value] : value);
}

static void describe_node(merger *self, ir_value value)
{
    const ir_node *node = ir_node_at(self->ir, value);
    add_word(self, node->op | node->flags << 8 | node->variant << 16 | (uint32_t)node->alignment << 24);
    add_word(self, node->type);
    add_word(self, ir_ops[node->op].values < 3 ? node->c : 0);
    FOR_EACH_OPERAND (operand, self->ir, value)
        add_operand(self, *operand);
    for (uint32_t i = node->c; node->op == IR_CALL && i < ir_call_list_length(node->c); i++)
        add_word(self, ir_list_of(self->ir, node)[i]);
    self->outer_uses += self->owner->uses[value] - has_effect(self->ir, node);
}

static bool can_merge(const ir_function *ir, const ir_node *node)
{
    if (node->op == IR_CALL)
        return !(ir_call_of(ir, node)->attributes & (IR_NO_MERGE | IR_RETURNS_TWICE)) &&
               node->variant != INTRINSIC_TRAP && node->variant != INTRINSIC_UBSANTRAP;
    return node->op != IR_PHI && node->op != IR_ALLOCA && node->op != IR_INDIRECT_JUMP && node->op != IR_ASSEMBLY_JUMP;
}

/* Returns false for a block that cannot be merged. */
static bool describe_block(merger *self)
{
    uint32_t count = 0;
    self->words.count = 0;
    self->outer_uses = 0;
    FOR_EACH_NODE (value, self->ir, self->block) {
        const ir_node *node = ir_node_at(self->ir, value);
        if (node->op == IR_BINDING)
            continue;
        if (count == LONGEST_BLOCK || !can_merge(self->ir, node))
            return false;
        self->positions[value] = count++;
        describe_node(self, value);
    }
    for (uint32_t i = 0; i < self->owner->graph.blocks[self->block].exit_count; i++) {
        const cfg_edge *edge = cfg_exit_edge(&self->owner->graph, self->block, i);
        if (edge->to <= self->block)
            return false;
        add_word(self, self->twins[edge->to]);
        FOR_EACH_PHI (phi, self->ir, edge->to)
            add_operand(self, opt_input(self->owner, phi, edge));
    }
    /* An empty block only carries the values of its edge. */
    return !self->outer_uses && (count > 1 || ir_terminator(self->ir, self->block)->op != IR_JUMP);
}

static bool can_be_bypassed(const merger *self, uint32_t block)
{
    const cfg *graph = &self->owner->graph;
    for (uint32_t i = 0; i < graph->blocks[block].entry_count; i++) {
        const cfg_edge *edge = cfg_entry_edge(graph, block, i);
        if (edge->from >= block ||
            (!opt_can_redirect(self->owner, edge) && ir_terminator(self->ir, edge->from)->op != IR_INVOKED))
            return false;
    }
    return !self->ir->blocks.items[block].label;
}

/* Returns whether an equal block has taken its place. */
static bool merge_block(merger *self, uint32_t block)
{
    opt_function *owner = self->owner;
    self->block = block;
    if (!can_be_bypassed(self, block) || !describe_block(self))
        return false;
    size_t size = self->words.count * sizeof(uint32_t);
    name_entry *entry = name_map_entry(&self->known, owner->brief, (const char *)self->words.items, size);
    if (entry->value == NONE) {
        entry->name = arena_copy(owner->brief, self->words.items, size);
        entry->value = block;
        return false;
    }
    self->twins[block] = entry->value;
    opt_forget_bindings(owner, entry->value);
    opt_pass_bindings_on(owner, block, entry->value);
    for (uint32_t i = 0; i < owner->graph.blocks[block].entry_count; i++)
        *opt_successor(owner, cfg_entry_edge(&owner->graph, block, i)) = entry->value;
    return true;
}

void opt_merge_blocks(opt_function *owner)
{
    opt_analyse(owner);
    uint32_t count = owner->graph.block_count;
    if (count < 3 || ir_has_positions(owner->ir))
        return;
    merger self = {.owner = owner,
                   .ir = owner->ir,
                   .positions = NEW_UNSET(owner->brief, uint32_t, owner->ir->nodes.count),
                   .twins = NEW_UNSET(owner->brief, uint32_t, count)};
    bool has_changed = false;
    for (uint32_t block = count; --block;) {
        self.twins[block] = block;
        has_changed |= merge_block(&self, block);
    }
    opt_finish_pass(owner, has_changed);
}
