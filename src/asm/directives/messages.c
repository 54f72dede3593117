/* Reads the directives that only give a message, those that are ignored, and those that are refused. */
#include "asm/directives/statement.h"
#include "asm/values/symbol.h"

void asm_directive_message(assembler *as, int is_error)
{
    const char *text = asm_at_end(as) ? "the source asks for this message" : asm_read_string(as);
    (is_error ? asm_error : asm_warn)(as, asm_here(as), "%s", text);
}

void asm_directive_ignore(assembler *as, int unused)
{
    (void)unused;
    as->at = asm_statement_end(as->at);
}

void asm_directive_abort(assembler *as, int unused)
{
    (void)unused;
    asm_give_up(as, asm_here(as), "the source asks the assembler to stop");
}

void asm_directive_fail(assembler *as, int unused)
{
    enum { LEAST_WARNING = 500 };
    (void)unused;
    int64_t number = asm_read_constant(as);
    (number < LEAST_WARNING ? asm_error : asm_warn)(as, asm_here(as), ".fail %lld", (long long)number);
}

void asm_directive_print(assembler *as, int unused)
{
    (void)unused;
    asm_read_string_to(as, &as->report->printed);
    buffer_byte(&as->report->printed, '\n');
}

void asm_directive_link_once(assembler *as, int unused)
{
    (void)unused;
    asm_warn(as, asm_here(as), "ELF has no .linkonce, so it is ignored; use a section group");
    asm_directive_ignore(as, 0);
}

void asm_directive_refused(assembler *as, int reason)
{
    as->at = as->statement;
    asm_name name = asm_read_word(as);
    asm_fail(as, name.text, "%.*s is not supported: %s", NAME_TEXT(name), asm_refusal_reason((asm_refusal)reason));
}
