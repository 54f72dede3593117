/* Blocks, the branches between them and their addresses, and the finishing of a function's graph. */
#include "builder/builder.h"

#include "base/sort.h"
#include "ir/verify.h"

enum { MOST_CASES = 1 << 24 };

/* The weights that clang gives the two sides of __builtin_expect. */
enum { COLD_WEIGHT = 1, USUAL_WEIGHT = 2000 };

static uint32_t block_index(const hilo_function *function, hilo_block block)
{
    return builder_index(function, block.id, function->ir.blocks.count, "block");
}

hilo_block hilo_block_create(hilo_function *function)
{
    ENTER(function, (hilo_block){0});
    builder_require_open(function->module);
    return (hilo_block){builder_handle(function, ir_add_block(&function->ir))};
}

void hilo_enter(hilo_function *function, hilo_block block)
{
    ENTER(function, );
    function->block = block_index(function, block);
}

void builder_end_block(hilo_function *function, ir_node terminator, const uint32_t *successors, uint32_t count)
{
    builder_add(function, terminator);
    ir_block *block = &function->ir.blocks.items[function->block];
    block->successors = builder_list(function, successors, count);
    block->successor_count = count;
}

void hilo_jump(hilo_function *function, hilo_block target)
{
    ENTER(function, );
    builder_end_block(function, (ir_node){.op = IR_JUMP}, (uint32_t[]){block_index(function, target)}, 1);
}

void hilo_branch(hilo_function *function, hilo_value condition, hilo_block if_true, hilo_block if_false)
{
    ENTER(function, );
    ir_node branch = {.op = IR_BRANCH, .a = builder_operand_of_type(function, condition, HILO_BOOL, "the condition")};
    const uint32_t targets[] = {block_index(function, if_true), block_index(function, if_false)};
    builder_end_block(function, branch, targets, COUNT_OF(targets));
}

static void check_cases(hilo_function *function, unsigned width, const hilo_case *cases, uint32_t count)
{
    uint64_t *values = NEW_UNSET(function->ir.arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = (uint64_t)cases[i].value & low_mask(width);
    sort_keys(function->ir.arena, values, count);
    for (uint32_t i = 1; i < count; i++) {
        if (values[i] == values[i - 1])
            REFUSE(function, "a switch has the case %#llx twice", (unsigned long long)values[i]);
    }
}

static void add_switch(hilo_function *function, operand value, hilo_block otherwise, const hilo_case *cases,
                       uint32_t count)
{
    check_cases(function, type_width(value.ir), cases, count);
    uint32_t *targets = NEW_UNSET(function->ir.arena, uint32_t, count + 1);
    uint32_t constants = ir_add_list(&function->ir, count);
    targets[0] = block_index(function, otherwise);
    for (uint32_t i = 0; i < count; i++) {
        targets[i + 1] = block_index(function, cases[i].target);
        function->ir.lists.items[constants + i] = builder_constant(function, value.ir, (uint64_t)cases[i].value);
    }
    builder_end_block(function, (ir_node){.op = IR_SWITCH, .a = value.value, .b = constants, .c = count}, targets,
                      count + 1);
}

void hilo_switch(hilo_function *function, hilo_value value, hilo_block otherwise, const hilo_case *cases, size_t count)
{
    ENTER(function, );
    if (count > MOST_CASES || (count && !cases))
        REFUSE(function, "a list of cases is NULL, or has more than %d", MOST_CASES);
    add_switch(function, builder_operand(function, value, IS_INTEGER, "the value of a switch"), otherwise, cases,
               (uint32_t)count);
}

void hilo_trap(hilo_function *function)
{
    ENTER(function, );
    builder_intrinsic(function, "llvm.trap", TYPE_VOID, NULL, 0);
    builder_end_block(function, (ir_node){.op = IR_UNREACHABLE}, NULL, 0);
}

void hilo_mark_cold(hilo_function *function, hilo_block block)
{
    ENTER(function, );
    builder_require_open(function->module);
    PUSH(function->ir.arena, function->cold_blocks, block_index(function, block));
}

uint32_t builder_label(hilo_function *function, hilo_block block)
{
    builder_require_open(function->module);
    PUSH(function->ir.arena, function->labels, block_index(function, block));
    return LAST(function->labels);
}

hilo_value hilo_block_address(hilo_function *function, hilo_block block)
{
    ENTER(function, NO_VALUE);
    ir_node node = {.op = IR_BLOCK_ADDRESS,
                    .type = builder_pointer(function),
                    .a = function->ir.symbol,
                    .b = builder_label(function, block)};
    return builder_give(function, ir_add_node(&function->ir, node), HILO_POINTER);
}

void hilo_jump_indirect(hilo_function *function, hilo_value address)
{
    ENTER(function, );
    ir_value destination = builder_operand_of_type(function, address, HILO_POINTER, "a destination");
    if (!function->indirect_jumps.count)
        function->destination = builder_variable_index(function, builder_add_variable(function, HILO_POINTER, NONE));
    builder_set(function, function->destination, destination);
    builder_end_block(function, (ir_node){.op = IR_JUMP}, (uint32_t[]){NONE}, 1);
    PUSH(function->ir.arena, function->indirect_jumps, function->block);
}

/* All indirect jumps go through one block, as in clang's IR, so that the edges grow with the sum of the jumps and the
 * labels and not with their product.  Block layout copies the jump back into each predecessor. */
static void add_dispatch(hilo_function *function, arena *scratch)
{
    ir_function *ir = &function->ir;
    if (!function->labels.count)
        REFUSE(function, "it jumps indirectly, but takes the address of no block");
    uint64_t *is_listed = NEW_ARRAY(scratch, uint64_t, bitset_words(ir->blocks.count));
    index_vector targets = {0};
    FOR_EACH (const uint32_t, label, function->labels) {
        if (!bitset_has(is_listed, *label))
            PUSH(scratch, targets, *label);
        bitset_add(is_listed, *label);
    }
    function->block = ir_add_block(ir);
    FOR_EACH (const uint32_t, block, function->indirect_jumps)
        ir_successors(ir, *block)[0] = function->block;
    ir_node jump = {.op = IR_INDIRECT_JUMP, .a = builder_get(function, function->destination)};
    builder_end_block(function, jump, targets.items, targets.count);
}

/* Whether a block is cold, or only jumps on to one that is. */
static bool leads_to_cold(const ir_function *ir, const uint64_t *is_cold, uint32_t block)
{
    enum { MOST_JUMPS = 8 };
    for (unsigned i = 0; i < MOST_JUMPS && !bitset_has(is_cold, block) && ir_terminator(ir, block)->op == IR_JUMP; i++)
        block = ir_successors(ir, block)[0];
    return bitset_has(is_cold, block);
}

/* Gives weights to each branch and switch that has both cold and other successors. */
static void weigh_branches(hilo_function *function, arena *scratch)
{
    ir_function *ir = &function->ir;
    uint64_t *is_cold = NEW_ARRAY(scratch, uint64_t, bitset_words(ir->blocks.count));
    FOR_EACH (const uint32_t, block, function->cold_blocks)
        bitset_add(is_cold, *block);
    for (uint32_t block = 0; block < ir->blocks.count; block++) {
        uint32_t count = ir->blocks.items[block].successor_count, cold_count = 0;
        if (count < 2 || ir_terminator(ir, block)->op == IR_INDIRECT_JUMP)
            continue;
        uint32_t weights = ir_add_list(ir, count);
        for (uint32_t i = 0; i < count; i++) {
            bool is_rare = leads_to_cold(ir, is_cold, ir_successors(ir, block)[i]);
            ir->lists.items[weights + i] = is_rare ? COLD_WEIGHT : USUAL_WEIGHT;
            cold_count += is_rare;
        }
        if (cold_count && cold_count < count)
            ir->blocks.items[block].weights = weights;
    }
}

void builder_finish(hilo_function *function, arena *scratch)
{
    ir_function *ir = &function->ir;
    for (uint32_t block = FIRST_BLOCK; block < ir->blocks.count; block++) {
        if (ir->blocks.items[block].last == NONE || !ir_has_trait(ir_terminator(ir, block), TRAIT_TERMINATOR))
            REFUSE(function, "block %u has no end", block);
    }
    function->location = 0;
    if (function->indirect_jumps.count)
        add_dispatch(function, scratch);
    function->block = 0;
    builder_end_block(function, (ir_node){.op = IR_JUMP}, (uint32_t[]){FIRST_BLOCK}, 1);
    if (function->cold_blocks.count)
        weigh_branches(function, scratch);
    if (function->events.count)
        builder_make_ssa(function, scratch);
    if (function->module->options.passes.verifies)
        ir_verify(scratch, &function->module->ir, ir);
}
