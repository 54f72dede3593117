/* The internal interface of the bitcode reader.  module.c reads the module block and is the place to start.  The other
 * files each read one kind of block or record, and bitstream.h decodes the container format. */
#ifndef HILO_LLVM_BITCODE_BITCODE_H
#define HILO_LLVM_BITCODE_BITCODE_H

#include "llvm/bitcode/bitstream.h"
#include "llvm/metadata/debug_info.h"

enum {
    BLOCK_INFO = 0,
    BLOCK_MODULE = 8,
    BLOCK_ATTRIBUTE_LISTS = 9,
    BLOCK_ATTRIBUTE_GROUPS = 10,
    BLOCK_CONSTANTS = 11,
    BLOCK_FUNCTION = 12,
    BLOCK_IDENTIFICATION = 13,
    BLOCK_METADATA = 15,
    BLOCK_ATTACHMENTS = 16,
    BLOCK_TYPES = 17,
    BLOCK_BUNDLE_TAGS = 21,
    BLOCK_METADATA_KINDS = 22,
    BLOCK_STRINGS = 23,
};

typedef struct bitcode_type {
    type_id type;
    const llvm_signature *signature; /* of a function type */
    bool is_literal;                 /* a structure without a name */
} bitcode_type;

/* A kind of metadata that no global may have. */
typedef struct bitcode_refused_kind {
    uint64_t number;
    llvm_string name;
} bitcode_refused_kind;

/* The attributes of one place: NONE for the function, 0 for its result, then its parameters. */
typedef struct attribute_group {
    uint32_t place, flags;
    ir_passing passing;
    const ir_properties *properties;
} attribute_group;

typedef VECTOR(attribute_group) attribute_groups;

/* The saved record of a constant.  Each function that uses the constant makes its own nodes from this. */
typedef struct bitcode_constant {
    uint32_t code, count;
    type_id type;
    union {
        int64_t integer;
        uint64_t *fields;
        const uint8_t *bytes; /* of a string or sequence, in the target's order */
    };
} bitcode_constant;

typedef VECTOR(bitcode_constant) bitcode_constants;

typedef struct bitcode_global {
    llvm_global global;
    uint32_t initialiser; /* the number of that value, of an alias's target or of a personality; or NONE */
    bitstream_block body;
    llvm_metadata_table metadata; /* of the body, if there is debug information */
} bitcode_global;

typedef struct bitcode_named_metadata {
    llvm_string name;
    ir_metadata tuple;
} bitcode_named_metadata;

/* Values are numbered: first the globals, then the module's constants, then those of the function at hand. */
typedef struct bitcode_module {
    llvm_reader *reader;
    bitstream_file file;
    const char *producer;
    VECTOR(bitcode_type) types;
    attribute_groups groups;
    VECTOR(llvm_attributes) attributes; /* the first list is empty */
    VECTOR(bitcode_global) globals;
    bitcode_constants constants;
    VECTOR(llvm_string) bundle_tags;
    llvm_metadata_table metadata;
    VECTOR(bitcode_named_metadata) named_metadata;
    ir_metadata_list global_attachments;
    uint64_t debug_kind, profile_kind, invariant_kind, alias_kind, range_kind;
    VECTOR(bitcode_refused_kind) refused_kinds;
    bool needs_attachments; /* whatever metadata a function has of its own */
} bitcode_module;

/* Maps bitcode's value numbers to the nodes of the current function.  Each thread reuses one table for all the bodies
 * that it reads, and clears only the entries that were used. */
typedef struct bitcode_values {
    arena *arena;
    index_vector nodes; /* by the value's number; NONE if it has none yet */
    index_vector used;  /* the module's values that have a node */
} bitcode_values;

/* The reader of one body or initialiser. */
typedef struct bitcode_body {
    llvm_builder builder;
    const bitcode_module *module;
    bitcode_values *values;
    bitstream stream;
    uint32_t value_count; /* so far */
    uint32_t value_limit;
    uint32_t first_constant;
    bitcode_constants constants;
    llvm_metadata_table metadata;
    arena *metadata_arena;
    ir_location location;           /* the last one */
    bitstream_block metadata_block; /* until it is needed */
    index_vector instructions;      /* the last node of each, or NONE */
    llvm_string bundle;
} bitcode_body;

static inline uint32_t bitcode_module_value_count(const bitcode_module *module)
{
    return module->globals.count + module->constants.count;
}

/* Refuses the current record, which is in a block of `kind`. */
_Noreturn void bitcode_refuse_record(const bitcode_module *module, const bitstream *stream, const char *kind);

/* types.c */

void bitcode_read_types(bitcode_module *module, bitstream *stream);
void bitcode_read_attribute_groups(bitcode_module *module, bitstream *stream);
void bitcode_read_attribute_lists(bitcode_module *module, bitstream *stream);

static inline const bitcode_type *bitcode_type_at(const bitcode_module *module, const bitstream *stream, uint64_t id)
{
    if (id >= module->types.count)
        bitstream_fail(stream, "a type does not exist");
    return &module->types.items[id];
}

static inline type_id next_type(const bitcode_module *module, bitstream *stream)
{
    return bitcode_type_at(module, stream, next_field(stream))->type;
}

const llvm_signature *next_signature(const bitcode_module *module, bitstream *stream);
const llvm_attributes *bitcode_attributes_at(const bitcode_module *module, const bitstream *stream, uint64_t id);

/* An alignment in bytes, or 0. */
static inline uint64_t decode_alignment(uint64_t field)
{
    return field ? BIT(MIN(field - 1, 63)) : 0;
}

/* Steps over a range of integers of `width` bits. */
void bitcode_skip_range(bitstream *stream, uint64_t width);

/* constants.c */

void bitcode_read_constants(const bitcode_module *module, bitstream *stream, bitcode_constants *constants);
void bitcode_begin(bitcode_body *body, const bitcode_module *module, bitcode_values *values, arena *scratch,
                   const llvm_global *global);
/* The record of a value that is a constant, or NULL. */
const bitcode_constant *bitcode_constant_at(const bitcode_body *body, uint64_t id);
/* Whether a constant, which may be NULL, is a number whose bits fit in `value`. */
bool bitcode_number_of(const bitcode_constant *constant, int64_t *value);
/* The node of a global or constant. */
ir_value bitcode_constant_value(bitcode_body *body, uint64_t id);
/* The same, but it may be an intrinsic or inline assembly. */
ir_value bitcode_callee(bitcode_body *body, uint32_t id);
/* A binary operation by its number and flags in bitcode. */
ir_value bitcode_binary(llvm_builder *builder, uint64_t code, ir_value left, ir_value right, uint64_t flags);
uint8_t bitcode_float_flags(uint64_t flags);

/* metadata.c */

void bitcode_read_metadata_kinds(bitcode_module *module, bitstream *stream);
void bitcode_read_module_metadata(bitcode_module *module, bitstream *stream);
/* Once the constants are known, finds the integers among the module's metadata. */
void bitcode_resolve_module_metadata(bitcode_module *module);
/* Reads the function's own metadata, if that is still to do. */
void bitcode_need_metadata(bitcode_body *body);
void bitcode_read_attachments(bitcode_body *body, bitstream_block block);

/* bindings.c */

/* These read the current record, and do nothing without debug information. */
void bitcode_read_location(bitcode_body *body);
void bitcode_read_binding(bitcode_body *body, ir_binding_kind kind, bool has_plain_value);
/* The record is a call of a debug intrinsic, read up to its arguments. */
void bitcode_read_binding_call(bitcode_body *body, const llvm_global *callee);
/* At the end of the body, turns the bindings' numbers of values into nodes and constants. */
void bitcode_resolve_bindings(bitcode_body *body);

/* function.c */

void bitcode_read_body(const bitcode_module *module, bitcode_values *values, worker *worker, bitcode_global *function);

#endif
