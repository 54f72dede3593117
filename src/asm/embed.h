/* The assembler as part of a compiler.
 *
 * When a module has inline assembly, the assembler lays out and writes its whole object, because that assembly may
 * define any symbol, switch sections and take any size.  Only the assembly itself is given as text.  The compiler adds
 * its encoded instructions, data, symbols and call frames through the functions below, which have the effects of the
 * directives that it would otherwise print. */
#ifndef HILO_ASM_EMBED_H
#define HILO_ASM_EMBED_H

#include "asm/assembler.h"
#include "mc/frames.h"
#include "obj/description.h"

/* A field whose value is `value - base`. */
typedef struct asm_reference {
    asm_value value;
    asm_symbol *base; /* or NULL */
    uint8_t types[3];
    uint8_t data_size; /* of a plain datum, which has no type */
    bool is_local;     /* a branch within the section, which leaves no relocation on any processor */
} asm_reference;

typedef struct asm_frame_pointer {
    asm_symbol *symbol; /* or NULL */
    uint8_t encoding;
} asm_frame_pointer;

static inline asm_place asm_place_after(asm_place place, uint32_t distance)
{
    return (asm_place){place.fragment, place.offset + distance};
}

/* `name` is that of the module, for messages. */
assembler *asm_begin_object(arena *arena, const asm_options *options, const char *name, asm_report *report);
/* `compiled` says which registers and encodings the compiler's own code uses.  Fails the guard on any error. */
obj_file *asm_end_object(assembler *as, const obj_description *compiled);

/* Assembles text, which must outlive the object.  Macros, modes and the current section carry over to later text. */
void asm_add_text(assembler *as, const char *name, const char *text, size_t size);
/* Likewise for a statement within a function, which must end in the section in which it began. */
void asm_add_statement(assembler *as, const char *name, const char *text);

/* Ends any `.set noreorder` and `.set nomacro`. */
void asm_allow_reordering(assembler *as);

/* Finds or adds the group that has this signature. */
uint32_t asm_add_group(assembler *as, const char *signature, size_t length, bool comdat);
/* Finds or adds the section that a description stands for, in a group or in NONE.  One that `is_unique` is always new.
 */
uint32_t asm_add_section(assembler *as, const obj_section *model, uint32_t group, bool is_unique);
/* Makes a section the current one, and gives it any flags that it lacks.  `linked_to` is a section or NONE. */
void asm_enter_section(assembler *as, uint32_t section, const obj_section *model, uint32_t linked_to);

/* The symbol that text would find by this name.  An empty name gives a new one. */
asm_symbol *asm_compiled_symbol(assembler *as, const char *name, size_t length);
/* The symbol of this name if anything has used it, or else NULL. */
asm_symbol *asm_known_symbol(const assembler *as, const char *name, size_t length);
/* Gives a symbol the binding and visibility of a description.  If it `is_defined`, also the type and a datum's size. */
void asm_describe_symbol(assembler *as, asm_symbol *symbol, const obj_symbol *model, bool is_defined);
/* Puts a symbol at the current place. */
void asm_define_symbol(assembler *as, asm_symbol *symbol, encoding encoding);
void asm_define_common(assembler *as, asm_symbol *symbol, uint64_t size, uint64_t alignment);
void asm_define_alias(assembler *as, asm_symbol *symbol, asm_value value);

void asm_put_alignment(assembler *as, uint64_t alignment);
void asm_put_zeros(assembler *as, uint64_t size);
/* Returns the place of the first byte. */
asm_place asm_put_bytes(assembler *as, const uint8_t *bytes, size_t size);
/* Likewise for standard instructions next to inline assembly.  `rows` has the row of each, by which the hazards between
 * them and that assembly are found. */
asm_place asm_put_code(assembler *as, const uint8_t *bytes, size_t size, const uint16_t *rows);
asm_place asm_next_place(const assembler *as);
void asm_add_reference(assembler *as, asm_place place, asm_reference reference);
/* Adds a relocation just as it is given, like .reloc. */
void asm_add_request(assembler *as, asm_value place, reloc_type type, asm_symbol *target);

/* Defines a function's symbol here, and opens its call frame if it `has_frame`. */
void asm_begin_function(assembler *as, asm_symbol *symbol, encoding encoding, bool has_frame);
void asm_set_frame_pointers(assembler *as, asm_frame_pointer personality, asm_frame_pointer lsda);
void asm_add_unwinding(assembler *as, asm_place place, mc_cfi operation);
/* Gives the function its size, and closes its frame.  `start` labels its first byte. */
void asm_end_function(assembler *as, asm_symbol *symbol, asm_symbol *start, bool has_frame);

#endif
