/* Tells bitcode from text, and both from files that are given by mistake. */
#include "llvm/reader.h"

typedef struct file_kind {
    char magic[9];
    uint8_t length;
    char description[64];
} file_kind;

static const file_kind other_files[] = {
    {"\177ELF", 4, "an ELF file"},
    {"!<arch>\n", 8, "an archive; extract its members first"},
    {"!<thin>\n", 8, "a thin archive; name its members instead"},
    {"\xff\xfe", 2, "text in UTF-16 or UTF-32; save it as UTF-8"},
    {"\xfe\xff", 2, "text in UTF-16; save it as UTF-8"},
    {"\0\0\xfe\xff", 4, "text in UTF-32; save it as UTF-8"},
    {"\x1f\x8b", 2, "compressed with gzip"},
    {"\xfd\x37zXZ", 5, "compressed with xz"},
    {"\x28\xb5\x2f\xfd", 4, "compressed with zstd"},
    {"PK\3\4", 4, "a zip archive"},
    {"CPCH", 4, "a precompiled header"},
};

static bool starts_with(hilo_bytes input, const char *magic, size_t length)
{
    return input.size >= length && memcmp(input.data, magic, length) == 0;
}

/* Darwin's tools put a header of five words before bitcode. */
static hilo_bytes unwrap(const llvm_site *site, hilo_bytes input)
{
    enum { OFFSET_FIELD = 8, SIZE_FIELD = 12, HEADER_SIZE = 20 };
    const uint8_t *bytes = input.data;
    if (input.size < HEADER_SIZE || !starts_with(input, "\xde\xc0\x17\x0b", 4))
        return input;
    uint64_t offset = load_integer(bytes + OFFSET_FIELD, 4, false);
    uint64_t size = load_integer(bytes + SIZE_FIELD, 4, false);
    if (offset + size > input.size)
        llvm_fail(site, "the bitcode is cut short");
    return (hilo_bytes){bytes + offset, (size_t)size};
}

static void refuse_other_files(const llvm_site *site, hilo_bytes input)
{
    for (size_t i = 0; i < COUNT_OF(other_files); i++) {
        if (starts_with(input, other_files[i].magic, other_files[i].length))
            llvm_fail(site, "expected LLVM bitcode or text, but this is %s", other_files[i].description);
    }
    const uint8_t *bytes = input.data;
    if (input.size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])
        llvm_fail(site, "expected LLVM bitcode or text, but this seems to be text in UTF-16; save it as UTF-8");
}

ir_module *llvm_read(arena *arena, crew *crew, const char *file_name, hilo_bytes input, llvm_target_chooser *choose,
                     void *data)
{
    ir_module *module = NEW(arena, ir_module);
    module->arena = arena;
    module->file_name = file_name;
    module->source_name = module->triple = module->data_layout = module->assembly = module->target_abi = "";
    llvm_reader reader = {.site = {.guard = arena->guard, .module = module},
                          .arena = arena,
                          .crew = crew,
                          .module = module,
                          .choose = choose,
                          .choose_data = data};

    input = unwrap(&reader.site, input);
    refuse_other_files(&reader.site, input);
    if (starts_with(input, "BC\xc0\xde", 4))
        llvm_read_bitcode(&reader, input);
    else
        llvm_read_text(&reader, input);
    llvm_finish_module(&reader);
    return module;
}
