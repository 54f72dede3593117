/* A small bytecode machine, with an interpreter and a JIT that falls back on it.
 *
 * The machine is written as simply as possible: all of its state lies in one structure, which one-line helpers read and
 * write.  Keeping that state in registers is left to the compiler. */
#ifndef MACHINE_H
#define MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { REGISTERS = 8, MEMORY_SIZE = 1 << 16, LONGEST_PROGRAM = 32 };

typedef struct machine {
    uint32_t registers[REGISTERS];
    uint32_t pc;
    uint32_t steps; /* the number of instructions that have run */
    union {
        uint8_t memory[MEMORY_SIZE];
        uint32_t words[MEMORY_SIZE / 4];
    };
} machine;

/* In these comments, `a` and `b` are registers, and `c` is a register or a constant. */
typedef enum opcode {
    SET, /* a = c */
    ADD, /* a = b + c, and likewise for the next six */
    SUBTRACT,
    MULTIPLY,
    AND,
    XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    ADD_SATURATING, /* a = b + c, or the largest number if that overflows */
    LOAD_BYTE,      /* a = memory[b + c] */
    LOAD_WORD,
    STORE_BYTE, /* memory[b + c] = a */
    STORE_WORD,
    IF_EQUAL, /* if b == c, go to instruction number a */
    IF_UNEQUAL,
    IF_LESS,
    REMAINDER, /* a = b % c, or 0 if c is 0 */
    NATIVE,    /* a = natives[c](b) */
    HALT
} opcode;

/* In the place of the register `c`, this stands for the instruction's constant. */
enum { CONSTANT = REGISTERS };

typedef struct instruction {
    opcode opcode;
    uint8_t a, b, c;
    uint32_t constant;
} instruction;

/* A program finds the size of its job in register 1, and leaves its result in register 0. */
typedef struct program {
    const char *name;
    uint32_t usual_size;
    size_t length;
    const instruction *code;
} program;

typedef struct native {
    const char *name;
    uint32_t (*function)(uint32_t);
} native;

/* programs.c */
extern const program programs[]; /* ends with a NULL name */
extern const native natives[];

/* interpreter.c */
/* Runs one instruction.  Returns false if it was HALT. */
bool interpret(machine *m, const program *program);

/* translator.c */
typedef struct translator translator;
/* Runs a program from the machine's pc up to an instruction that it leaves to the interpreter. */
typedef void translation(machine *m);

/* Returns NULL if there is no memory. */
translator *translator_create(const program *program);
/* The code that starts at a pc, or NULL if that cannot be compiled. */
translation *translator_find(translator *self, uint32_t pc);
void translator_destroy(translator *self);

#endif
