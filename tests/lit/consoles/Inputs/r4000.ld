/* The program lies in cached, unmapped memory, where o64's addresses are negative. */
ENTRY(start)
SECTIONS {
    . = 0x80100000;
    .text : { *(.text*) }
    .rodata : { *(.rodata*) }
    .init_array : {
        constructors = .;
        KEEP(*(.init_array*))
        constructors_end = .;
    }
    .data : { *(.data*) }
    _gp = ALIGN(16) + 0x7ff0;
    .sdata : { *(.sdata*) *(.sbss*) }
    .bss : {
        *(.bss*)
        . = ALIGN(16) + 0x4008; /* aligned no better than o64 demands */
        stack_top = .;
    }
    /DISCARD/ : { *(.MIPS.abiflags) *(.reginfo) *(.note*) }
}
