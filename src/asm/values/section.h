/* Where the output goes while it has no addresses: sections, their chains, and the chains' fragments and fixups. */
#ifndef HILO_ASM_VALUES_SECTION_H
#define HILO_ASM_VALUES_SECTION_H

#include "asm/values/symbol.h"

/* What follows a fragment's fixed bytes. */
typedef enum asm_tail {
    TAIL_NONE,
    TAIL_ALIGNMENT,
    TAIL_SPACE,  /* `value` bytes */
    TAIL_ORIGIN, /* up to the address `value` */
    TAIL_ULEB128,
    TAIL_SLEB128,
    TAIL_ADVANCE, /* of the location in a call frame, by `value` */
    TAIL_CHOICE,  /* one of two expansions of a macro instruction, by what the symbol in `value` turns out to be */
    TAIL_BRANCH,
    TAIL_MICROMIPS_BRANCH,
    TAIL_MIPS16, /* an instruction that may need extending */
} asm_tail;

enum { MIPS16_NOP = 0x6500, MICROMIPS_SHORT_NOP = 0x0c00, LOONGSON2F_NOP = 0x00200825 };

/* What padding is made of. */
typedef struct asm_filler {
    uint32_t pattern;
    uint8_t size;     /* of the pattern; 0 for nops */
    uint8_t encoding; /* of the nops */
    bool insn32, avoids_zero;
} asm_filler;

/* An instruction that layout may lengthen, and the modes under which it was written. */
typedef struct asm_elastic {
    uint32_t bits;
    uint16_t op;
    uint8_t at;
    uint8_t forced_size;
    bool pic, insn32, sym32;
    bool may_jump; /* it may become a sequence of instructions */
    bool has_lui, load_delays, no_macros;
    bool always_taken;  /* it tests $0 */
    bool owns_slot;     /* the nop in its slot is part of the tail */
    uint8_t in_slot_of; /* MIPS16: the size of the jump before it, or 0 */
    uint8_t form;       /* how far it has grown */
    bool only_grows;
    bool takes_long_form; /* even if the short one would do */
} asm_elastic;

struct asm_fragment {
    asm_chain *chain;
    asm_fragment *next;
    /* Until layout, fragments of the same run are a known distance apart, and `address` counts from the first. */
    const asm_fragment *run;
    uint64_t address;
    uint64_t tail_size;
    uint32_t start, size;  /* of the fixed bytes in the chain */
    uint8_t run_alignment; /* the log of what the run's start is known to be a multiple of */
    uint8_t tail;
    uint32_t round; /* of layout, in which it last got its address */
    asm_location location;
    asm_value value;
    union {
        struct {
            asm_filler filler;
            uint32_t most; /* bytes that an alignment may add, or 0 */
            uint8_t log;
        } padding;
        struct {
            uint32_t sizes[2]; /* the expansions follow the fixed bytes in the chain */
            uint8_t chosen;
            bool pic;
        } choice;
        asm_elastic elastic;
    };
};

typedef struct asm_fixup {
    asm_fragment *fragment;
    asm_value value;
    uint32_t offset; /* from the fragment's start */
    asm_location location;
    uint8_t types[3];
    uint8_t data_size;   /* of a plain datum, which has no type yet */
    uint8_t alternative; /* 1 or 2 in the tail of a choice */
    bool is_local;       /* a compiler's branch, which never leaves a relocation */
    bool pic;            /* so a far branch cannot become a jump */
} asm_fixup;

/* A subsection. */
struct asm_chain {
    buffer bytes;
    asm_fragment *first, *last;
    VECTOR(asm_fixup) fixups;
    uint32_t section; /* its index in the object */
    int32_t number;
    asm_chain *next; /* of the same section, by number */
    asm_filler nops;
    asm_place padding_start, padding_end;  /* of its last alignments */
    bool is_absolute;                      /* it only counts offsets for .struct, and is no part of its section */
    bool holds_frames;                     /* its section is .eh_frame or .debug_frame */
    struct asm_frame_reader *frame_reader; /* follows the call frames that are written there as data */
    uint32_t row_count;                    /* in the line table */
};

/* A relocation asked for by name: .reloc. */
typedef struct asm_request {
    asm_value place, target;
    uint32_t section;
    asm_location location;
    reloc_type type;
} asm_request;

struct asm_sections {
    VECTOR(asm_chain *) chains;      /* the first of each section */
    VECTOR(asm_symbol *) starts;     /* the symbol of each section */
    VECTOR(asm_symbol *) signatures; /* of each group */
    VECTOR(asm_value) links;         /* sections that follow a symbol's: the index and the symbol */
    name_map keys;                   /* of sections that their name alone does not identify */
    name_map groups;
    asm_chain *previous;
    VECTOR(asm_chain *) stack; /* pairs of the current and the previous */
    VECTOR(asm_request) requests;
    uint64_t filled; /* bytes of padding so far */
};

static inline asm_place asm_current_place(const assembler *as)
{
    return (asm_place){as->fragment, (uint32_t)as->chain->bytes.size - as->fragment->start};
}

static inline bool asm_same_place(asm_place a, asm_place b)
{
    return a.fragment == b.fragment && a.offset == b.offset;
}

static inline uint64_t asm_place_address(asm_place place)
{
    return place.fragment->address + place.offset;
}

static inline uint32_t asm_section_of(const asm_symbol *label)
{
    return label->fragment->chain->section;
}

static inline uint64_t asm_address(const asm_symbol *label)
{
    return label->fragment->address + (uint64_t)label->value;
}

/* The address as a jump through a register takes it: odd in compressed code. */
static inline uint64_t asm_address_with_mode(const asm_symbol *label)
{
    return asm_address(label) | (label->encoding != ENCODING_STANDARD);
}

static inline obj_section *asm_current_section(const assembler *as)
{
    return obj_section_at(as->object, as->chain->section);
}

static inline void asm_put_integer(assembler *as, uint64_t value, unsigned size)
{
    buffer_integer(&as->chain->bytes, value, size, as->options.big_endian);
}

/* Makes .text, .data and .bss, and starts in the first. */
void asm_start_sections(assembler *as);
/* Prepares a new section of the object for output, and returns it. */
uint32_t asm_adopt_section(assembler *as, uint32_t section);
/* The section that has only this name to identify it, added if need be. */
uint32_t asm_section_named(assembler *as, const char *name);
asm_chain *asm_chain_of(assembler *as, uint32_t section, int32_t number);
/* A chain in which labels are numbers that count from `start`. */
asm_chain *asm_absolute_chain(assembler *as, uint64_t start);
/* Directs the output there.  Hazards are the caller's business. */
void asm_switch_to(assembler *as, asm_chain *chain);

/* Fails the statement if the output only counts offsets. */
void asm_expect_section(assembler *as);
/* Ends the current fragment with a tail, which the caller describes further in the result. */
asm_fragment *asm_end_fragment(assembler *as, asm_tail tail, asm_value value);
/* Adds a fixup for what is written next. */
asm_fixup *asm_add_fixup(assembler *as, asm_value value);

/* The nops of the chain's last instruction in a section of code, and otherwise zeros. */
asm_filler asm_default_filler(const assembler *as);
void asm_write_filler(uint8_t *bytes, uint64_t size, asm_filler filler, bool big_endian);
/* Fails past the limit on padding. */
void asm_count_filler(assembler *as, uint64_t size, asm_location location);
void asm_put_filler(assembler *as, uint64_t size, asm_filler filler);
/* Pads to a multiple of 1 << log, unless that takes more than a nonzero `most` bytes. */
void asm_align(assembler *as, unsigned log, asm_filler filler, uint32_t most);

#endif
