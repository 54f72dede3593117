/* Decides where variables are cut.
 *
 * A variable needs no memory if all that happens to its address are accesses, copies and fills at constant offsets.
 * It is cut at the ends of each of those, except within a scalar that is accessed whole, where a narrower access will
 * be a shift and a mask.  An integer wider than 32 bits may be cut, since that is how front ends pass small structures.
 * Variables that are copied to each other are cut alike, and bytes that are only copied are cut into words. */
#include "opt/memory/pieces.h"

#include "analysis/alias.h"

enum { LARGEST_VARIABLE = 1024, MOST_COPIED_WORDS = 8 };

typedef enum byte_flag { BYTE_STARTS = 1, BYTE_CONTINUES = 2, BYTE_ACCESSED = 4 } byte_flag;

typedef struct byte_use {
    type_id type; /* of the largest access that starts here */
    uint32_t flags;
} byte_use;

typedef struct variable_copy {
    variable_address to, from;
    uint32_t size;
} variable_copy;

typedef struct cutter {
    const opt_function *owner;
    const ir_function *ir;
    arena *arena;
    partition result;
    VECTOR(byte_use) bytes;
    VECTOR(variable_copy) copies;
} cutter;

static split_variable *variable_at(const cutter *self, variable_address address)
{
    return &self->result.variables.items[address.variable];
}

static byte_use *bytes_at(const cutter *self, variable_address address)
{
    return &self->bytes.items[variable_at(self, address)->first_byte + address.offset];
}

static void find_variables(cutter *self)
{
    FOR_EACH_NODE (value, self->ir, 0) {
        const ir_node *node = ir_node_at(self->ir, value);
        uint64_t size = node->op == IR_ALLOCA ? alias_variable_size(self->ir, node) : 0;
        if (!size || size > LARGEST_VARIABLE)
            continue;
        if (!self->result.addresses)
            self->result.addresses = (variable_address *)arena_indices(self->arena, 2 * (size_t)self->ir->nodes.count);
        self->result.addresses[value] = (variable_address){self->result.variables.count, 0};
        PUSH(self->arena, self->result.variables,
             (split_variable){.size = (uint32_t)size, .first_byte = self->bytes.count});
        /* One more byte takes the mark of the end. */
        self->bytes.count += (uint32_t)size + 1;
    }
    self->bytes.items = NEW_ARRAY(self->arena, byte_use, self->bytes.count);
}

static bool mark_ends(const cutter *self, variable_address address, uint64_t size)
{
    if (size > variable_at(self, address)->size - address.offset)
        return false;
    bytes_at(self, address)[0].flags |= BYTE_STARTS;
    bytes_at(self, address)[size].flags |= BYTE_STARTS;
    return true;
}

static void note_type(byte_use *first, type_id type)
{
    if (type_bits(type) > type_bits(first->type))
        first->type = type;
    else if (type_bits(type) == type_bits(first->type) && type != first->type && !type_lanes(first->type))
        first->type = type_lanes(type) ? type : type_integer(type_bits(type));
}

static bool note_access(const cutter *self, variable_address address, type_id type)
{
    const type_table *types = &self->owner->module->types;
    uint64_t size = alias_access_size(self->owner->module, type);
    if (!size || !mark_ends(self, address, size) || (type_lanes(type) && type_width(type) % 8))
        return false;
    if (type_is_aggregate(type)) {
        bool is_plain = true;
        for (uint64_t i = 0; is_plain && i < type_aggregate(types, type)->count; i++) {
            variable_address member = {address.variable, address.offset + (uint32_t)type_member_offset(types, type, i)};
            is_plain = note_access(self, member, type_member(types, type, i));
        }
        return is_plain;
    }
    byte_use *bytes = bytes_at(self, address);
    bool is_firm = size <= 4 || !type_is_integer(type) || type_lanes(type);
    for (uint64_t i = 0; i < size; i++)
        bytes[i].flags |= BYTE_ACCESSED | (i && is_firm ? BYTE_CONTINUES : 0);
    /* The spare bits of an odd width must survive a copy. */
    note_type(bytes, type_bits(type) % 8 ? type_integer(8 * (unsigned)size) : type);
    return true;
}

static bool note_block_operation(cutter *self, const ir_node *call, uint32_t argument)
{
    const ir_value *arguments = ir_list_of(self->ir, call);
    const ir_node *size = ir_node_at(self->ir, arguments[BLOCK_SIZE]);
    variable_address address = self->result.addresses[arguments[argument]];
    variable_address to = self->result.addresses[arguments[BLOCK_DESTINATION]];
    if (argument > BLOCK_SOURCE || size->op != IR_CONSTANT || !mark_ends(self, address, (uint64_t)ir_constant_of(size)))
        return false;
    variable_at(self, address)->is_copied_from |= argument == BLOCK_SOURCE;
    if (argument == BLOCK_SOURCE && to.variable != NONE)
        PUSH(self->arena, self->copies, (variable_copy){to, address, size->a});
    return true;
}

/* Returns whether the use allows the variable to be split. */
static bool note_use(cutter *self, ir_value user, uint32_t operand, variable_address address)
{
    const ir_node *node = ir_node_at(self->ir, user);
    if (node->op == IR_OFFSET) {
        if ((uint64_t)(address.offset + (int64_t)(int32_t)node->c) > variable_at(self, address)->size)
            return false;
        self->result.addresses[user] = (variable_address){address.variable, address.offset + node->c};
        return true;
    }
    if (is_plain_access(node))
        return !operand && note_access(self, address, access_type(self->ir, node));
    if (is_block_operation(self->ir, node))
        return note_block_operation(self, node, operand - 1);
    return is_lifetime_marker(node) && !address.offset;
}

static void note_uses(cutter *self, ir_value user)
{
    FOR_EACH_OPERAND (operand, self->ir, user) {
        variable_address address = self->result.addresses[*operand];
        if (address.variable != NONE && !note_use(self, user, operand_index, address))
            variable_at(self, address)->stays = true;
    }
}

static void note_declaration(const cutter *self, ir_value binding)
{
    const ir_node *node = ir_node_at(self->ir, binding);
    variable_address address = node->a == NONE ? (variable_address){NONE, 0} : self->result.addresses[node->a];
    if (node->variant != BINDING_ADDRESS || address.variable == NONE || address.offset)
        return;
    split_variable *variable = variable_at(self, address);
    for (uint32_t i = 0; i < variable->declaration_count; i++) {
        const ir_node *known = ir_node_at(self->ir, variable->declarations[i]);
        if (known->b == node->b && known->location == node->location)
            return;
    }
    if (variable->declaration_count < MOST_DECLARATIONS)
        variable->declarations[variable->declaration_count++] = binding;
}

static void find_uses(cutter *self)
{
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        FOR_EACH_NODE (value, self->ir, block) {
            if (ir_node_at(self->ir, value)->op == IR_BINDING)
                note_declaration(self, value);
            else if (ir_node_at(self->ir, value)->op != IR_PHI)
                note_uses(self, value);
        }
    }
    /* Their inputs may come from later blocks. */
    for (uint32_t block = 1; block < self->ir->blocks.count; block++) {
        FOR_EACH_PHI (value, self->ir, block)
            note_uses(self, value);
    }
}

static void share_cuts(const cutter *self, const variable_copy *copy)
{
    if (variable_at(self, copy->to)->stays || variable_at(self, copy->from)->stays)
        return;
    byte_use *to = bytes_at(self, copy->to);
    byte_use *from = bytes_at(self, copy->from);
    for (uint32_t i = 0; i < copy->size; i++) {
        to[i].flags = from[i].flags = to[i].flags | from[i].flags;
        note_type(&to[i], from[i].type);
        from[i].type = to[i].type;
    }
}

static uint32_t piece_size(const cutter *self, const split_variable *variable, uint32_t offset)
{
    const byte_use *bytes = &self->bytes.items[variable->first_byte];
    uint32_t end = offset + 1;
    while (end < variable->size && (bytes[end].flags & (BYTE_STARTS | BYTE_CONTINUES)) != BYTE_STARTS)
        end++;
    if (bytes[offset].flags & BYTE_ACCESSED || !variable->is_copied_from)
        return end - offset;
    unsigned logarithm =
        MIN(63 - leading_zeros(end - offset), trailing_zeros(offset | target_word_size(self->owner->target)));
    return 1U << logarithm;
}

static void cut_variable(cutter *self, uint32_t index)
{
    split_variable *variable = &self->result.variables.items[index];
    uint32_t copied_count = 0;
    variable->first_piece = self->result.pieces.count;
    for (uint32_t offset = 0, size; offset < variable->size && copied_count <= MOST_COPIED_WORDS; offset += size) {
        byte_use first = self->bytes.items[variable->first_byte + offset];
        size = piece_size(self, variable, offset);
        for (uint32_t i = 0; i < size; i++)
            self->result.byte_pieces[variable->first_byte + offset + i] = self->result.pieces.count;
        if (!(first.flags & BYTE_ACCESSED) && !variable->is_copied_from)
            continue;
        copied_count += !(first.flags & BYTE_ACCESSED);
        type_id type = type_bits(first.type) == 8 * size ? first.type : type_integer(8 * size);
        PUSH(self->arena, self->result.pieces, (piece){index, offset, size, type});
    }
    variable->stays = copied_count > MOST_COPIED_WORDS;
    if (variable->stays)
        self->result.pieces.count = variable->first_piece;
    variable->piece_count = self->result.pieces.count - variable->first_piece;
}

partition opt_partition_variables(const opt_function *owner)
{
    cutter self = {.owner = owner, .ir = owner->ir, .arena = owner->brief};
    find_variables(&self);
    if (!self.result.variables.count)
        return self.result;
    find_uses(&self);
    /* Forwards and then backwards carries a cut along a chain of copies in either direction. */
    for (uint32_t i = 0; i < 2 * self.copies.count; i++)
        share_cuts(&self, &self.copies.items[MIN(i, 2 * self.copies.count - 1 - i)]);
    self.result.byte_pieces = NEW_UNSET(self.arena, uint32_t, self.bytes.count);
    for (uint32_t i = 0; i < self.result.variables.count; i++) {
        if (!self.result.variables.items[i].stays)
            cut_variable(&self, i);
        self.result.staying_count += self.result.variables.items[i].stays;
    }
    return self.result;
}
