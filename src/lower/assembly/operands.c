/* Reads the constraints of inline assembly, which are in LLVM's notation, and chooses a place for each operand. */
#include "lower/assembly/assembly.h"

enum { MOST_OPERANDS = 1000, MOST_WORDS = 8, NARROW_OFFSET_BITS = 9, SECOND_WORD_ROOM = 8 };

static const register_set argument_registers = 0xf0 | (register_set)0xf000 << REG_F0;
static const register_set mips16_registers = 0x300fc;

/* What a constraint permits, over all its alternatives. */
typedef struct choices {
    bool takes_constant; /* this operand's */
    bool takes_symbol, takes_memory, takes_address, takes_float, takes_general;
    bool has_narrow_offset;
    operand_home accumulator; /* or HOME_GENERAL */
    mach_register named;      /* or NONE */
} choices;

static int constraint_length(const char *codes)
{
    return (int)strcspn(codes, ",");
}

static _Noreturn void refuse_operand(legaliser *self, const assembly_operand *operand, const char *fault)
{
    REFUSE(self, "the inline assembly operand with the constraint '%.*s' %s", constraint_length(operand->codes),
           operand->codes, fault);
}

static bool is_named(const char *codes, const char *name)
{
    return strncmp(codes, name, strlen(name)) == 0;
}

static mach_register braced_register(const legaliser *self, const char *codes)
{
    return register_by_name(self, codes + 1, strcspn(codes + 1, "},"));
}

/* All else that can be named (memory, HI, LO, condition codes, accumulators) is taken as lost in any case. */
static void add_clobber(legaliser *self, assembly *statement, const char *codes)
{
    mach_register reg = *codes == '{' ? braced_register(self, codes) : NONE;
    if (reg == NONE || reg == REG_SP)
        return;
    bool is_half_of_pair = reg >= REG_F0 && !(abi_allocatable(self->target) & BIT(reg));
    statement->clobbers |= BIT(is_half_of_pair ? reg & ~1U : reg);
}

static const char *read_prefixes(assembly_operand *operand, const char *codes)
{
    for (; *codes && strchr("=&*!%", *codes); codes++) {
        operand->is_output |= *codes == '=';
        operand->is_early |= *codes == '&';
        operand->is_indirect |= *codes == '*';
        operand->is_label |= *codes == '!';
    }
    return codes;
}

static void read_constraints(legaliser *self, assembly *statement, const char *codes)
{
    while (*codes) {
        if (*codes == '~') {
            add_clobber(self, statement, codes + 1);
        } else {
            assembly_operand operand = {.argument = NONE, .match = NONE, .reg = NONE};
            operand.codes = read_prefixes(&operand, codes);
            PUSH(self->arena, statement->operands, operand);
        }
        codes += constraint_length(codes);
        codes += *codes == ',';
    }
    if (statement->operands.count > MOST_OPERANDS)
        REFUSE(self, "inline assembly has more than %d operands", MOST_OPERANDS);
}

static void bind_values(legaliser *self, assembly *statement)
{
    const ir_node *call = statement->call;
    uint64_t wanted = 0;
    FOR_EACH (const assembly_operand, operand, statement->operands)
        wanted += operand->is_output && !operand->is_indirect;
    bool is_whole = wanted == (call->type != TYPE_VOID);
    bool fits = is_whole || (type_is_aggregate(call->type) && type_aggregate(self->types, call->type)->count == wanted);
    uint32_t arguments = 0;
    uint32_t results = 0;
    uint32_t labels = 0;
    FOR_EACH (assembly_operand, operand, statement->operands) {
        if (operand->is_label) {
            operand->number = ++labels;
        } else if (operand->is_output && !operand->is_indirect) {
            operand->type = is_whole || !fits ? call->type : type_member(self->types, call->type, results++);
        } else if (arguments++ < call->c) {
            uint32_t size = ir_call_of(self->source, call)->arguments[arguments - 1].size;
            operand->argument = ir_list_of(self->source, call)[arguments - 1];
            operand->type = ir_node_at(self->source, operand->argument)->type;
            if (operand->is_indirect)
                operand->type = size && size <= 2 * target_word_size(self->target) ? type_integer(8 * size) : TYPE_VOID;
        }
    }
    if (!fits || arguments != call->c)
        REFUSE(self, "the constraints of inline assembly do not agree with its arguments and results");
}

static void find_matches(legaliser *self, assembly *statement)
{
    for (uint32_t index = 0; index < statement->operands.count; index++) {
        assembly_operand *input = &statement->operands.items[index];
        uint32_t number = 0;
        const char *digit = input->codes;
        for (; *digit >= '0' && *digit <= '9' && number < MOST_OPERANDS; digit++)
            number = 10 * number + (uint32_t)(*digit - '0');
        if (digit == input->codes)
            continue;
        assembly_operand *output = &statement->operands.items[MIN(number, index)];
        if (input->is_output || input->is_label || !output->is_output || output->match != NONE)
            refuse_operand(self, input, "does not match an output of its own");
        input->match = number;
        output->match = index;
        if (output->is_indirect)
            output->type = input->type;
    }
}

/* Finds the number, symbol or label that a value of the source is, if it is one. */
static bool find_constant(const legaliser *self, assembly_operand *operand)
{
    const ir_node *node = ir_node_at(self->source, operand->argument);
    uint64_t offset = 0;
    /* Keeping to earlier nodes ends the walk even on a cycle, which unreachable code may have. */
    for (; node->a < (ir_value)(node - self->source->nodes.items); node = ir_node_at(self->source, node->a)) {
        if (node->op == IR_OFFSET)
            offset += (uint64_t)(int32_t)node->c;
        else if (node->op == IR_ADD && ir_node_at(self->source, node->b)->op == IR_CONSTANT)
            offset += (uint64_t)ir_constant_of(ir_node_at(self->source, node->b));
        else
            break;
    }
    if (node->op == IR_ADDRESS && !ir_symbol_at(self->unit->module, node->a)->tls_model) {
        operand->home = HOME_SYMBOL;
        operand->symbol = node->a;
        operand->number = (int64_t)(offset + (uint64_t)(int32_t)node->c);
        return true;
    }
    operand->home = HOME_NUMBER;
    operand->number = (int64_t)(offset + (node->op == IR_CONSTANT ? (uint64_t)ir_constant_of(node) : 0));
    operand->number &= node->type == TYPE_I1 ? 1 : -1;
    return node->op == IR_CONSTANT || ((node->op == IR_ZERO || node->op == IR_UNDEFINED) &&
                                       !type_is_aggregate(node->type) && !type_lanes(node->type));
}

static bool suits_letter(char letter, int64_t value)
{
    bool is_upper_half = fits_signed(value, 32) && !(value & 0xffff);
    switch (letter) {
    case 'I': return fits_signed(value, 16);
    case 'G':
    case 'J': return value == 0;
    case 'K': return fits_unsigned((uint64_t)value, 16);
    case 'L': return is_upper_half;
    case 'M': return !is_upper_half && !fits_signed(value, 16) && !fits_unsigned((uint64_t)value, 16);
    case 'N': return value >= -0xffff && value < 0;
    case 'O': return fits_signed(value, 15);
    case 'P': return value > 0 && value <= 0xffff;
    default: return strchr("inEFX", letter) != NULL;
    }
}

/* Returns the last character of the code. */
static const char *add_choice(legaliser *self, const assembly_operand *operand, const char *code, choices *found)
{
    found->takes_constant |= suits_letter(*code, operand->number);
    found->takes_symbol |= strchr("isX", *code) != NULL;
    found->takes_memory |= strchr("moVR<>X", *code) || is_named(code, "^ZC");
    found->takes_address |= *code == 'p' || is_named(code, "^ZD");
    found->takes_general |= strchr("rdyX", *code) != NULL;
    found->takes_float |= *code == 'f';
    found->has_narrow_offset |= *code == 'R';
    if (*code == 'c' || *code == 'j' || *code == 'v')
        found->named = *code == 'v' ? REG_V1 : REG_T9;
    else if (*code == 'l' || is_named(code, "{lo}") || is_named(code, "{$lo}"))
        found->accumulator = HOME_LO;
    else if (is_named(code, "{hi}") || is_named(code, "{$hi}"))
        found->accumulator = HOME_HI;
    else if (*code == 'x')
        found->accumulator = HOME_HI_LO;
    else if (*code == '{')
        found->named = braced_register(self, code);
    if (*code == '{')
        return code + strcspn(code, "},") - 1;
    return *code == '^' ? code + MIN(constraint_length(code) - 1, 2) : code;
}

static choices read_choices(legaliser *self, const assembly_operand *operand)
{
    choices found = {.named = NONE};
    for (const char *code = operand->codes; *code && *code != ','; code++)
        code = add_choice(self, operand, code, &found);
    return found;
}

static void place_in_memory(legaliser *self, assembly_operand *operand, const choices *permitted)
{
    operand->value = translated(self, operand->argument);
    if (!operand->is_indirect && !permitted->takes_address) {
        memory_place copy = stack_temporary(self, type_size(self->types, operand->type),
                                            MIN(type_alignment(self->types, operand->type), 8));
        memory_store(self, copy, operand->value);
        operand->value = run_of(self, self->address, copy.base);
    }
    /* The text may hold an ll or a pref, whose offsets are short in the later encodings. */
    bool is_narrow = permitted->has_narrow_offset || target_has(self->target, HAS_RELEASE6) ||
                     self->target->encoding != ENCODING_STANDARD;
    unsigned bits = is_narrow ? NARROW_OFFSET_BITS : 16;
    ir_value base = integer_as(self, operand->value, self->address, true);
    ir_value inner;
    int64_t offset;
    bool folds = legal_matches(self->builder, base, IR_ADD, &inner, &offset) && fits_signed(offset, bits) &&
                 fits_signed(offset + SECOND_WORD_ROOM, bits);
    operand->home = HOME_MEMORY;
    operand->count = 1;
    operand->number = folds ? offset : 0;
    operand->value = run_of(self, self->address, folds ? inner : base);
}

static void place_in_registers(legaliser *self, assembly_operand *operand, const choices *permitted)
{
    if (operand->type == TYPE_VOID || type_is_aggregate(operand->type))
        refuse_operand(self, operand, "has a type that no register holds");
    unsigned bits = type_bits(operand->type);
    unsigned words = (bits + type_width(self->word) - 1) / type_width(self->word);
    bool prefers_float = permitted->takes_float && (!permitted->takes_general || is_hard_float(self, operand->type));
    operand->reg = permitted->named;
    if (permitted->named != NONE ? permitted->named >= REG_F0 : prefers_float) {
        operand->home = HOME_FLOAT;
        operand->count = 1;
        bool is_vector = type_lanes(operand->type) && bits == 128 && count_parts(self, operand->type) == 1;
        if (!is_vector && (bits > 64 || !is_hard_float(self, bits > 32 ? TYPE_F64 : TYPE_F32)))
            refuse_operand(self, operand, "does not fit a floating-point register of this target");
        if (operand->reg != NONE && !(abi_allocatable(self->target) & BIT(operand->reg)))
            refuse_operand(self, operand, "names an odd floating-point register, which this mode does not allow");
    } else if (permitted->takes_general || permitted->named != NONE) {
        operand->home = HOME_GENERAL;
        operand->count = words;
        if (words > MOST_WORDS || (operand->reg != NONE && operand->reg + words > REG_F0))
            refuse_operand(self, operand, "is too large for its registers");
    } else {
        operand->home = permitted->accumulator == HOME_HI_LO && words == 1 ? HOME_LO : permitted->accumulator;
        if (target_has(self->target, HAS_RELEASE6))
            refuse_operand(self, operand, "needs HI and LO, which release 6 lacks");
        if (words > (operand->home == HOME_HI_LO ? 2 : 1))
            refuse_operand(self, operand, "is too large for its registers");
    }
}

/* Before LLVM 15, `asm goto` had its labels among the arguments. */
static bool find_label(const legaliser *self, const assembly *statement, assembly_operand *operand)
{
    uint32_t block = statement->call->block;
    uint32_t count = ir_terminator(self->source, block)->op == IR_ASSEMBLY_JUMP &&
                             ir_node_at(self->source, statement->call->next)->next == NONE
                         ? self->source->blocks.items[block].successor_count
                         : 0;
    if (operand->is_label)
        return operand->number < count;
    const ir_node *node = operand->argument == NONE ? NULL : ir_node_at(self->source, operand->argument);
    for (uint32_t exit = 1; node && node->op == IR_BLOCK_ADDRESS && exit < count; exit++) {
        if (node->a == self->unit->symbol && node->b == ir_successors(self->source, block)[exit]) {
            operand->number = exit;
            return true;
        }
    }
    return false;
}

/* Whether an input's constraint permits neither a register nor memory. */
static bool must_be_constant(legaliser *self, const assembly_operand *operand)
{
    choices permitted = read_choices(self, operand);
    return !permitted.takes_general && !permitted.takes_float && !permitted.takes_memory && !permitted.takes_address &&
           permitted.named == NONE && !permitted.accumulator;
}

static void choose_home(legaliser *self, const assembly *statement, assembly_operand *operand)
{
    if (find_label(self, statement, operand)) {
        operand->home = HOME_LABEL;
        return;
    }
    if (operand->is_label)
        refuse_operand(self, operand, "has no label");
    bool is_value = !operand->is_output && !operand->is_indirect;
    if (is_value && ir_node_at(self->source, operand->argument)->op == IR_LOAD && must_be_constant(self, operand))
        operand->argument = assembly_see_through_variables(self, operand->argument);
    bool is_constant = is_value && find_constant(self, operand);
    choices permitted = read_choices(self, operand);
    bool takes_register =
        permitted.takes_general || permitted.takes_float || permitted.named != NONE || permitted.accumulator;
    /* In position-independent code an address is no constant, unless nothing else will do. */
    bool takes_symbol = permitted.takes_symbol && (!self->target->pic || !takes_register || *operand->codes == 'X');
    if (is_constant && (operand->home == HOME_SYMBOL ? takes_symbol : permitted.takes_constant))
        return;
    bool is_scalar = operand->type != TYPE_VOID && !type_is_aggregate(operand->type);
    bool prefers_memory = !takes_register || (operand->match == NONE && (!is_scalar || type_bits(operand->type) > 128));
    if ((permitted.takes_memory || permitted.takes_address) && prefers_memory && operand->argument != NONE)
        place_in_memory(self, operand, &permitted);
    else if (takes_register)
        place_in_registers(self, operand, &permitted);
    else
        refuse_operand(self, operand,
                       "cannot be given a place: the constraint is unknown, or the value does not meet it");
}

/* The first register of `count` free ones in a row, of which a pair starts at an even one; or NONE. */
static mach_register find_run(register_set free, uint32_t count)
{
    FOR_EACH_BIT (reg, free) {
        if ((count == 1 || reg % 2 == 0) && (free >> reg & low_mask(count)) == low_mask(count))
            return (mach_register)reg;
    }
    return NONE;
}

/* The register that an input arrived in, as a set. */
static register_set current_register(legaliser *self, const assembly *statement, const assembly_operand *operand)
{
    if (operand->match != NONE)
        operand = &statement->operands.items[operand->match];
    if (operand->home != HOME_MEMORY && (operand->is_output || operand->is_indirect))
        return 0;
    run value = operand->home == HOME_MEMORY ? operand->value : translated(self, operand->argument);
    const ir_node *node = legal_node(self->builder, part(self, value, 0));
    return node->op == IR_GET_REGISTER ? BIT(node->c) : 0;
}

static mach_register choose_register(legaliser *self, const assembly_operand *operand, register_set busy,
                                     register_set wanted)
{
    register_set free = self->machine->allocatable & ~busy;
    free &= operand->home == HOME_FLOAT ? FLOAT_REGISTERS : GENERAL_REGISTERS;
    if (self->target->encoding == ENCODING_MIPS16)
        free &= mips16_registers;
    register_set costly = self->machine->callee_saved | BIT(REG_RA);
    const register_set tiers[] = {wanted,       ~(costly | argument_registers),
                                  ~costly,      ~(BIT(REG_FP) | BIT(REG_BASE)),
                                  ~BIT(REG_FP), ~(register_set)0};
    mach_register reg = NONE;
    for (unsigned i = 0; i < COUNT_OF(tiers) && reg == NONE; i++)
        reg = find_run(free & tiers[i], operand->count);
    return reg;
}

static bool is_read(const assembly_operand *operand)
{
    return !operand->is_output || operand->is_early || operand->match != NONE || operand->home == HOME_MEMORY;
}

static bool is_written(const assembly_operand *operand)
{
    return operand->is_output;
}

/* The register of an earlier operand in memory that has the same base, or NONE.  The constraint "+m" makes two such. */
static mach_register find_shared_base(const legaliser *self, const assembly *statement, const assembly_operand *operand)
{
    for (const assembly_operand *other = statement->operands.items; operand->home == HOME_MEMORY && other < operand;
         other++)
        if (other->home == HOME_MEMORY && part(self, other->value, 0) == part(self, operand->value, 0))
            return other->reg;
    return NONE;
}

/* An output shares a register with an input only when there is no other: much assembly forgets its `&`. */
static void choose_registers(legaliser *self, assembly *statement)
{
    register_set read = statement->clobbers;
    register_set written = statement->clobbers;
    for (unsigned round = 0; round < 3; round++) {
        FOR_EACH (assembly_operand, operand, statement->operands) {
            unsigned own_round = operand->reg != NONE ? 0 : is_read(operand) ? 1 : 2;
            if (!operand->count || own_round != round)
                continue;
            if (round)
                operand->reg = find_shared_base(self, statement, operand);
            if (round && operand->reg == NONE)
                operand->reg =
                    choose_register(self, operand, read | written, current_register(self, statement, operand));
            if (operand->reg == NONE)
                operand->reg = choose_register(self, operand,
                                               (is_read(operand) ? read : 0) | (is_written(operand) ? written : 0), 0);
            if (operand->reg == NONE)
                refuse_operand(self, operand, "finds no free register");
            read |= is_read(operand) ? operand_registers(operand) : 0;
            written |= is_written(operand) ? operand_registers(operand) : 0;
        }
    }
}

void assembly_place_operands(legaliser *self, assembly *statement, const char *constraints)
{
    read_constraints(self, statement, constraints);
    bind_values(self, statement);
    find_matches(self, statement);
    FOR_EACH (assembly_operand, operand, statement->operands) {
        if (operand->is_output || operand->match == NONE)
            choose_home(self, statement, operand);
    }
    choose_registers(self, statement);
    FOR_EACH (assembly_operand, input, statement->operands) {
        if (input->is_output || input->match == NONE)
            continue;
        const assembly_operand *output = &statement->operands.items[input->match];
        if (output->home == HOME_MEMORY || input->type == TYPE_VOID || type_is_aggregate(input->type))
            refuse_operand(self, input, "must match an output in registers");
        input->home = output->home;
        input->reg = output->reg;
        input->count = output->count;
    }
}
