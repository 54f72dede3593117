/* Call frame information: .eh_frame and .debug_frame, laid out as GNU as does it. */
#ifndef HILO_MC_FRAMES_H
#define HILO_MC_FRAMES_H

#include "obj/object.h"

/* Each is the directive .cfi_NAME. */
typedef enum cfi_operation {
    CFI_DEF_CFA,          /* reg, value */
    CFI_DEF_CFA_REGISTER, /* reg */
    CFI_DEF_CFA_OFFSET,   /* value */
    CFI_OFFSET,           /* reg, value: a multiple of 4 from the CFA */
    CFI_VAL_OFFSET,       /* likewise */
    CFI_REGISTER,         /* reg, value: the register that holds it */
    CFI_RESTORE,          /* reg */
    CFI_UNDEFINED,        /* reg */
    CFI_SAME_VALUE,       /* reg */
    CFI_REMEMBER_STATE,
    CFI_RESTORE_STATE,
    CFI_ESCAPE, /* value: one byte */
} cfi_operation;

typedef struct mc_cfi {
    uint32_t offset; /* from the function's start; never decreases */
    uint16_t operation;
    uint16_t reg; /* DWARF's number */
    int64_t value;
} mc_cfi;

/* DWARF's encodings of pointers: a format, and optionally the two flags. */
enum {
    POINTER_ABSOLUTE = 0x00,
    POINTER_UDATA4 = 0x03,
    POINTER_UDATA8 = 0x04,
    POINTER_SDATA4 = 0x0b,
    POINTER_SDATA8 = 0x0c,
    POINTER_PC_RELATIVE = 0x10, /* needs a format of four bytes */
    POINTER_INDIRECT = 0x80,
};

typedef struct mc_pointer {
    bool present;
    uint8_t encoding;
    uint32_t symbol; /* or NONE */
    int64_t addend;
} mc_pointer;

/* A function.  Zero is the usual value of all that follows the operations. */
typedef struct mc_frame {
    uint32_t section;
    uint64_t start, size;
    const mc_cfi *operations;
    uint32_t operation_count;
    mc_pointer personality, lsda;
    bool simple; /* the CFA does not start at $sp */
    bool signal_frame;
    bool has_return_column;
    uint8_t return_column;
} mc_frame;

typedef enum frame_table {
    FRAMES_EH,             /* .eh_frame with absolute addresses, which GNU ld rewrites: GNU as's choice */
    FRAMES_EH_PC_RELATIVE, /* .eh_frame that suits lld too */
    FRAMES_DEBUG,          /* .debug_frame */
} frame_table;

/* Appends the shortest operation that advances the location so far. */
void mc_append_advance(buffer *out, uint32_t distance, bool big_endian);

/* Appends to the table's section, which it adds if need be.  The symbols must be final. */
void mc_write_frames(obj_file *object, frame_table table, const mc_frame *frames, uint32_t count);

#endif
