/* The standard code through which other modes enter a MIPS16 function that has FP parameters.
 *
 * The linker knows a stub by the name of its section, and its function by the relocation that changes nothing.  It
 * sends everything there but a jal from MIPS16 code, and drops the stub if that leaves no caller. */
#include "emit/join.h"
#include "mach/compressed.h"

static void put(stream *stream, isa_op op, int64_t a, int64_t b, int64_t c)
{
    stream->methods->instruction(stream, op, (int64_t[ISA_MAX_OPERANDS]){a, b, c}, NULL);
}

static void put_symbolic(stream *stream, isa_op op, const int64_t values[3], uint32_t label, reloc_type type)
{
    stream->methods->instruction(stream, op, values, &(stream_value){label, NONE, 0, type});
}

static void put_destination(emit_join *join, uint32_t start)
{
    stream *stream = &join->stream;
    if (join->target->pic) {
        uint32_t displacement = emit_linker_symbol(join, "_gp_disp");
        put_symbolic(stream, OP_LUI, (int64_t[3]){REG_AT}, displacement, RELOC_HI16);
        put_symbolic(stream, OP_ADDIU, (int64_t[3]){REG_AT, REG_AT}, displacement, RELOC_LO16);
        put(stream, OP_ADDU, REG_AT, REG_AT, REG_T9);
        put_symbolic(stream, OP_LW, (int64_t[3]){REG_T9, 0, REG_AT}, start, RELOC_GOT16);
    } else {
        put_symbolic(stream, OP_LUI, (int64_t[3]){REG_T9}, start, RELOC_HI16);
    }
    put_symbolic(stream, OP_ADDIU, (int64_t[3]){REG_T9, REG_T9}, start, RELOC_LO16);
}

/* A double goes through the room that its caller has reserved for it, which suits every FP mode and byte order. */
static void put_moves(stream *stream, unsigned code)
{
    enum { FIRST_FLOAT_ARGUMENT = 12 };
    for (int64_t slot = 0, reg = FIRST_FLOAT_ARGUMENT; code; code >>= FLOAT_CODE_BITS, reg += 2) {
        if (code & FLOAT_CODE_SINGLE) {
            put(stream, OP_MFC1, REG_A0 + slot++, reg, 0);
            continue;
        }
        slot += slot % 2;
        put(stream, OP_SDC1, reg, 4 * slot, REG_SP);
        for (unsigned half = 0; half < 2; half++, slot++)
            put(stream, OP_LW, REG_A0 + slot, 4 * slot, REG_SP);
    }
}

/* --gc-sections would discard a stub that nothing refers to, so its function does.  That reference would be an error if
 * the linker dropped the stub for want of callers, so the function also refers to itself, which counts as a caller. */
static void keep_stub(emit_join *join, const placed_function *function, uint32_t stub)
{
    stream_enter(&join->stream, function->section);
    emit_tie(join, function->start, stub);
    emit_tie(join, function->start, function->code->symbol);
}

void emit_entry_stub(emit_join *join, const placed_function *function)
{
    stream *stream = &join->stream;
    const ir_symbol *symbol = ir_symbol_at(join->module, function->code->symbol);
    uint32_t section = emit_section(join, arena_printf(join->arena, ".mips16.fn.%s", symbol->name), symbol->comdat);
    /* Of several weak definitions the linker keeps only the first stub, whatever refers to the others. */
    bool may_be_replaced = symbol->linkage == LINKAGE_WEAK && symbol->comdat == NONE;
    obj_section_at(stream->object, section)->flags |=
        SECTION_ALLOC | SECTION_EXECUTE | (may_be_replaced ? SECTION_RETAIN : 0);
    stream_enter(stream, section);
    stream_align(stream, 4);
    if (stream->text)
        buffer_text(stream->text, "\t.set\tpush\n\t.set\tnomips16\n\t.set\tnoreorder\n\t.set\tnomacro\n\t.set\tnoat\n");
    uint32_t stub = emit_owned_label(join, OWNED_STUB, function->code->symbol, 0);
    stream_define(stream, stub);
    emit_tie(join, stub, function->code->symbol);
    put_destination(join, function->start);
    put_moves(stream, function->code->float_parameters);
    put(stream, OP_JR, REG_T9, 0, 0);
    put(stream, OP_NOP, 0, 0, 0);
    if (stream->text)
        buffer_text(stream->text, "\t.set\tpop\n\n");
    if (!may_be_replaced)
        keep_stub(join, function, stub);
}
