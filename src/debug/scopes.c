/* Builds a function's tree of lexical blocks and inlined calls, and finds the ranges of code that each covers. */
#include "debug/survey.h"

static bool is_outermost(const debug_survey *survey, uint32_t description, uint32_t inlined_at)
{
    return ir_metadata_kind_of(survey->info, description) != METADATA_BLOCK &&
           (ir_metadata_kind_of(survey->info, description) != METADATA_SUBPROGRAM ||
            ir_metadata_kind_of(survey->info, inlined_at) != METADATA_LOCATION);
}

uint32_t debug_scope_of(const debug_survey *survey, uint32_t description, uint32_t inlined_at)
{
    const uint32_t key[] = {ir_enclosing_scope(survey->info, description), inlined_at};
    if (is_outermost(survey, key[0], inlined_at))
        return key[0] == survey->source->subprogram ? 0 : NONE;
    return name_map_find(&survey->scope_numbers, (const char *)key, sizeof key);
}

/* Whatever does not fit into the tree falls to the function itself. */
static uint32_t add_scope(debug_survey *survey, uint32_t description, uint32_t inlined_at, unsigned depth)
{
    const ir_debug_info *info = survey->info;
    uint32_t known = debug_scope_of(survey, description, inlined_at);
    description = ir_enclosing_scope(info, description);
    if (known != NONE || is_outermost(survey, description, inlined_at) || depth > METADATA_DEPTH_LIMIT)
        return known == NONE ? 0 : known;

    const ir_description *call = ir_description_at(info, inlined_at);
    uint32_t parent = ir_metadata_kind_of(info, description) == METADATA_BLOCK
                          ? add_scope(survey, ir_description_at(info, description)->scope, inlined_at, depth + 1)
                          : add_scope(survey, call->scope, call->inlined_at, depth + 1);
    const uint32_t key[] = {description, inlined_at};
    name_entry *entry =
        name_map_entry(&survey->scope_numbers, survey->arena, arena_copy(survey->arena, key, sizeof key), sizeof key);
    if (entry->value == NONE) {
        entry->value = survey->result.scopes.count;
        PUSH(survey->arena, survey->result.scopes,
             (debug_scope){.description = description, .inlined_at = inlined_at, .parent = parent});
    }
    return entry->value;
}

static void cover(debug_survey *survey, uint32_t number, debug_range range)
{
    for (; number != NONE && range.start < range.end; number = survey->result.scopes.items[number].parent) {
        debug_scope *scope = &survey->result.scopes.items[number];
        if (scope->ranges.count && LAST(scope->ranges).end == range.start)
            LAST(scope->ranges).end = range.end;
        else
            PUSH(survey->arena, scope->ranges, range);
    }
}

void debug_find_scopes(debug_survey *survey)
{
    PUSH(survey->arena, survey->result.scopes,
         (debug_scope){.description = survey->source->subprogram, .inlined_at = NONE, .parent = NONE});
    ir_location current = {.scope = NONE, .inlined_at = NONE};
    uint32_t scope = 0;
    uint32_t start = 0;
    for (uint32_t i = 0; i < survey->steps.count; i++) {
        uint32_t index = survey->steps.items[i].location;
        const ir_location *location = index ? &survey->source->locations.items[index] : &current;
        if (location->scope != current.scope || location->inlined_at != current.inlined_at) {
            cover(survey, scope, (debug_range){start, i});
            current = *location;
            scope = add_scope(survey, current.scope, current.inlined_at, 0);
            start = i;
        }
    }
    cover(survey, scope, (debug_range){start, survey->steps.count});
}
