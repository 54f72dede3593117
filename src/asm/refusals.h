/* The reasons for which directives and flags of GNU as are refused.  docs/assembler.md lists what each applies to. */
#ifndef HILO_ASM_REFUSALS_H
#define HILO_ASM_REFUSALS_H

typedef enum asm_refusal {
    FOR_OTHER_FORMATS,
    FOR_OTHER_PROCESSORS,
    FOR_OLD_DEBUGGERS,
    FOR_OTHER_SYSTEMS,
    FOR_OTHER_UNWINDERS,
    FOR_LISTINGS,
    FOR_OLD_LINKERS,
    FOR_DEBUGGING_GNU_AS,
    FOR_OTHER_SYNTAX,
    FOR_BROKEN_OBJECTS,
} asm_refusal;

static inline const char *asm_refusal_reason(asm_refusal refusal)
{
    static const char *const reasons[] = {
        [FOR_OTHER_FORMATS] = "it belongs to an object format other than ELF",
        [FOR_OTHER_PROCESSORS] = "it is meant for processors other than MIPS",
        [FOR_OLD_DEBUGGERS] = "hilo writes debug information only as DWARF, in its usual sections",
        [FOR_OTHER_SYSTEMS] = "it is meant for IRIX, VxWorks or Fedora's build notes",
        [FOR_OTHER_UNWINDERS] = "hilo writes only plain .eh_frame and .debug_frame; .cfi_escape adds other operations",
        [FOR_LISTINGS] = "hilo makes no listing; 'hilo dis -S' shows the code beside its source",
        [FOR_OLD_LINKERS] = "it served GCC's -fvtable-gc, which was removed in GCC 3.4",
        [FOR_DEBUGGING_GNU_AS] = "it reports on the inner workings of GNU as",
        [FOR_OTHER_SYNTAX] = "hilo reads only GNU's syntax, and only the instructions in its own table",
        [FOR_BROKEN_OBJECTS] = "hilo never leaves an object that it knows to be wrong",
    };
    return reasons[refusal];
}

#endif
