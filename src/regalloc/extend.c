/* Finds the live segments of the values that are live in more than one block.
 *
 * In SSA form it is enough to walk back from the uses to the definition, which takes time in proportion to the length
 * of the range (Brandner and others, "Computing liveness sets for SSA-form programs").  Values that are defined near
 * each other mostly cross the same blocks, so they are processed in groups of 64, with one bit for each. */
#include "regalloc/extend.h"

enum { GROUP_SIZE = 64 };

typedef struct block_life {
    uint64_t in, out, made;
} block_life;

typedef struct member {
    range *range;
    uint32_t operand; /* the last one that the segments so far do not cover */
    uint32_t end;     /* of the segment that is being made */
} member;

typedef struct value_group {
    allocator *self;
    block_life *lives;           /* by block, and one more */
    uint64_t *pending, *touched; /* sets of blocks */
    uint32_t first, last;        /* the bounds of those that are touched */
    member members[GROUP_SIZE];
    unsigned count;
} value_group;

static void enter(value_group *walk, uint32_t block, uint64_t values)
{
    block_life *life = &walk->lives[block];
    uint64_t added = values & ~(life->in | life->made);
    life->in |= added;
    walk->pending[block / 64] |= (uint64_t)(added != 0) << block % 64;
    walk->last = MAX(walk->last, block);
}

static void leave(value_group *walk, uint32_t block, uint64_t values)
{
    walk->lives[block].out |= values;
    enter(walk, block, values);
}

static void add_member(value_group *walk, range *own, const phi_reads *reads, uint32_t read)
{
    const allocator *self = walk->self;
    uint64_t value = BIT(walk->count);
    uint32_t home = self->block_of[own->definition];
    walk->members[walk->count++] = (member){own, own->operands, 0};
    walk->lives[home].made |= value;
    bitset_add(walk->touched, home);
    walk->first = MIN(walk->first, home);
    walk->last = MAX(walk->last, home);
    for (uint32_t operand = own->operands; operand != NONE; operand = self->next_operand[operand])
        enter(walk, self->block_of[operand / OPERANDS], value);
    for (; read != NONE; read = reads->list.items[read].next)
        leave(walk, reads->list.items[read].from, value);
}

/* Always takes the last pending block, so that only a loop makes it revisit a block. */
static void walk_back(value_group *walk)
{
    const cfg *graph = walk->self->graph;
    for (uint32_t word = walk->last / 64; walk->pending[word] || word > walk->first / 64;) {
        if (!walk->pending[word]) {
            word--;
            continue;
        }
        uint32_t block = 64 * word + 63 - leading_zeros(walk->pending[word]);
        walk->pending[word] ^= BIT(block % 64);
        bitset_add(walk->touched, block);
        for (uint32_t i = 0; i < graph->blocks[block].entry_count; i++) {
            uint32_t from = cfg_entry_edge(graph, block, i)->from;
            leave(walk, from, walk->lives[block].in);
            word = MAX(word, from / 64);
        }
    }
}

/* The operands are listed from the last to the first.  A phi that nothing reads has none. */
static uint32_t end_of_last_use(const allocator *self, member *own, uint32_t block)
{
    while (own->operand != NONE && own->operand / OPERANDS >= self->first_index[block + 1])
        own->operand = self->next_operand[own->operand];
    return own->operand == NONE ? own->range->first.start + 1 : operand_end(self, own->operand);
}

static void add_segments(value_group *walk, uint32_t block)
{
    allocator *self = walk->self;
    const block_life *life = &walk->lives[block];
    FOR_EACH_BIT (bit, (life->in | life->made) & ~(life->out & life[1].in)) {
        member *own = &walk->members[bit];
        own->end = life->out & BIT(bit) ? block_end(self, block) : end_of_last_use(self, own, block);
    }
    FOR_EACH_BIT (bit, block ? life->in & ~life[-1].out : 0) {
        segment *first = &walk->members[bit].range->first;
        PUSH(self->arena, self->segments, (segment){block_start(self, block), walk->members[bit].end, first->next});
        first->next = self->segments.count - 1;
    }
}

static void finish_group(value_group *walk)
{
    walk_back(walk);
    uint32_t previous = NONE;
    for (uint32_t word = walk->last / 64 + 1; word-- > walk->first / 64;) {
        while (walk->touched[word]) {
            uint32_t block = 64 * word + 63 - leading_zeros(walk->touched[word]);
            walk->touched[word] ^= BIT(block % 64);
            add_segments(walk, block);
            walk->lives[MIN(previous, walk->self->graph->block_count)] = (block_life){0};
            previous = block;
        }
    }
    walk->lives[previous] = (block_life){0};
    for (unsigned i = 0; i < walk->count; i++)
        walk->members[i].range->first.end = walk->members[i].end;
    walk->count = walk->last = 0;
    walk->first = NONE;
}

void extend_global_ranges(allocator *self, const phi_reads *reads)
{
    uint32_t blocks = self->graph->block_count;
    value_group walk;
    walk.self = self;
    walk.lives = NEW_ARRAY(self->arena, block_life, blocks + 1);
    walk.pending = NEW_ARRAY(self->arena, uint64_t, 2 * bitset_words(blocks));
    walk.touched = walk.pending + bitset_words(blocks);
    walk.count = walk.last = 0;
    walk.first = NONE;
    for (mach_register reg = FIRST_VIRTUAL; reg < self->virtual_end; reg++) {
        if (range_at(self, reg)->is_global)
            add_member(&walk, range_at(self, reg), reads, reads->firsts[reg]);
        if (walk.count == GROUP_SIZE)
            finish_group(&walk);
    }
    if (walk.count)
        finish_group(&walk);
}
