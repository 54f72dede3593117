/* The internal interface of the reader of textual IR, which is a recursive-descent parser.  module.c is the place to
 * start. */
#ifndef HILO_LLVM_TEXT_TEXT_H
#define HILO_LLVM_TEXT_TEXT_H

#include "llvm/attributes.h"
#include "llvm/metadata/debug_info.h"
#include "llvm/text/lexer.h"

typedef enum keyword_class {
    KEYWORD_NONE,
    KEYWORD_TYPE,
    KEYWORD_BINARY,
    KEYWORD_CAST,
    KEYWORD_EXPRESSION,
    KEYWORD_INSTRUCTION,
    KEYWORD_TAIL,
    KEYWORD_FLAG,
    KEYWORD_FLOAT_FLAG,
    KEYWORD_ORDERING,
    KEYWORD_LINKAGE,
    KEYWORD_VISIBILITY,
    KEYWORD_TLS_MODEL,
    KEYWORD_CONVENTION,
    KEYWORD_ATTRIBUTE,
    KEYWORD_DEBUG,
} keyword_class;

typedef struct text_keyword {
    keyword_class class;
    uint32_t value;
} text_keyword;

/* Names and numbers of one sort, such as globals, with the index of each. */
typedef struct text_names {
    name_map named, numbered;
} text_names;

typedef struct text_named_type {
    const char *definition;
    type_id type;
    enum { TYPE_UNREAD, TYPE_BEING_READ, TYPE_READ } state;
} text_named_type;

typedef struct text_local {
    uint32_t value; /* a node, the number of a block, or NONE */
    bool is_defined, is_label;
    const char *first_use;
} text_local;

/* The values and labels of a function. */
typedef struct text_locals {
    VECTOR(text_local) list;
    text_names names;
    index_vector small_numbers;
    uint64_t small_limit; /* numbers from here up are among the names */
    uint64_t next_number;
} text_locals;

typedef struct text_global {
    llvm_global global;
    const char *start;       /* of its statement */
    const char *initialiser; /* where that, an alias's target or a personality is written; or NULL */
    const char *parameters, *body, *end;
    uint32_t subprogram;
    text_locals *locals; /* kept if the module takes the addresses of blocks */
} text_global;

/* A blockaddress, whose label is looked up when all functions have been read. */
typedef struct text_block_request {
    uint32_t function;
    text_token label;
} text_block_request;

typedef struct text_named_metadata {
    llvm_string name;
    ir_metadata tuple;
} text_named_metadata;

typedef struct text_reader {
    text_lexer lexer;
    llvm_reader *reader;
    arena *arena, *scratch;
    name_map keywords;
    unsigned depth;

    text_names type_names, global_names, comdat_names, group_names, metadata_names;
    VECTOR(text_named_type) types;
    bool is_defining_type, is_probing_type;
    index_vector members; /* a stack of types */
    VECTOR(text_global) globals;
    name_map implicit_symbols; /* undeclared intrinsics, by name and type */
    VECTOR(llvm_comdat) comdats;
    VECTOR(llvm_attributes) groups;
    llvm_metadata_table metadata;
    VECTOR(const char *) undefined_metadata; /* by node: where it was first named, until it is defined */
    VECTOR(text_named_metadata) named_metadata;
    VECTOR(text_block_request) block_requests;
    bool keeps_locals;

    llvm_builder builder;
    text_locals *locals; /* NULL outside a body */
    const char *instruction;
} text_reader;

/* names.c */

void text_load_keywords(text_reader *text);
/* What the current token is, if it is a word. */
text_keyword text_keyword_here(const text_reader *text);
bool text_accept_keyword(text_reader *text, keyword_class class, uint32_t *value);

/* The index for a name, which is NONE if it is new. */
uint32_t *text_name_slot(text_names *names, arena *arena, const text_token *name);
/* Gives a new name its index. */
void text_define_name(text_reader *text, text_names *names, const text_token *name, uint32_t index);
/* Reads a name of this kind of token that has been defined. */
uint32_t text_expect_name(text_reader *text, text_names *names, int kind);
_Noreturn void text_fail_at(text_reader *text, const text_token *name, const char *cause);

/* Counts the nesting of types and metadata; the caller decrements `depth`. */
void text_descend(text_reader *text);

uint32_t text_local_index(text_reader *text, text_locals *locals, const text_token *name);
ir_value text_use_local(text_reader *text, type_id type, bool is_for_phi);
/* Reads %name.  Until the body ends, a block goes by the index of its label among the locals. */
uint32_t text_use_label(text_reader *text);
/* A NULL name stands for the next number. */
void text_define_local(text_reader *text, const text_token *name, uint32_t value, bool is_label);

/* types.c */

bool text_accept_integer_type(text_reader *text, type_id *type);
type_id text_type(text_reader *text);
type_id text_value_type(text_reader *text);
/* A type, and its signature if it is a function's, else one with a `count` of NONE. */
type_id text_type_or_signature(text_reader *text, llvm_signature *signature);
/* Reads addrspace(N) if it is there, and gives whether it is not 0. */
bool text_address_space(text_reader *text);

/* attributes.c */

/* Each reads as many attributes as there are. */
ir_passing text_parameter_attributes(text_reader *text);
void text_function_attributes(text_reader *text, llvm_attributes *attributes, uint64_t *alignment);
/* The calling convention and the attributes of the result. */
void text_result_attributes(text_reader *text, llvm_attributes *attributes);

/* numbers.c */

/* Reads a number of an integer or floating-point type. */
ir_value text_number(text_reader *text, type_id type);
/* Reads a number, true or false if that is here and fits, without making a node. */
bool text_accept_small_number(text_reader *text, type_id type, int64_t *value);

/* values.c */

ir_value text_value(text_reader *text, type_id type);
ir_value text_typed_value(text_reader *text);
uint8_t text_flags(text_reader *text, keyword_class class);
/* Reads an operation that a constant may use too, from its keyword on. */
ir_value text_expression(text_reader *text, text_keyword keyword);
/* Takes a comma, unless it comes before an attachment of metadata. */
bool text_accept_operand_comma(text_reader *text);

/* metadata.c */

/* Reads a node or a reference to one.  Null is NONE. */
uint32_t text_metadata(text_reader *text);
void text_define_metadata(text_reader *text, const text_token *name);
void text_check_metadata(text_reader *text);
/* Reads an operand of a debug record or intrinsic into the binding.  Gives its node, or NONE if it is a value. */
uint32_t text_binding_operand(text_reader *text, ir_binding *binding, ir_binding *home, uint32_t index);

/* calls.c */

/* Reads a call, invoke or callbr after its keyword.  Gives NONE if it leaves no node. */
ir_value text_call(text_reader *text, ir_op op, uint32_t tail);

/* instructions.c */

/* These read `label %name`, and a list of those in square brackets, onto the builder's operands. */
void text_push_label(text_reader *text);
void text_push_labels(text_reader *text);
/* Gives the instruction's value, or NONE or a void node. */
ir_value text_instruction(text_reader *text);

/* function.c */

void text_read_body(text_reader *text, text_global *function);

/* globals.c */

/* Reads a global's statement but for its initialiser or body, and declares it. */
void text_read_header(text_reader *text, text_global *entry);

/* module.c */

#endif
