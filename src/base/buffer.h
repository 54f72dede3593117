/* A growable array of bytes in an arena, used for text and for the contents of sections.  An empty one is written
 * (buffer){.arena = arena}. */
#ifndef HILO_BASE_BUFFER_H
#define HILO_BASE_BUFFER_H

#include <stdarg.h>

#include "base/arena.h"

typedef struct buffer {
    uint8_t *data;
    size_t size, capacity;
    arena *arena;
} buffer;

void buffer_grow(buffer *buffer, size_t extra);

/* Appends `size` bytes for the caller to fill. */
static inline uint8_t *buffer_extend(buffer *buffer, size_t size)
{
    if (buffer->capacity - buffer->size <= size)
        buffer_grow(buffer, size);
    buffer->size += size;
    return buffer->data + buffer->size - size;
}

static inline void buffer_byte(buffer *buffer, uint8_t byte)
{
    *buffer_extend(buffer, 1) = byte;
}

static inline void buffer_append(buffer *buffer, const void *bytes, size_t size)
{
    if (size)
        memcpy(buffer_extend(buffer, size), bytes, size);
}

static inline void buffer_text(buffer *buffer, const char *text)
{
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_fill(buffer *buffer, uint8_t byte, size_t count)
{
    memset(buffer_extend(buffer, count), byte, count);
}

static inline void buffer_integer(buffer *buffer, uint64_t value, unsigned size, bool big_endian)
{
    store_integer(buffer_extend(buffer, size), value, size, big_endian);
}

void buffer_uleb128(buffer *buffer, uint64_t value);
void buffer_sleb128(buffer *buffer, int64_t value);
void buffer_decimal(buffer *buffer, int64_t value);
/* Appends lower-case digits, padded with zeros to `least_digits`, which is 1 to 16. */
void buffer_hexadecimal(buffer *buffer, uint64_t value, unsigned least_digits);
void buffer_printf(buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_vprintf(buffer *buffer, const char *format, va_list arguments);
/* The contents as a C string, valid until the buffer next grows. */
const char *buffer_string(buffer *buffer);

#endif
