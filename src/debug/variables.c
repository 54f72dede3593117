/* Makes the location list of each source variable.
 *
 * An instruction's source location identifies the point in the IR that it came from.  The binding that reaches that
 * point is taken to hold at the instruction, however the code was reordered.  So a debugger shows the values that
 * belong to the line that it shows.  Each fragment of a variable is followed separately. */
#include "base/sort.h"
#include "debug/survey.h"

enum { MOST_TRACKS = 16 };
/* Work is counted in blocks and steps visited.  Variables past the budget are reported as optimised out. */
enum { BASE_BUDGET = 1 << 22, BUDGET_PER_STEP = 400 };

#define UNREACHED NONE
#define CONFLICT (NONE - 1)

typedef struct point {
    uint32_t block;
    uint32_t bindings; /* how many of the function's come before it */
} point;

typedef struct track {
    debug_fragment fragment;
    index_vector bindings; /* all that overlap it */
    uint32_t *entries;     /* by block: the binding on entry */
} track;

typedef struct instance {
    debug_variable variable;
    index_vector bindings;
} instance;

typedef struct placer {
    debug_survey *survey;
    arena *arena;
    const ir_function *source;
    point *points; /* by location */
    VECTOR(instance) instances;
    name_map instance_numbers;
    int64_t budget;
    index_vector pending;

    uint64_t size; /* of the variable at hand, in bits */
    track tracks[MOST_TRACKS];
    uint32_t track_count;
} placer;

static void find_points(placer *self)
{
    const ir_function *source = self->source;
    const ir_binding *bindings = source->bindings.items;
    self->points = NEW_ARRAY(self->arena, point, (size_t)source->locations.count + 1);
    uint32_t passed = 0;
    for (uint32_t block = 0; block < source->blocks.count; block++) {
        ir_value previous = NONE;
        FOR_EACH_NODE (value, source, block) {
            while (passed < source->bindings.count && bindings[passed].block == block &&
                   bindings[passed].after == previous)
                passed++;
            uint32_t location = ir_node_at(source, value)->location;
            if (location)
                self->points[location] = (point){block, passed};
            previous = value;
        }
    }
    /* The prologue has what the first line has. */
    if (source->locations.count > 1 && self->points[1].block == 0)
        self->points[0] = self->points[1];
}

static instance *instance_of(placer *self, uint32_t description, uint32_t inlined_at)
{
    const ir_debug_info *info = self->survey->info;
    if (ir_metadata_kind_of(info, description) != METADATA_LOCAL)
        return NULL;
    const uint32_t key[] = {description,
                            debug_scope_of(self->survey, ir_description_at(info, description)->scope, inlined_at)};
    if (key[1] == NONE)
        return NULL;
    name_entry *entry = name_map_entry(&self->instance_numbers, self->arena, (const char *)key, sizeof key);
    if (entry->value == NONE) {
        entry->name = arena_copy(self->arena, key, sizeof key);
        entry->value = self->instances.count;
        PUSH(self->arena, self->instances, (instance){.variable = {.scope = key[1], .description = description}});
    }
    return &self->instances.items[entry->value];
}

static void find_instances(placer *self)
{
    const ir_debug_info *info = self->survey->info;
    ir_metadata retained =
        ir_metadata_as(info, ir_description_at(info, self->source->subprogram)->elements, METADATA_TUPLE);
    for (uint32_t i = 0; i < retained.count; i++)
        instance_of(self, retained.items[i], NONE);
    for (uint32_t i = 0; i < self->source->bindings.count; i++) {
        const ir_binding *binding = &self->source->bindings.items[i];
        instance *found = instance_of(self, binding->variable, binding->inlined_at);
        if (found)
            PUSH(self->arena, found->bindings, i);
    }
}

static debug_fragment fragment_of(const placer *self, uint32_t binding)
{
    return debug_fragment_of(self->survey, &self->source->bindings.items[binding], self->size);
}

static bool is_same_fragment(debug_fragment one, debug_fragment other)
{
    return one.offset == other.offset && one.size == other.size;
}

static bool contains(debug_fragment outer, debug_fragment inner)
{
    return inner.offset >= outer.offset && inner.offset - outer.offset + inner.size <= outer.size;
}

static bool is_address(const placer *self, uint32_t binding)
{
    return self->source->bindings.items[binding].kind == BINDING_ADDRESS;
}

/* An address holds for all of a variable's life, and memory is ahead of any value that was bound, since stores through
 * pointers have no bindings.  This drops what else is said of the bytes that have an address, except that they
 * are out of date. */
static void prefer_addresses(const placer *self, instance *instance)
{
    debug_fragment homes[MOST_TRACKS];
    uint32_t count = 0;
    FOR_EACH (const uint32_t, binding, instance->bindings) {
        if (!is_address(self, *binding))
            continue;
        debug_fragment own = fragment_of(self, *binding);
        uint32_t place = 0;
        while (place < count && !contains(homes[place], own) && !contains(own, homes[place]))
            place++;
        if (place == count && count < MOST_TRACKS)
            homes[count++] = own;
        else if (place < count && contains(own, homes[place]))
            homes[place] = own;
    }
    uint32_t kept = 0;
    FOR_EACH (const uint32_t, binding, instance->bindings) {
        debug_fragment own = fragment_of(self, *binding);
        bool is_hidden = false;
        for (uint32_t i = 0; i < count; i++)
            is_hidden |= contains(homes[i], own) && !(is_address(self, *binding) && is_same_fragment(homes[i], own));
        if (!is_hidden || self->source->bindings.items[*binding].kind == BINDING_STALE)
            instance->bindings.items[kept++] = *binding;
    }
    instance->bindings.count = kept;
}

/* Keeps the tracks in order of offset. */
static void add_track(placer *self, debug_fragment fragment)
{
    if (self->track_count == MOST_TRACKS || (fragment.offset | fragment.size) % 8 || fragment.offset > self->size ||
        fragment.size > self->size - fragment.offset)
        return;
    for (uint32_t i = 0; i < self->track_count; i++) {
        if (is_same_fragment(self->tracks[i].fragment, fragment))
            return;
    }
    uint32_t place = self->track_count++;
    for (; place && self->tracks[place - 1].fragment.offset > fragment.offset; place--)
        self->tracks[place].fragment = self->tracks[place - 1].fragment;
    self->tracks[place].fragment = fragment;
}

static uint32_t binding_at(const placer *self, const track *track, point at)
{
    if (track->bindings.count == 1)
        return track->bindings.items[0];
    const ir_binding *all = self->source->bindings.items;
    uint32_t low = 0;
    for (uint32_t high = track->bindings.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (track->bindings.items[middle] < at.bindings && all[track->bindings.items[middle]].block <= at.block)
            low = middle + 1;
        else
            high = middle;
    }
    return low && all[track->bindings.items[low - 1]].block == at.block ? track->bindings.items[low - 1]
                                                                        : track->entries[at.block];
}

static bool agree(const placer *self, uint32_t one, uint32_t other)
{
    if (one == other || one == CONFLICT || other == CONFLICT)
        return one == other;
    const ir_binding *a = &self->source->bindings.items[one];
    const ir_binding *b = &self->source->bindings.items[other];
    ir_metadata first = ir_metadata_as(self->survey->info, a->expression, METADATA_EXPRESSION);
    ir_metadata second = ir_metadata_as(self->survey->info, b->expression, METADATA_EXPRESSION);
    return a->kind == b->kind && (a->kind == BINDING_CONSTANT ? a->constant == b->constant : a->value == b->value) &&
           first.count == second.count &&
           (!first.count || memcmp(first.operations, second.operations, first.count * sizeof(uint64_t)) == 0);
}

/* A path on which the variable has no value yet does not spoil what other paths bring. */
static void spread(placer *self, track *track)
{
    const ir_function *source = self->source;
    if (!track->entries)
        track->entries = NEW_UNSET(self->arena, uint32_t, source->blocks.count);
    memset(track->entries, 0xff, source->blocks.count * sizeof *track->entries);
    self->budget -= source->blocks.count / 16;
    FOR_EACH (const uint32_t, binding, track->bindings)
        PUSH(self->arena, self->pending, source->bindings.items[*binding].block);
    while (self->pending.count) {
        uint32_t block = POP(self->pending);
        uint32_t leaving = binding_at(self, track, (point){block, NONE});
        self->budget -= source->blocks.items[block].successor_count;
        for (uint32_t i = 0; i < source->blocks.items[block].successor_count; i++) {
            uint32_t successor = ir_successors(source, block)[i];
            uint32_t *entry = &track->entries[successor];
            if (*entry == UNREACHED || (*entry != CONFLICT && !agree(self, *entry, leaving))) {
                *entry = *entry == UNREACHED ? leaving : CONFLICT;
                PUSH(self->arena, self->pending, successor);
            }
        }
    }
}

static void lay_tracks(placer *self, const instance *instance)
{
    self->track_count = 0;
    FOR_EACH (const uint32_t, binding, instance->bindings)
        add_track(self, fragment_of(self, *binding));
    for (track *track = self->tracks; track < self->tracks + self->track_count; track++) {
        track->bindings.count = 0;
        FOR_EACH (const uint32_t, binding, instance->bindings) {
            debug_fragment other = fragment_of(self, *binding);
            if (is_same_fragment(other, track->fragment) ||
                (other.offset < track->fragment.offset + track->fragment.size &&
                 track->fragment.offset < other.offset + other.size))
                PUSH(self->arena, track->bindings, *binding);
        }
        if (track->bindings.count > 1)
            spread(self, track);
    }
}

/* Appends the variable's expression at a step, which is empty if nothing is known.  Returns until when it holds, as
 * long as the bindings stay the same. */
static uint32_t put_variable(const placer *self, const uint32_t *bindings, uint32_t step)
{
    buffer *out = &self->survey->expressions;
    uint32_t until = NONE;
    uint64_t described = 0;
    for (uint32_t i = 0; i < self->track_count; i++) {
        debug_fragment fragment = self->tracks[i].fragment;
        if (bindings[i] >= CONFLICT || fragment.offset < described ||
            !is_same_fragment(fragment, fragment_of(self, bindings[i])))
            continue;
        size_t start = out->size;
        if (fragment.offset > described)
            debug_put_piece(out, (fragment.offset - described) / 8);
        if (debug_put_location(self->survey, bindings[i], fragment.size / 8, fragment.size < self->size, step, &until))
            described = fragment.offset + fragment.size;
        else
            out->size = start;
    }
    if (described && described < self->size)
        debug_put_piece(out, (self->size - described) / 8);
    return until;
}

/* Returns the end of the span, which starts at `range.start` and ends within the range. */
static uint32_t add_span(placer *self, debug_variable *variable, debug_range range)
{
    debug_survey *survey = self->survey;
    point at = self->points[survey->steps.items[range.start].location];
    uint32_t bindings[MOST_TRACKS];
    bool may_change = false;
    for (uint32_t i = 0; i < self->track_count; i++) {
        bindings[i] = binding_at(self, &self->tracks[i], at);
        may_change |= self->tracks[i].bindings.count > 1;
    }
    debug_span span = {.range = range, .start = (uint32_t)survey->expressions.size};
    uint32_t until = put_variable(self, bindings, range.start);
    span.length = (uint32_t)survey->expressions.size - span.start;
    until = MIN(until, range.end);

    span.range.end = may_change ? range.start + 1 : until;
    for (; span.range.end < until; span.range.end++, self->budget--) {
        point next = self->points[survey->steps.items[span.range.end].location];
        uint32_t same = next.block == at.block && next.bindings == at.bindings ? self->track_count : 0;
        while (same < self->track_count && binding_at(self, &self->tracks[same], next) == bindings[same])
            same++;
        if (same < self->track_count)
            break;
        at = next;
    }
    self->budget -= self->track_count;

    debug_span *last = variable->span_count ? &LAST(survey->result.spans) : NULL;
    const uint8_t *bytes = survey->expressions.data;
    if (last && last->length == span.length && memcmp(bytes + last->start, bytes + span.start, span.length) == 0) {
        survey->expressions.size = span.start;
        span.start = last->start;
    }
    if (last && last->start == span.start && last->range.end == span.range.start) {
        last->range.end = span.range.end;
    } else if (span.length && span.length <= UINT16_MAX) {
        PUSH(self->arena, survey->result.spans, span);
        variable->span_count++;
    }
    return span.range.end;
}

/* Whether every range of the scope is one span, and all have the same expression. */
static bool is_fixed(const debug_function *function, const debug_variable *variable)
{
    const debug_scope *scope = &function->scopes.items[variable->scope];
    if (variable->span_count != scope->ranges.count)
        return false;
    const debug_span *spans = function->spans.items + variable->first_span;
    for (uint32_t i = 0; i < variable->span_count; i++) {
        if (spans[i].start != spans[0].start ||
            memcmp(&spans[i].range, &scope->ranges.items[i], sizeof(debug_range)) != 0)
            return false;
    }
    return true;
}

static void place(placer *self, instance *instance)
{
    debug_survey *survey = self->survey;
    debug_variable *variable = &instance->variable;
    const ir_description *type =
        ir_underlying_type(survey->info, ir_description_at(survey->info, variable->description)->type);
    bool is_derived = type && type->tag != DW_TAG_array_type && type->tag != DW_TAG_structure_type;
    self->size = !type ? 0 : !type->size && is_derived ? 8 * target_pointer_size(survey->machine->target) : type->size;
    variable->first_span = survey->result.spans.count;
    prefer_addresses(self, instance);
    if (!instance->bindings.count || (self->budget < 0 && instance->bindings.count > 1))
        return;
    lay_tracks(self, instance);
    FOR_EACH (const debug_range, range, survey->result.scopes.items[variable->scope].ranges) {
        for (uint32_t step = range->start; step < range->end;)
            step = add_span(self, variable, (debug_range){step, range->end});
    }
    variable->is_fixed = variable->span_count && is_fixed(&survey->result, variable);
    if (variable->is_fixed) {
        variable->span_count = 1;
        survey->result.spans.count = variable->first_span + 1;
    }
}

/* Sorts by scope, and within one puts the parameters first. */
static void list_variables(const placer *self)
{
    debug_survey *survey = self->survey;
    uint32_t count = self->instances.count;
    uint64_t *by_argument = NEW_UNSET(self->arena, uint64_t, count);
    uint64_t *by_scope = NEW_UNSET(self->arena, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t argument = ir_description_at(survey->info, self->instances.items[i].variable.description)->argument;
        by_argument[i] = (uint64_t)(argument - 1) << 32 | i;
    }
    sort_keys(self->arena, by_argument, count);
    for (uint32_t i = 0; i < count; i++)
        by_scope[i] = (uint64_t)self->instances.items[(uint32_t)by_argument[i]].variable.scope << 32 | i;
    sort_keys(self->arena, by_scope, count);
    for (uint32_t i = 0; i < count; i++)
        PUSH(self->arena, survey->result.variables,
             self->instances.items[(uint32_t)by_argument[(uint32_t)by_scope[i]]].variable);
}

void debug_place_variables(debug_survey *survey)
{
    placer self = {.survey = survey,
                   .arena = survey->arena,
                   .source = survey->source,
                   .budget = BASE_BUDGET + (int64_t)BUDGET_PER_STEP * survey->steps.count};
    find_points(&self);
    find_instances(&self);
    FOR_EACH (instance, instance, self.instances)
        place(&self, instance);
    list_variables(&self);
}
