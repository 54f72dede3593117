/* Lists the instructions of a finished function with their source locations, and makes its rows of the line table. */
#include "debug/survey.h"
#include "mach/compressed.h"
#include "mach/effects.h"

enum { ASSEMBLY_SIZE = 4 };

static void list_steps(debug_survey *survey)
{
    const mach_function *machine = survey->machine;
    uint32_t offset = 0;
    bool is_labelled = false;
    survey->block_steps = arena_indices(survey->arena, machine->blocks.count);
    RESERVE(survey->arena, survey->steps, machine->code.insns.count + 1);
    FOR_EACH (const mach_insn, insn, machine->code.insns) {
        if (insn->op == MACH_LABEL) {
            survey->block_steps[mach_reference_index(insn->reference)] = survey->steps.count;
            is_labelled = true;
        }
        if (mach_is_pseudo(insn) && !debug_is_anchored(machine, insn)) {
            offset += mach_size_at(insn, offset);
            continue;
        }
        PUSH(survey->arena, survey->steps,
             (debug_step){insn, offset, mach_source_location(survey->trail, insn), is_labelled});
        is_labelled = false;
        offset += mach_is_pseudo(insn) ? ASSEMBLY_SIZE : isa_size(insn->op);
        if (mach_is_pseudo(insn))
            PUSH(survey->arena, survey->result.anchors, offset);
    }
    survey->steps.items[survey->steps.count].offset = survey->result.size = offset;
}

/* A delay slot counts as part of its branch, since a debugger looks there for the line of a call.  Other steps without
 * a line take that of the step before them, or at a label of the one after.  Only the prologue stays without. */
static void spread_locations(const debug_survey *survey)
{
    debug_step *steps = survey->steps.items;
    uint32_t count = survey->steps.count;
    for (uint32_t i = 0; i < count; i++) {
        if (i && mach_row_has(steps[i - 1].insn, ISA_DELAY_SLOT))
            steps[i].location = steps[i - 1].location;
        else if (steps[i].location && !survey->source->locations.items[steps[i].location].line)
            steps[i].location = 0;
    }
    uint32_t prologue = 0;
    while (prologue < count && !steps[prologue].location)
        prologue++;
    for (uint32_t i = count, following = 0; i-- > prologue;) {
        following = steps[i].location ? steps[i].location : following;
        if (steps[i].is_labelled) {
            steps[i].location = following;
            following = 0;
        }
    }
    for (uint32_t i = 1; i < count; i++)
        steps[i].location = steps[i].location ? steps[i].location : steps[i - 1].location;
}

static void list_rows(debug_survey *survey, const ir_description *subprogram)
{
    debug_row last = {
        0, subprogram->file, subprogram->scope_line ? subprogram->scope_line : subprogram->line, 0, true, false};
    bool is_in_prologue = true;
    PUSH(survey->arena, survey->result.rows, last);
    FOR_EACH (const debug_step, step, survey->steps) {
        if (!step->location)
            continue;
        const ir_location *location = &survey->source->locations.items[step->location];
        const ir_description *scope = ir_description_at(survey->info, location->scope);
        debug_row row = {step->offset,  scope ? scope->file : last.file, location->line, location->column, true,
                         is_in_prologue};
        row.is_statement = row.line != last.line || row.file != last.file || is_in_prologue;
        if (row.is_statement || row.column != last.column)
            PUSH(survey->arena, survey->result.rows, last = row);
        is_in_prologue = false;
    }
}

static void measure(const debug_survey *survey, debug_range *range)
{
    *range = (debug_range){survey->steps.items[range->start].offset, survey->steps.items[range->end].offset};
}

static const debug_function *keep(arena *kept, const debug_survey *survey)
{
    debug_function *result = arena_copy(kept, &survey->result, sizeof *result);
    COPY_INTO(kept, result->anchors);
    COPY_INTO(kept, result->rows);
    COPY_INTO(kept, result->scopes);
    COPY_INTO(kept, result->variables);
    COPY_INTO(kept, result->spans);
    result->expressions = arena_copy(kept, survey->expressions.data, survey->expressions.size);
    FOR_EACH (debug_span, span, result->spans)
        measure(survey, &span->range);
    FOR_EACH (debug_scope, scope, result->scopes) {
        COPY_INTO(kept, scope->ranges);
        FOR_EACH (debug_range, range, scope->ranges)
            measure(survey, range);
    }
    return result;
}

const debug_function *debug_describe(arena *kept, const ir_module *module, const mach_function *function)
{
    const ir_function *source = ir_symbol_at(module, function->symbol)->function;
    if (!function->trail || ir_metadata_kind_of(&module->debug, source->subprogram) != METADATA_SUBPROGRAM)
        return NULL;
    debug_survey survey = {.arena = function->arena,
                           .info = &module->debug,
                           .source = source,
                           .machine = function,
                           .trail = function->trail,
                           .expressions = {.arena = function->arena}};
    list_steps(&survey);
    if (!survey.steps.count)
        return NULL;
    spread_locations(&survey);
    list_rows(&survey, ir_description_at(survey.info, source->subprogram));
    debug_find_scopes(&survey);
    debug_follow_values(&survey);
    debug_place_variables(&survey);
    return keep(kept, &survey);
}
