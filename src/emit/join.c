/* Writes a whole module: first its functions in the order of the source, then their tables, then its data. */
#include "emit/join.h"

#include "emit/assembly/assembly.h"
#include "emit/assembly/statements.h"
#include "obj/description.h"

enum { INSTRUCTION_ALIGNMENT = 4, RELATIVE_ENTRY_SIZE = 4 };

static void list_functions(emit_join *join, const emit_code *const *codes)
{
    const ir_module *module = join->module;
    join->function_numbers = arena_indices(join->arena, module->symbols.count);
    RESERVE(join->arena, join->functions, join->plan->functions.count);
    FOR_EACH (const uint32_t, function, join->plan->functions) {
        uint32_t i = *function;
        const symbol_plan *plan = &join->plan->symbols[i];
        join->function_numbers[i] = join->functions.count;
        PUSH(join->arena, join->functions,
             (placed_function){.code = codes[i],
                               .section = join->sections[i],
                               .alignment = MAX(ir_symbol_at(module, i)->alignment, INSTRUCTION_ALIGNMENT),
                               .lsda = NONE});
        obj_symbol_at(join->stream.object, i)->size = codes[i]->size;
        obj_symbol_at(join->stream.object, i)->encoding = plan->target->encoding;
    }
}

/* Compressed code may end in the middle of a word. */
static void pad_to_word(emit_join *join, const placed_function *function)
{
    bool is_mips16 = join->plan->symbols[function->code->symbol].target->encoding == ENCODING_MIPS16;
    if (function->code->is_text && !join->stream.text)
        stream_align(&join->stream, INSTRUCTION_ALIGNMENT);
    else if (function->code->size % INSTRUCTION_ALIGNMENT && !join->stream.text)
        stream_integer(&join->stream, isa_rows[is_mips16 ? OP_M16_NOP : OP_MM_NOP16].bits, 2);
}

static void put_functions(emit_join *join)
{
    stream *stream = &join->stream;
    FOR_EACH (const placed_function, function, join->functions) {
        stream_enter(stream, function->section);
        stream->methods->describe(stream, function->code->symbol);
        stream_align(stream, function->alignment);
        emit_prefix(join, function->code);
        if (stream->assembly)
            emit_splice_function(join, function);
        else
            stream->methods->function(stream, function->code, function->destinations);
        pad_to_word(join, function);
        emit_veneers(join, function);
    }
}

static void put_table(emit_join *join, const placed_function *function, uint32_t number)
{
    stream *stream = &join->stream;
    const emit_table *table = &function->code->tables.items[number];
    bool is_relative = join->target->pic;
    unsigned size = is_relative ? RELATIVE_ENTRY_SIZE : target_pointer_size(join->target);
    stream_enter(stream, emit_companion_section(join, ".rodata", function->code->symbol));
    stream_align(stream, size);
    stream_define(stream, function->first_table + number);
    for (uint32_t i = 0; i < table->count; i++) {
        stream_value entry = function->code->is_text
                                 ? stream_label(emit_mark_label(join, function, table->targets[i]), 0)
                                 : emit_offset_value(function, table->targets[i].offset);
        entry.type = is_relative ? RELOC_GPREL32 : RELOC_NONE;
        stream_put(stream, entry, size);
    }
}

uint32_t emit_linker_symbol(emit_join *join, const char *name)
{
    uint32_t declared = name_map_find(&join->module->names, name, strlen(name));
    return declared != NONE ? declared : obj_symbol_named(join->stream.object, name, strlen(name));
}

/* The distance between two offsets in a function. */
static stream_value distance_value(const placed_function *function, uint32_t from, uint32_t to)
{
    stream_value base = emit_offset_value(function, from);
    stream_value end = emit_offset_value(function, to);
    return (stream_value){end.label, base.label, end.addend - base.addend, RELOC_NONE};
}

stream_value emit_fixup_value(emit_join *join, const placed_function *function, const emit_fixup *fixup)
{
    stream_value value = stream_label(fixup->index, fixup->addend);
    switch ((emit_referent)fixup->referent) {
    case REFERENT_SYMBOL: break;
    case REFERENT_TABLE: value.label += function->first_table; break;
    case REFERENT_LITERAL: value.label = emit_literal_label(join, &function->code->literals.items[fixup->index]); break;
    case REFERENT_GP_DISP: value.label = emit_linker_symbol(join, "_gp_disp"); break;
    case REFERENT_LOCAL_GP: value.label = emit_linker_symbol(join, "__gnu_local_gp"); break;
    case REFERENT_START:
    case REFERENT_BRANCH: return emit_offset_value(function, (uint32_t)fixup->addend);
    case REFERENT_DISTANCE: return distance_value(function, fixup->index, (uint32_t)fixup->addend);
    case REFERENT_ADDRESSED_BLOCK:
        value = emit_offset_value(function, emit_addressed_block(function->code, fixup->index).offset);
        value.addend += fixup->addend;
        break;
    }
    return value;
}

/* Writes the data that functions refer to, and tells an object of those references. */
static void put_function_data(emit_join *join)
{
    FOR_EACH (placed_function, function, join->functions) {
        const emit_code *code = function->code;
        for (uint32_t i = 0; i < code->tables.count; i++)
            if (code->tables.items[i].targets)
                put_table(join, function, i);
        FOR_EACH (const mach_literal, literal, code->literals) {
            if (literal->size && code->is_text)
                emit_literal_label(join, literal);
        }
        if (code->float_parameters)
            emit_entry_stub(join, function);
        if (code->has_exception_table)
            emit_exception_table(join, function);
        if (!code->fixups.count || join->stream.assembly)
            continue;
        stream_enter(&join->stream, function->section);
        FOR_EACH (const emit_fixup, fixup, code->fixups)
            stream_add_fixup(&join->stream, function->offset + fixup->offset, emit_fixup_value(join, function, fixup),
                             fixup->types);
    }
}

static void put_producer(emit_join *join, const char *producer, bool is_first)
{
    stream *stream = &join->stream;
    if (stream->text) {
        buffer_text(stream->text, "\t.ident\t");
        emit_put_string(stream->text, (const uint8_t *)producer, strlen(producer));
        buffer_byte(stream->text, '\n');
        return;
    }
    stream_enter(stream, emit_merged_section(join, ".comment", SECTION_MERGE | SECTION_STRINGS, 1));
    stream_zeros(stream, is_first);
    stream_bytes(stream, producer, strlen(producer) + 1);
}

/* For -frecord-gcc-switches. */
static void put_command_line(emit_join *join, const char *line)
{
    stream_enter(&join->stream, emit_merged_section(join, ".GCC.command.line", SECTION_MERGE | SECTION_STRINGS, 1));
    stream_bytes(&join->stream, line, strlen(line) + 1);
}

static emit_join start_join(arena *arena, const module_plan *plan, const emit_code *const *codes,
                            emit_settings settings, buffer *text)
{
    bool has_statements = false;
    FOR_EACH (const uint32_t, function, plan->functions)
        has_statements |= codes[*function]->statements.count != 0;
    return (emit_join){.arena = arena,
                       .plan = plan,
                       .module = plan->module,
                       .target = plan->target,
                       .settings = settings,
                       .has_statements = has_statements,
                       .stream = {.methods = text ? &stream_text_methods : &stream_object_methods,
                                  .object = obj_create(arena, plan->target),
                                  .section = NONE,
                                  .text = text,
                                  .module = plan->module},
                       .name = {.arena = arena}};
}

static void put_module(emit_join *join, const emit_code *const *codes)
{
    emit_add_symbols(join);
    emit_choose_sections(join);
    list_functions(join, codes);
    emit_place_functions(join);
    put_functions(join);
    put_function_data(join);
    emit_patchable_entries(join);
    emit_forbid_folding(join);
    emit_variables(join);
    emit_initialisers(join);
    emit_shared_data(join);
    emit_debug_info(join);
    for (uint32_t i = 0; i < join->module->producers.count; i++)
        put_producer(join, join->module->producers.items[i], i == 0);
    if (join->module->command_line)
        put_command_line(join, join->module->command_line);
    stream_enter(&join->stream, emit_section(join, ".note.GNU-stack", NONE));
}

static obj_description describe_code(const emit_join *join)
{
    obj_description description = obj_describe(join->target);
    FOR_EACH (const placed_function, function, join->functions) {
        encoding encoding = join->plan->symbols[function->code->symbol].target->encoding;
        description.micromips |= encoding == ENCODING_MICROMIPS;
        description.mips16 |= encoding == ENCODING_MIPS16;
        description.used_gprs |= (uint32_t)function->code->used & ~(uint32_t)BIT(REG_ZERO);
        description.used_fprs |= (uint32_t)(function->code->used >> REG_F0);
    }
    return description;
}

static void describe_object(const emit_join *join)
{
    obj_file *object = join->stream.object;
    obj_description description = describe_code(join);
    obj_add_description(object, &description);
    object->is_rigid = description.micromips;

    const char *source = join->module->source_name;
    if (*source) {
        obj_symbol *file = obj_symbol_at(object, obj_add_symbol(object, source, strlen(source)));
        file->section = OBJ_ABSOLUTE;
        file->type = SYMBOL_FILE;
    }
}

obj_file *emit_object(arena *arena, const module_plan *plan, const emit_code *const *codes, emit_settings settings)
{
    emit_join join = start_join(arena, plan, codes, settings, NULL);
    if (join.has_statements || plan->assembly.needs_assembler)
        emit_start_assembler(&join);
    put_module(&join, codes);
    if (join.stream.assembly) {
        obj_description description = describe_code(&join);
        obj_file *object = asm_end_object(join.stream.assembly->as, &description);
        object->is_rigid = description.micromips;
        return object;
    }
    stream_finish_object(&join.stream);
    emit_frames(&join);
    describe_object(&join);
    obj_pad_sections(join.stream.object);
    return join.stream.object;
}

void emit_put_file_directives(buffer *out, const ir_module *module)
{
    if (*module->source_name) {
        buffer_text(out, "\t.file\t");
        emit_put_string(out, (const uint8_t *)module->source_name, strlen(module->source_name));
        buffer_byte(out, '\n');
    }
    buffer_text(out, emit_has_debug_frames(module) ? "\t.cfi_sections\t.debug_frame\n" : "");
}

static void put_preamble(buffer *out, const module_plan *plan)
{
    const target *target = plan->target;
    const ir_module *module = plan->module;
    emit_put_file_directives(out, module);
    buffer_printf(out, "\t.section\t.mdebug.%s\n\t.text\n", target->abi->mdebug_name);
    buffer_printf(out, "\t.nan\t%s\n", target->nan2008 ? "2008" : "legacy");
    emit_put_processor(out, ".module", NULL, target);
    buffer_text(out, target->abicalls ? "\t.abicalls\n" : "");
    buffer_text(out, target->plt ? "\t.option\tpic0\n" : "");
    if (*module->assembly)
        buffer_printf(out, "%s#APP\n%s\n#NO_APP\n" EMIT_REORDER, emit_mode_directive(target->encoding),
                      module->assembly);
    /* An assembler may be given the module's mode, but each compressed piece names its own. */
    if (target->encoding != ENCODING_STANDARD || *module->assembly)
        buffer_text(out, EMIT_STANDARD_ENCODING);
}

void emit_text(buffer *out, arena *arena, const module_plan *plan, const emit_code *const *codes,
               emit_settings settings)
{
    emit_join join = start_join(arena, plan, codes, settings, out);
    size_t size = 0;
    FOR_EACH (const uint32_t, function, plan->functions)
        size += codes[*function]->length;
    buffer_grow(out, size + size / 2);
    put_preamble(out, plan);
    put_module(&join, codes);
}
