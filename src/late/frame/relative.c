/* Release 6's PC-relative addresses, for functions that then need no $gp.
 *
 * auipc and an addition take the place of a page's load from the GOT.  That is no faster in itself, so it is done only
 * where it saves deriving $gp, and with it the callers' work of providing $t9 or $gp.  The two instructions stay one
 * ADDRESS until sequences.c, since each relocation counts from its own place.
 *
 * o32 cannot do this.  Its linkers take part of auipc's addend from the addition, whose own is 4 more, and so round the
 * upper half wrongly for one address in 16,384.  addiupc, lwpc and ldpc reach only 1 MiB, which no linker promises. */
#include "late/state.h"

enum { DERIVATION_LENGTH = 3 };

static bool loads_page(const mach_insn *insn)
{
    return insn->modifier == MOD_GOT_PAGE;
}

/* Whether the next instruction only completes the address, and so can go. */
static bool is_completed(const mach_block *block, const mach_insn *page)
{
    const mach_insn *next = page + 1;
    return next < block->insns + block->count && next->modifier == MOD_GOT_OFST &&
           (next->op == OP_ADDIU || next->op == OP_DADDIU) && next->def == page->def && next->uses[0] == page->def;
}

static bool can_do_without_gp(const mach_function *function, const mach_block *block, const mach_insn *insn)
{
    if (insn->modifier == MOD_GOT_OFST)
        return fits_signed(insn->immediate, 16) || (insn > block->insns && is_completed(block, insn - 1));
    mach_effects effects = mach_effects_of(function, insn);
    return loads_page(insn) || !((effects.reads | effects.writes) & BIT(REG_GP));
}

/* A page that accesses share costs one more instruction. */
static bool pays(const mach_function *function)
{
    float runs = 0;
    unsigned count = 0;
    FOR_EACH (const uint32_t, number, function->late->order) {
        const mach_block *block = late_block(function, *number);
        FOR_EACH_INSN (insn, block) {
            if (!can_do_without_gp(function, block, insn))
                return false;
            if (loads_page(insn) && !is_completed(block, insn)) {
                runs += block->frequency;
                count++;
            }
        }
    }
    unsigned saved = function->gp_source == GP_INHERITED ? 0 : DERIVATION_LENGTH;
    return count <= saved && runs <= (float)saved * late_block(function, 0)->frequency;
}

static void rewrite_block(mach_block *block)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < block->count; i++) {
        mach_insn insn = block->insns[i];
        if (loads_page(&insn)) {
            int32_t addend = is_completed(block, &block->insns[i]) ? block->insns[++i].immediate : 0;
            insn = (mach_insn){.op = MACH_ADDRESS,
                               .modifier = MOD_PCREL_HI,
                               .def = insn.def,
                               .immediate = addend,
                               .reference = insn.reference,
                               .location = insn.location};
        } else if (insn.modifier == MOD_GOT_OFST) {
            late_modify(&insn, MOD_NONE, 0);
        }
        block->insns[kept++] = insn;
    }
    block->count = kept;
}

void late_address_relatively(mach_function *function)
{
    const target *target = function->target;
    if (!target_has(target, HAS_RELEASE6) || !target->abi->has_got_pages || !(function->late->read & BIT(REG_GP)) ||
        !pays(function))
        return;
    FOR_EACH (const uint32_t, number, function->late->order)
        rewrite_block(late_block(function, *number));
    function->late->read &= ~BIT(REG_GP);
}

void late_put_relative_address(late_writer *writer, const mach_insn *insn)
{
    enum { AUIPC_SIZE = 4 };
    unsigned add = late_pointer_op(writer->function, OP_ADDIU, OP_DADDIU);
    late_modify(late_put(writer, OP_AUIPC, insn->def, REG_ZERO, REG_ZERO, insn->immediate), MOD_PCREL_HI,
                insn->reference);
    late_modify(late_put(writer, add, insn->def, insn->def, REG_ZERO, insn->immediate + AUIPC_SIZE), MOD_PCREL_LO,
                insn->reference);
}
