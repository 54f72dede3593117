/* The description of an object's target, by which a linker checks that objects are compatible.  ELF spreads it over
 * e_flags, .MIPS.abiflags, .reginfo or .MIPS.options, and .gnu.attributes. */
#ifndef HILO_OBJ_DESCRIPTION_H
#define HILO_OBJ_DESCRIPTION_H

#include "obj/object.h"

/* The values of the attribute that names the floating-point ABI. */
typedef enum fp_abi_tag {
    FP_ABI_ANY,
    FP_ABI_DOUBLE,
    FP_ABI_SINGLE,
    FP_ABI_SOFT,
    FP_ABI_OLD_64,
    FP_ABI_XX,
    FP_ABI_64,
    FP_ABI_64A,
} fp_abi_tag;

typedef struct obj_attribute {
    uint32_t tag;
    uint32_t number;
    const char *text; /* or NULL */
} obj_attribute;

typedef struct obj_description {
    const cpu_info *cpu;
    uint32_t extensions;
    uint32_t fp_abi;
    bool wide_gprs, wide_fprs;
    bool soft_float, odd_singles, nan2008;
    bool abicalls, pic;
    bool noreorder;
    bool micromips, mips16; /* whether any code has that encoding */
    uint32_t used_gprs, used_fprs;
    const obj_attribute *attributes; /* beside the FP ABI, in the order of their tags */
    uint32_t attribute_count;
} obj_description;

fp_abi_tag obj_fp_abi(const target *target);

/* The description of compiled code.  The caller adds the used registers and any further encodings. */
obj_description obj_describe(const target *target);

/* Sets the header's flags and adds the sections. */
void obj_add_description(obj_file *object, const obj_description *description);

/* Reads as much of a description as a disassembler needs: the processor, extensions and encodings.  They come from the
 * header's flags and from the contents of .MIPS.abiflags, which may be empty. */
obj_description obj_read_description(uint32_t header_flags, hilo_bytes abi_flags, bool big_endian);

#endif
