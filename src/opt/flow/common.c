/* The pass `common-code`: what both ways from a branch compute or load first is done once, before the branch. */
#include "opt/passes.h"

enum { MOST_CANDIDATES = 16 };

/* The nodes at the start of a block that could as well run before it. */
typedef struct opening {
    ir_value nodes[MOST_CANDIDATES];
    unsigned count;
} opening;

static opening opening_of(const ir_function *ir, uint32_t block)
{
    opening found = {0};
    bool may_load = true;
    FOR_EACH_NODE (value, ir, block) {
        const ir_node *node = ir_node_at(ir, value);
        if (found.count == MOST_CANDIDATES || may_leave(ir, node))
            break;
        may_load &= !has_effect(ir, node);
        if (node->op == IR_LOAD ? may_load : ir_has_trait(node, TRAIT_MOVABLE) && !ir_has_trait(node, TRAIT_LIST))
            found.nodes[found.count++] = value;
    }
    return found;
}

/* Equal operands are the same value, so they lie in neither of the two blocks. */
static bool are_twins(const ir_function *ir, const ir_node *one, const ir_node *other)
{
    if (one->op != other->op || one->type != other->type || one->variant != other->variant ||
        one->alignment != other->alignment)
        return false;
    for (unsigned i = 0; i < COUNT_OF(one->operands); i++) {
        bool is_value = i < ir_ops[one->op].values;
        if (is_value ? opt_original_of(ir, one->operands[i]) != opt_original_of(ir, other->operands[i])
                     : one->operands[i] != other->operands[i])
            return false;
    }
    return true;
}

static ir_value find_twin(const ir_function *ir, const ir_node *node, const opening *others)
{
    for (unsigned i = 0; i < others->count; i++) {
        if (are_twins(ir, node, ir_node_at(ir, others->nodes[i])))
            return others->nodes[i];
    }
    return NONE;
}

static bool hoist_from_ways(const opt_function *owner, uint32_t block)
{
    ir_function *ir = owner->ir;
    opening first = opening_of(ir, ir_successors(ir, block)[0]);
    opening second = opening_of(ir, ir_successors(ir, block)[1]);
    ir_value branch = NONE;
    for (unsigned i = 0; i < first.count; i++) {
        ir_node node = *ir_node_at(ir, first.nodes[i]);
        /* A compare costs nothing in the branch that uses it, but would need a register here. */
        ir_value twin = node.op == IR_COMPARE || node.op == IR_FCOMPARE ? NONE : find_twin(ir, &node, &second);
        if (twin == NONE)
            continue;
        branch = branch == NONE ? ir_reopen(ir, block) : branch;
        for (unsigned j = 0; j < ir_ops[node.op].values; j++)
            node.operands[j] = opt_original_of(ir, node.operands[j]);
        node.flags &= ir_node_at(ir, twin)->flags;
        ir_value shared = ir_emit(&(ir_cursor){ir, block, node.location}, node);
        ir_replace(ir, first.nodes[i], shared);
        ir_replace(ir, twin, shared);
    }
    if (branch != NONE)
        ir_append(ir, block, branch);
    return branch != NONE;
}

static bool is_only_entered_once(const opt_function *owner, uint32_t block)
{
    return owner->graph.blocks[block].entry_count == 1 && !owner->ir->blocks.items[block].label;
}

void opt_hoist_common_code(opt_function *owner)
{
    opt_analyse(owner);
    bool has_changed = false;
    for (uint32_t block = owner->graph.block_count; block--;) {
        const uint32_t *ways = ir_successors(owner->ir, block);
        if (ir_terminator(owner->ir, block)->op == IR_BRANCH && is_only_entered_once(owner, ways[0]) &&
            is_only_entered_once(owner, ways[1]))
            has_changed |= hoist_from_ways(owner, block);
    }
    opt_finish_lazily(owner, has_changed);
}
