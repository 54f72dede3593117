/* Looks up metadata nodes, and takes what hilo needs from the named ones: the module's flags, its compilation units and
 * its producers. */
#include "llvm/metadata/metadata.h"

#include "llvm/vocabulary.h"

const ir_metadata *llvm_metadata_at(const llvm_metadata_table *table, uint64_t id)
{
    static const ir_metadata absent = {.kind = METADATA_OTHER};
    if (id < table->first)
        table = table->outer;
    return id - table->first < table->nodes.count ? &table->nodes.items[id - table->first] : &absent;
}

const ir_metadata *llvm_metadata_item(const llvm_metadata_table *table, const ir_metadata *tuple, uint32_t index)
{
    return llvm_metadata_at(table, tuple->kind == METADATA_TUPLE && index < tuple->count ? tuple->items[index] : NONE);
}

static void read_flag(llvm_reader *reader, const llvm_metadata_table *table, const ir_metadata *flag)
{
    ir_module *module = reader->module;
    llvm_string key = llvm_metadata_string(llvm_metadata_item(table, flag, 1));
    const ir_metadata *value = llvm_metadata_item(table, flag, 2);
    uint32_t number = value->kind == METADATA_INTEGER ? (uint32_t)value->number : 0;
    /* Bitcode's numbers are not known the first time that the flags are read. */
    if (number || value->kind == METADATA_STRING)
        llvm_check_word(&reader->site, WORD_MODULE_FLAG, key, llvm_metadata_string(value));
    if (llvm_string_is(key, "target-abi"))
        module->target_abi = llvm_c_string(&reader->site, reader->arena, llvm_metadata_string(value));
    else if (llvm_string_is(key, "stack-protector-guard-symbol"))
        module->guard_name = llvm_c_string(&reader->site, reader->arena, llvm_metadata_string(value));
    else if (llvm_string_is(key, "PIC Level"))
        module->pic_level = number;
    else if (llvm_string_is(key, "PIE Level"))
        module->pie_level = number;
    else if (llvm_string_is(key, "SemanticInterposition"))
        module->is_interposable = number;
    else if (llvm_string_is(key, "Dwarf Version"))
        module->debug.dwarf_version = number;
    /* Only clang writes this flag, and it does so even when -fno-ident leaves out its name. */
    module->is_from_clang |= llvm_string_is(key, "wchar_size");
}

static void read_units(llvm_reader *reader, const llvm_metadata_table *table, const ir_metadata *tuple)
{
    index_vector *units = &reader->module->debug.units;
    units->count = 0;
    reader->has_units |= tuple->count > 0;
    for (uint32_t i = 0; i < tuple->count; i++) {
        const ir_metadata *unit = llvm_metadata_item(table, tuple, i);
        if (unit->kind == METADATA_UNIT && unit->description->style != EMISSION_NONE)
            PUSH(reader->arena, *units, tuple->items[i]);
    }
}

static void read_producers(llvm_reader *reader, const llvm_metadata_table *table, const ir_metadata *tuple)
{
    /* Linking modules repeats their producers. */
    name_map seen = {0};
    reader->module->producers.count = 0;
    for (uint32_t i = 0; i < tuple->count; i++) {
        llvm_string name = llvm_metadata_string(llvm_metadata_item(table, llvm_metadata_item(table, tuple, i), 0));
        name_entry *entry = name_map_entry(&seen, reader->arena, name.text, name.length);
        if (name.length && entry->value == NONE)
            PUSH(reader->arena, reader->module->producers, llvm_c_string(&reader->site, reader->arena, name));
        entry->value = i;
    }
    for (uint32_t i = 0; i < reader->module->producers.count; i++)
        reader->module->is_from_clang |= strstr(reader->module->producers.items[i], "clang version") != NULL;
}

/* Of a module that was linked from several, the first line is kept. */
static void read_command_line(llvm_reader *reader, const llvm_metadata_table *table, const ir_metadata *tuple)
{
    llvm_string line = llvm_metadata_string(llvm_metadata_item(table, llvm_metadata_item(table, tuple, 0), 0));
    if (line.length)
        reader->module->command_line = llvm_c_string(&reader->site, reader->arena, line);
}

/* clang writes "llvm.named.register.NAME" for each global register variable that the module uses. */
static void read_global_register(llvm_reader *reader, llvm_string name)
{
    static const char prefix[] = "llvm.named.register.";
    size_t skipped = strlen(prefix);
    const char *known = reader->module->global_registers;
    if (name.length > skipped && memcmp(name.text, prefix, skipped) == 0)
        reader->module->global_registers = arena_printf(reader->arena, "%s%.*s,", known ? known : "",
                                                        (int)MIN(name.length - skipped, 16), name.text + skipped);
}

void llvm_named_metadata(llvm_reader *reader, const llvm_metadata_table *table, llvm_string name,
                         const ir_metadata *tuple)
{
    if (tuple->count)
        llvm_check_word(&reader->site, WORD_NAMED_METADATA, name, llvm_string_of(""));
    if (llvm_string_is(name, "llvm.ident"))
        read_producers(reader, table, tuple);
    if (llvm_string_is(name, "llvm.commandline"))
        read_command_line(reader, table, tuple);
    read_global_register(reader, name);
    if (llvm_string_is(name, "llvm.dbg.cu"))
        read_units(reader, table, tuple);
    if (llvm_string_is(name, "llvm.module.flags")) {
        for (uint32_t i = 0; i < tuple->count; i++)
            read_flag(reader, table, llvm_metadata_item(table, tuple, i));
    }
}
