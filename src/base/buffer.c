/* Growing a buffer, and appending numbers and formatted text to it. */
#include "base/buffer.h"

#include <stdio.h>

enum { SMALLEST_CAPACITY = 64 };

void buffer_grow(buffer *buffer, size_t extra)
{
    if (extra > SIZE_MAX / 4 || buffer->size > SIZE_MAX / 4)
        arena_fail(buffer->arena);
    size_t capacity = MAX(MAX(buffer->size + extra + 1, 2 * buffer->capacity), SMALLEST_CAPACITY);
    capacity = align_up(capacity, ARENA_ALIGNMENT);
    buffer->data = arena_grow(buffer->arena, buffer->data, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void buffer_uleb128(buffer *buffer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        buffer_byte(buffer, (uint8_t)(value | 0x80));
    buffer_byte(buffer, (uint8_t)value);
}

void buffer_sleb128(buffer *buffer, int64_t value)
{
    for (; !fits_signed(value, 7); value >>= 7)
        buffer_byte(buffer, (uint8_t)(value | 0x80));
    buffer_byte(buffer, value & 0x7f);
}

void buffer_decimal(buffer *buffer, int64_t value)
{
    char digits[20];
    size_t start = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0)
        digits[--start] = '-';
    buffer_append(buffer, digits + start, sizeof digits - start);
}

void buffer_vprintf(buffer *buffer, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    size_t room = buffer->capacity - buffer->size;
    size_t length = (size_t)vsnprintf(room ? (char *)buffer->data + buffer->size : NULL, room, format, again);
    va_end(again);
    char *text = (char *)buffer_extend(buffer, length);
    if (length >= room)
        (void)vsnprintf(text, length + 1, format, arguments);
}

void buffer_hexadecimal(buffer *buffer, uint64_t value, unsigned least_digits)
{
    unsigned count = MAX(least_digits, 16 - leading_zeros(value) / 4);
    uint8_t *digits = buffer_extend(buffer, count);
    for (; count-- > 0; value >>= 4)
        digits[count] = (uint8_t)"0123456789abcdef"[value & 15];
}

void buffer_printf(buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *buffer_string(buffer *buffer)
{
    /* A buffer always keeps one byte spare. */
    *buffer_extend(buffer, 0) = '\0';
    return (const char *)buffer->data;
}
