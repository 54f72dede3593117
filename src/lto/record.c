/* Writes and reads the record in an object made with -flto.
 *
 * Tools such as `ld -r` and objcopy keep the record while they change the object around it, and linking the IR would
 * then undo their work.  So the record has one hash of all the other bytes of the file, which shows a change, and one
 * of its own contents, which shows damage. */
#include "lto/record.h"

#include "base/text.h"

static const char magic[] = "hilo-lto";

enum { VERSION = 1 };

/* The offsets of the header's fields, which are little-endian on every target. */
enum { AT_VERSION = 8, AT_FLAGS_SIZE = 12, AT_OBJECT_HASH = 16, AT_CONTENTS_HASH = 24, HEADER_SIZE = 32 };

static const uint64_t empty_hash = 0xcbf29ce484222325;

/* The 64-bit FNV-1a hash. */
static uint64_t extend_hash(uint64_t hash, const uint8_t *start, const uint8_t *end)
{
    for (; start < end; start++)
        hash = (hash ^ *start) * 0x100000001b3;
    return hash;
}

static uint64_t hash_object(hilo_bytes file, const uint8_t *section, size_t size)
{
    const uint8_t *start = file.data;
    return extend_hash(extend_hash(empty_hash, start, section), section + size, start + file.size);
}

static uint64_t hash_contents(const uint8_t *section, size_t size)
{
    uint64_t hash = extend_hash(empty_hash, section, section + AT_OBJECT_HASH);
    return extend_hash(hash, section + HEADER_SIZE, section + size);
}

hilo_bytes lto_write_record(arena *arena, const elf_reader *object, lto_record record)
{
    buffer out = {.arena = arena};
    size_t size = HEADER_SIZE + record.flags.size + record.module.size;
    size_t offset = elf_append_section(object, &out, LTO_SECTION, size);
    hilo_bytes file = {out.data, out.size};
    uint8_t *section = out.data + offset;
    memcpy(section, magic, AT_VERSION);
    store_integer(section + AT_VERSION, VERSION, 4, false);
    store_integer(section + AT_FLAGS_SIZE, record.flags.size, 4, false);
    if (record.flags.size)
        memcpy(section + HEADER_SIZE, record.flags.data, record.flags.size);
    if (record.module.size)
        memcpy(section + HEADER_SIZE + record.flags.size, record.module.data, record.module.size);
    store_integer(section + AT_OBJECT_HASH, hash_object(file, section, size), 8, false);
    store_integer(section + AT_CONTENTS_HASH, hash_contents(section, size), 8, false);
    return file;
}

lto_record_state lto_read_record(const elf_reader *object, lto_record *record)
{
    uint32_t index = elf_find_section(object, LTO_SECTION);
    hilo_bytes contents = index == NONE ? (hilo_bytes){0} : elf_section_at(object, index).contents;
    const uint8_t *section = contents.data;
    if (contents.size < HEADER_SIZE || !has_magic(contents, magic, AT_VERSION) ||
        load_integer(section + AT_VERSION, 4, false) != VERSION ||
        load_integer(section + AT_OBJECT_HASH, 8, false) != hash_object(object->file, section, contents.size))
        return RECORD_ABSENT;

    size_t flags_size = (size_t)load_integer(section + AT_FLAGS_SIZE, 4, false);
    if (load_integer(section + AT_CONTENTS_HASH, 8, false) != hash_contents(section, contents.size) ||
        flags_size > contents.size - HEADER_SIZE || (flags_size && section[HEADER_SIZE + flags_size - 1]))
        return RECORD_DAMAGED;
    record->flags = (hilo_bytes){section + HEADER_SIZE, flags_size};
    record->module = (hilo_bytes){section + HEADER_SIZE + flags_size, contents.size - HEADER_SIZE - flags_size};
    return RECORD_VALID;
}
