/* LLVM's attributes of functions, results and parameters, reduced to the few that affect hilo's code. */
#ifndef HILO_LLVM_ATTRIBUTES_H
#define HILO_LLVM_ATTRIBUTES_H

#include "llvm/reader.h"

/* By their numbers in bitcode. */
typedef enum llvm_attribute {
#define ATTRIBUTE(id, code, name, passing, flags) ATTRIBUTE_##id = (code),
#include "llvm/vocabulary.def"
} llvm_attribute;

enum { LLVM_RESULT_PASSING = PASS_SIGN_EXTEND | PASS_ZERO_EXTEND | PASS_IN_REGISTER | PASS_NO_ALIAS | PASS_NOT_NULL };

/* The attributes of one place: a function, its result or a parameter. */
typedef struct llvm_attribute_set {
    uint32_t passing, flags;
    uint64_t alignment, dereferenceable;
    type_id pointee;
    ir_properties properties;
} llvm_attribute_set;

/* `value` is the attribute's number or type, if it has one. */
void llvm_add_attribute(const llvm_site *site, llvm_attribute_set *set, uint64_t code, uint64_t value);

ir_passing llvm_passing(const llvm_site *site, const llvm_attribute_set *set);
void llvm_set_parameter(arena *arena, llvm_attributes *attributes, uint32_t index, ir_passing passing);

/* The module's one copy of a list, or NULL for an empty one.  The list must be in the module's arena. */
const ir_properties *llvm_share_properties(llvm_reader *reader, const ir_properties *properties);

#endif
