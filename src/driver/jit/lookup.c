/* Questions about compiled code: its symbols, its bytes, and what lies at an address.  None of these functions writes,
 * allocates or takes a lock, so they are safe in signal handlers. */
#include "driver/jit/code.h"

uint64_t hilo_code_address(const hilo_code *code, const char *name)
{
    if (!code || !name || !code->symbol_count)
        return 0;
    for (uint32_t i = *code_bucket(code, name, strlen(name)); i != NONE; i = code->symbols[i].next) {
        if (strcmp(code->symbols[i].name, name) == 0)
            return code->symbols[i].address;
    }
    return 0;
}

hilo_entry *hilo_code_function(const hilo_code *code, const char *name)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return code && code->block.chunk ? (hilo_entry *)(uintptr_t)hilo_code_address(code, name) : NULL;
}

hilo_bytes hilo_code_bytes(const hilo_code *code)
{
    return code ? (hilo_bytes){code->part.bytes, (size_t)code->part.size} : (hilo_bytes){0};
}

/* A 32-bit address may come sign-extended, as a register or a signal's context holds it. */
static uint64_t plain_address(uint64_t address, size_t pointer_size)
{
    return pointer_size == sizeof(uint32_t) && fits_signed((int64_t)address, 32) ? (uint32_t)address : address;
}

hilo_code *hilo_jit_find(const hilo_jit *jit, uint64_t address)
{
    address = plain_address(address, sizeof(void *));
    hilo_code *code = jit ? (hilo_code *)jit_pool_find(&jit->pool, address) : NULL;
    return code && address - code->part.address < code->part.size ? code : NULL;
}

bool hilo_code_position(const hilo_code *code, uint64_t address, uint64_t *position)
{
    if (!code || !position)
        return false;
    uint64_t offset = plain_address(address, target_pointer_size(&code->target)) - code->part.address;
    for (uint32_t low = 0, high = code->position_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        const debug_position *range = &code->positions[middle];
        if (offset < range->start) {
            high = middle;
        } else if (offset >= range->end) {
            low = middle + 1;
        } else {
            *position = range->position;
            return true;
        }
    }
    return false;
}
