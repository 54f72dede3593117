/* Compresses the debug sections of a finished object, for -gz and --compress-debug-sections.  libelf does it, with
 * zlib. */
#include <stdlib.h>
#include <string.h>

#include "tool.h"

#if HILO_DIS
#include <fcntl.h>
#include <gelf.h>
#include <sys/stat.h>
#include <unistd.h>

/* A section stays as it is if compression would not make it smaller. */
static bool compress_sections(Elf *elf)
{
    size_t names;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return false;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name = gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name)
            return false;
        bool is_debug = strncmp(name, ".debug_", strlen(".debug_")) == 0 && header.sh_type != SHT_NOBITS &&
                        !(header.sh_flags & (SHF_ALLOC | SHF_COMPRESSED));
        if (is_debug && elf_compress(section, ELFCOMPRESS_ZLIB, 0) < 0)
            return false;
    }
    elf_flagelf(elf, ELF_C_SET, ELF_F_DIRTY);
    return elf_update(elf, ELF_C_WRITE) >= 0;
}

bool tool_compress_debug_sections(const char *path)
{
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return true;
    elf_version(EV_CURRENT);
    int file = open(path, O_RDWR | O_CLOEXEC);
    Elf *elf = elf_begin(file, ELF_C_RDWR, NULL);
    bool is_done = elf && compress_sections(elf);
    if (!is_done) {
        tool_error("cannot compress the debug sections of %s: %s", path, elf_errmsg(-1));
        tool_remove_output(path);
    }
    elf_end(elf);
    close(file);
    return is_done;
}
#else
bool tool_compress_debug_sections(const char *path)
{
    tool_remove_output(path);
    return !tool_error("this hilo was built without libelf, which compressing debug sections needs");
}
#endif

bool tool_read_compression(const char *kind, bool *compresses)
{
    *compresses = !kind || strcmp(kind, "zlib") == 0 || strcmp(kind, "zlib-gabi") == 0;
    if (*compresses || strcmp(kind, "none") == 0)
        return true;
    return !tool_error("debug sections cannot be compressed with '%s'; the choices are zlib and none", kind);
}
