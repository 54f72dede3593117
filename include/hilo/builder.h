/* The builder makes functions and data through calls, without LLVM IR.
 *
 * Its types are C's, and its functions call and are called as GCC's are.  Nothing converts implicitly: the operands of
 * an operation have one type, which also says whether the operation is signed.
 *
 * Any misuse is an error that sticks to the context.  Every later call then does nothing and returns a null handle, so
 * a client needs to check only once, after compiling.  A module that has missed a call in this way can only be
 * destroyed, even after hilo_clear_error. */
#ifndef HILO_BUILDER_H
#define HILO_BUILDER_H

#include <hilo/compile.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A module is a set of functions and data that are compiled together. */
typedef struct hilo_module hilo_module;
/* A function that is being built.  It has a current block, and each operation is added at the end of that block. */
typedef struct hilo_function hilo_function;

/* Values, blocks and variables each belong to one function.  A value may be used only where its definition dominates
 * the use, that is, where it has run on every path from the entry.  A variable may be set and read anywhere. */
typedef struct hilo_value {
    uint64_t id;
} hilo_value;
typedef struct hilo_block {
    uint64_t id;
} hilo_block;
typedef struct hilo_variable {
    uint64_t id;
} hilo_variable;

/* One of the constants below, or a type made in a module, which serves that module and those that use it as
 * their helpers. */
typedef uint32_t hilo_type;

enum {
    HILO_VOID = 1,
    HILO_BOOL, /* a byte in memory */
    HILO_I8,
    HILO_U8,
    HILO_I16,
    HILO_U16,
    HILO_I32,
    HILO_U32,
    HILO_I64,
    HILO_U64,
    HILO_F32,
    HILO_F64,
    HILO_POINTER /* also an unsigned integer of its size */
};

/* Modules */

/* Makes an empty module, with a copy of the options.  If they are NULL or have no -mtriple, the target is the machine
 * that the library was built for, which must then be MIPS. */
HILO_API hilo_module *hilo_module_create(hilo_context *context, const hilo_options *options);

/* Frees a module before its context does, with its functions and what hilo_module_compile gave.  Accepts NULL. */
HILO_API void hilo_module_destroy(hilo_module *module);

/* Compiles the module, after which nothing can be added to it.  The result belongs to the module until
 * hilo_result_free is called, and is empty on failure. */
HILO_API hilo_bytes hilo_module_compile(hilo_module *module, hilo_output output);

/* Gives a module the types, functions and data of a module of helpers, much as including a header would in C.  This
 * must be the first call on the module.  Nothing can be added to the helpers afterwards, and they must not be destroyed
 * while the module is still to be compiled.  One module of helpers can serve any number of others.
 *
 * A helper that is HILO_LOCAL is copied into each module that uses it, like a static inline function.  Any other helper
 * is inlined at -O2 where that pays, and is otherwise an external symbol, for which the helpers are compiled once. */
HILO_API void hilo_use_helpers(hilo_module *module, hilo_module *helpers);

/* Types */

/* A vector of 128 bits, with lanes of an integer or floating-point type. */
HILO_API hilo_type hilo_vector_type(hilo_module *module, hilo_type lane);

/* Arrays, structures and unions are aggregates, and are laid out as in C.  An aggregate is never a value.  Where one is
 * a parameter, an argument or a result, the builder takes or gives a pointer to it. */
HILO_API hilo_type hilo_array_type(hilo_module *module, hilo_type element, size_t count);
/* A structure, of at least one member. */
HILO_API hilo_type hilo_struct_type(hilo_module *module, const hilo_type *members, size_t count);
/* A union, of at least one member. */
HILO_API hilo_type hilo_union_type(hilo_module *module, const hilo_type *members, size_t count);

/* The type of a function.  No parameter or result is an array. */
HILO_API hilo_type hilo_signature(hilo_module *module, hilo_type result, const hilo_type *parameters, size_t count);
/* The type of a function that takes further arguments after these. */
HILO_API hilo_type hilo_variadic_signature(hilo_module *module, hilo_type result, const hilo_type *parameters,
                                           size_t count);

/* C's sizeof on the module's target. */
HILO_API size_t hilo_size_of(hilo_module *module, hilo_type type);
/* C's _Alignof. */
HILO_API size_t hilo_alignment_of(hilo_module *module, hilo_type type);
/* C's offsetof, for a member of a structure or union by its index. */
HILO_API size_t hilo_offset_of(hilo_module *module, hilo_type type, size_t member);

/* Symbols.  They go by name, and a name that the module uses but does not define is external.  Names that start with
 * "llvm." or "hilo." are reserved. */

/* Flags of a definition.  With none, other modules see it. */
enum {
    HILO_LOCAL = 1 << 0, /* as C's static */
    HILO_WEAK = 1 << 1,
    HILO_HIDDEN = 1 << 2,
    HILO_CONSTANT = 1 << 3 /* data that is never written */
};

/* Defines data.  The bytes, in the target's order, are copied; NULL stands for zeros.  The alignment is a power of
 * two. */
HILO_API void hilo_data(hilo_module *module, const char *name, const void *bytes, size_t size, size_t alignment,
                        unsigned flags);

/* Puts the address of `target`, plus `addend`, at an offset in defined data.  Offsets must rise from call to call. */
HILO_API void hilo_data_pointer(hilo_module *module, const char *name, size_t offset, const char *target,
                                int64_t addend);

/* Defines a function, and makes its first block current.  Several may be under construction at once. */
HILO_API hilo_function *hilo_function_create(hilo_module *module, const char *name, hilo_type signature,
                                             unsigned flags);

/* Gives a function one of GCC's attributes, with its string argument or NULL: "always_inline", "noinline", "mips16",
 * "nomips16", "micromips", "nomicromips", "section", "interrupt", "keep_interrupts_masked", "use_shadow_register_set"
 * or "use_debug_exception_return". */
HILO_API void hilo_function_attribute(hilo_function *function, const char *name, const char *argument);

/* Values */

/* A parameter.  For an aggregate it is the address of the function's own copy. */
HILO_API hilo_value hilo_parameter(hilo_function *function, size_t index);
/* A constant of an integer, boolean or pointer type, cut to that type. */
HILO_API hilo_value hilo_integer(hilo_function *function, hilo_type type, int64_t value);
/* A constant of a floating-point type.  A NaN becomes the target's quiet one. */
HILO_API hilo_value hilo_float(hilo_function *function, hilo_type type, double value);
/* The address of a function or of data. */
HILO_API hilo_value hilo_address(hilo_function *function, const char *name);

/* Variables.  They have no address and take no memory, since hilo turns them into SSA form. */

/* Makes a variable of any type that a value can have.  It starts as zero. */
HILO_API hilo_variable hilo_variable_create(hilo_function *function, hilo_type type);
/* The variable's value at this point. */
HILO_API hilo_value hilo_get(hilo_function *function, hilo_variable variable);
/* Gives the variable a value of its type. */
HILO_API void hilo_set(hilo_function *function, hilo_variable variable, hilo_value value);

/* Arithmetic.  On vectors it works lane by lane. */

typedef enum hilo_operation {
    HILO_ADD, /* integers wrap */
    HILO_SUBTRACT,
    HILO_MULTIPLY,
    HILO_DIVIDE, /* as in C */
    HILO_REMAINDER,
    HILO_MINIMUM, /* of a NaN and a number, the number */
    HILO_MAXIMUM,
    /* These are not for floating point, and the first three also take booleans. */
    HILO_AND,
    HILO_OR,
    HILO_XOR,
    HILO_SHIFT_LEFT, /* a shift by the width or more gives an unspecified value */
    HILO_SHIFT_RIGHT,
    HILO_ROTATE_LEFT,
    HILO_ROTATE_RIGHT
} hilo_operation;

typedef enum hilo_unary_operation {
    HILO_NEGATE,
    HILO_ABSOLUTE,
    HILO_SQUARE_ROOT, /* floating point alone */
    /* These are not for floating point, and the first also takes booleans. */
    HILO_NOT,
    HILO_LEADING_ZEROS, /* of zero, the width */
    HILO_TRAILING_ZEROS,
    HILO_COUNT_ONES,
    HILO_SWAP_BYTES,
    /* These round a floating-point number to an integral one, as C's floor, ceil, trunc, round and roundeven do. */
    HILO_FLOOR,
    HILO_CEILING,
    HILO_TRUNCATE,
    HILO_ROUND,     /* to the nearest, with halves away from zero */
    HILO_ROUND_EVEN /* to the nearest, with halves to the even neighbour */
} hilo_unary_operation;

/* As C's operators: only HILO_NOT_EQUAL holds for a NaN. */
typedef enum hilo_condition {
    HILO_EQUAL,
    HILO_NOT_EQUAL,
    HILO_LESS,
    HILO_LESS_EQUAL,
    HILO_GREATER,
    HILO_GREATER_EQUAL
} hilo_condition;

/* An operation on two values of one type, which is also the result's. */
HILO_API hilo_value hilo_binary(hilo_function *function, hilo_operation operation, hilo_value left, hilo_value right);
/* HILO_ADD, HILO_SUBTRACT or HILO_MULTIPLY on two integers, with a report of overflow.  The result wraps, and
 * `*overflow` becomes a boolean that says whether the exact result lies outside the range of the type. */
HILO_API hilo_value hilo_binary_checked(hilo_function *function, hilo_operation operation, hilo_value left,
                                        hilo_value right, hilo_value *overflow);
/* Computes left * right + addend in floating point with a single rounding, as C's fma does. */
HILO_API hilo_value hilo_fused_multiply_add(hilo_function *function, hilo_value left, hilo_value right,
                                            hilo_value addend);
/* An operation on one value, whose type is also the result's. */
HILO_API hilo_value hilo_unary(hilo_function *function, hilo_unary_operation operation, hilo_value value);
/* Compares two values of one type.  For scalars the result is a boolean.  For vectors it is a vector of signed integers
 * of the same width, with -1 in each lane where the condition holds and 0 elsewhere. */
HILO_API hilo_value hilo_compare(hilo_function *function, hilo_condition condition, hilo_value left, hilo_value right);
/* One of two values, by a boolean. */
HILO_API hilo_value hilo_select(hilo_function *function, hilo_value condition, hilo_value if_true, hilo_value if_false);
/* Converts as a cast in C does: between scalars, or between vectors with as many lanes. */
HILO_API hilo_value hilo_convert(hilo_function *function, hilo_type type, hilo_value value);
/* Converts a number to an integer type, or a vector to one with as many lanes.  A value outside the type's range gives
 * the nearest value within it, a fraction is cut off, and a NaN gives 0. */
HILO_API hilo_value hilo_convert_saturating(hilo_function *function, hilo_type type, hilo_value value);
/* Reads the bytes of a value as another type of the same size. */
HILO_API hilo_value hilo_bitcast(hilo_function *function, hilo_type type, hilo_value value);

/* A vector with the scalar in every lane. */
HILO_API hilo_value hilo_splat(hilo_function *function, hilo_value scalar);
/* One lane of a vector.  Lane 0 has the lowest address. */
HILO_API hilo_value hilo_lane(hilo_function *function, hilo_value vector, unsigned lane);
/* The vector with one lane replaced. */
HILO_API hilo_value hilo_with_lane(hilo_function *function, hilo_value vector, unsigned lane, hilo_value scalar);
/* A vector of chosen lanes.  `lanes` has an index for each, and those of `second` follow those of `first`. */
HILO_API hilo_value hilo_shuffle(hilo_function *function, hilo_value first, hilo_value second, const uint8_t *lanes);

/* Memory */

/* Flags of an access.  With none it is plain, and aligned as its type.  The last four make it atomic, and are C11's
 * orders; atomic accesses are for integers and pointers. */
enum {
    HILO_VOLATILE = 1 << 0,
    HILO_UNALIGNED = 1 << 1,
    HILO_RELAXED = 1 << 2,
    HILO_ACQUIRE = 1 << 3,
    HILO_RELEASE = 1 << 4,
    HILO_SEQUENTIAL = 1 << 5
};

/* A further flag of an access, which says that it stays within one region of memory.  The client chooses what its
 * regions are, such as the guest's registers and the guest's memory, and numbers them from 1 to HILO_LAST_REGION.  It
 * promises that no byte is accessed in two different regions, and the optimiser may then keep values of one in
 * registers across stores to another.  An access without a region may touch any of them. */
#define HILO_REGION(number) ((unsigned)(number) << 8)
enum { HILO_LAST_REGION = 0xffff };

/* A promise that may come with a region, and that suits a guest's registers: the address is valid even on paths that
 * skip this access, and no other thread uses that memory while the function runs.  The optimiser may then load it
 * before a loop and store it after, even where the loop accesses it only under a condition. */
enum { HILO_EXCLUSIVE = 1 << 6 };

/* Reserves stack space for one object, and gives its address.  The space lasts until the function returns. */
HILO_API hilo_value hilo_local(hilo_function *function, hilo_type type);
/* An address plus a number of bytes. */
HILO_API hilo_value hilo_offset(hilo_function *function, hilo_value address, int32_t bytes);
/* The address of a member of the structure or union at an address. */
HILO_API hilo_value hilo_member(hilo_function *function, hilo_type type, hilo_value address, size_t member);
/* The address of an element of this type, by an index of any integer type. */
HILO_API hilo_value hilo_element(hilo_function *function, hilo_type element, hilo_value address, hilo_value index);
/* Reads a value. */
HILO_API hilo_value hilo_load(hilo_function *function, hilo_type type, hilo_value address, unsigned flags);
/* Writes a value. */
HILO_API void hilo_store(hilo_function *function, hilo_value address, hilo_value value, unsigned flags);
/* Copies one object of this type.  The source and the destination must not overlap. */
HILO_API void hilo_copy(hilo_function *function, hilo_type type, hilo_value to, hilo_value from);

/* Atomic operations.  If their flags name no order, it is HILO_SEQUENTIAL. */

/* Atomically applies ADD, SUBTRACT, MINIMUM, MAXIMUM, AND, OR or XOR to memory.  Gives the old value. */
HILO_API hilo_value hilo_atomic(hilo_function *function, hilo_operation operation, hilo_value address, hilo_value value,
                                unsigned flags);
/* Atomically stores a value.  Gives the old one. */
HILO_API hilo_value hilo_exchange(hilo_function *function, hilo_value address, hilo_value value, unsigned flags);
/* Atomically stores `desired` if memory holds `expected`.  Gives the old value, so the store has happened if the
 * result equals `expected`. */
HILO_API hilo_value hilo_compare_swap(hilo_function *function, hilo_value address, hilo_value expected,
                                      hilo_value desired, unsigned flags);
/* Orders accesses as atomic_thread_fence does. */
HILO_API void hilo_fence(hilo_function *function, unsigned flags);

/* Calls */

/* Calls the function at an address.  Further arguments of a variadic one are promoted as in C, and cannot be
 * aggregates.  For an aggregate result it gives the address of a temporary, which each run of this call overwrites. */
HILO_API hilo_value hilo_call(hilo_function *function, hilo_type signature, hilo_value callee,
                              const hilo_value *arguments, size_t count);

/* Calls a function that this module or its helpers have already defined, with the signature of that definition. */
HILO_API hilo_value hilo_call_named(hilo_function *function, const char *name, const hilo_value *arguments,
                                    size_t count);

/* In a variadic function, C's va_list at its start: a pointer, which may be passed to vprintf and its kin. */
HILO_API hilo_value hilo_va_start(hilo_function *function);
/* Takes the next argument from the va_list in a variable, and advances the variable.  The type must be one that C's
 * promotions leave unchanged. */
HILO_API hilo_value hilo_va_arg(hilo_function *function, hilo_type type, hilo_variable list);

/* Blocks */

/* Makes an empty block. */
HILO_API hilo_block hilo_block_create(hilo_function *function);
/* Makes a block current. */
HILO_API void hilo_enter(hilo_function *function, hilo_block block);
/* Says that a block rarely runs.  It is laid out away from the usual path, and that path has the first pick of the
 * registers. */
HILO_API void hilo_mark_cold(hilo_function *function, hilo_block block);

/* The address of a block, as GCC's &&label.  It may be stored anywhere, but only its own function may jump to it. */
HILO_API hilo_value hilo_block_address(hilo_function *function, hilo_block block);
/* Puts the address of a block at an offset in defined data, under the rules of hilo_data_pointer. */
HILO_API void hilo_data_block(hilo_function *function, const char *name, size_t offset, hilo_block block);

/* Every block must be ended by exactly one of the calls below. */

/* Goes to a block. */
HILO_API void hilo_jump(hilo_function *function, hilo_block target);
/* Goes to the block of this function that has the address.  Any block whose address is taken counts as a successor. */
HILO_API void hilo_jump_indirect(hilo_function *function, hilo_value address);
/* Goes to one of two blocks, by a boolean. */
HILO_API void hilo_branch(hilo_function *function, hilo_value condition, hilo_block if_true, hilo_block if_false);

/* One case of a switch. */
typedef struct hilo_case {
    int64_t value;
    hilo_block target;
} hilo_case;

/* Goes to the case that an integer equals, or else to `otherwise`.  The cases must differ. */
HILO_API void hilo_switch(hilo_function *function, hilo_value value, hilo_block otherwise, const hilo_case *cases,
                          size_t count);
/* Returns a value, or a copy of the aggregate at an address. */
HILO_API void hilo_return(hilo_function *function, hilo_value value);
/* Returns from a function without a result. */
HILO_API void hilo_return_void(hilo_function *function);
/* Jumps to a function of this one's signature, which then returns to this one's caller, so the stack does not grow. The
 * signature is not variadic and has no aggregates. */
HILO_API void hilo_tail_call(hilo_function *function, hilo_value callee, const hilo_value *arguments, size_t count);
/* Stops the program. */
HILO_API void hilo_trap(hilo_function *function);

#ifdef __cplusplus
}
#endif

#endif
