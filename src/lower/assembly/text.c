/* Puts the operands into the text of inline assembly, obeying LLVM's escapes and GCC's operand modifiers for MIPS. */
#include <inttypes.h>

#include "base/text.h"
#include "ir/names.h"
#include "isa/registers.h"
#include "lower/assembly/assembly.h"

enum { LABEL_ESCAPE = 1 };

static void put_register(buffer *out, isa_class class, mach_register reg)
{
    isa_print_register(out, class, reg % REG_F0, &(isa_style){0});
}

/* Whether %D, %L or %M asks for the second of two words. */
static bool wants_second_word(const legaliser *self, char modifier)
{
    return modifier == 'D' || modifier == (self->target->big_endian ? 'L' : 'M');
}

static bool put_in_registers(const legaliser *self, buffer *out, const assembly_operand *operand, char modifier)
{
    if (operand->home == HOME_FLOAT) {
        bool is_odd_half = modifier == 'D' || (modifier == 'M' && self->target->fpr_mode != FPR_64);
        bool is_vector = modifier == 'w' || type_bits(operand->type) > 64;
        put_register(out, is_vector ? ISA_MSA : ISA_SINGLE, operand->reg + is_odd_half);
        return !modifier || strchr("DLMwz", modifier);
    }
    bool is_second = wants_second_word(self, modifier) && (operand->count > 1 || modifier == 'D');
    buffer_text(out, modifier == 'a' ? "0(" : "");
    put_register(out, ISA_GPR, operand->reg + is_second);
    buffer_text(out, modifier == 'a' ? ")" : "");
    return !modifier || strchr("DLMaz", modifier);
}

static bool put_memory(const legaliser *self, buffer *out, const assembly_operand *operand, char modifier)
{
    buffer_decimal(out, operand->number + (wants_second_word(self, modifier) ? 4 : 0));
    buffer_byte(out, '(');
    put_register(out, ISA_GPR, operand->reg);
    buffer_byte(out, ')');
    return !modifier || strchr("DLMaz", modifier);
}

static bool put_number(buffer *out, int64_t value, char modifier)
{
    uint64_t bits = (uint64_t)value;
    switch (modifier) {
    case 'X': buffer_printf(out, "0x%" PRIx64, bits); return true;
    case 'x': buffer_printf(out, "0x%" PRIx64, bits & 0xffff); return true;
    case 'm': buffer_decimal(out, (int64_t)(bits - 1)); return true;
    case 'n': buffer_decimal(out, (int64_t)-bits); return true;
    case 'y': buffer_decimal(out, trailing_zeros(bits)); return is_power_of_two(bits);
    default:
        buffer_text(out, modifier == 'z' && !value ? "$" : "");
        buffer_decimal(out, value);
        return !modifier || strchr("acdz", modifier);
    }
}

static bool put_symbol(const legaliser *self, buffer *out, const assembly_operand *operand, char modifier)
{
    bool is_half = modifier == 'h' || modifier == 'R';
    buffer_text(out, !is_half ? "" : modifier == 'h' ? "%hi(" : "%lo(");
    ir_put_symbol(out, ir_symbol_at(self->unit->module, operand->symbol));
    if (operand->number)
        buffer_printf(out, "%+" PRId64, operand->number);
    buffer_text(out, is_half ? ")" : "");
    return !modifier || strchr("achRz", modifier);
}

/* Returns whether the modifier suits the operand. */
static bool put_operand(const legaliser *self, buffer *out, const assembly_operand *operand, char modifier)
{
    switch (operand->home) {
    case HOME_GENERAL:
    case HOME_FLOAT: return put_in_registers(self, out, operand, modifier);
    case HOME_MEMORY: return put_memory(self, out, operand, modifier);
    case HOME_NUMBER: return put_number(out, operand->number, modifier);
    case HOME_SYMBOL: return put_symbol(self, out, operand, modifier);
    case HOME_LABEL:
        buffer_printf(out, "%c%" PRId64 ";", LABEL_ESCAPE, operand->number);
        return !modifier || strchr("acl", modifier);
    default: buffer_text(out, operand->home == HOME_HI ? "hi" : "lo"); return !modifier;
    }
}

/* Cantor's pairing of the function and the site, which no other statement of the module shares. */
static uint64_t unique_number(const legaliser *self)
{
    uint64_t sum = (uint64_t)self->unit->symbol + self->machine->sites.count;
    return sum * (sum + 1) / 2 + self->unit->symbol;
}

static bool put_special(const legaliser *self, buffer *out, const char *escape)
{
    if (starts_with(escape, "{:uid}"))
        buffer_printf(out, "%" PRIu64, unique_number(self));
    else if (starts_with(escape, "{:comment}"))
        buffer_byte(out, '#');
    else if (starts_with(escape, "{:private}"))
        buffer_text(out, ".L");
    else
        return false;
    return true;
}

/* Takes what follows a dollar sign: N, {N}, {N:modifier} or {:special}.  Returns its end. */
static const char *put_reference(legaliser *self, buffer *out, const assembly *statement, const char *escape)
{
    if (put_special(self, out, escape))
        return strchr(escape, '}') + 1;
    bool is_braced = *escape == '{';
    const char *digits = escape + is_braced;
    const char *end = digits;
    uint32_t number = 0;
    for (; *end >= '0' && *end <= '9' && number <= statement->operands.count; end++)
        number = 10 * number + (uint32_t)(*end - '0');
    bool has_number = end != digits && number < statement->operands.count;
    char modifier = '\0';
    if (is_braced && *end == ':' && end[1]) {
        modifier = end[1];
        end += 2;
    }
    if (!has_number || (is_braced && *end != '}'))
        REFUSE(self, "inline assembly refers to no operand with '$%.*s'", (int)MIN(strcspn(escape, ", \t\n"), 20),
               escape);
    if (!put_operand(self, out, &statement->operands.items[number], modifier))
        REFUSE(self, "the modifier '%c' does not suit operand %" PRIu32 " of inline assembly", modifier, number);
    return end + is_braced;
}

const char *assembly_fill_text(legaliser *self, const assembly *statement)
{
    buffer out = {.arena = self->arena};
    if (strchr(statement->text, LABEL_ESCAPE))
        REFUSE(self, "inline assembly holds the control character U+0001");
    for (const char *text = statement->text; *text;) {
        if (*text != '$' || text[1] == '$') {
            buffer_byte(&out, (uint8_t)*text);
            text += *text == '$' ? 2 : 1;
        } else if (text[1] == '(' || text[1] == '|' || text[1] == ')') {
            /* MIPS has one dialect, so GCC gives braces and bars no meaning. */
            buffer_byte(&out, text[1] == '(' ? '{' : text[1] == ')' ? '}' : '|');
            text += 2;
        } else {
            text = put_reference(self, &out, statement, text + 1);
        }
    }
    return buffer_string(&out);
}

const char *assembly_text_for_trial(legaliser *self, const char *text)
{
    buffer out = {.arena = self->unit->brief};
    for (const char *escape; (escape = strchr(text, LABEL_ESCAPE)); text = strchr(escape, ';') + 1) {
        buffer_append(&out, text, (size_t)(escape - text));
        buffer_text(&out, ".LBB");
    }
    buffer_text(&out, text);
    buffer_byte(&out, '\n');
    return buffer_string(&out);
}
