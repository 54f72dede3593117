/* Link-time optimisation: compiling the files of a program together, once a linker has resolved their symbols.
 *
 * A compiler calls hilo_lto_embed to store a file's IR in its object.  A linker offers each of its inputs to
 * hilo_lto_add, resolves the symbols of the files that hilo takes, and records the results in them.  It then links the
 * objects from hilo_lto_compile in place of those files.  docs/lto.md describes the whole process.
 *
 * A list of flags holds flags of `hilo llc`, as hilo_options_set takes them, and ends with NULL. */
#ifndef HILO_LTO_H
#define HILO_LTO_H

#include <hilo/context.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Returns a copy of an ELF object that also holds the LLVM module and the flags from which it was compiled. */
HILO_API hilo_bytes hilo_lto_embed(hilo_context *context, hilo_bytes object, hilo_bytes module,
                                   const char *const *flags);

typedef enum hilo_lto_format {
    HILO_LTO_PLAIN,     /* a file without IR, or one that hilo does not know */
    HILO_LTO_EMBEDDED,  /* an object from hilo_lto_embed */
    HILO_LTO_BITCODE,   /* LLVM bitcode, which has no machine code */
    HILO_LTO_GCC,       /* an object with GCC's IR, which hilo cannot read */
    HILO_LTO_OTHER_ELF, /* an ELF file that is not a relocatable MIPS object, or is cut short */
} hilo_lto_format;

/* Tells what kind of IR a file holds.  This looks only at its headers. */
HILO_API hilo_lto_format hilo_lto_format_of(hilo_bytes file);

/* One link.  It belongs to its context, and owns its files and the objects that it makes. */
typedef struct hilo_lto hilo_lto;

typedef enum hilo_lto_role {
    HILO_LTO_DEFINITION,
    HILO_LTO_WEAK_DEFINITION,
    HILO_LTO_REFERENCE,
    HILO_LTO_WEAK_REFERENCE,
    HILO_LTO_COMMON,
} hilo_lto_role;

typedef enum hilo_lto_resolution {
    HILO_LTO_ELSEWHERE, /* another file's definition prevails, or there is none */
    HILO_LTO_EXPORTED,  /* this definition prevails, and something other than the files that hilo took may use it */
    HILO_LTO_INTERNAL,  /* this definition prevails, and only the files that hilo took can use it */
} hilo_lto_resolution;

/* A global symbol of a file. */
typedef struct hilo_lto_symbol {
    const char *name;
    hilo_lto_role role;
    unsigned visibility;            /* with the values of ELF's STV_ constants */
    uint64_t size;                  /* in bytes, for a common symbol */
    hilo_lto_resolution resolution; /* for the linker to set */
} hilo_lto_symbol;

/* A file that hilo has taken. */
typedef struct hilo_lto_file {
    hilo_lto_symbol *symbols;
    size_t count;
    bool is_linked; /* true at first; the linker clears it for an archive member that it turns out not to need */
} hilo_lto_file;

/* Starts a link for an ABI, which is named as for -mabi, and a byte order.  The flags say how to compile bitcode,
 * whereas an object has flags of its own. */
HILO_API hilo_lto *hilo_lto_create(hilo_context *context, const char *abi, bool big_endian, const char *const *flags);

/* Frees a link before its context does.  Accepts NULL. */
HILO_API void hilo_lto_destroy(hilo_lto *link);

/* Adds a flag to those of every file, such as "-time-passes".  Call it before any file is added. */
HILO_API bool hilo_lto_set(hilo_lto *link, const char *flag);

/* Keeps a symbol global, whatever its resolution. */
HILO_API bool hilo_lto_keep(hilo_lto *link, const char *name);

/* Says that a linker script places the sections whose names fit a shell pattern.  An object that has such a section is
 * left to the linker.  Call it before any file is added. */
HILO_API bool hilo_lto_place(hilo_lto *link, const char *pattern);

/* Says that the linker redirects references to a symbol, as --wrap does, so that hilo must not bind them.  Call it
 * before any file is added. */
HILO_API bool hilo_lto_wrap(hilo_lto *link, const char *name);

/* Offers an input of the link, or an archive member that it needs.  Offer them all, in the linker's order.  `name`
 * stands for the file in messages, and the bytes must stay unchanged until the link is destroyed.  Without
 * `may_merge`, an object is left to the linker even if it has IR.
 *
 * Returns NULL if the linker is to link the file as it is, and also on an error. */
HILO_API hilo_lto_file *hilo_lto_add(hilo_lto *link, const char *name, hilo_bytes file, bool may_merge);

typedef struct hilo_lto_objects {
    const hilo_bytes *items;
    size_t count;
} hilo_lto_objects;

/* Optimises and compiles the files that were taken.  The objects are to be linked in this order, and hilo_report has
 * the warnings.  Call it once. */
HILO_API hilo_lto_objects hilo_lto_compile(hilo_lto *link);

/* Whether a file can still join the link after hilo_lto_compile, as an archive member must if only the new objects
 * need it.  It cannot if it is bitcode, or names a symbol that is no longer global. */
HILO_API bool hilo_lto_admits(hilo_lto *link, hilo_bytes file);

/* Compiles one file of bitcode by itself, with the flags of the link.  This serves linkers that cannot tell hilo
 * their resolutions. */
HILO_API hilo_bytes hilo_lto_compile_alone(hilo_lto *link, const char *name, hilo_bytes bitcode);

#ifdef __cplusplus
}
#endif

#endif
