/* A libFuzzer target for the reader of text. */
#include "reader.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    hilo_bytes input = {data, size};
    if (is_bitcode(input))
        return -1;
    try_input(input);
    return 0;
}
