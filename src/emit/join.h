/* The state of the join, the phase that writes a module's functions, tables and data to one output. */
#ifndef HILO_EMIT_JOIN_H
#define HILO_EMIT_JOIN_H

#include "emit/stream.h"
#include "emit/syntax.h"

/* A function and its place, which is known before anything is written. */
typedef struct placed_function {
    const emit_code *code;
    uint32_t section;
    uint32_t alignment;
    uint64_t offset;
    uint32_t start, near_entry;         /* labels */
    uint32_t first_table, first_anchor; /* labels; those of its other jump tables and statements follow each */
    uint32_t lsda;                      /* a label, or NONE */
    uint32_t *destinations;             /* of its near calls: labels */
    uint32_t veneers;                   /* the first of those that follow it, or NONE */
} placed_function;

typedef struct emit_join {
    arena *arena;
    const module_plan *plan;
    const ir_module *module;
    const target *target;
    emit_settings settings;
    stream stream;
    bool has_statements; /* some function has inline assembly */

    VECTOR(placed_function) functions; /* in the order of the source */
    uint32_t *function_numbers;        /* by symbol: its index in those, or NONE */
    uint32_t *sections;                /* by symbol, for definitions */
    uint32_t *groups;                  /* by comdat, or NONE until it has a section */
    uint32_t text_section;
    name_map section_keys;
    VECTOR(struct veneer) veneers;

    name_map literal_labels;
    VECTOR(struct shared_literal) literals;
    uint32_t *pointers; /* by symbol: the label of a word that holds its address, or NONE */
    buffer name;        /* scratch */
} emit_join;

static inline placed_function *emit_placed(const emit_join *join, uint32_t symbol)
{
    return &join->functions.items[join->function_numbers[symbol]];
}

/* join.c: a symbol that the linker defines. */
uint32_t emit_linker_symbol(emit_join *join, const char *name);

/* What the symbolic operand of an encoded instruction stands for. */
stream_value emit_fixup_value(emit_join *join, const placed_function *function, const emit_fixup *fixup);
/* Writes the directives that describe the module as a whole to an assembler. */
void emit_put_file_directives(buffer *out, const ir_module *module);

/* labels.c */
void emit_add_symbols(emit_join *join);
/* A label named by what `name` holds, which it empties. */
uint32_t emit_take_label(emit_join *join);
uint32_t emit_owned_label(emit_join *join, emit_owned kind, uint32_t function, uint32_t number);
/* A label that the function's contents define. */
uint32_t emit_mark_label(emit_join *join, const placed_function *function, emit_mark mark);
/* Gives a function the labels of its start, its near entry, its jump tables and the anchors of its statements. */
void emit_label_function(emit_join *join, placed_function *function);
/* The address of a place in an encoded function. */
stream_value emit_offset_value(const placed_function *function, uint32_t offset);
uint32_t emit_literal_label(emit_join *join, const mach_literal *literal);
uint32_t emit_pointer_label(emit_join *join, uint32_t symbol);
/* Defines the labels that the last two have given out. */
void emit_shared_data(emit_join *join);

/* sections.c */
/* The section of this name that belongs to a comdat, or to none.  It has at least the flags that its name implies. */
uint32_t emit_section(emit_join *join, const char *name, uint32_t comdat);
uint32_t emit_merged_section(emit_join *join, const char *name, uint32_t flags, uint32_t entry_size);
/* The section for data that lives and dies with a function. */
uint32_t emit_companion_section(emit_join *join, const char *name, uint32_t function);
void emit_choose_sections(emit_join *join);

/* veneers.c */
/* Gives the functions their offsets and labels, and their near calls destinations in reach. */
void emit_place_functions(emit_join *join);
void emit_veneers(emit_join *join, const placed_function *before);
/* The call frame of the veneers that follow a function, for an object. */
mc_frame emit_veneer_frame(emit_join *join, const placed_function *before);

/* patchable.c */
uint32_t emit_prefix_size(const emit_join *join, const emit_code *code);
void emit_prefix(emit_join *join, const emit_code *code);
void emit_patchable_entries(emit_join *join);

/* ties.c */
/* Adds a relocation that changes nothing, from one label of the current section to another label. */
void emit_tie(emit_join *join, uint32_t from, uint32_t to);
/* Keeps a linker from folding the sections whose code counts on getting this object's $gp. */
void emit_forbid_folding(emit_join *join);

/* entry_stubs.c */
void emit_entry_stub(emit_join *join, const placed_function *function);

/* variables.c */
void emit_variables(emit_join *join);
void emit_initialisers(emit_join *join);

/* dwarf/unit.c */
void emit_debug_info(emit_join *join);

/* exceptions.c */
void emit_exception_table(emit_join *join, placed_function *function);
/* Whether only a debugger needs the frames, which then go to .debug_frame and stay out of the program's memory. */
bool emit_has_debug_frames(const ir_module *module);
/* Writes an object's .eh_frame or .debug_frame. */
void emit_frames(emit_join *join);

#endif
