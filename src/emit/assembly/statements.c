/* Lists the inline assembly of a function, and decides whether the code around it can be encoded. */
#include "emit/assembly/statements.h"

#include "mach/compressed.h"
#include "mach/effects.h"

enum { LABEL_ESCAPE = 1, WORD_SIZE = 4 };

/* The text with the names of the labels that it jumps to. */
static const char *final_text(emit_walk *walk, arena *kept, const mach_site *site)
{
    const mach_function *function = walk->function;
    buffer out = {.arena = function->arena};
    const char *text = site->text;
    buffer_byte(&out, '\t');
    for (const char *escape; (escape = strchr(text, LABEL_ESCAPE)); text++) {
        buffer_append(&out, text, (size_t)(escape - text));
        uint32_t exit = 0;
        for (text = escape + 1; *text != ';'; text++)
            exit = 10 * exit + (uint32_t)(*text - '0');
        emit_mark mark = {site->labels[exit], function->blocks.items[site->labels[exit]].offset};
        emit_put_mark(&out, function->symbol, mark.number);
        PUSH(function->arena, walk->code->named_marks, mark);
    }
    buffer_text(&out, text);
    buffer_byte(&out, '\n');
    return arena_string(kept, (const char *)out.data, out.size);
}

void emit_list_statements(emit_walk *walk, arena *kept)
{
    const mach_function *function = walk->function;
    if (!function->code.has_assembly)
        return;
    uint32_t offset = 0;
    bool follows_transfer = true;
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (insn->op != MACH_ASSEMBLY) {
            follows_transfer |= mach_row_has(insn, ISA_TRANSFERS);
            offset += mach_size_at(insn, offset);
            continue;
        }
        const mach_site *site = mach_site_of(function, insn);
        if (!*site->text)
            continue;
        emit_statement statement = {offset, site->most_bytes, final_text(walk, kept, site), follows_transfer};
        PUSH(function->arena, walk->code->statements, statement);
        offset += statement.size;
        follows_transfer = false;
    }
}

/* In compressed code the forms of instructions and the padding of pools depend on the real size of each statement.  An
 * unbounded statement may be the start of a repeat or a conditional that takes in the code after it. */
bool emit_needs_text(const emit_walk *walk)
{
    FOR_EACH (const emit_statement, statement, walk->code->statements) {
        if (statement->size == ASM_UNBOUNDED || walk->function->target->encoding != ENCODING_STANDARD)
            return true;
    }
    return walk->plan->assembly.edits_code;
}

const uint16_t *emit_list_rows(const mach_function *function, arena *kept)
{
    uint16_t *rows = NEW_UNSET(kept, uint16_t, function->code.size / WORD_SIZE);
    uint32_t word = 0;
    FOR_EACH (const mach_insn, insn, function->code.insns) {
        if (insn->op == MACH_ASSEMBLY)
            word += mach_site_of(function, insn)->most_bytes / WORD_SIZE;
        else if (!mach_is_pseudo(insn))
            rows[word++] = insn->op;
    }
    return rows;
}

void emit_put_function_modes(buffer *out, const module_plan *plan, uint32_t function)
{
    const target *target = plan->symbols[function].target;
    buffer_text(out, "\t.set\tpush\n");
    emit_put_processor(out, ".set", plan->target, target);
    buffer_text(out, emit_mode_directive(target->encoding));
}

const char *emit_statement_origin(arena *arena, const ir_module *module, uint32_t function)
{
    return arena_printf(arena, "%s: inline assembly in '%s'", module->file_name, ir_symbol_at(module, function)->name);
}
