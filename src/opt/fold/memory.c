/* Forwarding of loads, on a form of memory SSA that is built as the sweep goes (after Novillo).
 *
 * Each write makes a new state of memory, which names the one before it, and so does each block where different states
 * meet.  A load walks back through the states, within a budget, until each path has reached a store or an earlier load
 * that supplies its value.  Different values are joined by a phi.  The body of a loop has not been copied when its head
 * is, so the walk asks the old function what the loop writes. */
#include "opt/fold/folder.h"

enum { LONGEST_WALK = 100, MOST_PHI_INPUTS = 8, LONGEST_REGISTER_WALK = 256 };

typedef enum state_kind { STATE_UNKNOWN, STATE_WRITE, STATE_MERGE, STATE_LOOP } state_kind;

/* A value that holds the wanted bytes, from its byte `skipped` in memory on. */
typedef struct supply {
    ir_value value; /* NONE if there is none */
    uint32_t skipped;
} supply;

typedef struct memory_state {
    state_kind kind;
    uint32_t previous;
    uint32_t of_registers; /* the earliest state since which no call can have written a global register variable */
    union {
        memory_effect write;
        uint32_t loop;
        struct {
            const memory_entry *entries;
            uint32_t count, block, scope;
            uint32_t walk; /* the last that came by, and what it found */
            supply found;
        };
    };
} memory_state;

typedef struct known_load {
    ir_value value;
    uint32_t state, scope;
    uint32_t previous; /* of the same address */
} known_load;

typedef struct memory_history {
    VECTOR(memory_state) states;
    VECTOR(known_load) loads;
    uint32_t walk_count;
    uint32_t register_states; /* how many of the states have their `of_registers` */
    /* What the old function's loops write, by the loops' places in their tree.  NULL until it is needed. */
    uint32_t *first_write;
    memory_effect *writes;
} memory_history;

typedef struct walk {
    folder *folder;
    memory_span span;
    type_id type;
    known_load known; /* the value is NONE if there is none */
    unsigned budget;
} walk;

static const supply nothing = {NONE, 0};

static void add_state(folder *self, memory_state state)
{
    state.previous = self->memory;
    self->memory = self->history->states.count;
    PUSH(self->arena, self->history->states, state);
}

void fold_start_memory(folder *self)
{
    self->history = NEW(self->arena, memory_history);
    /* State 0 is kept for the nodes that read no memory. */
    add_state(self, (memory_state){.kind = STATE_UNKNOWN});
    add_state(self, (memory_state){.kind = STATE_UNKNOWN});
}

void fold_merge_memory(folder *self, const memory_entry *entries, uint32_t count)
{
    bool differ = false;
    for (uint32_t i = 1; i < count; i++)
        differ |= entries[i].state != entries[0].state;
    self->memory = entries[0].state;
    if (differ)
        add_state(self, (memory_state){.kind = STATE_MERGE,
                                       .entries = arena_copy(self->arena, entries, count * sizeof *entries),
                                       .count = count,
                                       .block = self->block,
                                       .scope = self->scope});
}

void fold_enter_cycle(folder *self, uint32_t loop)
{
    add_state(self, (memory_state){.kind = loop ? STATE_LOOP : STATE_UNKNOWN, .loop = loop});
}

/* Either counts the writes of each loop, or puts them in their places. */
static void visit_loop_writes(const folder *self, uint32_t *next, memory_effect *writes)
{
    const opt_function *old = self->owner;
    for (uint32_t block = 0; block < old->graph.block_count; block++) {
        uint32_t loop = old->graph.blocks[block].loop;
        for (ir_value value = loop ? old->ir->blocks.items[block].first : NONE; value != NONE;
             value = ir_node_at(old->ir, value)->next) {
            if (!has_effect(old->ir, ir_node_at(old->ir, value)) ||
                ir_has_trait(ir_node_at(old->ir, value), TRAIT_TERMINATOR))
                continue;
            uint32_t place = next[old->graph.loops[loop].tree_start]++;
            if (writes)
                writes[place] = alias_written_by(self->module, old->ir, value);
        }
    }
}

static void list_loop_writes(folder *self)
{
    uint32_t count = self->owner->graph.loop_count;
    uint32_t *first = self->history->first_write = NEW_ARRAY(self->arena, uint32_t, (size_t)count + 2);
    visit_loop_writes(self, first + 2, NULL);
    for (uint32_t i = 2; i < count + 2; i++)
        first[i] += first[i - 1];
    self->history->writes = NEW_UNSET(self->arena, memory_effect, first[count + 1]);
    visit_loop_writes(self, first + 1, self->history->writes);
}

static uint32_t in_old_function(const folder *self, uint32_t place)
{
    return place & PLACE_SYMBOL ? place : self->values.items[place].origin;
}

static bool is_written_in_loop(walk *self, uint32_t loop)
{
    folder *folder = self->folder;
    if (!folder->history->first_write)
        list_loop_writes(folder);
    const cfg_loop *info = &folder->owner->graph.loops[loop];
    const uint32_t *first = folder->history->first_write + info->tree_start;
    if (first[info->tree_size] - first[0] > self->budget)
        return true;
    self->budget -= (first[info->tree_size] - first[0]) / 4;
    memory_span span = self->span;
    span.base = in_old_function(folder, span.base);
    span.object = in_old_function(folder, span.object);
    /* A base that the loop computes is another address in each round, so offsets from it tell nothing apart. */
    uint32_t home = span.base & PLACE_SYMBOL ? NONE : ir_node_at(folder->owner->ir, span.base)->block;
    if (home != NONE && cfg_loop_contains(&folder->owner->graph, loop, home))
        span.base = NONE;
    for (uint32_t i = first[0]; i < first[info->tree_size]; i++) {
        if (alias_reaches(folder->module, folder->owner->ir, &folder->history->writes[i], &span))
            return true;
    }
    return false;
}

static bool is_whole_bytes(type_id type)
{
    return !type_is_aggregate(type) && !type_lanes(type) && type_width(type) % 8 == 0 && type_width(type) <= 64;
}

static supply supply_of_write(const walk *self, const memory_effect *write)
{
    folder *folder = self->folder;
    ir_node node = fold_at(folder, write->node);
    if (is_intrinsic(&node, INTRINSIC_LIFETIME_START) && write->span.object == self->span.object &&
        self->span.kind >= OBJECT_LOCAL)
        return (supply){fold_undefined(folder, self->type), 0};
    if (write->reach != REACHES_SPAN || !alias_covers(&write->span, &self->span))
        return nothing;
    uint32_t skipped = (uint32_t)(self->span.offset - write->span.offset);
    if (node.op == IR_STORE) {
        type_id type = fold_type(folder, node.b);
        bool converts = type == self->type || (is_whole_bytes(type) && is_whole_bytes(self->type));
        return converts && is_plain_access(&node) ? (supply){node.b, skipped} : nothing;
    }
    ir_value source = fold_argument(folder, &node, BLOCK_SOURCE);
    int64_t byte;
    if (!is_fill(&node))
        return (supply){fold_read_constant(folder, source, skipped, self->type), 0};
    if (!is_whole_bytes(self->type) || !fold_is_constant(folder, source, &byte))
        return nothing;
    return (supply){fold_constant(folder, self->type, (int64_t)((uint8_t)byte * (UINT64_MAX / UINT8_MAX))), 0};
}

static ir_value converted(folder *self, supply found, type_id type)
{
    if (fold_type(self, found.value) == type)
        return found.value;
    unsigned width = fold_width(self, found.value);
    unsigned below = self->module->big_endian ? width - type_width(type) - 8 * found.skipped : 8 * found.skipped;
    ir_value bits = fold_with(self, IR_LSHR, fold_cast(self, IR_BITCAST, type_integer(width), found.value), below);
    return fold_cast(self, IR_BITCAST, type, fold_cast(self, IR_TRUNCATE, type_integer(type_width(type)), bits));
}

static supply find(walk *self, uint32_t state);

static supply join_by_phi(const walk *self, const memory_state *merge, const supply *found)
{
    folder *folder = self->folder;
    ir_value inputs[2 * MOST_PHI_INPUTS];
    for (uint32_t i = 0; i < merge->count; i++) {
        /* A conversion would have to be made in the predecessor. */
        if (fold_type(folder, found[i].value) != self->type && fold_op(folder, found[i].value) != IR_CONSTANT)
            return nothing;
        inputs[i] = converted(folder, found[i], self->type);
        inputs[merge->count + i] = merge->entries[i].block;
    }
    ir_node node = {.op = IR_PHI, .type = self->type, .c = merge->count};
    node.b = ir_add_items(folder->function, inputs, 2 * merge->count);
    ir_value phi = fold_detached(folder, node);
    ir_insert_after(folder->function, merge->block, NONE, phi);
    folder->values.items[phi].scope = merge->scope;
    return (supply){phi, 0};
}

static supply find_on_all_paths(walk *self, const memory_state *merge)
{
    supply found[MOST_PHI_INPUTS] = {{0}};
    bool differ = false;
    for (uint32_t i = 0; i < merge->count; i++) {
        supply one = find(self, merge->entries[i].state);
        differ |= i && (one.value != found[0].value || one.skipped != found[0].skipped);
        if (one.value == NONE || (differ && merge->count > MOST_PHI_INPUTS))
            return nothing;
        found[MIN(i, MOST_PHI_INPUTS - 1)] = one;
    }
    return differ ? join_by_phi(self, merge, found) : found[0];
}

static supply find(walk *self, uint32_t index)
{
    const folder *folder = self->folder;
    for (; self->budget; index = folder->history->states.items[index].previous) {
        memory_state *state = &folder->history->states.items[index];
        self->budget--;
        if (index == self->known.state)
            return (supply){self->known.value, 0};
        if (state->kind == STATE_MERGE) {
            if (state->walk != folder->history->walk_count)
                state->found = find_on_all_paths(self, state);
            state->walk = folder->history->walk_count;
            return state->found;
        }
        if (state->kind == STATE_WRITE && alias_reaches(folder->module, folder->function, &state->write, &self->span))
            return supply_of_write(self, &state->write);
        if (state->kind == STATE_UNKNOWN || (state->kind == STATE_LOOP && is_written_in_loop(self, state->loop)))
            break;
    }
    return nothing;
}

static bool loop_has_calls(folder *self, uint32_t loop)
{
    if (!self->history->first_write)
        list_loop_writes(self);
    const cfg_loop *info = &self->owner->graph.loops[loop];
    const uint32_t *first = self->history->first_write + info->tree_start;
    bool has_calls = first[info->tree_size] - first[0] > LONGEST_REGISTER_WALK;
    for (uint32_t i = first[0]; !has_calls && i < first[info->tree_size]; i++)
        has_calls = ir_node_at(self->owner->ir, self->history->writes[i].node)->op == IR_CALL;
    return has_calls;
}

/* Each state follows from earlier ones, so the answers are filled in from the oldest that lacks one. */
uint32_t fold_register_state(folder *self)
{
    memory_state *states = self->history->states.items;
    for (uint32_t index = self->history->register_states; index <= self->memory; index++) {
        memory_state *state = &states[index];
        state->of_registers = index;
        if (state->kind == STATE_WRITE ? fold_op(self, state->write.node) != IR_CALL
                                       : state->kind == STATE_LOOP && !loop_has_calls(self, state->loop))
            state->of_registers = states[state->previous].of_registers;
        bool agree = state->kind == STATE_MERGE;
        for (uint32_t i = 1; agree && i < state->count; i++)
            agree = states[state->entries[i].state].of_registers == states[state->entries[0].state].of_registers;
        if (agree)
            state->of_registers = states[state->entries[0].state].of_registers;
        self->history->register_states = index + 1;
    }
    return states[self->memory].of_registers;
}

/* The latest load of an address that dominates this point. */
static known_load latest_load(const folder *self, ir_value address)
{
    uint32_t *index = &self->values.items[address].last_load;
    const known_load *loads = self->history->loads.items;
    while (*index != NONE && !cfg_dominates(&self->owner->graph, loads[*index].scope, self->scope))
        *index = loads[*index].previous;
    return *index == NONE ? (known_load){.value = NONE, .state = NONE} : loads[*index];
}

bool fold_is_current_load(const folder *self, ir_value value)
{
    ir_node node = fold_at(self, value);
    if (node.op != IR_LOAD)
        return false;
    known_load known = latest_load(self, node.a);
    return known.value == value && known.state == self->memory;
}

/* The value that an access would find in memory, or NONE. */
static ir_value available(folder *self, const ir_node *access, type_id type)
{
    walk walk = {self, alias_span_of(self->module, self->function, access), type, latest_load(self, access->a),
                 LONGEST_WALK};
    type_id known_type = walk.known.value == NONE ? TYPE_VOID : fold_type(self, walk.known.value);
    if (known_type != type &&
        !(is_whole_bytes(known_type) && is_whole_bytes(type) && type_width(known_type) >= type_width(type)))
        walk.known = (known_load){.value = NONE, .state = NONE};
    if (walk.span.kind == OBJECT_CONSTANT)
        return walk.known.value == NONE ? NONE : converted(self, (supply){walk.known.value, 0}, type);
    if (walk.known.value == NONE && !(walk.span.base & PLACE_SYMBOL) &&
        !self->values.items[walk.span.base].is_stored_to)
        return NONE;
    self->history->walk_count++;
    supply found = find(&walk, self->memory);
    return found.value == NONE ? NONE : converted(self, found, type);
}

/* A load through a choice between variables, as after std::min, would keep both in memory. */
static ir_value load_both(folder *self, const ir_node *load)
{
    ir_node choice = fold_at(self, load->a);
    ir_node arms[2] = {*load, *load};
    bool has_variable = false;
    for (unsigned i = 0; i < 2; i++) {
        arms[i].a = choice.operands[i + 1];
        drop_promises(&arms[i]);
        if (!alias_can_load(self->module, self->function, &arms[i]) && available(self, &arms[i], load->type) == NONE)
            return NONE;
        uint32_t base = alias_span_of(self->module, self->function, &arms[i]).base;
        has_variable |= !(base & PLACE_SYMBOL) && fold_op(self, base) == IR_ALLOCA;
    }
    if (!has_variable)
        return NONE;
    ir_value if_true = fold_load(self, arms[0]);
    return fold_select(self, choice.a, if_true, fold_load(self, arms[1]));
}

/* A front end knows only the alignment that a variable was declared with in its own file, which for `extern char a[]`
 * is none.  The definition may show more. */
static void improve_alignment(const folder *self, ir_node *access, type_id type)
{
    if (8 * BIT(access->alignment) >= type_width(type) || !is_whole_bytes(type))
        return;
    unsigned known = trailing_zeros(fold_possible_bits(self, access->a) | type_width(type) / 8);
    access->alignment = (uint8_t)MAX(access->alignment, known);
}

ir_value fold_load(folder *self, ir_node load)
{
    if (!is_plain_access(&load))
        return fold_effect(self, load);
    improve_alignment(self, &load, load.type);
    ir_value value = fold_read_constant(self, load.a, 0, load.type);
    if (value != NONE)
        return value;
    value = available(self, &load, load.type);
    if (value == NONE && fold_op(self, load.a) == IR_SELECT)
        value = load_both(self, &load);
    if (value == NONE)
        value = fold_append(self, load);
    uint32_t *latest = &self->values.items[load.a].last_load;
    PUSH(self->arena, self->history->loads, (known_load){value, self->memory, self->scope, *latest});
    *latest = self->history->loads.count - 1;
    return value;
}

ir_value fold_load_of_field(folder *self, ir_value value, unsigned shift, uint64_t mask)
{
    ir_node load = fold_at(self, value);
    unsigned width = mask == UINT8_MAX ? 8 : 16;
    /* Until then, a variable may yet be promoted, and its accesses forwarded whole. */
    if (!self->owner->is_past_inlining || load.op != IR_LOAD || mask != low_mask(width) || shift % width ||
        !is_whole_bytes(load.type) || shift + width > type_width(load.type) || 8 * BIT(load.alignment) < width ||
        !fold_has_one_use(self, value) || !fold_is_current_load(self, value))
        return NONE;
    unsigned skipped = (self->module->big_endian ? type_width(load.type) - width - shift : shift) / 8;
    if (skipped % (width / 8))
        return NONE;
    ir_node narrow = {.op = IR_LOAD, .alignment = width > 8, .type = type_integer(width), .c = load.c};
    narrow.a = fold_offset(self, load.a, skipped);
    return fold_cast(self, IR_ZERO_EXTEND, load.type, fold_append(self, narrow));
}

/* Whether it stores what it has loaded from there.  No tag is believed, since the store may give the memory its type.
 */
static bool is_redundant(folder *self, ir_node store)
{
    ir_node value = fold_at(self, store.b);
    if (value.op != IR_LOAD || value.a != store.a || value.c != store.c)
        return false;
    store.c = 0;
    return available(self, &store, value.type) == store.b;
}

static bool is_never_read(const folder *self, const ir_node *store)
{
    memory_span span = alias_span_of(self->module, self->function, store);
    return (span.object & PLACE_SYMBOL) && self->owner->optimiser->symbols[span.object & ~PLACE_SYMBOL].is_never_read;
}

void fold_store(folder *self, ir_node store)
{
    if (is_plain_access(&store)) {
        if (fold_op(self, store.b) == IR_UNDEFINED || is_redundant(self, store) || is_never_read(self, &store))
            return;
        improve_alignment(self, &store, fold_type(self, store.b));
    }
    fold_effect(self, store);
}

ir_value fold_effect(folder *self, ir_node node)
{
    ir_value value = fold_append(self, node);
    memory_effect write = alias_written_by(self->module, self->function, value);
    if (write.reach == REACHES_NOTHING)
        return value;
    if (write.reach == REACHES_SPAN && !(write.span.base & PLACE_SYMBOL))
        self->values.items[write.span.base].is_stored_to = true;
    add_state(self, (memory_state){.kind = STATE_WRITE, .write = write});
    return value;
}
