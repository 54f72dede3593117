/* Machine code as text: single instructions, or whole listings in the format of GNU objdump.
 *
 * The library reads no file format.  To list an executable, describe its sections, symbols and relocations in a
 * hilo_image.  Every function here accepts a NULL disassembler, and then fails. */
#ifndef HILO_DISASSEMBLE_H
#define HILO_DISASSEMBLE_H

#include <hilo/context.h>

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Belongs to its context. */
typedef struct hilo_disassembler hilo_disassembler;

typedef enum hilo_code_kind { HILO_CODE_STANDARD, HILO_CODE_MICROMIPS, HILO_CODE_MIPS16 } hilo_code_kind;

/* Makes a disassembler for a processor or architecture, named as for -march, with every extension that it may have.
 * Registers go by their o32 names.  Returns NULL on an error. */
HILO_API hilo_disassembler *hilo_disassembler_create(hilo_context *context, const char *cpu, bool big_endian);

/* What an ELF file says about its code. */
typedef struct hilo_elf_header {
    bool big_endian;
    bool is_64_bit;       /* ELFCLASS64 */
    uint32_t flags;       /* e_flags */
    hilo_bytes abi_flags; /* the contents of .MIPS.abiflags, or nothing */
} hilo_elf_header;

/* Makes a disassembler for the code of an ELF file.  `cpu`, unless NULL, overrides the file's processor. */
HILO_API hilo_disassembler *hilo_disassembler_for_elf(hilo_context *context, const hilo_elf_header *header,
                                                      const char *cpu);

/* Frees a disassembler before its context does.  Accepts NULL. */
HILO_API void hilo_disassembler_destroy(hilo_disassembler *disassembler);

/* Applies options with commas between them, as objdump's -M does: "no-aliases,gpr-names=numeric".
 * docs/disassembler.md lists them. */
HILO_API bool hilo_disassembler_configure(hilo_disassembler *disassembler, const char *options);

typedef struct hilo_instruction {
    size_t size;      /* in bytes: 2 or 4, or 0 if the code ends before the instruction does */
    bool valid;       /* otherwise the text is a .word or .short directive */
    bool transfers;   /* whether it is a branch, jump or call */
    bool delay_slot;  /* whether it has one */
    bool has_target;  /* whether it holds an address: where it goes to, or what it loads */
    uint64_t target;  /* that address */
    const char *text; /* the mnemonic, a tab and the operands; valid until the disassembler is next used */
} hilo_instruction;

/* Decodes the first instruction of `code`, which lies at `address`. */
HILO_API bool hilo_disassemble(hilo_disassembler *disassembler, hilo_code_kind kind, hilo_bytes code, uint64_t address,
                               hilo_instruction *instruction);

typedef enum hilo_image_symbol_kind { HILO_IMAGE_FUNCTION, HILO_IMAGE_OBJECT, HILO_IMAGE_LABEL } hilo_image_symbol_kind;
typedef enum hilo_image_binding { HILO_IMAGE_GLOBAL, HILO_IMAGE_WEAK, HILO_IMAGE_LOCAL } hilo_image_binding;

/* A defined symbol.  Of several at one address, a listing shows the one whose kind, and then binding, comes first. */
typedef struct hilo_image_symbol {
    const char *name;
    const char *version; /* what follows the name, such as "@@GLIBC_2.0", or NULL */
    uint64_t address, size;
    size_t section; /* an index into the image's sections; any greater number for an absolute symbol */
    hilo_image_symbol_kind kind;
    hilo_image_binding binding;
    hilo_code_kind code; /* of what follows it, up to the next symbol */
} hilo_image_symbol;

typedef struct hilo_image_relocation {
    uint64_t offset; /* in the section */
    uint32_t type;   /* as in ELF */
    const char *symbol;
    int64_t addend;
} hilo_image_relocation;

typedef struct hilo_image_section {
    const char *name;
    uint64_t address;
    hilo_bytes contents;                      /* nothing for a section that is not to be listed */
    const hilo_image_relocation *relocations; /* those to show, in any order */
    size_t relocation_count;
} hilo_image_section;

typedef struct hilo_image {
    const hilo_image_section *sections;
    size_t section_count;
    const hilo_image_symbol *symbols;
    size_t symbol_count;
    bool relocatable;    /* the sections' addresses overlap, as they have not been placed yet */
    hilo_code_kind code; /* where no symbol says otherwise */
} hilo_image;

/* Is called before each line that shows an instruction or data, with the section's index, the offset in it, and the
 * symbol that the line lies under, or NULL.  All earlier text has gone to the sink by then, so that this can put lines
 * of its own in between, such as those of the source. */
typedef void hilo_listing_hook(void *user, size_t section, uint64_t offset, const hilo_image_symbol *symbol);

/* A zeroed value, or NULL, gives what `objdump -d` prints. */
typedef struct hilo_listing_options {
    bool zeros;         /* show runs of zeros instead of "..." */
    bool objects;       /* decode the bytes of data symbols too */
    bool no_bytes;      /* leave out each instruction's encoding */
    bool colour;        /* use a terminal's escape sequences */
    bool arrows;        /* draw a line from each branch to its target */
    const char *symbol; /* list only this function or label, or NULL */
    bool has_stop;
    uint64_t start, stop;    /* list only these addresses */
    bool wide;               /* put a relocation on the line of its instruction */
    bool prefixed;           /* start each line with its whole address and symbol, and leave out the headings */
    hilo_listing_hook *hook; /* or NULL */
    void *hook_user;
} hilo_listing_options;

/* Takes the next piece of a listing.  Returns false to fail it. */
typedef bool hilo_listing_sink(void *user, hilo_bytes text);

/* Lists the sections of an image, in pieces that end at ends of lines. */
HILO_API bool hilo_list_image(hilo_disassembler *disassembler, const hilo_image *image,
                              const hilo_listing_options *options, hilo_listing_sink *sink, void *user);

#ifdef __cplusplus
}
#endif

#endif
