/* Target triples, such as mipsel-linux-gnu.  Every tool reads them with the one parser declared here. */
#ifndef HILO_TARGET_TRIPLE_H
#define HILO_TARGET_TRIPLE_H

#include <hilo/cpu.h>

#include "target/target.h"

/* What a triple says.  Tools differ in what they assume where it is silent, so `names_cpu` and `names_abi` tell them
 * which parts are only llc's defaults. */
typedef struct target_triple {
    const cpu_info *cpu; /* NULL stands for no triple */
    const abi_info *abi;
    hilo_libc libc;
    bool names_cpu, names_abi;
    bool big_endian;
    bool is_hosted;  /* it names an operating system */
    bool soft_float; /* as mips-linux-muslsf does */
} target_triple;

/* Reads a triple.  Returns NULL if that worked, and otherwise what is wrong, in words that follow the triple's name. */
const char *triple_parse(const char *text, target_triple *triple);

#endif
