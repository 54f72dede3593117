/* The rows and file names of the line table, as they are collected while the text is read. */
#ifndef HILO_ASM_INSTRUCTIONS_LINES_H
#define HILO_ASM_INSTRUCTIONS_LINES_H

#include "asm/values/section.h"
#include "mc/lines.h"

typedef struct asm_line_row {
    mc_line line;
    asm_place place;
    asm_symbol *view; /* or NULL */
    bool has_view;
} asm_line_row;

struct asm_lines {
    VECTOR(asm_line_row) rows;
    uint32_t unmoved; /* the first row that no instruction has followed */
    asm_line_row next;
    bool is_due; /* a .loc waits for its instruction */
    bool has_views;
    bool marks_labels; /* each label starts a basic block, by .loc_mark_labels */
    VECTOR(mc_source_file) files;
    VECTOR(const char *) directories;
    name_map directory_numbers, file_numbers;
    asm_position last_position;
};

/* Creates the table if there is none yet. */
void asm_start_lines(assembler *as);
/* Sets directory 0, against which relative names are resolved. */
void asm_set_main_directory(assembler *as, const char *name);
uint32_t asm_directory_number(assembler *as, const char *name, size_t length);
mc_source_file asm_split_path(assembler *as, const char *path);
/* Adds the pending row at the current place. */
void asm_add_line_row(assembler *as);
/* Adds a row for a label that has just been defined, if .loc_mark_labels asks for that. */
void asm_note_label(assembler *as);
/* Starts a row for the next instruction if one is due.  It will lie `behind` bytes before the current place. */
void asm_note_instruction(assembler *as, unsigned behind);

#endif
