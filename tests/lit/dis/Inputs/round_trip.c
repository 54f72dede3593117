/* Without arguments, writes assembly: the decoded text of random instances of every row.  Given the code that an
 * assembler made of it, checks that each instruction decodes to the same text again. */
#include <stdio.h>
#include <stdlib.h>

#include "isa_samples.h"

enum { SAMPLES = 6, SLOT_SIZE = 8 };

typedef struct walk {
    arena *arena;
    FILE *code; /* or NULL, to write */
    unsigned failures;
} walk;

static void *allocate(void *user, size_t size)
{
    (void)user;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size)
{
    (void)user;
    (void)size;
    free(memory);
}

static void select_machine(sample_machine machine, encoding encoding)
{
    static const char *const encodings[] = {"nomips16", "micromips", "mips16"};
    static const char *const extensions[] = {"dsp",          "dspr2",        "dspr3",        "eva",          "mcu",
                                             "mdmx",         "mips3d",       "mt",           "smartmips",    "virt",
                                             "msa",          "xpa",          "mips16e2",     "crc",          "ginv",
                                             "loongson-mmi", "loongson-cam", "loongson-ext", "loongson-ext2"};
    printf(".set pop\n.set push\n.set arch=%s\n.set %s\n", machine.cpu->name, encodings[encoding]);
    FOR_EACH_BIT (bit, machine.extensions)
        printf(".set %s\n", extensions[bit]);
}

/* The text of an instruction in a slot of its own, where label 1 is code and label 2 data.
 * A suffix holds a compressed one to its length. */
static const char *text_of(arena *arena, isa_op op, const int64_t *values)
{
    const char *symbol = NULL;
    uint32_t index = isa_symbolic_operand(op);
    unsigned type = index == NONE ? ISA_INTEGER : isa_operand_at(op, index)->type;
    if (type == ISA_BRANCH)
        symbol = arena_printf(arena, "1b%+lld", (long long)values[index] + isa_size(op));
    else if (type == ISA_PC_OFFSET)
        symbol = arena_printf(arena, "2b%+lld", (long long)values[index]);
    buffer text = {.arena = arena};
    isa_print(&text, op, values, symbol, NULL);
    const char *plain = buffer_string(&text);
    /* No doubleword instruction of microMIPS is short, and dsll32 is not dsll with a suffix. */
    if (isa_encoding(op) == ENCODING_STANDARD || (isa_encoding(op) == ENCODING_MICROMIPS && plain[0] == 'd'))
        return plain;
    bool is_short = isa_size(op) == 2;
    bool is_mips16 = isa_encoding(op) == ENCODING_MIPS16;
    int length = (int)strcspn(plain, ".\t");
    const char *suffix = is_mips16 ? (is_short ? ".t" : ".e") : is_short ? "16" : "32";
    return arena_printf(arena, "%.*s%s%s", length, plain, suffix, plain + length);
}

/* Assemblers refuse a call that overwrites the register that it reads, and write a few trivial cases as
 * simpler instructions. */
static bool is_excused(isa_op op, const int64_t *values)
{
    if (op == OP_DSP_BALIGN || op == OP_MM_DSP_BALIGN)
        return values[2] % 2 == 0;
    if (op == OP_MM_ADDIUR1SP)
        return values[2] == 0;
    bool first_is_register = isa_rows[op].operands[0] && isa_operand_at(op, 0)->type == ISA_REGISTER;
    return first_is_register && isa_has(op, ISA_CALLS) && (values[0] == 31 || values[0] == values[1]);
}

static void check(walk *walk, const isa_decoder *decoder, isa_op op, const char *expected)
{
    uint8_t slot[SLOT_SIZE] = {0};
    int64_t values[ISA_MAX_OPERANDS];
    unsigned size = isa_size(op);
    uint32_t bits = fread(slot, 1, sizeof slot, walk->code) ? (uint32_t)load_integer(slot, size, true) : 0;
    isa_op found = isa_decode(decoder, bits, size, values);
    const char *actual = found == OP_COUNT ? "nothing" : text_of(walk->arena, found, values);
    if (strcmp(expected, actual) != 0) {
        printf("'%s' became %x, '%s'\n", expected, bits, actual);
        walk->failures++;
    }
}

static void visit_row(walk *walk, isa_op row, uint64_t *seed)
{
    sample_machine machine = machine_for_row(row);
    const isa_decoder *decoder = isa_decoder_create(walk->arena, isa_encoding(row), sample_features(machine), true);
    if (!walk->code)
        select_machine(machine, isa_encoding(row));
    for (unsigned i = 0; i < SAMPLES; i++) {
        sample sample = {0};
        isa_op op =
            sample_row(row, seed, &sample) ? isa_decode(decoder, sample.bits, isa_size(row), sample.values) : row;
        if (is_excused(op, sample.values))
            continue;
        const char *text = text_of(walk->arena, op, sample.values);
        if (walk->code)
            check(walk, decoder, op, text);
        else
            printf("2: .ascii \"\"\n1: %s\n.p2align 3, 0\n", text);
    }
}

int main(int argc, char **argv)
{
    static guard guard;
    arena arena = arena_make(&(hilo_allocator){allocate, release, NULL}, &guard);
    walk walk = {&arena, argc > 1 ? fopen(argv[1], "rb") : NULL, 0};
    if (argc > 1 && !walk.code)
        return 1;
    if (!walk.code)
        puts(".set noreorder\n.set nomacro\n.set noat\n.set push");
    uint64_t seed = 1;
    for (unsigned op = 0; op < OP_COUNT; op++) {
        arena_reset(&arena);
        if (!(isa_rows[op].form & ISA_SPELLING))
            visit_row(&walk, op, &seed);
    }
    return walk.failures != 0;
}
