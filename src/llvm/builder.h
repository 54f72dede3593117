/* Translates LLVM's instructions and constants into hilo's nodes, and checks their types.  The readers of bitcode and
 * of text only parse, and both call these functions, so they accept the same IR and give the same result.
 *
 * A builder makes one function body or one initialiser.  Blocks are built in order: a terminator ends one and starts
 * the next.  Between llvm_begin_constant and llvm_end_constant, the same functions make constant expressions instead.
 * Those belong to no block, and equal ones share a node.
 *
 * A function that takes any number of operands finds them on the builder's stack: the caller pushes them with
 * llvm_push_operand, and passes the previous height of the stack as `base`. */
#ifndef HILO_LLVM_BUILDER_H
#define HILO_LLVM_BUILDER_H

#include "llvm/metadata/metadata.h"

/* Where an instruction begins. */
typedef struct llvm_position {
    uint32_t first_node, first_binding;
    uint32_t block, after;
} llvm_position;

typedef struct llvm_builder {
    llvm_site site;
    llvm_reader *reader;
    arena *scratch;
    ir_function function;
    bool is_initialiser;
    uint32_t constant_depth;
    uint32_t *constants; /* a hash table of nodes */
    uint32_t constant_count, constant_capacity;

    index_vector operands; /* a stack, for operations that take any number */
    index_vector phis, forward_references;
    index_vector vector_homes, spread_homes; /* addresses that clang/coercions.c has noted */
    uint32_t unresolved_count;
    bool has_early_use; /* of a forward reference, by anything but a phi */
    const llvm_metadata_table *metadata;
    llvm_position instruction;
} llvm_builder;

static inline type_id llvm_type_of(const llvm_builder *builder, ir_value value)
{
    return ir_node_at(&builder->function, value)->type;
}

static inline void llvm_push_operand(llvm_builder *builder, uint32_t operand)
{
    PUSH(builder->scratch, builder->operands, operand);
}

/* builder.c: bodies and nodes. */

void llvm_begin(llvm_builder *builder, llvm_reader *reader, arena *scratch, const llvm_global *global);
/* Makes the parameters.  `expected_nodes` only saves growing. */
void llvm_begin_body(llvm_builder *builder, const llvm_global *global, uint32_t expected_nodes);
/* Checks the body, and gives its symbol a copy in `kept`. */
void llvm_finish_body(llvm_builder *builder, arena *kept);

/* The blocks that have their terminator. */
static inline uint32_t llvm_block_count(const llvm_builder *builder)
{
    return builder->function.blocks.count - 1;
}

/* Checks the node that has been written just past the last one, and adds it to the current block or the constants. */
ir_value llvm_accept_node(llvm_builder *builder);

static inline ir_value llvm_emit(llvm_builder *builder, ir_node node)
{
    RESERVE(builder->scratch, builder->function.nodes, 1);
    ir_copy_fresh(ir_node_at(&builder->function, builder->function.nodes.count), &node);
    return llvm_accept_node(builder);
}

/* The same for a node whose types its maker has checked. */
ALWAYS_INLINE ir_value llvm_emit_checked(llvm_builder *builder, ir_node node)
{
    if (RARELY(builder->constant_depth))
        return llvm_emit(builder, node);
    ir_value value = ir_add_node(&builder->function, node);
    ir_append(&builder->function, builder->function.blocks.count - 1, value);
    return value;
}

/* Gives a node the operands from `base` up as its list, and pops them. */
ir_node llvm_with_list(llvm_builder *builder, ir_node node, uint32_t base);
/* Ends the block, with the operands from `base` up as its successors. */
void llvm_terminate(llvm_builder *builder, ir_node node, uint32_t base);

/* Makes a placeholder for a value that is defined later.  Any use of it other than by a phi must set
 * `has_early_use`. */
ir_value llvm_forward_reference(llvm_builder *builder, type_id type);
/* Returns the node that an instruction with this result defines.  A cast that needs no node returns its operand, and if
 * that is a placeholder it gets a copy here. */
ir_value llvm_definition(llvm_builder *builder, ir_value value);
void llvm_resolve(llvm_builder *builder, ir_value reference, ir_value value);

/* constants.c */

void llvm_begin_constant(llvm_builder *builder);

static inline void llvm_end_constant(llvm_builder *builder)
{
    builder->constant_depth--;
}

/* Finds or adds a node outside any block.  Its list, if any, is the last one added. */
ir_value llvm_intern(llvm_builder *builder, ir_node node);
/* A scalar from 64-bit words, lowest first, which are sign-extended or cut to fit. */
ir_value llvm_scalar(llvm_builder *builder, type_id type, const uint64_t *words, uint32_t count);
ir_value llvm_integer(llvm_builder *builder, type_id type, int64_t value);
ir_value llvm_zero(llvm_builder *builder, type_id type);
ir_value llvm_undefined(llvm_builder *builder, type_id type);
/* An aggregate or vector of the operands from `base` up. */
ir_value llvm_aggregate(llvm_builder *builder, type_id type, uint32_t base);
ir_value llvm_splat(llvm_builder *builder, type_id vector, ir_value lane);
/* The type of the elements of an array or vector that has `count` of 8, 16, 32 or 64 bits. */
type_id llvm_packed_element(const llvm_site *site, type_id type, uint64_t count);
/* Such an array or vector, from its bytes in the target's order. */
ir_value llvm_packed(llvm_builder *builder, type_id type, const uint8_t *bytes, uint32_t count);
ir_value llvm_address(llvm_builder *builder, const llvm_global *global);
ir_value llvm_block_address(llvm_builder *builder, ir_value function, uint32_t block);
ir_value llvm_assembly(llvm_builder *builder, llvm_string text, llvm_string constraints, uint32_t flags);

/* data.c */

/* Gives a variable its initialiser, an alias its target, or a function its personality. */
void llvm_initialise(llvm_builder *builder, const llvm_global *global, ir_value value);

/* instructions.c */

/* These have the numbers of bitcode. */
typedef enum llvm_cast {
    CAST_TRUNC,
    CAST_ZEXT,
    CAST_SEXT,
    CAST_FPTOUI,
    CAST_FPTOSI,
    CAST_UITOFP,
    CAST_SITOFP,
    CAST_FPTRUNC,
    CAST_FPEXT,
    CAST_PTRTOINT,
    CAST_INTTOPTR,
    CAST_BITCAST,
    CAST_ADDRSPACECAST,
    CAST_PTRTOADDR,
    CAST_COUNT
} llvm_cast;

typedef enum llvm_ordering {
    ORDER_NONE,
    ORDER_UNORDERED,
    ORDER_MONOTONIC,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQUIRE_RELEASE,
    ORDER_SEQUENTIAL,
} llvm_ordering;

enum { LLVM_FIRST_INTEGER_PREDICATE = 32 };

/* The number of a comparison's predicate, or NONE. */
uint32_t llvm_find_predicate(llvm_string name, bool is_float);

ir_value llvm_binary(llvm_builder *builder, ir_op op, ir_value left, ir_value right, uint8_t flags);
ir_value llvm_unary(llvm_builder *builder, ir_op op, ir_value value, uint8_t flags);
ir_value llvm_convert(llvm_builder *builder, uint64_t cast, ir_value value, type_id type, uint8_t flags);
ir_value llvm_compare(llvm_builder *builder, uint64_t predicate, ir_value left, ir_value right, uint8_t flags);
ir_value llvm_select(llvm_builder *builder, ir_value condition, ir_value then, ir_value otherwise, uint8_t flags);
/* IR_EXTRACT_LANE, IR_INSERT_LANE or IR_SHUFFLE. */
ir_value llvm_lane_operation(llvm_builder *builder, ir_op op, ir_value a, ir_value b, ir_value c);
/* The operands from `base` up are the path, as plain numbers. */
ir_value llvm_extract_value(llvm_builder *builder, ir_value aggregate, uint32_t base);
ir_value llvm_insert_value(llvm_builder *builder, ir_value aggregate, ir_value member, uint32_t base);
/* The operands from `base` up are pairs of a value and a block. */
ir_value llvm_phi(llvm_builder *builder, type_id type, uint32_t base, uint8_t flags);

/* The flags of an atomic access. */
uint8_t llvm_ordering_flags(const llvm_site *site, uint64_t ordering, bool is_single_thread);
/* In these, an alignment of 0 bytes stands for the type's own. */
ir_value llvm_alloca(llvm_builder *builder, type_id type, ir_value count, uint64_t alignment);
/* A load, store, atomic update or compare-and-swap; the last gives LLVM's pair. */
ir_value llvm_access(llvm_builder *builder, ir_node node, uint64_t alignment);

/* The operands from `base` up are the clauses. */
ir_value llvm_landing_pad(llvm_builder *builder, type_id type, bool is_cleanup, uint32_t base);
/* The operands from `base` up are the default block, then pairs of a constant and a block. */
void llvm_switch(llvm_builder *builder, ir_value value, uint32_t base);
/* `value` may be NONE. */
void llvm_return(llvm_builder *builder, ir_value value);

/* Applies !prof to the block that a terminator ends. */
void llvm_attach_profile(llvm_builder *builder, ir_value value, const ir_metadata *profile);

/* Applies !tbaa to a load or store.  The node holds the number of the metadata until llvm_convert_alias_tags. */
void llvm_attach_alias_tag(llvm_builder *builder, ir_value value, uint32_t id);
/* Applies !range to a load, if it tells that the value is 0 or 1. */
void llvm_attach_range(llvm_builder *builder, ir_value value, const ir_metadata *range);

/* address.c */

/* A getelementptr.  The operands from `base` up are the pointer and the indices. */
ir_value llvm_element_address(llvm_builder *builder, type_id type, uint32_t base);

/* calls.c */

typedef struct llvm_call {
    const llvm_signature *signature;
    const llvm_attributes *attributes;
    ir_value callee;
    uint32_t tail; /* IR_MAY_TAIL_CALL, IR_MUST_TAIL_CALL and IR_NO_TAIL_CALL */
    uint8_t flags;
    llvm_string bundle; /* the name of the first operand bundle, if any */
} llvm_call;

void llvm_check_passing(const llvm_builder *builder, ir_passing passing, type_id type);
/* Whether calls of a global leave no node, so that their arguments need no reading. */
bool llvm_is_ignored(const llvm_reader *reader, const llvm_global *callee);
/* The address of a global that is called at once, which may thus be an intrinsic. */
ir_value llvm_callee(llvm_builder *builder, const llvm_global *global);
/* The operands from `base` up are the arguments; for a parameter of type metadata, its number in the table. */
ir_value llvm_emit_call(llvm_builder *builder, const llvm_call *call, uint32_t base);
/* Follows a call with IR_INVOKED or IR_ASSEMBLY_JUMP.  The operands from `base` up are the successors. */
void llvm_terminate_call(llvm_builder *builder, ir_op op, ir_value value, uint32_t base);

#endif
