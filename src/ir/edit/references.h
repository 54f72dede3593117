/* Visits the places where the definition of one symbol names others. */
#ifndef HILO_IR_EDIT_REFERENCES_H
#define HILO_IR_EDIT_REFERENCES_H

#include "ir/module.h"

/* May replace the symbol's number.  `is_label` says that the reference is to one of its blocks. */
typedef void ir_reference_visitor(uint32_t *symbol, bool is_label, void *data);

/* Visits the references in a function's code and its personality, in a variable's data, or the target of an alias.  A
 * declaration has none.  Names in the text of assembly are not references. */
void ir_visit_references(ir_symbol *symbol, ir_reference_visitor *visit, void *data);

#endif
