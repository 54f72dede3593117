/* Prints an instruction from its row and operand values, either as input for an assembler or in the style of objdump's
 * listings. */
#include "isa/field.h"
#include "isa/isa.h"
#include "isa/system_names.h"

typedef struct printer {
    buffer *out;
    const isa_style *style;
    bool needs_comma;
} printer;

static void paint(const printer *printer, const char *colour)
{
    if (colour)
        buffer_text(printer->out, colour);
}

/* Begins an item of the operand list. */
static void separate(printer *printer)
{
    if (printer->needs_comma)
        buffer_append(printer->out, ", ", printer->style->listing ? 1 : 2);
    printer->needs_comma = true;
}

static void print_register(const printer *printer, isa_class class, unsigned number)
{
    paint(printer, printer->style->register_colour);
    isa_print_register(printer->out, class, number, printer->style);
    paint(printer, printer->style->plain_colour);
}

static void print_number(const printer *printer, int64_t value, bool hexadecimal)
{
    paint(printer, printer->style->number_colour);
    if (hexadecimal && printer->style->listing) {
        buffer_text(printer->out, "0x");
        buffer_hexadecimal(printer->out, (uint32_t)value, 1);
    } else {
        buffer_decimal(printer->out, value);
    }
    paint(printer, printer->style->plain_colour);
}

/* A set of registers, with a range for each run. */
static void print_set(printer *printer, isa_class class, uint32_t set)
{
    while (set) {
        unsigned first = trailing_zeros(set);
        /* $ra always stands alone. */
        unsigned count = first >= 30 ? 1 : trailing_zeros(~(uint64_t)(set >> first));
        separate(printer);
        print_register(printer, class, first);
        if (count > 1) {
            buffer_byte(printer->out, '-');
            print_register(printer, class, first + count - 1);
        }
        set &= ~isa_register_run(first, count);
    }
}

static void print_save_list(printer *printer, uint64_t value)
{
    uint32_t ra = 1U << 31;
    uint32_t fp = 1U << 30;
    uint32_t statics = isa_register_run(4, 4);
    uint32_t saved = (uint32_t)value & ~ra & ~statics;
    print_set(printer, ISA_GPR, (uint32_t)(value >> 32 & 0xff));
    separate(printer);
    print_number(printer, (int64_t)(value >> 40), false);
    print_set(printer, ISA_GPR, (uint32_t)value & ra);
    if (saved & fp) { /* here $s8 continues the run that ends in $s7 */
        unsigned first = saved >> 17 & 1 ? 17 - (saved >> 16 & 1) : 18;
        print_set(printer, ISA_GPR, saved & isa_register_run(0, first));
        print_set(printer, ISA_GPR, 1U << first);
        buffer_byte(printer->out, '-');
        print_register(printer, ISA_GPR, 30);
    } else {
        print_set(printer, ISA_GPR, saved);
    }
    print_set(printer, ISA_GPR, (uint32_t)value & statics);
}

static void print_selection(const printer *printer, const isa_operand *operand, uint32_t value)
{
    isa_selection_kind kind = (isa_selection_kind)(value >> 16);
    if (kind == SELECT_CONSTANT) {
        print_number(printer, value & 0xff, true);
        return;
    }
    print_register(printer, operand->class, value & 0xff);
    if (kind == SELECT_ELEMENT)
        buffer_printf(printer->out, "[%u]", value >> 8 & 0xff);
}

static void print_channels(buffer *out, unsigned channels)
{
    for (unsigned i = 0; i < 4; i++) {
        if (channels & 8 >> i)
            buffer_byte(out, (uint8_t)"xyzw"[i]);
    }
}

static void print_value(const printer *printer, const isa_operand *operand, int64_t value)
{
    switch (operand->type) {
    case ISA_REGISTER: print_register(printer, operand->class, (unsigned)value); break;
    case ISA_SELECTION: print_selection(printer, operand, (uint32_t)value); break;
    case ISA_CHANNELS: print_channels(printer->out, (unsigned)value); break;
    default: print_number(printer, value, operand->flags & ISA_HEXADECIMAL);
    }
}

static void print_operand(printer *printer, const isa_operand *operand, int64_t value, const char *symbol)
{
    static const struct {
        bool comma;
        char before[4], after[4];
    } punctuation[] = {
        [SYNTAX_COMMA] = {true, "", ""},         [SYNTAX_BASE] = {false, "(", ")"},
        [SYNTAX_ELEMENT] = {false, "[", "]"},    [SYNTAX_ATTACHED] = {false, "", ""},
        [SYNTAX_INDIRECT] = {true, "(", ")"},    [SYNTAX_INCREMENT] = {true, "(", "++)"},
        [SYNTAX_DECREMENT] = {true, "(--", ")"}, [SYNTAX_OPEN] = {false, "(", ""},
        [SYNTAX_CLOSE] = {true, "", ")"},
    };
    if (operand->type == ISA_SAVE_LIST) {
        print_save_list(printer, (uint64_t)value);
    } else if (operand->type == ISA_REGISTER_LIST || operand->type == ISA_ENTRY_LIST) {
        print_set(printer, ISA_GPR, (uint32_t)value);
        print_set(printer, ISA_SINGLE, (uint32_t)(value >> 32));
    } else {
        if (punctuation[operand->syntax].comma)
            separate(printer);
        if (operand->syntax != SYNTAX_COMMA)
            buffer_text(printer->out, punctuation[operand->syntax].before);
        if (symbol && isa_operand_is_symbolic(operand))
            buffer_text(printer->out, symbol);
        else
            print_value(printer, operand, value);
        if (operand->syntax != SYNTAX_COMMA)
            buffer_text(printer->out, punctuation[operand->syntax].after);
    }
}

/* A COP0 register and its select have one name, or else two numbers. */
static void print_selected(printer *printer, unsigned number, unsigned select)
{
    const char *name = isa_system_name(printer->style->cop0_names, ISA_COP0, number, select);
    separate(printer);
    if (name && printer->style->listing) {
        paint(printer, printer->style->register_colour);
        buffer_text(printer->out, name);
        paint(printer, printer->style->plain_colour);
        return;
    }
    print_register(printer, ISA_COPROCESSOR, number);
    separate(printer);
    print_number(printer, select, false);
}

/* Listings of MIPS16 leave out a source that is also the destination. */
static bool is_implied(const printer *printer, const isa_row *row, const int64_t *values, unsigned index)
{
    return printer->style->listing && (row->form & ISA_MIPS16) && (row->operands[index] & ISA_OPTIONAL) &&
           values[index] == values[0];
}

void isa_print(buffer *out, isa_op op, const int64_t *values, const char *symbol, const isa_style *style)
{
    static const isa_style assembly = {0};
    printer printer = {out, style ? style : &assembly, false};
    const isa_row *row = &isa_rows[op];
    unsigned i = 0;

    paint(&printer, printer.style->mnemonic_colour);
    buffer_text(out, row->mnemonic);
    if (isa_operand_at(op, 0)->syntax == SYNTAX_SUFFIX) {
        buffer_byte(out, '.');
        print_channels(out, (unsigned)values[i++]);
    }
    paint(&printer, printer.style->plain_colour);
    if (row->operands[i])
        buffer_byte(out, '\t');
    if (row->form & ISA_ZERO_FIRST)
        print_set(&printer, ISA_GPR, 1);
    for (; row->operands[i]; i++) {
        if (isa_operand_at(op, i)->class == ISA_COP0 && (isa_operand_at(op, i + 1)->flags & ISA_SELECT)) {
            print_selected(&printer, (unsigned)values[i], (unsigned)values[i + 1]);
            i++;
        } else if (!is_implied(&printer, row, values, i)) {
            print_operand(&printer, isa_operand_at(op, i), values[i], symbol);
        }
    }
}
