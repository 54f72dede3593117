// Reads up to `limit` bytes of standard input, and checksums results.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline unsigned char *read_input(size_t limit, size_t *size)
{
    unsigned char *data = (unsigned char *)calloc(limit + 1, 1);
    if (!data)
        abort();
    *size = fread(data, 1, limit, stdin);
    return data;
}

static inline uint32_t checksum(uint32_t sum, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum = sum * 31 + ((const unsigned char *)data)[i];
    return sum;
}
