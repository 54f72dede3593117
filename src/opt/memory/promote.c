/* The pass `promote`: variables leave memory and become SSA values, one for each of their pieces.
 *
 * pieces.c finds the pieces.  Here each access becomes reads and sets of the pieces that it touches, with shifts and
 * masks where it does not match one, and SSA construction connects those.  A variable whose address was stored in
 * another can be promoted only after that one, so the pass repeats. */
#include "analysis/alias.h"
#include "ir/edit/ssa.h"
#include "opt/debug.h"
#include "opt/memory/pieces.h"
#include "opt/passes.h"

typedef struct promoter {
    opt_function *owner;
    ir_function *ir;
    arena *arena;
    partition parts;
    ir_cursor cursor;
    index_vector undefined; /* by piece */
    ssa_events events;
} promoter;

/* Bytes of a variable, or of a value. */
typedef struct extent {
    uint32_t start, end;
} extent;

static const split_variable *variable_of(const promoter *self, uint32_t index)
{
    return &self->parts.variables.items[index];
}

static variable_address promoted_address(const promoter *self, ir_value value)
{
    variable_address address = self->parts.addresses[value];
    return address.variable == NONE || variable_of(self, address.variable)->stays ? (variable_address){NONE, 0}
                                                                                  : address;
}

/* Visits the numbers of the pieces that overlap `size` bytes at an address. */
#define FOR_EACH_PIECE(index, self, address, size)                                                                     \
    for (uint32_t index =                                                                                              \
             (self)->parts.byte_pieces[variable_of(self, (address).variable)->first_byte + (address).offset];          \
         index < (self)->parts.pieces.count && (self)->parts.pieces.items[index].variable == (address).variable &&     \
         (self)->parts.pieces.items[index].offset < (address).offset + (size);                                         \
         index++)

static extent extent_of(const promoter *self, uint32_t index)
{
    const piece *part = &self->parts.pieces.items[index];
    return (extent){part->offset, part->offset + part->size};
}

static extent overlap(extent one, extent other)
{
    return (extent){MAX(one.start, other.start), MIN(one.end, other.end)};
}

static bool is_same(extent one, extent other)
{
    return one.start == other.start && one.end == other.end;
}

static type_id integer_for(extent bytes)
{
    return type_integer(8 * (bytes.end - bytes.start));
}

/* How many bits lie below the inner bytes, in an integer of the outer ones. */
static int64_t bits_below(const promoter *self, extent outer, extent inner)
{
    return 8 * (int64_t)(self->owner->module->big_endian ? outer.end - inner.end : inner.start - outer.start);
}

/* Between types that take the same bytes. */
static ir_value converted(promoter *self, ir_value value, type_id type)
{
    type_id from = ir_type_of(self->ir, value);
    if (type_bits(from) % 8)
        value = ir_emit_resize(&self->cursor, type_integer((unsigned)align_up(type_bits(from), 8)), value);
    if (type_bits(type) % 8 == 0)
        return ir_emit_cast(&self->cursor, IR_BITCAST, type, value);
    type_id whole = type_integer(type_bits(ir_type_of(self->ir, value)));
    return ir_emit_resize(&self->cursor, type, ir_emit_cast(&self->cursor, IR_BITCAST, whole, value));
}

static ir_value extracted(promoter *self, ir_value value, extent outer, extent inner)
{
    if (is_same(outer, inner))
        return value;
    value = ir_emit_with_constant(&self->cursor, IR_LSHR, converted(self, value, integer_for(outer)),
                                  bits_below(self, outer, inner));
    return ir_emit_resize(&self->cursor, integer_for(inner), value);
}

static ir_value placed(promoter *self, ir_value value, extent outer, extent inner)
{
    value = ir_emit_resize(&self->cursor, integer_for(outer), converted(self, value, integer_for(inner)));
    return ir_emit_with_constant(&self->cursor, IR_SHL, value, bits_below(self, outer, inner));
}

static ir_value get(promoter *self, uint32_t index)
{
    ir_value read = ir_add_node(self->ir, (ir_node){.op = IR_COPY, .type = self->parts.pieces.items[index].type});
    PUSH(self->arena, self->events, (ssa_event){index, self->cursor.block, read, false});
    return read;
}

/* Tells a debugger of a piece's new value, after the node `before`. */
static void bind(promoter *self, const ssa_event *set, ir_value before)
{
    const piece *part = &self->parts.pieces.items[set->variable];
    const split_variable *variable = variable_of(self, part->variable);
    for (uint32_t i = 0; i < variable->declaration_count; i++) {
        ir_node binding = *ir_node_at(self->ir, variable->declarations[i]);
        uint32_t id = self->ir->bindings.items[binding.b].expression;
        ir_metadata expression = ir_metadata_as(&self->owner->module->debug, id, METADATA_EXPRESSION);
        bool is_whole = part->size == variable->size;
        if (expression.count && (!is_whole || expression.operations[0] != DW_OP_deref || expression.count > 1))
            continue;
        binding.variant = BINDING_VALUE;
        binding.a = set->value;
        binding.c = is_whole ? 0 : opt_fragment(part->offset, part->size);
        ir_insert_after(self->ir, set->block, before, ir_add_node(self->ir, binding));
    }
}

static void set(promoter *self, uint32_t index, ir_value value)
{
    value = converted(self, value, self->parts.pieces.items[index].type);
    PUSH(self->arena, self->events, (ssa_event){index, self->cursor.block, value, true});
    bind(self, &LAST(self->events), self->ir->blocks.items[self->cursor.block].last);
}

static variable_address member_address(const promoter *self, variable_address whole, type_id type, uint32_t index)
{
    whole.offset += (uint32_t)type_member_offset(&self->owner->module->types, type, index);
    return whole;
}

static ir_value read_value(promoter *self, variable_address address, type_id type)
{
    const type_table *types = &self->owner->module->types;
    if (type_is_aggregate(type)) {
        ir_node build = {.op = IR_BUILD, .type = type, .c = (uint32_t)type_aggregate(types, type)->count};
        build.b = ir_add_list(self->ir, build.c);
        for (uint32_t i = 0; i < build.c; i++) {
            ir_value member = read_value(self, member_address(self, address, type, i), type_member(types, type, i));
            ir_list_of(self->ir, &build)[i] = member;
        }
        return ir_emit(&self->cursor, build);
    }
    extent wanted = {address.offset, address.offset + (type_bits(type) + 7) / 8};
    ir_value whole = NONE;
    FOR_EACH_PIECE (index, self, address, wanted.end - wanted.start) {
        extent common = overlap(wanted, extent_of(self, index));
        ir_value part = extracted(self, get(self, index), extent_of(self, index), common);
        part = is_same(common, wanted) ? part : placed(self, part, wanted, common);
        whole = whole == NONE ? part : ir_emit_binary(&self->cursor, IR_OR, whole, part);
    }
    return converted(self, whole, type);
}

static ir_value with_bytes_replaced(promoter *self, uint32_t index, extent inner, ir_value value)
{
    extent outer = extent_of(self, index);
    ir_value mask = placed(self, ir_integer(self->ir, integer_for(inner), -1), outer, inner);
    ir_value old = converted(self, get(self, index), integer_for(outer));
    old = ir_emit_binary(&self->cursor, IR_AND, old, ir_emit_with_constant(&self->cursor, IR_XOR, mask, -1));
    return ir_emit_binary(&self->cursor, IR_OR, old, placed(self, value, outer, inner));
}

static void write_value(promoter *self, variable_address address, ir_value value)
{
    const type_table *types = &self->owner->module->types;
    type_id type = ir_type_of(self->ir, value);
    for (uint32_t i = 0; type_is_aggregate(type) && i < type_aggregate(types, type)->count; i++) {
        ir_node member = {.op = IR_EXTRACT_MEMBER, .type = type_member(types, type, i), .a = value, .c = i};
        write_value(self, member_address(self, address, type, i), ir_emit(&self->cursor, member));
    }
    if (type_is_aggregate(type))
        return;
    extent given = {address.offset, address.offset + (type_bits(type) + 7) / 8};
    FOR_EACH_PIECE (index, self, address, given.end - given.start) {
        extent common = overlap(given, extent_of(self, index));
        ir_value part = extracted(self, value, given, common);
        set(self, index,
            is_same(common, extent_of(self, index)) ? part : with_bytes_replaced(self, index, common, part));
    }
}

/* One side of a copy or fill. */
typedef struct block_side {
    variable_address variable;
    ir_value address;
    unsigned alignment;
} block_side;

typedef struct block_part {
    uint32_t offset;
    ir_value value;
} block_part;

static block_side side_of(const promoter *self, const ir_node *call, unsigned argument)
{
    ir_value address = ir_list_of(self->ir, call)[argument];
    uint32_t flags = ir_call_of(self->ir, call)->arguments[argument].flags;
    return (block_side){promoted_address(self, address), address, flags >> PASS_ALIGNMENT_SHIFT};
}

static ir_value access_memory(promoter *self, ir_node access, block_side side, uint32_t offset)
{
    access.alignment = (uint8_t)MIN(side.alignment, trailing_zeros(offset));
    access.a = ir_emit_offset(&self->cursor, side.address, (int32_t)offset);
    return ir_emit(&self->cursor, access);
}

static ir_value repeated(promoter *self, ir_value byte, type_id type)
{
    const ir_node *node = ir_node_at(self->ir, byte);
    if (node->op == IR_CONSTANT && !ir_constant_of(node))
        return ir_integer(self->ir, type_integer(type_bits(type)), 0);
    ir_value value = ir_emit_resize(&self->cursor, type_integer(type_bits(type)), byte);
    for (unsigned width = 8; width < type_bits(type); width *= 2)
        value = ir_emit_binary(&self->cursor, IR_OR, value, ir_emit_with_constant(&self->cursor, IR_SHL, value, width));
    return value;
}

static ir_value read_source(promoter *self, const ir_node *call, block_side from, uint32_t offset, type_id type)
{
    if (is_fill(call))
        return repeated(self, from.address, type);
    if (from.variable.variable == NONE)
        return access_memory(self, (ir_node){.op = IR_LOAD, .type = type}, from, offset);
    return read_value(self, (variable_address){from.variable.variable, from.variable.offset + offset}, type);
}

/* Goes by the pieces of the destination if it has any.  All is read first, as the two sides may overlap. */
static void rewrite_block_operation(promoter *self, const ir_node *call)
{
    block_side to = side_of(self, call, BLOCK_DESTINATION);
    block_side from = side_of(self, call, BLOCK_SOURCE);
    variable_address model = to.variable.variable != NONE ? to.variable : from.variable;
    uint32_t size = ir_node_at(self->ir, ir_list_of(self->ir, call)[BLOCK_SIZE])->a;
    VECTOR(block_part) parts = {0};
    if (!size)
        return;
    FOR_EACH_PIECE (index, self, model, size) {
        extent common = overlap((extent){model.offset, model.offset + size}, extent_of(self, index));
        type_id type =
            is_same(common, extent_of(self, index)) ? self->parts.pieces.items[index].type : integer_for(common);
        block_part part = {common.start - model.offset,
                           read_source(self, call, from, common.start - model.offset, type)};
        PUSH(self->arena, parts, part);
    }
    FOR_EACH (const block_part, part, parts) {
        if (to.variable.variable == NONE)
            access_memory(self, (ir_node){.op = IR_STORE, .b = part->value}, to, part->offset);
        else
            write_value(self, (variable_address){to.variable.variable, to.variable.offset + part->offset}, part->value);
    }
}

static bool rewrite_call(promoter *self, const ir_node *call)
{
    const ir_value *arguments = ir_list_of(self->ir, call);
    if (is_block_operation(self->ir, call)) {
        bool is_promoted = promoted_address(self, arguments[BLOCK_DESTINATION]).variable != NONE ||
                           promoted_address(self, arguments[BLOCK_SOURCE]).variable != NONE;
        if (is_promoted)
            rewrite_block_operation(self, call);
        return is_promoted;
    }
    uint32_t index = is_lifetime_marker(call) ? promoted_address(self, arguments[call->c - 1]).variable : NONE;
    if (index == NONE)
        return false;
    const split_variable *variable = variable_of(self, index);
    for (uint32_t i = 0; is_intrinsic(call, INTRINSIC_LIFETIME_START) && i < variable->piece_count; i++) {
        uint32_t part = variable->first_piece + i;
        PUSH(self->arena, self->events, (ssa_event){part, self->cursor.block, self->undefined.items[part], true});
    }
    return true;
}

/* Returns whether the node has gone. */
static bool rewrite(promoter *self, ir_value value)
{
    ir_node node = *ir_node_at(self->ir, value);
    self->cursor.location = node.location;
    if (node.op == IR_CALL)
        return rewrite_call(self, &node);
    if (node.op == IR_BINDING)
        return node.variant == BINDING_ADDRESS && node.a != NONE && promoted_address(self, node.a).variable != NONE;
    variable_address address =
        node.op == IR_LOAD || node.op == IR_STORE ? promoted_address(self, node.a) : (variable_address){NONE, 0};
    if (address.variable == NONE)
        return false;
    if (node.op == IR_LOAD)
        ir_replace(self->ir, value, read_value(self, address, node.type));
    else
        write_value(self, address, node.b);
    return true;
}

static void bind_phis(promoter *self, const ssa_events *phis)
{
    ir_value *openers = arena_indices(self->arena, self->ir->blocks.count);
    FOR_EACH (const ssa_event, phi, *phis) {
        if (openers[phi->block] == NONE)
            openers[phi->block] = opt_last_opener(self->ir, phi->block);
        bind(self, phi, openers[phi->block]);
    }
}

static void promote_variables(promoter *self)
{
    FOR_EACH (const piece, part, self->parts.pieces)
        PUSH(self->arena, self->undefined, ir_undefined(self->ir, part->type));
    RESERVE(self->arena, self->events, self->ir->nodes.count / 2);
    RESERVE(self->ir->arena, self->ir->nodes, self->ir->nodes.count / 2);
    for (uint32_t block = 0; block < self->ir->blocks.count; block++) {
        self->cursor.block = block;
        FOR_EACH_IN_CHAIN (value, self->ir, ir_cut_after(self->ir, block, NONE)) {
            if (!rewrite(self, value))
                ir_append(self->ir, block, value);
        }
    }
    ssa_events phis = ir_make_ssa(self->arena, self->ir, &self->owner->graph, &self->undefined, &self->events);
    if (self->ir->bindings.count)
        bind_phis(self, &phis);
}

void opt_promote(opt_function *owner)
{
    enum { MOST_ROUNDS = 6 };
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        opt_analyse(owner);
        promoter self = {owner, owner->ir, owner->brief, opt_partition_variables(owner), .cursor.function = owner->ir};
        bool is_stuck = self.parts.staying_count == self.parts.variables.count;
        if (is_stuck && owner->is_simplified)
            return;
        if (!is_stuck)
            promote_variables(&self);
        opt_finish_pass(owner, true);
        if (!self.parts.staying_count)
            return;
    }
}
