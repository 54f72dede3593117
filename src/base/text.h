/* Questions about text that every reader asks.  None depends on the locale. */
#ifndef HILO_BASE_TEXT_H
#define HILO_BASE_TEXT_H

#include <hilo/context.h>

#include <string.h>

static inline bool starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static inline bool has_magic(hilo_bytes file, const char *magic, size_t length)
{
    return file.size >= length && memcmp(file.data, magic, length) == 0;
}

/* The value of a hexadecimal digit, or -1. */
static inline int hex_digit(char character)
{
    char lower = (char)(character | ' ');
    return character >= '0' && character <= '9' ? character - '0'
           : lower >= 'a' && lower <= 'f'       ? lower - 'a' + 10
                                                : -1;
}

hilo_bytes text_without_byte_order_mark(hilo_bytes file);

/* What a file is that is easily given in place of UTF-8 text, as in "an ELF file"; or NULL. */
const char *text_other_kind(hilo_bytes file);

#endif
