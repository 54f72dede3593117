/* The pass `merge-functions`: where functions have the same code, the calls of all go to one of them.
 *
 * The others are then dropped, unless their addresses are used, since those must differ.  Functions are taken from the
 * leaves up, so that callers which differed only in equal callees become equal too. */
#include "opt/passes.h"

enum { LONGEST_DESCRIPTION = 1 << 16 };

typedef struct merger {
    optimiser *owner;
    const ir_function *function;
    index_vector words; /* the description of the function at hand */
    uint32_t *numbers;  /* by value: its place among the nodes that are no bindings, or NONE for a constant */
    name_map known;
    uint32_t *twins; /* by symbol: the function that serves for it, or NONE */
} merger;

static void add_word(merger *self, uint32_t word)
{
    PUSH(self->owner->arena, self->words, word);
}

static void add_bytes(merger *self, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size; done += sizeof(uint32_t)) {
        uint32_t word = 0;
        memcpy(&word, (const char *)bytes + done, MIN(sizeof word, size - done));
        add_word(self, word);
    }
}

static void describe_node(merger *self, ir_value value)
{
    const ir_function *function = self->function;
    const ir_node *node = ir_node_at(function, value);
    uint8_t flags = node->op == IR_CALL ? node->flags & ~(IR_CONFINED | IR_WAS_INLINED) : node->flags;
    bool has_list = ir_has_trait(node, TRAIT_LIST) || node->op == IR_WIDE_CONSTANT;
    add_word(self, node->op | flags << 8 | node->variant << 16 | (uint32_t)node->alignment << 24);
    add_word(self, node->type);
    for (unsigned i = ir_ops[node->op].values; i < COUNT_OF(node->operands); i++)
        add_word(self, has_list && i == 1                                            ? 0
                       : node->op == IR_ADDRESS && !i && node->a == function->symbol ? NONE
                                                                                     : node->operands[i]);
    FOR_EACH_OPERAND (operand, function, value) {
        add_word(self, self->numbers[*operand]);
        if (self->numbers[*operand] == NONE && self->words.count < LONGEST_DESCRIPTION)
            describe_node(self, *operand);
    }
    uint32_t length = node->op == IR_CALL ? ir_call_list_length(node->c) : node->op == IR_PHI ? 2 * node->c : node->c;
    for (uint32_t i = node->op == IR_WIDE_CONSTANT ? 0 : node->c; has_list && i < length; i++)
        add_word(self, ir_list_of(function, node)[i]);
}

static void describe_header(merger *self, const ir_symbol *symbol)
{
    const ir_function *function = self->function;
    add_word(self, symbol->attributes & ~(uint32_t)IR_INLINE_HINT);
    add_word(self, symbol->personality);
    add_word(self, symbol->alignment);
    add_word(self, function->result_type);
    add_word(self, function->parameter_count);
    add_bytes(self, &symbol->properties, sizeof symbol->properties);
    add_bytes(self, &function->result, sizeof function->result);
    add_bytes(self, function->parameters, function->parameter_count * sizeof *function->parameters);
}

static void describe_function(merger *self, const ir_symbol *symbol)
{
    const ir_function *function = self->function = symbol->function;
    uint32_t count = 0;
    self->words.count = 0;
    self->numbers = arena_indices(self->owner->arena, function->nodes.count);
    for (ir_value value = 0; value < function->nodes.count; value++) {
        if (ir_node_at(function, value)->block != NONE && ir_node_at(function, value)->op != IR_BINDING)
            self->numbers[value] = count++;
    }
    describe_header(self, symbol);
    for (uint32_t block = 0; block < function->blocks.count && self->words.count < LONGEST_DESCRIPTION; block++) {
        FOR_EACH_NODE (value, function, block) {
            if (ir_node_at(function, value)->op != IR_BINDING)
                describe_node(self, value);
        }
        add_bytes(self, ir_successors(function, block),
                  function->blocks.items[block].successor_count * sizeof(uint32_t));
    }
}

static bool can_merge(const merger *self, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(self->owner->module, index);
    return symbol->is_defined && opt_is_final(self->owner->module, symbol) && !symbol->section &&
           !symbol->function->assemblies.count && !ir_has_positions(symbol->function) &&
           self->owner->symbols[index].first_label == NONE &&
           !(symbol->attributes & (IR_OPTIMISE_NONE | IR_NAKED | IR_NO_MERGE));
}

/* Descriptions are equal where each function names itself, which is right only if that is to call itself. */
static bool only_calls_itself(const merger *self, uint32_t index)
{
    const ir_function *function = ir_symbol_at(self->owner->module, index)->function;
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op == IR_ADDRESS && node->a == index)
            return self->owner->symbols[index].is_only_called;
    }
    return true;
}

static void find_twin(merger *self, uint32_t index)
{
    const ir_symbol *symbol = ir_symbol_at(self->owner->module, index);
    describe_function(self, symbol);
    size_t size = self->words.count * sizeof(uint32_t);
    if (self->words.count >= LONGEST_DESCRIPTION)
        return;
    uint32_t twin = name_map_find(&self->known, (const char *)self->words.items, size);
    /* Code in a comdat may be discarded, so no other code may name what is local to it. */
    if (twin == NONE && (symbol->comdat == NONE || !ir_is_local(symbol)))
        name_map_entry(&self->known, self->owner->arena, arena_copy(self->owner->arena, self->words.items, size), size)
            ->value = index;
    else if (twin != NONE && self->owner->symbols[index].is_only_called)
        self->twins[index] = twin;
}

static void redirect_calls(const merger *self, uint32_t index)
{
    FOR_EACH (ir_node, node, ir_symbol_at(self->owner->module, index)->function->nodes) {
        if (node->op == IR_ADDRESS && self->twins[node->a] != NONE)
            node->a = self->twins[node->a];
    }
}

void opt_merge_functions(optimiser *owner)
{
    merger self = {.owner = owner, .twins = arena_indices(owner->arena, owner->module->symbols.count)};
    FOR_EACH (const uint32_t, index, owner->order) {
        redirect_calls(&self, *index);
        if (can_merge(&self, *index) && only_calls_itself(&self, *index))
            find_twin(&self, *index);
    }
    FOR_EACH (const uint32_t, index, owner->order)
        redirect_calls(&self, *index);
}
