/* Selects the instructions that load constants and addresses, and decides in which block each goes.
 *
 * Each load is a single instruction or pseudo-instruction, so the register allocator can rematerialise it instead of
 * spilling it. */
#include "select/selector.h"

/* In a loop with calls a constant needs a saved register, which pays only if it is used in most rounds. */
static const float share_of_rounds = 0.4F;
static const float rare_calls = 0.15F;
/* More constants than these would find no registers, and each would take time in proportion to the loop. */
enum { MOST_HOISTED = 32, MANY_USES = 3 };

static uint32_t add_literal(selector *self, uint64_t bits, uint32_t size)
{
    PUSH(self->arena, self->machine->literals, (mach_literal){{bits, 0}, size});
    return mach_reference(REFERS_TO_LITERAL, self->machine->literals.count - 1);
}

static mach_insn integer_insn(selector *self, int64_t value)
{
    mach_insn insn = {.op = MACH_CONSTANT, .immediate = (int32_t)value};
    if (fits_signed(value, 16))
        insn.op = OP_ADDIU;
    else if (fits_unsigned((uint64_t)value, 16))
        insn.op = OP_ORI;
    else if (!fits_signed(value, 32))
        insn = (mach_insn){.op = MACH_CONSTANT, .reference = add_literal(self, (uint64_t)value, 8)};
    else if (!(value & 0xffff))
        insn = (mach_insn){.op = OP_LUI, .immediate = (int32_t)((uint32_t)value >> 16)};
    return insn;
}

static unsigned add_immediate_op(const selector *self)
{
    return self->address_class == CLASS_WORD ? OP_ADDIU : OP_DADDIU;
}

mach_insn got_load(const selector *self, mach_modifier modifier, uint32_t reference)
{
    return (mach_insn){.op = self->address_class == CLASS_WORD ? OP_LW : OP_LD,
                       .modifier = (uint8_t)modifier,
                       .flags = MACH_INVARIANT,
                       .uses = {REG_GP},
                       .reference = reference};
}

/* Whether an access adds the low part of an address itself.  MIPS16 loads the whole of one from its pool. */
static bool splits_addresses(const selector *self)
{
    mach_modifier modifier = mach_local_modifier(self->target);
    return modifier != MOD_HIGHEST && !(modifier == MOD_HI && self->target->encoding == ENCODING_MIPS16);
}

static mach_insn address_insn(const selector *self, const ir_node *node)
{
    const module_plan *plan = self->unit->plan;
    mach_insn insn = {.op = MACH_ADDRESS, .modifier = mach_local_modifier(self->target), .immediate = (int32_t)node->c};
    insn.reference = mach_reference(REFERS_TO_SYMBOL, node->a);
    bool is_function = ir_symbol_at(plan->module, node->a)->kind == IR_FUNCTION;
    if (node->variant && self->target->xgot) {
        insn.modifier = MOD_GOT_HI;
    } else if (node->variant || (is_function && !node->c && insn.modifier == MOD_GOT_PAGE)) {
        insn = got_load(self, self->target->abi->has_got_pages ? MOD_GOT_DISP : MOD_GOT, insn.reference);
    } else if (plan_is_small_data(plan, node->a) && node->c < self->target->small_data_limit) {
        insn.op = (uint16_t)add_immediate_op(self);
        insn.modifier = MOD_GP_REL;
        insn.uses[0] = REG_GP;
    }
    return insn;
}

mach_insn constant_insn(selector *self, const ir_node *node)
{
    switch (node->op) {
    case IR_CONSTANT:
        if (type_is_integer(node->type))
            return integer_insn(self, ir_constant_of(node));
        if (node->type == TYPE_VECTOR)
            return vector_constant_insn(self, node);
        return (mach_insn){.op = MACH_FLOAT_CONSTANT,
                           .reference = add_literal(self, (uint64_t)ir_constant_of(node), type_width(node->type) / 8)};
    case IR_VECTOR_CONSTANT: return vector_constant_insn(self, node);
    case IR_ADDRESS: return address_insn(self, node);
    case IR_BLOCK_ADDRESS:
        return (mach_insn){.op = MACH_ADDRESS,
                           .modifier = mach_local_modifier(self->target),
                           .reference = mach_reference(REFERS_TO_LABEL, node->b)};
    case IR_SLOT:
        return (mach_insn){.op = (uint16_t)add_immediate_op(self),
                           .uses = {REG_SP},
                           .immediate = (int32_t)node->c,
                           .reference = node->a};
    default: return (mach_insn){.op = MACH_UNDEFINED};
    }
}

static bool is_worth_hoisting(const selector *self, uint32_t loop, float frequency, bool has_left_one)
{
    const cfg_block *blocks = self->graph->blocks;
    uint32_t preheader = self->unit->flow.preheaders[loop];
    float rounds = blocks[self->graph->loops[loop].header].frequency;
    if (preheader == NONE || blocks[preheader].frequency >= frequency ||
        self->loops[loop].hoisted_constants == MOST_HOISTED)
        return false;
    return self->loops[loop].calls < rare_calls * rounds || (!has_left_one && frequency >= share_of_rounds * rounds);
}

/* The outermost loop that a constant for the current block is worth hoisting out of, or 0. */
static uint32_t loop_to_leave(const selector *self)
{
    const cfg *graph = self->graph;
    float frequency = graph->blocks[self->block].frequency;
    uint32_t left = 0;
    for (uint32_t loop = graph->blocks[self->block].loop;
         loop && self->machine->level && is_worth_hoisting(self, loop, frequency, left);
         loop = graph->loops[loop].parent) {
        frequency = graph->blocks[self->unit->flow.preheaders[loop]].frequency;
        self->loops[loop].hoisted_constants++;
        left = loop;
    }
    return left;
}

static loaded_constant *entry_for(const selector *self, uint64_t key)
{
    return &self->constants[key * 0x9e3779b97f4a7c15 >> 40 & self->constant_mask];
}

/* The register that holds this constant, or REG_ZERO.  For speed, a cheap one is not kept across calls. */
static mach_register find_loaded(const selector *self, uint64_t key, bool is_precious)
{
    const loaded_constant *entry = entry_for(self, key);
    if (!entry->reg || entry->key != key || !cfg_dominates(self->graph, entry->block, self->block))
        return REG_ZERO;
    if (!self->machine->level)
        return entry->block == self->block && entry->calls_before == self->call_count ? entry->reg : REG_ZERO;
    bool is_hoisted = entry->loop && cfg_loop_contains(self->graph, entry->loop, self->block);
    return is_hoisted || is_precious || self->machine->optimises_size || entry->calls_before == self->call_count
               ? entry->reg
               : REG_ZERO;
}

static mach_register load_constant(selector *self, uint64_t key, mach_class class, mach_insn insn)
{
    loaded_constant entry = {key, new_register(self, class), self->block, self->call_count, loop_to_leave(self)};
    insn.def = entry.reg;
    insn.flags |= MACH_RECOMPUTABLE;
    if (entry.loop) {
        entry.block = self->unit->flow.preheaders[entry.loop];
        PUSH(self->unit->brief, self->blocks[entry.block].added, insn);
    } else {
        put(self, insn);
    }
    /* What is added to a finished block may come after the code that would look for it here. */
    if (self->out == &self->code)
        *entry_for(self, key) = entry;
    return entry.reg;
}

/* Keys: a 32-bit integer is itself; the others have a kind and an index above a number. */
static uint64_t key_of(uint32_t kind, uint32_t index, uint32_t number)
{
    return (uint64_t)(index << 2 | kind) << 32 | number;
}

enum { KEY_VALUE = 1, KEY_PAGE, KEY_TABLE };

static mach_register small_integer(selector *self, int64_t value, bool is_precious)
{
    if (!value)
        return REG_ZERO;
    mach_register reg = find_loaded(self, (uint32_t)value, is_precious && !fits_signed(value, 17) && (value & 0xffff));
    return reg ? reg : load_constant(self, (uint32_t)value, CLASS_WORD, integer_insn(self, value));
}

mach_register select_integer(selector *self, type_id type, int64_t value)
{
    if (fits_signed(value, 32))
        return small_integer(self, value, false);
    return load_constant(self, UINT64_MAX, class_of(type), integer_insn(self, value));
}

mach_register select_constant(selector *self, ir_value value)
{
    const ir_node *node = node_at(self, value);
    bool is_integer = type_is_integer(node->type);
    bool is_common = self->unit->uses[value] >= MANY_USES;
    if (node->op == IR_GET_REGISTER)
        return node->c;
    if (node->op == IR_UNDEFINED && is_integer)
        return REG_ZERO;
    if (node->op == IR_CONSTANT && is_integer && fits_signed(ir_constant_of(node), 32))
        return small_integer(self, ir_constant_of(node), is_common);
    uint64_t key = key_of(KEY_VALUE, value, 0);
    mach_register reg = find_loaded(self, key, is_common && node->op != IR_SLOT && !node->variant);
    return reg ? reg : load_constant(self, key, class_of(node->type), constant_insn(self, node));
}

/* The part of an address that leaves its last 16 bits to the access. */
static memory_operand page_operand(selector *self, uint64_t key, uint32_t reference, int32_t page_offset,
                                   int32_t offset)
{
    mach_modifier modifier = mach_local_modifier(self->target);
    memory_operand result = {find_loaded(self, key, false), offset, reference,
                             modifier == MOD_GOT_PAGE ? MOD_GOT_OFST : MOD_LO};
    if (!result.base) {
        mach_insn insn = modifier == MOD_HI ? (mach_insn){.op = OP_LUI, .modifier = MOD_HI, .reference = reference}
                                            : got_load(self, modifier, reference);
        insn.immediate = page_offset;
        result.base = load_constant(self, key, self->address_class, insn);
    }
    return result;
}

memory_operand select_symbol_operand(selector *self, ir_value address, int32_t offset)
{
    const ir_node *node = node_at(self, address);
    mach_insn whole = address_insn(self, node);
    if (whole.modifier == MOD_GP_REL && (uint32_t)offset < self->target->small_data_limit)
        return (memory_operand){REG_GP, offset + (int32_t)node->c, whole.reference, MOD_GP_REL};
    /* Offsets within one aligned window cannot carry into the page. */
    uint32_t alignment = MIN(MAX(ir_symbol_at(self->unit->module, node->a)->alignment, 1), 16);
    int32_t window = (int32_t)((uint32_t)offset & ~(alignment - 1));
    bool has_page = whole.op == MACH_ADDRESS && !node->variant && !node->c && splits_addresses(self);
    bool is_structure = ir_symbol_at(self->unit->module, node->a)->size > alignment;
    if (!has_page || find_loaded(self, key_of(KEY_VALUE, address, 0), false) ||
        (is_structure && self->unit->uses[address] >= MANY_USES))
        return (memory_operand){.base = select_constant(self, address), .offset = offset};
    return page_operand(self, key_of(KEY_PAGE, address, (uint32_t)window), whole.reference, window, offset);
}

memory_operand select_table_operand(selector *self, uint32_t table)
{
    uint32_t reference = mach_reference(REFERS_TO_TABLE, table);
    uint64_t key = key_of(KEY_TABLE, table, 0);
    if (splits_addresses(self))
        return page_operand(self, key, reference, 0, 0);
    mach_insn insn = {.op = MACH_ADDRESS, .modifier = mach_local_modifier(self->target), .reference = reference};
    return (memory_operand){.base = load_constant(self, key, self->address_class, insn)};
}
