/* Metadata: the description of the source program that debug information is made from.
 *
 * Nodes name each other by index, with NONE for nothing.  The readers do not check that a reference leads to a node of
 * the right kind, or that chains end; users take a wrong node for an absent one, and bound their walks. */
#ifndef HILO_IR_METADATA_H
#define HILO_IR_METADATA_H

#include "base/vector.h"

typedef enum ir_metadata_kind {
    METADATA_OTHER,
    METADATA_STRING,
    METADATA_TUPLE,
    METADATA_INTEGER,
    METADATA_VALUE, /* any other value, as its reader numbers it */
    METADATA_EXPRESSION,
    /* The rest have an ir_description. */
    METADATA_LOCATION,
    METADATA_FILE,
    METADATA_UNIT,
    METADATA_NAMESPACE,
    METADATA_SUBPROGRAM,
    METADATA_BLOCK,
    METADATA_BLOCK_FILE,
    METADATA_BASIC_TYPE,
    METADATA_DERIVED_TYPE,
    METADATA_COMPOSITE_TYPE,
    METADATA_SUBROUTINE_TYPE,
    METADATA_SUBRANGE,
    METADATA_ENUMERATOR,
    METADATA_TEMPLATE_TYPE,
    METADATA_TEMPLATE_VALUE,
    METADATA_GLOBAL,
    METADATA_PLACED_GLOBAL,
    METADATA_LOCAL,
    METADATA_IMPORT,
    METADATA_KIND_COUNT
} ir_metadata_kind;

enum {
#define DWARF(name, value) name = (value),
#include "ir/dwarf.def"
#undef DWARF
};

/* How far a chain of scopes or types is followed. */
enum { METADATA_DEPTH_LIMIT = 1000 };

/* LLVM's DIFlags. */
enum {
    DEBUG_ACCESS = 3,
    DEBUG_DECLARATION = 1 << 2,
    DEBUG_VIRTUAL = 1 << 5,
    DEBUG_ARTIFICIAL = 1 << 6,
    DEBUG_PROTOTYPED = 1 << 8,
    DEBUG_OBJECT_POINTER = 1 << 10,
    DEBUG_VECTOR = 1 << 11,
    DEBUG_STATIC_MEMBER = 1 << 12,
    DEBUG_BIT_FIELD = 1 << 19,
    DEBUG_NO_RETURN = 1 << 20,
    DEBUG_PASS_BY_VALUE = 1 << 22,
    DEBUG_PASS_BY_REFERENCE = 1 << 23,
    DEBUG_ENUM_CLASS = 1 << 24,
};

/* The `style` of a subprogram, a global and a unit. */
enum { STYLE_VIRTUALITY = 3, STYLE_LOCAL = 1 << 2, STYLE_DEFINITION = 1 << 3, STYLE_MAIN = 1 << 8 };
/* An optimiser sets this in the `style` of a subprogram whose parameters or result it has changed. */
enum { STYLE_CHANGED_SIGNATURE = 1 << 30 };
enum { EMISSION_NONE, EMISSION_FULL, EMISSION_LINES, EMISSION_DIRECTIVES };

/* The fields of every kind of description.  llvm/metadata/descriptions.def says which kind has which. */
typedef struct ir_description {
    union {
        struct {
            uint32_t name;
            union {
                uint32_t linkage_name, directory, enumerations;
            };
            uint32_t scope, file;
            union {
                uint32_t type, retained_types, lower_bound;
            };
            union {
                uint32_t elements, upper_bound;
            };
            union {
                uint32_t templates, imports;
            };
            union {
                uint32_t value, inlined_at, declaration, discriminator, count, variable, entity;
            };
            union {
                uint32_t unit, expression, vtable_holder;
            };
        };
        uint32_t references[9];
    };
    uint32_t tag, line, flags, alignment;
    union {
        uint32_t column, scope_line, encoding, language, argument;
    };
    uint32_t style;
    uint64_t size; /* in bits, like the alignment and offset */
    union {
        uint64_t offset, constant, virtual_index;
    };
} ir_description;

typedef struct ir_metadata {
    ir_metadata_kind kind;
    uint32_t count; /* of characters, items or operations */
    union {
        const char *text; /* without a terminating zero */
        uint32_t *items;
        const uint64_t *operations;
        ir_description *description;
        int64_t number;
    };
} ir_metadata;

typedef VECTOR(ir_metadata) ir_metadata_list;

/* A variable of the module, and its METADATA_PLACED_GLOBAL. */
typedef struct ir_described_symbol {
    uint32_t symbol, description;
} ir_described_symbol;

typedef struct ir_debug_info {
    ir_metadata_list nodes;
    index_vector units; /* none without debug information */
    VECTOR(ir_described_symbol) variables;
    uint32_t dwarf_version; /* or 0 */
} ir_debug_info;

static inline ir_metadata_kind ir_metadata_kind_of(const ir_debug_info *info, uint32_t id)
{
    return id < info->nodes.count ? info->nodes.items[id].kind : METADATA_OTHER;
}

/* The node, if it is of this kind; else an empty one. */
static inline ir_metadata ir_metadata_as(const ir_debug_info *info, uint32_t id, ir_metadata_kind kind)
{
    return ir_metadata_kind_of(info, id) == kind ? info->nodes.items[id] : (ir_metadata){.kind = METADATA_OTHER};
}

/* NULL for a node that has none. */
static inline const ir_description *ir_description_at(const ir_debug_info *info, uint32_t id)
{
    return ir_metadata_kind_of(info, id) >= METADATA_LOCATION ? info->nodes.items[id].description : NULL;
}

/* Steps out of the scopes that only change the file. */
uint32_t ir_enclosing_scope(const ir_debug_info *info, uint32_t scope);
/* Looks through typedefs, qualifiers and members.  NULL for void. */
const ir_description *ir_underlying_type(const ir_debug_info *info, uint32_t type);

typedef enum ir_binding_kind {
    BINDING_UNKNOWN,
    BINDING_VALUE,
    BINDING_CONSTANT,
    BINDING_ADDRESS, /* the value is the variable's address, for all of its life */
    BINDING_STALE,   /* a store to that address was removed, so it holds an older value until it is bound again */
} ir_binding_kind;

/* Says what a variable of the source holds from some point of a function on.  Bindings stand beside the nodes, so
 * they cannot change the code. */
typedef struct ir_binding {
    ir_binding_kind kind;
    uint32_t block, after; /* the point: after this node, or at the start of the block for NONE */
    uint32_t variable, expression, inlined_at;
    union {
        uint32_t value;
        int64_t constant;
    };
} ir_binding;

#endif
