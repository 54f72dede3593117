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
    if (needs_nop)
        PUSH(function->arena, *code, (mach_insn){.op = compress_is_mips16(function) ? OP_M16_NOP : OP_MM_NOP16});
}

const char *compress_finish(mach_function *function)
{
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
    if (compress_is_mips16(function))
        compress_add_pool(function);
    compress_relax(function);
    function->code.near_entry = 0;
    return NULL;
}
