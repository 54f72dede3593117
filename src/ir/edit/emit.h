/* Adding nodes and blocks to a function just as they are given, and moving nodes between blocks. */
#ifndef HILO_IR_EDIT_EMIT_H
#define HILO_IR_EDIT_EMIT_H

#include "ir/function.h"

/* New nodes are appended to `block`, which must have no terminator, and get `location`. */
typedef struct ir_cursor {
    ir_function *function;
    uint32_t block;
    uint32_t location;
} ir_cursor;

ir_value ir_emit(ir_cursor *cursor, ir_node node);
ir_value ir_emit_binary(ir_cursor *cursor, ir_op op, ir_value left, ir_value right);
ir_value ir_emit_with_constant(ir_cursor *cursor, ir_op op, ir_value left, int64_t right);
/* Gives the value itself if it has the type already. */
ir_value ir_emit_cast(ir_cursor *cursor, ir_op op, type_id type, ir_value value);
/* Truncates or zero-extends an integer. */
ir_value ir_emit_resize(ir_cursor *cursor, type_id type, ir_value value);
ir_value ir_emit_compare(ir_cursor *cursor, ir_condition condition, ir_value left, ir_value right);
ir_value ir_emit_select(ir_cursor *cursor, ir_value test, ir_value if_true, ir_value if_false);
ir_value ir_emit_offset(ir_cursor *cursor, ir_value address, int32_t offset);

/* Ends the cursor's block. */
void ir_emit_end(ir_cursor *cursor, ir_node terminator, const uint32_t *successors, uint32_t count);
void ir_emit_jump(ir_cursor *cursor, uint32_t to);

/* These add nodes outside any block.  An integer may have any width, and is sign-extended to it. */
ir_value ir_integer(ir_function *function, type_id type, int64_t value);
ir_value ir_undefined(ir_function *function, type_id type);

/* A CALL node with its list, whose arguments have no attributes. */
ir_node ir_call_node(ir_function *function, type_id type, ir_value callee, const ir_value *arguments, uint32_t count,
                     uint32_t attributes);
/* A PHI node whose list the caller fills. */
ir_node ir_phi_node(ir_function *function, type_id type, uint32_t count);

/* Adds a list with these items, which must not lie in the function's own lists. */
uint32_t ir_add_items(ir_function *function, const uint32_t *items, uint32_t count);
void ir_set_successors(ir_function *function, uint32_t block, const uint32_t *successors, uint32_t count);

/* Puts a node that is in no block after another, or at the start of the block if `before` is NONE. */
void ir_insert_after(ir_function *function, uint32_t block, ir_value before, ir_value value);
/* Ends the block after `kept`, which may be NONE.  Returns the first node that has left it, or NONE. */
ir_value ir_cut_after(ir_function *function, uint32_t block, ir_value kept);
/* Appends the nodes that were cut from a block, from `first` on. */
void ir_append_chain(ir_function *function, uint32_t block, ir_value first);
/* The node before the terminator, or NONE.  This walks the block. */
ir_value ir_before_terminator(const ir_function *function, uint32_t block);
/* Takes the terminator out of a block, so that nodes can be appended, and returns it. */
ir_value ir_reopen(ir_function *function, uint32_t block);

/* Makes a node stand for another value from now on, without visiting its users. */
static inline void ir_replace(ir_function *function, ir_value value, ir_value replacement)
{
    ir_node *node = ir_node_at(function, value);
    node->op = IR_COPY;
    node->flags = node->variant = node->alignment = 0;
    node->a = replacement;
    node->b = node->c = 0;
}

/* Gives a value another node, which takes the place and the location of the old one. */
static inline void ir_overwrite(ir_function *function, ir_value value, ir_node node)
{
    ir_node *old = ir_node_at(function, value);
    node.block = old->block;
    node.next = old->next;
    node.location = old->location;
    *old = node;
}

/* Visits the nodes from `first` on.  The body may move the node to another block. */
#define FOR_EACH_IN_CHAIN(value, function, first)                                                                      \
    for (ir_value value = (first), value##_next;                                                                       \
         (value) != NONE && (value##_next = ir_node_at((function), (value))->next, true); (value) = value##_next)

/* A copy in another arena that can be edited. */
ir_function *ir_copy_function(arena *arena, const ir_function *function);

#endif
