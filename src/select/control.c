/* Selects calls, branches and jumps.  For a call it also chooses how the callee is reached, and what it may clobber. */
#include "select/selector.h"

#include "lower/mips16/modes.h"
#include "mach/compressed.h"

/* From a larger function, even a veneer might be out of reach. */
enum { MOST_NODES_FOR_NEAR_CALLS = 14000, MOST_SITES_FOR_NEAR_CALLS = 2000 };

static void load_t9(selector *self, mach_site *site, mach_insn insn)
{
    insn.def = REG_T9;
    put(self, insn);
    site->reads |= BIT(REG_T9);
}

/* The summary of a callee that has been compiled, or NULL. */
static const callee_summary *finished_callee(const selector *self, uint32_t symbol)
{
    const lowering *unit = self->unit;
    bool is_finished = symbol != NONE && unit->plan->symbols[symbol].is_bound &&
                       schedule_await(unit->schedule, unit->worker, unit->symbol, symbol);
    return is_finished ? &unit->summaries[symbol] : NULL;
}

static bool is_in_reach(const selector *self, const symbol_plan *callee)
{
    unsigned shortfall = mach_near_shortfall(self->target->encoding);
    return callee->is_near && self->unit->plan->symbols[self->unit->symbol].is_in_plain_text &&
           callee->target->encoding == self->target->encoding &&
           self->function->nodes.count + self->unit->assembly_size / 4 <= (uint32_t)MOST_NODES_FOR_NEAR_CALLS >>
               shortfall &&
           self->machine->sites.count <= (uint32_t)MOST_SITES_FOR_NEAR_CALLS >> shortfall;
}

static ir_node address_node(const selector *self, uint32_t symbol)
{
    return (ir_node){
        .op = IR_ADDRESS, .variant = plan_is_global_in_got(self->unit->plan, self->target, symbol), .a = symbol};
}

/* A lazy-binding stub needs our $gp, which a tail call on n32 and n64 has already given back. */
static void call_through_got(selector *self, mach_site *site, bool is_last)
{
    ir_node address = address_node(self, site->symbol);
    uint32_t reference = mach_reference(REFERS_TO_SYMBOL, site->symbol);
    /* MIPS16 would need one more move at each call to provide $gp, so it leaves binding to the loader. */
    if (!address.variant || (is_last && self->target->abi->preserves_gp) || self->target->encoding == ENCODING_MIPS16) {
        load_t9(self, site, constant_insn(self, &address));
        return;
    }
    mach_insn load = got_load(self, self->target->xgot ? MOD_CALL_LO : MOD_CALL16, reference);
    if (self->target->xgot) {
        mach_register high = define(self, self->address_class,
                                    (mach_insn){.op = OP_LUI, .modifier = MOD_CALL_HI, .reference = reference});
        load.uses[0] = put_registers(self, self->address_class, self->address_class == CLASS_WORD ? OP_ADDU : OP_DADDU,
                                     high, REG_GP);
    }
    load_t9(self, site, load);
    /* The linker makes no stub for a function that the program or library defines itself. */
    const ir_symbol *callee = ir_symbol_at(self->unit->module, site->symbol);
    site->needs_gp = !callee->is_defined && callee->visibility == VISIBILITY_DEFAULT;
}

static bool is_far(const selector *self, uint32_t symbol)
{
    const ir_symbol *callee = ir_symbol_at(self->unit->module, symbol);
    return self->target->long_calls ? !ir_property_of(callee, "short-call")
                                    : ir_property_of(callee, "long-call") != NULL;
}

static void route_named_call(selector *self, mach_site *site, const callee_summary *finished, bool is_last)
{
    const symbol_plan *callee = &self->unit->plan->symbols[site->symbol];
    bool wants_gp = !finished || finished->needs_gp;
    ir_node address = address_node(self, site->symbol);
    if (!self->target->pic && !address.variant && !is_far(self, site->symbol)) {
        /* No direct jump switches modes, and MIPS16 has none at all. */
        bool is_standard = self->target->encoding == ENCODING_STANDARD;
        site->stays_in_mode = (is_last || !is_standard) && modes_stays(self->unit, site->symbol);
        if (is_last && (!site->stays_in_mode || self->target->encoding == ENCODING_MIPS16))
            load_t9(self, site, constant_insn(self, &address));
        else
            site->route = CALL_ABSOLUTE;
        return;
    }
    site->keeps_gp = callee->is_called_near;
    site->stays_in_mode = callee->is_bound && callee->target->encoding == self->target->encoding;
    site->needs_gp = callee->inherits_gp && wants_gp;
    if (!self->target->pic || !is_in_reach(self, callee)) {
        call_through_got(self, site, is_last);
        return;
    }
    if (self->target->encoding != ENCODING_STANDARD)
        site->writes |= BIT(REG_V0) | BIT(REG_V1); /* for a veneer */
    /* MIPS16 has no call by distance, but it can add one to the PC. */
    if (self->target->encoding == ENCODING_MIPS16) {
        load_t9(self, site,
                (mach_insn){
                    .op = OP_ADDIU, .modifier = MOD_NEAR, .reference = mach_reference(REFERS_TO_SYMBOL, site->symbol)});
        return;
    }
    site->route = CALL_NEAR;
    if (!self->target->abi->preserves_gp)
        site->needs_gp = wants_gp;
    else if (wants_gp && !callee->inherits_gp)
        load_t9(self, site, constant_insn(self, &address));
}

void select_call(selector *self, const ir_node *node)
{
    mach_site site = self->machine->sites.items[node->c];
    const callee_summary *finished = finished_callee(self, site.symbol);
    if (site.symbol == NONE)
        load_t9(
            self, &site,
            (mach_insn){.op = MACH_COPY, .uses = {operand(self, node->a)}, .immediate = (int32_t)self->address_class});
    else
        route_named_call(self, &site, finished, node->variant);
    register_set volatile_registers = abi_allocatable(self->target) & ~self->machine->callee_saved;
    site.writes |= (finished ? finished->clobbers & volatile_registers : volatile_registers) | site.results |
                   BIT(REG_AT) | BIT(REG_T9);
    if (!node->variant)
        site.writes |= BIT(REG_RA);
    else
        site.writes &= ~BIT(REG_RA);
    self->machine->sites.items[node->c] = site;
    put(self, (mach_insn){.op = node->variant ? MACH_TAIL_CALL : MACH_CALL,
                          .reference = mach_reference(REFERS_TO_SITE, node->c)});
    self->call_count++;
}

/* The entries are distances from the table. */
static mach_register look_up_in_code(selector *self, const ir_node *node)
{
    mach_insn address = {.op = OP_ADDIU, .modifier = MOD_NEAR, .reference = mach_reference(REFERS_TO_TABLE, node->c)};
    mach_register table = define(self, CLASS_WORD, address);
    mach_insn load = {.op = OP_LH, .flags = MACH_INVARIANT};
    load.uses[0] = put_registers(self, CLASS_WORD, OP_ADDU, table, operand(self, node->a));
    return put_registers(self, CLASS_WORD, OP_ADDU, table, define(self, CLASS_WORD, load));
}

static mach_register look_up_in_data(selector *self, const ir_node *node)
{
    mach_class class = self->address_class;
    unsigned add = class == CLASS_WORD ? OP_ADDU : OP_DADDU;
    memory_operand table = select_table_operand(self, node->c);
    mach_insn load = {.op = class == CLASS_WORD || self->target->pic ? OP_LW : OP_LD,
                      .modifier = table.modifier,
                      .flags = MACH_INVARIANT,
                      .uses = {put_registers(self, class, add, table.base, operand(self, node->a))},
                      .reference = table.reference};
    mach_register destination = define(self, class, load);
    return self->target->pic ? put_registers(self, class, add, destination, REG_GP) : destination;
}

static void jump_through_table(selector *self, const ir_node *node)
{
    mach_table *table = &self->machine->tables.items[node->c];
    mach_register destination = (table->is_in_code ? look_up_in_code : look_up_in_data)(self, node);
    table->block = self->block;
    put(self, (mach_insn){.op = MACH_JUMP_REGISTER,
                          .uses = {destination},
                          .reference = mach_reference(REFERS_TO_TABLE, node->c)});
}

static void branch_on_float(selector *self, const ir_node *compare)
{
    static const uint16_t forms[2][2] = {{OP_BC1T, OP_BC1F}, {OP_BC1NEZ, OP_BC1EQZ}};
    mach_insn insn = {0};
    insn.op = forms[is_release6(self)][select_float_compare(self, compare, &insn.uses[0])];
    put(self, insn);
}

static void branch_on_bit(selector *self, const ir_node *node)
{
    static const uint16_t forms[2][2] = {{OP_OCTEON_BBIT0, OP_OCTEON_BBIT032}, {OP_OCTEON_BBIT1, OP_OCTEON_BBIT132}};
    put(self, (mach_insn){.op = forms[node->variant == IR_NE][node->c / 32],
                          .uses = {operand(self, node->a)},
                          .immediate = (int32_t)(node->c % 32)});
}

/* MIPS16 compares into $t8, which takes no register from the allocator: see mach/insn.h. */
static void branch_on_integers(selector *self, const ir_node *node)
{
    static const uint16_t branches[][2] = {
        [IR_EQ] = {OP_BEQ, OP_BEQ},   [IR_NE] = {OP_BNE, OP_BNE},   [IR_LT] = {OP_BLTZ, OP_BLTC},
        [IR_GE] = {OP_BGEZ, OP_BGEC}, [IR_GT] = {OP_BGTZ, OP_BGTZ}, [IR_LE] = {OP_BLEZ, OP_BLEZ},
        [IR_ULT] = {0, OP_BLTUC},     [IR_UGE] = {0, OP_BGEUC},
    };
    bool is_mips16 = self->target->encoding == ENCODING_MIPS16;
    mach_insn branch = {.op = branches[node->variant][is_mips16], .uses = {operand(self, node->a)}};
    int64_t constant;
    if (!is_mips16 || !is_constant(self, node->b, &constant) || constant <= INT16_MIN ||
        constant > (node->variant <= IR_NE ? UINT16_MAX : INT16_MAX))
        branch.uses[1] = operand(self, node->b);
    else if (constant < 0 && node->variant <= IR_NE)
        branch.uses[0] = put_immediate(self, CLASS_WORD, OP_ADDIU, branch.uses[0], -constant);
    else
        branch.immediate = (int32_t)constant;
    put(self, branch);
}

void select_terminator(selector *self, const ir_node *node)
{
    switch (node->op) {
    case IR_BRANCH: branch_on_float(self, node_at(self, node->a)); break;
    case IR_BRANCH_BIT: branch_on_bit(self, node); break;
    case IR_TABLE_JUMP: jump_through_table(self, node); break;
    case IR_INDIRECT_JUMP: put(self, (mach_insn){.op = MACH_JUMP_REGISTER, .uses = {operand(self, node->a)}}); break;
    case IR_BRANCH_COMPARE:
        if (node_at(self, node->a)->op != IR_INSTRUCTION || !select_vector_branch(self, node))
            branch_on_integers(self, node);
        break;
    default: break;
    }
}
