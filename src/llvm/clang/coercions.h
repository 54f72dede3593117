/* Recovers C's types where clang has replaced them with pieces for n32 and n64.
 *
 * clang returns every small structure and vector as an `inreg` structure of scalars, which it reads from the value's
 * memory or writes to it.  The signature then says too little for GCC's rules, but until an optimiser has run, the type
 * of that memory says the rest:
 *
 * - GCC returns a vector of integers as it does an integer.  A structure it puts at the left end of its register, or
 *   under o64 in memory.
 * - clang takes the members of `struct { float a; _Alignas(8) float b; }` to lie next to each other, and so loses b.
 * - Under o64 the callee stores a structure through a pointer, and needs to know how well that is aligned. */
#ifndef HILO_LLVM_CLANG_COERCIONS_H
#define HILO_LLVM_CLANG_COERCIONS_H

#include "llvm/builder.h"

/* Makes the types that the rest needs. */
void llvm_prepare_coercions(llvm_reader *reader);

/* Notes that an alloca, or a getelementptr that ends at an aggregate, gives the address of a value of this type. */
void llvm_note_home(llvm_builder *builder, ir_value address, type_id type);

/* Corrects the results of a finished function and of its calls. */
void llvm_mend_coercions(llvm_builder *builder);

/* Settles how one of a row of arguments is passed, and returns what to give as `follows_blank` for the next.  clang
 * gives every integer and pointer of the source some attribute.  An i64 that has none, and stands before an argument
 * that may need an even slot, is therefore padding. */
static inline bool llvm_settle_passing(ir_passing *passing, type_id type, bool follows_blank)
{
    bool is_piece = passing->flags & PASS_IN_REGISTER, is_blank = type == TYPE_I64 && !passing->flags;
    if (follows_blank && (is_piece || type == TYPE_F128))
        passing[-1].flags = PASS_PADDING;
    if (!is_piece)
        passing->flags &= ~(uint32_t)PASS_DEFINED;
    return is_blank;
}

#endif
