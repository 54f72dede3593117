/* Finds the entries of the procedure linkage table.  The linker writes them as a few fixed sequences, and one
 * instruction of each tells it from the others. */
#include "plt.h"

/* The halfword at an offset, or 0 past the end. */
static uint32_t half(const plt *table, size_t offset)
{
    if (offset + 2 > table->contents.size)
        return 0;
    const uint8_t *bytes = (const uint8_t *)table->contents.data + offset;
    return (uint32_t)bytes[!table->big_endian] << 8 | bytes[table->big_endian];
}

static uint32_t compressed(const plt *table, size_t offset)
{
    return half(table, offset) << 16 | half(table, offset + 2);
}

static uint32_t word(const plt *table, size_t offset)
{
    return table->big_endian ? compressed(table, offset) : half(table, offset + 2) << 16 | half(table, offset);
}

/* The address that a lui and the load after it make. */
static uint32_t joined(uint32_t high, uint32_t low)
{
    return (high << 16) + ((low & 0xffff) ^ 0x8000) - 0x8000;
}

plt_entry plt_header(const plt *table)
{
    switch (compressed(table, 12)) {
    case 0x3302fffe: return (plt_entry){24, HILO_CODE_MICROMIPS, 0}; /* addiu $24,$2,-2 */
    case 0x0398c1d0: return (plt_entry){32, HILO_CODE_MICROMIPS, 0}; /* subu $24,$24,$28 */
    default: return (plt_entry){32, HILO_CODE_STANDARD, 0};
    }
}

plt_entry plt_entry_at(const plt *table, size_t offset)
{
    uint32_t first = compressed(table, offset);
    uint32_t second = compressed(table, offset + 4);
    plt_entry entry = {16, HILO_CODE_STANDARD, joined(word(table, offset), word(table, offset + 4))};
    if (second == 0x651aeb00) { /* move $24,$2 and jr $3, before the address itself */
        entry = (plt_entry){16, HILO_CODE_MIPS16, word(table, offset + 12)};
    } else if (second == 0xff220000) { /* lw $25,0($2), after an addiupc */
        uint32_t words = ((first & 0x7fffff) ^ 0x400000) - 0x400000;
        entry = (plt_entry){12, HILO_CODE_MICROMIPS, ((uint32_t)(table->address + offset) & ~3U) + 4 * words};
    } else if (first >> 16 == 0x41af && second >> 16 == 0xff2f) { /* lui $15 and lw $25 */
        entry = (plt_entry){16, HILO_CODE_MICROMIPS, joined(first, second)};
    }
    return offset + entry.size <= table->contents.size ? entry : (plt_entry){0};
}
