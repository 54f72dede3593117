/* LLVM's bitstream container format.  A file is a tree of blocks, which contain records, and a record is a code and a
 * list of numbers.  Abbreviations, which the file itself defines, say how to encode common records in fewer bits. */
#ifndef HILO_LLVM_BITCODE_BITSTREAM_H
#define HILO_LLVM_BITCODE_BITSTREAM_H

#include "llvm/reader.h"

typedef struct abbreviation abbreviation;
typedef VECTOR(const abbreviation *) abbreviation_list;

enum { BITSTREAM_BLOCK_KINDS = 32 };

/* What all the cursors of one file share. */
typedef struct bitstream_file {
    hilo_bytes input;
    abbreviation_list inherited[BITSTREAM_BLOCK_KINDS];
} bitstream_file;

/* A block that has been seen, and may be entered at any time.  Positions count bits. */
typedef struct bitstream_block {
    uint64_t start, end;
    uint32_t kind, code_width;
    uint32_t inherited_limit; /* it inherits no abbreviation that comes after it in the file */
} bitstream_block;

typedef enum bitstream_entry { ENTRY_END, ENTRY_BLOCK, ENTRY_RECORD } bitstream_entry;

/* A cursor within one block. */
typedef struct bitstream {
    hilo_bytes input;
    const llvm_site *site;
    arena *arena;
    uint64_t position, end;
    uint32_t code_width;
    abbreviation_list abbreviations;

    bitstream_block block; /* the last one met */
    uint32_t code;         /* of the last record */
    VECTOR(uint64_t) fields;
    uint32_t next_field;
    llvm_string blob;
} bitstream;

bitstream bitstream_enter(const bitstream_file *file, const llvm_site *site, arena *arena, bitstream_block block);
/* Steps over the next record or block. */
bitstream_entry bitstream_next(bitstream *stream);
/* Steps to the next record, past any blocks.  Returns false at the end. */
bool bitstream_next_record(bitstream *stream);
/* Reads the block of abbreviations that other blocks inherit. */
void bitstream_read_info(bitstream_file *file, bitstream *stream);
/* Reads a number of variable length, in chunks of `width` bits. */
uint64_t bitstream_variable(bitstream *stream, unsigned width);

_Noreturn void bitstream_fail(const bitstream *stream, const char *cause);

static inline uint32_t fields_left(const bitstream *stream)
{
    return stream->fields.count - stream->next_field;
}

static inline uint64_t next_field(bitstream *stream)
{
    if (stream->next_field == stream->fields.count)
        bitstream_fail(stream, "a record is too short");
    return stream->fields.items[stream->next_field++];
}

/* Zero past the end: newer versions append fields. */
static inline uint64_t optional_field(bitstream *stream)
{
    return fields_left(stream) ? stream->fields.items[stream->next_field++] : 0;
}

/* NONE for a value that is too large. */
static inline uint32_t next_index(bitstream *stream)
{
    uint64_t field = next_field(stream);
    return (uint32_t)MIN(field, NONE);
}

/* The next `count` fields as characters, with a terminating zero. */
llvm_string next_string(bitstream *stream, arena *arena, uint64_t count);

/* Signed numbers have their sign in the lowest bit. */
static inline int64_t decode_signed(uint64_t field)
{
    return field == 1 ? INT64_MIN : field & 1 ? -(int64_t)(field >> 1) : (int64_t)(field >> 1);
}

#endif
