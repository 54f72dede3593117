/* A stream receives everything that the join writes.  One kind of stream makes an object file, and another makes
 * assembly text.  A third passes it to the assembler, which makes the object of a module that has inline assembly.
 *
 * Every kind keeps its sections and labels in an obj_file, in which the module's symbols come first.  A label may be
 * used before it is defined. */
#ifndef HILO_EMIT_STREAM_H
#define HILO_EMIT_STREAM_H

#include "emit/code.h"
#include "isa/isa.h"

typedef struct stream stream;

/* `label - base + addend`, under a relocation type if the field does not imply one. */
typedef struct stream_value {
    uint32_t label, base; /* either may be NONE */
    int64_t addend;
    reloc_type type;
} stream_value;

typedef struct stream_methods {
    void (*enter)(stream *stream);
    void (*align)(stream *stream, uint64_t alignment);
    /* Gives a label the current place. */
    void (*define)(stream *stream, uint32_t label);
    /* Publishes the binding, type, visibility and size that a symbol has in the object. */
    void (*describe)(stream *stream, uint32_t label);
    /* Defines a symbol whose section is OBJ_COMMON. */
    void (*common)(stream *stream, uint32_t label);
    void (*alias)(stream *stream, uint32_t label, uint32_t target, int64_t offset);

    void (*bytes)(stream *stream, const uint8_t *bytes, size_t size);
    void (*zeros)(stream *stream, uint64_t size);
    void (*value)(stream *stream, stream_value value, unsigned size);
    /* Adds a relocation that changes nothing, from a label in the current section to another. */
    void (*tie)(stream *stream, uint32_t from, uint32_t to);
    /* `symbolic` is NULL if no operand is. */
    void (*instruction)(stream *stream, isa_op op, const int64_t *values, const stream_value *symbolic);
    /* Defines a function's symbol and marks.  Its near calls go to the labels in `destinations`. */
    void (*function)(stream *stream, const emit_code *code, const uint32_t *destinations);
} stream_methods;

struct stream {
    const stream_methods *methods;
    obj_file *object;
    uint32_t section;                 /* the current one */
    buffer *text;                     /* NULL when making an object */
    struct stream_assembly *assembly; /* NULL unless the assembler makes the object */
    const ir_module *module;
    VECTOR(struct stream_fixup) fixups; /* an object's, until every label has its place */
};

extern const stream_methods stream_object_methods, stream_text_methods;

/* Appends a function's text, with the destinations of its near calls filled in. */
void stream_print_function(const stream *stream, buffer *out, const emit_code *code, const uint32_t *destinations);

/* Adds a fixup to the current section of an object. */
void stream_add_fixup(stream *stream, uint64_t offset, stream_value value, const uint8_t types[3]);
/* Applies an object's fixups. */
void stream_finish_object(stream *stream);

static inline stream_value stream_label(uint32_t label, int64_t addend)
{
    return (stream_value){label, NONE, addend, RELOC_NONE};
}

static inline void stream_enter(stream *stream, uint32_t section)
{
    if (stream->section != section) {
        stream->section = section;
        stream->methods->enter(stream);
    }
}

static inline void stream_align(stream *stream, uint64_t alignment)
{
    stream->methods->align(stream, alignment);
}

static inline void stream_define(stream *stream, uint32_t label)
{
    stream->methods->define(stream, label);
}

static inline void stream_bytes(stream *stream, const void *bytes, size_t size)
{
    if (size)
        stream->methods->bytes(stream, bytes, size);
}

static inline void stream_zeros(stream *stream, uint64_t size)
{
    if (size)
        stream->methods->zeros(stream, size);
}

static inline void stream_put(stream *stream, stream_value value, unsigned size)
{
    stream->methods->value(stream, value, size);
}

static inline void stream_integer(stream *stream, uint64_t value, unsigned size)
{
    stream_put(stream, stream_label(NONE, (int64_t)value), size);
}

#endif
