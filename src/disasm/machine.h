/* What a disassembler assumes about the processor, and how it writes registers. */
#ifndef HILO_DISASM_MACHINE_H
#define HILO_DISASM_MACHINE_H

#include <hilo/disassemble.h>

#include "isa/index.h"

enum { DISASM_ENCODINGS = ENCODING_MIPS16 + 1 };

typedef struct disasm_machine {
    arena *arena;
    const cpu_info *cpu;
    uint32_t extensions;
    bool big_endian;
    bool wide_addresses;
    bool aliases;
    isa_style style;
    isa_decoder *decoders[DISASM_ENCODINGS]; /* each made when it is first needed */
} disasm_machine;

/* Both fail the arena's guard if `cpu` names no processor. */
disasm_machine disasm_machine_named(arena *arena, const char *cpu, bool big_endian);
disasm_machine disasm_machine_of_elf(arena *arena, const hilo_elf_header *header, const char *cpu);

/* Applies the options of -M. */
void disasm_configure(disasm_machine *machine, const char *options);

const isa_decoder *disasm_decoder(disasm_machine *machine, encoding encoding);

/* An address, wrapped round as the processor would. */
static inline uint64_t disasm_wrap(const disasm_machine *machine, uint64_t address)
{
    return machine->wide_addresses ? address : (uint32_t)address;
}

#endif
