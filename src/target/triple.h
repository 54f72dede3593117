/* Target triples, such as mipsel-linux-gnu.  Every tool reads them with the one parser declared here. */
#ifndef HILO_TARGET_TRIPLE_H
#define HILO_TARGET_TRIPLE_H

#include <hilo/cpu.h>

#include "target/target.h"

/* What a triple says beyond its processor and ABI.  Most of these come from the table of console kits in triple.c. */
typedef enum triple_trait {
    TRIPLE_SOFT_FLOAT = 1 << 0,
    TRIPLE_SINGLE_FLOAT = 1 << 1,
    TRIPLE_NO_SMALL_DATA = 1 << 2,     /* its programs do not set $gp */
    TRIPLE_NO_TRAPS = 1 << 3,          /* its processor lacks teq and the other conditional traps of MIPS II */
    TRIPLE_SHORT_LONG_DOUBLE = 1 << 4, /* long double has 8 bytes, whatever the ABI says */
} triple_trait;

/* What a triple says.  Tools differ in what they assume where it is silent, so `names_cpu` and `names_abi` tell them
 * which parts are only llc's defaults. */
typedef struct target_triple {
    const cpu_info *cpu; /* NULL stands for no triple */
    const abi_info *abi;
    hilo_libc libc;
    bool names_cpu, names_abi;
    bool big_endian;
    bool is_hosted;  /* it names an operating system */
    bool is_elf;     /* it ends in "elf", as the triples of GCC for bare metal do */
    uint32_t traits; /* a set of triple_trait */
} target_triple;

/* Why the PSP's own toolchain is refused, for the end of a message. */
#define ALLEGREX_REFUSAL                                                                                               \
    "hilo supports neither the PSP's Allegrex nor EABI, so use the kit's GCC, or mipsel-sony-psp for o32"

/* Reads a triple.  Returns NULL if that worked, and otherwise what is wrong, in words that follow the triple's name. */
const char *triple_parse(const char *text, target_triple *triple);

#endif
