/* Lowers a switch.  Its cases are grouped into clusters, each of which is a range, a jump table or a set of bit tests,
 * and a binary search then selects the cluster. */
#include "base/sort.h"
#include "lower/flow.h"

enum {
    FEWEST_TABLE_CASES = 5,
    FEWEST_SMALL_TABLE_CASES = 8,
    /* Entries of a table for each of its cases. */
    SPARSEST_TABLE = 8,
    SPARSEST_SMALL_TABLE = 2,
    /* Its entries must reach past its end, even if each then needs a long jump there. */
    LONGEST_TABLE_IN_CODE = 512,
    MOST_BIT_TESTS = 3,
    LONGEST_CHAIN = 3,
    LONGEST_SMALL_CHAIN = 9,
};

typedef struct case_range {
    int64_t low, high;
    uint32_t to;
    float weight;
} case_range;

typedef struct cluster {
    flow_ending kind; /* END_RANGE, END_BITS or END_TABLE */
    const case_range *ranges;
    uint32_t count;
    float weight;
} cluster;

typedef struct bounds {
    int64_t low, high;
} bounds;

typedef struct switcher {
    flow *flow;
    flow_block origin;
    uint32_t fallback;
    float fallback_weight; /* for each cluster */
    bool has_fallback;
} switcher;

static uint64_t extent_of(const case_range *ranges, uint32_t count)
{
    return (uint64_t)ranges[count - 1].high - (uint64_t)ranges[0].low;
}

static uint32_t add_test_block(switcher *self)
{
    uint32_t block = flow_add_block(self->flow, self->origin.source);
    self->flow->blocks.items[block].is_guessed = self->origin.is_guessed;
    return block;
}

static void end_with_test(switcher *self, uint32_t block, flow_block test, const cfg_exit *exits, uint32_t count)
{
    flow_block *ended = &self->flow->blocks.items[block];
    ended->value = self->origin.value;
    ended->low = test.low;
    ended->extent = test.extent;
    flow_end(self->flow, block, test.ending, exits, count);
}

static void end_with_table(switcher *self, uint32_t block, const cluster *cluster, int64_t low)
{
    flow *flow = self->flow;
    uint32_t count = (uint32_t)(cluster->ranges[cluster->count - 1].high - low) + 1;
    mach_table table = {.block = block, .count = count, .exits = NEW_UNSET(flow->machine->arena, uint32_t, count)};
    const target *target = flow->machine->target;
    table.is_in_code = target->encoding == ENCODING_MIPS16 && !target->hides_code && count <= LONGEST_TABLE_IN_CODE;
    cfg_exit *exits = NEW_UNSET(flow->arena, cfg_exit, cluster->count + 1);
    uint32_t exit_count = 0;
    if (!flow->table_exits)
        flow->table_exits = arena_indices(flow->arena, flow_body(flow->source->blocks.count));
    const case_range *range = cluster->ranges;
    for (uint32_t entry = 0; entry < count; entry++) {
        range += low + entry > range->high;
        bool is_gap = low + entry < range->low;
        uint32_t to = is_gap && self->has_fallback ? self->fallback : range->to;
        if (flow->table_exits[to] == NONE) {
            flow->table_exits[to] = exit_count;
            exits[exit_count++] = (cfg_exit){to, is_gap ? self->fallback_weight : 0};
        }
        table.exits[entry] = flow->table_exits[to];
        exits[table.exits[entry]].weight += low + entry == range->low ? range->weight : 0;
    }
    for (uint32_t i = 0; i < exit_count; i++)
        flow->table_exits[exits[i].to] = NONE;
    flow_block test = {
        .ending = exit_count > 1 ? END_TABLE : END_JUMP, .low = low, .extent = flow->machine->tables.count};
    if (exit_count > 1)
        PUSH(flow->machine->arena, flow->machine->tables, table);
    end_with_test(self, block, test, exits, exit_count);
}

static void end_with_bit_tests(switcher *self, uint32_t block, const cluster *cluster, int64_t low)
{
    uint64_t untested = low_mask(cluster->count);
    float rest = cluster->weight + self->fallback_weight;
    while (untested) {
        cfg_exit hit = {cluster->ranges[trailing_zeros(untested)].to, 0};
        uint64_t mask = 0;
        FOR_EACH_BIT (i, untested) {
            const case_range *range = &cluster->ranges[i];
            if (range->to == hit.to) {
                mask |= low_mask((unsigned)extent_of(range, 1) + 1) << (range->low - low);
                hit.weight += range->weight;
                untested ^= BIT(i);
            }
        }
        rest -= hit.weight;
        uint32_t next = untested ? add_test_block(self) : self->has_fallback ? self->fallback : hit.to;
        end_with_test(self, block, (flow_block){.ending = END_BITS, .low = low, .extent = mask},
                      (const cfg_exit[]){hit, {next, MAX(rest, self->fallback_weight)}}, 2);
        block = next;
    }
}

/* Ends `block` with the test of one cluster, for a value within `known`. */
static void test_cluster(switcher *self, uint32_t block, const cluster *cluster, bounds known, cfg_exit miss)
{
    /* A few more entries at the start of a table cost less than the subtraction that they save. */
    enum { SPARE_ENTRIES = 2 };
    int64_t low = cluster->ranges[0].low;
    int64_t high = cluster->ranges[cluster->count - 1].high;
    int64_t word_bits = 8 * (int64_t)target_word_size(self->flow->machine->target);
    bool is_sure = miss.to == NONE || (known.low >= low && known.high <= high);
    if (miss.to == self->fallback && low > 0 &&
        (cluster->kind == END_TABLE ? low <= SPARE_ENTRIES : cluster->kind == END_BITS && high < word_bits))
        low = 0;
    uint32_t inside = cluster->kind == END_RANGE ? cluster->ranges[0].to : is_sure ? block : add_test_block(self);
    cfg_exit hit = {inside, cluster->weight};
    flow_block test = {.ending = END_RANGE, .low = low, .extent = (uint64_t)high - (uint64_t)low};
    if (!is_sure)
        end_with_test(self, block, test, (const cfg_exit[]){hit, miss}, 2);
    else if (cluster->kind == END_RANGE)
        flow_end(self->flow, block, END_JUMP, &hit, 1);
    if (cluster->kind == END_TABLE)
        end_with_table(self, inside, cluster, low);
    else if (cluster->kind == END_BITS)
        end_with_bit_tests(self, inside, cluster, low);
}

static float weight_of(const switcher *self, const cluster *clusters, uint32_t count)
{
    float weight = 0;
    for (uint32_t i = 0; i < count; i++)
        weight += clusters[i].weight + self->fallback_weight;
    return weight;
}

static void search(switcher *self, uint32_t block, const cluster *clusters, uint32_t count, bounds known)
{
    if (count == 1) {
        cfg_exit miss = {self->has_fallback ? self->fallback : NONE, self->fallback_weight};
        test_cluster(self, block, clusters, known, miss);
    } else if (count <= (self->flow->machine->optimises_size ? LONGEST_SMALL_CHAIN : LONGEST_CHAIN)) {
        cfg_exit miss = {add_test_block(self), weight_of(self, clusters + 1, count - 1)};
        test_cluster(self, block, clusters, known, miss);
        if (known.low >= clusters->ranges[0].low)
            known.low = clusters->ranges[clusters->count - 1].high + 1;
        search(self, miss.to, clusters + 1, count - 1, known);
    } else {
        uint32_t half = count / 2;
        int64_t pivot = clusters[half].ranges[0].low;
        cfg_exit exits[2];
        exits[0] = (cfg_exit){add_test_block(self), weight_of(self, clusters, half)};
        exits[1] = (cfg_exit){add_test_block(self), weight_of(self, clusters + half, count - half)};
        end_with_test(self, block, (flow_block){.ending = END_BELOW, .low = pivot}, exits, 2);
        search(self, exits[0].to, clusters, half, (bounds){known.low, pivot - 1});
        search(self, exits[1].to, clusters + half, count - half, (bounds){pivot, known.high});
    }
}

/* How many of the leading ranges are worth testing as bits; 0 if none are. */
static uint32_t count_bit_ranges(const switcher *self, const case_range *ranges, uint32_t count)
{
    static const uint8_t fewest_ranges[MOST_BIT_TESTS + 1] = {0, 3, 5, 7};
    uint64_t word_bits = 8 * (uint64_t)target_word_size(self->flow->machine->target);
    uint32_t destinations[MOST_BIT_TESTS];
    uint32_t distinct = 0;
    uint32_t best = 0;
    for (uint32_t i = 0; i < count && extent_of(ranges, i + 1) < word_bits; i++) {
        uint32_t place = 0;
        while (place < distinct && destinations[place] != ranges[i].to)
            place++;
        if (place == MOST_BIT_TESTS)
            break;
        destinations[place] = ranges[i].to;
        distinct += place == distinct;
        if (i + 1 >= fewest_ranges[distinct])
            best = i + 1;
    }
    return best;
}

static uint32_t count_table_ranges(const switcher *self, const case_range *ranges, uint32_t count)
{
    if (self->flow->forbids_tables)
        return 0;
    uint64_t sparsest = self->flow->machine->optimises_size ? SPARSEST_SMALL_TABLE : SPARSEST_TABLE;
    uint32_t taken = extent_of(ranges, count) < sparsest * count ? count : 1;
    while (taken < count && extent_of(ranges, taken + 1) < sparsest * (taken + 1))
        taken++;
    return taken >= (self->flow->machine->optimises_size ? FEWEST_SMALL_TABLE_CASES : FEWEST_TABLE_CASES) ? taken : 0;
}

static uint32_t find_clusters(const switcher *self, const case_range *ranges, uint32_t count, cluster *clusters)
{
    uint32_t cluster_count = 0;
    while (count) {
        uint32_t in_table = count_table_ranges(self, ranges, count);
        uint32_t in_bits = count_bit_ranges(self, ranges, count);
        cluster found = {in_table > in_bits ? END_TABLE
                         : in_bits          ? END_BITS
                                            : END_RANGE,
                         ranges, MAX(MAX(in_table, in_bits), 1), 0};
        for (uint32_t i = 0; i < found.count; i++)
            found.weight += ranges[i].weight;
        clusters[cluster_count++] = found;
        ranges += found.count;
        count -= found.count;
    }
    return cluster_count;
}

static float successor_weight(const switcher *self, uint32_t index)
{
    const ir_function *source = self->flow->source;
    uint32_t weights = source->blocks.items[self->origin.source].weights;
    return weights == NONE ? 1 : (float)source->lists.items[weights + index] + 0.01F;
}

static int64_t case_value(const ir_function *source, const ir_node *node, uint32_t index)
{
    const ir_node *constant = ir_node_at(source, ir_list_of(source, node)[index]);
    unsigned width = type_width(constant->type);
    return width < 32 ? (int64_t)(constant->a & low_mask(width)) : ir_constant_of(constant);
}

/* Sorts by the low words and then, keeping that order, by the high ones.  Returns the cases' numbers in the low bits.
 */
static uint64_t *sort_cases(const flow *flow, const ir_node *node)
{
    uint64_t *by_low = NEW_UNSET(flow->arena, uint64_t, node->c);
    uint64_t *sorted = NEW_UNSET(flow->arena, uint64_t, node->c);
    for (uint32_t i = 0; i < node->c; i++)
        by_low[i] = (uint64_t)case_value(flow->source, node, i) << 32 | i;
    sort_keys(flow->arena, by_low, node->c);
    for (uint32_t i = 0; i < node->c; i++)
        sorted[i] = (((uint64_t)case_value(flow->source, node, (uint32_t)by_low[i]) ^ BIT(63)) & ~low_mask(32)) | i;
    sort_keys(flow->arena, sorted, node->c);
    for (uint32_t i = 0; i < node->c; i++)
        sorted[i] = by_low[(uint32_t)sorted[i]];
    return sorted;
}

static uint32_t find_ranges(const switcher *self, const ir_node *node, case_range *ranges)
{
    const ir_function *source = self->flow->source;
    const uint64_t *sorted = sort_cases(self->flow, node);
    uint32_t count = 0;
    for (uint32_t i = 0; i < node->c; i++) {
        uint32_t index = (uint32_t)sorted[i];
        int64_t value = case_value(source, node, index);
        uint32_t to = flow_body(ir_successors(source, self->origin.source)[index + 1]);
        if (to == self->fallback || (count && ranges[count - 1].high == value))
            continue;
        if (!count || ranges[count - 1].to != to || ranges[count - 1].high + 1 != value)
            ranges[count++] = (case_range){value, value, to, 0};
        ranges[count - 1].high = value;
        ranges[count - 1].weight += successor_weight(self, index + 1);
    }
    return count;
}

static void compare_one_by_one(switcher *self, uint32_t block, const ir_node *node)
{
    const ir_function *source = self->flow->source;
    for (uint32_t i = 0; i < node->c; i++) {
        cfg_exit hit = {flow_body(ir_successors(source, self->origin.source)[i + 1]), 1};
        cfg_exit miss = {add_test_block(self), (float)(node->c - i)};
        end_with_test(self, block, (flow_block){.ending = END_EQUAL, .low = ir_list_of(source, node)[i]},
                      (const cfg_exit[]){hit, miss}, 2);
        block = miss.to;
    }
    flow_end(self->flow, block, END_JUMP, &(cfg_exit){self->fallback, 1}, 1);
}

void flow_lower_switch(flow *flow, uint32_t block)
{
    const ir_function *source = flow->source;
    switcher self = {.flow = flow, .origin = flow->blocks.items[block]};
    const ir_node *node = ir_terminator(source, self.origin.source);
    uint32_t fallback = ir_successors(source, self.origin.source)[0];
    self.origin.value = node->a;
    self.origin.is_guessed = source->blocks.items[self.origin.source].weights == NONE;
    flow->blocks.items[block].is_guessed = self.origin.is_guessed;
    self.fallback = flow_body(fallback);
    self.has_fallback = ir_node_at(source, source->blocks.items[fallback].first)->op != IR_UNREACHABLE;

    unsigned width = type_width(ir_node_at(source, node->a)->type);
    if (width > 64) {
        compare_one_by_one(&self, block, node);
        return;
    }
    case_range *ranges = NEW_UNSET(flow->arena, case_range, node->c);
    cluster *clusters = NEW_UNSET(flow->arena, cluster, node->c);
    uint32_t count = find_clusters(&self, ranges, find_ranges(&self, node, ranges), clusters);
    if (!count) {
        flow_end(flow, block, END_JUMP, &(cfg_exit){self.fallback, 1}, 1);
        return;
    }
    self.fallback_weight = successor_weight(&self, 0) / (float)count;
    bounds known = {0, (int64_t)low_mask(width)};
    if (width >= 32)
        known = (bounds){sign_extend(BIT(width - 1), width), (int64_t)low_mask(width - 1)};
    search(&self, block, clusters, count, known);
}
