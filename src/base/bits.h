/* Small helpers that every part of the library uses: bit manipulation, integers in either byte order, and bit sets. */
#ifndef HILO_BASE_BITS_H
#define HILO_BASE_BITS_H

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define BIT(index) ((uint64_t)1 << (index))

/* For the hottest loops only: inlining a loop's steps keeps its state in registers, and keeping its rare paths out of
 * line keeps it small. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define RARELY(condition) __builtin_expect(!!(condition), 0)

/* The value of an index that refers to nothing. */
#define NONE UINT32_MAX

/* Visits the indices of the set bits of `mask`, lowest first. */
#define FOR_EACH_BIT(index, mask)                                                                                      \
    for (uint64_t index##_rest = (mask), index; index##_rest && ((index) = trailing_zeros(index##_rest), true);        \
         index##_rest &= index##_rest - 1)

static inline uint64_t low_mask(unsigned bits)
{
    return bits >= 64 ? UINT64_MAX : BIT(bits) - 1;
}

/* `bits` is 1 to 64. */
static inline int64_t sign_extend(uint64_t value, unsigned bits)
{
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline bool fits_signed(int64_t value, unsigned bits)
{
    return sign_extend((uint64_t)value, bits) == value;
}

static inline bool fits_unsigned(uint64_t value, unsigned bits)
{
    return (value & ~low_mask(bits)) == 0;
}

static inline unsigned trailing_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_ctzll(value) : 64;
}

static inline unsigned leading_zeros(uint64_t value)
{
    return value ? (unsigned)__builtin_clzll(value) : 64;
}

static inline unsigned count_ones(uint64_t value)
{
    value -= value >> 1 & 0x5555555555555555;
    value = (value & 0x3333333333333333) + (value >> 2 & 0x3333333333333333);
    return (unsigned)(((value + (value >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

static inline bool is_power_of_two(uint64_t value)
{
    return value && !(value & (value - 1));
}

/* The least n with 2^n >= value. */
static inline unsigned ceiling_log2(uint64_t value)
{
    return value <= 1 ? 0 : 64 - leading_zeros(value - 1);
}

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint32_t load_integer32(const uint8_t *bytes, bool big_endian)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return big_endian ? be32toh(word) : le32toh(word);
}

static inline void store_integer32(uint8_t *bytes, uint32_t value, bool big_endian)
{
    uint32_t word = big_endian ? htobe32(value) : htole32(value);
    memcpy(bytes, &word, sizeof word);
}

static inline uint64_t load_integer(const uint8_t *bytes, unsigned size, bool big_endian)
{
    if (size == sizeof(uint32_t))
        return load_integer32(bytes, big_endian);
    uint64_t value = 0;
    for (unsigned i = 0; i < size; i++)
        value |= (uint64_t)bytes[big_endian ? size - 1 - i : i] << 8 * i;
    return value;
}

static inline void store_integer(uint8_t *bytes, uint64_t value, unsigned size, bool big_endian)
{
    if (size == sizeof(uint32_t)) {
        store_integer32(bytes, (uint32_t)value, big_endian);
        return;
    }
    for (unsigned i = 0; i < size; i++)
        bytes[big_endian ? size - 1 - i : i] = (uint8_t)(value >> 8 * i);
}

static inline size_t bitset_words(size_t bits)
{
    return (bits + 63) / 64;
}

static inline bool bitset_has(const uint64_t *set, size_t index)
{
    return set[index / 64] >> index % 64 & 1;
}

static inline void bitset_add(uint64_t *set, size_t index)
{
    set[index / 64] |= BIT(index % 64);
}

#endif
