/* A module: symbols, with their data and function bodies.
 *
 * A module is read whole before any of it is compiled, so that code may rely on facts about all callers and callees.
 * Nothing changes it while threads compile. */
#ifndef HILO_IR_MODULE_H
#define HILO_IR_MODULE_H

#include "base/buffer.h"
#include "ir/function.h"
#include "target/target.h"

typedef enum ir_symbol_kind { IR_FUNCTION, IR_VARIABLE, IR_ALIAS, IR_INDIRECT_FUNCTION } ir_symbol_kind;

typedef enum ir_linkage {
    LINKAGE_EXTERNAL, /* available_externally too, as a declaration */
    LINKAGE_INTERNAL,
    LINKAGE_PRIVATE, /* internal, and left out of the symbol table */
    LINKAGE_WEAK,    /* linkonce, the ODR kinds and extern_weak too */
    LINKAGE_COMMON,
} ir_linkage;

/* In the order of ELF. */
typedef enum ir_visibility { VISIBILITY_DEFAULT, VISIBILITY_HIDDEN = 2, VISIBILITY_PROTECTED } ir_visibility;

typedef enum ir_tls_model {
    TLS_NONE,
    TLS_GENERAL_DYNAMIC,
    TLS_LOCAL_DYNAMIC,
    TLS_INITIAL_EXEC,
    TLS_LOCAL_EXEC
} ir_tls_model;

/* A symbol, or a block of it if it is a function. */
typedef struct ir_place {
    uint32_t symbol; /* NONE for no place */
    uint32_t block;  /* NONE for the symbol itself */
} ir_place;

/* A field of data that holds `place - base + addend`.  Its bytes in the data are zero. */
typedef struct ir_reference {
    uint64_t offset;
    int64_t addend;
    ir_place place, base;
    uint32_t size;
} ir_reference;

/* A variable's first value, in the target's byte order. */
typedef struct ir_data {
    const uint8_t *bytes;
    uint64_t length;                 /* all bytes past these, up to the symbol's size, are zero */
    VECTOR(ir_reference) references; /* by rising offset */
    uint32_t string_unit;            /* the size of a character if this is one string ended by its only zero, else 0 */
} ir_data;

typedef struct ir_property {
    const char *key, *value;
} ir_property;

/* A function's string attributes, such as "target-cpu".  Functions with equal ones share one list. */
typedef struct ir_properties {
    VECTOR(ir_property) list;
} ir_properties;

/* The distinct lists of a module.  Later stages take functions with one list to have one target, and compare the lists
 * by address. */
typedef struct ir_property_pool {
    name_map numbers;
    VECTOR(const ir_properties *) lists;
    buffer key; /* of the last search */
} ir_property_pool;

/* The pool's list with these properties, which is added if it is new.  Gives NULL for an empty one. */
const ir_properties *ir_share_properties(ir_property_pool *pool, arena *arena, const ir_properties *properties);

typedef struct ir_symbol {
    const char *name; /* unique and not empty; without a \01 marker, and without the prefix of a private name */
    uint8_t kind;     /* an ir_symbol_kind */
    uint8_t linkage;
    uint8_t visibility;
    uint8_t tls_model;
    bool is_defined;
    bool is_available;   /* not defined, but its `function` or `data` is a copy of the definition, for the optimiser */
    bool is_odr;         /* if weak, any definition that replaces it means the same */
    bool is_discardable; /* if weak, it need not be emitted unless the module uses it */
    bool is_confined;    /* a variable that the optimiser has found to be accessed only by its name */
    bool is_never_written; /* a confined one that no code writes */
    bool is_opaque;        /* a function whose callers must assume nothing of its body: GCC's attribute noipa */
    bool is_dso_local;
    bool is_constant;
    bool is_unnamed_address;
    bool is_retained;      /* in llvm.used or llvm.compiler.used */
    bool survives_linking; /* in llvm.used, so --gc-sections must keep it too */
    bool starts_on_word;   /* this definition does, though one that replaces it may have only `alignment` */
    uint16_t intrinsic;    /* for the name of one of LLVM's intrinsics, what ir_intrinsic_find gives; else 0 */
    uint32_t alignment;    /* in bytes: a variable's stated one or its type's; a function's stated one or 0 */
    uint32_t comdat;       /* or NONE */
    uint32_t rank;         /* its position among the definitions of the source, from 1; or 0 if that is unknown */
    uint32_t head_size;    /* of a variable that may end in a flexible array: its size without that; else 0 */
    const char *section;
    uint64_t size; /* of a variable or alias; 0 if unknown */

    uint32_t attributes;             /* of a function: a set of ir_attribute */
    uint32_t personality;            /* of a function: a symbol, or NONE */
    const ir_properties *properties; /* of a function, or NULL */
    union {
        ir_function *function; /* if defined */
        ir_data *data;         /* if defined */
        struct {               /* an alias, or the resolver of an indirect function: never itself an alias */
            uint32_t target;
            int64_t target_offset;
        };
    };
} ir_symbol;

typedef struct ir_comdat {
    const char *name;
    bool deduplicates;
} ir_comdat;

/* An entry of llvm.global_ctors or llvm.global_dtors. */
typedef struct ir_initialiser {
    uint32_t priority, function;
    uint32_t key; /* the symbol whose comdat it shares, or NONE */
} ir_initialiser;

/* A node in the tree of type-based alias information.  Two accesses may touch the same memory only if the tag of one
 * lies above that of the other, or if they have no tag above them in common but tag 0, which promises nothing. */
typedef struct ir_alias_tag {
    const char *name; /* with the offset, it tells the children of one parent apart, also across modules */
    uint64_t offset;
    uint32_t parent; /* has a lower number */
    uint32_t depth;
} ir_alias_tag;

/* clang folds constants as if NaNs had the encoding of IEEE 754-2008, in which the top bit of the fraction marks a
 * quiet one.  In the legacy encoding it marks a signalling one.  This says which constants are taken for such results.
 */
typedef enum ir_nan_repair {
    REPAIR_NO_NANS,
    REPAIR_CONVERTED_NANS, /* C's NAN, converted to another type; LLVM's optimiser may have made others from bits */
    REPAIR_FOLDED_NANS,    /* also the result of an invalid operation, such as 0.0 / 0.0 */
} ir_nan_repair;

/* The name of the tag whose children stand for disjoint regions of memory, not for types.  A region may have one child
 * in turn, for the accesses that the builder's client has called exclusive. */
#define IR_REGIONS_ROOT "hilo.regions"

typedef struct ir_module {
    arena *arena;
    const char *file_name;                                     /* the input, for messages */
    const char *source_name, *triple, *data_layout, *assembly; /* "" if absent */
    const char *target_abi;                                    /* the module flag, or "" */
    const char *guard_name;         /* of the stack protector's secret, if a module flag gives one */
    VECTOR(const char *) producers; /* llvm.ident */
    const char *command_line;       /* llvm.commandline, or NULL */
    const char *global_registers;   /* the names of those that hold variables, each with a comma after it; or NULL */
    bool is_from_clang;
    bool is_raw; /* it is as the front end wrote it: LLVM's optimiser has not run */
    uint32_t pic_level, pie_level;
    uint32_t pointer_size, word_size;
    bool big_endian;
    bool is_for_optimiser; /* readers then also keep alias tags and available definitions */
    uint8_t nan_repair;    /* an ir_nan_repair, for the readers */
    bool is_interposable;  /* the loader may replace a definition that is not dso_local by a different one */

    type_table types;
    VECTOR(ir_symbol) symbols; /* without LLVM's own variables, such as llvm.used */
    name_map names;
    VECTOR(ir_comdat) comdats;
    VECTOR(ir_initialiser) constructors, destructors;
    VECTOR(ir_alias_tag) alias_tags; /* empty, or starting with tag 0 */
    name_map alias_tag_numbers;
    ir_debug_info debug;
} ir_module;

static inline ir_symbol *ir_symbol_at(const ir_module *module, uint32_t symbol)
{
    return &module->symbols.items[symbol];
}

static inline bool ir_is_local(const ir_symbol *symbol)
{
    return symbol->linkage == LINKAGE_INTERNAL || symbol->linkage == LINKAGE_PRIVATE;
}

/* Whether the symbol has a `function` or `data`. */
static inline bool ir_has_contents(const ir_symbol *symbol)
{
    return (symbol->is_defined || symbol->is_available) && (symbol->kind == IR_FUNCTION || symbol->kind == IR_VARIABLE);
}

/* The alignment that a variable's definition gets. */
static inline uint32_t ir_placed_alignment(const ir_module *module, const ir_symbol *variable)
{
    return MAX(variable->alignment, variable->starts_on_word ? module->word_size : 1);
}

/* Whether a running program may have to unwind through the function. */
static inline bool ir_needs_unwinding(const ir_symbol *function)
{
    return !(function->attributes & IR_NO_UNWIND) || (function->attributes & IR_UNWIND_TABLE) ||
           function->personality != NONE;
}

/* The symbol of this name, which must outlive the module.  A new one is an external declaration of that kind. */
uint32_t ir_declare(ir_module *module, const char *name, ir_symbol_kind kind);

/* Finds or adds a child of an alias tag.  This is for one thread. */
uint32_t ir_alias_tag_of(ir_module *module, uint32_t parent, const char *name, size_t length, uint64_t offset);

/* The value of a function's string attribute, or NULL. */
const char *ir_property_of(const ir_symbol *symbol, const char *key);

/* The value of a function's string attribute as a decimal number, or `otherwise` if it has no such attribute. */
uint64_t ir_number_property(const ir_symbol *symbol, const char *key, uint64_t otherwise);

/* Whether a function has the string attribute, with the value "true". */
static inline bool ir_has_true_property(const ir_symbol *symbol, const char *key)
{
    const char *value = ir_property_of(symbol, key);
    return value && strcmp(value, "true") == 0;
}

/* Fails with "FILE: error: in function 'NAME': ...". */
_Noreturn void ir_refuse(guard *guard, const ir_module *module, uint32_t symbol, const char *format, ...)
    PRINTF_LIKE(4);

#endif
