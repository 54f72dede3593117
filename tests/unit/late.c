/* The late passes on functions built by hand: constants, and faults that the checker must find. */
#include "unit.h"

#include "late/state.h"

typedef struct subject {
    target target;
    mach_function function;
    late_writer writer;
} subject;

static subject *start(void **state, const char *cpu, const char *abi)
{
    subject *self = NEW(fixture_arena(state), subject);
    self->target = (target){.cpu = cpu_find(cpu), .abi = abi_find(abi)};
    self->function = (mach_function){.arena = fixture_arena(state), .target = &self->target};
    self->writer = (late_writer){&self->function, &self->function.code.insns, 0};
    return self;
}

static int64_t evaluate(const insn_vector *insns)
{
    uint64_t value = 0;
    FOR_EACH (const mach_insn, insn, *insns) {
        uint64_t number = (uint64_t)insn->immediate, source = insn->uses[0] ? value : 0;
        switch (insn->op) {
        case OP_ADDIU: value = (uint64_t)sign_extend(source + number, 32); break;
        case OP_DADDIU: value = source + number; break;
        case OP_ORI: value = source | number; break;
        case OP_LUI: value = (uint64_t)sign_extend(number << 16, 32); break;
        case OP_DSLL: value = source << number; break;
        case OP_DSLL32: value = source << (number + 32); break;
        case OP_DSRL: value = source >> number; break;
        case OP_DSRL32: value = source >> (number + 32); break;
        default: fail();
        }
    }
    return (int64_t)value;
}

static uint32_t build_constant(subject *self, uint64_t value)
{
    self->function.code.insns.count = 0;
    late_put_constant(&self->writer, REG_V0, (int64_t)value);
    assert_int_equal(evaluate(&self->function.code.insns), value);
    assert_null(late_check(&self->function));
    return self->function.code.insns.count;
}

static void constants_have_their_values(void **state)
{
    static const uint64_t halves[] = {0, 1, 0x7fff, 0x8000, 0x8001, 0x1230, 0xff00, 0xffff};
    subject *self = start(state, "mips64", "n64");
    for (unsigned i = 0; i < 8 * 8 * 8 * 8; i++) {
        uint64_t value = halves[i & 7] | halves[i >> 3 & 7] << 16 | halves[i >> 6 & 7] << 32 | halves[i >> 9] << 48;
        assert_in_range(build_constant(self, value), 1, fits_signed((int64_t)value, 32) ? 2 : 6);
    }
}

static void masks_take_two_instructions(void **state)
{
    subject *self = start(state, "mips64", "n64");
    for (unsigned bits = 1; bits < 64; bits++) {
        assert_in_range(build_constant(self, low_mask(bits)), 1, 2);
        assert_in_range(build_constant(self, ~low_mask(bits)), 1, 2);
        assert_in_range(build_constant(self, BIT(bits)), 1, 2);
    }
}

static void put(subject *self, unsigned op, mach_register def, mach_register first, mach_register second)
{
    late_put(&self->writer, op, def, first, second, 0);
}

static const char *fault_of(subject *self)
{
    late_measure(&self->function);
    const char *fault = late_check(&self->function);
    return fault ? fault : "none";
}

static void a_load_delay_is_found_and_padded(void **state)
{
    subject *self = start(state, "mips1", "o32");
    put(self, OP_LW, REG_V0, REG_A0, 0);
    put(self, OP_ADDU, REG_V0, REG_V0, REG_A1);
    assert_string_equal(fault_of(self), "the lw at offset 0 starts a hazard that is not padded");
    self->target.cpu = cpu_find("mips2");
    assert_string_equal(fault_of(self), "none");
    self->target.cpu = cpu_find("mips1");
    late_pad_hazards(&self->function);
    assert_string_equal(fault_of(self), "none");
    assert_int_equal(self->function.code.insns.count, 3);
}

static void a_hazard_is_followed_through_a_branch(void **state)
{
    subject *self = start(state, "mips4", "n64");
    uint32_t loop = late_new_label(&self->function);
    late_put_label(&self->writer, loop);
    put(self, OP_MULT, 0, REG_A0, REG_A1);
    late_put_branch(&self->writer, OP_BNE, REG_A0, REG_A1, loop);
    put(self, OP_MFLO, REG_A0, 0, 0);
    assert_string_equal(fault_of(self), "the mflo at offset 8 starts a hazard that is not padded");
}

static void a_forbidden_slot_is_found_and_padded(void **state)
{
    subject *self = start(state, "mips32r6", "o32");
    self->target.capabilities = HAS_RELEASE6;
    uint32_t loop = late_new_label(&self->function);
    late_put_label(&self->writer, loop);
    late_put_branch(&self->writer, OP_BEQZC, REG_A0, 0, loop);
    late_put_branch(&self->writer, OP_BNEZC, REG_A1, 0, loop);
    assert_string_equal(fault_of(self), "the beqzc at offset 0 has no fit instruction in its slot");
    late_pad_hazards(&self->function);
    assert_string_equal(fault_of(self), "none");
    assert_int_equal(self->function.code.size, 16);
}

static void foreign_instructions_and_operands_are_found(void **state)
{
    subject *self = start(state, "mips32", "o32");
    put(self, OP_SEB, REG_V0, REG_A0, 0);
    assert_string_equal(fault_of(self), "the seb at offset 0 is not an instruction of this processor");
    self->function.code.insns.count = 0;
    late_put(&self->writer, OP_ADDIU, REG_V0, REG_A0, 0, 0x8000);
    assert_string_equal(fault_of(self), "the addiu at offset 0 has an operand out of range");
}

static void errata_are_found_and_padded(void **state)
{
    subject *self = start(state, "mips3", "n64");
    self->target.errata = FIX_VR4300 | FIX_R5900;
    uint32_t loop = late_new_label(&self->function);
    late_put_label(&self->writer, loop);
    put(self, OP_MUL_S, REG_F0, REG_F0, REG_F0);
    late_put_branch(&self->writer, OP_BNE, REG_A0, REG_A1, loop);
    put(self, OP_ADDU, REG_A0, REG_A0, REG_A2);
    assert_string_equal(fault_of(self), "the mul.s at offset 0 is a multiplication without a nop after it");
    self->target.errata = FIX_R5900;
    assert_string_equal(fault_of(self), "the bne at offset 4 closes a short loop with a filled slot");
    self->target.errata = FIX_VR4300 | FIX_R5900;
    late_pad_hazards(&self->function);
    assert_string_equal(fault_of(self), "none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(constants_have_their_values),          ARENA_TEST(masks_take_two_instructions),
        ARENA_TEST(a_load_delay_is_found_and_padded),     ARENA_TEST(a_hazard_is_followed_through_a_branch),
        ARENA_TEST(a_forbidden_slot_is_found_and_padded), ARENA_TEST(foreign_instructions_and_operands_are_found),
        ARENA_TEST(errata_are_found_and_padded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
