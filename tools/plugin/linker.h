/* The part of the plugin interface of GNU ld and gold that hilo uses.
 *
 * The numbers and layouts are those of plugin-api.h in binutils, which never changes them.  They stand here so that
 * building hilo needs no binutils headers. */
#ifndef HILO_TOOLS_PLUGIN_LINKER_H
#define HILO_TOOLS_PLUGIN_LINKER_H

#include <stdint.h>
#include <sys/types.h>

typedef enum linker_status { LINKER_OK = 0, LINKER_ERROR = 3 } linker_status;

enum { LINKER_FATAL_MESSAGE = 3 };

/* An input file, or a member of an archive. */
typedef struct linker_file {
    const char *path;
    int descriptor;
    off_t offset, size;
    void *handle;
} linker_file;

enum { LINKER_DEFINITION, LINKER_WEAK_DEFINITION, LINKER_REFERENCE, LINKER_WEAK_REFERENCE, LINKER_COMMON };
enum { LINKER_DEFAULT, LINKER_PROTECTED, LINKER_INTERNAL, LINKER_HIDDEN };

/* The resolutions of a definition that prevails.  They differ in who may use it besides the claimed files. */
enum { LINKER_USED_BY_OBJECTS = 2, LINKER_USED_BY_NOBODY = 3, LINKER_USED_DYNAMICALLY = 9 };

typedef struct linker_symbol {
    char *name, *version;
    int role, visibility;
    uint64_t size;
    char *comdat;
    int resolution;
} linker_symbol;

typedef linker_status linker_claim_hook(const linker_file *file, int *is_claimed);
typedef linker_status linker_hook(void);

typedef enum linker_tag {
    LINKER_END = 0,
    LINKER_OPTION = 4,
    LINKER_ON_CLAIM = 5,
    LINKER_ON_ALL_SYMBOLS_READ = 6,
    LINKER_ON_CLEANUP = 7,
    LINKER_ADD_SYMBOLS = 8,
    LINKER_ADD_FILE = 10,
    LINKER_MESSAGE = 11,
    LINKER_GET_SYMBOLS = 25,
} linker_tag;

/* One entry of the list in which the linker hands its options and functions to a plugin. */
typedef struct linker_entry {
    linker_tag tag;
    union {
        char *option;
        linker_status (*set_claim_hook)(linker_claim_hook *hook);
        linker_status (*set_hook)(linker_hook *hook);
        linker_status (*add_symbols)(void *handle, int count, const linker_symbol *symbols);
        linker_status (*get_symbols)(const void *handle, int count, linker_symbol *symbols);
        linker_status (*add_file)(const char *path);
        linker_status (*message)(int level, const char *format, ...);
    };
} linker_entry;

/* The plugin's entry point. */
__attribute__((visibility("default"))) linker_status onload(const linker_entry *entries);

#endif
