/* Gives each %hi a %lo of its own, for -mno-explicit-relocs.
 *
 * Some loaders take the relocation after a %hi for its partner, and accept no other arrangement.  GCC then leaves
 * addresses to the assembler's macros, which always write both halves.  hilo keeps its code, in which a half may serve
 * several others, and adds the missing ones after the function's last instruction.  They write $0 and never run. */
#include "base/sort.h"
#include "late/state.h"

typedef VECTOR(uint64_t) address_vector;

/* The addresses that stand under an operator, in order.  Each is a reference and an addend. */
static address_vector list_halves(const mach_function *function, mach_modifier modifier)
{
    address_vector halves = {0};
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (insn->modifier == modifier)
            PUSH(function->arena, halves, (uint64_t)insn->reference << 32 | (uint32_t)insn->immediate);
    }
    sort_keys(function->arena, halves.items, halves.count);
    return halves;
}

static void put_half(late_writer *writer, mach_modifier modifier, uint64_t address)
{
    mach_insn insn = {.op = modifier == MOD_HI ? OP_LUI : OP_ADDIU, .immediate = (int32_t)address};
    late_modify(late_put_insn(writer, &insn), modifier, (uint32_t)(address >> 32));
}

void late_pair_halves(mach_function *function)
{
    address_vector highs = list_halves(function, MOD_HI), lows = list_halves(function, MOD_LO);
    late_writer writer = {function, &function->code.insns, 0};
    while (highs.count || lows.count) {
        if (!lows.count || (highs.count && LAST(highs) > LAST(lows))) {
            put_half(&writer, MOD_LO, POP(highs));
        } else if (!highs.count || LAST(lows) > LAST(highs)) {
            put_half(&writer, MOD_HI, POP(lows));
        } else {
            highs.count--;
            lows.count--;
        }
    }
}
