/* Checks that each intrinsic is declared with a valid type, so that the passes can rely on the types of its operands.
 *
 * The valid types are written as a shape: a letter for the result, and then one for each parameter.  Any number of
 * metadata parameters may follow.  For example, "III" is a binary operation on integers.
 *
 *    v  void              p  a pointer        n  any scalar integer     b  i1
 *    m  metadata          *  any value        .  any further parameters
 *
 * Each of the next four letters stands for one type, which is the same throughout a shape:
 *
 *    I  an integer or a vector of integers     V  any vector
 *    F  a float or a vector of floats          T  any type
 *
 * The remaining letters derive from that type, here called X:
 *
 *    J  integers with X's number of lanes      L  one lane of X
 *    G  floats with X's number of lanes        O  the structure {X, M}
 *    M  i1 with X's number of lanes            E  the structure {X, J}
 *    P  pointers with X's number of lanes      D  the structure {X, X} */
#include "ir/intrinsic.h"
#include "llvm/reader.h"

typedef struct shape_row {
    ir_intrinsic first, last;
    char shapes[20]; /* alternatives, from different versions of LLVM, have a space between them */
} shape_row;

#define RANGE(first, last, shapes) {INTRINSIC_##first, INTRINSIC_##last, shapes}
#define ONE(id, shapes) RANGE(id, id, shapes)

static const shape_row rows[] = {
    ONE(ASSUME, "vb"),
    RANGE(DONOTHING, NOALIAS_SCOPE_DECL, "v"),
    ONE(INVARIANT_START, "pnp"),
    RANGE(INVARIANT_END, DBG_ADDR, "v."),
    RANGE(LIFETIME_START, LIFETIME_END, "vp vnp"),
    RANGE(EXPECT, THREADLOCAL_ADDRESS, "TT."),
    ONE(IS_CONSTANT, "b*"),
    ONE(OBJECTSIZE, "npbbb"),
    RANGE(ALLOW_RUNTIME_CHECK, ALLOW_UBSAN_CHECK, "b."),
    RANGE(MEMCPY, MEMMOVE, "vppnb"),
    RANGE(MEMSET, MEMSET_INLINE, "vpnnb"),
    ONE(PREFETCH, "vpnnn"),
    ONE(CLEAR_CACHE, "vpp"),
    ONE(PTRMASK, "IIJ"),
    ONE(LOAD_RELATIVE, "ppn"),
    RANGE(VA_START, VA_END, "vp"),
    ONE(VA_COPY, "vpp"),
    ONE(STACKSAVE, "p"),
    ONE(STACKRESTORE, "vp"),
    RANGE(FRAMEADDRESS, RETURNADDRESS, "pn"),
    ONE(GET_DYNAMIC_AREA_OFFSET, "n"),
    ONE(THREAD_POINTER, "p"),
    RANGE(TRAP, DEBUGTRAP, "v"),
    ONE(UBSANTRAP, "vn"),
    RANGE(READCYCLECOUNTER, READSTEADYCOUNTER, "n"),
    RANGE(READ_REGISTER, READ_VOLATILE_REGISTER, "nm"),
    ONE(WRITE_REGISTER, "vmn"),
    RANGE(GET_ROUNDING, FLT_ROUNDS, "n"),
    ONE(SET_ROUNDING, "vn"),
    ONE(EH_TYPEID_FOR, "np"),
    ONE(EH_DWARF_CFA, "pn"),
    ONE(EH_UNWIND_INIT, "v"),
    ONE(EH_RETURN, "vnp"),
    ONE(EH_SJLJ_SETJMP, "np"),
    ONE(EH_SJLJ_LONGJMP, "vp"),
    ONE(ABS, "IIb"),
    RANGE(SMAX, UMIN, "III"),
    RANGE(SCMP, UCMP, "JII"),
    RANGE(BSWAP, CTPOP, "II"),
    RANGE(CTLZ, CTTZ, "IIb"),
    RANGE(FSHL, FSHR, "IIII"),
    RANGE(SADD_WITH_OVERFLOW, UMUL_WITH_OVERFLOW, "OII"),
    RANGE(SADD_SAT, USHL_SAT, "III"),
    RANGE(SMUL_FIX, UMUL_FIX_SAT, "IIIn"),
    ONE(FABS, "FF"),
    ONE(COPYSIGN, "FFF"),
    ONE(SQRT, "FF"),
    RANGE(FMA, FMULADD, "FFFF"),
    ONE(CANONICALIZE, "FF"),
    ONE(IS_FPCLASS, "MFn"),
    RANGE(MINNUM, MAXIMUMNUM, "FFF"),
    RANGE(FPTOSI_SAT, CONVERT_TO_FP16, "JF"),
    ONE(CONVERT_FROM_FP16, "FJ"),
    ONE(POWI, "FFn"),
    ONE(LDEXP, "FFJ"),
    ONE(FREXP, "EF"),
    RANGE(MODF, SINCOS, "DF"),
    RANGE(LROUND, LLRINT, "JF"),
    ONE(ATAN2, "FFF"),
    ONE(POW, "FFF"),
    RANGE(FLOOR, LOG10, "FF"),
    RANGE(FADD, FREM, "FFF"),
    RANGE(FPTOSI, FPTOUI, "JF"),
    RANGE(SITOFP, UITOFP, "FJ"),
    RANGE(FPTRUNC, FPEXT, "GF"),
    RANGE(FCMP, FCMPS, "MFFm"),
    RANGE(REDUCE_ADD, REDUCE_UMIN, "LI"),
    RANGE(REDUCE_FADD, REDUCE_FMUL, "LLF"),
    RANGE(REDUCE_FMAX, REDUCE_FMINIMUM, "LF"),
    ONE(FIRST_ACTIVE, "nIb"),
    ONE(LAST_ACTIVE, "LVML"),
    ONE(MASKED_LOAD, "VpMV VpnMV"),
    ONE(MASKED_STORE, "vVpM vVpnM"),
    ONE(MASKED_GATHER, "VPMV VPnMV"),
    ONE(MASKED_SCATTER, "vVPM vVPnM"),
    ONE(MASKED_EXPANDLOAD, "VpMV"),
    ONE(MASKED_COMPRESSSTORE, "vVpM"),
};

static bool is_pair(const llvm_reader *reader, type_id type, type_id first, type_id *second)
{
    const aggregate_type *pair = type_is_aggregate(type) ? type_aggregate(&reader->module->types, type) : NULL;
    if (!pair || pair->is_array || pair->count != 2)
        return false;
    *second = pair->members[1];
    return pair->members[0] == first;
}

static bool fits_letter(const llvm_reader *reader, char letter, type_id type, type_id subject)
{
    unsigned lanes = type_lanes(subject);
    type_id second;
    switch (letter) {
    case 'v': return type == TYPE_VOID;
    case 'p': return type == reader->pointer;
    case 'n': return type_is_integer(type) && !type_lanes(type);
    case 'b': return type == TYPE_I1;
    case 'm': return type == LLVM_METADATA;
    case 'I': return type == subject && type_is_integer(type);
    case 'F': return type == subject && type_is_float(type);
    case 'V': return type == subject && lanes;
    case 'T': return type == subject && type_kind_of(type) != KIND_VOID;
    case 'J': return type_is_integer(type) && type_lanes(type) == lanes;
    case 'G': return type_is_float(type) && type_lanes(type) == lanes;
    case 'M': return type == type_vector(TYPE_I1, lanes);
    case 'P': return type == type_vector(reader->pointer, lanes);
    case 'L': return lanes && type == type_lane(subject);
    case 'O': return is_pair(reader, type, subject, &second) && fits_letter(reader, 'M', second, subject);
    case 'E': return is_pair(reader, type, subject, &second) && fits_letter(reader, 'J', second, subject);
    case 'D': return is_pair(reader, type, subject, &second) && second == subject;
    default: return type_kind_of(type) != KIND_VOID;
    }
}

static type_id type_at(const llvm_signature *signature, size_t place)
{
    return !place ? signature->result : place <= signature->count ? signature->parameters[place - 1] : LLVM_LABEL;
}

static bool fits_shape(const llvm_reader *reader, const llvm_signature *signature, const char *shape)
{
    type_id subject = type_at(signature, strcspn(shape, "IFVT "));
    size_t length = strcspn(shape, ". ");
    for (size_t place = 0; place < length; place++) {
        if (!fits_letter(reader, shape[place], type_at(signature, place), subject))
            return false;
    }
    if (shape[length] == '.')
        return true;
    for (size_t place = length; place <= signature->count; place++) {
        if (type_at(signature, place) != LLVM_METADATA)
            return false;
    }
    return !signature->is_variadic;
}

bool llvm_fits_intrinsic(const llvm_reader *reader, const llvm_signature *signature, uint32_t intrinsic)
{
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (intrinsic < rows[i].first || intrinsic > rows[i].last)
            continue;
        const char *other = strchr(rows[i].shapes, ' ');
        return fits_shape(reader, signature, rows[i].shapes) || (other && fits_shape(reader, signature, other + 1));
    }
    return true;
}
