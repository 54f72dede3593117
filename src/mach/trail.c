/* Tags the instructions that define or use a value which debug information tracks, and looks those tags up again in
 * finished code.  See trail.h. */
#include "mach/trail.h"

/* Maps each virtual register to the tracked value that it is, or is a copy of, or else to REG_ZERO. */
static mach_register *find_followed(const mach_function *function)
{
    mach_trail *trail = function->trail;
    mach_register *originals = NEW_UNSET(function->arena, mach_register, trail->value_count);
    for (mach_register reg = 0; reg < trail->value_count; reg++)
        originals[reg] = reg;
    FOR_EACH (const mach_block, block, function->blocks) {
        FOR_EACH_INSN (insn, block) {
            if (insn->op == MACH_COPY && mach_is_virtual(insn->def) && mach_is_virtual(insn->uses[0]))
                originals[insn->def] = originals[insn->uses[0]];
        }
    }
    bool *is_followed = NEW_ARRAY(function->arena, bool, trail->value_count);
    FOR_EACH (mach_part, part, trail->parts) {
        if (part->kind == PART_VALUE) {
            part->index = originals[part->index];
            is_followed[part->index] = true;
        }
    }
    for (mach_register reg = 0; reg < trail->value_count; reg++)
        originals[reg] = is_followed[originals[reg]] ? originals[reg] : REG_ZERO;
    return originals;
}

static void tag(const mach_function *function, mach_insn *insn, const mach_register *followed)
{
    mach_trail *trail = function->trail;
    mach_insn copy = *insn;
    mach_register any = copy.def = followed[insn->def];
    for (unsigned i = 0; i < MACH_USES; i++)
        any |= copy.uses[i] = followed[insn->uses[i]];
    if (any || insn->op == MACH_JUMP_REGISTER) {
        insn->location = trail->first_tag + trail->tags.count;
        PUSH(function->arena, trail->tags, copy);
    }
}

static void tag_block(const mach_function *function, const mach_block *block, const mach_register *followed)
{
    mach_trail *trail = function->trail;
    uint32_t site = block == function->blocks.items ? trail->site_count : NONE;
    FOR_EACH_INSN (insn, block) {
        if (mach_site_of(function, insn)) {
            site = mach_reference_index(insn->reference);
        } else if (!mach_is_pseudo(insn) || insn->op == MACH_JUMP_REGISTER) {
            tag(function, insn, followed);
        } else if (insn->op == MACH_COPY && !mach_is_virtual(insn->uses[0]) && insn->uses[0] && followed[insn->def] &&
                   site != NONE) {
            PUSH(function->arena, trail->arrivals,
                 (mach_arrival){insn->uses[0], followed[insn->def], trail->first_arrivals[site]});
            trail->first_arrivals[site] = trail->arrivals.count - 1;
        }
    }
}

void mach_lay_trail(mach_function *function)
{
    mach_trail *trail = function->trail;
    trail->value_count = function->classes.count;
    trail->site_count = function->sites.count;
    trail->first_arrivals = arena_indices(function->arena, (size_t)trail->site_count + 1);
    const mach_register *followed = find_followed(function);
    FOR_EACH (const mach_block, block, function->blocks)
        tag_block(function, block, followed);
}

const mach_insn *mach_tag_of(const mach_trail *trail, const mach_insn *insn)
{
    if (insn->location < trail->first_tag)
        return NULL;
    /* Spills and copies take the location of the instruction that they serve. */
    const mach_insn *tag = &trail->tags.items[insn->location - trail->first_tag];
    bool is_same = mach_reference_kind(tag->reference) == REFERS_TO_SLOT ||
                   (tag->immediate == insn->immediate && !(insn->flags & MACH_STACK));
    return tag->op == insn->op && is_same ? tag : NULL;
}

uint32_t mach_table_jumped_through(const mach_trail *trail, const mach_insn *jump)
{
    const mach_insn *tag =
        jump->location < trail->first_tag ? NULL : &trail->tags.items[jump->location - trail->first_tag];
    return tag && tag->op == MACH_JUMP_REGISTER ? tag->reference : 0;
}
