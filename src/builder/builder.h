/* The structures behind the builder's handles.  The builder makes the same ir_module as the readers of LLVM IR do.
 *
 * Every public function starts with ENTER or ENTER_MODULE, which sets the place that an error jumps to.  Public
 * functions therefore never call each other.  Misuse is reported with builder_fail, which does not return. */
#ifndef HILO_BUILDER_BUILDER_H
#define HILO_BUILDER_BUILDER_H

#include <hilo/builder.h>

#include "driver/context.h"
#include "driver/job.h"
#include "ir/edit/ssa.h"
#include "ir/intrinsic.h"
#include "jit/link.h"

/* Each is one bit, so that a check can name those that it accepts. */
typedef enum type_class {
    IS_VOID = 1 << 0,
    IS_BOOL = 1 << 1,
    IS_INTEGER = 1 << 2, /* pointers too */
    IS_FLOAT = 1 << 3,
    IS_INTEGER_VECTOR = 1 << 4,
    IS_FLOAT_VECTOR = 1 << 5,
    IS_ARRAY = 1 << 6,
    IS_STRUCT = 1 << 7,
    IS_UNION = 1 << 8,
    IS_SIGNATURE = 1 << 9,

    ANY_SCALAR = IS_BOOL | IS_INTEGER | IS_FLOAT,
    ANY_VECTOR = IS_INTEGER_VECTOR | IS_FLOAT_VECTOR,
    ANY_INTEGERS = IS_INTEGER | IS_INTEGER_VECTOR,
    ANY_FLOATS = IS_FLOAT | IS_FLOAT_VECTOR,
    ANY_VALUE = ANY_SCALAR | ANY_VECTOR,
    ANY_RECORD = IS_STRUCT | IS_UNION,
    ANY_OBJECT = ANY_VALUE | ANY_RECORD | IS_ARRAY,
} type_class;

typedef struct builder_type {
    const char *name;
    type_class class;
    bool is_signed, is_variadic;
    type_id ir; /* of a value */
    uint32_t size, alignment;
    hilo_type inner; /* the lane, element or result */
    uint32_t count;  /* of lanes, elements, members or parameters */
    const hilo_type *members;
    const uint32_t *offsets;
} builder_type;

struct hilo_module {
    hilo_context *context;
    arena arena;
    hilo_options options;
    target target;
    ir_module ir;
    bool is_closed;
    bool is_incomplete; /* a call on it has failed or was skipped */

    VECTOR(builder_type) types; /* by hilo_type */
    name_map known_types;
    VECTOR(hilo_function *) functions;
    index_vector signatures; /* by symbol: the type that it is defined or first called with, or 0 */
    jit_hooks hooks;

    hilo_module *helpers; /* or NULL */
    bool is_helper;       /* it serves other modules as their helpers, so its types are final */
    /* The modules that use the same helpers form a list, in which `user_link` is what points to this one. */
    hilo_module *first_user, *next_user, **user_link;
};

typedef struct builder_variable {
    hilo_type type;
    uint32_t reg; /* if it is pinned; else NONE */
    /* Its value at the end of the last block that used it. */
    uint32_t known_block;
    ir_value known_value;
} builder_variable;

struct hilo_function {
    hilo_module *module;
    uint32_t serial; /* the upper half of its handles */
    hilo_type signature;
    ir_function ir;
    uint32_t block;
    uint32_t location;  /* of the nodes that are added next */
    index_vector types; /* by value: its hilo_type; 0 or absent if the client never saw it */
    hilo_value *parameters;
    ir_value result_address; /* or NONE */
    VECTOR(builder_variable) variables;
    ssa_events events;

    index_vector cold_blocks;
    index_vector labels;         /* the blocks whose address is taken; one may come several times */
    index_vector indirect_jumps; /* the blocks that end with one */
    uint32_t destination;        /* the variable that holds where those go, if there are any */
};

/* Block 0 holds the parameters and locals, and is ended last.  The client starts in this one. */
enum { FIRST_BLOCK = 1 };

/* The boundary of a public function, which returns the last argument if it fails.  A module that has missed a call must
 * never be compiled, even once the error has been cleared. */
#define ENTER_MODULE(module, ...)                                                                                      \
    hilo_module *const entered_module = (module);                                                                      \
    CONTEXT_ENTER_OR(entered_module ? entered_module->context : NULL, builder_abandon(entered_module);                 \
                     return __VA_ARGS__);                                                                              \
    builder_require_complete(entered_module)
#define ENTER(function, ...) ENTER_MODULE((function) ? (function)->module : NULL, __VA_ARGS__)
#define NO_VALUE ((hilo_value){0})

/* module.c */
/* `function` may be NULL. */
_Noreturn void builder_fail(const hilo_module *module, const hilo_function *function, const char *format, ...)
    PRINTF_LIKE(3);
#define REFUSE(function, ...) builder_fail((function)->module, (function), __VA_ARGS__)
/* Marks a module, which may be NULL, as incomplete. */
void builder_abandon(hilo_module *module);

static inline void builder_require_complete(const hilo_module *module)
{
    if (module->is_incomplete)
        builder_fail(module, NULL, "the module is incomplete, since a call on it failed or its helpers were destroyed");
}

void builder_require_open(const hilo_module *module);
uint32_t builder_symbol(hilo_module *module, const char *name);
/* One that the builder makes up, under a name that clients cannot use. */
uint32_t builder_own_symbol(hilo_module *module, const char *name);
uint32_t builder_define(hilo_module *module, const char *name, ir_symbol_kind kind, unsigned flags);
/* Finishes every function, the first time. */
void builder_close(hilo_module *module, arena *scratch);
/* Closes the module, and returns the IR that a job is to compile. */
ir_module *builder_start_job(hilo_module *module, compile_job *job);
/* The size of a module, in the measure of job_run. */
size_t builder_work(const hilo_module *module);

/* attributes.c */
/* The string attributes that every built function starts with. */
extern const ir_properties builder_properties;

/* helpers.c */
/* The signature with which the module or its helpers define a symbol, or 0 if neither defines such a function. */
hilo_type builder_defined_signature(const hilo_module *module, uint32_t symbol);
/* Copies what the module needs of its helpers. */
void builder_import_helpers(hilo_module *module, arena *scratch);
/* Cuts the ties of a module that is being destroyed to its helpers and its users. */
void builder_part_from_helpers(hilo_module *module);

/* types.c */
void builder_add_basic_types(hilo_module *module);
/* The type, which must be of one of the classes.  The pointer lasts until the next type is made. */
const builder_type *builder_check_type(const hilo_module *module, const hilo_function *function, hilo_type type,
                                       unsigned classes, const char *role);
hilo_type builder_vector(hilo_module *module, hilo_type lane);
uint32_t builder_member_offset(const hilo_module *module, const hilo_function *function, hilo_type type, size_t member);

static inline const builder_type *builder_type_at(const hilo_module *module, hilo_type type)
{
    return &module->types.items[type];
}

static inline type_id builder_pointer(const hilo_function *function)
{
    return builder_type_at(function->module, HILO_POINTER)->ir;
}

/* values.c */
typedef struct operand {
    ir_value value;
    hilo_type type;
    type_id ir;
    type_class class;
    bool is_signed;
} operand;

static inline uint64_t builder_handle(const hilo_function *function, uint32_t index)
{
    return (uint64_t)function->serial << 32 | index;
}

/* The index in a handle of this function. */
uint32_t builder_index(const hilo_function *function, uint64_t handle, uint32_t limit, const char *kind);
operand builder_operand(const hilo_function *function, hilo_value value, unsigned classes, const char *role);
ir_value builder_operand_of_type(const hilo_function *function, hilo_value value, hilo_type type, const char *role);
/* Gives the client a value. */
hilo_value builder_give(hilo_function *function, ir_value value, hilo_type type);
void builder_require_unended(const hilo_function *function);
/* Adds a node to the current block. */
ir_value builder_add(hilo_function *function, ir_node node);
ir_value builder_constant(hilo_function *function, type_id type, uint64_t bits);
ir_value builder_zero(hilo_function *function, type_id type);
ir_value builder_address(hilo_function *function, uint32_t symbol);
/* Truncates or extends an integer. */
ir_value builder_resize(hilo_function *function, ir_value value, type_id type, bool is_signed);
uint32_t builder_list(hilo_function *function, const uint32_t *items, uint32_t count);

/* memory.c */
ir_value builder_local(hilo_function *function, uint32_t size, uint32_t alignment);
ir_value builder_offset(hilo_function *function, ir_value address, int32_t bytes);
ir_value builder_load(hilo_function *function, type_id type, ir_value address, int32_t offset, uint32_t alignment);
void builder_store(hilo_function *function, ir_value value, ir_value address, int32_t offset, uint32_t alignment);
void builder_copy(hilo_function *function, ir_value to, ir_value from, uint32_t size, uint32_t alignment);

/* blocks.c */
void builder_end_block(hilo_function *function, ir_node terminator, const uint32_t *successors, uint32_t count);
/* The number of a block whose address is taken. */
uint32_t builder_label(hilo_function *function, hilo_block block);
/* Checks that every block is ended, and turns the variables into SSA form. */
void builder_finish(hilo_function *function, arena *scratch);

/* variables.c */
uint32_t builder_variable_index(const hilo_function *function, hilo_variable variable);
hilo_variable builder_add_variable(hilo_function *function, hilo_type type, uint32_t reg);
ir_value builder_get(hilo_function *function, uint32_t variable);
void builder_set(hilo_function *function, uint32_t variable, ir_value value);

/* ssa.c */
void builder_make_ssa(hilo_function *function, arena *scratch);

/* calls.c */
ir_value builder_intrinsic(hilo_function *function, const char *name, type_id result, const ir_value *arguments,
                           uint32_t count);
void builder_tail_call(hilo_function *function, ir_value callee, const hilo_value *arguments, size_t count);

#endif
