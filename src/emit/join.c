/* Joins a module: its functions in the order of the source, their tables, then its data. */
#include "emit/join.h"

#include "obj/description.h"

enum { INSTRUCTION_ALIGNMENT = 4, RELATIVE_ENTRY_SIZE = 4 };

static void list_functions(emit_join *join, const emit_code *const *codes)
{
    const ir_module *module = join->module;
    join->function_numbers = arena_indices(join->arena, module->symbols.count);
    RESERVE(join->arena, join->functions, join->plan->functions.count);
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const symbol_plan *plan = &join->plan->symbols[i];
        if (!plan->target)
            continue;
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
    if (function->code->size % INSTRUCTION_ALIGNMENT && !join->stream.text)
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
        stream->methods->function(stream, function->code, function->destinations);
        pad_to_word(join, function);
        emit_veneers(join, function);
    }
}

static uint32_t put_table(emit_join *join, const placed_function *function, uint32_t number)
{
    stream *stream = &join->stream;
    const emit_table *table = &function->code->tables.items[number];
    bool is_relative = join->target->pic;
    unsigned size = is_relative ? RELATIVE_ENTRY_SIZE : target_pointer_size(join->target);
    uint32_t label = emit_owned_label(join, OWNED_TABLE, function->code->symbol, number);
    stream_enter(stream, emit_companion_section(join, ".rodata", function->code->symbol));
    stream_align(stream, size);
    stream_define(stream, label);
    for (uint32_t i = 0; i < table->count; i++) {
        stream_value entry = stream->text ? stream_label(emit_mark_label(join, function, table->targets[i]), 0)
                                          : stream_label(function->start, table->targets[i].offset);
        entry.type = is_relative ? RELOC_GPREL32 : RELOC_NONE;
        stream_put(stream, entry, size);
    }
    return label;
}

uint32_t emit_linker_symbol(emit_join *join, const char *name)
{
    uint32_t declared = name_map_find(&join->module->names, name, strlen(name));
    return declared != NONE ? declared : obj_symbol_named(join->stream.object, name, strlen(name));
}

/* `owned` has the labels of the function's tables, then those of its literals. */
static stream_value fixup_value(emit_join *join, const placed_function *function, const emit_fixup *fixup,
                                const uint32_t *owned)
{
    stream_value value = stream_label(fixup->index, fixup->addend);
    switch ((emit_referent)fixup->referent) {
    case REFERENT_SYMBOL: break;
    case REFERENT_TABLE: value.label = owned[fixup->index]; break;
    case REFERENT_LITERAL: value.label = owned[function->code->tables.count + fixup->index]; break;
    case REFERENT_START: value.label = function->start; break;
    case REFERENT_GP_DISP: value.label = emit_linker_symbol(join, "_gp_disp"); break;
    case REFERENT_LOCAL_GP: value.label = emit_linker_symbol(join, "__gnu_local_gp"); break;
    case REFERENT_ADDRESSED_BLOCK:
        value.label = function->start;
        value.addend += emit_addressed_block(function->code, fixup->index).offset;
        break;
    }
    return value;
}

/* Writes the data that functions refer to, and tells an object of those references. */
static void put_function_data(emit_join *join)
{
    index_vector owned = {0};
    FOR_EACH (placed_function, function, join->functions) {
        const emit_code *code = function->code;
        owned.count = 0;
        for (uint32_t i = 0; i < code->tables.count; i++)
            PUSH(join->arena, owned, put_table(join, function, i));
        FOR_EACH (const mach_literal, literal, code->literals)
            PUSH(join->arena, owned, literal->size ? emit_literal_label(join, literal) : NONE);
        if (code->float_parameters)
            emit_entry_stub(join, function);
        if (code->regions.count && code->is_described)
            emit_exception_table(join, function);
        if (code->fixups.count)
            stream_enter(&join->stream, function->section);
        FOR_EACH (const emit_fixup, fixup, code->fixups)
            stream_add_fixup(&join->stream, function->offset + fixup->offset,
                             fixup_value(join, function, fixup, owned.items), fixup->types);
    }
}

static void put_producer(emit_join *join, const char *producer)
{
    stream *stream = &join->stream;
    if (stream->text) {
        buffer_text(stream->text, "\t.ident\t");
        emit_put_string(stream->text, (const uint8_t *)producer, strlen(producer));
        buffer_byte(stream->text, '\n');
        return;
    }
    stream_enter(stream, emit_merged_section(join, ".comment", SECTION_MERGE | SECTION_STRINGS, 1));
    stream_zeros(stream, !obj_section_at(stream->object, stream->section)->data.size);
    stream_bytes(stream, producer, strlen(producer) + 1);
}

static emit_join start_join(arena *arena, const module_plan *plan, emit_settings settings, buffer *text)
{
    return (emit_join){.arena = arena,
                       .plan = plan,
                       .module = plan->module,
                       .target = plan->target,
                       .settings = settings,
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
        put_producer(join, join->module->producers.items[i]);
    stream_enter(&join->stream, emit_section(join, ".note.GNU-stack", NONE));
}

static void describe_object(const emit_join *join)
{
    obj_file *object = join->stream.object;
    obj_description description = obj_describe(join->target);
    FOR_EACH (const placed_function, function, join->functions) {
        encoding encoding = join->plan->symbols[function->code->symbol].target->encoding;
        description.micromips |= encoding == ENCODING_MICROMIPS;
        description.mips16 |= encoding == ENCODING_MIPS16;
        description.used_gprs |= (uint32_t)function->code->used & ~(uint32_t)BIT(REG_ZERO);
        description.used_fprs |= (uint32_t)(function->code->used >> REG_F0);
    }
    obj_add_description(object, &description);

    const char *source = join->module->source_name;
    if (*source) {
        obj_symbol *file = obj_symbol_at(object, obj_add_symbol(object, source, strlen(source)));
        file->section = OBJ_ABSOLUTE;
        file->type = SYMBOL_FILE;
    }
}

obj_file *emit_object(arena *arena, const module_plan *plan, const emit_code *const *codes, emit_settings settings)
{
    emit_join join = start_join(arena, plan, settings, NULL);
    put_module(&join, codes);
    stream_finish_object(&join.stream);
    emit_frames(&join);
    describe_object(&join);
    obj_pad_sections(join.stream.object);
    return join.stream.object;
}

static void put_preamble(buffer *out, const module_plan *plan)
{
    const target *target = plan->target;
    const ir_module *module = plan->module;
    if (*module->source_name) {
        buffer_text(out, "\t.file\t");
        emit_put_string(out, (const uint8_t *)module->source_name, strlen(module->source_name));
        buffer_byte(out, '\n');
    }
    buffer_printf(out, "\t.section\t.mdebug.%s\n\t.text\n", target->abi->mdebug_name);
    buffer_printf(out, "\t.nan\t%s\n", target->nan2008 ? "2008" : "legacy");
    emit_put_processor(out, ".module", NULL, target);
    buffer_text(out, target->abicalls ? "\t.abicalls\n" : "");
    buffer_text(out, target->plt ? "\t.option\tpic0\n" : "");
    buffer_text(out, emit_has_debug_frames(module) ? "\t.cfi_sections\t.debug_frame\n" : "");
    /* An assembler may be given the module's mode, but each compressed piece names its own. */
    buffer_text(out, target->encoding == ENCODING_STANDARD ? "" : "\t.set\tnomips16\n\t.set\tnomicromips\n");
    if (*module->assembly)
        buffer_printf(out, "#APP\n\t.set\tpush\n%s%s\n\t.set\tpop\n#NO_APP\n", emit_mode_directive(target->encoding),
                      module->assembly);
}

void emit_text(buffer *out, arena *arena, const module_plan *plan, const emit_code *const *codes,
               emit_settings settings)
{
    emit_join join = start_join(arena, plan, settings, out);
    size_t size = 0;
    FOR_EACH (const uint32_t, function, plan->functions)
        size += codes[*function]->length;
    buffer_grow(out, size + size / 2);
    put_preamble(out, plan);
    put_module(&join, codes);
}
