/* The state of a module that is being read, and the functions with which the readers of bitcode and of text both
 * declare its types and globals. */
#ifndef HILO_LLVM_READER_H
#define HILO_LLVM_READER_H

#include <stdatomic.h>

#include "llvm/llvm.h"

/* How deep constants, types and metadata may be nested. */
enum { LLVM_NESTING_LIMIT = 1000 };

/* Where a reader is, for messages.  Each thread has its own. */
typedef struct llvm_site {
    guard *guard;
    const ir_module *module;
    const char *text, *at; /* NULL for bitcode */
    const char *name;      /* of the global being read, or NULL */
    bool is_function;
} llvm_site;

_Noreturn void llvm_fail(const llvm_site *site, const char *format, ...) PRINTF_LIKE(2);

/* Bytes of the input, without a terminating zero. */
typedef struct llvm_string {
    const char *text;
    size_t length;
} llvm_string;

static inline bool llvm_string_is(llvm_string string, const char *text)
{
    return string.length == strlen(text) && memcmp(string.text, text, string.length) == 0;
}

static inline llvm_string llvm_string_of(const char *text)
{
    return (llvm_string){text, strlen(text)};
}

/* The arguments of "%.*s", cut to a length that suits a message. */
#define LLVM_QUOTED(string) (int)MIN((string).length, 200), (string).text

/* A copy with a terminating zero.  Fails if there is one within. */
const char *llvm_c_string(const llvm_site *site, arena *arena, llvm_string string);

/* LLVM's types that hilo's IR cannot represent.  They are of KIND_VOID, and so is an aggregate that contains one.  A
 * module may mention them, and is refused only if it needs their values or their layout. */
enum {
    LLVM_LABEL = 1,
    LLVM_METADATA,
    LLVM_FUNCTION,
    LLVM_OPAQUE,
    LLVM_TOKEN,
    LLVM_FOREIGN,
    LLVM_ADDRESS_SPACE,
    LLVM_SCALABLE,
    LLVM_TOO_WIDE,
    LLVM_TOO_LARGE,
};

_Noreturn void llvm_refuse_type(const llvm_site *site, type_id type);

/* Returns the type, or fails if no value can have it. */
static inline type_id llvm_value_type(const llvm_site *site, type_id type)
{
    if (type_kind_of(type) == KIND_VOID)
        llvm_refuse_type(site, type);
    return type;
}

typedef struct llvm_signature {
    type_id result;
    uint32_t count;
    bool is_variadic;
    const type_id *parameters;
} llvm_signature;

/* The attributes of a function, a call or a variable. */
typedef struct llvm_attributes {
    uint32_t flags; /* a set of ir_attribute */
    const ir_properties *properties;
    ir_passing result;
    VECTOR(ir_passing) parameters; /* those past the end have none */
} llvm_attributes;

typedef struct llvm_comdat {
    llvm_string name;
    bool deduplicates;
    uint32_t index; /* in the module, or NONE before its first use */
} llvm_comdat;

/* What a global is for.  Only the first kind becomes a symbol. */
typedef enum llvm_role {
    ROLE_SYMBOL,
    ROLE_USED,          /* lists what the linker must keep too */
    ROLE_COMPILER_USED, /* lists what the object must have */
    ROLE_CONSTRUCTORS,
    ROLE_DESTRUCTORS,
    ROLE_ANNOTATIONS,
} llvm_role;

/* A global as the input states it. */
typedef struct llvm_global {
    llvm_string name;
    ir_symbol facts; /* all but the name, size, comdat and attributes */
    bool is_available_externally, is_appending;
    type_id type;          /* of a variable or alias */
    bool has_literal_type; /* a structure without a name */
    const llvm_signature *signature;
    uint64_t convention;
    const llvm_attributes *attributes;
    llvm_comdat *comdat;

    /* Set by llvm_declare, which also clears `facts.is_defined` if the definition is of no use. */
    llvm_role role;
    uint32_t symbol;
    bool is_mistyped; /* an intrinsic, which LLVM's upgrades may leave behind, and which must not be called */
} llvm_global;

/* An entry of llvm.global.annotations: the symbols of what is annotated, and of the string. */
typedef struct llvm_annotation {
    uint32_t symbol, text;
} llvm_annotation;

typedef struct llvm_reader {
    llvm_site site;
    arena *arena;
    thread_pool *pool;
    ir_module *module;
    llvm_target_chooser *choose;
    void *choose_data;

    type_id pointer;
    type_id swap_results[5];                        /* {i8, i1} to {i128, i1}: threads cannot add types */
    type_id float_pair, spread_pair, spread_result; /* for clang/coercions.c; TYPE_VOID with 32-bit registers */
    VECTOR(llvm_global *) declarations;             /* by symbol */
    ir_property_pool properties;
    VECTOR(llvm_annotation) annotations;
    index_vector known_alias_tags; /* by the number of the metadata, or NONE */
    bool has_units; /* even ones that only say where the functions are, and ask for no debug information */
    uint32_t unnamed_count;
    uint64_t data_size, data_steps; /* of the initialisers so far */
    atomic_bool has_block_addresses;
} llvm_reader;

/* Settles the target, after which types can be made. */
void llvm_choose_target(llvm_reader *reader);

type_id llvm_integer_type(const llvm_site *site, uint64_t width);
type_id llvm_vector_type(const llvm_site *site, type_id lane, uint64_t count);
type_id llvm_array_type(llvm_reader *reader, type_id element, uint64_t count);
type_id llvm_structure_type(llvm_reader *reader, const type_id *members, uint32_t count, bool packed);

/* The logarithm of an alignment in bytes. */
uint8_t llvm_alignment(const llvm_site *site, uint64_t bytes);

/* Fails for a calling convention, given by its number, that cannot be treated as C's. */
void llvm_check_convention(const llvm_site *site, uint64_t convention);

/* Whether an intrinsic may be declared with this type.  Those of MIPS are checked where they are lowered. */
bool llvm_fits_intrinsic(const llvm_reader *reader, const llvm_signature *signature, uint32_t intrinsic);

/* Makes the symbol of a global, which must stay where it is. */
void llvm_declare(llvm_reader *reader, llvm_global *global);

/* Gives functions the attributes that annotations ask for, and drops the strings of all. */
void llvm_apply_annotations(llvm_reader *reader);

/* placement.c: sets the alignment of a variable before its initialiser is read, and settles the rest afterwards. */
void llvm_align_variable(const ir_module *module, type_id type, ir_symbol *variable);
void llvm_place_symbols(llvm_reader *reader);

/* Makes each trap a call of the function that the attribute trap-func-name gives, if the module has one. */
void llvm_redirect_traps(llvm_reader *reader);

/* Applies annotations, resolves aliases of aliases, and checks the addresses of blocks. */
void llvm_finish_module(llvm_reader *reader);

void llvm_read_bitcode(llvm_reader *reader, hilo_bytes input);
void llvm_read_text(llvm_reader *reader, hilo_bytes input);

#endif
