/* The state that the files of instruction selection share.  Selection is one forward pass over the legalised function.
 *
 * Legalisation has already shaped the nodes after the machine's operations, so most nodes become one instruction.
 * Constants and floating-point comparisons belong to no block.  They are computed where they are used, or before the
 * loop that uses them. */
#ifndef HILO_SELECT_SELECTOR_H
#define HILO_SELECT_SELECTOR_H

#include "abi/abi.h"
#include "isa/isa.h"
#include "select/select.h"

typedef struct block_code {
    uint32_t start, tail; /* in the selector's code; `tail` starts the branch or call that ends the block */
    insn_vector added;    /* what later blocks ask for, which goes before the tail */
} block_code;

/* A constant that is in a register. */
typedef struct loaded_constant {
    uint64_t key;
    mach_register reg;
    uint32_t block;
    uint32_t calls_before;
    uint32_t loop; /* that it was hoisted out of, or 0 */
} loaded_constant;

typedef struct loop_state {
    float calls; /* how often it calls */
    uint32_t hoisted_constants;
} loop_state;

/* What HI and LO hold. */
typedef struct product {
    unsigned op;
    mach_register left, right;
    ir_value addend;        /* the PAIR, for madd and its kin */
    mach_register words[2]; /* those that LO and HI have been read into, or NONE */
} product;

typedef struct selector {
    lowering *unit;
    arena *arena;
    const ir_function *function;
    const cfg *graph;
    const target *target;
    mach_function *machine;
    mach_class address_class;

    mach_register *registers; /* by value */
    ir_value *steps;          /* by phi: the addition of a constant that feeds it, once selected; else 0 */
    insn_vector code;
    insn_vector *out;
    block_code *blocks;
    uint32_t block, location;

    loaded_constant *constants;
    uint32_t constant_mask;
    uint32_t call_count;
    loop_state *loops;
    product product;
} selector;

typedef struct memory_operand {
    mach_register base;
    int32_t offset;
    uint32_t reference;
    uint8_t modifier;
} memory_operand;

/* constant.c */
mach_insn constant_insn(selector *self, const ir_node *node); /* without its def */
mach_register select_constant(selector *self, ir_value value);
mach_register select_integer(selector *self, type_id type, int64_t value);
/* The operand for an access at an offset from a symbol, or from a jump table. */
memory_operand select_symbol_operand(selector *self, ir_value address, int32_t offset);
memory_operand select_table_operand(selector *self, uint32_t table);
mach_insn got_load(const selector *self, mach_modifier modifier, uint32_t reference);

/* These give the register of the node's value. */
mach_register select_arithmetic(selector *self, const ir_node *node);
mach_register select_r5900_product(selector *self, const ir_node *node);
mach_register select_compare(selector *self, const ir_node *node);
mach_register select_choice(selector *self, const ir_node *node);
mach_register select_float(selector *self, const ir_node *node);
mach_register select_float_truth(selector *self, const ir_node *compare);
mach_register select_load(selector *self, const ir_node *node);
void select_store(selector *self, const ir_node *node);
void select_call(selector *self, const ir_node *node);
void select_terminator(selector *self, const ir_node *node);

/* trail.c */
void select_trail(selector *self);

/* vector.c */
mach_insn vector_constant_insn(selector *self, const ir_node *node);
mach_register select_vector_access(selector *self, const ir_node *node);
mach_register select_instruction(selector *self, const ir_node *node);
bool select_vector_branch(selector *self, const ir_node *branch); /* if it tests one of MSA's conditions */
void finish_vectors(selector *self);

/* Makes an FP compare, in $fcc0 or on R6 in `mask`.  Returns whether the result is the opposite of the node's. */
bool select_float_compare(selector *self, const ir_node *compare, mach_register *mask);

static inline const ir_node *node_at(const selector *self, ir_value value)
{
    return ir_node_at(self->function, value);
}

static inline bool is_r5900(const selector *self)
{
    return self->target->cpu->family == FAMILY_R5900;
}

static inline bool is_release6(const selector *self)
{
    return target_has(self->target, HAS_RELEASE6);
}

static inline mach_class class_of(type_id type)
{
    if (type_is_integer(type))
        return type == TYPE_I32 ? CLASS_WORD : CLASS_DOUBLEWORD;
    return type == TYPE_F32 ? CLASS_SINGLE : type == TYPE_F64 ? CLASS_DOUBLE : CLASS_VECTOR;
}

static inline mach_register new_register(selector *self, mach_class class)
{
    mach_function *machine = self->machine;
    RESERVE(self->arena, machine->classes, 1);
    mach_register reg = machine->classes.count++;
    machine->classes.items[reg] = (uint8_t)class;
    return reg;
}

ALWAYS_INLINE void put(selector *self, mach_insn insn)
{
    insn.location = self->location;
    PUSH(self->arena, *self->out, insn);
}

/* Appends an instruction that defines a new register. */
ALWAYS_INLINE mach_register define(selector *self, mach_class class, mach_insn insn)
{
    insn.def = new_register(self, class);
    put(self, insn);
    return insn.def;
}

static inline mach_register put_registers(selector *self, mach_class class, unsigned op, mach_register first,
                                          mach_register second)
{
    return define(self, class, (mach_insn){.op = (uint16_t)op, .uses = {first, second}});
}

static inline mach_register put_immediate(selector *self, mach_class class, unsigned op, mach_register first,
                                          int64_t immediate)
{
    return define(self, class, (mach_insn){.op = (uint16_t)op, .uses = {first}, .immediate = (int32_t)immediate});
}

static inline mach_register operand(selector *self, ir_value value)
{
    const ir_node *node = node_at(self, value);
    if (node->block == NONE)
        return select_constant(self, value);
    return node->op == IR_FCOMPARE ? select_float_truth(self, node) : self->registers[value];
}

static inline bool is_constant(const selector *self, ir_value value, int64_t *constant)
{
    return legal_is_constant(&self->unit->builder, value, constant);
}

/* Once a loop's counter has stepped, `counter + offset` is taken from the new value, so that the old one can die. */
static inline ir_value past_step(const selector *self, ir_value value, int64_t *offset)
{
    ir_value step = self->steps[value];
    if (!step || !cfg_dominates(self->graph, node_at(self, step)->block, self->block))
        return value;
    int64_t moved = *offset - ir_constant_of(node_at(self, node_at(self, step)->b));
    if (!fits_signed(moved, 15))
        return value;
    *offset = moved;
    return step;
}

#endif
