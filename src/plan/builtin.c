/* Finds the row of the instruction table that an MSA or DSP builtin stands for. */
#include "plan/builtin.h"

#include <string.h>

/* In the table each of these rows is followed by its microMIPS form. */
enum { ROW_STEP = OP_DSP_ADDQ_S_PH - OP_DSP_ADDQ_PH };

/* The builtins whose names are no mnemonics of their extension. */
static const struct {
    char name[12];
    uint16_t op;
} strays[] = {
    {"copy.u.d", OP_MSA_COPY_S_D},
    {"lsa", OP_LSA},
    {"dlsa", OP_DLSA},
    {"ldr.w", OP_LW},
    {"ldr.d", OP_LD},
    {"str.w", OP_SW},
    {"str.d", OP_SD},
};

/* Names have dots where mnemonics have underscores. */
static bool is_spelled(const char *mnemonic, const char *name)
{
    while (*mnemonic && (*mnemonic == *name || (*mnemonic == '_' && *name == '.'))) {
        mnemonic++;
        name++;
    }
    return *mnemonic == *name;
}

static isa_op find_between(isa_op first, isa_op last, const char *name)
{
    for (isa_op op = first; op <= last; op++) {
        if (is_spelled(isa_rows[op].mnemonic, name) && isa_encoding(op) == ENCODING_STANDARD)
            return op;
    }
    return OP_COUNT;
}

isa_op builtin_row(const char *name)
{
    static const char prefix[] = "llvm.mips.";
    if (strncmp(name, prefix, sizeof prefix - 1) != 0)
        return OP_COUNT;
    name += sizeof prefix - 1;
    for (size_t i = 0; i < COUNT_OF(strays); i++) {
        if (strcmp(strays[i].name, name) == 0)
            return strays[i].op;
    }
    isa_op op = find_between(OP_MSA_SLL_B, OP_MSA_BNZ_V, name);
    return op != OP_COUNT ? op : find_between(OP_DSP_ADDQ_PH, OP_DSP_BPOSGE32, name);
}

isa_op builtin_variable_row(isa_op op)
{
    const char *mnemonic = isa_rows[op].mnemonic;
    size_t stem = strcspn(mnemonic, "._");
    for (isa_op twin = OP_DSP_ADDQ_PH; twin <= OP_DSP_BPOSGE32; twin += ROW_STEP) {
        const char *other = isa_rows[twin].mnemonic;
        if (other[stem] == 'v' && strncmp(other, mnemonic, stem) == 0 && strcmp(other + stem + 1, mnemonic + stem) == 0)
            return twin;
    }
    return OP_COUNT;
}

uint32_t builtin_extension(isa_op op)
{
    if (op < OP_DSP_ADDQ_PH || op > OP_DSP_BPOSGE32)
        return ASE_MSA;
    return isa_rows[op].features & ASE_DSPR2 ? ASE_DSPR2 : ASE_DSP;
}
