/* The kinds of register, and their names in both directions. */
#ifndef HILO_ISA_REGISTERS_H
#define HILO_ISA_REGISTERS_H

#include "base/buffer.h"
#include "target/target.h"

typedef enum isa_class {
    ISA_GPR,
    ISA_SINGLE,      /* an FP register that holds 32 bits */
    ISA_DOUBLE,      /* an FP register, or an even and odd pair, that holds 64 bits */
    ISA_FCC,         /* $fcc0 to $fcc7 */
    ISA_FP_CONTROL,  /* of cfc1 and ctc1 */
    ISA_ACCUMULATOR, /* $ac0, which is HI and LO, to $ac3 */
    ISA_MSA,
    ISA_MSA_CONTROL,
    ISA_COP0,
    ISA_COPROCESSOR, /* any other that has only a number: COP2, COP3, the control registers of COP0 */
    ISA_COP2_CC,     /* $cc0 to $cc7 */
    ISA_HARDWARE,    /* of rdhwr */
    ISA_MDMX,        /* $v0 to $v31, which are the FP registers */
    ISA_PC,
    ISA_VU_FLOAT, /* the R5900's vector unit: $vf0 to $vf31 */
    ISA_VU_INTEGER,
    ISA_VU_I,
    ISA_VU_Q,
    ISA_VU_R,
    ISA_VU_ACC,
    ISA_CLASS_COUNT
} isa_class;

/* What a name may stand for.  A bare number such as $5 suits many classes. */
typedef struct isa_register {
    uint32_t classes; /* a bit for each isa_class; none if the name is no register's */
    uint8_t number;
} isa_register;

/* Looks up a name, with its `$`.  The ABI decides what $t0 to $t7, $ta0 to $ta3 and $a4 to $a7 mean.
 * $v0 and $v1 have the class ISA_GPR and the numbers 2 and 3; use isa_register_number for an ISA_MDMX operand. */
isa_register isa_find_register(const char *name, size_t length, const abi_info *abi);

/* The number of a register as a member of a class, or NONE if it is not one. */
uint32_t isa_register_number(isa_register reg, isa_class wanted);

/* For messages: "a general register". */
const char *isa_class_description(isa_class class);

typedef enum isa_abi_names {
    NAMES_ASSEMBLY, /* $zero, $1 to $27, $gp, $sp, $fp, $ra: right under every ABI */
    NAMES_NUMERIC,
    NAMES_O32,
    NAMES_N32,
    NAMES_N64,
} isa_abi_names;

typedef enum isa_system_names {
    SYSTEM_NUMERIC,
    SYSTEM_R3000,
    SYSTEM_R3900,
    SYSTEM_R4000,
    SYSTEM_R5900,
    SYSTEM_MIPS32,
    SYSTEM_MIPS32R2,
    SYSTEM_SB1,
    SYSTEM_XLR,
} isa_system_names;

/* How instructions are written.  A zeroed style gives text for an assembler. */
typedef struct isa_style {
    bool listing; /* as objdump: no space after a comma, no `$` before a name, masks and codes in hexadecimal */
    isa_abi_names gpr_names, fpr_names;
    isa_system_names cop0_names, fp_control_names, hardware_names;
    /* Terminal escapes that go before each kind of word and after any, or all NULL. */
    const char *mnemonic_colour, *register_colour, *number_colour, *plain_colour;
} isa_style;

void isa_print_register(buffer *out, isa_class class, unsigned number, const isa_style *style);

#endif
