/* Drives instruction selection.  It visits the nodes in order, and collects the selected instructions into machine
 * blocks. */
#include "select/selector.h"

static void set_real_register(selector *self, const ir_node *node)
{
    const ir_node *value = node_at(self, node->a);
    mach_insn insn = {.op = MACH_COPY, .immediate = (int32_t)class_of(value->type)};
    if (value->block == NONE && value->op != IR_GET_REGISTER)
        insn = constant_insn(self, value);
    else
        insn.uses[0] = operand(self, node->a);
    insn.def = node->c;
    put(self, insn);
}

static mach_register machine_node(selector *self, const ir_node *node)
{
    const ir_value *operands = ir_list_of(self->function, node);
    ir_machine fields;
    memcpy(&fields, operands + node->c, sizeof fields);
    mach_insn insn = {.op = (uint16_t)fields.op,
                      .modifier = (uint8_t)fields.modifier,
                      .flags = (uint8_t)fields.flags,
                      .immediate = fields.immediate,
                      .reference = fields.reference};
    for (uint32_t i = 0; i < node->c; i++)
        insn.uses[i] = operand(self, operands[i]);
    /* Before release 2 the kernel emulates rdhwr, and has a quick way for $3. */
    if (insn.op == OP_RDHWR && !target_has(self->target, HAS_RELEASE2)) {
        insn.def = REG_V1;
        put(self, insn);
        return put_immediate(self, self->address_class, MACH_COPY, REG_V1, self->address_class);
    }
    if (node->type != TYPE_VOID)
        insn.def = new_register(self, class_of(node->type));
    put(self, insn);
    return insn.def;
}

static mach_register select_effect(selector *self, const ir_node *node)
{
    if (node->op == IR_SET_REGISTER) {
        set_real_register(self, node);
        return REG_ZERO;
    }
    self->product = (product){0};
    if (node->op == IR_MACHINE)
        return machine_node(self, node);
    if (node->op == IR_CALL_SITE)
        select_call(self, node);
    else
        put(self, (mach_insn){.op = (uint16_t)node->b, .reference = mach_reference(REFERS_TO_SITE, node->c)});
    return REG_ZERO;
}

static mach_register select_node(selector *self, const ir_node *node)
{
    switch (node->op) {
    case IR_PHI: return new_register(self, class_of(node->type));
    case IR_LOAD_INDEXED: return select_load(self, node);
    case IR_STORE:
    case IR_STORE_INDEXED: select_store(self, node); return REG_ZERO;
    case IR_COMPARE: return select_compare(self, node);
    case IR_FCOMPARE:
    case IR_PAIR: return REG_ZERO;
    case IR_INSTRUCTION: return select_instruction(self, node);
    case IR_SELECT: return select_choice(self, node);
    case IR_GET_REGISTER: return put_immediate(self, class_of(node->type), MACH_COPY, node->c, class_of(node->type));
    case IR_SET_REGISTER:
    case IR_SITE:
    case IR_CALL_SITE:
    case IR_MACHINE: return select_effect(self, node);
    case IR_BITCAST:
    case IR_FLOAT_TO_SIGNED:
    case IR_DOUBLE_HALF: return select_float(self, node);
    default: return type_is_integer(node->type) ? select_arithmetic(self, node) : select_float(self, node);
    }
}

static void note_step(selector *self, ir_value value, const ir_node *sum)
{
    const ir_node *phi = node_at(self, sum->a);
    if (phi->op == IR_PHI && node_at(self, sum->b)->op == IR_CONSTANT &&
        ir_list_of(self->function, phi)[phi->c - 1] == value)
        self->steps[sum->a] = value;
}

static void select_block(selector *self, uint32_t block)
{
    block_code *code = &self->blocks[block];
    const ir_node *nodes = self->function->nodes.items;
    bool ends_in_call = flow_ends_in_call(flow_block_at(&self->unit->flow, block));
    self->block = block;
    self->product = (product){0};
    code->start = code->tail = self->code.count;
    ir_value value = self->function->blocks.items[block].first;
    for (const ir_node *node; (node = &nodes[value])->next != NONE; value = node->next) {
        self->location = node->location;
        self->registers[value] = node->op == IR_LOAD ? select_load(self, node) : select_node(self, node);
        if (node->op == IR_ADD)
            note_step(self, value, node);
        if (RARELY(ends_in_call) && node->op != IR_SET_REGISTER &&
            !(nodes[node->next].next == NONE && node->type == TYPE_VOID))
            code->tail = self->code.count;
    }
    if (!ends_in_call)
        code->tail = self->code.count;
    self->location = nodes[value].location;
    select_terminator(self, &nodes[value]);
}

/* A constant gets a register of its own for each edge, so that the allocator may move it onto the edge. */
static mach_register phi_source(selector *self, ir_value value, uint32_t from)
{
    const ir_node *node = node_at(self, value);
    self->block = from;
    self->out = &self->blocks[from].added;
    if (node->block != NONE || (node->op == IR_CONSTANT && type_is_integer(node->type) && !ir_constant_of(node)))
        return operand(self, value);
    mach_insn insn = constant_insn(self, node);
    insn.flags |= MACH_RECOMPUTABLE;
    return define(self, class_of(node->type), insn);
}

static bool feeds(const selector *self, ir_value value, const ir_node *phi)
{
    enum { MOST_SEARCHED = 32 };
    for (uint32_t i = 0; i < MIN(phi->c, MOST_SEARCHED); i++) {
        if (ir_list_of(self->function, phi)[i] == value)
            return true;
    }
    return node_at(self, value) == phi;
}

/* A branch on the way may have shown that a constant equals a value which shares the phi's register anyway. */
static ir_value without_constant(const selector *self, const ir_node *phi, uint32_t entry)
{
    enum { FARTHEST = 3 };
    ir_value source = ir_list_of(self->function, phi)[entry];
    const cfg_edge *edge = cfg_entry_edge(self->graph, phi->block, entry);
    for (unsigned steps = 0; steps < FARTHEST && node_at(self, source)->op == IR_CONSTANT; steps++) {
        const ir_node *branch = ir_terminator(self->function, edge->from);
        if (branch->op == IR_BRANCH_COMPARE && branch->variant <= IR_NE && branch->b == source &&
            edge == cfg_exit_edge(self->graph, edge->from, branch->variant == IR_NE) && feeds(self, branch->a, phi))
            return branch->a;
        if (self->graph->blocks[edge->from].entry_count != 1 || flow_block_at(&self->unit->flow, edge->from)->has_call)
            break;
        edge = cfg_entry_edge(self->graph, edge->from, 0);
    }
    return source;
}

static void make_phis(selector *self, uint32_t index)
{
    mach_block *block = &self->machine->blocks.items[index];
    FOR_EACH_NODE (value, self->function, index) {
        if (node_at(self, value)->op != IR_PHI)
            break;
        block->phi_count++;
    }
    block->phis = NEW_UNSET(self->arena, mach_phi, block->phi_count);
    ir_value value = self->function->blocks.items[index].first;
    for (uint32_t i = 0; i < block->phi_count; i++, value = node_at(self, value)->next) {
        const ir_node *node = node_at(self, value);
        const uint32_t *list = ir_list_of(self->function, node);
        block->phis[i] = (mach_phi){self->registers[value], NEW_UNSET(self->arena, mach_register, node->c)};
        for (uint32_t entry = 0; entry < node->c; entry++)
            block->phis[i].sources[entry] =
                phi_source(self, without_constant(self, node, entry), list[node->c + entry]);
    }
}

static void make_all_phis(selector *self)
{
    bool is_first = true;
    for (uint32_t block = 1; block < self->graph->block_count; block++) {
        if (node_at(self, self->function->blocks.items[block].first)->op != IR_PHI)
            continue;
        if (is_first)
            memset(self->constants, 0, (self->constant_mask + 1) * sizeof *self->constants);
        is_first = false;
        make_phis(self, block);
    }
}

/* Returns the jump that ends a block of the source, unless it only leads to the next one, or else NULL. */
static const ir_node *explicit_jump(const selector *self, uint32_t index)
{
    const flow_block *block = flow_block_at(&self->unit->flow, index);
    if (block->content != HOLDS_BODY || self->graph->blocks[index].exit_count != 1)
        return NULL;
    const ir_node *jump = ir_terminator(self->unit->source, block->source);
    return jump->op == IR_JUMP && ir_successors(self->unit->source, block->source)[0] != block->source + 1 ? jump
                                                                                                           : NULL;
}

static void add_block(selector *self, uint32_t index, mach_exit *exits)
{
    const cfg_block *node = &self->graph->blocks[index];
    mach_block block = {.exit_count = node->exit_count,
                        .exits = exits + node->first_exit,
                        .frequency = node->frequency,
                        .label = flow_block_at(&self->unit->flow, index)->label,
                        .landing_pad = self->unit->landing_pads[index]};
    for (uint32_t i = 0; i < block.exit_count; i++)
        block.exits[i] =
            (mach_exit){cfg_exit_edge(self->graph, index, i)->to, cfg_exit_edge(self->graph, index, i)->probability};
    const ir_node *jump = self->machine->uses_fast_path ? explicit_jump(self, index) : NULL;
    block.keeps_jump = jump != NULL;
    block.jump_location = jump ? jump->location : 0;
    PUSH(self->arena, self->machine->blocks, block);
}

static void gather_code(selector *self, uint32_t index)
{
    const block_code *code = &self->blocks[index];
    mach_block *block = &self->machine->blocks.items[index];
    block->insns = self->code.items + code->start;
    block->count = code[1].start - code->start;
    if (!code->added.count)
        return;
    uint32_t body = code->tail - code->start;
    mach_insn *insns = NEW_UNSET(self->arena, mach_insn, block->count + code->added.count);
    memcpy(insns, block->insns, body * sizeof *insns);
    memcpy(insns + body, code->added.items, code->added.count * sizeof *insns);
    memcpy(insns + body + code->added.count, block->insns + body, (block->count - body) * sizeof *insns);
    block->insns = insns;
    block->count += code->added.count;
}

static loop_state *survey_loops(const lowering *unit)
{
    const cfg *graph = &unit->flow.graph;
    loop_state *loops = NEW_ARRAY(unit->brief, loop_state, graph->loop_count);
    for (uint32_t index = 0; index < graph->block_count && graph->loop_count > 1; index++) {
        if (flow_block_at(&unit->flow, index)->has_call)
            loops[graph->blocks[index].loop].calls += graph->blocks[index].frequency;
    }
    for (uint32_t loop = graph->loop_count; --loop;)
        loops[graph->loops[loop].parent].calls += loops[loop].calls;
    return loops;
}

static void reserve_frame_registers(lowering *unit)
{
    mach_function *machine = unit->machine;
    mach_frame *frame = &machine->frame;
    bool is_realigned = frame->alignment > target_stack_alignment(machine->target);
    register_set allocatable = machine->allocatable;
    frame->has_frame_pointer &= !(unit->named_registers & BIT(REG_FP));
    bool needs_compact = machine->target->encoding == ENCODING_MIPS16 && frame->moves_stack && !is_realigned;
    bool is_free = (allocatable & machine->callee_saved & ~unit->named_registers) & BIT(REG_S1);
    frame->pointer = needs_compact && is_free && !frame->has_frame_pointer ? REG_S1 : REG_FP;
    frame->has_frame_pointer |= frame->moves_stack || is_realigned;
    if (frame->has_frame_pointer)
        machine->allocatable &= ~BIT(frame->pointer);
    if (frame->moves_stack && is_realigned)
        machine->allocatable &= ~BIT(REG_BASE);
    register_set contested = allocatable & ~machine->allocatable & unit->named_registers;
    if (contested)
        LOWER_REFUSE(unit, "inline assembly uses $%u, which holds the frame here", trailing_zeros(contested));
}

static selector start_selector(lowering *unit)
{
    /* Without optimisation a constant is not kept past its block. */
    uint32_t most_constants = unit->machine->level ? 1024 : 16;
    uint32_t count = unit->legal.nodes.count;
    selector self = {.unit = unit,
                     .arena = unit->arena,
                     .function = &unit->legal,
                     .graph = &unit->flow.graph,
                     .target = unit->target,
                     .machine = unit->machine,
                     .address_class = target_pointer_size(unit->target) == 4 ? CLASS_WORD : CLASS_DOUBLEWORD,
                     .registers = NEW_UNSET(unit->brief, mach_register, count),
                     .steps = NEW_ARRAY(unit->brief, ir_value, count),
                     .blocks = NEW_ARRAY(unit->brief, block_code, unit->flow.graph.block_count + 1),
                     .constant_mask = MIN(1U << ceiling_log2(count / 2 + 32), most_constants) - 1,
                     .loops = survey_loops(unit)};
    self.constants = NEW_ARRAY(unit->brief, loaded_constant, self.constant_mask + 1);
    RESERVE(self.arena, self.code, count);
    RESERVE(self.arena, self.machine->blocks, self.graph->block_count + self.graph->block_count / 2);
    RESERVE(self.arena, self.machine->classes, FIRST_VIRTUAL + count);
    memset(self.machine->classes.items, 0, FIRST_VIRTUAL);
    self.machine->classes.count = FIRST_VIRTUAL;
    return self;
}

void select_instructions(lowering *unit)
{
    selector self = start_selector(unit);
    uint32_t count = self.graph->block_count;
    mach_exit *exits = NEW_UNSET(self.arena, mach_exit, self.graph->edge_count);
    self.out = &self.code;
    FOR_EACH (mach_table, table, self.machine->tables)
        table->block = NONE;
    for (uint32_t block = 0; block < count; block++) {
        add_block(&self, block, exits);
        select_block(&self, block);
    }
    self.blocks[count].start = self.code.count;
    self.location = 0;
    make_all_phis(&self);
    for (uint32_t block = 0; block < count; block++)
        gather_code(&self, block);
    FOR_EACH (mach_table, table, self.machine->tables)
        table->count = table->block == NONE ? 0 : table->count;
    reserve_frame_registers(unit);
    if (self.target->extensions & (ASE_MSA | ASE_DSP))
        finish_vectors(&self);
    if (self.machine->trail)
        select_trail(&self);
}
