/* Lowers a statement of inline assembly into moves to its registers, the site of its text, and moves from its
 * registers. */
#include "lower/assembly/assembly.h"

#include "isa/isa.h"
#include "mach/effects.h"

/* The type that fills an operand's registers. */
static type_id held_type(const legaliser *self, const assembly_operand *operand)
{
    unsigned bits = type_bits(operand->type);
    if (operand->home == HOME_FLOAT)
        return bits > 64 ? operand->type : bits > 32 ? TYPE_F64 : TYPE_F32;
    unsigned words = operand->home == HOME_HI_LO ? 2 : MAX(operand->count, 1);
    return words == 1 && bits <= 32 ? TYPE_I32 : type_integer(words * type_width(self->word));
}

static run reinterpreted(legaliser *self, run value, type_id type)
{
    if (value.type == type)
        return value;
    run bits = run_bitcast(self, value, type_integer(type_bits(value.type)));
    bool is_signed = type_width(bits.type) >= 32;
    return run_bitcast(self, integer_resize(self, bits, type_integer(type_bits(type)), is_signed), type);
}

/* The register of a part of the value; parts run from the least significant. */
static mach_register register_of_part(const legaliser *self, const assembly_operand *operand, uint32_t index)
{
    return operand->reg + (self->target->big_endian ? operand->count - 1 - index : index);
}

static memory_place indirect_place(legaliser *self, const assembly_operand *operand)
{
    return (memory_place){.base = translated_part(self, operand->argument)};
}

/* Whether an integer of fewer than 32 bits comes from a signed C type.  The IR shows that only by where it comes from.
 */
static bool is_of_signed_type(const ir_function *function, ir_value value, unsigned depth)
{
    const ir_node *node = ir_node_at(function, value);
    switch (node->op) {
    case IR_CONSTANT: /* GCC gives even those of unsigned types their sign */
    case IR_SIGN_EXTEND:
    case IR_ASHR:
    case IR_SDIV:
    case IR_SREM: return true;
    case IR_PARAMETER: return function->parameters[node->a].flags & PASS_SIGN_EXTEND;
    case IR_CALL: return ir_call_of(function, node)->result.flags & PASS_SIGN_EXTEND;
    case IR_FREEZE: return depth && is_of_signed_type(function, node->a, depth - 1);
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
        return depth && is_of_signed_type(function, node->a, depth - 1) &&
               is_of_signed_type(function, node->b, depth - 1);
    default: return false;
    }
}

/* GCC leaves the upper bits of a `char` or `short` operand as they happen to be, and programs count on what that gives:
 * a parameter or result has its sign, and a value that has only been narrowed is still whole. */
static run widened_input(legaliser *self, ir_value argument)
{
    enum { MOST_STEPS = 4 };
    const ir_node *node = ir_node_at(self->source, argument);
    bool is_narrowed = node->op == IR_TRUNCATE && type_bits(ir_node_at(self->source, node->a)->type) >= 32;
    return integer_resize(self, translated(self, is_narrowed ? node->a : argument), TYPE_I32,
                          is_of_signed_type(self->source, argument, MOST_STEPS));
}

static void prepare_input(legaliser *self, assembly_operand *input)
{
    bool is_narrow = input->type == TYPE_I8 || input->type == TYPE_I16;
    run value = input->is_indirect ? memory_load(self, indirect_place(self, input), input->type)
                : is_narrow        ? widened_input(self, input->argument)
                                   : translated(self, input->argument);
    input->value = reinterpreted(self, value, held_type(self, input));
}

static void fill_accumulator(legaliser *self, const assembly_operand *input)
{
    for (uint32_t i = 0; i < count_parts(self, input->value.type); i++) {
        ir_value word = part(self, input->value, i);
        machine_insn(self, TYPE_VOID, (ir_machine){.op = i || input->home == HOME_HI ? OP_MTHI : OP_MTLO}, &word, 1);
    }
}

static bool has_input(const assembly_operand *operand)
{
    return operand->home == HOME_MEMORY || (!operand->is_output && operand->home < HOME_MEMORY);
}

static void set_inputs(legaliser *self, const assembly *statement, register_set which)
{
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        for (uint32_t i = 0; has_input(operand) && i < operand->count; i++) {
            if (which & BIT(register_of_part(self, operand, i)))
                write_register(self, register_of_part(self, operand, i), part(self, operand->value, i));
            /* Operands in memory may share their base. */
            which &= operand->home == HOME_MEMORY ? ~BIT(operand->reg) : which;
        }
    }
}

static void pass_inputs(legaliser *self, assembly *statement)
{
    FOR_EACH (assembly_operand, operand, statement->operands) {
        if (has_input(operand) && operand->home != HOME_MEMORY)
            prepare_input(self, operand);
    }
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        if (has_input(operand) && is_in_accumulator(operand))
            fill_accumulator(self, operand);
    }
    /* Setting any other register may take $at. */
    set_inputs(self, statement, ~BIT(REG_AT));
    set_inputs(self, statement, BIT(REG_AT));
}

/* Gives a site its size, and returns the general registers that its instructions name. */
static uint32_t measure(legaliser *self, mach_site *site)
{
    lowering *unit = self->unit;
    if (!*site->text)
        return 0;
    if (!unit->trial.arena) {
        const assembly_plan *plan = &unit->plan->assembly;
        const target *target = unit->real_target ? unit->real_target : unit->target;
        unit->trial = (asm_trial){unit->brief, &plan->options, plan->prelude, target, NULL};
    }
    asm_measurement measured = asm_measure(&unit->trial, assembly_text_for_trial(self, site->text));
    site->most_bytes = measured.most_bytes;
    unit->assembly_size = MIN(unit->assembly_size + measured.most_bytes, ASM_UNBOUNDED);
    return measured.used_gprs;
}

void legalise_own_assembly(legaliser *self, mach_site site)
{
    site.text = arena_printf(self->arena, ".set\tpush\n\t.set\tmacro\n\t.set\treorder\n\t%s\n\t.set\tpop", site.text);
    measure(self, &site);
    reach_site(self, MACH_ASSEMBLY, add_site(self, site));
}

static mach_site describe_site(legaliser *self, const assembly *statement)
{
    mach_site site = {.text = assembly_fill_text(self, statement)};
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        if (has_input(operand))
            site.reads |= is_in_accumulator(operand) ? BIT(REG_HI_LO) : operand_registers(operand);
        else if (operand->is_output)
            site.results |= operand_registers(operand);
    }
    site.results &= ~BIT(REG_SP);
    site.writes = site.results | statement->clobbers;
    self->unit->named_registers |= site.reads | site.writes;
    /* GCC promises inline assembly no $gp, but it costs little to give one to text that uses it. */
    if ((measure(self, &site) & BIT(REG_GP)) && plan_uses_got(self->target))
        site.reads |= BIT(REG_GP);
    return site;
}

static bool has_output(const assembly_operand *operand)
{
    return operand->is_output && operand->home != HOME_MEMORY;
}

static void get_outputs(legaliser *self, const assembly *statement, register_set which)
{
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        type_id type = type_lanes(operand->value.type) ? TYPE_VECTOR : operand->value.type;
        for (uint32_t i = 0; has_output(operand) && i < operand->count; i++) {
            mach_register reg = register_of_part(self, operand, i);
            if (which & BIT(reg))
                set_part(self, operand->value, i, get_register(self, reg, operand->count > 1 ? self->word : type));
        }
    }
}

static void empty_accumulator(legaliser *self, const assembly_operand *output)
{
    for (uint32_t i = 0; i < count_parts(self, output->value.type); i++) {
        ir_machine move = {.op = i || output->home == HOME_HI ? OP_MFHI : OP_MFLO};
        set_part(self, output->value, i, machine_insn(self, part_type(self, output->value.type), move, NULL, 0));
    }
}

/* All registers are read before anything is done with them. */
static run take_outputs(legaliser *self, const assembly *statement)
{
    FOR_EACH (assembly_operand, operand, statement->operands) {
        if (has_output(operand))
            operand->value = run_new(self, held_type(self, operand));
    }
    get_outputs(self, statement, BIT(REG_AT));
    get_outputs(self, statement, ~BIT(REG_AT));
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        if (has_output(operand) && is_in_accumulator(operand))
            empty_accumulator(self, operand);
    }
    type_id type = statement->call->type;
    run result = type_is_aggregate(type) ? run_new(self, type) : no_result();
    uint32_t member = 0;
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        if (!has_output(operand))
            continue;
        run value = reinterpreted(self, operand->value, operand->type);
        if (operand->is_indirect)
            memory_store(self, indirect_place(self, operand), value);
        else if (type_is_aggregate(type))
            run_place(self, result, member++, value);
        else
            result = value;
    }
    return result;
}

static void await_results(legaliser *self, assembly *statement)
{
    FOR_EACH (const assembly_operand, operand, statement->operands) {
        if (has_output(operand) && is_in_accumulator(operand))
            REFUSE(self, "an output of 'asm goto' in HI or LO is not supported");
    }
    if (statement->call->type != TYPE_VOID)
        statement->results = stack_temporary(self, type_size(self->types, statement->call->type), 8);
    if (!self->jumping_assemblies)
        self->jumping_assemblies = NEW_ARRAY(self->arena, assembly *, self->source->blocks.count);
    self->jumping_assemblies[statement->call->block] = statement;
}

run legalise_assembly(legaliser *self, const ir_node *call, bool has_exits)
{
    const ir_assembly *source = &self->source->assemblies.items[ir_node_at(self->source, call->a)->a];
    if ((source->flags & ASSEMBLY_MAY_UNWIND) && ir_node_at(self->source, call->next)->op == IR_INVOKED)
        REFUSE(self, "inline assembly that unwinds to a landing pad is not supported");
    assembly *statement = NEW(self->arena, assembly);
    statement->call = call;
    statement->text = source->text;
    assembly_place_operands(self, statement, source->constraints);
    pass_inputs(self, statement);
    reach_site(self, MACH_ASSEMBLY, add_site(self, describe_site(self, statement)));
    if (!has_exits)
        return take_outputs(self, statement);
    await_results(self, statement);
    return no_result();
}

run assembly_results(legaliser *self, ir_value call)
{
    const assembly *statement = self->jumping_assemblies[ir_node_at(self->source, call)->block];
    run result = take_outputs(self, statement);
    if (result.type != TYPE_VOID)
        memory_store(self, statement->results, result);
    self->values[call].block = self->builder->block;
    return result;
}

bool assembly_reload_results(legaliser *self, const ir_node *call, run *results)
{
    const assembly *statement = self->jumping_assemblies ? self->jumping_assemblies[call->block] : NULL;
    if (!statement || statement->call != call)
        return false;
    *results = memory_load(self, statement->results, call->type);
    return true;
}
