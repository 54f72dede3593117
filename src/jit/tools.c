/* gdb's JIT interface, the symbol files that it reads, and perf's map files. */
#include "jit/tools.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <unistd.h>

#include "jit/process.h"
#include "obj/elf.h"

enum { GDB_VERSION = 1, GDB_REGISTER = 1, GDB_UNREGISTER = 2, PERF_MAP_MODE = 0644 };

typedef struct gdb_descriptor {
    uint32_t version, action;
    jit_gdb_entry *subject, *first;
} gdb_descriptor;

/* gdb finds these two by name.  They are weak, so that another JIT in the process may own them instead. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,cppcoreguidelines-avoid-non-const-global-variables)
 */
HILO_API __attribute__((weak)) gdb_descriptor __jit_debug_descriptor = {GDB_VERSION, 0, NULL, NULL};
HILO_API void __jit_debug_register_code(void);

__attribute__((weak, noinline)) void __jit_debug_register_code(void)
{
    /* gdb stops here, so the call must stay. */
    atomic_signal_fence(memory_order_seq_cst);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,cppcoreguidelines-avoid-non-const-global-variables)
 */

static void announce_and_unlock(jit_gdb_entry *entry, uint32_t action)
{
    __jit_debug_descriptor.subject = entry;
    __jit_debug_descriptor.action = action;
    __jit_debug_register_code();
    jit_unlock_process();
}

void jit_gdb_register(jit_gdb_entry *entry)
{
    jit_lock_process();
    entry->previous = NULL;
    entry->next = __jit_debug_descriptor.first;
    if (entry->next)
        entry->next->previous = entry;
    __jit_debug_descriptor.first = entry;
    announce_and_unlock(entry, GDB_REGISTER);
}

void jit_gdb_unregister(jit_gdb_entry *entry)
{
    jit_lock_process();
    *(entry->previous ? &entry->previous->next : &__jit_debug_descriptor.first) = entry->next;
    if (entry->next)
        entry->next->previous = entry->previous;
    announce_and_unlock(entry, GDB_UNREGISTER);
}

static bool is_named_function(const obj_symbol *symbol)
{
    return symbol->type == SYMBOL_FUNCTION && obj_is_in_section(symbol) && symbol->name_length;
}

/* Copies the unwind table to lie straight after the code, in name only: gdb reads it from the file. */
static void add_frames(const jit_image *image, obj_file *file, const obj_section *frames)
{
    const jit_part *code = &image->parts[PART_CODE];
    obj_section *section = obj_section_at(file, obj_add_section(file, frames->name));
    section->flags = frames->flags;
    section->address = code->address + code->size;
    buffer_append(&section->data, frames->data.data, frames->data.size);
    FOR_EACH (const obj_relocation, relocation, frames->relocations) {
        uint64_t value = jit_symbol_address(image, obj_symbol_at(image->object, relocation->symbol));
        value -= obj_reloc_has(relocation->types[0], TRAIT_PC) ? section->address + relocation->offset : 0;
        obj_reloc_patch(section->data.data + relocation->offset, relocation->types[0],
                        (int64_t)value + relocation->addend, file->big_endian);
    }
}

hilo_bytes jit_symbol_file(const jit_image *image)
{
    const jit_part *code = &image->parts[PART_CODE];
    obj_file *file = obj_create(image->object->arena, image->target);
    file->header_flags = image->object->header_flags;
    uint32_t text = obj_add_section(file, ".text");
    obj_section_at(file, text)->type = SECTION_NOBITS;
    obj_section_at(file, text)->zero_size = code->size;
    obj_section_at(file, text)->address = code->address;
    FOR_EACH (const obj_symbol, symbol, image->object->symbols) {
        if (!is_named_function(symbol))
            continue;
        PUSH(file->arena, file->symbols, *symbol);
        LAST(file->symbols).section = text;
        LAST(file->symbols).value = jit_symbol_address(image, symbol) - code->address;
    }
    if (image->frame_section != NONE)
        add_frames(image, file, obj_section_at(image->object, image->frame_section));
    return obj_write_elf(file);
}

void jit_perf_record(const jit_image *image)
{
    arena *arena = image->object->arena;
    buffer lines = {.arena = arena};
    FOR_EACH (const obj_symbol, symbol, image->object->symbols) {
        if (!is_named_function(symbol))
            continue;
        buffer_printf(&lines, "%" PRIx64 " %" PRIx64 " ", jit_symbol_address(image, symbol), symbol->size);
        for (uint32_t i = 0; i < symbol->name_length; i++)
            buffer_byte(&lines, symbol->name[i] == '\n' ? ' ' : (uint8_t)symbol->name[i]);
        buffer_byte(&lines, '\n');
    }
    /* One appending write keeps the lines of several contexts apart. */
    const char *path = arena_printf(arena, "/tmp/perf-%ld.map", (long)getpid());
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOFOLLOW, PERF_MAP_MODE);
    bool is_written = file >= 0 && write(file, lines.data, lines.size) == (ssize_t)lines.size;
    int cause = errno;
    if (file >= 0)
        close(file);
    if (!is_written)
        guard_refuse(arena->guard, "cannot write %s: %s", path, strerror(cause));
}
