/* Packed vectors: those whose lanes share registers, under MSA or DSP.
 *
 * The parts of a packed vector are whole registers.  run_member and run_place can still read and write single lanes, so
 * an operation for which the extension has no instruction is done one lane at a time, as for any other vector.  The
 * functions here that return a run return no_result() to ask for that. */
#ifndef HILO_LOWER_LEGALISE_PACKED_H
#define HILO_LOWER_LEGALISE_PACKED_H

#include "isa/isa.h"
#include "lower/legalise/legaliser.h"

typedef enum packing { NOT_PACKED, PACKED_BY_MSA, PACKED_BY_DSP } packing;

packing packing_of(const legaliser *self, type_id type);

static inline bool is_packed(const legaliser *self, type_id type)
{
    return self->packs_vectors && type_lanes(type) && packing_of(self, type) != NOT_PACKED;
}

uint32_t packed_part_count(const legaliser *self, type_id type);
type_id packed_part_type(const legaliser *self, type_id type);
run packed_lane(legaliser *self, run vector, unsigned lane);
/* The part that holds the lane may still be NONE. */
void packed_place(legaliser *self, run vector, unsigned lane, run value);

run packed_operation(legaliser *self, const ir_node *node, const run *operands);
run packed_intrinsic(legaliser *self, ir_intrinsic intrinsic, const ir_node *call, const run *arguments);
run packed_bitcast(legaliser *self, run value, type_id type);
/* These two take vectors whose lanes are whole bytes. */
run packed_load(legaliser *self, memory_place place, type_id type);
void packed_store(legaliser *self, memory_place place, run value);

/* A row of the table without effects, on up to three values. */
ir_value pure_insn(legaliser *self, type_id type, isa_op op, int32_t number, const ir_value *operands, unsigned count);

/* A call of llvm.mips.*, whose arguments are taken in turn.  What does not fit is refused. */
typedef struct builtin_call {
    legaliser *legaliser;
    const char *name;
    isa_op op;
    type_id type;
    run arguments[MACH_USES];
    unsigned count, taken;
} builtin_call;

run legalise_builtin(legaliser *self, const ir_node *call, uint32_t symbol);
/* Refuses the call unless its types are right. */
void builtin_expect(const builtin_call *call, bool is_well_typed);
run builtin_take(builtin_call *call);
run builtin_take_integer(builtin_call *call, type_id type);
int32_t builtin_take_number(builtin_call *call, int64_t least, int64_t greatest);

static inline int32_t builtin_take_field(builtin_call *call, const isa_operand *operand)
{
    return builtin_take_number(call, operand->min, isa_operand_max(operand));
}

/* Whether the row's first operand is read as well as written. */
static inline bool row_is_tied(isa_op op)
{
    isa_use first = isa_rows[op].operands[0];
    return (first & ISA_READ) && (first & ISA_WRITTEN) && isa_operand_of(first)->class != ISA_ACCUMULATOR;
}

#endif
