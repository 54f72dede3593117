/* Reads a bitcode file's module block, and then its function bodies in parallel.
 *
 * The parts of a module come in an awkward order: types precede the data layout that they depend on, and names come
 * last.  So a first walk only notes where each block is and saves the records of the globals.  They are then read in
 * the order in which they are needed. */
#include "llvm/bitcode/bitcode.h"

enum {
    CODE_VERSION = 1,
    CODE_TRIPLE = 2,
    CODE_DATA_LAYOUT = 3,
    CODE_ASSEMBLY = 4,
    CODE_SECTION_NAME = 5,
    CODE_LIBRARY = 6,
    CODE_VARIABLE = 7,
    CODE_FUNCTION = 8,
    CODE_COLLECTOR_NAME = 11,
    CODE_COMDAT = 12,
    CODE_SYMBOL_TABLE_OFFSET = 13,
    CODE_ALIAS = 14,
    CODE_SOURCE_NAME = 16,
    CODE_HASH = 17,
    CODE_INDIRECT_FUNCTION = 18,
};

/* Bodies go to the threads in batches of about this size, so that a small module starts none. */
enum { BATCH_BITS = 8 * 32 << 10 };

typedef struct kept_record {
    uint32_t code, count;
    uint64_t position;
    uint64_t *fields;
} kept_record;

typedef struct module_walk {
    bitcode_module module;
    llvm_reader *reader;
    llvm_string names;
    VECTOR(bitstream_block) blocks, bodies;
    VECTOR(kept_record) records;
    VECTOR(const char *) sections;
    VECTOR(llvm_comdat) comdats;
    uint32_t bodies_taken;
    index_vector batches;   /* the first global of each, then the count of globals */
    bitcode_values *values; /* by worker */
} module_walk;

void bitcode_refuse_record(const bitcode_module *module, const bitstream *stream, const char *kind)
{
    llvm_fail(stream->site, "unknown %s record %u in bitcode from '%.100s'; hilo knows that of LLVM 14 to 22", kind,
              stream->code, module->producer);
}

static bitstream enter(const module_walk *walk, bitstream_block block)
{
    return bitstream_enter(&walk->module.file, &walk->reader->site, walk->reader->arena, block);
}

static const char *rest_as_text(bitstream *stream)
{
    return llvm_c_string(stream->site, stream->arena, next_string(stream, stream->arena, fields_left(stream)));
}

static void read_identification(module_walk *walk, bitstream stream)
{
    enum { CODE_PRODUCER = 1, CODE_EPOCH = 2 };
    while (bitstream_next_record(&stream)) {
        if (stream.code == CODE_PRODUCER)
            walk->module.producer = rest_as_text(&stream);
        else if (stream.code == CODE_EPOCH && next_field(&stream))
            llvm_fail(stream.site, "bitcode from '%.100s' is of a new epoch", walk->module.producer);
    }
}

static void note_record(module_walk *walk, bitstream *stream)
{
    enum { VERSION_WITH_STRING_TABLE = 2 };
    ir_module *module = walk->reader->module;
    switch (stream->code) {
    case CODE_VERSION:
        if (next_field(stream) != VERSION_WITH_STRING_TABLE)
            llvm_fail(stream->site, "bitcode from '%.100s' is too old or too new", walk->module.producer);
        break;
    case CODE_TRIPLE: module->triple = rest_as_text(stream); break;
    case CODE_DATA_LAYOUT: module->data_layout = rest_as_text(stream); break;
    case CODE_ASSEMBLY: module->assembly = rest_as_text(stream); break;
    case CODE_SOURCE_NAME: module->source_name = rest_as_text(stream); break;
    case CODE_SECTION_NAME: PUSH(stream->arena, walk->sections, rest_as_text(stream)); break;
    case CODE_COMDAT:
    case CODE_VARIABLE:
    case CODE_FUNCTION:
    case CODE_ALIAS:
    case CODE_INDIRECT_FUNCTION: {
        uint64_t *fields = arena_copy(stream->arena, stream->fields.items, stream->fields.count * sizeof *fields);
        PUSH(stream->arena, walk->records, (kept_record){stream->code, stream->fields.count, stream->position, fields});
        break;
    }
    case CODE_LIBRARY:
    case CODE_COLLECTOR_NAME:
    case CODE_SYMBOL_TABLE_OFFSET:
    case CODE_HASH: break;
    default: bitcode_refuse_record(&walk->module, stream, "module");
    }
}

static void survey_module(module_walk *walk, bitstream stream)
{
    for (bitstream_entry entry; (entry = bitstream_next(&stream)) != ENTRY_END;) {
        if (entry == ENTRY_RECORD) {
            note_record(walk, &stream);
        } else if (stream.block.kind == BLOCK_INFO) {
            bitstream info = enter(walk, stream.block);
            bitstream_read_info(&walk->module.file, &info);
        } else if (stream.block.kind == BLOCK_FUNCTION) {
            PUSH(stream.arena, walk->bodies, stream.block);
        } else if (stream.block.kind < BITSTREAM_BLOCK_KINDS) {
            stream.block.inherited_limit = walk->module.file.inherited[stream.block.kind].count;
            PUSH(stream.arena, walk->blocks, stream.block);
        }
    }
}

static void survey_file(module_walk *walk)
{
    enum { MAGIC_BITS = 32, OUTER_CODE_WIDTH = 2, SMALLEST_BLOCK_BITS = 64 };
    uint64_t end = 8 * (uint64_t)walk->module.file.input.size;
    bitstream stream = enter(walk, (bitstream_block){MAGIC_BITS, end, NONE, OUTER_CODE_WIDTH, 0});
    bool has_module = false;
    bool has_names = false;
    while (stream.position + SMALLEST_BLOCK_BITS <= end && bitstream_next(&stream) == ENTRY_BLOCK) {
        bitstream inner = enter(walk, stream.block);
        if (stream.block.kind == BLOCK_IDENTIFICATION) {
            read_identification(walk, inner);
        } else if (stream.block.kind == BLOCK_MODULE) {
            if (has_module)
                llvm_fail(stream.site, "bitcode files of several modules are not supported");
            has_module = true;
            survey_module(walk, inner);
        } else if (stream.block.kind == BLOCK_STRINGS && bitstream_next_record(&inner)) {
            has_names = true;
            walk->names = inner.blob;
        }
    }
    if (!has_module || (!has_names && walk->records.count))
        bitstream_fail(&stream, "the file is cut short");
}

static llvm_string next_name(const module_walk *walk, bitstream *record)
{
    uint64_t offset = next_field(record);
    uint64_t length = next_field(record);
    if (offset > walk->names.length || length > walk->names.length - offset)
        bitstream_fail(record, "a name lies outside the string table");
    return length ? (llvm_string){walk->names.text + offset, (size_t)length} : (llvm_string){"", 0};
}

static void read_linkage(bitstream *record, llvm_global *global)
{
    enum { APPENDING = 2, AVAILABLE_EXTERNALLY = 12 };
    /* Each kind has an old number and a new one. */
    const uint64_t linkonce = BIT(4) | BIT(18), linkonce_odr = BIT(11) | BIT(19), weak_odr = BIT(10) | BIT(17);
    static const uint8_t linkages[] = {[1] = LINKAGE_WEAK,     [3] = LINKAGE_INTERNAL, [4] = LINKAGE_WEAK,
                                       [7] = LINKAGE_WEAK,     [8] = LINKAGE_COMMON,   [9] = LINKAGE_PRIVATE,
                                       [10] = LINKAGE_WEAK,    [11] = LINKAGE_WEAK,    [13] = LINKAGE_PRIVATE,
                                       [14] = LINKAGE_PRIVATE, [16] = LINKAGE_WEAK,    [17] = LINKAGE_WEAK,
                                       [18] = LINKAGE_WEAK,    [19] = LINKAGE_WEAK};
    uint64_t code = next_field(record);
    if (code >= COUNT_OF(linkages))
        bitstream_fail(record, "a global has an unknown linkage");
    global->facts.linkage = linkages[code];
    global->facts.is_odr = (linkonce_odr | weak_odr) & BIT(code);
    global->facts.is_discardable = (linkonce | linkonce_odr) & BIT(code);
    global->is_appending = code == APPENDING;
    global->is_available_externally = code == AVAILABLE_EXTERNALLY;
}

static uint8_t next_visibility(bitstream *record)
{
    uint64_t code = optional_field(record);
    return code == 1 ? VISIBILITY_HIDDEN : code == 2 ? VISIBILITY_PROTECTED : VISIBILITY_DEFAULT;
}

static uint8_t next_tls_model(bitstream *record)
{
    uint64_t code = optional_field(record);
    return code <= TLS_LOCAL_EXEC ? (uint8_t)code : TLS_GENERAL_DYNAMIC;
}

/* The other kind of unnamed address is local to the module, and allows no merging. */
static bool next_unnamed_address(bitstream *record)
{
    return optional_field(record) == 1;
}

static void read_placement(const module_walk *walk, bitstream *record, ir_symbol *facts)
{
    uint64_t alignment = decode_alignment(next_field(record));
    facts->alignment = alignment ? (uint32_t)BIT(llvm_alignment(record->site, alignment)) : 0;
    uint64_t section = next_field(record);
    if (section > walk->sections.count)
        bitstream_fail(record, "a section does not exist");
    facts->section = section ? walk->sections.items[section - 1] : NULL;
    facts->visibility = next_visibility(record);
}

static llvm_comdat *next_comdat(const module_walk *walk, bitstream *record)
{
    uint64_t comdat = optional_field(record);
    if (comdat > walk->comdats.count)
        bitstream_fail(record, "a comdat does not exist");
    return comdat ? &walk->comdats.items[comdat - 1] : NULL;
}

static void refuse_if(bool condition, const bitstream *record, const llvm_global *global, const char *construct)
{
    if (condition)
        llvm_fail(record->site, "'%.*s' has %s, which is not supported", LLVM_QUOTED(global->name), construct);
}

static void read_variable(const module_walk *walk, bitstream *record, bitcode_global *entry)
{
    enum { CONSTANT = 1, EXPLICIT_TYPE = 2, ADDRESS_SPACE_SHIFT = 2 };
    llvm_global *global = &entry->global;
    global->facts.kind = IR_VARIABLE;
    const bitcode_type *type = bitcode_type_at(&walk->module, record, next_field(record));
    global->type = type->type;
    global->has_literal_type = type->is_literal;
    uint64_t flags = next_field(record);
    refuse_if(!(flags & EXPLICIT_TYPE), record, global, "an implicit type");
    refuse_if(flags >> ADDRESS_SPACE_SHIFT, record, global, "an address space");
    global->facts.is_constant = flags & CONSTANT;
    entry->initialiser = next_index(record) - 1;
    global->facts.is_defined = entry->initialiser != NONE;
    read_linkage(record, global);
    read_placement(walk, record, &global->facts);
    global->facts.tls_model = next_tls_model(record);
    global->facts.is_unnamed_address = next_unnamed_address(record);
    global->facts.is_retained = optional_field(record); /* externally initialised */
    optional_field(record);                             /* DLL storage */
    global->comdat = next_comdat(walk, record);
    global->attributes = bitcode_attributes_at(&walk->module, record, optional_field(record));
    global->facts.is_dso_local = optional_field(record);
}

static void read_function(module_walk *walk, bitstream *record, bitcode_global *entry)
{
    llvm_global *global = &entry->global;
    global->facts.kind = IR_FUNCTION;
    global->signature = next_signature(&walk->module, record);
    global->convention = next_field(record);
    global->facts.is_defined = !next_field(record);
    read_linkage(record, global);
    global->attributes = bitcode_attributes_at(&walk->module, record, next_field(record));
    read_placement(walk, record, &global->facts);
    refuse_if(optional_field(record), record, global, "a garbage collector");
    global->facts.is_unnamed_address = next_unnamed_address(record);
    refuse_if(optional_field(record), record, global, "prologue data");
    optional_field(record); /* DLL storage */
    global->comdat = next_comdat(walk, record);
    refuse_if(optional_field(record), record, global, "prefix data");
    entry->initialiser = (uint32_t)optional_field(record) - 1;
    global->facts.is_dso_local = optional_field(record);
    refuse_if(optional_field(record), record, global, "an address space");
    if (global->facts.is_defined) {
        if (walk->bodies_taken == walk->bodies.count)
            bitstream_fail(record, "a function's body is missing");
        entry->body = walk->bodies.items[walk->bodies_taken++];
    }
}

static void read_alias(const module_walk *walk, bitstream *record, bitcode_global *entry)
{
    llvm_global *global = &entry->global;
    global->facts.kind = record->code == CODE_ALIAS ? IR_ALIAS : IR_INDIRECT_FUNCTION;
    global->facts.is_defined = true;
    global->type = next_type(&walk->module, record);
    refuse_if(next_field(record), record, global, "an address space");
    entry->initialiser = next_index(record);
    if (entry->initialiser == NONE)
        bitstream_fail(record, "an alias has no target");
    read_linkage(record, global);
    global->facts.visibility = next_visibility(record);
    if (record->code == CODE_ALIAS) {
        optional_field(record); /* DLL storage */
        global->facts.tls_model = next_tls_model(record);
        global->facts.is_unnamed_address = next_unnamed_address(record);
    }
    global->facts.is_dso_local = optional_field(record);
}

static void read_globals(module_walk *walk)
{
    enum { NO_DEDUPLICATION = 4 };
    arena *arena = walk->reader->arena;
    /* Others keep pointers into these. */
    RESERVE(arena, walk->module.globals, walk->records.count);
    RESERVE(arena, walk->comdats, walk->records.count);
    RESERVE(arena, walk->reader->module->symbols, walk->records.count);
    FOR_EACH (const kept_record, kept, walk->records) {
        bitstream record = {.site = &walk->reader->site,
                            .position = kept->position,
                            .end = kept->position,
                            .code = kept->code,
                            .fields = {kept->fields, kept->count, kept->count}};
        llvm_string name = next_name(walk, &record);
        if (kept->code == CODE_COMDAT) {
            PUSH(arena, walk->comdats, (llvm_comdat){name, next_field(&record) != NO_DEDUPLICATION, NONE});
            continue;
        }
        PUSH(arena, walk->module.globals, (bitcode_global){.global.name = name});
        bitcode_global *entry = &LAST(walk->module.globals);
        if (kept->code == CODE_VARIABLE)
            read_variable(walk, &record, entry);
        else if (kept->code == CODE_FUNCTION)
            read_function(walk, &record, entry);
        else
            read_alias(walk, &record, entry);
        llvm_declare(walk->reader, &entry->global);
    }
}

static void read_bundle_tags(bitcode_module *module, bitstream *stream)
{
    while (bitstream_next_record(stream))
        PUSH(stream->arena, module->bundle_tags, next_string(stream, stream->arena, fields_left(stream)));
}

static void read_module_constants(bitcode_module *module, bitstream *stream)
{
    bitcode_read_constants(module, stream, &module->constants);
}

static void read_blocks(module_walk *walk, uint32_t kind, void (*read)(bitcode_module *, bitstream *))
{
    FOR_EACH (const bitstream_block, block, walk->blocks) {
        if (block->kind == kind) {
            bitstream stream = enter(walk, *block);
            read(&walk->module, &stream);
        }
    }
}

static void read_initialisers(worker *worker, uint32_t task, void *data)
{
    (void)task;
    module_walk *walk = data;
    walk->values[worker->index].arena = &worker->kept;
    FOR_EACH (const bitcode_global, entry, walk->module.globals) {
        if (!entry->global.facts.is_defined || entry->initialiser == NONE)
            continue;
        arena_reset(&worker->scratch);
        bitcode_body body;
        bitcode_begin(&body, &walk->module, &walk->values[worker->index], &worker->scratch, &entry->global);
        llvm_initialise(&body.builder, &entry->global, bitcode_constant_value(&body, entry->initialiser));
    }
}

static bool has_body(const bitcode_global *entry)
{
    return entry->global.facts.kind == IR_FUNCTION && entry->global.facts.is_defined;
}

static void read_batch(worker *worker, uint32_t batch, void *data)
{
    module_walk *walk = data;
    /* A copy, so that threads do not write to one cache line. */
    bitcode_values values = walk->values[worker->index];
    values.arena = &worker->kept;
    for (uint32_t i = walk->batches.items[batch]; i < walk->batches.items[batch + 1]; i++) {
        if (has_body(&walk->module.globals.items[i])) {
            arena_reset(&worker->scratch);
            bitcode_read_body(&walk->module, &values, worker, &walk->module.globals.items[i]);
        }
    }
    walk->values[worker->index] = values;
}

static void read_bodies(module_walk *walk)
{
    uint64_t bits = BATCH_BITS;
    for (uint32_t i = 0; i < walk->module.globals.count; i++) {
        const bitcode_global *entry = &walk->module.globals.items[i];
        if (has_body(entry) && bits >= BATCH_BITS) {
            PUSH(walk->reader->arena, walk->batches, i);
            bits = 0;
        }
        bits += entry->body.end - entry->body.start;
    }
    PUSH(walk->reader->arena, walk->batches, walk->module.globals.count);
    thread_pool_run(walk->reader->pool, walk->batches.count - 1, read_batch, walk);
}

static void gather_metadata(const bitcode_module *bitcode)
{
    ir_module *module = bitcode->reader->module;
    module->debug.nodes = bitcode->metadata.nodes;
    FOR_EACH (const bitcode_global, entry, bitcode->globals) {
        if (has_body(entry))
            llvm_merge_metadata(module, ir_symbol_at(module, entry->global.symbol)->function, &entry->metadata);
    }
}

void llvm_read_bitcode(llvm_reader *reader, hilo_bytes input)
{
    module_walk walk = {.reader = reader};
    bitcode_module *module = &walk.module;
    *module = (bitcode_module){.reader = reader, .file.input = input, .producer = "an unknown producer"};
    module->debug_kind = module->profile_kind = module->invariant_kind = NONE;
    module->alias_kind = module->range_kind = NONE;
    PUSH(reader->arena, module->attributes, (llvm_attributes){0});

    survey_file(&walk);
    read_blocks(&walk, BLOCK_METADATA, bitcode_read_module_metadata);
    llvm_choose_target(reader);
    read_blocks(&walk, BLOCK_TYPES, bitcode_read_types);
    read_blocks(&walk, BLOCK_ATTRIBUTE_GROUPS, bitcode_read_attribute_groups);
    read_blocks(&walk, BLOCK_ATTRIBUTE_LISTS, bitcode_read_attribute_lists);
    read_blocks(&walk, BLOCK_METADATA_KINDS, bitcode_read_metadata_kinds);
    read_blocks(&walk, BLOCK_BUNDLE_TAGS, read_bundle_tags);
    read_globals(&walk);
    read_blocks(&walk, BLOCK_CONSTANTS, read_module_constants);
    bitcode_resolve_module_metadata(module);

    walk.values = NEW_ARRAY(reader->arena, bitcode_values, thread_pool_size(reader->pool));
    thread_pool_run(reader->pool, 1, read_initialisers, &walk);
    read_bodies(&walk);
    FOR_EACH (const bitcode_global, entry, module->globals) {
        if (reader->module->is_for_optimiser && has_body(entry))
            llvm_convert_alias_tags(reader, ir_symbol_at(reader->module, entry->global.symbol)->function,
                                    &entry->metadata);
    }
    if (reader->has_units)
        gather_metadata(module);
}
