/* The program lies in cached, unmapped memory.  Interrupts enter 0x200 bytes past the exception base. */
ENTRY(start)
SECTIONS {
    . = 0x80100000;
    .text : {
        vectors = .;
        . = 0x200;
        KEEP(*(.interrupt))
        *(.text*)
    }
    .rodata : { *(.rodata*) }
    .data : { *(.data*) }
    _gp = ALIGN(16) + 0x7ff0;
    .sdata : { *(.sdata*) *(.sbss*) }
    .bss : {
        *(.bss*)
        . = ALIGN(16) + 0x4000;
        stack_top = .;
    }
    /DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) *(.note*) }
}
