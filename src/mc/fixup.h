/* Fixups: references to symbols from code or data.  Once a symbol's address and binding are final, each fixup either is
 * patched into the section or becomes a relocation, by the rules of GNU as. */
#ifndef HILO_MC_FIXUP_H
#define HILO_MC_FIXUP_H

#include "obj/object.h"

typedef struct mc_fixup {
    uint64_t offset;  /* of the instruction or datum in its section; the field there is zero */
    int64_t addend;   /* as the source has it: a branch to a label has 0 */
    uint32_t symbol;  /* NONE for a plain number */
    uint8_t types[3]; /* innermost operator first; for compressed code see obj_reloc_variant */
} mc_fixup;

/* Patches the section, or appends a relocation to it.  Needs the symbol's final place and binding.  Returns NULL, or
 * the reason why the field cannot hold the value.
 *
 * RELOC_PC32 stands for "symbol + addend - ." in data. */
const char *mc_apply_fixup(obj_file *object, uint32_t section, const mc_fixup *fixup);

/* Whether a PC-relative type leaves a relocation even for a local label of the same section and encoding, as on R6 and
 * microMIPS.  Where it does not, a producer may as well fill in the field itself. */
bool mc_keeps_relocation(const obj_file *object, reloc_type type);

/* Says that the producer has filled in such a field, between the fixups before and those after.  The order of high
 * and low parts depends on that in GNU as. */
static inline void mc_note_local_branch(obj_section *section)
{
    section->ends_in_branch = true;
}

/* Adds a relocation just as it is given, as .reloc does.  A section's requests must come in the order of offsets if
 * its relocations are to. */
void mc_request_relocation(obj_file *object, uint32_t section, const mc_fixup *fixup);

/* Appends a datum of the type's size that refers to a symbol. */
void mc_append_reference(obj_file *object, uint32_t section, reloc_type type, uint32_t symbol, int64_t addend);

/* RELOC_32 or RELOC_64, for a datum of 4 or 8 bytes. */
static inline reloc_type mc_absolute_type(unsigned size)
{
    return size == 8 ? RELOC_64 : RELOC_32;
}

#endif
