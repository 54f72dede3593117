/* Chooses the region of blocks in which a split range is kept in one register.
 *
 * The best region would be a minimum cut of the graph.  This file approximates it from two probabilities for each
 * block: that the value is already in the register on entry, and that it will be used before the register is next
 * needed for something else. */
#include "regalloc/split.h"

enum { SWEEPS = 2, USUAL_EDGES = 2 };

/* A block's first two edges in one direction, padded with zero weights so that summing over them needs no branch. */
typedef struct neighbours {
    uint32_t blocks[USUAL_EDGES];
    float shares[USUAL_EDGES];
    uint32_t count;
    float total; /* of the entries' weights */
} neighbours;

struct region_map {
    neighbours *exits, *entries; /* by block, as are the next three, which are reset after each range */
    float *needed;               /* at the entry */
    float *leaves_held;          /* 1 outside the range: what comes from another one is moved anyway */
    bool *enters_held;
    uint32_t *chosen; /* spans, at most one for a block */
};

static float entry_weight(const allocator *self, const cfg_edge *edge)
{
    return cfg_edge_frequency(self->graph, edge) + self->size_weight;
}

static void find_neighbours(const allocator *self, region_map *map, uint32_t block)
{
    const cfg *graph = self->graph;
    neighbours *exits = &map->exits[block];
    neighbours *entries = &map->entries[block];
    exits->count = graph->blocks[block].exit_count;
    entries->count = graph->blocks[block].entry_count;
    for (uint32_t i = 0; i < MIN(exits->count, USUAL_EDGES); i++) {
        exits->blocks[i] = cfg_exit_edge(graph, block, i)->to;
        exits->shares[i] = cfg_exit_edge(graph, block, i)->probability;
    }
    for (uint32_t i = 0; i < entries->count; i++)
        entries->total += entry_weight(self, cfg_entry_edge(graph, block, i));
    for (uint32_t i = 0; i < MIN(entries->count, USUAL_EDGES); i++) {
        entries->blocks[i] = cfg_entry_edge(graph, block, i)->from;
        entries->shares[i] = entry_weight(self, cfg_entry_edge(graph, block, i)) / entries->total;
    }
}

static region_map *make_map(const allocator *self)
{
    uint32_t count = self->graph->block_count;
    region_map *map = NEW(self->arena, region_map);
    *map = (region_map){.exits = NEW_ARRAY(self->arena, neighbours, count),
                        .entries = NEW_ARRAY(self->arena, neighbours, count),
                        .needed = NEW_ARRAY(self->arena, float, count),
                        .leaves_held = NEW_UNSET(self->arena, float, count),
                        .enters_held = NEW_ARRAY(self->arena, bool, count),
                        .chosen = NEW_UNSET(self->arena, uint32_t, count + 1)};
    for (uint32_t block = 0; block < count; block++) {
        find_neighbours(self, map, block);
        map->leaves_held[block] = 1;
    }
    return map;
}

static inline float first_shares(const neighbours *edges, const float *values)
{
    return edges->shares[0] * values[edges->blocks[0]] + edges->shares[1] * values[edges->blocks[1]];
}

static float need_after(const allocator *self, const region_map *map, uint32_t block)
{
    float needed = first_shares(&map->exits[block], map->needed);
    for (uint32_t i = USUAL_EDGES; RARELY(i < map->exits[block].count); i++) {
        const cfg_edge *edge = cfg_exit_edge(self->graph, block, i);
        needed += edge->probability * map->needed[edge->to];
    }
    return needed;
}

static float arrival(const allocator *self, const region_map *map, uint32_t block)
{
    const neighbours *entries = &map->entries[block];
    float rest = 0;
    for (uint32_t i = USUAL_EDGES; i < entries->count; i++) {
        const cfg_edge *edge = cfg_entry_edge(self->graph, block, i);
        rest += entry_weight(self, edge) * map->leaves_held[edge->from];
    }
    return first_shares(entries, map->leaves_held) + rest / entries->total;
}

/* No range enters the first block, which pads the exits. */
static bool is_held_after(const allocator *self, const region_map *map, uint32_t block)
{
    const neighbours *exits = &map->exits[block];
    bool is_held = map->enters_held[exits->blocks[0]] | map->enters_held[exits->blocks[1]];
    for (uint32_t i = USUAL_EDGES; RARELY(i < exits->count) && !is_held; i++)
        is_held = map->enters_held[cfg_exit_edge(self->graph, block, i)->to];
    return is_held;
}

static void find_reach(const splitter *split, span *span, register_set reg)
{
    const allocator *self = split->self;
    span->head = span->tail = span->busy & reg ? 0 : span->count;
    if (!(span->busy & reg))
        return;
    for (uint32_t from = span->start; span->has_entry && span->head < span->count; span->head++) {
        uint32_t to = operand_end(self, operand_of(split, span, span->head));
        if (busy_within(self, MIN(from, to), to) & reg)
            break;
        from = to;
    }
    for (uint32_t to = span->end; span->has_exit && span->head + span->tail < span->count; span->tail++) {
        uint32_t from = operand_start(operand_of(split, span, span->count - 1 - span->tail));
        if (busy_within(self, from, to) & reg)
            break;
        to = from;
    }
}

static bool passes_freely(const span *span, register_set reg)
{
    return !(span->busy & reg) & !span->count & span->has_exit;
}

/* Returns the number of sweeps that the estimates take: in a loop, the first one sees stale values. */
static unsigned estimate_need(const splitter *split, region_map *map, register_set reg)
{
    const allocator *self = split->self;
    uint32_t count = 0;
    uint32_t loops = 0;
    FOR_EACH (span, span, self->spans) {
        span->head = span->tail = 0;
        if (span->count) {
            find_reach(split, span, reg);
            map->needed[span->block] += (float)(span->has_entry && span->head);
        }
        /* A span that has the exit is the block's last. */
        map->leaves_held[span->block] = (float)(!span->has_exit | (span->tail > 0) | !(span->busy & reg));
        map->chosen[count] = span->block;
        count += passes_freely(span, reg);
        loops |= self->graph->blocks[span->block].loop;
    }
    unsigned sweeps = loops ? SWEEPS : 1;
    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        for (uint32_t i = count; i--;)
            map->needed[map->chosen[i]] = need_after(self, map, map->chosen[i]);
    }
    return sweeps;
}

static void choose_entries(const allocator *self, region_map *map, register_set reg, unsigned sweeps)
{
    const float sure = 0.95F;
    const span *spans = self->spans.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->spans.count; i++) {
        map->chosen[count] = i;
        count += spans[i].has_entry & (map->needed[spans[i].block] > 0);
    }
    for (unsigned sweep = 0; sweep < sweeps; sweep++) {
        for (uint32_t i = 0; i < count; i++) {
            const span *own = &spans[map->chosen[i]];
            float arrives = arrival(self, map, own->block);
            map->enters_held[own->block] = (arrives > sure) | (arrives + map->needed[own->block] / 2 > 1);
            float leaves[] = {map->leaves_held[own->block], arrives};
            map->leaves_held[own->block] = leaves[passes_freely(own, reg)];
        }
    }
    while (count--) {
        const span *own = &spans[map->chosen[count]];
        map->enters_held[own->block] &= (own->head > 0) | is_held_after(self, map, own->block);
    }
}

static void take_span(const splitter *split, const region_map *map, span *span, unsigned reg)
{
    allocator *self = split->self;
    bool enters_held = span->has_entry && map->enters_held[span->block];
    bool leaves_held = span->has_exit && span->tail && is_held_after(self, map, span->block);
    if (!(span->busy & BIT(reg)) && (enters_held || leaves_held)) {
        uint32_t start = enters_held ? span->start : operand_start(operand_of(split, span, 0));
        uint32_t end = leaves_held ? span->end : operand_end(self, operand_of(split, span, span->count - 1));
        hold(split, span, start, end, reg);
        span->count = 0;
        return;
    }
    if (leaves_held) {
        span->count -= span->tail;
        hold(split, span, operand_start(operand_of(split, span, span->count)), span->end, reg);
    }
    if (enters_held) {
        hold(split, span, span->start, operand_end(self, operand_of(split, span, span->head - 1)), reg);
        span->first += span->head;
        span->count -= span->head;
    }
}

/* Consecutive blocks that the range only passes through share one interval. */
static void take_region(const splitter *split, const region_map *map, unsigned reg)
{
    const allocator *self = split->self;
    for (span *own = self->spans.items, *end = own + self->spans.count; own < end; own++) {
        if (own->count) {
            take_span(split, map, own, reg);
        } else if (map->enters_held[own->block] && own->has_entry) {
            uint32_t start = own->start;
            while (own + 1 < end && own[1].start == own->end && !own[1].count && map->enters_held[own[1].block])
                own++;
            hold(split, own, start, own->end, reg);
        }
    }
}

void give_region(const splitter *split, unsigned reg)
{
    allocator *self = split->self;
    region_map *map = self->region_map = self->region_map ? self->region_map : make_map(self);
    choose_entries(self, map, BIT(reg), estimate_need(split, map, BIT(reg)));
    take_region(split, map, reg);
    FOR_EACH (const span, span, self->spans) {
        map->needed[span->block] = 0;
        map->leaves_held[span->block] = 1;
        map->enters_held[span->block] = false;
    }
}
