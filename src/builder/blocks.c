/* Blocks and the branches between them. */
#include "builder/builder.h"

#include "base/sort.h"
#include "ir/verify.h"

enum { MOST_CASES = 1 << 24 };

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

void builder_finish(hilo_function *function, arena *scratch)
{
    ir_function *ir = &function->ir;
    for (uint32_t block = FIRST_BLOCK; block < ir->blocks.count; block++) {
        if (ir->blocks.items[block].last == NONE || !ir_has_trait(ir_terminator(ir, block), TRAIT_TERMINATOR))
            REFUSE(function, "block %u has no end", block);
    }
    function->block = 0;
    builder_end_block(function, (ir_node){.op = IR_JUMP}, (uint32_t[]){FIRST_BLOCK}, 1);
    if (function->events.count)
        builder_make_ssa(function, scratch);
    if (function->module->options.passes.verifies)
        ir_verify(scratch, &function->module->ir, ir);
}
