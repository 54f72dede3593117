/* The instruction table: every row is sound, and values, bits and text agree. */
#include "isa_samples.h"
#include "unit.h"

enum { SAMPLES = 16 };

static void rows_are_well_formed(void **state)
{
    (void)state;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        const isa_row *row = &isa_rows[op];
        uint32_t covered = 0;
        for (unsigned i = 0; row->operands[i]; i++) {
            const isa_operand *operand = isa_operand_at(op, i);
            if ((covered | row->bits) & operand->mask && operand->coding != CODING_PAIR_SECOND)
                fail_msg("operand %u of %s overlaps other bits", i, row->mnemonic);
            covered |= operand->mask;
        }
        assert_int_equal(row->mnemonic[ISA_MNEMONIC_SIZE - 1], 0);
        assert_in_range(row->timing, 0, TIMING_COUNT - 1);
        assert_true(isa_size(op) == 4 || (row->bits | covered) <= UINT16_MAX);
        /* The decoder's index relies on this. */
        assert_int_equal(covered >> (8 * isa_size(op) - 5), 0);
        assert_true(!isa_has(op, ISA_DELAY_SLOT | ISA_CALLS | ISA_FORBIDDEN_SLOT) || isa_has(op, ISA_TRANSFERS));
        assert_true(!(row->form & ISA_EXTENDABLE) || (isa_rows[op + 1].form & ISA_EXTENDED));
        if (!machine_for_row(op).cpu)
            fail_msg("no machine has %s", row->mnemonic);
    }
}

static void decoded_values_encode_to_the_same_bits(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        for (unsigned i = 0; i < SAMPLES; i++) {
            sample sample;
            assert_true(sample_row(op, &seed, &sample));
            assert_int_equal(isa_check(op, sample.values), NONE);
            assert_int_equal(isa_encode(op, sample.values), sample.bits);
        }
    }
}

static void every_row_is_found_by_its_mnemonic(void **state)
{
    isa_mnemonics indices[] = {isa_index_mnemonics(fixture_arena(state), ENCODING_STANDARD),
                               isa_index_mnemonics(fixture_arena(state), ENCODING_MICROMIPS),
                               isa_index_mnemonics(fixture_arena(state), ENCODING_MIPS16)};
    for (unsigned op = 0; op < OP_COUNT; op++) {
        const isa_mnemonics *index = &indices[isa_encoding(op)];
        isa_op found = isa_first_row(index, isa_rows[op].mnemonic, strlen(isa_rows[op].mnemonic));
        while (found != OP_COUNT && found != op)
            found = isa_next_row(index, found);
        assert_int_equal(found, isa_rows[op].form & ISA_ZERO_FIRST ? OP_COUNT : op);
    }
}

static void known_instructions_have_their_bits_and_text(void **state)
{
    static const struct {
        isa_op op;
        uint32_t bits;
        int64_t values[ISA_MAX_OPERANDS];
        const char *text;
    } cases[] = {
        {OP_ADDIU, 0x27bdffe0, {29, 29, -32}, "addiu\t$sp, $sp, -32"},
        {OP_DIV, 0x0085001a, {4, 5}, "div\t$zero, $4, $5"},
        {OP_CLZ, 0x70821020, {2, 4}, "clz\t$2, $4"},
        {OP_DINSU, 0x7c827a06, {2, 4, 40, 8}, "dinsu\t$2, $4, 40, 8"},
        {OP_C_OLT_D, 0x462e6134, {1, 12, 14}, "c.olt.d\t$fcc1, $f12, $f14"},
        {OP_MTC0, 0x409a6001, {26, 12, 1}, "mtc0\t$26, $12, 1"},
        {OP_MSA_LD_W, 0x7bff2062, {1, -4, 4}, "ld.w\t$w1, -4($4)"},
        {OP_MSA_INSVE_H, 0x79631059, {1, 3, 2, 0}, "insve.h\t$w1[3], $w2[0]"},
        {OP_MM_ADDIUSP, 0x4ffd, {29, 29, -1032}, "addiu\t$sp, $sp, -1032"},
        {OP_MM_MOVEP, 0x85d4, {4, 21, 2, 18}, "movep\t$4, $21, $2, $18"},
        {OP_MM_LWM, 0x227d5010, {0x80070000, 16, 29}, "lwm\t$16-$18, $ra, 16($sp)"},
        {OP_M16_LI_X, 0xf2226a14, {2, 0x1234}, "li\t$2, 4660"},
        {OP_M16_SAVE_X, 0xf70464f4, {0x2010c0ff0000}, "save\t$4, 32, $ra, $16-$fp"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        buffer text = {.arena = fixture_arena(state)};
        isa_print(&text, cases[i].op, cases[i].values, NULL, NULL);
        assert_string_equal(buffer_string(&text), cases[i].text);
        assert_int_equal(isa_check(cases[i].op, cases[i].values), NONE);
        assert_int_equal(isa_encode(cases[i].op, cases[i].values), cases[i].bits);
    }
}

static void a_symbol_stands_for_its_operand(void **state)
{
    buffer text = {.arena = fixture_arena(state)};
    isa_print(&text, OP_LW, (int64_t[]){2, 0, 28}, "%got(x)", NULL);
    assert_string_equal(buffer_string(&text), "lw\t$2, %got(x)($gp)");
}

static void values_past_an_operands_edge_are_refused(void **state)
{
    (void)state;
    assert_int_equal(isa_check(OP_ADDIU, (int64_t[]){2, 2, 32768}), 2);
    assert_int_equal(isa_check(OP_ORI, (int64_t[]){2, 2, -1}), 2);
    assert_int_equal(isa_check(OP_BEQ, (int64_t[]){2, 3, 2}), 2);
    assert_int_equal(isa_check(OP_BEQ, (int64_t[]){2, 3, 131072}), 2);
    assert_int_equal(isa_check(OP_EXT, (int64_t[]){2, 3, 31, 2}), 3);
    assert_int_equal(isa_check(OP_INS, (int64_t[]){2, 3, 4, 0}), 3);
    assert_int_equal(isa_check(OP_INS, (int64_t[]){2, 3, 4, INT64_MAX}), 3);
    assert_int_equal(isa_check(OP_BEQC, (int64_t[]){3, 2, 0}), 1);
    assert_int_equal(isa_check(OP_MM_ADDU16, (int64_t[]){8, 2, 3}), 0);
    assert_int_equal(isa_check(OP_MM_ADDIUSP, (int64_t[]){29, 29, 4}), 2);
    assert_int_equal(isa_check(OP_MM_LWM, (int64_t[]){0x00050000, 0, 29}), 0);
    assert_int_equal(isa_check(OP_M16_SAVE, (int64_t[]){isa_save_list(0, 136, 1U << 31)}), 0);
}

static const char *lack(void **state, const char *cpu_name, float_abi float_abi, isa_op op)
{
    const cpu_info *cpu = cpu_find(cpu_name);
    isa_features machine = isa_machine(cpu->architecture, cpu->family, 0, float_abi);
    assert_false(isa_available(op, machine));
    buffer text = {.arena = fixture_arena(state)};
    isa_explain_lack(&text, machine, isa_rows[op].features);
    return buffer_string(&text);
}

static void a_missing_instruction_names_its_remedy(void **state)
{
    assert_string_equal(lack(state, "mips32r2", FLOAT_HARD, OP_MSA_ADDV_W), "needs -mmsa");
    assert_string_equal(lack(state, "mips2", FLOAT_HARD, OP_LWXC1), "needs -mips4 or -mips32r2");
    assert_string_equal(lack(state, "mips64r2", FLOAT_HARD, OP_OCTEON_POP), "needs -march=octeon");
    assert_string_equal(lack(state, "mips32r6", FLOAT_HARD, OP_LWL), "was removed in release 6");
    assert_string_equal(lack(state, "mips32", FLOAT_SOFT, OP_ADD_S), "needs -mhard-float");
    assert_string_equal(lack(state, "r5900", FLOAT_HARD, OP_LL), "is not on the R5900");
}

static uint32_t number_of(const char *name, const char *abi, isa_class class)
{
    return isa_register_number(isa_find_register(name, strlen(name), abi_find(abi)), class);
}

static void register_names_depend_on_the_abi_and_the_operand(void **state)
{
    (void)state;
    assert_int_equal(number_of("$t0", "o32", ISA_GPR), 8);
    assert_int_equal(number_of("$t0", "n64", ISA_GPR), 12);
    assert_int_equal(number_of("$a4", "n32", ISA_GPR), 8);
    assert_int_equal(number_of("$a4", "o32", ISA_GPR), NONE);
    assert_int_equal(number_of("$v1", "o32", ISA_GPR), 3);
    assert_int_equal(number_of("$v1", "o32", ISA_MDMX), 1);
    assert_int_equal(number_of("$5", "o32", ISA_COP0), 5);
    assert_int_equal(number_of("$5", "o32", ISA_SINGLE), NONE);
    assert_int_equal(number_of("$c0_status", "o32", ISA_COP0), 12);
    assert_int_equal(number_of("$32", "o32", ISA_GPR), NONE);
    assert_int_equal(number_of("$05", "o32", ISA_GPR), NONE);
    assert_int_equal(number_of("$L12", "o32", ISA_GPR), NONE);
}

static void printed_registers_are_read_back(void **state)
{
    for (unsigned number = 0; number < 32; number++) {
        for (isa_abi_names names = NAMES_ASSEMBLY; names <= NAMES_N64; names++) {
            buffer text = {.arena = fixture_arena(state)};
            isa_print_register(&text, ISA_GPR, number, &(isa_style){.gpr_names = names});
            assert_int_equal(number_of(buffer_string(&text), names >= NAMES_N32 ? "n64" : "o32", ISA_GPR), number);
        }
    }
}

static void processors_have_several_spellings(void **state)
{
    (void)state;
    static const char *const spellings[][2] = {{"4k", "r4000"},   {"R4300", "vr4300"}, {"7000", "rm7000"},
                                               {"r24kc", "24kc"}, {"4kc", "4kc"},      {"sr71k", "sr71000"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(cpu_find(spellings[i][0])->name, spellings[i][1]);
    assert_null(cpu_find(""));
    assert_null(cpu_find("mips32r"));
    for (architecture architecture = 0; architecture < ARCH_COUNT; architecture++)
        assert_int_equal(cpu_generic(architecture)->architecture, architecture);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_well_formed),
        cmocka_unit_test(decoded_values_encode_to_the_same_bits),
        ARENA_TEST(every_row_is_found_by_its_mnemonic),
        ARENA_TEST(known_instructions_have_their_bits_and_text),
        ARENA_TEST(a_symbol_stands_for_its_operand),
        cmocka_unit_test(values_past_an_operands_edge_are_refused),
        ARENA_TEST(a_missing_instruction_names_its_remedy),
        cmocka_unit_test(register_names_depend_on_the_abi_and_the_operand),
        ARENA_TEST(printed_registers_are_read_back),
        cmocka_unit_test(processors_have_several_spellings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
