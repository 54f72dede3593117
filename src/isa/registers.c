/* Parses and prints the names of registers, including the symbolic names whose meaning depends on the ABI. */
#include "isa/system_names.h"

enum { NAME_SIZE = 6 };

typedef char register_names[32][NAME_SIZE];

static const register_names gpr_names[] = {
    [NAMES_ASSEMBLY] = {[0] = "zero", [28] = "gp", "sp", "fp", "ra"},
    [NAMES_O32] = {"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "t0", "t1", "t2", "t3", "t4", "t5", "t6", "t7",
                   "s0",   "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "s8", "ra"},
    [NAMES_N32] = {"zero", "at", "v0", "v1", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "a7", "t0", "t1", "t2", "t3",
                   "s0",   "s1", "s2", "s3", "s4", "s5", "s6", "s7", "t8", "t9", "k0", "k1", "gp", "sp", "s8", "ra"},
};

static const register_names fpr_names[] = {
    [NAMES_O32] = {"fv0",  "fv0f", "fv1",  "fv1f", "ft0",  "ft0f", "ft1",  "ft1f", "ft2",  "ft2f", "ft3",
                   "ft3f", "fa0",  "fa0f", "fa1",  "fa1f", "ft4",  "ft4f", "ft5",  "ft5f", "fs0",  "fs0f",
                   "fs1",  "fs1f", "fs2",  "fs2f", "fs3",  "fs3f", "fs4",  "fs4f", "fs5",  "fs5f"},
    [NAMES_N32] = {"fv0", "ft14", "fv1", "ft15", "ft0", "ft1",  "ft2", "ft3",  "ft4", "ft5", "ft6",
                   "ft7", "fa0",  "fa1", "fa2",  "fa3", "fa4",  "fa5", "fa6",  "fa7", "fs0", "ft8",
                   "fs1", "ft9",  "fs2", "ft10", "fs3", "ft11", "fs4", "ft12", "fs5", "ft13"},
    [NAMES_N64] = {"fv0",  "ft12", "fv1", "ft13", "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6",
                   "ft7",  "fa0",  "fa1", "fa2",  "fa3", "fa4", "fa5", "fa6", "fa7", "ft8", "ft9",
                   "ft10", "ft11", "fs0", "fs1",  "fs2", "fs3", "fs4", "fs5", "fs6", "fs7"},
};

static const struct class_info {
    char prefix[4];
    uint8_t count; /* 0 for a lone register, whose name is the prefix */
    char description[40];
} classes[ISA_CLASS_COUNT] = {
    [ISA_GPR] = {"", 32, "a general register"},
    [ISA_SINGLE] = {"f", 32, "a floating-point register"},
    [ISA_DOUBLE] = {"f", 32, "a floating-point register"},
    [ISA_FCC] = {"fcc", 8, "a condition code, $fcc0 to $fcc7"},
    [ISA_FP_CONTROL] = {"", 32, "an FPU control register"},
    [ISA_ACCUMULATOR] = {"ac", 4, "an accumulator, $ac0 to $ac3"},
    [ISA_MSA] = {"w", 32, "an MSA register, $w0 to $w31"},
    [ISA_MSA_CONTROL] = {"", 32, "an MSA control register"},
    [ISA_COP0] = {"", 32, "a COP0 register"},
    [ISA_COPROCESSOR] = {"", 32, "a coprocessor register, $0 to $31"},
    [ISA_COP2_CC] = {"cc", 8, "a condition code, $cc0 to $cc7"},
    [ISA_HARDWARE] = {"", 32, "a hardware register"},
    [ISA_MDMX] = {"v", 32, "a vector register, $v0 to $v31"},
    [ISA_PC] = {"pc", 0, "$pc"},
    [ISA_VU_FLOAT] = {"vf", 32, "a vector register, $vf0 to $vf31"},
    [ISA_VU_INTEGER] = {"vi", 32, "an integer register, $vi0 to $vi31"},
    [ISA_VU_I] = {"I", 0, "$I"},
    [ISA_VU_Q] = {"Q", 0, "$Q"},
    [ISA_VU_R] = {"R", 0, "$R"},
    [ISA_VU_ACC] = {"ACC", 0, "$ACC"},
};

#define ONLY(class) (1U << (class))

enum {
    NUMBERED = ONLY(ISA_GPR) | ONLY(ISA_FP_CONTROL) | ONLY(ISA_MSA_CONTROL) | ONLY(ISA_COP0) | ONLY(ISA_COPROCESSOR) |
               ONLY(ISA_HARDWARE) | ONLY(ISA_VU_FLOAT) | ONLY(ISA_VU_INTEGER),
    FLOATING = ONLY(ISA_SINGLE) | ONLY(ISA_DOUBLE) | ONLY(ISA_MDMX),
    V0 = 2,
};

/* Up to four letters as one number, so that a switch can tell names apart. */
#define KEY(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

/* Member `index` of a run of `count` registers. */
static isa_register member(uint32_t class_set, unsigned first, unsigned count, unsigned index)
{
    return index < count ? (isa_register){class_set, (uint8_t)(first + index)} : (isa_register){0};
}

static isa_register general(unsigned first, unsigned count, unsigned index)
{
    return member(ONLY(ISA_GPR), first, count, index);
}

static isa_register find_numbered(uint32_t letters, unsigned index, bool new_abi)
{
    switch (letters) {
    case 0: return member(NUMBERED, 0, 32, index);
    case 'f': return member(FLOATING, 0, 32, index);
    case 'w': return member(ONLY(ISA_MSA), 0, 32, index);
    case 'v':
        return index < 2 ? member(ONLY(ISA_GPR) | ONLY(ISA_MDMX), V0, 2, index) : member(ONLY(ISA_MDMX), 0, 32, index);
    case 'a': return general(4, new_abi ? 8 : 4, index);
    case 't': return index >= 8 ? general(24, 2, index - 8) : new_abi ? general(12, 4, index) : general(8, 8, index);
    case 's': return index == 8 ? general(30, 1, 0) : general(16, 8, index);
    case 'k':
    case KEY('k', 't', 0, 0): return general(26, 2, index);
    case KEY('t', 'a', 0, 0): return general(new_abi ? 8 : 12, 4, index);
    case KEY('f', 'c', 'c', 0): return member(ONLY(ISA_FCC), 0, 8, index);
    case KEY('c', 'c', 0, 0): return member(ONLY(ISA_FCC) | ONLY(ISA_COP2_CC), 0, 8, index);
    case KEY('a', 'c', 0, 0): return member(ONLY(ISA_ACCUMULATOR), 0, 4, index);
    case KEY('v', 'f', 0, 0): return member(ONLY(ISA_VU_FLOAT), 0, 32, index);
    case KEY('v', 'i', 0, 0): return member(ONLY(ISA_VU_INTEGER), 0, 32, index);
    default: return (isa_register){0};
    }
}

static isa_register find_lone(uint32_t letters)
{
    switch (letters) {
    case KEY('z', 'e', 'r', 'o'): return (isa_register){ONLY(ISA_GPR), 0};
    case KEY('a', 't', 0, 0):
    case KEY('A', 'T', 0, 0): return (isa_register){ONLY(ISA_GPR), 1};
    case KEY('g', 'p', 0, 0): return (isa_register){ONLY(ISA_GPR), 28};
    case KEY('s', 'p', 0, 0): return (isa_register){ONLY(ISA_GPR), 29};
    case KEY('f', 'p', 0, 0): return (isa_register){ONLY(ISA_GPR), 30};
    case KEY('r', 'a', 0, 0): return (isa_register){ONLY(ISA_GPR), 31};
    case KEY('p', 'c', 0, 0): return (isa_register){ONLY(ISA_PC), 0};
    case 'I': return (isa_register){ONLY(ISA_VU_I), 0};
    case 'Q': return (isa_register){ONLY(ISA_VU_Q), 0};
    case 'R': return (isa_register){ONLY(ISA_VU_R), 0};
    case KEY('A', 'C', 'C', 0): return (isa_register){ONLY(ISA_VU_ACC), 0};
    default: return (isa_register){0};
    }
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

isa_register isa_find_register(const char *name, size_t length, const abi_info *abi)
{
    if (length < 2 || name[0] != '$')
        return (isa_register){0};
    if (length > 5)
        return isa_find_system_register(name + 1, length - 1);
    const char *end = name + length;
    const char *next = name + 1;
    uint32_t letters = 0;
    for (unsigned shift = 0; next < end && !is_digit(*next); shift += 8)
        letters |= (uint32_t)(uint8_t)*next++ << shift;
    if (next == end)
        return find_lone(letters);
    unsigned index = (unsigned)(*next++ - '0');
    if (next < end && index != 0 && is_digit(*next))
        index = index * 10 + (unsigned)(*next++ - '0');
    return next == end ? find_numbered(letters, index, abi->argument_registers == 8) : (isa_register){0};
}

uint32_t isa_register_number(isa_register reg, isa_class wanted)
{
    if (!(reg.classes & ONLY(wanted)))
        return NONE;
    return wanted == ISA_MDMX && (reg.classes & ONLY(ISA_GPR)) ? reg.number - (unsigned)V0 : reg.number;
}

const char *isa_class_description(isa_class class)
{
    return classes[class].description;
}

/* A register's name in a style, or nothing if it goes by its number. */
static const char *styled_name(isa_class class, unsigned number, const isa_style *style)
{
    switch (class) {
    case ISA_GPR: return gpr_names[MIN(style->gpr_names, NAMES_N32)][number];
    case ISA_SINGLE:
    case ISA_DOUBLE: return fpr_names[style->fpr_names][number];
    case ISA_COP0: return isa_system_name(style->cop0_names, class, number, 0);
    case ISA_FP_CONTROL: return isa_system_name(style->fp_control_names, class, number, 0);
    case ISA_HARDWARE: return isa_system_name(style->hardware_names, class, number, 0);
    case ISA_MSA_CONTROL: return style->listing ? isa_system_name(SYSTEM_MIPS32R2, class, number, 0) : NULL;
    default: return NULL;
    }
}

void isa_print_register(buffer *out, isa_class class, unsigned number, const isa_style *style)
{
    const char *name = styled_name(class, number, style);
    bool named = name && *name;
    if (!named || !style->listing)
        buffer_byte(out, '$');
    buffer_text(out, named ? name : classes[class].prefix);
    if (named || !classes[class].count)
        return;
    if (number >= 10)
        buffer_byte(out, (uint8_t)('0' + number / 10));
    buffer_byte(out, (uint8_t)('0' + number % 10));
}
