/* Calls of intrinsics: the hints, memory and the frame here, and the way to all the others. */
#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

enum { MOST_ARGUMENTS = 6, FLUSH_BOTH_CACHES = 3, PREFETCH_FOR_STORE = 1 };

static memory_place place_argument(legaliser *self, const ir_node *call, const run *arguments, unsigned index)
{
    uint32_t flags = ir_call_of(self->source, call)->arguments[index].flags;
    memory_place place = {part(self, arguments[index], 0), 0, (uint8_t)MIN(flags >> PASS_ALIGNMENT_SHIFT, 4), 0};
    place.flags = opt_equals(self->builder, part(self, arguments[3], 0), 0) ? 0 : IR_VOLATILE;
    return place;
}

static memory_place pointer_at(const legaliser *self, run address)
{
    return (memory_place){part(self, address, 0), 0, (uint8_t)trailing_zeros(target_pointer_size(self->target)), 0};
}

static void prefetch(legaliser *self, const run *arguments)
{
    /* The hint is a second number, above the offset. */
    bool is_for_store = !opt_equals(self->builder, part(self, arguments[1], 0), 0);
    ir_value address = part(self, arguments[0], 0);
    ir_machine insn = {.op = target_has(self->target, HAS_RELEASE6) ? OP_PREF_R6 : OP_PREF};
    insn.immediate = mach_two_numbers(is_for_store ? PREFETCH_FOR_STORE : 0, 0);
    if (architecture_release(self->target->cpu->architecture) &&
        !opt_equals(self->builder, part(self, arguments[3], 0), 0))
        machine_insn(self, TYPE_VOID, insn, &address, 1);
}

static run memory_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    switch (intrinsic) {
    case INTRINSIC_MEMSET:
    case INTRINSIC_MEMSET_INLINE:
        memory_fill(self, place_argument(self, call, arguments, 0), arguments[1], arguments[2], intrinsic);
        break;
    case INTRINSIC_PREFETCH: prefetch(self, arguments); break;
    case INTRINSIC_CLEAR_CACHE: {
        run size = integer_binary(self, IR_SUB, arguments[1], arguments[0]);
        const run flush[] = {arguments[0], size, run_integer(self, TYPE_I32, FLUSH_BOTH_CACHES)};
        call_runtime(self, RUNTIME_FLUSH_CACHE, TYPE_VOID, flush, COUNT_OF(flush));
        break;
    }
    case INTRINSIC_PTRMASK:
        return integer_binary(self, IR_AND, arguments[0], (run){arguments[0].type, arguments[1].at});
    case INTRINSIC_LOAD_RELATIVE: {
        run entry = integer_binary(self, IR_ADD, arguments[0], integer_resize(self, arguments[1], self->address, true));
        run offset = memory_load(self, (memory_place){.base = part(self, entry, 0), .alignment = 2}, TYPE_I32);
        return integer_binary(self, IR_ADD, arguments[0], integer_resize(self, offset, self->address, true));
    }
    default:
        memory_copy(self, place_argument(self, call, arguments, 0), place_argument(self, call, arguments, 1),
                    arguments[2], intrinsic);
    }
    return no_result();
}

static run read_pointer(legaliser *self, mach_register reg)
{
    return run_of(self, self->address, read_register(self, reg, self->address));
}

/* Reads or writes a global register variable. */
static run named_register(legaliser *self, ir_intrinsic intrinsic, const ir_node *call)
{
    const ir_value *arguments = ir_list_of(self->source, call);
    const char *given = self->source->assemblies.items[ir_node_at(self->source, arguments[0])->a].text;
    const char *name = *given == '$' ? given : arena_printf(self->unit->arena, "$%s", given);
    uint32_t reg = isa_register_number(isa_find_register(name, strlen(name), ABI_O32), ISA_GPR);
    bool writes = intrinsic == INTRINSIC_WRITE_REGISTER;
    type_id type = writes ? ir_node_at(self->source, arguments[1])->type : call->type;
    if (reg == NONE || (type != self->word && type != TYPE_I32))
        REFUSE(self, "'%.100s' is not a general register of the variable's size", given);
    if (self->machine->allocatable & BIT(reg))
        REFUSE(self, "a global register variable needs its register reserved, by -ffixed-%u", reg);
    if (!writes)
        return integer_resize(self, run_of(self, self->word, read_register(self, reg, self->word)), type, true);
    self->machine->frame.moves_stack |= reg == REG_SP;
    set_register(self, reg, part(self, integer_resize(self, translated(self, arguments[1]), self->word, true), 0));
    return no_result();
}

static run return_address(legaliser *self)
{
    mach_frame *frame = &self->machine->frame;
    unsigned size = target_pointer_size(self->target);
    if (self->return_address.base == NONE) {
        self->return_address = stack_temporary(self, size, size);
        frame->return_address_slot = mach_reference_index(opt_node(self->builder, self->return_address.base)->a);
    }
    return memory_load(self, self->return_address, self->address);
}

/* C numbers the modes "toward zero" and "to nearest" 0 and 1, and the FPU the other way round. */
static ir_value swap_rounding_numbers(opt_builder *builder, ir_value mode)
{
    mode = opt_with_constant(builder, IR_AND, mode, 3);
    ir_value is_directed = opt_with_constant(builder, IR_LSHR, mode, 1);
    return opt_binary(builder, IR_XOR, mode, opt_with_constant(builder, IR_XOR, is_directed, 1));
}

/* Reads the rounding mode, or sets it if `mode` is given. */
static run rounding_mode(legaliser *self, const run *mode)
{
    enum { TO_NEAREST = 1, CONTROL_REGISTER = 31 };
    opt_builder *builder = self->builder;
    if (self->target->float_abi == FLOAT_SOFT && !mode)
        return run_integer(self, TYPE_I32, TO_NEAREST);
    if (!is_hard_float(self, TYPE_F32))
        REFUSE(self, "the rounding mode cannot be reached without the FPU");
    ir_machine access = {.op = OP_CFC1, .immediate = CONTROL_REGISTER, .flags = MACH_VOLATILE};
    ir_value control = machine_insn(self, TYPE_I32, access, NULL, 0);
    if (!mode)
        return run_of(self, TYPE_I32, swap_rounding_numbers(builder, control));
    control = opt_binary(builder, IR_OR, opt_with_constant(builder, IR_AND, control, ~3),
                         swap_rounding_numbers(builder, part(self, *mode, 0)));
    access.op = OP_CTC1;
    machine_insn(self, TYPE_VOID, access, &control, 1);
    return no_result();
}

static run frame_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    mach_frame *frame = &self->machine->frame;
    switch (intrinsic) {
    case INTRINSIC_VA_START: legalise_va_start(self, pointer_at(self, arguments[0])); break;
    case INTRINSIC_VA_END: break;
    case INTRINSIC_VA_COPY:
        memory_store(self, pointer_at(self, arguments[0]),
                     memory_load(self, pointer_at(self, arguments[1]), self->address));
        break;
    case INTRINSIC_STACKSAVE: frame->moves_stack = true; return read_pointer(self, REG_SP);
    case INTRINSIC_STACKRESTORE:
        frame->moves_stack = true;
        machine_insn(self, TYPE_VOID, (ir_machine){.op = MACH_BARRIER}, NULL, 0);
        set_register(self, REG_SP, part(self, arguments[0], 0));
        break;
    case INTRINSIC_FRAMEADDRESS:
    case INTRINSIC_RETURNADDRESS:
        /* MIPS frames are not chained.  As in GCC, those of callers are at address 0. */
        if (!opt_equals(self->builder, part(self, arguments[0], 0), 0))
            return run_integer(self, call->type, 0);
        frame->has_frame_pointer |= intrinsic == INTRINSIC_FRAMEADDRESS;
        return intrinsic == INTRINSIC_FRAMEADDRESS ? read_pointer(self, REG_FP) : return_address(self);
    case INTRINSIC_THREAD_POINTER: return run_of(self, self->address, thread_pointer(self));
    case INTRINSIC_GET_ROUNDING:
    case INTRINSIC_FLT_ROUNDS: return rounding_mode(self, NULL);
    case INTRINSIC_SET_ROUNDING: return rounding_mode(self, arguments);
    case INTRINSIC_READCYCLECOUNTER: return run_integer(self, call->type, 0);
    default: machine_insn(self, TYPE_VOID, (ir_machine){.op = OP_BREAK}, NULL, 0);
    }
    return no_result();
}

static run scalar_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments, unsigned flags)
{
    if (intrinsic >= INTRINSIC_FABS)
        return math_intrinsic(self, intrinsic, type, arguments, flags);
    if (intrinsic >= INTRINSIC_BSWAP && intrinsic <= INTRINSIC_FSHR)
        return bits_intrinsic(self, intrinsic, arguments);
    return range_intrinsic(self, intrinsic, type, arguments);
}

static run with_overflow(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments)
{
    run result = run_new(self, type);
    for (unsigned lane = 0; lane < MAX(type_lanes(arguments[0].type), 1); lane++) {
        ir_value overflows;
        run value = integer_with_overflow(self, intrinsic, run_member(self, arguments[0], lane),
                                          run_member(self, arguments[1], lane), &overflows);
        run_place(self, run_member(self, result, 0), lane, value);
        run_place(self, run_member(self, result, 1), lane, run_of(self, TYPE_I1, overflows));
    }
    return result;
}

static run lane_by_lane(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    if (intrinsic >= INTRINSIC_SADD_WITH_OVERFLOW && intrinsic <= INTRINSIC_UMUL_WITH_OVERFLOW)
        return with_overflow(self, intrinsic, call->type, arguments);
    if (!type_lanes(arguments[0].type))
        return scalar_intrinsic(self, intrinsic, call->type, arguments, call->flags);
    if (!type_lanes(call->type))
        REFUSE(self, "an intrinsic that gives a structure of vectors is not supported");
    run result = run_new(self, call->type);
    for (unsigned lane = 0; lane < type_lanes(call->type); lane++) {
        run lanes[MOST_ARGUMENTS] = {{0}};
        for (uint32_t i = 0; i < call->c; i++)
            lanes[i] = type_lanes(arguments[i].type) ? run_member(self, arguments[i], lane) : arguments[i];
        run_place(self, result, lane, scalar_intrinsic(self, intrinsic, type_lane(call->type), lanes, call->flags));
    }
    return result;
}

static run constant_hint(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments)
{
    if (intrinsic == INTRINSIC_OBJECTSIZE)
        return run_integer(self, call->type, opt_equals(self->builder, part(self, arguments[1], 0), 0) ? -1 : 0);
    if (intrinsic == INTRINSIC_IS_CONSTANT)
        return run_integer(self, call->type,
                           ir_node_at(self->source, ir_list_of(self->source, call)[0])->op == IR_CONSTANT);
    return run_integer(self, call->type, 1);
}

run legalise_intrinsic(legaliser *self, const ir_node *call, uint32_t symbol)
{
    const ir_symbol *callee = ir_symbol_at(self->unit->module, symbol);
    ir_intrinsic intrinsic = callee->intrinsic;
    if (intrinsic > INTRINSIC_UNKNOWN && intrinsic <= INTRINSIC_LIFETIME_END)
        return call->type == TYPE_VOID ? no_result() : run_filled(self, call->type, IR_UNDEFINED);
    if (intrinsic >= INTRINSIC_EXPECT && intrinsic <= INTRINSIC_THREADLOCAL_ADDRESS)
        return translated(self, ir_list_of(self->source, call)[0]);
    if (intrinsic >= INTRINSIC_READ_REGISTER && intrinsic <= INTRINSIC_WRITE_REGISTER)
        return named_register(self, intrinsic, call);
    bool is_unknown = intrinsic == INTRINSIC_UNKNOWN || intrinsic == INTRINSIC_MIPS ||
                      intrinsic == INTRINSIC_GET_DYNAMIC_AREA_OFFSET ||
                      (intrinsic > INTRINSIC_WRITE_REGISTER && intrinsic < INTRINSIC_ABS);
    if (is_unknown || call->c > MOST_ARGUMENTS)
        REFUSE(self, "the intrinsic '%s' is not supported", callee->name);
    run arguments[MOST_ARGUMENTS] = {{0}};
    for (uint32_t i = 0; i < call->c; i++)
        arguments[i] = translated(self, ir_list_of(self->source, call)[i]);
    if (intrinsic < INTRINSIC_MEMCPY)
        return constant_hint(self, intrinsic, call, arguments);
    if (intrinsic < INTRINSIC_VA_START)
        return memory_intrinsic(self, intrinsic, call, arguments);
    if (intrinsic < INTRINSIC_ABS)
        return frame_intrinsic(self, intrinsic, call, arguments);
    if (intrinsic < INTRINSIC_REDUCE_ADD)
        return lane_by_lane(self, intrinsic, call, arguments);
    return vector_intrinsic(self, intrinsic, call, arguments);
}
