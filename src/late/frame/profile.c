/* The call of _mcount that -pg puts after a function's prologue.
 *
 * Linux's ftrace finds the call by its relocation and overwrites it at fixed distances from there, so the sequence
 * is GCC's, word for word, and stays one pseudo-instruction until the code is finished:
 *
 *     lui   $3, %hi(_mcount)           with -mlong-calls
 *     addiu $3, $3, %lo(_mcount)       likewise
 *     move  $1, $ra                    _mcount puts it back
 *     addiu $12, $sp, OFFSET           with -mmcount-ra-address: where $ra is saved, or zero
 *     jal   _mcount                    or jalr $3
 *     addiu $sp, $sp, -8               on o32, whose _mcount pops two words
 *
 * The last instruction before the call moves to its delay slot, unless that is the copy of $ra. */
#include "late/state.h"

enum { REG_RA_ADDRESS = 12 };

void late_add_profiler(mach_function *function)
{
    mach_insn call = {.op = MACH_PROFILE, .reference = function->instruments.profiler};
    mach_site *site = mach_site_of(function, &call);
    if (!site)
        return;
    site->writes &= ~function->parameters;
    mach_block *entry = late_block(function, 0);
    late_insert(function, entry, 0, &call, 1);
    entry->live_in |= site->reads;
    function->late->read |= site->reads;
    function->late->written |= site->writes;
    function->late->passes_gp |= site->needs_gp;
}

/* Returns the register that now holds the address of _mcount. */
static mach_register put_profiler_address(late_writer *writer, const mach_site *site)
{
    const target *target = writer->function->target;
    mach_insn address = {.def = site->needs_gp ? REG_T9 : REG_V1,
                         .reference = mach_reference(REFERS_TO_SYMBOL, site->symbol)};
    /* A stub for lazy binding would not preserve $at, so the entry in the GOT is that of an ordinary address. */
    if (site->needs_gp && !target->xgot) {
        mach_insn *load = late_put(writer, late_pointer_op(writer->function, OP_LW, OP_LD), REG_T9, REG_GP, 0, 0);
        late_modify(load, target->abi->has_got_pages ? MOD_GOT_DISP : MOD_GOT, address.reference);
    } else {
        address.modifier = site->needs_gp ? MOD_GOT_HI : mach_local_modifier(target);
        late_put_address(writer, &address);
    }
    return address.def;
}

static void put_saved_ra_address(late_writer *writer)
{
    const mach_code *code = &writer->function->code;
    /* $ra has the highest number, and so the first place. */
    if (code->saved & BIT(REG_RA))
        late_put_sum(writer, REG_RA_ADDRESS, code->frame_register,
                     (int64_t)code->frame_size + code->general_save_offset);
    else
        late_put(writer, OP_MOVE, REG_RA_ADDRESS, REG_ZERO, REG_ZERO, 0);
}

void late_put_profiler_call(late_writer *writer, const mach_insn *insn)
{
    const mach_function *function = writer->function;
    const target *target = function->target;
    const mach_site *site = mach_site_of(function, insn);
    mach_insn call = {.op = OP_JAL, .reference = insn->reference, .location = insn->location};
    bool has_chain = function->parameters & BIT(REG_STATIC_CHAIN);
    if (has_chain)
        late_put(writer, OP_MOVE, REG_V0, REG_STATIC_CHAIN, REG_ZERO, 0);
    if (site->route != CALL_ABSOLUTE) {
        call.op = target->hazard_jumps ? OP_JALR_HB : OP_JALR;
        call.def = REG_RA;
        call.uses[0] = put_profiler_address(writer, site);
    }
    late_put(writer, OP_MOVE, REG_AT, REG_RA, REG_ZERO, 0);
    uint32_t end_of_copy = writer->out->count;
    if (target->passes_ra_address)
        put_saved_ra_address(writer);
    if (target->abi->has_argument_homes)
        late_put_sum(writer, REG_SP, REG_SP, -2 * (int64_t)target_pointer_size(target));

    /* In microMIPS the size of the slot matters, and a later pass fills it. */
    bool fills_slot = writer->out->count > end_of_copy && target->encoding == ENCODING_STANDARD;
    mach_insn slot = fills_slot ? writer->out->items[--writer->out->count] : (mach_insn){.op = OP_NOP};
    late_put_insn(writer, &call);
    late_put_final(writer, &slot, NULL);
    writer->location = insn->location;
    if (has_chain)
        late_put(writer, OP_MOVE, REG_STATIC_CHAIN, REG_V0, REG_ZERO, 0);
}
