/* The state of a link, and the steps of link-time optimisation.
 *
 * Files whose flags, target and front end agree form a group.  Each group is merged into one module, which is optimised
 * and compiled like any other.  To one group, another is just a set of objects, so every function is compiled with the
 * flags and the calling convention of its own file.  Only the removal of dead symbols looks across groups. */
#ifndef HILO_LTO_LINK_H
#define HILO_LTO_LINK_H

#include "base/thread_pool.h"
#include "driver/options.h"
#include "lto/elf.h"

/* How much of a file's symbol the merged module needs. */
typedef enum lto_need { NEED_NOTHING, NEED_NAME, NEED_DEFINITION } lto_need;

typedef struct lto_file {
    hilo_lto_file listing;
    ir_module *module; /* NULL for bitcode that could not be merged with other files */
    hilo_bytes object; /* in that case, its machine code */
    uint32_t group;
    uint32_t *globals; /* by symbol: its number among the link's globals, or NONE for a local one */
    uint8_t *needs;    /* by symbol: an lto_need */
} lto_file;

typedef VECTOR(lto_file *) lto_files;

#define FOR_EACH_FILE(file, files)                                                                                     \
    for (lto_file **file##_at = (files).items, *file;                                                                  \
         file##_at && file##_at < (files).items + (files).count && ((file) = *file##_at); file##_at++)

typedef struct lto_group {
    const hilo_options *options;
    lto_files files; /* those that are linked, once lto_resolve has run */
    size_t input_size;
} lto_group;

/* What the link knows of one global name. */
typedef struct lto_global {
    lto_file *owner;  /* the merged file whose definition prevails, or NULL */
    uint32_t symbol;  /* in that file */
    bool is_defined;  /* the linker knows a definition, though perhaps not in a merged file */
    bool is_exported; /* something outside the owner's group may use it */
    bool is_wrapped;
    uint32_t copied_for; /* the last group that took a copy of a definition that does not prevail, or NONE */
} lto_global;

typedef VECTOR(const char *) lto_flags;

struct hilo_lto {
    hilo_context *context;
    arena arena;
    thread_pool *pool; /* reads the files, and owns their functions */
    lto_flags bitcode_flags, added_flags;
    const abi_info *abi;
    bool big_endian;

    lto_files files;
    VECTOR(lto_group) groups;
    name_map group_numbers;
    VECTOR(lto_global) globals;
    name_map global_numbers;
    VECTOR(const char *) placed_sections; /* patterns */
    name_map section_groups;              /* for each section whose order matters, the group that may still add to it */

    bool is_compiled;
    VECTOR(hilo_bytes) objects;
    buffer report;
};

static inline bool lto_is_definition(const hilo_lto_symbol *symbol)
{
    return symbol->role != HILO_LTO_REFERENCE && symbol->role != HILO_LTO_WEAK_REFERENCE;
}

/* link.c */
/* Finds or adds a global.  The name must outlive the link. */
uint32_t lto_global_number(hilo_lto *link, const char *name, size_t length);
/* Returns NULL for a name that the link does not know.  The pointer lasts until a global is added. */
lto_global *lto_find_global(const hilo_lto *link, const char *name);
void lto_keep(hilo_lto *link, const char *name, size_t length);
/* Parses a file's flags and then the added ones. */
const hilo_options *lto_parse_flags(hilo_lto *link, lto_flags flags);
/* Adds the report of a compilation that has just ended to the link's, or passes on its failure. */
void lto_finish_job(hilo_lto *link);

/* files.c */
hilo_lto_format lto_format_of(hilo_bytes file);
/* Returns NULL if the linker is to link the file as it is. */
lto_file *lto_add_file(hilo_lto *link, const char *name, hilo_bytes bytes, bool may_merge);
hilo_bytes lto_compile_alone(hilo_lto *link, const char *name, hilo_bytes bitcode);

/* assembly.c */
/* Whether the assembly in a module means the same when the module is merged with others, in another folder. */
bool lto_can_move_assembly(const ir_module *module);
/* Keeps every name that occurs in the module's assembly. */
void lto_keep_assembly_names(hilo_lto *link, const ir_module *module);

/* resolve.c */
/* Applies the linker's resolutions, and finds what each group needs of each of its files. */
void lto_resolve(hilo_lto *link);
/* False for the constructor or destructor of a variable whose definition in another file prevails. */
bool lto_runs_initialiser(const hilo_lto *link, const lto_file *file, const ir_initialiser *entry);

/* merge.c */
ir_module *lto_merge(arena *arena, const hilo_lto *link, const lto_group *group);

/* cut.c */
typedef struct lto_cut {
    uint32_t count;
    uint32_t *pieces; /* by symbol */
} lto_cut;

/* Divides a module into pieces that each fit one GOT, and makes global what more than one of them names.  `serial`
 * tells those new globals from the ones of other modules. */
lto_cut lto_plan_cut(ir_module *module, const target *target, uint32_t serial);
ir_module *lto_cut_piece(arena *arena, const ir_module *module, lto_cut cut, uint32_t piece);

/* compile.c */
/* Compiles one file's module by itself. */
hilo_bytes lto_compile_module(hilo_lto *link, const hilo_options *options, ir_module *module, size_t input_size);
/* Fills the link's list of objects. */
void lto_compile(hilo_lto *link);

#endif
