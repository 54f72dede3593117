/* The pass `lookup-tables` replaces a switch that only chooses constants by loads from arrays of them.  It is a pass
 * over the module because it adds those arrays. */
#include "opt/passes.h"

enum { FEWEST_CASES = 4, MOST_ENTRIES = 4096, SPARSEST = 4, MOST_RESULTS = 3 };

typedef struct converter {
    optimiser *owner;
    ir_module *module;
    const target *target;
    ir_function *ir;
    name_map tables;      /* their symbols, by their entries */
    ir_value *by_block;   /* what the phi at hand gets from each block */
    uint32_t block_count; /* that it has room for */
} converter;

/* A switch whose cases all lead to one block, at most by way of an empty one. */
typedef struct lookup {
    uint32_t block, join;
    int64_t low;
    uint32_t count;     /* of entries */
    uint32_t *arrivals; /* by entry: the predecessor of `join` that it comes by */
} lookup;

static bool only_jumps(const ir_function *ir, uint32_t block)
{
    FOR_EACH_NODE (value, ir, block) {
        if (ir_node_at(ir, value)->op != IR_BINDING && ir_node_at(ir, value)->op != IR_JUMP)
            return false;
    }
    return true;
}

static uint32_t destination_of(const ir_function *ir, uint32_t successor)
{
    return only_jumps(ir, successor) ? ir_successors(ir, successor)[0] : successor;
}

/* The predecessor by which an exit of the switch reaches the join, or NONE. */
static uint32_t arrival_of(const ir_function *ir, const lookup *found, uint32_t exit)
{
    uint32_t successor = ir_successors(ir, found->block)[exit];
    return successor == found->join ? found->block : destination_of(ir, successor) == found->join ? successor : NONE;
}

static int64_t case_at(const ir_function *ir, const ir_node *node, uint32_t index)
{
    return ir_constant_of(ir_node_at(ir, ir_list_of(ir, node)[index]));
}

static bool find_lookup(const converter *self, uint32_t block, lookup *found)
{
    const ir_function *ir = self->ir;
    const ir_node *node = ir_terminator(ir, block);
    if (node->op != IR_SWITCH || node->c < FEWEST_CASES || type_width(ir_type_of(ir, node->a)) > 32)
        return false;
    *found = (lookup){.block = block, .join = destination_of(ir, ir_successors(ir, block)[1]), .low = INT64_MAX};
    int64_t high = INT64_MIN;
    for (uint32_t i = 0; i < node->c; i++) {
        found->low = MIN(found->low, case_at(ir, node, i));
        high = MAX(high, case_at(ir, node, i));
        if (arrival_of(ir, found, i + 1) == NONE)
            return false;
    }
    if (high - found->low >= MIN(MOST_ENTRIES, SPARSEST * (int64_t)node->c))
        return false;
    found->count = (uint32_t)(high - found->low + 1);
    found->arrivals = NEW_UNSET(self->owner->arena, uint32_t, found->count);
    uint32_t for_gaps = arrival_of(ir, found, 0);
    for (uint32_t i = 0; i < found->count; i++)
        found->arrivals[i] = for_gaps;
    for (uint32_t i = 0; i < node->c; i++)
        found->arrivals[case_at(ir, node, i) - found->low] = arrival_of(ir, found, i + 1);
    return found->join != block && (for_gaps != NONE || found->count == node->c);
}

static void index_inputs(const converter *self, ir_value phi)
{
    const ir_node *node = ir_node_at(self->ir, phi);
    const uint32_t *list = ir_list_of(self->ir, node);
    for (uint32_t i = 0; i < node->c; i++)
        self->by_block[list[node->c + i]] = list[i];
}

static const ir_node *entry_at(const converter *self, const lookup *found, uint32_t index)
{
    return ir_node_at(self->ir, self->by_block[found->arrivals[index]]);
}

/* An address in position-independent code would cost a dynamic relocation. */
static bool fits_table(const converter *self, const ir_node *entry)
{
    const ir_symbol *symbol = entry->op == IR_ADDRESS ? ir_symbol_at(self->module, entry->a) : NULL;
    if (symbol)
        return !self->target->pic && !symbol->tls_model && symbol->comdat == NONE && !symbol->is_confined;
    return entry->op == IR_CONSTANT && type_has_facts(entry->type) && type_width(entry->type) % 8 == 0 &&
           is_power_of_two(type_width(entry->type));
}

static bool is_uniform(const converter *self, const lookup *found)
{
    for (uint32_t i = 1; i < found->count; i++) {
        if (entry_at(self, found, i) != entry_at(self, found, 0))
            return false;
    }
    return true;
}

/* With few ways, tests of bits or ranges serve as well, and leave the ways apart for jump threading. */
static bool has_many_ways(const lookup *found)
{
    uint32_t seen[FEWEST_CASES];
    unsigned count = 0;
    for (uint32_t i = 0; i < found->count && count < FEWEST_CASES; i++) {
        seen[count] = found->arrivals[i];
        unsigned place = 0;
        while (seen[place] != found->arrivals[i])
            place++;
        count += place == count;
    }
    return count == FEWEST_CASES;
}

static bool chooses_constants(const converter *self, const lookup *found)
{
    unsigned results = 0;
    FOR_EACH_PHI (phi, self->ir, found->join) {
        index_inputs(self, phi);
        if (is_uniform(self, found))
            continue;
        for (uint32_t i = 0; i < found->count; i++) {
            if (!fits_table(self, entry_at(self, found, i)))
                return false;
        }
        results++;
    }
    return results && results <= MOST_RESULTS;
}

/* The fewest bytes from which every entry can be extended. */
static unsigned entry_size(const converter *self, const lookup *found, bool is_signed)
{
    unsigned size = 1;
    for (uint32_t i = 0; i < found->count; i++) {
        const ir_node *entry = entry_at(self, found, i);
        int64_t value = ir_constant_of(entry);
        while (8 * size < type_width(entry->type) &&
               (entry->op == IR_ADDRESS ||
                !(is_signed ? fits_signed(value, 8 * size) : fits_unsigned((uint64_t)value, 8 * size))))
            size *= 2;
    }
    return size;
}

static ir_data *make_data(const converter *self, const lookup *found, unsigned size)
{
    ir_data *data = NEW(self->module->arena, ir_data);
    uint8_t *bytes = NEW_ARRAY(self->module->arena, uint8_t, data->length = (uint64_t)size * found->count);
    data->bytes = bytes;
    for (uint32_t i = 0, offset = 0; i < found->count; i++, offset += size) {
        const ir_node *entry = entry_at(self, found, i);
        if (entry->op == IR_ADDRESS)
            PUSH(self->module->arena, data->references,
                 (ir_reference){offset, (int32_t)entry->c, {entry->a, NONE}, {NONE, NONE}, size});
        else
            store_integer(bytes + offset, (uint64_t)ir_constant_of(entry), size, self->module->big_endian);
    }
    return data;
}

/* The copies of an inlined switch share their table of numbers. */
static uint32_t add_table(converter *self, ir_data *data, unsigned size)
{
    ir_module *module = self->module;
    name_entry *known = data->references.count
                            ? &(name_entry){.value = NONE}
                            : name_map_entry(&self->tables, module->arena, (const char *)data->bytes, data->length);
    for (uint32_t number = module->symbols.count; known->value == NONE; number++) {
        const char *name = arena_printf(module->arena, "switch.table.%u", number);
        if (name_map_find(&module->names, name, strlen(name)) == NONE)
            known->value = ir_declare(module, name, IR_VARIABLE);
    }
    ir_symbol *table = ir_symbol_at(module, known->value);
    table->linkage = LINKAGE_PRIVATE;
    table->is_defined = table->is_dso_local = table->is_constant = table->is_unnamed_address = true;
    table->alignment = MAX(table->alignment, size);
    table->size = data->length;
    table->data = data;
    return known->value;
}

static ir_value load_entry(converter *self, const lookup *found, ir_cursor *cursor, ir_value index, type_id type)
{
    unsigned signed_size = entry_size(self, found, true);
    unsigned unsigned_size = entry_size(self, found, false);
    unsigned size = MIN(signed_size, unsigned_size);
    bool is_signed = signed_size < unsigned_size;
    type_id address = type_integer(8 * self->module->pointer_size);
    uint32_t symbol = add_table(self, make_data(self, found, size), size);
    ir_value table = ir_add_node(self->ir, (ir_node){.op = IR_ADDRESS, .type = address, .a = symbol});
    ir_value place = ir_emit(
        cursor,
        (ir_node){.op = IR_INDEX, .type = address, .a = table, .b = ir_emit_resize(cursor, address, index), .c = size});
    ir_value entry = ir_emit(cursor, (ir_node){.op = IR_LOAD,
                                               .type = type_integer(8 * size),
                                               .alignment = (uint8_t)trailing_zeros(size),
                                               .a = place});
    return ir_emit_cast(cursor, is_signed ? IR_SIGN_EXTEND : IR_ZERO_EXTEND, type, entry);
}

/* The inputs that lose their edges are dropped when the function is next opened. */
static void add_input(ir_function *ir, ir_value phi, ir_value value, uint32_t from)
{
    ir_node old = *ir_node_at(ir, phi);
    uint32_t start = ir_add_list(ir, 2 * (old.c + 1));
    uint32_t *list = ir->lists.items + start;
    memcpy(list, ir_list_of(ir, &old), old.c * sizeof *list);
    memcpy(list + old.c + 1, ir_list_of(ir, &old) + old.c, old.c * sizeof *list);
    list[old.c] = value;
    list[2 * old.c + 1] = from;
    ir_node_at(ir, phi)->b = start;
    ir_node_at(ir, phi)->c++;
}

static void convert(converter *self, const lookup *found)
{
    ir_function *ir = self->ir;
    const uint32_t ways[] = {ir_add_block(ir), ir_successors(ir, found->block)[0]};
    ir_node old = *ir_node_at(ir, ir_reopen(ir, found->block));
    ir_cursor cursor = {ir, found->block, old.location};
    ir_value index = ir_emit_with_constant(&cursor, IR_SUB, old.a, found->low);
    ir_value is_inside =
        ir_emit_compare(&cursor, IR_ULE, index, ir_integer(ir, ir_type_of(ir, index), found->count - 1));
    ir_emit_end(&cursor, (ir_node){.op = IR_BRANCH, .a = is_inside}, ways, COUNT_OF(ways));
    ir->blocks.items[found->block].weights = NONE;
    cursor.block = ways[0];
    FOR_EACH_PHI (phi, ir, found->join) {
        index_inputs(self, phi);
        ir_value result = is_uniform(self, found) ? self->by_block[found->arrivals[0]]
                                                  : load_entry(self, found, &cursor, index, ir_type_of(ir, phi));
        add_input(ir, phi, result, cursor.block);
    }
    ir_emit_jump(&cursor, found->join);
}

static void convert_function(converter *self, uint32_t index)
{
    const ir_function *original = self->ir = ir_symbol_at(self->module, index)->function;
    self->target = self->owner->targets[index];
    uint32_t count = self->ir->blocks.count;
    if (2 * count > self->block_count)
        self->by_block = NEW_UNSET(self->owner->arena, ir_value, self->block_count = 4 * count);
    for (uint32_t block = 0; block < count; block++) {
        lookup found;
        if (!find_lookup(self, block, &found) || !has_many_ways(&found) || !chooses_constants(self, &found))
            continue;
        /* The summary keeps the old body, which is still in normal form. */
        if (self->ir == original)
            self->ir = ir_copy_function(self->owner->arena, original);
        convert(self, &found);
    }
    ir_symbol_at(self->module, index)->function = self->ir;
}

void opt_make_lookup_tables(optimiser *owner)
{
    converter self = {.owner = owner, .module = owner->module};
    uint32_t count = owner->module->symbols.count;
    FOR_EACH (const uint32_t, index, owner->order) {
        const ir_symbol *symbol = ir_symbol_at(owner->module, *index);
        if (!(symbol->attributes & (IR_OPTIMISE_NONE | IR_NAKED)) && !ir_has_true_property(symbol, "no-jump-tables"))
            convert_function(&self, *index);
    }
    const opt_symbol *old = owner->symbols;
    owner->symbols = NEW_ARRAY(owner->arena, opt_symbol, owner->module->symbols.count);
    memcpy(owner->symbols, old, count * sizeof *old);
}
