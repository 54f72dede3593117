/* Hands a function to the assembler: each run of encoded instructions with its fixups and unwinding, and between the
 * runs the text of each statement of inline assembly. */
#include "emit/assembly/assembly.h"
#include "emit/assembly/statements.h"

enum { WORD_SIZE = 4, RELATIVE_POINTER = POINTER_PC_RELATIVE | POINTER_SDATA4 };

/* A function being handed over, and how many of its fixups, near calls and unwinding operations have been. */
typedef struct splicer {
    emit_join *join;
    assembler *as;
    const placed_function *function;
    uint32_t fixups, calls, operations;

    uint32_t start, end; /* the offsets of the current run */
    asm_place place;     /* where it starts */
} splicer;

static void add_text(emit_join *join, const char *text)
{
    asm_add_text(join->stream.assembly->as, join->module->file_name, text, strlen(text));
}

void emit_start_assembler(emit_join *join)
{
    const ir_module *module = join->module;
    stream_assembly *assembly = join->stream.assembly = NEW(join->arena, stream_assembly);
    join->stream.methods = &stream_assembler_methods;
    assembly->as =
        asm_begin_object(join->arena, &join->plan->assembly.options, module->file_name, join->settings.report);
    buffer text = {.arena = join->arena};
    emit_put_file_directives(&text, module);
    add_text(join, buffer_string(&text));
    asm_add_text(assembly->as, arena_printf(join->arena, "%s: top-level assembly", module->file_name), module->assembly,
                 strlen(module->assembly));
    add_text(join, EMIT_STANDARD_ENCODING EMIT_REORDER);
}

static asm_symbol *symbol_of(const splicer *self, uint32_t label)
{
    return stream_assembler_symbol(&self->join->stream, label);
}

static asm_place place_of(const splicer *self, uint32_t offset)
{
    return asm_place_after(self->place, offset - self->start);
}

static void add_fixup(const splicer *self, const emit_fixup *fixup)
{
    stream *stream = &self->join->stream;
    asm_reference reference = stream_assembler_reference(stream, emit_fixup_value(self->join, self->function, fixup));
    if (obj_reloc_has(fixup->types[0], TRAIT_HINT)) {
        stream_value place = emit_offset_value(self->function, fixup->offset);
        asm_add_request(self->as, stream_assembler_reference(stream, place).value, fixup->types[0],
                        reference.value.symbol);
        return;
    }
    memcpy(reference.types, fixup->types, sizeof reference.types);
    reference.is_local = fixup->referent == REFERENT_BRANCH || fixup->types[0] == RELOC_NONE;
    asm_add_reference(self->as, place_of(self, fixup->offset), reference);
}

static void add_near_calls(splicer *self, uint32_t end)
{
    const emit_code *code = self->function->code;
    for (; self->calls < code->near_calls.count && code->near_calls.items[self->calls].offset < end; self->calls++) {
        const emit_near_call *call = &code->near_calls.items[self->calls];
        asm_value destination = {symbol_of(self, self->function->destinations[self->calls]), 0};
        asm_add_reference(self->as, place_of(self, call->offset),
                          (asm_reference){.value = destination, .types = {call->type}, .is_local = true});
    }
}

static void put_run(splicer *self, bool is_last)
{
    const emit_code *code = self->function->code;
    const uint8_t *bytes = code->contents + self->start;
    size_t size = self->end - self->start;
    /* Nothing comes between two statements in a row, since the first may end in a branch whose slot the second fills.
     */
    if (!code->statements.count)
        self->place = asm_put_bytes(self->as, bytes, size);
    else if (size || !self->start || is_last)
        self->place = asm_put_code(self->as, bytes, size, code->rows + self->start / WORD_SIZE);
    else
        self->place = asm_next_place(self->as);

    for (; self->fixups < code->fixups.count && code->fixups.items[self->fixups].offset < self->end; self->fixups++) {
        add_near_calls(self, code->fixups.items[self->fixups].offset);
        add_fixup(self, &code->fixups.items[self->fixups]);
    }
    add_near_calls(self, self->end);
    for (; code->is_described && self->operations < code->unwinding.count; self->operations++) {
        mc_cfi operation = code->unwinding.items[self->operations];
        if (operation.offset > self->end)
            break;
        asm_add_unwinding(self->as, place_of(self, operation.offset), operation);
    }
}

static void put_statements(splicer *self)
{
    emit_join *join = self->join;
    const emit_code *code = self->function->code;
    const char *origin = emit_statement_origin(join->arena, join->module, code->symbol);
    FOR_EACH (const emit_mark, mark, code->named_marks)
        emit_mark_label(join, self->function, *mark);
    for (uint32_t i = 0; i < code->statements.count; i++) {
        const emit_statement *statement = &code->statements.items[i];
        self->end = statement->offset;
        put_run(self, false);
        if (statement->follows_transfer)
            asm_allow_reordering(self->as);
        asm_add_statement(self->as, origin, statement->text);
        asm_define_symbol(self->as, symbol_of(self, self->function->first_anchor + i), ENCODING_STANDARD);
        self->start = statement->offset + statement->size;
    }
}

static void describe_exceptions(const splicer *self)
{
    emit_join *join = self->join;
    uint32_t function = self->function->code->symbol;
    uint32_t personality = ir_symbol_at(join->module, function)->personality;
    if (personality == NONE) /* which is refused with the function's table */
        return;
    asm_set_frame_pointers(
        self->as,
        (asm_frame_pointer){symbol_of(self, emit_pointer_label(join, personality)),
                            POINTER_INDIRECT | RELATIVE_POINTER},
        (asm_frame_pointer){symbol_of(self, emit_owned_label(join, OWNED_LSDA, function, 0)), RELATIVE_POINTER});
}

static void splice_encoded(splicer *self)
{
    emit_join *join = self->join;
    const emit_code *code = self->function->code;
    encoding encoding = join->plan->symbols[code->symbol].target->encoding;
    asm_symbol *start = symbol_of(self, self->function->start);
    asm_begin_function(self->as, symbol_of(self, code->symbol), encoding, code->is_described);
    asm_define_symbol(self->as, start, encoding);
    if (code->has_exception_table)
        describe_exceptions(self);
    if (code->statements.count) {
        buffer modes = {.arena = join->arena};
        emit_put_function_modes(&modes, join->plan, code->symbol);
        add_text(join, buffer_string(&modes));
        put_statements(self);
    }
    self->end = code->size;
    put_run(self, true);
    asm_end_function(self->as, symbol_of(self, code->symbol), start, code->is_described);
    if (code->statements.count)
        add_text(join, "\t.set\tpop\n");
}

void emit_splice_function(emit_join *join, const placed_function *function)
{
    if (!function->code->is_text) {
        splice_encoded(&(splicer){.join = join, .as = join->stream.assembly->as, .function = function});
        return;
    }
    buffer text = {.arena = join->arena};
    stream_print_function(&join->stream, &text, function->code, function->destinations);
    add_text(join, buffer_string(&text));
}
