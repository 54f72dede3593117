/* The control flow of allocated code: editing blocks and edges, simplifying the graph, and computing the liveness of
 * physical registers.
 *
 * Blocks keep their numbers, and an unreachable block simply has an entry count of zero.  From here on several exits of
 * a block may lead to the same successor, so that the exits of a jump table keep their numbers too. */
#include "late/state.h"

void late_lead_to(mach_function *function, mach_block *block, uint32_t to)
{
    block->exits = arena_copy(function->arena, &(mach_exit){to, 1}, sizeof(mach_exit));
    block->exit_count = 1;
}

uint32_t late_add_block(mach_function *function, float frequency, uint32_t to)
{
    PUSH(function->arena, function->blocks,
         (mach_block){.frequency = frequency, .label = NONE, .landing_pad = NONE, .next = NONE, .offset = NONE});
    if (to != NONE) {
        late_lead_to(function, &LAST(function->blocks), to);
        LAST(function->blocks).live_in = late_block(function, to)->live_in;
    }
    return function->blocks.count - 1;
}

uint32_t late_split(mach_function *function, uint32_t block, uint32_t index)
{
    uint32_t number = late_add_block(function, late_block(function, block)->frequency, NONE);
    mach_block *head = late_block(function, block), *rest = late_block(function, number);
    rest->insns = head->insns + index;
    rest->count = head->count - index;
    rest->exits = head->exits;
    rest->exit_count = head->exit_count;
    rest->entry_count = 1;
    rest->next = head->next;
    head->count = index;
    head->next = number;
    late_lead_to(function, head, number);
    return number;
}

void late_insert(mach_function *function, mach_block *block, uint32_t index, const mach_insn *insns, uint32_t count)
{
    if (!count)
        return;
    mach_insn *grown = NEW_UNSET(function->arena, mach_insn, (size_t)block->count + count);
    if (block->count) {
        memcpy(grown, block->insns, index * sizeof *grown);
        memcpy(grown + index + count, block->insns + index, (block->count - index) * sizeof *grown);
    }
    memcpy(grown + index, insns, count * sizeof *grown);
    block->insns = grown;
    block->count += count;
}

typedef struct search_step {
    uint32_t block, exit;
} search_step;

/* Appends, in reverse postorder, the blocks that are first reached from `root`. */
static void search(mach_function *function, uint32_t root, search_step *stack)
{
    index_vector *order = &function->late->order;
    if (late_block(function, root)->entry_count++)
        return;
    uint32_t start = order->count, depth = 0;
    stack[depth++] = (search_step){root, 0};
    while (depth) {
        search_step *top = &stack[depth - 1];
        const mach_block *block = late_block(function, top->block);
        if (top->exit == block->exit_count) {
            order->items[order->count++] = stack[--depth].block;
            continue;
        }
        uint32_t to = block->exits[top->exit++].to;
        if (!late_block(function, to)->entry_count++)
            stack[depth++] = (search_step){to, 0};
    }
    for (uint32_t low = start, high = order->count - 1; low < high; low++, high--) {
        uint32_t block = order->items[low];
        order->items[low] = order->items[high];
        order->items[high] = block;
    }
}

void late_survey(mach_function *function)
{
    function->late->order.count = 0;
    RESERVE(function->arena, function->late->order, function->blocks.count);
    bool has_labels = false;
    FOR_EACH (mach_block, block, function->blocks) {
        block->entry_count = 0;
        has_labels |= block->label != NONE;
    }
    search_step *stack = NEW_UNSET(function->arena, search_step, function->blocks.count);
    search(function, 0, stack);
    for (uint32_t block = 0; has_labels && block < function->blocks.count; block++)
        if (late_block(function, block)->label != NONE)
            search(function, block, stack);
}

static bool is_passage(const mach_block *block)
{
    return !block->count && block->exit_count == 1 && !late_is_anchored(block) && !block->keeps_jump;
}

/* Follows a chain of empty blocks to its end, and compresses the path for later queries. */
static uint32_t destination(mach_function *function, uint32_t start)
{
    uint32_t end = start;
    /* A cycle of empty blocks, which Brent's method detects, has no end.  One of its blocks is made to lead to
     * itself. */
    for (uint32_t steps = 1, marked = start; is_passage(late_block(function, end)); steps++) {
        end = late_block(function, end)->exits[0].to;
        if (end == marked) {
            late_block(function, end)->exits[0].to = end;
            break;
        }
        if (is_power_of_two(steps))
            marked = end;
    }
    while (start != end) {
        mach_exit *exit = &late_block(function, start)->exits[0];
        start = exit->to;
        exit->to = end;
    }
    return end;
}

static bool is_dead_end(const mach_block *block)
{
    return !block->count && !block->exit_count;
}

static bool has_landing_pads(const mach_function *function)
{
    FOR_EACH (const mach_block, block, function->blocks)
        if (block->landing_pad != NONE)
            return true;
    return false;
}

/* Lets calls unwind past landing pads that have no code left, and frees the blocks that nothing unwinds to any more. */
static void thread_unwinding(mach_function *function)
{
    bool *is_unwound_to = NEW_ARRAY(function->arena, bool, function->blocks.count);
    FOR_EACH (mach_block, block, function->blocks) {
        if (block->exit_count != 2 || !late_ends_in(block, MACH_CALL))
            continue;
        const mach_block *pad = late_successor(function, block, 1);
        if (!pad->count && pad->exit_count == 1 && pad->label == NONE) {
            uint32_t to = destination(function, pad->exits[0].to);
            mach_block *next = late_block(function, to);
            if (next->landing_pad == NONE || next->landing_pad == pad->landing_pad) {
                next->landing_pad = pad->landing_pad;
                block->exits[1].to = to;
            }
        }
        is_unwound_to[block->exits[1].to] = true;
    }
    for (uint32_t i = 0; i < function->blocks.count; i++) {
        if (!is_unwound_to[i])
            late_block(function, i)->landing_pad = NONE;
    }
}

static void thread_exits(mach_function *function, mach_block *block)
{
    for (uint32_t i = 0; i < block->exit_count; i++)
        if (is_passage(late_successor(function, block, i)))
            block->exits[i].to = destination(function, block->exits[i].to);
    if (!function->level || !late_ends_in_branch(block))
        return;
    bool drops_first = is_dead_end(late_successor(function, block, 0));
    if (drops_first || is_dead_end(late_successor(function, block, 1)) || block->exits[0].to == block->exits[1].to) {
        block->insns[block->count - 1].flags &= ~MACH_IN_SLOT;
        mach_insn *branch = &block->insns[block->count - 1];
        late_remove(block, block->count - (mach_is_branch(branch) ? 1 : 2));
        late_lead_to(function, block, block->exits[drops_first].to);
    }
}

static mach_block *sole_follower(const mach_function *function, const mach_block *block)
{
    if (!late_runs_on(block) || block->keeps_jump)
        return NULL;
    mach_block *next = late_successor(function, block, 0);
    return next->entry_count == 1 && !late_is_anchored(next) ? next : NULL;
}

static void join_followers(mach_function *function, mach_block *block)
{
    late_writer writer = late_begin(function);
    const mach_block *last = block;
    for (mach_block *part = block; part; part = sole_follower(function, part)) {
        FOR_EACH_INSN (insn, part)
            late_put_insn(&writer, insn);
        if (part != block)
            part->entry_count = 0;
        last = part;
    }
    late_commit(&writer, block);
    block->exits = last->exits;
    block->exit_count = last->exit_count;
    block->keeps_jump = last->keeps_jump;
    block->jump_location = last->jump_location;
}

void late_simplify_flow(mach_function *function)
{
    if (function->level && has_landing_pads(function))
        thread_unwinding(function);
    for (uint32_t block = function->blocks.count; block--;)
        thread_exits(function, late_block(function, block));
    late_survey(function);
    function->late->is_flow_untidy = false;
    if (!function->level)
        return;
    index_vector *order = &function->late->order;
    uint32_t kept = 0;
    FOR_EACH (uint32_t, number, *order) {
        mach_block *block = late_block(function, *number);
        if (!block->entry_count)
            continue;
        if (sole_follower(function, block))
            join_followers(function, block);
        order->items[kept++] = *number;
    }
    order->count = kept;
}

/* Real loops nest far less deeply than this. */
enum { LIVENESS_SWEEPS = 24 };

void late_solve_liveness(mach_function *function, const register_set *written)
{
    const index_vector *order = &function->late->order;
    for (unsigned sweep = 0; sweep < LIVENESS_SWEEPS; sweep++) {
        register_set grown = 0;
        for (uint32_t i = order->count; i--;) {
            mach_block *block = late_block(function, order->items[i]);
            register_set passing = late_live_out(function, block) & ~written[i];
            grown |= passing & ~block->live_in;
            block->live_in |= passing;
        }
        if (!grown)
            return;
    }
    FOR_EACH (const uint32_t, number, *order)
        late_block(function, *number)->live_in = ~BIT(REG_ZERO);
}

void late_find_liveness(mach_function *function)
{
    const index_vector *order = &function->late->order;
    register_set *written = NEW_ARRAY(function->arena, register_set, order->count);
    for (uint32_t i = 0; i < order->count; i++) {
        mach_block *block = late_block(function, order->items[i]);
        block->live_in = 0;
        FOR_EACH_INSN (insn, block) {
            mach_effects effects = mach_effects_of(function, insn);
            block->live_in |= effects.reads & ~written[i];
            written[i] |= effects.writes;
        }
    }
    late_solve_liveness(function, written);
}
