/* Helpers that the readers of IR and of assembly share.  None of them depends on the locale. */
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

/* If the file is of a known kind other than UTF-8 text, returns a description such as "an ELF file".  Otherwise returns
 * NULL. */
const char *text_other_kind(hilo_bytes file);

#endif
