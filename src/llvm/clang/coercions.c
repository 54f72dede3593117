/* Finds the memory that a coerced result is read from or written to, and corrects the result from that memory's type.
 * coercions.h says why. */
#include "llvm/clang/coercions.h"

#include "ir/intrinsic.h"

typedef enum home_kind { HOME_OTHER, HOME_VECTOR, HOME_SPREAD_PAIR } home_kind;

/* The second float of a spread pair: its offset, and its index in the reader's `spread_result`. */
enum { SPREAD_OFFSET = 8, SPREAD_MEMBER = 2, FLOAT_SIZE = 4 };

void llvm_prepare_coercions(llvm_reader *reader)
{
    if (reader->module->word_size != sizeof(uint64_t))
        return;
    type_id gap = llvm_array_type(reader, TYPE_I8, SPREAD_OFFSET - FLOAT_SIZE);
    type_id aligner = llvm_array_type(reader, TYPE_I64, 0);
    reader->float_pair = llvm_structure_type(reader, (type_id[]){TYPE_F32, TYPE_F32}, 2, false);
    reader->spread_pair = llvm_structure_type(reader, (type_id[]){TYPE_F32, gap, TYPE_F32, gap}, 4, false);
    reader->spread_result = llvm_structure_type(reader, (type_id[]){TYPE_F32, aligner, TYPE_F32}, 3, false);
}

void llvm_note_home(llvm_builder *builder, ir_value address, type_id type)
{
    const llvm_reader *reader = builder->reader;
    if (!reader->spread_pair)
        return;
    /* A vector result always has a variable of its own, but a structure may be the first element of an array. */
    if (type_lanes(type) && type_is_integer(type))
        PUSH(builder->scratch, builder->vector_homes, address);
    while (type_is_aggregate(type) && type_aggregate(&reader->module->types, type)->is_array)
        type = type_member(&reader->module->types, type, 0);
    if (type == reader->spread_pair)
        PUSH(builder->scratch, builder->spread_homes, address);
}

typedef struct mender {
    const llvm_reader *reader;
    ir_function *function;
    uint8_t *homes; /* a home_kind for each node */
} mender;

/* The load of the value that a return gives, if it reads a variable; otherwise NULL. */
static ir_node *returned_load(const ir_function *function, const ir_node *exit)
{
    ir_node *load = exit->op == IR_RETURN && exit->c ? ir_node_at(function, ir_list_of(function, exit)[0]) : NULL;
    return load && load->op == IR_LOAD && ir_node_at(function, load->a)->op == IR_ALLOCA ? load : NULL;
}

/* If the pieces are larger than the structure, clang first copies it to a variable of their own type. */
static uint32_t source_alignment(const mender *self, const ir_node *load)
{
    const ir_node *copy = load - (load > self->function->nodes.items);
    const ir_node *callee = copy->op == IR_CALL ? ir_node_at(self->function, copy->a) : NULL;
    if (!callee || callee->op != IR_ADDRESS ||
        ir_symbol_at(self->reader->module, callee->a)->intrinsic != INTRINSIC_MEMCPY)
        return load->alignment;
    return MIN(load->alignment, ir_call_of(self->function, copy)->arguments[1].flags >> PASS_ALIGNMENT_SHIFT);
}

/* clang gives a function one return. */
static void mend_own_result(const mender *self)
{
    ir_function *function = self->function;
    const ir_node *exit = NULL;
    FOR_EACH (const ir_node, node, function->nodes) {
        if (node->op == IR_RETURN && exit)
            return;
        exit = node->op == IR_RETURN ? node : exit;
    }
    ir_node *load = exit ? returned_load(function, exit) : NULL;
    if (!load)
        return;
    if (self->homes[load->a] == HOME_VECTOR) {
        function->result.flags &= ~(uint32_t)PASS_IN_REGISTER;
        return;
    }
    function->result.flags |= source_alignment(self, load) << PASS_ALIGNMENT_SHIFT;
    if (self->homes[load->a] == HOME_SPREAD_PAIR && load->type == self->reader->float_pair && load + 1 == exit)
        function->result_type = load->type = self->reader->spread_result;
}

/* The call whose result a store writes a piece of, or NULL. */
static ir_node *stored_call(const ir_function *function, const ir_node *store)
{
    const ir_node *piece = store->op == IR_STORE ? ir_node_at(function, store->b) : NULL;
    ir_node *call = piece && piece->op == IR_EXTRACT_MEMBER ? ir_node_at(function, piece->a) : NULL;
    return call && call->op == IR_CALL && (ir_call_of(function, call)->result.flags & PASS_IN_REGISTER) ? call : NULL;
}

/* How often each value is used, other than to extract its first member. */
static uint32_t *count_uses(const ir_function *function, arena *arena)
{
    uint32_t *uses = NEW_ARRAY(arena, uint32_t, function->nodes.count);
    for (ir_value value = 0; value < function->nodes.count; value++) {
        const ir_node *user = ir_node_at(function, value);
        FOR_EACH_OPERAND (operand, function, value)
            uses[*operand] += user->op != IR_EXTRACT_MEMBER || user->c;
    }
    return uses;
}

/* Moves the store of the second float of a spread pair to its true offset, if that is what `store` is.  The call gets
 * the type that has this layout. */
static void spread(const mender *self, const uint32_t *uses, ir_node *call, const ir_node *store)
{
    ir_node *piece = ir_node_at(self->function, store->b), *address = ir_node_at(self->function, store->a);
    if (call->type != self->reader->float_pair || piece->c != 1 || uses[piece->a] != 1 || address->op != IR_OFFSET ||
        address->c != FLOAT_SIZE || uses[store->a] != 1 || self->homes[address->a] != HOME_SPREAD_PAIR)
        return;
    call->type = self->reader->spread_result;
    piece->c = SPREAD_MEMBER;
    address->c = SPREAD_OFFSET;
}

static void mend_calls(const mender *self, arena *scratch)
{
    const uint32_t *uses = count_uses(self->function, scratch);
    FOR_EACH (const ir_node, store, self->function->nodes) {
        ir_node *call = stored_call(self->function, store);
        if (call && self->homes[store->a] == HOME_VECTOR)
            ir_call_of(self->function, call)->result.flags &= ~(uint32_t)PASS_IN_REGISTER;
        else if (call)
            spread(self, uses, call, store);
    }
}

void llvm_mend_coercions(llvm_builder *builder)
{
    ir_function *function = &builder->function;
    bool has_homes = builder->vector_homes.count || builder->spread_homes.count;
    bool returns_pieces = function->result.flags & PASS_IN_REGISTER;
    if (!builder->reader->spread_pair || !builder->site.module->is_raw || !(has_homes || returns_pieces))
        return;
    mender self = {builder->reader, function, NEW_ARRAY(builder->scratch, uint8_t, function->nodes.count)};
    FOR_EACH (const ir_value, home, builder->vector_homes)
        self.homes[*home] = HOME_VECTOR;
    FOR_EACH (const ir_value, home, builder->spread_homes)
        self.homes[*home] = HOME_SPREAD_PAIR;
    if (returns_pieces)
        mend_own_result(&self);
    if (has_homes)
        mend_calls(&self, builder->scratch);
}
