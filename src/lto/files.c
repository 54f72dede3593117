/* Decides which of the linker's files take part in link-time optimisation, and lists their symbols.
 *
 * An object with IR also has machine code, so leaving it to the linker is always right, and is the answer to every
 * doubt.  The linker gets the symbols of that machine code, and so takes the same archive members as it would without
 * -flto.  Bitcode has no machine code, so if it cannot be merged it is compiled at once, by itself. */
#include <elf.h>
#include <fnmatch.h>

#include "base/text.h"
#include "driver/job.h"
#include "ir/edit/references.h"
#include "lto/link.h"
#include "lto/record.h"
#include "llvm/llvm.h"

/* A file that is being read. */
typedef struct candidate {
    hilo_lto *link;
    const char *name;
    hilo_bytes input;
    lto_flags flags;
    const hilo_options *options;
    ir_module *module;
} candidate;

hilo_lto_format lto_format_of(hilo_bytes file)
{
    elf_reader object;
    if (has_magic(file, "BC\xc0\xde", 4) || has_magic(file, "\xde\xc0\x17\x0b", 4))
        return HILO_LTO_BITCODE;
    if (!elf_open(&object, file))
        return has_magic(file, ELFMAG, SELFMAG) ? HILO_LTO_OTHER_ELF : HILO_LTO_PLAIN;
    if (elf_find_section(&object, ".gnu.lto_") != NONE)
        return HILO_LTO_GCC;
    return elf_find_section(&object, LTO_SECTION) != NONE ? HILO_LTO_EMBEDDED : HILO_LTO_PLAIN;
}

static bool suits_link(const hilo_lto *link, const ir_module *module)
{
    return link->abi->pointer_size == module->pointer_size && link->abi->word_size == module->word_size &&
           link->big_endian == module->big_endian;
}

/* Merged modules need the optimiser even if LLVM's has run on each of them. */
static void prepare_module(ir_module *module, void *data)
{
    const candidate *self = data;
    job_prepare_module(self->options, module);
    module->is_for_optimiser |= self->options->plan.level > 0;
}

static void read_module(void *data)
{
    candidate *self = data;
    hilo_lto *link = self->link;
    self->options = lto_parse_flags(link, self->flags);
    link->arena.guard->file = self->name;
    self->module = llvm_read(&link->arena, link->pool, self->name, self->input, prepare_module, self);
}

static candidate read_bitcode(hilo_lto *link, const char *name, hilo_bytes bitcode)
{
    candidate self = {.link = link, .name = name, .input = bitcode, .flags = link->bitcode_flags};
    read_module(&self);
    if (!suits_link(link, self.module))
        guard_fail(link->arena.guard, "%s: error: it is for %.200s, whose ABI or byte order is not that of the link",
                   name, self.module->triple);
    return self;
}

static hilo_bytes compile_alone(const candidate *self)
{
    return lto_compile_module(self->link, self->options, self->module, self->input.size);
}

hilo_bytes lto_compile_alone(hilo_lto *link, const char *name, hilo_bytes bitcode)
{
    candidate self = read_bitcode(link, name, bitcode);
    return compile_alone(&self);
}

typedef struct label_search {
    const ir_module *module;
    bool is_found;
} label_search;

static void find_weak_label(uint32_t *symbol, bool is_label, void *data)
{
    label_search *search = data;
    search->is_found |= is_label && ir_symbol_at(search->module, *symbol)->linkage == LINKAGE_WEAK;
}

/* Two kinds of reference must stay as they are in one object.  One to a wrapped symbol goes to the wrapper unless its
 * own object defines the symbol.  One to a label goes to its own copy of the function, even if another prevails. */
static bool can_merge(const hilo_lto *link, const ir_module *module)
{
    label_search search = {module, false};
    FOR_EACH (ir_symbol, symbol, module->symbols) {
        const lto_global *global = lto_find_global(link, symbol->name);
        if (global && global->is_wrapped && symbol->is_defined && !ir_is_local(symbol))
            return false;
        ir_visit_references(symbol, find_weak_label, &search);
    }
    return !search.is_found && lto_can_move_assembly(module);
}

static void add_to_key(buffer *key, const char *text)
{
    buffer_append(key, text, strlen(text) + 1);
}

/* The producer belongs to the key because it decides the calling convention where GCC and LLVM differ. */
static uint32_t group_of(const candidate *self)
{
    hilo_lto *link = self->link;
    buffer key = {.arena = &link->arena};
    add_to_key(&key, self->module->triple);
    add_to_key(&key, self->module->data_layout);
    add_to_key(&key, self->module->target_abi);
    add_to_key(&key, self->module->guard_name ? self->module->guard_name : "");
    add_to_key(&key, self->module->global_registers ? self->module->global_registers : "");
    add_to_key(&key, self->module->is_from_clang ? "clang" : "");
    for (uint32_t i = 0; i < self->module->producers.count; i++)
        add_to_key(&key, self->module->producers.items[i]);
    for (uint32_t i = 0; i < self->flags.count; i++)
        add_to_key(&key, self->flags.items[i]);
    name_entry *entry = name_map_entry(&link->group_numbers, &link->arena, (const char *)key.data, key.size);
    if (entry->value == NONE) {
        entry->value = link->groups.count;
        PUSH(&link->arena, link->groups, (lto_group){.options = self->options});
    }
    return entry->value;
}

static lto_file *take(hilo_lto *link, elf_symbols symbols)
{
    lto_file *file = NEW(&link->arena, lto_file);
    file->listing = (hilo_lto_file){symbols.items, symbols.count, true};
    PUSH(&link->arena, link->files, file);
    return file;
}

static lto_file *take_module(const candidate *self, uint32_t group, elf_symbols symbols)
{
    lto_file *file = take(self->link, symbols);
    file->module = self->module;
    file->group = group;
    self->link->groups.items[group].input_size += self->input.size;
    return file;
}

static void note_use(uint32_t *symbol, bool is_label, void *is_used)
{
    (void)is_label;
    ((bool *)is_used)[*symbol] = true;
}

static hilo_lto_role role_of(const ir_symbol *symbol)
{
    if (!symbol->is_defined)
        return symbol->linkage == LINKAGE_WEAK ? HILO_LTO_WEAK_REFERENCE : HILO_LTO_REFERENCE;
    if (symbol->linkage == LINKAGE_COMMON)
        return HILO_LTO_COMMON;
    return symbol->linkage == LINKAGE_WEAK || symbol->comdat != NONE ? HILO_LTO_WEAK_DEFINITION : HILO_LTO_DEFINITION;
}

/* Lists the global symbols that the module's object would have, apart from the library routines that its code calls. */
static elf_symbols list_symbols(arena *arena, const ir_module *module)
{
    bool *is_used = NEW_ARRAY(arena, bool, module->symbols.count);
    FOR_EACH (ir_symbol, symbol, module->symbols) {
        if (symbol->is_defined)
            ir_visit_references(symbol, note_use, is_used);
    }
    FOR_EACH (const ir_initialiser, entry, module->constructors)
        is_used[entry->function] = true;
    FOR_EACH (const ir_initialiser, entry, module->destructors)
        is_used[entry->function] = true;

    elf_symbols symbols = {0};
    for (uint32_t i = 0; i < module->symbols.count; i++) {
        const ir_symbol *symbol = ir_symbol_at(module, i);
        if (!ir_is_local(symbol) && !symbol->intrinsic && (symbol->is_defined || is_used[i]))
            PUSH(
                arena, symbols,
                (hilo_lto_symbol){symbol->name, role_of(symbol), symbol->visibility, symbol->size, HILO_LTO_ELSEWHERE});
    }
    return symbols;
}

static lto_file *add_bitcode(hilo_lto *link, const char *name, hilo_bytes bitcode)
{
    candidate self = read_bitcode(link, name, bitcode);
    if (can_merge(link, self.module))
        return take_module(&self, group_of(&self), list_symbols(&link->arena, self.module));
    elf_reader object;
    elf_open(&object, compile_alone(&self));
    lto_file *file = take(link, elf_global_symbols(&object, &link->arena));
    file->object = object.file;
    return file;
}

/* Whether a program can see in which order files add to the section, as it can for constructors and for tables that
 * the linker collects. */
static bool is_ordered(elf_section section)
{
    static const char unordered[][12] = {".text",       ".data",  ".rodata",  ".bss",    ".sdata",
                                         ".sbss",       ".tdata", ".tbss",    ".MIPS.",  ".eh_frame",
                                         ".gcc_except", ".note",  ".reginfo", ".mips16."};
    for (size_t i = 0; i < COUNT_OF(unordered); i++) {
        if (starts_with(section.name, unordered[i]))
            return false;
    }
    return section.flags & SHF_ALLOC;
}

/* Stands for the group of an object that the linker links itself. */
#define NO_GROUP (NONE - 1)

/* The linker puts all new objects where the first file was that hilo took.  So a file can be merged only if its own
 * group has been the only one to add to its ordered sections since then. */
static bool keeps_order(const hilo_lto *link, const elf_reader *object, uint32_t group)
{
    for (uint32_t i = 1; i < object->section_count; i++) {
        const char *name = elf_section_at(object, i).name;
        uint32_t owner = name_map_find(&link->section_groups, name, strlen(name));
        if (owner != NONE && owner != group)
            return false;
    }
    return true;
}

static void note_order(hilo_lto *link, const elf_reader *object, uint32_t group)
{
    for (uint32_t i = 1; link->files.count && i < object->section_count; i++) {
        elf_section section = elf_section_at(object, i);
        if (is_ordered(section))
            name_map_entry(&link->section_groups, &link->arena, section.name, strlen(section.name))->value = group;
    }
}

static bool defines_all(const ir_module *module, elf_symbols symbols)
{
    FOR_EACH (const hilo_lto_symbol, symbol, symbols) {
        uint32_t index = name_map_find(&module->names, symbol->name, strlen(symbol->name));
        if (lto_is_definition(symbol) && (index == NONE || !ir_symbol_at(module, index)->is_defined))
            return false;
    }
    return true;
}

static lto_flags split_flags(arena *arena, hilo_bytes bytes)
{
    lto_flags flags = {0};
    const char *text = bytes.data;
    for (size_t at = 0; at < bytes.size; at += strlen(text + at) + 1)
        PUSH(arena, flags, text + at);
    return flags;
}

/* Merging may rename, inline or drop what such a section holds. */
static bool has_placed_section(const hilo_lto *link, const elf_reader *object)
{
    for (uint32_t pattern = 0; pattern < link->placed_sections.count; pattern++) {
        for (uint32_t i = 1; i < object->section_count; i++) {
            if (fnmatch(link->placed_sections.items[pattern], elf_section_at(object, i).name, 0) == 0)
                return true;
        }
    }
    return false;
}

static lto_file *add_object(hilo_lto *link, const char *name, const elf_reader *object)
{
    guard *guard = link->arena.guard;
    lto_record record;
    lto_record_state state = lto_read_record(object, &record);
    if (state == RECORD_DAMAGED)
        guard_fail(guard, "%s: error: its section %s is damaged", name, LTO_SECTION);
    if (state == RECORD_ABSENT || has_placed_section(link, object))
        return NULL;

    /* A later release may have stored a flag or a form of IR that this one does not know. */
    candidate self = {
        .link = link, .name = name, .input = record.module, .flags = split_flags(&link->arena, record.flags)};
    if (!guard_run(guard, read_module, &self)) {
        if (strstr(guard->message, "out of memory"))
            arena_fail(&link->arena);
        buffer_printf(&link->report, "%s: warning: it is linked without link-time optimisation, after this: %s\n", name,
                      guard->message);
        return NULL;
    }
    elf_symbols symbols = elf_global_symbols(object, &link->arena);
    if (!suits_link(link, self.module) || !defines_all(self.module, symbols) || !can_merge(link, self.module))
        return NULL;
    uint32_t group = group_of(&self);
    return keeps_order(link, object, group) ? take_module(&self, group, symbols) : NULL;
}

lto_file *lto_add_file(hilo_lto *link, const char *name, hilo_bytes bytes, bool may_merge)
{
    elf_reader object;
    if (!elf_open(&object, bytes))
        return lto_format_of(bytes) == HILO_LTO_BITCODE ? add_bitcode(link, name, bytes) : NULL;
    lto_file *file = may_merge ? add_object(link, name, &object) : NULL;
    note_order(link, &object, file ? file->group : NO_GROUP);
    return file;
}
