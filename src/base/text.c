/* Recognises files that are given by mistake in place of UTF-8 text, so that the error message can say what they
 * are. */
#include "base/text.h"

#include "base/bits.h"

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
    {"CPCH\1", 5, "a precompiled header"},
    {"BC\xc0\xde", 4, "LLVM bitcode; use 'hilo llc'"},
};

hilo_bytes text_without_byte_order_mark(hilo_bytes file)
{
    return has_magic(file, "\xef\xbb\xbf", 3) ? (hilo_bytes){(const char *)file.data + 3, file.size - 3} : file;
}

const char *text_other_kind(hilo_bytes file)
{
    for (size_t i = 0; i < COUNT_OF(other_files); i++) {
        if (has_magic(file, other_files[i].magic, other_files[i].length))
            return other_files[i].description;
    }
    const uint8_t *bytes = file.data;
    bool alternates = file.size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3];
    return alternates ? "probably text in UTF-16; save it as UTF-8" : NULL;
}
