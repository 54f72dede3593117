/* Random allocated functions go through the late passes at level 0 and at level 2, and a small interpreter runs both.
 * They must make the same calls, leave the same memory and result, and keep the calling convention. */
#include "unit.h"

#include "late/late.h"
#include "mach/effects.h"
#include "mach/verify.h"

enum { BLOCK_LIMIT = 12, SLOT_COUNT = 3, DATA = 0x100, FUEL = 0x80, STACK_TOP = 0x400, GP = 0x7ff0, CALLER = 0x7000 };

#define ARGUMENTS (BIT(REG_A0) | BIT(REG_A1) | BIT(REG_A2))
#define TEMPORARIES (ARGUMENTS | BIT(REG_V0) | BIT(REG_V1) | BIT(8) | BIT(9) | BIT(10) | BIT(REG_T9))
#define PRESERVED (BIT(REG_S0) | BIT(REG_S0 + 1) | BIT(REG_S0 + 2))

typedef struct maker {
    mach_function *function;
    uint64_t seed;
    insn_vector insns;
    register_set defined;
    register_set wanted[BLOCK_LIMIT]; /* on entry to each block */
} maker;

static uint32_t pick(maker *self, uint32_t limit)
{
    self->seed = self->seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(self->seed >> 33) % limit;
}

static mach_register pick_from(maker *self, register_set set)
{
    for (uint32_t skipped = pick(self, count_ones(set)); skipped; skipped--)
        set &= set - 1;
    return trailing_zeros(set);
}

static mach_register any_source(maker *self)
{
    return pick_from(self, self->defined | BIT(REG_ZERO));
}

static mach_register any_result(maker *self)
{
    return pick_from(self, pick(self, 4) ? TEMPORARIES : PRESERVED | BIT(REG_RA));
}

static mach_insn *put(maker *self, unsigned op, mach_register def, mach_register a, mach_register b, int32_t number)
{
    PUSH(self->function->arena, self->insns,
         (mach_insn){.op = (uint16_t)op, .def = def, .uses = {a, b}, .immediate = number});
    self->defined |= BIT(def);
    return &LAST(self->insns);
}

static void define(maker *self, register_set set)
{
    FOR_EACH_BIT (reg, set & ~self->defined)
        put(self, MACH_COPY, (mach_register)reg, any_source(self), 0, CLASS_WORD);
}

static void put_site(maker *self, unsigned op, mach_site site)
{
    define(self, site.reads);
    PUSH(self->function->arena, self->function->sites, site);
    put(self, op, 0, 0, 0, 0)->reference = mach_reference(REFERS_TO_SITE, self->function->sites.count - 1);
    self->defined = (self->defined & ~site.writes) | site.results;
}

static void put_accesses(maker *self)
{
    mach_register base = any_result(self);
    put(self, OP_ANDI, base, any_source(self), 0, 12);
    put(self, OP_ORI, base, base, 0, DATA);
    for (uint32_t count = 1 + pick(self, 4); count; count--) {
        int32_t offset = 4 * (int32_t)pick(self, 3);
        if (pick(self, 3) == 0)
            put(self, OP_ADDIU, base, base, 0, 4);
        if (pick(self, 2))
            put(self, OP_SW, 0, any_source(self), base, offset);
        else
            put(self, OP_LW, pick_from(self, TEMPORARIES & ~BIT(base)), base, 0, offset);
    }
}

static void put_work(maker *self)
{
    static const uint16_t operations[] = {OP_ADDU, OP_SUBU, OP_XOR, OP_SLTU};
    const target *target = self->function->target;
    mach_register def = any_result(self), a = any_source(self), b = any_source(self);
    uint32_t slot = mach_reference(REFERS_TO_SLOT, pick(self, SLOT_COUNT));
    switch (pick(self, 16)) {
    case 0:
        put_site(self, MACH_CALL,
                 (mach_site){.reads = BIT(REG_A0),
                             .results = BIT(REG_V0),
                             .writes = TEMPORARIES | BIT(REG_RA),
                             .symbol = pick(self, 2),
                             .route = CALL_NEAR,
                             .needs_gp = pick(self, 2),
                             .keeps_gp = pick(self, 2)});
        break;
    case 1:
        put(self, OP_SW, 0, a, REG_SP, 0)->reference = slot;
        put(self, OP_LW, def, REG_SP, 0, 0)->reference = slot;
        break;
    case 2: put(self, OP_LW, def, REG_GP, 0, 0)->modifier = MOD_GOT; break;
    case 3:
        if (target_has(target, HAS_RELEASE6))
            break;
        put(self, OP_MULT, 0, a, b, 0);
        put(self, OP_MFLO, def, 0, 0, 0);
        break;
    case 4: put(self, target_has(target, HAS_MUL) ? OP_MUL : OP_ADDU, def, a, b, 0); break;
    case 5:
    case 6: put_accesses(self); break;
    case 7: put(self, MACH_CONSTANT, def, 0, 0, (int32_t)pick(self, 3) * 0x12345); break;
    case 8:
    case 9: put(self, MACH_COPY, def, a, 0, CLASS_WORD); break;
    default: put(self, operations[pick(self, COUNT_OF(operations))], def, a, b, 0); break;
    }
}

/* Blocks draw their last instructions from a few seeds, so that endings are often alike. */
static void put_body(maker *self)
{
    for (uint32_t count = pick(self, 4); count; count--)
        put_work(self);
    uint64_t seed = self->seed;
    self->seed = pick(self, 3);
    for (uint32_t count = pick(self, 3); count; count--)
        put_work(self);
    self->seed = seed + 1;
}

/* A branch goes backwards only while the fuel in memory lasts. */
static void put_ending(maker *self, mach_block *block, uint32_t number, uint32_t count)
{
    static const uint16_t branches[] = {OP_BEQ, OP_BNE, OP_BLTZ, OP_BGTZ};
    if (number + 1 == count || pick(self, 8) == 0) {
        put_site(self, MACH_RETURN, (mach_site){.reads = BIT(REG_V0)});
        return;
    }
    uint32_t onward = number + 1 + pick(self, MIN(count - number - 1, 3)), taken = 1 + pick(self, count - 1);
    float probability = (float)(1 + pick(self, 9)) / 10;
    mach_exit exits[] = {{taken, probability}, {onward, 1 - probability}};
    block->exit_count = taken == onward || pick(self, 3) == 0 ? 1 : 2;
    block->exits = arena_copy(self->function->arena, exits + 2 - block->exit_count, block->exit_count * sizeof *exits);
    define(self, self->wanted[onward] | (block->exit_count == 2 ? self->wanted[taken] : 0));
    if (block->exit_count == 2 && taken <= number) {
        put(self, OP_LW, REG_V1, REG_ZERO, 0, FUEL);
        put(self, OP_ADDIU, REG_V1, REG_V1, 0, -1);
        put(self, OP_SW, 0, REG_V1, REG_ZERO, FUEL);
        put(self, OP_BGTZ, 0, REG_V1, 0, 0);
    } else if (block->exit_count == 2) {
        unsigned kind = pick(self, COUNT_OF(branches));
        put(self, branches[kind], 0, any_source(self), kind < 2 && pick(self, 2) ? any_source(self) : 0, 0);
    }
}

static mach_function *make_function(arena *arena, const target *target, uint64_t seed, uint8_t level)
{
    maker self = {.function = NEW(arena, mach_function), .seed = seed};
    *self.function = (mach_function){.arena = arena,
                                     .target = target,
                                     .level = level,
                                     .optimises_size = pick(&self, 4) == 0,
                                     .is_called_near = pick(&self, 2),
                                     .frame = {.outgoing_size = 16, .return_address_slot = NONE},
                                     .allocatable = TEMPORARIES | PRESERVED | BIT(REG_RA),
                                     .callee_saved = PRESERVED};
    for (unsigned i = 0; i < SLOT_COUNT; i++)
        mach_add_slot(self.function, (mach_slot){.kind = SLOT_SPILL, .alignment = 4, .size = 4});
    uint32_t count = 1 + pick(&self, BLOCK_LIMIT);
    for (uint32_t i = 0; i < count; i++)
        self.wanted[i] = i ? BIT(any_result(&self)) | BIT(any_result(&self)) : ARGUMENTS;
    for (uint32_t i = 0; i < count; i++) {
        mach_block block = {.frequency = i ? (float)(1 + pick(&self, 8)) / 4 : 1, .label = NONE, .landing_pad = NONE};
        self.insns = (insn_vector){0};
        self.defined = self.wanted[i];
        put_body(&self);
        put_ending(&self, &block, i, count);
        block.insns = self.insns.items;
        block.count = self.insns.count;
        PUSH(arena, self.function->blocks, block);
    }
    return self.function;
}

static void compile(mach_function *function)
{
    static void (*const passes[])(mach_function *) = {late_tidy, late_frame, late_layout, late_schedule};
    for (unsigned i = 0; i < COUNT_OF(passes); i++) {
        passes[i](function);
        const char *fault = mach_verify(function, STAGE_ALLOCATED);
        assert_string_equal(fault ? fault : "", "");
    }
    late_fill_slots(function);
    late_finish(function);
    const char *fault = late_check(function);
    assert_string_equal(fault ? fault : "", "");
}

typedef struct machine {
    const mach_function *function;
    uint32_t registers[32], lo;
    uint32_t memory[STACK_TOP / 4];
    uint32_t trace; /* a hash of all that can be seen from outside */
} machine;

static void observe(machine *self, uint32_t value)
{
    for (unsigned i = 0; i < 16; i++)
        self->trace = self->trace * 31 + self->memory[DATA / 4 + i];
    self->trace = self->trace * 31 + value;
}

static uint32_t *word_at(machine *self, uint32_t address)
{
    assert_true(address < STACK_TOP && (address < DATA + 64 || address >= self->registers[REG_SP]));
    return &self->memory[address / 4];
}

static uint32_t compute(machine *self, const mach_insn *insn)
{
    uint32_t a = self->registers[insn->uses[0]], b = self->registers[insn->uses[1]], number = (uint32_t)insn->immediate;
    switch (insn->op) {
    case OP_NOP: return 0;
    case OP_MOVE: return a;
    case OP_ADDU: return a + b;
    case OP_SUBU: return a - b;
    case OP_XOR: return a ^ b;
    case OP_SLTU: return a < b;
    case OP_ADDIU: return a + number;
    case OP_ANDI: return a & number;
    case OP_ORI: return a | number;
    case OP_LUI: return insn->modifier ? GP : number << 16;
    case OP_MUL: return ~(self->lo = ~(a * b));
    case OP_MULT: return self->lo = a * b;
    case OP_MFLO: return self->lo;
    case OP_SW: return *word_at(self, b + number) = a;
    case OP_LW: return insn->modifier ? a ^ GP : *word_at(self, a + number);
    default: fail(); return 0;
    }
}

static void execute(machine *self, const mach_insn *insn)
{
    self->registers[insn->def] = compute(self, insn);
    self->registers[REG_ZERO] = 0;
    assert_false(insn->modifier == MOD_GOT && self->registers[insn->def] != 0);
}

static bool is_taken(const machine *self, const mach_insn *insn)
{
    uint32_t a = self->registers[insn->uses[0]], b = self->registers[insn->uses[1]];
    const char *condition = isa_rows[insn->op].mnemonic + 1;
    bool is_less = condition[2] == 'u' ? a < b : (int32_t)a < (int32_t)b;
    if (condition[0] == 'e' || condition[0] == 'n')
        return (a == b) == (condition[0] == 'e');
    return a == b ? condition[1] == 'e' : is_less == (condition[0] == 'l');
}

static void call(machine *self, const mach_site *site)
{
    assert_true(!site->needs_gp || self->registers[REG_GP] == GP);
    observe(self, self->registers[REG_A0] + site->symbol);
    FOR_EACH_BIT (reg, site->writes | BIT(REG_AT) | (site->keeps_gp ? 0 : BIT(REG_GP)))
        self->registers[reg] = 0xdead0000 + (uint32_t)reg;
    self->registers[REG_V0] = self->memory[DATA / 4] = self->trace % 3 - 1;
    memset(word_at(self, self->registers[REG_SP]), 0xee, 16);
}

static uint32_t label_index(const mach_function *function, uint32_t reference)
{
    uint32_t index = 0;
    while (function->code.insns.items[index].op != MACH_LABEL ||
           function->code.insns.items[index].reference != reference)
        index++;
    return index;
}

static void run_to_return(machine *self)
{
    const mach_function *function = self->function;
    for (uint32_t index = 0;;) {
        assert_true(index < function->code.insns.count);
        const mach_insn *insn = &function->code.insns.items[index++];
        if (!mach_row_has(insn, ISA_TRANSFERS)) {
            if (!mach_is_marker(insn))
                execute(self, insn);
            continue;
        }
        bool goes = !mach_is_branch(insn) || is_taken(self, insn), returns = !insn->reference;
        assert_true(!returns || self->registers[insn->uses[0]] == CALLER);
        if (mach_row_has(insn, ISA_CALLS))
            self->registers[REG_RA] = 0;
        if (mach_row_has(insn, ISA_DELAY_SLOT) && (goes || !mach_row_has(insn, ISA_LIKELY)))
            execute(self, insn + 1);
        index += mach_row_has(insn, ISA_DELAY_SLOT);
        if (returns)
            return;
        if (mach_site_of(function, insn))
            call(self, mach_site_of(function, insn));
        else if (goes)
            index = label_index(function, insn->reference);
    }
}

static uint32_t run(const mach_function *function, uint32_t input)
{
    machine self = {.function = function, .memory = {[FUEL / 4] = 4, [DATA / 4 + 1] = input}};
    for (uint32_t reg = 1; reg < 32; reg++)
        self.registers[reg] = ARGUMENTS & BIT(reg) ? (input >> 2 * (reg - REG_A0) & 3) - 1 : 0xbeef0000 + reg;
    self.registers[REG_T9] = 0;
    self.registers[REG_SP] = STACK_TOP;
    self.registers[REG_RA] = CALLER;
    uint32_t gp = function->code.needs_gp ? GP : self.registers[REG_GP];
    run_to_return(&self);
    FOR_EACH_BIT (reg, PRESERVED)
        assert_int_equal(self.registers[reg], 0xbeef0000 + reg);
    assert_int_equal(self.registers[REG_SP], STACK_TOP);
    assert_true(!function->is_called_near || self.registers[REG_GP] == gp);
    observe(&self, self.registers[REG_V0]);
    return self.trace;
}

static void compare_levels(void **state, const char *cpu, uint32_t capabilities, uint32_t errata)
{
    target machine = {.cpu = cpu_find(cpu),
                      .abi = abi_default(),
                      .tune = cpu_find(cpu),
                      .capabilities = capabilities,
                      .errata = errata,
                      .abicalls = true,
                      .pic = true};
    for (uint64_t seed = 0; seed < 4000; seed++) {
        arena_reset(fixture_arena(state));
        mach_function *plain = make_function(fixture_arena(state), &machine, seed, 0);
        mach_function *optimised = make_function(fixture_arena(state), &machine, seed, 2);
        compile(plain);
        compile(optimised);
        for (uint32_t input = 0; input < 64; input += 7)
            if (run(plain, input) != run(optimised, input))
                fail_msg("seed %u, input %u", (unsigned)seed, input);
    }
}

static void release_2(void **state)
{
    compare_levels(state, "mips32r2", HAS_MUL, 0);
}

static void release_6(void **state)
{
    compare_levels(state, "mips32r6", HAS_RELEASE6, 0);
}

static void without_interlocks(void **state)
{
    compare_levels(state, "mips1", 0, 0);
}

static void with_branch_likely_and_errata(void **state)
{
    compare_levels(state, "mips3", HAS_BRANCH_LIKELY, FIX_R5900 | FIX_R4000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(release_2), ARENA_TEST(release_6), ARENA_TEST(without_interlocks),
                                       ARENA_TEST(with_branch_likely_and_errata)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
