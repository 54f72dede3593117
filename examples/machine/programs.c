/* Programs for the machine, and the native functions that they can call. */
#include "machine.h"

enum { R0, R1, R2, R3, R4, R5, R6, R7 };

#define K(number) CONSTANT, (number)
#define R(number) (number), 0
#define GO_TO(target) {IF_EQUAL, (target), R0, R(R0)}

/* clang-format off */

/* Sums the squares of 16-bit numbers.  With a large size the sum overflows, and the interpreter takes that addition. */
static const instruction squares[] = {
    [0] = {AND, R3, R2, K(0xffff)},
    {MULTIPLY, R3, R3, R(R3)},
    {SHIFT_RIGHT, R3, R3, K(16)},
    {ADD_SATURATING, R0, R0, R(R3)},
    {ADD, R2, R2, K(1)},
    {IF_LESS, 0, R2, R(R1)},
    {HALT, 0, 0, R(0)},
};

/* Counts the primes below the size, which is at most 65536, by Eratosthenes' sieve. */
static const instruction sieve[] = {
    {SET, R2, 0, K(2)},
    {SET, R5, 0, K(1)},
    [2] = {LOAD_BYTE, R3, R2, K(0)},
    {IF_UNEQUAL, 9, R3, K(0)},
    {ADD, R0, R0, K(1)},
    {SET, R4, 0, R(R2)},
    [6] = {STORE_BYTE, R5, R4, K(0)},
    {ADD, R4, R4, R(R2)},
    {IF_LESS, 6, R4, R(R1)},
    [9] = {ADD, R2, R2, K(1)},
    {IF_LESS, 2, R2, R(R1)},
    {HALT, 0, 0, R(0)},
};

/* Counts the steps of Collatz's sequence for each start up to the size. */
static const instruction collatz[] = {
    [0] = {SET, R2, 0, R(R1)},
    [1] = {IF_EQUAL, 10, R2, K(1)},
    {ADD, R0, R0, K(1)},
    {AND, R3, R2, K(1)},
    {IF_UNEQUAL, 7, R3, K(0)},
    {SHIFT_RIGHT, R2, R2, K(1)},
    GO_TO(1),
    [7] = {MULTIPLY, R2, R2, K(3)},
    {ADD, R2, R2, K(1)},
    GO_TO(1),
    [10] = {SUBTRACT, R1, R1, K(1)},
    {IF_UNEQUAL, 0, R1, K(0)},
    {HALT, 0, 0, R(0)},
};

/* Computes a CRC-32 a bit at a time, and writes each intermediate value to the memory that it reads. */
static const instruction crc[] = {
    {SET, R0, 0, K(UINT32_MAX)},
    [1] = {LOAD_BYTE, R3, R2, K(0)},
    {XOR, R0, R0, R(R3)},
    {SET, R4, 0, K(8)},
    [4] = {AND, R3, R0, K(1)},
    {SHIFT_RIGHT, R0, R0, K(1)},
    {IF_EQUAL, 8, R3, K(0)},
    {XOR, R0, R0, K(0xedb88320)},
    [8] = {SUBTRACT, R4, R4, K(1)},
    {IF_UNEQUAL, 4, R4, K(0)},
    {ADD, R2, R2, K(1)},
    {STORE_BYTE, R0, R2, K(7)},
    {IF_LESS, 1, R2, R(R1)},
    {HALT, 0, 0, R(0)},
};

/* Inserts pseudo-random words into a sorted array, and gives the middle one. */
static const instruction sort[] = {
    {SHIFT_LEFT, R1, R1, K(2)},
    [1] = {MULTIPLY, R7, R7, K(1664525)},
    {ADD, R7, R7, K(1013904223)},
    {SET, R3, 0, R(R2)},
    [4] = {IF_EQUAL, 10, R3, K(0)},
    {LOAD_WORD, R4, R3, K(-4U)},
    {IF_LESS, 10, R4, R(R7)},
    {STORE_WORD, R4, R3, K(0)},
    {SUBTRACT, R3, R3, K(4)},
    GO_TO(4),
    [10] = {STORE_WORD, R7, R3, K(0)},
    {ADD, R2, R2, K(4)},
    {IF_LESS, 1, R2, R(R1)},
    {SHIFT_RIGHT, R1, R1, K(1)},
    {LOAD_WORD, R0, R1, K(0)},
    {HALT, 0, 0, R(0)},
};

/* Sums remainders, which the JIT leaves to the interpreter, and passes each sum through a native function. */
static const instruction remainders[] = {
    [0] = {REMAINDER, R3, R1, R(R2)},
    {ADD, R0, R0, R(R3)},
    {NATIVE, R0, R0, K(0)},
    {ADD, R2, R2, K(1)},
    {IF_LESS, 0, R2, R(R1)},
    {HALT, 0, 0, R(0)},
};

/* Calls a native function that the JIT's resolver does not know, so only the code after the call can be compiled. */
static const instruction stranger[] = {
    {SET, R2, 0, K(3)},
    {NATIVE, R0, R1, K(1)},
    [2] = {ADD, R0, R0, R(R2)},
    {SUBTRACT, R1, R1, K(1)},
    {IF_UNEQUAL, 2, R1, K(0)},
    {HALT, 0, 0, R(0)},
};

/* clang-format on */

#define PROGRAM(name, size) {#name, (size), sizeof(name) / sizeof(name)[0], name}

const program programs[] = {PROGRAM(squares, 200000), PROGRAM(sieve, 30000), PROGRAM(collatz, 1000),
                            PROGRAM(crc, 5000),       PROGRAM(sort, 300),    PROGRAM(remainders, 100),
                            PROGRAM(stranger, 100),   {NULL, 0, 0, NULL}};

static uint32_t rotate(uint32_t value)
{
    return value << 1 | value >> 31;
}

static uint32_t negate(uint32_t value)
{
    return -value;
}

const native natives[] = {{"rotate", rotate}, {"negate", negate}};
