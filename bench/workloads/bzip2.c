// bzip2's workload: compresses the input, and checks that it decompresses to the same bytes.
#include "bzlib.h"
#include "input.h"

int main(void)
{
    size_t size;
    char *text = (char *)read_input(200000, &size), *packed = malloc(2 * size), *back = malloc(size);
    unsigned packed_size = 2 * size, back_size = size;
    if (BZ2_bzBuffToBuffCompress(packed, &packed_size, text, size, 9, 0, 0) != BZ_OK)
        return 1;
    if (BZ2_bzBuffToBuffDecompress(back, &back_size, packed, packed_size, 0, 0) != BZ_OK)
        return 2;
    if (back_size != size || memcmp(text, back, size))
        return 3;
    printf("%u %08x\n", packed_size, checksum(0, packed, packed_size));
    return 0;
}
