// zlib's workload: compresses the input at two levels, and checks that it decompresses to the same bytes.
#include "zlib.h"
#include "input.h"

int main(void)
{
    size_t size;
    unsigned char *text = read_input(400000, &size), *packed = malloc(2 * size), *back = malloc(size);
    for (int level = 1; level <= 6; level += 5) {
        uLongf packed_size = 2 * size, back_size = size;
        if (compress2(packed, &packed_size, text, size, level) != Z_OK)
            return 1;
        if (uncompress(back, &back_size, packed, packed_size) != Z_OK)
            return 2;
        if (back_size != size || memcmp(text, back, size))
            return 3;
        printf("%d %lu %08lx\n", level, packed_size, crc32(0, packed, packed_size));
    }
    return 0;
}
