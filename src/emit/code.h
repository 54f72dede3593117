/* The output for one function, with all that is needed to join it with the others into a module (see emit.h). */
#ifndef HILO_EMIT_CODE_H
#define HILO_EMIT_CODE_H

#include "debug/debug.h"
#include "debug/positions.h"
#include "emit/emit.h"
#include "mc/frames.h"

/* A place in a function.  In text it has a label made from its number: a block's, one above those, or one of these. */
typedef struct emit_mark {
    uint32_t number, offset;
} emit_mark;

#define MARK_START (NONE - 1)
#define MARK_NEAR_ENTRY (NONE - 2)
#define MARK_END (NONE - 3)

/* What the symbolic operand of an instruction names. */
typedef enum emit_referent {
    REFERENT_SYMBOL,
    REFERENT_LITERAL,
    REFERENT_TABLE,
    REFERENT_ADDRESSED_BLOCK, /* by its label in the IR */
    REFERENT_START,           /* of this function */
    REFERENT_GP_DISP,
    REFERENT_LOCAL_GP,
    /* Only in a function with inline assembly, which leaves distances open.  The addend is the offset of the target. */
    REFERENT_BRANCH,
    REFERENT_DISTANCE, /* from the offset `index` */
} emit_referent;

typedef struct emit_fixup {
    uint32_t offset;
    uint32_t index;
    int32_t addend;
    uint8_t referent;
    uint8_t types[3];
} emit_fixup;

/* A branch to another function, or the MIPS16 instruction that finds the address of one. */
typedef struct emit_near_call {
    uint32_t offset;
    uint32_t position; /* in text: where the destination's name goes */
    uint32_t callee;
    uint8_t type; /* the relocation type of its field */
    bool has_gp, has_t9;
} emit_near_call;

typedef struct emit_table {
    uint32_t count;
    emit_mark *targets; /* NULL if the table lies in the code */
} emit_table;

/* A run of calls that all unwind to `pad`.  It may also hold calls that never unwind. */
typedef struct emit_region {
    emit_mark start, last; /* its first call and its last */
    uint32_t last_size;    /* of that call, up to the address that it returns to */
    emit_mark pad;
    uint32_t landing_pad; /* the node in the IR, or NONE if they leave the function */
} emit_region;

/* A statement of inline assembly.  Offsets in its function count it as `size` bytes, the most that it can take.  A
 * label called its anchor follows it, and the real address of the code after it is reckoned from there. */
typedef struct emit_statement {
    uint32_t offset, size;
    const char *text;
    bool follows_transfer; /* the function's entry or one of the compiler's branches lies before it */
} emit_statement;

struct emit_code {
    uint32_t symbol;
    uint32_t size, near_entry;
    const uint8_t *contents; /* machine code or text */
    size_t length;
    register_set used;
    bool is_text;
    bool is_described;
    bool has_exception_table;
    bool is_patchable;    /* it has nops before or after its symbol */
    uint32_t prefix_nops; /* those before it, which the join writes */
    bool needs_gp;        /* it uses $gp, or passes it on */
    uint8_t float_parameters;
    const debug_function *debug; /* or NULL */
    debug_positions positions;

    VECTOR(emit_near_call) near_calls;
    VECTOR(mach_literal) literals;
    VECTOR(emit_table) tables;
    VECTOR(emit_mark) addressed_blocks; /* by label; those that are gone stand at the start */
    VECTOR(emit_region) regions;        /* of its exception table */
    VECTOR(emit_statement) statements;
    VECTOR(emit_mark) named_marks; /* those that the statements name */
    const uint16_t *rows;          /* of each word, in machine code that has statements */
    /* Text has these within it. */
    VECTOR(emit_fixup) fixups;
    VECTOR(mc_cfi) unwinding;
};

/* Whether the offsets in a function are its real distances. */
static inline bool emit_is_rigid(const emit_code *code)
{
    return !code->is_text && !code->statements.count;
}

static inline emit_mark emit_addressed_block(const emit_code *code, uint32_t label)
{
    return label < code->addressed_blocks.count ? code->addressed_blocks.items[label] : (emit_mark){MARK_START, 0};
}

static inline emit_mark emit_near_entry(const emit_code *code)
{
    return (emit_mark){code->near_entry ? MARK_NEAR_ENTRY : MARK_START, code->near_entry};
}

/* A function on its way to being code.  The code's vectors grow in the function's own arena. */
typedef struct emit_walk {
    const module_plan *plan;
    const mach_function *function;
    emit_code *code;
    uint32_t offset;
    mach_register frame_register;
    uint32_t marked_calls;
    bool is_in_region; /* the last call that may unwind belongs to the last region */
} emit_walk;

/* These fill in the contents, calling the functions below as they pass each instruction. */
void emit_encode(emit_walk *walk, arena *kept, emit_layouts *layouts);
void emit_print(emit_walk *walk, arena *kept, emit_form form);

/* Notes a call for the exception table.  Returns the number of the mark that must stand before it, or NONE. */
uint32_t emit_note_call(emit_walk *walk, const mach_insn *call);
void emit_note_near_call(emit_walk *walk, const mach_insn *insn, size_t position);
/* Adds to the code's `unwinding` what a CFA, SAVED or RESTORED marker says. */
void emit_note_unwinding(emit_walk *walk, const mach_insn *marker);

#endif
