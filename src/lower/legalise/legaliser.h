/* The legaliser, which rewrites a function so that every value fits one register and the calling convention is
 * explicit.
 *
 * Each value of the source function becomes a `run`: a sequence of register-sized values, called parts.
 * - An integer of up to 32 bits is one i32.  A wider one is a sequence of words, the least significant first, so an i64
 *   on o32 is two i32 parts.
 * - The bits above an integer's width are unspecified.  An operation that depends on them, such as a division of i8,
 *   extends its operands first.  The builder's known bits make most of those extensions free.
 * - A float for which there is no FP register is held as an integer with the same bits.
 * - A vector is the parts of its lanes in order, unless MSA or DSP packs it into registers (see packed.h).  An
 *   aggregate is the parts of its members.
 *
 * The operations declared here accept runs of any type, so each expansion is written once for all widths. */
#ifndef HILO_LOWER_LEGALISE_LEGALISER_H
#define HILO_LOWER_LEGALISE_LEGALISER_H

#include "abi/abi.h"
#include "ir/intrinsic.h"
#include "ir/landing.h"
#include "lower/lower.h"
#include "plan/runtime.h"

/* A value of a source type.  Its parts start at index `at` of the legaliser's `parts`, and do not change while any use
 * of the value remains to be legalised. */
typedef struct run {
    type_id type;
    uint32_t at;
} run;

typedef struct translation {
    uint32_t at;    /* NONE until the value has been made */
    uint32_t block; /* where it was made; the entry if it is known everywhere */
} translation;

typedef struct memory_place {
    ir_value base;
    int64_t offset;
    uint8_t alignment; /* of base + offset, as a logarithm */
    uint8_t flags;
} memory_place;

typedef struct legaliser {
    lowering *unit;
    arena *arena;
    legal_builder *builder;
    const ir_function *source;
    const type_table *types;
    const target *target;
    mach_function *machine;
    type_id word, address;
    bool packs_vectors;

    translation *values; /* by source value */
    index_vector parts;
    index_vector layouts; /* of the aggregates met so far */
    name_map layout_rows;
    uint32_t *readers; /* by source value: how many it has; NULL until that matters */
    uint32_t depth;    /* of constant expressions */

    abi_cursor parameters;                           /* past the last named one */
    ir_value result_address;                         /* where the caller wants the result, or NONE */
    ir_value variable_arguments;                     /* the address of the first, or NONE */
    memory_place incoming, outgoing, return_address; /* the base is NONE until they are needed */
    bool owns_incoming;   /* nothing points into the stack arguments, so a tail call may replace them */
    bool has_tail_called; /* in this block */

    ir_value *shared_slots; /* by source value: the address of a variable that shares its slot, or NONE; or NULL */
    /* By source value: the slot that keeps the address of a variable whose size varies, or NONE; or NULL. */
    uint32_t *address_slots;
    index_vector distinct_pads; /* see pad_with_same_clauses */
    ir_type_numbers caught_types;
    ir_value *sole_values;                /* for assembly_see_through_variables; NULL until it is needed */
    struct assembly **jumping_assemblies; /* by source block: the `asm goto` that ends it; NULL until there is one */
} legaliser;

enum { MOST_PARTS = 1 << 17 };

#define REFUSE(self, ...) LOWER_REFUSE((self)->unit, __VA_ARGS__)

/* A short function on very wide values can legalise to a huge one, so its size is limited. */
static inline void limit_growth(const legaliser *self)
{
    enum { MOST_OPERATIONS = 1 << 22, WORDS_PER_OPERATION = 8 };
    const ir_function *legal = &self->unit->legal;
    if (legal->nodes.count + (self->parts.count + legal->lists.count) / WORDS_PER_OPERATION > MOST_OPERATIONS)
        REFUSE(self, "it needs more than %d operations on registers", MOST_OPERATIONS);
}

/* values.c: runs and constants. */
uint32_t count_many_parts(legaliser *self, type_id type);
run run_new(legaliser *self, type_id type); /* for the caller to fill */
run run_slowly_translated(legaliser *self, ir_value value);
run run_integer(legaliser *self, type_id type, int64_t value);
run run_single_bit(legaliser *self, type_id type, unsigned position);
run run_filled(legaliser *self, type_id type, ir_op zero_or_undefined);
run run_member(legaliser *self, run whole, uint64_t index); /* or lane */
void run_place(legaliser *self, run whole, uint64_t index, run member);
run run_copy(legaliser *self, run value);
bool has_one_reader(legaliser *self, ir_value source);
/* A run that an insertion may change, with the parts of `whole`, its first operand. */
run run_to_change(legaliser *self, const ir_node *insertion, run whole);
run run_select(legaliser *self, ir_value test, run if_true, run if_false);
/* Calls `visit` on each scalar or vector within a value, with its offset in memory. */
typedef void leaf_visitor(legaliser *self, run leaf, uint64_t offset, void *data);
void run_visit_leaves(legaliser *self, run value, uint64_t offset, leaf_visitor *visit, void *data);

/* integer.c and wide.c. */
run integer_extended(legaliser *self, run value, bool is_signed); /* with its top part extended */
run integer_resize(legaliser *self, run value, type_id type, bool is_signed);
run integer_binary(legaliser *self, ir_op op, run left, run right);
run integer_with(legaliser *self, ir_op op, run left, int64_t right);
ir_value integer_compare(legaliser *self, ir_condition condition, run left, run right);
ir_value integer_compare_with(legaliser *self, ir_condition condition, run left, int64_t right);
run wide_binary(legaliser *self, ir_op op, run left, run right);
/* A sum or difference of two i64 by madd or msub; or no result. */
run wide_accumulate(legaliser *self, const ir_node *node, run left, run right);
ir_value wide_compare(legaliser *self, ir_condition condition, run left, run right);

/* bits.c and saturate.c: the integer intrinsics.  `arguments` are scalars. */
run integer_leading_zeros(legaliser *self, run value);
run bits_intrinsic(legaliser *self, ir_intrinsic intrinsic, const run *arguments);
run range_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments);
run integer_with_overflow(legaliser *self, ir_intrinsic intrinsic, run left, run right, ir_value *overflows);

/* float.c, convert.c, half.c and math.c. */
typedef struct float_format {
    unsigned exponent_bits, fraction_bits;
} float_format;
float_format float_format_of(type_id type);
run float_to_bits(legaliser *self, run value);
run float_from_bits(legaliser *self, run bits, type_id type);
run float_power_of_two(legaliser *self, type_id type, int exponent);
ir_value float_operand(legaliser *self, run value); /* of a hard float, for arithmetic */
run float_binary(legaliser *self, ir_op op, run left, run right, unsigned flags);
run float_change_sign(legaliser *self, ir_op negate_or_absolute, run value, unsigned flags);
ir_value float_compare(legaliser *self, unsigned outcomes, run left, run right);
run float_resize(legaliser *self, run value, type_id type);
run float_to_integer(legaliser *self, run value, type_id type, bool is_signed);
run float_from_integer(legaliser *self, run value, type_id type, bool is_signed);
run half_widen(legaliser *self, run value); /* to a float */
run half_narrow(legaliser *self, run value, type_id type);
run math_intrinsic(legaliser *self, ir_intrinsic intrinsic, type_id type, const run *arguments, unsigned flags);
/* frexp, modf and sincos.  `pair` comes with its types. */
void math_pair(legaliser *self, ir_intrinsic intrinsic, run value, run *pair);

/* strict.c */
run strict_keep(legaliser *self, run value);
/* Only raises the exceptions of a compare, whose result the readers give a node of its own. */
run strict_compare(legaliser *self, bool signals, run left, run right);

/* operation.c: the operations without effects. */
run legalise_operation(legaliser *self, const ir_node *node);
run run_bitcast(legaliser *self, run value, type_id type);

/* memory.c, stack.c, lifetimes.c, atomic.c and tls.c. */
memory_place memory_at(memory_place place, int64_t offset);
void memory_access(legaliser *self, ir_node *access, memory_place place,
                   unsigned size); /* without its op, type or value */
run memory_load(legaliser *self, memory_place place, type_id type);
void memory_store(legaliser *self, memory_place place, run value);
run legalise_load(legaliser *self, const ir_node *load);
run legalise_store(legaliser *self, const ir_node *store);
void memory_copy(legaliser *self, memory_place to, memory_place from, run size, ir_intrinsic kind);
void memory_fill(legaliser *self, memory_place to, run byte, run size, ir_intrinsic kind);
memory_place stack_slot(legaliser *self, mach_slot slot);
memory_place stack_temporary(legaliser *self, uint64_t size, uint64_t alignment);
ir_value stack_variable(legaliser *self, const ir_node *alloca, uint64_t size);
ir_value stack_grow(legaliser *self, ir_value size, uint64_t alignment); /* by a multiple of the stack's alignment */
void stack_share_slots(legaliser *owner);
ir_value stack_allocate(legaliser *self, const ir_node *alloca);
run legalise_atomic(legaliser *self, const ir_node *node);
run atomic_updated_value(legaliser *self, ir_update update, run old, run operand);
ir_value thread_pointer(legaliser *self);
ir_value thread_local_address(legaliser *self, uint32_t symbol);

/* call.c and entry.c. */
void legalise_parameters(legaliser *self);
void legalise_return(legaliser *self, ir_value value);
void legalise_va_start(legaliser *self, memory_place list);
run legalise_va_arg(legaliser *self, const ir_node *node);
/* A call that ends a block with several exits, such as an invoke, is lowered in two steps.  The first returns a
 * placeholder, and the second reads the results. */
run legalise_call(legaliser *self, ir_value call, const flow_block *block);
run legalise_call_results(legaliser *self, ir_value call);
run call_runtime(legaliser *self, runtime_routine routine, type_id result, const run *arguments, uint32_t count);

/* intrinsic*.c, reduce.c and assembly.c. */
run legalise_intrinsic(legaliser *self, const ir_node *call, uint32_t symbol);
run memory_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments);
run frame_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments);
run machine_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments);
run register_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call);
run exception_type_id(legaliser *self, const ir_node *call);
run vector_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments);
run legalise_assembly(legaliser *self, const ir_node *call, bool has_exits);
/* The results of an `asm goto`: taken in the block of each exit, and fetched again where no one of those dominates. */
/* Adds a statement whose text the compiler has written, and which neither sees nor changes the user's modes. */
void legalise_own_assembly(legaliser *self, mach_site site);
run assembly_results(legaliser *self, ir_value call);
bool assembly_reload_results(legaliser *self, const ir_node *call, run *results);

/* bindings.c: starts the machine function's trail. */
void legalise_bindings(legaliser *self);

/* sites.c: real registers and single instructions. */
ir_value reserved_register(legaliser *self, mach_register reg); /* as an operand, read where it is used */
ir_value get_register(legaliser *self, mach_register reg, type_id type);
void set_register(legaliser *self, mach_register reg, ir_value value);
/* For the registers that the program names, which may be reserved ones. */
mach_register register_by_name(const legaliser *self, const char *name, size_t length); /* or NONE */
ir_value read_register(legaliser *self, mach_register reg, type_id type);
void write_register(legaliser *self, mach_register reg, ir_value value);
uint32_t add_site(legaliser *self, mach_site site);
void reach_site(legaliser *self, unsigned pseudo, uint32_t site);
ir_value machine_insn(legaliser *self, type_id type, ir_machine insn, const ir_value *operands, uint32_t count);

static inline bool is_hard_float(const legaliser *self, type_id type)
{
    return abi_is_hard_float(self->target, type);
}

/* The type of each part of a scalar. */
static inline type_id part_type(const legaliser *self, type_id scalar)
{
    if (is_hard_float(self, scalar))
        return scalar;
    return type_width(scalar) <= 32 ? TYPE_I32 : self->word;
}

static inline bool is_single_word(const legaliser *self, type_id type)
{
    return type - TYPE_I1 <= self->word - TYPE_I1;
}

static inline uint32_t count_parts(legaliser *self, type_id type)
{
    return is_single_word(self, type) ? 1 : count_many_parts(self, type);
}

static inline ir_value part(const legaliser *self, run value, uint32_t index)
{
    return self->parts.items[value.at + index];
}

static inline void set_part(legaliser *self, run value, uint32_t index, ir_value part)
{
    self->parts.items[value.at + index] = part;
}

/* The run of a type that has one part. */
static inline run run_of(legaliser *self, type_id type, ir_value value)
{
    PUSH(self->unit->brief, self->parts, value);
    return (run){type, self->parts.count - 1};
}

/* The run of a source value, for use in the current block. */
static inline run translated(legaliser *self, ir_value value)
{
    translation known = self->values[value];
    if (known.at != NONE && cfg_dominates(self->builder->graph, known.block, self->builder->block))
        return (run){ir_node_at(self->source, value)->type, known.at};
    return run_slowly_translated(self, value);
}

static inline ir_value translated_part(legaliser *self, ir_value value)
{
    run whole = translated(self, value);
    return part(self, whole, 0);
}

/* An integer of any width as one of the legal type. */
static inline ir_value integer_as(legaliser *self, run value, type_id type, bool is_signed)
{
    run resized = integer_resize(self, value, type, is_signed);
    return part(self, resized, 0);
}

/* An i1 as a value that is 0 or 1. */
static inline ir_value truth_of(legaliser *self, run value)
{
    return legal_zero_extend_bits(self->builder, part(self, value, 0), 1);
}

static inline run no_result(void)
{
    return (run){TYPE_VOID, 0};
}

#endif
