/* Relocations that change nothing, but tell a linker what the code does not show.
 *
 * A linker keeps a section for as long as a relocation leads to it, and folds two sections into one only if their
 * relocations lead to the same places. */
#include "emit/join.h"

void emit_tie(emit_join *join, uint32_t from, uint32_t to)
{
    join->stream.methods->tie(&join->stream, from, to);
}

/* Whether the function takes its callers' $gp for its own, or leaves its own for them. */
static bool shares_gp(const emit_join *join, const placed_function *function)
{
    const symbol_plan *plan = &join->plan->symbols[function->code->symbol];
    return join->target->pic && function->code->needs_gp &&
           (plan->inherits_gp || (plan->is_called_near && !join->target->abi->preserves_gp));
}

/* A place that no other object has, and that takes no room. */
static uint32_t add_own_place(emit_join *join)
{
    buffer_text(&join->name, ".Lunfolded");
    uint32_t label = emit_take_label(join);
    stream_enter(&join->stream, emit_section(join, ".bss.unfolded", NONE));
    stream_define(&join->stream, label);
    return label;
}

/* A large program has several GOTs, each of which serves some of its objects.  If `lld --icf` replaced a function by
 * its twin from another object, its callers would give it the $gp of the wrong GOT.  That cannot happen while they are
 * all in the function's own section. */
void emit_forbid_folding(emit_join *join)
{
    bool has_several_sections = false;
    FOR_EACH (const placed_function, function, join->functions)
        has_several_sections |= function->section != join->functions.items[0].section;
    if (!has_several_sections)
        return;
    bool *is_tied = NEW_ARRAY(join->arena, bool, join->stream.object->sections.count);
    uint32_t own_place = NONE;
    FOR_EACH (const placed_function, function, join->functions) {
        if (is_tied[function->section] || !shares_gp(join, function))
            continue;
        own_place = own_place == NONE ? add_own_place(join) : own_place;
        is_tied[function->section] = true;
        stream_enter(&join->stream, function->section);
        emit_tie(join, function->start, own_place);
    }
}
