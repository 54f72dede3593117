/* The ends of a sweep's blocks: branches and switches are decided where they can be, and `llvm.expect` becomes weights.
 */
#include "opt/sweep/sweep.h"

#include "ir/edit/clone.h"
#include "ir/evaluate.h"

enum { EXPECTED_WEIGHT = 2000 };

static void end_block(sweep *self, uint32_t block, ir_node terminator, ir_value tested)
{
    folder *folder = &self->folder;
    self->terminators.items[folder->block] = fold_detached(folder, terminator);
    self->ends[block] = (block_end){folder->block, folder->memory, tested};
}

static void keep_exit(const sweep *self, uint32_t block, uint32_t exit)
{
    self->is_live[self->graph->blocks[block].first_exit + exit] = true;
}

static void end_as_before(sweep *self, uint32_t block, ir_node terminator, ir_value tested)
{
    end_block(self, block, terminator, tested);
    ir_copy_exits(self->folder.function, self->folder.block, self->old, block, 0);
    for (uint32_t i = 0; i < self->graph->blocks[block].exit_count; i++)
        keep_exit(self, block, i);
}

static void end_with_jump(sweep *self, uint32_t block, uint32_t exit, ir_value tested)
{
    end_block(self, block, (ir_node){.op = IR_JUMP}, tested);
    ir_set_successors(self->folder.function, self->folder.block, &cfg_exit_edge(self->graph, block, exit)->to, 1);
    keep_exit(self, block, exit);
}

void sweep_end_unreachably(sweep *self, uint32_t block)
{
    end_block(self, block, (ir_node){.op = IR_UNREACHABLE}, NONE);
    ir_set_successors(self->folder.function, self->folder.block, NULL, 0);
}

static bool is_never_reached(const sweep *self, uint32_t block)
{
    const ir_node *node = ir_node_at(self->old, self->old->blocks.items[block].first);
    while (node->op == IR_BINDING)
        node = ir_node_at(self->old, node->next);
    return node->op == IR_UNREACHABLE;
}

/* The value that an old one has if the `llvm.expect` that it is made from is right. */
static bool find_expected(const ir_function *old, ir_value value, int64_t *expected, unsigned depth)
{
    enum { DEEPEST = 8 };
    const ir_node *node = ir_node_at(old, value);
    if (is_intrinsic(node, INTRINSIC_EXPECT) && node->c == 2) {
        const ir_node *hint = ir_node_at(old, ir_list_of(old, node)[1]);
        *expected = ir_constant_of(hint);
        return hint->op == IR_CONSTANT;
    }
    bool is_resize = node->op == IR_TRUNCATE || node->op == IR_ZERO_EXTEND || node->op == IR_SIGN_EXTEND;
    bool has_constant = (node->op == IR_COMPARE || node->op == IR_XOR) && ir_node_at(old, node->b)->op == IR_CONSTANT;
    if (depth == DEEPEST || !(is_resize || has_constant) || !type_has_facts(node->type) ||
        !find_expected(old, node->a, expected, depth + 1))
        return false;
    int64_t constant = has_constant ? ir_constant_of(ir_node_at(old, node->b)) : 0;
    *expected =
        is_resize ? ir_evaluate_cast(node->op, type_width(ir_type_of(old, node->a)), type_width(node->type), *expected)
        : node->op == IR_XOR ? *expected ^ constant
                             : -(int64_t)ir_holds(node->variant, *expected, constant);
    return true;
}

static uint32_t exit_for(const ir_function *function, const ir_node *terminator, int64_t value)
{
    for (uint32_t i = 0; terminator->op == IR_SWITCH && i < terminator->c; i++) {
        if (ir_constant_of(ir_node_at(function, ir_list_of(function, terminator)[i])) == value)
            return i + 1;
    }
    return terminator->op == IR_BRANCH && !value;
}

static void weigh_expected_exit(const sweep *self, ir_value old_value)
{
    ir_function *function = self->folder.function;
    ir_block *home = &function->blocks.items[self->folder.block];
    int64_t expected;
    if (home->weights != NONE || !find_expected(self->old, old_value, &expected, 0))
        return;
    uint32_t exit = exit_for(function, ir_node_at(function, self->terminators.items[self->folder.block]), expected);
    home->weights = ir_add_list(function, home->successor_count);
    for (uint32_t i = 0; i < home->successor_count; i++)
        function->lists.items[home->weights + i] = i == exit ? EXPECTED_WEIGHT : 1;
}

static void swap_items(ir_function *function, uint32_t list)
{
    uint32_t first = function->lists.items[list];
    function->lists.items[list] = function->lists.items[list + 1];
    function->lists.items[list + 1] = first;
}

static void copy_branch(sweep *self, uint32_t block, const ir_node *old)
{
    folder *folder = &self->folder;
    const uint32_t *successors = ir_successors(self->old, block);
    ir_value test = fold_known(folder, sweep_map(self, old->a));
    ir_value plain;
    int64_t constant;
    if (successors[0] == successors[1] || fold_op(folder, test) == IR_UNDEFINED) {
        end_with_jump(self, block, 1, NONE);
    } else if (fold_is_constant(folder, test, &constant)) {
        end_with_jump(self, block, !constant, NONE);
    } else if (is_never_reached(self, successors[0]) || is_never_reached(self, successors[1])) {
        end_with_jump(self, block, is_never_reached(self, successors[0]), test);
    } else {
        bool is_inverted = fold_matches(folder, test, IR_XOR, &plain, &constant) && constant;
        end_as_before(self, block, (ir_node){.op = IR_BRANCH, .a = is_inverted ? plain : test},
                      is_inverted ? NONE : test);
        weigh_expected_exit(self, old->a);
        const ir_block *home = &folder->function->blocks.items[folder->block];
        if (is_inverted)
            swap_items(folder->function, home->successors);
        if (is_inverted && home->weights != NONE)
            swap_items(folder->function, home->weights);
    }
}

static int64_t case_of(const sweep *self, const ir_node *old, uint32_t exit)
{
    return ir_constant_of(ir_node_at(self->old, ir_list_of(self->old, old)[exit - 1]));
}

/* Lists the exits that a switch still needs, with the one that serves as its default first. */
static void list_cases(sweep *self, uint32_t block, const ir_node *old, ir_value value)
{
    folder *folder = &self->folder;
    const uint32_t *successors = ir_successors(self->old, block);
    unsigned width = fold_width(folder, value);
    uint64_t possible_count = 0;
    self->items.count = 0;
    PUSH(folder->arena, self->items, 0);
    for (uint32_t exit = 1; exit <= old->c; exit++) {
        uint64_t bits = (uint64_t)case_of(self, old, exit) & low_mask(width);
        if (!range_contains(fold_range(folder, value), bits, width) || (bits & ~fold_possible_bits(folder, value)))
            continue;
        possible_count++;
        if (successors[exit] != successors[0] && !is_never_reached(self, successors[exit]))
            PUSH(folder->arena, self->items, exit);
    }
    bool covers_all = self->items.count - 1 == possible_count && possible_count > fold_range(folder, value).span;
    /* A jump table is better off knowing that it needs no test of its bounds. */
    if (self->items.count > 1 && (covers_all || (self->items.count <= 3 && is_never_reached(self, successors[0]))))
        self->items.items[0] = POP(self->items);
}

/* Gives the new block the listed exits of the old one. */
static void keep_listed_exits(sweep *self, uint32_t block)
{
    ir_function *function = self->folder.function;
    uint32_t old_weights = self->old->blocks.items[block].weights;
    ir_block *home = &function->blocks.items[self->folder.block];
    home->successor_count = self->items.count;
    home->successors = ir_add_list(function, self->items.count);
    home->weights = old_weights == NONE ? NONE : ir_add_list(function, self->items.count);
    for (uint32_t i = 0; i < self->items.count; i++) {
        function->lists.items[home->successors + i] = ir_successors(self->old, block)[self->items.items[i]];
        if (old_weights != NONE)
            function->lists.items[home->weights + i] = self->old->lists.items[old_weights + self->items.items[i]];
        keep_exit(self, block, self->items.items[i]);
    }
}

static void copy_switch(sweep *self, uint32_t block, const ir_node *old)
{
    folder *folder = &self->folder;
    ir_value value = sweep_map(self, old->a);
    list_cases(self, block, old, value);
    uint32_t count = self->items.count - 1;
    if (!count) {
        end_with_jump(self, block, self->items.items[0], value);
        return;
    }
    ir_node node = {.op = IR_SWITCH, .a = value, .b = ir_add_list(folder->function, count), .c = count};
    for (uint32_t i = 0; i < count; i++) {
        ir_value constant = sweep_map(self, ir_list_of(self->old, old)[self->items.items[i + 1] - 1]);
        ir_list_of(folder->function, &node)[i] = constant;
    }
    if (count == 1) {
        node =
            (ir_node){.op = IR_BRANCH, .a = fold_compare(folder, IR_NE, value, ir_list_of(folder->function, &node)[0])};
    }
    end_block(self, block, node, value);
    keep_listed_exits(self, block);
    if (count > 1)
        weigh_expected_exit(self, old->a);
}

/* Whether the call before an INVOKED is still there, and may unwind. */
static bool may_unwind(const sweep *self, ir_value call)
{
    const ir_function *function = self->folder.function;
    return call != NONE && function->blocks.items[self->folder.block].last == call &&
           fold_op(&self->folder, call) == IR_CALL && !call_has(function, ir_node_at(function, call), IR_NO_UNWIND);
}

void sweep_terminator(sweep *self, uint32_t block, ir_value last_made)
{
    ir_value old = self->old->blocks.items[block].last;
    const ir_node *node = ir_node_at(self->old, old);
    if (node->op == IR_BRANCH)
        copy_branch(self, block, node);
    else if (node->op == IR_SWITCH && type_has_facts(ir_type_of(self->old, node->a)))
        copy_switch(self, block, node);
    else if (node->op == IR_INVOKED && !may_unwind(self, last_made))
        end_with_jump(self, block, 0, NONE);
    else
        end_as_before(self, block, sweep_with_new_operands(self, old), NONE);
}

void sweep_assume_edge(sweep *self, const cfg_edge *edge)
{
    const ir_node *old = ir_terminator(self->old, edge->from);
    uint32_t exit = (uint32_t)(edge - cfg_exit_edge(self->graph, edge->from, 0));
    ir_value tested = self->ends[edge->from].tested;
    if (tested != NONE && old->op == IR_BRANCH)
        fold_assume(&self->folder, tested, !exit);
    else if (tested != NONE && exit)
        fold_assume_compare(&self->folder, IR_EQ, tested, sweep_map(self, ir_list_of(self->old, old)[exit - 1]));
}
