/* The state of the writer of DWARF.  Each unit of the IR is written by itself, and refers to no other.  So it has its
 * own entries for the functions that were inlined into it, and for their types. */
#ifndef HILO_EMIT_DWARF_WRITER_H
#define HILO_EMIT_DWARF_WRITER_H

#include "debug/debug.h"
#include "emit/join.h"

enum {
    DW_AT_location = 0x02,
    DW_AT_name = 0x03,
    DW_AT_byte_size = 0x0b,
    DW_AT_bit_size = 0x0d,
    DW_AT_stmt_list = 0x10,
    DW_AT_low_pc = 0x11,
    DW_AT_high_pc = 0x12,
    DW_AT_language = 0x13,
    DW_AT_discr = 0x15,
    DW_AT_discr_value = 0x16,
    DW_AT_import = 0x18,
    DW_AT_comp_dir = 0x1b,
    DW_AT_const_value = 0x1c,
    DW_AT_containing_type = 0x1d,
    DW_AT_inline = 0x20,
    DW_AT_lower_bound = 0x22,
    DW_AT_producer = 0x25,
    DW_AT_prototyped = 0x27,
    DW_AT_upper_bound = 0x2f,
    DW_AT_abstract_origin = 0x31,
    DW_AT_accessibility = 0x32,
    DW_AT_artificial = 0x34,
    DW_AT_calling_convention = 0x36,
    DW_AT_count = 0x37,
    DW_AT_data_member_location = 0x38,
    DW_AT_decl_file = 0x3a,
    DW_AT_decl_line = 0x3b,
    DW_AT_declaration = 0x3c,
    DW_AT_encoding = 0x3e,
    DW_AT_external = 0x3f,
    DW_AT_frame_base = 0x40,
    DW_AT_specification = 0x47,
    DW_AT_type = 0x49,
    DW_AT_virtuality = 0x4c,
    DW_AT_vtable_elem_location = 0x4d,
    DW_AT_ranges = 0x55,
    DW_AT_call_column = 0x57,
    DW_AT_call_file = 0x58,
    DW_AT_call_line = 0x59,
    DW_AT_main_subprogram = 0x6a,
    DW_AT_data_bit_offset = 0x6b,
    DW_AT_enum_class = 0x6d,
    DW_AT_linkage_name = 0x6e,
    DW_AT_noreturn = 0x87,
    DW_AT_alignment = 0x88,
    DW_AT_export_symbols = 0x89,
    DW_AT_GNU_vector = 0x2107,
};

enum {
    DW_FORM_addr = 0x01,
    DW_FORM_string = 0x08,
    DW_FORM_sdata = 0x0d,
    DW_FORM_strp = 0x0e,
    DW_FORM_udata = 0x0f,
    DW_FORM_ref4 = 0x13,
    DW_FORM_sec_offset = 0x17,
    DW_FORM_exprloc = 0x18,
    DW_FORM_flag_present = 0x19,
};

enum { DWARF_OFFSET_SIZE = 4 };

/* A field that the stream fills in; or, with a size of 0, the offset of the entry that `value.label` numbers. */
typedef struct dwarf_hole {
    size_t offset;
    unsigned size;
    stream_value value;
} dwarf_hole;

typedef struct dwarf_section {
    buffer bytes;
    VECTOR(dwarf_hole) holes;
    uint32_t label; /* of its start */
} dwarf_section;

/* A debugging information entry.  Its attributes are written in one go, and it may be referred to before that. */
typedef struct dwarf_entry {
    uint32_t parent, first_child, last_child, next;
    uint32_t tag;         /* 0 until it is opened */
    size_t shape, values; /* where its names and forms, and its values, begin */
    uint32_t shape_size, values_size;
    uint32_t first_hole, hole_count;
    uint32_t offset;
} dwarf_entry;

typedef struct dwarf_name {
    const char *text;
    uint32_t length, label;
} dwarf_name;

/* What one unit has made of a node of the metadata. */
typedef struct dwarf_node {
    uint32_t unit_number; /* counted from 1 */
    uint32_t entry, file;
    uint32_t variable; /* of a global: its index in `variables` */
    bool has_code;
    bool is_abstract; /* of a subprogram: its code stands elsewhere, or in several places */
} dwarf_node;

typedef VECTOR(placed_function) dwarf_functions;

typedef struct dwarf_writer {
    emit_join *join;
    arena *arena;
    const ir_debug_info *info;
    const ir_description *unit;
    uint32_t unit_number;
    dwarf_functions functions; /* of the unit, all with debug information */
    unsigned version, address_size;
    bool big_endian;
    uint32_t label_count;

    VECTOR(dwarf_entry) entries; /* the first is the unit */
    uint32_t current;
    buffer shapes;
    dwarf_section values, ranges, locations, lines;
    name_map name_numbers;
    VECTOR(dwarf_name) names;
    name_map file_numbers;
    VECTOR(const char *) files;

    VECTOR(ir_described_symbol) variables; /* the symbol may be NONE */

    dwarf_node *nodes;        /* by node of the metadata; see dwarf_node_at */
    index_vector undescribed; /* nodes that have been given an entry */
} dwarf_writer;

/* Forgets what an earlier unit has recorded, which spares each unit the clearing of the whole table. */
static inline dwarf_node *dwarf_node_at(const dwarf_writer *writer, uint32_t id)
{
    dwarf_node *node = &writer->nodes[id];
    if (node->unit_number != writer->unit_number)
        *node = (dwarf_node){.unit_number = writer->unit_number, .entry = NONE, .file = NONE, .variable = NONE};
    return node;
}

/* sections.c */
dwarf_section dwarf_new_section(dwarf_writer *writer);
void dwarf_put_integer(const dwarf_writer *writer, dwarf_section *section, uint64_t value, unsigned size);
void dwarf_put_hole(const dwarf_writer *writer, dwarf_section *section, stream_value value, unsigned size);
/* Starts a table with its length, which dwarf_flush fills in, and the version. */
void dwarf_put_header(const dwarf_writer *writer, dwarf_section *section);
void dwarf_flush(dwarf_writer *writer, dwarf_section *section, const char *name, bool has_length);
/* The label of a string in .debug_str. */
uint32_t dwarf_string(dwarf_writer *writer, const char *text, uint32_t length);
void dwarf_flush_strings(dwarf_writer *writer);
/* The address of a place in a function. */
stream_value dwarf_address(dwarf_writer *writer, const placed_function *function, uint32_t offset);

/* tree.c: entries, and the attributes of the one last opened. */
uint32_t dwarf_new_entry(dwarf_writer *writer);
/* Does nothing if the child has a parent. */
void dwarf_attach(dwarf_writer *writer, uint32_t parent, uint32_t child);
void dwarf_open(dwarf_writer *writer, uint32_t entry, uint32_t tag);
uint32_t dwarf_open_child(dwarf_writer *writer, uint32_t parent, uint32_t tag);
/* Starts an attribute whose value the caller appends to `values`. */
void dwarf_add(dwarf_writer *writer, unsigned name, unsigned form);
void dwarf_add_flag(dwarf_writer *writer, unsigned name, bool is_set);
void dwarf_add_number(dwarf_writer *writer, unsigned name, uint64_t value);
void dwarf_add_constant(dwarf_writer *writer, unsigned name, int64_t value, bool is_signed);
/* These add nothing for NONE, or for a node that is no string. */
void dwarf_add_reference(dwarf_writer *writer, unsigned name, uint32_t entry);
void dwarf_add_string(dwarf_writer *writer, unsigned name, uint32_t node);
void dwarf_add_expression(dwarf_writer *writer, unsigned name, const uint8_t *bytes, size_t size);
/* The offset at which a section now ends. */
void dwarf_add_section_end(dwarf_writer *writer, unsigned name, const dwarf_section *section);
void dwarf_flush_tree(dwarf_writer *writer);

/* lines.c */
uint32_t dwarf_file(dwarf_writer *writer, uint32_t node);
void dwarf_write_lines(dwarf_writer *writer);

/* entries.c */
/* The entry of a node, which dwarf_describe_nodes fills in later; NONE for a node that can have none. */
uint32_t dwarf_entry_of(dwarf_writer *writer, uint32_t node);
/* The same, after attaching it to the entry of its scope. */
uint32_t dwarf_place(dwarf_writer *writer, uint32_t node);
void dwarf_place_all(dwarf_writer *writer, uint32_t tuple);
/* Makes the nodes of a tuple the children of an entry. */
void dwarf_adopt(dwarf_writer *writer, uint32_t parent, uint32_t tuple);
/* The name, and the place in the source. */
void dwarf_add_identity(dwarf_writer *writer, const ir_description *node);
void dwarf_add_type(dwarf_writer *writer, uint32_t type);
void dwarf_add_member_flags(dwarf_writer *writer, const ir_description *node);
/* A value that is an integer of this type. */
void dwarf_add_typed_constant(dwarf_writer *writer, unsigned name, uint32_t value, uint32_t type);
void dwarf_add_subprogram(dwarf_writer *writer, const ir_description *subprogram);
void dwarf_add_local(dwarf_writer *writer, const ir_description *local);
void dwarf_describe_nodes(dwarf_writer *writer);

/* types.c */
void dwarf_describe_type(dwarf_writer *writer, uint32_t entry, const ir_metadata *node);
/* Gives an entry a child for each parameter of a subroutine type. */
void dwarf_add_parameters(dwarf_writer *writer, uint32_t entry, uint32_t type);
uint32_t dwarf_result_type(const dwarf_writer *writer, uint32_t type);
bool dwarf_is_variadic(const dwarf_writer *writer, uint32_t type);

/* functions.c */
/* The ranges of all functions, for the unit. */
void dwarf_add_unit_ranges(dwarf_writer *writer);
void dwarf_describe_functions(dwarf_writer *writer);

#endif
