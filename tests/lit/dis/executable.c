// Calls through the procedure linkage table get names, and a stripped library has its dynamic symbols.
//
// RUN: mipsel-linux-gnu-gcc -O2 -fno-pic -no-pie -mplt %s -o %t && hilo dis %t | FileCheck %s
// RUN: mipsel-linux-gnu-gcc -O2 -fno-pic -no-pie -mplt -mmicromips %s -o %t
// RUN: hilo dis %t | FileCheck %s --check-prefix=MICRO
// RUN: hilo dis --disassemble=abs /usr/mipsel-linux-gnu/lib/libc.so.6 | FileCheck %s --check-prefix=LIBRARY

#include <stdio.h>

int main(void)
{
    return puts("hello") < 0;
}

// CHECK: <main>:
// CHECK: jal [[ENTRY:[0-9a-f]+]] <puts@plt>
// CHECK: [[ENTRY]] <puts@plt>:

// MICRO:      <puts@micromipsplt>:
// MICRO-NEXT: addiu v0,$pc,

// LIBRARY: <abs@@GLIBC_2.0>:
