/* The `compress` pass.  It runs the steps that turn finished standard code into finished compressed code: translation,
 * filling delay slots, joining pairs or pooling literals, and branch relaxation. */
#include "compress/state.h"

/* An assembler marks a label as compressed code only if an instruction follows it.  */
static void end_with_instruction(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    bool needs_nop = !code->count;
    for (uint32_t i = code->count; i-- && mach_is_marker(&code->items[i]);)
        needs_nop |= code->items[i].op == MACH_LABEL;
    /* Relaxation may add branches after a jump table, and then must find its end. */
    if (needs_nop || LAST(*code).op == MACH_HALF)
        PUSH(function->arena, *code, (mach_insn){.op = compress_is_mips16(function) ? OP_M16_NOP : OP_MM_NOP16});
}

/* Puts a label past the set-up of $gp, since the steps below move code.  Returns its block. */
static uint32_t label_near_entry(mach_function *function)
{
    insn_vector *code = &function->code.insns;
    uint32_t block = late_new_label(function), index = function->code.near_entry / 4;
    late_put_label(&(late_writer){function, code, 0}, block);
    mach_insn label = LAST(*code);
    memmove(code->items + index + 1, code->items + index, (code->count - 1 - index) * sizeof label);
    code->items[index] = label;
    return block;
}

const char *compress_finish(mach_function *function)
{
    uint32_t near_entry =
        function->code.near_entry && !compress_is_mips16(function) ? label_near_entry(function) : NONE;
    if (compress_is_mips16(function)) {
        compress_translate_transfers(function);
    } else {
        const char *lacking = compress_translate_micromips(function);
        if (lacking)
            return lacking;
        compress_join_pairs(function);
    }
    compress_fill_slots(function);
    end_with_instruction(function);
    if (compress_is_mips16(function) && function->optimises_size)
        compress_branch_to_jumps(function);
    if (compress_is_mips16(function))
        compress_add_pool(function);
    compress_relax(function);
    if (compress_is_mips16(function) && compress_sink_pool_loads(function))
        compress_relax(function);
    function->code.near_entry = near_entry == NONE ? 0 : late_block(function, near_entry)->offset;
    return NULL;
}
