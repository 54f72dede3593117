/* Decodes one instruction in any of the three encodings, and prints it. */
#include "disasm/decode.h"

static uint32_t halfword(const disasm_machine *machine, const disasm_code *code, size_t offset)
{
    return (uint32_t)load_integer(code->bytes + offset, 2, machine->big_endian);
}

static bool is_mips16_jal(uint32_t first)
{
    return first >> 11 == 0x03;
}

static bool is_mips16_extend(uint32_t first)
{
    return first >> 11 == 0x1e;
}

/* The length of a compressed instruction, from its first halfword. */
static unsigned compressed_size(encoding encoding, uint32_t first)
{
    if (encoding == ENCODING_MIPS16)
        return is_mips16_jal(first) || is_mips16_extend(first) ? 4 : 2;
    unsigned column = first >> 10 & 7;
    return column >= 1 && column <= 3 ? 2 : 4;
}

/* Before MIPS16e2 gave them a meaning, processors ignored the bits that an extended instruction does not use. */
static isa_op decode_loosely_extended(const isa_decoder *decoder, disasm_insn *insn)
{
    isa_op plain = isa_decode(decoder, insn->bits & 0xffff, 2, insn->values);
    if (plain == OP_COUNT || !(isa_rows[plain].form & ISA_EXTENDABLE))
        return OP_COUNT;
    isa_op extended = (isa_op)(plain + 1);
    uint32_t bits = isa_rows[extended].bits | (insn->bits & ~isa_fixed_mask(extended));
    return isa_match(extended, bits, insn->values) ? extended : OP_COUNT;
}

static void decode_compressed(disasm_machine *machine, const disasm_code *code, size_t offset, disasm_insn *insn)
{
    const isa_decoder *decoder = disasm_decoder(machine, code->encoding);
    uint32_t first = halfword(machine, code, offset);
    bool is_long = compressed_size(code->encoding, first) == 4;
    if (is_long && code->size - offset >= 4) {
        insn->size = 4;
        insn->bits = first << 16 | halfword(machine, code, offset + 2);
        insn->op = isa_decode(decoder, insn->bits, 4, insn->values);
        if (insn->op == OP_COUNT && code->encoding == ENCODING_MIPS16)
            insn->op = decode_loosely_extended(decoder, insn);
    }
    /* In MIPS16, a prefix that has nothing to extend stands alone. */
    if (!is_long || (code->encoding == ENCODING_MIPS16 && insn->op == OP_COUNT)) {
        insn->size = 2;
        insn->bits = first;
        insn->op = isa_decode(decoder, first, 2, insn->values);
    }
}

/* A short MIPS16 instruction in a delay slot sees the jump's address as its own.  Returns how far back that lies. */
static unsigned distance_to_jump(const disasm_machine *machine, const disasm_code *code, size_t offset)
{
    if (offset >= 4 && is_mips16_jal(halfword(machine, code, offset - 4)))
        return 4;
    if (offset < 2)
        return 0;
    int64_t values[ISA_MAX_OPERANDS];
    isa_op before = isa_decode(machine->decoders[ENCODING_MIPS16], halfword(machine, code, offset - 2), 2, values);
    return before != OP_COUNT && isa_has(before, ISA_DELAY_SLOT) ? 2 : 0;
}

static void find_target(const disasm_machine *machine, const disasm_code *code, size_t offset, disasm_insn *insn)
{
    uint32_t index = isa_symbolic_operand(insn->op);
    if (index == NONE)
        return;
    const isa_operand *operand = isa_operand_at(insn->op, index);
    uint64_t base = code->address + offset;
    switch (operand->type) {
    case ISA_BRANCH: base += insn->size; break;
    case ISA_JUMP: base = (base + insn->size) & ~low_mask(operand->width + operand->scale); break;
    case ISA_PC_OFFSET:
        if (code->encoding == ENCODING_MIPS16 && insn->size == 2)
            base -= distance_to_jump(machine, code, offset);
        base &= ~low_mask(operand->alignment);
        break;
    default: return;
    }
    insn->has_target = true;
    insn->target = disasm_wrap(machine, base + (uint64_t)insn->values[index]);
}

void disasm_decode(disasm_machine *machine, const disasm_code *code, size_t offset, disasm_insn *insn)
{
    *insn = (disasm_insn){.op = OP_COUNT};
    size_t room = code->size - offset;
    if (code->encoding == ENCODING_STANDARD && room >= 4) {
        insn->size = 4;
        insn->bits = (uint32_t)load_integer(code->bytes + offset, 4, machine->big_endian);
        insn->op = isa_decode(disasm_decoder(machine, ENCODING_STANDARD), insn->bits, 4, insn->values);
    } else if (code->encoding != ENCODING_STANDARD && room >= 2) {
        decode_compressed(machine, code, offset, insn);
    }
    if (insn->op != OP_COUNT)
        find_target(machine, code, offset, insn);
}

void disasm_print(buffer *out, const disasm_insn *insn, encoding encoding, const char *target, const isa_style *style)
{
    if (insn->op != OP_COUNT)
        isa_print(out, insn->op, insn->values, insn->has_target ? target : NULL, style);
    else if (encoding == ENCODING_STANDARD)
        buffer_printf(out, ".word\t0x%x", insn->bits);
    else if (insn->size == 4)
        buffer_printf(out, ".short\t0x%x, 0x%x", insn->bits >> 16, insn->bits & 0xffff);
    else
        buffer_printf(out, ".short\t0x%x", insn->bits);
}
