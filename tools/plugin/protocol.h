/* The conversation between the linker plugin and the `hilo lto` process that it starts.
 *
 * Each field is text that ends with a zero byte.  The plugin sends a request and waits for the reply:
 *
 *   REQUEST_CLAIM, path, offset, size  ->  whether hilo takes the file.  If so, the number of its symbols follows, and
 *                                          for each its name, hilo_lto_role, visibility and size.
 *   REQUEST_COMPILE, and for each file that was taken whether it is linked and the hilo_lto_resolution of each symbol
 *                                      ->  the number of objects, and their paths.
 *
 * After an error, which it reports itself, the process exits without a reply.  It removes the objects and exits when
 * the plugin closes the connection.  Both sides come from one build, so the protocol has no version. */
#ifndef HILO_TOOLS_PLUGIN_PROTOCOL_H
#define HILO_TOOLS_PLUGIN_PROTOCOL_H

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { REQUEST_CLAIM = 1, REQUEST_COMPILE };

static inline void protocol_put_text(FILE *stream, const char *text)
{
    fprintf(stream, "%s%c", text, '\0');
}

static inline void protocol_put_number(FILE *stream, uint64_t number)
{
    fprintf(stream, "%" PRIu64 "%c", number, '\0');
}

/* Returns text for the caller to free, or NULL once the other side has gone. */
static inline char *protocol_get_text(FILE *stream)
{
    char *text = NULL;
    size_t capacity = 0;
    if (getdelim(&text, &capacity, '\0', stream) > 0)
        return text;
    free(text);
    return NULL;
}

/* Returns 0 once the other side has gone. */
static inline uint64_t protocol_get_number(FILE *stream)
{
    char *text = protocol_get_text(stream);
    uint64_t number = text ? strtoull(text, NULL, 10) : 0;
    free(text);
    return number;
}

#endif
