/* No address depends on the padding at the end of another section. */
SECTIONS {
    .text 0x400000 : { *(.text) *(.text.*) }
    .rodata 0x500000 : { *(.rodata) }
    .literals 0x600000 : { *(.rodata.*) }
    .data 0x700000 : { *(.data*) }
    _gp = 0x807ff0;
    .got 0x800000 : { *(.got) }
    .bss 0x900000 : { *(.bss*) }
}
